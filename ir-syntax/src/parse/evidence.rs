//! What a dump's spelling says about its dialect, and about the Mesa that printed it.
//!
//! A bound is the loosest that the releases we know allow: where a change came between two of them,
//! every release in between counts as possible on both sides.

use super::Parser;
use crate::ops::Version;

/// The first spelling seen of each thing.
#[derive(Default)]
pub(super) struct Spelling {
    pub(super) ssa_names: Option<bool>,
    pub(super) vec_types: Option<bool>,
    pub(super) long_block_names: Option<bool>,
    pub(super) has_debug_names: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Evidence {
    Since(u8, u8),
    Until(u8, u8),
}

use Evidence::{Since, Until};

pub(super) const RAW_INDICES: Evidence = Until(22, 1);
pub(super) const INTRINSIC_KEYWORD: Evidence = Until(23, 1);
pub(super) const REGISTERS: Evidence = Until(23, 2);
pub(super) const EMPTY_SOURCE_LIST: Evidence = Until(24, 2);
pub(super) const PARAMETER_COUNT: Evidence = Until(24, 3);
pub(super) const NAMED_ACCESS: Evidence = Since(23, 3);
pub(super) const OMITTED_SOURCE_LIST: Evidence = Since(24, 0);
pub(super) const MARKED_CONTROL_FLOW: Evidence = Since(24, 0);
pub(super) const PARAMETER_LIST: Evidence = Since(25, 0);
pub(super) const NAMED_VALUES: Evidence = Since(25, 0);
pub(super) const TEXTURE_DIMENSION: Evidence = Since(25, 1);
pub(super) const FLOAT_CONTROL_COMMENT: Evidence = Since(25, 1);

pub(super) fn of_header_field(name: &str) -> Option<Evidence> {
    Some(match name {
        "local-size" => Until(22, 1),
        "source_sha1" | "workgroup-size" => Until(24, 2),
        "subgroup_size" => Until(26, 0),
        "next_stage" => Since(23, 0),
        "internal" => Since(23, 2),
        "dual_slot_inputs" => Since(23, 3),
        "source_blake3" | "workgroup_size" => Since(24, 0),
        "prev_stage" | "api_subgroup_size" | "min_subgroup_size" | "max_subgroup_size" => {
            Since(25, 1)
        }
        _ => return None,
    })
}

impl Parser<'_> {
    #[inline]
    pub(super) fn witness(&mut self, evidence: Evidence) {
        let dialect = &mut self.shader.dialect;
        match evidence {
            Since(major, minor) => {
                dialect.at_least = dialect.at_least.max(Some(Version::new(major, minor)))
            }
            Until(major, minor) => {
                let version = Version::new(major, minor);
                dialect.at_most = Some(dialect.at_most.map_or(version, |known| known.min(version)));
            }
        }
    }

    pub(super) fn settle_dialect(&mut self) {
        let Spelling { ssa_names, vec_types, long_block_names, .. } = self.spelling;
        let is_old = vec_types.or(long_block_names).or(ssa_names);
        match is_old {
            Some(true) => self.witness(Until(23, 1)),
            Some(false) => self.witness(Since(23, 2)),
            None => {}
        }
        let dialect = &mut self.shader.dialect;
        let is_old =
            is_old.unwrap_or(dialect.at_most.is_some_and(|last| last < Version::new(23, 2)));
        dialect.vec_types = is_old;
        dialect.ssa_names = ssa_names.unwrap_or(is_old);
        dialect.long_block_names = long_block_names.unwrap_or(is_old);
        // Only an edit by hand contradicts itself, and the old spelling is then the likelier slip.
        if dialect.at_most < dialect.at_least {
            dialect.at_most = None;
        }
    }
}
