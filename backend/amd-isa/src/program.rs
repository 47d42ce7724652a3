//! Machine code, decoded once.

use world::Error;

use crate::{Inst, Machine, Op, Reg, Unit};

pub struct Step {
    pub inst: Inst,
    /// Offsets in bytes.
    pub start: usize,
    pub end: usize,
}

pub struct Program {
    pub machine: Machine,
    /// The code, and the constant data behind it.
    pub bytes: Vec<u8>,
    /// As far as the bytes decode. Nothing marks where the data starts, so the last steps may be
    /// made of it.
    pub steps: Vec<Step>,
}

impl Program {
    pub fn decode(bytes: Vec<u8>, machine: Machine) -> Program {
        let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let (mut steps, mut start) = (Vec::new(), 0);
        while let Ok((inst, length)) = crate::decode(machine, &words[start / 4..]) {
            steps.push(Step { inst, start, end: start + length * 4 });
            start += length * 4;
        }
        Program { machine, bytes, steps }
    }

    /// The first of the VGPRs that the halves of a wave of 64 share on GFX10. A log does not say
    /// which they are, but ACO has only one use for them: it limits `exec` to a half and permutes
    /// one in place.
    pub fn first_shared_vgpr(&self) -> Option<Reg> {
        let shares = self.machine.has_shared_vgprs();
        let mut after_halving = self.steps.windows(3).filter(|steps| {
            steps[0].inst.op == Op::s_bfm_b64
                && steps[0].inst.defs[0].first() == Some(Reg::EXEC)
                && shares
        });
        let permutes =
            |inst: &&Inst| inst.op == Op::ds_bpermute_b32 && inst.srcs.get(1) == inst.defs.first();
        let permute =
            after_halving.find_map(|steps| steps.iter().map(|step| &step.inst).find(permutes))?;
        permute.defs[0].first().map(|reg| Reg(reg.0 & !3))
    }

    pub fn index_at(&self, offset: usize) -> Option<usize> {
        self.steps.binary_search_by_key(&offset, |step| step.start).ok()
    }

    /// Where the branch at `index` goes.
    pub fn target(&self, index: usize) -> Option<usize> {
        let Step { inst, end, .. } = &self.steps[index];
        let is_relative = inst.op.unit() == Unit::Branch && inst.srcs.is_empty();
        self.index_at(
            end.checked_add_signed(isize::from(inst.fields.imm as i16) * 4)
                .filter(|_| is_relative)?,
        )
    }

    pub fn successors(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let goes_on = !matches!(
            self.steps[index].inst.op,
            Op::s_branch | Op::s_endpgm | Op::s_setpc_b64 | Op::s_code_end
        );
        self.target(index)
            .into_iter()
            .chain((goes_on && index + 1 < self.steps.len()).then_some(index + 1))
    }

    pub(crate) fn error_at(&self, index: usize, message: &str) -> Error {
        let Step { inst, start, .. } = &self.steps[index];
        Error::new(format!("`{}` at byte {start:#x}: {message}", inst.text(self.machine)))
    }

    pub(crate) fn fell_off(&self) -> Error {
        let (end, chip) = (self.steps.last().map_or(0, |step| step.end), self.machine.chip.name);
        Error::new(format!("there is no {chip} instruction at byte {end:#x} of the code"))
    }
}
