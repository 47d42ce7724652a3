//! Making room for a temporary when no free registers fit it, by moving others.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::registers::{RegSet, alignment, first_of};
use super::{Allocator, Step};
use crate::Error;
use crate::amd::isa::Reg;
use crate::amd::mir::{Class, File, Temp};

/// How many of the cheapest places are tried before the whole file is packed.
const ATTEMPTS: usize = 12;

type Plan = SmallVec<[(Temp, Reg); 8]>;

impl Allocator<'_> {
    /// Frees registers for `class`, and returns the first.
    pub(super) fn make_room(&mut self, class: Class, step: &mut Step) -> Result<Reg, Error> {
        let pinned = self.pinned(step);
        let starts =
            (first_of(class.file).0..self.registers.end(class.file).0).step_by(alignment(class).into());
        let cost = |reg| {
            self.registers.owners(reg, class.dwords).map(|temp| u32::from(temp.class.dwords)).sum::<u32>()
        };
        let mut windows: Vec<(u32, Reg)> = (starts.map(Reg))
            .filter(|&reg| self.registers.admits(class, reg) && !pinned.touches(reg, class.dwords))
            .map(|reg| (cost(reg), reg))
            .collect();
        windows.sort_unstable();
        let plans = windows
            .into_iter()
            .take(ATTEMPTS)
            .filter_map(|(_, reg)| Some((reg, self.plan(reg, class.dwords, step)?)));
        let moved = |plan: &Plan| plan.iter().map(|(temp, _)| u32::from(temp.class.dwords)).sum::<u32>();
        match plans.min_by_key(|(_, plan)| moved(plan)) {
            Some((reg, plan)) => {
                self.carry_out(&plan, step);
                Ok(reg)
            }
            None => self.pack(class, step),
        }
    }

    /// Moves whatever is in a register that only constraints give out, or in `vcc`, to the open registers.
    pub(super) fn vacate(&mut self, reg: Reg, dwords: u8, step: &mut Step) -> Result<(), Error> {
        loop {
            let Some(temp) = self.registers.owners(reg, dwords).next() else { return Ok(()) };
            self.move_to_open(temp, step)?;
        }
    }

    /// Only for use before the instruction's dying operands are released.
    pub(super) fn move_to_open(&mut self, temp: Temp, step: &mut Step) -> Result<(), Error> {
        let reg = self.choose(temp, temp.class, &[], false, step)?;
        self.carry_out(&[(temp, reg)], step);
        Ok(())
    }

    fn pinned(&self, step: &Step) -> RegSet {
        let mut pinned = RegSet::default();
        for &temp in step.defined.iter().chain(&step.tied) {
            pinned.set(self.registers.home(temp), temp.class.dwords, true);
        }
        pinned
    }

    /// New places for the temporaries in a window, and for the dying operands that they displace in turn.
    fn plan(&self, window: Reg, dwords: u8, step: &Step) -> Option<Plan> {
        let registers = &self.registers;
        let mut victims: SmallVec<[Temp; 8]> = registers.owners(window, dwords).collect();
        victims.sort_by_key(|temp| Reverse(temp.class.dwords));
        let mut staying = registers.taken | self.pinned(step);
        victims.iter().for_each(|&temp| staying.set(registers.home(temp), temp.class.dwords, false));
        let (mut kept, mut read, mut targets) = (RegSet::default(), RegSet::default(), RegSet::default());
        kept.set(window, dwords, true);
        step.dying.iter().for_each(|&temp| read.set(registers.home(temp), temp.class.dwords, true));

        let mut plan = Plan::new();
        for temp in victims {
            let blocked = staying | kept | targets;
            let reg =
                registers.gap(temp.class, blocked | read).or_else(|| registers.gap(temp.class, blocked))?;
            targets.set(reg, temp.class.dwords, true);
            plan.push((temp, reg));
        }
        let displaced: SmallVec<[Temp; 4]> = step
            .dying
            .iter()
            .copied()
            .filter(|&temp| targets.touches(registers.home(temp), temp.class.dwords))
            .collect();
        displaced.iter().for_each(|&temp| read.set(registers.home(temp), temp.class.dwords, false));
        for temp in displaced {
            let reg = registers.gap(temp.class, staying | read | targets)?;
            targets.set(reg, temp.class.dwords, true);
            plan.push((temp, reg));
        }
        Some(plan)
    }

    /// Lays the whole file out anew. The operands that die and the results share its start.
    fn pack(&mut self, class: Class, step: &mut Step) -> Result<Reg, Error> {
        let (file, first) = (class.file, first_of(class.file));
        let end = first.offset(self.limit[file].max(0) as u16);
        let mut highest = self.registers.end(file);
        let mut fit = |used: &mut RegSet, class: Class| {
            let reg = used
                .gap(class, first, end)
                .ok_or_else(|| Error::at(step.origin, "the registers are too few"))?;
            used.set(reg, class.dwords, true);
            highest = highest.max(reg.offset(class.dwords.into()));
            Ok::<Reg, Error>(reg)
        };
        let is_open = |temp: &&Temp| (first..self.registers.end(file)).contains(&self.registers.home(**temp));
        let (mut read, mut written, mut plan) = (RegSet::default(), RegSet::default(), Vec::new());
        let mut dying: Vec<Temp> = step.dying.iter().filter(is_open).copied().collect();
        dying.sort_by_key(|&temp| (Some(temp) != step.tied, Reverse(temp.class.dwords)));
        for temp in dying {
            plan.push((temp, fit(&mut read, temp.class)?));
        }
        let mut results = Vec::new();
        for &temp in step.defined.iter().filter(is_open) {
            results.push((temp, fit(&mut written, temp.class)?));
        }
        let reg = fit(&mut written, class)?;
        let mut used = read | written;
        let mut others: Vec<Temp> =
            self.registers.residents(file).filter(|temp| !step.defined.contains(temp)).collect();
        others.sort_by_key(|temp| Reverse(temp.class.dwords));
        for temp in others {
            plan.push((temp, fit(&mut used, temp.class)?));
        }

        let bound = if file == File::Vgpr {
            &mut self.registers.bound.vgprs
        } else {
            &mut self.registers.bound.sgprs
        };
        *bound = (highest.0 - first.0).into();
        results.iter().for_each(|&(temp, _)| self.registers.release(temp));
        self.carry_out(&plan, step);
        results.iter().for_each(|&(temp, reg)| self.registers.occupy(temp, reg));
        Ok(reg)
    }

    /// Moves temporaries all at once.
    pub(super) fn carry_out(&mut self, plan: &[(Temp, Reg)], step: &Step) {
        let mut copy = super::Moves::new(step.origin);
        for &(temp, reg) in plan {
            let stand_in = super::at(self.registers.home(temp), temp.class.dwords);
            copy.add(reg, stand_in);
            self.registers.release(temp);
        }
        for &(temp, reg) in plan {
            match step.dying.contains(&temp) {
                true => self.registers.forward(temp, reg),
                false => self.registers.occupy(temp, reg),
            }
        }
        self.output.extend(copy.finish());
    }
}
