//! A fragment's attributes. Each has three parameters, and is `P0 + i * P10 + j * P20`.

use world::float::{self, Rounding};
use world::{Kind, World, device, lanes_of, mask};

use super::Result;
use super::wave::{MAX_LANES, Wave};
use crate::{Format, Inst, Op};

pub(super) fn is_interpolation(op: Op) -> bool {
    op == Op::lds_param_load || op.name().starts_with("v_interp_")
}

/// One of the two multiply-adds.
struct Step {
    factors: [f64; 2],
    addend: f64,
}

impl Wave {
    pub(super) fn interpolate(&mut self, inst: &Inst, world: &dyn World) -> Result<()> {
        let (fields, exec, dest) = (&inst.fields, self.exec(), inst.defs[0]);
        let mut by_quad = [[0; 3]; MAX_LANES / 4];
        for (quad, parameters) in by_quad.iter_mut().enumerate() {
            let is_read = inst.op.family() != Format::Vinterp && exec >> (quad * 4) & 0xf != 0;
            for (parameter, which) in parameters.iter_mut().zip(0..).filter(|_| is_read) {
                let place = device::attribute(quad * 4, fields.attribute, fields.channel, which);
                *parameter = world.read(&place, Kind::Float, 32)?.bits;
            }
        }
        let parameter = |lane: usize, which: usize| by_quad[lane / 4][which];
        let results: Vec<(usize, u64)> = match inst.op {
            // It fills every quad that has an active lane.
            Op::lds_param_load => (0..self.lanes())
                .filter(|lane| exec >> (lane & !3) & 0xf != 0)
                .map(|lane| (lane, if lane % 4 < 3 { parameter(lane, lane % 4) } else { 0 }))
                .collect(),
            Op::v_interp_mov_f32 => {
                let which = (self.number(inst.srcs[0], 0) as usize + 1) % 3;
                lanes_of(exec).map(|lane| (lane, parameter(lane, which))).collect()
            }
            op => {
                let step = |lane| match op.family() {
                    Format::Vinterp => self.step_in_registers(inst, lane),
                    _ => self.step_from_lds(inst, lane, |which| parameter(lane, which)),
                };
                lanes_of(exec).map(|lane| (lane, self.finish(inst, lane, step(lane)))).collect()
            }
        };
        results.into_iter().for_each(|(lane, value)| self.write(dest, lane, value.into()));
        Ok(())
    }

    /// Source `index` with its modifiers.
    fn real_source(&self, inst: &Inst, index: usize, lane: usize) -> f64 {
        let (ty, fields) = (inst.src_type(index), &inst.fields);
        let is_set = |bits: u8| bits >> index & 1 == 1;
        let raw = self.read(inst.srcs[index], ty, lane);
        let value = match ty.is_16bit() {
            true => half(raw, is_set(fields.opsel) || fields.high),
            false => float::decode(raw, 32),
        };
        let value = if is_set(fields.abs) { value.abs() } else { value };
        if is_set(fields.neg) { -value } else { value }
    }

    fn step_from_lds(&self, inst: &Inst, lane: usize, parameter: impl Fn(usize) -> u64) -> Step {
        let real = |which| match inst.op.name().ends_with("f16") {
            true => half(parameter(which), inst.fields.high),
            false => float::decode(parameter(which), 32),
        };
        let is_second = inst.op.name().starts_with("v_interp_p2");
        Step {
            factors: [real(1 + usize::from(is_second)), self.real_source(inst, 0, lane)],
            addend: if inst.srcs.len() > 1 { self.real_source(inst, 1, lane) } else { real(0) },
        }
    }

    /// The parameters are in the first three lanes of the quad.
    fn step_in_registers(&self, inst: &Inst, lane: usize) -> Step {
        let (quad, is_second) = (lane & !3, inst.op.name().starts_with("v_interp_p2"));
        let slope = self.real_source(inst, 0, quad + 1 + usize::from(is_second));
        Step {
            factors: [slope, self.real_source(inst, 1, lane)],
            addend: self.real_source(inst, 2, if is_second { lane } else { quad }),
        }
    }

    /// The destination register after the step.
    fn finish(&self, inst: &Inst, lane: usize, Step { factors: [a, b], addend }: Step) -> u64 {
        let bits = if inst.op.def_types()[0].is_16bit() { 16 } else { 32 };
        let truncates = inst.op.name().contains("_rtz_");
        let rounding = if truncates { Rounding::TowardZero } else { self.mode.rounding(bits) };
        let sum = float::fused(a, b, addend, bits, rounding);
        let value = self.mode.finish(sum, bits, None, &inst.fields);
        let old = u64::from(self.dword(inst.defs[0], 0, lane));
        match inst.op {
            _ if bits == 32 => value,
            Op::v_interp_p2_legacy_f16 => value,
            _ if inst.fields.opsel & 8 != 0 => value << 16 | old & mask(16),
            _ => old & !mask(16) | value,
        }
    }
}

fn half(word: u64, is_high: bool) -> f64 {
    float::decode(if is_high { word >> 16 } else { word }, 16)
}
