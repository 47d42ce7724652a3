//! Where the hardware leaves a shader's inputs, and where its outputs must go. The driver's layout
//! is followed.

use std::collections::BTreeSet;

use ir_syntax::ir::Stage;
use ir_syntax::ops::Intrinsic::{self, *};
use nir::{Indices, InterpMode, Operation, Program, slots};

use super::Class;

/// The location of the first attribute that has no fixed meaning.
const FIRST_GENERIC: i32 = 15;

#[derive(Clone, Debug, Default)]
pub(super) struct Interface {
    /// The bases of the attributes, or of a fragment shader's varyings in the order of their
    /// parameters.
    pub varyings: Vec<i32>,
    /// The kinds of barycentric coordinates in use, two to a register.
    barycentrics: Vec<u32>,
    pub position: u32,
    /// The face is in x and the sample mask in z.
    pub face: u32,
    /// In w.
    pub sample: u32,
    /// The shader reads something that makes it run for each sample.
    pub is_per_sample: bool,
    pub registers: u32,
    /// The bases of the attributes are only their locations, with gaps that no driver would leave.
    has_sparse_attributes: bool,
    pub has_clip_distances: bool,
    /// The bases of the outputs that the next stage reads.
    pub params: Vec<i32>,
    /// Whether point size, edge flag, layer or viewport is written.
    pub has_misc_vector: bool,
    pub colors: u32,
}

/// The channel that an output has in the vector of point size, edge flag, layer and viewport.
pub(super) fn misc_channel(location: u32) -> Option<usize> {
    [slots::PSIZ, slots::EDGE, slots::LAYER, slots::VIEWPORT]
        .iter()
        .position(|&slot| slot == location)
}

pub(super) fn barycentric_kind(intrinsic: Intrinsic, indices: &Indices) -> Option<u32> {
    let place = match intrinsic {
        load_barycentric_sample => 0,
        load_barycentric_pixel | load_barycentric_at_offset | load_barycentric_at_sample => 1,
        load_barycentric_centroid => 2,
        _ => return None,
    };
    Some(place + if indices.interp_mode == InterpMode::NoPerspective { 3 } else { 0 })
}

impl Interface {
    pub(super) fn of(program: &Program, class: Class) -> Self {
        let mut interface = Interface::default();
        let (mut inputs, mut params, mut kinds) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        let (mut has_position, mut has_face, mut has_sample) = (false, false, false);
        let is_fragment = program.stage == Stage::Fragment;
        for instr in program.instr_order().map(|instr| &program[instr]) {
            let Operation::Intrinsic(intrinsic, indices) = &instr.op else { continue };
            let offset =
                instr.srcs.last().and_then(|src| program.constant(src.value, 0)).unwrap_or(0);
            let (base, location) = (
                indices.base.wrapping_add(offset as i32),
                indices.location.wrapping_add(offset as u32),
            );
            kinds.extend(barycentric_kind(*intrinsic, indices));
            interface.is_per_sample |=
                matches!(intrinsic, load_sample_id | load_sample_pos | load_barycentric_sample);
            match (intrinsic, location) {
                (load_input | load_interpolated_input, slots::POS) if is_fragment => {
                    has_position = true
                }
                (load_input | load_interpolated_input, slots::FACE) if is_fragment => {
                    has_face = true
                }
                (load_input | load_interpolated_input, _) => {
                    inputs.insert(base);
                    interface.has_sparse_attributes |=
                        base == location as i32 && base >= FIRST_GENERIC;
                }
                (load_frag_coord, _) => has_position = true,
                (load_front_face, _) => has_face = true,
                (load_sample_mask_in, _) => (has_face, has_sample) = (true, true),
                (load_sample_id | load_sample_pos, _) => has_sample = true,
                (store_output, _) if is_fragment => {
                    interface.colors =
                        interface.colors.max(location.saturating_sub(slots::FRAG_DATA0 - 1));
                }
                (store_output, _) => {
                    interface.has_misc_vector |= misc_channel(location).is_some();
                    interface.has_clip_distances |=
                        matches!(location, slots::CLIP_DIST0 | slots::CLIP_DIST1);
                    let is_fixed = matches!(
                        location,
                        slots::POS | slots::PSIZ | slots::EDGE | slots::CLIP_VERTEX
                    );
                    if program.stage == Stage::Geometry || !is_fixed && !indices.no_varying {
                        params.insert(base);
                    }
                }
                _ => {}
            }
        }
        interface.position =
            if class < Class::Evergreen { inputs.len().min(32) } else { kinds.len().div_ceil(2) }
                as u32;
        interface.face = interface.position + u32::from(has_position);
        interface.sample = interface.face + u32::from(has_face);
        (interface.varyings, interface.params) = (Vec::from_iter(inputs), Vec::from_iter(params));
        interface.registers = match program.stage {
            Stage::Fragment => interface.sample + u32::from(has_sample),
            Stage::Vertex => interface
                .varyings
                .last()
                .map_or(1, |&last| interface.attribute(last.clamp(0, 255) as u32) + 1),
            Stage::TessControl | Stage::TessEval => 1,
            _ => 2,
        };
        interface.barycentrics = Vec::from_iter(kinds);
        interface
    }

    /// The register that the fetch shader fills with an attribute.
    pub(super) fn attribute(&self, base: u32) -> u32 {
        let rank = || self.varyings.partition_point(|&other| other < base as i32) as u32;
        1 + if self.has_sparse_attributes { rank() } else { base }
    }

    /// The register of a pair of barycentric coordinates, and the channel of j, which i follows.
    pub(super) fn barycentric(&self, kind: u32) -> (u32, usize) {
        let rank = self.barycentrics.partition_point(|&other| other < kind);
        (rank as u32 / 2, rank % 2 * 2)
    }

    /// The position export that takes four clip distances.
    pub(super) fn clip_export(&self, location: u32) -> u32 {
        61 + u32::from(self.has_misc_vector) + (location - slots::CLIP_DIST0)
    }
}
