//! A shader whose variables and texture coordinates are spelt out as our own code takes them.
//!
//! Where a variable lives is the compiler's choice, so no run of the text as it stands could be
//! lined up with the code. Its arithmetic is left as it is.

use ir_syntax::ir::{InstrId, InstrKind, Role, Shader};
use ir_syntax::ops::TexSource;
use nir::Lowering;

use crate::verify::{BEFORE, Outcome};
use crate::{Error, Options};

pub(super) struct Resolved {
    pub(super) shader: Shader,
    /// By instruction.
    origins: Vec<Option<InstrId>>,
}

impl Resolved {
    /// `None` for a shader that can be run as it is.
    pub(super) fn of(
        shader: &Shader,
        options: &Options,
        poll: &dyn Fn(),
    ) -> Result<Option<Resolved>, Error> {
        if is_lowered(shader) {
            return Ok(None);
        }
        let lowering =
            Lowering { takes: |_, _| true, ..amd::lowering(options.machine(shader)?.chip) };
        let program = nir::lower(shader, &lowering, poll)?;
        let printed = ir_syntax::parse(&program.to_string());
        let mut origins = vec![None; printed.instrs.len()];
        let lines: Vec<_> = printed.blocks.iter().flat_map(|block| block.instr_ids()).collect();
        if lines.len() == program.instr_order().count() {
            for (line, instr) in lines.into_iter().zip(program.instr_order()) {
                origins[line.index()] = program[instr].origin.instr();
            }
        }
        Ok(Some(Resolved { shader: printed, origins }))
    }

    /// Turns the lines and blocks of an outcome into those of the shader that it came from.
    pub(super) fn restore_lines(&self, original: &Shader, outcome: &mut Outcome) {
        let origin = |instr: InstrId| self.origins[instr.index()];
        outcome.stopped_at = outcome.stopped_at.and_then(|(side, it)| Some((side, origin(it)?)));
        let blocks = outcome.unreached.iter().filter_map(|&block| {
            Some(original[self.shader[block].instr_ids().rev().find_map(origin)?].block)
        });
        outcome.unreached = blocks.collect();
        outcome.unreached.sort_unstable();
        outcome.unreached.dedup();
        if let Some(example) = &mut outcome.counterexample {
            let parting = example.partings[BEFORE].take();
            example.partings[BEFORE] = parting.and_then(|(it, value)| Some((origin(it)?, value)));
            // One line may have become several, none of which has its value.
            example.observed[BEFORE].clear();
        }
    }
}

/// Whether a driver has left nothing to place, and has given each texture the hardware's
/// coordinates, which it did not before values were written `%N`.
fn is_lowered(shader: &Shader) -> bool {
    let is_descriptor = |src: &ir_syntax::ir::Src| {
        src.role == Role::Tex(TexSource::texture_handle)
            && src.value().is_some_and(|value| shader[value].components >= 4)
    };
    let is_amd = |op: ir_syntax::ops::Intrinsic| op.driver() == Some(ir_syntax::ops::Driver::Amd);
    let mut has_driver = false;
    for instr in &shader.instrs {
        match instr.kind {
            InstrKind::Deref(_) => return false,
            InstrKind::Tex(_)
                if shader.dialect.ssa_names || !shader[instr.srcs].iter().any(is_descriptor) =>
            {
                return false;
            }
            InstrKind::Intrinsic(op, _) => has_driver |= is_amd(op),
            _ => {}
        }
    }
    has_driver
}
