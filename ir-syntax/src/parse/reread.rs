//! A second reading of an instruction that the first could not read: without the words behind it,
//! or with the lines that it runs on in.

use super::Parser;
use super::recovery::Mark;
use crate::ir::{Instr, InstrKind, UnknownClass};
use crate::ops::{AluOp, IndexKind, Intrinsic};
use crate::scan::{
    Cursor, Kind, classify, is_chatter, is_tagged_message, is_word_byte, starts_crash_message,
};

const MAX_LINE_BYTES: usize = 4096;
const MAX_REMARKED_BYTES: usize = 512;
const MAX_ATTEMPTS: usize = 24;
/// A shorter instruction that ends in a comma is being typed.
const MIN_WRAPPED_BYTES: usize = 40;

impl Parser<'_> {
    /// `operation` stands behind the destination, and the instruction starts at `start`. Whether it
    /// was read.
    #[cold]
    pub(super) fn reread(
        &mut self,
        operation: Cursor,
        start: usize,
        mark: Mark,
        instr: &mut Instr,
        is_in_sentence: bool,
    ) -> bool {
        let is_read = operation.text.len() <= MAX_LINE_BYTES
            && (self.read_joined(operation, start, mark, instr)
                || self.read_without_remark(operation, start, mark, instr, is_in_sentence));
        if is_read {
            self.subject = Some(instr.span);
            self.mark_quoted();
        }
        is_read
    }

    /// Whether an intrinsic lacks its indices, and the next line starts with a list.
    #[inline]
    pub(super) fn has_indices_below(&self, instr: &Instr) -> bool {
        matches!(instr.kind, InstrKind::Intrinsic(op, indices) if indices.is_empty() && !op.info().indices.is_empty())
            && self
                .lines_from(self.next_line)
                .next()
                .is_some_and(|(below, _)| starts_indices(self.without_prefix(below)))
    }

    fn attempt(&mut self, mut line: Cursor, start: usize, mark: Mark, instr: &mut Instr) -> bool {
        self.roll_back(mark);
        let is_read = self.operation(&mut line, instr).is_ok();
        instr.span = line.span(start, line.pos.max(start));
        instr.srcs.end = self.shader.srcs.len() as u32;
        is_read
            && self.trailer(&mut line, &mut instr.kind).is_ok()
            && (matches!(instr.kind, InstrKind::Unknown { class: UnknownClass::Intrinsic, .. })
                || !self.lacks_operands(instr))
    }

    fn read_without_remark(
        &mut self,
        line: Cursor,
        start: usize,
        mark: Mark,
        instr: &mut Instr,
        is_in_sentence: bool,
    ) -> bool {
        let mut depth = 0usize;
        let ends = (line.token_start() + 1..line.text.len().min(start + MAX_REMARKED_BYTES))
            .filter(|&end| {
                let before = line.byte(end - 1);
                depth = (depth + usize::from(before == b'('))
                    .saturating_sub(usize::from(before == b')'));
                depth == 0 && before.is_ascii_graphic() && is_remark(line.at(end), is_in_sentence)
            });
        for end in ends.take(MAX_ATTEMPTS) {
            let parts_word =
                line.byte(end).is_ascii_lowercase() && is_word_byte(line.byte(end - 1));
            if self.attempt(line.until(end), start, mark, instr)
                && !(parts_word && matches!(instr.kind, InstrKind::Unknown { .. }))
            {
                return true;
            }
        }
        false
    }

    /// Joins lines only at breaks that cannot be inside a name or a number.
    fn read_joined(&mut self, first: Cursor, start: usize, mark: Mark, instr: &mut Instr) -> bool {
        let mut text = first.text.trim_ascii_end().to_owned();
        let origin = |line: &Cursor, pos: usize| {
            (line.span(pos, pos + 1).start, line.span(pos, pos + 1).end)
        };
        let mut origins: Vec<_> = (0..text.len()).map(|pos| origin(&first, pos)).collect();
        let mut lines = self.lines_from(self.next_line);
        for _ in 0..MAX_ATTEMPTS {
            let Some((below, end)) = lines.next() else { break };
            let below = self.without_prefix(below);
            let piece = below.after_blanks(below.pos)..below.text.trim_ascii_end().len();
            if text.len() < first.pos
                || below.text.len() > MAX_LINE_BYTES
                || !runs_on(&text[start..], below)
            {
                break;
            }
            text.push(' ');
            origins.extend(origins.last().map(|&(_, end)| (end, end)));
            text += &below.text[piece.clone()];
            origins.extend(piece.map(|pos| origin(&below, pos)));
            if self.attempt(Cursor::new(&text, 0, &origins).at(first.pos), start, mark, instr) {
                self.next_line = end;
                if let Some(body) = &mut self.body {
                    body.last_line = body.last_line.cover(below.rest_span());
                }
                return true;
            }
        }
        false
    }
}

/// Whether `below` is the rest of the instruction that `above` starts.
fn runs_on(above: &str, below: Cursor) -> bool {
    let is_open = above.matches('(').count() > above.matches(')').count();
    let is_long = above.len() >= MIN_WRAPPED_BYTES;
    let starts_item = starts_index(below) && !above.ends_with('_')
        || matches!(below.byte(below.after_blanks(below.pos)), b',' | b')' | b'/');
    let digits = above.trim_end_matches(|c: char| c.is_ascii_digit());
    let ends_in_number = digits.len() < above.len() && digits.ends_with('=');
    classify(below) == Kind::Other
        && !above.contains("//")
        && match is_open {
            true => {
                above.ends_with([',', '('])
                    || starts_item
                    || ends_in_number && below.peek().is_ascii_lowercase() && below.peek() != b'x'
            }
            false if above.contains("load_const") => above.ends_with(") =") && below.peek() == b'(',
            false => above.ends_with(',') && is_long || starts_indices(below),
        }
}

fn starts_indices(mut line: Cursor) -> bool {
    line.eat("(") && starts_index(line)
}

fn starts_index(mut line: Cursor) -> bool {
    line.eat_word("io");
    let name = line.word();
    (IndexKind::from_name(name).is_some() || matches!(name, "location" | "slots")) && line.eat("=")
}

/// Whether the text from the cursor on is someone's words or another program's message, and no
/// slip.
fn is_remark(mut tail: Cursor, is_in_sentence: bool) -> bool {
    let (before, first) = (tail.byte(tail.pos - 1), tail.byte(tail.pos));
    if !first.is_ascii() {
        return false;
    }
    if starts_crash_message(tail) {
        return true;
    }
    if is_word_byte(first) || first == b'[' || tail.has(tail.pos, "../") {
        let splits_number = before.is_ascii_digit() && first.is_ascii_digit();
        let starts_sentence =
            first.is_ascii_uppercase() && !before.is_ascii_uppercase() && before != b'_';
        return !splits_number
            && (is_tagged_message(tail)
                || is_chatter(tail)
                || starts_sentence && are_words(tail, false));
    }
    tail.pos = tail.after(tail.pos, |byte| b".,;:!?)]'".contains(&byte));
    if tail.rest().trim_ascii().is_empty() {
        return is_in_sentence;
    }
    let is_apart = matches!(tail.byte(tail.pos), b' ' | b'\t');
    let is_set_off = first == b';' || ["- ", "| ", "; "].iter().any(|sign| tail.eat(sign));
    let is_aside = [("[", ']'), ("(", ')')].iter().any(|&(open, close)| {
        let mut inside = tail;
        inside.eat(open)
            && inside.rest().contains(close)
            && !inside.rest().contains('=')
            && are_words(inside, close == ']')
    });
    is_apart
        && (are_words(tail, is_in_sentence || is_set_off)
            || is_aside
            || is_chatter(tail)
            || tail.peek() == b'[' && is_tagged_message(tail))
}

fn are_words(tail: Cursor, is_one_enough: bool) -> bool {
    let mut behind = tail;
    let first = behind.word();
    let is_operation = AluOp::from_name(first).is_some() || Intrinsic::from_name(first).is_some();
    let is_code = tail.starts_operand()
        || { tail }.block_name().is_some()
        || is_operation && (behind.starts_operand() || behind.peek() == b'(')
        || behind.peek() == b'='
        || behind.byte(behind.pos) == b'('
        || tail.value_names().any(|(_, _, end)| tail.at(end).eat("= "));
    let mut words =
        tail.rest().split_ascii_whitespace().filter(|word| word.contains(char::is_alphabetic));
    first.starts_with(char::is_alphabetic) && !is_code && (is_one_enough || words.nth(1).is_some())
}
