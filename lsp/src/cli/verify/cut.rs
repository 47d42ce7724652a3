//! `--cut`: both forms of a shader, with only what feeds the first value that differs.

use analysis::{Counterpart, PassLog, TargetChoice, Verdict, Verification};
use anyhow::{Context, Result};

use super::Side;

/// For the first comparison that differs. From a pass log it is a pass log again.
pub(super) fn first_difference(
    sides: [Side; 2],
    log: Option<&PassLog>,
    all: &[Verification],
    flags: TargetChoice,
) -> Result<Option<String>> {
    let differing = all.iter().find(|it| it.verdict == Verdict::Differs);
    let Some(comparison @ &Verification { before, after: Counterpart::Dump(after), .. }) =
        differing
    else {
        return Ok(None);
    };
    let mut text = format!("// {}\n", comparison.reason);
    if let Some(example) = &comparison.counterexample {
        text += &format!("// In invocation {}, with all inputs zero", example.invocation);
        text += if example.inputs.is_empty() { ".\n" } else { " but:\n" };
        text.extend(example.inputs.iter().map(|(name, value)| format!("//   {name} = {value}\n")));
    }
    for (at, dump) in [before, after].into_iter().enumerate() {
        let file = sides[at].file;
        let parting = comparison.counterexample.as_ref().and_then(|it| it.partings[at].as_ref());
        let whole = || {
            Some(
                file.extract(dump, flags)?
                    + "// No one line of this form differs, so it is whole.\n",
            )
        };
        let nir = parting.and_then(|it| file.needed_by_parting(it, flags)).or_else(whole);
        let nir = nir.context("there is no shader")?;
        // The name of a pass stands right above its dump, and the target holds for the whole file.
        let comments = nir.split_inclusive('\n').take_while(|line| line.starts_with("//"));
        let (target, nir) = nir.split_at(comments.map(str::len).sum());
        let title = log.map_or(["NIR before", "NIR after"][at], |log| &log.passes[dump].name);
        text += &format!("{}\n{title}\n{nir}", if at == 0 { target } else { "" });
    }
    Ok(Some(text))
}
