//! Finds shaders, and what surrounds them, in a log.

use std::ops::Range;

/// A part of a document that holds at most one shader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    pub range: Range<usize>,
    pub has_nir: bool,
}

/// Cuts a document into sections that tile it.
pub fn split(text: &str) -> Vec<Section> {
    vec![Section { range: 0..text.len(), has_nir: true }]
}
