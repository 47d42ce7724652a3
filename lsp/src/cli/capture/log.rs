//! The file that a capture writes.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use analysis::Target;
use anyhow::{Context, Result, ensure};

use crate::cli::output;
use crate::cli::source::{is_stdin, stream_result};

/// How every log of ours says where it came from.
const SIGNATURE: &str = "// Captured from ";

pub(super) struct Log<'a> {
    pub(super) path: &'a Path,
}

impl<'a> Log<'a> {
    /// Refuses, before any work is done, a place where the log would take another file's.
    pub(super) fn new(path: &'a Path, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let log = Log { path };
        log.check(inputs).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(log)
    }

    fn check(&self, inputs: &[impl AsRef<Path>]) -> Result<()> {
        ensure!(!self.path.is_dir(), "it is a folder");
        ensure!(self.folder().is_dir(), "its folder does not exist");
        if !self.has_content() {
            return Ok(());
        }
        // Comparing opens the files, which would block on a pipe.
        let mut files = inputs.iter().map(AsRef::as_ref).filter(|input| input.is_file());
        let is_input = files.any(|file| same_file::is_same_file(file, self.path).unwrap_or(false));
        ensure!(!is_input, "it is one of the inputs");
        ensure!(!fs::metadata(self.path)?.permissions().readonly(), "it is read-only");
        ensure!(self.is_log()?, "it exists and is not a log; name another file, or delete it");
        Ok(())
    }

    fn is_log(&self) -> Result<bool> {
        let mut start = Vec::new();
        fs::File::open(self.path)?.take(256).read_to_end(&mut start)?;
        Ok(self.path.extension().is_some_and(|extension| extension == "log")
            || String::from_utf8_lossy(&start).lines().any(|line| line.starts_with(SIGNATURE)))
    }

    pub(super) fn is_stdout(&self) -> bool {
        is_stdin(self.path)
    }

    /// Whether writing it would replace something.
    pub(super) fn has_content(&self) -> bool {
        !self.is_stdout() && fs::metadata(self.path).is_ok_and(|it| it.is_file() && it.len() > 0)
    }

    pub(super) fn folder(&self) -> PathBuf {
        let parent = self.path.parent().filter(|parent| !parent.as_os_str().is_empty());
        parent.unwrap_or(Path::new(".")).to_owned()
    }

    /// Writes it whole or not at all.
    pub(super) fn write(&self, content: impl Read) -> Result<()> {
        if self.is_stdout() {
            let mut lines = BufReader::new(content).split(b'\n');
            return Ok(lines.try_for_each(|line| output::data(&[&line?[..], b"\n"].concat()))?);
        }
        let written = stream_result(self.path, content);
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// The comments at the start of a log.
pub(super) fn heading(target: Option<Target>, wave: Option<u32>, origin: &str) -> String {
    let wave = wave.map_or(String::new(), |wave| format!(" wave={wave}"));
    let directive =
        target.map_or(String::new(), |target| format!("// nir-analyzer: target={target}{wave}\n"));
    format!("{directive}{SIGNATURE}{}\n", origin.replace(char::is_control, " "))
}
