//! Each pass of a log against the dump before it.

use std::io;

use backend::verify::Intent;

use super::{Form, Verification, compare, refusal};
use crate::parsed::Parsed;
use crate::{Fetch, File, LogIndex, PassLog};

/// One pass to check. Checks are independent, so they can run in any order and on any thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassCheck {
    /// The numbers of the dumps.
    pub before: usize,
    pub after: usize,
}

impl PassLog {
    /// One for each dump that was made from another, in the order of the text.
    pub fn checks(&self) -> Vec<PassCheck> {
        let of_timeline = self.timelines.iter().flat_map(|timeline| {
            let dumps = timeline.cloned_from.iter().chain(&timeline.passes);
            dumps.clone().zip(dumps.skip(1)).map(|(&before, &after)| PassCheck { before, after })
        });
        let mut checks: Vec<_> = of_timeline.collect();
        checks.sort_by_key(|check| check.after);
        checks
    }
}

impl File<'_> {
    /// `log` is this file's. `poll` is called often, and may unwind to cancel the work.
    pub fn verify_pass(
        &self,
        log: &PassLog,
        check: PassCheck,
        seed: u64,
        poll: &dyn Fn(),
    ) -> Option<Verification> {
        let forms = [self.form(check.before)?, self.form(check.after)?];
        log.verify(forms, seed, poll)
    }
}

impl LogIndex {
    /// As [`File::verify_pass`].
    pub fn verify_pass(
        &self,
        check: PassCheck,
        seed: u64,
        fetch: Fetch,
        poll: &dyn Fn(),
    ) -> io::Result<Option<Verification>> {
        let form = |index| {
            self.text(index, fetch).map(|text| Form { index, start: 0, parsed: Parsed::new(text) })
        };
        Ok(self.log.verify([form(check.before)?, form(check.after)?], seed, poll))
    }
}

impl PassLog {
    fn verify(&self, forms: [Form; 2], seed: u64, poll: &dyn Fn()) -> Option<Verification> {
        let [before, after] = [self.passes.get(forms[0].index)?, self.passes.get(forms[1].index)?];
        // A variant is made for some state of the API, by steps that the log need not show.
        let is_variant = before.timeline != after.timeline;
        let intent = match () {
            _ if !after.made_progress => Intent::Nothing,
            _ if is_variant => Intent::Adapts,
            _ => Intent::of_pass(&after.name),
        };
        let refusal = refusal(&forms, [before, after].map(|it| it.error.is_some() || !it.is_whole));
        Some(refusal.unwrap_or_else(|| compare(&forms, intent, seed, poll)))
    }
}
