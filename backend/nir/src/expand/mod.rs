//! Replaces the ALU instructions that selection does not take by simpler ones.
//!
//! A rule may use opcodes that other rules expand in turn, so none may lead back to its own opcode
//! at its own size.

mod booleans;
mod denormals;
mod division;
mod float;
mod horizontal;
mod integer;
mod wide;

use ir_syntax::ops::{AluInput, AluOp, BaseType};
use smallvec::SmallVec;

use super::{
    AluShape, Builder, InstrRef, Lowering, Operand, Operation, Program, Rewrite, Src, alu, rewrite,
};

/// An instruction that has one result.
#[derive(Clone, Copy)]
struct Scalar {
    op: AluOp,
    bits: u8,
    source_bits: u8,
    /// Those that the opcode does not have repeat the first.
    srcs: [Src; 4],
}

type Parts = SmallVec<[Src; 4]>;

pub fn is_move(op: AluOp) -> bool {
    use AluOp::*;
    matches!(op, mov | vec2 | vec3 | vec4 | vec5 | vec8 | vec16)
}

/// Gives each channel an instruction of its own, or each pair where the hardware has packed forms.
pub(super) fn split_vector(b: &mut Builder, instr: InstrRef, options: &Lowering) -> Rewrite {
    use AluOp::*;
    let (&Operation::Alu(op, flags), Some(dest)) = (&b.program[instr].op, b.program[instr].dest)
    else {
        return Rewrite::Keep;
    };
    let (bits, components) = (b.bits(dest), b.components(dest));
    if components == 1 || op == mov || op.info().output_size != 0 || op.info().inputs[0].size != 0 {
        return Rewrite::Keep;
    }
    let srcs = b.program[instr].srcs.clone();
    let has_packed_form = matches!(
        op,
        fadd | fsub
            | fmul
            | ffma
            | fmin
            | fmax
            | fsat
            | fneg
            | fabs
            | iadd
            | isub
            | imul
            | imin
            | imax
            | umin
            | umax
            | uadd_sat
            | usub_sat
            | iadd_sat
            | isub_sat
            | ishl
            | ishr
            | ushr
            | iand
            | ior
            | ixor
            | inot
    );
    let step = if has_packed_form && bits == 16 && options.packed_16bit { 2 } else { 1 };
    if components == step || op == bcsel && options.packs(bits, components) {
        return Rewrite::Keep;
    }
    let mut parts = Parts::new();
    for first in (0..components).step_by(step.into()) {
        let channels = first..components.min(first + step);
        let narrow = |src: &Src| Src {
            swizzle: channels.clone().map(|channel| src.swizzle.get(channel.into())).collect(),
            ..*src
        };
        let part = b.define(
            Operation::Alu(op, flags),
            srcs.iter().map(narrow).collect(),
            bits,
            channels.len() as u8,
        );
        parts.extend(b.channels(part));
    }
    b.replace_by_parts(instr, &parts)
}

pub(super) fn expand(program: &mut Program, options: &Lowering) -> bool {
    denormals::flush_copies(program);
    rewrite(program, |b, instr| {
        let (&Operation::Alu(op, _), Some(dest)) = (&b.program[instr].op, b.program[instr].dest)
        else {
            return Rewrite::Keep;
        };
        let srcs = &b.program[instr].srcs;
        let last_source_is_constant =
            srcs.last().is_some_and(|&last| b.as_constant(last).is_some());
        let shape = AluShape {
            op,
            bits: b.bits(dest),
            source_bits: b.bits(srcs[0]),
            last_source_is_constant,
        };
        if is_move(op) || (options.takes)(options, shape) {
            return Rewrite::Keep;
        }
        let (srcs, components) = (b.program[instr].srcs.clone(), b.components(dest));
        let channel = |b: &mut Builder, channel: u8| {
            let srcs = std::array::from_fn(|nth| {
                srcs.get(nth).unwrap_or(&srcs[0]).channel(channel.into())
            });
            scalar(
                b,
                Scalar { op, bits: shape.bits, source_bits: shape.source_bits, srcs },
                options,
            )
        };
        let parts =
            if op.info().output_size > 1 || op.info().inputs.iter().any(|input| input.size > 1) {
                horizontal::expand(b, shape, &srcs, components)
            } else {
                (0..components).map(|nth| channel(b, nth)).collect()
            };
        match parts {
            Some(parts) => b.replace_by_parts(instr, &parts),
            None => {
                b.emitted.clear();
                b.give_up(
                    instr,
                    format!("`{op}` on {}-bit sources is not supported", shape.source_bits),
                )
            }
        }
    })
}

fn scalar(b: &mut Builder, alu: Scalar, options: &Lowering) -> Option<Src> {
    let shape = AluShape {
        op: alu.op,
        bits: alu.bits,
        source_bits: alu.source_bits,
        last_source_is_constant: false,
    };
    // Narrowing a wider sum would round it by the mode, so this one is spelt out first.
    let lacks_float16 = !options.float16 && shape.has_float16() && alu.op != AluOp::fadd_rtne;
    let has_doubles =
        (options.takes)(options, AluShape { op: AluOp::ffma, bits: 64, source_bits: 64, ..shape });
    booleans::expand(b, alu)
        .or_else(|| lacks_float16.then(|| float::widen_float16(b, alu, has_doubles))?)
        .or_else(|| wide::expand(b, alu))
        .or_else(|| division::expand(b, alu))
        .or_else(|| float::expand(b, alu))
        .or_else(|| integer::expand(b, alu))
}

/// Changes the size of a number, as its kind asks.
pub(super) fn resize(b: &mut Builder, src: Src, base: BaseType, bits: u8) -> Src {
    use AluOp::*;
    let by_size = match base {
        BaseType::Float => [f2f16, f2f16, f2f32, f2f64],
        BaseType::Int => [i2i8, i2i16, i2i32, i2i64],
        BaseType::Uint | BaseType::Bool => [u2u8, u2u16, u2u32, u2u64],
    };
    if b.bits(src) == bits {
        src
    } else {
        alu!(b, ([by_size[(bits / 8).max(1).ilog2() as usize]] src))
    }
}

/// Does the operation at 32 bits, and narrows the result.
fn at_32_bits(b: &mut Builder, alu: Scalar) -> Src {
    at_size(b, alu, 32)
}

fn at_size(b: &mut Builder, alu: Scalar, bits: u8) -> Src {
    let info = alu.op.info();
    let widen = |(input, src): (&AluInput, Src)| {
        Operand::from(if input.ty.bits == 0 { resize(b, src, input.ty.base, bits) } else { src })
    };
    let operands: SmallVec<[Operand; 4]> = info.inputs.iter().zip(alu.srcs).map(widen).collect();
    let result = b.alu(alu.op, &operands);
    resize(b, result, info.output.base, alu.bits)
}

fn fold(b: &mut Builder, op: AluOp, parts: impl IntoIterator<Item = Src>) -> Option<Src> {
    parts.into_iter().reduce(|so_far, part| alu!(b, ([op] so_far part)))
}
