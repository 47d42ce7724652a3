//! Machine code, with all that it takes to start it.

use amd::abi::Input;
use amd::{FloatMode, Runnable};
use amd_isa::{Arg, Gfx, Op, Program, Reg, buffer_format, hazards};
use ir_syntax::ir::{Shader, Stage};
use nir::FloatControls;
use nir::interpreter::Prepared;
use nir::interpreter::amd::{Abi, OwnAbi};
use world::memory::MAX_SCRATCH_BYTES_PER_LANE;

use super::{Printed, registers};
use crate::run::{assumptions, driver};
use crate::{Error, Options};

pub(super) struct Code {
    pub(super) program: Program,
    pub(super) inputs: Vec<(Input, Arg)>,
    /// The log does not name the registers of the arguments, and `inputs` is what the code suggests.
    pub(super) has_inferred_inputs: bool,
    pub(super) first_shared_vgpr: Option<Reg>,
    pub(super) scratch_bytes: usize,
    /// What the `MODE` register may hold as a wave starts, the likeliest first.
    pub(super) float_modes: Vec<u32>,
    pub(super) abi: Abi,
}

impl Code {
    pub(super) fn of_driver(
        form: &Prepared,
        printed: Printed,
        options: &Options,
    ) -> Result<Code, Error> {
        let (shader, machine) = (form.shader, options.machine(form.shader)?);
        if printed.code.is_empty() {
            return Err(Error::new("the log has no disassembly with encodings after this shader"));
        }
        let program = driver::program(printed.code, shader, machine);
        driver::check_decoding(&program, printed.code)?;
        if machine.gfx() >= Gfx::Gfx9 && matches!(form.stage, Stage::TessControl | Stage::Geometry)
        {
            return Err(Error::new("the driver has merged its code with that of the stage before"));
        }
        if program
            .steps
            .iter()
            .any(|step| matches!(step.inst.op, Op::s_setpc_b64 | Op::s_swappc_b64))
        {
            return Err(Error::new(
                "the code jumps to a part of the shader that is compiled apart",
            ));
        }
        let (inputs, has_inferred_inputs) =
            registers::of_arguments(form, printed.listings, &program)?;
        let abi = abi(machine.gfx());
        Ok(Code {
            inputs,
            has_inferred_inputs,
            first_shared_vgpr: program.first_shared_vgpr(),
            program,
            scratch_bytes: driver::scratch_bytes(shader),
            float_modes: driver_modes(FloatControls::of(shader)),
            abi: Abi { has_1d_filler: machine.gfx() == Gfx::Gfx9, ..abi },
        })
    }

    pub(super) fn ours(shader: &Shader, options: &Options) -> Result<Code, Error> {
        let options = options.for_amd(shader)?;
        assumptions::refuse_guesses(shader)?;
        let Runnable { binary, inputs, interface, float_mode, scratch_bytes, .. } =
            amd::compile_for_run(shader, &options)?;
        let (program, gfx) = (Program::decode(binary, options.machine), options.machine.gfx());
        hazards::check(&program)?;
        let (attributes, exports) = (interface.attributes, interface.exports);
        let own = OwnAbi { attributes, exports, has_attribute_ring: gfx >= Gfx::Gfx11 };
        let is_from_driver = inputs.iter().any(|(input, _)| matches!(input, Input::ScalarArg(_)));
        let has_1d_filler = gfx == Gfx::Gfx9 && is_from_driver && !shader.dialect.ssa_names;
        Ok(Code {
            program,
            inputs,
            has_inferred_inputs: false,
            first_shared_vgpr: None,
            scratch_bytes: (scratch_bytes as usize).min(MAX_SCRATCH_BYTES_PER_LANE),
            float_modes: vec![float_mode],
            abi: Abi { own: Some(own), has_1d_filler, ..abi(gfx) },
        })
    }
}

/// Stated here again, so that a wrong capability in the compiler shows as a wrong result.
fn abi(gfx: Gfx) -> Abi {
    const SELECTS_XYZW: u32 = 0xfac;
    const BOUNDS_IN_BYTES: u32 = 3 << 28;
    let (four_words, float) = (14, 7);
    let format = match gfx >= Gfx::Gfx10 {
        true => {
            u32::from(buffer_format(gfx, four_words, float).unwrap_or(0)) << 12 | BOUNDS_IN_BYTES
        }
        false => u32::from(float) << 12 | u32::from(four_words) << 15,
    };
    Abi {
        buffer_flags: SELECTS_XYZW | format,
        names_dimensions: gfx >= Gfx::Gfx10,
        has_integer_gather_bug: gfx < Gfx::Gfx9,
        repeats_matrix_factors: gfx < Gfx::Gfx11_7,
        ..Abi::default()
    }
}

/// The mode is set outside the code, and no log has it. ACO starts with the one that the first
/// instructions need, so whatever the header asks, halves may be rounded in any way.
fn driver_modes(controls: FloatControls) -> Vec<u32> {
    const ROUNDING_OF_HALVES: u32 = 0b1100;
    const KEEPS_DENORMALS: u32 = 0b11_0000;
    let usual = controls.hardware_mode();
    let rounded = [usual, usual ^ ROUNDING_OF_HALVES];
    rounded.into_iter().chain(rounded.map(|mode| mode | KEEPS_DENORMALS)).collect()
}
