//! Less scalar work around branches: unread results go, and masks and conditions are made where
//! they are wanted.
//!
//! The rewrites that branch on `vcc`, reuse `scc` and form `v_cmpx` are ACO's, from
//! `aco_optimizer_postRA.cpp` and `aco_jump_threading.cpp`.

use amd_isa::{Arg, Fields, Format, Inst, Machine, Op, Reg, Unit};

use super::graph::{EXEC, Item, Node, SCC, Scalars, live_in, opposite, scalars};
use super::shorten::without_scc;
use crate::finish::{Mark, Placed};

/// How far back the instruction that made a value is looked for.
const WINDOW: usize = 24;

pub(super) fn simplify(machine: Machine, nodes: &mut [Node], always_live: Scalars) {
    let mut live_in = live_in(nodes);
    for (index, node) in nodes.iter_mut().enumerate().rev() {
        let (live_out, exec) = (
            node.live_out(&live_in) | always_live,
            Arg::reg(Reg::EXEC, machine.lane_mask_dwords()),
        );
        let mut walk =
            Walk { machine, exec, is_removed: vec![false; node.items.len()], live: live_out, node };
        walk.drop_repeated_masks();
        walk.simplify_branch();
        walk.live |= walk.node.branch_reads();
        for position in (0..walk.node.items.len()).rev() {
            walk.item(position);
            walk.live |= always_live;
        }
        live_in[index] = walk.live;
        let mut is_removed = walk.is_removed.into_iter();
        node.items.retain(|_| is_removed.next() == Some(false));
    }
}

/// Goes through one block from its end.
struct Walk<'a> {
    machine: Machine,
    exec: Arg,
    node: &'a mut Node,
    is_removed: Vec<bool>,
    /// What is read after the current instruction.
    live: Scalars,
}

/// The last instruction before some point that writes certain registers, and what happens in
/// between.
struct Producer {
    position: usize,
    read_since: Scalars,
    written_since: Scalars,
}

impl Walk<'_> {
    fn inst(&self, position: usize) -> &Inst {
        self.node.items[position].inst()
    }

    fn build(
        &self,
        like: usize,
        op: Op,
        defs: &[Arg],
        srcs: &[Arg],
        fields: Fields,
    ) -> Option<Item> {
        let inst = Inst::new(self.machine, op, defs, srcs, fields).ok()?;
        Some(Item::new(self.machine, Placed::new(inst, self.node.items[like].placed.origin)))
    }

    fn by_wave(&self, narrow: Op, wide: Op) -> Op {
        if self.machine.wave == 32 { narrow } else { wide }
    }

    fn remove(&mut self, position: usize) {
        let item = &mut self.node.items[position];
        (item.reads, item.writes, self.is_removed[position]) = (0, 0, true);
    }

    fn producer(&self, before: usize, registers: Scalars) -> Option<Producer> {
        let (mut read_since, mut written_since) = (0, 0);
        for (position, item) in self.node.items[..before].iter().enumerate().rev().take(WINDOW) {
            if item.writes & registers != 0 {
                return Some(Producer { position, read_since, written_since });
            }
            (read_since, written_since) = (read_since | item.reads, written_since | item.writes);
        }
        None
    }

    /// The instruction whose first result is exactly `value`.
    fn producer_of(&self, before: usize, value: Arg) -> Option<Producer> {
        self.producer(before, scalars(value))
            .filter(|producer| self.inst(producer.position).defs.first() == Some(&value))
    }

    /// Removes moves between `exec` and a register that already has the same mask.
    fn drop_repeated_masks(&mut self) {
        let (mov, mut twin) = (self.by_wave(Op::s_mov_b32, Op::s_mov_b64), None);
        for position in 0..self.node.items.len() {
            let item = &self.node.items[position];
            let other = match (&item.inst().defs[..], &item.inst().srcs[..]) {
                (&[def], &[source]) if item.inst().op == mov && def == self.exec => Some(source),
                (&[def], &[source]) if item.inst().op == mov && source == self.exec => Some(def),
                _ => None,
            };
            if other.is_some() && other == twin {
                self.remove(position);
            } else if other.is_some() || item.writes & (EXEC | twin.map_or(0, scalars)) != 0 {
                twin = other;
            }
        }
    }

    /// Lets a branch on `scc` test what `scc` was made from.
    fn simplify_branch(&mut self) -> Option<()> {
        let (branch, target) =
            self.node.branch.filter(|_| self.node.branch_reads() == SCC && self.live & SCC == 0)?;
        let test =
            self.producer(self.node.items.len(), SCC).filter(|test| test.read_since & SCC == 0)?;
        if self.inverse_of_earlier_scc(self.node.items.len()).is_some() {
            self.node.branch = Some((opposite(branch), target));
        } else {
            let vcc = Arg::reg(Reg::VCC, self.exec.dwords());
            let result = self.node.items[test.position].writes & !SCC;
            let is_possible = !self.machine.gfx().has_read_vccz_bug()
                && result & (self.live | test.read_since) == 0;
            self.masked_by_exec(test.position).filter(|&mask| {
                is_possible && mask == vcc && test.written_since & scalars(vcc) == 0
            })?;
            self.comparison(test.position, vcc)?;
            self.node.branch = Some((
                if branch == Op::s_cbranch_scc0 { Op::s_cbranch_vccz } else { Op::s_cbranch_vccnz },
                target,
            ));
        }
        self.remove(test.position);
        Some(())
    }

    /// The `x` of `x & exec`.
    fn masked_by_exec(&self, position: usize) -> Option<Arg> {
        let inst = Some(self.inst(position))
            .filter(|inst| inst.op == self.by_wave(Op::s_and_b32, Op::s_and_b64))?;
        inst.srcs.iter().position(|&source| source == self.exec).map(|exec| inst.srcs[1 - exec])
    }

    /// The vector comparison that made `mask` under the present `exec`.
    fn comparison(&self, before: usize, mask: Arg) -> Option<Producer> {
        let producer =
            self.producer_of(before, mask).filter(|producer| producer.written_since & EXEC == 0)?;
        let op = self.inst(producer.position).op;
        (op.family() == Format::Vopc && !op.writes_exec()).then_some(producer)
    }

    /// For a comparison with zero: whether the instruction that made the value left the answer in
    /// `scc`.
    fn scc_already_tells_nonzero(&self, position: usize) -> Option<()> {
        const SETS_SCC_IF_NONZERO: [&str; 16] = [
            "and", "andn2", "or", "orn2", "xor", "nand", "nor", "xnor", "not", "lshl", "lshr",
            "ashr", "bfe", "bcnt1", "abs", "wqm",
        ];
        let srcs = &self.inst(position).srcs;
        let value = srcs[1 - srcs.iter().position(|&source| source == Arg::ZERO)?];
        let producer = self
            .producer_of(position, value)
            .filter(|producer| producer.written_since & SCC == 0)?;
        let op = self.inst(producer.position).op;
        (op.writes_scc()
            && !op.writes_exec()
            && SETS_SCC_IF_NONZERO.contains(&op.name().split('_').nth(1)?))
        .then_some(())
    }

    fn item(&mut self, position: usize) {
        use Op::*;
        let item = &self.node.items[position];
        let op = item.inst().op;
        let is_pure = op.unit() == Unit::Salu
            && item.placed.mark == Mark::None
            && !matches!(op, s_sendmsg_rtn_b32 | s_sendmsg_rtn_b64 | s_getpc_b64);
        if item.writes != 0
            && item.writes & self.live == 0
            && (is_pure || op.family() == Format::Vopc)
        {
            self.remove(position);
        } else if item.writes != 0 {
            match op {
                s_cmp_lg_u32 | s_cmp_lg_i32 | s_cmp_lg_u64 => {
                    self.scc_already_tells_nonzero(position).map(|()| self.remove(position))
                }
                s_and_saveexec_b32 | s_and_saveexec_b64 => self.narrow_exec_and_save(position),
                s_and_b32 | s_and_b64 => self.narrow_exec(position),
                s_mov_b32 | s_mov_b64 => {
                    self.narrow_exec(position).or_else(|| self.make_in_place(position))
                }
                s_cselect_b32 | s_cselect_b64 => self.select_on_earlier_scc(position),
                _ => None,
            };
            if is_pure
                && self.live & SCC == 0
                && !self.is_removed[position]
                && let Some(inst) = without_scc(self.machine, self.inst(position))
            {
                let item = &mut self.node.items[position];
                *item = Item::new(self.machine, Placed { inst, ..item.placed.clone() });
            }
        }
        let item = &self.node.items[position];
        self.live = self.live & !item.writes | item.reads;
    }

    /// Drops the `x == 0` before a select, whose sources change places.
    fn select_on_earlier_scc(&mut self, position: usize) -> Option<()> {
        let test = self.inverse_of_earlier_scc(position).filter(|_| self.live & SCC == 0)?;
        self.node.items[position].placed.inst.srcs.swap(0, 1);
        self.remove(test);
        Some(())
    }

    /// The comparison that gives its one reader at `position` the opposite of what `scc` already
    /// held.
    fn inverse_of_earlier_scc(&self, position: usize) -> Option<usize> {
        let test = self.producer(position, SCC).filter(|test| test.read_since & SCC == 0)?.position;
        let is_equality =
            matches!(self.inst(test).op, Op::s_cmp_eq_u32 | Op::s_cmp_eq_i32 | Op::s_cmp_eq_u64);
        is_equality.then(|| self.scc_already_tells_nonzero(test))?.map(|()| test)
    }

    fn narrow_exec_and_save(&mut self, position: usize) -> Option<()> {
        let (saved, mask) = (self.inst(position).defs[0], self.inst(position).srcs[0]);
        if saved.dwords() != self.exec.dwords() {
            return None;
        }
        if scalars(saved) & self.live == 0 {
            let and = self.by_wave(Op::s_and_b32, Op::s_and_b64);
            self.node.items[position] =
                self.build(position, and, &[self.exec], &[mask, self.exec], Fields::default())?;
            return self.narrow_exec(position);
        }
        // The mask is saved where the comparison was, which must not disturb what lies between.
        let (comparison, narrowing) = self.comparing_into_exec(position, mask, scalars(saved))?;
        let touched =
            comparison.read_since | comparison.written_since | narrowing.reads | narrowing.writes;
        let mov = self.by_wave(Op::s_mov_b32, Op::s_mov_b64);
        let save = self
            .build(position, mov, &[saved], &[self.exec], Fields::default())
            .filter(|_| touched & scalars(saved) == 0)?;
        (self.node.items[comparison.position], self.node.items[position]) = (save, narrowing);
        Some(())
    }

    fn narrow_exec(&mut self, position: usize) -> Option<()> {
        // A comparison leaves the bits of inactive lanes clear, so a plain move narrows as well.
        let inst = Some(self.inst(position)).filter(|inst| inst.defs[0] == self.exec)?;
        let mask = if let [moved] = inst.srcs[..] { moved } else { self.masked_by_exec(position)? };
        let (comparison, narrowing) = self.comparing_into_exec(position, mask, 0)?;
        self.node.items[position] = narrowing;
        self.remove(comparison.position);
        Some(())
    }

    /// The `v_cmpx` that can stand at `position` for the comparison that made `mask`.
    fn comparing_into_exec(
        &self,
        position: usize,
        mask: Arg,
        overwritten: Scalars,
    ) -> Option<(Producer, Item)> {
        let producer = self.comparison(position, mask)?;
        let (item, between) = (
            &self.node.items[producer.position],
            &self.node.items[producer.position + 1..position],
        );
        let inst = item.inst();
        let mut writes = between.iter().flat_map(|other| &other.inst().defs);
        let sources_hold = item.reads & producer.written_since == 0
            && !writes.any(|def| inst.srcs.iter().any(|source| source.overlaps(*def)));
        let lost = scalars(mask) | self.node.items[position].writes & SCC;
        let is_unread =
            lost & self.live & !overwritten == 0 && scalars(mask) & producer.read_since == 0;
        let def = if self.machine.gfx().has_no_sdst_cmpx() { self.exec } else { mask };
        let op =
            inst.op.cmpx().filter(|_| sources_hold && is_unread && inst.fields.dpp.is_none())?;
        let narrowing = self.build(producer.position, op, &[def], &inst.srcs, inst.fields)?;
        Some((producer, narrowing))
    }

    /// Has the scalar instruction that made a moved value write the destination itself.
    fn make_in_place(&mut self, position: usize) -> Option<()> {
        let (def, source) = (self.inst(position).defs[0], self.inst(position).srcs[0]);
        let producer = self
            .producer_of(position, source)
            .filter(|_| scalars(source) & (self.live | EXEC) == 0)?;
        let (item, both) = (&self.node.items[producer.position], scalars(def) | scalars(source));
        let inst = item.inst();
        let is_plain = inst.op.unit() == Unit::Salu
            && !inst.op.writes_exec()
            && item.placed.mark == Mark::None;
        if !is_plain || both & (producer.read_since | producer.written_since) != 0 {
            return None;
        }
        self.node.items[producer.position] =
            self.build(producer.position, inst.op, &[def], &inst.srcs, inst.fields)?;
        self.remove(position);
        Some(())
    }
}
