//! Collects the edits of one step, written with the helpers that quick fixes use.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use ir_syntax::decode::Indices;
use ir_syntax::ir::{Dest, Index, InstrId, InstrKind, Span, Src};
use ir_syntax::ops::{AluOp, AluType, IndexKind, Version};

use crate::Edit;
use crate::diagnostics::{Checker, Place, Size};
use crate::parsed::Parsed;

pub(super) struct Editor<'a> {
    pub(super) parsed: &'a Parsed,
    checker: Checker<'a>,
    edits: RefCell<Vec<Edit>>,
    obstacle: Cell<Option<&'static str>>,
}

impl<'a> Deref for Editor<'a> {
    type Target = Checker<'a>;

    fn deref(&self) -> &Checker<'a> {
        &self.checker
    }
}

impl<'a> Editor<'a> {
    pub(super) fn new(parsed: &'a Parsed) -> Self {
        let checker = Checker::new(&parsed.shader, &parsed.text, 0);
        Editor { parsed, checker, edits: RefCell::default(), obstacle: Cell::new(None) }
    }

    pub(super) fn finish(self) -> Result<Vec<Edit>, &'static str> {
        self.obstacle.get().map_or(Ok(self.edits.into_inner()), Err)
    }

    /// Makes the whole rewrite fail.
    pub(super) fn refuse(&self, reason: &'static str) {
        self.obstacle.set(self.obstacle.get().or(Some(reason)));
    }

    pub(super) fn instrs(&self) -> impl Iterator<Item = InstrId> + use<> {
        (0..self.shader.instrs.len() as u32).map(InstrId)
    }

    pub(super) fn push(&self, edit: Edit) {
        if self.slice(edit.0) != edit.1 {
            self.edits.borrow_mut().push(edit);
        }
    }

    pub(super) fn replace(&self, span: Span, text: impl Into<String>) {
        self.push((span, text.into()));
    }

    /// What follows an instruction on its line.
    pub(super) fn trailer(&self, instr: InstrId) -> Span {
        let end = self.shader[instr].span.end;
        Span { start: end, end: self.parsed.line_around(end).end.max(end) }
    }

    /// Whether an operand may be divergent, going by the marks in the text.
    pub(super) fn may_diverge(&self, src: &Src) -> bool {
        src.value().is_none_or(|value| self.shader[value].printed_divergent != Some(false))
    }

    /// Adds a definition that is laid out like `model`, and returns its name.
    pub(super) fn define(
        &self,
        place: &Place,
        model: InstrId,
        size: Size,
        divergent: bool,
        operation: &str,
    ) -> String {
        let name = self.fresh_name();
        self.push(
            place.insert(&format!(
                "{} = {operation}",
                self.marked_head(model, size, &name, divergent)
            )),
        );
        name
    }

    fn marked_head(&self, model: InstrId, size: Size, name: &str, divergent: bool) -> String {
        let (wrong, right) = if divergent { ("con ", "div ") } else { ("div ", "con ") };
        self.head(model, size, name).replace(wrong, right)
    }

    /// Puts a conversion between an operand and its instruction, which is not an ALU one.
    pub(super) fn convert_source(&self, instr: InstrId, src: &Src, opcode: AluOp, bits: u8) {
        let (size, operation) =
            (Size { bits, ..self.size(src) }, format!("{opcode} {}", self.slice(src.span)));
        self.replace(
            src.span,
            self.define(&self.before(instr), instr, size, self.may_diverge(src), &operation),
        );
    }

    /// Sends an instruction's result to a new value. Returns its name, and what stood before the
    /// `=`.
    pub(super) fn redirect(&self, instr: InstrId, size: Size) -> (String, &'a str) {
        let span = match &self.shader[instr].dest {
            Dest::Value(value) => self.head_span(instr, *value),
            _ => Span { start: self.shader[instr].span.start, end: self.dest_span(instr).end },
        };
        let (name, old) = (self.fresh_name(), self.slice(span));
        self.replace(span, self.marked_head(instr, size, &name, !old.contains("con ")));
        (name, old)
    }

    /// Changes a `src_type` or `dest_type` from 32 bits to 16.
    pub(super) fn narrow_type(&self, instr: InstrId, kind: IndexKind) {
        if let Some(ty) = index_type(self, instr, kind) {
            self.set_index(instr, kind, &AluType { bits: 16, ..ty }.to_string(), |code| {
                code & !32 | 16
            });
        }
    }

    /// Changes an index, and with `recode` the number that old dumps print for it as well.
    pub(super) fn set_index(
        &self,
        instr: InstrId,
        kind: IndexKind,
        value: &str,
        recode: impl Fn(i64) -> i64,
    ) {
        let Some(index) = self.shader.intrinsic_index(instr, kind) else { return };
        self.replace(index.value_span, value);
        if let Some((span, code)) = self.index_code(instr, index) {
            self.replace(span, recode(code).to_string());
        }
    }

    /// The `160` of `src_type=float32 /*160*/`, or its place in the bare list of
    /// `(0, 160) /* base=0 */`.
    pub(super) fn index_code(&self, instr: InstrId, index: &Index) -> Option<(Span, i64)> {
        let behind = self.slice(Span { start: index.value_span.end, end: index.span.end });
        let code = match behind.split_once("/*") {
            Some((_, comment)) => comment.trim_end_matches("*/"),
            None => self.bare_index(instr, index.kind?)?,
        }
        .trim_ascii();
        Some((self.span_of(code), code.parse().ok()?))
    }

    fn bare_index(&self, instr: InstrId, kind: IndexKind) -> Option<&'a str> {
        const LAST_WITH_BARE_INDICES: Version = Version::new(22, 1);
        let InstrKind::Intrinsic(intrinsic, _) = self.shader[instr].kind else { return None };
        let (code, _) = self.slice(self.shader[instr].span).split_once("/*")?;
        let (_, list) = code.trim_ascii_end().strip_suffix(')')?.rsplit_once('(')?;
        let count = list.split(',').count();
        let mut signatures = intrinsic.signatures().iter();
        let info = signatures.find(|info| {
            info.versions.first <= LAST_WITH_BARE_INDICES && info.indices.len() == count
        })?;
        list.split(',').nth(info.indices.iter().position(|&declared| declared == kind)?)
    }

    /// Where a slice of the text is.
    pub(super) fn span_of(&self, slice: &str) -> Span {
        let start = slice.as_ptr().addr() - self.text.as_ptr().addr();
        Span::new(start, start + slice.len())
    }
}

/// The value of a `src_type` or `dest_type`.
pub(super) fn index_type(cx: &Checker, instr: InstrId, kind: IndexKind) -> Option<AluType> {
    let indices = Indices::of(cx.shader, instr);
    if kind == IndexKind::src_type { indices.src_type } else { indices.dest_type }
}
