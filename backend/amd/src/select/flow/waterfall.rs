//! A loop that serves one distinct lane index at a time, for chips that cannot shuffle across the
//! whole wave.

use amd_isa::Op;

use crate::mir::{Class, File, Opcode, Operand, Test};
use crate::select::Selector;

impl Selector<'_> {
    /// Gives each lane the `value` of the lane that its `index` names.
    pub(in crate::select) fn read_lane_by_lane(
        &mut self,
        value: Operand,
        index: Operand,
    ) -> Operand {
        let (variables, active) = (self.flow.variables.len(), self.copy(File::Sgpr, self.exec()));
        let waiting = self.declare(active);
        let (header, so_far) = (self.open_header(&[waiting]), self.temp(Class::V1));
        let phi = self.block().instrs.len();
        self.pseudo(Opcode::Phi, &[so_far], &[Operand::undef(Class::V1)]);

        let first =
            self.op(self.by_wave(Op::s_ff1_i32_b32, Op::s_ff1_i32_b64), &[self.variable(waiting)]);
        let wanted = self.read_lane(index, Some(first));
        let (fetched, served) =
            (self.read_lane(value, Some(wanted)), self.compare("eq", "u32", wanted, index));
        let result = self.choose(served, fetched, so_far);
        let (rest, any_left) = self.mask_without(self.variable(waiting), served.operand);
        self.assign(waiting, rest);
        self.program.blocks[header as usize].instrs[phi].operands.push(result);

        let [again, done] = self.fork(Test::SccClear, Some(any_left));
        self.open(vec![again], Some(&[header]));
        let (latch, back) = (self.current(), self.leave());
        self.close_header(header, &[waiting], back, &[latch]);
        self.program.blocks[header as usize..].iter_mut().for_each(|block| block.loop_depth += 1);
        self.flow.variables.truncate(variables);
        self.open(vec![done], Some(&[header]));
        result
    }
}
