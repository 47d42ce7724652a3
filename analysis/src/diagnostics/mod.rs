//! The validator: rules over one parsed shader, and the fixes that go with them.

mod code;
mod diagnostic;
mod reading;

use ir_syntax::ir::Shader;

pub use code::Code;
pub use diagnostic::{Diagnostic, Fix, Severity};

const FAMILIES: &[(&str, &[Code])] = &[("Reading", reading::RULES)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Options {
    /// How many diagnostics of level info or hint to report at most.
    pub(crate) max_advice: usize,
}

/// Everything to say about a shader that was parsed from `text`, in the order of the text.
pub(crate) fn validate(_shader: &Shader, _text: &str, _options: Options) -> Vec<Diagnostic> {
    Vec::new()
}

/// One shader's text after every safe fix, or `None` if there is none to apply.
pub(crate) fn fix_all(_text: &str) -> Option<String> {
    None
}
