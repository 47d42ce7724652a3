//! Builds syntax errors, with a repair where only one token can be missing.

use super::Parser;
use crate::ir::{Span, SyntaxError};
use crate::limits;
use crate::scan::{Cursor, crash_message, is_word_byte};

/// The error is boxed to keep the common result small.
pub(super) type Parsed<T> = Result<T, Box<SyntaxError>>;

#[cold]
pub(super) fn error(span: Span, message: impl Into<String>) -> Box<SyntaxError> {
    Box::new(SyntaxError { span, message: message.into(), repair: None })
}

impl SyntaxError {
    pub(super) fn repaired(mut self: Box<Self>, span: Span, text: impl Into<String>) -> Box<Self> {
        self.repair = Some((span, text.into()));
        self
    }
}

/// An error on the next token, or on the last character when the line ends too soon.
#[cold]
pub(super) fn expected(line: &Cursor, what: &str) -> Box<SyntaxError> {
    const MAX_QUOTED: usize = 40;
    if line.is_done() {
        let last = line.text[..line.pos].char_indices().next_back().map_or(0, |(start, _)| start);
        return error(line.span_from(last), format!("expected {what} before the end of the line"));
    }
    let start = line.token_start();
    let first = line.text[start..].chars().next().unwrap_or(' ');
    let mut end = start + first.len_utf8();
    if first == '%' || first.is_ascii_alphanumeric() {
        end = line.after(end, is_word_byte).min(start + MAX_QUOTED);
    }
    let found = line.text[start..end].replace(char::is_control, "\u{fffd}");
    error(line.span(start, end), format!("expected {what}, found `{found}`"))
}

/// Like [`expected`], repaired by inserting the token.
#[cold]
pub(super) fn missing(line: &Cursor, token: &str) -> Box<SyntaxError> {
    expected(line, &format!("`{}`", token.trim())).repaired(line.span_from(line.pos), token)
}

#[inline(always)]
pub(super) fn expect(line: &mut Cursor, token: &str) -> Parsed<()> {
    if line.eat(token.strip_prefix(' ').unwrap_or(token)) {
        Ok(())
    } else {
        Err(absent(line, token))
    }
}

#[cold]
fn absent(line: &Cursor, token: &str) -> Box<SyntaxError> {
    let is_left_out = line.is_done() || line.peek() == b'(' || line.starts_operand();
    if is_left_out { missing(line, token) } else { expected(line, &format!("`{}`", token.trim())) }
}

pub(super) fn expect_end(line: &Cursor) -> Parsed<()> {
    if line.is_done() { Ok(()) } else { Err(expected(line, "the end of the line")) }
}

impl Parser<'_> {
    /// Reports an error, unless the line was shortened with `...` on purpose, or by a crash.
    pub(super) fn report(&mut self, error: SyntaxError, line: Cursor) {
        if self.escaped_dump(line) {
            return;
        }
        let code = line.rest().split("//").next().unwrap_or_default();
        if !code.contains("...") && !code.contains('…') && crash_message(line).is_none() {
            self.shader.errors.push(error);
            if self.shader.errors.len() > limits::MAX_ERRORS {
                self.over_limit(line.rest_span(), "this shader", limits::MAX_ERRORS, "errors");
            }
        } else if let Some(body) = &mut self.body {
            body.elisions.push(line.rest_span());
        }
    }

    #[cold]
    pub(super) fn over_limit(&mut self, span: Span, subject: &str, limit: usize, unit: &str) {
        if !self.is_over_limit {
            let message = format!(
                "{subject} is over the limit of {limit} {unit}; the rest of the shader is not read"
            );
            self.shader.errors.push(*error(span, message));
        }
        self.is_over_limit = true;
    }
}
