//! Executes GCN and RDNA machine code a wave at a time.

mod alu;
mod buffer;
pub(crate) mod counters;
mod effect;
mod export;
mod formats;
mod image;
mod interpolate;
mod lanes;
mod matrix;
mod memory;
mod operations;
mod rays;
mod scalar;
#[cfg(test)]
mod tests;
mod transfer;
mod vector;
mod wave;

use world::memory::{CODE, SCRATCH};
use world::{Error, Grid, Position, World, lanes_of};

use super::program::Program;
use crate::{Arg, Format, Gfx, Inst, Op, Reg};
use alu::Mode;
use counters::Queue;
use effect::Effect;
use wave::{Wave, garbage};

type Result<T> = std::result::Result<T, Error>;

/// The words that a lane finds in some registers, the first lowest, given the wave's scratch
/// offset.
pub type Supplier<'a> = Box<dyn Fn(&dyn World, Position, usize, u64) -> Result<u128> + 'a>;

/// The magnitudes of some products, as the bits of an `f64`.
pub type Products = rustc_hash::FxHashSet<u64>;

/// Is told a step, the words of its sources and those of its results.
pub type Observer<'a> = &'a dyn Fn(usize, &[u32], &[u32]);

/// Follows one invocation.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub invocation: u32,
    pub observer: Observer<'a>,
}

/// What a driver would set up around the code.
pub struct Launch<'a> {
    pub inputs: Vec<(Arg, Supplier<'a>)>,
    pub first_shared_vgpr: Option<Reg>,
    pub shared_bytes: usize,
    /// LDS starts as zeros rather than as garbage.
    pub clears_shared: bool,
    pub scratch_bytes_per_lane: usize,
    /// The `MODE` register.
    pub float_mode: u32,
    /// The lanes of each wave that start with their inputs, but outside `exec`.
    pub helpers: u64,
    /// Instructions that the waves of a workgroup may take between them.
    pub step_limit: u32,
    /// A fused multiply-add rounds these products first, which the hardware would not. That shows
    /// whether fusing alone has changed a result.
    pub rounded_products: Option<&'a Products>,
    pub watch: Option<Watch<'a>>,
    /// Called now and then, and may unwind to cancel the run.
    pub poll: &'a dyn Fn(),
}

impl Default for Launch<'_> {
    fn default() -> Self {
        Launch {
            inputs: Vec::new(),
            first_shared_vgpr: None,
            shared_bytes: 0,
            clears_shared: false,
            scratch_bytes_per_lane: 0,
            float_mode: 0,
            helpers: 0,
            step_limit: 4_000_000,
            rounded_products: None,
            watch: None,
            poll: &|| (),
        }
    }
}

impl Launch<'_> {
    fn scratch_bytes_per_wave(&self, grid: &Grid) -> usize {
        self.scratch_bytes_per_lane.next_multiple_of(4) * grid.lanes
    }

    fn wave(&self, program: &Program, at: Position, world: &dyn World) -> Result<Wave> {
        let size = self.scratch_bytes_per_wave(at.grid) as u64;
        let offset = size * u64::from(at.wave);
        let mode = Mode(self.float_mode);
        let mut wave = Wave::new(
            program.machine,
            at.live_lanes() & !self.helpers,
            mode,
            SCRATCH + offset..SCRATCH + offset + size,
        );
        wave.first_shared_vgpr = self.first_shared_vgpr.unwrap_or(wave.first_shared_vgpr);
        wave.first_invocation =
            at.workgroup.wrapping_mul(at.grid.invocations()) + at.local_index(0);
        for index in (0..16).filter(|_| program.machine.gfx() >= Gfx::Gfx12) {
            if let Some(value) = at.trap_register(index) {
                wave.write(Arg::reg(Reg::TTMP0.offset(index), 1), 0, value.into());
            }
        }
        for &(registers, ref supply) in &self.inputs {
            for lane in lanes_of(if registers.is_vgpr() { at.live_lanes() } else { 1 }) {
                wave.write(registers, lane, supply(world, at, lane, offset)?);
            }
        }
        Ok(wave)
    }
}

struct Workgroup<'w> {
    world: &'w mut dyn World,
    /// With the constant data behind it.
    code: &'w [u8],
    scratch: &'w mut [u8],
    lds: Vec<u8>,
    steps_taken: u32,
    launch: &'w Launch<'w>,
}

#[derive(PartialEq, Eq)]
enum Flow {
    Running,
    Barrier,
    Finished,
}

pub fn dispatch(
    program: &Program,
    launch: &Launch,
    grid: &Grid,
    world: &mut dyn World,
) -> Result<()> {
    let effects: Vec<_> =
        program.steps.iter().map(|step| Effect::of(&step.inst, program.machine.chip)).collect();
    let filler = |bytes: usize| {
        (0..bytes.div_ceil(4)).flat_map(|word| garbage(word).to_le_bytes()).collect()
    };
    let mut scratch: Vec<u8> =
        filler(launch.scratch_bytes_per_wave(grid) * grid.wave_count() as usize);
    for id in 0..grid.groups {
        let mut running =
            grid.waves(id).map(|at| launch.wave(program, at, world)).collect::<Result<Vec<_>>>()?;
        let mut workgroup = Workgroup {
            world,
            code: &program.bytes,
            scratch: &mut scratch,
            lds: match launch.clears_shared {
                true => vec![0; launch.shared_bytes],
                false => filler(launch.shared_bytes),
            },
            steps_taken: 0,
            launch,
        };
        while !running.is_empty() {
            for mut wave in std::mem::take(&mut running) {
                if wave.resume(program, &effects, &mut workgroup)? == Flow::Barrier {
                    running.push(wave);
                }
            }
        }
    }
    Ok(())
}

impl Wave {
    fn resume(
        &mut self,
        program: &Program,
        effects: &[Option<Effect>],
        workgroup: &mut Workgroup,
    ) -> Result<Flow> {
        loop {
            let index = self.next;
            let effect = effects.get(index).ok_or_else(|| program.fell_off())?;
            self.next += 1;
            match self.step(program, index, effect.as_ref(), workgroup) {
                Ok(Flow::Running) => {}
                Err(error) => return Err(program.error_at(index, &error.message)),
                paused => return paused,
            }
        }
    }

    fn step(
        &mut self,
        program: &Program,
        index: usize,
        effect: Option<&Effect>,
        workgroup: &mut Workgroup,
    ) -> Result<Flow> {
        let (inst, gfx, exec) = (&program.steps[index].inst, self.machine.gfx(), self.exec());
        workgroup.steps_taken += 1;
        if workgroup.steps_taken >= workgroup.launch.step_limit {
            return Err(Error::new("the shader does not seem to end"));
        }
        if inst.op.family() == Format::Vinterp {
            self.counters.wait(Queue::Export, inst.fields.wait.into());
        }
        if let Some(reg) = self.counters.conflict(inst, gfx, exec) {
            return Err(Error::new(format!(
                "{reg:?} is used before the memory access that has it was waited for"
            )));
        }
        let watched = workgroup.launch.watch.and_then(|watch| {
            let lane = watch.invocation.wrapping_sub(self.first_invocation) as usize;
            let takes_part =
                lane < self.lanes() && (exec >> lane & 1 == 1 || !inst.op.reads_exec());
            takes_part
                .then(|| (watch, lane, self.words(inst.halves().flat_map(|it| &it.srcs), lane)))
        });
        let products = workgroup.launch.rounded_products;
        match effect.ok_or_else(|| Error::new("the emulator cannot run this instruction"))? {
            Effect::Scalar(alu, scc) => self.scalar_alu(inst, alu, *scc, products),
            Effect::Vector(first, second) => {
                let results = self.compute(inst, first, products);
                if let (Some(half), Some(alu)) = (&inst.dual, second) {
                    self.commit(half, &self.compute(half, alu, products));
                }
                self.commit(inst, &results);
            }
            Effect::Exchange => self.exchange(inst),
            Effect::RelativeMove => self.relative_move(inst),
            Effect::HardwareRegister => self.hardware_register(inst),
            Effect::Memory(transfer) => self.access(inst, transfer, workgroup)?,
            Effect::Image(op) => self.image(inst, *op, workgroup.world)?,
            Effect::Interpolate => self.interpolate(inst, workgroup.world)?,
            Effect::Matrix => self.multiply_matrices(inst),
            Effect::Ray => self.intersect_ray(inst)?,
            Effect::TraversalStack => self.step_traversal_stack(inst),
            Effect::Export => self.export(inst, workgroup.world)?,
            Effect::Message => self.send_message(inst, workgroup.world)?,
            Effect::Wait(limits) => {
                limits.iter().for_each(|&(queue, allowed)| self.counters.wait(queue, allowed))
            }
            Effect::Control => return self.control(program, index, workgroup),
        }
        self.counters.issue(inst, gfx, exec);
        if let Some((watch, lane, sources)) = watched {
            let results = self.words(inst.halves().flat_map(|half| &half.defs), lane);
            (watch.observer)(index, &sources, &results);
        }
        Ok(Flow::Running)
    }

    fn control(
        &mut self,
        program: &Program,
        index: usize,
        workgroup: &mut Workgroup,
    ) -> Result<Flow> {
        (workgroup.launch.poll)();
        use Op::*;
        let step = &program.steps[index];
        let (inst, after) = (&step.inst, CODE + step.end as u64);
        let lost = || Error::new("the jump does not land on an instruction");
        match inst.op {
            s_endpgm => return self.hand_over_pixels(workgroup.world).map(|()| Flow::Finished),
            s_barrier | s_barrier_wait => return Ok(Flow::Barrier),
            s_trap | s_code_end | s_sendmsghalt => return Err(Error::new("the wave stops here")),
            s_sleep => {
                // Meanwhile, one more of the waves that this one may wait for has left.
                let next = (self.word(Reg::POPS_EXITING_WAVE_ID, 0).wrapping_add(1)) & 0x3ff;
                self.set_word(Reg::POPS_EXITING_WAVE_ID, 0, next);
            }
            s_round_mode => self.set_mode(0x0f, inst.fields.imm.into()),
            s_denorm_mode => self.set_mode(0xf0, u32::from(inst.fields.imm) << 4),
            s_memtime | s_memrealtime | s_sendmsg_rtn_b32 | s_sendmsg_rtn_b64 => {
                self.set_scalar(inst.defs[0], workgroup.steps_taken.into());
            }
            s_getpc_b64 => self.set_scalar(inst.defs[0], after),
            s_setpc_b64 | s_swappc_b64 => {
                let offset = self.number(inst.srcs[0], 0).wrapping_sub(CODE);
                self.next = program.index_at(offset as usize).ok_or_else(lost)?;
                inst.defs.iter().for_each(|&link| self.set_scalar(link, after));
            }
            _ if self.takes_branch(inst) => self.next = program.target(index).ok_or_else(lost)?,
            _ => {}
        }
        Ok(Flow::Running)
    }

    fn takes_branch(&self, inst: &Inst) -> bool {
        match inst.op {
            Op::s_branch => true,
            Op::s_cbranch_scc0 => !self.scc(),
            Op::s_cbranch_scc1 => self.scc(),
            Op::s_cbranch_vccz => self.lane_mask(Reg::VCC) == 0,
            Op::s_cbranch_vccnz => self.lane_mask(Reg::VCC) != 0,
            Op::s_cbranch_execz => self.exec() == 0,
            Op::s_cbranch_execnz => self.exec() != 0,
            _ => false,
        }
    }
}
