//! `v_wmma`, for factors of 16-bit floats and sums of 32 bits.

use world::device::MatrixLayout;
use world::float::{self, Rounding};

use super::wave::Wave;
use crate::{Gfx, Inst};

impl Wave {
    /// Every lane takes part, whatever `exec` says.
    pub(super) fn multiply_matrices(&mut self, inst: &Inst) {
        let repeats_factors = self.machine.gfx() < Gfx::Gfx11_7;
        let (layout, dest) = (MatrixLayout { lanes: self.lanes(), repeats_factors }, inst.defs[0]);
        let factor = |source: usize, lane, element: usize| {
            let word = self.dword(inst.srcs[source], element / 2, lane);
            float::decode((word >> (element % 2 * 16)).into(), 16)
        };
        let mut results = Vec::new();
        for (element, reg) in dest.regs().enumerate() {
            for lane in 0..self.lanes() {
                let addend = match inst.srcs[2].is_vgpr() {
                    true => self.dword(inst.srcs[2], element, lane).into(),
                    false => self.read(inst.srcs[2], crate::OperandType::F32, lane),
                };
                let sum = layout.product(factor, lane, element) + float::decode(addend, 32);
                results.push((reg, lane, float::encode(sum, 32, Rounding::NearestEven) as u32));
            }
        }
        results.into_iter().for_each(|(reg, lane, value)| self.set_word(reg, lane, value));
    }
}
