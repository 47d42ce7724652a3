//! Every rewrite on every shader in `NIR_CORPUS`.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use backend::run::{Dispatch, interpret, invocation};
use ir_syntax::ir::{Instr, InstrKind, Shader, Stage};
use rayon::prelude::*;

use super::draft::Draft;
use super::{Rewrite, RewriteOptions, errors, respell, run};
use crate::corpus::logs;
use crate::parsed::Parsed;
use crate::{File, diagnostics};

const SEEDS: [u64; 2] = [1, 3];

/// How many shaders a rewrite changed, and how many of those the interpreter compared.
#[derive(Debug, Default)]
struct Tally {
    changed: AtomicUsize,
    compared: AtomicUsize,
}

/// Each case is a list of rewrites, of which all but the last only prepare the shader.
fn cases() -> Vec<(Vec<Rewrite>, Tally)> {
    use Rewrite::{Fold16BitTexImage, ForceMediumpIo, MediumpIo, Unpack16BitVaryings};
    let chains = [Unpack16BitVaryings, Fold16BitTexImage].map(|last| vec![ForceMediumpIo, MediumpIo, last]);
    Rewrite::all().map(|rewrite| vec![rewrite]).chain(chains).map(|case| (case, Tally::default())).collect()
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_survives_every_rewrite() {
    let cases = cases();
    let (shaders, invalid) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let check_log = |(path, text): (std::path::PathBuf, String)| {
        let file = File::new(&text).unwrap();
        let mut failures = Vec::new();
        for index in 0..file.shader_count() {
            let parsed = Arc::new(Parsed::new(file.shader_text(index).unwrap().1.to_owned()));
            shaders.fetch_add(1, Relaxed);
            if !errors(&parsed).is_empty() {
                invalid.fetch_add(1, Relaxed);
                continue;
            }
            for (case, tally) in &cases {
                let failure = check(&parsed, case, tally).err();
                failures
                    .extend(failure.map(|why| format!("{} shader {index} {case:?}: {why}", path.display())));
            }
        }
        failures
    };
    let failures: Vec<_> = logs(1).par_bridge().flat_map_iter(check_log).collect();
    println!("{shaders:?} shaders, {invalid:?} invalid");
    cases.iter().for_each(|(case, tally)| println!("{case:?}: {tally:?}"));
    assert!(shaders.into_inner() > 0 && failures.is_empty(), "{}", failures.join("\n"));
}

/// `None` if nothing applies.
fn rewritten(before: &Arc<Parsed>, rewrite: Rewrite, pack: bool) -> Result<Option<Arc<Parsed>>, String> {
    let options = RewriteOptions { pack, ..Default::default() };
    let mut draft =
        run(before, rewrite, &options, Default::default()).map_err(|refusal| refusal.to_string())?;
    let edits = draft.edits(0);
    if edits.is_empty() {
        return Ok(None);
    }
    draft.validate().map_err(|refusal| refusal.to_string())?;
    assert_eq!(diagnostics::apply(&before.text, &edits), draft.text());
    Ok(Some(draft.parsed()))
}

fn check(original: &Arc<Parsed>, case: &[Rewrite], tally: &Tally) -> Result<(), String> {
    let (&rewrite, preparation) = case.split_last().unwrap();
    let mut before = original.clone();
    for &step in preparation {
        before = rewritten(&before, step, true)?.unwrap_or(before);
    }
    let Some(after) = rewritten(&before, rewrite, false)? else { return Ok(()) };
    tally.changed.fetch_add(1, Relaxed);
    if surroundings(&before) != surroundings(&after) {
        return Err("the text around the shader changed".into());
    }
    if rewritten(&after, rewrite, false)?.is_some() {
        return Err("a second run changes it again".into());
    }
    match rewrite {
        Rewrite::MediumpIo | Rewrite::Legalize16BitSamplers | Rewrite::Unpack16BitVaryings => return Ok(()),
        Rewrite::Modernize if !is_modern(&after.shader) => return Err("old syntax is left".into()),
        // The interpreter makes up inputs from the location as it is printed.
        Rewrite::Modernize => {
            let mut named = Draft::new(&before);
            named.step(respell::locations).unwrap();
            before = named.parsed();
        }
        _ => {}
    }
    let mut is_compared = false;
    for seed in SEEDS {
        let Ok(expected) = results(&before.shader, seed) else { break };
        if results(&after.shader, seed).map_err(|error| error.to_string())? != expected {
            return Err(format!("the results differ with seed {seed}"));
        }
        is_compared = true;
    }
    tally.compared.fetch_add(is_compared.into(), Relaxed);
    Ok(())
}

/// What comes before the first line of NIR, and after the last.
fn surroundings(parsed: &Parsed) -> (&str, &str) {
    let extent = parsed.extent();
    let (first, last) = (parsed.line_around(extent.start), parsed.line_around(extent.end));
    (&parsed.text[..first.start as usize], &parsed.text[last.end as usize..])
}

fn is_modern(shader: &Shader) -> bool {
    let dialect = shader.dialect;
    let is_saturated = |instr: &Instr| matches!(instr.kind, InstrKind::Alu(alu) if alu.saturate.is_some());
    !(dialect.ssa_names || dialect.vec_types || dialect.long_block_names)
        && shader.registers.is_empty()
        && shader.srcs.iter().all(|src| !src.negate && !src.abs)
        && !shader.instrs.iter().any(is_saturated)
}

/// All that a shader leaves behind, but for the bases of its outputs.
fn results(shader: &Shader, seed: u64) -> Result<String, backend::Error> {
    if shader.header.stage == Some(Stage::Compute) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut buffer: Vec<u8> = (0..1024).flat_map(|_| rng.u32(..8).to_le_bytes()).collect();
        interpret(shader, &Dispatch::new(Default::default(), 1), &mut buffer)?;
        return Ok(format!("{buffer:?}"));
    }
    let mut outputs = invocation(shader, seed)?;
    outputs.values.iter_mut().for_each(|output| output.base = 0);
    outputs
        .values
        .sort_by_key(|output| (output.location.clone(), output.offset, output.component, output.bits));
    Ok(format!("{outputs:?}"))
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_mediump_io_matches_panfrost() {
    let options = RewriteOptions { varyings: "VAR0,VAR2".parse().unwrap(), ..Default::default() };
    let body = |parsed: &Arc<Parsed>| {
        let renumbered = rewritten(parsed, Rewrite::Renumber, false).unwrap().unwrap_or(parsed.clone());
        renumbered.compact(renumbered.shader.functions[0].span)
    };
    let mut matched = 0;
    for (_, text) in logs(1) {
        let Some(pass) = text.find("\nnir_lower_mediump_io\n") else { continue };
        let file = File::new(&text).unwrap();
        let shaders: Vec<_> = (0..file.shader_count()).filter_map(|index| file.shader_text(index)).collect();
        let parse = |index: usize| Arc::new(Parsed::new(shaders[index].1.to_owned()));
        let after =
            (0..shaders.len()).find(|&it| (shaders[it].0.start + parse(it).extent().start) as usize > pass);
        let after = after.unwrap();
        let mut ours = run(&parse(after - 1), Rewrite::MediumpIo, &options, Default::default()).unwrap();
        assert!(ours.is_changed());
        assert_eq!(body(&ours.parsed()), body(&parse(after)));
        matched += 1;
    }
    assert_eq!(matched, 2);
}
