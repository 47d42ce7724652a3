//! The occupancy that scheduling aims at, and how far it moves things at that occupancy.
//!
//! The numbers are ACO's, from `aco_scheduler.cpp`.

use amd_isa::{Gfx, Op, export};
use ir_syntax::ops::Version;

use super::rules::Access;
use crate::liveness::Demand;
use crate::mir::{Instr, Program};
use crate::{budget, spill};

/// Before this release ACO chose among three fixed targets.
const SLIDING_TARGET_RELEASE: Version = Version::new(25, 1);
/// A smaller demand counts as this one.
const MIN_ASSUMED_VGPRS: i32 = 24;
/// What scheduling would like above the demand, in a file of 256 VGPRs.
const WANTED_VGPRS: i32 = 12;
/// No wave is given up below this many.
const FEWEST_WAVES: u16 = 4;
/// These are left for the holes between vectors.
const UNFILLED_VGPRS: i32 = 2;

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) registers: Demand,
    /// Counted as on GCN, whose SIMD holds half of RDNA's.
    pub(super) waves: usize,
    groups_stores: bool,
    /// How many instructions may sink below the export of a position.
    position_reach: usize,
}

/// The instructions that one access looks at in each direction, and that it moves in all.
pub(super) struct Reach {
    pub(super) window: usize,
    pub(super) moves: usize,
}

impl Target {
    pub(super) fn new(program: &Program, demand: Demand, at_most: Option<Version>) -> Target {
        let machine = program.machine;
        let (file, scale) = (machine.physical_vgprs(), 1 + u16::from(machine.gfx().is_rdna()));
        let wanted = match demand.vgprs {
            vgprs if at_most.is_none_or(|release| release >= SLIDING_TARGET_RELEASE) => {
                let spare = WANTED_VGPRS * i32::from(file / scale) / 256;
                (file / (vgprs.max(MIN_ASSUMED_VGPRS) + spare) as u16).max(FEWEST_WAVES * scale)
            }
            ..25 => 7 * (file / 256),
            25..29 => 6 * (file / 256),
            _ => 5 * (file / 256),
        };
        let waves = budget::at_most_waves(program, demand, wanted);
        let (registers, limit) = (budget::for_waves(program, waves), spill::limit(program));
        Target {
            registers: Demand {
                sgprs: registers.sgprs.min(limit.sgprs),
                vgprs: registers.vgprs.min(limit.vgprs) - UNFILLED_VGPRS,
            },
            waves: (waves / scale).into(),
            groups_stores: machine.gfx() >= Gfx::Gfx11,
            position_reach: position_reach(program),
        }
    }

    /// What an instruction is scheduled as, if others move for its sake.
    pub(super) fn schedules(self, instr: &Instr) -> Option<Access> {
        let is_position = instr.op() == Some(Op::exp)
            && (export::POS0..export::PRIM).contains(&instr.fields.target);
        match Access::of(instr) {
            Some(Access::Store) if !self.groups_stores => None,
            None if is_position && self.position_reach > 0 => Some(Access::Position),
            access => access,
        }
    }

    /// The more waves there are to hide a latency, the less is moved.
    pub(super) fn reach(self, access: Access) -> Reach {
        let lack = 16 - self.waves;
        let (window, moves) = match access {
            Access::Scalar => (16 * lack, 8 * lack),
            Access::Vector => (64 * lack, 16 * lack),
            Access::Shared => (64, 32),
            Access::Attribute => (64, 10),
            Access::Position => (self.position_reach, self.position_reach),
            Access::Store => (4 * self.waves, 0),
        };
        Reach { window, moves }
    }
}

/// With NGG a position goes out early only where a shader culls and has sent its primitive.
fn position_reach(program: &Program) -> usize {
    let first_export = program.instrs().find(|instr| instr.op() == Some(Op::exp));
    let sends_primitive_first = first_export.is_some_and(|it| it.fields.target == export::PRIM);
    // Only culling takes LDS in a shader without a stage before or behind it.
    let culls = program.launch.lds_bytes != Some(0);
    match program.launch.is_ngg {
        false => 512,
        true if program.machine.gfx() < Gfx::Gfx11 && culls && sends_primitive_first => 128,
        true => 0,
    }
}
