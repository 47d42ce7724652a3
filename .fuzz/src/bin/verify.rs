//! The interpreter and the emulator, on passes and on machine code.

#![no_main]

use analysis::{Counterpart, File, TargetChoice, Verdict, Watch};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    fuzz::mutate(data, size, max_size, seed)
});

fuzz_target!(|bytes: &[u8]| {
    let (text, mut rng) = fuzz::input(bytes);
    let (file, poll) = (File::new(&text).unwrap(), &|| ());
    let Some(dump) = rng.choice(0..file.shader_count()) else { return };
    if let Some(log) = file.passes()
        && let Some(check) = rng.choice(log.checks())
    {
        file.verify_pass(&log, check, 0, poll);
    } else if file.has_disassembly() {
        let targeting = file.targeting(dump, TargetChoice::default());
        file.verify_code(dump, Counterpart::Driver, &targeting, 0, poll);
    } else {
        let itself = file.verify_against([dump; 2], &file, 0, poll).unwrap();
        assert_ne!(itself.verdict, Verdict::Differs, "from itself: {}", itself.reason);
    }
    file.watch(dump, &Watch::default(), poll).ok();
});
