//! Work on many files or shaders: on every core, and printed in order.

use std::io;
use std::panic::{self, AssertUnwindSafe};

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;

use super::{Status, output};

/// Enough to keep the cores busy, and few enough that results appear early and do not pile up.
const ITEMS_PER_THREAD: usize = 32;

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

/// Prints the outcome of each item, and returns the worst status. One item's failure spares the
/// others.
pub(super) fn run<T: Sync>(
    items: &[T],
    work: impl Fn(&T) -> Result<Outcome> + Sync,
) -> Result<Status> {
    let mut worst = Status::Fine;
    for outcome in outcomes(items, &work) {
        worst = worst.max(outcome.status);
        print(&outcome).context(output::Interrupted(worst))?;
        output::note(&outcome.notes);
    }
    Ok(worst)
}

/// Like [`run`], for work that changes files: all of it is done and noted, even when nobody reads
/// the results.
pub(super) fn run_to_end<T: Sync>(
    items: &[T],
    work: impl Fn(&T) -> Result<Outcome> + Sync,
) -> Result<Status> {
    let (mut worst, mut printed) = (Status::Fine, Ok(()));
    for outcome in outcomes(items, &work) {
        worst = worst.max(outcome.status);
        printed = printed.and_then(|()| print(&outcome));
        output::note(&outcome.notes);
    }
    match printed {
        Err(error) if !output::is_closed_pipe(&error) => {
            Err(error).context(output::Interrupted(worst))
        }
        _ => Ok(worst),
    }
}

fn outcomes<T: Sync>(
    items: &[T],
    work: &(impl Fn(&T) -> Result<Outcome> + Sync),
) -> impl Iterator<Item = Outcome> {
    let guarded = move |item| {
        let result = panic::catch_unwind(AssertUnwindSafe(|| work(item)));
        result.unwrap_or_else(|_| Err(anyhow!("internal error; please report it"))).unwrap_or_else(
            |error| Outcome {
                notes: output::describe(&error),
                status: Status::Failed,
                ..Outcome::default()
            },
        )
    };
    let chunks = items.chunks(ITEMS_PER_THREAD * rayon::current_num_threads());
    chunks.flat_map(move |chunk| chunk.par_iter().map(guarded).collect::<Vec<_>>())
}

fn print(outcome: &Outcome) -> io::Result<()> {
    if !outcome.data.is_empty() {
        output::data(&outcome.data)?;
    }
    output::raw(outcome.report.as_bytes())
}
