//! Constants, register arrays, scratch memory, the local and global data shares, and barriers.

use ir_syntax::ops::Intrinsic::*;
use ir_syntax::ops::{IndexKind, Memory};
use nir::{AtomicOp, Modes, Scope};
use smallvec::smallvec;

use super::build::{Binding, Parts, parts};
use super::{Call, Selection, Selector, Words};
use crate::Class;
use crate::isa::{Field, Format, Op, Role, sel};
use crate::mir::{Alu, Array, Element, Operand, Order, Placing, Source, Transfer};

/// The constant buffer in which the driver describes buffers and textures.
pub(super) const DRIVER_CONSTANTS: u32 = 15;
pub(super) const FOUR_FLOATS: [(Field, u32); 3] =
    [(Field::DataFormat, 35), (Field::NumberFormat, 2), (Field::Signed, 1)];
pub(super) const FOUR_WORDS: [(Field, u32); 4] =
    [(Field::DataFormat, 34), (Field::NumberFormat, 2), (Field::Signed, 1), (Field::NoZero, 1)];
/// The constant cache reaches this many buffers, and this many vectors of each.
const CACHED: (u32, u32) = (16, 4096);

pub(super) const NO_SUCH_ATOMIC: &str = "this family has no such atomic operation";

/// The operation of a data share. Some exist only in the form that returns a value.
fn share_op(share: Format, op: Option<AtomicOp>, call: &Call) -> Selection<Op> {
    let op = op.ok_or(NO_SUCH_ATOMIC)?;
    let silent = Op::with_role(share, Role::Updates(op)).filter(|_| !call.wanted.contains(&true));
    Ok(silent.or_else(|| Op::with_role(share, Role::Fetches(op))).ok_or(NO_SUCH_ATOMIC)?)
}

impl Selector<'_> {
    pub(super) fn memory(&mut self, call: &Call) -> Option<Selection> {
        Some(match call.intrinsic {
            load_ubo_vec4 => self.binding(call.word(0, 0), 0).map(|buffer| {
                // Where the buffer varies, the driver adds `base` to it and not to the offset.
                let base = call.indices.base as u32;
                let (buffer, rows) =
                    if buffer.index == 0 { (buffer, base) } else { (buffer.after(base), 0) };
                let index = self.add(call.word(1, 0), rows);
                self.constants(
                    buffer,
                    index,
                    u32::from(call.indices.component) * call.width as u32,
                    &call.wanted,
                )
            }),
            load_ubo => self
                .binding(call.word(0, 0), 0)
                .map(|buffer| self.constants_at(call, buffer, call.word(1, 0))),
            load_uniform => {
                let offset = self.add(call.word(0, 0), call.indices.base as u32);
                Ok(self.constants_at(call, Binding::fixed(0), offset))
            }
            load_reg_indirect | store_reg_indirect => Ok(self.register_array(call)),
            load_scratch | store_scratch => self.scratch(call),
            load_local_shared_r600
            | store_local_shared_r600
            | load_shared
            | store_shared
            | shared_atomic
            | shared_atomic_swap => self.local_share(call),
            barrier => Ok(self.barrier(call)),
            intrinsic if intrinsic.memory() == Some(Memory::Counter) => self.counter(call),
            _ => return None,
        })
    }

    /// Components of one vector of a constant buffer.
    pub(super) fn constants(
        &mut self,
        buffer: Binding,
        index: Operand,
        first: u32,
        wanted: &[bool],
    ) -> Words {
        match index.bits() {
            Some(index) if buffer.index == 0 && buffer.number < CACHED.0 && index < CACHED.1 => {
                let words = (4 * index + first..4 * index + 4).take(wanted.len());
                words.map(|word| Source::Constant { buffer: buffer.number, word }.into()).collect()
            }
            _ => {
                let read = self.buffer_read(buffer, index, &FOUR_FLOATS);
                self.fetch(read, first, wanted, Order::Free)
            }
        }
    }

    /// Constants at an offset in bytes, which may straddle vectors.
    fn constants_at(&mut self, call: &Call, buffer: Binding, offset: Operand) -> Words {
        let aligned = (call.indices.align_mul >= 16).then_some(call.indices.align_offset);
        let known = offset.bits().or(aligned).or((call.intrinsic == load_uniform).then_some(0));
        let mut words = Words::new();
        while words.len() < call.wanted.len() {
            let done = 4 * words.len() as u32;
            let address = self.add(offset, done);
            if let Some(first) = known.map(|known| known.wrapping_add(done) / 4 % 4) {
                let index = self.shift_right(address, 4);
                let rest = &call.wanted[words.len()..];
                words.extend(self.constants(
                    buffer,
                    index,
                    first,
                    &rest[..rest.len().min(4 - first as usize)],
                ));
            } else {
                words.push(self.constant_word(buffer, address));
            }
        }
        words
    }

    /// The constant at an address in bytes.
    pub(super) fn constant_word(&mut self, buffer: Binding, address: Operand) -> Operand {
        let index = self.shift_right(address, 4);
        if let Some(address) = address.bits() {
            return self.constants(buffer, index, address / 4 % 4, &[true])[0];
        }
        let all = self.constants(buffer, index, 0, &[true; 4]);
        let [odd, upper] = [4, 8].map(|bit| self.op(Op::AND_INT, &[address, bit.into()]));
        let [low, high] = [0, 2].map(|half| self.choose(odd, all[half + 1], all[half]));
        self.choose(upper, high, low)
    }

    /// Lowering names the array by `base`, and gives its rows as `range` and its channels as
    /// `slots`.
    fn register_array(&mut self, call: &Call) -> Words {
        let own = Array { rows: call.indices.range, channels: call.indices.slots as usize };
        let (array, first) = *self
            .arrays
            .entry(call.indices.base)
            .or_insert_with(|| self.program.storage.array(own));
        let is_store = call.intrinsic == store_reg_indirect;
        let moved: Vec<(usize, Operand)> = if is_store {
            call.stored(0)
                .map(|(nth, word)| {
                    (nth, word.bits().map_or_else(|| self.register(word).into(), Operand::from))
                })
                .collect()
        } else {
            (0..call.wanted.len())
                .filter(|&nth| call.wanted[nth])
                .map(|nth| (nth, 0.into()))
                .collect()
        };
        let index = call.word(call.srcs.len() - 1, 0);
        let (row, is_relative) =
            index.bits().map_or((0, true), |row| (row.min(call.indices.range - 1), false));
        if is_relative {
            self.emit(Alu::single(Op::MOVA_INT, Placing::From(0), None, &[index]), Order::Kept);
        }
        let order = if is_relative { Order::Attached } else { Order::Kept };
        let mut words = Words::from_elem(0.into(), call.wanted.len());
        for (nth, word) in moved.into_iter().filter(|(nth, _)| *nth < own.channels) {
            let channel = first + nth;
            let element = Element { array, row, channel, is_relative };
            if is_store {
                let write = Alu::single(Op::MOV, Placing::From(channel), None, &[word]);
                self.emit(Alu { element: Some(element), ..write }, order);
            } else {
                words[nth] = self.ordered_copy(Source::Element(element), order);
            }
        }
        // The group after a relative write must not depend on it.
        if is_store && is_relative && !self.is_evergreen() {
            self.emit(Alu::single(Op::ALU_NOP, Placing::From(0), None, &[]), order);
        }
        words
    }

    fn ordered_copy(&mut self, source: Source, order: Order) -> Operand {
        let dest = self.temp();
        self.emit(Alu::single(Op::MOV, Placing::Single, Some(dest), &[source.into()]), order);
        dest.into()
    }

    /// The driver counts scratch in vectors, and marks that by an alignment of 1. Other offsets are
    /// bytes, and each word then gets a vector of its own.
    fn scratch(&mut self, call: &Call) -> Selection {
        let address = call.word(call.srcs.len().saturating_sub(1), 0);
        let mut stored = [None; 4];
        call.stored(0)
            .filter(|_| call.intrinsic == store_scratch)
            .for_each(|(nth, word)| stored[nth] = Some(word));
        if call.indices.align_mul == 1 {
            return Ok(self.scratch_vector(address, self.nir.scratch_size, stored, &call.wanted));
        }
        let (first, size) = (self.shift_right(address, 2), self.nir.scratch_size.div_ceil(4));
        let word = |nth: usize| {
            let index = self.add(first, nth as u32);
            let wanted = call.wanted.get(nth..=nth).unwrap_or_default();
            self.scratch_vector(index, size, [stored[nth], None, None, None], wanted)
        };
        Ok((0..4).flat_map(word).collect())
    }

    fn scratch_vector(
        &mut self,
        index: Operand,
        size: u32,
        stored: Parts,
        wanted: &[bool],
    ) -> Words {
        let last = size.saturating_sub(1);
        let is_acknowledged = self.class != Class::R600;
        if stored != [None; 4] {
            let mut write = self.memory_write(Op::MEM_SCRATCH, stored, Some(index));
            write.instr[Field::Type] = if is_acknowledged { 3 } else { 1 };
            (write.instr[Field::Mark], write.instr[Field::ArraySize]) = (1, last);
            self.control(write);
        }
        if !wanted.contains(&true) {
            return Words::from_elem(0.into(), wanted.len());
        }
        if !is_acknowledged {
            return self.scratch_import(index, last)[..wanted.len()].into();
        }
        let format = [(Field::DataFormat, 34), (Field::NumberFormat, 1), (Field::ElementSize, 3)];
        let mut read = Transfer::new(Op::READ_SCRATCH, &format);
        (read.instr[Field::Uncached], read.instr[Field::Indexed], read.instr[Field::ArraySize]) =
            (1, 1, last);
        read.data[0] = Some(self.register(index));
        self.wait_for_writes();
        self.fetch(read, 0, wanted, Order::Kept)
    }

    /// The first class has no fetch from scratch memory. It reads a whole register with the
    /// instruction that writes.
    fn scratch_import(&mut self, index: Operand, last: u32) -> [Operand; 4] {
        let mut read = self.memory_write(Op::MEM_SCRATCH, [None; 4], Some(index));
        (read.instr[Field::Type], read.instr[Field::Mask], read.instr[Field::ArraySize]) =
            (3, 0xf, last);
        let storage = &mut self.program.storage;
        let (vector, temps) =
            (storage.vector(None), [0, 1, 2, 3].map(|channel| storage.temp(Some(channel))));
        temps.into_iter().for_each(|temp| storage.join(vector, temp));
        read.results = temps.into_iter().zip(0..).collect();
        self.control(read);
        temps.map(Operand::from)
    }

    fn local_share(&mut self, call: &Call) -> Selection {
        self.needs_evergreen("local data share")?;
        let base = call.indices.base as u32;
        match call.intrinsic {
            load_local_shared_r600 | load_shared => {
                let address = |nth: usize| {
                    let is_vector = call.intrinsic == load_local_shared_r600;
                    let address = if is_vector {
                        self.add(call.word(0, nth / call.width), 4 * (nth % call.width) as u32)
                    } else {
                        self.add(call.word(0, 0), base.wrapping_add(4 * nth as u32))
                    };
                    // A constant could need a cache line that the clause has no room for.
                    address.bits().map_or_else(|| self.register(address).into(), Operand::from)
                };
                let addresses: Words =
                    (0..call.wanted.len()).filter(|&nth| call.wanted[nth]).map(address).collect();
                for (nth, &address) in addresses.iter().enumerate() {
                    let read = Alu::single(Op::LDS_READ_RET, Placing::From(0), None, &[address]);
                    self.emit(read, if nth == 0 { Order::Kept } else { Order::Attached });
                }
                Ok(call
                    .wanted
                    .iter()
                    .map(|&is_wanted| if is_wanted { self.pop() } else { 0.into() })
                    .collect())
            }
            store_local_shared_r600 | store_shared => {
                let mut stored = call.stored(0).peekable();
                // The driver's address is that of the first word written.
                let skipped = stored
                    .peek()
                    .filter(|_| call.intrinsic != store_shared)
                    .map_or(0, |first| first.0);
                while let Some((nth, word)) = stored.next() {
                    let address =
                        self.add(call.word(1, 0), base.wrapping_add(4 * (nth - skipped) as u32));
                    let write = match stored.next_if(|next| next.0 == nth + 1) {
                        Some((_, next)) => Alu {
                            extra: Some((Field::LdsOffset, 1)),
                            ..Alu::single(
                                Op::LDS_WRITE_REL,
                                Placing::From(0),
                                None,
                                &[address, word, next],
                            )
                        },
                        None => {
                            Alu::single(Op::LDS_WRITE, Placing::From(0), None, &[address, word])
                        }
                    };
                    self.emit(write, Order::Kept);
                }
                Ok(Words::new())
            }
            _ => {
                let op = share_op(Format::Lds, call.indices.atomic_op, call)?;
                let srcs = [self.add(call.word(0, 0), base), call.word(1, 0), call.word(2, 0)];
                self.emit(
                    Alu::single(op, Placing::From(0), None, &srcs[..op.sources()]),
                    Order::Kept,
                );
                Ok(op.returns().then(|| self.pop()).into_iter().collect())
            }
        }
    }

    fn pop(&mut self) -> Operand {
        self.ordered_copy(Source::Special(sel::LDS_POP, 0), Order::Attached)
    }

    fn barrier(&mut self, call: &Call) -> Words {
        let waits = call.indices.memory_modes.has(Modes::SSBO | Modes::GLOBAL | Modes::IMAGE);
        if self.is_evergreen() && waits && call.indices.memory_scope != Scope::None {
            self.wait_for_writes();
        }
        if self.is_evergreen() && call.indices.execution_scope >= Scope::Workgroup {
            self.emit(Alu::single(Op::GROUP_BARRIER, Placing::From(0), None, &[]), Order::Kept);
        }
        Words::new()
    }

    fn counter(&mut self, call: &Call) -> Selection {
        self.needs_evergreen("global data share")?;
        let atomic = |op| share_op(Format::Gds, op, call);
        let (op, first) = match call.intrinsic {
            atomic_counter_read => (Op::GDS_READ_RET, 0.into()),
            atomic_counter_inc => (atomic(Some(AtomicOp::Iadd))?, 1.into()),
            atomic_counter_pre_dec | atomic_counter_post_dec => {
                (atomic(Some(AtomicOp::Isub))?, 1.into())
            }
            other => (atomic(other.atomic_op())?, call.word(1, 0)),
        };
        let start = call.indices.number(IndexKind::range_base).unwrap_or(0) as u32;
        let start = start.wrapping_add(self.declared.first_counter(call.indices.base as u32));
        let mut access = Transfer::new(op, &[self.without_helpers()]);
        let address = match call.word(0, 0) {
            index if self.class != Class::Cayman => {
                self.binding(index, 0)?.after(start).apply(&mut access);
                access.instr[Field::Consume] = 1;
                0.into()
            }
            index => match index.bits() {
                Some(index) => index.wrapping_add(start).wrapping_mul(4).into(),
                None => {
                    self.op(Op::MULADD_UINT24, &[index, 4.into(), start.wrapping_mul(4).into()])
                }
            },
        };
        self.swizzled(&mut access, parts(&[address, first, call.word(2, 0)]));
        let old = self.fetch(access, 0, &[op.returns()], Order::Kept)[0];
        Ok(smallvec![if call.intrinsic == atomic_counter_pre_dec {
            self.add(old, u32::MAX)
        } else {
            old
        }])
    }
}
