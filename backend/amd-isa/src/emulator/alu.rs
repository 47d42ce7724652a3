//! One lane of an ALU instruction, scalar or vector: from the bits of its operands to those of its
//! result.

use world::float::{self, Rounding};
use world::{mask, signed};

use super::{Products, operations};
use crate::name::{Class, Name, Type};
use crate::{Chip, Fields, Op, OperandType};

/// The low byte of the `MODE` register: rounding, then denormals, each for 32 bits and for the
/// other sizes.
#[derive(Clone, Copy)]
pub(super) struct Mode(pub(super) u32);

impl Mode {
    fn field(self, first: u32, bits: u8) -> u32 {
        self.0 >> (first + if bits == 32 { 0 } else { 2 }) & 3
    }

    pub(super) fn rounding(self, bits: u8) -> Rounding {
        [Rounding::NearestEven, Rounding::Up, Rounding::Down, Rounding::TowardZero]
            [self.field(0, bits) as usize]
    }

    fn reads_denormals(self, bits: u8) -> bool {
        self.field(4, bits) & 1 != 0
    }

    pub(super) fn writes_denormals(self, bits: u8) -> bool {
        self.field(4, bits) & 2 != 0
    }

    /// Applies the output modifiers. The hardware ignores `omod` while it keeps denormals.
    pub(super) fn finish(
        self,
        mut value: u64,
        bits: u8,
        denormals: Option<bool>,
        fields: &Fields,
    ) -> u64 {
        let change = |value, how: &dyn Fn(f64) -> f64| {
            float::encode(how(float::decode(value, bits)), bits, self.rounding(bits))
        };
        if fields.omod != 0 && !self.writes_denormals(bits) {
            value = change(value, &|real| {
                real * [1.0, 2.0, 4.0, 0.5][usize::from(fields.omod & 3)] + 0.0
            });
        }
        if fields.clamp {
            value = change(value, &float::saturate);
        }
        if denormals.unwrap_or(self.writes_denormals(bits)) {
            value
        } else {
            float::flush(value, bits)
        }
    }
}

/// The operands of one lane, in each of the ways that an operation may want them.
pub(super) struct Lane {
    pub(super) raw: [u64; 3],
    pub(super) a: i128,
    pub(super) b: i128,
    pub(super) c: i128,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) z: f64,
    /// `scc`, or this lane's bit of a mask operand.
    pub(super) flag: bool,
    pub(super) index: usize,
    pub(super) source: Type,
    pub(super) result: Type,
    pub(super) rounding: Rounding,
    pub(super) mode: Mode,
    /// The `neg` bits, with which a mixed dot product says which operands are signed.
    pub(super) neg: u8,
}

#[derive(Clone, Copy)]
pub(super) enum Operation {
    /// The result before it is cut to size, so that carries and saturation follow from it.
    Integer(fn(&Lane) -> i128),
    /// A float that is yet to be rounded.
    Real(fn(&Lane) -> f64),
    /// The bits of a float.
    Rounded(fn(&Lane) -> u64),
    /// Holds if its bit for the outcome is set: less, equal, greater, unordered.
    Compare(u8),
}

#[derive(Clone, Copy)]
pub(super) struct Alu {
    operation: Operation,
    operands: [Type; 3],
    source: Type,
    result: Type,
    /// The size of the destination, or of each half of a packed one.
    pub(super) dest_bits: u8,
    /// Set where the opcode ignores the mode: whether it keeps denormals.
    denormals: Option<bool>,
    /// The size at which a fused multiply-add would round its product, were it not fused.
    fused_bits: Option<u8>,
}

impl Alu {
    pub(super) fn new(op: Op, types: impl Fn(usize) -> OperandType, chip: Chip) -> Option<Alu> {
        let name = Name::of(op);
        let is_packed = op.name().starts_with("v_pk_");
        let bits = |ty: OperandType| {
            if is_packed {
                16
            } else {
                ty.bits().map_or(name.source.bits, |bits| bits.min(64) as u8)
            }
        };
        let operands = std::array::from_fn(|index| {
            let ty = types(index);
            match name.source.class {
                _ if ty.is_float() && (is_packed || !ty.is_packed()) => {
                    Type { class: Class::Float, bits: bits(ty) }
                }
                Class::Float => Type { class: Class::Signed, bits: bits(ty) },
                class if index < 2 => Type { class, bits: bits(ty).min(name.source.bits) },
                class => Type { class, bits: bits(ty) },
            }
        });
        let stem = match op.name() {
            _ if op.is_mix() && !chip.fma_mix => "mad_mix",
            full if full.starts_with("s_bfe") => "scalar_bfe",
            _ => &name.stem,
        };
        let denormals = match stem {
            "mad" | "mac" | "madak" | "madmk" | "mad_legacy" | "mac_legacy" => Some(false),
            "min" | "max" | "min3" | "max3" | "med3" if !chip.gfx.has_min_max_denorm_modes() => {
                Some(true)
            }
            _ => None,
        };
        Some(Alu {
            operation: operations::find(stem, &name, chip.gfx)?,
            operands,
            source: name.source,
            result: name.result,
            dest_bits: op.def_types().first().map_or(32, |&ty| bits(ty)),
            denormals,
            fused_bits: stem.starts_with("fma").then_some(if op.is_mix() {
                32
            } else {
                name.result.bits
            }),
        })
    }

    /// The result, and a flag: the outcome of a comparison, or whether an integer did not fit.
    pub(super) fn apply(
        &self,
        raw: [u64; 3],
        flag: bool,
        index: usize,
        mode: Mode,
        fields: &Fields,
        rounded_products: Option<&Products>,
    ) -> (u64, bool) {
        let read = |source: usize| self.operand(raw[source], self.operands[source], mode);
        let ((a, mut x), (b, mut y), (c, z)) = (read(0), read(1), read(2));
        if let Some((products, bits)) = rounded_products.zip(self.fused_bits) {
            let product = float::decode(float::multiply(x, y, bits, mode.rounding(bits)), bits);
            if product != 0.0 && products.contains(&product.abs().to_bits()) {
                (x, y) = (product, 1.0);
            }
        }
        let (source, result, rounding) =
            (self.source, self.result, mode.rounding(self.result.bits));
        let lane = Lane {
            raw,
            a,
            b,
            c,
            x,
            y,
            z,
            flag,
            index,
            source,
            result,
            rounding,
            mode,
            neg: fields.neg,
        };
        let finish = |value| (mode.finish(value, result.bits, self.denormals, fields), false);
        match self.operation {
            Operation::Integer(operation) => {
                let exact = operation(&lane);
                let fitted = saturate(exact, Type { bits: self.dest_bits, ..result });
                (
                    (if fields.clamp { fitted } else { exact }) as u64 & mask(self.dest_bits),
                    fitted != exact,
                )
            }
            Operation::Real(operation) => {
                finish(float::encode(operation(&lane), result.bits, rounding))
            }
            Operation::Rounded(operation) => finish(operation(&lane)),
            Operation::Compare(outcomes) => {
                let order =
                    if source.class == Class::Float { x.partial_cmp(&y) } else { Some(a.cmp(&b)) };
                let holds = outcomes >> order.map_or(3, |order| order as i8 + 1) & 1 == 1;
                (holds.into(), holds)
            }
        }
    }

    fn operand(&self, raw: u64, Type { class, bits }: Type, mode: Mode) -> (i128, f64) {
        match class {
            Class::Unsigned => ((raw & mask(bits)).into(), 0.0),
            Class::Signed => (signed(raw, bits).into(), 0.0),
            Class::Float if self.denormals.unwrap_or(mode.reads_denormals(bits)) => {
                (0, float::decode(raw, bits))
            }
            Class::Float => (0, float::decode(float::flush(raw, bits), bits)),
        }
    }
}

pub(super) fn saturate(value: i128, ty: Type) -> i128 {
    let largest = i128::from(mask(ty.bits));
    if ty.class == Class::Signed {
        value.clamp(-largest / 2 - 1, largest / 2)
    } else {
        value.clamp(0, largest)
    }
}
