//! Where each field of each encoding sits. The encoder, the decoder and hover all read it from
//! here.

use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Format;
use crate::{Chip, Gfx};

macro_rules! fields {
    ($($field:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Field { $($field),* }
        const NAMES: &[&str] = &[$($name),*];
    };
}

fields! {
    Op "op" Dst "dst" Sdst "sdst" Src0 "src0" Src1 "src1" Src2 "src2" Simm "simm16"
    OpY "opy" DstY "dsty" Src0Y "src0y" Src1Y "src1y"
    Neg "neg" Abs "abs" NegHi "neg_hi" Opsel "op_sel" OpselHi "op_sel_hi" Clamp "clamp" Omod "omod"
    RealSrc0 "src0" DstSel "dst_sel" DstUnused "dst_unused" Src0Sel "src0_sel" Src1Sel "src1_sel" Sext "sext"
    Scalar "scalar_src" HasSdst "sd" Ctrl "dpp_ctrl" RowMask "row_mask" BankMask "bank_mask"
    BoundCtrl "bound_ctrl" FetchInactive "fi" Lanes "lanes"
    Attribute "attr" Channel "attr_chan" High "high" Wait "wait" WaitVsrc "wait_vm_vsrc"
    Data "data" Data1 "data1" Vaddr "vaddr" Saddr "saddr" Base "sbase" Rsrc "rsrc" Sampler "sampler"
    Soffset "soffset" Offset "offset" Offset1 "offset1" HasOffset "imm" HasSoffset "soe" HasVaddr "sve"
    Segment "seg" Offen "offen" Idxen "idxen" Addr64 "addr64" Gds "gds" BufferFormat "format"
    Glc "glc" Slc "slc" Dlc "dlc" Th "th" Scope "scope"
    Dmask "dmask" Dim "dim" Unrm "unorm" Da "da" A16 "a16" D16 "d16" R128 "r128" Tfe "tfe" Lwe "lwe" Nsa "nsa"
    Vaddr1 "vaddr1" Vaddr2 "vaddr2" Vaddr3 "vaddr3" Vaddr4 "vaddr4"
    Src3 "src3" Target "target" Enable "en" Compr "compr" Done "done" Vm "vm" RowEn "row_en"
}

impl Field {
    pub(super) fn name(self) -> &'static str {
        NAMES[self as usize]
    }
}

/// A number for every field. A layout takes those that it has.
pub(super) struct Values([u32; NAMES.len()]);

impl Default for Values {
    fn default() -> Self {
        Values([0; NAMES.len()])
    }
}

impl Index<Field> for Values {
    type Output = u32;

    fn index(&self, field: Field) -> &u32 {
        &self.0[field as usize]
    }
}

impl IndexMut<Field> for Values {
    fn index_mut(&mut self, field: Field) -> &mut u32 {
        &mut self.0[field as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Of(Format),
    /// VOP3 with a scalar second result.
    Vop3Carry,
    Vop3Interp,
    Vopd,
    /// GFX12's image instructions with a sampler.
    Vsample,
    /// A memory format as gfx942 has it.
    Scoped(Format),
    // These follow the words of another layout.
    Sdwa,
    SdwaCompare,
    Dpp16,
    Dpp8,
}

impl Kind {
    pub(super) fn on(self, chip: Chip) -> Kind {
        match self {
            Kind::Of(format @ (Format::Mubuf | Format::Mtbuf | Format::Flat))
                if chip.has_scope_bits() =>
            {
                Kind::Scoped(format)
            }
            _ => self,
        }
    }
}

pub(super) struct Layout {
    pub(super) name: &'static str,
    pub(super) kind: Kind,
    first: Gfx,
    last: Gfx,
    pub(super) words: usize,
    /// The top bits of the first word, which identify the encoding.
    pub(super) prefix: &'static str,
    /// Field, lowest bit and width. A field that is listed again continues with its higher bits.
    pub(super) slots: &'static [(Field, u8, u8)],
}

impl Layout {
    pub(super) fn find(gfx: Gfx, kind: Kind) -> Option<&'static Layout> {
        static BY_KIND: LazyLock<FxHashMap<(Gfx, Kind), &Layout>> = LazyLock::new(|| {
            let all = LAYOUTS.iter().rev().flat_map(|layout| Gfx::ALL.map(|gfx| (gfx, layout)));
            all.filter(|(gfx, it)| it.is_in(*gfx)).map(|(gfx, it)| ((gfx, it.kind), it)).collect()
        });
        BY_KIND.get(&(gfx, kind)).copied()
    }

    /// The layout with the longest prefix that `word` starts with, and the earliest of equals.
    pub(super) fn identify(gfx: Gfx, word: u32) -> Option<&'static Layout> {
        let matching = LAYOUTS.iter().rev().filter(|layout| {
            layout.is_in(gfx)
                && !layout.prefix.is_empty()
                && word >> (32 - layout.prefix.len()) == layout.prefix_bits()
        });
        matching.max_by_key(|layout| layout.prefix.len())
    }

    fn is_in(&self, gfx: Gfx) -> bool {
        (self.first..=self.last).contains(&gfx)
    }

    fn prefix_bits(&self) -> u32 {
        self.prefix.bytes().fold(0, |bits, digit| bits << 1 | u32::from(digit == b'1'))
    }

    pub(super) fn width(&self, field: Field) -> u32 {
        self.slots.iter().filter(|slot| slot.0 == field).map(|slot| u32::from(slot.2)).sum()
    }

    pub(super) fn pack(&self, values: &Values) -> impl Iterator<Item = u32> + use<> {
        let mut bits = u128::from(self.prefix_bits()) << (32 - self.prefix.len());
        let mut taken = Values::default();
        for &(field, low, width) in self.slots {
            bits |= u128::from(values[field] >> taken[field] & mask(width)) << low;
            taken[field] += u32::from(width);
        }
        (0..self.words).map(move |word| (bits >> (32 * word)) as u32)
    }

    /// `None` if there are too few words.
    pub(super) fn unpack(&self, words: &[u32], values: &mut Values) -> Option<()> {
        let words = words.get(..self.words)?;
        let mut taken = Values::default();
        for &(field, low, width) in self.slots {
            let kept = if taken[field] == 0 { 0 } else { values[field] };
            values[field] = kept | extract(words, low, width) << taken[field];
            taken[field] += u32::from(width);
        }
        Some(())
    }
}

fn mask(width: u8) -> u32 {
    (1 << width) - 1
}

/// No field crosses from one word into the next.
pub(super) fn extract(words: &[u32], low: u8, width: u8) -> u32 {
    words[usize::from(low / 32)] >> (low % 32) & mask(width)
}

macro_rules! layouts {
    ($($name:literal $kind:ident $(($format:ident))? $first:ident..=$last:ident $words:literal $prefix:literal
        { $($field:ident $low:literal $width:literal),* })*) => {
        static LAYOUTS: &[Layout] = &[$(Layout {
            name: $name,
            kind: Kind::$kind$((Format::$format))?,
            first: Gfx::$first,
            last: Gfx::$last,
            words: $words,
            prefix: $prefix,
            slots: &[$((Field::$field, $low, $width)),*],
        }),*];
    };
}

layouts! {
    "SOP2" Of(Sop2) Gfx6..=Gfx12 1 "10" { Src0 0 8, Src1 8 8, Dst 16 7, Op 23 7 }
    "SOPK" Of(Sopk) Gfx6..=Gfx12 1 "1011" { Simm 0 16, Dst 16 7, Op 23 5 }
    "SOP1" Of(Sop1) Gfx6..=Gfx12 1 "101111101" { Src0 0 8, Op 8 8, Dst 16 7 }
    "SOPC" Of(Sopc) Gfx6..=Gfx12 1 "101111110" { Src0 0 8, Src1 8 8, Op 16 7 }
    "SOPP" Of(Sopp) Gfx6..=Gfx12 1 "101111111" { Simm 0 16, Op 16 7 }

    "SMRD" Of(Smem) Gfx6..=Gfx7 1 "11000" { Offset 0 8, HasOffset 8 1, Base 9 6, Dst 15 7, Op 22 5 }
    "SMEM" Of(Smem) Gfx8..=Gfx8 2 "110000" { Base 0 6, Dst 6 7, Glc 16 1, HasOffset 17 1, Op 18 8, Offset 32 20 }
    "SMEM" Of(Smem) Gfx9..=Gfx9 2 "110000" {
        Base 0 6, Dst 6 7, HasSoffset 14 1, Glc 16 1, HasOffset 17 1, Op 18 8, Offset 32 21, Soffset 57 7 }
    "SMEM" Of(Smem) Gfx10..=Gfx10_3 2 "111101" {
        Base 0 6, Dst 6 7, Dlc 14 1, Glc 16 1, Op 18 8, Offset 32 21, Soffset 57 7 }
    "SMEM" Of(Smem) Gfx11..=Gfx11_7 2 "111101" {
        Base 0 6, Dst 6 7, Dlc 13 1, Glc 14 1, Op 18 8, Offset 32 21, Soffset 57 7 }
    "SMEM" Of(Smem) Gfx12..=Gfx12 2 "111101" {
        Base 0 6, Dst 6 7, Op 13 6, Scope 21 2, Th 23 2, Offset 32 24, Soffset 57 7 }

    "VOP2" Of(Vop2) Gfx6..=Gfx12 1 "0" { Src0 0 9, Src1 9 8, Dst 17 8, Op 25 6 }
    "VOP1" Of(Vop1) Gfx6..=Gfx12 1 "0111111" { Src0 0 9, Op 9 8, Dst 17 8 }
    "VOPC" Of(Vopc) Gfx6..=Gfx12 1 "0111110" { Src0 0 9, Src1 9 8, Op 17 8 }
    "VOP3" Of(Vop3) Gfx6..=Gfx7 2 "110100" {
        Dst 0 8, Abs 8 3, Clamp 11 1, Op 17 9, Src0 32 9, Src1 41 9, Src2 50 9, Omod 59 2, Neg 61 3 }
    "VOP3" Of(Vop3) Gfx8..=Gfx9 2 "110100" {
        Dst 0 8, Abs 8 3, Opsel 11 4, Clamp 15 1, Op 16 10, Src0 32 9, Src1 41 9, Src2 50 9, Omod 59 2, Neg 61 3 }
    "VOP3" Of(Vop3) Gfx10..=Gfx12 2 "110101" {
        Dst 0 8, Abs 8 3, Opsel 11 4, Clamp 15 1, Op 16 10, Src0 32 9, Src1 41 9, Src2 50 9, Omod 59 2, Neg 61 3 }
    "VOP3B" Vop3Carry Gfx6..=Gfx7 2 "110100" {
        Dst 0 8, Sdst 8 7, Op 17 9, Src0 32 9, Src1 41 9, Src2 50 9, Omod 59 2, Neg 61 3 }
    "VOP3B" Vop3Carry Gfx8..=Gfx9 2 "110100" {
        Dst 0 8, Sdst 8 7, Clamp 15 1, Op 16 10, Src0 32 9, Src1 41 9, Src2 50 9, Omod 59 2, Neg 61 3 }
    "VOP3B" Vop3Carry Gfx10..=Gfx12 2 "110101" {
        Dst 0 8, Sdst 8 7, Clamp 15 1, Op 16 10, Src0 32 9, Src1 41 9, Src2 50 9, Omod 59 2, Neg 61 3 }
    "VOP3" Vop3Interp Gfx8..=Gfx9 2 "110100" {
        Dst 0 8, Abs 9 2, Opsel 11 4, Clamp 15 1, Op 16 10,
        Attribute 32 6, Channel 38 2, High 40 1, Src0 41 9, Src1 50 9, Omod 59 2, Neg 62 2 }
    "VOP3" Vop3Interp Gfx10..=Gfx10_3 2 "110101" {
        Dst 0 8, Abs 9 2, Opsel 11 4, Clamp 15 1, Op 16 10,
        Attribute 32 6, Channel 38 2, High 40 1, Src0 41 9, Src1 50 9, Omod 59 2, Neg 62 2 }
    "VOP3P" Of(Vop3p) Gfx9..=Gfx9 2 "110100111" {
        Dst 0 8, NegHi 8 3, Opsel 11 3, Clamp 15 1, Op 16 7,
        Src0 32 9, Src1 41 9, Src2 50 9, OpselHi 59 2, OpselHi 14 1, Neg 61 3 }
    "VOP3P" Of(Vop3p) Gfx10..=Gfx12 2 "11001100" {
        Dst 0 8, NegHi 8 3, Opsel 11 3, Clamp 15 1, Op 16 7,
        Src0 32 9, Src1 41 9, Src2 50 9, OpselHi 59 2, OpselHi 14 1, Neg 61 3 }
    "VOPD" Vopd Gfx11..=Gfx12 2 "110010" {
        Src0 0 9, Src1 9 8, OpY 17 5, Op 22 4, Src0Y 32 9, Src1Y 41 8, DstY 49 7, Dst 56 8 }

    "SDWA" Sdwa Gfx8..=Gfx10_3 1 "" {
        RealSrc0 0 8, DstSel 8 3, DstUnused 11 2, Clamp 13 1, Omod 14 2, Src0Sel 16 3, Sext 19 1, Neg 20 1,
        Abs 21 1, Scalar 23 1, Src1Sel 24 3, Sext 27 1, Neg 28 1, Abs 29 1, Scalar 31 1 }
    "SDWA" SdwaCompare Gfx8..=Gfx8 1 "" {
        RealSrc0 0 8, Clamp 13 1, Src0Sel 16 3, Sext 19 1, Neg 20 1, Abs 21 1,
        Src1Sel 24 3, Sext 27 1, Neg 28 1, Abs 29 1 }
    "SDWAB" SdwaCompare Gfx9..=Gfx10_3 1 "" {
        RealSrc0 0 8, Sdst 8 7, HasSdst 15 1, Src0Sel 16 3, Sext 19 1, Neg 20 1, Abs 21 1, Scalar 23 1,
        Src1Sel 24 3, Sext 27 1, Neg 28 1, Abs 29 1, Scalar 31 1 }
    "DPP16" Dpp16 Gfx8..=Gfx12 1 "" {
        RealSrc0 0 8, Ctrl 8 9, FetchInactive 18 1, BoundCtrl 19 1, Neg 20 1, Abs 21 1, Neg 22 1, Abs 23 1,
        BankMask 24 4, RowMask 28 4 }
    "DPP8" Dpp8 Gfx10..=Gfx12 1 "" { RealSrc0 0 8, Lanes 8 24 }

    "VINTRP" Of(Vintrp) Gfx6..=Gfx7 1 "110010" { Src0 0 8, Channel 8 2, Attribute 10 6, Op 16 2, Dst 18 8 }
    "VINTRP" Of(Vintrp) Gfx8..=Gfx9 1 "110101" { Src0 0 8, Channel 8 2, Attribute 10 6, Op 16 2, Dst 18 8 }
    "VINTRP" Of(Vintrp) Gfx10..=Gfx10_3 1 "110010" { Src0 0 8, Channel 8 2, Attribute 10 6, Op 16 2, Dst 18 8 }
    "VINTERP" Of(Vinterp) Gfx11..=Gfx12 2 "11001101" {
        Dst 0 8, Wait 8 3, Opsel 11 4, Clamp 15 1, Op 16 7, Src0 32 9, Src1 41 9, Src2 50 9, Neg 61 3 }
    "LDSDIR" Of(Ldsdir) Gfx11..=Gfx11_7 1 "11001110" { Dst 0 8, Channel 8 2, Attribute 10 6, Wait 16 4, Op 20 2 }
    "VDSDIR" Of(Ldsdir) Gfx12..=Gfx12 1 "11001110" {
        Dst 0 8, Channel 8 2, Attribute 10 6, Wait 16 4, Op 20 2, WaitVsrc 23 1 }

    "DS" Of(Ds) Gfx6..=Gfx7 2 "110110" {
        Offset 0 8, Offset1 8 8, Gds 17 1, Op 18 8, Vaddr 32 8, Data 40 8, Data1 48 8, Dst 56 8 }
    "DS" Of(Ds) Gfx8..=Gfx9 2 "110110" {
        Offset 0 8, Offset1 8 8, Gds 16 1, Op 17 8, Vaddr 32 8, Data 40 8, Data1 48 8, Dst 56 8 }
    "DS" Of(Ds) Gfx10..=Gfx12 2 "110110" {
        Offset 0 8, Offset1 8 8, Gds 17 1, Op 18 8, Vaddr 32 8, Data 40 8, Data1 48 8, Dst 56 8 }

    "MUBUF" Of(Mubuf) Gfx6..=Gfx7 2 "111000" {
        Offset 0 12, Offen 12 1, Idxen 13 1, Glc 14 1, Addr64 15 1, Op 18 7,
        Vaddr 32 8, Data 40 8, Rsrc 48 5, Slc 54 1, Tfe 55 1, Soffset 56 8 }
    "MUBUF" Of(Mubuf) Gfx8..=Gfx9 2 "111000" {
        Offset 0 12, Offen 12 1, Idxen 13 1, Glc 14 1, Slc 17 1, Op 18 7,
        Vaddr 32 8, Data 40 8, Rsrc 48 5, Tfe 55 1, Soffset 56 8 }
    "MUBUF" Of(Mubuf) Gfx10..=Gfx10_3 2 "111000" {
        Offset 0 12, Offen 12 1, Idxen 13 1, Glc 14 1, Dlc 15 1, Op 18 8,
        Vaddr 32 8, Data 40 8, Rsrc 48 5, Slc 54 1, Tfe 55 1, Soffset 56 8 }
    "MUBUF" Of(Mubuf) Gfx11..=Gfx11_7 2 "111000" {
        Offset 0 12, Slc 12 1, Dlc 13 1, Glc 14 1, Op 18 8,
        Vaddr 32 8, Data 40 8, Rsrc 48 5, Tfe 53 1, Offen 54 1, Idxen 55 1, Soffset 56 8 }
    "VBUFFER" Of(Mubuf) Gfx12..=Gfx12 3 "110001" {
        Soffset 0 7, Op 14 8, Tfe 22 1, Data 32 8, Rsrc 43 7, Scope 50 2, Th 52 3, BufferFormat 55 7,
        Offen 62 1, Idxen 63 1, Vaddr 64 8, Offset 72 24 }
    "MTBUF" Of(Mtbuf) Gfx6..=Gfx7 2 "111010" {
        Offset 0 12, Offen 12 1, Idxen 13 1, Glc 14 1, Addr64 15 1, Op 16 3, BufferFormat 19 7,
        Vaddr 32 8, Data 40 8, Rsrc 48 5, Slc 54 1, Tfe 55 1, Soffset 56 8 }
    "MTBUF" Of(Mtbuf) Gfx8..=Gfx9 2 "111010" {
        Offset 0 12, Offen 12 1, Idxen 13 1, Glc 14 1, Op 15 4, BufferFormat 19 7,
        Vaddr 32 8, Data 40 8, Rsrc 48 5, Slc 54 1, Tfe 55 1, Soffset 56 8 }
    "MTBUF" Of(Mtbuf) Gfx10..=Gfx10_3 2 "111010" {
        Offset 0 12, Offen 12 1, Idxen 13 1, Glc 14 1, Dlc 15 1, Op 16 3, BufferFormat 19 7,
        Vaddr 32 8, Data 40 8, Rsrc 48 5, Op 53 1, Slc 54 1, Tfe 55 1, Soffset 56 8 }
    "MTBUF" Of(Mtbuf) Gfx11..=Gfx11_7 2 "111010" {
        Offset 0 12, Slc 12 1, Dlc 13 1, Glc 14 1, Op 15 4, BufferFormat 19 7,
        Vaddr 32 8, Data 40 8, Rsrc 48 5, Tfe 53 1, Offen 54 1, Idxen 55 1, Soffset 56 8 }

    "MIMG" Of(Mimg) Gfx6..=Gfx8 2 "111100" {
        Dmask 8 4, Unrm 12 1, Glc 13 1, Da 14 1, R128 15 1, Tfe 16 1, Lwe 17 1, Op 18 7, Slc 25 1,
        Vaddr 32 8, Data 40 8, Rsrc 48 5, Sampler 53 5 }
    "MIMG" Of(Mimg) Gfx9..=Gfx9 2 "111100" {
        Dmask 8 4, Unrm 12 1, Glc 13 1, Da 14 1, A16 15 1, Tfe 16 1, Lwe 17 1, Op 18 7, Slc 25 1,
        Vaddr 32 8, Data 40 8, Rsrc 48 5, Sampler 53 5, D16 63 1 }
    "MIMG" Of(Mimg) Gfx10..=Gfx10_3 2 "111100" {
        Nsa 1 2, Dim 3 3, Dlc 7 1, Dmask 8 4, Unrm 12 1, Glc 13 1, R128 15 1, Tfe 16 1, Lwe 17 1, Op 18 7, Op 0 1,
        Slc 25 1, Vaddr 32 8, Data 40 8, Rsrc 48 5, Sampler 53 5, A16 62 1, D16 63 1 }
    "MIMG" Of(Mimg) Gfx11..=Gfx11_7 2 "111100" {
        Nsa 0 1, Dim 2 3, Unrm 7 1, Dmask 8 4, Slc 12 1, Dlc 13 1, Glc 14 1, R128 15 1, A16 16 1, D16 17 1,
        Op 18 8, Vaddr 32 8, Data 40 8, Rsrc 48 5, Tfe 53 1, Lwe 54 1, Sampler 58 5 }
    "VIMAGE" Of(Mimg) Gfx12..=Gfx12 3 "110100" {
        Dim 0 3, R128 4 1, D16 5 1, A16 6 1, Op 14 8, Dmask 22 4, Data 32 8, Rsrc 43 7, Scope 50 2, Th 52 3,
        Tfe 55 1, Vaddr4 56 8, Vaddr 64 8, Vaddr1 72 8, Vaddr2 80 8, Vaddr3 88 8 }
    "VSAMPLE" Vsample Gfx12..=Gfx12 3 "111001" {
        Dim 0 3, Tfe 3 1, R128 4 1, D16 5 1, A16 6 1, Unrm 13 1, Op 14 8, Dmask 22 4, Data 32 8, Lwe 40 1,
        Rsrc 43 7, Scope 50 2, Th 52 3, Sampler 57 7, Vaddr 64 8, Vaddr1 72 8, Vaddr2 80 8, Vaddr3 88 8 }

    "FLAT" Of(Flat) Gfx7..=Gfx8 2 "110111" { Glc 16 1, Slc 17 1, Op 18 7, Vaddr 32 8, Data 40 8, Dst 56 8 }
    "FLAT" Of(Flat) Gfx9..=Gfx9 2 "110111" {
        Offset 0 13, Segment 14 2, Glc 16 1, Slc 17 1, Op 18 7, Vaddr 32 8, Data 40 8, Saddr 48 7, Dst 56 8 }
    "FLAT" Of(Flat) Gfx10..=Gfx10_3 2 "110111" {
        Offset 0 12, Dlc 12 1, Segment 14 2, Glc 16 1, Slc 17 1, Op 18 7,
        Vaddr 32 8, Data 40 8, Saddr 48 7, Dst 56 8 }
    "FLAT" Of(Flat) Gfx11..=Gfx11_7 2 "110111" {
        Offset 0 13, Dlc 13 1, Glc 14 1, Slc 15 1, Segment 16 2, Op 18 7,
        Vaddr 32 8, Data 40 8, Saddr 48 7, HasVaddr 55 1, Dst 56 8 }
    "VFLAT" Of(Flat) Gfx12..=Gfx12 3 "111011" {
        Saddr 0 7, Op 14 8, Segment 24 2, Dst 32 8, HasVaddr 49 1, Scope 50 2, Th 52 3, Data 55 8,
        Vaddr 64 8, Offset 72 24 }

    "MUBUF" Scoped(Mubuf) Gfx9..=Gfx9 2 "111000" {
        Offset 0 12, Offen 12 1, Idxen 13 1, Glc 14 1, Dlc 15 1, Slc 17 1, Op 18 7,
        Vaddr 32 8, Data 40 8, Rsrc 48 5, Soffset 56 8 }
    "MTBUF" Scoped(Mtbuf) Gfx9..=Gfx9 2 "111010" {
        Offset 0 12, Offen 12 1, Idxen 13 1, Glc 14 1, Op 15 4, BufferFormat 19 7,
        Vaddr 32 8, Data 40 8, Rsrc 48 5, Dlc 53 1, Slc 54 1, Soffset 56 8 }
    "FLAT" Scoped(Flat) Gfx9..=Gfx9 2 "110111" {
        Offset 0 13, Segment 14 2, Glc 16 1, Slc 17 1, Op 18 7, Dlc 25 1,
        Vaddr 32 8, Data 40 8, Saddr 48 7, Dst 56 8, HasVaddr 13 1 }

    "EXP" Of(Exp) Gfx6..=Gfx7 2 "111110" {
        Enable 0 4, Target 4 6, Compr 10 1, Done 11 1, Vm 12 1, Src0 32 8, Src1 40 8, Src2 48 8, Src3 56 8 }
    "EXP" Of(Exp) Gfx8..=Gfx9 2 "110001" {
        Enable 0 4, Target 4 6, Compr 10 1, Done 11 1, Vm 12 1, Src0 32 8, Src1 40 8, Src2 48 8, Src3 56 8 }
    "EXP" Of(Exp) Gfx10..=Gfx10_3 2 "111110" {
        Enable 0 4, Target 4 6, Compr 10 1, Done 11 1, Vm 12 1, Src0 32 8, Src1 40 8, Src2 48 8, Src3 56 8 }
    "EXP" Of(Exp) Gfx11..=Gfx12 2 "111110" {
        Enable 0 4, Target 4 6, Done 11 1, RowEn 13 1, Src0 32 8, Src1 40 8, Src2 48 8, Src3 56 8 }
}

/// The members of `Fields` that are encoded as they are.
macro_rules! plain_fields {
    ($($field:ident $($member:ident).+: $ty:tt),* $(,)?) => {
        impl Values {
            pub(super) fn of(fields: &super::Fields) -> Values {
                let mut values = Values::default();
                $(values[Field::$field] = fields.$($member).+.into();)*
                values
            }

            pub(super) fn fields(&self) -> super::Fields {
                let mut fields = super::Fields::default();
                $(fields.$($member).+ = plain_fields!(@read self[Field::$field], $ty);)*
                fields
            }
        }
    };
    (@read $value:expr, bool) => { $value != 0 };
    (@read $value:expr, $ty:ty) => { $value as $ty };
}

plain_fields! {
    Neg neg: u8, Abs abs: u8, NegHi neg_hi: u8, Opsel opsel: u8, OpselHi opsel_hi: u8, Clamp clamp: bool,
    Omod omod: u8, Simm imm: u16, Offset1 offset1: u8, Offen offen: bool, Idxen idxen: bool, Addr64 addr64: bool,
    Gds gds: bool, BufferFormat format: u8, Glc cache.glc: bool, Slc cache.slc: bool, Dlc cache.dlc: bool,
    Th cache.th: u8, Scope cache.scope: u8, Dmask dmask: u8, Unrm unrm: bool, Da da: bool, A16 a16: bool,
    D16 d16: bool, R128 r128: bool, Tfe tfe: bool, Lwe lwe: bool, Target target: u8, Enable enable: u8,
    Compr compr: bool, Done done: bool, Vm vm: bool, RowEn row_en: bool, Attribute attribute: u8,
    Channel channel: u8, High high: bool, Wait wait: u8, WaitVsrc wait_vsrc: bool,
}

pub(super) const SOURCES: [Field; 4] = [Field::Src0, Field::Src1, Field::Src2, Field::Src3];
pub(super) const ADDRESSES: [Field; 5] =
    [Field::Vaddr, Field::Vaddr1, Field::Vaddr2, Field::Vaddr3, Field::Vaddr4];
/// By the value of the segment field.
pub(super) const SEGMENTS: [Format; 3] = [Format::Flat, Format::Scratch, Format::Global];

// Source codes that announce another word.
pub(super) const DPP8: u32 = 233;
pub(super) const DPP8_FETCH_INACTIVE: u32 = 234;
pub(super) const SDWA: u32 = 249;
pub(super) const DPP16: u32 = 250;
pub(super) const LITERAL: u32 = 255;
/// In the place of a scalar address: none on GFX9, and no address at all on GFX10.3.
pub(super) const NO_SADDR: u32 = 0x7f;
/// On GFX12, MTBUF opcodes are the buffer opcodes from here on.
pub(super) const TYPED_BUFFER: u32 = 0x80;

/// What is added to an opcode's number in `format` to make its VOP3 number.
pub(super) fn long_form_base(gfx: Gfx, format: Format) -> u16 {
    match format {
        Format::Vop2 => 0x100,
        Format::Vop1 if matches!(gfx, Gfx::Gfx8 | Gfx::Gfx9) => 0x140,
        Format::Vop1 => 0x180,
        _ => 0,
    }
}

/// From GFX11, `m0` and `null` have each other's numbers. This maps either way.
pub(super) fn renumber(gfx: Gfx, code: u32) -> u32 {
    if gfx >= Gfx::Gfx11 && matches!(code, 124 | 125) { code ^ 1 } else { code }
}
