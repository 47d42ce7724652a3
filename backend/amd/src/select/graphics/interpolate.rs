//! Fragment shader inputs and screen-space derivatives.

use amd_isa::{Dpp, Fields, Op};
use ir_syntax::ops::{AluOp, Intrinsic};
use nir::{Indices, Instr, InterpMode, Src, Value};

use crate::abi::{Input, Table};
use crate::mir::{Class, Operand};
use crate::select::emit::{float, int};
use crate::select::values::{Held, Part};
use crate::select::{Selected, Selector};

/// The ring that holds the position of each sample.
const SAMPLE_POSITIONS: u32 = 3;

impl Selector<'_> {
    /// Where dword `dword` of an input is among the attributes.
    fn attribute(&mut self, indices: &Indices, offset: Src, dword: u8) -> Selected<Fields> {
        let slot = self
            .constant_of(offset)
            .ok_or("a fragment shader cannot index its inputs by a variable")?;
        let position = u32::from(indices.component) + u32::from(dword);
        let base = (indices.base as u32).wrapping_add(slot as u32).wrapping_add(position / 4);
        let attribute = self
            .survey
            .attribute(base)
            .ok_or("a fragment shader can read only 32 slots of inputs")?;
        self.program.interface.attributes.push((base, attribute));
        Ok(Fields { attribute, channel: (position % 4) as u8, ..Fields::default() })
    }

    fn primitive_mask(&mut self) -> Operand {
        self.input(Input::PrimitiveMask, Class::S1)
    }

    /// From GFX11 an attribute is loaded into the lanes of each quad, one vertex to a lane.
    fn load_attribute(&mut self, at: Fields) -> Selected<Operand> {
        let mask = self.primitive_mask();
        if self.has_whole_quads() {
            return Ok(self.op_with(Op::lds_param_load, &[mask], at));
        }
        self.load_attribute_for_whole_quads(mask, at)
    }

    pub(super) fn interpolate(&mut self, indices: &Indices, srcs: &[Src], dest: Value) -> Selected {
        let info = self.nir[dest];
        let [i, j] =
            [0, 1].map(|weight| self.vgpr(self.part(srcs[0].value.channel(weight)).operand));
        let mut parts = Held::new();
        for component in 0..info.components {
            let at = self.attribute(indices, srcs[1], component)?;
            parts.push(match (self.gfx.has_lds_param_load(), info.bits) {
                (_, 64) => return Err("a 64-bit input cannot be interpolated".into()),
                (true, bits) => {
                    self.interpolate_in_registers(at, [i, j], bits, indices.high_16bits)?.into()
                }
                (false, bits) => {
                    self.interpolate_from_lds(at, [i, j], bits, indices.high_16bits).into()
                }
            });
        }
        self.define_parts(dest, parts);
        Ok(())
    }

    fn interpolate_from_lds(
        &mut self,
        at: Fields,
        [i, j]: [Operand; 2],
        bits: u8,
        high: bool,
    ) -> Operand {
        let mask = self.primitive_mask();
        let is_native_half = bits == 16 && self.gfx.has_16bit_insts();
        let (first, second) = match (is_native_half, self.machine.has(Op::v_interp_p2_f16)) {
            (false, _) => (Op::v_interp_p1_f32, Op::v_interp_p2_f32),
            (true, false) => (Op::v_interp_p1ll_f16, Op::v_interp_p2_legacy_f16),
            (true, true) => (Op::v_interp_p1ll_f16, Op::v_interp_p2_f16),
        };
        let at = Fields { high: high && is_native_half, ..at };
        let partial = self.op_with(first, &[i, mask], at);
        let result = self.op_with(second, &[j, partial, mask], at);
        if is_native_half { result } else { self.resize_float(result, 32, bits, false) }
    }

    fn interpolate_in_registers(
        &mut self,
        at: Fields,
        [i, j]: [Operand; 2],
        bits: u8,
        high: bool,
    ) -> Selected<Operand> {
        let vertices = self.load_attribute(at)?;
        let (first, second) = match bits {
            16 => (Op::v_interp_p10_f16_f32_inreg, Op::v_interp_p2_f16_f32_inreg),
            _ => (Op::v_interp_p10_f32_inreg, Op::v_interp_p2_f32_inreg),
        };
        let halves = |opsel: u8| Fields {
            opsel: if high && bits == 16 { opsel } else { 0 },
            ..Fields::default()
        };
        let partial = self.op_with(first, &[vertices, i, vertices], halves(0b101));
        self.last().traits.cross_lane = true;
        let result = self.op_with(second, &[vertices, j, partial], halves(0b001));
        self.last().traits.cross_lane = true;
        Ok(result)
    }

    /// An input as one vertex of the primitive has it.
    pub(super) fn flat_input(
        &mut self,
        indices: &Indices,
        vertex: u8,
        offset: Src,
        dest: Value,
    ) -> Selected {
        let info = self.nir[dest];
        let size = info.bits.div_ceil(32);
        let mut parts = Held::new();
        for component in 0..info.components {
            let mut dwords = Vec::new();
            for dword in 0..size {
                let at = self.attribute(indices, offset, component * size + dword)?;
                dwords.push(if self.gfx.has_lds_param_load() {
                    let vertices = self.load_attribute(at)?;
                    self.permute(vertices, Dpp::quad_perm([vertex; 4]))
                } else {
                    let mask = self.primitive_mask();
                    self.op_with(
                        Op::v_interp_mov_f32,
                        &[int((u32::from(vertex) + 2) % 3), mask],
                        at,
                    )
                });
            }
            parts.push(Part {
                byte: if indices.high_16bits && info.bits == 16 { 2 } else { 0 },
                ..self.join(&dwords).into()
            });
        }
        self.define_parts(dest, parts);
        Ok(())
    }

    pub(super) fn barycentric(
        &mut self,
        intrinsic: Intrinsic,
        indices: &Indices,
        instr: &Instr,
        dest: Value,
    ) -> Selected {
        let is_linear = indices.interp_mode == InterpMode::NoPerspective;
        let Some(source) = instr.srcs.first() else {
            self.define_input(dest, Input::Barycentric(intrinsic, is_linear), true);
            return Ok(());
        };
        let offset = match intrinsic {
            Intrinsic::load_barycentric_at_sample => {
                let position = self.sample_position(*source)?;
                self.halves(position).map(|axis| self.op(Op::v_add_f32, &[axis, float(-0.5)]))
            }
            _ => [0, 1].map(|axis| {
                let step = self.scalar(source.value.channel(axis));
                self.resize_float(step, self.nir[source.value].bits, 32, false)
            }),
        };
        let centre =
            self.input(Input::Barycentric(Intrinsic::load_barycentric_pixel, is_linear), Class::V2);
        let weights = self.halves(centre).map(|weight| {
            [Intrinsic::ddx, Intrinsic::ddy].into_iter().zip(offset).fold(
                weight,
                |sum, (direction, step)| {
                    let slope = self.derivative(direction, weight, 32);
                    self.op(Op::v_fma_f32, &[slope, step, sum])
                },
            )
        });
        self.define_parts(dest, weights.into_iter().map(Part::from).collect());
        Ok(())
    }

    pub(super) fn sample_position(&mut self, sample: Src) -> Selected<Operand> {
        let (table, sample) = (
            self.binding(Input::Table(Table::Rings), SAMPLE_POSITIONS, int(0), 0, 4),
            self.scalar(sample),
        );
        self.fetch_element(table, sample, 2)
    }

    /// Each lane subtracts the lane that the difference starts from, then takes the result of the
    /// lane where it ends.
    pub(super) fn derivative(&mut self, direction: Intrinsic, value: Operand, bits: u8) -> Operand {
        if !value.is_vgpr() {
            return Operand::constant(0, value.dwords());
        }
        let (from, to) = match direction {
            Intrinsic::ddx_fine => ([0, 0, 2, 2], [1, 1, 3, 3]),
            Intrinsic::ddy_fine => ([0, 1, 0, 1], [2, 3, 2, 3]),
            Intrinsic::ddx | Intrinsic::ddx_coarse => ([0; 4], [1; 4]),
            _ => ([0; 4], [2; 4]),
        };
        let start = self.each_dword(value, |this, dword| this.permute(dword, Dpp::quad_perm(from)));
        let difference = match self.float_operation(AluOp::fsub, bits, &[value, start]) {
            Some(difference) => difference,
            None => self.op_with(
                Op::v_add_f64,
                &[value, start],
                Fields { neg: 0b10, ..Fields::default() },
            ),
        };
        self.each_dword(difference, |this, dword| this.permute(dword, Dpp::quad_perm(to)))
    }
}
