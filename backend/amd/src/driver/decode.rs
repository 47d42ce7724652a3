//! A listing as instructions.

use amd_isa::{Arg, Format, Inst, Machine, Op, Program, Step};
use amd_trace::Flow;
use ir_syntax::log::DriverLine;
use rustc_hash::FxHashMap;

use crate::mir;

/// The data flow of a listing that has no NIR.
pub fn flow_of(lines: &[DriverLine], machine: Machine, poll: &dyn Fn()) -> Flow {
    Flow::new(decode(lines, machine).0, 0, poll)
}

/// One step for each line, and the first whose use of registers is not known. A line that does not
/// decode does nothing.
pub(super) fn decode(lines: &[DriverLine], machine: Machine) -> (Program, Option<usize>) {
    let (mut steps, mut bytes, mut first_opaque) = (Vec::new(), Vec::new(), None);
    for line in lines {
        let decoded = amd_isa::decode(machine, &line.words).ok();
        let inst = decoded.filter(|(_, length)| *length == line.words.len()).map(|(inst, _)| inst);
        if inst.as_ref().is_none_or(|inst| hides_registers(inst.op)) {
            first_opaque = first_opaque.or(Some(steps.len()));
        }
        let start = bytes.len();
        bytes.extend(line.words.iter().flat_map(|word| word.to_le_bytes()));
        steps.push(Step {
            inst: inst.unwrap_or(Inst::sopp(Op::s_nop, 0)),
            start,
            end: bytes.len(),
        });
    }
    (Program { machine, bytes, steps }, first_opaque)
}

/// Calls pass registers on, and relative moves choose theirs as they run.
fn hides_registers(op: Op) -> bool {
    use Op::*;
    matches!(op, s_setpc_b64 | s_swappc_b64 | v_movreld_b32 | v_movrels_b32)
        || matches!(op, s_movreld_b32 | s_movreld_b64 | s_movrels_b32 | s_movrels_b64)
}

/// Before GFX10 the encoding does not say how many coordinates an image instruction reads. It reads
/// at least as many as any like it in our own code.
pub(super) fn size_image_addresses(program: &mut Program, ours: &mir::Program) {
    if program.machine.gfx().is_rdna() {
        return;
    }
    let is_image = |op: &Op| op.family() == Format::Mimg;
    let mut least = FxHashMap::default();
    for instr in ours.instrs() {
        if let (Some(op), Some(address)) = (instr.op().filter(is_image), instr.operands.get(3)) {
            let known = least.entry((op, instr.fields.da)).or_insert(address.dwords());
            *known = address.dwords().min(*known);
        }
    }
    for Step { inst, .. } in &mut program.steps {
        if let Some(&size) = least.get(&(inst.op, inst.fields.da))
            && let Some(Arg::Reg { reg, dwords }) = inst.srcs.get_mut(3)
            && reg.index() + u16::from(size) <= program.machine.addressable_vgprs()
        {
            *dwords = size.max(*dwords);
        }
    }
}
