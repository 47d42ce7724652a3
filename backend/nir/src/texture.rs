//! The arithmetic on texture coordinates that the sampler does not do itself.

use ir_syntax::ir::Stage;
use ir_syntax::ops::{AluOp, BaseType, Intrinsic, SamplerDim, TexOp, TexSource};
use smallvec::SmallVec;

use super::expand::resize;
use super::{Builder, InstrRef, Lowering, Operation, Program, Rewrite, Src, Srcs, Tex, Value, alu};

type Parts = SmallVec<[Src; 4]>;

/// A texture instruction that is being edited.
#[derive(Clone)]
struct Sample {
    tex: Tex,
    srcs: Srcs,
}

impl Sample {
    fn get(&self, role: TexSource) -> Option<Value> {
        self.tex.position(role).map(|position| self.srcs[position].value)
    }

    fn take(&mut self, role: TexSource) -> Option<Value> {
        let position = self.tex.position(role)?;
        self.tex.sources.remove(position);
        Some(self.srcs.remove(position).value)
    }

    fn set(&mut self, role: TexSource, value: Value) {
        match self.tex.position(role) {
            Some(position) => self.srcs[position] = value.into(),
            None => {
                self.tex.sources.push(role);
                self.srcs.push(value.into());
            }
        }
    }

    /// Replaces the first `count` components of a source, if there is one, by what `change` makes
    /// of them.
    fn update(
        &mut self,
        b: &mut Builder,
        role: TexSource,
        count: usize,
        mut change: impl FnMut(&mut Builder, usize, Src) -> Src,
    ) {
        let Some(value) = self.get(role) else { return };
        let mut parts = b.channels(value);
        for (nth, part) in parts.iter_mut().enumerate().take(count) {
            *part = change(b, nth, *part);
        }
        self.set(role, b.vec(&parts));
    }
}

/// Before the `%N` dialect, the AMD drivers left cube maps and layers to instruction selection.
pub(super) fn lower(
    b: &mut Builder,
    instr: InstrRef,
    options: &Lowering,
    is_old_dialect: bool,
) -> Rewrite {
    let (Operation::Tex(tex), Some(dest)) = (&b.program[instr].op, b.program[instr].dest) else {
        return Rewrite::Keep;
    };
    let mut sample = Sample { tex: (**tex).clone(), srcs: b.program[instr].srcs.clone() };
    if sample.tex.op == TexOp::lod && sample.get(TexSource::bias).is_some() {
        return b.give_up(instr, "`lod` with a bias is not supported".into());
    }
    let has_descriptor =
        sample.get(TexSource::texture_handle).is_some_and(|handle| b.components(handle) >= 4);
    let Some(coord) = sample.get(TexSource::coord).filter(|_| !has_descriptor || is_old_dialect)
    else {
        return Rewrite::Keep;
    };
    if !has_sound_sizes(b, &sample, coord) {
        return b.give_up(instr, "the sources do not fit the texture's dimension".into());
    }
    if sample.tex.gather_offsets.is_some() && b.components(dest) == 4 {
        return gather_each(b, sample, instr, dest);
    }
    let dimensions = usize::from(sample.tex.dim.coordinate_components());
    if let Some(projector) = sample.take(TexSource::projector) {
        let inverse = alu!(b, (frcp projector));
        sample.update(b, TexSource::coord, dimensions, |b, _, part| times(b, part, inverse));
        sample.update(b, TexSource::comparator, 1, |b, _, part| times(b, part, inverse));
    }
    if matches!(sample.tex.op, TexOp::tex | TexOp::txb)
        && matches!(
            b.program.stage,
            Stage::Vertex | Stage::TessControl | Stage::TessEval | Stage::Geometry
        )
    {
        let level = sample.take(TexSource::bias).unwrap_or_else(|| b.constant(0, 32));
        sample.tex.op = TexOp::txl;
        sample.set(TexSource::lod, level);
    }
    if options.texture_coordinates {
        address(b, &mut sample, dimensions);
    }
    (b.program[instr].op, b.program[instr].srcs) =
        (Operation::Tex(Box::new(sample.tex)), sample.srcs);
    Rewrite::Keep
}

fn has_sound_sizes(b: &Builder, sample: &Sample, coord: Value) -> bool {
    let needed = sample.tex.dim.coordinate_components();
    let is_done = sample.tex.dim == SamplerDim::Cube && is_cube_projection(b.program, coord);
    sample.tex.sources.iter().zip(&sample.srcs).all(|(role, &src)| match role {
        TexSource::coord => b.bits(src) >= 16 && b.components(src.value) >= needed,
        TexSource::ddx | TexSource::ddy => {
            b.bits(src) >= 16 && (is_done || b.components(src.value) >= needed)
        }
        TexSource::projector | TexSource::comparator => b.bits(src) >= 16,
        _ => true,
    })
}

fn times(b: &mut Builder, part: Src, factor: Src) -> Src {
    let factor = resized(b, factor, b.bits(part));
    alu!(b, (fmul part factor))
}

fn resized(b: &mut Builder, real: Src, bits: u8) -> Src {
    resize(b, real, BaseType::Float, bits)
}

fn address(b: &mut Builder, sample: &mut Sample, dimensions: usize) {
    if matches!(sample.tex.op, TexOp::txf | TexOp::txf_ms) {
        if let Some(offset) = sample.take(TexSource::offset) {
            sample.update(b, TexSource::coord, b.components(offset).into(), |b, nth, part| {
                let step = resize(b, offset.channel(nth as u8), BaseType::Int, b.bits(part));
                alu!(b, (iadd part step))
            });
        }
        return;
    }
    let is_filtered = matches!(
        sample.tex.op,
        TexOp::tex | TexOp::txb | TexOp::txl | TexOp::txd | TexOp::tg4 | TexOp::lod
    );
    let Some(coord) = sample
        .get(TexSource::coord)
        .filter(|&coord| is_filtered && !is_cube_projection(b.program, coord))
    else {
        return;
    };
    let mut parts = b.channels(coord);
    if let Some(layer) = parts.get_mut(dimensions) {
        *layer = alu!(b, (fround_even {*layer}));
        sample.set(TexSource::coord, b.vec(&parts));
    }
    if sample.tex.dim == SamplerDim::Cube {
        let parts: Parts = parts.into_iter().map(|part| resized(b, part, 32)).collect();
        project_on_cube(b, sample, &parts);
    }
}

/// The sampler takes a position between 1 and 2 on a face, and the face's number plus 8 for each
/// layer.
fn project_on_cube(b: &mut Builder, sample: &mut Sample, coord: &[Src]) {
    let direction = b.vec(&coord[..3]);
    let cube = alu!(b, (cube_amd direction));
    let [t, s, major, face] = [0, 1, 2, 3].map(|channel| cube.channel(channel));
    let inverse = alu!(b, (frcp (fabs major)));
    let centred = [s, t].map(|across| alu!(b, (fmul across inverse)));
    for role in [TexSource::ddx, TexSource::ddy] {
        let Some(gradient) = sample.get(role) else { continue };
        let gradient = [0, 1, 2].map(|component| resized(b, gradient.channel(component), 32));
        let (across, outward) = on_face(b, gradient, face, major);
        // The quotient rule, with `major` being twice the distance to the face.
        let growth = alu!(b, (fmul outward 2.0));
        let parts = [0, 1].map(
            |axis| alu!(b, (fmul (fsub {across[axis]} (fmul {centred[axis]} growth)) inverse)),
        );
        sample.set(role, b.vec(&parts));
    }
    let [u, v] = centred.map(|across| alu!(b, (fadd across 1.5)));
    let slice =
        coord.get(3).map_or(face, |&layer| alu!(b, (fadd (fmul (fmax layer 0.0) 8.0) face)));
    sample.set(TexSource::coord, b.vec(&[u, v, slice]));
}

/// A vector's components along the s and t of a face, and away from the cube's centre.
fn on_face(b: &mut Builder, [x, y, z]: [Src; 3], face: Src, major: Src) -> ([Src; 2], Src) {
    let (on_x, on_z) = (alu!(b, (flt face 2.0)), alu!(b, (fge face 4.0)));
    let sign = alu!(b, (bcsel (flt major 0.0) {-1.0} 1.0));
    let s = alu!(b, (bcsel on_x (fmul (fneg z) sign) (bcsel on_z (fmul x sign) x)));
    let t = alu!(b, (bcsel (ior on_x on_z) (fneg y) (fmul z sign)));
    ([s, t], alu!(b, (fmul (bcsel on_x x (bcsel on_z z y)) sign)))
}

/// With four offsets, each texel is the last of a gather of its own.
fn gather_each(b: &mut Builder, mut sample: Sample, instr: InstrRef, dest: Value) -> Rewrite {
    let offsets = sample.tex.gather_offsets.take().unwrap_or_default();
    let parts = offsets.map(|offset| {
        let offset = offset.map(|step| Src::from(b.constant(step as u64, 32)));
        sample.set(TexSource::offset, b.vec(&offset));
        b.define(Operation::Tex(Box::new(sample.tex.clone())), sample.srcs.clone(), b.bits(dest), 4)
            .channel(3)
    });
    b.replace_by_parts(instr, &parts)
}

/// Whether a coordinate is a few steps of arithmetic away from the choice of a cube's face.
pub(super) fn is_cube_projection(program: &Program, coord: Value) -> bool {
    const MAX_VISITS: usize = 24;
    let mut values: SmallVec<[Value; 32]> = SmallVec::from_slice(&[coord]);
    for visit in 0..MAX_VISITS {
        let Some(def) = values.get(visit).map(|&value| program.def(value)) else { break };
        match def.op {
            Operation::Alu(
                AluOp::cube_amd
                | AluOp::cube_r600
                | AluOp::cube_face_index
                | AluOp::cube_face_index_amd,
                _,
            ) => return true,
            Operation::Alu(..) | Operation::Intrinsic(Intrinsic::strict_wqm_coord_amd, _) => {
                values.extend(def.srcs.iter().map(|src| src.value));
            }
            _ => {}
        }
    }
    false
}

/// How many components come before a coordinate's last, if that alone is rounded, as drivers do to
/// a layer.
pub(super) fn axes_before_layer(program: &Program, coord: Value) -> Option<u8> {
    const MAX_STEPS: usize = 8;
    let is_rounded = |component: u8| {
        let earlier = |src: &Src| {
            let (def, channel) = (program.def(src.value), usize::from(src.component()));
            match def.op {
                Operation::Alu(AluOp::vec2 | AluOp::vec3 | AluOp::vec4, _) => {
                    Some(def.srcs.get(channel)?.channel(0))
                }
                Operation::Alu(AluOp::mov, _)
                | Operation::Intrinsic(Intrinsic::strict_wqm_coord_amd, _) => {
                    Some(def.srcs[0].channel(channel))
                }
                _ => None,
            }
        };
        std::iter::successors(Some(coord.channel(component)), earlier)
            .take(MAX_STEPS)
            .any(|src| matches!(program.def(src.value).op, Operation::Alu(AluOp::fround_even, _)))
    };
    let axes = program[coord].components - 1;
    (axes > 0 && is_rounded(axes) && !(0..axes).any(is_rounded)).then_some(axes)
}
