//! Two 16-bit loads into the halves of one register, in place of a register each and a packing.
//!
//! ACO does this as it allocates, so its demand and its schedule count a register for each half.

use amd_isa::{Fields, Op};

use super::{LOW_HALVES, Site, definition_sites, use_counts};
use crate::mir::{Instr, Opcode, Operand, Program};

/// The forms of a load that write the low and the high half.
fn into_halves(op: Op) -> Option<[Op; 2]> {
    use Op::*;
    Some(match op {
        buffer_load_ushort => [buffer_load_short_d16, buffer_load_short_d16_hi],
        global_load_ushort => [global_load_short_d16, global_load_short_d16_hi],
        scratch_load_ushort => [scratch_load_short_d16, scratch_load_short_d16_hi],
        ds_read_u16 => [ds_read_u16_d16, ds_read_u16_d16_hi],
        _ => return None,
    })
}

/// Returns whether anything changed. The packings are left behind as dead code.
pub(super) fn pair(program: &mut Program) -> bool {
    let loads_half = |instr: &Instr| instr.op().and_then(into_halves).is_some();
    if !program.machine.chip.loads_keep_other_half() || !program.instrs().any(loads_half) {
        return false;
    }
    let uses = use_counts(program);
    let (sites, mut has_changed) = (definition_sites(program), false);
    for block in 0..program.blocks.len() {
        let mut same_exec_from = 0;
        for position in 0..program.blocks[block].instrs.len() {
            let since = (block as u32, same_exec_from);
            let packing = &program.blocks[block].instrs[position];
            if packing.writes_exec() {
                same_exec_from = position as u32 + 1;
            } else if let Some(loads) = packed_loads(program, &sites, &uses, packing, since) {
                rewrite(&mut program.blocks[block].instrs, position, loads);
                has_changed = true;
            }
        }
    }
    has_changed
}

/// The positions and the new opcodes of two loads that only `packing` reads, in order. Both are at
/// `since` or later in its block.
fn packed_loads(
    program: &Program,
    sites: &[Site],
    uses: &[u32],
    packing: &Instr,
    since: Site,
) -> Option<[(usize, Op); 2]> {
    let &[high, low, selector] = &packing.operands[..] else { return None };
    if packing.op() != Some(Op::v_perm_b32) || packing.fields != Fields::default() {
        return None;
    }
    let maker = |operand: Operand| {
        let (block, position) = sites[operand.temp()?.index()];
        program.blocks[block as usize].instrs.get(position as usize)
    };
    let copied = maker(selector).filter(|it| it.opcode == Opcode::Copy && it.defs.len() == 1);
    let bits = copied.map_or(selector, |copy| copy.operands[0]).bits();
    let load = |value: Operand, half: usize| {
        let (temp, load) = (value.temp()?, maker(value)?);
        let (block, position) = sites[temp.index()];
        let is_movable = block == since.0 && position >= since.1 && uses[temp.index()] == 1;
        let op = into_halves(load.op()?)?[half];
        (is_movable && !load.traits.masked && !load.fields.tfe).then_some((position as usize, op))
    };
    let mut loads = [load(low, 0)?, load(high, 1)?];
    loads.sort_unstable();
    (bits == Some(LOW_HALVES)).then_some(loads)
}

fn rewrite(instrs: &mut [Instr], packing: usize, loads: [(usize, Op); 2]) {
    loads.iter().for_each(|&(position, op)| instrs[position].opcode = Opcode::Machine(op));
    let (half_filled, whole) = (instrs[loads[0].0].defs[0], instrs[packing].defs[0]);
    let second = &mut instrs[loads[1].0];
    second.traits.tied = Some(second.operands.len() as u8);
    second.operands.push(Operand::new(half_filled.place));
    second.defs[0] = whole;
    instrs[packing] = Instr::new(Opcode::Opaque, &[], &[], instrs[packing].origin);
}
