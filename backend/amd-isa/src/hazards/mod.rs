//! Finds sequences of instructions that the hardware does not run as written.
//!
//! Each hazard is a small automaton. An instruction raises a threat, which is followed along every
//! path until something cures it or an instruction triggers it.
//!
//! The hazards and their names are those of ACO's `README-ISA.md` and `aco_insert_NOPs.cpp`, and of
//! LLVM's `GCNHazardRecognizer`. The checker shares the instruction tables with the compiler, but
//! states for itself what each hazard is and which generations have it.
//!
//! It does not check SoftClauseHazards, NSAClauseBug, WMMAHazards or RequiredExportPriority.

mod cdna;
mod facts;
mod gcn;
mod rdna1;
mod rdna3;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;
use world::Error;

use super::program::Program;
use crate::{Gfx, Reg};
use facts::{Facts, Regs};

struct Hazard {
    name: &'static str,
    /// Its trigger and its cure, for the message.
    rule: &'static str,
    generations: RangeInclusive<Gfx>,
    /// The registers that an instruction puts under threat.
    raise: fn(&Facts) -> Regs,
    advance: fn(&Facts, Threat) -> Next,
}

impl Hazard {
    fn error(&self, program: &Program, source: usize, trigger: usize) -> Error {
        let (Hazard { name, rule, .. }, start) = (self, program.steps[source].start);
        program.error_at(trigger, &format!("hazard with byte {start:#x}: {rule} ({name})"))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Threat {
    reg: Reg,
    /// A second register, for a hazard that takes two.
    other: Reg,
    stage: u8,
    age: u8,
}

impl Threat {
    /// Ends the threat once `by` more brings its age to `limit`.
    fn aged(self, by: impl Into<u8>, limit: u8) -> Next {
        let age = self.age + by.into();
        if age < limit { Next::Goes(Threat { age, ..self }) } else { Next::Over }
    }

    fn at_stage(self, stage: u8) -> Threat {
        Threat { stage, age: 0, ..self }
    }
}

enum Next {
    Over,
    Goes(Threat),
    Splits(Threat, Threat),
    Fires,
}

/// A threat that lasts until something cures it.
fn until(threat: Threat, is_triggered: bool, is_cured: bool) -> Next {
    match (is_triggered, is_cured) {
        (true, _) => Next::Fires,
        (_, true) => Next::Over,
        _ => Next::Goes(threat),
    }
}

pub fn check(program: &Program) -> Result<(), Error> {
    let facts: Vec<_> =
        program.steps.iter().map(|step| Facts::new(step, program.machine)).collect();
    let reachable = reachable(program);
    let hazards =
        [gcn::HAZARDS, cdna::HAZARDS, rdna1::HAZARDS, rdna3::HAZARDS].into_iter().flatten();
    for hazard in hazards.filter(|hazard| hazard.generations.contains(&program.machine.gfx())) {
        let mut seen = FxHashSet::default();
        for &source in &reachable {
            let raised = (hazard.raise)(&facts[source]).into_iter().map(|reg| Threat {
                reg,
                other: reg,
                stage: 0,
                age: 0,
            });
            let mut pending: Vec<_> = raised.map(|threat| (source, threat)).collect();
            while let Some((from, threat)) = pending.pop() {
                for index in program.successors(from).filter(|&index| seen.insert((index, threat)))
                {
                    match (hazard.advance)(&facts[index], threat) {
                        Next::Over => {}
                        Next::Goes(threat) => pending.push((index, threat)),
                        Next::Splits(first, second) => {
                            pending.extend([(index, first), (index, second)])
                        }
                        Next::Fires => {
                            return Err(hazard.error(program, source, index));
                        }
                    }
                }
            }
        }
    }
    Ok(())
}

fn reachable(program: &Program) -> Vec<usize> {
    let mut seen = vec![false; program.steps.len()];
    let mut pending: Vec<usize> = (0..seen.len().min(1)).collect();
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut seen[index], true) {
            pending.extend(program.successors(index));
        }
    }
    (0..seen.len()).filter(|&index| seen[index]).collect()
}
