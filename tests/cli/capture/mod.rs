//! `capture`: its guards with mocks, programs, and the installed RADV.

mod driver;
mod guards;
mod program;

use std::fs;
use std::path::Path;

use crate::support::Finished;

fn read(folder: impl AsRef<Path>, name: &str) -> String {
    fs::read_to_string(folder.as_ref().join(name)).unwrap()
}

#[track_caller]
fn assert_ends(finished: &Finished, status: i32, words: &str) {
    let Finished { stderr, .. } = finished;
    assert!(finished.status == status && stderr.contains(words), "{}: {stderr}", finished.status);
}
