//! Random float operations. Those without flags are kept away from NaNs, denormals and the sign of
//! zero.

use ir_syntax::ops::AluOp::{self, *};
use nir::eval::edges::{STRICT, edge_float};
use world::float::{self, Rounding};
use world::mask;

use super::generator::{Generator, INTEGER_SIZES, Value};

impl Generator {
    pub(super) fn floats(&mut self) {
        match self.rng.u8(..8) {
            0 => self.approximation(),
            5.. => self.strict_steps(),
            1 | 2 => self.rounded_once(),
            _ => self.small_floats(),
        }
    }

    fn real(&mut self, bits: u8, value: f64) -> Value {
        self.constant(bits, float::encode(value, bits, Rounding::NearestEven))
    }

    /// A multiple of 1/4 from -4 to 4, so that a product and a sum are exact even at 16 bits.
    fn small_float(&mut self, bits: u8) -> Value {
        if self.rng.u8(..4) == 0 {
            let value = self.choose(&[0.0, 0.5, 1.0, -1.0, 2.0, 4.0, 0.25, -2.75, 3.0]);
            return self.real(bits, value);
        }
        let (natural, size) = (self.pick_masked(31), self.choose(&INTEGER_SIZES));
        let centred = self.with_constant("isub", natural, 16);
        let integer =
            if size == 32 { centred } else { self.alu(&format!("i2i{size}"), size, &[centred]) };
        let (whole, quarter) =
            (self.alu(&format!("i2f{bits}"), bits, &[integer]), self.real(bits, 0.25));
        let value = self.alu("fmul", bits, &[whole, quarter]);
        self.maybe_unary(value)
    }

    fn maybe_unary(&mut self, value: Value) -> Value {
        let op = self.choose(&[
            fneg,
            fneg,
            fabs,
            fabs,
            fsat,
            fsat,
            ffloor,
            fceil,
            ftrunc,
            fround_even,
            ffract,
            fsign,
        ]);
        if self.rng.bool() { self.alu(op.name(), value.bits, &[value]) } else { value }
    }

    fn small_floats(&mut self) {
        let [bits, other_bits] = [(); 2].map(|()| self.choose(&[16, 32, 32, 64]));
        let op = self.choose(&[fadd, fsub, fmul, ffma, fmin, fmax]);
        let sources: Vec<_> = op.info().inputs.iter().map(|_| self.small_float(bits)).collect();
        let mut value = self.alu(op.name(), bits, &sources);
        if self.rng.bool() {
            let (op, other) = (self.choose(&[fadd, fsub, fmin, fmax]), self.small_float(bits));
            value = self.alu(op.name(), bits, &[value, other]);
        }
        value = self.maybe_unary(value);
        if other_bits != bits {
            value = self.alu(&format!("f2f{other_bits}"), other_bits, &[value]);
        }
        let result = if self.rng.u8(..3) == 0 {
            let (op, other) = (self.choose(&[flt, fge, feq, fneu]), self.small_float(other_bits));
            self.alu(op.name(), 1, &[value, other])
        } else {
            let (factor, size) = (self.real(other_bits, 16.0), self.choose(&[16, 32, 32, 64]));
            let scaled = self.alu("fmul", other_bits, &[value, factor]);
            self.alu(&format!("f2i{size}"), size, &[scaled])
        };
        self.scope.push(result);
    }

    /// Any sign and significand, with a moderate exponent.
    fn any_float(&mut self, bits: u8) -> Value {
        let (fraction_bits, exponent_bits, least) = match bits {
            16 => (10, 3, 0.125),
            32 => (23, 5, 1.0 / 64.0),
            _ => (52, 6, 1.0 / 16.0),
        };
        let pattern = self.pick(bits);
        let kept = self.with_constant(
            "iand",
            pattern,
            float::sign_bit(bits) | mask(fraction_bits + exponent_bits),
        );
        self.with_constant("iadd", kept, float::encode(least, bits, Rounding::NearestEven))
    }

    /// One operation that has to round correctly, on operands that make it round.
    fn rounded_once(&mut self) {
        let bits = self.choose(&[16, 32, 64]);
        let (a, b) = (self.any_float(bits), self.any_float(bits));
        let (binary, unary) = (
            self.choose(&[fadd, fsub, fmul]),
            self.choose(&[ffloor, fceil, ftrunc, fround_even, frexp_sig]),
        );
        let value = match (self.rng.u8(..5), bits) {
            (0, _) => {
                let (size, kind) = (self.choose(&INTEGER_SIZES), self.choose(&["i", "u"]));
                let integer = self.pick(size);
                self.alu(&format!("{kind}2f{bits}"), bits, &[integer])
            }
            (1, _) => {
                let (size, magnitude) = (
                    if bits == 64 { 64 } else { self.choose(&[32, 64]) },
                    self.alu("fabs", bits, &[a]),
                );
                let (kind, source) = self.choose(&[("i", a), ("u", magnitude)]);
                let integer = self.alu(&format!("f2{kind}{size}"), size, &[source]);
                return self.scope.push(integer);
            }
            (2, 32) => {
                let op = self.choose(&["f2f16_rtne", "f2f16_rtz"]);
                self.alu(op, 16, &[a])
            }
            (2, 64) => self.alu("f2f32", 32, &[a]),
            (3, _) => self.alu(unary.name(), bits, &[a]),
            _ => self.alu(binary.name(), bits, &[a, b]),
        };
        let zero = self.constant(value.bits, 0);
        let is_zero = self.alu("feq", 1, &[value, zero]);
        let result = self.alu("bcsel", value.bits, &[is_zero, zero, value]);
        self.scope.push(result);
    }

    fn strictly(&mut self, op: AluOp, bits: u8, sources: &[Value]) -> Value {
        let value = self.alu(op.name(), bits, sources);
        self.lines.last_mut().expect("a line was just written").push_str(STRICT);
        value
    }

    /// One of four edges, by two bits of a value in scope.
    fn any_edge(&mut self, bits: u8) -> Value {
        let [a, b, c, d] = [(); 4].map(|()| {
            let edge = edge_float(&mut self.rng, bits);
            self.constant(bits, edge)
        });
        let [first, second] = [(); 2].map(|()| self.pick(1));
        let [low, high] =
            [[a, b], [c, d]].map(|[yes, no]| self.alu("bcsel", bits, &[first, yes, no]));
        self.alu("bcsel", bits, &[second, low, high])
    }

    /// Steps that the optimiser would like to merge, on special values, with every bit of each
    /// result defined.
    fn strict_steps(&mut self) {
        // Unless the header says what becomes of 32-bit denormals, they may be flushed or not.
        let sizes: &[u8] = if self.float_mode == 0 { &[16, 64] } else { &[16, 32, 32, 32, 64] };
        let bits = self.choose(sizes);
        let mut value = self.any_edge(bits);
        for _ in 0..self.rng.u8(1..5) {
            let op = self.choose(&[
                fadd,
                fsub,
                fmul,
                fmul,
                ffma,
                fmin,
                fmax,
                fmin,
                fmax,
                fsat,
                fsign,
                fround_even,
            ]);
            let mut sources = vec![value];
            for _ in 1..op.info().inputs.len() {
                let constant = self.choose(&[0.0, -0.0, 0.5, 1.0, -1.0, 2.0]);
                sources.push(if self.rng.bool() {
                    self.real(bits, constant)
                } else {
                    self.any_edge(bits)
                });
            }
            self.rng.shuffle(&mut sources);
            value = self.strictly(op, bits, &sources);
            if let Some(sign) = self.choose(&[None, None, Some(fneg), Some(fabs)]) {
                value = self.strictly(sign, bits, &[value]);
            }
        }
        let size = self.choose(sizes);
        if size != bits {
            value = self.strictly([f2f16, f2f32, f2f64][usize::from(size / 32)], size, &[value]);
        }
        // Any NaN is as good as another.
        let (is_nan, mark) =
            (self.strictly(fneu, 1, &[value, value]), self.constant(size, u64::MAX));
        let result = self.alu("bcsel", size, &[is_nan, mark, value]);
        self.scope.push(result);
    }

    /// An operation whose result only has to be close. Nothing else uses it.
    fn approximation(&mut self) {
        let (bits, ops) = (
            self.choose(&[16, 32, 32, 64]),
            [fdiv, frcp, frsq, fsqrt, flrp, fexp2, flog2, fpow, fsin, fcos],
        );
        let op = self.choose(&ops[..if bits == 64 { 5 } else { ops.len() }]);
        let positive = |_| {
            let (any, least) = (self.small_float(bits), self.real(bits, 0.25));
            let magnitude = self.alu("fabs", bits, &[any]);
            self.alu("fmax", bits, &[magnitude, least])
        };
        let sources: Vec<_> = op.info().inputs.iter().map(positive).collect();
        let value = self.alu(op.name(), bits, &sources);
        let single = if bits == 32 { value } else { self.alu("f2f32", 32, &[value]) };
        self.observe_approximately(single);
    }
}
