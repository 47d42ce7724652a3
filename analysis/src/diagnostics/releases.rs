//! Which rules a shader is held to, given what its text shows of the Mesa that printed it.

use ir_syntax::ops::{IndexKind, Version};

use super::checker::{Checker, Verdict};
use super::{Diagnostic, Severity};

impl Checker<'_> {
    /// Whether the text shows that no release before this one printed it.
    pub(super) fn is_at_least(&self, major: u8, minor: u8) -> bool {
        self.shader.dialect.at_least.is_some_and(|oldest| oldest >= Version::new(major, minor))
    }

    /// Whether the text has a header as full as Mesa's, and so was not written by hand.
    pub(super) fn looks_printed(&self) -> bool {
        self.shader.header.span.is_some() && self.shader.header.fields.len() >= 4
    }

    fn has_any_field(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.shader.header_field(name).is_some())
    }

    /// Whether the header and the outputs are spelt as Mesa 26.1 and later spell them.
    pub(super) fn is_recent(&self) -> bool {
        *self.recent.get_or_init(|| {
            self.has_any_field(&["min_subgroup_size", "max_subgroup_size", "api_subgroup_size"])
                && self.shader.indices.iter().all(|index| index.kind != Some(IndexKind::io_xfb2))
        })
    }

    /// For a rule that Mesa has enforced only since some release. In what may be an older dump it
    /// is advice.
    pub(super) fn raise_since(
        &self,
        major: u8,
        minor: u8,
        build: impl FnOnce() -> Diagnostic,
    ) -> Verdict {
        if self.is_at_least(major, minor) {
            return build().raise();
        }
        if self.shader.dialect.at_most.is_none_or(|newest| newest >= Version::new(major, minor)) {
            self.advise(|| rejected_by(build(), &format!("Mesa {major}.{minor} and later reject")));
        }
        Ok(())
    }

    /// For a rule that came with today's header, or about then.
    pub(super) fn raise_if_recent(&self, build: impl FnOnce() -> Diagnostic) -> Verdict {
        if self.is_recent() {
            return build().raise();
        }
        self.advise_unless_old(build);
        Ok(())
    }

    /// For a rule that may have come a release after the spelling that it is about. What a front
    /// end produced may be from that release; a shader with today's header and no trace of one is
    /// written for today's Mesa.
    pub(super) fn raise_if_written_for_today(&self, build: impl FnOnce() -> Diagnostic) -> Verdict {
        if self.is_recent()
            && !self.has_any_field(&[
                "source_blake3",
                "internal",
                "bit_sizes_int",
                "bit_sizes_float",
            ])
        {
            return build().raise();
        }
        self.advise_unless_old(build);
        Ok(())
    }

    /// For a rule that Mesa 26.1 lacks, and whose releases a dump gives no sign of.
    pub(super) fn hint_at_newest(&self, build: impl FnOnce() -> Diagnostic) {
        if self.shader.dialect.at_most.is_none() {
            self.advise(|| {
                rejected_by(build(), "the newest Mesa rejects").at_level(Severity::Hint)
            });
        }
    }

    fn advise_unless_old(&self, build: impl FnOnce() -> Diagnostic) {
        if self.shader.dialect.at_most.is_none() {
            self.advise(|| rejected_by(build(), "recent releases of Mesa reject"));
        }
    }

    /// Reports the outcome of a check that is not an instruction's.
    pub(super) fn report_fault(&self, verdict: Verdict) {
        if let Err(fault) = verdict {
            self.report(fault.diagnostic);
        }
    }
}

fn rejected_by(mut diagnostic: Diagnostic, who: &str) -> Diagnostic {
    diagnostic.message += &format!("; {who} this");
    diagnostic
}

#[cfg(test)]
mod tests {
    use super::super::Severity::{self, Error, Info};
    use super::super::testing::diagnose;

    fn levels(header: &str, rest: &str) -> Vec<Severity> {
        let text = format!(
            "shader: MESA_SHADER_VERTEX\n{header}\n\
             32x2 %1 = @load_input (%0) (base=0, component=3, io location=VERT_ATTRIB_POS slots=1)\n\
             @store_output (%1, %0) (base=0, component=0, {rest})\n"
        );
        diagnose(&text).iter().map(|it| it.severity).filter(|&level| level <= Info).collect()
    }

    #[test]
    fn a_recent_rule_follows_the_spelling() {
        assert_eq!(levels("min_subgroup_size: 1", "xfb()"), [Error]);
        assert_eq!(levels("min_subgroup_size: 1", "xfb(), xfb2()"), [Info]);
        assert_eq!(levels("name: unknown", "xfb()"), [Info]);
        assert_eq!(levels("subgroup_size: 0", "xfb()"), []);
    }
}
