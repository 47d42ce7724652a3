//! Splits a log as it is read, holding little more than one section.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, Read};

use super::{Section, certain_kind, dump_starts, split};
use crate::limits::MAX_STREAMED_BYTES;
use crate::log::{Title, title};
use crate::scan::{Kind, line_range};

/// Several dumps, and still within the processor's cache.
const CHUNK_BYTES: usize = 512 << 10;
/// How much of a section is kept for the title of the next.
const CONTEXT_BYTES: usize = 4 << 10;
/// Stands for each byte that is not UTF-8, so that offsets stay those of the stream.
const SUBSTITUTE: char = '\u{1a}';

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StreamedSection {
    pub bytes: Vec<u8>,
    pub offset: u64,
    /// Of its start, from 0.
    pub line: u64,
    pub has_nir: bool,
    /// Its range means nothing.
    pub title: Option<Title>,
    pub is_last: bool,
}

/// The sections that [`split`] finds in all of a reader's text. One that is longer than
/// [`MAX_STREAMED_BYTES`] is cut at a line. If reading fails, what came before is given first.
pub struct Sections<R> {
    reader: Option<R>,
    chunk_bytes: usize,
    /// The end of what has been given out, and then the pending text.
    buffer: Vec<u8>,
    pending: usize,
    /// Of the pending text.
    offset: u64,
    line: u64,
    ready: VecDeque<io::Result<StreamedSection>>,
}

impl<R: Read> Sections<R> {
    pub fn new(reader: R) -> Self {
        Self::with_chunks(reader, CHUNK_BYTES)
    }

    /// Reads so much at a time, which changes nothing but the speed.
    pub fn with_chunks(reader: R, chunk_bytes: usize) -> Self {
        let (buffer, ready) = Default::default();
        let reader = Some(reader);
        Sections { reader, chunk_bytes, buffer, pending: 0, offset: 0, line: 0, ready }
    }

    fn read_on(&mut self, mut reader: R) {
        // A long section is split again only as often as it doubles.
        let held = self.buffer.len() - self.pending;
        let wanted = self.chunk_bytes.max(held).min(MAX_STREAMED_BYTES - held);
        self.buffer.reserve(wanted);
        match reader.by_ref().take(wanted as u64).read_to_end(&mut self.buffer) {
            Ok(read) if read == wanted => {}
            outcome => {
                self.give_out(self.buffer.len(), |_, sections| sections.len());
                if let Some(Ok(last)) = self.ready.back_mut() {
                    last.is_last = true;
                }
                return self.ready.extend(outcome.err().map(Err));
            }
        }
        let lines_end = self.end_of_whole_lines();
        self.give_out(lines_end, settled);
        if self.buffer.len() - self.pending == MAX_STREAMED_BYTES {
            if lines_end == self.pending {
                let limit = MAX_STREAMED_BYTES >> 20;
                let message = format!("it has a line of more than {limit} MiB, so it is no log");
                return self.ready.push_back(Err(io::Error::other(message)));
            }
            self.give_out(lines_end, |_, sections| sections.len().saturating_sub(2).max(1));
        }
        let forgotten = self.pending.saturating_sub(CONTEXT_BYTES);
        self.buffer.drain(..forgotten);
        self.pending -= forgotten;
        self.reader = Some(reader);
    }

    /// A final CR may be half of a CRLF.
    fn end_of_whole_lines(&self) -> usize {
        let pending = &self.buffer[self.pending..];
        let pending = pending.strip_suffix(b"\r").unwrap_or(pending);
        self.pending + memchr::memrchr2(b'\n', b'\r', pending).map_or(0, |end| end + 1)
    }

    /// Splits the pending text up to `end`, and takes as many sections as `count` says.
    fn give_out(&mut self, end: usize, count: fn(&str, &[Section]) -> usize) {
        let (text, base) = (as_text(&self.buffer[..end]), self.pending);
        let sections = split(&text[base..]);
        for section in &sections[..count(&text[base..], &sections)] {
            let range = base + section.range.start..base + section.range.end;
            let bytes = &self.buffer[range.clone()];
            self.ready.push_back(Ok(StreamedSection {
                bytes: bytes.to_owned(),
                offset: self.offset,
                line: self.line,
                has_nir: section.has_nir,
                title: section.has_nir.then(|| title(&text, range.start)).flatten(),
                is_last: false,
            }));
            self.offset += bytes.len() as u64;
            self.line += line_ends(bytes) as u64;
            self.pending = range.end;
        }
    }
}

impl<R: Read> Iterator for Sections<R> {
    type Item = io::Result<StreamedSection>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            let reader = self.reader.take()?;
            self.read_on(reader);
        }
        self.ready.pop_front()
    }
}

/// How many sections no further text can change. A boundary other than a `shader:` line depends on
/// the sections on both of its sides, and whether a dump has fragments depends on how it ends.
fn settled(text: &str, sections: &[Section]) -> usize {
    let last = sections.last().map_or(0, |last| last.range.start);
    if certain_kind(&text[line_range(text, last)]) == Some(Kind::Stage) {
        return sections.len() - 1;
    }
    let last_dump = dump_starts(text).pop().unwrap_or(0);
    sections.partition_point(|it| it.range.end <= last_dump).min(sections.len().saturating_sub(2))
}

fn as_text(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text += chunk.valid();
            text.extend(chunk.invalid().iter().map(|_| SUBSTITUTE));
        }
        text.into()
    })
}

/// Counts LF, CRLF and CR.
pub fn line_ends(bytes: &[u8]) -> usize {
    let lone_returns =
        memchr::memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n'));
    memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count()
}
