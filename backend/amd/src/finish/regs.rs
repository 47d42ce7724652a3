//! Sets of registers, and how long ago something happened to each.

use std::collections::BTreeMap;
use std::ops::BitOrAssign;

use amd_isa::{Arg, Reg};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct RegSet([u64; Reg::COUNT / 64]);

impl RegSet {
    pub(super) fn of(args: &[Arg]) -> RegSet {
        regs(args).collect()
    }

    pub(super) fn contains(&self, reg: Reg) -> bool {
        self.0[usize::from(reg.0 / 64)] >> (reg.0 % 64) & 1 != 0
    }

    pub(super) fn meets(&self, other: &RegSet) -> bool {
        self.0.iter().zip(&other.0).fold(0, |shared, (ours, theirs)| shared | ours & theirs) != 0
    }

    pub(super) fn clear(&mut self) {
        *self = RegSet::default();
    }
}

impl Extend<Reg> for RegSet {
    fn extend<I: IntoIterator<Item = Reg>>(&mut self, regs: I) {
        regs.into_iter().for_each(|reg| self.0[usize::from(reg.0 / 64)] |= 1 << (reg.0 % 64));
    }
}

impl FromIterator<Reg> for RegSet {
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> RegSet {
        let mut set = RegSet::default();
        set.extend(regs);
        set
    }
}

impl BitOrAssign for RegSet {
    fn bitor_assign(&mut self, other: RegSet) {
        for (ours, theirs) in self.0.iter_mut().zip(other.0) {
            *ours |= theirs;
        }
    }
}

pub(super) fn regs(args: &[Arg]) -> impl Iterator<Item = Reg> + Clone {
    args.iter().flat_map(|arg| arg.regs())
}

pub(super) fn is_vcc(reg: Reg) -> bool {
    matches!(reg, Reg::VCC | Reg::VCC_HI)
}

pub(super) fn is_exec(reg: Reg) -> bool {
    matches!(reg, Reg::EXEC | Reg::EXEC_HI)
}

/// For each register, the steps since it was marked. Marks are forgotten after `LIFE` steps.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Ages<const LIFE: u8>(BTreeMap<Reg, u8>);

impl<const LIFE: u8> Ages<LIFE> {
    pub(super) fn mark(&mut self, regs: impl IntoIterator<Item = Reg>) {
        self.0.extend(regs.into_iter().map(|reg| (reg, 0)));
    }

    pub(super) fn forget(&mut self, regs: impl IntoIterator<Item = Reg>) {
        for reg in regs {
            self.0.remove(&reg);
        }
    }

    pub(super) fn advance(&mut self, steps: u8) {
        self.0.retain(|_, age| {
            *age = age.saturating_add(steps);
            *age < LIFE
        });
    }

    pub(super) fn age(&self, reg: Reg) -> Option<u8> {
        self.0.get(&reg).copied()
    }

    pub(super) fn youngest(&self, regs: impl IntoIterator<Item = Reg>) -> Option<u8> {
        regs.into_iter().filter_map(|reg| self.age(reg)).min()
    }

    pub(super) fn any_younger_than(&self, limit: u8) -> bool {
        self.0.values().any(|&age| age < limit)
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Keeps the younger mark of each register.
    pub(super) fn join(&mut self, other: &Self) {
        for (&reg, &age) in &other.0 {
            let ours = self.0.entry(reg).or_insert(age);
            *ours = age.min(*ours);
        }
    }
}
