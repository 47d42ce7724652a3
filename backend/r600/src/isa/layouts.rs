//! Where each field lies in the words of a format. Bit 32 is the first of the second word.

use std::sync::OnceLock;

use super::Field::{self, *};
use super::Format;
use crate::Class;

pub(super) struct Layout {
    /// A mask, and the bits under it that tell this format from its neighbours.
    pub marker: (u128, u128),
    pub opcode: u128,
    pub fields: Vec<(Field, u128)>,
}

pub(super) fn of(class: Class, format: Format) -> &'static Layout {
    const FORMATS: usize = Format::Gds as usize + 1;
    static LAYOUTS: [[OnceLock<Layout>; FORMATS]; 4] =
        [const { [const { OnceLock::new() }; FORMATS] }; 4];
    LAYOUTS[class as usize][format as usize].get_or_init(|| build(class, format))
}

/// Spreads a value over the set bits of a mask.
pub(super) fn deposit(mut mask: u128, mut value: u32) -> u128 {
    let mut bits = 0;
    while mask != 0 && value != 0 {
        bits |= u128::from(value & 1) << mask.trailing_zeros();
        (mask, value) = (mask & (mask - 1), value >> 1);
    }
    bits
}

/// The inverse of [`deposit`].
pub(super) fn extract(mut mask: u128, bits: u128) -> u32 {
    let (mut value, mut place) = (0, 0);
    while mask & bits != 0 {
        value |= (bits >> mask.trailing_zeros() & 1) << place;
        (mask, place) = (mask & (mask - 1), place + 1);
    }
    value as u32
}

fn span(first: u32, width: u32) -> u128 {
    ((1 << width) - 1) << first
}

type Fields = &'static [(Field, u32, u32)];

#[rustfmt::skip]
fn pieces(class: Class, format: Format) -> Vec<Fields> {
    let is_new = class >= Class::Evergreen;
    let since_evergreen = |fields: Fields| if is_new { fields } else { &[] };
    let ending: Fields = match class {
        Class::Cayman => &[(ValidPixels, 52, 1), (Barrier, 63, 1)],
        Class::Evergreen => &[(ValidPixels, 52, 1), (End, 53, 1), (Barrier, 63, 1)],
        _ => &[(End, 53, 1), (ValidPixels, 54, 1), (Barrier, 63, 1)],
    };
    let transfer: Fields =
        &[(Type, 13, 2), (SrcGpr, 15, 7), (SrcRel, 22, 1), (IndexGpr, 23, 7), (ElementSize, 30, 2)];
    let burst: Fields = if is_new {
        &[(Burst, 48, 4), (Mark, 62, 1)]
    } else {
        &[(Burst, 49, 4), (WholeQuad, 62, 1)]
    };
    let buffer: Fields = &[(ArraySize, 32, 12), (Mask, 44, 4)];
    let alu: Fields = &[
        (Sel0, 0, 9), (Rel0, 9, 1), (Chan0, 10, 2), (Sel1, 13, 9), (Rel1, 22, 1), (Chan1, 23, 2),
        (IndexMode, 26, 3), (Predicate, 29, 2), (Last, 31, 1),
        (BankSwizzle, 50, 3), (DstChan, 61, 2),
    ];
    let result: Fields =
        &[(Neg0, 12, 1), (Neg1, 25, 1), (DstGpr, 53, 7), (DstRel, 60, 1), (Clamp, 63, 1)];
    let third: Fields = &[(Sel2, 32, 9), (Rel2, 41, 1), (Chan2, 42, 2)];
    let fetch: Fields = &[
        (WholeQuad, 7, 1), (SrcGpr, 16, 7), (SrcRel, 23, 1), (DstGpr, 32, 7), (DstRel, 39, 1),
        (DstX, 41, 3), (DstY, 44, 3), (DstZ, 47, 3), (DstW, 50, 3),
    ];
    let data: Fields =
        &[
            (SrcX, 24, 2), (DataFormat, 54, 6), (NumberFormat, 60, 2),
            (Signed, 62, 1), (NoZero, 63, 1), (Endian, 80, 2),
        ];
    match format {
        Format::Flow => vec![
            &[
                (Address, 0, 24), (PopCount, 32, 3), (Constant, 35, 5),
                (Condition, 40, 2), (WholeQuad, 62, 1),
            ],
            match class {
                Class::R600 => &[(Count, 42, 3)],
                Class::R700 => &[(Count, 42, 3), (Count, 51, 1)],
                _ => &[(Count, 42, 6)],
            },
            ending,
        ],
        Format::Clause => vec![&[
            (Address, 0, 22), (Bank0, 22, 4), (Bank1, 26, 4),
            (Lock0, 30, 2), (Lock1, 32, 2), (Line0, 34, 8),
            (Line1, 42, 8), (Count, 50, 7), (WholeQuad, 62, 1), (Barrier, 63, 1),
        ]],
        Format::Export => vec![
            &[(ArrayBase, 0, 13), (SrcX, 32, 3), (SrcY, 35, 3), (SrcZ, 38, 3), (SrcW, 41, 3)],
            transfer, burst, ending,
        ],
        Format::Memory => vec![&[(ArrayBase, 0, 13)], transfer, buffer, burst, ending],
        Format::Rat => vec![
            &[(Resource, 0, 4), (RatOp, 4, 6), (ResourceIndex, 11, 2)],
            transfer, buffer, burst, ending,
        ],
        Format::Alu2 => vec![
            &[
                (Abs0, 32, 1), (Abs1, 33, 1), (UpdateMask, 34, 1),
                (UpdatePredicate, 35, 1), (Write, 36, 1),
            ],
            if class == Class::R600 { &[(Scale, 38, 2)] } else { &[(Scale, 37, 2)] },
            alu, result,
        ],
        Format::Alu3 => vec![&[(Neg2, 44, 1)], alu, result, third],
        // Only the lowest bit of the offset, whose six bits are scattered out of order.
        Format::Lds => vec![&[(LdsOffset, 59, 1)], alu, third],
        Format::Texture => vec![
            &[
                (Resource, 8, 8), (LodBias, 53, 7), (Normalized, 60, 4),
                (OffsetX, 64, 5), (OffsetY, 69, 5),
                (OffsetZ, 74, 5), (Sampler, 79, 5), (SrcX, 84, 3),
                (SrcY, 87, 3), (SrcZ, 90, 3), (SrcW, 93, 3),
            ],
            since_evergreen(&[(Modifier, 5, 2), (ResourceIndex, 25, 2), (SamplerIndex, 27, 2)]),
            fetch,
        ],
        Format::Vertex => vec![
            &[(Type, 5, 2), (Resource, 8, 8), (ConstFields, 53, 1), (Offset, 64, 16)],
            if class == Class::Cayman { &[] } else { &[(MegaCount, 26, 6), (Mega, 83, 1)] },
            since_evergreen(&[(ResourceIndex, 85, 2)]),
            fetch, data,
        ],
        Format::Scratch => vec![
            &[
                (ElementSize, 5, 2), (Uncached, 11, 1), (Indexed, 12, 1),
                (Burst, 26, 4), (ArrayBase, 64, 13), (ArraySize, 84, 12),
            ],
            fetch, data,
        ],
        Format::Gds => vec![&[
            (SrcGpr, 11, 7), (SrcX, 20, 3), (SrcY, 23, 3),
            (SrcZ, 26, 3), (DstGpr, 32, 7), (IndexGpr, 48, 7),
            (ResourceIndex, 56, 2), (Resource, 58, 4), (Consume, 62, 1),
            (DstX, 64, 3), (DstY, 67, 3), (DstZ, 70, 3), (DstW, 73, 3),
        ]],
    }
}

fn build(class: Class, format: Format) -> Layout {
    let unmarked = (0, 0);
    let (marker, opcode) = match format {
        Format::Clause => (unmarked, span(58, 4)),
        Format::Alu2 if class == Class::R600 => (unmarked, span(40, 10)),
        Format::Alu2 => (unmarked, span(39, 11)),
        Format::Alu3 => (unmarked, span(45, 5)),
        Format::Lds => ((span(45, 5), 0x11 << 45), span(53, 6)),
        Format::Texture | Format::Vertex => (unmarked, span(0, 5)),
        Format::Scratch => ((span(0, 5), 2), span(8, 3)),
        Format::Gds => ((span(0, 5) | span(9, 2), 0x402), span(8, 1) | span(41, 6)),
        _ if class >= Class::Evergreen => (unmarked, span(54, 8)),
        _ => (unmarked, span(55, 7)),
    };
    let mut fields: Vec<(Field, u128)> = Vec::new();
    for &(field, first, width) in pieces(class, format).into_iter().flatten() {
        match fields.last_mut() {
            Some((last, mask)) if *last == field => *mask |= span(first, width),
            _ => fields.push((field, span(first, width))),
        }
    }
    Layout { marker, opcode, fields }
}
