//! What a shader's own operations and header say about its chip.

use std::hash::{BuildHasher, BuildHasherDefault};
use std::ops::RangeInclusive;

use amd_isa::{Gfx, export};
use ir_syntax::ir::{InstrId, InstrKind, Shader};
use ir_syntax::log::Vendor;
use ir_syntax::ops::{Driver, IndexKind, Intrinsic};
use rustc_hash::FxHasher;

use super::{Clue, Evidence, Targets, Witness};

impl Evidence {
    pub fn in_nir(shader: &Shader) -> Self {
        let mut evidence = Evidence { identity: identity(shader), ..Evidence::default() };
        let (mut generations, mut is_r600) = (Gfx::Gfx6..=Gfx::Gfx12, false);
        // r600 borrows some of their opcodes, but only GCN's drivers have AMD's intrinsics.
        let mut is_gcn = false;
        for (instr, id) in shader.instrs.iter().zip(0..) {
            let driver = match &instr.kind {
                InstrKind::Alu(alu) => alu.op.driver(),
                InstrKind::Intrinsic(intrinsic, _) => {
                    if let Some(having) = generations_with(shader, InstrId(id), *intrinsic) {
                        generations = *having.start().max(generations.start())
                            ..=*having.end().min(generations.end());
                    }
                    is_gcn |= intrinsic.driver() == Some(Driver::Amd);
                    intrinsic.driver()
                }
                InstrKind::Tex(tex) => tex.op.driver(),
                InstrKind::Unknown { name, .. } => Driver::of_tag(&shader[*name]),
                _ => continue,
            };
            // Other drivers borrow a few of AMD's operations, but AMD's borrow none.
            if let Some(vendor) = driver.and_then(Driver::vendor) {
                evidence.vendor =
                    evidence.vendor.filter(|&known| known != Vendor::Amd).or(Some(vendor));
                is_r600 |= driver == Some(Driver::R600);
            }
        }
        let size = shader.header.subgroup_size.and_then(|size| u8::try_from(size).ok());
        evidence.wave =
            size.filter(|size| [32, 64].contains(size)).map(|size| (size, Witness::Header));
        if is_r600 {
            evidence.clues.push(Clue::certain(Witness::Intrinsics, Targets::r600(|_| true)));
        } else if is_gcn {
            let having = Targets::gcn(|chip| generations.contains(&chip.gfx));
            evidence.clues.push(Clue::certain(Witness::Intrinsics, having));
        }
        evidence
    }
}

/// The generations for which a driver emits this intrinsic, if not all.
fn generations_with(
    shader: &Shader,
    instr: InstrId,
    intrinsic: Intrinsic,
) -> Option<RangeInclusive<Gfx>> {
    use Gfx::*;
    use Intrinsic::*;
    Some(match intrinsic {
        export_amd => {
            let index = |kind| shader.intrinsic_index(instr, kind)?.number;
            match u8::try_from(index(IndexKind::target).or_else(|| index(IndexKind::base))?).ok()? {
                export::PRIM => Gfx10..=Gfx12,
                export::PARAM0.. => Gfx6..=Gfx10_3,
                _ => return None,
            }
        }
        gds_atomic_add_amd => Gfx10..=Gfx11_7,
        lane_permute_16_amd | lane_permute_x16_amd => Gfx10..=Gfx12,
        bvh64_intersect_ray_amd => Gfx10_3..=Gfx12,
        ordered_xfb_counter_add_gfx11_amd | xfb_counter_sub_gfx11_amd => Gfx11..=Gfx11_7,
        bvh_stack_rtn_amd | cmat_muladd_amd | export_dual_src_blend_amd | export_row_amd => {
            Gfx11..=Gfx12
        }
        load_ring_attr_amd | load_ring_attr_offset_amd => Gfx11..=Gfx12,
        bvh8_intersect_ray_amd | load_xfb_state_address_gfx12_amd | ordered_add_loop_gfx12_amd => {
            Gfx12..=Gfx12
        }
        _ => return None,
    })
}

fn identity(shader: &Shader) -> Option<u64> {
    let hash =
        ["source_blake3", "source_sha1"].into_iter().find_map(|name| shader.header_field(name))?;
    // A driver's own shaders all have a hash of zeros.
    let is_set = hash.bytes().any(|byte| byte.is_ascii_hexdigit() && byte != b'0');
    is_set.then(|| BuildHasherDefault::<FxHasher>::default().hash_one((shader.header.stage, hash)))
}
