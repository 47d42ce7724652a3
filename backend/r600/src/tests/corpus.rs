//! Checks against the driver's logs in the folder that `NIR_CORPUS` names.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use ir_syntax::ir::{Instr, InstrKind, Shader, Stage};
use ir_syntax::ops::AluOp;

use super::emulator::{ENDLESS, OUT_OF_RANGE, emulate};
use super::rig::Rig;
use super::steps_of;
use crate::isa::{Field, Format, Op, Step, decode, print};
use crate::{Chip, Class, check};

const SEEDS: u64 = 4;

/// A program of the driver's, with the NIR that it was made from.
struct Sample {
    name: String,
    chip: Chip,
    nir: Option<String>,
    /// The address, the words and the text of each line.
    lines: Vec<(usize, Vec<u32>, String)>,
}

impl Sample {
    fn words(&self) -> Vec<u32> {
        let mut words = vec![0; self.lines.iter().map(|line| line.0).max().unwrap() + 4];
        self.lines
            .iter()
            .for_each(|(address, own, _)| words[*address..][..own.len()].copy_from_slice(own));
        words
    }

    fn steps(&self) -> Vec<Step> {
        decode(self.chip.class, &self.words()).unwrap_or_else(|why| panic!("{}: {why}", self.name))
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path())
}

fn samples() -> Vec<Sample> {
    let root = PathBuf::from(std::env::var_os("NIR_CORPUS").expect("NIR_CORPUS names the corpus"))
        .join("gl");
    let mut samples = Vec::new();
    for folder in children(&root).flat_map(|version| children(&version)) {
        let Some(chip) = folder
            .file_name()
            .and_then(|name| Chip::by_name(name.to_str()?.strip_prefix("r600-")?))
        else {
            continue;
        };
        for path in children(&folder) {
            let (text, mut nir) = (fs::read_to_string(&path).unwrap(), None);
            let lines: Vec<_> = text.lines().collect();
            for (number, line) in lines.iter().enumerate() {
                let rest =
                    lines[number + 1..].iter().copied().take_while(|line| !line.starts_with("--"));
                if line.starts_with("-- NIR") {
                    nir = Some(rest.collect::<Vec<_>>().join("\n"));
                } else if line.starts_with("bytecode ") {
                    let name =
                        format!("{}:{}", path.strip_prefix(&root).unwrap().display(), number + 1);
                    samples.push(Sample {
                        name,
                        chip,
                        nir: nir.take(),
                        lines: rest.filter_map(disassembled).collect(),
                    });
                }
            }
        }
    }
    assert!(!samples.is_empty());
    samples
}

fn disassembled(line: &str) -> Option<(usize, Vec<u32>, String)> {
    let mut parts = line.split_whitespace().peekable();
    let address = parts.next()?.parse().ok()?;
    let hex = |part: &str| u32::from_str_radix(part, 16).ok().filter(|_| part.len() == 8);
    let words = std::iter::from_fn(|| hex(parts.next_if(|part| hex(part).is_some())?)).collect();
    Some((address, words, parts.collect::<Vec<_>>().join(" ")))
}

/// Leaves out spacing, the number of a group, and the decimal form of a literal.
fn essence(text: &str) -> String {
    let words = text.trim_start_matches(|c: char| c.is_ascii_digit()).split([' ', ',']);
    words
        .map(|word| {
            word.split_once(']').filter(|_| !word.contains('[')).map_or(word, |parts| parts.1)
        })
        .collect()
}

/// Respells what the driver prints in a way of its own.
fn respelt(text: &str) -> String {
    let mut text =
        essence(text).replace("R0._RID", "R0.wRID").replace("xRID:0UNCACHED", "UNCACHED");
    if text.starts_with("READ_SCRATCH") {
        text = text.replace("UCF:0", "");
    } else if text.starts_with("MEM_SCRATCH") {
        // It prints a flag that it does not encode.
        text = text.replace("MARK", "");
    } else if text.starts_with("GDS_") {
        text = text
            .replace("R0.UAV", "UAV")
            .replace(['[', ']'], "")
            .trim_end_matches("R0.")
            .to_owned();
    }
    text
}

fn finish(failures: &[String]) {
    assert!(
        failures.is_empty(),
        "{} failures:\n{}",
        failures.len(),
        failures[..failures.len().min(60)].join("\n")
    );
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_words_decode_as_the_driver_prints_them_and_encode_back() {
    let (samples, mut failures, mut instructions, mut dwords) = (samples(), Vec::new(), 0, 0);
    for sample in &samples {
        let (class, steps) = (sample.chip.class, sample.steps());
        let mut encoded = vec![None; sample.words().len()];
        let mut place = |address: usize, words: &[u32]| {
            (address..).zip(words).for_each(|(at, &word)| encoded[at] = Some(word))
        };
        for (index, step) in steps.iter().enumerate() {
            let slots = step.groups.iter().flat_map(|group| {
                (group.address..).step_by(2).zip(group.slots.iter().map(|slot| &slot.1))
            });
            for (address, instr) in slots
                .chain(step.fetches.iter().map(|fetch| (fetch.0, &fetch.1)))
                .chain([(2 * index, &step.instr)])
            {
                let mut words = Vec::new();
                instr.encode(class, &mut words).unwrap();
                place(address, &words);
            }
            step.groups.iter().for_each(|group| place(group.literal_address(), &group.literals));
        }
        let mut printed = print::lines(class, &steps).into_iter();
        for (address, words, text) in &sample.lines {
            dwords += words.len();
            if !(*address..).zip(words).all(|(at, &word)| encoded[at] == Some(word)) {
                failures.push(format!(
                    "{}: `{text}` encodes as {:08X?}",
                    sample.name,
                    &encoded[*address..][..words.len()]
                ));
            }
            if words.len() > 1 {
                instructions += 1;
                let (ours, theirs) =
                    (printed.next().map(|line| line.text).unwrap_or_default(), respelt(text));
                // The driver leaves out a fetch's modifier, and writes PV or PS for a result that
                // it sends to R123.
                let forwarded = if theirs.starts_with("t:") { "PS." } else { "PV." };
                let plain = essence(ours.split("MOD:").next().unwrap());
                if plain != theirs && plain.replacen("R123.", forwarded, 1) != theirs {
                    failures.push(format!("{}: `{text}` decodes as `{ours}`", sample.name));
                }
            }
        }
    }
    println!("{} programs, {instructions} instructions, {dwords} words", samples.len());
    finish(&failures);
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_code_obeys_the_rules() {
    let (mut failures, mut counts) = (Vec::new(), [(0, 0); 2]);
    for sample in samples() {
        let ours = sample.nir.as_ref().map(|nir| steps_of(&ir_syntax::parse(nir), sample.chip));
        for (steps, (programs, groups)) in
            [Some(sample.steps()), ours].iter().flatten().zip(&mut counts)
        {
            (*programs, *groups) = (
                *programs + 1,
                *groups + steps.iter().map(|step| step.groups.len()).sum::<usize>(),
            );
            let problems = check::problems(sample.chip.class, steps);
            failures.extend(
                problems
                    .iter()
                    .map(|(address, problem)| format!("{} at {address}: {problem}", sample.name)),
            );
        }
    }
    println!("programs and groups: {:?} of the driver's, {:?} of ours", counts[0], counts[1]);
    finish(&failures);
}

/// The operation and the fixed fields of each texture instruction, much of which the emulator's
/// textures ignore.
fn samplings(steps: &[Step]) -> BTreeSet<(&'static str, [u32; 8])> {
    use Field::*;
    let fields = [Resource, Sampler, Normalized, Modifier, LodBias, OffsetX, OffsetY, OffsetZ];
    let fetches = steps.iter().flat_map(|step| &step.fetches).map(|fetch| &fetch.1);
    let textures = fetches.filter(|instr| instr.op.format() == Format::Texture);
    textures.map(|instr| (instr.op.name(), fields.map(|field| instr[field]))).collect()
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_code_samples_as_the_drivers_does() {
    let (mut failures, mut count) = (Vec::new(), 0);
    for sample in samples() {
        let Some(nir) = sample.nir.as_ref() else { continue };
        let theirs = samplings(&sample.steps());
        if theirs.is_empty() {
            continue;
        }
        let ours = samplings(&steps_of(&ir_syntax::parse(nir), sample.chip));
        count += theirs.len();
        // Ours may have more, for the colours that the driver leaves out.
        failures.extend(
            theirs.difference(&ours).map(|one| format!("{}: ours lacks {one:?}", sample.name)),
        );
    }
    println!("{count} texture instructions");
    finish(&failures);
}

fn compares_integers(instr: &Instr) -> bool {
    use AluOp::*;
    matches!(&instr.kind, InstrKind::Alu(alu) if matches!(alu.op, ige32 | ilt32 | uge32 | ult32 | ieq32 | ine32))
}

/// The driver's 32-bit `ffma` rounds its product, which these releases allow and the interpreter
/// does for `fmad`.
fn unfused(nir: &str) -> ir_syntax::ir::Shader {
    let is_double = |line: &str| line.split_whitespace().take(3).any(|word| word.starts_with("64"));
    let lines = nir.lines().map(|line| {
        if is_double(line) { line.to_owned() } else { line.replace("= ffma", "= fmad") }
    });
    ir_syntax::parse(&lines.collect::<Vec<_>>().join("\n"))
}

fn uses_memory(class: Class, steps: &[Step]) -> bool {
    let is_storage =
        |line: &print::Line| line.text.contains("RID:16") && !line.text.contains("RID:16 ");
    steps.iter().any(|step| {
        matches!(step.instr.op.format(), Format::Memory | Format::Rat) || step.instr.op == Op::GDS
    }) || print::lines(class, steps).iter().any(is_storage)
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_code_gives_what_the_interpreter_gives() {
    let (mut failures, mut shaders, mut with_memory, mut runs, mut undefined) =
        (Vec::new(), 0, 0, 0, 0);
    for sample in samples() {
        let Some(shader) = sample.nir.as_deref().map(ir_syntax::parse) else { continue };
        if !matches!(shader.header.stage, Some(Stage::Vertex | Stage::Fragment)) {
            continue;
        }
        let (theirs, ours) = (sample.steps(), steps_of(&shader, sample.chip));
        if uses_memory(sample.chip.class, &theirs) {
            with_memory += 1;
            continue;
        }
        let made = compare(
            &sample,
            &unfused(sample.nir.as_deref().unwrap_or_default()),
            [&ours, &theirs],
            &mut failures,
        );
        (shaders, runs, undefined) = (shaders + 1, runs + made.0, undefined + made.1);
    }
    println!(
        "{shaders} shaders, {runs} runs; {undefined} seeds without a result; {with_memory} shaders use memory"
    );
    finish(&failures);
}

/// The interpreter has neither these stages nor the driver's layout of memory.
#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_code_leaves_in_memory_what_the_drivers_does() {
    let (mut failures, mut shaders, mut runs) = (Vec::new(), 0, 0);
    for sample in samples() {
        let Some(shader) = sample.nir.as_deref().map(ir_syntax::parse) else { continue };
        let theirs = sample.steps();
        if matches!(shader.header.stage, Some(Stage::Vertex | Stage::Fragment))
            && !uses_memory(sample.chip.class, &theirs)
        {
            continue;
        }
        let (ours, mut rig) = (steps_of(&shader, sample.chip), Rig::new(&shader, sample.chip));
        let before = runs;
        for seed in 0..2 * SEEDS {
            rig.seed = seed;
            let has_result = emulate(sample.chip.class, &theirs, &rig, true)
                .err()
                .is_none_or(|why| why != ENDLESS && why != OUT_OF_RANGE);
            if has_result {
                runs += 1;
                let verdict = rig.compare_effects(&ours, &theirs);
                failures.extend(
                    verdict.err().map(|why| format!("{}, seed {seed}: {why}", sample.name)),
                );
            }
        }
        shaders += u32::from(runs > before);
    }
    println!("{shaders} shaders with memory, {runs} runs");
    finish(&failures);
}

/// Counts the runs, and the seeds that were passed over for an endless loop or an index out of
/// range.
fn compare(
    sample: &Sample,
    shader: &Shader,
    [ours, theirs]: [&[Step]; 2],
    failures: &mut Vec<String>,
) -> (u64, u64) {
    let mut rig = Rig::new(shader, sample.chip);
    let mut declarations = sample
        .nir
        .iter()
        .flat_map(|nir| nir.lines())
        .filter(|line| line.starts_with("decl_var uniform"));
    rig.has_boolean_uniforms = declarations.all(|line| line.contains(" bool "))
        && sample.nir.iter().any(|nir| nir.contains(" bool "));
    // Every fourth seed makes the uniforms small integers, which a loop can count to and an array
    // can be indexed by.
    let has_loop = theirs.iter().any(|step| step.instr.op == Op::LOOP_END);
    let counts =
        has_loop && !rig.has_boolean_uniforms && shader.instrs.iter().any(compares_integers);
    let counts = counts || rig.longest_array < u32::MAX;
    let (mut runs, mut undefined) = (0, 0);
    while runs < SEEDS && undefined < 16 * SEEDS {
        rig.seed = if counts { 4 * (runs + undefined) + 3 } else { runs + undefined };
        let both =
            |expected| [rig.compare(ours, &expected, false), rig.compare(theirs, &expected, true)];
        let is_defined = |verdicts: &[Result<(), String>; 2]| {
            verdicts.iter().any(|verdict| *verdict != Err(OUT_OF_RANGE.into()))
        };
        let Some(verdicts) = rig.interpret(shader).ok().map(both).filter(is_defined) else {
            undefined += 1;
            continue;
        };
        runs += 1;
        for (whose, verdict) in ["ours", "the driver's"].into_iter().zip(verdicts) {
            failures.extend(
                verdict
                    .err()
                    .map(|why| format!("{}, seed {}, {whose}: {why}", sample.name, rig.seed)),
            );
        }
    }
    failures.extend((runs == 0).then(|| format!("{}: no seed has a result", sample.name)));
    (runs, undefined)
}
