//! Operations that only regroup components and bytes, and mostly need no instruction.

use ir_syntax::ops::AluOp::*;
use nir::{Src, Value};

use super::Alu;
use crate::select::Selector;
use crate::select::bytes::Bytes;
use crate::select::values::Part;

impl Selector<'_> {
    pub(super) fn rearrange(&mut self, alu: Alu, dest: Value) -> Option<()> {
        let channel = |this: &Self, src: Src, channel: u8| {
            this.component(src.value, src.swizzle.get(channel.into()))
        };
        match alu.op {
            mov => {
                let parts =
                    (0..self.nir[dest].components).map(|n| channel(self, alu.srcs[0], n)).collect();
                self.define_parts(dest, parts);
            }
            vec2 | vec3 | vec4 | vec5 | vec8 | vec16 => {
                self.define_parts(
                    dest,
                    alu.srcs.iter().map(|&src| channel(self, src, 0)).collect(),
                );
            }
            pack_64_2x32_split | pack_32_2x16_split | pack_32_4x8_split | pack_64_2x32
            | pack_64_4x16 | pack_32_2x16 | pack_32_4x8 | unpack_64_2x32 | unpack_64_4x16
            | unpack_32_2x16 | unpack_32_4x8 => {
                let mut bytes = Bytes::default();
                for (&src, input) in alu.srcs.iter().zip(alu.op.info().inputs) {
                    for n in 0..input.size.max(1) {
                        self.push_part(&mut bytes, channel(self, src, n), alu.source_bits);
                    }
                }
                self.define_bytes(dest, &bytes);
            }
            _ if self.nir[dest].components > 1 => return None,
            unpack_64_2x32_split_x | unpack_32_2x16_split_x => self.slice(alu, dest, 0),
            unpack_64_2x32_split_y | unpack_32_2x16_split_y => {
                self.slice(alu, dest, u32::from(alu.bits / 8))
            }
            u2u8 | u2u16 | u2u32 | u2u64 | i2i8 | i2i16 | i2i32 | i2i64 | i2imp
                if alu.bits <= alu.source_bits =>
            {
                self.slice(alu, dest, 0);
            }
            _ => return None,
        }
        Some(())
    }

    fn slice(&mut self, alu: Alu, dest: Value, start: u32) {
        let mut bytes = Bytes::default();
        self.push_part(&mut bytes, self.part(alu.srcs[0]), alu.source_bits);
        let mut part: Part = self.gather(&bytes, start, u32::from(alu.bits / 8));
        if part.operand.bits().is_some() && alu.bits < 32 {
            part = self.extend(part, alu.bits, false).into();
        }
        self.define(dest, part);
    }
}
