//! Where a function starts and ends.

use super::declaration::function_name;
use super::error::{Parsed, expect_end, expected, missing};
use super::structure::{self, Event, Step};
use super::{Parser, flow};
use crate::ir::{
    Dest, Function, FunctionId, Instr, InstrKind, Operand, Run, Span, Src, Symbol, SyntaxError,
};
use crate::scan::{Cursor, Kind};

/// What is known of the function that is being read.
pub(super) struct Body {
    pub(super) function: FunctionId,
    /// `None` for loose lines.
    pub(super) impl_indent: Option<u32>,
    /// How many constructs are open, going by the braces alone.
    pub(super) depth: usize,
    pub(super) opener_indents: Vec<u32>,
    pub(super) events: Vec<Event>,
    pub(super) elisions: Vec<Span>,
    /// Errors on lines that are nothing like NIR. Those behind a dump that was cut short do not
    /// count.
    pub(super) strays: Vec<Stray>,
    /// How many such lines came since the last line of NIR.
    pub(super) stray_run: usize,
    /// Whether a broken line may have been a label, a brace or a jump.
    pub(super) has_doubtful_flow: bool,
    pub(super) has_lines: bool,
    pub(super) last_line: Span,
    pub(super) first_instr: usize,
}

pub(super) struct Stray {
    pub(super) error: SyntaxError,
    pub(super) is_indented: bool,
}

impl Body {
    #[inline]
    pub(super) fn note_line(&mut self, kind: Kind, span: Span) {
        if kind != Kind::Comment || self.stray_run == 0 {
            self.has_lines = true;
            self.last_line = span;
            self.stray_run = 0;
        }
    }
}

impl Parser<'_> {
    /// Whether a line that starts with `impl` names a function that has to be NIR.
    pub(super) fn expects_impl(&self, mut line: Cursor) -> bool {
        line.eat("impl");
        let is_awaited = self.awaited_name(&mut { line }).is_some();
        is_awaited || function_name(&mut line) == "main" && line.is_done()
    }

    /// Takes the name of the function that was declared last, if that has no body yet.
    fn awaited_name<'l>(&self, line: &mut Cursor<'l>) -> Option<&'l str> {
        let name =
            &self.shader[self.shader.functions.last().filter(|last| last.body.is_empty())?.name?];
        let start = line.after_blanks(line.pos);
        let end = line.has(start, name).then_some(start + name.len())?;
        (line.at(end).peek() == b'{' || line.at(end).is_done()).then(|| {
            line.pos = end;
            &line.text[start..end]
        })
    }

    pub(super) fn impl_line(&mut self, whole: Cursor) -> Parsed<()> {
        self.abandon_function();
        self.record_line(Kind::Impl, whole);
        let mut line = whole;
        line.word();
        let awaited = self.awaited_name(&mut line);
        let name = awaited.unwrap_or_else(|| function_name(&mut line));
        let symbol = self.intern(name);
        self.open_function(Some((symbol, line.span_from(line.pos - name.len()))), whole);
        if name.is_empty() && awaited.is_none() {
            return Err(expected(&line, "the function's name"));
        }
        if line.eat("{") { expect_end(&line) } else { Err(missing(&line, " {")) }
    }

    pub(super) fn open_function(&mut self, name: Option<(Symbol, Span)>, line: Cursor) {
        if self.is_probing {
            self.note_fragment(name.is_none(), line);
        } else if self.shader.instrs.capacity() == 0 {
            self.reserve();
        }
        let functions = &mut self.shader.functions;
        let id = name.and_then(|(name, _)| self.declared.remove(&name)).unwrap_or_else(|| {
            functions.push(Function { name: name.map(|(name, _)| name), ..Function::default() });
            FunctionId(functions.len() as u32 - 1)
        });
        let function = &mut functions[id.index()];
        function.impl_name = name.map(|(_, span)| span);
        function.span = line.rest_span();
        self.names.first_value = self.shader.values.len() as u32;
        self.names.first_register = self.shader.registers.len() as u32;
        self.is_past_dump = false;
        self.body = Some(Body {
            function: id,
            impl_indent: name.map(|_| flow::indent(line)),
            depth: 0,
            opener_indents: Vec::new(),
            events: Vec::new(),
            elisions: Vec::new(),
            strays: Vec::new(),
            stray_run: 0,
            has_doubtful_flow: false,
            has_lines: false,
            last_line: function.span,
            first_instr: self.shader.instrs.len(),
        });
    }

    /// Makes room for the rest of the text being terse instructions. Growing a vector copies it,
    /// whereas room that is never touched costs next to nothing.
    fn reserve(&mut self) {
        const MAX_RESERVED: usize = 1 << 17;
        let lines = ((self.text.len() - self.next_line) / 28).min(MAX_RESERVED);
        self.shader.instrs.reserve(lines);
        self.shader.values.reserve(lines);
        self.shader.srcs.reserve(2 * lines);
    }

    pub(super) fn distrust_flow(&mut self) {
        if let Some(body) = &mut self.body {
            body.has_doubtful_flow = true;
        }
    }

    pub(super) fn close_function(&mut self, brace: Span) {
        let Some(mut body) = self.body.take() else { return };
        self.shader.errors.extend(body.strays.drain(..).map(|stray| stray.error));
        body.last_line = brace;
        self.finish_function(body, true);
        self.is_past_dump = self.shader.header.span.is_some();
        self.is_next_to_dump = true;
    }

    /// Ends the function, if there is one, without its closing brace.
    pub(super) fn abandon_function(&mut self) {
        let Some(mut body) = self.body.take() else { return };
        match body.impl_indent {
            _ if self.is_over_limit => {}
            Some(_) => self.forgive_cut(&mut body),
            None => self.explain_cut(&mut body),
        }
        let last = body.last_line;
        let inside = body
            .strays
            .drain(..)
            .filter(|stray| stray.is_indented && stray.error.span.start < last.start);
        self.shader.errors.extend(inside.map(|stray| stray.error));
        self.finish_function(body, false);
    }

    /// The last line of a dump that was cut short may have lost its end, with or without a trace of
    /// that.
    fn forgive_cut(&mut self, body: &mut Body) {
        let last = body.last_line;
        let instr = self.shader.instrs[body.first_instr..].last();
        // Mesa labels every block, so instructions without any label were typed.
        let has_labels =
            body.events.iter().any(|event| matches!(event.step, Step::Label(_) | Step::Gap));
        if instr.is_some() && !has_labels {
            return;
        }
        let has_line_end = self.text[last.end as usize..].contains(['\n', '\r']);
        let is_cut = !has_line_end
            && instr.is_some_and(|instr| {
                instr.span.start >= last.start && !self.is_plainly_complete(instr)
            });
        let is_broken = self.shader.errors.pop_if(|error| error.span.start >= last.start).is_some();
        if is_cut || is_broken {
            self.forget_last_name(body);
        }
        if let Some(instr) = self.shader.instrs.last_mut().filter(|_| is_cut) {
            instr.kind = InstrKind::Broken;
        }
    }

    /// A name that ends a cut line may have lost digits, and so say nothing about the value or
    /// block it spells.
    pub(super) fn forget_last_name(&mut self, body: &mut Body) {
        let end = body.last_line.end;
        if let Some(value) = self.shader.values.last_mut().filter(|value| value.span.end == end) {
            value.redefines = None;
        }
        if let Some(src) = self.shader.srcs.last_mut().filter(|src| src.name_span.end == end) {
            src.operand = Operand::Literal(0);
        }
        if let Some(Event { step: Step::Label(label), .. }) = body.events.last_mut() {
            label.take_if(|(_, name)| name.end == end);
        }
    }

    /// Whether nothing that could have followed the instruction's text would make a fault in it go
    /// away.
    fn is_plainly_complete(&self, instr: &Instr) -> bool {
        match &instr.kind {
            InstrKind::If | InstrKind::Loop => true,
            InstrKind::Const(_) | InstrKind::Intrinsic(..) => {
                self.text[instr.span.range()].ends_with(')')
            }
            InstrKind::Alu(alu) => {
                let (srcs, inputs) = (&self.shader[instr.srcs], alu.op.info().inputs);
                let (Some((src, input)), Dest::Value(dest)) =
                    (srcs.last().zip(inputs.last()), &instr.dest)
                else {
                    return false;
                };
                let width =
                    if input.size == 0 { self.shader[*dest].components } else { input.size };
                srcs.len() >= inputs.len()
                    && !self.spelling.has_debug_names
                    && self.is_whole_operand(src, width)
            }
            _ => false,
        }
    }

    /// `%1` may be what is left of `%12`, and `%1.x` of `%1.xy`.
    fn is_whole_operand(&self, src: &Src, width: u8) -> bool {
        let Some(value) = src.value().map(|value| &self.shader[value]) else { return false };
        let extends = |number: u32| {
            std::iter::successors(Some(number / 10), |rest| Some(rest / 10))
                .take_while(|&rest| rest > 0)
                .any(|rest| rest == value.number)
        };
        match src.swizzle.len() {
            0 => {
                value.components == width
                    && !self.shader.values.iter().any(|other| extends(other.number))
            }
            letters => letters == usize::from(width),
        }
    }

    fn finish_function(&mut self, body: Body, is_closed: bool) {
        let shader = &mut self.shader;
        let instrs = Run::new(body.first_instr, shader.instrs.len());
        let span = shader[body.function].span.cover(body.last_line);
        let first_block = shader.blocks.len();
        let has_gaps = !body.elisions.is_empty();
        let nesting =
            structure::build(shader, self.text, body.events, instrs, span, is_closed, has_gaps);
        let is_sound = nesting.mistake.is_none() && !body.has_doubtful_flow;
        if is_closed && !has_gaps && !body.has_doubtful_flow {
            shader.errors.extend(nesting.mistake);
        }
        let function = &mut shader.functions[body.function.index()];
        function.span = span;
        function.is_whole = is_closed && is_sound && !has_gaps && !self.declarations_elided;
        function.elisions = body.elisions;
        function.values = Run::new(self.names.first_value as usize, shader.values.len());
        function.instrs = instrs;
        function.blocks = Run::new(first_block, shader.blocks.len());
        function.body = nesting.body;
        function.end_block = nesting.end_block;
        structure::resolve_block_refs(shader, body.function);
        self.subject = None;
    }
}
