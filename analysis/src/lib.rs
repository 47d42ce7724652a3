//!

mod diagnostics;

pub use diagnostics::{Code, Diagnostic, Fix, Severity};
