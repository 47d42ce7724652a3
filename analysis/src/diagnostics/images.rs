//! Atomics on images, against the format of the instruction or of its variable.

use ir_syntax::decode::{AtomicOp, is_image_format};
use ir_syntax::ir::{DerefKind, Src, Variable};
use ir_syntax::ops::{Components, IndexKind};

use super::Diagnostic;
use super::checker::{Checker, Verdict};
use super::indices::{Access, INTRINSIC_INDEX};
use super::sizes::Size;

/// No real chain of derefs is longer; the bound ends one that runs in a circle.
const MAX_LINKS: usize = 64;

impl Access<'_, '_> {
    pub(super) fn check_image_atomic(&self) -> Verdict {
        let cx = self.cx;
        let index = self.index(IndexKind::atomic_op);
        let (op, span) = index
            .map_or((self.intrinsic.name(), cx.shader[self.instr].op_span), |it| {
                (self.words(it), it.span)
            });
        // Before `atomic_op`, the wrapping operations could have any format.
        let own = self.intrinsic.atomic_op();
        let own = own.filter(|op| !matches!(op, AtomicOp::IncWrap | AtomicOp::DecWrap));
        let Some((atomic, format)) = own.or(AtomicOp::from_name(op)).zip(self.image_format())
        else {
            return Ok(());
        };
        let Some(bits) = atomic.channel_bits(format) else {
            let message = match format {
                "none" => "an atomic needs the format of its image".into(),
                _ => format!("an image of format `{format}` has no atomic `{op}`"),
            };
            return Diagnostic::new(INTRINSIC_INDEX, span, message).raise();
        };
        if cx.dest_size(self.instr).components > 4 {
            return Diagnostic::new(
                INTRINSIC_INDEX,
                span,
                "an atomic on an image has at most 4 components",
            )
            .raise();
        }
        cx.expect_result(self.instr, Size::bits(bits), || format!("a texel of `{format}` has"))
    }

    /// `None` where the text does not say, and where Mesa would not know either.
    fn image_format(&self) -> Option<&str> {
        let stated = self.index(IndexKind::format).map(|index| self.words(index));
        let may_be_deref = self.info.sources.first()?.components == Components::Any;
        match stated {
            Some(format) if is_image_format(format) => stated,
            Some("none") if !may_be_deref => stated,
            Some("none") | None => {
                declared_format(self.cx, root(self.cx, self.source(&["image"])?)?)
            }
            Some(_) => None,
        }
    }
}

/// The variable at the start of a chain of derefs that has no cast.
fn root<'a>(cx: &Checker<'a>, mut src: &'a Src) -> Option<&'a Variable> {
    for _ in 0..MAX_LINKS {
        match cx.deref_behind(src)?.kind {
            DerefKind::Var { variable, .. } => return Some(&cx.shader[variable?]),
            // An image in a struct has no format of its own in the text.
            DerefKind::Array => src = cx.shader.srcs(cx.definition(src)?).first()?,
            _ => return None,
        }
    }
    None
}

fn declared_format<'a>(cx: &Checker<'a>, variable: &Variable) -> Option<&'a str> {
    let shader = cx.shader;
    let words = || variable.qualifiers.iter().map(|&word| &shader[word]);
    // The format follows the access flags, which can be `none` too.
    let is_none =
        |(before, word): (&str, &str)| word == "none" && !before.starts_with("INTERP_MODE_");
    words()
        .find(|word| is_image_format(word))
        .or_else(|| words().zip(words().skip(1)).any(is_none).then_some("none"))
}

#[cfg(test)]
mod tests {
    use super::super::probes::expect_rows;

    #[test]
    fn the_format_decides_the_operations() {
        for (name, indices, words) in [
            ("image", "r32_uint, atomic_op=iadd", ""),
            ("image", "r32_float, atomic_op=xchg", ""),
            ("image", "r32_float, atomic_op=cmpxchg", "no atomic `cmpxchg`"),
            ("image", "r16_float, atomic_op=fadd", "no atomic `fadd`"),
            ("image", "r32g32_float, atomic_op=fadd", "no atomic `fadd`"),
            ("image", "r16g16_float, atomic_op=fadd", "has 16 bits"),
            ("image", "r64_uint, atomic_op=iadd", "has 64 bits"),
            ("image", "b8g8r8a8_unorm, atomic_op=iadd", "no atomic `iadd`"),
            ("image", "none, atomic_op=iadd", "needs the format"),
            ("image_heap", "none, atomic_op=iadd", "needs the format"),
            ("bindless_image", "none, atomic_op=iadd", ""),
        ] {
            expect_rows(
                "COMPUTE",
                &[(&format!("32 %9 = @{name}_atomic (%0, %4, %0, %1) (format={indices})"), words)],
            );
        }
        let old = "32 %9 = @image_atomic_fadd (%0, %4, %0, %1) (format=r32_uint)";
        expect_rows("COMPUTE", &[(old, "no atomic `image_atomic_fadd`")]);
    }

    #[test]
    fn a_deref_takes_the_format_of_its_variable() {
        for (format, words) in
            [("r32_uint", ""), ("r8g8b8a8_unorm", "no atomic"), ("none", "needs the format")]
        {
            let lines = format!(
                "decl_var image INTERP_MODE_NONE none {format} uimage2D[2] all (~0, 0, 0); \
                 32 %7 = deref_var &all (image uimage2D[2]); 32 %8 = deref_array &(*%7)[%1] (image uimage2D); \
                 32 %9 = @image_deref_atomic (%8, %4, %0, %1) (format=none, atomic_op=iadd)"
            );
            expect_rows("COMPUTE", &[(&lines, words)]);
        }
    }
}
