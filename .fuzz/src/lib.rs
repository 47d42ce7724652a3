//! What the fuzz targets share.

mod mutate;

use std::sync::Once;

use analysis::Edit;
use fastrand::Rng;
pub use mutate::mutate;

/// An input as the product reads it, and choices that depend on nothing else.
pub fn input(bytes: &[u8]) -> (String, Rng) {
    static ONE_THREAD: Once = Once::new();
    // Waking other threads would cost more than a small input's work.
    ONE_THREAD.call_once(|| {
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    });
    (String::from_utf8_lossy(bytes).into_owned(), Rng::with_seed(bytes.len() as u64))
}

/// Panics if the edits overlap, are out of order or cut a character.
pub fn apply(text: &str, edits: &[Edit]) -> String {
    let (mut edited, mut copied) = (String::new(), 0);
    for (span, replacement) in edits {
        edited += &text[copied..span.range().start];
        edited += replacement;
        copied = span.range().end;
    }
    edited + &text[copied..]
}
