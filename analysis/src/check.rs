//! Gathers the diagnostics of a whole document.

use std::sync::atomic::Ordering;

use ir_syntax::ir::Span;
use rayon::prelude::*;

use crate::db::{self, Checked};
use crate::diagnostics::Diagnostic;
use crate::document::Section;
use crate::text::shifted;
use crate::{Cancellable, Snapshot};

/// An editor gets all diagnostics again after each edit, and nobody reads this many.
const MAX_DIAGNOSTICS: usize = 1000;

impl Snapshot {
    /// In the order of the text. Of very many, the gravest are kept, and of those the nearest to
    /// the last edit.
    pub fn diagnostics(&self) -> Cancellable<Vec<Diagnostic>> {
        self.query(|| {
            let in_shaders =
                self.checked_shaders().map(|(section, checked)| (section, &checked.diagnostics));
            let in_comment =
                self.state.directive().map(|(section, directive)| (section, &directive.problems));
            let mut found: Vec<_> = in_shaders
                .chain(in_comment)
                .flat_map(|(section, found)| {
                    found.iter().map(|diagnostic| (section.span.start, diagnostic))
                })
                .collect();
            if found.len() > MAX_DIAGNOSTICS {
                found.select_nth_unstable_by_key(MAX_DIAGNOSTICS, |(start, diagnostic)| {
                    (
                        diagnostic.severity,
                        self.state.last_edit.abs_diff(start + diagnostic.span.start),
                    )
                });
                found.truncate(MAX_DIAGNOSTICS);
            }
            found.sort_by_key(|(start, diagnostic)| start + diagnostic.span.start);
            let found =
                found.into_iter().map(|(start, diagnostic)| moved(diagnostic.clone(), start));
            let is_without_nir = self.shaders().next().is_none() && self.text().span().end > 0;
            is_without_nir
                .then(|| Diagnostic::no_nir(self.text().line_span(0)))
                .into_iter()
                .chain(found)
                .collect()
        })
    }

    /// Checks on all cores after opening or a large paste, and on this thread after a keystroke.
    pub(crate) fn checked_shaders(&self) -> impl Iterator<Item = (&Section, &Checked)> {
        if self.state.unchecked.load(Ordering::Relaxed) > 2 {
            let sources: Vec<_> = self.shaders().map(|section| section.source).collect();
            sources.into_par_iter().for_each_with(self.db.clone(), |db, source| {
                db::checked(db, source);
            });
        }
        self.state.unchecked.store(0, Ordering::Relaxed);
        self.shaders().map(|section| (section, self.checked(section)))
    }
}

/// A diagnostic of the section at `start`, with the document's offsets.
pub(crate) fn moved(mut diagnostic: Diagnostic, start: u32) -> Diagnostic {
    let edits = diagnostic.fixes.iter_mut().flat_map(|fix| &mut fix.edits);
    let spans = diagnostic.related.iter_mut().chain(edits).map(|(span, _)| span);
    spans.chain([&mut diagnostic.span]).for_each(|span: &mut Span| *span = shifted(*span, start));
    diagnostic
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Fixture, LOOP};
    use crate::{Code, Severity};

    fn broken() -> String {
        LOOP.replace("fmul %8", "fmul %80")
    }

    #[test]
    fn spans_count_from_the_start_of_the_document() {
        let fixture = Fixture::new(&format!("{LOOP}nir_opt_dce\n{}", broken()));
        let mut errors = fixture.snapshot().diagnostics().unwrap();
        errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
        let found: Vec<_> = errors.iter().map(|error| fixture.source(error.span)).collect();
        assert_eq!(found, ["%80"]);
    }

    #[test]
    fn a_file_without_nir_says_so_unless_it_is_empty() {
        let codes = |text| {
            let found = Fixture::new(text).snapshot().diagnostics().unwrap();
            found.iter().map(|diagnostic| diagnostic.code).collect::<Vec<_>>()
        };
        assert_eq!(codes("hello\n"), [Code::NO_NIR]);
        assert_eq!(codes(""), []);
    }

    #[test]
    fn of_too_many_errors_those_near_the_edit_are_kept() {
        let mut fixture = Fixture::new(&format!("{}$0", broken().repeat(MAX_DIAGNOSTICS + 10)));
        fixture.document.edit(fixture.selection(), &broken()).unwrap();
        let found = fixture.snapshot().diagnostics().unwrap();
        assert_eq!(found.len(), MAX_DIAGNOSTICS);
        assert!(found.iter().all(|diagnostic| diagnostic.severity == Severity::Error));
        assert!(found[0].span.start as usize > 10 * LOOP.len());
        assert!(found[MAX_DIAGNOSTICS - 1].span.start > fixture.cursor);
    }
}
