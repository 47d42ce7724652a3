//! How the divergence of each operation follows from that of its sources, on hardware whose waves
//! can hold several primitives and patches but only one workgroup and one view.

use ir_syntax::ops::{AluOp, Divergence, IndexKind, Intrinsic, TexSource};

use super::graph::Invariance;
use crate::{Access, Indices};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    Uniform,
    Divergent,
    /// Divergent, for all that we know.
    Unknown,
    AnySource,
    EverySource,
}

pub(super) fn intrinsic_rule(intrinsic: Intrinsic, indices: &Indices) -> Rule {
    use AluOp::*;
    let is_idempotent =
        matches!(indices.reduction_op, Some(imin | umin | fmin | imax | umax | fmax | iand | ior));
    let is_set = |kind| indices.number(kind).is_some_and(|number| number != 0);
    match intrinsic.divergence() {
        _ if indices.access.has(Access::SMEM) => Rule::Uniform,
        _ if indices.access.has(Access::SKIP_HELPERS) => Rule::Divergent,
        Divergence::Uniform => Rule::Uniform,
        Divergence::FromSources | Divergence::FromResourceAccess => Rule::AnySource,
        Divergence::FromAllSources => Rule::EverySource,
        Divergence::Reduction if indices.cluster_size == 0 => Rule::Uniform,
        Divergence::Reduction | Divergence::InclusiveScan if is_idempotent => Rule::AnySource,
        Divergence::FromSourcesIfFetchInactive if is_set(IndexKind::fetch_inactive) => {
            Rule::AnySource
        }
        Divergence::ByStage if intrinsic == Intrinsic::load_view_index => Rule::Uniform,
        Divergence::Declared => match indices.number(IndexKind::divergent) {
            Some(0) if intrinsic == Intrinsic::load_param => Rule::Uniform,
            _ => Rule::Unknown,
        },
        _ => Rule::Divergent,
    }
}

/// A resource has to be the same in all lanes unless the access says otherwise.
pub(super) fn intrinsic_source_counts(
    intrinsic: Intrinsic,
    indices: &Indices,
    position: usize,
) -> bool {
    position != 0
        || intrinsic.divergence() != Divergence::FromResourceAccess
        || indices.access.has(Access::NON_UNIFORM)
}

pub(super) fn intrinsic_invariance(intrinsic: Intrinsic, indices: &Indices) -> Invariance {
    let can_move = intrinsic.info().can_reorder || indices.access.has(Access::REORDERABLE);
    if can_move && !indices.access.has(Access::VOLATILE) {
        Invariance::Innermost
    } else {
        Invariance::None
    }
}

pub(super) fn tex_source_counts(
    role: TexSource,
    texture_non_uniform: bool,
    sampler_non_uniform: bool,
) -> bool {
    match role {
        TexSource::texture_deref | TexSource::texture_handle | TexSource::texture_offset => {
            texture_non_uniform
        }
        TexSource::sampler_deref | TexSource::sampler_handle | TexSource::sampler_offset => {
            sampler_non_uniform
        }
        _ => true,
    }
}
