//! The dumps of a log, sorted into one timeline for each shader.

use std::sync::Arc;

use ir_syntax::ir::{Span, Stage};
use ir_syntax::log::Title;
use rustc_hash::FxHashMap;

use super::lineage::{self, Parent};
use super::summary::Summary;
use crate::extract::Identity;
use crate::markdown::{count, printable};
use crate::outline::stage_name;
use crate::text::shifted;

/// All indices of passes count the shaders of the file, from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassLog {
    /// One for each dump, in the order of the text.
    pub passes: Vec<Pass>,
    /// In the order of their first dumps.
    pub timelines: Vec<Timeline>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timeline {
    /// Such as `vertex shader GLSL1 (2)`. No two of a log are equal.
    pub title: String,
    pub stage: Option<Stage>,
    /// As its last whole dump has it.
    pub identity: Identity,
    /// Never empty.
    pub passes: Vec<usize>,
    /// The dump of another timeline that this one is a variant of.
    pub cloned_from: Option<usize>,
    pub first_invalid: Option<usize>,
}

/// One dump, and the pass that it follows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pass {
    /// For a dump that follows no pass, what the driver calls it, or else `(dump)`.
    pub name: String,
    /// The first line of the dump.
    pub span: Span,
    pub timeline: usize,
    /// Mesa prints after some passes whether or not they did anything.
    pub made_progress: bool,
    /// The nearest dumps of this shader that made progress.
    pub previous: Option<usize>,
    pub next: Option<usize>,
    /// False if the dump is cut off or garbled, and its figures mean little.
    pub is_whole: bool,
    pub instructions: u32,
    pub live_values: u32,
    /// Since the previous dump, if both are whole.
    pub instruction_change: Option<i64>,
    pub live_value_change: Option<i64>,
    /// The first one.
    pub error: Option<(Span, String)>,
}

pub(super) struct Dump {
    pub(super) start: u32,
    pub(super) title: Option<Title>,
    pub(super) summary: Arc<Summary>,
}

/// The pass in a title, which may be that of a report by Mesa's validator.
pub(super) fn pass_name(title: &Title) -> Option<&str> {
    let failed = || title.text.split_once("validation failed after ")?.1.split(" in ").next();
    if title.is_pass { Some(&title.text) } else { failed() }
}

impl Dump {
    pub(super) fn pass_name(&self) -> Option<&str> {
        pass_name(self.title.as_ref()?)
    }

    /// Whether this is a shader's first dump, fresh from another language.
    pub(super) fn is_translation(&self) -> bool {
        matches!(
            self.pass_name(),
            Some("glsl_to_nir" | "spirv_to_nir" | "tgsi_to_nir" | "prog_to_nir")
        )
    }

    /// If this dump starts one of the variants in an archive of Intel's, what that adds to the
    /// shader's title: ` for SIMD16`, or nothing.
    pub(super) fn archived_variant(&self) -> Option<&str> {
        self.title.as_ref()?.text.strip_prefix("NIR (first)")
    }

    fn pass(&self, timeline: usize, before: Option<&Summary>) -> Pass {
        let now = &*self.summary;
        let name = self.pass_name().or(self.title.as_ref().map(|title| &*title.text));
        let base =
            before.filter(|before| before.is_whole && now.is_whole).map(|before| &before.facts);
        let change = |old: u32, new: u32| i64::from(new) - i64::from(old);
        let state = |summary: &Summary| {
            (summary.facts.fingerprint, summary.is_whole, summary.error.is_some())
        };
        Pass {
            name: printable(name.unwrap_or("(dump)")),
            span: shifted(now.first_line, self.start),
            timeline,
            made_progress: before.is_none_or(|before| state(before) != state(now)),
            previous: None,
            next: None,
            is_whole: now.is_whole,
            instructions: now.facts.instructions,
            live_values: now.facts.live_values,
            instruction_change: base.map(|base| change(base.instructions, now.facts.instructions)),
            live_value_change: base.map(|base| change(base.live_values, now.facts.live_values)),
            error: now.error.clone().map(|(span, message)| (shifted(span, self.start), message)),
        }
    }
}

impl Pass {
    /// Such as `41 instructions (-3), 9 live`.
    pub fn summary(&self) -> String {
        let change = |by: Option<i64>| {
            by.filter(|&by| by != 0).map_or(String::new(), |by| format!(" ({by:+})"))
        };
        let instructions =
            count(self.instructions, "instruction") + &change(self.instruction_change);
        let figures = match self.is_whole {
            true => format!(
                "{instructions}, {} live{}",
                self.live_values,
                change(self.live_value_change)
            ),
            false => "incomplete".to_owned(),
        };
        if self.error.is_some() { figures + ", invalid" } else { figures }
    }
}

impl PassLog {
    pub(super) fn new(dumps: &[Dump]) -> Self {
        Self::with_parents(dumps, lineage::parents(dumps))
    }

    /// Each dump as a shader of its own.
    pub(super) fn unrelated(dumps: &[Dump]) -> Self {
        Self::with_parents(dumps, vec![Parent::None; dumps.len()])
    }

    fn with_parents(dumps: &[Dump], parents: Vec<Parent>) -> Self {
        let mut log = PassLog::default();
        for (dump, parent) in dumps.iter().zip(parents) {
            log.add(dump, parent, parent.dump().map(|parent| &*dumps[parent].summary));
        }
        let mut repeats = FxHashMap::<String, usize>::default();
        for timeline in &mut log.timelines {
            let name = timeline
                .passes
                .iter()
                .rev()
                .find_map(|&pass| dumps[pass].summary.facts.name.as_ref());
            let kind = timeline
                .stage
                .map_or("NIR".to_owned(), |stage| format!("{} shader", stage_name(stage)));
            let title = name.map_or(kind.clone(), |name| format!("{kind} {name}"))
                + &printable(dumps[timeline.passes[0]].archived_variant().unwrap_or(""));
            let repeat = repeats.entry(title.clone()).and_modify(|seen| *seen += 1).or_insert(1);
            timeline.title = if *repeat > 1 { format!("{title} ({repeat})") } else { title };
            let mut next = None;
            for &index in timeline.passes.iter().rev() {
                log.passes[index].next = next;
                next = log.passes[index].made_progress.then_some(index).or(next);
            }
        }
        log
    }

    fn add(&mut self, dump: &Dump, parent: Parent, before: Option<&Summary>) {
        let previous = parent.dump().map(|parent| self.last_progress(parent));
        let timeline = match parent {
            Parent::Continues(last) => self.passes[last].timeline,
            _ => {
                self.timelines.push(Timeline {
                    title: String::new(),
                    stage: dump.summary.facts.stage,
                    identity: dump.summary.facts.identity.clone(),
                    passes: Vec::new(),
                    cloned_from: previous,
                    first_invalid: None,
                });
                self.timelines.len() - 1
            }
        };
        let (index, pass) = (self.passes.len(), Pass { previous, ..dump.pass(timeline, before) });
        let timeline = &mut self.timelines[timeline];
        timeline.passes.push(index);
        if pass.is_whole {
            timeline.identity.clone_from(&dump.summary.facts.identity);
        }
        timeline.first_invalid = timeline.first_invalid.or(pass.error.as_ref().map(|_| index));
        self.passes.push(pass);
    }

    /// The first of the equal dumps that end with this one.
    pub(super) fn last_progress(&self, index: usize) -> usize {
        let pass = &self.passes[index];
        pass.previous.filter(|_| !pass.made_progress).unwrap_or(index)
    }

    /// The passes of a timeline that made progress, or left it invalid.
    pub fn progress<'a>(
        &'a self,
        timeline: &'a Timeline,
    ) -> impl Iterator<Item = (usize, &'a Pass)> {
        let passes = timeline.passes.iter().map(|&index| (index, &self.passes[index]));
        passes.filter(|&(index, pass)| pass.made_progress || timeline.first_invalid == Some(index))
    }

    /// The first invalid dump of this dump's shader, or else of any.
    pub fn first_invalid(&self, dump: usize) -> Option<usize> {
        let anywhere = || self.passes.iter().position(|pass| pass.error.is_some());
        self.timelines[self.passes[dump].timeline].first_invalid.or_else(anywhere)
    }

    /// Such as `31 passes, invalid after nir_opt_if`.
    pub fn summary(&self, timeline: &Timeline) -> String {
        let passes = self.progress(timeline).count();
        let mut text = format!("{passes} {}", if passes == 1 { "pass" } else { "passes" });
        if let Some(original) = timeline.cloned_from.map(|index| &self.passes[index]) {
            text += &format!(
                ", a variant of {} after {}",
                self.timelines[original.timeline].title, original.name
            );
        }
        if let Some(invalid) = timeline.first_invalid {
            text += &format!(", invalid after {}", self.passes[invalid].name);
        }
        text
    }
}
