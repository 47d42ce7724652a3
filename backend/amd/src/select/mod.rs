//! Instruction selection: lowered NIR to the machine IR, with the `exec` masks of divergent control
//! flow.
//!
//! An operation goes to the scalar unit when it has a scalar form and no operand is in a VGPR.
//! Vector instructions take any mix of registers and constants here; the optimiser makes them
//! legal. What it could not mend, such as an operand of the wrong size, is refused on its line.
//!
//! The design is that of ACO's instruction selection, except that `exec` is handled here and not in
//! a later pass.

mod alu;
mod arithmetic;
mod bytes;
mod calls;
mod emit;
mod encodable;
mod flow;
mod graphics;
mod inputs;
mod intrinsic;
mod matrix;
mod memory;
mod rays;
mod subgroup;
mod survey;
mod system_values;
mod values;

use std::collections::BTreeMap;

use amd_isa::{Gfx, Machine};
use ir_syntax::ir::{Shader, Stage};
use nir::{Operation, Origin};

use super::abi::Input;
use super::mir::{self, Class, Opcode, Operand, Temp, Traits};
use crate::FloatMode;

/// RADV's `maxComputeWorkGroupInvocations`.
const MAX_WORKGROUP_LANES: u32 = 1024;

/// Why a line cannot be compiled.
type Refusal = String;
type Selected<T = ()> = Result<T, Refusal>;

struct Selector<'a> {
    /// Only for the hints that lowering does not carry.
    shader: &'a Shader,
    nir: &'a nir::Program,
    machine: Machine,
    gfx: Gfx,
    poll: &'a dyn Fn(),
    /// Whether texture operations leave out the helper lanes that do not need their results.
    masks_helpers: bool,
    survey: survey::Survey,
    program: mir::Program,
    /// Where each NIR value is.
    held: Vec<values::Held>,
    inputs: BTreeMap<(Input, Class), Temp>,
    /// Runs before everything but [`Opcode::Start`].
    prologue: Vec<mir::Instr>,
    /// The first and the count of the whole-wave VGPRs that sequences work in.
    whole_wave_scratch: (u8, u8),
    flow: flow::Flow,
    calls: calls::Calls,
    outputs: graphics::Outputs,
    /// What new instructions answer for, and the flags that they inherit from it.
    origin: Origin,
    traits: Traits,
    unsupported: Vec<(Origin, Refusal)>,
}

/// Returns the program and the lines that lowering or selection could not compile.
pub(crate) fn select(
    mut lowered: nir::Program,
    machine: Machine,
    shader: &Shader,
    poll: &dyn Fn(),
) -> (mir::Program, Vec<(Origin, String)>) {
    let (unsupported, nir) = (std::mem::take(&mut lowered.unsupported), &lowered);
    let workgroup_size = match nir.stage {
        Stage::Compute | Stage::Kernel | Stage::Task | Stage::Mesh => {
            nir.workgroup_size.map_or(MAX_WORKGROUP_LANES, |size| {
                size.into_iter().fold(1, u32::saturating_mul).clamp(1, MAX_WORKGROUP_LANES)
            })
        }
        _ => machine.wave.into(),
    };
    let program = mir::Program {
        workgroup_size,
        starts_full: nir.stage == Stage::Compute
            && nir.workgroup_size.is_some()
            && workgroup_size.is_multiple_of(machine.wave.into()),
        shared_bytes: nir.shared_size,
        culling_stride: survey::culling_stride(nir),
        scratch_bytes: nir.scratch_size,
        constant_data: nir.constant_data.clone(),
        keeps_denormals: nir.float_controls.preserve_denorms & 32 != 0,
        rounds_halves_to_zero: nir.float_controls.truncates_halves(),
        has_markers: !shader.locations.is_empty(),
        ..mir::Program::new(machine, nir.stage)
    };
    let mut selector = Selector {
        shader,
        nir,
        machine,
        gfx: machine.gfx(),
        poll,
        // ACO does in Mesa 26.1, and did not in 25.0.
        masks_helpers: shader
            .dialect
            .at_most
            .is_none_or(|version| (version.major, version.minor) >= (26, 1)),
        survey: survey::Survey::new(nir, machine),
        program,
        held: vec![Default::default(); nir.values.len()],
        inputs: BTreeMap::new(),
        prologue: Vec::new(),
        whole_wave_scratch: (0, 0),
        flow: Default::default(),
        calls: Default::default(),
        outputs: Default::default(),
        origin: Origin::NONE,
        traits: Traits::default(),
        unsupported,
    };
    selector.stack_pointer();
    selector.shader();
    selector.place_inputs();
    flow::repair_dominance(&mut selector.program);
    (selector.program, selector.unsupported)
}

impl Selector<'_> {
    fn instr(&mut self, instr: &nir::Instr) {
        self.origin = instr.origin;
        let start = self.position();
        let result = self
            .operation(instr)
            .and_then(|()| self.check_encodable(start))
            .and_then(|()| instr.dest.map_or(Ok(()), |dest| self.check_result(dest)));
        self.traits = Traits::default();
        if let Err(reason) = result {
            self.roll_back(start);
            self.unsupported.push((instr.origin, reason));
            self.opaque(instr);
        }
    }

    fn operation(&mut self, instr: &nir::Instr) -> Selected {
        match (&instr.op, instr.dest) {
            (Operation::Alu(op, flags), Some(dest)) => return self.alu(*op, *flags, instr, dest),
            (Operation::Intrinsic(intrinsic, indices), _) => {
                return self.intrinsic(*intrinsic, indices, instr);
            }
            (Operation::Tex(tex), Some(dest)) => return self.texture(tex, instr, dest),
            (Operation::Call(callee), _) => return self.call(callee, instr),
            (Operation::Const(bits), Some(dest)) => self.define_constant(dest, bits),
            (Operation::Undef, Some(dest)) => self.define_undefined(dest),
            (Operation::Argument, Some(dest)) => self.outside_value(dest),
            (Operation::Opaque, _) => self.opaque(instr),
            _ => return Err("lowering left an operation that has no machine code".into()),
        }
        Ok(())
    }

    /// Keeps the sources alive and gives the result registers, so that the pressure around the line
    /// still holds.
    fn opaque(&mut self, instr: &nir::Instr) {
        let parts = instr.srcs.iter().flat_map(|src| self.held[src.value.index()].clone());
        let sources: Vec<Operand> =
            parts.map(|part| part.operand).filter(|operand| operand.temp().is_some()).collect();
        let Some(dest) = instr.dest else {
            self.pseudo(Opcode::Opaque, &[], &sources).traits.effect = true;
            return;
        };
        let result = self.temp(self.class_of(dest, self.nir[dest].divergent));
        self.pseudo(Opcode::Opaque, &[result], &sources).traits.effect = true;
        self.define_whole(dest, result, self.nir[dest].divergent);
    }
}
