//! Spills and reloads as lane and scratch accesses, a dword at a time.

use amd_isa::{Arg, Fields, Op, offset_range};
use nir::Error;

use super::Lowering;
use crate::mir::{Instr, Opcode};

impl Lowering<'_> {
    pub(super) fn spill_or_reload(&mut self, instr: &Instr, slot: u32) -> Result<(), Error> {
        let is_store = matches!(instr.opcode, Opcode::Spill(_));
        let value = if is_store { instr.operands[0] } else { instr.defs[0] };
        let first = value.reg.expect("the value is allocated");
        let buffer: Vec<Arg> = instr.operands[usize::from(is_store)..]
            .iter()
            .filter_map(|operand| Some(Arg::reg(operand.reg?, operand.dwords())))
            .collect();
        for dword in 0..value.dwords() {
            let (data, slot) = (Arg::reg(first.offset(dword.into()), 1), slot + u32::from(dword));
            match first.is_vgpr() {
                true => self.scratch_access(is_store, data, 4 * slot, &buffer)?,
                false => self.lane_access(is_store, data, slot)?,
            }
        }
        Ok(())
    }

    fn lane_access(&mut self, is_store: bool, data: Arg, slot: u32) -> Result<(), Error> {
        let wave = u32::from(self.machine.wave);
        let (vgpr, lane) = (
            Arg::reg(self.whole_wave.offset((slot / wave) as u16), 1),
            Arg::small((slot % wave) as u8),
        );
        match is_store {
            true => self.emit(Op::v_writelane_b32, &[vgpr], &[data, lane, vgpr]),
            false => self.emit(Op::v_readlane_b32, &[data], &[vgpr, lane]),
        }
    }

    pub(super) fn scratch_access(
        &mut self,
        is_store: bool,
        data: Arg,
        address: u32,
        buffer: &[Arg],
    ) -> Result<(), Error> {
        let op = match (self.machine.gfx().has_flat_scratch_insts(), is_store) {
            (true, true) => Op::scratch_store_dword,
            (true, false) => Op::scratch_load_dword,
            (false, true) => Op::buffer_store_dword,
            (false, false) => Op::buffer_load_dword,
        };
        let offset = address & *offset_range(self.machine.gfx(), op).end() as u32;
        let (base, spare) = (address - offset, Arg::reg(self.spare_sgpr, 1));
        let mut srcs = match *buffer {
            [descriptor, wave_offset] if base == 0 => vec![descriptor, Arg::Off, wave_offset],
            [descriptor, wave_offset] => {
                // The scalar offset is added after the lanes are interleaved.
                let base = Arg::Literal(base.wrapping_mul(self.machine.wave.into()));
                self.emit(Op::s_add_u32, &[spare], &[wave_offset, base])?;
                vec![descriptor, Arg::Off, spare]
            }
            [frame] if base == 0 => vec![Arg::Off, frame],
            [frame] => {
                self.emit(Op::s_add_u32, &[spare], &[frame, Arg::Literal(base)])?;
                vec![Arg::Off, spare]
            }
            _ if base == 0 && self.machine.gfx().has_flat_scratch_st_mode() => {
                vec![Arg::Off, Arg::Off]
            }
            _ => {
                if self.scratch_base != Some(base) {
                    let address = if base == 0 { Arg::ZERO } else { Arg::Literal(base) };
                    self.emit(Op::s_mov_b32, &[spare], &[address])?;
                    self.scratch_base = Some(base);
                }
                vec![Arg::Off, spare]
            }
        };
        srcs.extend(is_store.then_some(data));
        let result = (!is_store).then_some(data);
        self.emit_with(
            op,
            result.as_slice(),
            &srcs,
            Fields { offset: offset as i32, ..Fields::default() },
        )
    }
}
