//! Checks against real logs, in the folder that `NIR_CORPUS` names.

use std::path::{Path, PathBuf};

use crate::graphs::edges_match_comments;
use crate::support::check_invariants;
use ir_syntax::print::Printer;
use ir_syntax::{format, log, parse};

const DAMAGED: [&str; 5] = ["invalid", "interleaved", "truncated", "defective", "pastes"];

fn logs(folder: &Path, found: &mut Vec<PathBuf>) {
    for entry in folder.read_dir().expect("a readable folder") {
        let path = entry.expect("a readable entry").path();
        if path.is_dir() {
            logs(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "log") {
            found.push(path);
        }
    }
}

#[test]
#[ignore = "needs real logs in the folder that NIR_CORPUS names"]
fn corpus_is_read_printed_and_formatted_faithfully() {
    let mut paths = Vec::new();
    logs(Path::new(&std::env::var("NIR_CORPUS").expect("NIR_CORPUS names a folder")), &mut paths);
    assert!(!paths.is_empty());
    for path in paths {
        let text =
            String::from_utf8_lossy(&std::fs::read(&path).expect("a readable log")).into_owned();
        let is_sound =
            !path.parent().is_some_and(|folder| DAMAGED.iter().any(|name| folder.ends_with(name)));
        assert!(format(&text) == text || !is_sound, "{path:?} is formatted differently");
        crate::streams::check_against_whole(&text, 4096);
        for (at, section) in log::split(&text).into_iter().enumerate() {
            let text = &text[section.range];
            let shader = parse(text);
            check_invariants(&shader, text);
            for listing in log::aco_listings(text) {
                let instructions = listing.instructions.iter();
                let operands =
                    instructions.flat_map(|it| it.definitions.iter().chain(&it.operands));
                let read = operands.filter(|it| text[it.span.range()].contains('%')).count();
                assert_eq!(read, text[listing.span.range()].matches('%').count(), "{path:?}");
            }
            assert!(
                !is_sound || shader.errors.is_empty() && edges_match_comments(&shader),
                "{path:?}"
            );
            // Printing is the slow part, and one shader of a log is much like the next.
            if is_sound && at % 16 == 1 {
                let printed = Printer::new(&shader, text, shader.dialect).shader();
                let again = parse(&printed);
                assert_eq!(
                    (&again.errors, again.instrs.len()),
                    (&vec![], shader.instrs.len()),
                    "{path:?}"
                );
                assert!(
                    Printer::new(&again, &printed, shader.dialect).shader() == printed,
                    "{path:?}"
                );
            }
        }
    }
}
