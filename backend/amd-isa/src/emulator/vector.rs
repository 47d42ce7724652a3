//! The vector ALU: how operands reach a lane and how its result is stored, in every form.

use world::{float, lanes_of, mask, signed};

use super::Products;
use super::alu::Alu;
use super::wave::{MAX_LANES, PerLane, Wave};
use crate::{Arg, Format, Gfx, Inst, Op, OperandType, Reg, Sdwa, Unused};

/// The results of an instruction before they are written.
pub(super) struct Results {
    lanes: u64,
    values: PerLane<u64>,
    flags: u64,
}

impl Wave {
    pub(super) fn compute(&self, inst: &Inst, alu: &Alu, products: Option<&Products>) -> Results {
        let is_scalar = inst.op.name().starts_with("v_s_");
        let mut results = Results { lanes: 0, values: [0; MAX_LANES], flags: 0 };
        let types: [_; 3] = std::array::from_fn(|index| inst.src_type(index));
        let mask_operand =
            (0..inst.srcs.len()).find(|&index| inst.src_type(index) == OperandType::Mask);
        let flags =
            mask_operand.map_or(0, |index| self.read(inst.srcs[index], OperandType::Mask, 0));
        let operands = mask_operand.unwrap_or(inst.srcs.len()).min(3);
        let (exec, is_packed) = (self.exec(), inst.op.name().starts_with("v_pk_"));
        for lane in lanes_of(if is_scalar { 1 } else { exec }) {
            let mut raw = [0; 3];
            for index in 0..operands {
                raw[index] = self.read(inst.srcs[index], types[index], lane);
            }
            if let Some(dpp) = inst.fields.dpp {
                let Some(first) = self.through_dpp(dpp, inst.srcs[0], exec, lane) else { continue };
                raw[0] = first.into();
            }
            for index in 0..operands {
                raw[index] = prepare(inst, index, types[index], raw[index]);
            }
            let apply = |raw| {
                alu.apply(raw, flags >> lane & 1 == 1, lane, self.mode, &inst.fields, products)
            };
            let (mut value, flag) = apply(raw);
            if is_packed {
                value |= apply(raw.map(|halves| halves >> 16)).0 << 16;
            }
            results.lanes |= 1 << lane;
            results.values[lane] = value;
            results.flags |=
                u64::from(if inst.op.family() == Format::Vopc { value != 0 } else { flag }) << lane;
        }
        results
    }

    pub(super) fn commit(&mut self, inst: &Inst, results: &Results) {
        let dest = inst.defs[0];
        if inst.op.family() == Format::Vopc {
            self.set_scalar(dest, results.flags);
            if inst.op.name().starts_with("v_cmpx") {
                self.set_scalar(
                    Arg::reg(Reg::EXEC, self.machine.lane_mask_dwords()),
                    results.flags,
                );
            }
            return;
        }
        let is_half = inst.op.def_types()[0].is_16bit() && dest.is_vgpr();
        let is_high =
            inst.op == Op::v_fma_mixhi_f16 || (inst.fields.opsel & 8 != 0 && !inst.op.is_mix());
        let keeps_high = is_half && keeps_high_half(inst.op, self.machine.gfx());
        for lane in lanes_of(results.lanes) {
            let (old, new) = (u64::from(self.dword(dest, 0, lane)), results.values[lane]);
            let merged = match inst.fields.sdwa {
                Some(sdwa) => place(sdwa, old, new),
                None if is_half && is_high => new << 16 | old & 0xffff,
                None if keeps_high => old & 0xffff_0000 | new,
                None => new,
            };
            self.write(dest, lane, merged.into());
        }
        if let Some(&carry) = inst.defs.get(1) {
            self.set_scalar(carry, results.flags);
        }
    }
}

/// GFX9 began to keep the half that a 16-bit result does not cover, in its new and accumulating
/// opcodes.
fn keeps_high_half(op: Op, gfx: Gfx) -> bool {
    let is_new = op.encoding(Gfx::Gfx8).is_none() && op.format(gfx) != Format::Vop1;
    gfx.always_keeps_other_half()
        || gfx.has_op_sel()
            && (is_new || matches!(op, Op::v_mac_f16 | Op::v_madak_f16 | Op::v_madmk_f16))
}

/// Selects the part of an operand that the instruction reads, and applies its modifiers.
fn prepare(inst: &Inst, index: usize, ty: OperandType, raw: u64) -> u64 {
    let fields = &inst.fields;
    let is_set = |bits: u8| bits >> index & 1 == 1;
    if ty.is_packed() && inst.op.family() == Format::Vop3p {
        let half = |high, negate| {
            (raw >> if is_set(high) { 16 } else { 0 } & 0xffff) ^ u64::from(is_set(negate)) << 15
        };
        return half(fields.opsel, fields.neg) | half(fields.opsel_hi, fields.neg_hi) << 16;
    }
    let selected = match fields.sdwa {
        Some(sdwa) if index < 2 => {
            let (first, bytes) = sdwa.src[index].span();
            let part = raw >> (first * 8);
            if sdwa.sext[index] {
                signed(part, bytes * 8) as u64 & mask(32)
            } else {
                part & mask(bytes * 8)
            }
        }
        None if ty.is_16bit() && is_set(fields.opsel) => raw >> 16,
        // An accumulator is read from the half that is written.
        None if ty.is_16bit() && index == 2 && inst.op.is_tied() && fields.opsel & 8 != 0 => {
            raw >> 16
        }
        _ => raw,
    };
    let bits = ty.bits().map_or(32, |bits| bits.min(64) as u8);
    let sign_if = |bits_set| if is_set(bits_set) { float::sign_bit(bits) } else { 0 };
    let is_sign_flag = matches!(inst.op, Op::v_dot4_i32_iu8 | Op::v_dot8_i32_iu4);
    (selected & !sign_if(fields.abs) ^ if is_sign_flag { 0 } else { sign_if(fields.neg) })
        & mask(bits)
}

fn place(sdwa: Sdwa, old: u64, new: u64) -> u64 {
    let (first, bytes) = sdwa.dst.span();
    let (shift, bits) = (first * 8, bytes * 8);
    match sdwa.unused {
        Unused::Pad => (new & mask(bits)) << shift,
        Unused::Sext => (signed(new, bits) as u64) << shift,
        Unused::Preserve => old & !(mask(bits) << shift) | (new & mask(bits)) << shift,
    }
}
