//! The language server, as a client sees it.

mod documents;
mod features;
mod machine_code;
mod passes;
mod robustness;
