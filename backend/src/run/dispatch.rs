//! The workgroups of a run, and what each of their waves is told.

use std::str::FromStr;

use ir_syntax::ir::{Shader, Stage};

use super::memory;
use crate::amd::target::{Chip, Gfx, Machine};
use crate::{Error, Options};

const MAX_WORKGROUP_SIZE: u32 = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dispatch {
    pub options: Options,
    /// How many workgroups run, along x.
    pub groups: u32,
    /// What each index of `load_scalar_arg_amd` and `load_vector_arg_amd` holds.
    pub arguments: Vec<(u32, Argument)>,
}

impl Dispatch {
    pub fn new(options: Options, groups: u32) -> Self {
        Dispatch { options, groups, arguments: Vec::new() }
    }
}

/// A value that the driver passes to a shader in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// The low half of the address of the buffer's descriptor.
    DescriptorSet,
    WorkgroupId,
    /// The number of waves in the workgroup and this wave's index.
    WaveInfo,
    LocalId,
}

impl FromStr for Argument {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "descriptor-set" => Ok(Argument::DescriptorSet),
            "workgroup-id" => Ok(Argument::WorkgroupId),
            "wave-info" => Ok(Argument::WaveInfo),
            "local-id" => Ok(Argument::LocalId),
            _ => Err(Error::new(format!(
                "unknown kind `{name}`; the kinds are descriptor-set, workgroup-id, wave-info and local-id"
            ))),
        }
    }
}

pub(super) struct Grid {
    pub(super) chip: Chip,
    pub(super) lanes: usize,
    pub(super) groups: u32,
    pub(super) workgroup_size: [u32; 3],
    pub(super) arguments: Vec<(u32, Argument)>,
}

impl Grid {
    pub(super) fn new(shader: &Shader, dispatch: &Dispatch) -> Result<Self, Error> {
        if !matches!(shader.header.stage, None | Some(Stage::Compute | Stage::Kernel)) {
            return Err(Error::new("only a compute shader can be run"));
        }
        let workgroup_size = shader.header.workgroup_size.unwrap_or([1; 3]);
        if !(1..=MAX_WORKGROUP_SIZE)
            .contains(&workgroup_size.into_iter().fold(1, u32::saturating_mul))
        {
            return Err(Error::new(format!(
                "a workgroup must have 1 to {MAX_WORKGROUP_SIZE} invocations"
            )));
        }
        let Machine { chip, wave } = dispatch.options.machine(shader)?;
        let (groups, arguments) = (dispatch.groups, dispatch.arguments.clone());
        Ok(Grid { chip, lanes: wave.into(), groups, workgroup_size, arguments })
    }

    pub(super) fn single_invocation() -> Result<Self, Error> {
        Grid::new(&Shader::default(), &Dispatch::new(Options::default(), 1))
    }

    pub(super) fn machine(&self) -> Machine {
        Machine { chip: self.chip, wave: self.lanes as u8 }
    }

    pub(super) fn invocations(&self) -> u32 {
        self.workgroup_size.iter().product()
    }

    pub(super) fn wave_count(&self) -> u32 {
        self.invocations().div_ceil(self.lanes as u32)
    }

    pub(super) fn waves(&self, workgroup: u32) -> impl Iterator<Item = Position<'_>> {
        (0..self.wave_count()).map(move |wave| Position { grid: self, workgroup, wave })
    }
}

/// Where one wave stands in the grid.
#[derive(Clone, Copy)]
pub(super) struct Position<'a> {
    pub(super) grid: &'a Grid,
    pub(super) workgroup: u32,
    pub(super) wave: u32,
}

impl Position<'_> {
    pub(super) fn live_lanes(self) -> u64 {
        let remaining = self.grid.invocations() - self.local_index(0);
        crate::eval::mask(remaining.min(self.grid.lanes as u32) as u8)
    }

    pub(super) fn local_index(self, lane: usize) -> u32 {
        self.wave * self.grid.lanes as u32 + lane as u32
    }

    pub(super) fn local_id(self, lane: usize) -> [u32; 3] {
        let (index, [x, y, _]) = (self.local_index(lane), self.grid.workgroup_size);
        [index % x, index / x % y, index / x / y]
    }

    pub(super) fn wave_info(self) -> u32 {
        self.grid.wave_count()
            | self.wave << if self.grid.chip.gfx >= Gfx::Gfx10_3 { 20 } else { 6 }
    }

    /// What GFX12 puts into a trap handler's register as the wave starts.
    pub(super) fn trap_register(self, index: u16) -> Option<u32> {
        match index {
            // The workgroup's y and z.
            7 => Some(0),
            8 => Some(self.wave << 25),
            9 => Some(self.workgroup),
            _ => None,
        }
    }

    /// The components of a driver's argument.
    pub(super) fn argument(self, index: u32, lane: usize) -> Result<[u32; 3], Error> {
        let Some(&(_, kind)) = self.grid.arguments.iter().find(|(given, _)| *given == index) else {
            return Err(Error::new(format!(
                "say what argument {index} holds, with `--arg {index}=KIND`"
            )));
        };
        let [x, y, z] = self.local_id(lane);
        Ok(match kind {
            Argument::DescriptorSet => {
                [memory::DESCRIPTORS as u32, (memory::DESCRIPTORS >> 32) as u32, 0]
            }
            Argument::WorkgroupId => [self.workgroup, 0, 0],
            Argument::WaveInfo => [self.wave_info(), 0, 0],
            Argument::LocalId if self.grid.chip.gfx >= Gfx::Gfx11 => [x | y << 10 | z << 20, 0, 0],
            Argument::LocalId => [x, y, z],
        })
    }
}

/// The lanes of a mask, from the lowest.
pub(super) fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
