//! Logs that are compressed, or in UTF-16.

use std::fs;
use std::io::Write;

use super::rewriting::saturating;
use crate::support::{SMALL, example, folder, pipe, repository, run_in};

/// `tests/logs/passes.log`, as the usual programs compress it.
fn compressed() -> [(&'static str, Vec<u8>); 3] {
    ["gz", "xz", "zst"]
        .map(|it| (it, fs::read(repository().join(format!("tests/logs/passes.log.{it}"))).unwrap()))
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}// é😀\n{text}").replace('\n', "\r\n").encode_utf16().flat_map(unit).collect()
}

#[test]
fn a_compressed_log_reads_as_the_plain_one_to_its_last_stream() {
    let plain = crate::support::pass_log();
    for command in ["check -", "passes -", "stats -"] {
        let expected = pipe(command, plain.repeat(2));
        assert_ne!(expected.stdout, "");
        for (format, bytes) in compressed() {
            assert_eq!(
                pipe(command, bytes.repeat(2)).stdout,
                expected.stdout,
                "{command} {format}"
            );
        }
    }
}

#[test]
fn a_damaged_compressed_log_is_not_taken_for_a_shorter_one() {
    for (format, bytes) in compressed() {
        let mut flipped = bytes.clone();
        *flipped.last_mut().unwrap() ^= 1;
        for damaged in [&bytes[..bytes.len() / 2], &flipped] {
            let finished = pipe("check -", damaged);
            assert!(finished.status == 2 && finished.stderr.contains("decompressing"), "{format}");
        }
        let said = pipe("check -", &bytes[..bytes.len() / 2]).stderr;
        assert!(said.contains("it is cut off"), "{format}: {said}");
    }
}

#[test]
fn a_compressed_log_is_not_changed() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(SMALL.replace("    32 %2", "32 %2").as_bytes()).unwrap();
    let bytes = encoder.finish().unwrap();
    let folder = folder(&[("a.log", &bytes)]);
    for (command, status) in [("fmt a.log", 2), ("fmt .", 0), ("fmt --check .", 0), ("fmt -", 2)] {
        let finished = run_in(folder.path(), command, &bytes);
        assert!(finished.status == status && finished.stderr.contains("compressed"), "{command}");
        assert_eq!(finished.bytes, if command == "fmt -" { &bytes[..] } else { &[] });
        assert_eq!(fs::read(folder.path().join("a.log")).unwrap(), bytes);
    }
}

#[test]
fn utf16_reads_as_utf8_and_stays_utf16() {
    let fixed = pipe("check --fix -", saturating()).stdout;
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let text = example("mistakes.nir");
        assert_eq!(
            pipe("check -", utf16(&text, unit)).stdout,
            pipe("check -", format!("//\n{text}")).stdout
        );
        let folder = folder(&[("a.log", &utf16(&saturating(), unit))]);
        assert_eq!(run_in(folder.path(), "check --fix .", b"").status, 0);
        assert_eq!(fs::read(folder.path().join("a.log")).unwrap(), utf16(&fixed, unit));
    }
}

#[test]
fn utf16_that_cannot_be_written_back_or_told_is_explained() {
    let halved = [utf16(&saturating(), u16::to_le_bytes), vec![b'x']].concat();
    let finished = pipe("check --fix -", &halved);
    assert!(
        finished.status == 2
            && finished.bytes == halved
            && finished.stderr.contains("not valid UTF-16")
    );
    let unmarked = pipe("stats -", &utf16(SMALL, u16::to_le_bytes)[2..]);
    assert!(unmarked.stderr.contains("UTF-16 without a byte-order mark"), "{}", unmarked.stderr);
}

#[test]
fn a_folders_compressed_logs_count_and_its_tarballs_do_not() {
    let [(_, gz), ..] = compressed();
    let finished = run_in(
        folder(&[("a.log.gz", &gz), ("b.tar.gz", &gz)]).path(),
        "check --format json .",
        b"",
    );
    assert_eq!(finished.records().len(), 1);
    assert!(finished.stderr.contains("b.tar.gz is passed over"), "{}", finished.stderr);
}
