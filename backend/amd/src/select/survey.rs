//! What selection has to know about values before it reaches their uses.

use std::collections::BTreeSet;

use amd_isa::{Gfx, Machine};
use ir_syntax::ir::Stage;
use ir_syntax::ops::{AluOp, BaseType, IndexKind, Intrinsic};
use nir::{Indices, Instr, InstrRef, Operation, Program, Src, Value, bases};

/// The hardware has this many `SPI_PS_INPUT_CNTL` registers.
const MAX_ATTRIBUTES: u32 = 32;

/// Our own bound: a position, a few arguments and the clip distances.
const MAX_CULLING_STRIDE: u64 = 256;

pub(super) struct Survey {
    /// Whether a value is expected in VGPRs. Only phis depend on it, and a wrong guess only costs a
    /// copy.
    in_vgprs: Vec<bool>,
    /// A bit for each component that something reads.
    read: Vec<u16>,
    /// The largest value that a scalar of up to 32 bits can have, as unsigned.
    bounds: Vec<u32>,
    /// The driver has put its own arguments in the place of system values and descriptors.
    pub(super) is_driver_lowered: bool,
    /// Outputs are stored that only leave when the shader ends.
    pub(super) exports_at_end: bool,
    /// It calls other shaders or is called by them.
    pub(super) has_stack: bool,
    /// The bases that a fragment shader's inputs cover, ascending.
    attributes: Vec<u32>,
}

impl Survey {
    pub(super) fn new(nir: &Program, machine: Machine) -> Survey {
        let count = nir.values.len();
        let mut survey = Survey {
            in_vgprs: vec![false; count],
            read: vec![0; count],
            bounds: vec![u32::MAX; count],
            is_driver_lowered: false,
            exports_at_end: false,
            has_stack: !nir.params.is_empty(),
            attributes: attributes(nir),
        };
        let order: Vec<InstrRef> = nir.instr_order().collect();
        for instr in order.iter().map(|&instr| &nir[instr]) {
            if !only_copies(nir, instr) {
                survey.note_reads(nir, instr);
            }
            survey.exports_at_end |= matches!(
                (&instr.op, nir.stage),
                (
                    Operation::Intrinsic(Intrinsic::store_output, _),
                    Stage::Vertex | Stage::TessEval | Stage::Fragment
                )
            );
            survey.has_stack |= matches!(instr.op, Operation::Call(_));
            survey.is_driver_lowered |= matches!(
                instr.op,
                Operation::Intrinsic(
                    Intrinsic::load_scalar_arg_amd | Intrinsic::load_scalar_arg_wg_div_amd,
                    _
                )
            );
            if let Some(dest) = instr.dest.filter(|&dest| nir[dest].bits <= 32) {
                let all_ones = u32::MAX >> (32 - nir[dest].bits.max(1));
                survey.bounds[dest.index()] = survey
                    .bound_of(nir, machine, instr)
                    .filter(|&bound| bound < all_ones)
                    .unwrap_or(all_ones);
            }
        }
        for instr in
            order.iter().rev().map(|&instr| &nir[instr]).filter(|instr| only_copies(nir, instr))
        {
            survey.pass_reads_back(nir, instr);
        }
        survey.has_stack &= machine.gfx().has_flat_scratch_insts();
        // A loop's phi learns from its back edge in the next round; chains longer than this are
        // left to copies.
        for _ in 0..4 {
            if !survey.spread_vgprs(nir, machine, &order) {
                break;
            }
        }
        survey
    }

    /// An input's attribute is its base if a driver has numbered them, and else its rank.
    pub(super) fn attribute(&self, base: u32) -> Option<u8> {
        let is_numbered = self.attributes.last().is_none_or(|&last| last < MAX_ATTRIBUTES);
        let number =
            if is_numbered { base } else { self.attributes.binary_search(&base).ok()? as u32 };
        (number < MAX_ATTRIBUTES).then_some(number as u8)
    }

    pub(super) fn in_vgprs(&self, value: Value) -> bool {
        self.in_vgprs[value.index()]
    }

    pub(super) fn components_read(&self, value: Value) -> u16 {
        self.read[value.index()]
    }

    pub(super) fn bound(&self, nir: &Program, src: Src) -> u32 {
        nir.constant(src.value, src.component())
            .map_or(self.bounds[src.value.index()], |bits| bits.try_into().unwrap_or(u32::MAX))
    }

    fn note_reads(&mut self, nir: &Program, instr: &Instr) {
        for (position, src) in instr.srcs.iter().enumerate() {
            let channels = match (&instr.op, instr.dest) {
                (Operation::Alu(op, _), Some(dest)) => {
                    match op.info().inputs.get(position).map_or(0, |input| input.size) {
                        0 => nir[dest].components,
                        size => size,
                    }
                }
                _ => nir[src.value].components,
            };
            self.read[src.value.index()] |=
                (0..channels).fold(0, |mask, n| mask | 1 << (src.swizzle.get(n.into()) & 15));
        }
    }

    fn pass_reads_back(&mut self, nir: &Program, copy: &Instr) {
        let Some((dest, first)) = copy.dest.zip(copy.srcs.first()) else { return };
        let read = self.read[dest.index()];
        for n in (0..usize::from(nir[dest].components)).filter(|n| read >> n & 1 != 0) {
            let (src, channel) = match copy.op {
                Operation::Alu(AluOp::mov, _) | Operation::Phi(_) => (first, n),
                _ => (&copy.srcs[n], 0),
            };
            self.read[src.value.index()] |= 1 << (src.swizzle.get(channel) & 15);
        }
    }

    /// Returns whether a phi changed.
    fn spread_vgprs(&mut self, nir: &Program, machine: Machine, order: &[InstrRef]) -> bool {
        let mut has_loop_phi = false;
        let mut changed = false;
        for instr in order.iter().map(|&instr| &nir[instr]) {
            let Some(dest) = instr.dest.filter(|&dest| nir[dest].bits > 1) else { continue };
            let from_sources = instr.srcs.iter().any(|src| self.in_vgprs(src.value));
            let in_vgprs = nir[dest].divergent
                || match &instr.op {
                    Operation::Alu(AluOp::f2i32 | AluOp::f2u32, _) => false,
                    Operation::Alu(op, _) => {
                        from_sources || !has_scalar_form(*op, nir[dest].bits, machine.gfx())
                    }
                    Operation::Phi(_) => from_sources || only_passes_on_a_load(nir, instr),
                    _ => false,
                };
            has_loop_phi |= matches!(instr.op, Operation::Phi(_)) && !in_vgprs;
            changed |= in_vgprs != std::mem::replace(&mut self.in_vgprs[dest.index()], in_vgprs);
        }
        changed && has_loop_phi
    }

    fn bound_of(&self, nir: &Program, machine: Machine, instr: &Instr) -> Option<u32> {
        let bound = |position: usize| {
            instr.srcs.get(position).map_or(u32::MAX, |&src| self.bound(nir, src))
        };
        let constant = |position: usize| {
            instr.srcs.get(position).and_then(|src| nir.constant(src.value, src.component()))
        };
        let filled = |bound: u32| u32::MAX.checked_shr(bound.leading_zeros()).unwrap_or(0);
        let largest = |from: usize| (from..instr.srcs.len()).map(bound).max();
        let bits = u32::from(nir[instr.dest?].bits);
        let op = match &instr.op {
            Operation::Alu(op, _) if nir[instr.dest?].components == 1 => *op,
            Operation::Intrinsic(intrinsic, indices)
                if instr.srcs.is_empty() || nir[instr.dest?].components == 1 =>
            {
                return intrinsic_bound(nir, machine, *intrinsic, indices, bound);
            }
            Operation::Phi(_) if nir[instr.dest?].components == 1 => return largest(0),
            _ => return None,
        };
        match op {
            AluOp::mov | AluOp::u2u8 | AluOp::u2u16 | AluOp::u2u32 => Some(bound(0)),
            AluOp::b2i8 | AluOp::b2i16 | AluOp::b2i32 | AluOp::uadd_carry | AluOp::usub_borrow => {
                Some(1)
            }
            AluOp::iand | AluOp::umin => Some(bound(0).min(bound(1))),
            AluOp::ior | AluOp::ixor => Some(filled(bound(0) | bound(1))),
            AluOp::umax => largest(0),
            AluOp::imax | AluOp::imin => largest(0).filter(|&bound| bound < 1 << (bits - 1)),
            AluOp::bcsel => largest(1),
            AluOp::iadd => bound(0).checked_add(bound(1)),
            AluOp::imul => bound(0).checked_mul(bound(1)),
            AluOp::umul_high if bits == 32 => {
                Some(((u64::from(bound(0)) * u64::from(bound(1))) >> 32) as u32)
            }
            AluOp::ishl => bound(0).checked_mul(1 << bound(1).min(bits - 1)),
            AluOp::ushr => Some(bound(0) >> (constant(1).unwrap_or(0) as u32 % bits)),
            AluOp::ishr if bound(0) < 1 << (bits - 1) => {
                Some(bound(0) >> (constant(1).unwrap_or(0) as u32 % bits))
            }
            AluOp::ubfe => Some((1 << bound(2).min(31)) - 1),
            AluOp::extract_u8 => Some(0xff),
            AluOp::extract_u16 => Some(0xffff),
            AluOp::bit_count => Some(64),
            _ => None,
        }
    }
}

/// The header of a shader that culls does not give its LDS, but its addresses count in vertices.
pub(super) fn culling_stride(nir: &Program) -> u32 {
    let stride = |instr: &Instr| {
        let is_store = matches!(instr.op, Operation::Intrinsic(Intrinsic::store_shared, _));
        let address = nir.def(instr.srcs.get(1).filter(|_| is_store)?.value);
        let constant = || nir.constant(address.srcs[1].value, address.srcs[1].component());
        match address.op {
            Operation::Alu(AluOp::imul | AluOp::umul24 | AluOp::umul24_relaxed, _) => constant(),
            _ => None,
        }
    };
    let can_cull = matches!(nir.stage, Stage::Vertex | Stage::TessEval) && nir.shared_size == 0;
    let strides = nir.instr_order().filter(|_| can_cull).filter_map(|instr| stride(&nir[instr]));
    strides.filter(|&stride| stride <= MAX_CULLING_STRIDE).max().unwrap_or(0) as u32
}

fn attributes(nir: &Program) -> Vec<u32> {
    let mut covered = BTreeSet::new();
    for instr in nir.instr_order().map(|instr| &nir[instr]) {
        if let (Operation::Intrinsic(intrinsic, indices), Some(dest)) = (&instr.op, instr.dest)
            && bases::reads_attribute(*intrinsic)
            && let Some(offset) = instr.srcs.last().and_then(|offset| nir.constant(offset.value, 0))
        {
            let first = (indices.base as u32).wrapping_add(offset as u32);
            let dwords = u32::from(nir[dest].components) * u32::from(nir[dest].bits.div_ceil(32));
            let channels = (0..dwords).map(|dword| u32::from(indices.component) + dword);
            covered.extend(channels.map(|channel| first.wrapping_add(channel / 4)));
        }
    }
    Vec::from_iter(covered)
}

/// Such as carry a vector out of a loop, whether or not all of it is wanted there.
fn only_copies(nir: &Program, instr: &Instr) -> bool {
    let copies = match instr.op {
        Operation::Alu(op, _) => {
            matches!(op, AluOp::mov | AluOp::vec2 | AluOp::vec3 | AluOp::vec4 | AluOp::vec5)
        }
        Operation::Phi(_) => instr.srcs.windows(2).all(|pair| pair[0].value == pair[1].value),
        _ => false,
    };
    copies && instr.dest.is_some_and(|dest| nir[dest].bits > 1)
}

fn intrinsic_bound(
    nir: &Program,
    machine: Machine,
    intrinsic: Intrinsic,
    indices: &Indices,
    source: impl Fn(usize) -> u32,
) -> Option<u32> {
    use Intrinsic::*;
    match intrinsic {
        load_scalar_arg_amd
        | load_scalar_arg_wg_div_amd
        | load_vector_arg_amd
        | load_ttmp_register_amd
        | load_ttmp_register_wg_div_amd => indices
            .number(IndexKind::arg_upper_bound_u32_amd)
            .map(|bound| bound as u32)
            .filter(|&bound| bound != 0),
        load_local_invocation_id
        | load_local_invocation_index
        | load_subgroup_id
        | load_num_subgroups => Some(
            nir.workgroup_size.map_or(1024, |size| size.into_iter().fold(1, u32::saturating_mul)),
        ),
        load_subgroup_invocation | first_invocation | last_invocation => {
            Some(u32::from(machine.wave) - 1)
        }
        mbcnt_amd => source(1).checked_add(u32::from(machine.wave) - 1),
        read_first_invocation | read_invocation => Some(source(0)),
        _ => None,
    }
}

/// Reading a uniform value out of LDS just to carry it past a branch would wait for the load early.
fn only_passes_on_a_load(nir: &Program, phi: &Instr) -> bool {
    let is_load = |src: &Src| {
        matches!(nir.def(src.value).op, Operation::Intrinsic(Intrinsic::load_shared, _))
    };
    phi.srcs.iter().any(is_load)
        && phi.srcs.iter().all(|src| is_load(src) || nir.def(src.value).op == Operation::Undef)
}

fn has_scalar_form(op: AluOp, bits: u8, gfx: Gfx) -> bool {
    let info = op.info();
    let is_float = info.output.base == BaseType::Float
        || info.inputs.iter().any(|input| input.ty.base == BaseType::Float);
    match op {
        AluOp::b2f16 | AluOp::b2f32 | AluOp::b2f64 | AluOp::fneg | AluOp::fabs => true,
        AluOp::frcp | AluOp::frsq | AluOp::fsqrt | AluOp::fexp2 | AluOp::flog2 => {
            gfx.has_pseudo_scalar_trans() && bits < 64
        }
        _ => !is_float || (gfx.has_salu_float_insts() && bits < 64),
    }
}
