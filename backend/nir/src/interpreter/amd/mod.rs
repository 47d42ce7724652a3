//! NIR that is about to become code for GCN or RDNA, run as that code will be: with arguments,
//! descriptors, attributes and exports.

mod arguments;
mod images;
mod inputs;
mod memory;
mod outputs;
mod rays;
mod roles;

use std::cell::RefCell;

use ir_syntax::ir::InstrId;
use ir_syntax::ops::{BaseType, Fact, IndexKind, Intrinsic, Memory};
use rustc_hash::FxHashMap;
use world::device::{Footprint, MatrixLayout};
use world::{Datum, Location, Place, float, lanes_of, mask};

use super::operands::Shape;
use super::{Call, Prepared, Result, Subgroup, Workgroup};
use crate::Error;
use roles::Roles;

pub use arguments::{Argument, ArgumentId};

/// What the chip and the compiler settle, and NIR does not say.
#[derive(Clone, Debug, Default)]
pub struct Abi {
    /// The last word of a buffer's descriptor, for four floats and bounds in bytes.
    pub buffer_flags: u32,
    /// The coordinates of a one-dimensional texture have a second one that means nothing.
    pub has_1d_filler: bool,
    /// An instruction says how many coordinates it has. Otherwise the descriptor does.
    pub names_dimensions: bool,
    /// A gather of integers is half a texel off, and compilers move the coordinates for it.
    pub has_integer_gather_bug: bool,
    /// See [`MatrixLayout`].
    pub repeats_matrix_factors: bool,
    /// Where our own code keeps what no driver has lowered. A log does not say that of a driver's.
    pub own: Option<OwnAbi>,
}

#[derive(Clone, Debug, Default)]
pub struct OwnAbi {
    /// The attribute of each base of a fragment's inputs.
    pub attributes: Vec<(u32, u8)>,
    /// The export targets of a vertex's outputs, by location.
    pub exports: Vec<(u32, u8)>,
    /// Parameters are stored to a buffer in place of being exported.
    pub has_attribute_ring: bool,
}

/// What is worked out once for a shader and a chip.
pub struct Hardware {
    abi: Abi,
    roles: Roles,
    packed_targets: Vec<Location>,
    /// In the order of their indices.
    pub arguments: Vec<Argument>,
    /// A word of memory or a texel, and the line and the invocation that wrote it last.
    watched: RefCell<Option<(Place, Option<Writer>)>>,
}

pub type Writer = (InstrId, u32);

impl Hardware {
    pub fn new(prepared: &Prepared, abi: Abi, packs_local_id: bool) -> Self {
        let roles = Roles::new(prepared.shader);
        let arguments = arguments::of(prepared, &roles, packs_local_id);
        let packed_targets = outputs::packed_targets(prepared.shader);
        Hardware { arguments, roles, packed_targets, abi, watched: RefCell::default() }
    }

    /// Whether a result is known to be two numbers of 16 bits.
    pub fn is_packed(&self, place: &Place) -> bool {
        matches!(place, Place::Output(output) if self.packed_targets.contains(&output.location))
    }

    /// Who is the last to write to a word of memory or a texel during `run`.
    pub fn last_writer(&self, place: &Place, run: impl FnOnce()) -> Option<Writer> {
        self.watched.replace(Some((place.clone(), None)));
        run();
        self.watched.take()?.1
    }

    fn note_write(&self, place: &Place, writer: Writer) {
        if let Some((_, last)) = self.watched.borrow_mut().as_mut().filter(|it| it.0 == *place) {
            *last = Some(writer);
        }
    }

    fn own(&self, call: &Call) -> Result<&OwnAbi> {
        let name = call.op.name();
        let unsaid = || format!("the log does not say how the driver's code does `@{name}`");
        self.abi.own.as_ref().ok_or_else(|| Error::new(unsaid()))
    }
}

/// What a subgroup remembers between these instructions.
#[derive(Default)]
pub(super) struct State {
    messages_sent: u32,
    /// System values that the shader has given new contents, by lane.
    replaced: FxHashMap<(Intrinsic, usize), Datum>,
    outputs: outputs::Stored,
    footprints: FxHashMap<usize, Footprint>,
}

/// The constant data is bounded by the range of each load.
fn is_past_its_range(call: &Call, shape: Shape, lane: usize) -> bool {
    let end = call.sources.scalar(0, lane) + (shape.bytes() * shape.components) as u64;
    call.op == Intrinsic::load_constant && end > call.indices().range.into()
}

fn cannot_compare(name: &str) -> Error {
    Error::new(format!("`{name}` cannot be compared with machine code"))
}

impl Subgroup<'_> {
    /// Nothing is left to the rest of the interpreter unless it means the same on the hardware.
    pub(super) fn amd_intrinsic(
        &mut self,
        hardware: &Hardware,
        call: &Call,
        workgroup: &mut Workgroup,
    ) -> Result<()> {
        use Intrinsic::*;
        let done = match call.op {
            op if matches!(
                op.memory(),
                Some(Memory::Shared | Memory::Scratch | Memory::Constant)
            ) =>
            {
                self.suspect |= self
                    .lanes_where(|lane| is_past_its_range(call, self.dest_shape(call.id), lane));
                self.memory_access(call, workgroup)
            }
            discard | demote | terminate | discard_if | demote_if | terminate_if => {
                let done = self.varying_access(call, workgroup);
                // There never was a fragment in these.
                self.discarded &= !self.options.helpers;
                done
            }
            nop | nop_amd | sleep_amd | strict_wqm_coord_amd | load_param => {
                self.system_value(call, workgroup)
            }
            optimization_barrier_vgpr_amd
            | optimization_barrier_sgpr_amd
            | begin_invocation_interlock
            | end_invocation_interlock => self.system_value(call, workgroup),
            cmat_muladd_amd => self.multiply_matrices(hardware, call),
            _ => (self.register_access(call))
                .or_else(|| self.argument(hardware, call, workgroup))
                .or_else(|| self.amd_memory(hardware, call, workgroup))
                .or_else(|| self.amd_image(hardware, call, workgroup))
                .or_else(|| self.amd_output(hardware, call, workgroup))
                .or_else(|| self.amd_ray(call))
                .or_else(|| self.across_lanes(call))
                .or_else(|| self.amd_input(hardware, call, workgroup)),
        };
        done.unwrap_or_else(|| Err(cannot_compare(&format!("@{}", call.op.name()))))
    }

    /// Only for factors of 16-bit floats and sums of 32 bits.
    fn multiply_matrices(&mut self, hardware: &Hardware, call: &Call) -> Option<Result<()>> {
        /// In `glsl_base_type`.
        const FLOAT16: u64 = 3;
        let (sources, lanes) = (&call.sources, self.position.grid.lanes);
        let is_plain = call.index(IndexKind::neg_lo_amd) | call.index(IndexKind::neg_hi_amd) == 0
            && call.number(IndexKind::src_base_type).is_none_or(|ty| ty as u64 == FLOAT16);
        if !is_plain || (sources.shape(0).bits, sources.shape(2).bits) != (16, 32) {
            return None;
        }
        let layout = MatrixLayout { lanes, repeats_factors: hardware.abi.repeats_matrix_factors };
        let is_undefined = self.suspect != 0 || self.active != mask(lanes as u8);
        let factor = |source, lane, element| sources.datum(source, lane, element).to_f64();
        Some(self.define_data(call.id, |lane, index| {
            let sum = layout.product(factor, lane, index) + factor(2, lane, index);
            Ok(Datum::real(sum, 32).undefined_if(is_undefined || !(sum as f32).is_finite()))
        }))
    }

    fn across_lanes(&mut self, call: &Call) -> Option<Result<()>> {
        // Floats are combined in any order, and the header alone says what becomes of odd ones.
        let is_odd = |it: Datum| {
            !(float::smallest_normal(it.size)..f64::INFINITY).contains(&it.to_f64().abs())
        };
        let combines_floats =
            call.indices().reduction_op.is_some_and(|op| op.info().output.base == BaseType::Float);
        let has_odd_source = |lane| {
            let mut data =
                (0..call.sources.shape(0).components).map(|it| call.sources.datum(0, lane, it));
            data.any(|it| it.to_f64() != 0.0 && is_odd(it))
        };
        let is_open = self.depends_on_helpers(call)
            || combines_floats && lanes_of(self.active).any(has_odd_source);
        let done = self.subgroup_operation(call)?;
        let result = self.shader.dest_value(call.id).filter(|_| is_open || combines_floats);
        let Some(result) = result.and_then(|it| self.values[it.index()].clone()) else {
            return Some(done);
        };
        Some(done.and_then(|()| {
            self.define_data(call.id, |lane, index| {
                let datum = result.datum(lane, index);
                Ok(datum.undefined_if(is_open || is_odd(datum)))
            })
        }))
    }

    /// A compiler may or may not let helpers take part in an operation on the whole subgroup.
    fn depends_on_helpers(&self, call: &Call) -> bool {
        use Intrinsic::*;
        let first = self.active.trailing_zeros() as usize;
        let is_same = |lane| call.sources.vector(0, lane) == call.sources.vector(0, first);
        self.helpers & self.active != 0
            && match call.op {
                read_first_invocation | as_uniform => !lanes_of(self.active).all(is_same),
                elect | first_invocation | last_invocation => true,
                op => op.is(Fact::CrossLane) && !op.is(Fact::ReadsQuad),
            }
    }
}
