//! Creates instructions, and replaces those of a program one by one.

use ir_syntax::ir::AluFlags;
use ir_syntax::ops::{AluOp, Intrinsic};
use smallvec::{SmallVec, smallvec};
use world::float::{self, Rounding};
use world::mask;

use super::{
    Assumption, Indices, InstrRef, Local, Node, Operation, Program, Src, Srcs, Value,
    visit_nodes_mut,
};
use crate::origin::Origin;

/// Builds scalar ALU instructions from an S-expression, such as
/// `alu!(b, (iadd (imul x 4) {base + 1}))`.
///
/// A number becomes a constant of the size that its place asks for. The result is a [`Src`].
#[macro_export]
macro_rules! alu {
    ($b:ident, ($op:ident $($operand:tt)*)) => {{
        let operands = [$($crate::Operand::from($crate::alu!($b, $operand))),*];
        $b.alu(ir_syntax::ops::AluOp::$op, &operands)
    }};
    ($b:ident, ([$op:expr] $($operand:tt)*)) => {{
        let operands = [$($crate::Operand::from($crate::alu!($b, $operand))),*];
        $b.alu($op, &operands)
    }};
    ($b:ident, {$operand:expr}) => { $operand };
    ($b:ident, $operand:expr) => { $operand };
}

#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Src(Src),
    Int(i64),
    Float(f64),
}

macro_rules! operand_from {
    ($($ty:ty => |$x:ident| $operand:expr;)*) => {$(
        impl From<$ty> for Operand {
            fn from($x: $ty) -> Self {
                $operand
            }
        }
    )*};
}

operand_from! {
    Src => |x| Operand::Src(x);
    Value => |x| Operand::Src(x.into());
    i32 => |x| Operand::Int(x.into());
    u8 => |x| Operand::Int(x.into());
    u32 => |x| Operand::Int(x.into());
    i64 => |x| Operand::Int(x);
    u64 => |x| Operand::Int(x as i64);
    f64 => |x| Operand::Float(x);
}

/// Appends instructions to the program's arena and lists them in `emitted`, for the caller to
/// place.
pub struct Builder<'a> {
    pub program: &'a mut Program,
    pub emitted: Vec<InstrRef>,
    pub origin: Origin,
    /// Given to each ALU instruction.
    pub flags: AluFlags,
}

impl<'a> Builder<'a> {
    pub fn new(program: &'a mut Program) -> Self {
        Builder { program, emitted: Vec::new(), origin: Origin::NONE, flags: AluFlags::default() }
    }

    pub fn bits(&self, src: impl Into<Src>) -> u8 {
        self.program[src.into().value].bits
    }

    pub fn components(&self, value: Value) -> u8 {
        self.program[value].components
    }

    /// The bits of a scalar source, if it is a constant.
    pub fn as_constant(&self, src: impl Into<Src>) -> Option<u64> {
        let src = src.into();
        self.program.constant(src.value, src.component())
    }

    /// Emits an instruction without a result.
    pub fn effect(&mut self, op: Operation, srcs: Srcs) -> InstrRef {
        let instr = self.program.add_instr(op, srcs, self.origin);
        self.emitted.push(instr);
        instr
    }

    pub fn define(&mut self, op: Operation, srcs: Srcs, bits: u8, components: u8) -> Value {
        let instr = self.effect(op, srcs);
        self.program.add_dest(instr, bits, components)
    }

    pub fn constant(&mut self, number: u64, bits: u8) -> Value {
        self.define(Operation::Const(smallvec![number & mask(bits)]), Srcs::new(), bits, 1)
    }

    pub fn float(&mut self, number: f64, bits: u8) -> Value {
        self.constant(float::encode(number, bits, Rounding::NearestEven), bits)
    }

    pub fn undef(&mut self, bits: u8, components: u8) -> Value {
        self.define(Operation::Undef, Srcs::new(), bits, components)
    }

    /// Emits an ALU instruction on one channel, or on as many as the opcode fixes. See [`alu!`].
    pub fn alu(&mut self, op: AluOp, operands: &[Operand]) -> Src {
        let info = op.info();
        let open_bits =
            info.inputs.iter().zip(operands).find_map(|(input, operand)| match operand {
                Operand::Src(src) if input.ty.bits == 0 => Some(self.bits(*src)),
                _ => None,
            });
        let sized = |bits: u8| if bits == 0 { open_bits.unwrap_or(32) } else { bits };
        let srcs = info.inputs.iter().zip(operands).map(|(input, operand)| match *operand {
            Operand::Src(src) => src,
            Operand::Int(number) => self.constant(number as u64, sized(input.ty.bits)).into(),
            Operand::Float(number) => self.float(number, sized(input.ty.bits)).into(),
        });
        let srcs = srcs.collect();
        self.define(
            Operation::Alu(op, self.flags),
            srcs,
            sized(info.output.bits),
            info.output_size.max(1),
        )
        .into()
    }

    /// Gathers scalars into a value.
    pub fn vec(&mut self, parts: &[Src]) -> Value {
        let (op, count) = match parts.len() {
            1 => return self.scalar(parts[0]),
            2 => (AluOp::vec2, 2),
            3 => (AluOp::vec3, 3),
            4 => (AluOp::vec4, 4),
            5 => (AluOp::vec5, 5),
            6..=8 => (AluOp::vec8, 8),
            _ => (AluOp::vec16, 16),
        };
        let bits = parts.first().map_or(32, |&part| self.bits(part));
        let mut srcs: Srcs = parts.iter().take(count).map(|part| part.channel(0)).collect();
        if srcs.len() < count {
            srcs.resize(count, self.undef(bits, 1).into());
        }
        let whole = self.define(Operation::Alu(op, AluFlags::default()), srcs, bits, count as u8);
        if parts.len() >= count {
            return whole;
        }
        self.define(
            Operation::Alu(AluOp::mov, AluFlags::default()),
            plain(&[whole]),
            bits,
            parts.len() as u8,
        )
    }

    /// The component that a source reads, as a value of its own.
    pub fn scalar(&mut self, src: Src) -> Value {
        if self.components(src.value) == 1 {
            src.value
        } else {
            self.alu(AluOp::mov, &[src.channel(0).into()]).value
        }
    }

    pub fn channels(&self, value: Value) -> SmallVec<[Src; 4]> {
        (0..self.components(value)).map(|component| value.channel(component)).collect()
    }

    /// Emits an intrinsic with a result of `shape`: its bits and its components.
    pub fn load(
        &mut self,
        intrinsic: Intrinsic,
        srcs: &[Value],
        indices: Indices,
        shape: (u8, u8),
    ) -> Value {
        self.define(
            Operation::Intrinsic(intrinsic, Box::new(indices)),
            plain(srcs),
            shape.0,
            shape.1,
        )
    }

    pub fn store(&mut self, intrinsic: Intrinsic, srcs: &[Value], indices: Indices) {
        self.effect(Operation::Intrinsic(intrinsic, Box::new(indices)), plain(srcs));
    }

    pub fn read_local(&mut self, local: Local, bits: u8) -> Value {
        self.define(Operation::ReadLocal(local), Srcs::new(), bits, 1)
    }

    pub fn write_local(&mut self, local: Local, value: Value) {
        self.effect(Operation::WriteLocal(local), plain(&[value]));
    }

    /// Leaves the local as it is in the lanes where `condition` is false.
    pub fn write_local_if(&mut self, condition: Option<Src>, local: Local, part: Src) {
        let part = self.scalar(part);
        let old = condition.map(|_| self.read_local(local, self.bits(part)));
        let value = self.choose(condition, part, old);
        self.write_local(local, value);
    }

    /// `value` where the condition holds, or if there is no condition or no alternative.
    pub fn choose(
        &mut self,
        condition: Option<Src>,
        value: Value,
        otherwise: Option<Value>,
    ) -> Value {
        let (Some(condition), Some(otherwise)) = (condition, otherwise) else { return value };
        let pairs = self.channels(value).into_iter().zip(self.channels(otherwise));
        let parts: Vec<_> = pairs.map(|(yes, no)| alu!(self, (bcsel condition yes no))).collect();
        self.vec(&parts)
    }

    /// Applies an opcode with one source to each component.
    pub fn map(&mut self, op: AluOp, value: Value) -> Value {
        let parts: Vec<_> =
            self.channels(value).into_iter().map(|part| self.alu(op, &[part.into()])).collect();
        self.vec(&parts)
    }

    /// Notes a convention that the line's code follows.
    pub(super) fn assume(&mut self, reason: String) {
        self.program.assumed.push(Assumption {
            origin: self.origin,
            reason,
            decides_result: false,
        });
    }

    /// Notes a choice that the line's result depends on.
    pub(super) fn guess(&mut self, reason: String) {
        self.program.assumed.push(Assumption { origin: self.origin, reason, decides_result: true });
    }

    /// Makes an instruction opaque, and says why.
    pub fn give_up(&mut self, instr: InstrRef, reason: String) -> Rewrite {
        self.report(reason);
        self.program[instr].op = Operation::Opaque;
        self.program[instr].srcs.iter_mut().for_each(|src| *src = src.value.into());
        Rewrite::Keep
    }

    /// Replaces an instruction by its components, each of which stands for the same value of the
    /// text.
    pub fn replace_by_parts(&mut self, instr: InstrRef, parts: &[Src]) -> Rewrite {
        let source = self.program[instr].dest.and_then(|dest| self.program[dest].source);
        for part in parts {
            let info = &mut self.program[part.value];
            info.source = info.source.or(source);
        }
        Rewrite::Replace(self.vec(parts))
    }

    /// Records why the current line cannot be compiled.
    pub fn report(&mut self, reason: impl Into<String>) {
        if self.program.unsupported.last().is_none_or(|(origin, _)| *origin != self.origin) {
            self.program.unsupported.push((self.origin, reason.into()));
        }
    }
}

pub(crate) fn plain(values: &[Value]) -> Srcs {
    values.iter().map(|&value| Src::from(value)).collect()
}

/// What becomes of the instruction that [`rewrite`] offers.
pub enum Rewrite {
    /// It stays, after whatever was emitted. It may have been edited in place.
    Keep,
    /// It goes, and its uses read this value.
    Replace(Value),
    /// It goes, and had no result.
    Remove,
}

/// Values that stand for others.
#[derive(Default)]
pub(super) struct Replacements(Vec<Option<Value>>);

impl Replacements {
    pub(super) fn insert(&mut self, program: &mut Program, old: Value, new: Value) {
        if self.0.len() <= old.index() {
            self.0.resize(program.values.len(), None);
        }
        let new = self.resolve(new);
        if new != old {
            self.0[old.index()] = Some(new);
            program[new].source = program[new].source.or(program[old].source);
        }
    }

    pub(super) fn resolve(&mut self, value: Value) -> Value {
        let mut last = value;
        while let Some(&Some(next)) = self.0.get(last.index()) {
            last = next;
        }
        let mut link = value;
        while link != last {
            link = self.0[link.index()].replace(last).unwrap_or(last);
        }
        last
    }

    pub(super) fn apply_to(&mut self, program: &mut Program, instr: InstrRef) {
        if !self.0.is_empty() {
            for src in &mut program[instr].srcs {
                src.value = self.resolve(src.value);
            }
        }
    }

    pub(super) fn apply(&mut self, program: &mut Program) {
        if self.0.is_empty() {
            return;
        }
        for src in program.instrs.iter_mut().flat_map(|instr| &mut instr.srcs) {
            src.value = self.resolve(src.value);
        }
        visit_nodes_mut(&mut program.body, &mut |node| {
            if let Node::If(branch) = node {
                branch.condition = self.resolve(branch.condition);
            }
        });
    }
}

/// Offers each instruction to `rule` in program order, and says whether any went or came.
///
/// What replaces an instruction is offered in turn, so rules can build on each other but must not
/// form a cycle.
pub fn rewrite(
    program: &mut Program,
    mut rule: impl FnMut(&mut Builder, InstrRef) -> Rewrite,
) -> bool {
    let mut replacements = Replacements::default();
    let mut changed = false;
    let order = program.block_order();
    let mut b = Builder::new(program);
    for block in order {
        let mut pending = std::mem::take(&mut b.program[block].instrs);
        let mut done = Vec::with_capacity(pending.len());
        pending.reverse();
        while let Some(instr) = pending.pop() {
            replacements.apply_to(b.program, instr);
            b.origin = b.program[instr].origin;
            b.flags = inherited_flags(&b.program[instr].op);
            match rule(&mut b, instr) {
                Rewrite::Keep => {
                    changed |= !b.emitted.is_empty();
                    done.append(&mut b.emitted);
                    done.push(instr);
                    continue;
                }
                Rewrite::Replace(new) => {
                    if let Some(old) = b.program[instr].dest {
                        replacements.insert(b.program, old, new);
                    }
                }
                Rewrite::Remove => {}
            }
            changed = true;
            pending.extend(b.emitted.drain(..).rev());
        }
        b.program[block].instrs = done;
    }
    replacements.apply(program);
    changed
}

/// A promise not to wrap holds for an instruction, but not for the steps that replace it.
fn inherited_flags(op: &Operation) -> AluFlags {
    let Operation::Alu(_, mut flags) = *op else { return AluFlags::default() };
    flags.no_signed_wrap = false;
    flags.no_unsigned_wrap = false;
    flags
}
