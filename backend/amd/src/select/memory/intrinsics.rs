//! Which space, address and data each memory intrinsic has.

use amd_isa::{Op, Reg};
use ir_syntax::ops::{Effect, IndexKind, Intrinsic};
use nir::{Access, Indices, Instr, Src, Value};

use super::{Location, Space};
use crate::abi::{Input, Table};
use crate::mir::{Class, File, Opcode, Operand};
use crate::select::bytes::Bytes;
use crate::select::emit::int;
use crate::select::values::Part;
use crate::select::{Selected, Selector};

/// What fits a scratch instruction on every generation: GFX10 has 12 bits with a sign.
const MAX_SCRATCH_OFFSET: u32 = 0x7ff;
/// What fits a buffer instruction on every generation.
const MAX_BUFFER_OFFSET: u32 = 0xfff;

impl Selector<'_> {
    /// `None` for an intrinsic that does not access memory by address.
    pub(in crate::select) fn memory(
        &mut self,
        intrinsic: Intrinsic,
        indices: &Indices,
        instr: &Instr,
    ) -> Option<Selected> {
        use Intrinsic::*;
        let is_store = instr.dest.is_none();
        let srcs = instr.srcs.get(usize::from(is_store)..)?;
        let value = instr.dest.or(instr.srcs.first().map(|src| src.value))?;
        let at = Site {
            indices,
            bits: self.nir[value].bits,
            is_uniform: instr.dest.is_some() && !self.nir[value].divergent,
        };
        let (location, operands) = match intrinsic {
            load_ubo | load_smem_buffer_amd => (
                self.in_buffer(srcs, Input::Table(Table::UniformBuffers), at, Access::REORDERABLE),
                2,
            ),
            load_ssbo | store_ssbo | ssbo_atomic | ssbo_atomic_swap => (
                self.in_buffer(srcs, Input::Table(Table::StorageBuffers), at, Access::default()),
                2,
            ),
            load_shared | store_shared | shared_atomic | shared_atomic_swap => {
                let offset = self.split_offset(
                    srcs[0],
                    indices.base,
                    self.offset_limit(Op::ds_read_b32),
                    !self.gfx.has_usable_ds_offset(),
                );
                (at.location(Space::Shared, offset), 1)
            }
            load_scratch | store_scratch => (
                at.location(
                    Space::Scratch,
                    self.split_offset(srcs[0], indices.base, MAX_SCRATCH_OFFSET, true),
                ),
                1,
            ),
            load_global | load_global_constant | store_global | global_atomic
            | global_atomic_swap => {
                let mut location = self.in_global(srcs[0], None, at);
                if intrinsic == load_global_constant {
                    location.access = location.access | Access::REORDERABLE;
                }
                (location, 1)
            }
            load_global_amd
            | store_global_amd
            | load_smem_amd
            | global_atomic_amd
            | global_atomic_swap_amd => {
                let mut location = self.in_global(srcs[0], srcs.last().copied(), at);
                if intrinsic == load_smem_amd {
                    location.access = location.access | Access::REORDERABLE;
                    location.align_mul = location.align_mul.max(4);
                }
                (location, 1)
            }
            load_global_tr_amd | load_global_transpose_amd => {
                let offset = srcs.get(1).copied();
                let location = self.in_global(srcs[0], offset, at);
                return Some(self.load_transposed(location, value));
            }
            load_constant => (self.in_constant_data(srcs[0], at), 1),
            load_push_constant | load_uniform | load_kernel_input => {
                let table =
                    Space::Global(self.input(Input::Table(Table::PushConstants), Class::S2));
                let offset = self.split_offset(
                    srcs[0],
                    indices.base,
                    self.offset_limit(Op::s_load_dword),
                    true,
                );
                (Location { access: Access::REORDERABLE, ..at.location(table, offset) }, 1)
            }
            load_buffer_amd | store_buffer_amd => (self.in_driver_buffer(srcs, at), 4),
            load_typed_buffer_amd => {
                let location = self.in_driver_buffer(srcs, at);
                let location =
                    Location { access: location.access | Access::USES_FORMAT, ..location };
                return Some(self.load_typed(location, indices.format.as_deref(), value));
            }
            load_shared2_amd | store_shared2_amd => return Some(self.shared_pair(instr, indices)),
            gds_atomic_add_amd => return Some(self.global_share_add(instr, indices)),
            shared_append_amd | shared_consume_amd => {
                self.shared_counter(
                    if intrinsic == shared_append_amd { Op::ds_append } else { Op::ds_consume },
                    indices,
                    value,
                );
                return Some(Ok(()));
            }
            _ => return None,
        };
        Some(match instr.dest {
            _ if intrinsic.effect() == Some(Effect::Atomic) => {
                let ends_in_offset =
                    matches!(intrinsic, global_atomic_amd | global_atomic_swap_amd);
                let end = srcs.len() - usize::from(ends_in_offset);
                self.atomic(location, indices, &srcs[operands..end], instr.dest)
            }
            _ if location.access.has(Access::USES_FORMAT) => {
                self.formatted(location, value, is_store)
            }
            Some(dest) => self.load(location, dest),
            None => self.store(location, value, indices.write_mask),
        })
    }

    fn in_buffer(&mut self, srcs: &[Src], table: Input, at: Site, access: Access) -> Location {
        let descriptor = self.descriptor(srcs[0].value, table, 0, 4);
        let access = at.indices.access | access;
        let is_scalar = at.is_uniform && access.has(Access::SMEM | Access::REORDERABLE);
        let limit = self.offset_limit(if is_scalar {
            Op::s_buffer_load_dword
        } else {
            Op::buffer_load_dword
        });
        let offset = match at.indices.number(IndexKind::offset_shift).unwrap_or(0) {
            0 => self.split_offset(
                srcs[1],
                at.indices.base,
                limit,
                is_scalar || !self.wraps_in_buffer(srcs[1]),
            ),
            shift => {
                let units = self.scalar(srcs[1]);
                (self.shift_left(units, int(shift as u32)), 0)
            }
        };
        Location { access, ..at.location(Space::buffer(descriptor), offset) }
    }

    /// An instruction's constant is added to an offset in a VGPR modulo 2^32, but not to one in an
    /// SGPR.
    fn wraps_in_buffer(&self, offset: Src) -> bool {
        self.nir[offset.value].divergent && self.part(offset).operand.is_vgpr()
    }

    fn in_global(&mut self, address: Src, offset: Option<Src>, at: Site) -> Location {
        let mut address = self.whole(address.value);
        if address.dwords() != 2 {
            let mut halves = self.dwords(address);
            halves.resize(2, int(0));
            address = self.join(&halves);
        }
        let limit =
            self.offset_limit(if at.is_uniform { Op::s_load_dword } else { Op::global_load_dword });
        // The sum of the offset and the base does not wrap at 32 bits.
        let (address, base) = match at.indices.base {
            base if base as u32 <= limit.max(MAX_BUFFER_OFFSET) => (address, base),
            base => (self.add64(address, int(base as u32)), 0),
        };
        let offset = offset
            .map_or((int(0), base as u32), |offset| self.split_offset(offset, base, limit, true));
        at.location(Space::Global(address), offset)
    }

    fn in_constant_data(&mut self, offset: Src, at: Site) -> Location {
        let (address, scc) = (self.temp(Class::S2), self.temp(Class::S1).fixed(Reg::SCC));
        self.pseudo(Opcode::ConstantAddress, &[address, scc], &[]);
        let end = (at.indices.base as u32).saturating_add(at.indices.range);
        let descriptor = self
            .join_in(File::Sgpr, &[address, int(end), int(self.gfx.raw_buffer_descriptor_word())]);
        let offset = self.split_offset(
            offset,
            at.indices.base,
            self.offset_limit(Op::buffer_load_dword),
            at.is_uniform || !self.wraps_in_buffer(offset),
        );
        Location { access: Access::REORDERABLE, ..at.location(Space::buffer(descriptor), offset) }
    }

    /// The sources are the descriptor, a vector offset, a scalar offset and, in later releases, an
    /// index.
    fn in_driver_buffer(&mut self, srcs: &[Src], at: Site) -> Location {
        let is_swizzled = at.indices.access.has(Access::SWIZZLED);
        let (descriptor, scalar_offset) = (
            self.descriptor(srcs[0].value, Input::Table(Table::Rings), 0, 4),
            self.scalar(srcs[2]),
        );
        let index = srcs.get(3).map_or(int(0), |&index| self.scalar(index));
        let offset = self.split_offset(
            srcs[1],
            at.indices.base,
            self.offset_limit(Op::buffer_load_dword),
            is_swizzled || !self.wraps_in_buffer(srcs[1]),
        );
        at.location(Space::Buffer { descriptor, index, scalar_offset, is_swizzled }, offset)
    }

    fn formatted(&mut self, location: Location, value: Value, is_store: bool) -> Selected {
        if self.nir[value].bits < 16 {
            return Err("a format converts to and from 16 bits or more".into());
        }
        if is_store {
            return self.store_formatted(location, value);
        }
        let read = (16 - self.survey.components_read(value).leading_zeros()).max(1) as u8;
        if self.nir[value].bits == 64 {
            let channels = self.load_formatted(location, if read < 4 { 2 } else { 4 }, 32)?;
            let channels: Vec<_> = self.dwords(channels).into_iter().map(Part::from).collect();
            let texel = self.wide_texel(&channels);
            self.define_texel(value, texel, false);
            return Ok(());
        }
        let result = self.load_formatted(location, read, self.nir[value].bits)?;
        self.define_loaded(value, result);
        Ok(())
    }

    fn element(descriptor: Operand, index: Operand, access: Access) -> Location {
        let space = Space::Buffer { descriptor, index, scalar_offset: int(0), is_swizzled: false };
        Location {
            space,
            offset: int(0),
            constant: 0,
            align_mul: 4,
            align_offset: 0,
            access: access | Access::USES_FORMAT,
        }
    }

    /// Reads or writes one element of a texel buffer or a vertex buffer.
    pub(in crate::select) fn access_element(
        &mut self,
        descriptor: Operand,
        index: Operand,
        access: Access,
        value: Value,
        is_store: bool,
    ) -> Selected {
        self.formatted(Self::element(descriptor, index, access), value, is_store)
    }

    /// The first `channels` dwords of an element that nothing writes.
    pub(in crate::select) fn fetch_element(
        &mut self,
        descriptor: Operand,
        index: Operand,
        channels: u8,
    ) -> Selected<Operand> {
        self.load_formatted(Self::element(descriptor, index, Access::REORDERABLE), channels, 32)
    }

    pub(in crate::select) fn element_atomic(
        &mut self,
        descriptor: Operand,
        index: Operand,
        indices: &Indices,
        data: &[Src],
        dest: Option<Value>,
    ) -> Selected {
        self.atomic(Self::element(descriptor, index, indices.access), indices, data, dest)
    }

    /// Reads or writes data that passes between stages: in a ring buffer, or without one in LDS.
    pub(in crate::select) fn access_ring(
        &mut self,
        ring: Option<u32>,
        offset: (Operand, u32),
        value: Value,
        write_mask: Option<u16>,
    ) -> Selected {
        let space = ring.map_or(Space::Shared, |ring| {
            Space::buffer(self.binding(Input::Table(Table::Rings), ring, int(0), 0, 4))
        });
        let location = Location {
            space,
            offset: offset.0,
            constant: offset.1,
            align_mul: 16,
            align_offset: offset.1,
            access: Access::COHERENT,
        };
        let info = self.nir[value];
        // A narrow component has a dword to itself, as it has in a slot.
        let (size, components) = (u32::from(info.bits / 8), 0..u32::from(info.components));
        match write_mask {
            Some(mask) if size >= 4 => self.store(location, value, mask),
            Some(mask) => components.into_iter().try_for_each(|n| {
                self.store(location.advanced(n * (4 - size)), value, mask & 1 << n)
            }),
            None if size >= 4 || size == 0 => self.load(location, value),
            None => {
                let mut bytes = Bytes::default();
                for n in components {
                    bytes.append(self.load_bytes(
                        location.advanced(4 * n),
                        size,
                        info.divergent,
                    )?);
                }
                self.define_bytes(value, &bytes);
                Ok(())
            }
        }
    }
}

/// What every access of an intrinsic shares.
#[derive(Clone, Copy)]
struct Site<'a> {
    indices: &'a Indices,
    bits: u8,
    /// It is a load whose result is the same in every lane.
    is_uniform: bool,
}

impl Site<'_> {
    fn location(self, space: Space, offset: (Operand, u32)) -> Location {
        Location::new(space, offset, self.indices, self.bits)
    }
}
