//! Jumps to other shaders, and the saving of whole-wave VGPRs around them.
//!
//! A caller saves its own for the lanes that call. A callee saves those that it uses for all lanes,
//! since its caller's inactive lanes may have anything there.

use amd_isa::{Arg, Op, Reg};
use nir::Error;

use super::Lowering;
use super::graph::{EXEC, Item, scalars};
use crate::convention::{RETURN_ADDRESS, STACK_POINTER, TARGET};
use crate::finish::{Pending, Placed};
use crate::mir::{Instr, Opcode};

const STACK: Arg = Arg::reg(STACK_POINTER, 1);
const EVERYTHING: Pending =
    Pending { lds: true, loads: true, stores: true, scalar_loads: true, exports: true };

impl Lowering<'_> {
    pub(super) fn enter_shader(&mut self) -> Result<(), Error> {
        let returns = self.program.instrs().any(|instr| instr.opcode == Opcode::Return);
        if returns { self.for_all_lanes(true) } else { Ok(()) }
    }

    pub(super) fn call(&mut self, instr: &Instr) -> Result<(), Error> {
        let (own, frame) = (self.program.scratch_bytes, self.program.frame_bytes());
        let frame = (frame > 0).then(|| Arg::constant32(frame, self.machine.gfx()));
        self.transfer_whole_wave(true, own)?;
        frame.map_or(Ok(()), |size| self.emit(Op::s_add_u32, &[STACK], &[STACK, size]))?;
        self.jump(Op::s_swappc_b64, &[Arg::reg(RETURN_ADDRESS, 2)], instr)?;
        frame.map_or(Ok(()), |size| self.emit(Op::s_sub_u32, &[STACK], &[STACK, size]))?;
        self.transfer_whole_wave(false, own)
    }

    pub(super) fn leave_shader(&mut self, instr: &Instr) -> Result<(), Error> {
        self.for_all_lanes(false)?;
        self.jump(Op::s_setpc_b64, &[], instr)
    }

    /// The other shader cannot know what is still on its way.
    fn jump(&mut self, op: Op, link: &[Arg], instr: &Instr) -> Result<(), Error> {
        self.push(Placed::wait_for(EVERYTHING, self.origin));
        self.emit(op, link, &[Arg::reg(TARGET, 2)])?;
        let passed = instr.operands.iter().filter_map(|it| Some(Arg::reg(it.reg?, it.dwords())));
        let reads = passed.fold(EXEC, |set, arg| set | scalars(arg));
        let Item { placed, .. } = self.items.pop().expect("the jump was just added");
        self.items.push(Item { placed, reads, writes: !(EXEC | scalars(STACK)) });
        self.scratch_base = None;
        Ok(())
    }

    fn transfer_whole_wave(&mut self, is_store: bool, address: u32) -> Result<(), Error> {
        (0..self.program.whole_wave_vgprs).try_for_each(|index| {
            let data = Arg::reg(self.whole_wave.offset(index.into()), 1);
            self.scratch_access(is_store, data, address + 4 * u32::from(index), &[STACK])
        })
    }

    /// No parameter is in `vcc`, so it can hold `exec` meanwhile.
    fn for_all_lanes(&mut self, is_store: bool) -> Result<(), Error> {
        let count = u32::from(self.program.whole_wave_vgprs);
        if count == 0 {
            return Ok(());
        }
        let [vcc, exec] =
            [Reg::VCC, Reg::EXEC].map(|reg| Arg::reg(reg, self.machine.lane_mask_dwords()));
        let (widen, copy) = match self.machine.wave {
            32 => (Op::s_or_saveexec_b32, Op::s_mov_b32),
            _ => (Op::s_or_saveexec_b64, Op::s_mov_b64),
        };
        self.emit(widen, &[vcc], &[Arg::constant32(u32::MAX, self.machine.gfx())])?;
        self.transfer_whole_wave(is_store, self.program.scratch_bytes + 4 * count)?;
        self.emit(copy, &[exec], &[vcc])
    }
}
