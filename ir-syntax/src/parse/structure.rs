//! Turns a function's labels and braces into blocks and nested control flow.
//!
//! Braces that match are believed. When they do not, indentation says where one is missing or
//! extra, so the one error lands on the right line and the rest of the function keeps its shape.

use super::error::error;
use crate::ir::{
    Block, BlockId, BlockList, BlockRef, CfNode, FunctionId, If, Instr, InstrId, InstrKind, Jump,
    Loop, Role, Run, Shader, Span, SyntaxError,
};
use crate::limits::MAX_DEPTH;
use crate::log;
use rustc_hash::FxHashMap;

pub(super) struct Event {
    pub(super) step: Step,
    pub(super) span: Span,
    pub(super) indent: u32,
    /// The first instruction that follows, which for [`Step::Open`] is the `if` or `loop` itself.
    pub(super) instr: u32,
}

pub(super) enum Step {
    Label(Option<(u32, Span)>),
    Preds(BlockList),
    Succs(BlockList),
    Open,
    Else,
    Continue,
    Close,
    /// Lines were left out, perhaps a label among them.
    Gap,
}

pub(super) struct Nesting {
    pub(super) body: Vec<CfNode>,
    pub(super) end_block: Option<BlockId>,
    /// The first brace that is missing or extra.
    pub(super) mistake: Option<SyntaxError>,
}

pub(super) fn build(
    shader: &mut Shader,
    text: &str,
    events: Vec<Event>,
    instrs: Run<Instr>,
    span: Span,
    is_closed: bool,
    has_gaps: bool,
) -> Nesting {
    let by_indent = (is_closed || has_gaps) && !braces_match(shader, &events);
    let mut builder = Builder {
        shader,
        text,
        nodes: Vec::new(),
        open: Vec::new(),
        block: None,
        next_instr: instrs.start,
        mistake: None,
    };
    let mut events = events.into_iter().peekable();
    while let Some(event) = events.next() {
        builder.take_instrs(event.instr);
        // A stray brace at the margin must not close everything that is open.
        let next = events.peek();
        let is_misplaced = matches!(event.step, Step::Close)
            && next.is_some_and(|next| next.indent > event.indent);
        if by_indent && !is_misplaced {
            builder.close_by_indent(&event);
        }
        builder.step(event, by_indent, by_indent && is_misplaced);
    }
    builder.take_instrs(instrs.end);
    let end = Span { start: span.end, end: span.end };
    while !builder.open.is_empty() {
        builder.close_unclosed(end);
    }
    builder.ensure_block(end);
    let end_block = if is_closed { builder.take_end_block() } else { None };
    Nesting { body: builder.nodes, end_block, mistake: builder.mistake }
}

fn braces_match(shader: &Shader, events: &[Event]) -> bool {
    // For each open construct: whether it is an `if`, unless its second part has begun.
    let mut open = Vec::new();
    for event in events {
        let matches = match event.step {
            Step::Open => {
                open.push(Some(shader[InstrId(event.instr)].kind == InstrKind::If));
                true
            }
            Step::Else => open.last_mut().and_then(Option::take) == Some(true),
            Step::Continue => open.last_mut().and_then(Option::take) == Some(false),
            Step::Close => open.pop().is_some(),
            _ => true,
        };
        if !matches {
            return false;
        }
    }
    open.is_empty()
}

struct Builder<'a> {
    shader: &'a mut Shader,
    text: &'a str,
    /// The innermost list.
    nodes: Vec<CfNode>,
    open: Vec<Construct>,
    /// The block that takes the next instructions, if one has begun.
    block: Option<BlockId>,
    next_instr: u32,
    mistake: Option<SyntaxError>,
}

struct Construct {
    instr: InstrId,
    is_if: bool,
    indent: u32,
    has_indented_body: bool,
    outer: Vec<CfNode>,
    /// The first list, once `else` or `continue` has ended it.
    first: Option<Vec<CfNode>>,
}

impl Builder<'_> {
    fn step(&mut self, event: Event, by_indent: bool, is_misplaced: bool) {
        let Event { step, span, indent, instr } = event;
        let innermost =
            self.open.last().filter(|open| !is_misplaced && (!by_indent || indent <= open.indent));
        let awaits =
            |is_if| innermost.is_some_and(|open| open.is_if == is_if && open.first.is_none());
        match step {
            Step::Label(label) => {
                self.begin_block(label, span);
            }
            Step::Preds(list) => self.commented_block(span).printed_preds = Some(list),
            Step::Succs(list) => self.commented_block(span).printed_succs = Some(list),
            Step::Gap => self.block = None,
            Step::Open => self.open(InstrId(instr), span, indent),
            Step::Else if awaits(true) => self.begin_second_list(span),
            Step::Continue if awaits(false) => self.begin_second_list(span),
            Step::Close if innermost.is_some() => self.close(span),
            Step::Else => self.unmatched(*error(span, "this `else` has no `if`")),
            Step::Continue => {
                self.unmatched(*error(span, "this `continue` construct has no `loop`"))
            }
            Step::Close => {
                self.unmatched(*error(span, "this `}` closes nothing").repaired(span, ""))
            }
        }
    }

    fn unmatched(&mut self, mistake: SyntaxError) {
        self.mistake.get_or_insert(mistake);
        self.block = None;
    }

    fn close_by_indent(&mut self, event: &Event) {
        let is_closer = match event.step {
            Step::Label(_) | Step::Open => false,
            Step::Else | Step::Continue | Step::Close => true,
            _ => return,
        };
        while let Some(open) = self.open.last_mut() {
            open.has_indented_body |= event.indent > open.indent;
            let is_outside =
                if is_closer { event.indent < open.indent } else { event.indent <= open.indent };
            if !is_outside || !is_closer && !open.has_indented_body {
                return;
            }
            self.close_unclosed(Span { start: event.span.start, end: event.span.start });
        }
    }

    /// Closes the innermost construct at the end of its last line.
    fn close_unclosed(&mut self, fallback: Span) {
        let Some(open) = self.open.last() else { return };
        let (keyword, opener) =
            (if open.is_if { "if" } else { "loop" }, self.shader[open.instr].span);
        let last = self.shader.blocks.last().map_or(fallback.end, |block| block.span.end);
        let inner = match self.nodes.last() {
            Some(CfNode::If(If { span, .. }) | CfNode::Loop(Loop { span, .. })) => span.end,
            _ => opener.end,
        };
        let end = Span { start: last.max(inner), end: last.max(inner) };
        if self.mistake.is_none() {
            let mut mistake = *error(opener, format!("this `{keyword}` has no closing `}}`"));
            mistake.repair = open.has_indented_body.then(|| closing_line(self.text, opener, end));
            self.mistake = Some(mistake);
        }
        self.close(end);
    }

    fn begin_block(&mut self, label: Option<(u32, Span)>, span: Span) -> BlockId {
        let id = BlockId(self.shader.blocks.len() as u32);
        let instrs = Run::new(self.next_instr as usize, self.next_instr as usize);
        self.shader.blocks.push(Block { label, span, instrs, ..Block::default() });
        self.nodes.push(CfNode::Block(id));
        self.block = Some(id);
        id
    }

    /// The block that ends the innermost list, supplied just before `next` if there is none.
    fn ensure_block(&mut self, next: Span) -> BlockId {
        match self.nodes.last() {
            Some(CfNode::Block(block)) => *block,
            _ => self.begin_block(None, Span { start: next.start, end: next.start }),
        }
    }

    fn commented_block(&mut self, comment: Span) -> &mut Block {
        let id = self.block.unwrap_or_else(|| self.begin_block(None, comment));
        let block = &mut self.shader.blocks[id.index()];
        block.span = block.span.cover(comment);
        block
    }

    fn take_instrs(&mut self, end: u32) {
        let range = self.next_instr as usize..end as usize;
        if range.is_empty() {
            return;
        }
        let span =
            self.shader.instrs[range.start].span.cover(self.shader.instrs[range.end - 1].span);
        let id = self.block.unwrap_or_else(|| self.begin_block(None, span));
        self.shader.instrs[range].iter_mut().for_each(|instr| instr.block = id);
        let block = &mut self.shader.blocks[id.index()];
        block.instrs.end = end;
        block.span = block.span.cover(span);
        self.next_instr = end;
    }

    fn open(&mut self, instr: InstrId, span: Span, indent: u32) {
        // Braces that were passed over as stray can leave more open than the line count showed.
        if self.open.len() >= MAX_DEPTH {
            self.close_unclosed(span);
        }
        self.shader.instrs[instr.index()].block = self.ensure_block(span);
        let is_if = self.shader[instr].kind == InstrKind::If;
        let outer = std::mem::take(&mut self.nodes);
        self.open.push(Construct {
            instr,
            is_if,
            indent,
            has_indented_body: false,
            outer,
            first: None,
        });
        self.block = None;
        self.next_instr = instr.0 + 1;
    }

    fn end_list(&mut self, closer: Span) -> Vec<CfNode> {
        self.ensure_block(closer);
        self.block = None;
        std::mem::take(&mut self.nodes)
    }

    fn begin_second_list(&mut self, closer: Span) {
        let first = self.end_list(closer);
        if let Some(open) = self.open.last_mut() {
            open.first = Some(first);
        }
    }

    fn close(&mut self, closer: Span) {
        let Some(open) = self.open.pop() else { return };
        let last = self.end_list(closer);
        let (first, second) = match open.first {
            Some(first) => (first, last),
            None if open.is_if => (last, self.end_list(closer)),
            None => (last, Vec::new()),
        };
        let (instr, span) = (open.instr, self.shader[open.instr].span.cover(closer));
        self.nodes = open.outer;
        self.nodes.push(match open.is_if {
            true => CfNode::If(If { instr, then_body: first, else_body: second, span }),
            false => CfNode::Loop(Loop { instr, body: first, continue_body: second, span }),
        });
    }

    /// Mesa's end block is a bare label directly behind another block.
    fn take_end_block(&mut self) -> Option<BlockId> {
        let [.., CfNode::Block(_), CfNode::Block(last)] = self.nodes[..] else { return None };
        let block = &self.shader[last];
        let has_succs = block.printed_succs.as_ref().is_some_and(|succs| !succs.blocks.is_empty());
        if block.label.is_none() || !block.instrs.is_empty() || has_succs {
            return None;
        }
        self.nodes.pop();
        Some(last)
    }
}

/// Inserts a `}` below the line of `last`, with the prefix and indentation of the line of `opener`.
fn closing_line(text: &str, opener: Span, last: Span) -> (Span, String) {
    let margin = &text[log::line_range(text, opener.start as usize).start..opener.start as usize];
    let end = log::line_range(text, last.end as usize).end;
    (Span::new(end, end), format!("{}{margin}}}", log::line_end(text, end)))
}

/// Points the function's phis, `goto`s and block comments at its blocks. Of two equal labels the
/// first counts.
pub(super) fn resolve_block_refs(shader: &mut Shader, function: FunctionId) {
    let Shader { functions, blocks, instrs, srcs, block_refs, .. } = shader;
    let function = &functions[function.index()];
    let mut labels = FxHashMap::default();
    for id in function.block_ids().rev() {
        labels.extend(blocks[id.index()].label.map(|(number, _)| (number, id)));
    }
    let resolve = |block: &mut BlockRef| block.id = labels.get(&block.number).copied();
    for block in &blocks[function.blocks.range()] {
        for list in block.printed_preds.iter().chain(&block.printed_succs) {
            block_refs[list.blocks.range()].iter_mut().for_each(resolve);
        }
    }
    for instr in &mut instrs[function.instrs.range()] {
        match &mut instr.kind {
            InstrKind::Phi => {
                for src in &mut srcs[instr.srcs.range()] {
                    if let Role::Pred(pred) = &mut src.role {
                        resolve(pred);
                    }
                }
            }
            InstrKind::Jump(Jump::Goto(target)) => resolve(target),
            InstrKind::Jump(Jump::GotoIf { then, otherwise }) => {
                [then, otherwise].into_iter().for_each(resolve)
            }
            _ => {}
        }
    }
}
