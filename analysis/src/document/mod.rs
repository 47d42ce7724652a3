//! An open document: its text, its sections, and the database that caches what is known about them.

mod originals;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, PoisonError};

use ir_syntax::ir::Span;
use ir_syntax::log;
use salsa::{Database as _, Setter};

use crate::db::{Database, Source};
use crate::settings::{Directive, Settings};
use crate::snapshot::Snapshot;
use crate::text::{Text, TooLarge, shifted};
use originals::Parts;

/// Above this many bytes, a document gets no advice, and an outline and folds of shaders and
/// functions only.
const LARGE_DOCUMENT: u32 = 2 << 20;

/// Each document has a database of its own: salsa never frees an input, but dropping the document
/// frees everything, and an edit cancels no work on other documents.
pub struct Document {
    /// A salsa handle belongs to one thread at a time.
    db: Mutex<Database>,
    state: Arc<State>,
    /// Inputs that edits left without a section, for the next new sections.
    spare: Vec<Source>,
}

/// What snapshots share with their document.
#[derive(Default)]
pub(crate) struct State {
    pub(crate) text: Text,
    pub(crate) settings: Settings,
    /// They tile the text.
    pub(crate) sections: Vec<Section>,
    pub(crate) last_edit: u32,
    /// How many sections changed since diagnostics last ran to their end.
    pub(crate) unchecked: AtomicUsize,
}

pub(crate) struct Section {
    pub(crate) span: Span,
    pub(crate) has_nir: bool,
    pub(crate) source: Source,
    pub(crate) directive: Option<Directive>,
    /// The section as the driver printed it, if it has been edited since.
    pub(crate) original: Option<Source>,
    parts: Parts,
}

/// A section that has no input yet.
struct Piece {
    span: Span,
    has_nir: bool,
    directive: Option<Directive>,
    parts: Parts,
}

impl State {
    pub(crate) fn is_large(&self) -> bool {
        self.text.span().end > LARGE_DOCUMENT
    }

    /// The comment that counts, and the section that its spans are relative to.
    pub(crate) fn directive(&self) -> Option<(&Section, &Directive)> {
        self.sections.iter().find_map(|section| Some((section, section.directive.as_ref()?)))
    }

    /// The index of the section that has `offset`, or of the last one.
    pub(crate) fn section_index(&self, offset: u32) -> usize {
        self.sections.partition_point(|section| section.span.start <= offset).saturating_sub(1)
    }
}

impl Document {
    /// A text that is given away is freed on the way.
    pub fn open<'a>(text: impl Into<Cow<'a, str>>, settings: Settings) -> Result<Self, TooLarge> {
        Self::open_in(Database::default(), text.into(), settings)
    }

    pub(crate) fn open_in(
        db: Database,
        text: Cow<str>,
        settings: Settings,
    ) -> Result<Self, TooLarge> {
        TooLarge::check(text.len())?;
        let pieces = pieces(&text, 0);
        let rope = match text {
            Cow::Borrowed(text) => Text::new(text),
            Cow::Owned(text) => Text::take(text),
        };
        let state = State { text: rope, settings, ..State::default() };
        let mut document =
            Document { db: Mutex::new(db), state: Arc::new(state), spare: Vec::new() };
        document.writer().replace_sections(0..0, pieces);
        Ok(document)
    }

    pub fn text(&self) -> &Text {
        &self.state.text
    }

    /// Replaces `span`, clamped to the text. Cancels this document's snapshots and waits until they
    /// are dropped.
    pub fn edit(&mut self, span: Span, new: &str) -> Result<(), TooLarge> {
        let span = self.text().clamp(span);
        TooLarge::check(self.text().span().range().len() - span.range().len() + new.len())?;
        self.writer().edit(span, new);
        Ok(())
    }

    /// If the settings are new, waits for snapshots as [`Self::edit`] does.
    pub fn set_settings(&mut self, settings: Settings) {
        if settings != self.state.settings {
            self.writer().state.settings = settings;
        }
    }

    /// A view for another thread. Drop it as soon as its queries are done, since edits wait for it.
    pub fn snapshot(&self) -> Snapshot {
        let mut db = self.db.lock().unwrap_or_else(PoisonError::into_inner);
        // Otherwise only edits evict, and reading through a long log would keep every tree.
        if Arc::strong_count(&self.state) == 1 {
            db.trigger_lru_eviction();
        }
        Snapshot::new(Arc::clone(&self.state), db.clone())
    }

    fn writer(&mut self) -> Writer<'_> {
        let db = self.db.get_mut().unwrap_or_else(PoisonError::into_inner);
        db.trigger_cancellation();
        let state =
            Arc::get_mut(&mut self.state).expect("a snapshot drops its state before its database");
        Writer { db, state, spare: &mut self.spare }
    }

    #[cfg(test)]
    pub(crate) fn input_count(&self) -> usize {
        self.state.sections.len() + self.spare.len()
    }
}

fn pieces(text: &str, start: u32) -> Vec<Piece> {
    let piece = |section: log::Section| Piece {
        span: shifted(Span::new(section.range.start, section.range.end), start),
        has_nir: section.has_nir,
        directive: Directive::find(&text[section.range.clone()]),
        parts: Parts::of(&text[section.range]),
    };
    log::split(text).into_iter().map(piece).collect()
}

/// Sole access to a document, once no snapshot is left.
struct Writer<'a> {
    db: &'a mut Database,
    state: &'a mut State,
    spare: &'a mut Vec<Source>,
}

impl Writer<'_> {
    fn edit(&mut self, span: Span, new: &str) {
        let was_large = self.state.is_large();
        let count = self.state.sections.len();
        let touched =
            self.state.section_index(span.start)..count.min(self.state.section_index(span.end) + 1);
        self.state.text.replace(span, new);
        self.state.last_edit = span.start;
        let moved = |offset: u32| offset - span.end + span.start + new.len() as u32;
        for section in &mut self.state.sections[touched.end..] {
            section.span = Span { start: moved(section.span.start), end: moved(section.span.end) };
        }
        let (replaced, pieces) = self.split_again(touched);
        self.replace_sections(replaced, pieces);
        if self.state.is_large() != was_large {
            for section in &self.state.sections {
                section.source.set_in_large_document(self.db).to(!was_large);
            }
            *self.state.unchecked.get_mut() += self.state.sections.len();
        }
    }

    /// The old sections that an edit of `touched` ends, and the pieces that take their place.
    ///
    /// A boundary depends on the sections on both of its sides, so splitting starts one section
    /// early and goes on until it finds an old boundary again.
    fn split_again(&self, touched: Range<usize>) -> (Range<usize>, Vec<Piece>) {
        let State { text, sections, .. } = &*self.state;
        let mut first = touched.start.saturating_sub(1);
        let start = sections.get(first).map_or(0, |section| section.span.start);
        let mut reach = 1;
        let (end, mut pieces) = loop {
            let following = &sections[touched.end..sections.len().min(touched.end + reach)];
            let end = following.last().map_or(text.span().end, |section| section.span.end);
            let mut pieces = pieces(&text.slice(Span { start, end }), start);
            let old_boundary = following.iter().enumerate().find_map(|(index, section)| {
                Some((
                    index,
                    pieces
                        .binary_search_by_key(&section.span.start, |piece| piece.span.start)
                        .ok()?,
                ))
            });
            match old_boundary {
                Some((old, new)) => {
                    pieces.truncate(new);
                    break (touched.end + old, pieces);
                }
                None if end == text.span().end => break (sections.len(), pieces),
                None => reach *= 2,
            }
        };
        if first < touched.start
            && pieces.first().is_some_and(|piece| piece.span == sections[first].span)
        {
            pieces.remove(0);
            first += 1;
        }
        (first..end, pieces)
    }

    fn replace_sections(&mut self, replaced: Range<usize>, pieces: Vec<Piece>) {
        let originals = self.pass_on_originals(replaced.clone(), &pieces);
        let still_spare = self.spare.len();
        let old = self.state.sections[replaced.clone()].iter().rev();
        self.spare.extend(old.clone().filter_map(|section| section.original));
        self.spare.extend(old.map(|section| section.source));
        *self.state.unchecked.get_mut() += pieces.len();
        let section = |(Piece { span, has_nir, directive, parts }, original)| {
            let source = self.input(self.state.text.part(span));
            Section { span, has_nir, source, directive, original, parts }
        };
        let sections: Vec<_> = pieces.into_iter().zip(originals).map(section).collect();
        self.state.sections.splice(replaced, sections);
        for source in self.spare.iter().skip(still_spare) {
            source.set_text(self.db).to(Text::default());
        }
    }

    fn input(&mut self, text: Text) -> Source {
        let is_large = self.state.is_large();
        let Some(source) = self.spare.pop() else { return Source::new(self.db, text, is_large) };
        source.set_text(self.db).to(text);
        source.set_in_large_document(self.db).to(is_large);
        source
    }
}

#[cfg(test)]
mod tests;
