//! Value numbering, and seeing through copies, trivial phis and vectors that are only taken apart
//! again.
//!
//! As in ACO's `aco_opt_value_numbering.cpp`, an instruction gives way to an equal one that
//! dominates it, and one that depends on `exec` only while that is unchanged.

use std::hash::BuildHasher;

use amd_isa::{Fields, Unit};
use ir_syntax::cfg::Dominators;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{SameAs, Site, is_stable, loop_ends};
use crate::mir::{BlockIndex, File, Instr, Opcode, Operand, Place, Program, Storage, Temp};

pub(super) fn number_values(program: &mut Program) -> SameAs {
    let mut numbering = Numbering {
        replacements: vec![None; program.classes.len()],
        sites: vec![None; program.classes.len()],
        known: FxHashMap::with_capacity_and_hasher(program.classes.len(), FxBuildHasher),
        logical: program.dominators(File::Vgpr),
        linear: program.dominators(File::Sgpr),
        loop_ends: loop_ends(program),
        exec_version: 0,
        program,
        same_as: Vec::new(),
    };
    numbering.remove_trivial_phis();
    for block in 0..numbering.program.blocks.len() {
        numbering.exec_version += 1;
        let capacity = numbering.program.blocks[block].instrs.len();
        for instr in std::mem::replace(
            &mut numbering.program.blocks[block].instrs,
            Vec::with_capacity(capacity),
        ) {
            numbering.visit(block as BlockIndex, instr);
        }
    }
    let Numbering { program, mut replacements, .. } = numbering;
    for phi in program.instrs_mut().filter(|instr| instr.is_phi()) {
        rename(&mut replacements, phi);
    }
    for (_, temp) in &mut program.homes {
        *temp = resolve(&mut replacements, *temp);
    }
    numbering.same_as
}

struct Numbering<'a> {
    program: &'a mut Program,
    same_as: SameAs,
    replacements: Vec<Option<Temp>>,
    /// Where each temporary that has been kept is defined.
    sites: Vec<Option<Site>>,
    /// The latest instruction with each hash.
    known: FxHashMap<u64, Site>,
    logical: Dominators,
    linear: Dominators,
    loop_ends: Vec<BlockIndex>,
    /// Changes whenever `exec` may.
    exec_version: u32,
}

fn resolve(replacements: &mut [Option<Temp>], temp: Temp) -> Temp {
    let last =
        std::iter::successors(Some(temp), |temp| replacements[temp.index()]).last().unwrap_or(temp);
    let mut step = temp;
    while step != last {
        step = replacements[step.index()].replace(last).unwrap_or(last);
    }
    last
}

fn rename(replacements: &mut [Option<Temp>], instr: &mut Instr) {
    for operand in &mut instr.operands {
        if let Place::Temp(temp) = &mut operand.place {
            *temp = resolve(replacements, *temp);
        }
    }
}

/// The temporary that a copy or a phi only gives another name to.
fn renamed_source(instr: &Instr) -> Option<(Temp, Temp)> {
    let [def] = instr.defs[..] else { return None };
    let mut sources = instr.operands.iter().filter(|operand| operand.place != def.place);
    let (source, def) = (sources.next()?.temp()?, def.temp()?);
    let is_renaming = (instr.is_phi() || matches!(instr.opcode, Opcode::Copy | Opcode::Vector))
        && source.class == def.class;
    (is_renaming && sources.all(|other| other.temp() == Some(source))).then_some((def, source))
}

impl Numbering<'_> {
    /// A loop's phi only turns out trivial once those of the loops inside it have, so this takes a
    /// few rounds.
    fn remove_trivial_phis(&mut self) {
        for _ in 0..4 {
            let mut changed = false;
            for block in self
                .program
                .blocks
                .iter_mut()
                .rev()
                .filter(|block| block.instrs.first().is_some_and(Instr::is_phi))
            {
                block.instrs.retain_mut(|instr| {
                    let trivial = instr.is_phi().then(|| {
                        rename(&mut self.replacements, instr);
                        renamed_source(instr)
                    });
                    let Some((def, source)) = trivial.flatten() else { return true };
                    self.replacements[def.index()] = Some(source);
                    changed = true;
                    false
                });
            }
            if !changed {
                return;
            }
        }
    }

    fn at(&self, (block, position): Site) -> &Instr {
        &self.program.blocks[block as usize].instrs[position as usize]
    }

    fn producer(&self, operand: Operand) -> Option<(Site, &Instr)> {
        let site = self.sites[operand.temp()?.index()]?;
        Some((site, self.at(site)))
    }

    fn visit(&mut self, block: BlockIndex, mut instr: Instr) {
        rename(&mut self.replacements, &mut instr);
        if let Some((def, source)) = renamed_source(&instr).or_else(|| self.rejoined(&instr)) {
            self.replacements[def.index()] = Some(source);
        } else if let Some(pieces) = self.pieces_of_vector(block, &instr) {
            pieces.into_iter().for_each(|piece| self.visit(block, piece));
        } else {
            self.keep_unless_known(block, instr);
        }
    }

    /// The vector whose pieces a `Vector` puts back together.
    fn rejoined(&self, instr: &Instr) -> Option<(Temp, Temp)> {
        let (_, split) =
            self.producer(*instr.operands.first().filter(|_| instr.opcode == Opcode::Vector)?)?;
        let (def, source) = (instr.defs[0].temp()?, split.operands.first()?.temp()?);
        let is_in_order = split
            .defs
            .iter()
            .zip(&instr.operands)
            .all(|(piece, operand)| operand.is_undef() || piece.place == operand.place);
        let fits = split.opcode == Opcode::Split
            && def.class == source.class
            && split.defs.len() == instr.operands.len();
        (fits && is_in_order).then_some((def, source))
    }

    /// What a `Split` of a `Vector` comes to: a copy or a smaller split of each operand.
    fn pieces_of_vector(&self, block: BlockIndex, instr: &Instr) -> Option<Vec<Instr>> {
        let ((home, _), vector) =
            self.producer(*instr.operands.first().filter(|_| instr.opcode == Opcode::Split)?)?;
        let is_reachable = matches!(vector.opcode, Opcode::Vector | Opcode::Copy)
            && block <= self.loop_ends[home as usize];
        if !is_reachable
            || !vector.operands.iter().all(|&operand| is_stable(operand))
            || vector.defs.len() != 1
        {
            return None;
        }
        let mut rest = &instr.defs[..];
        let mut pieces = Vec::new();
        for &operand in &vector.operands {
            let defs = rest.split_off(..usize::from(operand.dwords()))?;
            let copy = |def: &Operand, source: Operand| {
                Instr::new(Opcode::Copy, &[*def], &[source], instr.origin)
            };
            match (defs, operand.place) {
                ([def], _) => pieces.push(copy(def, operand)),
                (_, Place::Const(bits, _)) => pieces.extend(
                    defs.iter()
                        .zip([bits as u32, (bits >> 32) as u32])
                        .map(|(def, half)| copy(def, half.into())),
                ),
                _ if operand.is_vgpr() == defs[0].is_vgpr() => {
                    pieces.push(Instr::new(Opcode::Split, defs, &[operand], instr.origin))
                }
                _ => return None,
            }
        }
        Some(pieces)
    }

    fn keep_unless_known(&mut self, block: BlockIndex, instr: Instr) {
        let site = (block, self.program.blocks[block as usize].instrs.len() as u32);
        let is_pure = !instr.is_needed()
            && !instr.is_phi()
            && instr.traits.storage == Storage::NONE
            && !instr.uses_whole_wave();
        if is_pure && instr.opcode != Opcode::Opaque {
            let sees_exec =
                instr.traits.cross_lane || instr.operands.iter().any(|operand| operand.is_exec());
            let hash = FxBuildHasher.hash_one((
                instr.opcode,
                &instr.operands,
                (instr.fields != Fields::default()).then_some(&instr.fields),
                instr.defs[0].is_vgpr(),
                sees_exec.then_some(self.exec_version),
            ));
            match self.known.get(&hash) {
                Some(&earlier)
                    if self.can_stand_in(earlier, block, &instr)
                        && (!sees_exec || earlier.0 == block) =>
                {
                    return self.reuse(earlier, &instr);
                }
                _ => self.known.insert(hash, site),
            };
        }
        self.exec_version += u32::from(instr.writes_exec());
        instr.defined_temps().for_each(|temp| self.sites[temp.index()] = Some(site));
        self.program.blocks[block as usize].instrs.push(instr);
    }

    fn can_stand_in(&self, site: Site, block: BlockIndex, instr: &Instr) -> bool {
        let earlier = self.at(site);
        let classes = |instr: &Instr| {
            instr.defined_temps().map(|temp| temp.class).collect::<smallvec::SmallVec<[_; 4]>>()
        };
        let is_by_lane = instr.defs[0].is_vgpr()
            || instr.op().is_some_and(|op| !matches!(op.unit(), Unit::Salu | Unit::Smem));
        // One move does not justify holding a VGPR across blocks.
        let is_cheap = instr.opcode == Opcode::Copy
            && instr.defs[0].is_vgpr()
            && instr.operands[0].bits().is_some();
        let has_scalar_result = instr.defs.iter().any(|def| !def.is_vgpr());
        (earlier.opcode, &earlier.operands, earlier.fields)
            == (instr.opcode, &instr.operands, instr.fields)
            && classes(earlier) == classes(instr)
            && block <= if is_cheap { site.0 } else { self.loop_ends[site.0 as usize] }
            && (!is_by_lane || self.logical.dominates(site.0, block))
            && (!has_scalar_result || self.linear.dominates(site.0, block))
    }

    fn reuse(&mut self, (block, position): Site, instr: &Instr) {
        let earlier = &mut self.program.blocks[block as usize].instrs[position as usize];
        earlier.traits.is_mask_logic &= instr.traits.is_mask_logic;
        earlier.traits.is_float_sign &= instr.traits.is_float_sign;
        earlier.traits.exact |= instr.traits.exact;
        earlier.traits.keeps_signed_zero |= instr.traits.keeps_signed_zero;
        earlier.traits.keeps_inf_and_nan |= instr.traits.keeps_inf_and_nan;
        for (def, kept) in instr.defined_temps().zip(earlier.defined_temps()) {
            self.replacements[def.index()] = Some(kept);
        }
        if instr.op().is_some() && instr.origin != earlier.origin {
            self.same_as.push((instr.origin, earlier.origin));
        }
    }
}
