//! Where one of two merged stages ends and the other begins.

use std::ops::Range;

use amd_isa::Op;
use amd_trace::Flow;
use ir_syntax::ir::Stage;

/// The first stage runs for some of the lanes, and a barrier follows it. Where the two have as many
/// lanes, they share that branch and cannot be told apart.
pub(super) fn part(flow: &Flow, length: usize, stage: Stage) -> Option<Range<usize>> {
    let first = |ops: &[Op]| (0..length).find(|&step| ops.contains(&flow.inst(step).op));
    let barrier = first(&[Op::s_barrier, Op::s_barrier_signal])?;
    let end = flow.target(first(&[Op::s_cbranch_execz])?).filter(|&end| end <= barrier)?;
    Some(if matches!(stage, Stage::TessControl | Stage::Geometry) { end..length } else { 0..end })
}
