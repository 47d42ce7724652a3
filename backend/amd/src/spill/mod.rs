//! Spilling, which brings the demand down to the registers that there are.
//!
//! A spilled temporary is stored once, where it is defined, and never crosses an edge in a
//! register: each block reloads it under a new name. So the program stays in SSA form without new
//! phis. Constants are made again instead, and a spilled phi becomes stores in its predecessors.
//!
//! Like ACO's spiller it chooses by next-use distance, after Braun and Hack, "Register Spilling and
//! Live-Range Splitting for SSA-Form Programs". Unlike theirs, it keeps no reloaded value in a
//! register across an edge.

mod choose;
mod slots;
mod uses;

use amd_isa::Op;
use nir::{Error, Origin};
use rustc_hash::{FxHashMap, FxHashSet};

use super::abi::Input;
use super::budget;
use super::liveness::{self, Demand, Liveness, phi_count, phi_file};
use super::mir::{Class, File, Instr, Opcode, Operand, Program, Temp};
use choose::{Choice, Chooser};
use slots::Slots;
use uses::Uses;

/// What is left when spilling is forced.
const FORCED_LIMIT: Demand = Demand { sgprs: 12, vgprs: 5 };
/// SGPRs that aligned vectors can leave unusable.
const ALIGNMENT_SLACK: i32 = 4;
/// Spilling one file can take registers from the other, which may then have to spill again.
const ROUNDS: usize = 4;

struct Spiller<'a> {
    program: &'a mut Program,
    liveness: &'a mut Liveness,
    poll: &'a dyn Fn(),
    /// By id: an instruction that defines the temporary anew, wherever it is live.
    remakes: FxHashMap<u32, Instr>,
    spilled: Demand,
}

/// Keeps `liveness` up to date, and returns how many registers' worth went to memory.
pub(crate) fn spill(
    program: &mut Program,
    liveness: &mut Liveness,
    is_forced: bool,
    poll: &dyn Fn(),
) -> Result<Demand, Error> {
    let mut spiller = Spiller {
        program,
        liveness,
        poll,
        remakes: FxHashMap::default(),
        spilled: Demand::default(),
    };
    for round in 0..ROUNDS {
        for file in [File::Sgpr, File::Vgpr] {
            let limit = if is_forced && round == 0 { FORCED_LIMIT } else { limit(spiller.program) };
            if spiller.liveness.peak[file] > limit[file] || spiller.outlives_a_call(file) {
                spiller.file(file, limit[file])?;
            }
        }
    }
    Ok(spiller.spilled)
}

/// The demand above which a program spills.
pub(crate) fn limit(program: &Program) -> Demand {
    budget::limit(program) - Demand { sgprs: ALIGNMENT_SLACK, vgprs: 0 }
}

impl Spiller<'_> {
    fn refresh(&mut self) -> Result<(), Error> {
        *self.liveness = liveness::analyze(self.program, self.poll)?;
        Ok(())
    }

    fn outlives_a_call(&self, file: File) -> bool {
        let stack_pointer = self.program.input(Input::StackPointer);
        let blocks = self.program.blocks.iter().zip(&self.liveness.blocks);
        let mut steps = blocks.flat_map(|(block, sets)| block.instrs.iter().zip(&sets.usage));
        steps.any(|(call, usage)| {
            let pointer = call.operands.iter().filter(|it| it.temp() == stack_pointer);
            let kept = call.defs.iter().chain(pointer).filter(|it| !it.kill);
            let kept = kept.filter_map(|it| it.temp()).map(|temp| Demand::from(temp)[file]);
            call.opcode == Opcode::Call && usage.after[file] > kept.sum()
        })
    }

    fn file(&mut self, file: File, limit: i32) -> Result<(), Error> {
        self.copy_scalars_for_vector_phis(file);
        self.refresh()?;
        let is_constant = |instr: &&Instr| {
            matches!(instr.opcode, Opcode::Copy | Opcode::Vector)
                && instr.operands.iter().all(|operand| operand.bits().is_some())
        };
        let constants =
            self.program.instrs().filter(is_constant).filter(|instr| instr.defs.len() == 1);
        self.remakes =
            constants.filter_map(|instr| Some((instr.defs[0].temp()?.id, instr.clone()))).collect();
        loop {
            let uses = Uses::new(self.program, self.liveness, file);
            let is_remade = |temp: Temp| self.remakes.contains_key(&temp.id);
            let chooser = Chooser {
                program: self.program,
                liveness: self.liveness,
                uses: &uses,
                file,
                limit,
                is_remade: &is_remade,
                pinned: self.program.input(Input::StackPointer),
            };
            let choice = chooser.choose(self.poll);
            let spilled = |instr: &Instr| {
                instr
                    .defined_temps()
                    .filter(|temp| choice.is_spilled[temp.index()])
                    .collect::<Vec<_>>()
            };
            let phis: Vec<Temp> =
                self.program.instrs().filter(|instr| instr.is_phi()).flat_map(spilled).collect();
            let is_done = phis.is_empty();
            let stored = if is_done {
                self.program.instrs().flat_map(spilled).filter(|&temp| !is_remade(temp)).collect()
            } else {
                phis
            };
            let slots = Slots::assign(self.program, &uses, file, stored)?;
            self.spilled += if file == File::Sgpr {
                Demand { sgprs: slots.dwords as i32, vgprs: 0 }
            } else {
                Demand { sgprs: 0, vgprs: slots.dwords as i32 }
            };
            match is_done {
                true => self.rewrite(&choice, &slots, file),
                false => (0..self.program.blocks.len())
                    .for_each(|index| self.spill_phis(index, &choice, &slots)),
            }
            self.refresh()?;
            if is_done {
                return Ok(());
            }
        }
    }

    fn append(&mut self, block: u32, instr: Instr) {
        let instrs = &mut self.program.blocks[block as usize].instrs;
        instrs.insert(instrs.len() - 1, instr);
    }

    /// Copies an operand to a new temporary at the end of a block.
    fn copy_at_end(&mut self, block: u32, operand: Operand, class: Class, origin: Origin) -> Temp {
        let copy = self.program.new_temp(class);
        self.append(block, Instr::new(Opcode::Copy, &[copy.into()], &[operand], origin));
        copy
    }

    /// Otherwise all such SGPRs would have to be in registers at once. When VGPRs spill, drivers
    /// copy constants one by one as well.
    fn copy_scalars_for_vector_phis(&mut self, file: File) {
        let is_copied = |operand: Operand| match operand.temp() {
            Some(temp) => !temp.is_vgpr(),
            None => operand.bits().is_some() && file == File::Vgpr,
        };
        for index in 0..self.program.blocks.len() {
            for position in 0..phi_count(&self.program.blocks[index]) {
                let phi = self.program.blocks[index].instrs[position].clone();
                for (slot, &operand) in phi.operands.iter().enumerate() {
                    if phi.opcode == Opcode::Phi && is_copied(operand) {
                        let pred = self.program.blocks[index].logical_preds[slot];
                        let copy = self.copy_at_end(
                            pred,
                            operand,
                            Class::vgprs(operand.dwords()),
                            phi.origin,
                        );
                        self.program.blocks[index].instrs[position].operands[slot] = copy.into();
                    }
                }
            }
        }
    }

    /// Turns a block's spilled phis into stores on its edges and a load.
    fn spill_phis(&mut self, index: usize, choice: &Choice, slots: &Slots) {
        let block = &mut self.program.blocks[index];
        let phis: Vec<Instr> = block.instrs.drain(..phi_count(block)).collect();
        let passed_on: FxHashSet<Temp> = phis.iter().flat_map(Instr::used_temps).collect();
        let (mut start, mut loads) = (Vec::new(), Vec::new());
        for phi in phis {
            let Some(def) = phi.defs[0].temp().filter(|def| choice.is_spilled[def.index()]) else {
                start.push(phi);
                continue;
            };
            let preds = self.program.blocks[index].preds(phi_file(&phi)).to_vec();
            for (&operand, pred) in
                phi.operands.iter().zip(preds).filter(|(operand, _)| !operand.is_undef())
            {
                let value = operand.temp().filter(|temp| temp.class == def.class);
                let value =
                    value.unwrap_or_else(|| self.copy_at_end(pred, operand, def.class, phi.origin));
                let store = slots.store(self.program, def, value, phi.origin);
                self.append(pred, store);
            }
            loads.push(slots.load(self.program, def, def, phi.origin));
            // A value that feeds another phi is still wanted once its own slot has been written
            // again.
            if !passed_on.contains(&def) {
                self.remakes.insert(def.id, loads[loads.len() - 1].clone());
            }
        }
        self.program.blocks[index].instrs.splice(0..0, start.into_iter().chain(loads));
    }

    fn rewrite(&mut self, choice: &Choice, slots: &Slots, file: File) {
        let mut names: FxHashMap<Temp, Temp> = FxHashMap::default();
        let (mut reloads, mut position) = (choice.reloads.iter().peekable(), 0);
        for index in 0..self.program.blocks.len() {
            (self.poll)();
            let (mut output, mut stores) = (Vec::new(), Vec::new());
            let instrs = std::mem::take(&mut self.program.blocks[index].instrs);
            // Inputs are stored for the helper lanes too.
            let enters_quad_mode = |instr: &Instr| {
                matches!(instr.op(), Some(Op::s_wqm_b32 | Op::s_wqm_b64)) && instr.writes_exec()
            };
            let first_store = instrs
                .iter()
                .position(enters_quad_mode)
                .filter(|_| index == 0 && file == File::Vgpr)
                .unwrap_or(0);
            for (number, mut instr) in instrs.into_iter().enumerate() {
                while let Some(&(_, temp)) = reloads.next_if(|&&(before, _)| before == position) {
                    let name = self.program.new_temp(temp.class);
                    output.push(self.reload(temp, name, slots, instr.origin));
                    names.insert(temp, name);
                }
                position += 1;
                let spilled: Vec<Temp> = instr
                    .defined_temps()
                    .filter(|temp| choice.is_spilled.get(temp.index()) == Some(&true))
                    .collect();
                if spilled.first().is_some_and(|temp| self.remakes.contains_key(&temp.id)) {
                    continue;
                }
                if !instr.is_phi() {
                    instr.operands.iter_mut().for_each(|operand| rename(operand, &names));
                }
                stores.extend(
                    spilled
                        .into_iter()
                        .map(|temp| slots.store(self.program, temp, temp, instr.origin)),
                );
                output.push(instr);
                if number >= first_store {
                    output.append(&mut stores);
                }
            }
            self.program.blocks[index].instrs = output;
            for succ in self.program.blocks[index].succs(file).to_vec() {
                let succ = &mut self.program.blocks[succ as usize];
                let (phis, slot) = (
                    phi_count(succ),
                    succ.preds(file).iter().position(|&pred| pred as usize == index),
                );
                for (phi, slot) in succ.instrs[..phis]
                    .iter_mut()
                    .filter(|phi| phi_file(phi) == file)
                    .filter_map(|phi| Some((phi, slot?)))
                {
                    rename(&mut phi.operands[slot], &names);
                }
            }
        }
    }

    fn reload(&mut self, temp: Temp, name: Temp, slots: &Slots, origin: Origin) -> Instr {
        let Some(remake) = self.remakes.get(&temp.id) else {
            return slots.load(self.program, temp, name, origin);
        };
        let mut instr = Instr { origin, ..remake.clone() };
        instr.defs[0] = name.into();
        for clobbered in &mut instr.defs[1..] {
            clobbered.place = Operand::from(self.program.new_temp(Class::S1)).place;
        }
        instr
    }
}

fn rename(operand: &mut Operand, names: &FxHashMap<Temp, Temp>) {
    if let Some(&name) = operand.temp().and_then(|temp| names.get(&temp)) {
        operand.place = Operand::from(name).place;
    }
}
