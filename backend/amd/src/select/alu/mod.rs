//! ALU operations, by the kind of data that they work on.

mod bits;
mod boolean;
mod convert;
mod float;
mod integer;
mod layout;
mod packed;
mod wide;

use ir_syntax::ir::AluFlags;
use ir_syntax::ops::AluOp;
use nir::{FloatControls, Instr, Src, Value};

use super::emit::Operands;
use super::values::Part;
use super::{Selected, Selector};
use crate::FloatMode;
use crate::mir::{Operand, Traits};

/// A scalar ALU instruction.
#[derive(Clone, Copy)]
struct Alu<'a> {
    op: AluOp,
    srcs: &'a [Src],
    /// Of the result.
    bits: u8,
    /// Of the first source.
    source_bits: u8,
    is_divergent: bool,
}

impl Selector<'_> {
    pub(super) fn alu(
        &mut self,
        op: AluOp,
        flags: AluFlags,
        instr: &Instr,
        dest: Value,
    ) -> Selected {
        let info = self.nir[dest];
        let source_bits = instr.srcs.first().map_or(0, |src| self.nir[src.value].bits);
        if FloatControls::sizes_in(op, info.bits, source_bits)
            & self.nir.float_controls.overruled_sizes()
            != 0
        {
            return Err(
                "the header's float controls differ for 16 and 64 bits, which share one mode"
                    .into(),
            );
        }
        let keeps_special_values =
            self.nir.float_controls.preserve_signed_zero_inf_nan & (info.bits | source_bits) != 0;
        self.traits = Traits {
            exact: flags.exact,
            keeps_signed_zero: flags.exact || flags.preserve_signed_zero || keeps_special_values,
            keeps_inf_and_nan: flags.exact
                || flags.preserve_inf
                || flags.preserve_nan
                || keeps_special_values,
            ..Traits::default()
        };
        let alu = Alu {
            op,
            srcs: &instr.srcs,
            bits: info.bits,
            source_bits,
            is_divergent: info.divergent,
        };
        let refusal = || format!("`{}` on {source_bits}-bit sources is not supported", op.name());
        if self.rearrange(alu, dest).is_some() {
            return Ok(());
        }
        if info.components > 1 {
            let whole = self.vector_result(alu, info.components).ok_or_else(refusal)?;
            self.define_whole(dest, whole, false);
            return Ok(());
        }
        let part = self.scalar_result(alu).ok_or_else(refusal)?;
        if info.bits == 1 {
            // Made now, a lane mask needs no saved copy of `scc`. It is dropped if no vector code
            // asks for it.
            self.mask_of(part);
        }
        self.define(dest, part);
        Ok(())
    }

    fn scalar_result(&mut self, alu: Alu) -> Option<Part> {
        if alu.bits == 1 {
            return self.boolean(alu);
        }
        let families =
            [Self::float, Self::integer, Self::convert, Self::bit_operation, Self::selection];
        families.into_iter().find_map(|family| family(self, alu)).map(Part::from)
    }

    fn source(&mut self, alu: Alu, position: usize) -> Operand {
        self.scalar(alu.srcs[position])
    }

    fn sources(&mut self, alu: Alu) -> Operands {
        alu.srcs.iter().map(|&src| self.scalar(src)).collect()
    }

    /// A source of up to 32 bits, extended to 32.
    fn extended(&mut self, alu: Alu, position: usize, signed: bool) -> Operand {
        let src = alu.srcs[position];
        self.extend(self.part(src), self.nir[src.value].bits, signed)
    }

    fn in_vgprs(&self, alu: Alu) -> bool {
        alu.srcs.iter().any(|&src| self.part(src).operand.is_vgpr())
    }

    fn source_bound(&self, alu: Alu, position: usize) -> u32 {
        self.survey.bound(self.nir, alu.srcs[position])
    }
}
