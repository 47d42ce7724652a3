//! Helper lanes and lanes that end early: whole-quad mode, demote and terminate.
//!
//! A fragment shader runs in whole-quad mode from its start to the last operation that needs helper
//! lanes.

use amd_isa::Op;
use ir_syntax::ir::Stage;
use ir_syntax::ops::{Effect, Fact, Intrinsic, TexOp, TexSource};
use nir::{BlockRef, Instr, Node, Operation, Value, first_block};

use super::edges::Variable;
use crate::mir::{File, Opcode, Operand};
use crate::select::Selector;
use crate::select::values::Part;

/// The lanes that are not helpers.
const REAL: Variable = Variable(0);
/// The lanes that have not ended.
const PRESENT: Variable = Variable(1);

#[derive(Default)]
pub(super) struct Lanes {
    /// Counts the places where lanes can end.
    pub(super) kills: u32,
    /// The lanes that were not helpers before any was demoted.
    real_at_start: Option<Operand>,
    in_quad_mode: bool,
    has_broken_quads: bool,
    /// The position in a top-level block where the helper lanes are dropped.
    quad_mode_end: Option<(BlockRef, usize)>,
    /// By value: whether helper lanes have to compute it.
    needed_by_helpers: Vec<bool>,
}

impl Lanes {
    pub(super) fn variables(&self) -> [Variable; 2] {
        [REAL, PRESENT]
    }
}

fn ends_lanes(instr: &Instr) -> bool {
    use Intrinsic::*;
    matches!(
        instr.op,
        Operation::Halt | Operation::Intrinsic(demote | demote_if | terminate | terminate_if, _)
    )
}

/// Whether it reads its sources in the other lanes of the quad.
fn reads_quad(instr: &Instr) -> bool {
    match &instr.op {
        Operation::Tex(tex) => {
            matches!(tex.op, TexOp::tex | TexOp::txb | TexOp::lod)
                || tex.position(TexSource::bias).is_some()
        }
        Operation::Intrinsic(intrinsic, _) => intrinsic.is(Fact::ReadsQuad),
        _ => false,
    }
}

/// Whether helper lanes would be noticed if they ran it.
fn needs_real_lanes(instr: &Instr) -> bool {
    let Operation::Intrinsic(intrinsic, _) = instr.op else { return ends_lanes(instr) };
    let is_private = matches!(intrinsic, Intrinsic::store_output | Intrinsic::store_scratch);
    ends_lanes(instr)
        || matches!(intrinsic, Intrinsic::is_helper_invocation | Intrinsic::load_helper_invocation)
        || (matches!(intrinsic.effect(), Some(Effect::Store | Effect::Atomic)) && !is_private)
}

impl Selector<'_> {
    fn contains(&self, list: &[Node], wanted: impl Fn(&Instr) -> bool) -> bool {
        let mut found = false;
        nir::visit_nodes(list, &mut |node| {
            if let Node::Block(block) = node {
                found =
                    found || self.nir[*block].instrs.iter().any(|&instr| wanted(&self.nir[instr]));
            }
        });
        found
    }

    pub(in crate::select) fn ends_lanes(&self, list: &[Node]) -> bool {
        self.contains(list, ends_lanes)
    }

    pub(super) fn start_lanes(&mut self) {
        // Where two stages share a wave it starts with no useful mask, and each part picks its own
        // lanes.
        let picks_lanes = |instr: &Instr| {
            matches!(instr.op, Operation::Intrinsic(Intrinsic::is_subgroup_invocation_lt_amd, _))
        };
        if self.gfx.has_merged_shaders()
            && self.nir.stage != Stage::Compute
            && self.contains(&self.nir.body, picks_lanes)
        {
            self.set_exec(self.lanes(u64::MAX));
        }
        let real = self.copy(File::Sgpr, self.exec());
        self.flow.lanes.real_at_start = Some(real);
        self.declare(real);
        self.declare(self.lanes(u64::MAX));
        let Some(end) = self.last_use_of_helpers().filter(|_| self.nir.stage == Stage::Fragment)
        else {
            return;
        };
        self.emit(self.by_wave(Op::s_wqm_b32, Op::s_wqm_b64), &[self.exec()], &[self.exec()]);
        self.flow.lanes.in_quad_mode = true;
        self.flow.lanes.needed_by_helpers = self.values_that_helpers_need();
        let drops_helpers = |instr: &Instr| needs_real_lanes(instr) || self.skips_helpers(instr);
        let (block, earliest) = end;
        let is_noticed = |instr: &Instr| {
            needs_real_lanes(instr)
                || matches!(instr.op, Operation::Intrinsic(Intrinsic::export_amd, _))
        };
        // Changing `exec` pins the code on either side, so it waits for what needs it.
        let can_wait = self.nir[block].instrs[earliest..]
            .iter()
            .take_while(|&&instr| !is_noticed(&self.nir[instr]))
            .count();
        self.flow.lanes.quad_mode_end =
            self.contains(&self.nir.body, drops_helpers).then_some((block, earliest + can_wait));
    }

    fn last_use_of_helpers(&self) -> Option<(BlockRef, usize)> {
        // From GFX11 the lanes of a quad share the work of loading an attribute.
        let needs_helpers = |instr: &Instr| {
            use Intrinsic::*;
            let loads_attribute = matches!(
                instr.op,
                Operation::Intrinsic(load_interpolated_input | load_input | load_input_vertex, _)
            );
            reads_quad(instr) || (loads_attribute && self.gfx.has_lds_param_load())
        };
        let body = &self.nir.body;
        body.iter().enumerate().rev().find_map(|(index, node)| match node {
            Node::Block(block) => Some((
                *block,
                1 + self.nir[*block]
                    .instrs
                    .iter()
                    .rposition(|&instr| needs_helpers(&self.nir[instr]))?,
            )),
            _ => self
                .contains(&body[index..=index], needs_helpers)
                .then(|| (first_block(&body[index + 1..]), 0)),
        })
    }

    fn values_that_helpers_need(&self) -> Vec<bool> {
        let nir = self.nir;
        let sources = |instr: &'_ Instr| instr.srcs.iter().map(|src| src.value).collect::<Vec<_>>();
        let crosses_lanes = |instr: &&Instr| {
            // Demoting a helper changes nothing, so its condition may be anything there.
            let demotes = matches!(instr.op, Operation::Intrinsic(Intrinsic::demote_if, _));
            reads_quad(instr)
                || (ends_lanes(instr) && !demotes)
                || matches!(instr.op, Operation::Intrinsic(it, _) if it.is(Fact::CrossLane))
        };
        let mut pending: Vec<Value> = nir
            .instr_order()
            .map(|instr| &nir[instr])
            .filter(crosses_lanes)
            .flat_map(sources)
            .collect();
        nir::visit_nodes(&nir.body, &mut |node| {
            if let Node::If(branch) = node {
                pending.push(branch.condition);
            }
        });
        let mut needed = vec![false; nir.values.len()];
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut needed[value.index()], true) {
                pending.extend(sources(nir.def(value)));
            }
        }
        needed
    }

    /// A texture operation whose result no helper lane needs saves bandwidth by running without
    /// them.
    pub(in crate::select) fn skips_helpers(&self, instr: &Instr) -> bool {
        let is_needless = |dest: Value| {
            self.nir[dest].divergent
                && self.flow.lanes.needed_by_helpers.get(dest.index()) == Some(&false)
        };
        self.masks_helpers
            && matches!(instr.op, Operation::Tex(_))
            && instr.dest.is_some_and(is_needless)
    }

    fn in_quad_mode(&self) -> bool {
        self.flow.lanes.in_quad_mode
    }

    /// Whether each quad is either active or inactive as a whole.
    pub(in crate::select) fn has_whole_quads(&self) -> bool {
        self.in_quad_mode() && self.has_all_lanes() && !self.flow.lanes.has_broken_quads
    }

    pub(super) fn leave_quad_mode_at(&mut self, block: BlockRef, position: usize) {
        if self.flow.lanes.quad_mode_end == Some((block, position)) {
            self.flow.lanes.in_quad_mode = false;
            self.set_exec(self.variable(REAL));
        }
    }

    /// Makes the last instruction run without the helper lanes.
    pub(in crate::select) fn without_helpers(&mut self) {
        if !self.in_quad_mode() {
            return;
        }
        let mut instr = self.block().instrs.pop().expect("an instruction was just added");
        let real = self.real_lanes();
        instr.operands.extend([real, self.copy(File::Sgpr, self.exec())]);
        instr.traits.masked = true;
        self.block().instrs.push(instr);
    }

    /// The active lanes that are not helpers.
    pub(in crate::select) fn real_lanes(&mut self) -> Operand {
        match (self.in_quad_mode(), self.has_all_lanes()) {
            (true, true) => self.variable(REAL),
            (true, false) => self.mask_and(self.variable(REAL), self.exec()),
            (false, _) => self.copy(File::Sgpr, self.exec()),
        }
    }

    pub(in crate::select) fn real_lanes_at_start(&self) -> Operand {
        self.flow.lanes.real_at_start.expect("lanes are set up before any instruction")
    }

    pub(super) fn set_exec(&mut self, lanes: Operand) {
        self.pseudo(Opcode::Copy, &[self.exec()], &[lanes]);
    }

    /// Brings lanes back, except those that have ended since the mask was saved.
    pub(super) fn restore_exec(&mut self, lanes: Operand, some_may_have_ended: bool) {
        if some_may_have_ended {
            self.emit(
                self.by_wave(Op::s_and_b32, Op::s_and_b64),
                &[self.exec()],
                &[lanes, self.variable(PRESENT)],
            );
        } else {
            self.set_exec(lanes);
        }
    }

    pub(super) fn halt(&mut self, block: BlockRef) {
        if self.flow.depth == 0 {
            return;
        }
        let is_discarded =
            self.nir[block].instrs.iter().filter(|&&instr| ends_lanes(&self.nir[instr])).count()
                > 1;
        if self.survey.exports_at_end && !is_discarded {
            self.unsupported
                .push((self.origin, "lanes that halt here would not export their outputs".into()));
        }
        self.end_lanes(self.exec(), false);
        self.flow.logical_tail = None;
    }

    /// Ends the lanes in which the condition holds, or with `demote` makes helpers of them.
    pub(in crate::select) fn discard(&mut self, condition: Option<Part>, demote: bool) {
        let lanes = match condition {
            None => self.exec(),
            Some(condition) if self.has_all_lanes() => self.mask_of(condition),
            Some(condition) => self.active_and(condition),
        };
        self.end_lanes(lanes, demote);
        self.skip_rest_if_empty();
    }

    fn end_lanes(&mut self, lanes: Operand, demote: bool) {
        self.flow.lanes.kills += 1;
        let real = self.mask_without(self.variable(REAL), lanes).0;
        self.assign(REAL, real);
        if demote && self.in_quad_mode() {
            let quads = self.op(self.by_wave(Op::s_wqm_b32, Op::s_wqm_b64), &[real]);
            let present = self.mask_and(self.variable(PRESENT), quads);
            self.assign(PRESENT, present);
            if self.has_all_lanes() {
                self.set_exec(present)
            } else {
                self.restore_exec(self.exec(), true)
            }
        } else {
            self.flow.lanes.has_broken_quads = true;
            let present = self.mask_without(self.variable(PRESENT), lanes).0;
            self.assign(PRESENT, present);
            self.emit(
                self.by_wave(Op::s_andn2_b32, Op::s_andn2_b64),
                &[self.exec()],
                &[self.exec(), lanes],
            );
        }
    }
}
