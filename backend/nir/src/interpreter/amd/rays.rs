//! The intrinsics that walk acceleration structures, on the world's stand-ins.

use ir_syntax::ops::{IndexKind, Intrinsic};
use world::device::{Ray, next_node};

use super::cannot_compare;
use crate::interpreter::{Call, Result, Subgroup};

impl Subgroup<'_> {
    pub(super) fn amd_ray(&mut self, call: &Call) -> Option<Result<()>> {
        let words = |sources: &[usize], lane| -> Vec<u32> {
            let parts = sources.iter().flat_map(|&source| call.sources.vector(source, lane));
            parts.map(|&word| word as u32).collect()
        };
        // The sources in the order of the instruction's address.
        let address: &[usize] = match call.op {
            Intrinsic::bvh64_intersect_ray_amd => &[1, 2, 3, 4, 5],
            Intrinsic::bvh8_intersect_ray_amd => &[1, 3, 2, 4, 5, 6],
            Intrinsic::bvh_stack_rtn_amd => {
                let size = call.index(IndexKind::stack_size) as u32;
                return Some(self.define(call.id, |lane| {
                    let [address, last] = [0, 1].map(|it| call.sources.scalar(it, lane) as u32);
                    Ok(next_node(address, last, &words(&[2], lane), size)
                        .into_iter()
                        .map(u64::from)
                        .collect())
                }));
            }
            _ => return None,
        };
        Some(self.define(call.id, |lane| {
            let (descriptor, address) = (words(&[0], lane).try_into().ok(), words(address, lane));
            let (descriptor, ray) = descriptor
                .zip(Ray::new(&address))
                .ok_or_else(|| cannot_compare("a ray of this shape"))?;
            Ok(ray.intersect(descriptor).into_iter().map(u64::from).collect())
        }))
    }
}
