//! Executes shaders: as NIR, as our machine code, or as the machine code that a driver printed.
//!
//! The interpreter and the emulator are what the compiler is checked against. They take the decoder
//! from it, and nothing that says what an instruction computes or has to wait for.

pub(crate) mod assumptions;
#[cfg(test)]
mod corpus;
pub(crate) mod dispatch;
pub(crate) mod driver;
pub(crate) mod inputs;
#[cfg(test)]
mod random;

use amd::FloatMode;
use amd::{Runnable, compile_for_run};
use amd_isa::emulator::{self, Launch};
use amd_isa::{Program, hazards};
use ir_syntax::ir::Shader;
use ir_syntax::log::DriverLine;
use nir::{FloatControls, interpreter};
use world::memory::{MAX_SCRATCH_BYTES_PER_LANE, OneBuffer, SHARED_BYTES};

use crate::Error;

pub use dispatch::Dispatch;
pub use nir::invocation::{Outputs, invocation};
pub use world::Argument;

/// Interprets a compute shader that has no errors. Every binding refers to `buffer`.
pub fn interpret(shader: &Shader, dispatch: &Dispatch, buffer: &mut [u8]) -> Result<(), Error> {
    let (grid, _) = dispatch.grid(shader)?;
    assumptions::refuse_guesses(shader)?;
    interpreter::dispatch(shader, &grid, &mut OneBuffer::new(buffer))
}

/// Compiles a compute shader that has no errors, checks the code for hazards, and emulates it.
pub fn emulate(shader: &Shader, dispatch: &Dispatch, buffer: &mut [u8]) -> Result<(), Error> {
    let (grid, machine) = dispatch.grid(shader)?;
    assumptions::refuse_guesses(shader)?;
    let options = dispatch.options.for_amd(shader)?;
    let Runnable { binary, inputs, float_mode, shared_bytes, scratch_bytes, .. } =
        compile_for_run(shader, &options)?;
    let program = Program::decode(binary, machine);
    hazards::check(&program)?;
    let launch = Launch {
        inputs: inputs::suppliers(inputs),
        shared_bytes: (shared_bytes as usize).min(SHARED_BYTES),
        scratch_bytes_per_lane: (scratch_bytes as usize).min(MAX_SCRATCH_BYTES_PER_LANE),
        float_mode,
        ..Launch::default()
    };
    Ok(emulator::dispatch(&program, &launch, &grid, &mut OneBuffer::new(buffer))?)
}

/// Emulates RADV's disassembly of `shader`, from which it takes the header and constant data.
pub fn emulate_driver_code(
    shader: &Shader,
    code: &[DriverLine],
    dispatch: &Dispatch,
    buffer: &mut [u8],
) -> Result<(), Error> {
    let (grid, machine) = dispatch.grid(shader)?;
    if code.is_empty() {
        return Err(Error::new("the log has no disassembly with encodings after this shader"));
    }
    let program = driver::program(code, shader, machine);
    let launch = Launch {
        inputs: inputs::suppliers(inputs::of_driver(&grid.convention)),
        first_shared_vgpr: program.first_shared_vgpr(),
        shared_bytes: SHARED_BYTES,
        scratch_bytes_per_lane: driver::scratch_bytes(shader),
        float_mode: FloatControls::of(shader).hardware_mode(),
        ..Launch::default()
    };
    Ok(emulator::dispatch(&program, &launch, &grid, &mut OneBuffer::new(buffer))?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;

    #[test]
    fn gfx12_finds_its_workgroup_and_wave_in_trap_registers() {
        let shader = ir_syntax::parse(
            "shader: MESA_SHADER_COMPUTE\nworkgroup_size: 128, 1, 1\nimpl main {\nblock b0:
            32 %0 = load_const (0x00000000)
            32 %1 = @load_ttmp_register_amd (base=8)
            32 %2 = @load_ttmp_register_amd (base=9)
            32 %3 = ior %1, %2
            32 %4 = @ssbo_atomic (%0, %0, %3) (atomic_op=umax)\n}",
        );
        let dispatch =
            Dispatch::new(Options { target: "gfx1201".parse().unwrap(), ..Options::default() }, 4);
        for engine in [interpret, emulate] {
            let mut buffer = [0; 4];
            engine(&shader, &dispatch, &mut buffer).unwrap();
            assert_eq!(u32::from_le_bytes(buffer), 1 << 25 | 3);
        }
    }
}
