//! A shader's text through the steps of a rewrite, and the edits that they add up to.

use std::sync::Arc;

use ir_syntax::ir::Span;

use super::editor::Editor;
use super::{Refusal, errors};
use crate::parsed::Parsed;
use crate::{Edit, diagnostics, formatting};

/// Text that no step has touched.
#[derive(Clone, Copy)]
struct Kept {
    original: usize,
    now: usize,
    len: usize,
}

pub(super) struct Draft {
    original: Arc<Parsed>,
    /// The text as it was last parsed.
    parsed: Arc<Parsed>,
    /// The text now, if that is newer.
    unparsed: Option<String>,
    kept: Vec<Kept>,
    is_changed: bool,
}

impl Draft {
    pub(super) fn new(original: &Arc<Parsed>) -> Self {
        let kept = vec![Kept { original: 0, now: 0, len: original.text.len() }];
        Draft {
            original: original.clone(),
            parsed: original.clone(),
            unparsed: None,
            kept,
            is_changed: false,
        }
    }

    pub(super) fn is_changed(&self) -> bool {
        self.is_changed
    }

    pub(super) fn text(&self) -> &str {
        self.unparsed.as_ref().unwrap_or(&self.parsed.text)
    }

    pub(super) fn parsed(&mut self) -> Arc<Parsed> {
        if let Some(text) = self.unparsed.take() {
            self.parsed = Arc::new(Parsed::new(text));
        }
        self.parsed.clone()
    }

    pub(super) fn step(&mut self, step: impl FnOnce(&Editor)) -> Result<(), Refusal> {
        let parsed = self.parsed();
        let editor = Editor::new(&parsed);
        step(&editor);
        let edits = editor.finish().map_err(|reason| self.refusal(reason))?;
        self.apply(edits)
    }

    pub(super) fn format(&mut self) -> Result<(), Refusal> {
        self.apply(formatting::format_shader(self.text(), 0))
    }

    /// An old dump may break a rule of the dialect that it is put into, and no one is to be handed
    /// that.
    pub(super) fn validate(&mut self) -> Result<(), Refusal> {
        let errors = if self.is_changed { errors(&self.parsed()) } else { Vec::new() };
        match errors.first() {
            Some(error) => {
                Err(self.refusal(format!("the result would be invalid: {}", error.message)))
            }
            None => Ok(()),
        }
    }

    /// All the steps as edits of the original, which starts at `start` in its document.
    pub(super) fn edits(&self, start: u32) -> Vec<Edit> {
        let end = Kept { original: self.original.text.len(), now: self.text().len(), len: 0 };
        let (mut original, mut now, mut edits) = (0, 0, Vec::new());
        for kept in self.kept.iter().chain([&end]) {
            let new = &self.text()[now..kept.now];
            if new != &self.original.text[original..kept.original] {
                edits.push((
                    Span::new(start as usize + original, start as usize + kept.original),
                    new.into(),
                ));
            }
            (original, now) = (kept.original + kept.len, kept.now + kept.len);
        }
        edits
    }

    fn refusal(&self, reason: impl Into<String>) -> Refusal {
        Refusal::impossible(self.original.title_span(), reason)
    }

    /// Insertions at one place stay in the order given.
    fn apply(&mut self, mut edits: Vec<Edit>) -> Result<(), Refusal> {
        if edits.is_empty() {
            return Ok(());
        }
        edits.sort_by_key(|(span, _)| *span);
        if edits.windows(2).any(|pair| pair[0].0.end > pair[1].0.start) {
            return Err(
                self.refusal("two changes fall on the same text; give each item a line of its own")
            );
        }
        self.kept = survivors(&self.kept, &edits);
        self.unparsed = Some(diagnostics::apply(self.text(), &edits));
        self.is_changed = true;
        Ok(())
    }
}

/// The parts of `kept` that lie between the edits, at their new offsets.
fn survivors(kept: &[Kept], edits: &[Edit]) -> Vec<Kept> {
    let replaced = edits.iter().map(|(span, new)| (span.range(), new.len()));
    let (mut gap_start, mut new_start, mut survivors) = (0, 0, Vec::new());
    for (range, new_len) in replaced.chain([(u32::MAX as usize..u32::MAX as usize, 0)]) {
        let first = kept.partition_point(|run| run.now + run.len <= gap_start);
        for run in kept[first..].iter().take_while(|run| run.now < range.start) {
            let (from, to) = (run.now.max(gap_start), range.start.min(run.now + run.len));
            let (original, now) = (run.original + from - run.now, new_start + from - gap_start);
            survivors.extend((from < to).then(|| Kept { original, now, len: to - from }));
        }
        new_start = new_start.saturating_add(range.start - gap_start + new_len);
        gap_start = range.end;
    }
    survivors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_edits_of_several_steps_give_the_last_text() {
        let mut rng = fastrand::Rng::with_seed(5);
        let original = Arc::new(Parsed::new("0123456789".repeat(4)));
        for _ in 0..300 {
            let mut draft = Draft::new(&original);
            for _ in 0..3 {
                let mut ends: Vec<_> = (0..6).map(|_| rng.usize(..=draft.text().len())).collect();
                ends.sort();
                let edit =
                    |ends: &[usize]| (Span::new(ends[0], ends[1]), "x".repeat(rng.usize(..4)));
                draft.apply(ends.chunks(2).map(edit).collect()).unwrap();
            }
            let edits = draft.edits(0);
            assert_eq!(diagnostics::apply(&original.text, &edits), draft.text());
            assert!(edits.iter().all(|(_, new)| new.bytes().all(|byte| byte == b'x')));
        }
    }
}
