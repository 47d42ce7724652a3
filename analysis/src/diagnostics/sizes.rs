//! The sizes of values: what an operand or a result has, what it should have, and how to get there.

use ir_syntax::ir::{Dest, InstrId, InstrKind, Operand, RegisterId, Span, Src, ValueId};
use ir_syntax::ops::{AluOp, AluType, BaseType};

use super::checker::{Checker, Fault, Verdict, counted};
use super::code::rules;
use super::edit::{Edit, letters};
use super::{Diagnostic, Fix};

rules! {
    RESULT_SIZE = "result-size", Error, "A result has the wrong bit size or number of components",
    "
    The opcode and the operands decide the size of a result. The uses of a faulty result are not reported as
    well. Where the instruction could give any size, as a load can, this is reported only if several uses all
    need the same other size.

    The fix corrects the destination; it is safe when the uses confirm the new size. If they need the size that
    is written, the fix converts the result instead.
    ",
    wrong: "
        16 %1 = @load_input (%0) (base=0)
        32 %2 = fmul %1, %1
    ",
    mended: "
        16 %1 = @load_input (%0) (base=0)
        16 %2 = fmul %1, %1
    ";

    OPERAND_SIZE = "operand-size", Error, "An operand has the wrong bit size or number of components",
    "
    NIR converts nothing implicitly. Operands whose size an opcode leaves open must all have the same bit size,
    floats have 16, 32 or 64 bits, and a condition is one component. Only ALU instructions have swizzles, so any
    other instruction needs a value of exactly the right width. The fix inserts a conversion or a `mov`.

    In a fragment, it is a warning when the uses of a value from elsewhere need different bit sizes.
    ",
    wrong: "
        32 %0 = undefined
        16 %1 = f2f16 %0
        32 %2 = fadd %0, %1
    ",
    mended: "
        32 %0 = undefined
        16 %1 = f2f16 %0
        32 %3 = f2f32 %1
        32 %2 = fadd %0, %3
    ";

    INVALID_SIZE = "invalid-size", Error, "NIR has no values of this size",
    "A value has 1, 8, 16, 32 or 64 bits, and 1 to 5, 8 or 16 components.",
    wrong: "32x6 %1 = undefined",
    mended: "32x8 %1 = undefined";
}

pub(super) const BIT_SIZES: [u8; 5] = [32, 16, 64, 8, 1];
pub(super) const WIDTHS: [u8; 7] = [1, 2, 3, 4, 5, 8, 16];

/// Either part is 0 where it is unknown, or where any will do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Size {
    pub(crate) bits: u8,
    pub(crate) components: u8,
}

impl Size {
    pub(super) const fn bits(bits: u8) -> Self {
        Size { bits, components: 0 }
    }

    pub(super) const fn width(components: u8) -> Self {
        Size { bits: 0, components }
    }

    pub(super) fn agrees_with(self, other: Size) -> bool {
        agree(self.bits, other.bits) && agree(self.components, other.components)
    }

    /// Takes the unknown parts from `other`.
    pub(super) fn or(self, other: Size) -> Size {
        let or = |first, second| if first == 0 { second } else { first };
        Size { bits: or(self.bits, other.bits), components: or(self.components, other.components) }
    }

    /// Whether a definition may be written with this size.
    pub(super) fn is_valid(self) -> bool {
        matches!(self.bits, 1 | 8 | 16 | 32 | 64) && matches!(self.components, 1..=5 | 8 | 16)
    }

    /// The parts in which this differs from `other`, in words.
    pub(super) fn unlike(self, other: Size) -> String {
        let (bits, components) = (counted(self.bits, "bit"), counted(self.components, "component"));
        match (agree(self.bits, other.bits), agree(self.components, other.components)) {
            (false, false) => format!("{components} of {bits}"),
            (false, true) => bits,
            (true, _) => components,
        }
    }
}

pub(super) fn agree(a: u8, b: u8) -> bool {
    a == b || a == 0 || b == 0
}

/// `8, 16 or 32 bits` for those sizes ORed together.
pub(super) fn bit_sizes_text(mask: u8) -> String {
    let sizes: Vec<_> =
        [1, 8, 16, 32, 64].iter().filter(|&bits| mask & bits != 0).map(u8::to_string).collect();
    match sizes.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last} bits", rest.join(", ")),
        _ => counted(mask, "bit"),
    }
}

/// The likeliest of several bit sizes ORed together.
pub(super) fn usual_bits(mask: u8) -> u8 {
    BIT_SIZES.into_iter().find(|bits| mask & bits != 0).unwrap_or(0)
}

/// The opcode that takes a value of type `base` from one bit size to another.
fn conversion(base: BaseType, from: u8, to: u8) -> Option<AluOp> {
    use BaseType::{Bool, Float, Int, Uint};
    let (source, result) = match base {
        Bool if from <= 32 => (Bool, Bool),
        Float if from == 1 => (Bool, Float),
        Float if from >= 16 => (Float, Float),
        Float => (Uint, Float),
        _ if to == 1 => return None,
        _ if from == 1 => (Bool, Int),
        Int if to > from => (Int, Int),
        _ => (Uint, Uint),
    };
    AluOp::conversion(source, AluType::new(result, to))
}

impl Checker<'_> {
    pub(super) fn declared_size(&self, value: ValueId) -> Size {
        match self.assumed.get() {
            Some((assumed, size)) if assumed == value => size,
            _ => Size { bits: self.shader[value].bits, components: self.shader[value].components },
        }
    }

    fn register_size(&self, register: RegisterId) -> Size {
        Size { bits: self.shader[register].bits, components: self.shader[register].components }
    }

    /// The size of what an operand names, before its swizzle.
    #[inline]
    pub(crate) fn size(&self, src: &Src) -> Size {
        match src.operand {
            Operand::Value(value) if !self.is_doubted(value) => self.declared_size(value),
            Operand::Register(register) => self.register_size(register.id),
            _ => Size::default(),
        }
    }

    pub(crate) fn dest_size(&self, instr: InstrId) -> Size {
        match &self.shader[instr].dest {
            Dest::Value(value) => self.declared_size(*value),
            Dest::Register(dest) => self.register_size(dest.register.id),
            _ => Size::default(),
        }
    }

    /// `needs` completes "…, but ___ 32 bits".
    #[inline]
    pub(super) fn expect_result(
        &self,
        instr: InstrId,
        wanted: Size,
        needs: impl FnOnce() -> String,
    ) -> Verdict {
        let found = self.dest_size(instr);
        if found.agrees_with(wanted) {
            return Ok(());
        }
        Err(self.result_fault(instr, wanted, &format!("{} {}", needs(), wanted.unlike(found))))
    }

    #[cold]
    pub(super) fn result_fault(&self, instr: InstrId, wanted: Size, reason: &str) -> Box<Fault> {
        let found = self.dest_size(instr);
        let name = match &self.shader[instr].dest {
            Dest::Value(value) => self.name(*value),
            _ => self.slice(self.dest_span(instr)),
        };
        let message = format!("`{name}` has {}, but {reason}", found.unlike(wanted));
        let diagnostic = Diagnostic::new(RESULT_SIZE, self.dest_span(instr), message);
        Box::new(Fault { diagnostic, result: Some(wanted.or(found)) })
    }

    /// `needs` completes "…, but ___ 32 bits".
    #[inline]
    pub(super) fn expect_operand(
        &self,
        instr: InstrId,
        src: &Src,
        wanted: Size,
        needs: impl FnOnce() -> String,
    ) -> Verdict {
        let found = self.size(src);
        if found.agrees_with(wanted) {
            return Ok(());
        }
        let reason = format!("{} {}", needs(), wanted.unlike(found));
        self.operand_fault(src, wanted, &reason)
            .with_fix(self.adapt(instr, src, wanted, None))
            .raise()
    }

    #[cold]
    pub(super) fn operand_fault(&self, src: &Src, wanted: Size, reason: &str) -> Diagnostic {
        let message = format!(
            "`{}` has {}, but {reason}",
            self.slice(src.name_span),
            self.size(src).unlike(wanted)
        );
        Diagnostic::new(OPERAND_SIZE, src.name_span, message).with_note(self.defined_here(src))
    }

    /// The type of what an instruction gives, as far as its line says.
    pub(super) fn result_type(&self, instr: InstrId) -> Option<BaseType> {
        match &self.shader[instr].kind {
            InstrKind::Alu(alu) => Some(alu.op.info().output.base),
            InstrKind::Tex(tex) => tex.dest_type.map(|(ty, _)| ty.base),
            _ => {
                self.type_index(instr, ir_syntax::ops::IndexKind::dest_type).map(|(ty, _)| ty.base)
            }
        }
    }

    /// The right-hand side that turns `name` into a value of another size, and what to call doing
    /// so.
    pub(super) fn resized(
        &self,
        name: &str,
        from: Size,
        to: Size,
        base: BaseType,
    ) -> Option<(String, String)> {
        if !from.is_valid() || !to.is_valid() || to.components > from.components {
            return None;
        }
        let swizzle = match to.components < from.components {
            true => format!(".{}", letters(0..to.components, from.components)),
            false => String::new(),
        };
        if from.bits == to.bits {
            return Some((
                format!("mov {name}{swizzle}"),
                format!("Take `{swizzle}` with a `mov`"),
            ));
        }
        let op = conversion(base, from.bits, to.bits)?;
        Some((format!("{op} {name}{swizzle}"), format!("Convert with `{op}`")))
    }

    /// Puts an instruction in front that gives an operand the size that it should have.
    pub(super) fn adapt(
        &self,
        instr: InstrId,
        src: &Src,
        wanted: Size,
        base: Option<BaseType>,
    ) -> Option<Fix> {
        let (found, def) = (self.size(src), self.definition(src));
        if def.is_some_and(|def| matches!(self.shader[def].kind, InstrKind::Deref(_))) {
            return None;
        }
        let defined_as = || self.result_type(def?).filter(|&base| base != BaseType::Bool);
        let base = base.or_else(defined_as).unwrap_or(BaseType::Uint);
        let operand = self.name_and_constant(src);
        let (computation, title) =
            self.resized(self.slice(operand), found, wanted.or(found), base)?;
        let (place, model) = match self.shader[instr].kind {
            InstrKind::Phi | InstrKind::If => (self.after_definition(src.value()?)?, def?),
            _ => (self.before(instr), instr),
        };
        let name = self.fresh_name();
        let line = format!("{} = {computation}", self.head(model, wanted.or(found), &name));
        // Another operand may name the same value, with the same fault.
        let is_twin = |other: &&Src| {
            other.span != src.span
                && other.operand == src.operand
                && self.wants_the_same(instr, src, other)
        };
        let renames = self.shader.srcs(instr).iter().filter(is_twin).chain([src]);
        let renames = renames.map(|twin| -> Edit { (self.name_and_constant(twin), name.clone()) });
        Some(Fix::new(title, renames.chain([place.insert(&line)])))
    }

    fn wants_the_same(&self, instr: InstrId, a: &Src, b: &Src) -> bool {
        match self.shader[instr].kind {
            InstrKind::Alu(alu) => {
                let inputs = || self.shader.srcs(instr).iter().zip(alu.op.info().inputs);
                let bits = |span: Span| {
                    inputs().find(|(src, _)| src.span == span).map(|(_, input)| input.ty.bits)
                };
                bits(a.span) == bits(b.span)
            }
            InstrKind::Phi => true,
            _ => false,
        }
    }
}

/// Faults a definition whose size no value can have. Its instruction may know better, so this comes
/// last.
pub(super) fn check_definition(cx: &Checker, instr: InstrId) -> Verdict {
    let Some(value) = cx.shader.dest_value(instr) else { return Ok(()) };
    let size = cx.declared_size(value);
    if size.or(Size { bits: 32, components: 1 }).is_valid() {
        return Ok(());
    }
    let round_up = |found: u8, valid: &[u8]| {
        valid.iter().copied().filter(|&it| it >= found).min().unwrap_or(0)
    };
    let nearest = Size {
        bits: round_up(size.bits, &BIT_SIZES),
        components: round_up(size.components, &WIDTHS),
    }
    .or(Size { bits: 64, components: 16 });
    let message = match size.bits == nearest.bits {
        true => format!("a value has 1 to 5, 8 or 16 components, not {}", size.components),
        false => format!("a value has 1, 8, 16, 32 or 64 bits, not {}", size.bits),
    };
    let diagnostic = Diagnostic::new(INVALID_SIZE, cx.shader[value].type_span, message);
    Err(Box::new(Fault { diagnostic, result: Some(nearest) }))
}
