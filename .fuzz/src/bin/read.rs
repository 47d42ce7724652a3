//! The splitter, the parser, the validator, the fixes and the formatter.

#![no_main]

use analysis::{File, Report};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    fuzz::mutate(data, size, max_size, seed)
});

fuzz_target!(|bytes: &[u8]| {
    let (text, _) = fuzz::input(bytes);
    let covered: String =
        ir_syntax::log::split(&text).into_iter().map(|section| &text[section.range]).collect();
    assert_eq!(covered, text, "the sections do not tile the text");

    let file = File::new(&text).unwrap();
    let Report { diagnostics, values, .. } = file.check();
    for diagnostic in &diagnostics {
        for span in diagnostic.related.iter().map(|(span, _)| span).chain([&diagnostic.span]) {
            assert!(text.get(span.range()).is_some(), "{diagnostic:?} points at no text");
        }
    }
    for fix in diagnostics.iter().flat_map(|diagnostic| &diagnostic.fixes).take(4) {
        File::new(&fuzz::apply(&text, &fix.edits)).unwrap().check();
    }
    let fixed = fuzz::apply(&text, &file.fix_all());
    assert!(File::new(&fixed).unwrap().check().values >= values, "a safe fix lost a definition");

    let formatted = fuzz::apply(&text, &file.format());
    assert_eq!(File::new(&formatted).unwrap().format(), [], "formatting again changes the text");
});
