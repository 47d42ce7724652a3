//! Finds the source files that a log names. A name is text from anyone, so it leads only to a plain
//! file in a folder that the user chose.

use std::fs;
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

use analysis::{SourceFile, Text};

use crate::limits::MAX_SOURCE_BYTES;

/// A longer name is no path on any system.
const MAX_NAME_BYTES: usize = 4096;

/// Where the sources of one log may be.
pub(crate) struct SourceFiles {
    /// In the order of the search.
    folders: Vec<Folder>,
    log_written: Option<SystemTime>,
}

struct Folder {
    given: PathBuf,
    /// Without symbolic links.
    real: PathBuf,
    /// The user says that the sources are here, wherever they were when the log was written.
    is_source_dir: bool,
}

pub(crate) fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file)?.modified().ok()
}

impl SourceFiles {
    pub(crate) fn new(
        log: Option<&Path>,
        log_written: Option<SystemTime>,
        workspace: &[PathBuf],
        source_dirs: &[PathBuf],
    ) -> Self {
        let folder = |given: &Path, is_source_dir| {
            let real = fs::canonicalize(given).ok()?;
            Some(Folder { given: given.to_owned(), real, is_source_dir })
        };
        // The folder of a pipe such as /dev/stdin is not one that the user chose.
        let log = log.filter(|log| log.is_file()).and_then(|log| path::absolute(log).ok());
        let beside_log = log.as_deref().and_then(Path::parent);
        let others = beside_log.into_iter().chain(workspace.iter().map(PathBuf::as_path));
        let folders = (source_dirs.iter().filter_map(|dir| folder(dir, true)))
            .chain(others.filter_map(|dir| folder(dir, false)));
        SourceFiles { folders: folders.collect(), log_written }
    }

    /// The file's path as the user would write it, and without symbolic links.
    pub(crate) fn find(&self, name: &str) -> Option<(PathBuf, PathBuf)> {
        if name.len() > MAX_NAME_BYTES {
            return None;
        }
        let whole = self.folders.iter().filter_map(|folder| folder.path_of(Path::new(name)));
        // A log from Windows has backslashes.
        let ends = name.match_indices(['/', '\\']).map(|(at, _)| name[at + 1..].replace('\\', "/"));
        let moved = [name.replace('\\', "/")].into_iter().chain(ends).flat_map(|end| {
            let source_dirs = self.folders.iter().filter(|folder| folder.is_source_dir);
            source_dirs.filter_map(move |folder| folder.path_of(Path::new(&end)))
        });
        whole.chain(moved).find_map(|path| {
            let real = fs::canonicalize(&path).ok()?;
            let is_inside = self.folders.iter().any(|folder| real.starts_with(&folder.real));
            (is_inside && real.is_file()).then_some((path, real))
        })
    }

    /// The error is the reason why the file is not shown.
    pub(crate) fn read(&self, name: &str) -> Result<SourceFile, String> {
        let (shown, real) = self
            .find(name)
            .ok_or("no such file is in the log's folder, the current folder or a `--source-dir`")?;
        self.read_found(&real, &shown).map_err(|error| error.to_string())
    }

    pub(crate) fn read_found(&self, real: &Path, shown: &Path) -> io::Result<SourceFile> {
        let file = fs::File::open(real)?;
        let metadata = file.metadata()?;
        if metadata.len() > MAX_SOURCE_BYTES {
            return Err(io::Error::other(format!("it exceeds {} MiB", MAX_SOURCE_BYTES >> 20)));
        }
        let mut bytes = Vec::new();
        file.take(metadata.len()).read_to_end(&mut bytes)?;
        let changed = metadata.modified().ok();
        Ok(SourceFile {
            path: shown.display().to_string(),
            text: Text::new(&encoding_rs::UTF_8.decode(&bytes).0),
            is_newer: self.log_written.is_some_and(|written| changed > Some(written)),
        })
    }
}

impl Folder {
    /// A path that starts elsewhere is refused unseen, since a look at a network share is a visit.
    fn path_of(&self, name: &Path) -> Option<PathBuf> {
        let path: PathBuf = self.given.join(name).components().collect();
        (path.starts_with(&self.given) || path.starts_with(&self.real)).then_some(path)
    }
}
