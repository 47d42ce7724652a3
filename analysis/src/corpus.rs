//! Every query on the real logs in `NIR_CORPUS`.

use std::path::PathBuf;

use ir_syntax::log;

use crate::fixture::ask_everything;
use crate::{Document, Settings};

/// Every `step`th uncompressed log, with its text.
pub(crate) fn logs(step: usize) -> impl Iterator<Item = (PathBuf, String)> {
    let mut pending =
        vec![PathBuf::from(std::env::var_os("NIR_CORPUS").expect("NIR_CORPUS names the corpus"))];
    let mut paths = Vec::new();
    while let Some(path) = pending.pop() {
        match std::fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => paths.push(path),
        }
    }
    paths.retain(|path| {
        path.extension()
            .is_some_and(|kind| ["log", "nir", "txt"].iter().any(|known| kind == *known))
    });
    paths.sort();
    assert!(!paths.is_empty());
    paths.into_iter().step_by(step).map(|path| {
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
        (path, text)
    })
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_answers_every_query() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (path, text) in logs(7) {
        println!("{}", path.display());
        let document = Document::open(&text, Settings::default()).unwrap();
        for _ in 0..10 {
            ask_everything(&document, rng.u32(..=text.len() as u32));
        }
    }
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_disassembly_is_described() {
    let (mut lines, mut missing) = (0, std::collections::BTreeSet::new());
    for (_, text) in logs(41) {
        for line in log::driver_code(&text) {
            lines += 1;
            if backend::describe::instruction(backend::Target::default(), &line.text, &line.words)
                .is_none()
            {
                missing.insert(line.text);
            }
        }
    }
    assert!(lines > 0 && missing.is_empty(), "of {lines} lines: {missing:#?}");
}
