//! Finds sequences of instructions that the hardware does not run as written.
//!
//! Each hazard is a small automaton. An instruction raises a threat, which is followed along every
//! path until something ends it or an instruction runs into it.

mod facts;
mod gcn;
mod rdna;
mod rdna3;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;
use world::Error;

use super::program::Program;
use crate::{Machine, Reg};
use facts::{Facts, Regs};

struct Hazard {
    name: &'static str,
    affects: fn(Machine) -> bool,
    /// The registers that an instruction puts under threat.
    raise: fn(&Facts) -> Regs,
    advance: fn(&Facts, Threat) -> Next,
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

pub fn check(program: &Program) -> Result<(), Error> {
    let facts: Vec<_> =
        program.steps.iter().map(|step| Facts::new(step, program.machine)).collect();
    let reachable = reachable(program);
    let hazards = gcn::HAZARDS.iter().chain(rdna::HAZARDS).chain(rdna3::HAZARDS);
    for hazard in hazards.filter(|hazard| (hazard.affects)(program.machine)) {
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
                            let (name, start) = (hazard.name, program.steps[source].start);
                            return Err(program
                                .error_at(index, &format!("hazard with byte {start:#x}: {name}")));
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
