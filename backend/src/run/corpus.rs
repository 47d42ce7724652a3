//! Checks against the logs in the folder that `NIR_CORPUS` names.

use std::fs;
use std::path::{Path, PathBuf};

use amd_isa::{Chip, Machine, Program, hazards};
use ir_syntax::log::driver_code;

use super::{Dispatch, driver, emulate_driver_code, interpret};
use crate::Options;

fn root() -> PathBuf {
    std::env::var_os("NIR_CORPUS").expect("NIR_CORPUS names the corpus").into()
}

fn children(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// The named columns of each row.
fn table<const N: usize>(path: &Path, names: [&str; N]) -> Vec<[String; N]> {
    let text = fs::read_to_string(path).unwrap_or_default();
    let mut rows = text.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let header = rows.next().unwrap_or_default();
    rows.map(|row| {
        names.map(|name| row[header.iter().position(|column| *column == name).unwrap()].to_owned())
    })
    .collect()
}

/// Each log of one shader, with its target and wave size.
fn logs() -> Vec<(PathBuf, String, String)> {
    let mut logs = Vec::new();
    for folder in children(&root().join("radv")).iter().flat_map(|version| children(version)) {
        let target = folder.file_name().unwrap().to_string_lossy().into_owned();
        let rows = table(&folder.join("reference.tsv"), ["file", "wave"]);
        logs.extend(rows.into_iter().map(|[file, wave]| (folder.join(file), target.clone(), wave)));
    }
    for [case, target, wave] in table(&root().join("run/cases.tsv"), ["case", "target", "wave"]) {
        logs.push((root().join(format!("run/{case}/{target}.log")), target, wave));
    }
    logs
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_shaders_compile_to_code_without_hazards() {
    let hazard = |(path, target, wave): &(PathBuf, String, String)| {
        let shader = ir_syntax::parse(&String::from_utf8_lossy(&fs::read(path).unwrap()));
        let options = Options {
            target: target.parse().unwrap(),
            wave: wave.parse().ok(),
            ..Options::default()
        };
        let binary =
            amd::compile_for_run(&shader, &options.for_amd(&shader).unwrap()).unwrap().binary;
        let verdict = hazards::check(&Program::decode(binary, options.machine(&shader).unwrap()));
        verdict.err().map(|error| format!("{}: {error}", path.display()))
    };
    let logs = logs();
    let failures: Vec<String> = logs.iter().filter_map(hazard).collect();
    println!("{} shaders", logs.len());
    assert!(!logs.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_binaries_have_no_hazards() {
    let (mut checked, mut failures) = (0, Vec::new());
    for (path, target, wave) in logs() {
        let machine =
            Machine { chip: Chip::by_name(&target).unwrap(), wave: wave.parse().unwrap() };
        let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
        let sections = ir_syntax::log::split(&text)
            .into_iter()
            .map(|section| driver_code(&text[section.range]));
        for code in sections.filter(|code| !code.is_empty()) {
            checked += 1;
            let verdict = hazards::check(&driver::program(&code, &Default::default(), machine));
            failures.extend(verdict.err().map(|error| format!("{}: {error}", path.display())));
        }
    }
    println!("{checked} binaries");
    assert!(checked > 0 && failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_kernels_give_the_expected_results() {
    let folder = root().join("run");
    let cases = table(&folder.join("cases.tsv"), ["case", "target", "wave", "args"]);
    assert!(!cases.is_empty());
    let mut failures = Vec::new();
    for [case, target, wave, arguments] in cases {
        let text = fs::read_to_string(folder.join(format!("{case}/{target}.log"))).unwrap();
        let (shader, code) = (ir_syntax::parse(&text), driver_code(&text));
        let options = Options {
            target: target.parse().unwrap(),
            wave: wave.parse().ok(),
            ..Options::default()
        };
        let pairs = arguments.split(' ').filter_map(|word| word.split_once('='));
        let arguments =
            pairs.map(|(index, kind)| (index.parse().unwrap(), kind.parse().unwrap())).collect();
        let dispatch = Dispatch { options, groups: 2, arguments };
        let expected = fs::read(folder.join(format!("{case}/expected.bin"))).unwrap();
        for engine in
            ["nir", "log"].into_iter().filter(|&engine| engine == "nir" || !code.is_empty())
        {
            let mut buffer = fs::read(folder.join("input.bin")).unwrap();
            let outcome = match engine {
                "nir" => interpret(&shader, &dispatch, &mut buffer),
                _ => emulate_driver_code(&shader, &code, &dispatch, &mut buffer),
            };
            let difference = first_difference(&buffer, &expected, case.starts_with("approx"));
            let problem = outcome.err().map(|error| error.message).or(difference);
            failures.extend(problem.map(|problem| format!("{case} {target} {engine}: {problem}")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn first_difference(actual: &[u8], expected: &[u8], is_approximate: bool) -> Option<String> {
    let words = |bytes: &[u8]| {
        bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect::<Vec<_>>()
    };
    let is_close =
        |a, b| is_approximate && (f32::from_bits(a) / f32::from_bits(b) - 1.0).abs() <= 1e-3;
    let mut pairs = words(actual).into_iter().zip(words(expected)).enumerate();
    let (index, (actual, expected)) = pairs.find(|&(_, (a, b))| a != b && !is_close(a, b))?;
    Some(format!("{actual:#x} for {expected:#x} in word {index}"))
}
