//! Images and storage buffers, which are written through random-access targets and read by fetches.

use ir_syntax::ir::Stage;
use ir_syntax::ops::Intrinsic::*;
use ir_syntax::ops::{IndexKind, SamplerDim};
use nir::AtomicOp;

use super::build::{Binding, Parts, parts};
use super::memory::NO_SUCH_ATOMIC;
use super::{Call, Selection, Selector, Words};
use crate::Class;
use crate::isa::{Field, Op, RAT_RETURNS, rat_op, sel};
use crate::mir::{Alu, Lane, Operand, Order, Placing, Source, Transfer};

/// The first resource through which a target hands back old values.
pub(super) const RETURN_BUFFERS: u32 = 160;
/// The first resource through which a surface is read.
const SURFACES: u32 = 168;

/// The data formats of one, two, three and four channels, by their bits and whether they are
/// floats.
const DATA_FORMATS: [(&str, bool, [u32; 4]); 5] = [
    ("8", false, [1, 7, 26, 26]),
    ("16", false, [5, 15, 31, 31]),
    ("16", true, [6, 16, 32, 32]),
    ("32", false, [13, 29, 47, 34]),
    ("32", true, [14, 30, 48, 35]),
];

/// The fields with which to fetch a texel of a format such as `r8g8b8a8_unorm`.
fn texel_format(name: &str) -> Option<[(Field, u32); 4]> {
    let (channels, kind) = name.split_once('_')?;
    let sizes: Vec<_> = channels.split(['r', 'g', 'b', 'a']).skip(1).collect();
    let data = match channels {
        "r11g11b10" => 22,
        "r10g10b10a2" => 25,
        _ => {
            let is_match = |row: &&(&str, bool, _)| {
                sizes.iter().all(|&size| size == row.0) && row.1 == (kind == "float")
            };
            *DATA_FORMATS.iter().find(is_match)?.2.get(sizes.len().checked_sub(1)?)?
        }
    };
    let (number, signed) = (u32::from(kind.ends_with("int")), u32::from(kind.starts_with('s')));
    Some([
        (Field::DataFormat, data),
        (Field::NumberFormat, number),
        (Field::Signed, signed),
        (Field::NoZero, 1),
    ])
}

fn words_format(count: usize) -> [(Field, u32); 2] {
    [(Field::DataFormat, DATA_FORMATS[3].2[count.clamp(1, 4) - 1]), (Field::NumberFormat, 1)]
}

impl Selector<'_> {
    pub(super) fn surface(&mut self, call: &Call) -> Option<Selection> {
        let select = match call.intrinsic {
            load_ssbo | store_ssbo | ssbo_atomic | ssbo_atomic_swap | get_ssbo_size => {
                Self::storage_buffer
            }
            image_load | image_store | image_atomic | image_atomic_swap | image_size
            | image_samples => Self::image,
            _ => return None,
        };
        Some(self.needs_evergreen("images or storage buffers").and_then(|()| select(self, call)))
    }

    /// Storage buffers are numbered after the images.
    fn storage_buffer(&mut self, call: &Call) -> Selection {
        let first = usize::from(call.intrinsic == store_ssbo);
        let buffer = self.binding(call.word(first, 0), 1)?.after(self.header_count("num_images"));
        if call.intrinsic == get_ssbo_size {
            return Ok(self.buffer_size(buffer.after(SURFACES)));
        }
        let shift = call.indices.number(IndexKind::offset_shift).unwrap_or(0);
        let index = match shift {
            0 => self.shift_right(call.word(first + 1, 0), 2),
            2 => call.word(first + 1, 0),
            _ => return Err(format!("an offset shift of {shift} is not supported")),
        };
        match call.intrinsic {
            load_ssbo => {
                self.finish_writes();
                let read = self.buffer_read(
                    buffer.after(SURFACES),
                    index,
                    &words_format(call.wanted.len()),
                );
                Ok(self.fetch(read, 0, &call.wanted, Order::Kept))
            }
            store_ssbo => {
                for (nth, word) in call.stored(0) {
                    let index = self.add(index, nth as u32);
                    self.target_access(buffer, 1, parts(&[index]), parts(&[word]));
                }
                Ok(Words::new())
            }
            _ => self.surface_atomic(call, buffer, parts(&[index]), 2),
        }
    }

    fn image(&mut self, call: &Call) -> Selection {
        let start = call.indices.number(IndexKind::range_base).unwrap_or(0) as u32;
        let image = self.binding(call.word(0, 0), 1)?.after(start);
        let (dim, is_array) =
            (call.indices.image_dim.unwrap_or(SamplerDim::Dim2D), call.indices.image_array);
        if call.intrinsic == image_size {
            // The driver's facts about images follow those about textures.
            let number =
                self.add(call.word(0, 0), start.wrapping_add(self.header_count("num_textures")));
            let (surface, level) = (image.after(SURFACES), call.word(1, 0));
            return Ok(self.texture_size(surface, number, (dim, is_array), level, &call.wanted));
        }
        if call.intrinsic == image_samples {
            return Ok(self.query(
                Op::GET_NUMBER_OF_SAMPLES,
                image.after(SURFACES),
                0.into(),
                3,
                &call.wanted,
            ));
        }
        if dim == SamplerDim::Ms {
            return Err("multisampled images are not supported".into());
        }
        let count = (usize::from(dim.coordinate_components()) + usize::from(is_array)).min(3);
        let mut place = [0, 1, 2].map(|nth| if nth < count { call.word(1, nth) } else { 0.into() });
        if dim == SamplerDim::Dim1D {
            place.swap(1, 2);
        }
        match call.intrinsic {
            image_store => {
                self.target_access(
                    image,
                    1,
                    parts(&place),
                    parts(&[0, 1, 2, 3].map(|nth| call.word(3, nth))),
                );
                Ok(Words::new())
            }
            image_load => {
                let format = call
                    .indices
                    .format
                    .as_deref()
                    .and_then(texel_format)
                    .ok_or("the image has no known format")?;
                let slot = self.return_slot();
                self.finish_writes();
                self.target_access(
                    image,
                    RAT_RETURNS,
                    parts(&place),
                    [None, Some(slot), None, None],
                );
                Ok(self.returned(image, slot, &format, &call.wanted))
            }
            _ => self.surface_atomic(call, image, parts(&place), 3),
        }
    }

    pub(super) fn buffer_size(&mut self, buffer: Binding) -> Words {
        let mut query = Transfer::new(
            Op::GET_BUFFER_RESINFO,
            &[(Field::Type, 2), (Field::DataFormat, 34), (Field::Signed, 1)],
        );
        buffer.apply(&mut query);
        self.fetch(query, 0, &[true], Order::Free)
    }

    fn target_access(&mut self, surface: Binding, op: u32, place: Parts, data: Parts) {
        let fields = [
            (Field::RatOp, op),
            (Field::Type, 3),
            (Field::Mask, 0xf),
            (Field::Mark, 1),
            self.without_helpers(),
        ];
        let mut access = Transfer::new(Op::MEM_RAT, &fields);
        // The colour buffers are the first targets.
        let is_fragment = self.nir.stage == Stage::Fragment;
        surface
            .after(if is_fragment { self.interface.colors.max(1) } else { 0 })
            .apply(&mut access);
        (access.index, access.data) = (self.gather(place, true), self.gather(data, true));
        self.control(access);
        self.has_open_writes = true;
    }

    /// Helper pixels must not write to memory.
    pub(super) fn without_helpers(&self) -> (Field, u32) {
        (Field::ValidPixels, u32::from(self.nir.stage == Stage::Fragment))
    }

    pub(super) fn wait_for_writes(&mut self) {
        self.control(Transfer::new(Op::WAIT_ACK, &[]));
        self.has_open_writes = false;
    }

    /// An invocation must see what it has written itself.
    pub(super) fn finish_writes(&mut self) {
        if self.has_open_writes {
            self.wait_for_writes();
        }
    }

    fn header_count(&self, name: &str) -> u32 {
        self.shader.header_field(name).and_then(|count| count.parse().ok()).unwrap_or(0)
    }

    fn surface_atomic(
        &mut self,
        call: &Call,
        surface: Binding,
        place: Parts,
        first: usize,
    ) -> Selection {
        let atomic = call.indices.atomic_op;
        let op = atomic.and_then(rat_op).ok_or(NO_SUCH_ATOMIC)?;
        // Without its result, the number of an exchange is that of a raw store.
        let slot = (call.wanted.contains(&true) || atomic == Some(AtomicOp::Xchg))
            .then(|| self.return_slot());
        let mut data = [Some(call.word(first, 0)), slot, None, None];
        if atomic == Some(AtomicOp::Cmpxchg) {
            data[if self.class == Class::Cayman { 2 } else { 3 }] =
                data[0].replace(call.word(first + 1, 0));
        }
        self.finish_writes();
        self.target_access(surface, op + if slot.is_some() { RAT_RETURNS } else { 0 }, place, data);
        let slot = slot.filter(|_| call.wanted.contains(&true));
        Ok(slot
            .map(|slot| self.returned(surface, slot, &words_format(1), &call.wanted))
            .unwrap_or_default())
    }

    /// This lane's place in the return buffers, which no other lane of the chip shares.
    fn return_slot(&mut self) -> Operand {
        let lane = self.program.storage.temp(Some(0));
        let lanes = [Some(lane), None]
            .map(|dest| Lane { srcs: [Operand::from(u32::MAX)][..].into(), dest });
        self.emit(
            Alu::new(Op::MBCNT_32LO_ACCUM_PREV_INT, Placing::From(0), lanes.into()),
            Order::Free,
        );
        let [engine, wave] =
            [sel::ENGINE_ID, sel::WAVE_ID].map(|number| Source::Special(number, 0).into());
        self.then(
            Op::MULADD_UINT24,
            &[engine, 256.into(), wave],
            Op::MULADD_UINT24,
            &[64.into(), lane.into()],
        )
    }

    fn returned(
        &mut self,
        surface: Binding,
        slot: Operand,
        format: &[(Field, u32)],
        wanted: &[bool],
    ) -> Words {
        self.wait_for_writes();
        let fields = [format, &[self.without_helpers()]].concat();
        let read = self.buffer_read(surface.after(RETURN_BUFFERS), slot, &fields);
        self.fetch(read, 0, wanted, Order::Kept)
    }
}
