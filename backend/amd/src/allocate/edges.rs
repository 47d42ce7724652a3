//! The registers at the start of a block, and the copies that bring each predecessor into line with
//! them.

use amd_isa::Reg;
use nir::{Error, Origin};
use smallvec::SmallVec;

use super::{Allocator, Moves, Step, at};
use crate::liveness::{phi_count, phi_file};
use crate::mir::{Block, BlockIndex, File, Instr, Operand, Place, Temp};

/// The registers of a block's live temporaries, in the order that liveness lists them.
#[derive(Clone, Default)]
pub(super) struct Boundaries {
    entry: Vec<Reg>,
    exit: Vec<Reg>,
    /// What `m0` holds at the end.
    m0: Option<Place>,
}

impl Allocator<'_> {
    fn exit_reg(&self, block: BlockIndex, temp: Temp) -> Option<Reg> {
        let position = self.liveness.blocks[block as usize].live_out.binary_search(&temp).ok()?;
        self.boundaries[block as usize].exit.get(position).copied()
    }

    /// Sets the registers up as one predecessor left them, and places the phis.
    pub(super) fn enter(
        &mut self,
        blocks: &[Block],
        index: usize,
        phis: &mut [Instr],
    ) -> Result<(), Error> {
        let (block, live_in) = (&blocks[index], &self.liveness.blocks[index].live_in);
        // An empty predecessor disappears unless it gets copies.
        let earlier =
            |file| block.preds(file).iter().copied().filter(|&pred| (pred as usize) < index);
        let leaders = [File::Sgpr, File::Vgpr]
            .map(|file| earlier(file).min_by_key(|&pred| blocks[pred as usize].instrs.len()));
        self.registers.clear();
        for &temp in live_in {
            let reg =
                leaders[temp.class.file as usize].and_then(|leader| self.exit_reg(leader, temp));
            self.registers.occupy(
                temp,
                reg.ok_or_else(|| Error::new("a value is used where it may not be defined"))?,
            );
        }
        let m0 =
            leaders[File::Sgpr as usize].and_then(|leader| self.boundaries[leader as usize].m0);
        let agrees = |&pred: &BlockIndex| {
            if (pred as usize) < index {
                self.boundaries[pred as usize].m0 == m0
            } else {
                self.m0_is_constant
            }
        };
        (self.m0, self.scc) = (m0.filter(|_| block.linear_preds.iter().all(agrees)), None);

        // The phis that can stay where an operand is go first, before others take those registers.
        let mut homeless = Vec::new();
        for phi in phis.iter().filter(|phi| !phi.defs[0].kill) {
            let (Some(def), file) = (phi.defs[0].temp(), phi_file(phi)) else { continue };
            let mut sources: SmallVec<[(bool, Reg); 4]> = (phi
                .operands
                .iter()
                .zip(block.preds(file)))
            .filter_map(|(operand, &pred)| {
                Some((Some(pred) != leaders[file as usize], self.exit_reg(pred, operand.temp()?)?))
            })
            .collect();
            sources.sort_by_key(|&(follows, _)| follows);
            match sources.iter().find(|&&(_, reg)| self.registers.is_free(def.class, reg)) {
                Some(&(_, reg)) => self.define(def, reg, true),
                None => homeless.push((def, phi.origin)),
            }
        }
        for (def, origin) in homeless {
            let reg = self.choose(def, def.class, &[], true, &mut Step::new(origin))?;
            self.define(def, reg, true);
        }
        // Whatever had to move for the phis does so on the edges.
        self.copies.clear();
        for def in phis.iter_mut().map(|phi| &mut phi.defs[0]).filter(|def| !def.kill) {
            def.reg = def.temp().map(|temp| self.registers.home(temp));
        }
        self.boundaries[index].entry =
            live_in.iter().map(|&temp| self.registers.home(temp)).collect();
        Ok(())
    }

    /// Only open registers and `vcc` carry temporaries from block to block.
    pub(super) fn prepare_exit(&mut self, index: usize, origin: Origin) -> Result<(), Error> {
        for reg in [Reg::SCC, Reg::M0] {
            let owner = self.registers.owner(reg.0.into());
            if owner.is_some_and(|temp| {
                self.liveness.blocks[index].live_out.binary_search(&temp).is_ok()
            }) {
                self.vacate(reg, 1, &mut Step::new(origin))?;
            }
        }
        Ok(())
    }

    pub(super) fn record_exit(&mut self, index: usize) {
        let live_out = &self.liveness.blocks[index].live_out;
        self.boundaries[index].exit =
            live_out.iter().map(|&temp| self.registers.home(temp)).collect();
        self.boundaries[index].m0 = self.m0;
    }

    /// Adds the copies for every edge. Those of VGPRs come first, since they may read SGPRs.
    pub(super) fn join_edges(&self, blocks: &mut [Block]) {
        for file in [File::Vgpr, File::Sgpr] {
            for index in 0..blocks.len() {
                (self.poll)();
                if blocks[index].preds(file).len() < 2 && phi_count(&blocks[index]) == 0 {
                    continue;
                }
                for slot in 0..blocks[index].preds(file).len() {
                    let pred = blocks[index].preds(file)[slot];
                    let copy = self.edge_copy(&blocks[index], index, file, slot);
                    let instrs = &mut blocks[pred as usize].instrs;
                    instrs.splice(instrs.len() - 1..instrs.len() - 1, copy);
                }
            }
        }
    }

    fn edge_copy(&self, block: &Block, index: usize, file: File, slot: usize) -> Option<Instr> {
        let pred = block.preds(file)[slot];
        let source = |temp: Temp| {
            at(self.exit_reg(pred, temp).expect("it is live on the edge"), temp.class.dwords)
        };
        let mut copy = Moves::new(Origin::NONE);
        for phi in block.instrs[..phi_count(block)].iter().filter(|phi| phi_file(phi) == file) {
            let operand: Operand = phi.operands[slot];
            if let Some(reg) = phi.defs[0].reg.filter(|_| !operand.is_undef()) {
                copy.add_for(phi.origin, reg, operand.temp().map_or(operand, source));
            }
        }
        for (&temp, &reg) in
            self.liveness.blocks[index].live_in.iter().zip(&self.boundaries[index].entry)
        {
            if temp.class.file == file {
                copy.add(reg, source(temp));
            }
        }
        copy.finish()
    }
}
