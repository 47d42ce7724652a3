//! The operations: their numbers in each class, and the units that run them.

use nir::AtomicOp;

use super::Format;
use crate::Class;

/// Where in a group an ALU operation can stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Any,
    Vector,
    Transcendental,
    /// In this many vector slots at once, from x on.
    Several(usize),
}

/// Float sources take `neg` and `abs`, and float results take the clamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Typing {
    Float,
    FromFloat,
    ToFloat,
    Integer,
}

/// What sets an operation apart from plain arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Gives the result of a comparison.
    Sets(Relation),
    Kills(Relation),
    Predicates(Relation),
    /// Reads or writes 64-bit floats.
    Double,
    /// Changes a word of a data share.
    Updates(AtomicOp),
    /// The same, and returns the old value.
    Fetches(AtomicOp),
    /// Returns a word of a data share.
    Reads,
}

/// Between floats, signed integers or unsigned ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Feq,
    Fne,
    Fgt,
    Fge,
    Ieq,
    Ine,
    Igt,
    Ige,
    Ugt,
    Uge,
}

struct Row {
    op: Op,
    name: &'static str,
    format: Format,
    sources: usize,
    /// Before Evergreen, and from it on.
    codes: [u32; 2],
    /// By class: `-` absent, `+` present, `a` any slot, `v` vector, `t` transcendental, or a count
    /// of slots.
    units: &'static [u8; 4],
    typing: Typing,
    role: Option<Role>,
}

impl Op {
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        self.row().name
    }

    pub(crate) fn with_role(format: Format, role: Role) -> Option<Op> {
        ROWS.iter().find(|row| row.format == format && row.role == Some(role)).map(|row| row.op)
    }

    pub(crate) fn role(self) -> Option<Role> {
        self.row().role
    }

    pub(crate) fn format(self) -> Format {
        self.row().format
    }

    pub(crate) fn sources(self) -> usize {
        self.row().sources
    }

    pub(crate) fn exists(self, class: Class) -> bool {
        self.row().units[class as usize] != b'-'
    }

    pub(super) fn code(self, class: Class) -> u32 {
        self.row().codes[usize::from(class >= Class::Evergreen)]
    }

    pub(super) fn by_code(class: Class, format: Format, code: u32) -> Option<Op> {
        let mut of_format = ROWS.iter().filter(|row| row.format == format).map(|row| row.op);
        of_format.find(|op| op.code(class) == code && op.exists(class))
    }

    pub(crate) fn unit(self, class: Class) -> Unit {
        match self.row().units[class as usize] {
            b'a' if class != Class::Cayman => Unit::Any,
            b't' => Unit::Transcendental,
            count @ (b'3' | b'4') => Unit::Several(usize::from(count - b'0')),
            _ => Unit::Vector,
        }
    }

    pub(crate) fn reads_floats(self) -> bool {
        matches!(self.row().typing, Typing::Float | Typing::FromFloat)
    }

    pub(crate) fn yields_float(self) -> bool {
        matches!(self.row().typing, Typing::Float | Typing::ToFloat)
    }

    pub(crate) fn is_kill(self) -> bool {
        matches!(self.role(), Some(Role::Kills(_)))
    }

    pub(crate) fn is_predicate(self) -> bool {
        matches!(self.role(), Some(Role::Predicates(_)))
    }

    pub(crate) fn is_double(self) -> bool {
        self.role() == Some(Role::Double)
    }

    /// Whether an operation of a data share gives a value.
    pub(crate) fn returns(self) -> bool {
        matches!(self.role(), Some(Role::Fetches(_) | Role::Reads))
    }

    pub(crate) fn interpolates(self) -> bool {
        matches!(self, Op::INTERP_XY | Op::INTERP_ZW | Op::INTERP_X | Op::INTERP_Z)
    }
}

macro_rules! role {
    () => {
        None
    };
    ($role:expr) => {
        Some($role)
    };
}

macro_rules! operations {
    ($(
        $op:ident $format:ident $sources:literal $old:literal $new:literal $units:literal
        $typing:ident $(+ $role:expr)?;
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "the manuals' names")]
        pub(crate) enum Op { $($op),* }

        static ROWS: &[Row] = {
            use {AtomicOp::*, Relation::*, Role::*};
            &[$(Row {
                op: Op::$op,
                name: stringify!($op),
                format: Format::$format,
                sources: $sources,
                codes: [$old, $new],
                units: $units,
                typing: Typing::$typing,
                role: role!($($role)?),
            }),*]
        };
    };
}

operations! {
    ADD Alu2 2 0x00 0x00 b"aaaa" Float;
    MUL Alu2 2 0x01 0x01 b"aaaa" Float;
    MUL_IEEE Alu2 2 0x02 0x02 b"aaaa" Float;
    MAX Alu2 2 0x03 0x03 b"aaaa" Float;
    MIN Alu2 2 0x04 0x04 b"aaaa" Float;
    MAX_DX10 Alu2 2 0x05 0x05 b"aaaa" Float;
    MIN_DX10 Alu2 2 0x06 0x06 b"aaaa" Float;
    SETE Alu2 2 0x08 0x08 b"aaaa" Float +Sets(Feq);
    SETGT Alu2 2 0x09 0x09 b"aaaa" Float +Sets(Fgt);
    SETGE Alu2 2 0x0a 0x0a b"aaaa" Float +Sets(Fge);
    SETNE Alu2 2 0x0b 0x0b b"aaaa" Float +Sets(Fne);
    SETE_DX10 Alu2 2 0x0c 0x0c b"aaaa" FromFloat +Sets(Feq);
    SETGT_DX10 Alu2 2 0x0d 0x0d b"aaaa" FromFloat +Sets(Fgt);
    SETGE_DX10 Alu2 2 0x0e 0x0e b"aaaa" FromFloat +Sets(Fge);
    SETNE_DX10 Alu2 2 0x0f 0x0f b"aaaa" FromFloat +Sets(Fne);
    FRACT Alu2 1 0x10 0x10 b"aaaa" Float;
    TRUNC Alu2 1 0x11 0x11 b"aaaa" Float;
    CEIL Alu2 1 0x12 0x12 b"aaaa" Float;
    RNDNE Alu2 1 0x13 0x13 b"aaaa" Float;
    FLOOR Alu2 1 0x14 0x14 b"aaaa" Float;
    ASHR_INT Alu2 2 0x70 0x15 b"taaa" Integer;
    LSHR_INT Alu2 2 0x71 0x16 b"taaa" Integer;
    LSHL_INT Alu2 2 0x72 0x17 b"taaa" Integer;
    MOV Alu2 1 0x19 0x19 b"aaaa" Float;
    ALU_NOP Alu2 0 0x1a 0x1a b"aaaa" Integer;
    PRED_SETGT_UINT Alu2 2 0x1e 0x1e b"aaaa" Integer +Predicates(Ugt);
    PRED_SETGE_UINT Alu2 2 0x1f 0x1f b"aaaa" Integer +Predicates(Uge);
    PRED_SETE Alu2 2 0x20 0x20 b"aaaa" FromFloat +Predicates(Feq);
    PRED_SETGT Alu2 2 0x21 0x21 b"aaaa" FromFloat +Predicates(Fgt);
    PRED_SETGE Alu2 2 0x22 0x22 b"aaaa" FromFloat +Predicates(Fge);
    PRED_SETNE Alu2 2 0x23 0x23 b"aaaa" FromFloat +Predicates(Fne);
    KILLE Alu2 2 0x2c 0x2c b"aaaa" FromFloat +Kills(Feq);
    KILLGT Alu2 2 0x2d 0x2d b"aaaa" FromFloat +Kills(Fgt);
    KILLGE Alu2 2 0x2e 0x2e b"aaaa" FromFloat +Kills(Fge);
    KILLNE Alu2 2 0x2f 0x2f b"aaaa" FromFloat +Kills(Fne);
    AND_INT Alu2 2 0x30 0x30 b"aaaa" Integer;
    OR_INT Alu2 2 0x31 0x31 b"aaaa" Integer;
    XOR_INT Alu2 2 0x32 0x32 b"aaaa" Integer;
    NOT_INT Alu2 1 0x33 0x33 b"aaaa" Integer;
    ADD_INT Alu2 2 0x34 0x34 b"aaaa" Integer;
    SUB_INT Alu2 2 0x35 0x35 b"aaaa" Integer;
    MAX_INT Alu2 2 0x36 0x36 b"aaaa" Integer;
    MIN_INT Alu2 2 0x37 0x37 b"aaaa" Integer;
    MAX_UINT Alu2 2 0x38 0x38 b"aaaa" Integer;
    MIN_UINT Alu2 2 0x39 0x39 b"aaaa" Integer;
    SETE_INT Alu2 2 0x3a 0x3a b"aaaa" Integer +Sets(Ieq);
    SETGT_INT Alu2 2 0x3b 0x3b b"aaaa" Integer +Sets(Igt);
    SETGE_INT Alu2 2 0x3c 0x3c b"aaaa" Integer +Sets(Ige);
    SETNE_INT Alu2 2 0x3d 0x3d b"aaaa" Integer +Sets(Ine);
    SETGT_UINT Alu2 2 0x3e 0x3e b"aaaa" Integer +Sets(Ugt);
    SETGE_UINT Alu2 2 0x3f 0x3f b"aaaa" Integer +Sets(Uge);
    KILLGT_UINT Alu2 2 0x40 0x40 b"aaaa" Integer +Kills(Ugt);
    KILLGE_UINT Alu2 2 0x41 0x41 b"aaaa" Integer +Kills(Uge);
    PRED_SETE_INT Alu2 2 0x42 0x42 b"aaaa" Integer +Predicates(Ieq);
    PRED_SETGT_INT Alu2 2 0x43 0x43 b"aaaa" Integer +Predicates(Igt);
    PRED_SETGE_INT Alu2 2 0x44 0x44 b"aaaa" Integer +Predicates(Ige);
    PRED_SETNE_INT Alu2 2 0x45 0x45 b"aaaa" Integer +Predicates(Ine);
    KILLE_INT Alu2 2 0x46 0x46 b"aaaa" Integer +Kills(Ieq);
    KILLGT_INT Alu2 2 0x47 0x47 b"aaaa" Integer +Kills(Igt);
    KILLGE_INT Alu2 2 0x48 0x48 b"aaaa" Integer +Kills(Ige);
    KILLNE_INT Alu2 2 0x49 0x49 b"aaaa" Integer +Kills(Ine);
    FLT_TO_INT Alu2 1 0x6b 0x50 b"ttvv" FromFloat;
    BFREV_INT Alu2 1 0x00 0x51 b"--aa" Integer;
    ADDC_UINT Alu2 2 0x00 0x52 b"--aa" Integer;
    SUBB_UINT Alu2 2 0x00 0x53 b"--aa" Integer;
    GROUP_BARRIER Alu2 0 0x00 0x54 b"--aa" Integer;
    SET_CF_IDX0 Alu2 0 0x00 0x58 b"--a-" Integer;
    SET_CF_IDX1 Alu2 0 0x00 0x59 b"--a-" Integer;
    EXP_IEEE Alu2 1 0x61 0x81 b"ttt3" Float;
    LOG_CLAMPED Alu2 1 0x62 0x82 b"ttt3" Float;
    LOG_IEEE Alu2 1 0x63 0x83 b"ttt3" Float;
    RECIP_IEEE Alu2 1 0x66 0x86 b"ttt3" Float;
    RECIPSQRT_IEEE Alu2 1 0x69 0x89 b"ttt3" Float;
    SQRT_IEEE Alu2 1 0x6a 0x8a b"ttt3" Float;
    SIN Alu2 1 0x6e 0x8d b"ttt3" Float;
    COS Alu2 1 0x6f 0x8e b"ttt3" Float;
    MULLO_INT Alu2 2 0x73 0x8f b"ttt4" Integer;
    MULHI_INT Alu2 2 0x74 0x90 b"ttt4" Integer;
    MULLO_UINT Alu2 2 0x75 0x91 b"ttt4" Integer;
    MULHI_UINT Alu2 2 0x76 0x92 b"ttt4" Integer;
    RECIP_64 Alu2 2 0x00 0x95 b"--33" FromFloat +Double;
    RECIPSQRT_64 Alu2 2 0x00 0x97 b"--33" FromFloat +Double;
    SQRT_64 Alu2 2 0x00 0x99 b"--33" FromFloat +Double;
    FLT_TO_UINT Alu2 1 0x79 0x9a b"tttv" FromFloat;
    INT_TO_FLT Alu2 1 0x6c 0x9b b"tttv" ToFloat;
    UINT_TO_FLT Alu2 1 0x6d 0x9c b"tttv" ToFloat;
    BFM_INT Alu2 2 0x00 0xa0 b"--vv" Integer;
    FLT32_TO_FLT16 Alu2 1 0x00 0xa2 b"--vv" FromFloat;
    FLT16_TO_FLT32 Alu2 1 0x00 0xa3 b"--vv" ToFloat;
    BCNT_INT Alu2 1 0x00 0xaa b"--vv" Integer;
    FFBH_UINT Alu2 1 0x00 0xab b"--vv" Integer;
    FFBL_INT Alu2 1 0x00 0xac b"--vv" Integer;
    FFBH_INT Alu2 1 0x00 0xad b"--vv" Integer;
    DOT_IEEE Alu2 2 0x00 0xaf b"--vv" Float;
    MBCNT_32HI_INT Alu2 1 0x00 0xb3 b"--vv" Integer;
    MUL_UINT24 Alu2 2 0x00 0xb5 b"--vv" Integer;
    MBCNT_32LO_ACCUM_PREV_INT Alu2 1 0x00 0xb7 b"--vv" Integer;
    SETE_64 Alu2 2 0x00 0xb8 b"--vv" FromFloat +Double;
    SETNE_64 Alu2 2 0x00 0xb9 b"--vv" FromFloat +Double;
    SETGT_64 Alu2 2 0x00 0xba b"--vv" FromFloat +Double;
    SETGE_64 Alu2 2 0x00 0xbb b"--vv" FromFloat +Double;
    MIN_64 Alu2 2 0x00 0xbc b"--vv" FromFloat +Double;
    MAX_64 Alu2 2 0x00 0xbd b"--vv" FromFloat +Double;
    DOT4 Alu2 2 0x50 0xbe b"4444" Float;
    DOT4_IEEE Alu2 2 0x51 0xbf b"4444" Float;
    CUBE Alu2 2 0x52 0xc0 b"4444" Float;
    MAX4 Alu2 1 0x53 0xc1 b"4444" Float;
    FRACT_64 Alu2 1 0x7b 0xc6 b"vvvv" FromFloat +Double;
    MUL_64 Alu2 2 0x1b 0xca b"4444" FromFloat +Double;
    ADD_64 Alu2 2 0x17 0xcb b"vvvv" FromFloat +Double;
    MOVA_INT Alu2 1 0x18 0xcc b"vvvv" Integer;
    FLT64_TO_FLT32 Alu2 1 0x1c 0xcd b"vvvv" FromFloat +Double;
    FLT32_TO_FLT64 Alu2 1 0x1d 0xce b"vvvv" FromFloat +Double;
    DOT Alu2 2 0x00 0xd0 b"--vv" Float;
    INTERP_XY Alu2 2 0x00 0xd6 b"--44" Integer;
    INTERP_ZW Alu2 2 0x00 0xd7 b"--44" Integer;
    INTERP_X Alu2 2 0x00 0xd8 b"--vv" Integer;
    INTERP_Z Alu2 2 0x00 0xd9 b"--vv" Integer;
    INTERP_LOAD_P0 Alu2 1 0x00 0xe0 b"--vv" Integer;
    BFE_UINT Alu3 3 0x00 0x04 b"--vv" Integer;
    BFE_INT Alu3 3 0x00 0x05 b"--vv" Integer;
    BFI_INT Alu3 3 0x00 0x06 b"--vv" Integer;
    FMA_64 Alu3 3 0x00 0x0a b"--44" FromFloat +Double;
    BIT_ALIGN_INT Alu3 3 0x00 0x0c b"--vv" Integer;
    MULADD_UINT24 Alu3 3 0x00 0x10 b"--vv" Integer;
    MULADD Alu3 3 0x10 0x14 b"aaaa" Float;
    MULADD_IEEE Alu3 3 0x14 0x18 b"aaaa" Float;
    CNDE Alu3 3 0x18 0x19 b"aaaa" Float;
    CNDGT Alu3 3 0x19 0x1a b"aaaa" Float;
    CNDGE Alu3 3 0x1a 0x1b b"aaaa" Float;
    CNDE_INT Alu3 3 0x1c 0x1c b"aaaa" Integer;
    CNDGT_INT Alu3 3 0x1d 0x1d b"aaaa" Integer;
    CNDGE_INT Alu3 3 0x1e 0x1e b"aaaa" Integer;
    LDS_ADD Lds 2 0x00 0x00 b"--vv" Integer +Updates(Iadd);
    LDS_SUB Lds 2 0x00 0x01 b"--vv" Integer +Updates(Isub);
    LDS_MIN_INT Lds 2 0x00 0x05 b"--vv" Integer +Updates(Imin);
    LDS_MAX_INT Lds 2 0x00 0x06 b"--vv" Integer +Updates(Imax);
    LDS_MIN_UINT Lds 2 0x00 0x07 b"--vv" Integer +Updates(Umin);
    LDS_MAX_UINT Lds 2 0x00 0x08 b"--vv" Integer +Updates(Umax);
    LDS_AND Lds 2 0x00 0x09 b"--vv" Integer +Updates(Iand);
    LDS_OR Lds 2 0x00 0x0a b"--vv" Integer +Updates(Ior);
    LDS_XOR Lds 2 0x00 0x0b b"--vv" Integer +Updates(Ixor);
    LDS_WRITE Lds 2 0x00 0x0d b"--vv" Integer;
    LDS_WRITE_REL Lds 3 0x00 0x0e b"--vv" Integer;
    LDS_ADD_RET Lds 2 0x00 0x20 b"--vv" Integer +Fetches(Iadd);
    LDS_SUB_RET Lds 2 0x00 0x21 b"--vv" Integer +Fetches(Isub);
    LDS_MIN_INT_RET Lds 2 0x00 0x25 b"--vv" Integer +Fetches(Imin);
    LDS_MAX_INT_RET Lds 2 0x00 0x26 b"--vv" Integer +Fetches(Imax);
    LDS_MIN_UINT_RET Lds 2 0x00 0x27 b"--vv" Integer +Fetches(Umin);
    LDS_MAX_UINT_RET Lds 2 0x00 0x28 b"--vv" Integer +Fetches(Umax);
    LDS_AND_RET Lds 2 0x00 0x29 b"--vv" Integer +Fetches(Iand);
    LDS_OR_RET Lds 2 0x00 0x2a b"--vv" Integer +Fetches(Ior);
    LDS_XOR_RET Lds 2 0x00 0x2b b"--vv" Integer +Fetches(Ixor);
    LDS_XCHG_RET Lds 2 0x00 0x2d b"--vv" Integer +Fetches(Xchg);
    LDS_CMP_XCHG_RET Lds 3 0x00 0x30 b"--vv" Integer +Fetches(Cmpxchg);
    LDS_READ_RET Lds 1 0x00 0x32 b"--vv" Integer +Reads;
    VFETCH Vertex 0 0x00 0x00 b"++++" Integer;
    GET_BUFFER_RESINFO Vertex 0 0x00 0x0e b"--++" Integer;
    READ_SCRATCH Scratch 0 0x00 0x00 b"-+++" Integer;
    LD Texture 0 0x03 0x03 b"++++" Integer;
    GET_TEXTURE_RESINFO Texture 0 0x04 0x04 b"++++" Integer;
    GET_NUMBER_OF_SAMPLES Texture 0 0x05 0x05 b"++++" Integer;
    GET_LOD Texture 0 0x06 0x06 b"++++" Integer;
    GET_GRADIENTS_H Texture 0 0x07 0x07 b"++++" Integer;
    GET_GRADIENTS_V Texture 0 0x08 0x08 b"++++" Integer;
    SET_TEXTURE_OFFSETS Texture 0 0x00 0x09 b"--++" Integer;
    SET_GRADIENTS_H Texture 0 0x0b 0x0b b"++++" Integer;
    SET_GRADIENTS_V Texture 0 0x0c 0x0c b"++++" Integer;
    SAMPLE Texture 0 0x10 0x10 b"++++" Integer;
    SAMPLE_L Texture 0 0x11 0x11 b"++++" Integer;
    SAMPLE_LB Texture 0 0x12 0x12 b"++++" Integer;
    SAMPLE_LZ Texture 0 0x13 0x13 b"++++" Integer;
    SAMPLE_G Texture 0 0x14 0x14 b"++++" Integer;
    GATHER4 Texture 0 0x00 0x15 b"--++" Integer;
    GATHER4_O Texture 0 0x00 0x17 b"--++" Integer;
    SAMPLE_C Texture 0 0x18 0x18 b"++++" Integer;
    SAMPLE_C_L Texture 0 0x19 0x19 b"++++" Integer;
    SAMPLE_C_LB Texture 0 0x1a 0x1a b"++++" Integer;
    SAMPLE_C_LZ Texture 0 0x1b 0x1b b"++++" Integer;
    SAMPLE_C_G Texture 0 0x1c 0x1c b"++++" Integer;
    GATHER4_C Texture 0 0x00 0x1d b"--++" Integer;
    GATHER4_C_O Texture 0 0x00 0x1f b"--++" Integer;
    // The lowest bit tells tessellation factors from the data share, whose operation follows it.
    GDS_ADD Gds 0 0x00 0x00 b"--++" Integer +Updates(Iadd);
    GDS_SUB Gds 0 0x00 0x02 b"--++" Integer +Updates(Isub);
    GDS_MIN_INT Gds 0 0x00 0x0a b"--++" Integer +Updates(Imin);
    GDS_MAX_INT Gds 0 0x00 0x0c b"--++" Integer +Updates(Imax);
    GDS_MIN_UINT Gds 0 0x00 0x0e b"--++" Integer +Updates(Umin);
    GDS_MAX_UINT Gds 0 0x00 0x10 b"--++" Integer +Updates(Umax);
    GDS_AND Gds 0 0x00 0x12 b"--++" Integer +Updates(Iand);
    GDS_OR Gds 0 0x00 0x14 b"--++" Integer +Updates(Ior);
    GDS_XOR Gds 0 0x00 0x16 b"--++" Integer +Updates(Ixor);
    GDS_ADD_RET Gds 0 0x00 0x40 b"--++" Integer +Fetches(Iadd);
    GDS_SUB_RET Gds 0 0x00 0x42 b"--++" Integer +Fetches(Isub);
    GDS_MIN_INT_RET Gds 0 0x00 0x4a b"--++" Integer +Fetches(Imin);
    GDS_MAX_INT_RET Gds 0 0x00 0x4c b"--++" Integer +Fetches(Imax);
    GDS_MIN_UINT_RET Gds 0 0x00 0x4e b"--++" Integer +Fetches(Umin);
    GDS_MAX_UINT_RET Gds 0 0x00 0x50 b"--++" Integer +Fetches(Umax);
    GDS_AND_RET Gds 0 0x00 0x52 b"--++" Integer +Fetches(Iand);
    GDS_OR_RET Gds 0 0x00 0x54 b"--++" Integer +Fetches(Ior);
    GDS_XOR_RET Gds 0 0x00 0x56 b"--++" Integer +Fetches(Ixor);
    GDS_XCHG_RET Gds 0 0x00 0x5a b"--++" Integer +Fetches(Xchg);
    GDS_CMP_XCHG_RET Gds 0 0x00 0x60 b"--++" Integer +Fetches(Cmpxchg);
    GDS_READ_RET Gds 0 0x00 0x64 b"--++" Integer +Reads;
    TF_WRITE Gds 0 0x00 0x01 b"--++" Integer;
    NOP Flow 0 0x00 0x00 b"++++" Integer;
    TEX Flow 0 0x01 0x01 b"++++" Integer;
    VTX Flow 0 0x02 0x02 b"+++-" Integer;
    GDS Flow 0 0x00 0x03 b"--++" Integer;
    LOOP_END Flow 0 0x05 0x05 b"++++" Integer;
    LOOP_START_DX10 Flow 0 0x06 0x06 b"++++" Integer;
    LOOP_CONTINUE Flow 0 0x08 0x08 b"++++" Integer;
    LOOP_BREAK Flow 0 0x09 0x09 b"++++" Integer;
    JUMP Flow 0 0x0a 0x0a b"++++" Integer;
    PUSH Flow 0 0x0b 0x0b b"++++" Integer;
    ELSE Flow 0 0x0d 0x0d b"++++" Integer;
    POP Flow 0 0x0e 0x0e b"++++" Integer;
    CALL_FS Flow 0 0x13 0x13 b"++++" Integer;
    RET Flow 0 0x14 0x14 b"++++" Integer;
    EMIT_VERTEX Flow 0 0x15 0x15 b"++++" Integer;
    CUT_VERTEX Flow 0 0x17 0x17 b"++++" Integer;
    WAIT_ACK Flow 0 0x1a 0x1a b"-+++" Integer;
    CF_END Flow 0 0x00 0x20 b"---+" Integer;
    ALU Clause 0 0x08 0x08 b"++++" Integer;
    ALU_PUSH_BEFORE Clause 0 0x09 0x09 b"++++" Integer;
    ALU_POP_AFTER Clause 0 0x0a 0x0a b"++++" Integer;
    ALU_POP2_AFTER Clause 0 0x0b 0x0b b"++++" Integer;
    EXPORT Export 0 0x27 0x53 b"++++" Integer;
    EXPORT_DONE Export 0 0x28 0x54 b"++++" Integer;
    MEM_STREAM0 Memory 0 0x20 0x00 b"++--" Integer;
    MEM_STREAM1 Memory 0 0x21 0x00 b"++--" Integer;
    MEM_STREAM2 Memory 0 0x22 0x00 b"++--" Integer;
    MEM_STREAM3 Memory 0 0x23 0x00 b"++--" Integer;
    MEM_STREAM0_BUF0 Memory 0 0x00 0x40 b"--++" Integer;
    MEM_STREAM0_BUF1 Memory 0 0x00 0x41 b"--++" Integer;
    MEM_STREAM0_BUF2 Memory 0 0x00 0x42 b"--++" Integer;
    MEM_STREAM0_BUF3 Memory 0 0x00 0x43 b"--++" Integer;
    MEM_SCRATCH Memory 0 0x24 0x50 b"++++" Integer;
    MEM_RING Memory 0 0x26 0x52 b"++++" Integer;
    MEM_RING1 Memory 0 0x00 0x58 b"--++" Integer;
    MEM_RING2 Memory 0 0x00 0x59 b"--++" Integer;
    MEM_RING3 Memory 0 0x00 0x5a b"--++" Integer;
    MEM_RAT Rat 0 0x00 0x56 b"--++" Integer;
}
