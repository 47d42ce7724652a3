//!

pub mod ops;
