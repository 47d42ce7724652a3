//! Checks against the logs in the folder that `NIR_CORPUS` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ir_syntax::ir::{InstrKind, Shader, Stage};
use nir::{Operation, divergence, lower};

use super::for_chip;

/// Calls `visit` with each shader without syntax errors under a folder, and the path of its log.
fn each_shader(
    folder: &str,
    is_wanted: impl Fn(&str) -> bool,
    mut visit: impl FnMut(&str, &Shader),
) {
    let root = PathBuf::from(std::env::var_os("NIR_CORPUS").expect("NIR_CORPUS names the corpus"));
    let mut pending = vec![root.join(folder)];
    while let Some(path) = pending.pop() {
        if let Ok(entries) = path.read_dir() {
            pending.extend(entries.map(|entry| entry.unwrap().path()));
            continue;
        }
        let name = path.strip_prefix(&root).map(Path::to_string_lossy).unwrap();
        if !is_wanted(&name) {
            continue;
        }
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
        for section in ir_syntax::log::split(&text).into_iter().filter(|section| section.has_nir) {
            let shader = ir_syntax::parse(&text[section.range]);
            if shader.errors.is_empty() && shader.entrypoint().is_some() {
                visit(&name, &shader);
            }
        }
    }
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_of_todays_radv_passes_through() {
    let mut changed = BTreeMap::new();
    each_shader(
        "radv/26.1",
        |_| true,
        |name, shader| {
            let chip =
                name.split('/').nth(2).filter(|chip| chip.starts_with("gfx")).unwrap_or("gfx1030");
            let program = lower(shader, &for_chip(chip), &|| {}).unwrap();
            let mut counts = vec![0; shader.instrs.len()];
            for instr in program
                .instr_order()
                .map(|instr| &program[instr])
                .filter(|instr| !matches!(instr.op, Operation::Phi(_)))
            {
                counts[instr.origin.instr().unwrap().index()] += 1;
            }
            for (instr, count) in shader.instrs.iter().zip(counts) {
                let may_go = matches!(
                    instr.kind,
                    InstrKind::Phi | InstrKind::If | InstrKind::Loop | InstrKind::Undef
                );
                if count != 1 && !may_go {
                    changed
                        .entry(name.to_owned())
                        .or_insert(format!("{count} for {:?}", instr.kind));
                }
            }
        },
    );
    assert!(changed.is_empty(), "{changed:#?}");
}

/// Values made after Mesa's last analysis have higher numbers, and are all marked `div`.
#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_divergence_is_what_mesa_printed() {
    let (mut compared, mut different) = (0, BTreeMap::new());
    each_shader(
        "radv/25.0",
        |_| true,
        |name, shader| {
            let uniform =
                shader.values.iter().filter(|value| value.printed_divergent == Some(false));
            let Some(newest) = uniform.map(|value| value.number).max() else { return };
            // The marks in vertex shaders are from an analysis in which an undefined source does
            // count.
            if shader.header.stage == Some(Stage::Vertex) {
                return;
            }
            let mut found: Vec<_> =
                divergence(shader).iter().map(Option::is_some).enumerate().collect();
            let program = lower(shader, &for_chip("gfx1030"), &|| {}).unwrap();
            let kept = program
                .instr_order()
                .filter_map(|instr| Some((program[program[instr].dest?], program[instr].origin)));
            found.extend(kept.filter_map(|(info, origin)| {
                info.source
                    .filter(|&source| shader[source].def == origin.instr())
                    .map(|source| (source.index(), info.divergent))
            }));
            for (value, is_divergent) in
                found.into_iter().map(|(index, found)| (&shader.values[index], found))
            {
                compared += usize::from(value.number <= newest);
                if value.number <= newest && value.printed_divergent != Some(is_divergent) {
                    different
                        .entry(name.to_owned())
                        .or_insert(format!("%{} is divergent: {is_divergent}", value.number));
                }
            }
        },
    );
    println!("compared {compared}");
    assert!(compared > 0 && different.is_empty(), "of {compared}: {different:#?}");
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_of_general_drivers_compiles_whole() {
    let (mut count, mut partial, mut failures) = (0, 0, BTreeMap::new());
    let is_general = |name: &str| {
        ["radeonsi", "llvmpipe/", "softpipe/", "zink/"]
            .iter()
            .any(|driver| name.contains(&format!("/{driver}")))
    };
    each_shader("gl", is_general, |name, shader| {
        count += 1;
        let reasons = match crate::compile(shader, &crate::Options::default(), &|| {}) {
            Ok(compiled) => compiled.unsupported.into_iter().map(|line| line.reason).collect(),
            Err(error) => vec![error.message],
        };
        partial += usize::from(!reasons.is_empty());
        failures.extend(reasons.into_iter().map(|reason| (reason, name.to_owned())));
    });
    assert!(count > 0 && failures.is_empty(), "{partial} of {count}: {failures:#?}");
}
