//! Both back ends, with their checks between passes, and the rewrites.

#![no_main]

use analysis::{File, ListingStyle, NoCode, Rewrite, RewriteOptions, TargetChoice};
use backend::Target;
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    fuzz::mutate(data, size, max_size, seed)
});

/// One of each generation.
const TARGETS: [&str; 12] = [
    "gfx600", "gfx700", "gfx803", "gfx900", "gfx1010", "gfx1030", "gfx1100", "gfx1201", "r600",
    "rv770", "cypress", "cayman",
];

/// The refusals that valid NIR may meet. Any other is a bug.
const LIMITS: [&str; 7] = [
    "no function with a body",
    "unstructured control flow",
    "nested more than",
    "grows too large",
    "too many",
    "scratch memory is too large",
    "GPRs",
];

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let (text, mut rng) = fuzz::input(bytes);
    let target: Target = rng.choice(TARGETS).unwrap().parse().unwrap();
    let choice = TargetChoice {
        target: Some(target),
        wave: rng.choice(target.wave_sizes()).copied(),
        needs_chip: false,
    };
    let mut file = File::new(&text).unwrap();
    let spills = rng.u8(..8) == 0;
    if spills {
        file.force_spilling();
    }
    match file.machine_code(0, choice) {
        Ok(code) => {
            code.listing(ListingStyle::Interleaved);
            code.pressure();
        }
        Err(NoCode::Failed { message, .. }) => {
            let is_limit = LIMITS.iter().any(|limit| message.contains(limit));
            assert!(
                is_limit && !message.contains("internal"),
                "{message}; {choice:?}, spills: {spills}"
            );
        }
        Err(_) => return Corpus::Reject,
    }

    let rewrite = rng.choice(Rewrite::all().collect::<Vec<_>>()).unwrap();
    if let Ok(edits) = file.rewrite(0, rewrite, &RewriteOptions::default()) {
        let rewritten = fuzz::apply(&text, &edits);
        let again = File::new(&rewritten).unwrap().rewrite(0, rewrite, &RewriteOptions::default());
        assert!(again.is_ok_and(|edits| edits.is_empty()), "{rewrite:?} is not idempotent");
    }
    Corpus::Keep
});
