//! Runs NIR a subgroup at a time. All active lanes take each instruction together, and lanes that
//! part at an `if` or leave a loop early meet again behind it.

mod alu;
mod control;
mod graphics;
mod memory;
mod operands;
mod subgroup;
mod system_values;
mod variables;

use std::cell::OnceCell;

use ir_syntax::decode::Indices;
use ir_syntax::ir::{BlockId, InstrId, InstrKind, Shader};
use ir_syntax::ops::{IndexKind, Intrinsic};
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use world::memory::SHARED_BYTES;
use world::{Grid, Position, World};

use super::invocation::Outputs;
use crate::{Callees, Error, FloatControls};
use control::{Frame, Pause};
use operands::{Lanes, RegisterKey, Sources, Vector};

pub use graphics::kind;

/// Instructions that the subgroups of a workgroup may take between them.
const STEP_LIMIT: u32 = 4_000_000;
const INVOCATION_STEP_LIMIT: u32 = 100_000;

type Result<T> = std::result::Result<T, Error>;

pub fn dispatch(shader: &Shader, grid: &Grid, world: &mut dyn World) -> Result<()> {
    for id in 0..grid.groups {
        let mut workgroup = Workgroup::new(world, STEP_LIMIT);
        let mut running =
            grid.waves(id).map(|at| Subgroup::new(shader, at)).collect::<Result<Vec<_>>>()?;
        while !running.is_empty() {
            for mut subgroup in std::mem::take(&mut running) {
                if subgroup.resume(&mut workgroup)? == Pause::Barrier {
                    running.push(subgroup);
                }
            }
        }
    }
    Ok(())
}

pub(super) fn invocation(shader: &Shader, world: &mut dyn World) -> Result<Outputs> {
    let grid = Grid::single_invocation();
    let mut workgroup = Workgroup::new(world, INVOCATION_STEP_LIMIT);
    let mut subgroup = Subgroup::new(shader, Position { grid: &grid, workgroup: 0, wave: 0 })?;
    while subgroup.resume(&mut workgroup)? == Pause::Barrier {}
    if workgroup.discarded {
        return Ok(Outputs { discarded: true, values: Vec::new() });
    }
    let mut values: Vec<_> = workgroup.outputs.into_values().collect();
    values.extend(workgroup.variables.outputs(shader));
    Ok(Outputs { discarded: false, values })
}

/// What the subgroups of a workgroup share.
struct Workgroup<'w> {
    world: &'w mut dyn World,
    shared: Vec<u8>,
    variables: variables::Variables,
    steps_left: u32,
    outputs: graphics::Written,
    discarded: bool,
}

impl<'w> Workgroup<'w> {
    fn new(world: &'w mut dyn World, steps_left: u32) -> Self {
        let (shared, variables, outputs) =
            (vec![0; SHARED_BYTES], Default::default(), Default::default());
        Workgroup { world, shared, variables, steps_left, outputs, discarded: false }
    }
}

struct Subgroup<'a> {
    shader: &'a Shader,
    position: Position<'a>,
    float_controls: FloatControls,
    callees: Callees,
    active: u64,
    stack: Vec<Frame<'a>>,
    /// The block that each lane ran last, which picks the sources of phis.
    came_from: [Option<BlockId>; 64],
    values: Vec<Option<Lanes>>,
    registers: FxHashMap<RegisterKey, Lanes>,
    scratch: Vec<Vec<u8>>,
}

impl<'a> Subgroup<'a> {
    fn new(shader: &'a Shader, position: Position<'a>) -> Result<Self> {
        let entry =
            shader.entrypoint().ok_or_else(|| Error::new("the shader has no function to run"))?;
        let mut subgroup = Subgroup {
            shader,
            position,
            float_controls: FloatControls::of(shader),
            callees: Callees::new(shader),
            active: position.live_lanes(),
            stack: Vec::new(),
            came_from: [None; 64],
            values: vec![None; shader.values.len()],
            registers: FxHashMap::default(),
            scratch: vec![Vec::new(); position.grid.lanes],
        };
        subgroup.enter(&shader[entry], Vec::new())?;
        Ok(subgroup)
    }

    /// Runs an instruction that does not steer control flow.
    fn execute(&mut self, id: InstrId, workgroup: &mut Workgroup) -> Result<()> {
        let shader = self.shader;
        let sources = self.sources(id)?;
        match &shader[id].kind {
            InstrKind::Alu(alu) => self.alu(id, alu, &sources),
            InstrKind::Const(bits) => self.define(id, |_| Ok(Vector::from_slice(&shader[*bits]))),
            InstrKind::Undef => self.define(id, |_| Ok(smallvec![])),
            InstrKind::Deref(deref) => self.deref(id, deref, &sources, workgroup),
            InstrKind::Tex(tex) => self.texture(id, tex, &sources, workgroup),
            &InstrKind::Intrinsic(op, _) => self
                .intrinsic(&Call { shader, id, op, sources, indices: OnceCell::new() }, workgroup),
            InstrKind::Unknown { name, .. } => Err(cannot_run(&shader[*name])),
            _ => Err(Error::new("this line cannot be run")),
        }
    }

    fn intrinsic(&mut self, call: &Call, workgroup: &mut Workgroup) -> Result<()> {
        let done = (self.register_access(call))
            .or_else(|| self.graphics(call, workgroup))
            .or_else(|| self.memory_access(call, workgroup))
            .or_else(|| self.variable_access(call, workgroup))
            .or_else(|| self.subgroup_operation(call))
            .or_else(|| self.system_value(call, workgroup));
        done.unwrap_or_else(|| Err(cannot_run(call.op.name())))
    }
}

fn cannot_run(name: &str) -> Error {
    Error::new(format!("the interpreter cannot run `{name}`"))
}

/// An intrinsic with the values of its sources.
struct Call<'a> {
    shader: &'a Shader,
    id: InstrId,
    op: Intrinsic,
    sources: Sources,
    indices: OnceCell<Indices>,
}

impl<'a> Call<'a> {
    fn number(&self, kind: IndexKind) -> Option<i64> {
        self.shader.intrinsic_index(self.id, kind)?.number
    }

    /// An index that counts as zero where a release does not have it.
    fn index(&self, kind: IndexKind) -> u64 {
        self.number(kind).unwrap_or(0) as u64
    }

    fn indices(&self) -> &Indices {
        self.indices.get_or_init(|| Indices::of(self.shader, self.id))
    }

    /// The components of source `value` that a store writes.
    fn written(&self, value: usize) -> impl Iterator<Item = usize> + use<> {
        let mask = self.number(IndexKind::write_mask).unwrap_or(-1);
        (0..self.sources.shape(value).components)
            .filter(move |component| mask >> component & 1 == 1)
    }
}
