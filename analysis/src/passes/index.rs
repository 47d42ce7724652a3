//! The timelines of a log whose text is not in memory, and where each of its dumps is.

use std::cell::RefCell;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use backend::evidence::{self, Evidence};
use ir_syntax::log::Title;
use twox_hash::XxHash3_128;

use super::history::History;
use super::summary::Summary;
use super::timeline::{Dump, PassLog};
use crate::parsed::Parsed;
use crate::settings::{Surroundings, TargetChoice};
use crate::targeting;

/// Reads a part of the log's text again.
pub type Fetch<'a> = &'a dyn Fn(Range<u64>) -> io::Result<Vec<u8>>;

/// Made by an [`Indexer`](super::Indexer). All spans count from the start of their dump's text.
#[derive(Default)]
pub struct LogIndex {
    /// If it is no pass log, each dump is a timeline of its own.
    pub log: PassLog,
    pub is_pass_log: bool,
    pub(super) contents: Contents,
}

#[derive(Clone, Default)]
pub(super) struct Contents {
    pub(super) entries: Vec<Arc<Entry>>,
    pub(super) comment: Option<TargetChoice>,
    /// Of the first section, and of the last once that is read.
    pub(super) ends: Vec<Arc<Evidence>>,
    pub(super) is_binary: bool,
}

/// One dump.
pub(super) struct Entry {
    pub(super) range: Range<u64>,
    pub(super) line: u64,
    pub(super) title: Option<Title>,
    pub(super) hash: u128,
    pub(super) outline: Outline,
}

/// What follows from a dump's text alone.
#[derive(Clone)]
pub(super) struct Outline {
    pub(super) summary: Arc<Summary>,
    pub(super) first_line: u32,
    pub(super) error_line: Option<u32>,
}

/// Lines count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DumpLines {
    /// The line of the log at which the dump's text starts. The others count from there.
    pub start: u64,
    /// Those of the [`Pass`](super::Pass)'s two spans.
    pub first: u32,
    pub error: Option<u32>,
}

pub(super) fn hash(bytes: &[u8]) -> u128 {
    XxHash3_128::oneshot(bytes)
}

pub(super) fn lossy(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into())
}

pub(super) fn evidence(section: &str, has_nir: bool) -> Evidence {
    let nir = Parsed::new(if has_nir { section.to_owned() } else { String::new() });
    Evidence::in_log(section).with(&Evidence::in_nir(&nir.shader))
}

impl LogIndex {
    pub(super) fn new(contents: Contents) -> Self {
        let dump = |entry: &Arc<Entry>| Dump {
            start: 0,
            title: entry.title.clone(),
            summary: entry.outline.summary.clone(),
        };
        let dumps: Vec<_> = contents.entries.iter().map(dump).collect();
        let is_pass_log = dumps.iter().any(|dump| dump.pass_name().is_some());
        let log = if is_pass_log { PassLog::new(&dumps) } else { PassLog::unrelated(&dumps) };
        LogIndex { log, is_pass_log, contents }
    }

    /// Whether the text before the first dump has NUL bytes.
    pub fn is_binary(&self) -> bool {
        self.contents.is_binary
    }

    pub fn lines(&self, dump: usize) -> DumpLines {
        let Entry { line, outline, .. } = &*self.contents.entries[dump];
        DumpLines { start: *line, first: outline.first_line, error: outline.error_line }
    }

    /// Whether this has all the dumps of another, in the same places.
    pub fn starts_with(&self, other: &LogIndex) -> bool {
        let [own, theirs] = [self, other].map(|index| &index.contents.entries);
        let is_same = |(own, theirs): (&Arc<Entry>, &Arc<Entry>)| {
            let [own, theirs] = [own, theirs]
                .map(|it| (it.hash, it.range.start, it.title.as_ref().map(|title| &title.text)));
            own == theirs
        };
        own.len() >= theirs.len() && own.iter().zip(theirs).all(is_same)
    }

    /// A dump with the log behind it, up to the next. It is an error if that is no longer there.
    pub fn text(&self, dump: usize, fetch: Fetch) -> io::Result<String> {
        let entry = &self.contents.entries[dump];
        let bytes = Some(fetch(entry.range.clone())?).filter(|bytes| hash(bytes) == entry.hash);
        bytes.map(lossy).ok_or_else(|| io::Error::other("it has changed since it was read"))
    }

    /// Of the instruction on the line of `offset` in a dump.
    pub fn history(&self, dump: usize, offset: u32, fetch: Fetch) -> io::Result<Option<History>> {
        let failure = RefCell::new(None);
        let load = |dump| {
            let text = self.text(dump, fetch).map_err(|error| failure.replace(Some(error)));
            (0, Parsed::new(text.unwrap_or_default()))
        };
        let history = self.log.history(dump, offset, &load);
        failure.take().map_or(Ok(history), Err)
    }

    /// What a document with this dump alone needs to get the target that it has in the log.
    pub fn surroundings(&self, dump: usize, fetch: Fetch) -> io::Result<Surroundings> {
        let Contents { entries, comment, ends, .. } = &self.contents;
        let bytes = |at: usize| (entries[at].range.end - entries[at].range.start) as usize;
        let read = |at| Ok(evidence(&self.text(at, fetch)?, true));
        let nearby = targeting::nearby(dump, entries.len(), bytes).into_iter().map(read);
        let (own, nearby) = (read(dump)?, nearby.collect::<io::Result<Vec<_>>>()?);
        let others = nearby.iter().chain(ends.iter().rev().map(Arc::as_ref));
        Ok(Surroundings {
            comment: comment.unwrap_or_default(),
            log: evidence::infer(&own, others),
        })
    }
}
