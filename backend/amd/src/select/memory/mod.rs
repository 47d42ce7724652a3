//! Loads and stores: an access is cut into pieces that the address space and the alignment allow.

mod address;
mod atomic;
mod barrier;
mod intrinsics;
mod scalar;
mod shared;
mod typed;
mod vector;

use amd_isa::{Cache, Chip, Op};
use nir::{Access, Indices, Value};

use super::bytes::Bytes;
use super::emit::int;
use super::{Selected, Selector};
use crate::mir::{Operand, Storage};

pub(super) use atomic::atomic_name;

/// SCOPE_DEV in the cache controls of AMD's RDNA4 manual.
pub(super) const DEVICE_SCOPE: u8 = 2;

#[derive(Clone, Copy, Debug)]
enum Space {
    /// Behind a buffer descriptor. `index` and `scalar_offset` are zero in a plain buffer.
    Buffer {
        descriptor: Operand,
        index: Operand,
        scalar_offset: Operand,
        is_swizzled: bool,
    },
    /// Behind a 64-bit address.
    Global(Operand),
    Shared,
    Scratch,
}

impl Space {
    fn buffer(descriptor: Operand) -> Space {
        Space::Buffer { descriptor, index: int(0), scalar_offset: int(0), is_swizzled: false }
    }
}

/// A place in memory: `offset + constant` bytes into a space.
#[derive(Clone, Copy, Debug)]
struct Location {
    space: Space,
    offset: Operand,
    constant: u32,
    /// The address is `align_offset` past a multiple of `align_mul`.
    align_mul: u32,
    align_offset: u32,
    access: Access,
}

impl Location {
    fn new(
        space: Space,
        (offset, constant): (Operand, u32),
        indices: &Indices,
        element_bits: u8,
    ) -> Location {
        let align_mul = if indices.align_mul == 0 {
            u32::from(element_bits / 8).max(1)
        } else {
            indices.align_mul
        };
        Location {
            space,
            offset,
            constant,
            align_mul,
            align_offset: indices.align_offset,
            access: indices.access,
        }
    }

    fn advanced(self, bytes: u32) -> Location {
        Location {
            constant: self.constant.wrapping_add(bytes),
            align_offset: self.align_offset.wrapping_add(bytes),
            ..self
        }
    }

    fn alignment(self) -> u32 {
        1 << (self.align_mul | self.align_offset).trailing_zeros().min(8)
    }

    fn storage(self, writes: bool) -> Storage {
        match self.space {
            _ if !writes && self.access.has(Access::REORDERABLE) => Storage::NONE,
            Space::Shared => Storage::SHARED,
            Space::Scratch => Storage::SCRATCH,
            _ => Storage::GLOBAL,
        }
    }
}

/// How an access treats the caches.
pub(super) fn cache_policy(chip: Chip, access: Access, writes: bool) -> Cache {
    let gfx = chip.gfx;
    let (coherent, streaming) =
        (access.has(Access::COHERENT | Access::VOLATILE), access.has(Access::NON_TEMPORAL));
    Cache {
        glc: coherent && (!writes || gfx.has_store_glc()),
        slc: streaming,
        dlc: coherent && (chip.has_scope_bits() || !writes && gfx.coherent_load_needs_dlc()),
        th: streaming.into(),
        scope: if coherent { DEVICE_SCOPE } else { 0 },
    }
}

impl Selector<'_> {
    fn load(&mut self, location: Location, dest: Value) -> Selected {
        let info = self.nir[dest];
        let element = u32::from(info.bits / 8);
        if element == 0 {
            return Err("booleans have no size in memory".into());
        }
        let is_volatile = location.access.has(Access::VOLATILE);
        let used = 16 - self.survey.components_read(dest).leading_zeros();
        let total = element * if is_volatile { info.components.into() } else { used.max(1) };
        let bytes = self.load_bytes(location, total, info.divergent)?;
        self.define_bytes(dest, &bytes);
        Ok(())
    }

    fn load_transposed(&mut self, location: Location, dest: Value) -> Selected {
        let is_bytes = self.nir[dest].bits == 8;
        let op = if is_bytes { Op::global_load_tr_b64 } else { Op::global_load_tr_b128 };
        let class = self.class_of(dest, true);
        if !self.machine.has(op) {
            return Err(self.lacks(op.name()));
        }
        if op.transposed_dwords(self.machine) != Some(class.dwords) {
            return Err("the matrix is laid out for another wave size".into());
        }
        let result = self.temp(class);
        let traits = &mut self.emit_at(op, location, &[result], None).traits;
        (traits.storage, traits.cross_lane) = (location.storage(false), true);
        self.define_whole(dest, result, false);
        Ok(())
    }

    fn load_bytes(
        &mut self,
        location: Location,
        total: u32,
        is_divergent: bool,
    ) -> Selected<Bytes> {
        let is_volatile = location.access.has(Access::VOLATILE);
        let is_scalar = !is_divergent && self.suits_scalar_load(location, total);
        let mut bytes = Bytes::default();
        while bytes.len() < total {
            let (at, left) = (location.advanced(bytes.len()), total - bytes.len());
            let (piece, size) = match location.space {
                _ if is_scalar => self.scalar_piece(at, left),
                Space::Shared => self.load_shared_piece(at, left),
                _ => self.load_vector_piece(at, left)?,
            };
            let load = self.last();
            (load.traits.storage, load.traits.effect) = (location.storage(false), is_volatile);
            let piece = if is_divergent { piece } else { self.uniform(piece) };
            bytes.append(self.bytes_in(piece, size.min(left)));
        }
        Ok(bytes)
    }

    fn store(&mut self, location: Location, value: Value, write_mask: u16) -> Selected {
        let element = u32::from(self.nir[value].bits / 8);
        if element == 0 {
            return Err("booleans have no size in memory".into());
        }
        let bytes = self.bytes_of(value);
        let mut mask = u32::from(write_mask) & ((1 << self.nir[value].components) - 1);
        while mask != 0 {
            let first = mask.trailing_zeros();
            let count = (mask >> first).trailing_ones();
            mask &= !(((1 << count) - 1) << first);
            let (mut at, end) = (first * element, (first + count) * element);
            while at < end {
                at += match location.space {
                    Space::Shared => {
                        self.store_shared_piece(location.advanced(at), &bytes, at, end - at)
                    }
                    _ => self.store_vector_piece(location.advanced(at), &bytes, at, end - at)?,
                };
                self.mark_write(location);
            }
        }
        Ok(())
    }

    fn mark_write(&mut self, location: Location) {
        let traits = &mut self.last().traits;
        (traits.storage, traits.effect) = (location.storage(true), true);
        if !matches!(location.space, Space::Scratch)
            && !location.access.has(Access::INCLUDE_HELPERS)
        {
            self.without_helpers();
        }
    }

    /// The data of a store in VGPRs, and whether it is in the upper half of its register.
    fn store_data(&mut self, bytes: &Bytes, start: u32, size: u32) -> (Operand, bool) {
        if size <= 2 {
            let part = self.gather(bytes, start, size);
            let is_high = part.byte == 2 && self.gfx.has_d16_load_store() && part.operand.is_vgpr();
            let data = if is_high { part.operand } else { self.low(part, 8 * size as u8) };
            return (self.vgpr(data), is_high);
        }
        let dwords = self.pack_dwords(bytes, start, size);
        (self.join_in(crate::mir::File::Vgpr, &dwords), false)
    }
}
