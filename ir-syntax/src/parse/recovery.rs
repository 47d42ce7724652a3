//! Keeps what can be kept of a broken line, and tells such lines from the text around a dump.

use super::error::{error, expected};
use super::function::Stray;
use super::structure::Step;
use super::{Parser, Passage, flow, operand};
use crate::ir::{Dest, Instr, InstrKind, Operand, Span, SyntaxError, ValueId};
use crate::ops::{AluOp, Intrinsic};
use crate::scan::{
    Cursor, Kind, closes_at, crash_message, is_chatter, is_tagged_message, is_word_byte,
};

/// After this many lines in a row that are not NIR, a function is taken to have been cut short.
const MAX_STRAY_RUN: usize = 24;

/// How much of the shader existed before a line's operands were read.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    values: usize,
    registers: usize,
    srcs: usize,
    indirects: usize,
    indices: usize,
    inline_constants: usize,
}

impl Parser<'_> {
    #[inline]
    pub(super) fn mark(&self) -> Mark {
        let shader = &self.shader;
        Mark {
            values: shader.values.len(),
            registers: shader.registers.len(),
            srcs: shader.srcs.len(),
            indirects: shader.indirects.len(),
            indices: shader.indices.len(),
            inline_constants: shader.inline_constants.len(),
        }
    }

    /// Forgets the operands, so that a name that is half typed is not reported as undefined too.
    pub(super) fn roll_back(&mut self, mark: Mark) {
        let shader = &mut self.shader;
        shader.values.truncate(mark.values);
        shader.registers.truncate(mark.registers);
        shader.srcs.truncate(mark.srcs);
        shader.indirects.truncate(mark.indirects);
        shader.indices.truncate(mark.indices);
        shader.inline_constants.truncate(mark.inline_constants);
    }

    #[cold]
    pub(super) fn salvage(&mut self, line: Cursor, mark: Mark, instr: &mut Instr) {
        self.roll_back(mark);
        if instr.dest == Dest::None
            && matches!({ line }.word(), "break" | "continue" | "return" | "halt" | "goto")
        {
            self.distrust_flow();
        }
        instr.kind = InstrKind::Broken;
        instr.span = line.rest_span();
        if instr.op_span.is_empty() {
            instr.op_span = Span { start: instr.span.end, end: instr.span.end };
        }
        self.subject = Some(instr.span);
        let own = if let Dest::Value(value) = instr.dest { Some(value) } else { None };
        self.known_operands(line, own);
    }

    /// Pushes every value that the rest of the line names and that is known already.
    pub(super) fn known_operands(&mut self, line: Cursor, except: Option<ValueId>) {
        for (number, start, end) in line.value_names() {
            if let Some(value) = self.find_value(number)
                && except.is_none_or(|own| self.shader[own].number != number)
            {
                self.shader.srcs.push(operand::plain(Operand::Value(value), line.span(start, end)));
            }
        }
    }

    /// A line that does not begin like NIR. `has_prefix` is false if it lacks the prefix of the
    /// lines before it.
    pub(super) fn foreign_line(&mut self, line: Cursor, has_prefix: bool) {
        let text = line.rest().trim_ascii();
        let Some(impl_indent) = self.body.as_ref().and_then(|body| body.impl_indent) else {
            if !(text.is_empty()
                || text.starts_with('^')
                || is_pointed_remark(line)
                || is_chatter(line))
            {
                self.foreign_line_outside(line);
            }
            return;
        };
        let is_indented = flow::indent(line) > impl_indent;
        let names_value = line.value_names().next().is_some();
        if is_fence(line) {
            self.abandon_function();
        } else if text.starts_with("struct ") && text.ends_with('{') {
            self.passage = Passage::Struct;
        } else if text.is_empty() || text.starts_with(['^', '#']) || is_pointed_remark(line) {
            // Someone underlined the line above, or remarked on it.
        } else if !has_prefix && !names_value
            || is_chatter(line)
            || crash_message(line).is_some() && !names_value
            || (!is_indented || self.is_left_of_labels(line)) && self.is_message(line)
        {
            // Another part of the program wrote to the same stream.
        } else if !self.broken_definition(line) {
            self.stray(line, is_indented);
        }
    }

    fn is_left_of_labels(&self, line: Cursor) -> bool {
        let first = self.body.as_ref().and_then(|body| body.events.first());
        first.is_some_and(|first| {
            matches!(first.step, Step::Label(_)) && flow::indent(line) < first.indent
        })
    }

    /// Whether an unindented line is chatter. Mesa indents all that it prints inside a function.
    fn is_message(&self, line: Cursor) -> bool {
        let text = line.rest().trim_ascii();
        is_tagged_message(line)
            || self.shader.header.fields.len() > 1
                && (text.contains(' ') || text.starts_with(char::is_uppercase))
                && !text.contains(['{', '}', '%'])
                && line.value_names().next().is_none()
                && self.diagnose(line).repair.is_none()
    }

    fn foreign_line_outside(&mut self, line: Cursor) {
        self.abandon_function();
        // Behind `decl_function main`, a line such as `imp main {` can only be a slip.
        let mut rest = line;
        let (keyword, awaited) =
            (rest.word(), self.shader.functions.last().filter(|last| last.body.is_empty()));
        if awaited.and_then(|last| last.name).is_some_and(|name| rest.eat(&self.shader[name]))
            && rest.eat("{")
        {
            let span = line.span(line.token_start(), line.token_start() + keyword.len());
            let _ = self.impl_line(line);
            self.shader.errors.push(*expected(&line, "`impl`").repaired(span, "impl"));
        }
    }

    /// Defines the value of a line whose type is missing or unreadable. False if the line defines
    /// none.
    fn broken_definition(&mut self, line: Cursor) -> bool {
        const MAX_TYPE_BYTES: usize = 24;
        let start = line.token_start();
        let Some((number, name_start, name_end)) = line.value_names().next() else { return false };
        let before = line.text[start.min(name_start)..name_start].trim_ascii_end();
        if !line.at(name_end).eat("=") || before.len() > MAX_TYPE_BYTES || before.contains(':') {
            return false;
        }
        self.begin_body_line(Kind::Other, line);
        let name = line.span(name_start, name_end);
        let mut instr = self.blank_instr(name);
        instr.dest = Dest::Value(self.define_value(number, name));
        self.salvage(line, self.mark(), &mut instr);
        self.push_instr(instr);
        let example = if self.spelling.vec_types == Some(true) { "vec4 32" } else { "32x4" };
        let span = if before.is_empty() { name } else { line.span(start, start + before.len()) };
        self.report(
            *error(span, format!("a definition starts with its type, such as `{example}`")),
            line,
        );
        true
    }

    fn stray(&mut self, line: Cursor, is_indented: bool) {
        let text = line.rest().trim_ascii();
        if text.contains("...") && !text.contains('=') {
            return self.elision(line.rest_span());
        }
        let error = *self.diagnose(line);
        let Some(body) = &mut self.body else { return };
        let is_jump = error.repair.is_some() && text.bytes().all(is_word_byte);
        body.has_doubtful_flow |=
            is_jump || text.contains(['{', '}']) || text.contains("preds:") || text.ends_with(':');
        body.strays.push(Stray { error, is_indented });
        body.stray_run += 1;
        if body.stray_run > MAX_STRAY_RUN {
            self.abandon_function();
        }
    }

    fn diagnose(&self, line: Cursor) -> Box<SyntaxError> {
        let mut rest = line;
        let word = rest.word();
        let span = rest.span_from(rest.pos - word.len());
        if AluOp::from_name(word).is_some() {
            return error(span, format!("`{word}` needs a destination, such as `32 %1 =`"));
        }
        if Intrinsic::from_name(word).is_some() {
            return self.unmarked_intrinsic(span);
        }
        if line.rest().split_once('=').is_some_and(|(head, _)| head.contains('%')) {
            return error(
                line.rest_span(),
                "a definition has a type and a numbered value, as in `32 %1 =`",
            );
        }
        let keywords: &[&str] = match rest.is_done() {
            true => &["break", "continue", "return", "halt"],
            false => &["block", "loop", "intrinsic", "decl_var", "decl_reg"],
        };
        match keywords.iter().find(|keyword| is_one_slip_from(word, keyword)) {
            Some(keyword) => expected(&line, &format!("`{keyword}`")).repaired(span, *keyword),
            None => error(
                line.rest_span(),
                "this line is not an instruction, a block label or control flow",
            ),
        }
    }
}

/// Whether the words differ by a changed, lost or added letter, or by two that are swapped or run
/// together.
fn is_one_slip_from(word: &str, keyword: &str) -> bool {
    let same_start = word.bytes().zip(keyword.bytes()).take_while(|(a, b)| a == b).count();
    let (word, keyword) = (&word.as_bytes()[same_start..], &keyword.as_bytes()[same_start..]);
    let same_end = word.iter().rev().zip(keyword.iter().rev()).take_while(|(a, b)| a == b).count();
    match (&word[..word.len() - same_end], &keyword[..keyword.len() - same_end]) {
        ([a, b], [c, d]) => (a, b) == (d, c),
        (word, keyword) => word.len() <= 1 && keyword.len() <= 1,
    }
}

pub(super) fn is_fence(line: Cursor) -> bool {
    let start = line.after_blanks(line.pos);
    line.has(start, "```") || line.has(start, "~~~")
}

/// Words behind an arrow, on a line of their own.
fn is_pointed_remark(line: Cursor) -> bool {
    let start = line.token_start();
    line.is_done()
        && !closes_at(&line, start)
        && line.byte(start) != b'#'
        && !line.has(start, "-- ")
}

/// Among loose lines, a sentence may well start with `if`, `block` or `call`.
pub(super) fn reads_as_prose(mut line: Cursor) -> bool {
    line.divergence();
    if line.peek() == b'}' {
        return false;
    }
    if line.eat("@") {
        return Intrinsic::from_name(line.word()).is_none() || line.peek().is_ascii_alphabetic();
    }
    if line.register_name().is_some() {
        let operation = line.rest().split_once('=').map_or("", |(_, operation)| operation);
        let mut operation = Cursor::new(operation, 0, &[]);
        let name = operation.word();
        return !(name.is_empty() || name == "intrinsic" || AluOp::from_name(name).is_some());
    }
    match line.word() {
        "if" => !line.starts_operand() || !line.rest().trim_ascii_end().ends_with('{'),
        "loop" => !line.rest().trim_ascii_end().ends_with('{'),
        "block" | "goto" => {
            line.block_name().is_none() || !(line.is_done() || line.eat(":") || line.eat("if"))
        }
        "call" | "preamble" => {
            line.word().is_empty() || !line.is_done() && line.value_names().next().is_none()
        }
        word => !word.starts_with("cmat_call_") && !line.is_done(),
    }
}
