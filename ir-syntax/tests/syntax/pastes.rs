//! What copying does to a dump is either undone or named, once.

use crate::support::{SAMPLES, check_invariants, line_of, without_spans};
use ir_syntax::parse;

fn messages(text: &str) -> Vec<String> {
    let shader = parse(text);
    check_invariants(&shader, text);
    shader.errors.into_iter().map(|error| error.message).collect()
}

/// Breaks lines at the last space that fits, as a mail client does, or anywhere, as a terminal
/// does.
fn wrap(text: &str, width: usize, at_spaces: bool) -> String {
    let mut wrapped = String::new();
    for mut line in text.lines() {
        while line.len() > width {
            let space = line[..=width].rfind(' ').filter(|_| at_spaces);
            wrapped += &line[..space.unwrap_or(width)];
            wrapped += "\n";
            line = &line[space.map_or(width, |at| at + 1)..];
        }
        wrapped += line;
        wrapped += "\n";
    }
    wrapped
}

#[test]
fn wrapped_lines_cost_one_error() {
    for sample in SAMPLES {
        for (width, at_spaces) in [(60, true), (60, false), (72, true), (72, false)] {
            let text = wrap(sample, width, at_spaces);
            let found = messages(&text);
            assert!(
                matches!(&found[..], [only] if only.contains("wraps a dump")),
                "{found:?} in\n{text}"
            );
        }
    }
}

#[test]
fn wrapping_hides_no_other_mistake() {
    let text = wrap(&SAMPLES[2].replace("u2f32 %6", "u2f32 %6 %6"), 72, true);
    let shader = parse(&text);
    let slip = text.lines().position(|line| line.contains("%6 %6")).unwrap() + 1;
    assert_eq!(shader.errors.len(), 2, "{text}");
    assert!(shader.errors.iter().any(|error| line_of(&text, error.span) == slip));
}

#[test]
fn a_short_line_before_a_stray_one_is_not_called_wrapped() {
    let found = messages(&SAMPLES[2].replace("u2f32 %6", "u2f32 %6,\n%6"));
    assert!(
        !found.is_empty() && found.iter().all(|message| !message.contains("wraps")),
        "{found:?}"
    );
}

#[test]
fn html_entities_stand_for_their_characters() {
    let variable = "decl_var uniform INTERP_MODE_NONE none S s (0, 0, 0)\nimpl main {\n    32 %0 = deref_var &s (uniform S)\n";
    let member = "    32 %1 = deref_struct &%0->x (uniform float)  // &s.x\n";
    for text in [format!("{variable}}}\n"), format!("{variable}{member}}}\n")] {
        let escaped = text.replace('&', "&amp;").replace('>', "&gt;");
        assert_eq!(without_spans(&parse(&escaped)), without_spans(&parse(&text)));
        let spaced = escaped.replace("    ", "&nbsp; &nbsp; ");
        assert_eq!(without_spans(&parse(&spaced)), without_spans(&parse(&text)));
    }
}

#[test]
fn a_hash_starts_a_remark() {
    for sample in SAMPLES {
        let (head, body) = sample.split_at(sample.find("decl_function").unwrap_or(0));
        let head = head.replace(")\n", ")  # why?\n");
        let behind = body.replace(")\n", ")  # is %1 right?\n").replace("{\n", "{ #here\n");
        let between = body
            .replace(")\n\t", ")\n\t# %1 = wrong {\n\t")
            .replace(")\n ", ")\n    # %1 is wrong\n ");
        for text in [behind, between] {
            assert_eq!(
                without_spans(&parse(&format!("{head}{text}"))),
                without_spans(&parse(sample)),
                "{text}"
            );
        }
        let commented: String = sample.lines().map(|line| format!("# {line}\n")).collect();
        assert_eq!(without_spans(&parse(&commented)), without_spans(&parse(sample)));
    }
}

#[test]
fn a_first_line_that_lost_part_of_its_type_is_left_out() {
    let rest = "\n    32     %6 = mov %5.a\n";
    let count = |text: &str| parse(text).instrs.len();
    assert_eq!(count(&format!("8   %5 = undefined{rest}")), 1);
    assert_eq!(count(&format!("8      %5 = undefined{rest}")), 2);
    for cut in ["=", "5 =", "  %5 ="] {
        assert_eq!(count(&format!("{cut} @load_deref (%4) (access=none){rest}")), 1);
    }
    for cut in ["32", "c4 32", " 32"] {
        assert_eq!(count(&format!("{cut} ssa_5 = undefined\n\tvec1 32 ssa_6 = mov ssa_5.w\n")), 1);
    }
}

#[test]
fn a_last_line_that_is_cut_off_is_called_so() {
    let ending = |line: &str| messages(&format!("    32x2   %1 = undefined\n    {line}"));
    for cut in [
        "32x2 %1",
        "32x2 %2 = fad",
        "32x2 %2 = fadd %1",
        "32x2 %2 = fadd %1,\n",
        "32x2 %2 = fneg %1.y",
        "@store_shared",
    ] {
        assert!(matches!(&ending(cut)[..], [only] if only.ends_with("cut off")), "{cut}");
    }
    assert_eq!(ending("32x2 %2 = fadd %1 %1"), ["expected `,`, found `%1`"]);
    assert_eq!(ending("32x2 %2 = fadd %1, %1"), [""; 0]);
}
