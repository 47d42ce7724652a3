//! Comparisons as JSON.

use analysis::{Counterpart, PassLog, Verification};
use anyhow::Result;
use serde::Serialize;

use super::Side;
use crate::json;

#[derive(Serialize)]
struct Record<'a> {
    before: usize,
    after: serde_json::Value,
    verdict: &'static str,
    /// Where the two first differ: on the later side, if that has lines of NIR.
    line: Option<u32>,
    reason: &'a str,
    pass: Option<&'a str>,
    /// What could not be run.
    stopped_at: Option<u32>,
    unreached: Vec<u32>,
    counterexample: Option<Example<'a>>,
}

#[derive(Serialize)]
struct Example<'a> {
    invocation: u32,
    inputs: Vec<Input<'a>>,
    output: &'a str,
    before: ExampleSide<'a>,
    after: ExampleSide<'a>,
    /// Where machine code parts from the NIR.
    instruction: Option<Instruction<'a>>,
}

#[derive(Serialize)]
struct Instruction<'a> {
    text: &'a str,
    offset: usize,
    log_line: Option<u32>,
    value: &'a str,
}

#[derive(Serialize)]
struct Input<'a> {
    name: &'a str,
    value: &'a str,
}

#[derive(Serialize)]
struct ExampleSide<'a> {
    output: &'a str,
    /// Where the two first differ, and what that line gives.
    line: Option<u32>,
    value: Option<&'a str>,
}

pub(super) fn lines(
    sides: [Side; 2],
    log: Option<&PassLog>,
    all: &[Verification],
) -> Result<String> {
    all.iter().map(|comparison| json::line(&record(sides, log, comparison))).collect()
}

fn record<'a>(
    sides: [Side; 2],
    log: Option<&'a PassLog>,
    comparison: &'a Verification,
) -> Record<'a> {
    let counterexample = comparison.counterexample.as_ref().map(|example| {
        let [before, after] = [0, 1].map(|side| {
            let parting = example.partings[side].as_ref();
            ExampleSide {
                output: &example.values[side],
                line: parting.map(|it| sides[side].line(it.span)),
                value: parting.map(|it| &*it.value),
            }
        });
        let inputs = example.inputs.iter().map(|(name, value)| Input { name, value }).collect();
        let instruction = example.instruction.as_ref().map(|it| Instruction {
            text: &it.text,
            offset: it.offset,
            log_line: it.span.map(|span| sides[1].line(span)),
            value: &it.value,
        });
        let (invocation, output) = (example.invocation, &example.output);
        Example { invocation, inputs, output, before, after, instruction }
    });
    let (after, pass) = match comparison.after {
        Counterpart::Dump(index) => (index.into(), log.map(|log| &*log.passes[index].name)),
        Counterpart::Driver => ("driver".into(), None),
        Counterpart::Ours => ("ours".into(), None),
    };
    let stopped_at = |side: usize| Some(sides[side].line(comparison.stopped_at[side]?));
    Record {
        before: comparison.before,
        after,
        verdict: comparison.verdict.name(),
        line: counterexample.as_ref().and_then(|it| it.after.line.or(it.before.line)),
        reason: &comparison.reason,
        pass,
        stopped_at: stopped_at(0).or_else(|| stopped_at(1)),
        unreached: comparison.unreached.iter().map(|&span| sides[1].line(span)).collect(),
        counterexample,
    }
}
