//! Register allocation on SSA form, in one pass over the blocks.
//!
//! A temporary gets its registers where it is defined. When none fit, live ones are moved aside,
//! and the edges into a block copy whatever is not where the block expects it. Temporaries keep
//! their names as they move: afterwards each operand says where it is read, and the added copies
//! name registers only.
//!
//! The design follows ACO's `aco_register_allocation.cpp`: spilling comes first, live ranges are
//! split by parallel copies, and affinities take the place of coalescing.

mod affinity;
mod edges;
mod registers;
mod splitting;
#[cfg(test)]
mod tests;

use amd_isa::{Format, Machine, Reg, Unit};
use nir::{Error, Origin};
use smallvec::SmallVec;

use super::liveness::{Demand, Liveness, gives_up_register, is_late, late_operands, phi_count};
use super::mir::{Class, File, Instr, Opcode, Operand, Place, Program, Temp, insert_before};
use affinity::Affinities;
use registers::{Registers, first_of};

struct Allocator<'a> {
    machine: Machine,
    liveness: &'a Liveness,
    poll: &'a dyn Fn(),
    registers: Registers,
    affinities: Affinities,
    /// How far the bound may grow where alignment leaves holes.
    limit: Demand,
    /// What `scc` and `m0` hold. A temporary may be in an open register as well.
    scc: Option<Place>,
    m0: Option<Place>,
    /// The whole program puts one value into `m0`.
    m0_is_constant: bool,
    /// The id for a value that is copied into place for one instruction.
    stand_in: u32,
    boundaries: Vec<edges::Boundaries>,
    /// What has to run before the current instruction.
    copies: Vec<Instr>,
}

/// How far the allocation of one instruction has got.
struct Step {
    origin: Origin,
    /// Operands whose registers are free for results, but not for what moves aside.
    dying: SmallVec<[Temp; 4]>,
    /// The dying operand whose registers the first result takes.
    tied: Option<Temp>,
    /// The results that have registers so far.
    defined: SmallVec<[Temp; 4]>,
}

impl Step {
    fn new(origin: Origin) -> Step {
        Step { origin, dying: SmallVec::new(), tied: None, defined: SmallVec::new() }
    }
}

/// Gives every temporary a register below `bound`, or where it must, below `limit`.
pub(crate) fn allocate(
    program: &mut Program,
    liveness: &Liveness,
    bound: Demand,
    limit: Demand,
    poll: &dyn Fn(),
) -> Result<(), Error> {
    let in_m0 = program.instrs().flat_map(|instr| instr.defs.iter().chain(&instr.operands));
    let mut in_m0 = in_m0.filter(|operand| {
        operand.reg == Some(Reg::M0) || operand.place == Place::Special(Reg::M0, 1)
    });
    let first_in_m0 = in_m0.next().map(|operand| operand.place);
    let m0_is_constant = in_m0.all(|operand| Some(operand.place) == first_in_m0);
    drop(in_m0);
    let mut allocator = Allocator {
        machine: program.machine,
        liveness,
        poll,
        registers: Registers::new(
            program.machine.chip,
            program.classes.len() + 1,
            bound.max(input_registers(program)),
        ),
        affinities: Affinities::new(program, liveness),
        limit,
        scc: None,
        m0: None,
        m0_is_constant,
        stand_in: program.classes.len() as u32,
        boundaries: vec![Default::default(); program.blocks.len()],
        copies: Vec::new(),
    };
    for index in 0..program.blocks.len() {
        let phis = phi_count(&program.blocks[index]);
        let mut instrs = std::mem::take(&mut program.blocks[index].instrs);
        allocator.enter(&program.blocks, index, &mut instrs[..phis])?;
        program.blocks[index].instrs = allocator.block(index, instrs)?;
    }
    allocator.join_edges(&mut program.blocks);
    if program.whole_wave_vgprs > 0 {
        let alignment = program.machine.chip.vgpr_tuple_alignment();
        program.whole_wave_base =
            (allocator.registers.bound.vgprs as u16).next_multiple_of(alignment);
    }
    Ok(())
}

/// Those that inputs and parameters are fixed to.
fn input_registers(program: &Program) -> Demand {
    let inputs = program.instrs().flat_map(|instr| match instr.opcode {
        Opcode::Start | Opcode::Call => &instr.defs[..],
        Opcode::Return => &instr.operands,
        _ => &[],
    });
    inputs.filter_map(|def| Some((def.reg?, def.dwords()))).fold(
        Demand::default(),
        |most, (reg, dwords)| {
            let end = i32::from(reg.index()) + i32::from(dwords);
            most.max(if reg.is_vgpr() {
                Demand { sgprs: 0, vgprs: end }
            } else {
                Demand { sgprs: end, vgprs: 0 }
            })
        },
    )
}

/// Registers, whatever they hold.
fn at(reg: Reg, dwords: u8) -> Operand {
    Operand::new(Place::Special(reg, dwords))
}

/// A parallel copy between registers.
struct Moves(Instr);

impl Moves {
    fn new(origin: Origin) -> Moves {
        Moves(Instr::new(Opcode::Copy, &[], &[], origin))
    }

    fn add(&mut self, to: Reg, from: Operand) {
        self.add_for(Origin::NONE, to, from);
    }

    /// The copy answers for the first line that needs it.
    fn add_for(&mut self, origin: Origin, to: Reg, from: Operand) {
        let to = at(to, from.dwords());
        if to.place != from.place {
            self.0.origin = self.0.origin.min(origin);
            self.0.defs.push(to);
            self.0.operands.push(Operand::new(from.place));
        }
    }

    fn finish(self) -> Option<Instr> {
        (!self.0.defs.is_empty()).then_some(self.0)
    }
}

impl Allocator<'_> {
    fn block(&mut self, index: usize, mut instrs: Vec<Instr>) -> Result<Vec<Instr>, Error> {
        let mut copies = Vec::new();
        for (position, instr) in instrs.iter_mut().enumerate().filter(|(_, instr)| !instr.is_phi())
        {
            if position % 256 == 0 {
                (self.poll)();
            }
            if matches!(instr.opcode, Opcode::Branch(_)) {
                self.prepare_exit(index, instr.origin)?;
            }
            match instr.opcode {
                Opcode::Call | Opcode::Return => self.pass_params(instr),
                _ => self.instr(instr)?,
            }
            copies.extend(self.copies.drain(..).map(|copy| (position, copy)));
        }
        self.record_exit(index);
        Ok(insert_before(instrs, copies))
    }

    fn instr(&mut self, instr: &mut Instr) -> Result<(), Error> {
        let (mut step, late) = (Step::new(instr.origin), late_operands(self.machine, instr));
        self.bring_operands(instr, &mut step)?;
        self.vacate_for_results(instr, late, &mut step)?;
        self.tie(instr, late, &mut step)?;
        for temp in instr
            .operands
            .iter()
            .filter(|operand| operand.kill)
            .filter_map(|operand| operand.temp())
            .chain(step.tied)
        {
            if (late == 0 || !is_late(instr, late, temp)) && !step.dying.contains(&temp) {
                self.registers.release(temp);
                step.dying.push(temp);
            }
        }
        if instr.opcode == Opcode::Vector && instr.defs[0].reg.is_none() {
            self.clear_for_vector(instr, &step);
        }
        self.place_results(instr, &mut step)?;
        self.write_registers(instr, &step);
        Ok(())
    }

    /// Nothing but the operands is live, so one parallel copy puts them all in place.
    fn pass_params(&mut self, instr: &Instr) {
        let mut copy = Moves::new(instr.origin);
        for operand in instr.operands.iter().filter(|operand| !operand.is_undef()) {
            let home = |temp: Temp| at(self.registers.home(temp), temp.class.dwords);
            copy.add(operand.reg.expect("it is fixed"), operand.temp().map_or(*operand, home));
        }
        self.copies.extend(copy.finish());
        self.registers.clear();
        (self.scc, self.m0) = (None, None);
        for kept in instr.operands.iter().chain(&instr.defs).filter(|operand| !operand.kill) {
            kept.temp()
                .zip(kept.reg)
                .into_iter()
                .for_each(|(temp, reg)| self.define(temp, reg, false));
        }
    }

    /// Puts constrained operands where they must be, and takes others out of registers that cannot
    /// be read.
    fn bring_operands(&mut self, instr: &Instr, step: &mut Step) -> Result<(), Error> {
        for operand in instr.operands.iter().filter(|operand| operand.reg.is_none()) {
            let Some(temp) = operand.temp() else { continue };
            let home = self.registers.home(temp);
            if matches!(home, Reg::SCC | Reg::M0) && !reads_special_registers(instr) {
                self.move_to_open(temp, step)?;
            }
        }
        for &operand in instr.operands.iter().filter(|operand| !operand.is_undef()) {
            let Some(reg) = operand.reg else { continue };
            let is_cached = (reg == Reg::SCC && self.scc == Some(operand.place))
                || (reg == Reg::M0 && self.m0 == Some(operand.place));
            if is_cached || operand.temp().is_some_and(|temp| self.registers.home(temp) == reg) {
                continue;
            }
            self.vacate(reg, operand.dwords(), step)?;
            match operand.temp() {
                Some(temp) if reg == Reg::VCC => self.carry_out(&[(temp, reg)], step),
                _ => self.copy(reg, operand, step),
            }
            self.note_content(
                reg,
                Some(operand.place).filter(|place| !matches!(place, Place::Special(..))),
            );
        }
        Ok(())
    }

    fn copy(&mut self, to: Reg, from: Operand, step: &Step) {
        let mut copy = Moves::new(step.origin);
        copy.add(
            to,
            from.temp().map_or(from, |temp| at(self.registers.home(temp), temp.class.dwords)),
        );
        self.copies.extend(copy.finish());
    }

    fn note_content(&mut self, reg: Reg, content: Option<Place>) {
        match reg {
            Reg::SCC => self.scc = content,
            Reg::M0 => self.m0 = content,
            _ => {}
        }
    }

    /// Saves what would be lost to a constrained result. The instruction can still read the old
    /// register.
    fn vacate_for_results(
        &mut self,
        instr: &Instr,
        late: u64,
        step: &mut Step,
    ) -> Result<(), Error> {
        let dies = |temp| {
            instr.operands.iter().any(|operand| operand.kill && operand.temp() == Some(temp))
                && !is_late(instr, late, temp)
        };
        for def in &instr.defs {
            let Some(reg) = fixed_register(*def) else { continue };
            loop {
                let Some(temp) = self.registers.owners(reg, def.dwords()).find(|&temp| !dies(temp))
                else {
                    break;
                };
                self.move_to_open(temp, step)?;
            }
        }
        Ok(())
    }

    /// Gets the tied operand into registers that the first result can take.
    fn tie(&mut self, instr: &Instr, late: u64, step: &mut Step) -> Result<(), Error> {
        let (Some(position), Some(def)) =
            (instr.traits.tied.map(usize::from), instr.defined_temps().next())
        else {
            return Ok(());
        };
        let operand = instr.operands[position];
        let is_admitted = |temp| {
            operand.dwords() >= def.class.dwords
                && self.registers.admits(def.class, self.registers.home(temp))
        };
        if gives_up_register(instr, late, position) && operand.temp().is_some_and(is_admitted) {
            step.tied = operand.temp();
            return Ok(());
        }
        let class = Class { dwords: operand.dwords().max(def.class.dwords), ..def.class };
        if operand.is_undef() && class == def.class {
            return Ok(());
        }
        let reg = self.choose(def, class, &[], true, step)?;
        if !operand.is_undef() {
            self.copy(reg, operand, step);
        }
        let stand_in = Temp { id: self.stand_in, class };
        self.registers.occupy(stand_in, reg);
        step.tied = Some(stand_in);
        Ok(())
    }

    fn place_results(&mut self, instr: &Instr, step: &mut Step) -> Result<(), Error> {
        let mut unplaced: SmallVec<[usize; 4]> = SmallVec::new();
        for (position, def) in instr.defs.iter().enumerate() {
            fixed_register(*def)
                .into_iter()
                .for_each(|reg| self.note_content(reg, def.temp().map(Place::Temp)));
            let Some(temp) = def.temp().filter(|_| !def.kill || instr.opcode != Opcode::Split)
            else {
                continue;
            };
            let tied = step.tied.filter(|_| position == 0).map(|tied| self.registers.home(tied));
            match def.reg.or(tied).or_else(|| self.in_place(instr, position)) {
                Some(reg) => self.define_result(*def, temp, reg, step),
                None => unplaced.push(position),
            }
        }
        for position in unplaced {
            let (def, hints) = (instr.defs[position], self.hints(instr));
            let temp = def.temp().expect("only temporaries are placed");
            let reg = self.choose(temp, temp.class, &hints, true, step)?;
            self.define_result(def, temp, reg, step);
        }
        Ok(())
    }

    /// The register in which a pseudo instruction's result needs the fewest copies, if it is free.
    fn in_place(&self, instr: &Instr, position: usize) -> Option<Reg> {
        let class = instr.defs[position].temp()?.class;
        let home = |operand: &Operand| operand.temp().map(|temp| self.registers.home(temp));
        let reg = match instr.opcode {
            Opcode::Copy => home(&instr.operands[position])?,
            Opcode::Split => home(&instr.operands[0])?
                .offset(instr.defs[..position].iter().map(|def| u16::from(def.dwords())).sum()),
            Opcode::Vector => {
                let free = self
                    .vector_bases(instr)
                    .into_iter()
                    .filter(|&(base, _)| self.registers.is_free(class, base));
                free.max_by_key(|&(_, saved)| saved)?.0
            }
            _ => return None,
        };
        self.registers.is_free(class, reg).then_some(reg)
    }

    /// The places for a vector that leave some of its operands where they are, and how many dwords
    /// of them.
    fn vector_bases(&self, vector: &Instr) -> SmallVec<[(Reg, u32); 4]> {
        let (mut bases, mut offset) = (SmallVec::<[(Reg, u32); 4]>::new(), 0);
        for operand in &vector.operands {
            if let Some(base) = operand
                .temp()
                .and_then(|temp| self.registers.home(temp).0.checked_sub(offset))
                .map(Reg)
            {
                match bases.iter_mut().find(|(other, _)| *other == base) {
                    Some((_, saved)) => *saved += u32::from(operand.dwords()),
                    None => bases.push((base, operand.dwords().into())),
                }
            }
            offset += u16::from(operand.dwords());
        }
        bases
    }

    /// The single registers that an instruction reads for the last time. Writing one adds no order
    /// between instructions that was not there.
    fn hints(&self, instr: &Instr) -> SmallVec<[Reg; 4]> {
        let dying = instr.operands.iter().filter(|operand| operand.kill);
        let single = dying.filter_map(|operand| operand.temp().filter(|it| it.class.dwords == 1));
        single.map(|temp| self.registers.home(temp)).filter(|&reg| reg != Reg::VCC).collect()
    }

    /// Finds registers of `class` for `temp`, moving others if need be.
    fn choose(
        &mut self,
        temp: Temp,
        class: Class,
        hints: &[Reg],
        may_be_vcc: bool,
        step: &mut Step,
    ) -> Result<Reg, Error> {
        let wish = self.affinities.wish(temp);
        let is_free =
            |reg: &Reg| self.registers.is_free(class, *reg) && (may_be_vcc || *reg != Reg::VCC);
        let vcc = self.affinities.likes_vcc(temp).then_some(Reg::VCC);
        let hint = hints.iter().copied().filter(|_| class.dwords == 1);
        let (wished, hinted) =
            (wish.reg.filter(is_free), vcc.into_iter().chain(hint).find(is_free));
        let starts_group = wish.reg.is_none() && wish.group != class;
        let in_group = starts_group.then(|| self.registers.next_in_turn(wish.group)).flatten();
        let in_group = in_group.map(|base| base.offset(wish.offset));
        let in_group = in_group.filter(|&reg| self.registers.admits(class, reg));
        match wished.or(in_group).or(hinted).or_else(|| self.registers.next_in_turn(class)) {
            Some(reg) => Ok(reg),
            None => self.split_live_ranges(class, step),
        }
    }

    fn define_result(&mut self, def: Operand, temp: Temp, reg: Reg, step: &mut Step) {
        step.defined.push(temp);
        if def.kill { self.registers.occupy(temp, reg) } else { self.define(temp, reg, false) }
    }

    /// A phi settles where its group lies even if earlier members were elsewhere.
    fn define(&mut self, temp: Temp, reg: Reg, is_phi: bool) {
        self.registers.occupy(temp, reg);
        let wish = self.affinities.wish(temp);
        let base = reg
            .0
            .checked_sub(wish.offset)
            .map(Reg)
            .filter(|&base| self.registers.admits(wish.group, base));
        if let Some(base) = base.filter(|_| is_phi || wish.reg.is_none()) {
            self.affinities.place(temp, base);
        }
    }

    fn write_registers(&mut self, instr: &mut Instr, step: &Step) {
        for def in &mut instr.defs {
            def.reg = def
                .temp()
                .filter(|temp| step.defined.contains(temp))
                .map(|temp| self.registers.home(temp));
        }
        if let (Some(position), Some(def)) = (instr.traits.tied, instr.defs.first()) {
            instr.operands[usize::from(position)].reg = def.reg;
        }
        for operand in instr.operands.iter_mut().filter(|operand| operand.reg.is_none()) {
            operand.reg = match operand.place {
                Place::Temp(temp) => {
                    Some(self.registers.home(temp).offset(operand.first_dword().into()))
                }
                Place::Undef(class) => Some(first_of(class.file)),
                _ => None,
            };
        }
        for dead in instr.defs.iter().chain(&instr.operands).filter(|operand| operand.kill) {
            dead.temp().into_iter().for_each(|temp| self.registers.release(temp));
        }
    }
}

fn fixed_register(def: Operand) -> Option<Reg> {
    match def.place {
        Place::Special(reg, _) => Some(reg),
        _ => def.reg,
    }
}

/// Whether `scc` and `m0` can be among its ordinary sources.
fn reads_special_registers(instr: &Instr) -> bool {
    match instr.opcode {
        Opcode::Machine(op) => op.unit() == Unit::Salu && op.family() != Format::Sopk,
        Opcode::Copy => instr.defs.iter().all(|def| {
            def.temp().is_some_and(|temp| temp.class.file == File::Sgpr) && def.reg.is_none()
        }),
        _ => false,
    }
}
