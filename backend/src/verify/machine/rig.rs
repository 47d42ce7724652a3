//! A shader and its code, set up so that either can be run in a world.

use std::cell::Cell;

use amd::abi::Input;
use amd_isa::emulator::{self, Launch, Products, Supplier, Watch};
use amd_isa::{Arg, Op, Reg};
use ir_syntax::ir::{InstrKind, Stage};
use ir_syntax::ops::Intrinsic;
use nir::interpreter::amd::{ArgumentId, Hardware};
use nir::interpreter::{self, Observer, Options, Prepared, Report};
use world::device::{Descriptors, Device};
use world::memory::SHARED_BYTES;
use world::{Grid, Position, World};

use super::code::Code;
use crate::Error;
use crate::run::{dispatch, inputs};

/// The steps that the code may take for each that its NIR has taken.
const STEPS_PER_LINE: u64 = 24;

pub(super) struct Rig<'a> {
    pub(super) form: &'a Prepared<'a>,
    pub(super) code: Code,
    pub(super) grid: Grid,
    /// The instructions that all runs so far have taken, counted for each lane.
    pub(super) work: Cell<u64>,
    pub(super) hardware: Hardware,
    descriptors: Descriptors,
    poll: &'a dyn Fn(),
}

/// What a run has besides its world.
#[derive(Clone, Copy)]
pub(super) struct Conditions {
    pub(super) helpers: u64,
    /// For the NIR.
    pub(super) step_limit: u32,
    pub(super) float_mode: u32,
    /// Races and branches on undefined values take their course as if they were defined. The code
    /// need not follow, so such a run can show agreement, but never a difference.
    pub(super) is_literal: bool,
}

impl<'a> Rig<'a> {
    pub(super) fn new(
        form: &'a Prepared<'a>,
        code: Code,
        poll: &'a dyn Fn(),
    ) -> Result<Self, Error> {
        use Intrinsic::*;
        let (shader, machine) = (form.shader, code.program.machine);
        let has = |wanted: &[Intrinsic]| {
            let is_wanted =
                |kind| matches!(kind, &InstrKind::Intrinsic(op, _) if wanted.contains(&op));
            shader.instrs.iter().any(|instr| is_wanted(&instr.kind))
        };
        let discards = has(&[discard, demote, terminate, discard_if, demote_if, terminate_if]);
        if discards && code.program.steps.iter().all(|step| step.inst.op != Op::exp) {
            return Err(Error::new("the code leaves its exports to a part that is compiled apart"));
        }
        let workgroup_size = match form.stage {
            Stage::Compute | Stage::Kernel | Stage::Task => dispatch::workgroup_size(shader)?,
            // Every lane of its waves runs, to export.
            Stage::Mesh => {
                let invocations = dispatch::workgroup_size(shader)?.into_iter().product::<u32>();
                [invocations.next_multiple_of(machine.wave.into()), 1, 1]
            }
            _ => [machine.wave.into(), 1, 1],
        };
        let groups = 1 + u32::from(has(&[load_workgroup_id, load_global_invocation_id]));
        let convention = dispatch::convention(machine);
        let hardware = Hardware::new(form, code.abi.clone(), convention.packs_local_id);
        let grid = Grid { lanes: machine.wave.into(), groups, workgroup_size, convention };
        let (work, descriptors) = Default::default();
        Ok(Rig { form, code, grid, work, hardware, descriptors, poll })
    }

    fn count(&self, steps: u64) {
        let width = self.grid.invocations().min(self.grid.lanes as u32);
        self.work.set(self.work.get() + (steps + 16) * u64::from(width));
    }

    pub(super) fn interpret(
        &self,
        world: &mut dyn World,
        conditions: Conditions,
        noise: Option<u64>,
        observer: Option<Observer>,
    ) -> Result<Report, Error> {
        (self.poll)();
        let options = Options {
            step_limit: conditions.step_limit,
            helpers: conditions.helpers,
            runs_dead_code: false,
            special_floats_are_undefined: true,
            races_are_undefined: !conditions.is_literal,
            noise,
            observer,
            hardware: Some(&self.hardware),
            poll: self.poll,
        };
        let mut device = Device { descriptors: &self.descriptors, world };
        let report = interpreter::run(self.form, &self.grid, &mut device, &options);
        self.count(match &report {
            Ok(report) => report.steps,
            Err(error) if interpreter::is_endless(error) => conditions.step_limit.into(),
            Err(_) => self.form.shader.instrs.len() as u64,
        });
        report
    }

    /// `report` is of the NIR's run on the same inputs, which has to come first.
    pub(super) fn emulate(
        &self,
        world: &mut dyn World,
        conditions: Conditions,
        report: &Report,
        rounded_products: Option<&Products>,
        watch: Option<Watch>,
    ) -> Result<(), Error> {
        let traps = self.hardware.arguments.iter().filter_map(|argument| match argument.id {
            ArgumentId::Trap(index @ ..16) => {
                let supplier: Supplier =
                    Box::new(|world, at, lane, _| self.argument(argument.id, world, at, lane));
                Some((Arg::reg(Reg::TTMP0.offset(index as u16), 1), supplier))
            }
            _ => None,
        });
        let inputs = self.code.inputs.iter().map(|&(input, registers)| {
            let supplier: Supplier = Box::new(move |world, at, lane, offset| {
                self.supply(input, world, at, lane, offset)
            });
            (registers, supplier)
        });
        let launch = Launch {
            inputs: inputs.chain(traps).collect(),
            first_shared_vgpr: self.code.first_shared_vgpr,
            shared_bytes: SHARED_BYTES,
            clears_shared: true,
            scratch_bytes_per_lane: self.code.scratch_bytes,
            float_mode: conditions.float_mode,
            helpers: conditions.helpers,
            step_limit: (STEPS_PER_LINE * report.steps + 10_000).try_into().unwrap_or(u32::MAX),
            rounded_products,
            watch,
            poll: self.poll,
        };
        self.count(report.steps);
        let mut device = Device { descriptors: &self.descriptors, world };
        Ok(emulator::dispatch(&self.code.program, &launch, &self.grid, &mut device)?)
    }

    fn argument(
        &self,
        id: ArgumentId,
        world: &dyn World,
        at: Position,
        lane: usize,
    ) -> Result<u128, world::Error> {
        words(4, |component| self.hardware.argument(id, component, at, lane, world))
    }

    fn supply(
        &self,
        input: Input,
        world: &dyn World,
        at: Position,
        lane: usize,
        scratch_offset: u64,
    ) -> Result<u128, world::Error> {
        let has_workgroup = matches!(self.form.stage, Stage::Compute | Stage::Kernel | Stage::Task);
        match input {
            Input::ScalarArg(index) => self.argument(ArgumentId::Scalar(index), world, at, lane),
            Input::VectorArg(index) => self.argument(ArgumentId::Vector(index), world, at, lane),
            Input::Table(table) => Ok(table.address().into()),
            Input::PrimitiveMask => Ok(0),
            // Wave 9, which has to wait for wave 5.
            Input::Overlap => Ok(1 << 31 | 5 << 16 | 9),
            Input::WaveInfo if !has_workgroup => {
                Ok((at.wave << 24 | at.grid.wave_count() << 28).into())
            }
            Input::Barycentric(op, is_linear) => words(2, |component| {
                Ok(Hardware::barycentric(op, is_linear, component, (at, lane), world)?.bits as u32)
            }),
            Input::SystemValue(op, component) => words(1, |_| {
                let value =
                    Hardware::system_value(self.form, op, component.into(), (at, lane), world);
                Ok(value?.bits as u32)
            }),
            _ => inputs::value(input, at, lane, scratch_offset),
        }
    }
}

/// The first word is the lowest.
fn words(count: usize, word: impl Fn(usize) -> Result<u32, Error>) -> Result<u128, world::Error> {
    let placed = (0..count).map(|index| Ok(u128::from(word(index)?) << (32 * index)));
    placed.sum::<Result<u128, Error>>().map_err(|error| world::Error::new(error.message))
}
