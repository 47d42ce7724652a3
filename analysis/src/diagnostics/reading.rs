//! What reading the text found: no NIR, or lines that are not NIR.

#[cfg(test)]
mod pastes;

use std::panic::{self, AssertUnwindSafe};

use ir_syntax::ir::Span;
use ir_syntax::log::{line_prefix, line_range};
use rustc_hash::FxHashSet;

use super::checker::Checker;
use super::code::rules;
use super::{Diagnostic, Fix, Severity};
use crate::machine_code::panic_message;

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

    INTERLEAVED = "interleaved", Error, "Two dumps are mixed into each other",
    "
    Two threads wrote at once, and no reader can part their text again. Nothing else is reported for the shader,
    since all of it would be guesswork. Dump it again on one thread: `radeonsi_sync_compile=true` for radeonsi,
    `FD_MESA_DEBUG=serialc` for freedreno, or `taskset -c 0`, which makes collisions rarer with any driver.
    ",
    wrong: "
        shader: MESA_SHADER_VERTEX
        inputs: 1
        inputs: 2
        impl main {
            block b0:block b0:
            32 %0 = undefined32 %0 = undefined
            32 %1 = fneg 32 %1 = fneg %0%0
        }
    ",
    mended: "
        shader: MESA_SHADER_VERTEX
        inputs: 1
        impl main {
            block b0:
            32 %0 = undefined
            32 %1 = fneg %0
        }
    ";

    TOO_MANY_ERRORS = "too-many-errors", Error, "A shader has more errors than are reported",
    "Checking a shader stops after 10,000 errors. So many nearly always have one cause, which the first of them shows.",
    wrong: "",
    mended: "";

    INTERNAL = "internal-error", Error, "A bug in nir-analyzer kept a shader from being checked",
    "The other shaders of the file are still checked. Please report it, with the text of this one.",
    wrong: "",
    mended: "";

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

/// Fewer errors than this are reported one by one, whatever their cause.
const MIN_GARBLED: usize = 3;

/// The one diagnostic that stands for all of `found`, if the text shows that a second dump was
/// written into this one.
pub(super) fn interleaving(cx: &Checker, found: &[Diagnostic]) -> Option<Diagnostic> {
    let mut errors = found.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    let first = errors.next()?;
    let is_garbled = errors.nth(MIN_GARBLED - 2).is_some();
    let mut names = FxHashSet::default();
    let is_printed = cx.looks_printed()
        || cx
            .shader
            .blocks
            .iter()
            .any(|block| block.printed_preds.is_some() || block.printed_succs.is_some());
    let fields = cx.shader.header.fields.iter().map(|field| &cx.shader[field.name]);
    // Any program may write `tag: words` twice.
    let mut fields = fields.filter(|name| {
        ["inputs", "outputs", "uniforms", "name", "stage"].contains(name)
            || name.contains("_size")
            || name.starts_with("source_")
    });
    let has_two_headers = !fields.all(|name| names.insert(name));
    let message = "a second dump is mixed into this one, as when two threads print at once, so it is not checked";
    (is_garbled
        && (has_two_headers || is_printed && (has_two_starts(cx) || has_garbled_passage(cx)))
        || is_printed && has_second_hash(cx))
    .then(|| Diagnostic::new(INTERLEAVED, first.span, message))
}

/// Whether a broken line holds the hash with which a driver starts to print another shader.
fn has_second_hash(cx: &Checker) -> bool {
    let mut lines = cx
        .shader
        .errors
        .iter()
        .map(|error| &cx.text[line_range(cx.text, error.span.start as usize)]);
    lines.any(|line| {
        (line.contains("source_blake3") || line.contains("source_sha1")) && !line.contains("\\n")
    })
}

/// People copy blocks while they edit, but hardly a function's first.
fn has_two_starts(cx: &Checker) -> bool {
    cx.shader.functions.iter().filter(|function| function.name.is_some() || cx.looks_printed()).any(
        |function| {
            let blocks = &cx.shader.blocks[function.blocks.range()];
            blocks.iter().filter(|block| matches!(block.label, Some((0, _)))).nth(1).is_some()
        },
    )
}

/// Whether neighbouring lines are broken beyond what a slip of the finger explains, and one has a
/// piece of another dump.
fn has_garbled_passage(cx: &Checker) -> bool {
    let beyond_repair = cx.shader.errors.iter().filter(|error| error.repair.is_none());
    let starts: Vec<_> = beyond_repair.map(|error| error.span.start).collect();
    starts.windows(MIN_GARBLED).any(|run| {
        let passage = cx.slice(Span { start: run[0], end: run[MIN_GARBLED - 1] });
        passage.matches('\n').nth(MIN_GARBLED).is_none()
    }) && {
        let margin = cx
            .shader
            .header
            .span
            .map_or(0, |header| line_prefix(cx.text, header.start as usize).len());
        let mut lines = starts.iter().map(|&start| &cx.text[line_range(cx.text, start as usize)]);
        lines.any(|line| has_second_start(line.get(margin..).unwrap_or(line)))
    }
}

/// Whether a definition, a label or a declaration starts behind a piece of another line.
fn has_second_start(line: &str) -> bool {
    const STARTS: [&str; 5] = ["block b", "decl_var ", "decl_function ", "impl main", "shader: "];
    let definition = line.rmatch_indices(" = ").find_map(|(sign, _)| {
        let name = line[..sign].trim_end_matches(|c: char| c.is_ascii_digit());
        name.strip_suffix('%').or(name.strip_suffix("ssa_")).filter(|_| name.len() < sign)
    });
    let others =
        STARTS.iter().filter_map(|start| line.rsplit_once(start).map(|(before, _)| before));
    let is_piece =
        |before: &str| before.contains(['%', '=', '(', ',', ':']) || before.contains("ssa_");
    !line.contains("\\n") && definition.into_iter().chain(others).any(is_piece)
}

/// Takes away the fixes that would add, move or remove lines of a quotation, and leaves the others
/// to the user.
pub(super) fn spare_quotations(cx: &Checker) {
    let mut quoted: Vec<_> =
        cx.shader.functions.iter().filter(|it| it.is_quoted).map(|it| it.span).collect();
    quoted.sort();
    let is_quoted = |span: Span| {
        let next = quoted.get(quoted.partition_point(|function| function.end < span.start));
        next.is_some_and(|function| function.start <= span.end)
    };
    for diagnostic in
        cx.found.borrow_mut().iter_mut().filter(|diagnostic| is_quoted(diagnostic.span))
    {
        diagnostic.fixes.retain_mut(|fix| {
            fix.safe = false;
            !fix.edits.iter().any(|(span, new)| {
                [cx.slice(*span), new].iter().any(|text| text.contains(['\n', '\r']))
            })
        });
    }
}

/// Turns a panic while reading or checking one shader into a diagnostic, so that the others keep
/// theirs.
pub(crate) fn contained<T>(work: impl FnOnce() -> T) -> Result<T, Box<Diagnostic>> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let message = format!(
            "a bug in nir-analyzer kept this shader from being checked: {}",
            panic_message(&*payload)
        );
        Box::new(Diagnostic::new(INTERNAL, Span::default(), message))
    })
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

    use super::super::testing::{check, problems};
    use super::*;

    #[test]
    fn a_flood_of_errors_is_cut_off() {
        let limit = ir_syntax::limits::MAX_ERRORS;
        for operands in ["%0 %0", "%0"] {
            let lines: String =
                (1..2 * limit).map(|n| format!("32 %{n} = fadd {operands}\n")).collect();
            let mut found = super::super::testing::diagnose(&lines);
            found.retain(|diagnostic| diagnostic.severity == Severity::Error);
            assert_eq!((found.len(), found[limit].code), (limit + 1, TOO_MANY_ERRORS));
        }
    }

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

    const PRINTED: &str = include_str!("../../../examples/loop.nir");

    fn codes(text: &str) -> Vec<&'static str> {
        problems(text).iter().map(|diagnostic| diagnostic.code.name()).collect()
    }

    #[test]
    fn a_garbled_passage_costs_one_diagnostic() {
        let garbled =
            "%3, SHADER KEY\n   %1 source = {%2, 0x9e}\n    , 0xac32x4 %10 = (, float32\n";
        assert_eq!(codes(&PRINTED.replacen("%3, %1\n", garbled, 1)), ["interleaved"]);
        assert_eq!(codes(&PRINTED.replacen("%3, %1\n", "%3, SHADER KEY\n", 1)), ["syntax"]);
        let key = "%3, SHADER KEY\n  source_blake3 = {%10x9e}\n";
        assert_eq!(codes(&PRINTED.replacen("%3, %1\n", key, 1)), ["interleaved"]);
    }

    #[test]
    fn two_dumps_mixed_line_by_line_cost_one_diagnostic() {
        let (head, body) = PRINTED.split_once("impl main {\n").unwrap();
        let mixed: String = body.split_inclusive('\n').flat_map(|line| [line, line]).collect();
        assert_eq!(codes(&format!("{head}impl main {{\n{mixed}")), ["interleaved"]);
    }

    #[test]
    fn the_last_line_is_checked_unless_a_cut_explains_its_fault() {
        let ending = |label: &str, line: &str| {
            codes(&format!(
                "impl main {{\n{label}  16 %1 = undefined\n  32 %12 = undefined\n  {line}"
            ))
        };
        assert_eq!(ending("", "32 %13 = fadd %12"), ["operand-count"]);
        assert_eq!(ending("", "32 %13 = fadd %12 %12\n"), ["syntax"]);
        assert_eq!(ending("block b0:\n", "16 %13 = fadd %12, %12"), ["result-size"]);
        assert_eq!(ending("block b0:\n", "@store_shared (%12, %12) (wrmask=xy)"), ["write-mask"]);
        assert_eq!(ending("block b0:\n", "32 %13 = fadd %12, %1"), [""; 0]);
        assert_eq!(ending("", "32 %13 = undefined\n  block b0:\n  32 %1"), [""; 0]);
        assert_eq!(
            codes("impl main {\n  decl_var  INTERP_MODE_NONE none vec2 bias = { 0.5"),
            [""; 0]
        );
    }

    #[test]
    fn a_dump_cut_anywhere_has_no_problem() {
        let body = PRINTED.find("impl main").unwrap();
        for cut in (body..PRINTED.len()).step_by(11) {
            assert_eq!(codes(&PRINTED[..cut]), [""; 0], "{}", &PRINTED[..cut]);
        }
    }

    #[test]
    fn a_panic_becomes_a_diagnostic() {
        let failure =
            contained::<()>(|| panic::resume_unwind(Box::new("out of bounds"))).unwrap_err();
        assert_eq!(failure.code, INTERNAL);
        assert!(failure.message.ends_with("out of bounds"));
    }
}
