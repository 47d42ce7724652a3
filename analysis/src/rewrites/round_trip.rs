//! The typed NIR of a shader prints as text that reads back the same, and that the validator
//! accepts if it accepts the shader.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::errors;
use crate::File;
use crate::corpus::logs;
use crate::parsed::Parsed;

/// `None` if the shader has no program, or is a fragment that hides the way out of a loop: the
/// text is a whole function, in which nothing reaches the code after that loop.
fn round_trip(text: &str) -> Option<Result<(), String>> {
    let original = Parsed::new(text.to_owned());
    let program = nir::copy(&original.shader).ok()?;
    let printed = program.to_string();
    let is_whole = original.shader[original.shader.entrypoint()?].is_whole;
    if !is_whole && printed.matches("// preds:\n").count() > 1 {
        return None;
    }
    let file = File::new(&printed).unwrap();
    let (1, Some((_, section))) = (file.shader_count(), file.shader_text(0)) else {
        return Some(Err("the text is not one shader".into()));
    };
    let again = Parsed::new(section.to_owned());
    let difference = || match nir::copy(&again.shader) {
        Ok(copy) => program.difference(&copy),
        Err(error) => Some(error.message),
    };
    let new_error = || {
        let error = errors(&again).into_iter().next().filter(|_| errors(&original).is_empty())?;
        let line = &again.text[again.line_around(error.span.start).range()];
        Some(format!("{}: {}", error.message, line.trim()))
    };
    let problem = program.problems().pop().or_else(difference).or_else(new_error);
    Some(problem.map_or(Ok(()), Err))
}

#[test]
fn the_examples_read_back() {
    for text in [
        include_str!("../../../examples/loop.nir"),
        include_str!("../../../examples/mistakes.nir"),
        include_str!("../../../examples/registers.nir"),
        include_str!("../../../examples/shadow.nir"),
    ] {
        assert_eq!(round_trip(text), Some(Ok(())), "for\n{text}");
    }
}

/// `NIR_CORPUS_STEP=10` takes every tenth log.
#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_reads_back_as_it_is_printed() {
    let step = std::env::var("NIR_CORPUS_STEP").map_or(1, |step| step.parse().unwrap());
    let (programs, others) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let failures = logs(step).par_bridge().flat_map_iter(|(path, text)| {
        let file = File::new(&text).unwrap();
        let failure = |index| {
            let outcome = round_trip(file.shader_text(index)?.1);
            if outcome.is_some() { &programs } else { &others }.fetch_add(1, Relaxed);
            Some(format!("{}, shader {index}: {}", path.display(), outcome?.err()?))
        };
        (0..file.shader_count()).filter_map(failure).collect::<Vec<_>>()
    });
    let failures: Vec<_> = failures.collect();
    println!("{programs:?} programs, and {others:?} shaders left out");
    assert!(failures.is_empty(), "{} fail:\n{}", failures.len(), failures.join("\n"));
    assert_ne!(programs.into_inner(), 0);
}
