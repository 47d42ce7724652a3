//! The registers in which the shaders of a ray tracing pipeline call each other.
//!
//! They are ACO's for its closest-hit, miss and traversal shaders. A callee may overwrite every
//! register but the stack pointer, in the lanes that are active.

use std::cmp::Reverse;

use amd_isa::{Machine, Reg};
use nir::Param;

use crate::mir::{Class, File};

pub(crate) const RETURN_ADDRESS: Reg = Reg::sgpr(0);
/// Where the wave jumps to.
pub(crate) const TARGET: Reg = Reg::sgpr(2);
pub(crate) const STACK_POINTER: Reg = Reg::sgpr(4);
/// ACO passes on the stack what does not fit this many registers of a file.
pub(crate) const DRIVER_REGISTERS: u16 = 48;
/// Our own limits, which leave some registers of each file to compute in.
const LIMITS: [u16; 2] = [80, 224];

/// The registers of each parameter.
pub(crate) struct Layout(pub(crate) Vec<(Reg, Class)>);

impl Layout {
    /// `None` if they do not fit.
    pub(crate) fn of(params: &[Param], machine: Machine) -> Option<Layout> {
        let class = |param: &Param| {
            let dwords = (u16::from(param.bits) * u16::from(param.components)).div_ceil(32) as u8;
            match param {
                Param { bits: 1, .. } => Class::sgprs(machine.lane_mask_dwords()),
                Param { is_uniform: true, .. } => Class::sgprs(dwords),
                _ => Class::vgprs(dwords),
            }
        };
        let mut places: Vec<_> = params.iter().map(|param| (TARGET, class(param))).collect();
        let mut taken = [false; Reg::COUNT];
        taken[..=usize::from(STACK_POINTER.0)].fill(true);
        // Even sizes go first, and odd ones fill the gaps.
        let mut order: Vec<_> = (0..params.len()).filter(|&it| it != Param::WAVE_TARGET).collect();
        order.sort_by_key(|&it| {
            (it != Param::LANE_TARGET, Reverse(places[it].1.dwords.trailing_zeros().min(2)))
        });
        for position in order {
            let Class { file, dwords } = places[position].1;
            let (first, step) = match file {
                File::Sgpr => (Reg::sgpr(0), usize::from(dwords).next_power_of_two().min(4)),
                File::Vgpr => (Reg::vgpr(0), 1),
            };
            let span = |reg: Reg| usize::from(reg.0)..usize::from(reg.0) + usize::from(dwords);
            let starts = (0..=LIMITS[file as usize].checked_sub(dwords.into())?).step_by(step);
            let reg =
                starts.map(|it| first.offset(it)).find(|&it| !taken[span(it)].contains(&true))?;
            taken[span(reg)].fill(true);
            places[position].0 = reg;
        }
        Some(Layout(places))
    }

    /// One past the last register of a file that the convention takes.
    pub(crate) fn end(&self, file: File) -> u16 {
        let ends = self.0.iter().filter(|(_, class)| class.file == file);
        let fixed = if file == File::Sgpr { STACK_POINTER.index() + 1 } else { 0 };
        ends.map(|(reg, class)| reg.index() + u16::from(class.dwords)).fold(fixed, u16::max)
    }
}
