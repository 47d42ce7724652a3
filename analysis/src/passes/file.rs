//! Pass logs and diffs for the command line.

use std::sync::Arc;

use ir_syntax::log;
use rayon::prelude::*;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::history::History;
use super::summary::{ShaderFacts, Summary};
use super::timeline::{self, Dump, PassLog};
use crate::File;
use crate::parsed::Parsed;

impl File<'_> {
    pub(crate) fn shader_facts(&self, index: usize) -> Option<ShaderFacts> {
        Some(ShaderFacts::of(&Parsed::new(self.shader_text(index)?.1.to_owned())))
    }

    /// `None` if no dump follows the name of a pass.
    pub fn passes(&self) -> Option<PassLog> {
        let starts = (0..self.shader_count()).map(|index| self.dump(index).0);
        let titles: Vec<_> =
            starts.map(|start| (start, log::title(self.source, start as usize))).collect();
        titles.iter().find_map(|(_, title)| timeline::pass_name(title.as_ref()?))?;
        let dumps = titles.into_iter().zip(self.summaries());
        let dumps = dumps.map(|((start, title), summary)| Dump {
            start,
            title,
            summary: Arc::new(summary),
        });
        Some(PassLog::new(&dumps.collect::<Vec<_>>()))
    }

    /// Of the instruction on the line of `offset`. `log` is this file's.
    pub fn history(&self, log: &PassLog, offset: u32) -> Option<History> {
        let has_offset =
            |&index: &usize| self.shader_text(index).is_some_and(|(span, _)| offset < span.end);
        log.history((0..log.passes.len()).find(has_offset)?, offset, &|index| {
            self.parsed_dump(index)
        })
    }

    /// The shaders of this file and a newer one that differ, paired in order. `None` stands for a
    /// missing one.
    pub fn differing_shaders(&self, newer: &File) -> Vec<[Option<usize>; 2]> {
        let summaries = [self, newer].map(File::summaries);
        let [old, new] = summaries
            .each_ref()
            .map(|all| Vec::from_iter(all.iter().map(|it| it.facts.fingerprint)));
        let mut pairs = Vec::new();
        for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
            if !matches!(operation, DiffOp::Equal { .. }) {
                let (mut old, mut new) = (operation.old_range(), operation.new_range());
                pairs.extend((0..old.len().max(new.len())).map(|_| [old.next(), new.next()]));
            }
        }
        pairs
    }

    fn summaries(&self) -> Vec<Summary> {
        let summary = |index| {
            let (_, parsed) = self.parsed_dump(index);
            Summary::new(&parsed, &parsed.validate(0))
        };
        (0..self.shader_count()).into_par_iter().map(summary).collect()
    }

    fn dump(&self, index: usize) -> (u32, &str) {
        self.shader_text(index).map_or((0, ""), |(span, text)| (span.start, text))
    }

    fn parsed_dump(&self, index: usize) -> (u32, Parsed) {
        let (start, text) = self.dump(index);
        (start, Parsed::new(text.to_owned()))
    }
}
