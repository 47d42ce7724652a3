//! An instruction's line: its destination, and the operations that have no module of their own.

use super::error::{Parsed, error, expect, expected, missing};
use super::{Parser, evidence, header, operand, verbatim};
use crate::ir::{
    Alu, AluFlags, BlockId, Dest, Instr, InstrKind, Jump, RegisterDest, Role, Run, Span, Src,
    UnknownClass,
};
use crate::ops::{AluOp, TexOp};
use crate::scan::{Cursor, Head, PrintedType, is_word_byte};

impl Parser<'_> {
    /// Pushes one instruction, or one for each pair of a parallel copy.
    #[inline]
    pub(super) fn instruction(
        &mut self,
        whole: Cursor,
        mut head: Option<Head>,
        has_new_prefix: bool,
    ) {
        let mut line = whole;
        let mut is_first = true;
        loop {
            let start = line.after_blanks(line.pos);
            let mut instr = self.blank_instr(line.span(start, start));
            let outcome = self.destination(&mut line, head, &mut instr);
            let (mark, operation) = (self.mark(), outcome.is_ok().then_some(line));
            let outcome = outcome.and_then(|()| self.operation(&mut line, &mut instr));
            instr.span = line.span(start, line.pos.max(start));
            let mut continues = false;
            if let InstrKind::ParallelCopy { first } = &mut instr.kind {
                *first = is_first;
                continues = outcome.is_ok() && line.eat(";") && !line.is_done();
            }
            self.subject = Some(instr.span);
            let outcome = outcome.and_then(|()| {
                if continues { Ok(()) } else { self.trailer(&mut line, &mut instr.kind) }
            });
            let outcome = match outcome {
                Ok(()) if self.has_indices_below(&instr) => {
                    Err(error(instr.span, "the indices below cannot be read"))
                }
                outcome => outcome,
            };
            if let Err(error) = outcome {
                // A sentence can quote an instruction after a colon, and then carry on.
                let is_in_sentence = !self.in_impl()
                    && (self.prefix.is_message
                        || has_new_prefix && whole.text[..whole.pos].contains(char::is_lowercase));
                let is_read = is_first
                    && operation.is_some_and(|rest| {
                        self.reread(rest, start, mark, &mut instr, is_in_sentence)
                    });
                if !is_read {
                    self.salvage(whole.at(start), mark, &mut instr);
                    if !(is_in_sentence && line.peek().is_ascii_alphabetic()) {
                        self.report(*error, whole);
                    }
                }
            }
            self.push_instr(instr);
            if !continues {
                return self.note_closer(line);
            }
            (head, is_first) = (Head::scan(line), false);
        }
    }

    /// Its sources are those pushed from now on, and its block is filled in when the function ends.
    #[inline]
    pub(super) fn blank_instr(&self, span: Span) -> Instr {
        let srcs = Run::new(self.shader.srcs.len(), self.shader.srcs.len());
        Instr {
            kind: InstrKind::Broken,
            dest: Dest::None,
            srcs,
            block: BlockId(0),
            span,
            op_span: span,
        }
    }

    #[inline]
    pub(super) fn push_instr(&mut self, mut instr: Instr) {
        instr.srcs.end = self.shader.srcs.len() as u32;
        self.shader.instrs.push(instr);
    }

    #[inline]
    fn destination(
        &mut self,
        line: &mut Cursor,
        head: Option<Head>,
        instr: &mut Instr,
    ) -> Parsed<()> {
        let Some(head) = head else { return self.register_destination(line, instr) };
        line.pos = head.end;
        let id = self.define_value(head.number, line.span_from(head.name_start));
        instr.dest = Dest::Value(id);
        self.spelling.ssa_names.get_or_insert(line.byte(head.name_start) == b's');
        if line.byte(line.pos) == b'.' {
            let name = verbatim::defined_name(line.at(line.pos + 1));
            line.pos += 1 + name.len();
            self.shader.values[id.index()].name = Some(self.intern(name));
            self.spelling.has_debug_names = true;
            self.witness(evidence::NAMED_VALUES);
        }
        let ty = self.checked_type(line, head.ty);
        let value = &mut self.shader.values[id.index()];
        value.printed_divergent = head.divergent;
        value.type_span = line.span(head.ty.start, head.ty.end);
        (value.bits, value.components) = ty?;
        if line.eat("=") {
            return Ok(());
        }
        let is_left_out = line.peek().is_ascii_lowercase() || matches!(line.peek(), b'@' | b'(');
        Err(if is_left_out { missing(line, " =") } else { expected(line, "`=`") })
    }

    /// The bits and components. Which of those that fit are legal is for the validator to say.
    #[inline]
    pub(super) fn checked_type(&mut self, line: &Cursor, ty: PrintedType) -> Parsed<(u8, u8)> {
        self.spelling.vec_types.get_or_insert(ty.is_vec);
        let message = match (ty.bits, ty.components) {
            (1..=128, 1..=16) => return Ok((ty.bits as u8, ty.components as u8)),
            (1..=128, _) => "a value has 1, 2, 3, 4, 5, 8 or 16 components",
            _ => "a value has 1, 8, 16, 32 or 64 bits",
        };
        Err(error(line.span(ty.start, ty.end), message))
    }

    fn register_destination(&mut self, line: &mut Cursor, instr: &mut Instr) -> Parsed<()> {
        line.divergence();
        let start = line.token_start();
        if { *line }.register_name().is_none() {
            return Ok(());
        }
        let (register, _) = self.register(line, 0)?;
        let mut write_mask = None;
        if line.eat(".") {
            let letters = line.pos;
            line.pos = line.after(letters, is_word_byte);
            write_mask = Some((operand::write_mask(line, letters)?, line.span_from(letters)));
        }
        instr.dest = Dest::Register(Box::new(RegisterDest {
            register,
            write_mask,
            span: line.span_from(start),
        }));
        expect(line, " =")
    }

    #[inline]
    pub(super) fn operation(&mut self, line: &mut Cursor, instr: &mut Instr) -> Parsed<()> {
        let (before, start) = (*line, line.token_start());
        let name = line.word();
        instr.op_span = line.span(start, start + name.len());
        let (bits, components) = match instr.dest {
            Dest::Value(value) => (self.shader[value].bits, self.shader[value].components),
            _ => (32, 0),
        };
        instr.kind = match name {
            "" if line.eat("@") => self.intrinsic(line, &mut instr.op_span, false)?,
            "intrinsic" => self.intrinsic(line, &mut instr.op_span, true)?,
            "" if line.byte(start) == b'*' => self.parallel_copy(line, instr)?,
            _ if matches!(instr.dest, Dest::None) => self.statement(line, before, name)?,
            "" if line.byte(start) == b'(' => self.texture(line, &mut instr.op_span)?,
            "load_const" => self.load_const(line, bits)?,
            "phi" => self.phi(line)?,
            "undefined" => InstrKind::Undef,
            _ => match AluOp::from_name(name) {
                Some(op) => self.alu(line, op, components)?,
                None => self.other_operation(line, before, name, instr)?,
            },
        };
        Ok(())
    }

    fn other_operation<'l>(
        &mut self,
        line: &mut Cursor<'l>,
        before: Cursor<'l>,
        name: &str,
        instr: &mut Instr,
    ) -> Parsed<InstrKind> {
        if let Some(kind) = name.strip_prefix("deref_")
            && let Some(deref) = self.deref(line, kind)?
        {
            return Ok(deref);
        }
        if before.starts_operand() {
            *line = before;
            return self.parallel_copy(line, instr);
        }
        if TexOp::from_name(name).is_some() {
            *line = before;
            return self.texture(line, &mut instr.op_span);
        }
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            return Err(expected(&before, "an operation"));
        }
        if crate::ops::Intrinsic::from_name(name).is_some() {
            return Err(self.unmarked_intrinsic(instr.op_span));
        }
        suffixes(line);
        if line.peek() == b'(' || line.peek() == b'&' {
            // A misspelt `load_const` or deref, or a new kind of instruction: only its operands can
            // be told.
            let code = line.rest().split("//").next().unwrap_or_default().trim_ascii_end();
            self.known_operands(line.until(line.pos + code.len()), None);
            line.pos += code.len();
        } else if { *line }.block_name().is_some() {
            self.phi(line)?;
        } else if !line.is_done() {
            self.operand_list(line, |parser, line| parser.alu_operand(line, 0))?;
        }
        Ok(InstrKind::Unknown { name: self.intern(name), class: UnknownClass::Alu })
    }

    #[inline]
    fn alu(&mut self, line: &mut Cursor, op: AluOp, components: u8) -> Parsed<InstrKind> {
        let (flags, saturate) = suffixes(line);
        if !line.is_done() {
            let channels = if op.info().output_size == 0 { components } else { 0 };
            self.operand_list(line, |parser, line| parser.alu_operand(line, channels))?;
        }
        Ok(InstrKind::Alu(Alu { op, flags, saturate }))
    }

    fn phi(&mut self, line: &mut Cursor) -> Parsed<InstrKind> {
        if !line.is_done() && line.peek() != b'(' {
            self.operand_list(line, |parser, line| {
                let pred = parser.block_ref(line)?;
                expect(line, ":")?;
                Ok(Src { role: Role::Pred(pred), ..parser.phi_operand(line)? })
            })?;
        }
        Ok(InstrKind::Phi)
    }

    /// A `*` marks the handle of a register. One that is written becomes the second source.
    fn parallel_copy(&mut self, line: &mut Cursor, instr: &Instr) -> Parsed<InstrKind> {
        let mut written = None;
        if instr.dest == Dest::None {
            line.eat("*");
            written = Some(self.operand(line)?);
            expect(line, " =")?;
        }
        line.eat("*");
        let read = self.operand(line)?;
        self.shader.srcs.extend([read].into_iter().chain(written));
        Ok(InstrKind::ParallelCopy { first: true })
    }

    fn statement(&mut self, line: &mut Cursor, before: Cursor, name: &str) -> Parsed<InstrKind> {
        Ok(InstrKind::Jump(match name {
            "break" => Jump::Break,
            "continue" => Jump::Continue,
            "return" => Jump::Return,
            "halt" | "abort" => Jump::Halt,
            "goto" => self.goto(line)?,
            "call" => return self.call(line, line.token_start()),
            // The callee's parameters are not this instruction's, so the operation stays part of
            // the name.
            _ if name.starts_with("cmat_call_") => return self.call(line, before.token_start()),
            _ => return Err(expected(&before, "an instruction")),
        }))
    }

    fn goto(&mut self, line: &mut Cursor) -> Parsed<Jump> {
        let then = self.block_ref(line)?;
        if !line.eat_word("if") {
            return Ok(Jump::Goto(then));
        }
        let condition = self.operand(line)?;
        self.shader.srcs.push(condition);
        expect(line, " else")?;
        Ok(Jump::GotoIf { then, otherwise: self.block_ref(line)? })
    }

    /// `name (indirect %1) colour %2, %3`. The pointer of an indirect call becomes the last source.
    fn call(&mut self, line: &mut Cursor, name_start: usize) -> Parsed<InstrKind> {
        if !self.spaced_callee(line)
            && !matches!(line.peek(), b'%' | 0)
            && !line.has(line.token_start(), "//")
        {
            line.take(|byte| byte != b' ' && byte != b'\t');
        }
        let name = line.text.get(name_start..line.pos).unwrap_or_default();
        let mut pointer = None;
        if line.eat("(indirect") {
            pointer = Some(self.operand(line)?);
            expect(line, ")")?;
        }
        let code = line.until(line.find(" // ").unwrap_or(line.text.len()));
        if code.value_names().next().is_some() || !line.is_done() && line.peek() != b'(' {
            self.operand_list(line, |parser, line| {
                if !line.starts_operand()
                    && let Some((_, behind_name, _)) = line.value_names().next()
                {
                    line.pos = behind_name;
                }
                parser.operand(line)
            })?;
        }
        self.shader.srcs.extend(pointer);
        Ok(InstrKind::Call(self.intern(name)))
    }

    /// What may follow an instruction: notes in parentheses, a comment, and Mesa's verdict.
    #[inline]
    pub(super) fn trailer(&mut self, line: &mut Cursor, kind: &mut InstrKind) -> Parsed<()> {
        if line.pos == line.text.len() {
            return Ok(());
        }
        while line.peek() == b'(' {
            let open = line.token_start();
            let end = line
                .group_end(open)
                .filter(|&end| line.at(open).until(end).value_names().next().is_none());
            line.pos = end.ok_or_else(|| expected(line, "the end of the line"))?;
        }
        if let Some(verdict) = header::verdict(line) {
            self.mesa_error(line.at(verdict));
            *line = line.until(verdict);
        }
        if !line.is_done() {
            let mistake = expected(line, "the end of the line");
            let mut rest = *line;
            let is_one_sign = (rest.eat(";") || rest.eat(")") || rest.eat(",")) && rest.is_done();
            return Err(if is_one_sign {
                mistake.repaired(rest.span_from(rest.pos - 1), "")
            } else {
                mistake
            });
        }
        if let InstrKind::Alu(alu) = kind
            && line.eat("//")
            && let Some(flags) = float_controls(*line, alu.flags)
        {
            alu.flags = flags;
            self.witness(evidence::FLOAT_CONTROL_COMMENT);
        }
        Ok(())
    }
}

/// `!`, `.sat`, `.nsw` and `.nuw`. Any other is passed over.
#[inline]
fn suffixes(line: &mut Cursor) -> (AluFlags, Option<Span>) {
    let (mut flags, mut saturate) = (AluFlags::default(), None);
    loop {
        let start = line.pos;
        match line.byte(start) {
            b'!' => (flags.exact, line.pos) = (true, start + 1),
            b'.' if line.byte(start + 1).is_ascii_alphabetic() => {
                line.pos += 1;
                match line.word() {
                    "sat" => saturate = Some(line.span_from(start)),
                    "nsw" => flags.no_signed_wrap = true,
                    "nuw" => flags.no_unsigned_wrap = true,
                    _ => {}
                }
            }
            _ => return (flags, saturate),
        }
    }
}

/// Adds the flags of a comment such as `exact, preserve:sz,inf`; `None` for any other comment.
pub(super) fn float_controls(mut comment: Cursor, mut flags: AluFlags) -> Option<AluFlags> {
    loop {
        match comment.take(|byte| is_word_byte(byte) || byte == b'-') {
            "preserve" if comment.eat(":") => continue,
            // Each of these forbids part of what `exact` does.
            "exact" | "no-contract" | "no-reassoc" | "no-transform" => flags.exact = true,
            "sz" => flags.preserve_signed_zero = true,
            "inf" => flags.preserve_inf = true,
            "nan" => flags.preserve_nan = true,
            _ => return None,
        }
        if !comment.eat(",") {
            return (comment.is_done() || comment.peek() == b'(').then_some(flags);
        }
    }
}
