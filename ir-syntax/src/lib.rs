//! Finds NIR in a log, and parses every dialect of it into one IR with spans.

pub mod cfg;
pub mod ir;
pub mod limits;
pub mod log;
pub mod ops;
mod parse;
mod scan;

pub use parse::parse;
