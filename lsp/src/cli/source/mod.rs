//! An input file: reading it in the form it was saved in, and replacing it without losing a byte.

mod form;
mod kind;
mod save;
mod writers;

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use analysis::{Edit, File, Indexer, LogIndex};
use anyhow::{Context, Result, anyhow, bail, ensure};

use self::form::Form;
use self::save::Stamp;
#[cfg(target_os = "linux")]
pub(super) use self::save::stream_result;
pub(super) use self::save::write_result;
use super::{Status, output};
use crate::limits::MAX_FILE_BYTES;
use crate::log_stream;

pub(super) struct Source {
    path: PathBuf,
    /// Decompressed, and UTF-8 but for stray bytes.
    bytes: Vec<u8>,
    form: Form,
    /// `None` for standard input.
    stamp: Option<Stamp>,
}

impl Source {
    /// Reads a file, or standard input for `-`.
    pub(super) fn read(path: &Path) -> Result<Source> {
        let read = || {
            let (saved, stamp) = read_stamped(path)?;
            let (bytes, form) = Form::decode(saved)?;
            anyhow::Ok(Source { path: path.to_owned(), bytes, form, stamp })
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub(super) fn is_stdin(&self) -> bool {
        is_stdin(&self.path)
    }

    pub(super) fn name(&self) -> Cow<'_, str> {
        self.path.to_string_lossy()
    }

    /// The content in the form that it came in.
    pub(super) fn saved(&self) -> Cow<'_, [u8]> {
        self.form.encode(&self.bytes)
    }

    /// What all spans refer to.
    pub(super) fn text(&self) -> Cow<'_, str> {
        // The strict check is several times as fast.
        str::from_utf8(&self.bytes).map_or_else(|_| String::from_utf8_lossy(&self.bytes), Cow::from)
    }

    /// Finds the shaders in [`Source::text`].
    pub(super) fn split<'a>(&self, text: &'a str) -> Result<File<'a>> {
        File::new(text).with_context(|| format!("cannot read {}", self.name()))
    }

    /// What to say when [`Source::split`] finds no shader.
    pub(super) fn lacks_nir(&self) -> anyhow::Error {
        lacks_nir(&self.name(), self.bytes.contains(&0))
    }

    /// The UTF-8 after edits of [`Source::text`].
    pub(super) fn edited(&self, edits: &[Edit]) -> Result<Vec<u8>> {
        apply(&self.bytes, edits)
    }

    /// Why this file is never changed, even by name.
    pub(super) fn obstacle(&self) -> Option<&'static str> {
        self.form.obstacle().or_else(|| kind::binary(&self.bytes))
    }

    /// Whether a driver could have printed all of it, as opposed to a file that only quotes NIR.
    pub(super) fn is_dump(&self) -> bool {
        kind::is_dump(&self.path, &self.text())
    }

    /// Applies edits of [`Source::text`], and saves the result unless it came from standard input.
    pub(super) fn rewrite(&mut self, edits: &[Edit]) -> Result<()> {
        if let Some(obstacle) = self.obstacle() {
            bail!(obstacle);
        }
        let edited = apply(&self.bytes, edits)?;
        if let Some(stamp) = &self.stamp {
            save::replace(&self.path, stamp, &self.form.encode(&edited))?;
        }
        self.bytes = edited;
        Ok(())
    }
}

pub(super) fn lacks_nir(name: &str, is_binary: bool) -> anyhow::Error {
    const BINARY: &str =
        "; it is binary, or UTF-16 without a byte-order mark, which needs saving as UTF-8";
    anyhow!("{name} has no NIR in it{}", if is_binary { BINARY } else { "" })
}

/// Reads a log of any size, or standard input for `-`, without keeping its text.
pub(super) fn index(path: &Path) -> Result<LogIndex> {
    let indexer = Indexer::default();
    let read = || match is_stdin(path) {
        true => indexer.read(log_stream::text(io::stdin())?, || false),
        false => indexer.read(log_stream::text(fs::File::open(path)?)?, || false),
    };
    read().with_context(|| format!("cannot read {}", path.display()))?;
    Ok(indexer.index())
}

/// Gives a command its file, unless that has no NIR.
pub(super) fn with_shaders(
    path: &Path,
    command: impl FnOnce(&Source, &File) -> Result<Status>,
) -> Result<Status> {
    let source = Source::read(path)?;
    let text = source.text();
    let file = source.split(&text)?;
    if file.shader_count() == 0 {
        output::note(&output::describe(&source.lacks_nir()));
        return Ok(Status::Faulty);
    }
    command(&source, &file)
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Reads data that is no text, and so is taken as it is.
pub(super) fn read_raw(path: &Path) -> Result<Vec<u8>> {
    Ok(read_stamped(path).with_context(|| format!("cannot read {}", path.display()))?.0)
}

fn read_stamped(path: &Path) -> Result<(Vec<u8>, Option<Stamp>)> {
    let mut bytes = Vec::new();
    if is_stdin(path) {
        read_within_limit(io::stdin(), &mut bytes)?;
        return Ok((bytes, None));
    }
    let file = fs::File::open(path)?;
    let metadata = file.metadata()?;
    check_size(metadata.len())?;
    bytes.try_reserve_exact(metadata.len() as usize)?;
    read_within_limit(file, &mut bytes)?;
    Ok((bytes, Some(Stamp::of(&metadata))))
}

fn read_within_limit(reader: impl Read, bytes: &mut Vec<u8>) -> Result<()> {
    reader.take((MAX_FILE_BYTES + 1).saturating_sub(bytes.len() as u64)).read_to_end(bytes)?;
    check_size(bytes.len() as u64)
}

fn check_size(size: u64) -> Result<()> {
    const OTHER_WAYS: &str = "`passes` lists a log of any size, and the editors open its dumps";
    let limit = MAX_FILE_BYTES >> 30;
    ensure!(size <= MAX_FILE_BYTES, "it is larger than the limit of {limit} GiB; {OTHER_WAYS}");
    Ok(())
}

/// Edits bytes by offsets into their lossy text, in which each invalid sequence is one replacement
/// character.
fn apply(bytes: &[u8], edits: &[Edit]) -> Result<Vec<u8>> {
    let mut edited = Vec::with_capacity(bytes.len());
    let mut edits = edits.iter().peekable();
    let mut chunk_start = 0;
    for chunk in bytes.utf8_chunks() {
        let valid = chunk.valid().as_bytes();
        let chunk_end = chunk_start + valid.len();
        let mut copied = 0;
        while let Some((span, replacement)) =
            edits.next_if(|(span, _)| span.range().start <= chunk_end)
        {
            let range = span.range();
            if range.start < chunk_start + copied || range.end > chunk_end {
                bail!("a change would touch bytes that are not UTF-8");
            }
            edited.extend_from_slice(&valid[copied..range.start - chunk_start]);
            edited.extend_from_slice(replacement.as_bytes());
            copied = range.end - chunk_start;
        }
        edited.extend_from_slice(&valid[copied..]);
        edited.extend_from_slice(chunk.invalid());
        chunk_start = chunk_end + char::REPLACEMENT_CHARACTER.len_utf8();
    }
    // An insertion behind a final invalid sequence belongs to no chunk.
    edited.extend(edits.flat_map(|(_, replacement)| replacement.bytes()));
    Ok(edited)
}

#[cfg(test)]
mod tests {
    use analysis::Span;

    use super::*;

    fn replace(bytes: &[u8], old: &str, new: &str) -> Result<Vec<u8>> {
        let text = String::from_utf8_lossy(bytes);
        let edit = |(at, _)| (Span::new(at, at + old.len()), new.to_owned());
        apply(bytes, &text.match_indices(old).map(edit).collect::<Vec<_>>())
    }

    #[test]
    fn invalid_bytes_around_edits_are_kept() {
        assert_eq!(
            replace(b"\xffab\xe2\x82ab\xfe\xfe ab\xf0", "ab", "x").unwrap(),
            b"\xffx\xe2\x82x\xfe\xfe x\xf0"
        );
        assert_eq!(apply(b"\xff", &[(Span::new(3, 3), "\n".to_owned())]).unwrap(), b"\xff\n");
    }

    #[test]
    fn an_edit_over_invalid_bytes_is_refused() {
        assert!(replace(b"a\xffb", "a\u{fffd}", "x").is_err());
        assert!(replace(b"a\xffb", "\u{fffd}b", "x").is_err());
    }
}
