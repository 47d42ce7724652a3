//! What recent releases ask of an ALU instruction beyond its signature.

use ir_syntax::ir::{Alu, InstrId};
use ir_syntax::ops::AluOp;

use super::checker::{Checker, Verdict};
use super::code::rules;
use super::sizes::OPERAND_SIZE;
use super::{Diagnostic, Fix};

rules! {
    FLOAT_CONTROLS = "float-controls", Error, "An instruction has a float control that means nothing to it",
    "
    The comment behind an ALU instruction says what must be kept: `exact`, and `preserve:` with `sz`, `inf` or
    `nan`. Integer opcodes and moves have none of these, and comparisons and conversions only some. In a dump that
    may be from a release without this rule, it is only information.
    ",
    wrong: "
        shader: MESA_SHADER_COMPUTE
        min_subgroup_size: 1
        32 %2 = iadd %0, %1 // exact
    ",
    mended: "
        shader: MESA_SHADER_COMPUTE
        min_subgroup_size: 1
        32 %2 = iadd %0, %1
    ";
}

#[inline]
pub(super) fn check(cx: &Checker, instr: InstrId, alu: &Alu) -> Verdict {
    let (info, flags) = (alu.op.info(), alu.flags);
    if info.only_widens {
        advise_on_narrowing(cx, instr, alu.op);
    }
    let allowed = info.float_controls;
    let controls = [
        (flags.exact && !allowed.exact, "exact"),
        (flags.preserve_signed_zero && !allowed.signed_zero, "preserve:sz"),
        (flags.preserve_inf && !allowed.inf, "preserve:inf"),
        (flags.preserve_nan && !allowed.nan, "preserve:nan"),
    ];
    let Some((_, control)) = controls.into_iter().find(|(is_wrong, _)| *is_wrong) else {
        return Ok(());
    };
    // The releases that wrote `iadd!` allowed it on every opcode.
    if cx.slice(cx.shader[instr].span).contains('!') {
        return Ok(());
    }
    cx.raise_if_written_for_today(|| {
        Diagnostic::new(
            FLOAT_CONTROLS,
            cx.shader[instr].op_span,
            format!("`{}` cannot be `{control}`", alu.op),
        )
    })
}

fn advise_on_narrowing(cx: &Checker, instr: InstrId, op: AluOp) {
    let bits = op.info().output.bits;
    if cx.shader.srcs(instr).iter().any(|src| cx.size(src).bits > bits) {
        cx.hint_at_newest(|| {
            let span = cx.shader[instr].op_span;
            Diagnostic::new(
                OPERAND_SIZE,
                span,
                format!("`{op}` narrows here, which is the job of `u2u{bits}`"),
            )
            .with_fix([Fix::new(format!("Use `u2u{bits}`"), [(span, format!("u2u{bits}"))])])
        });
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::Severity;
    use super::super::probes::{expect_fault, expect_rows, shader};
    use super::super::testing::check_down_to;

    #[test]
    fn float_controls() {
        expect_rows(
            "COMPUTE",
            &[
                ("32 %9 = fadd %1, %1 // exact, preserve:sz,inf,nan", ""),
                ("32 %9 = iadd %1, %1 // exact", "cannot be `exact`"),
                ("32 %9 = iadd! %1, %1", ""),
                ("32 %9 = mov %1 // preserve:nan", "`preserve:nan`"),
                ("1 %9 = flt %1, %1 // preserve:inf,nan", ""),
                ("1 %9 = flt %1, %1 // preserve:sz", "`preserve:sz`"),
                ("32 %9 = fmin %1, %1 // exact", "`exact`"),
                ("32 %9 = f2i32 %1 // preserve:inf", "`preserve:inf`"),
                ("32 %9 = fmax_agx %1, %1 // preserve:inf,nan", ""),
            ],
        );
        let dump = shader("COMPUTE", "32 %9 = iadd %1, %1 // exact").replacen(
            '\n',
            "\ninternal: true\n",
            1,
        );
        expect_fault(&dump, "", "");
    }

    #[test]
    fn narrowing_with_a_sign_is_only_a_hint() {
        check_down_to(
            Severity::Hint,
            "
            32 %0 = undefined
            16 %1 = i2i16 %0
            32 %2 = i2i32 %1
            ",
            expect![[r#"
                hint[operand-size]: `i2i16` narrows here, which is the job of `u2u16`; the newest Mesa rejects this
                    16 %1 = i2i16 %0
                            ^^^^^
                  fix: Use `u2u16`
                  - 16 %1 = i2i16 %0
                  + 16 %1 = u2u16 %0
            "#]],
        );
    }
}
