//! Everything in an instruction that is not an operand.

use crate::Gfx;

/// The default is an instruction without modifiers. In masks, bit `i` is for source `i`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fields {
    /// In VOP3P, negates the low half.
    pub neg: u8,
    /// Also for `v_fma_mix*`, which encodes it in the place of `neg_hi`.
    pub abs: u8,
    /// Takes the high half of a source; bit 3 writes the high half of the result. In VOP3P it
    /// chooses the input of the low half. For `v_permlane16*`, bit 0 is fetch-inactive and bit 1
    /// bound-control.
    pub opsel: u8,
    pub neg_hi: u8,
    /// As the hardware has it: a plain packed operation or dot product sets the bit of each source
    /// (see [`Fields::packed`]). For `v_fma_mix*` it marks the 16-bit sources.
    pub opsel_hi: u8,
    pub clamp: bool,
    /// Multiplies the result by 1, 2, 4 or 0.5.
    pub omod: u8,
    pub sdwa: Option<Sdwa>,
    pub dpp: Option<Dpp>,
    /// The constant of SOPP and SOPK, and the message of `s_sendmsg_rtn`.
    pub imm: u16,

    /// In bytes; in elements for a DS opcode with two offsets; the pattern for `ds_swizzle_b32`.
    pub offset: i32,
    pub offset1: u8,
    pub offen: bool,
    pub idxen: bool,
    pub addr64: bool,
    pub gds: bool,
    pub cache: Cache,
    /// The format of MTBUF, as the generation encodes it: see [`buffer_format`].
    pub format: u8,

    pub dmask: u8,
    /// Encoded from GFX10; before that `da` says whether the image is an array.
    pub dim: Dim,
    pub unrm: bool,
    pub da: bool,
    pub a16: bool,
    pub d16: bool,
    pub r128: bool,
    pub tfe: bool,
    pub lwe: bool,

    /// See [`export`].
    pub target: u8,
    pub enable: u8,
    pub compr: bool,
    pub done: bool,
    pub vm: bool,
    pub row_en: bool,

    pub attribute: u8,
    pub channel: u8,
    /// 16-bit interpolation reads the high half of the attribute.
    pub high: bool,
    /// The wait built into VINTERP (`wait_exp`) and LDSDIR (`wait_vdst`). The passes after
    /// allocation set it.
    pub wait: u8,
    /// GFX12's LDSDIR need not wait for memory instructions to read their sources.
    pub wait_vsrc: bool,
}

impl Fields {
    /// A packed operation that takes low halves from low halves and high from high.
    pub fn packed() -> Fields {
        Fields { opsel_hi: 0b111, ..Fields::default() }
    }

    pub fn imm(imm: u16) -> Fields {
        Fields { imm, ..Fields::default() }
    }

    /// Moves the modifiers of two sources along with them.
    pub fn swap_sources(&mut self, a: usize, b: usize) {
        for mask in
            [&mut self.neg, &mut self.abs, &mut self.opsel, &mut self.neg_hi, &mut self.opsel_hi]
        {
            if (*mask >> a ^ *mask >> b) & 1 != 0 {
                *mask ^= 1 << a | 1 << b;
            }
        }
        if let Some(sdwa) = self.sdwa.as_mut().filter(|_| a + b == 1) {
            sdwa.src.reverse();
            sdwa.sext.reverse();
        }
    }
}

/// Cache policy. Set both views if you like: `Inst::new` keeps what the generation has, and itself
/// sets the bit that makes an atomic return.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cache {
    pub glc: bool,
    pub slc: bool,
    /// GFX10 and GFX11.
    pub dlc: bool,
    /// GFX12's temporal hint.
    pub th: u8,
    /// GFX12: 0 compute unit, 1 shader engine, 2 device, 3 system.
    pub scope: u8,
}

/// The part of a register that SDWA reads or writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Sel {
    Byte0,
    Byte1,
    Byte2,
    Byte3,
    Word0,
    Word1,
    #[default]
    Dword,
}

impl Sel {
    pub(crate) const ALL: [Sel; 7] =
        [Sel::Byte0, Sel::Byte1, Sel::Byte2, Sel::Byte3, Sel::Word0, Sel::Word1, Sel::Dword];

    /// The selection of `bytes` bytes from byte `offset`.
    pub fn new(offset: u8, bytes: u8) -> Option<Sel> {
        Sel::ALL.into_iter().find(|sel| sel.span() == (offset, bytes))
    }

    /// The first byte and the number of bytes.
    pub fn span(self) -> (u8, u8) {
        match self {
            Sel::Dword => (0, 4),
            Sel::Word0 => (0, 2),
            Sel::Word1 => (2, 2),
            byte => (byte as u8, 1),
        }
    }
}

/// What SDWA does to the rest of the destination.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Unused {
    #[default]
    Pad,
    Sext,
    Preserve,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sdwa {
    pub src: [Sel; 2],
    pub sext: [bool; 2],
    pub dst: Sel,
    pub unused: Unused,
}

/// Which lane the first source comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dpp {
    /// DPP16. With `bound_ctrl` a lane without a source reads zero; without, it is not written.
    Row { ctrl: u16, row_mask: u8, bank_mask: u8, bound_ctrl: bool, fetch_inactive: bool },
    /// DPP8: three bits for each lane of a group of eight.
    Eight { lanes: u32, fetch_inactive: bool },
}

impl Dpp {
    /// Add a distance of 1 to 15 to these three.
    pub const ROW_SHL: u16 = 0x100;
    pub const ROW_SHR: u16 = 0x110;
    pub const ROW_ROR: u16 = 0x120;
    /// The `WAVE` and `BCAST` controls end with GFX9.
    pub(crate) const WAVE_SHL1: u16 = 0x130;
    pub(crate) const WAVE_ROL1: u16 = 0x134;
    pub const WAVE_SHR1: u16 = 0x138;
    pub(crate) const WAVE_ROR1: u16 = 0x13c;
    pub const ROW_MIRROR: u16 = 0x140;
    pub const ROW_HALF_MIRROR: u16 = 0x141;
    pub const ROW_BCAST15: u16 = 0x142;
    pub const ROW_BCAST31: u16 = 0x143;
    /// From GFX10; add a lane or a mask of 0 to 15 to these two.
    pub const ROW_SHARE: u16 = 0x150;
    pub const ROW_XMASK: u16 = 0x160;

    /// DPP16 that writes every lane.
    pub fn row(ctrl: u16, fetch_inactive: bool) -> Dpp {
        Dpp::Row { ctrl, row_mask: 0xf, bank_mask: 0xf, bound_ctrl: true, fetch_inactive }
    }

    /// The control that permutes each quad.
    pub fn quad_perm(lanes: [u8; 4]) -> u16 {
        lanes.iter().rev().fold(0, |ctrl, &lane| ctrl << 2 | u16::from(lane & 3))
    }

    /// Whether some active lanes may keep their old value.
    pub fn skips_lanes(self) -> bool {
        matches!(self, Dpp::Row { row_mask, bank_mask, bound_ctrl, .. }
            if !bound_ctrl || row_mask & bank_mask != 0xf)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dim {
    #[default]
    D1,
    D2,
    D3,
    Cube,
    D1Array,
    D2Array,
    D2Msaa,
    D2MsaaArray,
}

impl Dim {
    pub const ALL: [Dim; 8] = [
        Dim::D1,
        Dim::D2,
        Dim::D3,
        Dim::Cube,
        Dim::D1Array,
        Dim::D2Array,
        Dim::D2Msaa,
        Dim::D2MsaaArray,
    ];

    /// Counts the layer, face and sample too.
    pub fn coordinates(self) -> u8 {
        [1, 2, 3, 3, 2, 3, 3, 4][self as usize]
    }

    /// How many coordinates have derivatives.
    pub fn gradients(self) -> u8 {
        [1, 2, 3, 2, 1, 2, 2, 2][self as usize]
    }
}

/// Export targets. Add the index to `MRT0`, `POS0` and `PARAM0`.
pub mod export {
    pub const MRT0: u8 = 0;
    pub const MRTZ: u8 = 8;
    /// Before GFX11.
    pub const NULL: u8 = 9;
    pub const POS0: u8 = 12;
    pub const PRIM: u8 = 20;
    pub const DUAL_SRC0: u8 = 21;
    /// Before GFX11.
    pub const PARAM0: u8 = 32;
}

/// The MTBUF format for GFX6's data format (1 = 8, 2 = 16, 3 = 8_8, 4 = 32, 5 = 16_16, 6 =
/// 10_11_11, 7 = 11_11_10, 8 = 10_10_10_2, 9 = 2_10_10_10, 10 = 8_8_8_8, 11 = 32_32, 12 =
/// 16_16_16_16, 13 = 32_32_32, 14 = 32_32_32_32) and number format (0 unorm, 1 snorm, 2 uscaled, 3
/// sscaled, 4 uint, 5 sint, 7 float).
pub fn buffer_format(gfx: Gfx, data: u8, number: u8) -> Option<u8> {
    // From GFX10 the pairs that exist are numbered in order. Each mask has a data format's number
    // formats.
    const GFX10: [u8; 14] =
        [0x3f, 0xbf, 0x3f, 0xb0, 0xbf, 0xbf, 0xbf, 0x3f, 0x3f, 0x3f, 0xb0, 0xbf, 0xb0, 0xb0];
    const GFX11: [u8; 14] =
        [0x3f, 0xbf, 0x3f, 0xb0, 0xbf, 0x80, 0x80, 0x33, 0x3f, 0x3f, 0xb0, 0xbf, 0xb0, 0xb0];
    if !(1..=14).contains(&data) || number > 7 {
        return None;
    }
    if !gfx.has_unified_buffer_format() {
        return Some(number << 4 | data);
    }
    let masks = if gfx < Gfx::Gfx11 { &GFX10 } else { &GFX11 };
    let (&own, earlier) = masks[..usize::from(data)].split_last()?;
    let before = earlier.iter().map(|mask| mask.count_ones()).sum::<u32>()
        + (own & !(0xff << number)).count_ones();
    (own >> number & 1 != 0).then_some(before as u8 + 1)
}
