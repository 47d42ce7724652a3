//! Code that runs with more lanes than are active, and so may only write whole-wave VGPRs.

use amd_isa::{Dpp, Fields, Op, Reg};
use nir::Origin;

use crate::mir::{Class, Instr, Opcode, Operand, Place};
use crate::select::emit::Operands;
use crate::select::{Selected, Selector};

/// Our own limit, which leaves most VGPRs to the allocator.
const MAX_WHOLE_WAVE_VGPRS: u8 = 96;

/// The body of an [`Opcode::Sequence`] while it is written.
pub(super) struct Sequence {
    body: Vec<Instr>,
    operands: Operands,
    defs: Operands,
    origin: Origin,
    exec: Operand,
    /// Holds `exec` as it was before.
    pub(super) saved: Operand,
}

impl Sequence {
    /// The name by which the body reads an operand.
    pub(super) fn reads(&mut self, operand: Operand) -> Operand {
        self.operands.push(operand);
        Operand::new(Place::OuterOperand(self.operands.len() as u8 - 1))
    }

    /// The name by which the body writes a result or a scratch register.
    pub(super) fn writes(&mut self, def: Operand) -> Operand {
        self.defs.push(def);
        Operand::new(Place::OuterDef(self.defs.len() as u8 - 1))
    }

    pub(super) fn add(&mut self, op: Op, defs: &[Operand], operands: &[Operand]) -> &mut Fields {
        self.body.push(Instr::new(Opcode::Machine(op), defs, operands, self.origin));
        &mut self.body.last_mut().expect("an instruction was just added").fields
    }

    pub(super) fn set_exec(&mut self, lanes: Operand) {
        match (lanes.bits(), self.exec.dwords()) {
            (_, 1) => _ = self.add(Op::s_mov_b32, &[self.exec], &[lanes]),
            (None | Some(u64::MAX), _) => _ = self.add(Op::s_mov_b64, &[self.exec], &[lanes]),
            (Some(bits), _) => {
                for (half, bits) in [(Reg::EXEC, bits as u32), (Reg::EXEC_HI, (bits >> 32) as u32)]
                {
                    self.add(
                        Op::s_mov_b32,
                        &[Operand::new(Place::Special(half, 1))],
                        &[bits.into()],
                    );
                }
            }
        }
    }

    pub(super) fn restore_exec(&mut self) {
        self.set_exec(self.saved);
    }
}

pub(super) fn whole_wave(first: u8, dwords: u8) -> Operand {
    Operand::new(Place::WholeWave(first, dwords))
}

impl Selector<'_> {
    fn next_whole_wave(&self) -> u8 {
        let alignment = self.machine.chip.vgpr_tuple_alignment() as u8;
        self.program.whole_wave_vgprs.next_multiple_of(alignment)
    }

    pub(in crate::select) fn reserve_whole_wave(&mut self, count: u8) -> Selected<u8> {
        let first = self.next_whole_wave();
        if first + count > MAX_WHOLE_WAVE_VGPRS {
            return Err("too many values have to be kept for inactive lanes".into());
        }
        self.program.whole_wave_vgprs = first + count;
        Ok(first)
    }

    /// The first of `count` whole-wave VGPRs that hold nothing between two NIR instructions.
    pub(super) fn scratch_whole_wave(&mut self, count: u8) -> u8 {
        let (first, reserved) = self.whole_wave_scratch;
        if reserved < count {
            let is_last = first + reserved == self.program.whole_wave_vgprs;
            self.whole_wave_scratch = (if is_last { first } else { self.next_whole_wave() }, count);
            self.program.whole_wave_vgprs = self.whole_wave_scratch.0 + count;
        }
        self.whole_wave_scratch.0
    }

    fn plain_sequence(&self) -> Sequence {
        let (body, operands, defs) = Default::default();
        Sequence {
            body,
            operands,
            defs,
            origin: self.origin,
            exec: self.exec(),
            saved: Operand::OFF,
        }
    }

    /// Starts a sequence that will change `exec`.
    fn sequence(&mut self) -> Sequence {
        let mut sequence = self.plain_sequence();
        sequence.saved = sequence.writes(self.temp(self.mask_class()));
        sequence.writes(self.temp(Class::S1).fixed(Reg::SCC));
        sequence
    }

    /// Starts a sequence in which every lane is active.
    pub(super) fn with_all_lanes(&mut self) -> Sequence {
        let mut sequence = self.sequence();
        sequence.add(
            self.by_wave(Op::s_or_saveexec_b32, Op::s_or_saveexec_b64),
            &[sequence.saved],
            &[self.lanes(u64::MAX)],
        );
        sequence
    }

    /// Starts a sequence in which every quad with an active lane is active.
    fn with_whole_quads(&mut self) -> Sequence {
        let mut code = self.sequence();
        code.add(self.by_wave(Op::s_mov_b32, Op::s_mov_b64), &[code.saved], &[self.exec()]);
        code.add(self.by_wave(Op::s_wqm_b32, Op::s_wqm_b64), &[self.exec()], &[self.exec()]);
        code
    }

    pub(super) fn finish_sequence(&mut self, sequence: Sequence) -> &mut Instr {
        self.program.sequences.push(sequence.body);
        let instr = self.pseudo(
            Opcode::Sequence(self.program.sequences.len() as u32 - 1),
            &sequence.defs,
            &sequence.operands,
        );
        (instr.traits.cross_lane, instr.traits.early_clobber) = (true, true);
        instr
    }

    /// `ds_bpermute_b32` on the values of the other half of the wave.
    pub(super) fn permute_other_half(&mut self, address: Operand, value: Operand) -> Operand {
        let (scratch, result) = (whole_wave(self.scratch_whole_wave(1), 1), self.temp(Class::V1));
        let mut code = self.with_all_lanes();
        let (address, value, output) =
            (code.reads(address), code.reads(value), code.writes(result));
        code.add(Op::v_permlane64_b32, &[scratch], &[value]);
        code.add(Op::ds_bpermute_b32, &[scratch], &[address, scratch]);
        code.restore_exec();
        code.add(Op::v_mov_b32, &[output], &[scratch]);
        self.finish_sequence(code);
        result
    }

    /// Regroups pairs of values so that the first register has both values of the even lane, in it
    /// and in its neighbour, and the second those of the odd lane. They are valid until the next
    /// NIR instruction.
    pub(in crate::select) fn interleave_lane_pairs(
        &mut self,
        pairs: [Option<[Operand; 2]>; 4],
    ) -> [Option<[Operand; 2]>; 4] {
        const EVEN_LANES: u64 = 0x5555_5555_5555_5555;
        let own_lanes = [EVEN_LANES, !EVEN_LANES].map(|lanes| self.sgpr(self.lanes(lanes)));
        let (mut next, mut code) = (self.scratch_whole_wave(8), self.with_whole_quads());
        let own_lanes = own_lanes.map(|lanes| code.reads(lanes));
        let results = pairs.map(|pair| {
            let pair = pair?.map(|value| code.reads(value));
            Some([0, 1].map(|half| {
                let result = whole_wave(next, 1);
                next += 1;
                code.writes(result);
                let operands = [pair[1 - half], pair[half], own_lanes[half]];
                code.add(Op::v_cndmask_b32, &[result], &operands).dpp =
                    Some(Dpp::row(Dpp::ROW_XMASK + 1, true));
                result
            }))
        });
        code.restore_exec();
        self.finish_sequence(code);
        results
    }

    /// An attribute load writes the inactive lanes of a quad too. Its result is valid until the
    /// next NIR instruction.
    pub(in crate::select) fn load_attribute_for_whole_quads(
        &mut self,
        primitive_mask: Operand,
        at: Fields,
    ) -> Selected<Operand> {
        let scratch = whole_wave(self.scratch_whole_wave(1), 1);
        let mut code = self.plain_sequence();
        code.reads(primitive_mask.fixed(Reg::M0));
        code.writes(scratch);
        *code.add(Op::lds_param_load, &[scratch], &[]) = at;
        self.finish_sequence(code);
        Ok(scratch)
    }
}
