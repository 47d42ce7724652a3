//! An input file: reading it, and replacing it without losing a byte.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use analysis::{Edit, File};
use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::limits::MAX_FILE_BYTES;

pub(super) struct Source {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Source {
    /// Reads a file, or standard input for `-`.
    pub(super) fn read(path: &Path) -> Result<Source> {
        let bytes = read_bytes(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Source { path: path.to_owned(), bytes })
    }

    pub(super) fn is_stdin(&self) -> bool {
        is_stdin(&self.path)
    }

    pub(super) fn name(&self) -> Cow<'_, str> {
        self.path.to_string_lossy()
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What all spans refer to.
    pub(super) fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    /// Finds the shaders in [`Source::text`].
    pub(super) fn split<'a>(&self, text: &'a str) -> Result<File<'a>> {
        File::new(text).with_context(|| format!("cannot read {}", self.name()))
    }

    /// What to say when [`Source::split`] finds no shader.
    pub(super) fn lacks_nir(&self) -> anyhow::Error {
        let name = self.name();
        anyhow!("{name} has no NIR in it; a dump has to be UTF-8, and Windows PowerShell's `>` writes UTF-16")
    }

    /// The bytes after edits of [`Source::text`].
    pub(super) fn edited(&self, edits: &[Edit]) -> Result<Vec<u8>> {
        apply(&self.bytes, edits)
    }

    /// Applies edits of [`Source::text`], and saves the result unless it came from standard input.
    pub(super) fn rewrite(&mut self, edits: &[Edit]) -> Result<()> {
        if edits.is_empty() {
            return Ok(());
        }
        let context = || format!("{} is left as it was", self.name());
        let edited = apply(&self.bytes, edits).with_context(context)?;
        if !self.is_stdin() {
            replace_file(&self.path, self.bytes.len(), &edited).with_context(context)?;
        }
        self.bytes = edited;
        Ok(())
    }
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let check = |size: u64| {
        ensure!(
            size <= MAX_FILE_BYTES,
            "it is larger than the limit of {} GiB; split the log",
            MAX_FILE_BYTES >> 30
        );
        Ok(())
    };
    let mut bytes = Vec::new();
    let reader: Box<dyn Read> = if is_stdin(path) {
        Box::new(io::stdin())
    } else {
        let file = fs::File::open(path)?;
        let size = file.metadata()?.len();
        check(size)?;
        bytes.try_reserve_exact(size as usize)?;
        Box::new(file)
    };
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check(bytes.len() as u64)?;
    Ok(bytes)
}

/// Edits bytes by offsets into their lossy text, in which each invalid sequence is one replacement character.
fn apply(bytes: &[u8], edits: &[Edit]) -> Result<Vec<u8>> {
    let mut edited = Vec::with_capacity(bytes.len());
    let mut edits = edits.iter().peekable();
    let mut chunk_start = 0;
    for chunk in bytes.utf8_chunks() {
        let valid = chunk.valid().as_bytes();
        let chunk_end = chunk_start + valid.len();
        let mut copied = 0;
        while let Some((span, replacement)) = edits.next_if(|(span, _)| span.range().start <= chunk_end) {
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

/// Renames a finished copy over the file, so that a crash leaves one version or the other.
fn replace_file(path: &Path, size_when_read: usize, bytes: &[u8]) -> Result<()> {
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    let mut copy = tempfile::NamedTempFile::new_in(path.parent().context("it has no folder")?)?;
    copy.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; anyone else becomes its owner, as with any editor.
        let _ = fchown(copy.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    copy.as_file().set_permissions(metadata.permissions())?;
    copy.as_file().sync_all()?;
    ensure!(fs::metadata(&path)?.len() == size_when_read as u64, "another program is writing it");
    copy.persist(&path)?;
    Ok(())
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
