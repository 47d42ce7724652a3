//! Pass logs: which dumps are of one shader, what each pass changed, and where an instruction came
//! from.
//!
//! Each dump is reduced to a small summary, which is cached. Timelines are put together from the
//! summaries alone; only a diff or the history of an instruction parses dumps again.

mod diff;
mod editor;
mod file;
mod history;
mod index;
mod indexer;
mod labels;
mod lineage;
mod liveness;
mod matching;
mod names;
mod summary;
#[cfg(test)]
mod tests;
mod timeline;

pub use diff::Diff;
pub use history::{History, Sighting};
pub use index::{DumpLines, Fetch, LogIndex};
pub use indexer::Indexer;
pub use summary::ShaderFacts;
pub(crate) use summary::is_cut_off;
pub use timeline::{Pass, PassLog, Timeline};
