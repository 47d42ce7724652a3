//! Finds NIR in a log, and parses every dialect of it into one IR with spans.

pub mod ir;
pub mod ops;
