//! Parses one shader's text.

use crate::ir::Shader;

/// Reads the NIR in one section of a log. Spans are relative to the start of `text`.
pub fn parse(_text: &str) -> Shader {
    Shader::default()
}
