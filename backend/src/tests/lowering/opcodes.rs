//! Every opcode that is expanded, at every size, against the interpreter's result for the opcode
//! itself.

use std::fmt::Write;

use expect_test::expect;
use ir_syntax::ops::{AluOp, AluType, BaseType};
use nir::{AluShape, Lowering};
use world::float::{Rounding, decode, encode};
use world::{mask, signed};

use super::{for_chip, lowered, parse, reparse, run};

const LANES: usize = 128;
/// Each lane has a row for each source and one for the result.
const ROW: usize = 128;
const ROWS: usize = 5;

/// The arithmetic that is also done on 1-bit numbers.
const ONE_BIT: &[&str] = &[
    "iadd", "isub", "imul", "ineg", "iabs", "imin", "imax", "umin", "umax", "ilt", "ige", "ult",
    "uge", "u2u32", "i2i32", "i2f32", "u2f32",
];

struct Case {
    op: AluOp,
    /// The size of the types that the opcode leaves open.
    open_bits: u8,
    /// The second source, where it is not loaded.
    constant: Option<u64>,
}

impl Case {
    fn sized(&self, ty: AluType) -> AluType {
        AluType::new(ty.base, if ty.bits == 0 { self.open_bits } else { ty.bits })
    }

    fn inputs(&self) -> impl Iterator<Item = (AluType, u8)> {
        self.op.info().inputs.iter().map(|input| (self.sized(input.ty), input.size.max(1)))
    }

    fn output(&self) -> (AluType, u8) {
        (self.sized(self.op.info().output), self.op.info().output_size.max(1))
    }

    fn text(&self) -> String {
        let mut body = String::new();
        for (nth, (ty, count)) in self.inputs().enumerate() {
            let (bits, stored) = (ty.bits, ty.bits.max(8));
            writeln!(
                body,
                "32 %1{nth} = load_const ({:#010x})\n32 %2{nth} = iadd %2, %1{nth}",
                nth * ROW
            )
            .unwrap();
            writeln!(body, "{stored}x{count} %3{nth} = @load_ssbo (%3, %2{nth})").unwrap();
            match self.constant.filter(|_| nth == 1) {
                Some(number) => writeln!(body, "{bits} %4{nth} = load_const ({number:#x})"),
                None => writeln!(body, "{bits}x{count} %4{nth} = u2u{bits} %3{nth}"),
            }
            .unwrap();
        }
        let (ty, count) = self.output();
        let (bits, stored) = (ty.bits, ty.bits.max(8));
        let srcs: Vec<_> = (0..self.inputs().count()).map(|nth| format!("%4{nth}")).collect();
        format!(
            "shader: MESA_SHADER_COMPUTE\nworkgroup_size: {LANES}, 1, 1\ndecl_function main () (entrypoint)
            impl main {{\nblock b0:
            32 %0 = @load_local_invocation_index
            32 %1 = load_const ({:#010x})
            32 %2 = imul %0, %1
            32 %3 = load_const (0x00000000)
            {body}
            {bits}x{count} %50 = {} {}
            {stored}x{count} %51 = u2u{stored} %50
            32 %52 = load_const ({:#010x})
            32 %53 = iadd %2, %52
            @store_ssbo (%51, %3, %53) (wrmask={})\n}}",
            ROWS * ROW,
            self.op,
            srcs.join(", "),
            (ROWS - 1) * ROW,
            &"xyzw"[..count.into()],
        )
        .replace("x1 ", " ")
    }

    /// Sources for which NIR defines the result, and for which floats do not cancel.
    fn operand(&self, rng: &mut fastrand::Rng, nth: usize, ty: AluType, first: u64) -> u64 {
        use AluOp::*;
        let real = |number: f64| encode(number, ty.bits, Rounding::NearestEven);
        let half = u64::from(self.inputs().next().unwrap().0.bits / 2);
        match (self.op, nth, ty.base) {
            (bitfield_insert, 2 | 3, _) | (ubitfield_extract | ibitfield_extract, 1 | 2, _) => {
                rng.u64(..=half)
            }
            (extract_u8 | extract_i8 | insert_u8, 1, _) => rng.u64(..half / 4),
            (extract_u16 | extract_i16 | insert_u16, 1, _) => rng.u64(..(half / 8).max(1)),
            (udiv | umod | idiv | irem | imod, 1, _) => integer(rng, ty.bits).max(1),
            (ldexp, 1, _) => rng.i64(-5..5) as u64,
            (f2u64 | f2i64, ..) if ty.bits > 16 => real(
                (rng.f64() - if self.op == f2i64 { 0.5 } else { 0.0 })
                    * 2f64.powi(rng.i32(..1).rem_euclid(64)),
            ),
            (fdiv | frcp | fsqrt | frsq, ..) if ty.bits == 64 => {
                let special = [0.0, -0.0, f64::INFINITY, f64::NAN, -1.0, 5e-324, f64::MAX];
                special
                    .get(rng.usize(..28))
                    .map_or_else(|| rng.u64(..) >> 1, |number| number.to_bits())
            }
            (fmod | frem, _, _) => real(f64::from(rng.i32(-200..200) * 2 + 1) / [8.0, 16.0][nth]),
            (_, 1.., _) if rng.u8(..4) == 0 && self.inputs().next().unwrap().0 == ty => first,
            (_, _, BaseType::Float) => {
                let name = self.op.name();
                let is_positive = ["fdot", "fdph", "fsum", "fpow", "f2u", "flrp"]
                    .iter()
                    .any(|start| name.starts_with(start));
                real(f64::from(rng.i32(if is_positive { 1..200 } else { -200..200 })) / 64.0)
            }
            (_, _, BaseType::Bool) => u64::from(rng.bool()).wrapping_neg(),
            _ => integer(rng, ty.bits),
        }
    }

    fn buffer(&self) -> Vec<u8> {
        let mut rng = fastrand::Rng::with_seed(self.op as u64);
        let mut buffer = vec![0; LANES * ROWS * ROW];
        for lane in buffer.chunks_mut(ROWS * ROW) {
            let mut firsts = [0; 16];
            for (nth, ((ty, count), row)) in self.inputs().zip(lane.chunks_mut(ROW)).enumerate() {
                let bytes = usize::from(ty.bits.max(8) / 8);
                for (place, first) in row.chunks_mut(bytes).zip(&mut firsts).take(count.into()) {
                    let number = self.operand(&mut rng, nth, ty, *first);
                    *first = if nth == 0 { number } else { *first };
                    place.copy_from_slice(&number.to_le_bytes()[..bytes]);
                }
            }
        }
        buffer
    }

    fn agrees(&self, expected: u64, actual: u64) -> bool {
        use AluOp::*;
        let ty = self.output().0;
        if expected == actual || ty.base != BaseType::Float {
            return expected == actual;
        }
        let (x, y) = (decode(expected, ty.bits), decode(actual, ty.bits));
        let epsilon = 1.0 - decode(encode(1.0, ty.bits, Rounding::NearestEven) - 1, ty.bits);
        let tolerance = match self.op {
            frsq | fdiv | frcp | fsqrt if ty.bits == 64 => 2.0 * epsilon * x.abs() + 5e-324,
            ftanh | f16dot2_fadd | fsin | fcos | fsin_mdg | fcos_mdg | fsin_agx | fpow | flrp
            | fdiv | unpack_unorm_2x16 | unpack_unorm_4x8 | unpack_snorm_2x16
            | unpack_snorm_4x8 => 32.0 * epsilon * x.abs().max(1.0),
            _ => 0.0,
        };
        x.is_nan() && y.is_nan() || x == y || (x - y).abs() <= tolerance
    }

    /// `Ok(false)` if it cannot be lowered.
    fn check(&self, options: &Lowering) -> Result<bool, String> {
        let shader = parse(&self.text());
        let program = lowered(&shader, options);
        let buffer = self.buffer();
        let (true, Ok(expected)) = (program.unsupported.is_empty(), run(&shader, &buffer)) else {
            return Ok(program.unsupported.is_empty());
        };
        let actual = run(&reparse(&program), &buffer)
            .map_err(|error| format!("{} at {}: {error}", self.op, self.open_bits))?;
        let number =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        let bytes = usize::from(self.output().0.bits.max(8) / 8);
        let mut pairs =
            expected.chunks(bytes).map(number).zip(actual.chunks(bytes).map(number)).enumerate();
        let Some((place, (expected, actual))) =
            pairs.find(|&(_, (x, y))| x != y && !self.agrees(x, y))
        else {
            return Ok(true);
        };
        let lane = &buffer[place * bytes / (ROWS * ROW) * ROWS * ROW..];
        let srcs: Vec<_> = self
            .inputs()
            .zip(lane.chunks(ROW))
            .map(|((ty, _), row)| number(&row[..8]) & mask(ty.bits))
            .collect();
        Err(format!(
            "{} at {} of {srcs:x?} {:x?}: {actual:#x} for {expected:#x}",
            self.op, self.open_bits, self.constant
        ))
    }
}

/// Numbers of every magnitude, and those at the edges.
fn integer(rng: &mut fastrand::Rng, bits: u8) -> u64 {
    let edges = [0, 1, u64::MAX, mask(bits) >> 1, 1 << (bits - 1)];
    let random = signed(rng.u64(..), rng.u8(1..=bits)) as u64;
    edges.get(rng.usize(..20)).copied().unwrap_or(random) & mask(bits)
}

fn cases(op: AluOp) -> Vec<Case> {
    let info = op.info();
    let open =
        info.inputs.iter().map(|input| input.ty).chain([info.output]).filter(|ty| ty.bits == 0);
    let sizes: &[u8] = match open.map(|ty| ty.base == BaseType::Float).max() {
        None => &[32],
        Some(true) => &[16, 32, 64],
        Some(false) if op.name().contains("_u16") || op.name().contains("_i16") => &[16, 32, 64],
        Some(false) if op.name().starts_with("b2") || ONE_BIT.contains(&op.name()) => {
            &[1, 8, 16, 32, 64]
        }
        Some(false) => &[8, 16, 32, 64],
    };
    sizes.iter().map(|&open_bits| Case { op, open_bits, constant: None }).collect()
}

#[test]
fn expansions_compute_what_their_opcodes_do() {
    let (old, new) = (for_chip("gfx601"), for_chip("gfx1030"));
    let (mut wrong, mut unsupported) = (Vec::new(), Vec::new());
    let is_tested = |op: &&AluOp| {
        op.info().inputs.len() < ROWS && op.info().output_size <= 4 && !nir::is_move(**op)
    };
    for case in AluOp::ALL.iter().filter(is_tested).flat_map(|&op| cases(op)) {
        let shape = AluShape {
            op: case.op,
            bits: case.output().0.bits,
            source_bits: case.inputs().next().unwrap().0.bits,
            last_source_is_constant: false,
        };
        let chips = if shape.has_float16() { &[old, new][..] } else { &[old] };
        for options in chips.iter().filter(|options| !(options.takes)(options, shape)) {
            match case.check(options) {
                Ok(true) => {}
                Ok(false) => unsupported.push(case.op.name()),
                Err(difference) => wrong.push(difference),
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    let vendors = ["_agx", "_dxil", "_etna", "_intel", "_nv", "_pan", "_pco", "_v3d", "_vc4"];
    unsupported.retain(|name| !vendors.iter().any(|vendor| name.ends_with(vendor)));
    unsupported.dedup();
    expect![[r#"
        bfdot2 bfdot2_bfadd bfdot2_fadd bfdot3 bfdot4
        bfdot5 bfdot8 bfdot16 bffma bfmul
        e4m3fn2f e4m3fn_dot4_fadd e4m3fn_e5m2_dot4_fadd e5m2_dot4_fadd e5m22f
        fcos fcos_normalized_2_pi fexp2 flog2 fmul_rtz
        fpow fsin fsin_normalized_2_pi ftanh interleave
        sad_u8x4 uadd64_32 umad64_32 umax_4x8 umin_4x8
        umul_unorm_4x8 usadd_4x8 ussub_4x8 f2bf f2e4m3fn
        f2e4m3fn_sat f2e4m3fn_satfn f2e5m2 f2e5m2_sat fcos_amd
        fcos_mdg fsin_amd fsin_mdg
    "#]]
    .assert_eq(&unsupported.chunks(5).map(|names| names.join(" ") + "\n").collect::<String>());
}

#[test]
fn division_by_constants_is_exact() {
    let options = for_chip("gfx1030");
    for op in [AluOp::udiv, AluOp::umod, AluOp::idiv, AluOp::imod] {
        for open_bits in [16, 32, 64] {
            for divisor in [
                1,
                2,
                3,
                7,
                10,
                14,
                641,
                4096,
                u64::MAX,
                u64::MAX - 6,
                mask(open_bits) >> 1,
                1 << (open_bits - 1),
            ] {
                let case = Case { op, open_bits, constant: Some(divisor & mask(open_bits)) };
                assert_eq!(case.check(&options), Ok(true));
            }
        }
    }
}
