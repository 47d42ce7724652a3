//! The traversal of acceleration structures.

use amd_isa::{Fields, Op};
use ir_syntax::ops::{IndexKind, Intrinsic};
use nir::{Indices, Instr, Src, Value};

use super::emit::{Operands, int};
use super::{Selected, Selector};
use crate::mir::{Class, File, Operand, Storage};

impl Selector<'_> {
    pub(super) fn ray(
        &mut self,
        intrinsic: Intrinsic,
        indices: &Indices,
        instr: &Instr,
    ) -> Option<Selected> {
        Some(match intrinsic {
            Intrinsic::bvh64_intersect_ray_amd => self.intersect(&instr.srcs, instr.dest?),
            Intrinsic::bvh8_intersect_ray_amd => self.intersect_eight(&instr.srcs, instr.dest?),
            Intrinsic::bvh_stack_rtn_amd => self.traversal_stack(indices, &instr.srcs, instr.dest?),
            _ => return None,
        })
    }

    fn require_words(&self, op: Op, srcs: &[Src], dest: Value) -> Selected {
        let mut values = srcs.iter().map(|src| src.value).chain([dest]);
        match self.machine.has(op) {
            true if values.all(|value| self.nir[value].bits == 32) => Ok(()),
            true => Err("rays are supported with 32-bit components only".into()),
            false => Err(self.lacks(op.name())),
        }
    }

    /// These sources, one behind the other, in VGPRs.
    fn joined_in_vgprs(&mut self, srcs: &[Src]) -> Operand {
        let pieces: Operands = srcs.iter().map(|src| self.whole(src.value)).collect();
        self.join_in(File::Vgpr, &pieces)
    }

    /// `tied` is the position among `address` of what the first of `defs` updates.
    fn query(
        &mut self,
        op: Op,
        descriptor: Src,
        address: &[Operand],
        defs: &[Operand],
        tied: Option<u8>,
    ) {
        let mut operands: Operands =
            [self.whole_in_sgprs(descriptor.value), Operand::OFF, Operand::OFF]
                .into_iter()
                .collect();
        let first_address = operands.len() as u8;
        operands.extend_from_slice(address);
        let instr = self.emit(op, defs, &operands);
        instr.fields = Fields { dmask: 0xf, r128: true, ..Fields::default() };
        instr.traits.tied = tied.map(|position| first_address + position);
    }

    /// The node, the ray's extent, origin and direction, and the direction's inverse.
    fn intersect(&mut self, srcs: &[Src], dest: Value) -> Selected {
        let op = Op::image_bvh64_intersect_ray;
        self.require_words(op, srcs, dest)?;
        let mut address = Operands::new();
        for &src in &srcs[1..6] {
            // GFX10.3 names each dword's register, and later chips each source's first.
            match self.gfx.has_partial_nsa_encoding() {
                true => address.push(self.joined_in_vgprs(&[src])),
                false => {
                    let dwords = self.components(src.value);
                    address.extend(
                        dwords
                            .into_iter()
                            .map(|dword| self.vgpr(if dword.is_undef() { int(0) } else { dword })),
                    );
                }
            }
        }
        let result = self.temp(Class::vgprs(4));
        self.query(op, srcs[0], &address, &[result], None);
        let dwords = self.dwords(result);
        self.define_dwords(dest, &dwords);
        Ok(())
    }

    /// On entering an instance it also returns the ray in that instance's space.
    fn intersect_eight(&mut self, srcs: &[Src], dest: Value) -> Selected {
        let op = Op::image_bvh8_intersect_ray;
        self.require_words(op, srcs, dest)?;
        let &[descriptor, base, cull_mask, extent, origin, direction, node] = srcs else {
            return Err("the ray has too many sources".into());
        };
        let address = [&[base][..], &[extent, cull_mask], &[origin, direction], &[node]]
            .map(|it| self.joined_in_vgprs(it));
        let (ray, hits) = (self.temp(Class::vgprs(6)), self.temp(Class::vgprs(10)));
        self.query(op, descriptor, &address, &[ray, hits], Some(2));
        let parts =
            [hits, ray].into_iter().flat_map(|vector| self.dwords(vector)).collect::<Vec<_>>();
        self.define_dwords(dest, &parts);
        Ok(())
    }

    fn traversal_stack(&mut self, indices: &Indices, srcs: &[Src], dest: Value) -> Selected {
        let op = match self.nir[srcs[2].value].components {
            4 => Op::ds_bvh_stack_push4_pop1_rtn_b32,
            8 => Op::ds_bvh_stack_push8_pop1_rtn_b32,
            _ => return Err("four or eight nodes can be pushed at a time".into()),
        };
        self.require_words(op, srcs, dest)?;
        let offset = match indices.number(IndexKind::stack_size).unwrap_or(0) as i32 {
            size @ 1..32 if self.gfx.has_vimage_encoding() => size,
            // GFX11 has two bits for it, in the second offset.
            size @ (8 | 16 | 32 | 64) if !self.gfx.has_vimage_encoding() => {
                (size.ilog2() as i32 - 3) << 12
            }
            size => return Err(format!("the chip has no traversal stack of {size} entries")),
        };
        let operands = [0, 1, 2].map(|position| self.joined_in_vgprs(&[srcs[position]]));
        let results = [Class::V1; 2].map(|class| self.temp(class));
        let instr = self.emit(op, &results, &operands);
        instr.fields.offset = offset;
        (instr.traits.tied, instr.traits.effect, instr.traits.storage) =
            (Some(0), true, Storage::SHARED);
        self.define_dwords(dest, &results);
        Ok(())
    }

    fn define_dwords(&mut self, dest: Value, dwords: &[Operand]) {
        self.define_texel(dest, dwords.iter().map(|&dword| dword.into()).collect(), false);
    }
}
