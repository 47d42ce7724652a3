//! What the table says about an opcode.

use std::fmt;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::OperandType;
pub use super::table::Op;
use super::table::{self, OPS, ROWS, Row};
use crate::Gfx;

/// The microcode format that an opcode is native to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Sop1,
    Sop2,
    Sopk,
    Sopc,
    Sopp,
    Smem,
    Vop1,
    Vop2,
    Vopc,
    Vop3,
    Vop3p,
    Vintrp,
    Vinterp,
    Ldsdir,
    Ds,
    Mubuf,
    Mtbuf,
    Mimg,
    Flat,
    Global,
    Scratch,
    Exp,
    /// The generation has no such opcode.
    Gone,
}

/// The part of the hardware that executes an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Salu,
    Smem,
    /// Includes VINTERP, which works on registers alone.
    Valu,
    /// Reads attributes from LDS: VINTRP and LDSDIR.
    Interp,
    Lds,
    /// Buffers and images.
    Vmem,
    /// Flat, global and scratch memory.
    Flat,
    Export,
    Branch,
    /// Waits, messages, barriers and hints.
    Control,
}

/// Opcodes of one class issue at the same rate on a given chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rate {
    Full,
    /// 64-bit integer shifts and comparisons.
    Wide,
    Quarter,
    Fma,
    Trans,
    Double,
    DoubleAdd,
    DoubleConvert,
    DoubleTrans,
    ScalarTrans,
    Matrix,
    Scalar,
    ScalarFloat,
    Memory,
    Export,
    Branch,
    Wait,
    Control,
}

impl Op {
    pub fn all() -> impl Iterator<Item = Op> {
        OPS.iter().copied()
    }

    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    pub(super) fn is(self, flag: u16) -> bool {
        self.row().flags & flag != 0
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn from_name(name: &str) -> Option<Op> {
        static BY_NAME: LazyLock<FxHashMap<&str, Op>> =
            LazyLock::new(|| Op::all().map(|op| (op.name(), op)).collect());
        BY_NAME.get(name).copied()
    }

    /// The name that the assembler knows it by on `gfx`, without a suffix for the form.
    pub fn mnemonic(self, gfx: Gfx) -> &'static str {
        let mut steps = self.row().history.iter().rev();
        steps
            .find(|step| step.since <= gfx && !step.mnemonic.is_empty())
            .map_or(self.name(), |s| s.mnemonic)
    }

    /// The native format and the number in it, if `gfx` has the opcode.
    pub(crate) fn encoding(self, gfx: Gfx) -> Option<(Format, u16)> {
        let step = self.row().history.iter().rev().find(|step| step.since <= gfx)?;
        (step.format != Format::Gone).then_some((step.format, step.number))
    }

    pub fn format(self, gfx: Gfx) -> Format {
        self.encoding(gfx).map_or(Format::Gone, |(format, _)| format)
    }

    /// The format that it was introduced in. Only VOP2 and VOP3 opcodes ever change theirs.
    pub fn family(self) -> Format {
        self.row().history[0].format
    }

    pub fn unit(self) -> Unit {
        use Format::*;
        match (self.family(), self.rate()) {
            (_, Rate::Branch) => Unit::Branch,
            (Sopp | Gone, _) | (_, Rate::Wait | Rate::Control) => Unit::Control,
            (Sop1 | Sop2 | Sopk | Sopc, _) => Unit::Salu,
            (Smem, _) => Unit::Smem,
            (Vintrp | Ldsdir, _) => Unit::Interp,
            (Vop3, _) if self.reads_m0() => Unit::Interp,
            (Vop1 | Vop2 | Vopc | Vop3 | Vop3p | Vinterp, _) => Unit::Valu,
            (Ds, _) => Unit::Lds,
            (Mubuf | Mtbuf | Mimg, _) => Unit::Vmem,
            (Flat | Global | Scratch, _) => Unit::Flat,
            (Exp, _) => Unit::Export,
        }
    }

    pub fn rate(self) -> Rate {
        self.row().rate
    }

    /// The results. That of a buffer, image or flat atomic may be left out.
    pub fn def_types(self) -> &'static [OperandType] {
        self.row().defs
    }

    /// The sources of an ALU opcode; for a memory opcode, the data that follows its addresses.
    pub fn src_types(self) -> &'static [OperandType] {
        self.row().srcs
    }

    pub fn writes_scc(self) -> bool {
        self.is(table::SETS_SCC)
    }

    pub fn reads_scc(self) -> bool {
        self.is(table::USES_SCC)
    }

    /// Whether it reads `m0` on every generation. See also [`Op::reads_m0_on`].
    pub fn reads_m0(self) -> bool {
        self.is(table::USES_M0)
    }

    /// Before GFX9, `m0` also bounds every access to LDS.
    pub fn reads_m0_on(self, gfx: Gfx) -> bool {
        self.reads_m0()
            || (gfx.lds_requires_m0_init()
                && self.family() == Format::Ds
                && !self.is_lane_exchange())
    }

    /// A DS opcode that moves data between lanes and touches no memory.
    pub(crate) fn is_lane_exchange(self) -> bool {
        matches!(self, Op::ds_swizzle_b32 | Op::ds_permute_b32 | Op::ds_bpermute_b32)
    }

    pub fn writes_exec(self) -> bool {
        self.is(table::SETS_EXEC)
    }

    /// Whether what it does depends on `exec`, even though no operand names it.
    pub fn reads_exec(self) -> bool {
        match self.unit() {
            Unit::Salu => self.writes_exec(),
            Unit::Branch => matches!(self, Op::s_cbranch_execz | Op::s_cbranch_execnz),
            Unit::Smem | Unit::Control => false,
            _ => {
                !matches!(self, Op::v_readlane_b32 | Op::v_writelane_b32)
                    && self.rate() != Rate::ScalarTrans
            }
        }
    }

    /// Whether the last source has to be in the register of the result.
    pub fn is_tied(self) -> bool {
        self.is(table::TIED)
    }

    /// Whether `neg` and `abs` apply to its float sources.
    pub fn has_input_modifiers(self) -> bool {
        self.is(table::IMOD)
    }

    /// Whether `omod`, and `clamp` to [0, 1], apply to its result.
    pub fn has_output_modifiers(self) -> bool {
        self.is(table::OMOD)
    }

    /// A vector opcode whose result is a scalar value, such as `v_readlane_b32`.
    pub fn has_scalar_result(self) -> bool {
        self.is(table::SCALAR_DST)
    }

    /// Whether a VOP1, VOP2 or VOPC opcode can be widened to VOP3.
    pub(crate) fn has_long_form(self) -> bool {
        !self.is(table::SHORT_ONLY)
    }

    pub fn is_atomic(self) -> bool {
        self.is(table::ATOMIC)
    }

    /// A load that keeps one half of its last register.
    pub fn is_half_load(self) -> bool {
        self.is(table::HALF_LOAD)
    }

    /// A DS opcode with two 8-bit offsets, counted in elements.
    pub fn has_two_offsets(self) -> bool {
        self.is(table::TWO_OFFSETS)
    }

    /// See [`Inst::updated_sources`](crate::Inst::updated_sources).
    pub fn updates_sources(self) -> bool {
        self.is(table::UPDATES)
    }

    pub fn has_sampler(self) -> bool {
        self.is(table::SAMPLER)
    }

    /// Which source of `fmamk`, `fmaak` and their kin is the literal that follows the instruction.
    pub fn literal_source(self) -> Option<usize> {
        use Op::*;
        match self {
            s_setreg_imm32_b32 => Some(0),
            v_madmk_f32 | v_madmk_f16 | v_fmamk_f32 | v_fmamk_f16 | s_fmamk_f32 => Some(1),
            v_madak_f32 | v_madak_f16 | v_fmaak_f32 | v_fmaak_f16 | s_fmaak_f32 => Some(2),
            _ => None,
        }
    }

    /// `v_fma_mix*`, whose `opsel_hi` marks 16-bit sources and whose `neg_hi` field holds `abs`.
    pub fn is_mix(self) -> bool {
        matches!(self, Op::v_fma_mix_f32 | Op::v_fma_mixlo_f16 | Op::v_fma_mixhi_f16)
    }

    /// Whether it can be the first half of a VOPD pair, whose opcode field has only four bits.
    pub(crate) fn can_be_opx(self) -> bool {
        self.dual_number().is_some_and(|number| number < 16)
    }

    /// Its number as one half of a VOPD pair.
    pub(crate) fn dual_number(self) -> Option<u16> {
        DUAL.iter().find(|(op, _)| *op == self).map(|&(_, number)| number)
    }

    /// The opcode that gives the same result with the first two sources exchanged.
    pub fn swapped(self) -> Option<Op> {
        RELATIVES[self as usize].swapped
    }

    /// The comparison that holds exactly when this one does not.
    pub fn inverse(self) -> Option<Op> {
        RELATIVES[self as usize].inverse
    }

    /// The form of a `v_cmp` that writes `exec`.
    pub fn cmpx(self) -> Option<Op> {
        RELATIVES[self as usize].cmpx
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

pub(super) const DUAL: [(Op, u16); 16] = [
    (Op::v_fmac_f32, 0),
    (Op::v_fmaak_f32, 1),
    (Op::v_fmamk_f32, 2),
    (Op::v_mul_f32, 3),
    (Op::v_add_f32, 4),
    (Op::v_sub_f32, 5),
    (Op::v_subrev_f32, 6),
    (Op::v_mul_legacy_f32, 7),
    (Op::v_mov_b32, 8),
    (Op::v_cndmask_b32, 9),
    (Op::v_max_f32, 10),
    (Op::v_min_f32, 11),
    (Op::v_dot2c_f32_f16, 12),
    (Op::v_add_u32, 16),
    (Op::v_lshlrev_b32, 17),
    (Op::v_and_b32, 18),
];

struct Relatives {
    swapped: Option<Op>,
    inverse: Option<Op>,
    cmpx: Option<Op>,
}

/// Related opcodes differ in one word of their names.
static RELATIVES: LazyLock<Vec<Relatives>> = LazyLock::new(|| Op::all().map(relatives).collect());

fn relatives(op: Op) -> Relatives {
    const REVERSED: [(&str, &str); 2] = [("sub", "subrev"), ("subb", "subbrev")];
    const MIRRORED: [(&str, &str); 4] =
        [("lt", "gt"), ("le", "ge"), ("nlt", "ngt"), ("nle", "nge")];
    const INTEGER_OPPOSITES: [(&str, &str); 4] =
        [("lt", "ge"), ("gt", "le"), ("eq", "lg"), ("f", "tru")];
    const FLOAT_OPPOSITES: [(&str, &str); 8] = [
        ("lt", "nlt"),
        ("gt", "ngt"),
        ("le", "nle"),
        ("ge", "nge"),
        ("eq", "neq"),
        ("lg", "nlg"),
        ("o", "u"),
        ("f", "tru"),
    ];
    let name = op.name();
    if !name[1..].starts_with("_cmp") || name.contains("class") {
        let swapped =
            if op.is(table::COMMUTES) { Some(op) } else { exchange_word(name, &REVERSED) };
        let cmpx =
            name.starts_with("v_cmp_").then(|| exchange_word(name, &[("cmp", "cmpx")])).flatten();
        return Relatives {
            swapped,
            inverse: exchange_word(name, &[("bitcmp0", "bitcmp1")]),
            cmpx,
        };
    }
    let is_float = op.src_types()[0].is_float();
    Relatives {
        swapped: (op.src_types().len() == 2).then(|| exchange_word(name, &MIRRORED).unwrap_or(op)),
        inverse: exchange_word(name, if is_float { &FLOAT_OPPOSITES } else { &INTEGER_OPPOSITES }),
        cmpx: name.strip_prefix("v_cmp_").and_then(|rest| Op::from_name(&format!("v_cmpx_{rest}"))),
    }
}

fn exchange_word(name: &str, pairs: &[(&str, &str)]) -> Option<Op> {
    let mut both_ways = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
    let (from, to) = both_ways.find(|(from, _)| name.split('_').any(|word| word == *from))?;
    let words: Vec<_> = name.split('_').map(|word| if word == from { to } else { word }).collect();
    Op::from_name(&words.join("_"))
}
