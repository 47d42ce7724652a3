//! Texture instructions: their sources, coordinates and results.
//!
//! A dump does not say whether a lookup is into an array or against a depth, and drivers rewrite both without
//! touching the variable's type. So the type of a deref decides only what Mesa itself derives from it.

use ir_syntax::ir::{InstrId, Role, Shape, Span, Src, Tex};
use ir_syntax::ops::{AluType, BaseType, SamplerDim, TexOp, TexSource};

use super::checker::{Checker, Verdict, counted};
use super::code::rules;
use super::derefs::{DEREF_TYPE, expect_deref};
use super::sizes::{Size, agree};
use super::{Diagnostic, Fix};

rules! {
    TEXTURE_SOURCE = "texture-source", Error, "A texture instruction has a source that it cannot have",
    "
    Each kind of source occurs at most once. A bias belongs to `txb`, a level of detail to `txl`, `txf` and the
    queries, and derivatives to `txd`; `tg4` may have either of the first two. A multisampled texture is read with
    `txf_ms`, and any other with `txf`. A source that seems to be missing is only information.
    ",
    wrong: "32x4 %3 = (float32)tex %1 (coord), %2 (lod), 0 (texture), 0 (sampler)",
    mended: "32x4 %3 = (float32)txl %1 (coord), %2 (lod), 0 (texture), 0 (sampler)";

    TEXTURE_COORDINATE = "texture-coordinate", Error, "A coordinate, offset or derivative has the wrong width",
    "
    A coordinate has a component for each dimension of the texture, and one more for the layer of an array.
    Offsets and derivatives are as wide as the coordinate without its layer. Mesa does not compare a coordinate
    with the dimension, so a coordinate that is too wide is only information.
    ",
    wrong: "
        32x2 %2 = vec2 %0, %1
        32x4 %3 = (float32)tex %2 (coord), 0 (texture), 0 (sampler), 3D
    ",
    mended: "
        32x3 %2 = vec3 %0, %1, %1
        32x4 %3 = (float32)tex %2 (coord), 0 (texture), 0 (sampler), 3D
    ";

    TEXTURE_RESULT = "texture-result", Error, "A texture's result type does not fit",
    "
    The type before the opcode has the bit size of the destination. It is an integer type exactly when the
    texture holds integers or the operation asks for a size or a count.
    ",
    wrong: "32x4 %3 = (float16)tex %1 (coord), 0 (texture), 0 (sampler)",
    mended: "32x4 %3 = (float32)tex %1 (coord), 0 (texture), 0 (sampler)";
}

struct Lookup<'a, 'shader> {
    cx: &'a Checker<'shader>,
    instr: InstrId,
    tex: &'a Tex,
    srcs: &'a [Src],
}

pub(super) fn check(cx: &Checker, instr: InstrId, tex: &Tex) -> Verdict {
    let lookup = Lookup { cx, instr, tex, srcs: cx.shader.srcs(instr) };
    lookup.check_duplicates()?;
    for (src, kind) in kinds(lookup.srcs) {
        lookup.check_role(src, kind)?;
        lookup.check_width(src, kind)?;
    }
    lookup.check_options()?;
    lookup.check_result_width()?;
    lookup.check_result_type()?;
    lookup.advise_missing();
    Ok(())
}

fn kinds(srcs: &[Src]) -> impl Iterator<Item = (&Src, TexSource)> {
    srcs.iter().filter_map(|src| match src.role {
        Role::Tex(kind) => Some((src, kind)),
        _ => None,
    })
}

fn allows(op: TexOp, kind: TexSource) -> bool {
    use TexOp::*;
    match kind {
        _ if op.name().ends_with("_intel") => true,
        TexSource::bias => matches!(op, txb | tg4 | lod),
        TexSource::lod => !matches!(op, tex | txb | txd | lod),
        TexSource::ddx | TexSource::ddy => op == txd,
        _ => true,
    }
}

fn required(op: TexOp) -> &'static [TexSource] {
    use TexSource::*;
    match op {
        TexOp::tex | TexOp::txf | TexOp::tg4 | TexOp::lod | TexOp::txf_ms => &[coord],
        TexOp::txb => &[coord, bias],
        TexOp::txl => &[coord, lod],
        TexOp::txd => &[coord, ddx, ddy],
        _ => &[],
    }
}

/// Whether an operation of this name would have all the sources that it needs, and no others.
pub(super) fn takes_sources(cx: &Checker, instr: InstrId, name: &str) -> bool {
    let present = || kinds(cx.shader.srcs(instr)).map(|(_, kind)| kind);
    TexOp::from_name(name).is_some_and(|op| {
        present().all(|kind| allows(op, kind))
            && required(op).iter().all(|&needed| present().any(|it| it == needed))
    })
}

impl Lookup<'_, '_> {
    fn source(&self, wanted: TexSource) -> Option<&Src> {
        kinds(self.srcs).find(|(_, kind)| *kind == wanted).map(|(src, _)| src)
    }

    /// A driver may pack any source into one of its own.
    fn is_packed(&self) -> bool {
        let is_opaque = |src: &Src| {
            matches!(src.role, Role::UnknownTex(_) | Role::Tex(TexSource::backend1 | TexSource::backend2))
        };
        self.srcs.iter().any(is_opaque) || self.tex.backend_flags != 0
    }

    /// A source together with its label.
    fn labelled(&self, src: &Src) -> Span {
        let value = self.cx.name_and_constant(src);
        let rest = self.cx.slice(Span { start: value.end, end: self.cx.shader[self.instr].span.end });
        Span { end: value.end + rest.find(')').map_or(0, |at| at as u32 + 1), ..value }
    }

    fn unwanted(&self, src: &Src, message: String) -> Diagnostic {
        let span = self.labelled(src);
        let removal = Fix::new(format!("Remove `{}`", self.cx.slice(span)), [self.cx.delete_item(span)]);
        Diagnostic::new(TEXTURE_SOURCE, span, message).with_fix([removal])
    }

    fn use_instead(&self, op: TexOp) -> Fix {
        Fix::new(format!("Use `{op}`"), [(self.cx.shader[self.instr].op_span, op.to_string())])
    }

    fn check_duplicates(&self) -> Verdict {
        let mut seen = 0u64;
        for (src, kind) in kinds(self.srcs) {
            let bit = 1u64.checked_shl(kind as u32).unwrap_or(0);
            if let Some(first) = (seen & bit != 0).then(|| self.source(kind)).flatten() {
                return self.duplicate(first, src, kind).raise();
            }
            seen |= bit;
        }
        Ok(())
    }

    fn duplicate(&self, first: &Src, second: &Src, kind: TexSource) -> Diagnostic {
        // The one that does not suit its label is the odd one, whichever comes first.
        let is_deref = self.cx.deref_behind(first).is_some();
        let is_stray =
            is_deref && !kind.name().contains("deref") || !self.cx.passes(|| self.check_width(first, kind));
        let (odd, other) = if is_stray { (first, second) } else { (second, first) };
        self.unwanted(odd, format!("this instruction has two `{kind}` sources"))
            .with_note([(self.labelled(other), "the other one".into())])
    }

    fn check_role(&self, src: &Src, kind: TexSource) -> Verdict {
        let (cx, op) = (self.cx, self.tex.op);
        if !allows(op, kind) {
            cx.raise_since(21, 3, || {
                let mut diagnostic = self.unwanted(src, format!("`{op}` takes no `{kind}`"));
                let mut others = [TexOp::txb, TexOp::txl, TexOp::txd].into_iter();
                let other =
                    others.find(|other| op != TexOp::lod && takes_sources(cx, self.instr, other.name()));
                if let Some(other) = other {
                    diagnostic.fixes = vec![self.use_instead(other)];
                }
                diagnostic
            })?;
        }
        if !matches!(kind, TexSource::texture_deref | TexSource::sampler_deref) {
            return Ok(());
        }
        expect_deref(cx, src)?;
        let Some(ty) = cx.type_behind(src) else { return Ok(()) };
        let name = &cx.shader[ty.name];
        let is_wrong = match ty.shape {
            Shape::Numeric { .. } | Shape::Array { .. } => true,
            Shape::Resource { .. } => kind == TexSource::sampler_deref && !name.contains("sampler"),
            _ => false,
        };
        if !is_wrong {
            return Ok(());
        }
        cx.raise_since(21, 3, || {
            let message = format!("a `{kind}` cannot point to a `{name}`");
            Diagnostic::new(DEREF_TYPE, src.name_span, message).with_note(cx.defined_here(src))
        })
    }

    fn check_width(&self, src: &Src, kind: TexSource) -> Verdict {
        use TexSource::*;
        let width = match kind {
            coord => return self.check_coordinate(src),
            ddx | ddy | offset => return self.check_against_coordinate(src, kind),
            ms_mcs_intel => 4,
            projector | comparator | bias | lod | min_lod | ms_index | texture_offset | sampler_offset
            | plane => 1,
            _ => return Ok(()),
        };
        self.cx.expect_operand(self.instr, src, Size::width(width), || format!("a `{kind}` has"))
    }

    fn wrong_width(&self, src: &Src, wanted: u8, reason: &str) -> Diagnostic {
        let fault = self.cx.operand_fault(src, Size::width(wanted), reason);
        let fix = self.cx.adapt(self.instr, src, Size::width(wanted), None);
        Diagnostic { code: TEXTURE_COORDINATE, ..fault }.with_fix(fix)
    }

    fn check_coordinate(&self, src: &Src) -> Verdict {
        let width = self.cx.size(src).components;
        let Some(dim) = self.tex.dim.filter(|_| width != 0 && !self.is_packed()) else { return Ok(()) };
        let needed = dim.coordinate_components();
        let build = || {
            self.wrong_width(
                src,
                needed,
                &format!("a {dim} texture takes {needed}, and one more for a layer"),
            )
        };
        if width < needed {
            return build().raise();
        }
        if width > needed + 1 {
            self.cx.advise(build);
        }
        Ok(())
    }

    fn check_against_coordinate(&self, src: &Src, kind: TexSource) -> Verdict {
        let (cx, width) = (self.cx, self.cx.size(src).components);
        let Some(coord) = self.source(TexSource::coord) else { return Ok(()) };
        let coord_width = cx.size(coord).components;
        if !agree(width, coord_width) && !agree(width, coord_width - 1) || coord_width == 1 && width > 1 {
            let reason =
                format!("the coordinate has {coord_width}; `{kind}` has as many, or one fewer in an array");
            let note = (coord.name_span, "the coordinate".to_string());
            return self.wrong_width(src, coord_width, &reason).with_note([note]).raise();
        }
        match self.source(TexSource::ddx).map(|ddx| cx.size(ddx).components) {
            Some(other) if kind == TexSource::ddy && !agree(width, other) => {
                self.wrong_width(src, other, &format!("`ddx` has {other}")).raise()
            }
            _ => Ok(()),
        }
    }

    fn check_options(&self) -> Verdict {
        let (tex, span) = (self.tex, self.cx.shader[self.instr].op_span);
        let invalid = |message: String| Diagnostic::new(TEXTURE_SOURCE, span, message);
        if tex.op != TexOp::tg4
            && (tex.gather_offsets.is_some() || tex.gather_component.is_some_and(|it| it != 0))
        {
            return invalid(format!("only `tg4` has a gather component and offsets, not `{}`", tex.op))
                .raise();
        }
        if let Some(offset) = tex.gather_offsets.and_then(|_| self.source(TexSource::offset)) {
            return self
                .unwanted(offset, "a `tg4` with four offsets of its own takes no `offset`".into())
                .raise();
        }
        let Some(dim) = tex.dim else { return Ok(()) };
        let other = match (tex.op, matches!(dim, SamplerDim::Ms | SamplerDim::SubpassMs)) {
            (TexOp::txf, true) => TexOp::txf_ms,
            (TexOp::txf_ms, false) => TexOp::txf,
            _ => return Ok(()),
        };
        invalid(format!("a {dim} texture is read with `{other}`")).with_fix([self.use_instead(other)]).raise()
    }

    fn check_result_type(&self) -> Verdict {
        let cx = self.cx;
        let Some((ty, span)) = self.tex.dest_type else { return Ok(()) };
        let retype = |right: AluType| {
            let text = cx.slice(span).replacen(&ty.to_string(), &right.to_string(), 1);
            Fix::new(format!("Change the type to `{right}`"), [(span, text)])
        };
        let bits = cx.dest_size(self.instr).bits;
        if !agree(ty.bits, bits) {
            let mut fault = cx.result_fault(self.instr, Size::bits(ty.bits), "");
            let message =
                format!("the result type is `{ty}`, but the destination has {}", counted(bits, "bit"));
            fault.diagnostic = Diagnostic::new(TEXTURE_RESULT, span, message)
                .with_note([(cx.dest_span(self.instr), "the destination".into())])
                .with_fix([retype(AluType { bits, ..ty })]);
            return Err(fault);
        }
        let is_integer = |base| matches!(base, BaseType::Int | BaseType::Uint);
        let Some(base) = self.natural_type().filter(|&base| is_integer(base) != is_integer(ty.base)) else {
            return Ok(());
        };
        cx.raise_since(22, 3, || {
            let message =
                format!("the result type is `{ty}`, but here `{}` gives `{}`", self.tex.op, base.name());
            let texture = self.source(TexSource::texture_deref).and_then(|src| cx.defined_here(src));
            Diagnostic::new(TEXTURE_RESULT, span, message)
                .with_note(texture)
                .with_fix([retype(AluType { base, ..ty })])
        })
    }

    /// What the operation or the texture's type makes of the result. Mesa checks it only given a deref.
    fn natural_type(&self) -> Option<BaseType> {
        use TexOp::*;
        let ty = self.cx.type_behind(self.source(TexSource::texture_deref)?)?;
        let Shape::Resource { dim: Some(_), .. } = ty.shape else { return None };
        let name = &self.cx.shader[ty.name];
        match self.tex.op {
            lod => Some(BaseType::Float),
            txs | texture_samples | query_levels => Some(BaseType::Int),
            tex | txb | txl | txd | txf | txf_ms | tg4 => match name.as_bytes() {
                [b'v', ..] => None,
                [b'i', b'm', ..] => Some(BaseType::Float),
                [b'i', ..] => Some(BaseType::Int),
                [b'u', ..] => Some(BaseType::Uint),
                _ => Some(BaseType::Float),
            },
            _ => None,
        }
    }

    fn may_be_shadow(&self) -> bool {
        let texture = self.source(TexSource::texture_deref).and_then(|src| self.cx.type_behind(src));
        self.source(TexSource::comparator).is_some()
            || self.is_packed()
            || texture.is_some_and(|ty| matches!(ty.shape, Shape::Resource { shadow: true, .. }))
    }

    fn check_result_width(&self) -> Verdict {
        use TexOp::*;
        let (cx, op) = (self.cx, self.tex.op);
        let (usual, also) = match (op, self.tex.dim) {
            (txs, Some(SamplerDim::Cube)) => (2, 3),
            (txs, Some(dim)) => (dim.coordinate_components(), dim.coordinate_components() + 1),
            (lod, _) => (2, 2),
            (texture_samples | query_levels | samples_identical, _) => (1, 1),
            (tex | txb | txl | txd | txf | txf_ms | tg4, _) => (4, if self.may_be_shadow() { 1 } else { 4 }),
            _ => return Ok(()),
        };
        let residency = u8::from(self.tex.sparse);
        if cx.dest_size(self.instr).components == also + residency {
            return Ok(());
        }
        cx.expect_result(self.instr, Size::width(usual + residency), || format!("here `{op}` gives"))
    }

    fn advise_missing(&self) {
        let (cx, op) = (self.cx, self.tex.op);
        let missing = required(op).iter().find(|&&kind| self.source(kind).is_none());
        if let Some(kind) = missing.filter(|_| !self.is_packed()) {
            cx.advise(|| {
                Diagnostic::new(
                    TEXTURE_SOURCE,
                    cx.shader[self.instr].op_span,
                    format!("this `{op}` has no `{kind}`"),
                )
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, check_clean};

    #[test]
    fn the_uses_decide_between_type_and_destination() {
        check(
            "
            32x4 %1 = (float16)tex %0 (coord), 0 (texture), 0 (sampler)
            32   %2 = fneg %1.x
            32x4 %3 = (float16)tex %0 (coord), 0 (texture), 0 (sampler)
            16   %4 = fneg %3.x
            ",
            expect![[r#"
                error[texture-result]: the result type is `float16`, but the destination has 32 bits
                    32x4 %1 = (float16)tex %0 (coord), 0 (texture), 0 (sampler)
                               ^^^^^^^
                  line 1: the destination
                  fix: Change the type to `float32`
                  - 32x4 %1 = (float16)tex %0 (coord), 0 (texture), 0 (sampler)
                  + 32x4 %1 = (float32)tex %0 (coord), 0 (texture), 0 (sampler)
                  fix: Convert with `f2f32` afterwards
                  - 32x4 %1 = (float16)tex %0 (coord), 0 (texture), 0 (sampler)
                  + 16x4 %5 = (float16)tex %0 (coord), 0 (texture), 0 (sampler)
                  + 32x4 %1 = f2f32 %5
                error[texture-result]: the result type is `float16`, but the destination has 32 bits
                    32x4 %3 = (float16)tex %0 (coord), 0 (texture), 0 (sampler)
                               ^^^^^^^
                  line 3: the destination
                  safe fix: Change the destination to `16x4`
                  - 32x4 %3 = (float16)tex %0 (coord), 0 (texture), 0 (sampler)
                  + 16x4 %3 = (float16)tex %0 (coord), 0 (texture), 0 (sampler)
            "#]],
        );
    }

    #[test]
    fn sources() {
        check(
            "
            32x2 %0 = undefined
            32x4 %1 = (float32)txl %0 (coord), %9 (0.000000) (lod), %9 (0.000000) (lod)
            32x4 %2 = (float32)txb %0 (coord), %0 (bias)
            32x4 %3 = (float32)txd %0 (coord), %0 (ddx), %1 (ddy)
            ",
            expect![[r#"
                error[texture-source]: this instruction has two `lod` sources
                    32x4 %1 = (float32)txl %0 (coord), %9 (0.000000) (lod), %9 (0.000000) (lod)
                                                                            ^^^^^^^^^^^^^^^^^^^
                  line 2: the other one
                  fix: Remove `%9 (0.000000) (lod)`
                  - 32x4 %1 = (float32)txl %0 (coord), %9 (0.000000) (lod), %9 (0.000000) (lod)
                  + 32x4 %1 = (float32)txl %0 (coord), %9 (0.000000) (lod)
                error[operand-size]: `%0` has 2 components, but a `bias` has 1 component
                    32x4 %2 = (float32)txb %0 (coord), %0 (bias)
                                                       ^^
                  line 1: `%0` is defined here
                  fix: Take `.x` with a `mov`
                  - 32x4 %2 = (float32)txb %0 (coord), %0 (bias)
                  + 32  %10 = mov %0.x
                  + 32x4 %2 = (float32)txb %0 (coord), %10 (bias)
                error[texture-coordinate]: `%1` has 4 components, but the coordinate has 2; `ddy` has as many, or one fewer in an array
                    32x4 %3 = (float32)txd %0 (coord), %0 (ddx), %1 (ddy)
                                                                 ^^
                  line 2: `%1` is defined here
                  line 4: the coordinate
                  fix: Take `.xy` with a `mov`
                  - 32x4 %3 = (float32)txd %0 (coord), %0 (ddx), %1 (ddy)
                  + 32x2 %11 = mov %1.xy
                  + 32x4 %3 = (float32)txd %0 (coord), %0 (ddx), %11 (ddy)
            "#]],
        );
    }

    #[test]
    fn results_follow_the_texture() {
        check(
            "
            shader: MESA_SHADER_FRAGMENT
            source_blake3: {0x1, 0x2, 0x3, 0x4, 0x5, 0x6, 0x7, 0x8}
            prev_stage: MESA_SHADER_VERTEX
            api_subgroup_size: 64
            num_textures: 1
            32   %0 = deref_var &ids (uniform usampler2D)
            32x4 %1 = (float32)tex %0 (texture_deref), %0 (sampler_deref), %9 (coord), 2D
            32   %2 = (int32)txs %0 (texture_deref), %8 (lod), 2D
            ",
            expect![[r#"
                error[texture-result]: the result type is `float32`, but here `tex` gives `uint`
                    32x4 %1 = (float32)tex %0 (texture_deref), %0 (sampler_deref), %9 (coord), 2D
                               ^^^^^^^
                  line 6: `%0` is defined here
                  fix: Change the type to `uint32`
                  - 32x4 %1 = (float32)tex %0 (texture_deref), %0 (sampler_deref), %9 (coord), 2D
                  + 32x4 %1 = (uint32)tex %0 (texture_deref), %0 (sampler_deref), %9 (coord), 2D
                error[result-size]: `%2` has 1 component, but here `txs` gives 2 components
                    32   %2 = (int32)txs %0 (texture_deref), %8 (lod), 2D
                    ^^^^^^^
                  fix: Change the destination to `32x2`
                  - 32   %2 = (int32)txs %0 (texture_deref), %8 (lod), 2D
                  + 32x2 %2 = (int32)txs %0 (texture_deref), %8 (lod), 2D
            "#]],
        );
    }

    #[test]
    fn shadow_and_sparse_results_have_other_widths() {
        check_clean(
            "
            32   %1 = (float32)tex %0 (coord), %9 (comparator), 0 (texture), 0 (sampler)
            32x5 %2 = (float32)tex %0 (coord), 0 (texture), 0 (sampler), sparse
            ",
        );
    }
}
