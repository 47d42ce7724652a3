<<<<<<< HEAD
//!

=======
//! Finds NIR in a log, and parses every dialect of it into one IR with spans.

pub mod ir;
>>>>>>> 998827e (Declare the entry point of the backend)
pub mod ops;
