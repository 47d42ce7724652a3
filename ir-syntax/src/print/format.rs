//! Lays existing text out as Mesa would print it.
//!
//! Only white space inside functions changes. A line stays as it is if it is broken or coloured,
//! and so does a function whose braces do not tell how deep each line is.

use super::layout::{Columns, digits};
use super::spacing::respace;
use crate::ir::{BlockId, Dest, Function, Instr, InstrKind, Shader, Span};
use crate::log;
use crate::parse::{BodyLine, parse_with_lines};
use crate::scan::{Cursor, Kind, has_entity, is_word_byte};

/// Formats every shader in a document. Formatting the result again changes nothing.
pub fn format(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for section in log::split(text) {
        let text = &text[section.range];
        let (shader, lines) =
            if section.has_nir { parse_with_lines(text) } else { Default::default() };
        let mut functions: Vec<_> =
            shader.functions.iter().filter(|function| !function.body.is_empty()).collect();
        functions.sort_by_key(|function| function.span);
        let mut copied = 0;
        for function in functions {
            let first = lines.partition_point(|line| line.span.start < function.span.start);
            let end = lines.partition_point(|line| line.span.start < function.span.end);
            if let Some(mut formatter) = Formatter::new(&shader, function, text, &lines[first..end])
            {
                formatter.run(&mut out, &mut copied);
            }
        }
        out += &text[copied..];
    }
    out
}

struct Formatter<'a> {
    shader: &'a Shader,
    function: &'a Function,
    text: &'a str,
    lines: &'a [BodyLine],
    depths: Vec<usize>,
    /// The white space before the outermost lines.
    base: &'a str,
    columns: Columns,
    /// The block that the last label or instruction was in, and whether it defines anything.
    block: Option<(BlockId, bool)>,
}

impl<'a> Formatter<'a> {
    fn new(
        shader: &'a Shader,
        function: &'a Function,
        text: &'a str,
        lines: &'a [BodyLine],
    ) -> Option<Self> {
        let depths = depths(lines)?;
        let has_prefix = |line: &BodyLine| {
            !(line.margin == 0 || text[..line.margin as usize].ends_with(['\n', '\r', '\u{feff}']))
        };
        let is_damaged =
            function.impl_name.is_some() && !function.is_whole && function.elisions.is_empty();
        if is_damaged
            || function.is_quoted
            || lines.windows(2).any(|pair| has_prefix(&pair[0]) != has_prefix(&pair[1]))
        {
            return None;
        }
        let is_flush = |kind| {
            matches!(kind, Kind::Impl | Kind::Definition | Kind::Label | Kind::If | Kind::Loop)
        };
        let outermost =
            lines.iter().zip(&depths).filter(|&(line, &depth)| depth == 0 && is_flush(line.kind));
        let indents =
            outermost.map(|(line, _)| &text[line.margin as usize..line.span.start as usize]);
        let base = indents
            .min_by_key(|indent| indent.len())
            .filter(|indent| indent.trim_ascii().is_empty())?;
        let columns = Columns::of(shader, function, text);
        Some(Formatter { shader, function, text, lines, depths, base, columns, block: None })
    }

    fn run(&mut self, out: &mut String, copied: &mut usize) {
        for (at, line) in self.lines.iter().enumerate() {
            let end = log::line_range(self.text, line.span.end as usize).end;
            let instr = self.enter(line);
            let first_error =
                self.shader.errors.partition_point(|error| error.span.start < line.margin);
            let is_broken = self
                .shader
                .errors
                .get(first_error)
                .is_some_and(|error| error.span.start as usize <= end)
                || instr.is_some_and(|instr| instr.kind == InstrKind::Broken);
            let written = &self.text[line.margin as usize..end];
            let shares_line = !self.text[line.span.end as usize..end].trim_ascii().is_empty();
            if is_broken
                || shares_line
                || written.contains(['\x1b', '\u{a0}'])
                || has_entity(written)
            {
                continue;
            }
            *out += &self.text[*copied..line.margin as usize];
            *out += self.base;
            out.extend(std::iter::repeat_n(self.columns.indent_unit(), self.depths[at]));
            self.content(out, line, instr);
            // Some releases end these lines with a space.
            let may_trail = matches!(line.kind, Kind::Comment | Kind::Label | Kind::Variable)
                || instr.is_some_and(|instr| {
                    matches!(instr.kind, InstrKind::Deref(_) | InstrKind::Call(_))
                });
            if may_trail && &self.text[line.span.end as usize..end] == " " {
                out.push(' ');
            }
            *copied = end;
        }
    }

    /// Notes the line's block, and finds its first instruction.
    fn enter(&mut self, line: &BodyLine) -> Option<&'a Instr> {
        let shader = self.shader;
        let instrs = &shader[self.function.instrs];
        let next = instrs.get(instrs.partition_point(|instr| instr.span.start < line.span.start));
        let instr = next.filter(|instr| instr.span.start < line.span.end);
        let block = if line.kind == Kind::Label {
            let blocks = &shader.blocks[self.function.blocks.range()];
            let count = blocks.partition_point(|block| block.span.start <= line.span.start);
            count.checked_sub(1).map(|at| BlockId(self.function.blocks.start + at as u32))
        } else {
            instr.map(|instr| instr.block)
        };
        if let Some(block) =
            block.filter(|&block| self.block.is_none_or(|(current, _)| current != block))
        {
            let defines = |instr: &Instr| {
                instr.dest != Dest::None || matches!(instr.kind, InstrKind::ParallelCopy { .. })
            };
            self.block = Some((block, shader[shader[block].instrs].iter().any(defines)));
        }
        instr
    }

    /// Where opcodes start in the present block.
    fn operation_column(&self) -> usize {
        if self.block.is_some_and(|(_, defines)| defines) { self.columns.operation() } else { 0 }
    }

    fn content(&self, out: &mut String, line: &BodyLine, instr: Option<&Instr>) {
        let text = &self.text[line.span.range()];
        match (line.kind, instr) {
            _ if text.starts_with("/*") => *out += text,
            (Kind::Definition | Kind::Statement, Some(instr)) => {
                self.instruction(out, instr, line.span)
            }
            (Kind::Label, _) => self.label(out, text),
            (Kind::Comment, _) if text.starts_with("// succs:") => {
                pad(out, self.operation_column());
                *out += text;
            }
            // A name may hold braces and runs of spaces.
            (Kind::If, _) if text.contains('.') => *out += text,
            (Kind::Impl, _)
                if self.function.name.is_some_and(|name| !is_word(&self.shader[name])) =>
            {
                *out += text
            }
            (Kind::Impl | Kind::If | Kind::Loop | Kind::Else | Kind::ContinueConstruct, _) => {
                flow(out, text)
            }
            _ => *out += text,
        }
    }

    fn label(&self, out: &mut String, text: &str) {
        let (Some((head, comment)), Some((block, _))) = (text.split_once(':'), self.block) else {
            return *out += text;
        };
        *out += &head.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        out.push(':');
        let block = &self.shader[block];
        if comment.trim_ascii_start().starts_with("// preds:") {
            let taken = "block b:".len() + block.label.map_or(1, |(number, _)| digits(number));
            pad(
                out,
                if block.instrs.is_empty() {
                    2
                } else {
                    self.operation_column().saturating_sub(taken)
                },
            );
            *out += comment.trim_ascii_start();
        } else {
            *out += comment;
        }
    }

    fn instruction(&self, out: &mut String, instr: &Instr, line: Span) {
        let (shader, text) = (self.shader, self.text);
        let name = match &instr.dest {
            Dest::Value(value) => shader[*value].span,
            Dest::Register(dest) => dest.span,
            Dest::None => Span { end: line.start, ..line },
        };
        let lead = &text[line.start as usize..name.start as usize];
        let debug_name =
            if let Dest::Value(value) = instr.dest { shader[value].name } else { None };
        let head_end = name.end as usize + debug_name.map_or(0, |name| 1 + shader[name].len());
        let sign = text
            .get(head_end..line.end as usize)
            .and_then(|rest| rest.find('='))
            .map(|at| head_end + at);
        match &instr.dest {
            _ if lead.contains("/*")
                || text[name.end as usize..instr.op_span.start as usize].contains("/*") =>
            {
                return *out += &text[line.range()];
            }
            Dest::Value(value) => {
                let aligned = self.columns.value_lead(&shader[*value]);
                let is_same = aligned.split_ascii_whitespace().eq(lead.split_ascii_whitespace());
                *out += if is_same { &aligned } else { lead };
            }
            Dest::Register(dest) => {
                out.extend(lead.split_ascii_whitespace().flat_map(|mark| [mark, " "]));
                pad(out, self.columns.register_padding(shader[dest.register.id].number));
            }
            Dest::None if matches!(instr.kind, InstrKind::ParallelCopy { .. }) => {}
            Dest::None => pad(out, self.operation_column()),
        }
        let mut start = line.start as usize;
        if let Some(sign) = sign.filter(|_| instr.dest != Dest::None) {
            *out += text[name.start as usize..sign].trim_ascii_end();
            *out += " = ";
            start = Cursor::new(text, 0, &[]).after_blanks(sign + 1);
        }
        respace(out, shader, instr, text, start);
        *out += &text[instr.span.end as usize..line.end as usize];
    }
}

/// How deep each line is; `None` if the braces do not balance.
fn depths(lines: &[BodyLine]) -> Option<Vec<usize>> {
    let has_impl = lines.first()?.kind == Kind::Impl;
    let mut depth = 0usize;
    let mut depths = Vec::with_capacity(lines.len());
    for line in lines {
        if has_impl && depth == 0 && !depths.is_empty() {
            return None;
        }
        let closes = matches!(line.kind, Kind::Close | Kind::Else | Kind::ContinueConstruct);
        depth = depth.checked_sub(closes.into())?;
        depths.push(depth);
        depth += usize::from(matches!(
            line.kind,
            Kind::Impl | Kind::If | Kind::Loop | Kind::Else | Kind::ContinueConstruct
        ));
    }
    (depth == 0).then_some(depths)
}

/// One space between the words and braces before any comment.
fn flow(out: &mut String, text: &str) {
    let code = text[..text.find('/').unwrap_or(text.len())].trim_ascii_end();
    let spread = code.replace('{', " {").replace('}', "} ");
    *out += &spread.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    *out += &text[code.len()..];
}

fn is_word(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(is_word_byte)
}

fn pad(out: &mut String, count: usize) {
    out.extend(std::iter::repeat_n(' ', count));
}
