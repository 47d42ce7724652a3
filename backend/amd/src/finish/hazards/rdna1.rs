//! GFX10.1: pairs of instructions that need a particular instruction between them. GFX10.3 mends
//! them all.

use amd_isa::{Arg, Depctr, Fields, Format, Gfx, Inst, Machine, Op, Reg, Unit};

use super::{is_exec, is_permlane, nop};
use crate::finish::Placed;
use crate::finish::counters::{Counter, Counts, wait_on};
use crate::finish::flow::{Output, Pass};
use crate::finish::regs::{RegSet, regs};

pub(super) struct Hazards {
    pub(super) machine: Machine,
}

/// The counters that end a read in `Open::read_by_memory`.
const READERS: [Counter; 3] = [Counter::Load, Counter::Store, Counter::Shared];

/// First halves of hazards that nothing has closed yet.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Open {
    read_by_memory: [RegSet; 3],
    read_by_scalar_load: RegSet,
    flags: u8,
}

const EXEC_COMPARED: u8 = 1 << 0;
const EXEC_READ: u8 = 1 << 1;
const LDS: u8 = 1 << 2;
const MEMORY: u8 = 1 << 3;
const LDS_THEN_BRANCH: u8 = LDS << 2;
const MEMORY_THEN_BRANCH: u8 = MEMORY << 2;
const ACCESSES: u8 = LDS | MEMORY | LDS_THEN_BRANCH | MEMORY_THEN_BRANCH;
const LANE_WRITTEN: u8 = 1 << 6;

impl Pass for Hazards {
    type State = Open;

    fn join(state: &mut Open, other: &Open) {
        for (ours, theirs) in state.read_by_memory.iter_mut().zip(other.read_by_memory) {
            *ours |= theirs;
        }
        state.read_by_scalar_load |= other.read_by_scalar_load;
        state.flags |= other.flags;
    }

    fn visit(&self, state: &mut Open, rest: &[Placed], out: &mut Output) {
        while let Some(remedy) = self.remedy(state, &rest[0].inst) {
            self.record(state, &remedy);
            out.insert(remedy);
        }
        self.record(state, &rest[0].inst);
        out.insts.push(rest[0].clone());
    }
}

impl Hazards {
    /// An instruction that closes one hazard which `inst` would complete.
    fn remedy(&self, open: &Open, inst: &Inst) -> Option<Inst> {
        let writes = RegSet::of(&inst.writes(self.machine));
        let is = |flag| open.flags & flag != 0;
        let wait = |counter: Depctr| {
            Inst::sopp(Op::s_waitcnt_depctr, counter.lower(Depctr::none(Gfx::Gfx10), 0))
        };
        let copy = |op, to, from| Inst::raw(op, &[to], &[from], Fields::default());
        Some(match inst.op.unit() {
            Unit::Salu | Unit::Smem
                if open.read_by_memory.iter().any(|read| read.meets(&writes)) =>
            {
                wait(Depctr::VM_VSRC)
            }
            // A `v_nop` would be dropped before it reaches the ALU.
            Unit::Valu if is(EXEC_COMPARED) && is_permlane(inst.op) => {
                copy(Op::v_mov_b32, inst.srcs[0], inst.srcs[0])
            }
            Unit::Valu if is(EXEC_READ) && writes.contains(Reg::EXEC) => wait(Depctr::SA_SDST),
            Unit::Valu if open.read_by_scalar_load.meets(&writes) => {
                copy(Op::s_mov_b32, Arg::reg(Reg::NULL, 1), Arg::ZERO)
            }
            Unit::Vmem | Unit::Flat if is(LDS_THEN_BRANCH) => wait_on(Op::s_waitcnt_vscnt, 0),
            Unit::Lds if is(MEMORY_THEN_BRANCH) => wait_on(Op::s_waitcnt_vscnt, 0),
            Unit::Vmem
                if is(LANE_WRITTEN) && inst.op.family() == Format::Mimg && inst.srcs.len() > 4 =>
            {
                nop()
            }
            _ => return None,
        })
    }

    fn record(&self, open: &mut Open, inst: &Inst) {
        let (op, reads) = (inst.op, inst.reads(self.machine));
        let sgprs = || regs(&reads).filter(|reg| !reg.is_vgpr());
        open.flags &= !LANE_WRITTEN;
        match op.unit() {
            Unit::Valu if op != Op::v_nop => {
                open.read_by_memory = Default::default();
                open.flags &= !(EXEC_COMPARED
                    | if inst.defs.iter().any(|def| def.is_sgpr()) { EXEC_READ } else { 0 });
                open.flags |= if regs(&inst.defs).any(is_exec) { EXEC_COMPARED } else { 0 };
                open.flags |= if op == Op::v_writelane_b32 { LANE_WRITTEN } else { 0 };
            }
            Unit::Salu => {
                open.flags |= if sgprs().any(is_exec) { EXEC_READ } else { 0 };
                if !inst.defs.is_empty() || op.writes_scc() {
                    open.read_by_scalar_load.clear();
                }
            }
            Unit::Smem => open.read_by_scalar_load.extend(sgprs()),
            Unit::Vmem | Unit::Flat => {
                open.read_by_memory[usize::from(inst.defs.is_empty())].extend(sgprs());
                open.read_by_memory[2].extend(sgprs().filter(|_| op.family() == Format::Flat));
                open.flags = open.flags & !ACCESSES | MEMORY;
            }
            Unit::Lds => {
                open.read_by_memory[2].extend(sgprs());
                open.flags = open.flags & !ACCESSES | LDS;
            }
            Unit::Branch => {
                open.flags = open.flags & !(LDS | MEMORY) | (open.flags & (LDS | MEMORY)) << 2
            }
            Unit::Control => record_wait(open, inst),
            _ => {}
        }
    }
}

fn record_wait(open: &mut Open, inst: &Inst) {
    let counts = Counts::of(Gfx::Gfx10, inst);
    let drains = |counter: Depctr| {
        inst.op == Op::s_waitcnt_depctr && counter.get(inst.fields.imm) == Some(0)
    };
    for (read, counter) in open.read_by_memory.iter_mut().zip(READERS) {
        if counts.drains(counter) || drains(Depctr::VM_VSRC) {
            read.clear();
        }
    }
    if counts.drains(Counter::Shared) {
        open.read_by_scalar_load.clear();
    }
    if counts.drains(Counter::Store) {
        open.flags &= !ACCESSES;
    }
    if drains(Depctr::SA_SDST) {
        open.flags &= !EXEC_READ;
    }
}
