//! The salsa database of one document. Every query is keyed by a section, so an edit reruns one
//! shader's.

use std::sync::Arc;

use backend::evidence::Evidence;
use ir_syntax::ir::Span;
use ir_syntax::log;

use crate::diagnostics::Diagnostic;
use crate::driver_code::{self, Traced};
use crate::folding;
use crate::machine_code::{self, NoCode, PressureLines};
use crate::outline::{self, OutlineItem};
use crate::parsed::Parsed;
use crate::sources;
use crate::stats::Dump;
use crate::text::Text;

/// More hints than this on one shader are noise, and every edit sends all of them again.
const MAX_ADVICE_PER_SHADER: usize = 50;

#[salsa::db]
#[derive(Clone, Default)]
pub(crate) struct Database {
    pub(crate) storage: salsa::Storage<Self>,
}

#[salsa::db]
impl salsa::Database for Database {}

/// A section of a document. It does not know its offset, which any edit above it changes.
#[salsa::input]
pub(crate) struct Source {
    /// Shares its storage with the document's text.
    pub(crate) text: Text,
    #[returns(copy)]
    pub(crate) in_large_document: bool,
}

/// What is kept for every shader of a document.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Checked {
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) overview: OutlineItem,
    /// Taken while the tree is at hand, since other shaders ask for it.
    evidence: Evidence,
    /// The GLSL or HLSL files that its locations name.
    pub(crate) source_files: Vec<String>,
}

/// A tree is several times the size of its text, so only those near the cursor are kept; the number
/// is a guess at what a few editor windows show. Comparing trees would cost more than it saves: any
/// edit moves spans.
#[salsa::tracked(returns(clone), no_eq, lru = 8)]
pub(crate) fn parsed(db: &dyn salsa::Database, source: Source) -> Arc<Parsed> {
    Arc::new(parse_uncached(db, source))
}

/// For walks over a whole log: salsa evicts only between revisions, so [`parsed`] would keep every
/// tree.
pub(crate) fn parse_uncached(db: &dyn salsa::Database, source: Source) -> Parsed {
    db.unwind_if_revision_cancelled();
    let text = source.text(db);
    Parsed::new(text.slice(text.span()).into_owned())
}

#[salsa::tracked(no_eq)]
pub(crate) fn checked(db: &dyn salsa::Database, source: Source) -> Checked {
    let (parsed, max_advice) = if source.in_large_document(db) {
        (Arc::new(parse_uncached(db, source)), 0)
    } else {
        (parsed(db, source), MAX_ADVICE_PER_SHADER)
    };
    Checked {
        diagnostics: parsed.validate(max_advice),
        overview: outline::overview(&parsed),
        evidence: Evidence::in_nir(&parsed.shader),
        source_files: sources::named_files(&parsed.shader),
    }
}

/// Apart from [`checked`], so that diagnostics do not wait for the driver's code to be decoded.
#[salsa::tracked(no_eq)]
pub(crate) fn evidence(db: &dyn salsa::Database, source: Source, has_nir: bool) -> Evidence {
    let text = source.text(db);
    let in_log = Evidence::in_log(&text.slice(text.span()));
    if has_nir { in_log.with(&checked(db, source).evidence) } else { in_log }
}

/// Each lens asks this of every section.
#[salsa::tracked(no_eq)]
pub(crate) fn statistics(db: &dyn salsa::Database, source: Source) -> Vec<log::Statistics> {
    let text = source.text(db);
    log::statistics(&text.slice(text.span()))
}

/// And this, if the log has statistics.
#[salsa::tracked(no_eq)]
pub(crate) fn dump(db: &dyn salsa::Database, source: Source) -> Dump {
    let text = source.text(db);
    Dump::new(&text.slice(text.span()))
}

/// Editors ask for this after each edit, for the whole file. Large documents use the overview
/// instead.
#[salsa::tracked(returns(clone), no_eq)]
pub(crate) fn full_outline(db: &dyn salsa::Database, source: Source) -> OutlineItem {
    outline::full(&parsed(db, source))
}

/// Asked for as often as [`full_outline`].
#[salsa::tracked(no_eq)]
pub(crate) fn inner_folds(db: &dyn salsa::Database, source: Source) -> Vec<Span> {
    folding::inner(&parsed(db, source))
}

/// Machine code is larger still than a tree. Spans in the error are relative to the section.
#[salsa::tracked(returns(clone), no_eq, lru = 8)]
pub(crate) fn compiled(
    db: &dyn salsa::Database,
    source: Source,
    options: backend::Options,
) -> Result<Arc<backend::Compiled>, NoCode> {
    let diagnostics = &checked(db, source).diagnostics;
    machine_code::compile(&parsed(db, source), diagnostics, &options, &|| {
        db.unwind_if_revision_cancelled()
    })
}

/// Some editors ask for the hints of a whole file after each edit, so these outlive the code that
/// they are from.
#[salsa::tracked(returns(clone), no_eq, lru = 256)]
pub(crate) fn pressure_lines(
    db: &dyn salsa::Database,
    source: Source,
    options: backend::Options,
) -> Option<Arc<PressureLines>> {
    let compiled = compiled(db, source, options).ok()?;
    Some(Arc::new(PressureLines::new(&parsed(db, source), &compiled)))
}

/// The code that the driver printed for the shader of `source`, in one of `homes`.
#[salsa::tracked(returns(clone), no_eq, lru = 8)]
pub(crate) fn traced(
    db: &dyn salsa::Database,
    source: Source,
    homes: Vec<Source>,
    options: backend::Options,
) -> Result<Arc<Traced>, NoCode> {
    let homes: Vec<_> = homes.into_iter().map(|home| parsed(db, home)).collect();
    let diagnostics = &checked(db, source).diagnostics;
    driver_code::trace(&parsed(db, source), diagnostics, &homes, &options, &|| {
        db.unwind_if_revision_cancelled()
    })
}

/// For a listing that no shader's trace has.
#[salsa::tracked(returns(clone), no_eq, lru = 4)]
pub(crate) fn flow(
    db: &dyn salsa::Database,
    source: Source,
    listing: usize,
    options: backend::Options,
) -> Option<Arc<backend::driver::Flow>> {
    let parsed = parsed(db, source);
    let lines = &parsed.driver_listings().get(listing)?.lines;
    backend::driver::flow(lines, &options, &|| db.unwind_if_revision_cancelled()).ok().map(Arc::new)
}

/// Equal for two texts of a shader that differ only in layout and comments.
#[salsa::tracked(returns(copy))]
pub(crate) fn digest(db: &dyn salsa::Database, source: Source) -> u64 {
    driver_code::digest(&parsed(db, source))
}
