//! Marks runs of similar memory instructions with `s_clause`, so that no other wave's accesses come
//! between. What counts as similar is ACO's rule, from `should_form_clause`.

use amd_isa::{Format, Gfx, Inst, Op, Unit};

use super::{Code, Placed};
use crate::mir::insert_before;

/// Whether two accesses are likely to touch nearby addresses, and so gain from going out back to
/// back.
pub(super) fn belong_together(a: &Inst, b: &Inst) -> bool {
    let is_alike = a.op.family() == b.op.family() && a.defs.is_empty() == b.defs.is_empty();
    let (Some(first), Some(second), true) = (a.srcs.first(), b.srcs.first(), is_alike) else {
        return is_alike && a.op.family() == Format::Ldsdir;
    };
    match a.op.unit() {
        Unit::Flat | Unit::Export => true,
        Unit::Lds => !a.fields.gds && !b.fields.gds,
        Unit::Smem => first == second || (first.dwords() == 2 && second.dwords() == 2),
        Unit::Vmem => first == second,
        _ => false,
    }
}

pub(super) fn form(code: &mut Code) {
    let gfx = code.machine.gfx();
    if !gfx.has_hard_clauses() {
        return;
    }
    for block in &mut code.blocks {
        let runs = block.insts.chunk_by(|a, b| share_clause(gfx, &a.inst, &b.inst));
        let (mut position, mut marks) = (0, Vec::new());
        for clause in runs.flat_map(|run| run.chunks(gfx.max_hard_clause_length())) {
            if clause.len() > 1 {
                let mark = Inst::sopp(Op::s_clause, clause.len() as u16 - 1);
                marks.push((position, Placed::new(mark, clause[0].origin)));
            }
            position += clause.len();
        }
        block.insts = insert_before(std::mem::take(&mut block.insts), marks);
    }
}

fn share_clause(gfx: Gfx, a: &Inst, b: &Inst) -> bool {
    let can_be_in_one = |inst: &Inst| {
        matches!(inst.op.unit(), Unit::Smem | Unit::Vmem | Unit::Flat)
            && (gfx.has_store_clauses() || !inst.defs.is_empty())
            && !(gfx.has_nsa_clause_bug() && inst.is_nsa())
    };
    let kind = |inst: &Inst| (inst.op.is_atomic(), inst.op.has_sampler(), inst.op.is_ray_query());
    can_be_in_one(a)
        && can_be_in_one(b)
        && belong_together(a, b)
        && (!gfx.has_typed_clauses() || kind(a) == kind(b))
}
