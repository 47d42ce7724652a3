//! What the user chooses, in the editor or by a comment in the file.

use backend::Target;
use backend::evidence::Inference;
use ir_syntax::ir::Span;
use ir_syntax::log;

use crate::diagnostics::{Code, Diagnostic};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// For this document alone.
    pub file_target: TargetChoice,
    pub target: TargetChoice,
    pub hints: HintAmount,
    /// If the document is one dump of a log.
    pub surroundings: Option<Surroundings>,
}

/// What a whole log says of the target of one of its dumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surroundings {
    pub(crate) comment: TargetChoice,
    pub(crate) log: Inference,
}

/// What is left open is decided further down, in the end by the log and the defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TargetChoice {
    pub target: Option<Target>,
    pub wave: Option<u8>,
    /// Machine code is asked for, so another vendor's NIR gets the default chip rather than none.
    pub needs_chip: bool,
}

/// Which lines get a pressure hint. All but `Off` mark the peak, spills and unsupported lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum HintAmount {
    Off,
    Peak,
    /// The lines whose pressure differs from that of the line before.
    Changes,
    #[default]
    All,
}

/// A `// nir-analyzer: target=gfx1100 wave=32` comment. The first one in a file counts, for all of
/// the file.
#[derive(Default)]
pub(crate) struct Directive {
    pub(crate) choice: TargetChoice,
    pub(crate) problems: Vec<Diagnostic>,
}

impl Directive {
    pub(crate) fn find(text: &str) -> Option<Directive> {
        let written = log::directive(text)?;
        let mut directive = Directive::default();
        if let Some((name, span)) = written.target {
            directive.choice.target =
                name.parse().map_err(|error| directive.report(span, error)).ok();
        }
        if let Some((size, span)) = written.wave {
            let sizes = directive.choice.target.map_or(&[32, 64][..], Target::wave_sizes);
            directive.choice.wave = size.parse().ok().filter(|size| sizes.contains(size));
            if directive.choice.wave.is_none() {
                directive.report(
                    span,
                    format!("the wave size must be {}", crate::markdown::join(sizes, " or ")),
                );
            }
        }
        for (word, span) in written.unknown {
            directive
                .report(span, format!("unknown setting `{word}`; there are `target=` and `wave=`"));
        }
        Some(directive)
    }

    fn report(&mut self, span: Span, message: impl ToString) {
        self.problems.push(Diagnostic::new(Code::SETTING, span, message.to_string()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Fixture, LOOP};

    #[test]
    fn mistakes_in_the_comment_are_reported() {
        let fixture =
            Fixture::new(&format!("{LOOP}{LOOP}// nir-analyzer: target=gfx1 wave=16 fast\n"));
        let found = fixture.snapshot().diagnostics().unwrap();
        let found = found.iter().filter(|diagnostic| diagnostic.code == Code::SETTING);
        assert_eq!(
            found.map(|diagnostic| fixture.source(diagnostic.span)).collect::<Vec<_>>(),
            ["gfx1", "16", "fast"]
        );
    }
}
