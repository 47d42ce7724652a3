//! Compiles around lines with errors: each yields an unknown value of its declared size.

use std::borrow::Cow;

use backend::{Compiled, Unsupported};
use ir_syntax::ir::{InstrId, InstrKind, Shader};

use crate::diagnostics::Diagnostic;
use crate::parsed::Parsed;

/// With these, no line of the text can be trusted.
const HOPELESS: [&str; 3] = ["interleaved", "too-many-errors", "internal-error"];

const REASON: &str = "the text has an error";

/// Whether an unsupported part with this reason stands for a diagnostic, which the user sees
/// anyway.
pub(crate) fn is_error(reason: &str) -> bool {
    reason.starts_with(REASON)
}

pub(super) fn compile_around(
    parsed: &Parsed,
    errors: &[Diagnostic],
    compile: impl FnOnce(&Shader) -> Option<Compiled>,
) -> Option<Compiled> {
    if errors.iter().any(|error| HOPELESS.contains(&error.code.name())) {
        return None;
    }
    let lines: Vec<_> = errors.iter().map(|error| parsed.instr_on_line(error.span.start)).collect();
    let mut compiled = compile(&without(&parsed.shader, &lines))?;
    compiled.unsupported.retain(|part| part.instr.is_none() || !lines.contains(&part.instr));
    let parts = errors
        .iter()
        .zip(lines)
        .map(|(error, instr)| (instr, format!("{REASON}: {}", error.message)));
    compiled.unsupported.extend(parts.map(|(instr, reason)| Unsupported { instr, reason }));
    compiled.unsupported.sort_by_key(|part| part.instr);
    Some(compiled)
}

/// Half an operation's name is no error, as a newer Mesa may have it, but its operands are yet to
/// come.
pub(super) fn with_unfinished_lines(shader: &Shader) -> Cow<'_, Shader> {
    let mut lines = shader.instrs.iter();
    match lines.any(|line| matches!(line.kind, InstrKind::Unknown { .. }) && line.srcs.is_empty()) {
        true => Cow::Owned(without(shader, &[])),
        false => Cow::Borrowed(shader),
    }
}

fn without(shader: &Shader, lines: &[Option<InstrId>]) -> Shader {
    let mut rest = shader.clone();
    // What is missing from a line may be the only use of a value, whose code must not vanish for
    // that.
    rest.functions.iter_mut().for_each(|function| function.is_whole = false);
    for &line in lines.iter().flatten() {
        let instr = &mut rest.instrs[line.index()];
        // The shape of the control flow is kept, whatever is wrong with a condition or a jump.
        if !matches!(instr.kind, InstrKind::If | InstrKind::Loop | InstrKind::Jump(_)) {
            instr.kind = InstrKind::Broken;
        }
        if let Some(value) = shader.dest_value(line).map(|value| &mut rest.values[value.index()]) {
            if !matches!(value.bits, 1 | 8 | 16 | 32 | 64) {
                value.bits = 0;
            }
            if !matches!(value.components, 1..=5 | 8 | 16) {
                value.components = 0;
            }
        }
    }
    rest
}

#[cfg(test)]
mod tests {
    use crate::fixture::{Fixture, LOOP};
    use crate::{File, TargetChoice};

    const OLD_DIALECT: &str = include_str!("../../../examples/registers.nir");

    /// The text with one instruction cut short, for every `step`th length of each.
    fn keystrokes(text: &str, step: usize) -> impl Iterator<Item = (String, &str)> {
        let lines =
            text.lines().filter(|line| line.starts_with([' ', '\t']) && !line.contains(['{', '}']));
        lines.filter(|line| !line.contains("block") && !line.trim().starts_with('/')).flat_map(
            move |line| {
                let start = line.as_ptr() as usize - text.as_ptr() as usize;
                let cuts = (line.len() - line.trim_start().len()..line.len()).step_by(step);
                cuts.map(move |cut| {
                    (
                        format!("{}{}", &text[..start + cut], &text[start + line.len()..]),
                        &line[..cut],
                    )
                })
            },
        )
    }

    #[test]
    fn there_is_code_after_every_keystroke() {
        for (text, step) in [(LOOP, 1), (OLD_DIALECT, 13)] {
            for (edited, typed) in keystrokes(text, step) {
                for target in ["gfx1030", "cypress"] {
                    let choice =
                        TargetChoice { target: target.parse().ok(), wave: None, needs_chip: false };
                    let code = File::new(&edited).unwrap().machine_code(0, choice);
                    assert!(code.is_ok(), "no code for {target} while a line reads `{typed}`");
                }
            }
        }
    }

    #[test]
    fn a_value_keeps_its_code_while_its_only_use_is_unwritten() {
        for (half, gap) in [("fmul %8,", "1 error"), ("fm", "1 unsupported part")] {
            let typed = LOOP.replace("u2f32 %1", "u2$0f32 %1").replace("fmul %8, %2", half);
            let fixture = Fixture::new(&typed);
            let hover = fixture.snapshot().hover(fixture.cursor).unwrap().unwrap().markdown;
            let is_marked = hover.contains(&format!("**incomplete**: {gap}"));
            assert!(hover.contains("v_cvt_f32_u32") && is_marked, "{hover}");
        }
    }

    #[test]
    fn the_figures_of_a_dump_that_is_cut_off_are_incomplete() {
        let fixture = Fixture::new(&LOOP[..LOOP.find("    32    %9").unwrap()]);
        let lens = fixture.snapshot().lens_title(0).unwrap().unwrap();
        assert!(lens.ends_with("incomplete: part of the dump is missing"), "{lens}");
    }

    #[test]
    fn a_half_written_value_and_what_follows_from_it_have_unknown_divergence() {
        for half in ["", "u2f32", "u2f32 %"] {
            let typed = LOOP.replace("u2f32 %3", half);
            let divergence = |name: &str| {
                let fixture = Fixture::new(&typed.replacen(name, &format!("$0{name}"), 1));
                fixture.snapshot().hover(fixture.cursor).unwrap().unwrap().markdown
            };
            assert!(
                divergence("%7 =").contains("is **unknown**")
                    && divergence("%8 =").contains("is **unknown**")
            );
            assert!(divergence("%9 =").contains("is **divergent**"), "its other operand is");
        }
    }
}
