//! Keeps the text that a driver compiled, once the user edits it.

use std::hash::BuildHasher;
use std::ops::Range;

use ir_syntax::log;
use rustc_hash::FxBuildHasher;

use super::{Piece, Writer};
use crate::db::Source;
use crate::driver_code::MAX_DISTANCE;

/// Hashes of a section's NIR, and of what the driver printed behind it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Parts {
    nir: u64,
    output: Option<u64>,
}

impl Parts {
    pub(super) fn of(section: &str) -> Parts {
        let start = log::driver_output_start(section);
        let (nir, output) = section.split_at(start.unwrap_or(section.len()));
        let hash = |text: &str| FxBuildHasher.hash_one(text.trim_ascii_end());
        Parts { nir: hash(nir), output: start.map(|_| hash(output)) }
    }
}

impl Writer<'_> {
    /// For each piece, the original of the section that it is an edit of.
    pub(super) fn pass_on_originals(
        &mut self,
        replaced: Range<usize>,
        pieces: &[Piece],
    ) -> Vec<Option<Source>> {
        let sections = &self.state.sections;
        let old: Vec<Parts> = sections[replaced.clone()].iter().map(|it| it.parts).collect();
        let new: Vec<Parts> = pieces.iter().map(|piece| piece.parts).collect();
        let differ = |part: fn(&Parts) -> Option<u64>| {
            !old.iter().filter_map(part).eq(new.iter().filter_map(part))
        };
        // One edit that changes both is a new log, as when a file is captured again.
        if differ(|it| Some(it.nir)) && differ(|it| it.output) {
            return vec![None; pieces.len()];
        }
        let following = sections[replaced.end..].iter().take(MAX_DISTANCE).map(|it| it.parts);
        let all: Vec<Parts> = new.iter().copied().chain(following).collect();
        let mut original_of = |index: usize| {
            let has_same_output =
                |it: &Parts| it.output.is_some() && it.output == new[index].output;
            let earlier = match old.len() == new.len() {
                true => index,
                false => old.iter().position(has_same_output)?,
            };
            let section = &mut self.state.sections[replaced.start + earlier];
            let has_output =
                all[index..].iter().take(MAX_DISTANCE + 1).any(|it| it.output.is_some());
            let is_first_edit = has_output && section.has_nir && old[earlier].nir != new[index].nir;
            let text = section.source.text(self.db).clone();
            section.original.take().or_else(|| is_first_edit.then(|| self.input(text)))
        };
        (0..pieces.len()).map(&mut original_of).collect()
    }
}
