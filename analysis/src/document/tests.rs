//! That edits cost one shader, leak nothing, cancel readers, and give what a fresh start gives.

use std::sync::mpsc;

use super::*;
use crate::fixture::{LOOP, WITH_CALL, WITH_REGISTERS, ask_everything};
use crate::{Cancelled, TargetChoice};

/// A document, and the names of the queries that run on it.
fn observed(text: &str) -> (Document, mpsc::Receiver<String>) {
    let (sender, receiver) = mpsc::channel();
    let storage = salsa::Storage::new(Some(Box::new(move |event| {
        if let salsa::EventKind::WillExecute { database_key } = event.kind {
            let name = format!("{database_key:?}");
            sender.send(name.split('(').next().unwrap().to_owned()).unwrap();
        }
    })));
    (Document::open_in(Database { storage }, text.into(), Settings::default()).unwrap(), receiver)
}

fn ran(queries: &mpsc::Receiver<String>) -> Vec<String> {
    let mut names: Vec<_> = queries.try_iter().collect();
    names.sort();
    names
}

fn nth_span(document: &Document, needle: &str, nth: usize) -> Span {
    let (start, _) = document.text().to_string().match_indices(needle).nth(nth).unwrap();
    Span::new(start, start + needle.len())
}

#[test]
fn diagnostics_build_no_timelines() {
    let (document, queries) = observed(&format!("nir_opt_dce\n{LOOP}").repeat(2));
    document.snapshot().diagnostics().unwrap();
    assert_eq!(ran(&queries), ["checked", "checked", "parsed", "parsed"]);
}

#[test]
fn editing_one_shader_reruns_nothing_for_the_others() {
    let (mut document, queries) = observed(&format!("nir_opt_dce\n{LOOP}").repeat(12));
    let ask = |document: &Document| {
        document.snapshot().diagnostics().unwrap();
        document.snapshot().outline().unwrap();
        document.snapshot().folds().unwrap();
        document.snapshot().inlay_hints(document.text().span()).unwrap();
    };
    ask(&document);
    assert_eq!(ran(&queries).iter().filter(|name| *name == "compiled").count(), 12);
    for nth in [0, 5, 11] {
        document.edit(nth_span(&document, "fmul", nth), "fmul ").unwrap();
        ask(&document);
        assert_eq!(
            ran(&queries),
            [
                "checked",
                "compiled",
                "dump_summary",
                "evidence",
                "full_outline",
                "inner_folds",
                "parsed",
                "pressure_lines"
            ]
        );
    }
}

#[test]
fn diagnostics_never_run_the_backend() {
    let (document, queries) = observed(LOOP);
    document.snapshot().diagnostics().unwrap();
    assert_eq!(ran(&queries), ["checked", "parsed"]);
}

#[test]
fn a_large_log_keeps_no_trees_and_gets_no_advice() {
    let unused = LOOP.replace("fmul %8", "fmul %7");
    let (mut document, queries) = observed(&unused);
    assert!(
        document.snapshot().diagnostics().unwrap().iter().any(|found| found.severity.is_advice())
    );
    ran(&queries);
    let chatter = format!("{}\n", "x".repeat(1000)).repeat(LARGE_DOCUMENT as usize / 1000);
    document.edit(Span::default(), &format!("{unused}{chatter}{unused}")).unwrap();
    assert_eq!(document.snapshot().diagnostics().unwrap(), []);
    assert_eq!(ran(&queries), ["checked"; 3]);
}

#[test]
fn reading_through_a_log_keeps_only_a_few_trees() {
    let document = Document::open(LOOP.repeat(40), Settings::default()).unwrap();
    let trees: Vec<_> = (0..40)
        .map(|index| {
            let snapshot = document.snapshot();
            Arc::downgrade(&snapshot.placed(&snapshot.state.sections[index]).parsed)
        })
        .collect();
    assert!(trees.iter().filter(|tree| tree.strong_count() > 0).count() < 10);
    drop(document);
    assert!(trees.iter().all(|tree| tree.strong_count() == 0));
}

#[test]
fn shaders_that_come_and_go_reuse_their_inputs() {
    let mut document = Document::open(LOOP.repeat(2), Settings::default()).unwrap();
    for _ in 0..50 {
        document.edit(Span::default(), &WITH_CALL.repeat(3)).unwrap();
        document.edit(Span::new(0, 3 * WITH_CALL.len()), "").unwrap();
    }
    assert_eq!((document.state.sections.len(), document.input_count()), (2, 5));
}

#[test]
fn an_edit_cancels_a_snapshot() {
    let mut document = Document::open(LOOP, Settings::default()).unwrap();
    let snapshot = document.snapshot();
    let reader = std::thread::spawn(move || {
        loop {
            snapshot.machine_code(0, TargetChoice::default())?.ok();
        }
    });
    document.edit(Span::default(), "\n").unwrap();
    let outcome: Result<(), Cancelled> = reader.join().unwrap();
    assert_eq!(outcome, Err(Cancelled));
}

#[test]
fn a_canceller_stops_its_own_snapshot_only() {
    let document = Document::open(LOOP, Settings::default()).unwrap();
    let (stopped, other) = (document.snapshot(), document.snapshot());
    stopped.canceller().cancel();
    assert_eq!(stopped.diagnostics(), Err(Cancelled));
    assert!(other.diagnostics().is_ok());
}

/// Deletes, or pastes a part of some shader, at the start of a line or anywhere.
fn random_edit(rng: &mut fastrand::Rng, text: &Text) -> (Span, String) {
    let mut start = rng.u32(..=text.span().end);
    if rng.bool() {
        start = text.line_span(text.line(start)).start;
    }
    let length = [0, 1, 5, 80, 2500][rng.usize(..5)];
    let extras =
        ["\r\n", "\u{1f600}", "}\n", "...\n", "nir_opt_dce\n", "// nir-analyzer: wave=32 x\n"];
    let donor = [LOOP, WITH_CALL, WITH_REGISTERS][rng.usize(..3)];
    let lines: Vec<_> = donor.split_inclusive('\n').collect();
    let new = match rng.usize(..5) {
        0 => String::new(),
        1 => extras[rng.usize(..extras.len())].to_owned(),
        2 => donor.to_owned(),
        3 => donor[rng.usize(..donor.len())..].chars().take(12).collect(),
        _ => lines[rng.usize(..lines.len())..].iter().take(rng.usize(1..8)).copied().collect(),
    };
    (Span { start, end: start + rng.u32(..=length) }, new)
}

fn sections(document: &Document) -> Vec<(Span, bool)> {
    document.state.sections.iter().map(|section| (section.span, section.has_nir)).collect()
}

#[test]
fn incremental_results_equal_those_from_scratch() {
    for seed in 0..30 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let log = format!("chatter\n{LOOP}nir_opt_dce\n{WITH_CALL}\n{WITH_REGISTERS}{LOOP}");
        let mut document = Document::open(&log, Settings::default()).unwrap();
        for step in 0..25 {
            let (span, new) = random_edit(&mut rng, document.text());
            document.edit(span, &new).unwrap();
            let text = document.text().to_string();
            let fresh = Document::open(&text, Settings::default()).unwrap();
            assert_eq!(sections(&document), sections(&fresh), "seed {seed}, step {step}:\n{text}");
            assert_eq!(
                document.snapshot().diagnostics(),
                fresh.snapshot().diagnostics(),
                "seed {seed}"
            );
            assert_eq!(document.snapshot().outline(), fresh.snapshot().outline(), "seed {seed}");
        }
    }
}

#[test]
fn every_query_survives_mangled_text_and_any_offset() {
    for seed in 100..140 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let text = ["", LOOP, WITH_CALL, WITH_REGISTERS][seed as usize % 4];
        let mut document = Document::open(text, Settings::default()).unwrap();
        for _ in 0..8 {
            for _ in 0..8 {
                ask_everything(&document, rng.u32(..document.text().span().end + 9));
            }
            assert!(document.snapshot().folds().unwrap().is_sorted_by_key(|span| span.start));
            let (span, new) = random_edit(&mut rng, document.text());
            document.edit(span, &new).unwrap();
        }
    }
}
