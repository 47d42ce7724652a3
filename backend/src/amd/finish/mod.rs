//! Everything after register allocation: waits, hazards, hints for the hardware, and the binary.

mod code;

pub(crate) use code::{Code, CodeBlock, Mark, Pending, Placed};
