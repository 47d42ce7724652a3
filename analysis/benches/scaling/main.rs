//! Times each stage on shaders of two sizes. `cargo bench -p nir-analyzer-analysis -- WORD` runs
//! the rows with a word.

mod shapes;

use std::hint::black_box;
use std::time::{Duration, Instant};

use analysis::{Diff, Document, File, Rewrite, RewriteOptions, Settings, Severity, TargetChoice};

/// About the largest shader that we have seen, and ten times that.
const VALUES: [usize; 2] = [10_000, 100_000];

type Stage = fn(&str);

const STAGES: [(&str, Stage); 8] = [
    ("parse", |text| drop(black_box(ir_syntax::parse(text)))),
    ("check", check),
    ("editor", ask_as_an_editor),
    ("format", |text| drop(black_box(file(text).format()))),
    ("diff", |text| drop(black_box(Diff::new(text, &text.replacen("%1\n", "%0\n", 20))))),
    ("modernize, dce", rewrite),
    ("gfx1030", |text| compile(text, "gfx1030")),
    ("cypress", |text| compile(text, "cypress")),
];

fn main() {
    let word =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("{:36}{:>12}{:>12}{:>8}{:>8}", "values", VALUES[0], VALUES[1], "growth", "MB/s");
    for (stage, run) in STAGES {
        for (shape, generate) in shapes::SHAPES {
            let name = format!("{stage}: {shape}");
            if !name.contains(&word) {
                continue;
            }
            let texts = VALUES.map(generate);
            let [small, large] = texts.each_ref().map(|text| fastest(|| run(text)));
            let speed = texts[0].len() as f64 / small.as_secs_f64() / 1e6;
            println!(
                "{name:36}{small:>12.1?}{large:>12.1?}{:>8.1}{speed:>8.0}",
                large.div_duration_f64(small)
            );
        }
    }
}

/// A busy machine disturbs the fastest run least.
fn fastest(run: impl Fn()) -> Duration {
    let (began, mut best) = (Instant::now(), Duration::MAX);
    while began.elapsed() < Duration::from_millis(500) {
        let start = Instant::now();
        run();
        best = best.min(start.elapsed());
    }
    best
}

fn file(text: &str) -> File<'_> {
    File::new(text).unwrap()
}

fn check(text: &str) {
    assert_eq!(
        file(text).check().diagnostics.iter().find(|found| found.severity == Severity::Error),
        None
    );
}

/// What an editor asks on opening a file, without the backend.
fn ask_as_an_editor(text: &str) {
    let document = Document::open(text, Settings::default()).unwrap();
    let snapshot = document.snapshot();
    let all = snapshot.text().span();
    black_box((snapshot.diagnostics(), snapshot.outline(), snapshot.folds(), snapshot.tokens(all)))
        .0
        .unwrap();
}

fn rewrite(text: &str) {
    for rewrite in [Rewrite::Modernize, Rewrite::Dce] {
        file(text).rewrite(0, rewrite, &RewriteOptions::default()).unwrap();
    }
}

fn compile(text: &str, target: &str) {
    file(text)
        .machine_code(
            0,
            TargetChoice { target: target.parse().ok(), wave: None, needs_chip: false },
        )
        .unwrap();
}
