//! Reads a log of any size once, and keeps a summary of each dump in place of its text.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use backend::evidence::Evidence;
use ir_syntax::ir::Span;
use ir_syntax::log::{self, Sections, StreamedSection};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::index::{self, Contents, Entry, LogIndex, Outline};
use super::summary::Summary;
use crate::parsed::Parsed;
use crate::settings::{Directive, TargetChoice};

/// Each takes about a kilobyte.
const MAX_DUMPS: usize = 1_000_000;

/// One thread reads, and any other may ask for what is there so far.
#[derive(Default)]
pub struct Indexer(Mutex<State>);

#[derive(Default)]
struct State {
    contents: Contents,
    /// By the hash of the text. Drivers print the same dump many times.
    known: FxHashMap<u128, Outline>,
    /// By their numbers, the sections that were done before an earlier one.
    early: BTreeMap<usize, Finding>,
    sections: usize,
}

/// What one section adds to the index.
struct Finding {
    entry: Option<Arc<Entry>>,
    comment: Option<TargetChoice>,
    /// Only of the log's two ends.
    evidence: Option<Evidence>,
    is_binary: bool,
}

impl Indexer {
    /// For a log that has changed since `earlier`. Only its new dumps are parsed.
    pub fn after(earlier: &LogIndex) -> Self {
        let known = earlier.contents.entries.iter().map(|it| (it.hash, it.outline.clone()));
        Indexer(Mutex::new(State { known: known.collect(), ..State::default() }))
    }

    /// Works on all threads of the current pool, to the end of the text or until `is_stopped`.
    /// After an error the index has all that came before it.
    pub fn read(
        &self,
        text: impl Read + Send,
        is_stopped: impl Fn() -> bool + Sync,
    ) -> io::Result<()> {
        let mut failure = None;
        let sections = Sections::new(text).take_while(|_| !is_stopped()).enumerate();
        let sections = sections.map_while(|(number, section)| {
            let section = section.and_then(|it| within_limit(number).map(|()| it));
            Some((number, section.map_err(|error| failure = Some(error)).ok()?))
        });
        sections.fuse().par_bridge().for_each(|(number, section)| {
            let finding = self.examine(number, section);
            self.state().add(number, finding);
        });
        failure.map_or(Ok(()), Err)
    }

    pub fn index(&self) -> LogIndex {
        let contents = self.state().contents.clone();
        LogIndex::new(contents)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn examine(&self, number: usize, section: StreamedSection) -> Finding {
        let StreamedSection { bytes, offset, line, has_nir, title, is_last, .. } = section;
        let (range, hash) = (offset..offset + bytes.len() as u64, index::hash(&bytes));
        let text = index::lossy(bytes);
        Finding {
            comment: Directive::find(&text).map(|it| it.choice),
            evidence: (number == 0 || is_last).then(|| index::evidence(&text, has_nir)),
            is_binary: !has_nir && text.contains('\0'),
            entry: has_nir.then(|| {
                Arc::new(Entry { range, line, title, hash, outline: self.outline(hash, text) })
            }),
        }
    }

    fn outline(&self, hash: u128, text: String) -> Outline {
        if let Some(known) = self.state().known.get(&hash) {
            return known.clone();
        }
        let parsed = Parsed::new(text);
        let summary = Summary::new(&parsed, &parsed.validate(0));
        let line =
            |span: Span| log::line_ends(&parsed.text.as_bytes()[..span.range().start]) as u32;
        let outline = Outline {
            first_line: line(summary.first_line),
            error_line: summary.error.as_ref().map(|(span, _)| line(*span)),
            summary: Arc::new(summary),
        };
        self.state().known.insert(hash, outline.clone());
        outline
    }
}

fn within_limit(sections: usize) -> io::Result<()> {
    let exceeded = || io::Error::other(format!("it has more than {MAX_DUMPS} dumps"));
    (sections <= MAX_DUMPS).then_some(()).ok_or_else(exceeded)
}

impl State {
    fn add(&mut self, number: usize, finding: Finding) {
        self.early.insert(number, finding);
        while let Some(next) = self.early.remove(&self.sections) {
            let contents = &mut self.contents;
            contents.entries.extend(next.entry);
            contents.comment = contents.comment.or(next.comment);
            contents.ends.extend(next.evidence.map(Arc::new));
            contents.is_binary |= next.is_binary;
            self.sections += 1;
        }
    }
}
