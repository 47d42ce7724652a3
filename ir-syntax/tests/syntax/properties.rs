//! What holds for every input, tried on seeded random ones. `NIR_SYNTAX_CASES` asks for more than
//! the usual number.

use crate::generate;
use crate::support::{SAMPLES, check_invariants, without_spans};
use fastrand::Rng;
use ir_syntax::cfg::Cfg;
use ir_syntax::ir::{Dialect, FunctionId};
use ir_syntax::print::Printer;
use ir_syntax::{format, log, parse};

pub(crate) fn seeds(usual: u64) -> impl Iterator<Item = Rng> {
    let count = std::env::var("NIR_SYNTAX_CASES")
        .map_or(usual, |count| count.parse().expect("NIR_SYNTAX_CASES is a number"));
    (0..count).map(Rng::with_seed)
}

fn damaged(rng: &mut Rng, copies: usize) -> String {
    let mut text: String = (0..copies).map(|_| SAMPLES[rng.usize(..SAMPLES.len())]).collect();
    if rng.u8(..4) == 0 {
        text = text.lines().map(|line| format!("[12.5] {line}\r\n")).collect();
    }
    for _ in 0..rng.usize(1..8 * copies) {
        generate::damage(rng, &mut text);
    }
    text
}

/// Runs of a dump's lines in the settings that reports give them, with prose between, and damaged.
fn report(rng: &mut Rng) -> String {
    const SETTINGS: [&str; 13] = [
        "@",
        "@",
        "- `@`",
        "| é | @ | `@` |",
        "\"@\\n\"",
        "// @",
        " * @",
        "/* @ */",
        "+@",
        "-@",
        "→ @ → größe",
        "@Aborted",
        "Unknown intrinsic: @ in a game",
    ];
    let mut text = String::new();
    for _ in 0..rng.usize(1..6) {
        let lines: Vec<_> = SAMPLES[rng.usize(..SAMPLES.len())].lines().collect();
        let setting = SETTINGS[rng.usize(..SETTINGS.len())];
        for line in lines.iter().skip(rng.usize(..lines.len())).take(rng.usize(1..12)) {
            text += &(setting.replace('@', line).replacen(
                ", ",
                [", ", ",\n"][usize::from(rng.u8(..8) == 0)],
                1,
            ) + "\n");
        }
        text += ["", "\n", "and then:\n", "```\n"][rng.usize(..4)];
    }
    (0..rng.usize(..3)).for_each(|_| generate::damage(rng, &mut text));
    text
}

#[test]
fn no_report_breaks_the_invariants() {
    let visible = |text: &str| text.replace([' ', '\t'], "");
    for mut rng in seeds(300) {
        let text = report(&mut rng);
        for section in log::split(&text) {
            check_invariants(&parse(&text[section.range.clone()]), &text[section.range]);
        }
        assert_eq!(visible(&format(&text)), visible(&text));
    }
}

#[test]
fn printing_and_parsing_again_gives_the_same_ir() {
    let dialects = [Dialect::default(), parse(SAMPLES[1]).dialect, parse(SAMPLES[2]).dialect];
    for text in seeds(40).map(|mut rng| generate::shader(&mut rng)).chain(SAMPLES.map(String::from))
    {
        let shader = parse(&text);
        assert_eq!(shader.errors, [], "{text}");
        for dialect in dialects {
            let printed = Printer::new(&shader, &text, dialect).shader();
            assert_eq!(
                without_spans(&parse(&printed)),
                without_spans(&shader),
                "{text}\n{printed}"
            );
        }
    }
}

/// A space at the end of each line keeps the parser off its shortcut for plain instructions.
#[test]
fn the_shortcut_changes_nothing() {
    for mut rng in seeds(200) {
        let text = if rng.u8(..4) == 0 { generate::shader(&mut rng) } else { damaged(&mut rng, 1) };
        let text = text.replace('\r', "");
        let (short, general) =
            (parse(&text.replace('\n', "\r\n")), parse(&text.replace('\n', " \n")));
        assert_eq!(
            (short.instrs, short.srcs, short.values),
            (general.instrs, general.srcs, general.values),
            "{text}"
        );
    }
}

#[test]
fn no_edit_breaks_the_invariants() {
    for mut rng in seeds(600) {
        let text = damaged(&mut rng, 1);
        let shader = parse(&text);
        check_invariants(&shader, &text);
        for function in 0..shader.functions.len() {
            Cfg::new(&shader, FunctionId(function as u32));
        }
        Printer::new(&shader, &text, shader.dialect).renumbered().shader();
        let offset = rng.usize(..=text.len());
        assert!(text.contains(log::line_prefix(&text, offset)));
    }
}

#[test]
fn formatting_changes_only_white_space_and_only_once() {
    let visible = |text: &str| text.replace([' ', '\t'], "");
    for mut rng in seeds(200) {
        let text = if rng.u8(..8) == 0 { generate::shader(&mut rng) } else { damaged(&mut rng, 1) };
        let formatted = format(&text);
        assert_eq!(visible(&formatted), visible(&text));
        assert_eq!(format(&formatted), formatted, "{text}");
        assert_eq!(parse(&formatted).instrs.len(), parse(&text).instrs.len(), "{text}");
    }
}

#[test]
fn splitting_can_restart_at_any_section() {
    let logs = seeds(100).map(|mut rng| damaged(&mut rng, 4));
    for text in logs.chain(seeds(200).map(|mut rng| report(&mut rng))) {
        let sections = log::split(&text);
        assert_eq!(
            sections.iter().map(|section| &text[section.range.clone()]).collect::<String>(),
            text
        );
        for (at, section) in sections.iter().enumerate() {
            let start = section.range.start;
            let again = log::split(&text[start..])
                .into_iter()
                .map(|again| (start + again.range.end, again.has_nir));
            assert!(
                again.eq(sections[at..].iter().map(|section| (section.range.end, section.has_nir))),
                "{text}"
            );
            assert!(log::title(&text, start).is_none_or(|title| title.range.end <= start));
        }
    }
}
