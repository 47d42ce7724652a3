//! Every rewrite on the shaders in `NIR_CORPUS`: all of them in a release build, and a sample in a
//! debug build.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use backend::run::{Dispatch, interpret, invocation};
use ir_syntax::ir::{Instr, InstrKind, Shader, Stage};
use rayon::prelude::*;

use super::draft::Draft;
use super::{REWRITES, Rewrite, RewriteOptions, errors, respell, run};
use crate::corpus::logs;
use crate::parsed::Parsed;
use crate::{File, diagnostics};

const SEEDS: [u64; 2] = [1, 3];
/// A debug build takes one shader in this many, and every one that samples or loads in 16 bits.
const SAMPLE: usize = if cfg!(debug_assertions) { 7 } else { 1 };

/// How many shaders a rewrite changed, and how many of those the interpreter compared.
#[derive(Debug, Default)]
struct Tally {
    changed: AtomicUsize,
    compared: AtomicUsize,
}

#[derive(Default)]
struct Survey {
    shaders: AtomicUsize,
    /// By rewrite.
    tallies: [Tally; REWRITES.len()],
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_survives_every_rewrite() {
    let survey = Survey::default();
    let failures: Vec<_> =
        logs(1).enumerate().par_bridge().flat_map_iter(|(at, log)| survey.log(at, log)).collect();
    println!("{:?} valid shaders", survey.shaders);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    for (rewrite, tally) in Rewrite::all().zip(survey.tallies) {
        println!("{}: {tally:?}", rewrite.name());
        // Only `mediump-io` gives up precision.
        let exercised = if rewrite == Rewrite::MediumpIo { tally.changed } else { tally.compared };
        assert_ne!(exercised.into_inner(), 0, "nothing checks {}", rewrite.name());
    }
}

impl Survey {
    /// What fails in the log, which is the corpus's `position`th.
    fn log(&self, position: usize, (path, text): (PathBuf, String)) -> Vec<String> {
        let file = File::new(&text).unwrap();
        let failure = |index: usize| {
            let text = file.shader_text(index)?.1;
            let is_rare = ["_16BIT", "16)t"].iter().any(|mark| text.contains(mark));
            let is_chosen = is_rare || (position + index).is_multiple_of(SAMPLE);
            let parsed = is_chosen
                .then(|| Parsed::new(text.to_owned()))
                .filter(|it| errors(it).is_empty())?;
            let why = self.shader(&Arc::new(parsed)).err()?;
            Some(format!("{}, shader {index}: {why}", path.display()))
        };
        (0..file.shader_count()).filter_map(failure).collect()
    }

    /// Few real shaders have anything to fold, legalise or unpack, so the other rewrites also make
    /// some.
    fn shader(&self, original: &Arc<Parsed>) -> Result<(), String> {
        use Rewrite::{
            Fold16BitTexImage, ForceMediumpIo, Legalize16BitSamplers, MediumpIo,
            Unpack16BitVaryings,
        };
        self.shaders.fetch_add(1, Relaxed);
        let results = Rewrite::all().map(|rewrite| self.checked(original, rewrite, false));
        let forced = results.collect::<Result<Vec<_>, _>>()?.swap_remove(ForceMediumpIo as usize);
        let lowered = self.checked(&forced, MediumpIo, false)?;
        if Arc::ptr_eq(&lowered, &forced) {
            return Ok(());
        }
        self.checked(
            &self.checked(&lowered, Fold16BitTexImage, false)?,
            Legalize16BitSamplers,
            false,
        )?;
        let packed = self.checked(&forced, MediumpIo, true)?;
        let unpacked = self.checked(&packed, Unpack16BitVaryings, false)?;
        if Arc::ptr_eq(&unpacked, &packed) {
            return Ok(());
        }
        let never_packed = rewritten(&lowered, Unpack16BitVaryings, false)?.unwrap_or(lowered);
        self.compare(&never_packed, &unpacked, Unpack16BitVaryings)
    }

    /// The shader after the rewrite, which is `before` itself if nothing applies.
    fn checked(
        &self,
        before: &Arc<Parsed>,
        rewrite: Rewrite,
        pack: bool,
    ) -> Result<Arc<Parsed>, String> {
        let Some(after) = rewritten(before, rewrite, pack)? else { return Ok(before.clone()) };
        let fail = |why: &str| Err(format!("{}: {why}", rewrite.name()));
        self.tallies[rewrite as usize].changed.fetch_add(1, Relaxed);
        if surroundings(before) != surroundings(&after) {
            return fail("the text around the shader changed");
        }
        if rewritten(&after, rewrite, pack)?.is_some() {
            return fail("a second run changes it again");
        }
        match rewrite {
            Rewrite::MediumpIo | Rewrite::Unpack16BitVaryings => {}
            Rewrite::Modernize if !is_modern(&after.shader) => return fail("old syntax is left"),
            // The interpreter makes up inputs from the location as it is printed.
            Rewrite::Modernize => {
                let mut named = Draft::new(before);
                named.step(respell::locations).unwrap();
                self.compare(&named.parsed(), &after, rewrite)?;
            }
            _ => self.compare(before, &after, rewrite)?,
        }
        Ok(after)
    }

    fn compare(&self, before: &Parsed, after: &Parsed, rewrite: Rewrite) -> Result<(), String> {
        for seed in SEEDS {
            let Ok(expected) = results(&before.shader, seed) else { return Ok(()) };
            if results(&after.shader, seed).ok() != Some(expected) {
                return Err(format!("{}: the results differ with seed {seed}", rewrite.name()));
            }
        }
        self.tallies[rewrite as usize].compared.fetch_add(1, Relaxed);
        Ok(())
    }
}

/// `None` if nothing applies. Sources are legalised for a target without 16 bits, which only widens
/// them.
fn rewritten(
    before: &Arc<Parsed>,
    rewrite: Rewrite,
    pack: bool,
) -> Result<Option<Arc<Parsed>>, String> {
    let options = RewriteOptions { pack, ..Default::default() };
    let target = if rewrite == Rewrite::Legalize16BitSamplers { "gfx803" } else { "gfx1030" };
    let refused = |refusal| format!("{}: {refusal}", rewrite.name());
    let mut draft = run(before, rewrite, &options, target.parse().unwrap()).map_err(refused)?;
    let edits = draft.edits(0);
    if edits.is_empty() {
        return Ok(None);
    }
    draft.validate().map_err(refused)?;
    assert_eq!(diagnostics::apply(&before.text, &edits), draft.text());
    Ok(Some(draft.parsed()))
}

/// What comes before the first line of NIR, and after the last.
fn surroundings(parsed: &Parsed) -> (&str, &str) {
    let extent = parsed.extent();
    let (first, last) = (parsed.line_around(extent.start), parsed.line_around(extent.end));
    (&parsed.text[..first.start as usize], &parsed.text[last.end as usize..])
}

fn is_modern(shader: &Shader) -> bool {
    let dialect = shader.dialect;
    let is_saturated =
        |instr: &Instr| matches!(instr.kind, InstrKind::Alu(alu) if alu.saturate.is_some());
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
    Ok(format!("{:?}", invocation(shader, seed)?))
}
