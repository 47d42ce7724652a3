//! What reading the text found: no NIR, or lines that are not NIR.

use super::checker::Checker;
use super::code::rules;
use super::{Diagnostic, Fix};

rules! {
    NO_NIR = "no-nir", Error, "The file has no NIR",
    "
    Mesa prints NIR to standard error when a driver's debug variable asks for it. Add
    `MESA_SHADER_CACHE_DISABLE=true`, or shaders that were compiled before are not printed.

    | Driver | Variable |
    | --- | --- |
    | RADV | `RADV_DEBUG=shaders` |
    | radeonsi | `AMD_DEBUG=vs,ps,cs,nir` |
    | r600 | `R600_DEBUG=vs,ps,cs` |
    | Intel | `INTEL_DEBUG=vs,fs,cs` |
    | Any Gallium driver | `ST_DEBUG=nir` |
    | Any debug build, after each pass | `NIR_DEBUG=print` |
    ",
    wrong: "ATTENTION: default value of option vblank_mode overridden by environment.",
    mended: "32 %1 = fneg %0";

    SYNTAX = "syntax", Error, "A line cannot be read",
    "
    The line stands among NIR, but no release of Mesa prints anything like it. Reading goes on at the next line,
    and a value that the line seems to define still counts as defined.
    ",
    wrong: "32 %2 = fadd %0 %1",
    mended: "32 %2 = fadd %0, %1";

    SETTING = "setting", Warning, "A `nir-analyzer:` comment cannot be understood",
    "The comment takes `target=` with a target or a chip, and `wave=` with 32 or 64. Anything else is ignored.",
    wrong: "
        // nir-analyzer: target=gfx1100 wave=16
        32 %1 = fneg %0
    ",
    mended: "
        // nir-analyzer: target=gfx1100 wave=32
        32 %1 = fneg %0
    ";
}

pub(super) fn check(cx: &Checker) {
    for error in &cx.shader.errors {
        let fix = error.repair.clone().map(|(span, text)| {
            let title = match (cx.slice(span).trim(), text.trim()) {
                ("", new) => format!("Insert `{new}`"),
                (old, "") => format!("Remove `{old}`"),
                (_, new) => format!("Change to `{new}`"),
            };
            Fix::new(title, [(span, text)])
        });
        cx.report(Diagnostic::new(SYNTAX, error.span, &error.message).with_fix(fix));
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::check;

    #[test]
    fn a_broken_line_costs_one_diagnostic() {
        check(
            "
            impl main {
                block b0:
                32 %0 = undefined
                32 %1 = fadd %0 %0
                32 %2 = fneg %1
                block b1:
            }
            ",
            expect![[r#"
                error[syntax]: expected `,`, found `%0`
                        32 %1 = fadd %0 %0
                                        ^^
                  fix: Insert `,`
                  -     32 %1 = fadd %0 %0
                  +     32 %1 = fadd %0, %0
            "#]],
        );
    }
}
