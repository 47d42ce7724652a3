//! Buffer descriptors: addressing, swizzling and bounds.

use world::memory::{ADDRESS_MASK, SCRATCH};

use crate::Gfx;

#[derive(Clone, Copy)]
pub(super) struct Buffer {
    bits: u128,
    gfx: Gfx,
}

/// What an instruction adds to a buffer's base.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) index: Option<u32>,
    pub(super) offset: u32,
    pub(super) scalar_offset: u32,
    /// The address in the registers of an `addr64` instruction, which is not checked.
    pub(super) address: Option<u64>,
}

impl Buffer {
    pub(super) fn new(bits: u128, gfx: Gfx) -> Buffer {
        Buffer { bits, gfx }
    }

    fn field(self, first: u32, count: u32) -> u64 {
        (self.bits >> first) as u64 & ((1 << count) - 1)
    }

    fn base(self) -> u64 {
        self.bits as u64 & ADDRESS_MASK
    }

    fn stride(self) -> u64 {
        self.field(48, 14)
    }

    fn records(self) -> u64 {
        self.field(64, 32)
    }

    fn adds_lane(self) -> bool {
        self.field(119, 1) == 1
    }

    /// Whether it is laid out as scratch memory is, but somewhere else.
    pub(super) fn is_foreign_scratch(self) -> bool {
        self.adds_lane() && self.base() >> 32 != SCRATCH >> 32
    }

    /// The format as an MTBUF instruction would give it.
    pub(super) fn format(self) -> u8 {
        (match self.gfx {
            gfx if !gfx.has_unified_buffer_format() => self.field(108, 3) << 4 | self.field(111, 4),
            gfx if gfx < Gfx::Gfx11 => self.field(108, 7),
            _ => self.field(108, 6),
        }) as u8
    }

    /// The size of the pieces that lanes interleave, if they do.
    fn swizzle_element(self) -> Option<u64> {
        match self.gfx {
            gfx if gfx >= Gfx::Gfx11 => {
                Some(self.field(62, 2)).filter(|&size| size != 0).map(|size| 2 << size)
            }
            _ if self.field(63, 1) == 0 => None,
            gfx if gfx >= Gfx::Gfx9 => Some(4),
            _ => Some(2 << self.field(115, 2)),
        }
    }

    pub(super) fn scalar_address(self, offset: u64, bytes: usize) -> Option<u64> {
        let size = if self.gfx.has_num_records_in_bytes() {
            self.records()
        } else {
            self.records() * self.stride().max(1)
        };
        (offset.saturating_add(bytes as u64) <= size).then(|| self.base() + offset)
    }

    /// `None` out of bounds.
    pub(super) fn address(self, place: Place, bytes: usize, lane: usize) -> Option<u64> {
        let adds_lane = self.adds_lane();
        let index = u64::from(place.index.unwrap_or(0)) + if adds_lane { lane as u64 } else { 0 };
        let offset = u64::from(place.offset);
        let within = match self.swizzle_element() {
            Some(element) => {
                let group = 8 << self.field(117, 2);
                (index / group * self.stride() + offset / element * element) * group
                    + index % group * element
                    + offset % element
            }
            None => index * self.stride() + offset,
        };
        let end = offset + u64::from(place.scalar_offset) + bytes as u64;
        let fits = match (self.gfx.has_oob_select(), self.field(124, 2)) {
            _ if place.address.is_some() || adds_lane => true,
            _ if self.format() == 0 => false,
            (true, 0) => index < self.records() && offset < self.stride(),
            (true, 1) => index < self.records(),
            (true, 2) => self.records() != 0,
            (false, _)
                if self.stride() != 0
                    && !self.gfx.has_num_records_in_bytes()
                    && place.index.is_some() =>
            {
                index < self.records()
            }
            _ => index * self.stride() + end <= self.records(),
        };
        let start = self.base().wrapping_add(place.address.unwrap_or(0));
        fits.then(|| start.wrapping_add(within + u64::from(place.scalar_offset)))
    }
}
