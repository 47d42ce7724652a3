//! Copies the operands that an instruction cannot take, and pins the lane masks that its encoding
//! cannot name.

use amd_isa::{Fields, Format, Machine, Op, OperandType, Reg, Unit};

use super::operands::{copies_needed, is_literal};
use crate::mir::{Class, Instr, Opcode, Operand, Place, Program, insert_before};

/// Returns whether it added a copy.
pub(super) fn legalize(program: &mut Program) -> bool {
    let (machine, mut has_copied) = (program.machine, false);
    for block in 0..program.blocks.len() {
        let mut instrs = std::mem::take(&mut program.blocks[block].instrs);
        let mut copies = Vec::new();
        for (index, instr) in instrs.iter_mut().enumerate() {
            if let Some(op) = instr.op().filter(|op| {
                matches!(op.unit(), Unit::Salu | Unit::Valu) && op.family() != Format::Vinterp
            }) {
                for operand in instr
                    .operands
                    .iter_mut()
                    .filter(|operand| operand.is_undef() && !operand.is_vgpr())
                {
                    operand.place = Place::Const(0, operand.dwords());
                }
                sign_double_literals(machine, instr, op);
                embed_constant(machine, instr, op);
                for (position, file) in copies_needed(machine, instr) {
                    let source = instr.operands[position];
                    // The instruction says how much of a constant it reads.
                    let source = match (source.bits(), op.src_types()[position].dwords()) {
                        (Some(bits), Some(dwords)) => Operand::constant(bits, dwords),
                        _ => source,
                    };
                    instr.operands[position] =
                        program.new_temp(Class { file, dwords: source.dwords() }).into();
                    copies.push((
                        index,
                        Instr::new(
                            Opcode::Copy,
                            &[instr.operands[position]],
                            &[Operand::new(source.place)],
                            instr.origin,
                        ),
                    ));
                }
                pin_masks(machine, instr);
            }
        }
        has_copied |= !copies.is_empty();
        program.blocks[block].instrs = insert_before(instrs, copies);
    }
    has_copied
}

/// The assembler has no syntax for a modifier on a double literal.
fn sign_double_literals(machine: Machine, instr: &mut Instr, op: Op) {
    for (position, _) in
        op.src_types().iter().enumerate().filter(|(_, ty)| **ty == OperandType::F64)
    {
        let literal = instr.operands[position]
            .bits()
            .filter(|_| is_literal(instr, op, position, machine.gfx()));
        let Some(bits) = literal else { continue };
        let sign = |modifier: u8| u64::from(modifier >> position & 1) << 63;
        instr.operands[position].place =
            Place::Const(bits & !sign(instr.fields.abs) ^ sign(instr.fields.neg), 2);
        instr.fields.abs &= !(1 << position);
        instr.fields.neg &= !(1 << position);
    }
}

/// A multiply-add with one literal has a short form, which before GFX10 is also the only one that
/// takes it.
fn embed_constant(machine: Machine, instr: &mut Instr, op: Op) {
    let [as_factor, as_addend] = match op {
        Op::v_fma_f32 => [Op::v_fmamk_f32, Op::v_fmaak_f32],
        Op::v_mad_f32 => [Op::v_madmk_f32, Op::v_madak_f32],
        Op::s_fmac_f32 => [Op::s_fmamk_f32, Op::s_fmaak_f32],
        _ => return,
    };
    let mut literals = (0..3).filter(|&position| is_literal(instr, op, position, machine.gfx()));
    let (Some(position), None) = (literals.next(), literals.next()) else { return };
    if instr.fields != Fields::default() || !machine.has(as_factor) {
        return;
    }
    let is_scalar = op.unit() == Unit::Salu;
    let mut short = instr.clone();
    short.opcode = Opcode::Machine(if position == 2 { as_addend } else { as_factor });
    short.traits.tied = None;
    if position == 0 || (position == 2 && !short.operands[1].is_vgpr()) {
        short.operands.swap(0, 1);
    }
    let second_register = short.operands[if position == 2 { 1 } else { 2 }];
    if (is_scalar || second_register.is_vgpr()) && copies_needed(machine, &short).is_empty() {
        *instr = short;
    }
}

fn pin_masks(machine: Machine, instr: &mut Instr) {
    let Some(op) = instr.op().filter(|op| op.unit() == Unit::Valu) else { return };
    let gfx = machine.gfx();
    let has_literal = (0..op.src_types().len()).any(|position| {
        instr.traits.tied != Some(position as u8) && is_literal(instr, op, position, gfx)
    });
    let needs_short_form = (has_literal && !gfx.has_vop3_literal())
        || (instr.fields.dpp.is_some() && !gfx.has_vop3_dpp())
        || (instr.fields.sdwa.is_some() && (op.family() != Format::Vopc || !gfx.has_sdwa_sdst()));
    let typed = instr
        .defs
        .iter_mut()
        .zip(op.def_types())
        .chain(instr.operands.iter_mut().zip(op.src_types()));
    for (mask, _) in typed.filter(|(_, ty)| needs_short_form && **ty == OperandType::Mask) {
        mask.reg = Some(Reg::VCC);
    }
}
