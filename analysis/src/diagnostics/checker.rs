//! What the rules share while they check one shader.

use std::cell::{Cell, OnceCell, RefCell};

use ir_syntax::cfg::Cfg;
use ir_syntax::ir::{
    Dest, Function, FunctionId, InstrId, InstrKind, Operand, RegisterRef, Shader, Span, Src,
    ValueId,
};
use ir_syntax::limits::MAX_ERRORS;
use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::FreshNumbers;
use super::opcodes::Novelty;
use super::reading::TOO_MANY_ERRORS;
use super::sizes::Size;
use super::structs::Structs;
use super::{Diagnostic, Severity};

/// The first thing wrong with an instruction.
pub(super) struct Fault {
    pub(super) diagnostic: Diagnostic,
    /// What the result should be, when that is what is wrong.
    pub(super) result: Option<Size>,
}

pub(super) type Verdict = Result<(), Box<Fault>>;

impl Diagnostic {
    pub(super) fn raise(self) -> Verdict {
        Err(Box::new(Fault { diagnostic: self, result: None }))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Use<'a> {
    pub(super) value: ValueId,
    pub(crate) instr: InstrId,
    pub(crate) src: &'a Src,
}

/// The cells are filled only once something is wrong, so that a valid shader pays for none of them.
pub(crate) struct Checker<'a> {
    pub(crate) shader: &'a Shader,
    pub(crate) text: &'a str,
    pub(super) found: RefCell<Vec<Diagnostic>>,
    /// Values whose definition has been faulted, so that their size proves nothing.
    pub(super) doubted: FxHashSet<ValueId>,
    /// Instructions that a mistake in a name has already been reported on.
    pub(super) misnamed: FxHashSet<InstrId>,
    /// Instructions that have failed a check of their own.
    pub(super) faulted: FxHashSet<InstrId>,
    /// A size being tried in place of the declared one.
    pub(super) assumed: Cell<Option<(ValueId, Size)>>,
    pub(super) fresh: FreshNumbers,
    pub(super) novelty: OnceCell<Novelty>,
    pub(super) header_cut: OnceCell<bool>,
    pub(super) recent: OnceCell<bool>,
    pub(super) structs: OnceCell<Structs<'a>>,
    errors: Cell<usize>,
    advice_left: Cell<usize>,
    uses: OnceCell<Vec<Use<'a>>>,
    functions: OnceCell<FxHashMap<&'a str, Vec<&'a Function>>>,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(shader: &'a Shader, text: &'a str, max_advice: usize) -> Self {
        Checker {
            shader,
            text,
            found: RefCell::default(),
            doubted: FxHashSet::default(),
            misnamed: FxHashSet::default(),
            faulted: FxHashSet::default(),
            assumed: Cell::new(None),
            fresh: FreshNumbers::default(),
            novelty: OnceCell::new(),
            header_cut: OnceCell::new(),
            recent: OnceCell::new(),
            structs: OnceCell::new(),
            errors: Cell::new(0),
            advice_left: Cell::new(max_advice),
            uses: OnceCell::new(),
            functions: OnceCell::new(),
        }
    }

    pub(super) fn report(&self, mut diagnostic: Diagnostic) {
        if self.has_given_up() {
            return;
        }
        self.errors.set(self.errors.get() + usize::from(diagnostic.severity == Severity::Error));
        if self.has_given_up() {
            let message = format!(
                "this shader is over the limit of {MAX_ERRORS} errors; no more are reported"
            );
            diagnostic = Diagnostic::new(TOO_MANY_ERRORS, diagnostic.span, message);
        }
        self.found.borrow_mut().push(diagnostic);
    }

    fn has_given_up(&self) -> bool {
        self.errors.get() > MAX_ERRORS
    }

    /// Runs a check for its outcome alone. The fixes that it drafts must not use up value numbers.
    pub(super) fn passes(&self, check: impl FnOnce() -> Verdict) -> bool {
        let issued = self.fresh.issued.get();
        let passes = check().is_ok();
        self.fresh.issued.set(issued);
        passes
    }

    pub(super) fn wants_advice(&self) -> bool {
        self.advice_left.get() > 0 && self.assumed.get().is_none()
    }

    /// Reports at level info or lower, and builds nothing once there has been enough advice.
    pub(super) fn advise(&self, build: impl FnOnce() -> Diagnostic) {
        if self.wants_advice() {
            self.advice_left.set(self.advice_left.get() - 1);
            let diagnostic = build();
            let severity = diagnostic.severity.max(Severity::Info);
            self.report(diagnostic.at_level(severity));
        }
    }

    pub(crate) fn slice(&self, span: Span) -> &'a str {
        self.text.get(span.range()).unwrap_or("")
    }

    pub(super) fn opcode(&self, instr: InstrId) -> &'a str {
        self.slice(self.shader[instr].op_span)
    }

    pub(crate) fn name(&self, value: ValueId) -> &'a str {
        self.slice(self.shader[value].span)
    }

    pub(super) fn is_doubted(&self, value: ValueId) -> bool {
        !self.doubted.is_empty() && self.doubted.contains(&value)
    }

    /// The instruction that defines an operand, if the text has one that can be relied on.
    pub(super) fn definition(&self, src: &Src) -> Option<InstrId> {
        let value = src.value().filter(|&value| !self.is_doubted(value))?;
        let is_known = |&def: &InstrId| !matches!(self.shader[def].kind, InstrKind::Unknown { .. });
        self.shader[value].def.filter(is_known)
    }

    /// Visits an instruction's sources, and those that index its registers.
    #[inline]
    pub(crate) fn each_operand(&self, instr: InstrId, mut visit: impl FnMut(&'a Src)) {
        for src in self.shader.srcs(instr) {
            visit(src);
        }
        if !self.shader.indirects.is_empty() {
            self.each_register_index(instr, &mut visit);
        }
    }

    fn each_register_index(&self, instr: InstrId, mut visit: &mut dyn FnMut(&'a Src)) {
        for (register, _) in self.registers(instr) {
            // Mesa allows one level of indirection; the bound only keeps a broken chain from being
            // a cost.
            let index_of = |src: &&Src| self.index_of(register_of(src)?);
            std::iter::successors(self.index_of(register), index_of).take(4).for_each(&mut visit);
        }
    }

    /// The registers that an instruction writes or reads as a source.
    pub(crate) fn registers(
        &self,
        instr: InstrId,
    ) -> impl Iterator<Item = (RegisterRef, Span)> + use<'a> {
        let written = match &self.shader[instr].dest {
            Dest::Register(dest) => Some((dest.register, dest.span)),
            _ => None,
        };
        let read = self
            .shader
            .srcs(instr)
            .iter()
            .filter_map(|src| Some((register_of(src)?, src.name_span)));
        written.into_iter().chain(read)
    }

    pub(crate) fn index_of(&self, register: RegisterRef) -> Option<&'a Src> {
        self.shader.indirects.get(register.indirect? as usize)
    }

    /// The uses of a value, in the order of the text.
    pub(crate) fn uses(&self, value: ValueId) -> &[Use<'a>] {
        let uses = self.uses.get_or_init(|| {
            let mut uses = Vec::with_capacity(self.shader.srcs.len());
            for instr in (0..self.shader.instrs.len() as u32).map(InstrId) {
                self.each_operand(instr, |src| {
                    uses.extend(src.value().map(|value| Use { value, instr, src }))
                });
            }
            uses.sort_by_key(|used| used.value);
            uses
        });
        &uses[uses.partition_point(|used| used.value < value)
            ..uses.partition_point(|used| used.value <= value)]
    }

    pub(super) fn declared_functions(&self, name: &str) -> &[&'a Function] {
        let by_name = self.functions.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for function in
                self.shader.functions.iter().filter(|function| function.declaration.is_some())
            {
                if let Some(name) = function.name {
                    by_name.entry(&self.shader[name]).or_default().push(function);
                }
            }
            by_name
        });
        by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn defined_here(&self, src: &Src) -> Option<(Span, String)> {
        let (name, verb) = match src.operand {
            Operand::Value(value) if self.shader[value].def.is_some() => {
                (self.shader[value].span, "defined")
            }
            Operand::Register(register) if self.shader[register.id].declared => {
                (self.shader[register.id].span, "declared")
            }
            _ => return None,
        };
        Some((name, format!("`{}` is {verb} here", self.slice(name))))
    }
}

pub(super) fn register_of(src: &Src) -> Option<RegisterRef> {
    match src.operand {
        Operand::Register(register) => Some(register),
        _ => None,
    }
}

/// The function being checked, and how far its text can be relied on.
pub(super) struct Scope<'a> {
    pub(super) id: FunctionId,
    pub(super) function: &'a Function,
    pub(super) cfg: Cfg,
    /// Lines that could not be read and define nothing, though any of them may have been meant to.
    pub(super) lost_lines: usize,
    /// Every `if`, `loop` and jump up to the end of the text is there and sound, so `cfg` shows
    /// dominance.
    pub(super) knows_dominance: bool,
    pub(super) is_structured: bool,
    gaps: OnceCell<Vec<u32>>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(cx: &Checker<'a>, function: &'a Function, id: FunctionId) -> Self {
        let shader = cx.shader;
        let instrs = &shader[function.instrs];
        let defines_a_value = |offset: u32| {
            let before = &instrs[..instrs.partition_point(|instr| instr.span.start <= offset)];
            before
                .last()
                .is_some_and(|instr| instr.span.touches(offset) && instr.dest != Dest::None)
        };
        let errors = &shader.errors
            [shader.errors.partition_point(|error| error.span.end < function.span.start)..];
        let inside = errors.iter().take_while(|error| error.span.start <= function.span.end);
        let lost_lines = inside.filter(|error| !defines_a_value(error.span.start)).count();
        Scope {
            id,
            function,
            cfg: Cfg::new(shader, id),
            lost_lines,
            knows_dominance: function.impl_name.is_some()
                && function.elisions.is_empty()
                && (function.is_whole || shader.errors.is_empty()),
            is_structured: true,
            gaps: OnceCell::new(),
        }
    }

    /// Whether `cfg` has every edge that the real function has.
    pub(super) fn knows_edges(&self) -> bool {
        self.knows_dominance && self.function.is_whole
    }

    /// Whether two loose lines may come from different dumps, as a report's "before" and "after"
    /// do.
    pub(super) fn may_be_unrelated(&self, cx: &Checker, a: InstrId, b: InstrId) -> bool {
        if self.function.impl_name.is_some() {
            return false;
        }
        let gaps = self.gaps.get_or_init(|| {
            let pairs = cx.shader[self.function.instrs].windows(2);
            let apart = pairs.filter(|pair| {
                let between = cx.slice(Span { start: pair[0].span.end, end: pair[1].span.start });
                between.matches('\n').nth(1).is_some()
                    && !between.contains('{')
                    && !between.contains('}')
            });
            apart.map(|pair| pair[0].span.end).collect()
        });
        let stretch =
            |instr: InstrId| gaps.partition_point(|&gap| gap <= cx.shader[instr].span.start);
        stretch(a) != stretch(b)
    }
}

/// `1 source`, `2 sources`.
pub(super) fn counted(count: impl Into<usize>, noun: &str) -> String {
    match count.into() {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}
