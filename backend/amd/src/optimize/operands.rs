//! Which operands an ALU instruction can take as they are, and which have to be copied first.

use amd_isa::{Arg, Format, Gfx, Machine, Op, OperandType, Rate, Unit};
use smallvec::SmallVec;

use crate::mir::{File, Instr, Place};

/// Operands by position, and the register file that each has to be copied to.
pub(super) type Copies = SmallVec<[(usize, File); 3]>;

pub(super) fn is_literal(instr: &Instr, op: Op, position: usize, gfx: Gfx) -> bool {
    instr.operands[position]
        .bits()
        .is_some_and(|bits| Arg::inline(bits, op.src_types()[position], gfx).is_none())
}

/// Whether it has an encoding other than VOP3, given that its masks are in `vcc` and its second
/// source in a VGPR.
pub(super) fn has_short_form(instr: &Instr, op: Op, gfx: Gfx) -> bool {
    let fields = &instr.fields;
    let takes_signs = fields.sdwa.is_some() || fields.dpp.is_some();
    let is_plain =
        fields.opsel == 0 && (fields.sdwa.is_some() || (!fields.clamp && fields.omod == 0));
    matches!(op.format(gfx), Format::Vop1 | Format::Vop2 | Format::Vopc)
        && is_plain
        && (takes_signs || fields.neg | fields.abs == 0)
}

pub(super) fn copies_needed(machine: Machine, instr: &Instr) -> Copies {
    match instr.op().map(|op| (op, op.unit())) {
        Some((op, Unit::Salu)) => scalar_copies(machine, instr, op),
        Some((op, Unit::Valu)) if op.family() != Format::Vinterp => {
            vector_copies(machine, instr, op)
        }
        _ => Copies::new(),
    }
}

/// The positions that the encoding has a field for. The allocator fills in a tied or fixed operand.
fn encoded(instr: &Instr, op: Op) -> impl DoubleEndedIterator<Item = usize> {
    (0..op.src_types().len()).filter(|&position| instr.traits.tied != Some(position as u8))
}

fn scalar_copies(machine: Machine, instr: &Instr, op: Op) -> Copies {
    let mut literal = None;
    let mut is_in_the_way = |&position: &usize| match instr.operands[position]
        .bits()
        .map(|bits| Arg::constant(bits, op.src_types()[position], machine.gfx()))
    {
        Some(None) => true,
        Some(Some(Arg::Literal(bits))) => *literal.get_or_insert(bits) != bits,
        _ => false,
    };
    encoded(instr, op)
        .filter(|position| is_in_the_way(position))
        .map(|position| (position, File::Sgpr))
        .collect()
}

fn takes_literal(instr: &Instr, op: Op, position: usize, gfx: Gfx) -> bool {
    let is_reachable =
        |other: usize| instr.operands.get(other).is_none_or(|operand| operand.is_vgpr());
    match position {
        _ if instr.fields.sdwa.is_some() || instr.fields.dpp.is_some() => false,
        _ if op.literal_source().is_some() => true,
        1 if matches!(op, Op::v_readlane_b32 | Op::v_writelane_b32) => false,
        _ if gfx.has_vop3_literal() => true,
        0 => has_short_form(instr, op, gfx) && is_reachable(1),
        1 => {
            has_short_form(instr, op, gfx)
                && is_reachable(0)
                && op.swapped().is_some_and(|op| op.format(gfx) != Format::Gone)
        }
        _ => false,
    }
}

fn vector_copies(machine: Machine, instr: &Instr, op: Op) -> Copies {
    let (gfx, fields) = (machine.gfx(), &instr.fields);
    let vgprs_only = match () {
        _ if op.rate() == Rate::Matrix || (fields.sdwa.is_some() && !gfx.has_sdwa_scalar()) => 2,
        _ if fields.dpp.is_some() => 2 - usize::from(gfx.has_dpp_src1_sgpr()),
        _ => 0,
    };
    let (mut copies, mut bus, mut literal) = (Copies::new(), SmallVec::<[Place; 3]>::new(), None);
    // A lane mask has nowhere else to go and neither has a literal that the opcode asks for, so
    // they come first.
    let must_stay = |position: usize| {
        op.src_types()[position] == OperandType::Mask || op.literal_source() == Some(position)
    };
    let mut order: SmallVec<[usize; 4]> =
        encoded(instr, op).filter(|&position| !instr.operands[position].is_vgpr()).collect();
    order
        .sort_by_key(|&position| (!must_stay(position), instr.operands[position].bits().is_some()));
    for position in order {
        let (operand, ty) = (instr.operands[position], op.src_types()[position]);
        let reads_high_half =
            ty.is_packed() && (fields.opsel | fields.opsel_hi) >> position & 1 != 0;
        let constant = match operand.bits().map(|bits| Arg::constant(bits, ty, gfx)) {
            Some(Some(Arg::Inline(128))) if ty != OperandType::Mask => Some(Some(Arg::ZERO)),
            Some(Some(Arg::Inline(_))) if reads_high_half || ty == OperandType::Mask => Some(None),
            Some(_) if ty == OperandType::Mask => Some(None),
            Some(Some(Arg::Inline(_))) if op.literal_source() == Some(position) => {
                Some(Some(Arg::Literal(0)))
            }
            constant => constant,
        };
        let is_lane_in_m0 = op == Op::v_writelane_b32 && operand.reg.is_some();
        if position < vgprs_only {
            copies.push((position, File::Vgpr));
        } else if matches!(constant, Some(Some(Arg::Inline(_)))) || is_lane_in_m0 {
            continue;
        } else if !bus.contains(&operand.place) && bus.len() >= machine.constant_bus_limit(op) {
            copies.push((position, File::Vgpr));
        } else {
            let stays = match constant {
                Some(Some(Arg::Literal(bits))) => {
                    takes_literal(instr, op, position, gfx) && *literal.get_or_insert(bits) == bits
                }
                constant => constant.is_none(),
            };
            copies.extend((!stays).then_some((position, File::Sgpr)));
            if !bus.contains(&operand.place) {
                bus.push(operand.place);
            }
        }
    }
    copies
}
