//! How many waves a SIMD holds at once, and what keeps it from holding more.
//!
//! The figure is RADV's, from `radv_get_max_waves`. It leaves out that only whole workgroups start,
//! which ACO does allow for when it shares out registers.

use amd_isa::{MAX_ALLOCATED_SGPRS, Machine};

use super::launch::Launch;
use super::mir::Program;
use crate::Limit;

/// Before GFX10 these special registers come out of a wave's allocation. Each lies above the one
/// before.
const SGPRS_TO_VCC: u16 = 2;
const SGPRS_TO_XNACK_MASK: u16 = 4;
const SGPRS_TO_FLAT_SCRATCH: u16 = 6;
/// A compute unit has this many barriers, and each workgroup of several waves takes one.
const BARRIERS_PER_UNIT: u32 = 16;

/// The room that a chip has for the waves of one program. Counts are of waves of the program's own
/// size.
#[derive(Clone, Copy)]
pub(super) struct Occupancy {
    machine: Machine,
    launch: Launch,
    has_scratch: bool,
}

impl Occupancy {
    pub(super) fn of(program: &Program) -> Occupancy {
        Occupancy {
            machine: program.machine,
            launch: program.launch,
            has_scratch: program.scratch_bytes > 0,
        }
    }

    fn reserved_sgprs(self) -> u16 {
        match self.machine.gfx() {
            gfx if !gfx.allocates_special_sgprs() => 0,
            gfx if gfx.has_flat_scratch_insts() && self.has_scratch => SGPRS_TO_FLAT_SCRATCH,
            _ if self.launch.has_xnack_mask => SGPRS_TO_XNACK_MASK,
            _ => SGPRS_TO_VCC,
        }
    }

    /// What a wave that uses `sgprs` is given.
    pub(super) fn allocated_sgprs(self, sgprs: u16) -> u16 {
        (sgprs + self.reserved_sgprs()).max(1).next_multiple_of(self.machine.sgpr_granule())
    }

    /// The most SGPRs, not counting the special ones, that leave room for `waves` waves on a SIMD.
    pub(super) fn max_sgprs(self, waves: u16) -> u16 {
        let (machine, granule) = (self.machine, self.machine.sgpr_granule());
        let share = machine.physical_sgprs() / waves.clamp(1, machine.max_waves());
        let share = share.clamp(granule, MAX_ALLOCATED_SGPRS);
        (share - share % granule - self.reserved_sgprs()).min(machine.addressable_sgprs())
    }

    /// The compute units that a workgroup may spread over.
    fn units(self) -> u32 {
        if self.launch.is_wgp_mode { 2 } else { 1 }
    }

    fn simds(self) -> u32 {
        self.units() * self.machine.simds_per_unit()
    }

    /// The waves on the fullest SIMD when this many workgroups of `lanes` lanes run.
    fn spread(self, workgroups: u32, lanes: u32) -> u16 {
        let waves = workgroups * lanes.div_ceil(self.machine.wave.into());
        waves.div_ceil(self.simds()).min(self.machine.max_waves().into()) as u16
    }

    /// How many waves a SIMD has to hold, since a workgroup starts all at once.
    pub(super) fn fewest_waves(self) -> u16 {
        self.spread(1, self.launch.most_lanes)
    }

    /// The waves that VGPRs, SGPRs and LDS would each allow alone.
    fn by_resource(self, vgprs: u16, sgprs: u16) -> [(Limit, u16); 3] {
        let machine = self.machine;
        let by_lds = match (self.launch.lanes, self.launch.lds_bytes) {
            (Some(lanes), Some(bytes @ 1..)) => {
                let taken = bytes.next_multiple_of(machine.lds_granule());
                self.spread(self.units() * machine.lds_bytes() / taken, lanes)
            }
            _ => machine.max_waves(),
        };
        [
            (Limit::Vgprs, machine.physical_vgprs() / machine.allocated_vgprs(vgprs)),
            (Limit::Sgprs, machine.physical_sgprs() / self.allocated_sgprs(sgprs)),
            (Limit::Lds, by_lds),
        ]
    }

    /// What is left of `waves` when only whole workgroups can start.
    pub(super) fn in_workgroups(self, waves: u16) -> u16 {
        let waves = waves.min(self.machine.max_waves());
        let wave = u32::from(self.machine.wave);
        let Some(lanes) = self.launch.lanes.filter(|&lanes| lanes > wave) else { return waves };
        let fitting = u32::from(waves) * self.simds() / lanes.div_ceil(wave);
        self.spread(fitting.min(self.units() * BARRIERS_PER_UNIT), lanes)
    }

    pub(super) fn waves(self, vgprs: u16, sgprs: u16) -> u16 {
        let allowed = self.by_resource(vgprs, sgprs).map(|(_, waves)| waves);
        allowed.into_iter().fold(self.machine.max_waves(), u16::min)
    }

    /// The waves that do run at once.
    pub(super) fn resident_waves(self, vgprs: u16, sgprs: u16) -> u16 {
        let [(_, by_vgprs), (_, by_sgprs), (_, by_lds)] = self.by_resource(vgprs, sgprs);
        self.in_workgroups(by_vgprs.min(by_sgprs)).min(by_lds)
    }

    /// Everything that has to give way for another wave. Empty when every wave slot is in use.
    pub(super) fn limits(self, vgprs: u16, sgprs: u16) -> Vec<Limit> {
        let waves = self.waves(vgprs, sgprs);
        let is_scarce =
            |&(_, alone): &(Limit, u16)| alone == waves && waves < self.machine.max_waves();
        let scarce = self.by_resource(vgprs, sgprs).into_iter().filter(is_scarce);
        let has_leftovers = self.resident_waves(vgprs, sgprs) < waves;
        scarce.map(|(limit, _)| limit).chain(has_leftovers.then_some(Limit::Workgroup)).collect()
    }

    /// Each wave count that some number of VGPRs gives, with the most VGPRs for it, from the most
    /// waves down.
    pub(super) fn steps(self, sgprs: u16) -> Vec<(u32, u32)> {
        let tiers = (self.fewest_waves()..=self.machine.max_waves())
            .map(|waves| self.machine.max_vgprs(waves));
        let mut steps: Vec<_> =
            tiers.map(|vgprs| (self.waves(vgprs, sgprs).into(), vgprs.into())).collect();
        steps.dedup_by_key(|&mut (waves, _)| waves);
        steps.reverse();
        steps
    }

    /// The first of the steps at which more than `resident` waves can start.
    pub(super) fn next_step(self, sgprs: u16, resident: u16) -> Option<(u32, u32)> {
        let starts_more =
            |&(_, vgprs): &(u32, u32)| self.resident_waves(vgprs as u16, sgprs) > resident;
        self.steps(sgprs).into_iter().rfind(starts_more)
    }
}

#[cfg(test)]
mod tests;
