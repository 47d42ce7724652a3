//! Where the header has denormals flushed, they are also flushed by the opcodes that only copy a
//! float's bits.

use ir_syntax::ops::AluOp::{self, *};
use ir_syntax::ops::BaseType;
use world::float;

use crate::{Instr, Operation, Program, Rewrite, Src, rewrite};

/// The sources whose bits an opcode can hand on without arithmetic.
fn copied_sources(op: AluOp, keeps_size: bool) -> std::ops::Range<usize> {
    match op {
        fneg | fabs => 0..1,
        f2f16 | f2f16_rtne | f2f16_rtz | f2f32 | f2f64 if keeps_size => 0..1,
        fcsel | fcsel_gt | fcsel_ge => 1..3,
        _ => 0..0,
    }
}

impl Program {
    fn copied_by(&self, instr: &Instr) -> std::ops::Range<usize> {
        match (&instr.op, instr.dest) {
            (&Operation::Alu(op, _), Some(dest)) => {
                copied_sources(op, self[dest].bits == self[instr.srcs[0].value].bits)
            }
            _ => 0..0,
        }
    }

    /// Whether a float can be a denormal although the header has those of its size flushed.
    pub fn needs_flushing(&self, src: Src) -> bool {
        let (bits, def) = (self[src.value].bits, self.def(src.value));
        self.float_controls.flushes(bits)
            && match &def.op {
                Operation::Const(numbers) => {
                    numbers.iter().any(|&number| float::flush(number, bits) != number)
                }
                Operation::Alu(op, _) => {
                    op.info().output.base != BaseType::Float || !self.copied_by(def).is_empty()
                }
                _ => true,
            }
    }
}

/// Leaves out the copies that only arithmetic reads, because that flushes its own operands.
pub(super) fn flush_copies(program: &mut Program) {
    if program.float_controls.flush_denorms == 0 {
        return;
    }
    let mut is_read_as_bits = vec![false; program.values.len()];
    for instr in program.instr_order() {
        for (nth, src) in program[instr].srcs.iter().enumerate() {
            is_read_as_bits[src.value.index()] |= !matches!(program[instr].op,
                Operation::Alu(op, _) if op.info().inputs[nth].ty.base == BaseType::Float && op != b32fcsel_mdg);
        }
    }
    rewrite(program, |b, instr| {
        let Some(dest) = b.program[instr].dest.filter(|dest| is_read_as_bits[dest.index()]) else {
            return Rewrite::Keep;
        };
        for nth in b.program.copied_by(&b.program[instr]) {
            let src = b.program[instr].srcs[nth];
            if b.program.needs_flushing(src) {
                let (op, srcs) =
                    (Operation::Alu(fcanonicalize, b.flags), [src].into_iter().collect());
                b.program[instr].srcs[nth] =
                    b.define(op, srcs, b.bits(src), b.components(dest)).into();
            }
        }
        Rewrite::Keep
    });
}
