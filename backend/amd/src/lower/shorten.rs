//! Shorter opcodes that the chosen registers allow.

use amd_isa::{Arg, Fields, Form, Inst, Machine, Op, OperandType, Reg};

/// The two-source form of a multiply-add, which adds to its own result.
pub(crate) fn accumulating_form(machine: Machine, op: Op) -> Option<Op> {
    use Op::*;
    let form = match op {
        v_fma_f32 => v_fmac_f32,
        v_mad_f32 => v_mac_f32,
        v_fma_f16 => v_fmac_f16,
        v_mad_f16 | v_mad_legacy_f16 => v_mac_f16,
        v_fma_legacy_f32 => v_fmac_legacy_f32,
        v_mad_legacy_f32 => v_mac_legacy_f32,
        _ => return None,
    };
    machine.has(form).then_some(form)
}

pub(super) fn shorten(machine: Machine, inst: Inst) -> Inst {
    accumulate(machine, &inst).or_else(|| with_short_constant(machine, &inst)).unwrap_or(inst)
}

fn accumulate(machine: Machine, inst: &Inst) -> Option<Inst> {
    let op = accumulating_form(machine, inst.op).filter(|_| inst.defs[0] == inst.srcs[2])?;
    let short = Inst::new(machine, op, &inst.defs, &inst.srcs, inst.fields).ok()?;
    matches!(short.form, Form::Native | Form::Dpp).then_some(short)
}

/// SOPK holds 16 bits of constant in the instruction's own word.
fn with_short_constant(machine: Machine, inst: &Inst) -> Option<Inst> {
    let (other, bits, op) = match inst.srcs[..] {
        [other, Arg::Literal(bits)] if other.is_sgpr() => (other, bits, inst.op),
        [Arg::Literal(bits), other] if other.is_sgpr() => (other, bits, inst.op.swapped()?),
        _ => return None,
    };
    let is_signed = i16::try_from(bits as i32).is_ok();
    let op = match op {
        Op::s_add_i32 if is_signed && inst.defs[0] == other => Op::s_addk_i32,
        Op::s_mul_i32 if is_signed && inst.defs[0] == other => Op::s_mulk_i32,
        _ => {
            let (test, ty) = op.name().strip_prefix("s_cmp_")?.split_once('_')?;
            let is_equality = matches!(test, "eq" | "lg") && matches!(ty, "i32" | "u32");
            let ty = match ty {
                _ if is_signed && (ty == "i32" || is_equality) => "i32",
                _ if bits <= 0xffff && (ty == "u32" || is_equality) => "u32",
                _ => return None,
            };
            Op::from_name(&format!("s_cmpk_{test}_{ty}"))?
        }
    };
    let is_addressable = other.first().is_some_and(Reg::is_scalar_file);
    Inst::new(machine, op, &inst.defs, &[other], Fields::imm(bits as u16))
        .ok()
        .filter(|_| is_addressable)
}

/// The same result in fewer bytes or without `scc`, for where nothing reads that.
pub(super) fn without_scc(machine: Machine, inst: &Inst) -> Option<Inst> {
    use Op::*;
    let number = |number: u32| Arg::inline(number.into(), OperandType::B32, machine.gfx());
    let (op, srcs) = match (inst.op, &inst.srcs[..]) {
        (s_lshl_b32, &[value, amount]) if Some(amount) == number(16) => {
            (s_pack_ll_b32_b16, [Arg::ZERO, value])
        }
        (s_lshr_b32, &[value, amount]) if Some(amount) == number(16) => {
            (s_pack_hh_b32_b16, [value, Arg::ZERO])
        }
        (s_add_u32, _) => {
            return with_short_constant(machine, &Inst { op: s_add_i32, ..inst.clone() });
        }
        (s_and_b32 | s_or_b32, &[value, Arg::Literal(mask)] | &[Arg::Literal(mask), value]) => {
            let is_in_place = inst.defs[0] == value;
            match (inst.op, mask) {
                (s_and_b32, 0xffff) => (s_pack_ll_b32_b16, [value, Arg::ZERO]),
                (s_and_b32, _) if is_in_place && mask.count_zeros() == 1 => {
                    (s_bitset0_b32, [number(mask.trailing_ones())?, value])
                }
                (s_or_b32, _) if is_in_place && mask.is_power_of_two() => {
                    (s_bitset1_b32, [number(mask.trailing_zeros())?, value])
                }
                _ => return None,
            }
        }
        _ => return None,
    };
    Inst::new(machine, op, &inst.defs[..1], &srcs, Fields::default()).ok()
}
