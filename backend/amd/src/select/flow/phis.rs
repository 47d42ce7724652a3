//! NIR's phis: logical phis for VGPRs, and scalar variables for uniform values and lane masks.

use amd_isa::Op;
use nir::{BlockRef, Instr, Operation, Program, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edges::Variable;
use super::{Masks, Successor};
use crate::mir::{BlockIndex, Class, Opcode, Operand};
use crate::select::Selector;

#[derive(Default)]
pub(super) struct Phis {
    variables: FxHashMap<Value, Variable>,
    /// The phis that already have what a block would give them.
    seeded: FxHashSet<(Value, BlockRef)>,
    /// What each logical predecessor gives a phi in VGPRs.
    incoming: FxHashMap<(Value, BlockIndex), Operand>,
    /// The logical phis, by block and position, which get their operands once every loop is closed.
    open: Vec<(BlockIndex, usize, Value)>,
}

fn phis_of(nir: &Program, block: BlockRef) -> impl Iterator<Item = (Value, &[BlockRef], &Instr)> {
    nir[block].instrs.iter().map_while(|&instr| match &nir[instr] {
        instr @ Instr { op: Operation::Phi(preds), dest: Some(dest), .. } => {
            Some((*dest, &preds[..], instr))
        }
        _ => None,
    })
}

impl<'a> Selector<'a> {
    /// Each phi of `to`, and the value that it takes when coming from `from`.
    pub(super) fn phi_sources(
        &self,
        from: BlockRef,
        to: BlockRef,
    ) -> impl Iterator<Item = (Value, Value)> + use<'a> {
        phis_of(self.nir, to).filter_map(move |(dest, preds, instr)| {
            Some((dest, instr.srcs[preds.iter().position(|&pred| pred == from)?].value))
        })
    }

    fn is_mask_phi(&self, dest: Value) -> bool {
        self.nir[dest].bits == 1 && self.nir[dest].divergent
    }

    pub(super) fn declare_phis(&mut self, block: BlockRef) {
        for (dest, ..) in phis_of(self.nir, block) {
            if !self.survey.in_vgprs(dest) {
                let variable =
                    self.declare(Operand::undef(self.class_of(dest, self.is_mask_phi(dest))));
                self.flow.phis.variables.insert(dest, variable);
            }
        }
    }

    /// Starts each lane mask behind an `if` as what the else side gives it, where that is known
    /// already.
    pub(super) fn seed_phis(&mut self, else_end: BlockRef, merge: BlockRef) {
        for (dest, source) in self.phi_sources(else_end, merge) {
            if self.is_mask_phi(dest) && !self.held[source.index()].is_empty() {
                let mask = self.mask_of(self.component(source, 0));
                self.assign(self.flow.phis.variables[&dest], mask);
                self.flow.phis.seeded.insert((dest, else_end));
            }
        }
    }

    pub(super) fn feed_phis(&mut self, from: BlockRef, to: Successor) {
        if to.masks != Masks::BlendedLater {
            self.feed_masks(from, to.block, to.masks == Masks::Blended);
        }
        for (dest, source) in self.phi_sources(from, to.block) {
            if self.held[source.index()].is_empty() || self.is_mask_phi(dest) {
                continue;
            }
            self.origin = self.nir.def(dest).origin;
            let is_flag = self.nir[dest].bits == 1;
            let value =
                if is_flag { self.flag_of(self.component(source, 0)) } else { self.whole(source) };
            if let Some(&variable) = self.flow.phis.variables.get(&dest) {
                let value = self.uniform(value);
                self.assign(variable, value);
            } else {
                self.flow.phis.incoming.insert((dest, self.current()), value);
            }
        }
    }

    pub(super) fn feed_masks(&mut self, from: BlockRef, to: BlockRef, blends: bool) {
        for (dest, source) in self.phi_sources(from, to) {
            let is_settled = self.held[source.index()].is_empty()
                || self.flow.phis.seeded.contains(&(dest, from));
            if self.is_mask_phi(dest) && !is_settled {
                self.origin = self.nir.def(dest).origin;
                let (variable, mask) =
                    (self.flow.phis.variables[&dest], self.mask_of(self.component(source, 0)));
                let value = if blends { self.blend(self.variable(variable), mask) } else { mask };
                self.assign(variable, value);
            }
        }
    }

    /// `new` in the active lanes and `old` in the others.
    fn blend(&mut self, old: Operand, new: Operand) -> Operand {
        let (none, all, exec) = (self.lanes(0), self.lanes(u64::MAX), self.exec());
        match () {
            _ if old.is_undef() || old == new => new,
            _ if new.is_undef() => old,
            _ if old == none => self.mask_and(new, exec),
            _ if old == all => self.op(self.by_wave(Op::s_orn2_b32, Op::s_orn2_b64), &[new, exec]),
            _ if new == none => self.mask_without(old, exec).0,
            _ if new == all => self.mask_or(old, exec),
            _ => {
                let (kept, added) = (self.mask_without(old, exec).0, self.mask_and(new, exec));
                self.mask_or(kept, added)
            }
        }
    }

    /// Defines the phis of a block that was just opened.
    pub(super) fn define_phis(&mut self, block: BlockRef) {
        let mut results = Vec::new();
        for (dest, _, instr) in phis_of(self.nir, block) {
            self.origin = instr.origin;
            results.push(match self.flow.phis.variables.get(&dest) {
                Some(&variable) => self.variable(variable),
                None => {
                    let (result, position) =
                        (self.temp(self.class_of(dest, true)), self.block().instrs.len());
                    self.flow.phis.open.push((self.current(), position, dest));
                    self.pseudo(Opcode::Phi, &[result], &[]).defs[0]
                }
            });
        }
        for ((dest, _, instr), result) in phis_of(self.nir, block).zip(results) {
            self.origin = instr.origin;
            self.define_whole(dest, result, self.is_mask_phi(dest));
        }
    }

    pub(super) fn complete_phis(&mut self) {
        let Phis { incoming, open, .. } = std::mem::take(&mut self.flow.phis);
        for (block, position, dest) in open {
            let block = &mut self.program.blocks[block as usize];
            let undefined = Operand::undef(Class::vgprs(block.instrs[position].defs[0].dwords()));
            let operands = block
                .logical_preds
                .iter()
                .map(|&pred| incoming.get(&(dest, pred)).copied().unwrap_or(undefined));
            block.instrs[position].operands = operands.collect();
        }
    }
}
