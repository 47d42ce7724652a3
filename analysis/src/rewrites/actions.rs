//! Rewrites as code actions, with what each saves.

use backend::{Compiled, Figures};
use ir_syntax::ir::{Dest, InstrKind, Operand, Span};
use salsa::Database as _;

use super::{Rewrite, RewriteOptions, run};
use crate::document::Section;
use crate::markdown::count;
use crate::parsed::{Parsed, Placed};
use crate::{ActionKind, Cancellable, CodeAction, Severity, Snapshot, TargetChoice, machine_code};

impl Snapshot {
    /// The rewrites that change the lines of `range`, or on a `shader:` or `impl` line any part of
    /// the shader. `with_savings` runs the backend for each one offered, to say in its title what
    /// it saves.
    pub fn rewrite_actions(&self, range: Span, with_savings: bool) -> Cancellable<Vec<CodeAction>> {
        let lines = self.text().whole_lines(range);
        self.query(|| {
            let is_valid = |section: &&Section| {
                self.checked(section)
                    .diagnostics
                    .iter()
                    .all(|found| found.severity != Severity::Error)
            };
            let Some(section) = self.shaders_in(lines).next().filter(is_valid) else {
                return Vec::new();
            };
            let placed = self.placed(section);
            // A rewrite adds lines, which would lack the backticks or comment signs around the
            // others.
            if placed.shader.functions.iter().any(|function| function.is_quoted) {
                return Vec::new();
            }
            let action =
                |rewrite| self.rewrite_action(section, &placed, lines, rewrite, with_savings);
            Rewrite::all().filter_map(action).collect()
        })
    }

    fn rewrite_action(
        &self,
        section: &Section,
        placed: &Placed,
        lines: Span,
        rewrite: Rewrite,
        with_savings: bool,
    ) -> Option<CodeAction> {
        self.db.unwind_if_revision_cancelled();
        let is_heading = has_heading(placed, placed.relative_span(lines));
        // These two change nearly every line, and would put a light bulb on each.
        let is_wanted = match rewrite {
            Rewrite::Renumber => is_heading,
            Rewrite::Modernize => {
                is_heading || has_removed_syntax(placed, placed.relative_span(lines))
            }
            _ => true,
        };
        let target = self.targeting(section, TargetChoice::default()).target;
        let mut draft = is_wanted
            .then(|| run(&placed.parsed, rewrite, &RewriteOptions::default(), target))?
            .ok()?;
        let edits = draft.edits(placed.start);
        let is_here = |span: Span| {
            lines.touches(span.start) || span.start < lines.start && lines.start < span.end
        };
        if !edits.iter().any(|(span, _)| is_heading || is_here(*span)) {
            return None;
        }
        draft.validate().ok()?;
        let savings = (with_savings && rewrite != Rewrite::Renumber)
            .then(|| self.savings(section, &draft.parsed()));
        let title = match savings.flatten() {
            Some(savings) => format!("{} ({savings})", rewrite.title()),
            None => rewrite.title().to_owned(),
        };
        Some(CodeAction {
            title,
            kind: ActionKind::Rewrite,
            edits,
            diagnostic: None,
            preferred: false,
        })
    }

    /// `None` unless both forms compile, and with the same number of parts left out.
    fn savings(&self, section: &Section, rewritten: &Parsed) -> Option<String> {
        let code = self.code_of(section, TargetChoice::default()).ok()?;
        if code.targeting().target == backend::Target::NONE {
            return None;
        }
        let (options, poll) =
            (code.targeting().options(), || self.db.unwind_if_revision_cancelled());
        let (before, after) =
            (code.compiled(), machine_code::compile(rewritten, &[], &options, &poll).ok()?);
        let is_comparable = before.unsupported.len() == after.unsupported.len();
        is_comparable.then(|| {
            format!("{}: {}", code.targeting().target, difference(costs(before), costs(&after)))
        })
    }
}

fn has_heading(parsed: &Parsed, lines: Span) -> bool {
    let impls = parsed.shader.functions.iter().filter_map(|function| function.impl_name);
    impls.chain([parsed.title_span()]).any(|heading| lines.touches(heading.start))
}

/// Whether the lines have a register or a modifier.
fn has_removed_syntax(parsed: &Parsed, lines: Span) -> bool {
    parsed.instrs_in(lines).any(|id| {
        let (instr, srcs) = (&parsed.shader[id], parsed.shader.srcs(id));
        matches!(instr.kind, InstrKind::Alu(alu) if alu.saturate.is_some())
            || matches!(instr.dest, Dest::Register(_))
            || srcs
                .iter()
                .any(|src| src.negate || src.abs || matches!(src.operand, Operand::Register(_)))
    })
}

type Costs = [(u32, &'static str); 3];

/// The instructions, and the registers that are live at the peak.
fn costs(compiled: &Compiled) -> Costs {
    let (peak, register) = match &compiled.figures {
        Figures::Gcn(figures) => (figures.demand, "VGPR"),
        _ => {
            let pressures = compiled.lines.iter().filter_map(|line| line.pressure);
            (pressures.max_by_key(|pressure| pressure.vgprs).unwrap_or_default(), "GPR")
        }
    };
    [
        (compiled.instructions.len() as u32, "instruction"),
        (peak.vgprs, register),
        (peak.sgprs, "SGPR"),
    ]
}

/// `saves 3 instructions, 1 VGPR; costs 2 SGPRs`.
fn difference(before: Costs, after: Costs) -> String {
    let clause = |verb: &str, more: Costs, less: Costs| {
        let gains = more.iter().zip(less).filter(|(more, less)| more.0 > less.0);
        let gains: Vec<_> = gains.map(|(more, less)| count(more.0 - less.0, more.1)).collect();
        (!gains.is_empty()).then(|| format!("{verb} {}", gains.join(", ")))
    };
    let clauses: Vec<_> =
        clause("saves", before, after).into_iter().chain(clause("costs", after, before)).collect();
    if clauses.is_empty() {
        "as many instructions and registers".to_owned()
    } else {
        clauses.join("; ")
    }
}

#[cfg(test)]
mod tests {
    use super::difference;

    #[test]
    fn gains_and_losses_are_told_apart() {
        let costs = |a, b, c| [(a, "instruction"), (b, "VGPR"), (c, "SGPR")];
        assert_eq!(
            difference(costs(9, 4, 2), costs(6, 3, 4)),
            "saves 3 instructions, 1 VGPR; costs 2 SGPRs"
        );
        assert_eq!(
            difference(costs(9, 4, 2), costs(9, 4, 2)),
            "as many instructions and registers"
        );
    }
}
