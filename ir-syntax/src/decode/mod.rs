//! What an index or a header field means, in the spelling of any release.
//!
//! The validator, the rewrites, the interpreter and the compilers all read them here.

mod float_controls;
mod indices;
mod io;
pub mod slots;
mod words;

pub use float_controls::FloatControls;
pub use indices::Indices;
pub use io::{Capture, IoFlag, IoSemantics, Receiver, captures};
pub use words::{Access, AtomicOp, Flags, InterpMode, Modes, Scope, Semantics, is_image_format};
