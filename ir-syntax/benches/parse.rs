//! Times splitting, parsing and dominators on generated shaders. Run with `cargo bench -p nir-analyzer-ir-syntax`.

use std::fmt::Write;
use std::hint::black_box;
use std::time::{Duration, Instant};

use ir_syntax::cfg::Cfg;
use ir_syntax::ir::FunctionId;

fn main() {
    for values in [10_000, 100_000] {
        for (shape, text) in [("one block", long_block(values)), ("many blocks", many_blocks(values))] {
            let shader = ir_syntax::parse(&text);
            assert!(shader.errors.is_empty());
            report(&format!("parse {shape}, {values} values"), &text, || ir_syntax::parse(&text));
            report(&format!("dominators {shape}, {values} values"), &text, || {
                Cfg::new(&shader, FunctionId(0))
            });
        }
    }
    let log = format!("nir_opt_dce\nshader: MESA_SHADER_COMPUTE\n{}", long_block(200)).repeat(2500);
    report("split a log of 2500 shaders", &log, || ir_syntax::log::split(&log));
    report("format the same log", &log, || ir_syntax::format(&log));
}

/// The fastest of many runs, which a busy machine disturbs least.
fn report<T>(name: &str, text: &str, mut run: impl FnMut() -> T) {
    let (began, mut best) = (Instant::now(), Duration::MAX);
    while began.elapsed() < Duration::from_millis(500) {
        let start = Instant::now();
        black_box(run());
        best = best.min(start.elapsed());
    }
    let megabytes_per_second = text.len() as f64 / best.as_secs_f64() / 1e6;
    println!("{name:42} {best:>10.2?} {megabytes_per_second:>10.0} MB/s");
}

/// About the mixture of a compute shader that is ready for a backend.
fn instruction(text: &mut String, value: usize) {
    let (near, far) = (value - 1, value / 2);
    let operation = match value % 8 {
        0 => "load_const (0x3f800000 = 1.000000)".to_owned(),
        1 => format!("fmul %{far}, %{near} (1.000000)"),
        2 => format!("@load_ssbo (%0, %{near}) (access=readonly|reorderable, align_mul=4, align_offset=0)"),
        3 | 4 => format!("ffma %{near}, %{far}, %0.y"),
        _ => format!("iadd %{near}, %{far}"),
    };
    let _ = writeln!(text, "    32    %{value} = {operation}");
}

const START: &str = "impl main {\n    block b0:  // preds:\n    32x4  %0 = undefined\n";

fn long_block(values: usize) -> String {
    let mut text = START.to_owned();
    (1..values).for_each(|value| instruction(&mut text, value));
    text + "    block b1:\n}\n"
}

fn many_blocks(values: usize) -> String {
    let mut text = START.to_owned();
    for step in 0..values / 4 {
        let (value, [before, then, otherwise, after]) =
            (4 * step, [0, 1, 2, 3].map(|block| 3 * step + block));
        let _ = writeln!(text, "    1     %{} = ieq %{value}, %0.x", value + 1);
        let _ = writeln!(text, "    if %{} {{\n    block b{then}:  // preds: b{before}", value + 1);
        instruction(&mut text, value + 2);
        instruction(&mut text, value + 3);
        let _ = writeln!(
            text,
            "    }} else {{\n    block b{otherwise}:  // preds: b{before}, succs: b{after}\n    }}"
        );
        let _ = writeln!(text, "    block b{after}:  // preds: b{then} b{otherwise}");
        let _ =
            writeln!(text, "    32    %{} = phi b{then}: %{}, b{otherwise}: %{value}", value + 4, value + 3);
    }
    text + "}\n"
}
