//! Which temporaries go to memory, and where they come back: the one whose next use is furthest
//! goes first.

use super::uses::Uses;
use crate::liveness::{Liveness, is_late, late_operands, phi_count, phi_file};
use crate::mir::{File, Instr, Opcode, Program, Temp};

pub(super) struct Chooser<'a> {
    pub(super) program: &'a Program,
    pub(super) liveness: &'a Liveness,
    pub(super) uses: &'a Uses,
    pub(super) file: File,
    pub(super) limit: i32,
    /// By temporary: whether it can be made again without having been stored.
    pub(super) is_remade: &'a dyn Fn(Temp) -> bool,
    /// It stays in its register, even across a call.
    pub(super) pinned: Option<Temp>,
}

pub(super) struct Choice {
    /// By temporary.
    pub(super) is_spilled: Vec<bool>,
    /// In order: the position of an instruction, and a temporary to bring back before it.
    pub(super) reloads: Vec<(u32, Temp)>,
    /// Nothing was spilled that earlier blocks counted on having in registers.
    is_settled: bool,
}

/// The temporaries in registers, each with the position of its next use.
#[derive(Default)]
struct Residents {
    list: Vec<(Temp, u32)>,
    dwords: i32,
}

impl Residents {
    fn add(&mut self, temp: Temp, next_use: u32) {
        self.list.push((temp, next_use));
        self.dwords += i32::from(temp.class.dwords);
    }

    fn position(&self, temp: Temp) -> Option<usize> {
        self.list.iter().rposition(|&(other, _)| other.id == temp.id)
    }

    fn remove_at(&mut self, index: usize) -> Temp {
        let (temp, _) = self.list.swap_remove(index);
        self.dwords -= i32::from(temp.class.dwords);
        temp
    }
}

impl Chooser<'_> {
    pub(super) fn choose(&self, poll: &dyn Fn()) -> Choice {
        let mut choice = Choice {
            is_spilled: vec![false; self.program.classes.len()],
            reloads: Vec::new(),
            is_settled: false,
        };
        let mut is_first_round = true;
        while !std::mem::replace(&mut choice.is_settled, true) {
            choice.reloads.clear();
            for index in 0..self.program.blocks.len() {
                self.block(index, &mut choice, is_first_round, poll);
            }
            is_first_round = false;
        }
        choice
    }

    fn block(&self, index: usize, choice: &mut Choice, is_first_round: bool, poll: &dyn Fn()) {
        let (block, start) = (&self.program.blocks[index], self.uses.start(index));
        let phis = block.instrs[..phi_count(block)].iter().filter(|phi| !phi.defs[0].kill);
        let entering = self.liveness.blocks[index]
            .live_in
            .iter()
            .copied()
            .chain(phis.flat_map(Instr::defined_temps));
        let mut entering: Vec<(u32, Temp)> = (entering
            .filter(|temp| temp.class.file == self.file && !choice.is_spilled[temp.index()]))
        .map(|temp| (self.uses.next(temp, index, start), temp))
        .collect();
        entering.sort_unstable_by_key(|&entry| (Some(entry.1) != self.pinned, entry));
        let mut walk =
            Walk { chooser: self, index, choice, is_first_round, residents: Residents::default() };
        for (next_use, temp) in entering {
            match walk.residents.dwords + i32::from(temp.class.dwords) <= self.limit {
                true => walk.residents.add(temp, next_use),
                false => walk.spill(temp),
            }
        }
        for (instr, position) in block.instrs.iter().zip(start..).skip(phi_count(block)) {
            if position % 256 == 0 {
                poll();
            }
            walk.instr(instr, position);
        }
    }

    /// The operands that the phis of a block's successors take from it.
    fn phi_operands(&self, index: usize) -> impl Iterator<Item = Temp> {
        let successors = self.program.blocks[index]
            .succs(self.file)
            .iter()
            .map(|&succ| &self.program.blocks[succ as usize]);
        successors.flat_map(move |succ| {
            let slot = succ.preds(self.file).iter().position(|&pred| pred as usize == index);
            let phis =
                succ.instrs[..phi_count(succ)].iter().filter(|phi| phi_file(phi) == self.file);
            phis.filter_map(move |phi| phi.operands[slot?].temp())
        })
    }
}

struct Walk<'a> {
    chooser: &'a Chooser<'a>,
    index: usize,
    choice: &'a mut Choice,
    is_first_round: bool,
    residents: Residents,
}

impl Walk<'_> {
    fn spill(&mut self, temp: Temp) {
        let is_new = !std::mem::replace(&mut self.choice.is_spilled[temp.index()], true);
        if is_new
            && (self.chooser.uses.crosses_blocks[temp.index()] || (self.chooser.is_remade)(temp))
        {
            self.choice.is_settled = false;
        }
    }

    fn instr(&mut self, instr: &Instr, position: u32) {
        let Chooser { program, uses, file, .. } = *self.chooser;
        let is_dropped =
            |temp: Temp| self.choice.is_spilled[temp.index()] && (self.chooser.is_remade)(temp);
        if instr.defined_temps().next().is_some_and(is_dropped) {
            return;
        }
        let mut needed: Vec<Temp> = instr.used_temps().collect();
        if matches!(instr.opcode, Opcode::Branch(_)) {
            needed.extend(self.chooser.phi_operands(self.index));
        }
        needed.retain(|temp| temp.class.file == file);
        needed.sort_unstable();
        needed.dedup();
        for &temp in &needed {
            match self.residents.position(temp) {
                Some(index) => self.residents.list[index].1 = position,
                None => {
                    self.choice.reloads.push((position, temp));
                    self.residents.add(temp, position);
                }
            }
        }
        // A spilled value holds no register past its last use in the block.
        let end = uses.start(self.index + 1);
        let next_use = |temp: Temp| uses.next(temp, self.index, position + 1);
        let is_killed = |temp: Temp| {
            instr.operands.iter().any(|operand| operand.kill && operand.temp() == Some(temp))
        };
        let late = late_operands(program.machine, instr);
        let size =
            |temp: Temp| if temp.class.file == file { i32::from(temp.class.dwords) } else { 0 };
        let freed: i32 = needed
            .iter()
            .filter(|&&temp| is_killed(temp) && !is_late(instr, late, temp))
            .map(|&temp| size(temp))
            .sum();
        let written: i32 = instr.defined_temps().map(size).sum();
        let tied =
            instr.traits.tied.map(|tied| instr.operands[usize::from(tied)]).filter(|_| written > 0);
        let nexts: Vec<u32> = needed.iter().map(|&temp| next_use(temp)).collect();
        self.spill_down(
            (written - freed).max(tied.map_or(0, |tied| tied.dwords().into())),
            position,
        );

        for (&temp, next) in needed.iter().zip(nexts) {
            let index = self
                .residents
                .position(temp)
                .expect("what an instruction needs is not evicted for it");
            self.residents.list[index].1 = next;
            if is_killed(temp) || (self.choice.is_spilled[temp.index()] && next >= end) {
                self.residents.remove_at(index);
            }
        }
        if instr.opcode == Opcode::Call {
            let pinned = self.chooser.pinned;
            while let Some(index) = self.residents.list.iter().rposition(|it| Some(it.0) != pinned)
            {
                let temp = self.residents.remove_at(index);
                self.spill(temp);
            }
        }
        for temp in instr
            .defs
            .iter()
            .filter(|def| !def.kill)
            .filter_map(|def| def.temp())
            .filter(|temp| temp.class.file == file)
        {
            self.residents.add(temp, uses.next(temp, self.index, position + 1));
        }
    }

    fn spill_down(&mut self, extra: i32, position: u32) {
        while self.residents.dwords + extra > self.chooser.limit {
            // After the first round there is room for every value that was left to cross blocks in
            // registers.
            let is_settled = |temp: Temp| {
                !self.is_first_round
                    && !self.choice.is_spilled[temp.index()]
                    && self.chooser.uses.crosses_blocks[temp.index()]
            };
            let candidates = self
                .residents
                .list
                .iter()
                .enumerate()
                .filter(|(_, it)| it.1 > position && Some(it.0) != self.chooser.pinned);
            let Some((index, _)) =
                candidates.max_by_key(|&(_, &(temp, next_use))| (!is_settled(temp), next_use))
            else {
                return;
            };
            let temp = self.residents.remove_at(index);
            self.spill(temp);
        }
    }
}
