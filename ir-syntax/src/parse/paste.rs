//! Names the damage that copying does to a dump: lines that were wrapped, and ends that were cut
//! off.

use std::ops::Range;

use super::error::error;
use super::function::Body;
use super::{Parser, flow, recovery};
use crate::ir::{Dest, Instr, InstrKind, Operand, Span, SyntaxError};
use crate::ops::{AluOp, Intrinsic};
use crate::scan::{Cursor, Head, Kind, Lines, classify, find_mentioned, line_range};

/// No mail client or terminal wraps at fewer columns.
const MIN_WRAP_WIDTH: usize = 56;

/// A line of NIR with the lines that it runs on in.
struct Wrapped {
    /// From the start of the first to the end of the last.
    range: Range<u32>,
    /// The first, without prefix and indentation.
    head: Span,
    /// The width that the first would have had with one more word.
    reach: usize,
}

impl Parser<'_> {
    /// Puts one error in the place of all those on wrapped lines. These could not be joined, since
    /// nothing tells whether a space was lost at their breaks.
    pub(super) fn explain_wrapping(&mut self) {
        if self.is_over_limit || !self.has_error_at_break() {
            return;
        }
        let wrapped = self.wrapped_lines();
        let holder = |offset: u32| {
            let line = wrapped.get(wrapped.partition_point(|line| line.range.end < offset))?;
            (line.range.start <= offset).then_some(line)
        };
        let shader = &mut self.shader;
        let Some(first) = shader.errors.iter().find_map(|error| holder(error.span.start)) else {
            return;
        };
        shader.errors.retain(|error| holder(error.span.start).is_none());
        let extent = match wrapped.len() {
            1 => "this line runs on in the next".to_owned(),
            count => format!("{count} lines run on in the next, like this one"),
        };
        let message = format!(
            "{extent}, as when a mail client or terminal wraps a dump; join the pieces, or take the dump from a file"
        );
        let at = shader.errors.partition_point(|error| error.span.start < first.head.start);
        shader.errors.insert(at, *error(first.head, message));

        for instr in shader.instrs.iter_mut().filter(|instr| holder(instr.span.start).is_some()) {
            if !matches!(instr.kind, InstrKind::If | InstrKind::Loop) {
                instr.kind = InstrKind::Broken;
            }
        }
        // A name at a break may have lost digits.
        for src in &mut shader.srcs {
            if holder(src.span.start).is_some_and(|line| line.head.end == src.name_span.end) {
                src.operand = Operand::Literal(0);
            }
        }
        for function in &mut shader.functions {
            let next =
                wrapped.get(wrapped.partition_point(|line| line.range.end < function.span.start));
            function.is_whole &= next.is_none_or(|line| line.range.start > function.span.end);
        }
    }

    /// Spares a text with ordinary mistakes the search for wrapped lines.
    fn has_error_at_break(&self) -> bool {
        const MAX_TRIED: usize = 16;
        self.shader.errors.iter().take(MAX_TRIED).any(|error| {
            let mut lines = self.lines_from(line_range(self.text, error.span.start as usize).start);
            (0..2).any(|_| lines.next().is_some_and(|(line, _)| is_tail(self.without_prefix(line))))
        })
    }

    pub(super) fn without_prefix<'l>(&self, line: Cursor<'l>) -> Cursor<'l> {
        self.prefix.strip(line).unwrap_or(line)
    }

    /// The lines that a tail follows, and whose next word would have made them the longest.
    fn wrapped_lines(&self) -> Vec<Wrapped> {
        let end = self.shader.functions.iter().map(|function| function.span.end).max().unwrap_or(0);
        let (mut wrapped, mut widest) = (Vec::<Wrapped>::new(), MIN_WRAP_WIDTH);
        let mut previous: Option<(Span, usize)> = None;
        let mut lines = self.lines_from(0);
        while let Some((line, _)) = lines.next() {
            let content = self.without_prefix(line);
            let span = content.rest_span();
            if let Some((head, width)) =
                previous.filter(|_| is_tail(content) && !{ content }.eat("error:"))
            {
                let word = content.rest().split_ascii_whitespace().next().unwrap_or_default();
                let reach = width + 1 + flow::indent(content) as usize + word.len();
                match wrapped.last_mut().filter(|last| last.head == head) {
                    Some(last) => last.range.end = span.end,
                    None => wrapped.push(Wrapped { range: head.start..span.end, head, reach }),
                }
            } else if span.start > end {
                break;
            } else if matches!(classify(content), Kind::Other | Kind::Blank)
                && !{ content }.eat("error:")
            {
                previous = None;
            } else {
                widest = widest.max(line.text.trim_ascii_end().len());
                // Programs differ in how wide they take a tab to be.
                previous = Some((span, line.text.len() + 7 * line.text.matches('\t').count()));
            }
        }
        wrapped.retain(|line| line.reach >= widest);
        wrapped
    }

    /// Says so if loose lines that Mesa laid out end in the middle of one. Unlike a dump that stops
    /// early they may be someone's draft, so this stays an error.
    pub(super) fn explain_cut(&mut self, body: &mut Body) {
        let (last, text) = (body.last_line, self.text);
        let behind = &text[last.end as usize..];
        let line_start = line_range(text, last.start as usize).start;
        let above = text[..line_start].trim_ascii_end();
        let above = &above[line_range(above, above.len())];
        let has_several_lines = self.shader[body.function].span.start < last.start;
        let is_laid_out =
            has_several_lines && ["  ", "\t", "ssa_"].iter().any(|mark| above.contains(mark));
        if !is_laid_out || !behind.trim_ascii_start().is_empty() {
            return;
        }
        let instr = self.shader.instrs[body.first_instr..]
            .last()
            .filter(|instr| instr.span.end == last.end);
        let lacks_operands =
            !behind.contains(['\n', '\r']) && instr.is_some_and(|instr| self.lacks_operands(instr));
        let errors = &mut self.shader.errors;
        match errors.last_mut().filter(|error| error.span.start >= last.start) {
            Some(error) if !is_at_end(error, text, last.end) => return,
            Some(error) => error.message += "; the text stops here, so it may have been cut off",
            None if lacks_operands => {
                errors.push(*error(
                    last,
                    "the text stops in the middle of this instruction; it may have been cut off",
                ));
                let at = self.shader.instrs.len() - 1;
                self.shader.instrs[at].kind = InstrKind::Broken;
            }
            None => return,
        }
        self.forget_last_name(body);
    }

    pub(super) fn lacks_operands(&self, instr: &Instr) -> bool {
        let srcs = &self.shader[instr.srcs];
        match (&instr.kind, &instr.dest) {
            (InstrKind::Unknown { .. } | InstrKind::Phi | InstrKind::Tex(_), _) => srcs.is_empty(),
            (InstrKind::Intrinsic(op, _), _) => {
                srcs.is_empty() && op.signatures().iter().all(|info| !info.sources.is_empty())
            }
            (InstrKind::Alu(alu), Dest::Value(dest)) => {
                let inputs = alu.op.info().inputs;
                let is_swizzle_short =
                    srcs.last().zip(inputs.last()).is_some_and(|(src, input)| {
                        let width = if input.size == 0 {
                            self.shader[*dest].components
                        } else {
                            input.size
                        };
                        (1..usize::from(width)).contains(&src.swizzle.len())
                    });
                srcs.len() < inputs.len() || is_swizzle_short
            }
            (InstrKind::Alu(alu), _) => srcs.len() < alu.op.info().inputs.len(),
            _ => false,
        }
    }
}

/// Whether more text could mend the error: it is on the line's last token, or on a comment that is
/// still open.
fn is_at_end(error: &SyntaxError, text: &str, end: u32) -> bool {
    let rest = text.get(error.span.start as usize..end as usize).unwrap_or_default();
    error.repair.as_ref().map_or(error.span.end, |(at, _)| at.end) >= end
        || rest.starts_with("/*") && !rest.contains("*/")
}

/// Whether a line can be the rest of the one above: it starts at the margin, and is nothing by
/// itself.
fn is_tail(line: Cursor) -> bool {
    const MAX_INDENT: u32 = 2;
    let mut operands = line;
    let word = operands.word();
    let is_slip = (AluOp::from_name(word).is_some() || Intrinsic::from_name(word).is_some())
        && operands.starts_operand();
    flow::indent(line) <= MAX_INDENT
        && classify(line) == Kind::Other
        && !(is_slip
            || line.peek() == b'^'
            || line.is_done() && line.peek() != b'*'
            || recovery::is_fence(line))
}

/// Where the second line starts, if the first has lost its start and so spells something else:
/// `= @load_deref` no result, `32 ssa_1` of `vec4 32 ssa_1` and `8   %1` of `32x8   %1` a scalar.
pub(super) fn cut_first_line(text: &str) -> Option<usize> {
    const LOST_COLUMNS: usize = "32x".len();
    let mut lines = Lines::new(text, 0);
    let (line, second) =
        lines.next().filter(|(line, _)| line.text.len() <= crate::limits::MAX_LINE_BYTES)?;
    let (kind, content) = find_mentioned(line)?;
    if kind == Kind::Statement {
        let has_lost_result =
            line.text[..content.pos].split_ascii_whitespace().next_back() == Some("=");
        return (has_lost_result && second < text.len()).then_some(second);
    }
    let first = Head::scan(content).filter(|head| !head.ty.is_vec)?;
    let is_old = line.byte(first.name_start) == b's';
    let next = (0..8).find_map(|_| Head::scan(lines.next()?.0))?;
    let width = |head: Head| head.end - head.ty.start;
    let is_count =
        first.ty.start == 0 && first.ty.components == 1 && matches!(first.ty.bits, 8 | 16);
    let is_out_of_column = next.ty.start > 0 && width(first) + LOST_COLUMNS == width(next);
    (is_old && next.ty.is_vec || is_count && is_out_of_column).then_some(second)
}
