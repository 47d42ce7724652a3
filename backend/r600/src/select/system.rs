//! System values: those that the hardware leaves in registers, and those that the driver keeps in
//! its buffers.

use ir_syntax::ir::Stage;
use ir_syntax::ops::Intrinsic::{self, *};
use smallvec::smallvec;

use super::build::{Binding, real};
use super::memory::{DRIVER_CONSTANTS, FOUR_FLOATS, FOUR_WORDS};
use super::{Call, Selection, Selector, Words};
use crate::isa::{Field, Op, sel, swizzle};
use crate::mir::{Alu, Lane, Operand, Order, Placing, Source, Work};

/// The layout of patches, followed by the parameters of the draw.
const DRAW_CONSTANTS: u32 = 16;

/// The register and the first channel.
fn place_in_registers(intrinsic: Intrinsic, stage: Stage) -> Option<(u32, usize)> {
    Some(match (intrinsic, stage) {
        (load_vertex_id | load_vertex_id_zero_base, Stage::Vertex) => (0, 0),
        (load_instance_id, Stage::Vertex) => (0, 3),
        (load_primitive_id, Stage::Vertex | Stage::Geometry) => (0, 2),
        (load_primitive_id | load_primitive_id_raw_r600, Stage::TessControl) => (0, 0),
        (load_primitive_id | load_primitive_id_raw_r600, Stage::TessEval) => (0, 3),
        (load_tess_coord_xy | load_tess_coord_r600, Stage::TessEval) => (0, 0),
        (load_tcs_rel_patch_id_r600, Stage::TessControl | Stage::Vertex) => (0, 1),
        (load_tcs_rel_patch_id_r600, Stage::TessEval) => (0, 2),
        (load_tcs_tess_factor_base_r600, Stage::TessControl) => (0, 3),
        (load_invocation_id, Stage::TessControl) => (0, 2),
        (load_invocation_id, Stage::Geometry) => (1, 3),
        (load_local_invocation_id, Stage::Compute | Stage::Kernel) => (0, 0),
        (load_workgroup_id, Stage::Compute | Stage::Kernel) => (1, 0),
        _ => return None,
    })
}

/// In bytes.
fn place_in_draw_constants(intrinsic: Intrinsic) -> Option<u32> {
    Some(match intrinsic {
        load_tcs_in_param_base_r600 => 0,
        load_tcs_out_param_base_r600 => 16,
        load_first_vertex => 32,
        load_base_instance => 36,
        load_base_vertex => 40,
        load_draw_id => 44,
        load_primitive_id_modulo_r600 => 48,
        _ => return None,
    })
}

impl Selector<'_> {
    pub(super) fn system_value(&mut self, call: &Call) -> Option<Selection> {
        if let Some((gpr, first)) = place_in_registers(call.intrinsic, self.nir.stage) {
            return Some(self.delivered_words(gpr, first, call.wanted.len()));
        }
        if let Some(offset) = place_in_draw_constants(call.intrinsic) {
            let mut read = self.buffer_read(Binding::fixed(DRAW_CONSTANTS), 0.into(), &FOUR_WORDS);
            read.instr[Field::Offset] = offset;
            return Some(Ok(self.fetch(read, 0, &call.wanted, Order::Free)));
        }
        match (call.intrinsic, self.nir.stage) {
            (shader_clock, _) => Some(self.clock()),
            (load_tess_coord, Stage::TessEval) => Some(self.tessellation_coordinate(call)),
            (_, Stage::Fragment) => self.pixel_value(call).map(Ok),
            (_, Stage::Compute | Stage::Kernel) => self.grid_value(call.intrinsic).map(Ok),
            _ => None,
        }
    }

    fn pixel_value(&mut self, call: &Call) -> Option<Words> {
        Some(match call.intrinsic {
            load_frag_coord => {
                let [x, y, z, w] =
                    [0, 1, 2, 3].map(|channel| self.delivered(self.interface.position, channel));
                smallvec![x, y, z, self.op(Op::RECIP_IEEE, &[w])]
            }
            load_front_face => self.front_face(),
            load_sample_id => smallvec![self.sample_id()],
            load_sample_pos => {
                let sample = self.sample_id();
                self.constants(Binding::fixed(DRIVER_CONSTANTS), sample, 0, &call.wanted)
            }
            // The hardware gives the coverage of the whole pixel.
            load_sample_mask_in if self.interface.is_per_sample => {
                let (mask, sample) = (self.delivered(self.interface.face, 2), self.sample_id());
                smallvec![self.then(Op::LSHL_INT, &[1.into(), sample], Op::AND_INT, &[mask])]
            }
            load_sample_mask_in => smallvec![self.delivered(self.interface.face, 2)],
            load_helper_invocation | is_helper_invocation => smallvec![self.is_helper()],
            _ => return None,
        })
    }

    fn sample_id(&mut self) -> Operand {
        self.delivered(self.interface.sample, 3)
    }

    pub(super) fn front_face(&mut self) -> Words {
        let face = self.delivered(self.interface.face, 0);
        smallvec![self.compare((Op::SETGT_DX10, face, real(0.0)))]
    }

    /// A fetch that only valid pixels run writes false over true.
    fn is_helper(&mut self) -> Operand {
        let truth = self.op(Op::MOV, &[u32::MAX.into()]);
        let mut read = self.buffer_read(Binding::fixed(DRIVER_CONSTANTS), truth, &FOUR_FLOATS);
        read.instr[Field::ValidPixels] = 1;
        read.results.extend(truth.temp().map(|temp| (temp, swizzle::ZERO)));
        self.push(Work::Fetch(Op::TEX, vec![read]), Order::Kept);
        truth
    }

    fn grid_value(&mut self, intrinsic: Intrinsic) -> Option<Words> {
        let from_driver = |row: u32| {
            [0, 1, 2].map(|axis| {
                Source::Constant { buffer: DRIVER_CONSTANTS, word: 4 * row + axis }.into()
            })
        };
        let size = self.nir.workgroup_size.map_or(from_driver(0), |size| size.map(Operand::from));
        let has_short_products = Op::MULADD_UINT24.exists(self.class);
        let mut ids = |gpr: u32| [0, 1, 2].map(|axis| self.delivered(gpr, axis));
        Some(match intrinsic {
            load_workgroup_size => size[..].into(),
            load_num_workgroups => from_driver(1)[..].into(),
            load_global_invocation_id => {
                let (local, group) = (ids(0), ids(1));
                let along = |axis: usize| {
                    self.then(
                        Op::MULLO_INT,
                        &[group[axis], size[axis]],
                        Op::ADD_INT,
                        &[local[axis]],
                    )
                };
                (0..3).map(along).collect()
            }
            load_local_invocation_index if has_short_products => {
                let [x, y, z] = ids(0);
                let row = self.op(Op::MULADD_UINT24, &[z, size[1], y]);
                smallvec![self.op(Op::MULADD_UINT24, &[row, size[0], x])]
            }
            _ => return None,
        })
    }

    /// The header counts triangles as 1.
    fn tessellation_coordinate(&mut self, call: &Call) -> Selection {
        let [u, v] = [0, 1].map(|channel| self.delivered(0, channel));
        let w = match self.shader.header_field("primitive_mode") {
            Some("1") => self.then(Op::ADD, &[real(1.0), u.negated()], Op::ADD, &[v.negated()]),
            None if call.wanted.get(2) == Some(&true) => {
                return Err(
                    "the third coordinate depends on `primitive_mode`, which the header lacks"
                        .into(),
                );
            }
            _ => 0.into(),
        };
        Ok(smallvec![u, v, w])
    }

    /// Both halves are read in one group, so that they belong together.
    fn clock(&mut self) -> Selection {
        self.needs_evergreen("clock")?;
        let halves = [0, 1].map(|channel| self.program.storage.temp(Some(channel)));
        let lanes =
            halves.into_iter().zip([sel::TIME_LOW, sel::TIME_HIGH]).map(|(half, number)| Lane {
                srcs: smallvec![Source::Special(number, 0).into()],
                dest: Some(half),
            });
        self.emit(Alu::new(Op::MOV, Placing::From(0), lanes.collect()), Order::Kept);
        Ok(halves.map(Operand::from)[..].into())
    }
}
