//! Runs NIR a subgroup at a time. All active lanes take each instruction together, and lanes that
//! part at an `if` or leave a loop early meet again behind it.
//!
//! Each component carries a mark where NIR leaves it undefined. The run goes on with some value.

mod access;
mod alu;
pub mod amd;
mod control;
mod images;
mod interface;
mod latitude;
mod memory;
mod operands;
mod paths;
mod prepared;
mod registers;
mod subgroup;
mod system_values;
mod textures;
mod usage;
mod variables;
mod varyings;

use std::collections::BTreeSet;

use ir_syntax::decode::Indices;
use ir_syntax::ir::{BlockId, InstrId, InstrKind, Shader};
use ir_syntax::ops::{BaseType, IndexKind, Intrinsic};
use world::{Datum, Grid, Kind, Position, World, lanes_of};

use crate::{Error, FloatControls};
use control::{Frame, Pause};
use latitude::Noise;
use operands::{Lanes, Sources};

pub use control::is_endless;
pub use interface::{Direction, printed_location};
pub use paths::Home;
pub use prepared::Prepared;
pub use varyings::SLOPE;

type Result<T> = std::result::Result<T, Error>;

/// Sees each result of an invocation before it is kept, and may change it. It is also shown what
/// a store writes and what an `if` tests.
pub type Observer<'a> = &'a dyn Fn(InstrId, u32, &mut [Datum]);

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// Instructions that the subgroups of a workgroup may take between them.
    pub step_limit: u32,
    /// The lanes of each subgroup that start as helpers.
    pub helpers: u64,
    /// Also runs what no effect depends on.
    pub runs_dead_code: bool,
    /// An infinity or a NaN makes the result of an operation undefined unless that preserves them.
    /// Without this only an overflow does.
    pub special_floats_are_undefined: bool,
    /// So is memory that another invocation has written since the last barrier.
    pub races_are_undefined: bool,
    /// Seeds other choices wherever NIR leaves floats some latitude.
    pub noise: Option<u64>,
    pub observer: Option<Observer<'a>>,
    /// Runs the shader as AMD's hardware would, in a world with descriptors.
    pub hardware: Option<&'a amd::Hardware>,
    /// Called now and then, and may unwind to cancel the run.
    pub poll: &'a dyn Fn(),
}

impl Default for Options<'_> {
    fn default() -> Self {
        Options {
            step_limit: 4_000_000,
            helpers: 0,
            runs_dead_code: true,
            special_floats_are_undefined: false,
            races_are_undefined: false,
            noise: None,
            observer: None,
            hardware: None,
            poll: &|| (),
        }
    }
}

/// How a run went. Invocations are numbered through all workgroups.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub steps: u64,
    /// By block.
    pub reached: Vec<bool>,
    /// Those that branched on an undefined value or stored through one, and so may do anything.
    pub lost: BTreeSet<u32>,
    /// Where one of them did.
    pub first_loss: Option<InstrId>,
    pub discarded: BTreeSet<u32>,
    /// A float that need not keep infinities became one.
    pub has_overflowed: bool,
}

pub fn dispatch(shader: &Shader, grid: &Grid, world: &mut dyn World) -> Result<()> {
    run(&Prepared::new(shader), grid, world, &Options::default()).map(drop)
}

/// Runs a shader of any stage. Fragments come in quads of four neighbouring lanes.
pub fn run(
    prepared: &Prepared,
    grid: &Grid,
    world: &mut dyn World,
    options: &Options,
) -> Result<Report> {
    let reached = vec![false; prepared.shader.blocks.len()];
    let mut report = Report { reached, ..Report::default() };
    for id in 0..grid.groups {
        let mut workgroup = Workgroup::new(world, &mut report, options.step_limit);
        // Drivers read words of which they have written only a part, and mask the rest away.
        if options.hardware.is_some() {
            workgroup.memory.clear_shared();
        }
        let start = |at| Subgroup::new(prepared, at, options);
        let mut running = grid.waves(id).map(start).collect::<Result<Vec<_>>>()?;
        while !running.is_empty() {
            for mut subgroup in std::mem::take(&mut running) {
                match subgroup.resume(&mut workgroup)? {
                    Pause::Barrier => running.push(subgroup),
                    Pause::Finished => subgroup.report_to(workgroup.report),
                }
            }
        }
        workgroup.hand_over_outputs(prepared)?;
        let steps = options.step_limit - workgroup.steps_left;
        report.steps += u64::from(steps);
    }
    Ok(report)
}

pub fn kind(ty: BaseType) -> Kind {
    match ty {
        BaseType::Float => Kind::Float,
        BaseType::Bool => Kind::Boolean,
        BaseType::Int | BaseType::Uint => Kind::Integer,
    }
}

/// What the subgroups of a workgroup share.
struct Workgroup<'w> {
    world: &'w mut dyn World,
    report: &'w mut Report,
    steps_left: u32,
    memory: access::Owned,
    paths: paths::Paths,
    outputs: varyings::Outputs,
}

impl<'w> Workgroup<'w> {
    fn new(world: &'w mut dyn World, report: &'w mut Report, steps_left: u32) -> Self {
        let (memory, paths, outputs) = Default::default();
        Workgroup { world, report, steps_left, memory, paths, outputs }
    }
}

struct Subgroup<'a> {
    shader: &'a Shader,
    prepared: &'a Prepared<'a>,
    options: &'a Options<'a>,
    position: Position<'a>,
    float_controls: FloatControls,
    noise: Option<Noise>,
    /// How many lanes have an invocation.
    width: usize,
    active: u64,
    /// These run for their neighbours' derivatives, and store nothing.
    helpers: u64,
    discarded: u64,
    lost: u64,
    first_loss: Option<InstrId>,
    /// The lanes in which a source of the current instruction is undefined.
    suspect: u64,
    has_overflowed: bool,
    barriers_passed: u32,
    stack: Vec<Frame<'a>>,
    /// The block that each lane ran last, which picks the sources of phis.
    came_from: [Option<BlockId>; 64],
    values: Vec<Option<Lanes>>,
    registers: registers::Registers,
    amd: amd::State,
}

impl<'a> Subgroup<'a> {
    fn new(prepared: &'a Prepared, position: Position<'a>, options: &'a Options) -> Result<Self> {
        let shader = prepared.shader;
        let entry =
            shader.entrypoint().ok_or_else(|| Error::new("the shader has no function to run"))?;
        let mut subgroup = Subgroup {
            shader,
            prepared,
            options,
            position,
            float_controls: prepared.float_controls,
            noise: options.noise.map(|seed| Noise::new(seed, position.wave)),
            width: position.live_lanes().count_ones() as usize,
            active: position.live_lanes(),
            helpers: options.helpers,
            discarded: 0,
            lost: 0,
            first_loss: None,
            suspect: 0,
            has_overflowed: false,
            barriers_passed: 0,
            stack: Vec::new(),
            came_from: [None; 64],
            values: vec![None; shader.values.len()],
            registers: Default::default(),
            amd: Default::default(),
        };
        subgroup.enter(&shader[entry], Vec::new())?;
        Ok(subgroup)
    }

    fn invocation(&self, lane: usize) -> u32 {
        invocation_at(self.position, lane)
    }

    /// Notes that these lanes have done something whose effect is undefined.
    fn lose(&mut self, lanes: u64) {
        self.lost |= lanes & self.active;
    }

    /// Notes the instruction that has just run, if it is the first to lose a lane.
    fn place_loss(&mut self, id: InstrId) {
        if self.lost != 0 {
            self.first_loss.get_or_insert(id);
        }
    }

    fn report_to(&self, report: &mut Report) {
        report.has_overflowed |= self.has_overflowed;
        report.first_loss = report.first_loss.or(self.first_loss);
        report.lost.extend(lanes_of(self.lost).map(|lane| self.invocation(lane)));
        report.discarded.extend(lanes_of(self.discarded).map(|lane| self.invocation(lane)));
    }

    /// Runs an instruction that does not steer control flow.
    fn execute(&mut self, id: InstrId, workgroup: &mut Workgroup) -> Result<()> {
        let shader = self.shader;
        let sources = self.sources(id)?;
        self.suspect = sources.undefined_lanes() | self.lost;
        match &shader[id].kind {
            InstrKind::Alu(alu) => self.alu(id, alu, &sources),
            InstrKind::Const(bits) => {
                self.define_each(id, |_, index| Ok(operands::component(&shader[*bits], index)))
            }
            InstrKind::Undef => self.define_data(id, |_, _| Ok(Datum::undefined(32))),
            InstrKind::Deref(deref) => self.deref(id, deref, &sources, workgroup),
            InstrKind::Tex(tex) => match self.options.hardware {
                Some(hardware) => self.amd_texture(hardware, id, tex, &sources, workgroup),
                None => self.texture(id, tex, &sources, workgroup),
            },
            &InstrKind::Intrinsic(op, _) => {
                let call = Call { shader, prepared: self.prepared, id, op, sources };
                self.show_stored(&call);
                self.intrinsic(&call, workgroup)
            }
            InstrKind::Unknown { name, .. } => Err(cannot_run(&shader[*name])),
            _ => Err(Error::new("this line cannot be run")),
        }
    }

    fn intrinsic(&mut self, call: &Call, workgroup: &mut Workgroup) -> Result<()> {
        if let Some(hardware) = self.options.hardware {
            return self.amd_intrinsic(hardware, call, workgroup);
        }
        let done = (self.variable_access(call, workgroup))
            .or_else(|| self.register_access(call))
            .or_else(|| self.varying_access(call, workgroup))
            .or_else(|| self.memory_access(call, workgroup))
            .or_else(|| self.image_access(call, workgroup))
            .or_else(|| self.subgroup_operation(call))
            .or_else(|| self.system_value(call, workgroup))
            .or_else(|| self.uninterpreted(call, workgroup));
        done.unwrap_or_else(|| Err(cannot_run(call.op.name())))
    }

    fn show_stored(&self, call: &Call) {
        if self.options.observer.is_some()
            && call.op.info().dest.is_none()
            && let Some(source) = call.op.source("value")
        {
            self.show(call.id, &call.sources, source);
        }
    }

    /// Lets the observer see a source of an instruction that has no result.
    fn show(&self, id: InstrId, sources: &Sources, source: usize) {
        let Some(observer) = self.options.observer else { return };
        for lane in lanes_of(self.active) {
            let components = 0..sources.shape(source).components;
            let mut data: Vec<_> = components.map(|at| sources.datum(source, lane, at)).collect();
            observer(id, self.invocation(lane), &mut data);
        }
    }
}

fn invocation_at(position: Position, lane: usize) -> u32 {
    position.workgroup.wrapping_mul(position.grid.invocations()) + position.local_index(lane)
}

fn cannot_run(name: &str) -> Error {
    Error::new(format!("the interpreter cannot run `{name}`"))
}

/// An intrinsic with the values of its sources.
struct Call<'a> {
    shader: &'a Shader,
    prepared: &'a Prepared<'a>,
    id: InstrId,
    op: Intrinsic,
    sources: Sources,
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
        self.prepared.indices(self.id)
    }

    /// The components of source `value` that a store writes.
    fn written(&self, value: usize) -> impl Iterator<Item = usize> + use<> {
        let mask = self.number(IndexKind::write_mask).unwrap_or(-1);
        (0..self.sources.shape(value).components)
            .filter(move |component| mask >> component & 1 == 1)
    }

    /// What a component of the result is, by the printed type or else by its uses.
    fn result_kind(&self, component: usize) -> Kind {
        let printed = self.shader.intrinsic_index(self.id, IndexKind::dest_type);
        match printed.and_then(|_| self.indices().dest_type) {
            Some(ty) => kind(ty.base),
            None => self.prepared.result_kind(self.id, component),
        }
    }
}
