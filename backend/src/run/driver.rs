//! The machine code that a driver printed.

use amd_isa::{Machine, Program};
use ir_syntax::ir::Shader;
use ir_syntax::log::DriverLine;
use world::memory::MAX_SCRATCH_BYTES_PER_LANE;

use crate::Error;
use crate::describe::mnemonic;

/// `s_code_end`, as GFX10 and later encode it.
const CODE_END: u32 = 0xbf9f_0000;
/// ACO adds this many for debuggers, in the releases whose code is not padded for the prefetcher.
const END_OF_CODE_MARKERS: usize = 5;

/// Puts back the padding between code and data, which the disassembly leaves out.
pub(crate) fn program(lines: &[DriverLine], shader: &Shader, machine: Machine) -> Program {
    let words: Vec<u32> = lines.iter().flat_map(|line| line.words.iter().copied()).collect();
    let padded = match shader.dialect.ssa_names {
        true => machine.gfx().padded_code_words(words.len()),
        false => words.len() + END_OF_CODE_MARKERS,
    };
    let code = words
        .iter()
        .copied()
        .chain(std::iter::repeat(CODE_END))
        .take(padded)
        .flat_map(u32::to_le_bytes);
    Program::decode(code.chain(shader.constant_data.iter().copied()).collect(), machine)
}

/// For each lane. A log does not say how much the driver's compiler added for spills.
pub(crate) fn scratch_bytes(shader: &Shader) -> usize {
    const SPILL_BYTES: usize = 8 << 10;
    (shader.header.scratch_size as usize).min(MAX_SCRATCH_BYTES_PER_LANE) + SPILL_BYTES
}

/// Refuses lines that do not decode to what the driver printed, as on the wrong chip. The driver's
/// LLVM may spell a few opcodes otherwise.
pub(crate) fn check_decoding(program: &Program, lines: &[DriverLine]) -> Result<(), Error> {
    let decoded = program.steps.iter().zip(lines).filter(|(_, line)| !line.text.starts_with('('));
    let alike = decoded
        .clone()
        .filter(|(step, line)| mnemonic(&step.inst.text(program.machine)) == mnemonic(&line.text));
    let chip = program.machine.chip.name;
    match lines.get(program.steps.len()) {
        _ if 20 * alike.count() < 19 * decoded.count() => {
            Err(Error::new(format!("the log's code does not decode as {chip}'s")))
        }
        Some(line) => Err(Error::new(format!("the emulator has no `{}` for {chip}", line.text))),
        None => Ok(()),
    }
}
