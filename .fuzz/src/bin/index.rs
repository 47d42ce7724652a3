//! A log that is read as a stream, against the same log in memory.

#![no_main]

use std::ops::Range;

use analysis::{File, Indexer};
use ir_syntax::log::{self, Sections};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    fuzz::mutate(data, size, max_size, seed)
});

fuzz_target!(|bytes: &[u8]| {
    let (text, mut rng) = fuzz::input(bytes);
    let streamed = Sections::with_chunks(text.as_bytes(), rng.usize(1..500)).map(Result::unwrap);
    let streamed = Vec::from_iter(streamed.map(|it| (it.offset as usize, it.has_nir)));
    let whole = Vec::from_iter(log::split(&text).iter().map(|it| (it.range.start, it.has_nir)));
    assert_eq!(streamed, whole);

    let indexer = Indexer::default();
    indexer.read(bytes, || false).unwrap();
    let index = indexer.index();
    let fetch = |range: Range<u64>| Ok(bytes[range.start as usize..range.end as usize].to_vec());
    if let Some(dump) = rng.choice(0..index.log.passes.len()) {
        let length = index.text(dump, &fetch).unwrap().len() as u32;
        index.history(dump, rng.u32(..=length), &fetch).unwrap();
        index.surroundings(dump, &fetch).unwrap();
    }

    let file = File::new(&text).unwrap();
    let Some(log) = file.passes().filter(|_| text.as_bytes() == bytes) else { return };
    assert_eq!(index.log.timelines, log.timelines);
    for (dump, pass) in log.passes.iter().enumerate() {
        let lines = index.lines(dump);
        assert_eq!(index.log.passes[dump].summary(), pass.summary());
        assert_eq!(lines.start as u32 + lines.first, file.text().line(pass.span.start));
    }
});
