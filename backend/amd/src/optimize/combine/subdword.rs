//! Bytes and halves of registers, read and written in place: SDWA, `op_sel` and extending loads.

use amd_isa::Op::{self, *};
use amd_isa::{Fields, Format, Gfx, OperandType, Sdwa, Sel, Unit, Unused};

use super::{Combiner, is_plain, is_vector_alu, rewritten};
use crate::mir::{Instr, Opcode, Operand};

/// A byte or a half of an operand, extended to 32 bits.
#[derive(Clone, Copy)]
struct Extract {
    source: Operand,
    offset: u8,
    bytes: u8,
    signed: bool,
}

impl Extract {
    fn of(instr: &Instr) -> Option<Extract> {
        let constant = |position: usize| instr.operands[position].bits();
        let low_mask = |position: usize| {
            constant(position)
                .filter(|mask| matches!(mask, 0xff | 0xffff))
                .map(|mask| u64::from(mask.count_ones()))
        };
        let op = instr.op()?;
        let (source, offset, width) = match op {
            v_and_b32 | s_and_b32 => (0..2).find_map(|n| Some((1 - n, 0, low_mask(n)?)))?,
            v_lshrrev_b32 | v_ashrrev_i32 => (1, constant(0)?, 32u64.checked_sub(constant(0)?)?),
            s_lshr_b32 | s_ashr_i32 => (0, constant(1)?, 32u64.checked_sub(constant(1)?)?),
            v_bfe_u32 | v_bfe_i32 => (0, constant(1)?, constant(2)?),
            s_bfe_u32 | s_bfe_i32 => (0, constant(1)? & 0xffff, constant(1)? >> 16),
            s_sext_i32_i8 => (0, 0, 8),
            s_sext_i32_i16 => (0, 0, 16),
            _ => return None,
        };
        let signed = matches!(
            op,
            v_ashrrev_i32 | s_ashr_i32 | v_bfe_i32 | s_bfe_i32 | s_sext_i32_i8 | s_sext_i32_i16
        );
        let source = instr.operands[source];
        let is_aligned = matches!(width, 8 | 16)
            && offset % width == 0
            && offset < 32
            && source.temp().is_some();
        (is_aligned && is_plain(instr)).then_some(Extract {
            source,
            offset: offset as u8 / 8,
            bytes: width as u8 / 8,
            signed,
        })
    }

    fn sel(self) -> Sel {
        Sel::new(self.offset, self.bytes).unwrap_or_default()
    }
}

impl Combiner<'_> {
    fn extract(&self, operand: Operand) -> Option<Extract> {
        let extracts = |it: &Instr| Extract::of(it).is_some() && it.defs[0].place == operand.place;
        self.producer_with(operand, extracts).and_then(Extract::of)
    }
}

/// The loads that extend with zeros, how many bytes they load, and their twins that extend the
/// sign.
const NARROW_LOADS: [(Op, u8, Op); 14] = [
    (buffer_load_ubyte, 1, buffer_load_sbyte),
    (buffer_load_ushort, 2, buffer_load_sshort),
    (global_load_ubyte, 1, global_load_sbyte),
    (global_load_ushort, 2, global_load_sshort),
    (flat_load_ubyte, 1, flat_load_sbyte),
    (flat_load_ushort, 2, flat_load_sshort),
    (scratch_load_ubyte, 1, scratch_load_sbyte),
    (scratch_load_ushort, 2, scratch_load_sshort),
    (ds_read_u8, 1, ds_read_i8),
    (ds_read_u16, 2, ds_read_i16),
    (s_load_ubyte, 1, s_load_sbyte),
    (s_load_ushort, 2, s_load_sshort),
    (s_buffer_load_ubyte, 1, s_buffer_load_sbyte),
    (s_buffer_load_ushort, 2, s_buffer_load_sshort),
];

fn narrow_load(instr: &Instr) -> Option<(u8, Op)> {
    NARROW_LOADS
        .iter()
        .find(|(op, ..)| instr.op() == Some(*op))
        .map(|&(_, bytes, signed)| (bytes, signed))
}

/// Drops an extension of what is already extended, and takes a part of a part in one step.
pub(super) fn drop_needless_extract(combiner: &Combiner, instr: &Instr, _: Op) -> Option<Instr> {
    let outer = Extract::of(instr).filter(|_| combiner.only_first_result_is_used(instr))?;
    let inner = combiner.extract(outer.source);
    let known = inner
        .map(|inner| (inner.bytes, inner.signed))
        .or(combiner.producer(outer.source).and_then(narrow_load).map(|(bytes, _)| (bytes, false)));
    let is_needless = known.is_some_and(|(bytes, signed)| {
        outer.offset == 0
            && if signed == outer.signed {
                bytes <= outer.bytes
            } else {
                !signed && bytes < outer.bytes
            }
    });
    if is_needless {
        return Some(Instr::new(Opcode::Copy, &instr.defs[..1], &[outer.source], instr.origin));
    }
    let inner = inner
        .filter(|inner| outer.offset + outer.bytes <= inner.bytes && instr.defs[0].is_vgpr())?;
    let field = [8 * (inner.offset + outer.offset), 8 * outer.bytes]
        .map(|bits| Operand::from(u32::from(bits)));
    Some(rewritten(
        instr,
        if outer.signed { v_bfe_i32 } else { v_bfe_u32 },
        &[inner.source, field[0], field[1]],
    ))
}

/// Whether an instruction reads the high half of a 16-bit source. `None` if it does more to it than
/// that and its sign.
pub(super) fn half_read_by(instr: &Instr, position: usize) -> Option<bool> {
    let rest = Fields { neg: 0, abs: 0, opsel: instr.fields.opsel & 8, sdwa: None, ..instr.fields };
    match instr.fields.sdwa.map(|sdwa| (sdwa.src[position], sdwa.dst)) {
        _ if rest != Fields::default() => None,
        None => Some(instr.fields.opsel >> position & 1 != 0),
        Some((sel @ (Sel::Word0 | Sel::Word1 | Sel::Dword), Sel::Dword)) => Some(sel == Sel::Word1),
        Some(_) => None,
    }
}

pub(super) fn select_sources(combiner: &Combiner, instr: &Instr, op: Op) -> Option<Instr> {
    if !is_vector_alu(instr) {
        return None;
    }
    (0..op.src_types().len())
        .filter(|&position| instr.traits.tied != Some(position as u8))
        .find_map(|position| {
            // The extraction stays for its other uses, and many uses in the longer encoding cost
            // more than it does.
            let extract = combiner
                .extract(instr.operands[position])
                .filter(|_| combiner.use_count(instr.operands[position]) <= 4)?;
            let mut new = instr.clone();
            new.operands[position] = extract.source;
            let is_whole =
                instr.fields.sdwa.is_none_or(|sdwa| sdwa.src.get(position) == Some(&Sel::Dword));
            let by_opcode = is_whole
                .then(|| by_opcode(&new, op, position, extract))?
                .and_then(|new| combiner.affordable(new, &[instr]));
            by_opcode.or_else(|| {
                combiner.affordable(by_modifier(combiner, new, op, position, extract)?, &[instr])
            })
        })
}

/// Where the instruction ignores the other bytes anyway, or has a twin that does.
fn by_opcode(instr: &Instr, op: Op, position: usize, extract: Extract) -> Option<Instr> {
    let Extract { offset, bytes, signed, .. } = extract;
    let mut new = instr.clone();
    match op {
        _ if instr.fields.sdwa.is_some() => return None,
        v_cvt_f32_u32 | v_cvt_f32_i32 if bytes == 1 && !signed => {
            new.opcode = Opcode::Machine(
                [v_cvt_f32_ubyte0, v_cvt_f32_ubyte1, v_cvt_f32_ubyte2, v_cvt_f32_ubyte3]
                    [usize::from(offset)],
            );
        }
        v_lshlrev_b32
            if position == 1
                && offset == 0
                && instr.operands[0].bits()? % 32 + 8 * u64::from(bytes) >= 32 => {}
        v_perm_b32 if position < 2 => {
            let selector =
                (instr.operands[2].bits()? as u32).to_le_bytes().map(|byte| match byte {
                    _ if usize::from(byte / 4) != 1 - position => {
                        Some(byte).filter(|byte| !(8..12).contains(byte))
                    }
                    _ if byte % 4 < bytes => Some(byte + offset),
                    _ => (!signed).then_some(0xc),
                });
            new.operands[2] =
                u32::from_le_bytes([selector[0]?, selector[1]?, selector[2]?, selector[3]?]).into();
        }
        v_mul_u32_u24 | v_mad_u32_u24
            if bytes == 2
                && !signed
                && position < 2
                && instr.operands[1 - position].bits()? <= 0xffff =>
        {
            let addend = instr.operands.get(2).copied().unwrap_or(0.into());
            new = rewritten(instr, v_mad_u32_u16, &[instr.operands[0], instr.operands[1], addend]);
            new.fields.opsel = (offset / 2) << position;
        }
        _ if op.src_types()[position].is_16bit()
            && (offset, bytes) == (0, 2)
            && instr.fields.opsel >> position & 1 == 0 => {}
        _ => return None,
    }
    Some(new)
}

fn by_modifier(
    combiner: &Combiner,
    mut instr: Instr,
    op: Op,
    position: usize,
    extract: Extract,
) -> Option<Instr> {
    let (ty, gfx, bit) = (op.src_types()[position], combiner.gfx, 1 << position);
    let is_mixed_half = op.is_mix() && instr.fields.opsel_hi & bit != 0;
    let takes_opsel =
        is_mixed_half || (ty.is_16bit() && op.takes_opsel(gfx, instr.fields.opsel | bit));
    if takes_opsel
        && (extract.offset, extract.bytes) == (2, 2)
        && instr.fields.opsel & bit == 0
        && instr.fields.sdwa.is_none()
    {
        instr.fields.opsel |= bit;
        return Some(instr);
    }
    let is_faithful = !ty.is_float() || (!extract.signed || ty.is_16bit() && extract.bytes == 2);
    let mut sdwa =
        as_sdwa(&instr, op, gfx).filter(|_| position < 2 && is_faithful && !ty.is_packed())?;
    (sdwa.src[position], sdwa.sext[position]) = (extract.sel(), extract.signed && !ty.is_float());
    instr.fields.sdwa = Some(sdwa);
    Some(instr)
}

pub(super) fn as_sdwa(instr: &Instr, op: Op, gfx: Gfx) -> Option<Sdwa> {
    let fields = &instr.fields;
    // Its mask would be tied to `vcc`, which only pays where every addition writes one.
    let has_mask = op.src_types().contains(&OperandType::Mask)
        || (op.def_types().len() == 2 && gfx.has_add_no_carry());
    let has_fields = fields.opsel == 0
        && fields.dpp.is_none()
        && (fields.omod == 0 || gfx.has_sdwa_omod())
        && !op.is_tied();
    let has_integer_signs = fields.neg | fields.abs != 0 && !op.src_types()[0].is_float();
    (op.has_sdwa(gfx) && has_fields && !has_mask && !has_integer_signs)
        .then(|| fields.sdwa.unwrap_or_default())
}

/// Lets a load extend the sign itself, or an instruction write only a part of its result.
pub(super) fn narrow_result(
    combiner: &Combiner,
    instr: &Instr,
    op: Op,
) -> Option<(Operand, Instr)> {
    let (operand, dst, signed) = match Extract::of(instr) {
        Some(extract) => {
            (extract.source, (extract.offset == 0).then(|| extract.sel())?, extract.signed)
        }
        None if op == v_lshlrev_b32 && is_plain(instr) => {
            let amount = instr.operands[0].bits().filter(|amount| matches!(amount, 16 | 24))? as u8;
            (instr.operands[1], Sel::new(amount / 8, 4 - amount / 8)?, false)
        }
        None => return None,
    };
    let producer = combiner.sole_producer(operand).filter(|_| {
        combiner.only_first_result_is_used(instr) && operand.is_vgpr() == instr.defs[0].is_vgpr()
    })?;
    let (mut merged, inner) = (producer.clone(), producer.op()?);
    if let Some((bytes, signed_load)) = narrow_load(producer) {
        merged.opcode = Opcode::Machine(signed_load);
        return (signed && dst.span() == (0, bytes) && !producer.is_needed())
            .then_some((operand, merged));
    }
    let is_alu =
        is_vector_alu(producer) && inner.unit() == Unit::Valu && inner.family() != Format::Vopc;
    let sdwa = is_alu.then(|| as_sdwa(producer, inner, combiner.gfx))??;
    // A float result keeps its value only in a part of its own size.
    let fits = sdwa.dst == Sel::Dword
        && (!inner.def_types()[0].is_float()
            || (inner.def_types()[0].is_16bit() && dst.span().1 == 2));
    merged.fields.sdwa =
        Some(Sdwa { dst, unused: if signed { Unused::Sext } else { Unused::Pad }, ..sdwa });
    Some((operand, combiner.affordable(merged, &[producer]).filter(|_| fits)?))
}
