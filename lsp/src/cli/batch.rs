//! Work on many files or shaders: on every core, and printed in order.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::{Status, output, source};

/// Enough to keep the cores busy, and few enough that results appear early and do not pile up.
const ITEMS_PER_THREAD: usize = 32;

pub(super) struct Input {
    pub(super) path: PathBuf,
    /// It was found in a folder, where a file without NIR is passed over.
    pub(super) found: bool,
}

/// What one item has to say.
#[derive(Default)]
pub(super) struct Outcome {
    /// For standard output; see [`output::data`].
    pub(super) data: Vec<u8>,
    /// For standard output, and printable already.
    pub(super) report: String,
    /// For standard error, and printable already.
    pub(super) notes: String,
    pub(super) status: Status,
}

/// The files that paths stand for. Those of a folder come by name, without hidden ones.
pub(super) fn inputs(paths: &[PathBuf]) -> Vec<Input> {
    let expand = |path: &PathBuf| match !source::is_stdin(path) && path.is_dir() {
        true => files_in(path),
        false => vec![Input { path: path.clone(), found: false }],
    };
    paths.iter().flat_map(expand).collect()
}

fn files_in(folder: &Path) -> Vec<Input> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    entries
        .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .filter_map(|entry| match entry {
            Ok(entry) => entry.path().is_file().then(|| entry.into_path()),
            // Reading it fails again, and is then reported in its turn.
            Err(error) => error.path().map(Path::to_owned),
        })
        .map(|path| Input { path, found: true })
        .collect()
}

/// Prints the outcome of each item, and returns the worst status. One item's failure spares the others.
pub(super) fn run<T: Sync>(items: &[T], work: impl Fn(&T) -> Result<Outcome> + Sync) -> Result<Status> {
    let guarded = |item| {
        let result = panic::catch_unwind(AssertUnwindSafe(|| work(item)));
        result.unwrap_or_else(|_| Err(anyhow!("internal error; please report it"))).unwrap_or_else(|error| {
            Outcome { notes: output::describe(&error), status: Status::Failed, ..Outcome::default() }
        })
    };
    let mut worst = Status::Fine;
    for chunk in items.chunks(ITEMS_PER_THREAD * rayon::current_num_threads()) {
        for outcome in chunk.par_iter().map(guarded).collect::<Vec<_>>() {
            worst = worst.max(outcome.status);
            print(&outcome).context(output::Interrupted(worst))?;
        }
    }
    Ok(worst)
}

fn print(outcome: &Outcome) -> io::Result<()> {
    if !outcome.data.is_empty() {
        output::data(&outcome.data)?;
    }
    output::raw(outcome.report.as_bytes())?;
    output::note(&outcome.notes);
    Ok(())
}
