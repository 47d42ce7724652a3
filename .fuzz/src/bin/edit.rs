//! An open document: an edit, and each question that an editor asks.

#![no_main]

use analysis::{Cancellable, Document, Settings, Snapshot, Span};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    fuzz::mutate(data, size, max_size, seed)
});

fuzz_target!(|bytes: &[u8]| {
    let (text, mut rng) = fuzz::input(bytes);
    let mut offset = || text.floor_char_boundary(rng.usize(..=text.len()));
    let (one, other) = (offset(), offset());
    let (start, end) = (one.min(other), one.max(other));

    let mut edited =
        Document::open([&text[..start], &text[end..]].concat(), Settings::default()).unwrap();
    edited.snapshot().diagnostics().unwrap();
    edited.edit(Span::new(start, start), &text[start..end]).unwrap();
    let opened = Document::open(&text, Settings::default()).unwrap();
    assert_eq!(edited.snapshot().diagnostics(), opened.snapshot().diagnostics());

    ask_about_all(&edited.snapshot()).unwrap();
    for _ in 0..8 {
        ask_at(&edited.snapshot(), offset() as u32).unwrap();
    }
});

fn ask_about_all(snapshot: &Snapshot) -> Cancellable<()> {
    let all = snapshot.text().span();
    snapshot.outline()?;
    snapshot.symbols("m")?;
    snapshot.folds()?;
    snapshot.tokens(all)?;
    snapshot.inlay_hints(all)?;
    for lens in snapshot.lenses()? {
        snapshot.lens_title(lens.start)?;
    }
    snapshot.control_flow(all.end)?;
    if let Some(log) = snapshot.passes()? {
        snapshot.history(&log, all.end / 2)?;
    }
    Ok(())
}

fn ask_at(snapshot: &Snapshot, offset: u32) -> Cancellable<()> {
    snapshot.hover(offset)?;
    snapshot.definitions(offset)?;
    snapshot.references(offset)?;
    snapshot.rename(offset, "%9999")?.ok();
    snapshot.completions(offset);
    snapshot.signature_help(offset);
    snapshot.selection_ranges(offset)?;
    snapshot.code_actions(Span { start: offset, end: offset })?;
    Ok(())
}
