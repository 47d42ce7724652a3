//! Marks runs of similar memory instructions with `s_clause`, so that no other wave's accesses come
//! between.

use amd_isa::{Format, Gfx, Inst, Op, Unit};

use super::{Code, Placed};

pub(super) const LONGEST: usize = 63;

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
    if gfx < Gfx::Gfx10 {
        return;
    }
    // Longer clauses are unreliable from GFX11.
    let longest = if gfx >= Gfx::Gfx11 { 32 } else { LONGEST };
    for block in &mut code.blocks {
        let old = block.take();
        let runs = old.chunk_by(|a, b| share_clause(gfx, &a.inst, &b.inst));
        for clause in runs.flat_map(|run| run.chunks(longest)) {
            if clause.len() > 1 {
                block.insts.push(Placed::new(
                    Inst::sopp(Op::s_clause, clause.len() as u16 - 1),
                    clause[0].origin,
                ));
            }
            block.insts.extend_from_slice(clause);
        }
    }
}

fn share_clause(gfx: Gfx, a: &Inst, b: &Inst) -> bool {
    let can_be_in_one = |inst: &Inst| {
        let has_split_address = inst.op.family() == Format::Mimg && inst.srcs.len() > 4;
        matches!(inst.op.unit(), Unit::Smem | Unit::Vmem | Unit::Flat)
            && (gfx >= Gfx::Gfx11 || !inst.defs.is_empty())
            && !(gfx == Gfx::Gfx10 && has_split_address)
    };
    let kind = |inst: &Inst| (inst.op.is_atomic(), inst.op.has_sampler(), inst.op.is_ray_query());
    can_be_in_one(a)
        && can_be_in_one(b)
        && belong_together(a, b)
        && (gfx < Gfx::Gfx11 || kind(a) == kind(b))
}
