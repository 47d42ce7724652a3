//! Live-range splitting: when no free registers fit a temporary, others are moved out of its way.

use std::cmp::Reverse;

use amd_isa::Reg;
use nir::Error;
use smallvec::SmallVec;

use super::registers::{RegSet, first_of};
use super::{Allocator, Step};
use crate::mir::{Class, File, Instr, Temp};

/// How many of the cheapest places are tried before the whole file is packed.
const ATTEMPTS: usize = 12;

type Plan = SmallVec<[(Temp, Reg); 8]>;

fn moved(plan: &Plan) -> u32 {
    plan.iter().map(|(temp, _)| u32::from(temp.class.dwords)).sum()
}

impl Allocator<'_> {
    /// Frees registers for `class`, and returns the first.
    pub(super) fn split_live_ranges(
        &mut self,
        class: Class,
        step: &mut Step,
    ) -> Result<Reg, Error> {
        let pinned = self.pinned(step);
        let starts = (first_of(class.file).0..self.registers.end(class.file).0)
            .step_by(class.alignment(self.machine.chip).into());
        let cost = |reg| {
            self.registers
                .owners(reg, class.dwords)
                .map(|temp| u32::from(temp.class.dwords))
                .sum::<u32>()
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

        match plans.min_by_key(|(_, plan)| moved(plan)) {
            Some((reg, plan)) => {
                self.carry_out(&plan, step);
                Ok(reg)
            }
            None => self.slide(class, step).map_or_else(|| self.pack(class, step), Ok),
        }
    }

    /// Moves whatever is in a register that only constraints give out, or in `vcc`, to the open
    /// registers.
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

    /// New places for the temporaries in a window, and for the dying operands that they displace in
    /// turn.
    fn plan(&self, window: Reg, dwords: u8, step: &Step) -> Option<Plan> {
        let registers = &self.registers;
        let mut victims: SmallVec<[Temp; 8]> = registers.owners(window, dwords).collect();
        victims.sort_by_key(|temp| Reverse(temp.class.dwords));
        let mut staying = registers.taken | self.pinned(step);
        victims
            .iter()
            .for_each(|&temp| staying.set(registers.home(temp), temp.class.dwords, false));
        let (mut kept, mut read, mut targets) =
            (RegSet::default(), RegSet::default(), RegSet::default());
        kept.set(window, dwords, true);
        step.dying.iter().for_each(|&temp| read.set(registers.home(temp), temp.class.dwords, true));

        let mut plan = Plan::new();
        for temp in victims {
            let blocked = staying | kept | targets;
            let reg = registers
                .gap(temp.class, blocked | read)
                .or_else(|| registers.gap(temp.class, blocked))?;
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

    /// Closes up the shortest stretch of VGPRs that has enough free ones.
    fn slide(&mut self, class: Class, step: &Step) -> Option<Reg> {
        let mut fixed = self.pinned(step);
        step.dying
            .iter()
            .for_each(|&temp| fixed.set(self.registers.home(temp), temp.class.dwords, true));
        let blocked = self.registers.taken | fixed;
        let vgprs = (Reg::vgpr(0).0..self.registers.end(File::Vgpr).0)
            .map(Reg)
            .filter(|_| class.file == File::Vgpr && self.machine.chip.vgpr_tuple_alignment() == 1);
        let free: Vec<Reg> = vgprs.filter(|&reg| !blocked.touches(reg, 1)).collect();
        let stretches = free
            .windows(class.dwords.into())
            .filter_map(|run| Some((run[0], u8::try_from(run[run.len() - 1].0 - run[0].0).ok()?)));
        let (first, length) = stretches
            .filter(|&(first, length)| !fixed.touches(first, length))
            .min_by_key(|&(_, length)| length)?;
        let (mut next, mut plan) = (first, Plan::new());
        for temp in self.registers.owners(first, length) {
            plan.push((temp, next));
            next = next.offset(temp.class.dwords.into());
        }
        self.carry_out(&plan, step);
        Some(next)
    }

    /// Builds a vector on top of its operands by moving others away, where that saves copies.
    /// An operand that is moved away is still read where it was.
    pub(super) fn clear_for_vector(&mut self, instr: &mut Instr, step: &Step) {
        let Some(class) = instr.defined_temps().next().map(|temp| temp.class) else { return };
        let bases = self.vector_bases(instr);
        let without_moves = bases
            .iter()
            .filter(|&&(base, _)| self.registers.is_free(class, base))
            .map(|&(_, saved)| saved)
            .max();
        let is_open = |base: Reg| {
            base != Reg::VCC
                && self.registers.admits(class, base)
                && !self.registers.is_free(class, base)
        };
        let plans = bases.iter().filter(|&&(base, saved)| is_open(base) && saved > 1).filter_map(
            |&(base, saved)| {
                let plan = self
                    .plan(base, class.dwords, step)
                    .filter(|plan| !plan.iter().any(|(temp, _)| step.dying.contains(temp)))?;
                Some((saved.checked_sub(moved(&plan))?, base, plan))
            },
        );
        let best = plans
            .max_by_key(|&(gain, ..)| gain)
            .filter(|&(gain, ..)| gain > without_moves.unwrap_or(0));
        if let Some((_, base, plan)) = best {
            for operand in &mut instr.operands {
                let is_inside = |home: &Reg| {
                    base <= *home
                        && home.offset(operand.dwords().into()) <= base.offset(class.dwords.into())
                };
                operand.reg =
                    operand.temp().map(|temp| self.registers.home(temp)).filter(is_inside);
            }
            self.carry_out(&plan, step);
            instr.defs[0].reg = Some(base);
        }
    }

    /// Lays the whole file out anew. The operands that die and the results share its start.
    fn pack(&mut self, class: Class, step: &mut Step) -> Result<Reg, Error> {
        let (file, first) = (class.file, first_of(class.file));
        let end = first.offset(self.limit[file].max(0) as u16);
        let mut highest = self.registers.end(file);
        let mut fit = |used: &mut RegSet, class: Class| {
            let reg = used
                .gap(self.machine.chip, class, first, end)
                .ok_or_else(|| Error::at(step.origin, "the registers are too few"))?;
            used.set(reg, class.dwords, true);
            highest = highest.max(reg.offset(class.dwords.into()));
            Ok::<Reg, Error>(reg)
        };
        let is_open =
            |temp: &&Temp| (first..self.registers.end(file)).contains(&self.registers.home(**temp));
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
        self.copies.extend(copy.finish());
    }
}
