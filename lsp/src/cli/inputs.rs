//! The files that paths on the command line stand for.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{output, source};

pub(super) struct Input {
    pub(super) path: PathBuf,
    /// It was found in a folder, where a file without NIR is passed over.
    pub(super) found: bool,
    /// It was found through a link that leads out of the folders that were named.
    pub(super) is_outside: bool,
}

/// Those of a folder come by name, without hidden ones.
pub(super) fn all(paths: &[PathBuf]) -> Vec<Input> {
    let is_folder = |path: &Path| !source::is_stdin(path) && path.is_dir();
    let roots: Vec<_> =
        paths.iter().filter(|path| is_folder(path)).map(|path| real(path)).collect();
    let found = |path: PathBuf| {
        let place = real(&path);
        Input { is_outside: !roots.iter().any(|root| place.starts_with(root)), path, found: true }
    };
    let expand = |path: &PathBuf| match is_folder(path) {
        true => files_in(path).into_iter().map(found).collect(),
        false => vec![Input { path: path.clone(), found: false, is_outside: false }],
    };
    paths.iter().flat_map(expand).collect()
}

/// Each file once, by the user's name for it if it has one, so that no two threads change the same
/// file.
pub(super) fn distinct(paths: &[PathBuf]) -> Vec<Input> {
    let mut inputs = all(paths);
    let named: HashSet<_> =
        inputs.iter().filter(|input| !input.found).map(|input| real(&input.path)).collect();
    let mut seen = HashSet::new();
    inputs.retain(|input| {
        let place = real(&input.path);
        !(input.found && named.contains(&place)) && seen.insert(place)
    });
    inputs
}

fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let root = real(folder);
    let mut entered = HashSet::new();
    let is_wanted = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0
            || !is_hidden && (!entry.file_type().is_dir() || enters(entry, &root, &mut entered))
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let files = entries.filter_entry(is_wanted).filter_map(|entry| match entry {
        Ok(entry) if entry.file_type().is_file() && is_tarball(&entry) => {
            pass_over(entry.path(), "it is an archive; unpack it");
            None
        }
        Ok(entry) => entry.file_type().is_file().then(|| entry.into_path()),
        Err(error) => unreadable(error.path()?).filter(|_| error.loop_ancestor().is_none()),
    });
    files.collect()
}

/// Any but a driver's own. Going by name spares decompressing it.
fn is_tarball(file: &DirEntry) -> bool {
    let name = file.file_name().to_string_lossy().to_lowercase();
    [".tar", ".tar.gz", ".tar.xz", ".tar.zst", ".tgz", ".txz", ".tzst"]
        .iter()
        .any(|end| name.strip_suffix(end).is_some_and(|stem| !stem.ends_with(".mda")))
}

/// Each folder is entered once, and under its own name if that is below the root.
fn enters(folder: &DirEntry, root: &Path, entered: &mut HashSet<PathBuf>) -> bool {
    let place = real(folder.path());
    if root.starts_with(&place) {
        // A Wine prefix has a link to `/`.
        pass_over(folder.path(), "it links to a folder above the one that was named");
        return false;
    }
    let is_visible =
        |below: &Path| below.iter().all(|name| !name.as_encoded_bytes().starts_with(b"."));
    let has_own_turn = folder.path_is_symlink() && place.strip_prefix(root).is_ok_and(is_visible);
    !has_own_turn && entered.insert(place)
}

/// Reading the path fails again, and is then reported in its turn. A dead link has nothing to read.
fn unreadable(path: &Path) -> Option<PathBuf> {
    if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        && path.is_symlink()
    {
        return None;
    }
    if path.is_symlink() && !path.exists() {
        pass_over(path, "it links to nothing");
        return None;
    }
    Some(path.to_owned())
}

fn pass_over(path: &Path, reason: &str) {
    output::note(&output::printable(&format!(
        "note: {} is passed over: {reason}\n",
        path.display()
    )));
}
