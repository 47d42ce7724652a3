//! The lines that shape a function: labels, `if`, `loop`, braces, and the comments on blocks.

use super::error::{Parsed, expect_end, expected, missing};
use super::structure::{Event, Step};
use super::{Parser, Passage, evidence, operand};
use crate::ir::{BlockList, InstrKind, Operand, Run, Span};
use crate::limits::MAX_DEPTH;
use crate::scan::{Cursor, Kind};

/// In columns. A tab counts as one level of today's layout.
pub(super) fn indent(line: Cursor) -> u32 {
    let blanks = &line.text.as_bytes()[line.pos..line.after_blanks(line.pos)];
    blanks.iter().map(|&blank| if blank == b'\t' { 4 } else { 1 }).sum()
}

impl Parser<'_> {
    fn push_step(&mut self, step: Step, span: Span, indent: u32) {
        if let Some(body) = &mut self.body {
            body.events.push(Event { step, span, indent, instr: self.shader.instrs.len() as u32 });
        }
    }

    fn skip_divergence(&mut self, line: &mut Cursor) {
        if line.divergence().is_some() {
            self.witness(evidence::MARKED_CONTROL_FLOW);
        }
    }

    pub(super) fn label(&mut self, mut line: Cursor) -> Parsed<()> {
        let (span, indent) = (line.rest_span(), indent(line));
        self.skip_divergence(&mut line);
        line.eat("block");
        let name = self.block_ref(&mut line);
        self.push_step(
            Step::Label(name.as_ref().ok().map(|name| (name.number, name.span))),
            span,
            indent,
        );
        self.subject = Some(name.inspect_err(|_| self.distrust_flow())?.span);
        if !line.eat(":") {
            return Err(if line.is_done() { missing(&line, ":") } else { expected(&line, "`:`") });
        }
        self.block_lists(line);
        expect_end(&line)
    }

    /// An `if` or `loop` line opens its construct even when it is broken, so that the braces still
    /// match.
    pub(super) fn opener(&mut self, kind: Kind, mut line: Cursor) -> Parsed<()> {
        let (whole, start) = (line, line.after_blanks(line.pos));
        let depth = self.body.as_ref().map_or(0, |body| body.depth);
        if depth >= MAX_DEPTH {
            self.over_limit(line.rest_span(), "this nesting", MAX_DEPTH, "levels");
            return Ok(());
        }
        self.skip_divergence(&mut line);
        let keyword = line.word();
        let mut instr = self.blank_instr(line.span_from(line.pos - keyword.len()));
        instr.kind = if kind == Kind::If { InstrKind::If } else { InstrKind::Loop };
        let condition = if kind == Kind::If { self.condition(&mut line) } else { Ok(()) };
        let outcome = condition.and_then(|()| opening_brace(&mut line));
        instr.span = if outcome.is_ok() { line.span_from(start) } else { whole.rest_span() };
        self.subject = Some(instr.span);
        self.push_step(Step::Open, instr.span, indent(whole));
        if kind == Kind::If && whole.rest().contains("divergent always taken") {
            self.shader.always_taken.push(crate::ir::InstrId(self.shader.instrs.len() as u32));
        }
        self.push_instr(instr);
        if let Some(body) = &mut self.body {
            body.depth += 1;
            body.opener_indents.push(indent(whole));
        }
        outcome
    }

    /// Pushes one source in any case: the literal 0 where the condition cannot be read.
    fn condition(&mut self, line: &mut Cursor) -> Parsed<()> {
        let (mark, span) = (self.mark(), line.span_from(line.pos));
        let is_wrapped = line.eat("(");
        let condition = self.operand(line);
        if condition.is_err() {
            self.roll_back(mark);
        }
        self.shader
            .srcs
            .push(*condition.as_ref().unwrap_or(&operand::plain(Operand::Literal(0), span)));
        condition?;
        if is_wrapped { super::error::expect(line, ")") } else { Ok(()) }
    }

    pub(super) fn closer(&mut self, kind: Kind, mut line: Cursor) -> Parsed<()> {
        let (span, indent) = (line.rest_span(), indent(line));
        line.eat("}");
        if kind != Kind::Close {
            let is_else = kind == Kind::Else;
            self.push_step(if is_else { Step::Else } else { Step::Continue }, span, indent);
            if is_else && !line.eat_word("else") {
                return Err(if line.peek() == b'{' {
                    missing(&line, " else")
                } else {
                    expected(&line, "`else`")
                });
            }
            line.eat_word("continue");
            return opening_brace(&mut line);
        }
        let brace = line.span_from(line.pos - 1);
        if self.ends_function(indent) {
            self.close_function(brace);
        } else {
            self.push_step(Step::Close, brace, indent);
            if let Some(body) = &mut self.body {
                body.depth = body.depth.saturating_sub(1);
                body.opener_indents.pop();
            }
        }
        expect_end(&line)
    }

    /// Whether a `}` is the function's own. Where counting and indentation disagree, the next line
    /// decides.
    fn ends_function(&self, indent: u32) -> bool {
        let Some((body, impl_indent)) =
            self.body.as_ref().and_then(|body| Some((body, body.impl_indent?)))
        else {
            return false;
        };
        let is_at_margin = indent <= impl_indent;
        if body.opener_indents.last().is_some_and(|&opener| !is_at_margin || opener <= indent) {
            return false;
        }
        let Some(next) =
            self.following_line().filter(|next| next.kind.is_body() || next.kind == Kind::Elision)
        else {
            return true;
        };
        let follows_end_block = body.events.last().is_some_and(|last| {
            matches!(last.step, Step::Label(_)) && last.instr as usize == self.shader.instrs.len()
        });
        let goes_on = next.indent > impl_indent
            && if follows_end_block { next.is_certain } else { next.is_plausible };
        body.depth == 0 && is_at_margin && !goes_on
    }

    pub(super) fn elision(&mut self, span: Span) {
        self.push_step(Step::Gap, span, 0);
        match &mut self.body {
            Some(body) => body.elisions.push(span),
            None => {
                self.declarations_elided |= self.shader.header.span.is_some() && !self.is_past_dump
            }
        }
    }

    pub(super) fn comment(&mut self, line: Cursor) {
        let start = line.token_start();
        if self.body.is_some()
            && line.has(start, "/*")
            && comment_ends(&self.text[self.next_line..])
        {
            self.passage = Passage::Comment;
        } else if line.rest().trim_ascii() == "/* constant data */" {
            self.shader.constant_data.clear();
            self.passage = Passage::ConstantData;
        } else if line.has(start, "// 0x") {
            self.location(line);
        } else if self.body.is_some() {
            self.block_lists(line);
        }
    }

    /// Reads `// preds: b0 b1, succs: b2`, or either half, in either kind of comment.
    fn block_lists(&mut self, line: Cursor) {
        let start = line.after_blanks(line.pos);
        let mut comment = match line.block_comment(start) {
            Some((inside, _)) => inside,
            None if line.has(start, "//") => line.at(start + 2),
            None => return,
        };
        let span = line.rest_span();
        if comment.eat("preds:") {
            let preds = self.block_list(&mut comment);
            self.push_step(Step::Preds(preds), span, 0);
            comment.eat(",");
        }
        if comment.eat("succs:") {
            let succs = self.block_list(&mut comment);
            self.push_step(Step::Succs(succs), span, 0);
        }
    }

    fn block_list(&mut self, comment: &mut Cursor) -> BlockList {
        let (first, start) = (self.shader.block_refs.len(), comment.pos);
        while { *comment }.block_name().is_some()
            && let Ok(block) = self.block_ref(comment)
        {
            self.shader.block_refs.push(block);
            let mut behind_comma = *comment;
            if behind_comma.eat(",") && { behind_comma }.block_name().is_some() {
                *comment = behind_comma;
            }
        }
        BlockList {
            blocks: Run::new(first, self.shader.block_refs.len()),
            span: comment.span_from(start),
        }
    }
}

/// Mesa puts a construct's hint before the brace, even in a line comment: `if %1  // flatten {`.
fn opening_brace(line: &mut Cursor) -> Parsed<()> {
    if line.eat("{") {
        return expect_end(line);
    }
    if !line.is_done() {
        return Err(expected(line, "`{`"));
    }
    let brace = line.rest().find('{').ok_or_else(|| missing(line, " {"))?;
    line.pos += brace + 1;
    Ok(())
}

/// Whether `*/` comes before any other `/*`. If not, the comment is taken to end with its line.
fn comment_ends(text: &str) -> bool {
    let mut marks = text.as_bytes().windows(2).filter(|pair| matches!(*pair, b"/*" | b"*/"));
    marks.next() == Some(b"*/")
}
