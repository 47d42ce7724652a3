//! Random integer and subgroup operations, kept away from what NIR leaves undefined.

use ir_syntax::ops::AluOp::{self, *};

use super::generator::{Generator, INTEGER_SIZES, Value};

const COMMON: &[AluOp] = &[
    iadd, isub, imul, iand, ior, ixor, inot, ineg, ishl, ishr, ushr, imin, imax, umin, umax, bcsel,
];
const RARE: &[AluOp] = &[
    iabs,
    isign,
    iadd_sat,
    isub_sat,
    uadd_sat,
    usub_sat,
    uadd_carry,
    usub_borrow,
    ihadd,
    uhadd,
    irhadd,
    urhadd,
    imul_high,
    umul_high,
    idiv,
    udiv,
    umod,
    imod,
    irem,
    uabs_isub,
    uabs_usub,
    urol,
    uror,
    bit_count,
    find_lsb,
    ufind_msb,
    ifind_msb,
    bitfield_select,
    imul_2x32_64,
    umul_2x32_64,
    imul24,
    umul24,
    iadd3,
    bfm,
    ubfe,
    ibfe,
    bfi,
    shfr,
    msad_4x8,
    uclz,
    sdot_4x8_iadd,
    udot_4x8_uadd,
    sudot_4x8_iadd,
    sdot_4x8_iadd_sat,
    udot_4x8_uadd_sat,
    sdot_2x16_iadd,
    udot_2x16_uadd,
    extract_u8,
    extract_i8,
    extract_u16,
    extract_i16,
    insert_u8,
    insert_u16,
    bitfield_reverse,
    bitfield_insert,
    ubitfield_extract,
    ibitfield_extract,
    ifind_msb_rev,
];
const PACKING: &[AluOp] = &[
    pack_32_2x16,
    pack_32_4x8,
    pack_64_2x32,
    pack_64_4x16,
    pack_32_2x16_split,
    pack_64_2x32_split,
    unpack_32_2x16,
    unpack_32_4x8,
    unpack_64_2x32,
    unpack_64_4x16,
    unpack_32_2x16_split_x,
    unpack_32_2x16_split_y,
    unpack_64_2x32_split_x,
    unpack_64_2x32_split_y,
    pack_uint_2x16,
    pack_sint_2x16,
];

impl Generator {
    pub(super) fn integers(&mut self) {
        let table = self.choose(&[COMMON, RARE]);
        let (op, bits) = (self.choose(table), self.choose(&INTEGER_SIZES));
        let has_32_bits = op.name().contains("bitfield_") || op.name().starts_with("ifind");
        let needs_32_bits =
            op.name().starts_with("extract") || op.name().starts_with("insert") || op == ufind_msb;
        self.apply(op, if has_32_bits || needs_32_bits && bits < 32 { 32 } else { bits });
    }

    /// Applies an opcode to operands that its signature calls for. `bits` is the size that it
    /// leaves open.
    fn apply(&mut self, op: AluOp, bits: u8) {
        let (info, size) = (op.info(), |fixed: u8| if fixed == 0 { bits } else { fixed });
        let mut sources = Vec::new();
        for (index, input) in info.inputs.iter().enumerate() {
            sources.push(match (op, index) {
                (idiv | udiv | umod | imod | irem, 1) => self.divisor(bits),
                (extract_u8 | extract_i8 | insert_u8, 1) => self.part_index(bits, 8),
                (extract_u16 | extract_i16 | insert_u16, 1) => self.part_index(bits, 16),
                (ubitfield_extract | ibitfield_extract, 1..) | (bitfield_insert, 2..) => {
                    self.pick_masked(15)
                }
                _ => self.pick_vector(size(input.ty.bits), input.size.max(1).into()),
            });
        }
        let components = info.output_size.max(1).into();
        let result = self.wide_alu(op.name(), size(info.output.bits), components, &sources);
        self.keep_components(result, components);
    }

    /// Neither 0 nor -1.
    fn divisor(&mut self, bits: u8) -> Value {
        if self.rng.u8(..3) == 0 {
            let constant = self.choose(&[1, 2, 3, 7, 10, 16, 100, -2, -5i64]);
            return self.constant(bits, constant as u64);
        }
        let value = self.pick(bits);
        let nonzero = self.with_constant("ior", value, 2);
        self.with_constant("iand", nonzero, !4)
    }

    fn part_index(&mut self, bits: u8, part: u8) -> Value {
        let index = self.rng.u8(..bits / part);
        self.constant(bits, index.into())
    }

    pub(super) fn boolean(&mut self) {
        let (ops, bits) = match self.rng.bool() {
            true => (&[iand, ior, ixor, inot, ieq, ine, bcsel][..], 1),
            false => (&[ieq, ine, ilt, ige, ult, uge][..], self.choose(&INTEGER_SIZES)),
        };
        let op = self.choose(ops);
        self.apply(op, bits);
    }

    pub(super) fn conversion(&mut self) {
        if self.rng.bool() {
            let op = self.choose(PACKING);
            return self.apply(op, 32);
        }
        let (from, to) = (self.any_size(), self.any_size());
        let value = self.pick(from);
        let converted = self.convert(value, to);
        self.scope.push(converted);
    }

    pub(super) fn vectors(&mut self) {
        let op = self.choose(&[iadd, isub, imul, iand, ixor, imin, umax, uadd_sat, isub_sat]);
        let (bits, components) =
            (self.choose(&[8, 16, 16, 16, 32, 64]), self.choose(&[2, 2, 3, 4]));
        let [(a, a_swizzle), (b, b_swizzle)] = [(); 2].map(|()| {
            let swizzle: String =
                (0..components).map(|_| self.choose(&['x', 'y', 'z', 'w'][..components])).collect();
            (self.pick_vector(bits, components), swizzle)
        });
        let result = self.vector(
            bits,
            components,
            a.uniform && b.uniform,
            format!("{op} {a}.{a_swizzle}, {b}.{b_swizzle}"),
        );
        self.keep_components(result, components);
    }

    pub(super) fn subgroup(&mut self) {
        let bits = self.any_size();
        let (value, condition) = (self.pick(bits), self.pick(1));
        let ops = ["iand", "ior", "ixor", "iadd", "imul", "imin", "imax", "umin", "umax"];
        let op = self.choose(&ops[..if bits == 1 { 3 } else { ops.len() }]);
        // Only outside all control flow is every lane there to be read.
        let (bits, uniform, text) = match self.rng.u8(..if self.depth == 0 { 14 } else { 9 }) {
            0 => (64, true, format!("@ballot ({condition})")),
            1 => (1, true, format!("@{} ({condition})", self.choose(&["vote_any", "vote_all"]))),
            2 => (1, false, "@elect".to_owned()),
            3 => (bits, true, format!("@read_first_invocation ({value})")),
            4 => (bits, true, format!("@reduce ({value}) (reduction_op={op}, cluster_size=0)")),
            5 => (
                bits,
                false,
                format!(
                    "@reduce ({value}) (reduction_op={op}, cluster_size={})",
                    2 << self.rng.u8(..5)
                ),
            ),
            6 => (bits, false, format!("@inclusive_scan ({value}) (reduction_op={op})")),
            7 => (bits, false, format!("@exclusive_scan ({value}) (reduction_op={op})")),
            8 => (
                32,
                false,
                format!(
                    "@{}",
                    self.choose(&[
                        "load_subgroup_invocation",
                        "load_subgroup_id",
                        "first_invocation"
                    ])
                ),
            ),
            9 => (
                bits,
                false,
                format!(
                    "@quad_swap_{} ({value})",
                    self.choose(&["horizontal", "vertical", "diagonal"])
                ),
            ),
            10 => (bits, false, format!("@quad_broadcast ({value}, {})", self.part_index(32, 8))),
            11 => (bits, true, format!("@read_invocation ({value}, {})", self.part_index(32, 1))),
            _ => {
                let (lane, size) =
                    (self.pick(32), self.define(32, true, "@load_subgroup_size".to_owned()));
                let last = self.with_constant("isub", size, 1);
                (
                    bits,
                    false,
                    format!("@shuffle ({value}, {})", self.alu("iand", 32, &[lane, last])),
                )
            }
        };
        let result = self.define(bits, uniform, text);
        self.scope.push(result);
    }
}
