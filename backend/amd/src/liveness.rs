//! Which temporaries are live where, and how many registers they take.
//!
//! Each file has its own graph. Liveness spreads backward from the uses of one temporary at a time,
//! so the work is in line with the size of the answer.
//!
//! Register demand is reckoned as in ACO's `aco_live_var_analysis.cpp`, with its kill flags and
//! late kills.

use std::ops::{Add, AddAssign, Index, Sub, SubAssign};

use amd_isa::{Machine, Op, OperandType, Rate};
use nir::Error;

use super::mir::{Block, BlockIndex, File, Instr, Opcode, Program, Temp};

/// The most pairs of a block and a temporary that is live into it.
const MAX_LIVE_INS: usize = 20_000_000;

/// A count of registers in each file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Demand {
    pub(crate) sgprs: i32,
    pub(crate) vgprs: i32,
}

impl Demand {
    pub(crate) fn max(self, other: Demand) -> Demand {
        Demand { sgprs: self.sgprs.max(other.sgprs), vgprs: self.vgprs.max(other.vgprs) }
    }

    pub(crate) fn exceeds(self, limit: Demand) -> bool {
        self.sgprs > limit.sgprs || self.vgprs > limit.vgprs
    }
}

impl From<Temp> for Demand {
    fn from(temp: Temp) -> Demand {
        let dwords = temp.class.dwords.into();
        if temp.is_vgpr() {
            Demand { sgprs: 0, vgprs: dwords }
        } else {
            Demand { sgprs: dwords, vgprs: 0 }
        }
    }
}

impl Index<File> for Demand {
    type Output = i32;

    fn index(&self, file: File) -> &i32 {
        if file == File::Vgpr { &self.vgprs } else { &self.sgprs }
    }
}

impl Add for Demand {
    type Output = Demand;

    fn add(self, other: Demand) -> Demand {
        Demand { sgprs: self.sgprs + other.sgprs, vgprs: self.vgprs + other.vgprs }
    }
}

impl Sub for Demand {
    type Output = Demand;

    fn sub(self, other: Demand) -> Demand {
        Demand { sgprs: self.sgprs - other.sgprs, vgprs: self.vgprs - other.vgprs }
    }
}

impl AddAssign for Demand {
    fn add_assign(&mut self, other: Demand) {
        *self = *self + other;
    }
}

impl SubAssign for Demand {
    fn sub_assign(&mut self, other: Demand) {
        *self = *self - other;
    }
}

/// The registers in use at one instruction.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    /// With results that nothing reads, and the copy that a tied operand may need.
    pub(crate) during: Demand,
    pub(crate) after: Demand,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BlockLiveness {
    /// In order of id, without the block's own phis.
    pub(crate) live_in: Vec<Temp>,
    /// In order of id, with the operands that it gives to phis.
    pub(crate) live_out: Vec<Temp>,
    /// One for each instruction.
    pub(crate) usage: Vec<Usage>,
}

pub(crate) struct Liveness {
    pub(crate) blocks: Vec<BlockLiveness>,
    /// Without the whole-wave VGPRs.
    pub(crate) peak: Demand,
}

/// Also sets `kill` on the last uses of each temporary, and on definitions that nothing reads.
pub(crate) fn analyze(program: &mut Program, poll: &dyn Fn()) -> Result<Liveness, Error> {
    let mut blocks = live_sets(program, poll)?;
    // The block whose walk has the temporary live.
    let mut live_in_walk = vec![BlockIndex::MAX; program.classes.len()];
    let mut peak = Demand::default();
    for ((block, liveness), index) in program.blocks.iter_mut().zip(&mut blocks).zip(0..) {
        poll();
        let mut walk = Walk {
            machine: program.machine,
            index,
            marks: &mut live_in_walk,
            live: Demand::default(),
        };
        for &temp in &liveness.live_out {
            walk.revive(temp);
        }
        liveness.usage = walk.block(block);
        peak = liveness.usage.iter().fold(peak, |peak, usage| peak.max(usage.during));
    }
    Ok(Liveness { blocks, peak })
}

/// The file along whose graph a phi takes its operands.
pub(crate) fn phi_file(phi: &Instr) -> File {
    if phi.opcode == Opcode::Phi { File::Vgpr } else { File::Sgpr }
}

pub(crate) fn phi_count(block: &Block) -> usize {
    block.instrs.iter().take_while(|instr| instr.is_phi()).count()
}

/// A temporary that a block needs from elsewhere, at its start or only for a phi at its end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Need {
    temp: Temp,
    block: BlockIndex,
    at_end: bool,
}

fn live_sets(program: &Program, poll: &dyn Fn()) -> Result<Vec<BlockLiveness>, Error> {
    let mut defined_in = vec![BlockIndex::MAX; program.classes.len()];
    let mut needs = Vec::new();
    for (block, index) in program.blocks.iter().zip(0..) {
        for instr in &block.instrs {
            if instr.is_phi() {
                let sources = instr.operands.iter().zip(block.preds(phi_file(instr)));
                needs.extend(sources.filter_map(|(operand, &block)| {
                    Some(Need { temp: operand.temp()?, block, at_end: true })
                }));
            } else {
                let outside = instr.used_temps().filter(|temp| defined_in[temp.index()] != index);
                needs.extend(outside.map(|temp| Need { temp, block: index, at_end: false }));
            }
            instr.defined_temps().for_each(|temp| defined_in[temp.index()] = index);
        }
    }
    needs.sort_unstable();

    let mut blocks = vec![BlockLiveness::default(); program.blocks.len()];
    let (mut pending, mut total) = (Vec::new(), 0);
    for Need { temp, block, at_end } in needs {
        pending.push((block, at_end));
        while let Some((block, at_end)) = pending.pop() {
            let sets = &mut blocks[block as usize];
            if at_end && sets.live_out.last() != Some(&temp) {
                sets.live_out.push(temp);
            }
            if defined_in[temp.index()] == block || sets.live_in.last() == Some(&temp) {
                continue;
            }
            sets.live_in.push(temp);
            pending.extend(
                program.blocks[block as usize]
                    .preds(temp.class.file)
                    .iter()
                    .map(|&pred| (pred, true)),
            );
            total += 1;
            if total % 0x4000 == 0 {
                poll();
            }
        }
        if total > MAX_LIVE_INS {
            return Err(Error::new("too many values are live across too many blocks"));
        }
    }
    Ok(blocks)
}

/// Goes through one block from its end.
struct Walk<'a> {
    machine: Machine,
    index: BlockIndex,
    marks: &'a mut [BlockIndex],
    live: Demand,
}

impl Walk<'_> {
    fn is_live(&self, temp: Temp) -> bool {
        self.marks[temp.index()] == self.index
    }

    /// Returns whether it was dead.
    fn revive(&mut self, temp: Temp) -> bool {
        let was_dead = std::mem::replace(&mut self.marks[temp.index()], self.index) != self.index;
        if was_dead {
            self.live += temp.into();
        }
        was_dead
    }

    fn block(&mut self, block: &mut Block) -> Vec<Usage> {
        let mut usage = vec![Usage::default(); block.instrs.len()];
        let phis = phi_count(block);
        for (instr, usage) in block.instrs[phis..].iter_mut().zip(&mut usage[phis..]).rev() {
            *usage = self.instr(instr);
        }
        usage[..phis].fill(Usage { during: self.live, after: self.live });
        for def in block.instrs[..phis].iter_mut().flat_map(|phi| &mut phi.defs) {
            def.kill = !def.temp().is_some_and(|temp| self.is_live(temp));
        }
        usage
    }

    fn instr(&mut self, instr: &mut Instr) -> Usage {
        let after = self.live;
        let mut writing = after;
        for def in &mut instr.defs {
            let Some(temp) = def.temp() else { continue };
            def.kill = !self.is_live(temp);
            if !def.kill {
                self.live -= temp.into();
            } else if instr.opcode != Opcode::Split {
                writing += temp.into();
            }
        }
        for operand in &mut instr.operands {
            operand.kill = operand.temp().is_some_and(|temp| !self.is_live(temp));
        }
        let late = late_operands(self.machine, instr);
        for temp in instr.used_temps() {
            if self.revive(temp) && late != 0 && is_late(instr, late, temp) {
                writing += temp.into();
            }
        }
        Usage { during: writing.max(self.live + tied_copy(instr, late)), after }
    }
}

/// The registers for a copy of the tied operand, where the result cannot simply take its place.
fn tied_copy(instr: &Instr, late: u64) -> Demand {
    let (Some(position), Some(def)) = (instr.traits.tied, instr.defined_temps().next()) else {
        return Demand::default();
    };
    let operand = instr.operands[usize::from(position)];
    let mut copy = def;
    copy.class.dwords = operand.dwords();
    if operand.is_undef() || gives_up_register(instr, late, position.into()) {
        Demand::default()
    } else {
        copy.into()
    }
}

/// Whether the first result may overwrite the operand at `position`.
pub(crate) fn gives_up_register(instr: &Instr, late: u64, position: usize) -> bool {
    let operand = instr.operands[position];
    let fits =
        |temp: Temp| temp.is_vgpr() == instr.defs[0].is_vgpr() && !is_late(instr, late, temp);
    operand.kill && operand.temp().is_some_and(fits)
}

/// Whether `temp` is at one of the positions that [`late_operands`] gave.
pub(crate) fn is_late(instr: &Instr, late: u64, temp: Temp) -> bool {
    instr
        .operands
        .iter()
        .take(64)
        .enumerate()
        .any(|(position, operand)| late >> position & 1 != 0 && operand.temp() == Some(temp))
}

/// A bit for each operand that is still read once the instruction has begun to write.
pub(crate) fn late_operands(machine: Machine, instr: &Instr) -> u64 {
    let all_but_tied = !instr.traits.tied.map_or(0, |position| 1 << position);
    let op = match instr.opcode {
        _ if instr.traits.early_clobber => return all_but_tied,
        Opcode::Sequence(_) => return all_but_tied,
        Opcode::Machine(op) => op,
        _ => return 0,
    };
    let masks = if instr.traits.masked { 0b11 << (instr.operands.len() - 2) } else { 0 };
    masks
        | match op {
            Op::v_interp_p1_f32 | Op::v_interp_p1ll_f16 | Op::v_interp_p1lv_f16
                if machine.chip.lds_16_banks =>
            {
                1
            }
            Op::v_mad_u64_u32 | Op::v_mad_i64_i32 if machine.gfx().has_mad_intra_fwd_bug() => 0b11,
            Op::v_mqsad_pk_u16_u8 | Op::v_mqsad_u32_u8 | Op::v_qsad_pk_u16_u8 => 0b111,
            _ if op.rate() == Rate::Matrix => 0b11,
            // RDNA runs a wave of 64 in two halves, and the first writes its mask before the second
            // reads.
            _ if machine.runs_in_two_halves()
                && op.def_types().last() == Some(&OperandType::Mask) =>
            {
                let sources = instr.operands.iter().zip(op.src_types()).enumerate();
                let scalars = sources
                    .filter(|(_, (operand, ty))| **ty != OperandType::Mask && !operand.is_vgpr());
                scalars.fold(0, |late, (position, _)| late | 1 << position)
            }
            _ => 0,
        }
}
