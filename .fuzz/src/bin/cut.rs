//! `extract`, `export`, `reduce` and "Keep only what this line needs".

#![no_main]

use std::convert::Infallible;

use analysis::{File, Judge, Reduction, Severity, TargetChoice};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    fuzz::mutate(data, size, max_size, seed)
});

/// Wants a word to stay.
struct Keeps<'a>(&'a str);

impl Judge for Keeps<'_> {
    type Error = Infallible;

    fn accepts(&self, candidate: &str) -> Result<bool, Infallible> {
        Ok(candidate.contains(self.0))
    }

    fn progress(&self, _: &Reduction, _: &str, _: bool) -> Result<(), Infallible> {
        Ok(())
    }
}

fn is_valid(text: &str) -> bool {
    File::new(text).unwrap().check().count(Severity::Error) == 0
}

fuzz_target!(|bytes: &[u8]| {
    let (text, mut rng) = fuzz::input(bytes);
    let file = File::new(&text).unwrap();
    let Some(index) = rng.choice(0..file.shader_count()) else { return };
    file.export(index, None, None).ok();
    let offset = text.floor_char_boundary(rng.usize(..=text.len()));
    file.needed_at(offset as u32, TargetChoice::default());

    let Some(dump) = file.extract(index, TargetChoice::default()) else { return };
    let words = Vec::from_iter(dump.split_whitespace());
    let mut reduction = Reduction::new(dump.clone());
    let Ok(()) = reduction.run(&Keeps(rng.choice(words).unwrap_or_default()));
    assert!(is_valid(reduction.text()) || !is_valid(&dump), "{}", reduction.text());
});
