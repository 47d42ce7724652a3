//! What to run a compute shader on, and how many workgroups of it.

use amd_isa::{Gfx, Machine};
use ir_syntax::ir::{Shader, Stage};
use world::{Argument, Convention, Grid};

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

    pub(super) fn grid(&self, shader: &Shader) -> Result<(Grid, Machine), Error> {
        if !matches!(shader.header.stage, None | Some(Stage::Compute | Stage::Kernel)) {
            return Err(Error::new("only a compute shader can be run"));
        }
        let (workgroup_size, machine) = (workgroup_size(shader)?, self.options.machine(shader)?);
        let convention = Convention { arguments: self.arguments.clone(), ..convention(machine) };
        Ok((
            Grid { lanes: machine.wave.into(), groups: self.groups, workgroup_size, convention },
            machine,
        ))
    }
}

pub(crate) fn workgroup_size(shader: &Shader) -> Result<[u32; 3], Error> {
    let size = shader.header.workgroup_size.unwrap_or([1; 3]);
    match size.into_iter().fold(1, u32::saturating_mul) {
        1..=MAX_WORKGROUP_SIZE => Ok(size),
        _ => {
            Err(Error::new(format!("a workgroup must have 1 to {MAX_WORKGROUP_SIZE} invocations")))
        }
    }
}

/// Stated here again, so that a wrong capability in the compiler shows as a wrong result.
pub(crate) fn convention(machine: Machine) -> Convention {
    Convention {
        arguments: Vec::new(),
        wave_index_shift: if machine.gfx() >= Gfx::Gfx10_3 { 20 } else { 6 },
        packs_local_id: machine.gfx() >= Gfx::Gfx11,
    }
}
