//! Tidies up after lowering: forwards copies, folds constants, applies identities, and merges equal
//! instructions.

use ir_syntax::ops::{AluOp, Intrinsic};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use world::{float, mask};

use super::builder::Replacements;
use super::cfg::Cfg;
use super::expand::is_move;
use super::{
    Access, BlockRef, Builder, Instr, InstrRef, Operation, Program, Rewrite, Src, Srcs, Value, alu,
    rewrite,
};
use crate::eval::{self};

pub(super) fn simplify(program: &mut Program) {
    rewrite(program, |b, instr| match (&b.program[instr].op, b.program[instr].dest) {
        (&Operation::Alu(op, _), Some(dest)) => {
            simplify_alu(b, instr, op, dest).map_or(Rewrite::Keep, Rewrite::Replace)
        }
        (Operation::Intrinsic(Intrinsic::store_output, _), _) => {
            drop_undefined_components(b.program, instr)
        }
        _ => Rewrite::Keep,
    });
}

/// Where a component comes from, one copy back. Each copy has had its own sources forwarded
/// already.
fn forwarded(program: &Program, src: Src) -> Src {
    let def = program.def(src.value);
    match def.op {
        Operation::Alu(AluOp::mov, _) => def.srcs[0].channel(src.component().into()),
        Operation::Alu(op, _) if is_move(op) => def.srcs[usize::from(src.component())].channel(0),
        _ => src.channel(0),
    }
}

fn is_undef(program: &Program, src: Src) -> bool {
    program.def(src.value).op == Operation::Undef
}

/// The parts as one source, if they are all components of one value.
fn rejoin(parts: &[Src]) -> Option<Src> {
    let value = parts.first()?.value;
    let swizzle = parts.iter().map(|part| part.component()).collect();
    parts.iter().all(|part| part.value == value).then_some(Src { value, swizzle })
}

fn simplify_alu(b: &mut Builder, instr: InstrRef, op: AluOp, dest: Value) -> Option<Value> {
    let (bits, components) = (b.bits(dest), b.components(dest));
    let mut channels: SmallVec<[SmallVec<[Src; 1]>; 3]> = SmallVec::new();
    for (nth, input) in op.info().inputs.iter().enumerate() {
        let (src, count) =
            (b.program[instr].srcs[nth], if input.size == 0 { components } else { input.size });
        channels.push(
            (0..count.into()).map(|channel| forwarded(b.program, src.channel(channel))).collect(),
        );
        b.program[instr].srcs[nth] = rejoin(&channels[nth]).unwrap_or(src);
    }
    if let Some(numbers) = fold(b, op, &channels, (bits, components)) {
        return Some(b.define(Operation::Const(numbers), Srcs::new(), bits, components));
    }
    if is_move(op) {
        let parts: SmallVec<[Src; 4]> = channels.into_iter().flatten().collect();
        let is_whole = |src: &Src| {
            b.components(src.value) == components && src.swizzle.iter().eq(0..components)
        };
        return match rejoin(&parts) {
            _ if parts.iter().all(|&part| is_undef(b.program, part)) => {
                Some(b.undef(bits, components))
            }
            Some(whole) => is_whole(&whole).then_some(whole.value),
            None => {
                (op == AluOp::mov && !matches!(components, 6 | 7 | 9..16)).then(|| b.vec(&parts))
            }
        };
    }
    if channels.iter().any(|parts| parts.len() > 1) || components > 1 {
        return None;
    }
    let srcs: SmallVec<[Src; 4]> = channels.into_iter().flatten().collect();
    let result = identity(b, op, &srcs, bits).or_else(|| through_choices(b, op, &srcs, bits))?;
    Some(b.scalar(result))
}

fn fold(
    b: &Builder,
    op: AluOp,
    channels: &[SmallVec<[Src; 1]>],
    (bits, components): (u8, u8),
) -> Option<SmallVec<[u64; 2]>> {
    let constants =
        |parts: &SmallVec<[Src; 1]>| parts.iter().map(|&part| b.as_constant(part)).collect();
    let numbers: SmallVec<[SmallVec<[u64; 4]>; 4]> =
        channels.iter().map(constants).collect::<Option<_>>()?;
    let (controls, source_bits) = (b.program.float_controls, b.bits(channels[0][0]));
    let numbers: SmallVec<[&[u64]; 4]> = numbers.iter().map(|parts| &parts[..]).collect();
    (0..components.into())
        .map(|channel| {
            eval::Alu::new(op, bits, source_bits).under(controls).component(&numbers, channel)
        })
        .collect()
}

fn identity(b: &mut Builder, op: AluOp, srcs: &[Src], bits: u8) -> Option<Src> {
    use AluOp::*;
    let source = |nth: usize| srcs[nth.min(srcs.len() - 1)];
    let (mut x, mut y, z) = (source(0), source(1), source(2));
    if op.info().commutative && b.as_constant(x).is_some() {
        (x, y) = (y, x);
    }
    let (number, ones) = (b.as_constant(y), mask(bits));
    let real = number.map(|number| float::decode(number, bits));
    let is_loose = b.flags == Default::default() && b.program.float_controls == Default::default();
    let inner = match b.program.def(x.value) {
        Instr { op: Operation::Alu(inner, _), srcs, .. } if b.components(x.value) == 1 => {
            Some((*inner, srcs[0].channel(0), srcs[srcs.len() - 1].channel(0)))
        }
        _ => None,
    };
    Some(match (op, number, inner) {
        (iadd | isub | ior | ixor | ishl | ishr | ushr, Some(0), _) | (imul, Some(1), _) => x,
        (imul | iand, Some(0), _) => y,
        (iand, Some(number), _) if number == ones => x,
        (ior, Some(number), _) if number == ones => y,
        (iand | ior | imin | imax | umin | umax, ..) if x == y => x,
        (imul, Some(number), _) if number.is_power_of_two() => alu!(b, (ishl x {number.ilog2()})),
        (iadd, Some(number), Some((iadd, base, earlier))) => {
            let sum = b.as_constant(earlier)?.wrapping_add(number);
            alu!(b, (iadd base sum))
        }
        (fmul | fdiv, ..) if is_loose && real == Some(1.0) => x,
        (fmul, ..) if is_loose && real == Some(-1.0) => alu!(b, (fneg x)),
        (fadd | fsub, ..) if is_loose && real == Some(0.0) => x,
        (fmin, _, Some((fmax, value, low)))
            if is_loose && real == Some(1.0) && b.as_constant(low) == Some(0) =>
        {
            alu!(b, (fsat value))
        }
        (fneg, _, Some((fneg, value, _))) if b.program.needs_flushing(value) => {
            alu!(b, (fcanonicalize value))
        }
        (f2f16 | f2f32 | f2f64, ..) if b.bits(x) == bits && b.program.needs_flushing(x) => {
            alu!(b, (fcanonicalize x))
        }
        (fneg, _, Some((fneg, value, _)))
        | (inot, _, Some((inot, value, _)))
        | (ineg, _, Some((ineg, value, _))) => value,
        (fabs, _, Some((fneg | fabs, value, _))) => alu!(b, (fabs value)),
        (fsat, _, Some((fsat, ..))) => x,
        (frcp, _, Some((fsqrt, value, _))) if is_loose => alu!(b, (frsq value)),
        (unpack_64_2x32_split_x, _, Some((pack_64_2x32_split, low, _))) => low,
        (unpack_64_2x32_split_y, _, Some((pack_64_2x32_split, _, high))) => high,
        (
            u2u8 | u2u16 | u2u32 | u2u64 | i2i8 | i2i16 | i2i32 | i2i64 | f2f16 | f2f32 | f2f64
            | b2b1,
            ..,
        ) if b.bits(x) == bits => x,
        (bcsel, ..) if y == z || is_undef(b.program, z) || b.as_constant(x) == Some(1) => y,
        (bcsel, ..) if is_undef(b.program, y) || b.as_constant(x) == Some(0) => z,
        (bcsel, Some(1), _) if bits == 1 && b.as_constant(z) == Some(0) => x,
        (bcsel, Some(0), _) if bits == 1 && b.as_constant(z) == Some(1) => alu!(b, (inot x)),
        _ => return None,
    })
}

/// A value that is one of two constants: the condition, and its bits when that is false and when it
/// is true.
fn as_choice(b: &Builder, src: Src) -> Option<(Src, [u64; 2])> {
    let (def, channel) = (b.program.def(src.value), usize::from(src.component()));
    let source = |nth: usize| def.srcs[nth].channel(channel);
    let bits = match def.op {
        Operation::Alu(AluOp::bcsel, _) => [b.as_constant(source(2))?, b.as_constant(source(1))?],
        Operation::Alu(AluOp::b2f32, _) => [0, 1f32.to_bits().into()],
        Operation::Alu(AluOp::b2i32, _) => [0, 1],
        _ => return None,
    };
    (b.bits(source(0)) == 1).then(|| (source(0), bits))
}

/// Moves logic and comparisons on widened booleans to the 1-bit booleans that they came from.
fn through_choices(b: &mut Builder, op: AluOp, srcs: &[Src], bits: u8) -> Option<Src> {
    use AluOp::*;
    if srcs.len() > 2 || bits != 1 && !matches!(op, iand | ior | ixor | inot | fmul | fmax | ineg) {
        return None;
    }
    let operand = |src: Src| match b.as_constant(src) {
        Some(number) => Some((None, [number; 2])),
        None => as_choice(b, src).map(|(condition, bits)| (Some(condition), bits)),
    };
    let ((p, xs), (q, ys)) = (operand(srcs[0])?, operand(srcs[srcs.len() - 1])?);
    let evaluator = eval::Alu::new(op, bits, b.bits(srcs[0])).under(b.program.float_controls);
    let at = |x: usize, y: usize| evaluator.scalar(&[xs[x], ys[y]][..srcs.len()]);
    let (neither, both) = (at(0, 0)?, at(1, 1)?);
    let (condition, yes) = match (p, q) {
        (Some(p), Some(q)) if p != q => match at(0, 1).filter(|&one| at(1, 0) == Some(one))? {
            one if one == neither => (alu!(b, (iand p q)), both),
            one if one == both => (alu!(b, (ior p q)), both),
            one if neither == both => (alu!(b, (ixor p q)), one),
            _ => return None,
        },
        _ => (p.or(q)?, both),
    };
    let yes = b.constant(yes, bits);
    Some(if b.as_constant(yes) == Some(neither) {
        yes.into()
    } else {
        alu!(b, (bcsel condition yes neither))
    })
}

/// An output's components that were never assigned need not be stored.
fn drop_undefined_components(program: &mut Program, store: InstrRef) -> Rewrite {
    let value = program[store].srcs[0].value;
    let is_defined =
        |&component: &u8| !is_undef(program, forwarded(program, value.channel(component)));
    let defined = (0..program[value].components)
        .filter(is_defined)
        .fold(0, |mask, component| mask | 1 << component);
    let Operation::Intrinsic(_, indices) = &mut program[store].op else { return Rewrite::Keep };
    indices.write_mask &= defined;
    if indices.write_mask == 0 { Rewrite::Remove } else { Rewrite::Keep }
}

/// Replaces each instruction that repeats one that dominates it.
pub(super) fn number_values(program: &mut Program) {
    let cfg = Cfg::new(program);
    let mut replacements = Replacements::default();
    let mut seen: FxHashMap<(Operation, Srcs, u8, u8), (Value, BlockRef)> = FxHashMap::default();
    for &block in &cfg.order {
        for position in 0..program[block].instrs.len() {
            let instr = program[block].instrs[position];
            replacements.apply_to(program, instr);
            let Instr { op, srcs, dest: Some(dest), .. } = &program[instr] else { continue };
            if !is_pure(op) {
                continue;
            }
            let dest = *dest;
            let earlier = seen
                .entry((op.clone(), srcs.clone(), program[dest].bits, program[dest].components))
                .or_insert((dest, block));
            if cfg.dominates(earlier.1, block) {
                replacements.insert(program, dest, earlier.0);
            } else {
                *earlier = (dest, block);
            }
        }
    }
    replacements.apply(program);
}

fn is_pure(op: &Operation) -> bool {
    match op {
        Operation::Alu(..) | Operation::Const(_) => true,
        Operation::Intrinsic(intrinsic, indices) => {
            intrinsic.info().can_eliminate
                && intrinsic.info().can_reorder
                && !indices.access.has(Access::VOLATILE)
        }
        _ => false,
    }
}
