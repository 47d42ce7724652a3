//! The driver's disassembly, ACO's IR and statistics, and the tracing of that code to the NIR.

#![no_main]

use analysis::{Document, File, ListingStyle, NoCode, Settings, TargetChoice};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    fuzz::mutate(data, size, max_size, seed)
});

fuzz_target!(|bytes: &[u8]| {
    let (text, mut rng) = fuzz::input(bytes);
    let file = File::new(&text).unwrap();
    match file.driver_code(0, TargetChoice::default()) {
        Ok(code) => {
            code.listing(ListingStyle::Interleaved);
            code.pressure();
            code.source_peak();
            code.source_listing(|_| Err(String::new())).ok();
        }
        Err(NoCode::Failed { message, .. }) => assert!(!message.contains("internal"), "{message}"),
        Err(_) => {}
    }
    file.stats(&Vec::from_iter(0..file.shader_count()), TargetChoice::default(), |_| ());

    let snapshot = Document::open(&text, Settings::default()).unwrap().snapshot();
    for _ in 0..8 {
        let offset = text.floor_char_boundary(rng.usize(..=text.len())) as u32;
        snapshot.hover(offset).unwrap();
        snapshot.definitions(offset).unwrap();
        snapshot.references(offset).unwrap();
    }
});
