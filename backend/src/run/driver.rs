//! The machine code that a driver printed.

use amd_isa::{Machine, Program};
use ir_syntax::ir::Shader;
use ir_syntax::log::DriverLine;

/// `s_code_end`, as GFX10 and later encode it.
const CODE_END: u32 = 0xbf9f_0000;
/// ACO adds this many for debuggers, in the releases whose code is not padded for the prefetcher.
const END_OF_CODE_MARKERS: usize = 5;

/// Puts back the padding between code and data, which the disassembly leaves out.
pub(super) fn program(lines: &[DriverLine], shader: &Shader, machine: Machine) -> Program {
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
