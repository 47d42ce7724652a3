//! Mesa's layout, from text that lacks it.

use crate::support::SAMPLES;
use expect_test::expect;
use ir_syntax::ir::{Dialect, FunctionId};
use ir_syntax::print::Printer;
use ir_syntax::{format, parse};

/// Takes out the indentation and the padding of definitions.
pub(crate) fn squeezed(text: &str) -> String {
    let squeeze = |line: &str| match line.trim_start().split_once(" = ") {
        Some((dest, rest)) if !dest.starts_with("decl_") => {
            format!("{} = {rest}\n", dest.split_whitespace().collect::<Vec<_>>().join(" "))
        }
        _ => format!("{}\n", line.trim_start()),
    };
    text.lines().map(squeeze).collect()
}

#[test]
fn mesas_layout_is_kept_and_restored() {
    for sample in SAMPLES {
        assert_eq!(format(sample), sample);
        assert_eq!(format(&squeezed(sample)), sample);
    }
}

#[test]
fn hand_written_text() {
    let text = "Some   prose\nimpl   main{\nblock  b0: // preds:\n1 %9=flt   %1 ,%2(1.0).x   // why   \n  // note
if   %9{\n32x16 %10 = phi b0 :%1,b1:%2\n@store_shared( %1,%2 )(base=0,wrmask=x)\n}else{\n 32  %3 = fadd   %1 ??\nreturn\n}\n}\n  more   prose\n";
    expect![[r#"
        Some   prose
        impl main {
            block b0:   // preds:
            1      %9 = flt %1, %2 (1.0).x   // why
            // note
            if %9 {
                32x16 %10 = phi b0: %1, b1: %2
                            @store_shared (%1, %2) (base=0, wrmask=x)
            } else {
         32  %3 = fadd   %1 ??
                            return
            }
        }
          more   prose
    "#]]
    .assert_eq(&format(text));
}

#[test]
fn prefixes_and_line_ends_stay() {
    let capture =
        |text: &str| text.lines().map(|line| format!("MESA: info: {line}\r\n")).collect::<String>();
    assert_eq!(format(&capture(&squeezed(SAMPLES[2]))), capture(SAMPLES[2]));
}

#[test]
fn a_fragment_with_unmatched_braces_is_left_alone() {
    let text = "32 %1 = mov %0\n      } else {\n  32 %2 = mov   %0\n";
    assert_eq!(format(text), text);
}

#[test]
fn a_function_renumbered_in_another_dialect() {
    let text = "impl main {\n\tvec1 1 div ssa_40 = flt ssa_7, ssa_7\n\tif ssa_40 {\n\t\tvec2 32 con ssa_12 = intrinsic load_new (ssa_40) (base=1)\n\t}\n}\n";
    let shader = parse(text);
    expect![[r#"
        impl main {
            block b0:
            div 1     %0 = flt %2, %2
            if %0 {
                block b1:
                con 32x2  %1 = @load_new (%0) (base=1)
            } else {
                block b2:
            }
            block b3:
        }
    "#]]
    .assert_eq(
        &Printer::new(&shader, text, Dialect::default()).renumbered().function(FunctionId(0)),
    );
}
