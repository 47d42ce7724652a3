//! Comparisons for people to read.

use analysis::{Counterexample, Counterpart, PassLog, Span, Verdict, Verification};

use super::{Arguments, Side};
use crate::cli::output::{self, counted};

/// A counterexample that could not be made smaller is cut short here.
const MAX_INPUTS: usize = 24;
const MAX_BLOCKS: usize = 12;

/// A paragraph for each shader of a pass log.
pub(super) fn log(
    side: Side,
    log: &PassLog,
    timelines: &[usize],
    all: &[Verification],
    arguments: &Arguments,
) -> String {
    let dump = |comparison: &Verification| match comparison.after {
        Counterpart::Dump(index) => index,
        _ => comparison.before,
    };
    let mut text = String::new();
    for &index in timelines {
        let timeline = &log.timelines[index];
        let own: Vec<_> = all.iter().filter(|it| log.passes[dump(it)].timeline == index).collect();
        text += &format!("{}: {}\n", timeline.title, tally(&own));
        for comparison in own.iter().filter(|it| arguments.all || it.verdict != Verdict::Same) {
            let (index, pass) = (dump(comparison), &log.passes[dump(comparison)]);
            let title = format!("{} (dump {index}, line {})", pass.name, side.line(pass.span));
            let is_brief = comparison.verdict == Verdict::Unknown && !arguments.all;
            text += &indented(&format!("{title}: {}", verdict([side; 2], comparison, is_brief)));
            if arguments.all {
                text += &indented(&indented(&unreached(side, comparison)));
            }
        }
        let is_searched =
            |it: &Verification| it.verdict == Verdict::Same && log.passes[dump(it)].made_progress;
        if let Some(last) = own.iter().rfind(|it| is_searched(it) && !arguments.all) {
            text += &indented(&unreached(side, last));
        }
        text += "\n";
    }
    let differing = all.iter().find(|it| it.verdict == Verdict::Differs);
    let culprit = differing.map_or(String::new(), |it| {
        let index = dump(it);
        format!(
            "The first pass that changes a result is {}; `diff --pass {index}` shows its work.\n",
            log.passes[index].name
        )
    });
    text + &culprit + &summary(all, arguments.seed)
}

/// Each comparison in full.
pub(super) fn each(sides: [Side; 2], all: &[Verification], seed: u64) -> String {
    let one = |comparison: &Verification| {
        let title =
            if all.len() > 1 { format!("shader {}: ", comparison.before) } else { String::new() };
        title + &verdict(sides, comparison, false) + &indented(&unreached(sides[1], comparison))
    };
    let text: String = all.iter().map(one).collect();
    if all.len() > 1 { text + &summary(all, seed) } else { text }
}

fn tally(all: &[&Verification]) -> String {
    let count = |verdict| all.iter().filter(|it| it.verdict == verdict).count();
    let [same, differs, unknown] = [Verdict::Same, Verdict::Differs, Verdict::Unknown].map(count);
    format!("{same} same, {differs} different, {unknown} unknown")
}

pub(super) fn summary(all: &[Verification], seed: u64) -> String {
    format!(
        "{} with seed {seed}: {}. \"Same\" means no difference on the inputs tried.\n",
        counted(all.len(), "comparison"),
        tally(&Vec::from_iter(all)),
    )
}

fn verdict(sides: [Side; 2], comparison: &Verification, is_brief: bool) -> String {
    let mut text = format!("{}: {}\n", comparison.verdict.name(), comparison.reason);
    for (side, span) in sides.iter().zip(comparison.stopped_at) {
        text.extend(span.map(|span| indented(&quoted(*side, span))));
    }
    let example = comparison.counterexample.as_ref().filter(|_| !is_brief);
    let labels = match comparison.after {
        Counterpart::Dump(_) => ["before", "after "],
        Counterpart::Driver | Counterpart::Ours => ["NIR ", "code"],
    };
    text + &indented(&example.map_or(String::new(), |it| counterexample(sides, labels, it)))
}

fn counterexample(sides: [Side; 2], labels: [&str; 2], example: &Counterexample) -> String {
    let inputs = example.inputs.iter().take(MAX_INPUTS);
    let mut inputs: String = inputs.map(|(name, value)| format!("{name} = {value}\n")).collect();
    if example.inputs.len() > MAX_INPUTS {
        inputs += &format!(
            "and {} more, which `--format json` lists\n",
            example.inputs.len() - MAX_INPUTS
        );
    }
    let mut text = match inputs.is_empty() {
        true => format!("In invocation {}, with all inputs zero.\n", example.invocation),
        false => format!(
            "In invocation {}, with these inputs and all others zero:\n{}",
            example.invocation,
            indented(&inputs)
        ),
    };
    let parting = |side: usize| {
        let parting = example.partings[side].as_ref()?;
        let line = quoted(sides[side], parting.span);
        Some(format!("{} {}  gives {}\n", labels[side], line.trim_end(), parting.value))
    };
    let mut partings: String = (0..2).filter_map(parting).collect();
    if let Some(instruction) = &example.instruction {
        let unplaced = || format!("at byte {:#x}: {}", instruction.offset, instruction.text);
        let line = instruction.span.map_or_else(unplaced, |span| quoted(sides[1], span));
        partings += &format!("{} {}  gives {}\n", labels[1], line.trim_end(), instruction.value);
    }
    if !partings.is_empty() {
        text += &format!("The first values that differ:\n{}", indented(&partings));
    }
    text
}

fn quoted(side: Side, span: Span) -> String {
    let source = side.file.text().slice(span);
    format!("{}:{}: {}\n", side.name, side.line(span), output::excerpt(&source))
}

fn unreached(side: Side, comparison: &Verification) -> String {
    let blocks = &comparison.unreached;
    let lines: Vec<_> =
        blocks.iter().take(MAX_BLOCKS).map(|&it| side.line(it).to_string()).collect();
    let more = if blocks.len() > MAX_BLOCKS { " and more" } else { "" };
    match blocks.len() {
        0 => String::new(),
        1 => format!("No input reached the block at line {}.\n", lines[0]),
        count => format!("No input reached {count} blocks, at lines {}{more}.\n", lines.join(", ")),
    }
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}
