//! The width and the type of what a texture instruction gives.

use ir_syntax::ir::{Shape, Src};
use ir_syntax::ops::{AluType, BaseType, SamplerDim, TexSource, TexType, TexWidth};

use super::checker::{Verdict, counted};
use super::sizes::{Size, agree};
use super::textures::{Lookup, TEXTURE_RESULT};
use super::{Diagnostic, Fix};

impl Lookup<'_, '_> {
    pub(super) fn check_result_type(&self) -> Verdict {
        let cx = self.cx;
        let Some((ty, span)) = self.tex.dest_type else { return Ok(()) };
        let retype = |right: AluType| {
            let text = cx.slice(span).replacen(&ty.to_string(), &right.to_string(), 1);
            Fix::new(format!("Change the type to `{right}`"), [(span, text)])
        };
        let bits = cx.dest_size(self.instr).bits;
        // A type without a size stands for one of 32 bits.
        let wanted = if ty.bits == 0 { 32 } else { ty.bits };
        if !agree(wanted, bits) {
            let mut fault = cx.result_fault(self.instr, Size::bits(wanted), "");
            let message = format!(
                "the result type is `{ty}`, but the destination has {}",
                counted(bits, "bit")
            );
            fault.diagnostic = Diagnostic::new(TEXTURE_RESULT, span, message)
                .with_note([(cx.dest_span(self.instr), "the destination".into())])
                .with_fix([retype(AluType { bits, ..ty })]);
            return Err(fault);
        }
        let Some((texture, right)) =
            self.textures().find_map(|src| Some((src, self.corrected_type(src, ty)?)))
        else {
            return Ok(());
        };
        cx.raise_since(22, 3, || {
            let gives =
                if right.bits == ty.bits { right.base.name().into() } else { right.to_string() };
            let message =
                format!("the result type is `{ty}`, but here `{}` gives `{gives}`", self.tex.op);
            Diagnostic::new(TEXTURE_RESULT, span, message)
                .with_note(cx.defined_here(texture))
                .with_fix((right.bits == ty.bits).then(|| retype(right)))
        })
    }

    fn textures(&self) -> impl Iterator<Item = &Src> {
        use TexSource::*;
        [texture_deref, texture_2_deref, texture_deref_intrinsic]
            .into_iter()
            .filter_map(|kind| self.source(kind))
    }

    /// What the result should be, if not `found`. Mesa checks it only given a deref of the texture.
    fn corrected_type(&self, texture: &Src, found: AluType) -> Option<AluType> {
        use BaseType::*;
        let ty = self.resource_type(texture)?;
        let Shape::Resource { dim, .. } = ty.shape else { return None };
        let allowed: &[BaseType] = match self.tex.op.result().ty {
            TexType::Any => return None,
            TexType::Float => &[Float],
            TexType::Integer => &[Int, Uint],
            TexType::Bool => &[Bool],
            TexType::Half if found.bits != 16 => return Some(AluType::new(Float, 16)),
            TexType::Half => &[Float, Uint],
            TexType::Sampled => match (dim?, self.cx.shader[ty.name].as_bytes()) {
                (_, [b'v', ..]) => return None,
                (_, [b'i', second, ..]) if *second != b'm' => &[Int, Uint],
                (_, [b'u', ..]) => &[Uint, Int],
                _ => &[Float, Bool],
            },
        };
        (!allowed.contains(&found.base)).then_some(AluType { base: allowed[0], ..found })
    }

    fn seems_shadow(&self) -> bool {
        let mut types = self.textures().filter_map(|src| self.resource_type(src));
        self.source(TexSource::comparator).is_some()
            || self.is_packed()
            || types.any(|ty| matches!(ty.shape, Shape::Resource { shadow: true, .. }))
    }

    pub(super) fn check_result_width(&self) -> Verdict {
        let (cx, op) = (self.cx, self.tex.op);
        let residency = u8::from(self.tex.sparse);
        let found = cx.dest_size(self.instr).components.saturating_sub(residency);
        let (usual, also) = match (op.result().width, self.tex.dim) {
            (TexWidth::Fixed(width), _) => (width, width),
            (TexWidth::Texels(count), _) => (4 * count, count),
            (TexWidth::Extent, Some(SamplerDim::Cube)) => (2, 3),
            (TexWidth::Extent, Some(dim)) => {
                (dim.coordinate_components(), dim.coordinate_components() + 1)
            }
            (TexWidth::Extent, None) => return Ok(()),
            (TexWidth::Descriptor, Some(SamplerDim::Buf)) => (4, 4),
            (TexWidth::Descriptor, Some(_)) => (8, 8),
            (TexWidth::Descriptor, None) => (8, 4),
        };
        if found != also {
            return cx.expect_result(self.instr, Size::width(usual + residency), || {
                format!("here `{op}` gives")
            });
        }
        // Mesa goes by a flag that it does not print.
        if matches!(op.result().width, TexWidth::Texels(_)) && !self.seems_shadow() {
            cx.advise(|| {
                let reason =
                    format!("`{op}` gives {} unless it compares a depth", usual + residency);
                cx.result_fault(self.instr, Size::width(usual + residency), &reason).diagnostic
            });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::probes::expect_rows;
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

    #[test]
    fn each_operation_has_its_width_and_type() {
        for (result, op, words) in [
            ("32 %9 = (float32)", "tex", ""),
            ("32x2 %9 = (float32)", "tex", "gives 4 components"),
            ("16x4 %9 = (float)", "tex", "has 16 bits"),
            ("32x4 %9 = (uint32)", "fragment_mask_fetch_amd", "gives 1 component"),
            ("32x4 %9 = (float32)", "txf_ms_mcs_intel", "gives `int`"),
            ("32x4 %9 = (uint32)", "fragment_fetch_amd", "gives `float`"),
            ("32x4 %9 = (uint32)", "descriptor_amd", "gives 8 components"),
            ("32x4 %9 = (uint32)", "sampler_descriptor_amd", ""),
            ("32 %9 = (float32)", "samples_identical", "gives `bool`"),
            ("1 %9 = (bool1)", "samples_identical", ""),
            ("32 %9 = (int32)", "lod_bias", "gives `float`"),
            ("32 %9 = (float32)", "image_min_lod_agx", "gives `float16`"),
            ("16 %9 = (uint16)", "image_min_lod_agx", ""),
            ("32x2 %9 = (float32)", "dual_pan", ""),
        ] {
            let lines = format!(
                "32 %8 = deref_cast (sampler2D *)%1 (uniform sampler2D); {result}{op} %8 (texture_deref), %2 (coord), 2D"
            );
            expect_rows("FRAGMENT", &[(&lines, words)]);
        }
    }
}
