//! Places for spilled values: lanes of whole-wave VGPRs for scalars, scratch memory for the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use amd_isa::{Op, Reg, offset_range};
use nir::{Error, Origin};
use rustc_hash::FxHashMap;

use super::uses::Uses;
use crate::abi::Input;
use crate::mir::{Class, File, Instr, Opcode, Operand, Program, Storage, Temp};

pub(super) struct Slots {
    /// By id: a lane counted through all whole-wave VGPRs, or a dword of scratch memory.
    of: FxHashMap<u32, u32>,
    /// How many dwords they take in all.
    pub(super) dwords: u32,
    /// Before GFX9 the descriptor of scratch memory and the wave's offset in it, or else the stack
    /// pointer if there is one.
    buffer: Vec<Operand>,
    /// Adding to the wave's offset takes `scc`.
    is_far: bool,
}

impl Slots {
    /// Temporaries that are never live together share their slots.
    pub(super) fn assign(
        program: &mut Program,
        uses: &Uses,
        file: File,
        mut temps: Vec<Temp>,
    ) -> Result<Slots, Error> {
        let wave = u32::from(program.machine.wave);
        let first = if file == File::Sgpr {
            u32::from(program.whole_wave_vgprs) * wave
        } else {
            program.scratch_bytes.div_ceil(4)
        };
        let (mut of, mut end) = (FxHashMap::default(), first);
        let mut taken: FxHashMap<u8, BinaryHeap<Reverse<(u32, u32)>>> = FxHashMap::default();
        temps.sort_by_key(|temp| uses.spans[temp.index()].start);
        for temp in temps {
            let (span, of_this_size) =
                (&uses.spans[temp.index()], taken.entry(temp.class.dwords).or_default());
            let slot = match of_this_size.peek() {
                Some(&Reverse((free_from, slot))) if free_from <= span.start => {
                    of_this_size.pop().map_or(slot, |_| slot)
                }
                _ => {
                    end += u32::from(temp.class.dwords);
                    end - u32::from(temp.class.dwords)
                }
            };
            of_this_size.push(Reverse((span.end, slot)));
            of.insert(temp.id, slot);
        }
        let mut slots = Slots { of, dwords: end - first, buffer: Vec::new(), is_far: false };
        if file == File::Sgpr {
            let vgprs = u8::try_from(end.div_ceil(wave))
                .ok()
                .filter(|&vgprs| vgprs <= MAX_WHOLE_WAVE_VGPRS);
            program.whole_wave_vgprs =
                vgprs.ok_or_else(|| Error::new("too many uniform values are live at once"))?;
        } else if end > first {
            program.scratch_bytes =
                end.checked_mul(4).ok_or_else(|| Error::new("scratch memory is too large"))?;
            if !program.machine.gfx().has_flat_scratch_insts() {
                slots.buffer = vec![
                    input(program, Input::ScratchDescriptor, 4),
                    input(program, Input::ScratchOffset, 1),
                ];
                slots.is_far = program.scratch_bytes
                    > *offset_range(program.machine.gfx(), Op::buffer_load_dword).end() as u32;
            } else if let Some(pointer) = program.input(Input::StackPointer) {
                slots.buffer = vec![pointer.into()];
                slots.is_far = program.scratch_bytes
                    > *offset_range(program.machine.gfx(), Op::scratch_load_dword).end() as u32;
            }
        }
        Ok(slots)
    }

    /// Writes `value` to the slot of `owner`.
    pub(super) fn store(
        &self,
        program: &mut Program,
        owner: Temp,
        value: Temp,
        origin: Origin,
    ) -> Instr {
        let mut store = self.access(
            program,
            owner,
            Instr::new(Opcode::Spill(self.of[&owner.id]), &[], &[value.into()], origin),
        );
        store.traits.effect = true;
        store
    }

    /// Defines `value` from the slot of `owner`.
    pub(super) fn load(
        &self,
        program: &mut Program,
        owner: Temp,
        value: Temp,
        origin: Origin,
    ) -> Instr {
        self.access(
            program,
            owner,
            Instr::new(Opcode::Reload(self.of[&owner.id]), &[value.into()], &[], origin),
        )
    }

    fn access(&self, program: &mut Program, owner: Temp, mut instr: Instr) -> Instr {
        instr.operands.extend(self.buffer.iter().copied());
        instr.defs.extend(
            self.is_far.then(|| Operand::from(program.new_temp(Class::S1)).fixed(Reg::SCC)),
        );
        (instr.traits.storage, instr.traits.spill) = (Storage::SCRATCH, Some(owner.id));
        instr
    }
}

/// Our own limit, which leaves 32 VGPRs to compute in.
const MAX_WHOLE_WAVE_VGPRS: u8 = 224;

/// A scalar input, which is put behind the others if selection had no use for it.
fn input(program: &mut Program, input: Input, dwords: u8) -> Operand {
    if let Some(temp) = program.input(input) {
        return temp.into();
    }
    let temp = program.new_temp(Class::sgprs(dwords));
    let inputs = &mut program.blocks[0].instrs[0].defs;
    let ends = inputs
        .iter()
        .filter(|def| !def.is_vgpr())
        .filter_map(|def| Some(def.reg?.0 + u16::from(def.dwords())));
    let first = ends.max().unwrap_or(0).next_multiple_of(dwords.into());
    inputs.push(Operand::from(temp).fixed(Reg::sgpr(first)));
    program.inputs.push((input, temp));
    temp.into()
}
