//! One dump of a log, as a file of its own.

mod filter;

use ir_syntax::{log, print};

pub use filter::{Identity, NoMatch, ShaderFilter};

use crate::markdown::{count, join};
use crate::{File, Origin, PassLog, TargetChoice};

/// Which one dump of a file is meant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DumpChoice {
    pub filter: ShaderFilter,
    /// The number of a dump, or the name of the pass that it follows. Without one, a shader's
    /// last dump is meant.
    pub pass: Option<String>,
    /// The dump that this one was made from.
    pub before: bool,
}

impl File<'_> {
    pub fn chosen_dump(&self, choice: &DumpChoice) -> Result<usize, NoMatch> {
        let needs_log = choice.pass.is_some() || choice.before || choice.filter.number().is_none();
        let log = needs_log.then(|| self.passes()).flatten();
        let dump = match (&choice.pass, &log) {
            (Some(pass), Some(log)) => dump_after(log, pass, &choice.filter)?,
            (None, _) => self.last_dump(log.as_ref(), &choice.filter)?,
            (Some(_), None) => return Err(NoMatch("the file is no pass log".into())),
        };
        if !choice.before {
            return Ok(dump);
        }
        let before = log.and_then(|log| log.passes[dump].previous);
        before.ok_or_else(|| NoMatch(format!("no dump of its shader precedes dump {dump}")))
    }

    fn last_dump(&self, log: Option<&PassLog>, filter: &ShaderFilter) -> Result<usize, NoMatch> {
        let last: Vec<_> = match log.filter(|_| filter.number().is_none()) {
            Some(log) => {
                let timelines = log.chosen_timelines(filter)?.into_iter();
                timelines.filter_map(|it| log.timelines[it].passes.last().copied()).collect()
            }
            None => self.chosen_shaders(filter)?,
        };
        if let [only] = last[..] {
            return Ok(only);
        }
        let identities: Vec<_> = last.iter().map(|&dump| self.identity(dump)).collect();
        Err(NoMatch(format!(
            "there are {}; choose one with `--shader`:{}",
            count(last.len(), "shader"),
            filter::listed(&last.chunks(1).zip(&identities).collect::<Vec<_>>())
        )))
    }

    /// A dump without the log around it, below a comment with its target if anything tells that.
    pub fn extract(&self, index: usize, flags: TargetChoice) -> Option<String> {
        let (_, section) = self.shader_text(index)?;
        let nir = Some(print::bare(section)).filter(|nir| !nir.is_empty())?;
        // The file's own comment may stand inside the function.
        let comment = log::directive(&nir).is_none().then(|| self.target_comment(index, flags));
        Some(comment.unwrap_or_default() + &nir)
    }

    fn target_comment(&self, index: usize, flags: TargetChoice) -> String {
        let found = self.targeting(index, flags);
        let target =
            (found.target_origin != Origin::Default).then(|| format!("target={}", found.target));
        let has_wave = found.wave_origin != Origin::Default && found.target.is_gcn();
        let wave = has_wave.then(|| format!("wave={}", found.wave));
        let settings = join(target.into_iter().chain(wave), " ");
        match found.target_origin {
            _ if settings.is_empty() => settings,
            // A log may only show the family, and the comment must not pass for more.
            Origin::Log(_) | Origin::Vendor => {
                format!("// nir-analyzer: {settings}\n// ({})\n", found.provenance())
            }
            _ => format!("// nir-analyzer: {settings}\n"),
        }
    }
}

fn dump_after(log: &PassLog, pass: &str, filter: &ShaderFilter) -> Result<usize, NoMatch> {
    let timelines = log.chosen_timelines(filter)?;
    let number = pass.parse::<usize>().ok();
    let is_meant = |&dump: &usize| {
        let found = &log.passes[dump];
        timelines.contains(&found.timeline)
            && number.map_or(found.name == pass, |number| number == dump)
    };
    let whose = if *filter == ShaderFilter::default() { "the log" } else { "that shader" };
    match Vec::from_iter((0..log.passes.len()).filter(is_meant))[..] {
        [only] => Ok(only),
        [] if number.is_some() => Err(NoMatch(format!("{whose} has no dump {pass}"))),
        [] => Err(NoMatch(format!("{whose} has no dump after `{pass}`"))),
        [first, ref others @ ..] => Err(NoMatch(format!(
            "{whose} has {} dumps after `{pass}`, from dump {first} on; `passes` lists their numbers",
            others.len() + 1
        ))),
    }
}
