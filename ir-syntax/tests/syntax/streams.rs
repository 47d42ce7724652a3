//! Splitting a log as it is read.

use std::io::{self, Read};

use fastrand::Rng;
use ir_syntax::limits::MAX_STREAMED_BYTES;
use ir_syntax::log::{self, Sections};

use crate::generate;
use crate::support::SAMPLES;

pub(crate) fn check_against_whole(text: &str, chunk_bytes: usize) {
    let streamed = Sections::with_chunks(text.as_bytes(), chunk_bytes).map(|section| {
        let it = section.unwrap();
        let range = it.offset as usize..it.offset as usize + it.bytes.len();
        assert_eq!(it.bytes, text.as_bytes()[range.clone()]);
        (range, it.has_nir, it.title.map(|title| title.text), it.line)
    });
    let mut line = 0;
    let whole = log::split(text).into_iter().map(|it| {
        let title = log::title(text, it.range.start).filter(|_| it.has_nir);
        let start = line;
        line += text[it.range.clone()].replace("\r\n", "\n").matches(['\r', '\n']).count() as u64;
        (it.range, it.has_nir, title.map(|title| title.text), start)
    });
    assert_eq!(Vec::from_iter(streamed), Vec::from_iter(whole), "{chunk_bytes}: {text}");
}

#[test]
fn a_stream_has_the_sections_of_its_whole_text() {
    let parts = ["nir_opt_dce\n", "é chatter\n", "```\n", "32 %1 = mov %0\n", "impl main {\n}\n"];
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let mut text = String::new();
        for _ in 0..rng.usize(..12) {
            text += &match rng.u8(..4) {
                0 => generate::shader(rng),
                1 => SAMPLES[rng.usize(..SAMPLES.len())].to_owned(),
                _ => parts[rng.usize(..parts.len())].to_owned(),
            };
        }
        let text = text.replace('\n', ["\n", "\r\n", "\r"][seed as usize % 3]);
        check_against_whole(&text, rng.usize(1..2000));
    }
}

#[test]
fn a_section_over_the_limit_is_cut_and_such_a_line_is_refused() {
    let chatter = ("x".repeat(1023) + "\n").repeat(MAX_STREAMED_BYTES / 1024 + 1);
    let sections = Sections::new(chatter.as_bytes().chain(SAMPLES[2].as_bytes()));
    let lengths = Vec::from_iter(sections.map(|it| it.unwrap().bytes.len()));
    assert_eq!(lengths, [MAX_STREAMED_BYTES, 1024, SAMPLES[2].len()]);
    let error = Sections::new(io::repeat(0)).find_map(Result::err).unwrap();
    assert_eq!(error.to_string(), "it has a line of more than 128 MiB, so it is no log");
}

#[test]
fn a_dump_that_two_threads_wrote_is_not_cut_where_a_chunk_ends() {
    let stray = "32 %1 = mov %0\nAnd after the pass it is this:\n".repeat(4);
    let dump = format!("shader: MESA_SHADER_VERTEX\nimpl main {{\nblock b0:\n}}\n{stray}}}\n");
    (1..100).for_each(|chunk_bytes| check_against_whole(&dump.repeat(3), chunk_bytes));
}
