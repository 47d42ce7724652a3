//! Merges instructions with those that produce their operands.
//!
//! A rule looks at one instruction and offers a replacement, which is taken unless it needs more
//! copies than it saves. The replacement keeps the origin of the consumer, so the producer's line
//! reads as folded into it.
//!
//! The rules aim at the instructions that ACO's `aco_optimizer.cpp` forms.

mod float;
mod halves;
mod integer;
mod lanes;
mod modifiers;
mod scalar;
mod subdword;

use amd_isa::{Fields, Format, Gfx, Machine, Op, OperandType, Unit};

use super::operands::copies_needed;
use super::{Site, definition_sites, is_stable, loop_ends, use_counts};
use crate::mir::{BlockIndex, Class, Instr, Opcode, Operand, Program};

type Rule = fn(&Combiner, &Instr, Op) -> Option<Instr>;

struct Combiner<'a> {
    program: &'a mut Program,
    machine: Machine,
    gfx: Gfx,
    sites: Vec<Site>,
    uses: Vec<u32>,
    /// For each temporary, how many of its uses are float additions.
    additions: Vec<u32>,
    loop_ends: Vec<BlockIndex>,
    /// The instruction that is being looked at.
    here: Site,
    /// The first position of the block since which `exec` has not changed.
    same_exec_from: u32,
}

pub(super) fn combine(program: &mut Program) {
    let uses = use_counts(program);
    let (machine, sites, loop_ends) =
        (program.machine, definition_sites(program), loop_ends(program));
    let mut combiner = Combiner {
        program,
        machine,
        gfx: machine.gfx(),
        sites,
        uses,
        additions: Vec::new(),
        loop_ends,
        here: (0, 0),
        same_exec_from: 0,
    };
    combiner.sweep(|combiner| {
        combiner.forward_operands();
        combiner.apply(&[modifiers::fold_signs, scalar::simplify, subdword::drop_needless_extract]);
    });
    combiner.additions = float::count_additions(combiner.program, &combiner.uses);
    combiner.sweep(|combiner| {
        combiner.apply(&[
            float::fuse,
            modifiers::negate_result,
            float::clamp_between,
            integer::three_operands,
            integer::carry_in,
            scalar::fuse,
        ]);
        combiner.fold_into_producer();
    });
    combiner.sweep(|combiner| {
        combiner.apply(&[float::mix_precisions, subdword::select_sources, lanes::fold_permutation]);
        combiner.fold_into_producer();
    });
    halves::choose_rounding(combiner.program);
    combiner.sweep(Combiner::write_halves_in_place);
}

/// The instruction with another opcode and other sources. Its flags stay and its modifiers go.
fn rewritten(instr: &Instr, op: Op, operands: &[Operand]) -> Instr {
    let mut new = Instr {
        traits: instr.traits,
        ..Instr::new(Opcode::Machine(op), &instr.defs, operands, instr.origin)
    };
    new.defs.truncate(op.def_types().len() + usize::from(op.writes_scc()));
    new.traits.tied = op.is_tied().then_some(op.src_types().len() as u8 - 1);
    new
}

fn is_plain(instr: &Instr) -> bool {
    instr.fields == Fields::default()
}

fn is_vector_alu(instr: &Instr) -> bool {
    instr.op().is_some_and(|op| op.unit() == Unit::Valu && op.family() != Format::Vinterp)
        && !instr.traits.cross_lane
        && !instr.traits.as_uniform
}

impl Combiner<'_> {
    fn sweep(&mut self, mut visit: impl FnMut(&mut Self)) {
        for block in 0..self.program.blocks.len() {
            self.same_exec_from = 0;
            for position in 0..self.program.blocks[block].instrs.len() as u32 {
                self.here = (block as BlockIndex, position);
                if !self.is_dead(self.at(self.here)) {
                    visit(self);
                }
                if self.at(self.here).writes_exec() {
                    self.same_exec_from = position + 1;
                }
            }
        }
    }

    fn at(&self, (block, position): Site) -> &Instr {
        &self.program.blocks[block as usize].instrs[position as usize]
    }

    fn is_dead(&self, instr: &Instr) -> bool {
        !instr.is_needed() && instr.defined_temps().all(|temp| self.uses[temp.index()] == 0)
    }

    fn use_count(&self, operand: Operand) -> u32 {
        operand.temp().map_or(0, |temp| self.uses[temp.index()])
    }

    /// The instruction that defines an operand, if its own operands still hold the same values
    /// here.
    fn producer(&self, operand: Operand) -> Option<&Instr> {
        self.producer_with(operand, |_| true)
    }

    /// Most rules look for a rare producer, and their test is the quicker one.
    fn producer_with(&self, operand: Operand, test: impl Fn(&Instr) -> bool) -> Option<&Instr> {
        let site = self.sites[operand.temp()?.index()];
        let instr = Some(self.at(site)).filter(|instr| test(instr))?;
        let sees_exec =
            instr.traits.cross_lane || instr.operands.iter().any(|operand| operand.is_exec());
        let is_valid = if sees_exec {
            self.has_same_exec(operand)
        } else {
            self.here.0 <= self.loop_ends[site.0 as usize]
        };
        let uses_whole_wave = self.program.whole_wave_vgprs > 0 && instr.uses_whole_wave();
        (is_valid && !uses_whole_wave && !instr.writes_exec()).then_some(instr)
    }

    fn has_same_exec(&self, operand: Operand) -> bool {
        operand.temp().map(|temp| self.sites[temp.index()]).is_some_and(|(block, position)| {
            block == self.here.0 && position >= self.same_exec_from
        })
    }

    /// The producer, if this use of its first result is the only reason to keep it.
    fn sole_producer(&self, operand: Operand) -> Option<&Instr> {
        self.sole_producer_across_lanes(operand).filter(|instr| !instr.traits.cross_lane)
    }

    fn sole_producer_across_lanes(&self, operand: Operand) -> Option<&Instr> {
        let is_sole = |instr: &&Instr| {
            instr.defs[0].place == operand.place && self.only_first_result_is_used(instr)
        };
        self.producer(operand).filter(is_sole).filter(|_| self.use_count(operand) == 1)
    }

    fn only_first_result_is_used(&self, instr: &Instr) -> bool {
        instr.defs.iter().skip(1).all(|&def| def.temp().is_some() && self.use_count(def) == 0)
    }

    fn apply(&mut self, rules: &[Rule]) {
        for rule in rules {
            // Each rule folds one operand at a time.
            for _ in 0..3 {
                let instr = self.at(self.here);
                let Some(mut new) = instr.op().and_then(|op| rule(self, instr, op)) else { break };
                if new.op().is_some_and(|op| op.def_types().len() > new.defs.len()) {
                    let carry =
                        self.program.new_temp(Class::sgprs(self.machine.lane_mask_dwords()));
                    new.defs.push(carry.into());
                    self.uses.push(0);
                    self.additions.push(0);
                    self.sites.push(self.here);
                }
                self.replace(self.here, new);
            }
        }
    }

    /// The candidate, if the target has it and it takes no more copies than the instructions that
    /// it replaces.
    fn affordable(&self, candidate: Instr, replaced: &[&Instr]) -> Option<Instr> {
        let copies = |instr: &Instr| copies_needed(self.machine, instr).len();
        let exists = candidate.op().is_none_or(|op| self.machine.has(op));
        (exists && copies(&candidate) <= replaced.iter().map(|instr| copies(instr)).sum())
            .then_some(candidate)
    }

    /// The same, but one more constant may go to a register, where other instructions can share it.
    fn affordable_with_constant(&self, candidate: Instr, replaced: &[&Instr]) -> Option<Instr> {
        match copies_needed(self.machine, &candidate)[..] {
            [(position, _)]
                if candidate.operands[position].bits().is_some()
                    && self.machine.has(candidate.op()?) =>
            {
                Some(candidate)
            }
            _ => self.affordable(candidate, replaced),
        }
    }

    fn replace(&mut self, (block, position): Site, new: Instr) {
        new.used_temps().for_each(|temp| self.uses[temp.index()] += 1);
        new.defined_temps().for_each(|temp| self.sites[temp.index()] = (block, position));
        let old = std::mem::replace(
            &mut self.program.blocks[block as usize].instrs[position as usize],
            new,
        );
        let mut released: smallvec::SmallVec<[_; 8]> = old.used_temps().collect();
        while let Some(temp) = released.pop() {
            self.uses[temp.index()] -= 1;
            let producer = self.at(self.sites[temp.index()]);
            if self.uses[temp.index()] == 0
                && self.is_dead(producer)
                && producer.defined_temps().any(|def| def == temp)
            {
                released.extend(producer.used_temps());
            }
        }
    }

    /// Lets the producer of an operand do this instruction's work too, where it stands.
    fn fold_into_producer(&mut self) {
        let instr = self.at(self.here);
        let rules = [
            modifiers::scale_or_clamp_result,
            subdword::narrow_result,
            float::round_result_to_half,
        ];
        let Some((operand, mut merged)) =
            instr.op().and_then(|op| rules.iter().find_map(|rule| rule(self, instr, op)))
        else {
            return;
        };
        let Some(site) = operand.temp().map(|temp| self.sites[temp.index()]) else { return };
        (merged.defs[0], merged.origin) = (instr.defs[0], instr.origin);
        let nothing = Instr::new(Opcode::Opaque, &[], &[], instr.origin);
        self.replace(site, merged);
        self.replace(self.here, nothing);
    }

    /// Reads constants and scalars where they are, not from their copies.
    fn forward_operands(&mut self) {
        let instr = self.at(self.here);
        let is_scalar_alu = instr.op().is_some_and(|op| op.unit() == Unit::Salu);
        let is_move = matches!(instr.opcode, Opcode::Copy | Opcode::Vector | Opcode::Phi);
        if !is_vector_alu(instr) && !is_scalar_alu && !is_move {
            return;
        }
        let takes_vgprs = !is_scalar_alu
            && (instr.defs[0].is_vgpr() || instr.op().is_some_and(|op| !op.has_scalar_result()));
        let mut new = None;
        for (position, &operand) in instr.operands.iter().enumerate() {
            let is_mask =
                instr.op().and_then(|op| op.src_types().get(position)) == Some(&OperandType::Mask);
            if let Some(source) = self
                .source_of(operand, takes_vgprs && !is_mask)
                .filter(|source| operand.reg.is_none() && (!instr.is_phi() || source.is_vgpr()))
            {
                new.get_or_insert_with(|| instr.clone()).operands[position] = source;
            }
        }
        if let Some(new) = new {
            self.replace(self.here, new);
        }
    }

    fn source_of(&self, operand: Operand, takes_vgprs: bool) -> Option<Operand> {
        let passes_on = |it: &Instr| it.op().is_none() || it.traits.as_uniform;
        let producer = self.producer_with(operand, passes_on)?;
        let source = *producer.operands.first()?;
        match producer.opcode {
            Opcode::Copy if producer.defs.len() == 1 && is_stable(source) => Some(source),
            Opcode::Vector if takes_vgprs && !operand.is_vgpr() => {
                // A uniform 64-bit value that was read out of a VGPR pair.
                let pieces = producer
                    .operands
                    .iter()
                    .map(|&piece| self.source_of(piece, true).map(|piece| piece.place));
                let split = self
                    .producer(self.source_of(source, true)?)
                    .filter(|split| split.opcode == Opcode::Split)?;
                pieces
                    .eq(split.defs.iter().map(|def| Some(def.place)))
                    .then_some(split.operands[0])
                    .filter(|whole| whole.is_vgpr())
            }
            _ => (takes_vgprs && producer.traits.as_uniform).then_some(source),
        }
    }
}
