//! Whatever happens to a shader's text, lowering gives a valid program or a message, and never
//! panics.

use nir::{divergence, lower};

use super::for_chip;

const VARIANTS: u64 = 60;
const WORDS: &[&str] = &[
    "1",
    "8",
    "16",
    "64",
    "32x4",
    "16x2",
    "1x3",
    "4294967295",
    "break",
    "return",
    "halt",
    "...",
    "}",
    "",
];

fn damage(text: &str, rng: &mut fastrand::Rng) -> String {
    let mut lines: Vec<Vec<&str>> =
        text.lines().map(|line| line.split_whitespace().collect()).collect();
    for _ in 0..rng.u8(1..4) {
        let (here, there) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
        let donor = lines[there].clone();
        match (rng.u8(..6), rng.choice(0..lines[here].len())) {
            (0, _) => lines[here].clear(),
            (1, _) => lines.insert(here, donor),
            (2, _) => lines.swap(here, there),
            (3, Some(word)) => lines[here][word] = WORDS[rng.usize(..WORDS.len())],
            (_, Some(word)) => lines[here][word] = donor.get(word).copied().unwrap_or(""),
            _ => {}
        }
    }
    lines.iter().map(|words| words.join(" ") + "\n").collect()
}

pub(super) fn check(text: &str) {
    for seed in 0..VARIANTS {
        let damaged = damage(text, &mut fastrand::Rng::with_seed(seed));
        let outcome = std::panic::catch_unwind(|| {
            let shader = ir_syntax::parse(&damaged);
            assert_eq!(divergence(&shader).len(), shader.values.len());
            lower(&shader, &for_chip("gfx1030"), &|| {})
                .err()
                .filter(|error| error.message.starts_with("internal"))
        });
        assert!(matches!(outcome, Ok(None)), "{outcome:?} for\n{damaged}");
    }
}
