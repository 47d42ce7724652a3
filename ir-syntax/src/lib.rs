//! Finds NIR in a log, and parses every dialect of it into one IR with spans.

pub mod cfg;
pub mod decode;
pub mod ir;
pub mod limits;
pub mod log;
pub mod ops;
mod parse;
pub mod print;
mod scan;

pub use parse::parse;
pub use print::format;
