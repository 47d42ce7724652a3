//! Mutations of words and lines. Those of bytes alone seldom leave a shader valid, and so seldom
//! reach the backend.

use std::ops::Range;

use fastrand::Rng;
use ir_syntax::ops::{AluOp, Intrinsic, SamplerDim, TexOp};

const NUMBERS: [&str; 14] = [
    "0",
    "1",
    "2",
    "3",
    "4",
    "5",
    "8",
    "16",
    "32",
    "64",
    "255",
    "65536",
    "2147483648",
    "4294967295",
];

/// Has the signature that libFuzzer asks for: `data[..size]` is the input, and the result its new
/// size.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let text = String::from_utf8_lossy(&data[..size]);
    let mutated = match rng.u8(..8) {
        0 => None,
        1 => move_line(&text, &mut rng),
        2 | 3 => replace_everywhere(&text, &mut rng),
        _ => replace_word(&text, &mut rng),
    };
    match mutated.filter(|mutated| mutated.len() <= max_size) {
        Some(mutated) => {
            data[..mutated.len()].copy_from_slice(mutated.as_bytes());
            mutated.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn move_line(text: &str, rng: &mut Rng) -> Option<String> {
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let from = rng.choice(0..lines.len())?;
    let line = if rng.bool() { lines.remove(from) } else { lines[from] };
    if rng.u8(..4) > 0 {
        lines.insert(rng.usize(..=lines.len()), line);
    }
    Some(lines.concat())
}

fn replace_word(text: &str, rng: &mut Rng) -> Option<String> {
    let (word, other) = replacement(text, rng)?;
    Some([&text[..word.start], &other, &text[word.end..]].concat())
}

/// A size can only change along with that of everything that it touches.
fn replace_everywhere(text: &str, rng: &mut Rng) -> Option<String> {
    let (word, other) = replacement(text, rng)?;
    Some(text.replace(&format!(" {}", &text[word]), &format!(" {other}")))
}

/// A word of the text, and another of its kind.
fn replacement(text: &str, rng: &mut Rng) -> Option<(Range<usize>, String)> {
    let words: Vec<_> = text
        .split(|c: char| !c.is_ascii_alphanumeric() && !"%_".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let word = *rng.choice(&words)?;
    let start = word.as_ptr().addr() - text.as_ptr().addr();
    let stem = |word: &str| word.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let other = match operation_like(word, rng) {
        Some(name) => name.to_owned(),
        None if stem(word) == 0 => rng.choice(NUMBERS)?.to_owned(),
        None if word.starts_with("0x") => {
            let number: u64 = rng.choice(NUMBERS)?.parse().ok()?;
            format!("{number:#00$x}", word.len())
        }
        None => {
            let alike = words.iter().filter(|other| other.as_bytes()[0] == word.as_bytes()[0]);
            rng.choice(alike.collect::<Vec<_>>())?.to_string()
        }
    };
    Some((start..start + word.len(), other))
}

/// Another operation with as many operands.
fn operation_like(word: &str, rng: &mut Rng) -> Option<&'static str> {
    let names: Vec<_> = if let Some(op) = AluOp::from_name(word) {
        let shape = |op: AluOp| (op.info().inputs.len(), op.info().output_size);
        AluOp::ALL.iter().filter(|other| shape(**other) == shape(op)).map(|op| op.name()).collect()
    } else if let Some(op) = Intrinsic::from_name(word) {
        let shape = |op: Intrinsic| (op.info().sources.len(), op.info().dest.is_some());
        Intrinsic::ALL
            .iter()
            .filter(|other| shape(**other) == shape(op))
            .map(|op| op.name())
            .collect()
    } else if TexOp::from_name(word).is_some() {
        TexOp::ALL.iter().map(|op| op.name()).collect()
    } else {
        SamplerDim::from_name(word)?;
        SamplerDim::ALL.iter().map(|dim| dim.name()).collect()
    };
    rng.choice(names)
}
