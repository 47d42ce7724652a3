//! The machine code that a driver printed.

use amd_isa::{Gfx, Machine, Program};
use ir_syntax::ir::Shader;
use ir_syntax::log::DriverLine;

/// Puts back the padding between code and data, which the disassembly leaves out.
pub(super) fn program(lines: &[DriverLine], shader: &Shader, machine: Machine) -> Program {
    const CODE_END: u32 = 0xbf9f_0000;
    let words: Vec<u32> = lines.iter().flat_map(|line| line.words.iter().copied()).collect();
    let padded = match machine.gfx() {
        _ if !shader.dialect.ssa_names => words.len() + 5,
        Gfx::Gfx10 | Gfx::Gfx10_3 => (words.len() + 48).next_multiple_of(16),
        gfx if gfx >= Gfx::Gfx11 => (words.len() + 48).next_multiple_of(32),
        _ => words.len(),
    };
    let code = words
        .iter()
        .copied()
        .chain(std::iter::repeat(CODE_END))
        .take(padded)
        .flat_map(u32::to_le_bytes);
    Program::decode(code.chain(shader.constant_data.iter().copied()).collect(), machine)
}
