//! A document at one moment, for queries on any thread. Each feature's file adds its own methods.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use ir_syntax::ir::Span;
use salsa::Database as _;

use crate::db::{self, Checked, Database};
use crate::document::{Section, State};
use crate::parsed::Placed;
use crate::text::Text;

/// The document was edited, or the query was withdrawn, before the answer was ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the query was cancelled")
    }
}

impl std::error::Error for Cancelled {}

pub type Cancellable<T> = Result<T, Cancelled>;

/// Stops the query of one snapshot from another thread.
pub struct Canceller(salsa::CancellationToken);

impl Canceller {
    pub fn cancel(&self) {
        self.0.cancel();
    }
}

/// All offsets and spans are bytes from the start of the document.
pub struct Snapshot {
    /// Declared before the database and so dropped first: an edit waits for the database, then
    /// needs this.
    pub(crate) state: Arc<State>,
    pub(crate) db: Database,
}

impl Snapshot {
    pub(crate) fn new(state: Arc<State>, db: Database) -> Self {
        Snapshot { state, db }
    }

    pub fn text(&self) -> &Text {
        &self.state.text
    }

    /// Whether the document is so long that work should follow what is visible.
    pub fn is_large(&self) -> bool {
        self.state.is_large()
    }

    pub fn canceller(&self) -> Canceller {
        Canceller(self.db.cancellation_token())
    }

    pub(crate) fn query<T>(&self, query: impl FnOnce() -> T) -> Cancellable<T> {
        salsa::Cancelled::catch(AssertUnwindSafe(query)).map_err(|_| Cancelled)
    }

    /// Asks about the section at `offset`, with the offset made relative to it.
    pub(crate) fn at<T: Default>(
        &self,
        offset: u32,
        query: impl FnOnce(&Placed, u32) -> T,
    ) -> Cancellable<T> {
        self.query(|| {
            let Some(section) = self.section_at(offset) else { return T::default() };
            let placed = self.placed(section);
            query(&placed, placed.relative(offset))
        })
    }

    pub(crate) fn section_at(&self, offset: u32) -> Option<&Section> {
        self.state.sections.get(self.state.section_index(offset))
    }

    /// The shader at `offset`, or else the one before it, or else the first.
    pub(crate) fn shader_near(&self, offset: u32) -> Option<&Section> {
        let up_to = self.state.sections.get(..=self.state.section_index(offset))?;
        up_to.iter().rfind(|section| section.has_nir).or_else(|| self.shaders().next())
    }

    pub(crate) fn shaders(&self) -> impl Iterator<Item = &Section> {
        self.state.sections.iter().filter(|section| section.has_nir)
    }

    pub(crate) fn shaders_in(&self, range: Span) -> impl Iterator<Item = &Section> {
        let from = self.state.sections.iter().skip(self.state.section_index(range.start));
        from.take_while(move |section| section.span.start <= range.end)
            .filter(|section| section.has_nir)
    }

    pub(crate) fn placed(&self, section: &Section) -> Placed {
        let parsed = db::parsed(&self.db, section.source);
        Placed { parsed, start: section.span.start, document: self.text().clone() }
    }

    pub(crate) fn checked(&self, section: &Section) -> &Checked {
        db::checked(&self.db, section.source)
    }
}
