//! What the user chooses, and which choice wins: a flag, then the file's comment, then the editor's settings.

use backend::Target;
use ir_syntax::ir::Span;
use ir_syntax::log;

use crate::diagnostics::{Code, Diagnostic};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    pub target: TargetChoice,
    pub hints: HintAmount,
}

/// What is left open is decided further down, in the end by the shader's header and the default target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TargetChoice {
    pub target: Option<Target>,
    pub wave: Option<u8>,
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

/// From choices in descending rank. A wave size that a higher choice's target lacks was not meant for it.
pub(crate) fn backend_options(choices: [TargetChoice; 3]) -> backend::Options {
    let mut options = backend::Options::default();
    let chosen = choices.iter().enumerate().find_map(|(rank, choice)| Some((rank, choice.target?)));
    let (target_rank, target) = chosen.unwrap_or((choices.len(), options.target));
    options.target = target;
    options.wave = choices.iter().enumerate().find_map(|(rank, choice)| {
        choice.wave.filter(|wave| rank <= target_rank || target.wave_sizes().contains(wave))
    });
    options
}

/// A `// nir-analyzer: target=gfx1100 wave=32` comment. The first one in a file counts, for all of the file.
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
            directive.choice.target = name.parse().map_err(|error| directive.report(span, error)).ok();
        }
        if let Some((size, span)) = written.wave {
            let sizes = directive.choice.target.map_or(&[32, 64][..], Target::wave_sizes);
            directive.choice.wave = size.parse().ok().filter(|size| sizes.contains(size));
            if directive.choice.wave.is_none() {
                directive
                    .report(span, format!("the wave size must be {}", crate::markdown::join(sizes, " or ")));
            }
        }
        for (word, span) in written.unknown {
            directive.report(span, format!("unknown setting `{word}`; there are `target=` and `wave=`"));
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

    fn choice(target: &str, wave: Option<u8>) -> TargetChoice {
        TargetChoice { target: target.parse().ok(), wave }
    }

    fn chosen(flags: TargetChoice, comment: &str, settings: TargetChoice) -> (&'static str, Option<u8>) {
        let mut fixture = Fixture::new(&format!("{LOOP}{LOOP}{comment}"));
        fixture.document.set_settings(Settings { target: settings, ..Settings::default() });
        let options = fixture.snapshot().backend_options(flags);
        (options.target.name(), options.wave)
    }

    #[test]
    fn flags_beat_the_comment_which_beats_the_settings() {
        let (none, settings) = (TargetChoice::default(), choice("gfx1010", Some(32)));
        assert_eq!(chosen(none, "", none), ("gfx1030", None));
        assert_eq!(chosen(none, "", settings), ("gfx1010", Some(32)));
        assert_eq!(chosen(none, "// nir-analyzer: target=gfx1100", settings), ("gfx1100", Some(32)));
        let comment = "// nir-analyzer: target=gfx1100 wave=64";
        assert_eq!(chosen(choice("gfx1201", None), comment, settings), ("gfx1201", Some(64)));
    }

    #[test]
    fn a_wave_size_meant_for_another_target_is_dropped() {
        let settings = choice("gfx1030", Some(32));
        assert_eq!(chosen(choice("gfx900", None), "", settings), ("gfx900", None));
        assert_eq!(chosen(choice("gfx900", Some(32)), "", settings), ("gfx900", Some(32)));
    }

    #[test]
    fn mistakes_in_the_comment_are_reported() {
        let fixture = Fixture::new(&format!("{LOOP}{LOOP}// nir-analyzer: target=gfx1 wave=16 fast\n"));
        let found = fixture.snapshot().diagnostics().unwrap();
        let found = found.iter().filter(|diagnostic| diagnostic.code == Code::SETTING);
        assert_eq!(
            found.map(|diagnostic| fixture.source(diagnostic.span)).collect::<Vec<_>>(),
            ["gfx1", "16", "fast"]
        );
    }
}
