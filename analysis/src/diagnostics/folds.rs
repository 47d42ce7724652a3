//! Points out conversions that a texture or image instruction could do itself.

use super::Diagnostic;
use super::checker::Checker;
use super::code::rules;

rules! {
    FOLDABLE_CONVERSION = "foldable-conversion", Hint, "A texture or image instruction could use 16 bits directly",
    "
    A source is converted from 16 bits only to be read here, or every use converts the result to 16 bits. AMD chips
    from gfx9 on, like most mobile GPUs, need neither conversion. `nir-analyzer rewrite fold-16bit-tex-image` folds
    them, and so does the code action on this line.
    ",
    wrong: "
        16x2 %1 = fmul %0, %0
        32x2 %2 = f2f32 %1
        32x4 %3 = (float32)tex %2 (coord), 0 (texture), 0 (sampler)
    ",
    mended: "
        16x2 %1 = fmul %0, %0
        32x4 %3 = (float32)tex %1 (coord), 0 (texture), 0 (sampler)
    ";
}

pub(super) fn check(cx: &Checker) {
    if !cx.wants_advice() {
        return;
    }
    for (instr, parts) in crate::rewrites::foldable_parts(cx) {
        cx.advise(|| {
            let message = format!(
                "the {} of `{}` could have 16 bits, without a conversion",
                parts.join(" and "),
                cx.opcode(instr)
            );
            Diagnostic::new(FOLDABLE_CONVERSION, cx.shader[instr].op_span, message)
        });
    }
}
