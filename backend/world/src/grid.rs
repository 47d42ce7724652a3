//! The workgroups of a run, and what each of their waves is told.

use std::str::FromStr;

use crate::{Error, mask, memory};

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

/// How a driver tells a wave where it is.
#[derive(Clone, Debug, Default)]
pub struct Convention {
    /// What each index of a driver's arguments holds.
    pub arguments: Vec<(u32, Argument)>,
    /// Where [`Argument::WaveInfo`] has the wave's index.
    pub wave_index_shift: u32,
    /// The three local ids share one register, ten bits each.
    pub packs_local_id: bool,
}

pub struct Grid {
    pub lanes: usize,
    pub groups: u32,
    pub workgroup_size: [u32; 3],
    pub convention: Convention,
}

impl Grid {
    pub fn single_invocation() -> Self {
        Grid { lanes: 64, groups: 1, workgroup_size: [1; 3], convention: Convention::default() }
    }

    pub fn invocations(&self) -> u32 {
        self.workgroup_size.iter().product()
    }

    pub fn wave_count(&self) -> u32 {
        self.invocations().div_ceil(self.lanes as u32)
    }

    pub fn waves(&self, workgroup: u32) -> impl Iterator<Item = Position<'_>> {
        (0..self.wave_count()).map(move |wave| Position { grid: self, workgroup, wave })
    }
}

/// Where one wave stands in the grid.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub grid: &'a Grid,
    pub workgroup: u32,
    pub wave: u32,
}

impl Position<'_> {
    pub fn live_lanes(self) -> u64 {
        let remaining = self.grid.invocations() - self.local_index(0);
        mask(remaining.min(self.grid.lanes as u32) as u8)
    }

    pub fn local_index(self, lane: usize) -> u32 {
        self.wave * self.grid.lanes as u32 + lane as u32
    }

    pub fn local_id(self, lane: usize) -> [u32; 3] {
        let (index, [x, y, _]) = (self.local_index(lane), self.grid.workgroup_size);
        [index % x, index / x % y, index / x / y]
    }

    pub fn wave_info(self) -> u32 {
        self.grid.wave_count() | self.wave << self.grid.convention.wave_index_shift
    }

    /// What GFX12 puts into a trap handler's register as the wave starts.
    pub fn trap_register(self, index: u16) -> Option<u32> {
        match index {
            // The workgroup's y and z.
            7 => Some(0),
            8 => Some(self.wave << 25),
            9 => Some(self.workgroup),
            _ => None,
        }
    }

    /// The components of a driver's argument.
    pub fn argument(self, index: u32, lane: usize) -> Result<[u32; 3], Error> {
        let Some(&(_, kind)) =
            self.grid.convention.arguments.iter().find(|(given, _)| *given == index)
        else {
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
            Argument::LocalId if self.grid.convention.packs_local_id => {
                [x | y << 10 | z << 20, 0, 0]
            }
            Argument::LocalId => [x, y, z],
        })
    }
}
