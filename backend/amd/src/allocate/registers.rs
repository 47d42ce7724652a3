//! The register files at one point of the program: who is where, and what is free.

use amd_isa::{Chip, Reg};

use crate::liveness::Demand;
use crate::mir::{Class, File, Temp};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct RegSet([u64; Reg::COUNT / 64]);

impl RegSet {
    pub(super) fn set(&mut self, first: Reg, dwords: u8, value: bool) {
        for reg in span(first, dwords) {
            let word = &mut self.0[reg / 64];
            *word = *word & !(1 << (reg % 64)) | u64::from(value) << (reg % 64);
        }
    }

    pub(super) fn touches(&self, first: Reg, dwords: u8) -> bool {
        span(first, dwords).any(|reg| self.0[reg / 64] >> (reg % 64) & 1 != 0)
    }

    /// The first register from `from` on that is not in the set.
    fn next_absent(&self, from: u16) -> u16 {
        let mut reg = from;
        while let Some(word) = self.0.get(usize::from(reg / 64)) {
            let absent = !word >> (reg % 64);
            if absent != 0 {
                return reg + absent.trailing_zeros() as u16;
            }
            reg = (reg / 64 + 1) * 64;
        }
        reg
    }

    /// The lowest place for `class` between `from` and `end` that is outside the set.
    pub(super) fn gap(&self, chip: Chip, class: Class, from: Reg, end: Reg) -> Option<Reg> {
        let mut reg = from.0;
        loop {
            reg = self.next_absent(reg).next_multiple_of(class.alignment(chip));
            if reg + u16::from(class.dwords) > end.0 {
                return None;
            }
            if !self.touches(Reg(reg), class.dwords) {
                return Some(Reg(reg));
            }
            reg += 1;
        }
    }
}

impl std::ops::BitOr for RegSet {
    type Output = RegSet;

    fn bitor(self, other: RegSet) -> RegSet {
        RegSet(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

pub(super) fn span(first: Reg, dwords: u8) -> std::ops::Range<usize> {
    usize::from(first.0)..usize::from(first.0) + usize::from(dwords)
}

pub(super) fn first_of(file: File) -> Reg {
    if file == File::Vgpr { Reg::vgpr(0) } else { Reg::sgpr(0) }
}

const FILES: [File; 2] = [File::Sgpr, File::Vgpr];

pub(super) struct Registers {
    chip: Chip,
    owners: [Option<Temp>; Reg::COUNT],
    pub(super) taken: RegSet,
    /// By temporary. It outlasts the temporary's life, as the place where it was last.
    homes: Vec<Reg>,
    /// How many registers of each file are open to any temporary. `vcc` is beyond them.
    pub(super) bound: Demand,
    /// For each file: where the search for a free register goes on.
    turns: [Reg; 2],
}

impl Registers {
    pub(super) fn new(chip: Chip, temps: usize, bound: Demand) -> Registers {
        Registers {
            chip,
            turns: FILES.map(first_of),
            owners: [None; Reg::COUNT],
            taken: RegSet::default(),
            homes: vec![Reg::NULL; temps],
            bound,
        }
    }

    pub(super) fn clear(&mut self) {
        self.turns = FILES.map(first_of);
        for (word, bits) in std::mem::take(&mut self.taken).0.into_iter().enumerate() {
            self.owners[64 * word..][..64 - bits.leading_zeros() as usize].fill(None);
        }
    }

    pub(super) fn home(&self, temp: Temp) -> Reg {
        self.homes[temp.index()]
    }

    pub(super) fn owner(&self, reg: usize) -> Option<Temp> {
        self.owners[reg]
    }

    /// Each temporary with a register among these, once.
    pub(super) fn owners(&self, first: Reg, dwords: u8) -> impl Iterator<Item = Temp> + '_ {
        self.owners[span(first, dwords)].chunk_by(PartialEq::eq).filter_map(|run| run[0])
    }

    pub(super) fn residents(&self, file: File) -> impl Iterator<Item = Temp> + '_ {
        let range = usize::from(first_of(file).0)..usize::from(self.end(file).0);
        self.owners[range].chunk_by(PartialEq::eq).filter_map(|run| run[0])
    }

    pub(super) fn occupy(&mut self, temp: Temp, reg: Reg) {
        self.homes[temp.index()] = reg;
        self.owners[span(reg, temp.class.dwords)].fill(Some(temp));
        self.taken.set(reg, temp.class.dwords, true);
    }

    pub(super) fn release(&mut self, temp: Temp) {
        let reg = self.home(temp);
        if self.owners[usize::from(reg.0)] == Some(temp) {
            self.owners[span(reg, temp.class.dwords)].fill(None);
            self.taken.set(reg, temp.class.dwords, false);
        }
    }

    /// Notes where a released temporary has gone.
    pub(super) fn forward(&mut self, temp: Temp, reg: Reg) {
        self.homes[temp.index()] = reg;
    }

    pub(super) fn end(&self, file: File) -> Reg {
        first_of(file).offset(self.bound[file] as u16)
    }

    /// Whether a temporary of this class may be at `reg`.
    pub(super) fn admits(&self, class: Class, reg: Reg) -> bool {
        let is_vcc = reg == Reg::VCC && class.file == File::Sgpr && class.dwords <= 2;
        let is_inside =
            reg >= first_of(class.file) && reg.offset(class.dwords.into()) <= self.end(class.file);
        is_vcc || (is_inside && reg.0.is_multiple_of(class.alignment(self.chip)))
    }

    pub(super) fn is_free(&self, class: Class, reg: Reg) -> bool {
        self.admits(class, reg) && !self.taken.touches(reg, class.dwords)
    }

    /// Goes round the file, since a register that was just freed ties its next writer to its last
    /// reader. A vector of even size takes the lowest aligned place, which leaves fewer holes.
    pub(super) fn next_in_turn(&mut self, class: Class) -> Option<Reg> {
        let (first, end, blocked) = (first_of(class.file), self.end(class.file), self.taken);
        let strides = [8, 4, 2].into_iter().filter(|&stride| class.dwords.is_multiple_of(stride));
        let mut places =
            strides.flat_map(|stride| (first.0..end.0).step_by(stride.into()).map(Reg));
        let fits = |&reg: &Reg| self.admits(class, reg) && !blocked.touches(reg, class.dwords);
        if let Some(reg) = places.find(fits) {
            return Some(reg);
        }
        let ahead = blocked.gap(self.chip, class, self.turns[class.file as usize], end);
        let reg = ahead.or_else(|| self.gap(class, blocked))?;
        self.turns[class.file as usize] = reg.offset(class.dwords.into());
        Some(reg)
    }

    pub(super) fn gap(&self, class: Class, blocked: RegSet) -> Option<Reg> {
        blocked.gap(self.chip, class, first_of(class.file), self.end(class.file))
    }
}
