//! The language server, as a client sees it.

mod documents;
mod features;
mod robustness;
