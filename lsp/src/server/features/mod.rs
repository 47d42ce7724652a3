//! The requests, each a function from a [`View`](super::view::View) and parameters to an answer.

pub(super) mod annotations;
pub(super) mod diagnostics;
pub(super) mod editing;
pub(super) mod navigation;
pub(super) mod passes;
pub(super) mod pressure;
pub(super) mod shader;
pub(super) mod structure;
