//! Compiles random programs, and compares what the emulator makes of them with what the interpreter
//! does.

mod control;
mod floats;
mod generator;
mod memory;
mod opcodes;
mod operations;

use std::collections::BTreeSet;
use std::panic::catch_unwind;

use super::{Dispatch, emulate, interpret};
use crate::{Options, Target};
use generator::{APPROXIMATE, BUFFER_BYTES, INPUT_BYTES, OWN_BYTES, generate};

/// One chip of each generation, and the compute chips that differ from theirs.
const CHIPS: [&str; 13] = [
    "gfx90a", "gfx942", "gfx1170", "gfx601", "gfx700", "gfx803", "gfx900", "gfx906", "gfx1010",
    "gfx1030", "gfx1100", "gfx1150", "gfx1201",
];

/// For the header: nothing; denormals kept and flushed, each rounding to nearest and toward zero;
/// and two in which 32 bits go the other way than 16 and 64.
const FLOAT_MODES: [u32; 7] = [0, 0x3_8e00, 0x3_f000, 0x1c_0e00, 0x1c_7000, 0x15_2a00, 0xa_d400];

fn configurations() -> Vec<Options> {
    let targets = CHIPS.map(|name| name.parse::<Target>().unwrap());
    let waves = targets
        .into_iter()
        .flat_map(|target| target.wave_sizes().iter().map(move |&wave| (target, Some(wave))));
    waves
        .flat_map(|(target, wave)| {
            [false, true].map(|force_spilling| Options { target, wave, force_spilling })
        })
        .collect()
}

fn input(seed: u64) -> Vec<u8> {
    const EDGES: [u32; 8] = [0, 1, u32::MAX, 0x8000_0000, 0x7fff_ffff, 0xffff, 0x8000_8080, 0x7f];
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut word = || if rng.u8(..4) == 0 { EDGES[rng.usize(..8)] } else { rng.u32(..) };
    let mut bytes: Vec<u8> = (0..INPUT_BYTES / 4).flat_map(|_| word().to_le_bytes()).collect();
    bytes.resize(BUFFER_BYTES as usize, 0);
    bytes
}

fn first_difference(actual: &[u8], expected: &[u8]) -> Option<String> {
    let words = |bytes: &[u8]| {
        bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect::<Vec<_>>()
    };
    let is_close = |a: f32, b: f32| (a - b).abs() <= 0.01 * b.abs().max(1.0);
    let agrees = |at: u32, a, b| {
        a == b
            || APPROXIMATE.contains(&(at % OWN_BYTES))
                && is_close(f32::from_bits(a), f32::from_bits(b))
    };
    let mut pairs = (0..).step_by(4).zip(words(actual).into_iter().zip(words(expected)));
    let (at, (actual, expected)) = pairs.find(|&(at, (a, b))| !agrees(at, a, b))?;
    let (invocation, byte) = (at.wrapping_sub(INPUT_BYTES) / OWN_BYTES, at % OWN_BYTES);
    Some(format!(
        "wrong result: {actual:#x} for {expected:#x} at byte {byte} of invocation {invocation}"
    ))
}

/// What is wrong with the compiled program, if anything.
fn mismatch(text: &str, seed: u64, options: Options) -> Option<String> {
    let (shader, dispatch) = (ir_syntax::parse(text), Dispatch::new(options, 1));
    assert_eq!(shader.errors, [], "{text}");
    let emulated = catch_unwind(|| {
        let mut buffer = input(seed);
        emulate(&shader, &dispatch, &mut buffer).map(|()| buffer)
    });
    match emulated {
        Ok(Ok(actual)) => {
            let mut expected = input(seed);
            interpret(&shader, &dispatch, &mut expected)
                .unwrap_or_else(|error| panic!("{error}\n{text}"));
            first_difference(&actual, &expected)
        }
        Ok(Err(error)) => Some(error.message),
        Err(panic) => {
            Some(format!("panic: {}", panic.downcast_ref::<String>().map_or("", String::as_str)))
        }
    }
}

/// Leaves out ever shorter runs of statements for as long as the program still fails.
fn shrink(seed: u64, options: Options, mut problem: String) -> String {
    let mut omitted = BTreeSet::new();
    for length in [16, 4, 1, 1] {
        for run in generate(seed, &omitted).statements.rchunks(length) {
            let fewer = omitted.iter().chain(run).copied().collect();
            if let Some(remaining) = mismatch(&generate(seed, &fewer).text, seed, options) {
                (omitted, problem) = (fewer, remaining);
            }
        }
    }
    let (Options { target, wave, force_spilling }, text) = (options, generate(seed, &omitted).text);
    format!("seed {seed}, {target}, wave {wave:?}, spilling {force_spilling}: {problem}\n{text}")
}

/// Each seed takes the next configuration in turn. A failure is printed as soon as it is shrunk.
fn compare(seeds: std::ops::Range<u64>) {
    let (configurations, mut problems) = (configurations(), BTreeSet::new());
    for seed in seeds {
        let options = configurations[seed as usize % configurations.len()];
        let problem = mismatch(&generate(seed, &BTreeSet::new()).text, seed, options);
        if let Some(problem) = problem.filter(|problem| problems.insert(problem.clone())) {
            println!("{}", shrink(seed, options, problem));
        }
    }
    assert!(problems.is_empty(), "{problems:#?}");
}

#[test]
fn compiled_programs_agree_with_the_interpreter() {
    compare(0..configurations().len() as u64);
}

/// `NIR_SEEDS=FIRST..END` chooses other programs.
#[test]
#[ignore = "takes minutes"]
fn many_compiled_programs_agree_with_the_interpreter() {
    let seeds = std::env::var("NIR_SEEDS").unwrap_or_else(|_| "100..5000".to_owned());
    let (first, end) = seeds.split_once("..").expect("NIR_SEEDS is FIRST..END");
    compare(first.parse().unwrap()..end.parse().unwrap());
}
