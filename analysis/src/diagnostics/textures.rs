//! Texture instructions: their sources and coordinates.
//!
//! A dump does not say whether a lookup is into an array or against a depth, and drivers rewrite
//! both without touching the variable's type. So the type of a deref decides only what Mesa itself
//! derives from it.

use ir_syntax::ir::{InstrId, InstrKind, Role, Shape, Span, Src, Tex, Type};
use ir_syntax::ops::{SamplerDim, TexFact, TexOp, TexSource};

use super::checker::{Checker, Verdict};
use super::code::rules;
use super::derefs::{DEREF_OPERAND, DEREF_TYPE, expect_deref};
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
    with the dimension, so a coordinate of another width is only information.
    ",
    wrong: "
        32x2 %2 = vec2 %0, %1
        32x3 %3 = vec3 %0, %1, %1
        32x4 %4 = (float32)tex %2 (coord), %3 (offset), 0 (texture), 0 (sampler), 2D
    ",
    mended: "
        32x2 %2 = vec2 %0, %1
        32x4 %4 = (float32)tex %2 (coord), %2 (offset), 0 (texture), 0 (sampler), 2D
    ";

    TEXTURE_RESULT = "texture-result", Error, "A texture's result type does not fit",
    "
    The type before the opcode has the bit size of the destination. It is an integer type exactly when the
    texture holds integers or the operation asks for a size or a count. A level of detail is a float, and the
    answer to a question a boolean.
    ",
    wrong: "32x4 %3 = (float16)tex %1 (coord), 0 (texture), 0 (sampler)",
    mended: "32x4 %3 = (float32)tex %1 (coord), 0 (texture), 0 (sampler)";
}

pub(super) struct Lookup<'a, 'shader> {
    pub(super) cx: &'a Checker<'shader>,
    pub(super) instr: InstrId,
    pub(super) tex: &'a Tex,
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
        TexSource::bias => matches!(op, txb | tg4 | lod | sparse_residency_intel),
        TexSource::lod => !matches!(op, tex | txb | txd | lod),
        TexSource::ddx | TexSource::ddy => matches!(op, txd | sparse_residency_intel),
        TexSource::block_size => matches!(op, block_match_sad_qcom | block_match_ssd_qcom),
        TexSource::box_size => op == box_filter_qcom,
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
    pub(super) fn source(&self, wanted: TexSource) -> Option<&Src> {
        kinds(self.srcs).find(|(_, kind)| *kind == wanted).map(|(src, _)| src)
    }

    /// A driver may pack any source into one of its own.
    pub(super) fn is_packed(&self) -> bool {
        let is_opaque = |src: &Src| {
            matches!(
                src.role,
                Role::UnknownTex(_) | Role::Tex(TexSource::backend1 | TexSource::backend2)
            )
        };
        self.srcs.iter().any(is_opaque) || self.tex.backend_flags != 0
    }

    /// A source together with its label.
    fn labelled(&self, src: &Src) -> Span {
        let value = self.cx.name_and_constant(src);
        let rest =
            self.cx.slice(Span { start: value.end, end: self.cx.shader[self.instr].span.end });
        Span { end: value.end + rest.find(')').map_or(0, |at| at as u32 + 1), ..value }
    }

    fn unwanted(&self, src: &Src, message: String) -> Diagnostic {
        let span = self.labelled(src);
        let removal =
            Fix::new(format!("Remove `{}`", self.cx.slice(span)), [self.cx.delete_item(span)]);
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
        let is_stray = is_deref && !kind.is(TexFact::Deref)
            || !self.cx.passes(|| self.check_width(first, kind));
        let (odd, other) = if is_stray { (first, second) } else { (second, first) };
        self.unwanted(odd, format!("this instruction has two `{kind}` sources"))
            .with_note([(self.labelled(other), "the other one".into())])
    }

    fn check_role(&self, src: &Src, kind: TexSource) -> Verdict {
        use TexSource::*;
        let (cx, op) = (self.cx, self.tex.op);
        if !allows(op, kind) {
            cx.raise_since(21, 3, || {
                let mut diagnostic = self.unwanted(src, format!("`{op}` takes no `{kind}`"));
                let mut others = [TexOp::txb, TexOp::txl, TexOp::txd].into_iter();
                let other = others
                    .find(|other| op != TexOp::lod && takes_sources(cx, self.instr, other.name()));
                if let Some(other) = other {
                    diagnostic.fixes = vec![self.use_instead(other)];
                }
                diagnostic
            })?;
        }
        match kind {
            texture_deref | sampler_deref | texture_2_deref | sampler_2_deref => {
                expect_deref(cx, src)?
            }
            texture_deref_intrinsic | sampler_deref_intrinsic => self.expect_stand_in(src)?,
            _ => return Ok(()),
        }
        let Some(ty) = self.resource_type(src) else { return Ok(()) };
        let is_sampler = matches!(kind, sampler_deref | sampler_2_deref | sampler_deref_intrinsic);
        let name = &cx.shader[ty.name];
        let is_wrong = match ty.shape {
            Shape::Numeric { .. } | Shape::Array { .. } => true,
            Shape::Resource { .. } => is_sampler && !name.contains("sampler"),
            _ => cx.is_struct(ty),
        };
        if !is_wrong {
            return Ok(());
        }
        cx.raise_since(21, 3, || {
            let message = format!("a `{kind}` cannot point to a `{name}`");
            Diagnostic::new(DEREF_TYPE, src.name_span, message).with_note(cx.defined_here(src))
        })
    }

    /// The deref that an intrinsic takes, where one stands in for it.
    fn deref_within(&self, src: &Src) -> Option<&Src> {
        let def = self.cx.definition(src)?;
        self.cx
            .shader
            .srcs(def)
            .first()
            .filter(|_| matches!(self.cx.shader[def].kind, InstrKind::Intrinsic(..)))
    }

    fn expect_stand_in(&self, src: &Src) -> Verdict {
        let cx = self.cx;
        if cx.definition(src).is_none()
            || self.deref_within(src).is_some_and(|it| expect_deref(cx, it).is_ok())
        {
            return Ok(());
        }
        let message =
            format!("`{}` is not an intrinsic that takes a deref", cx.slice(src.name_span));
        Diagnostic::new(DEREF_OPERAND, src.name_span, message)
            .with_note(cx.defined_here(src))
            .raise()
    }

    pub(super) fn resource_type(&self, src: &Src) -> Option<&Type> {
        self.cx.type_behind(self.deref_within(src).unwrap_or(src))
    }

    fn check_width(&self, src: &Src, kind: TexSource) -> Verdict {
        use TexSource::*;
        let width = match kind {
            coord => return self.check_coordinate(src),
            ddx | ddy | offset => return self.check_against_coordinate(src, kind),
            _ => kind.components().unwrap_or(0),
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
        let Some(dim) = self.tex.dim.filter(|_| width != 0 && !self.is_packed()) else {
            return Ok(());
        };
        let needed = dim.coordinate_components();
        let build = || {
            self.wrong_width(
                src,
                needed,
                &format!("a {dim} texture takes {needed}, and one more for a layer"),
            )
        };
        if !(needed..=needed + 1).contains(&width) {
            self.cx.advise(build);
        }
        Ok(())
    }

    fn check_against_coordinate(&self, src: &Src, kind: TexSource) -> Verdict {
        let (cx, width) = (self.cx, self.cx.size(src).components);
        let Some(coord) = self.source(TexSource::coord) else { return Ok(()) };
        let coord_width = cx.size(coord).components;
        if !agree(width, coord_width) && !agree(width, coord_width - 1)
            || coord_width == 1 && width > 1
        {
            let reason = format!(
                "the coordinate has {coord_width}; `{kind}` has as many, or one fewer in an array"
            );
            let note = (coord.name_span, "the coordinate".to_string());
            return self.wrong_width(src, coord_width, &reason).with_note([note]).raise();
        }
        match self.source(TexSource::ddx).map(|ddx| cx.size(ddx).components) {
            // An offset can be the narrower one, where a cube was turned into an array.
            Some(other) if !agree(width, other) && (kind == TexSource::ddy || width > other) => {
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
            return invalid(format!(
                "only `tg4` has a gather component and offsets, not `{}`",
                tex.op
            ))
            .raise();
        }
        if tex.implicit_lod && tex.op != TexOp::tg4 {
            return invalid(format!("only `tg4` is marked `implicit lod`, not `{}`", tex.op))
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
        invalid(format!("a {dim} texture is read with `{other}`"))
            .with_fix([self.use_instead(other)])
            .raise()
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

    use super::super::probes::expect_rows;
    use super::super::testing::check;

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
    fn sources_belong_to_operations_and_have_widths() {
        for (op, sources, words) in [
            ("tex", "%2 (box_size)", "takes no `box_size`"),
            ("tex", "%2 (block_size)", "takes no `block_size`"),
            ("box_filter_qcom", "%2 (box_size)", ""),
            ("box_filter_qcom", "%3 (box_size)", "has 2 components"),
            ("block_match_sad_qcom", "%1 (block_size)", ""),
            ("block_match_sad_qcom", "%1 (texture_2_deref)", "not a deref"),
            ("resinfo_intel", "%1 (bias)", "takes no `bias`"),
            ("tex", "%2 (texture_heap_offset)", "has 1 component"),
            ("tex", "%1 (texture_deref_intrinsic)", "an intrinsic"),
            ("txd", "%1 (ddx), %1 (ddy), %2 (offset)", "`ddx` has 1"),
            ("txd", "%2 (ddx), %2 (ddy), %1 (offset)", ""),
            ("txl", "%1 (lod), implicit lod", "only `tg4`"),
            ("tex", "Cube", ""),
        ] {
            expect_rows(
                "FRAGMENT",
                &[(&format!("32x4 %9 = (float32){op} %2 (coord), {sources}"), words)],
            );
        }
    }

    #[test]
    fn an_intrinsic_stands_in_for_a_deref_of_the_right_type() {
        for (ty, words) in [("sampler", ""), ("texture2D", "cannot point to")] {
            let lines = format!(
                "32 %7 = deref_cast ({ty} *)%1 (uniform {ty}); 32 %8 = @deref_texture_src (%7); \
                 32x4 %9 = (float32)tex %2 (coord), %8 (sampler_deref_intrinsic)"
            );
            expect_rows("FRAGMENT", &[(&lines, words)]);
        }
    }
}
