//! Everything after register allocation: waits, hazards, hints for the hardware, and the binary.

mod assemble;
mod branches;
mod clauses;
mod code;
#[cfg(test)]
mod corpus_tests;
mod counters;
mod delays;
mod depctr;
mod flow;
mod hazards;
mod loops;
mod regs;
mod schedule;
#[cfg(test)]
mod tests;
mod waits;

use nir::Error;

pub(crate) use assemble::Assembled;
pub(crate) use code::{Code, CodeBlock, Mark, Pending, Placed};

pub(crate) fn finish(mut code: Code) -> Result<Assembled, Error> {
    branches::drop_jumps_to_next(&mut code);
    schedule::schedule(&mut code);
    insert_waits_and_hints(&mut code);

    assemble::assemble(code)
}

/// No instruction moves after this, since each of these counts instructions.
fn insert_waits_and_hints(code: &mut Code) {
    waits::insert(code);
    hazards::mitigate(code);
    delays::insert(code);
    clauses::form(code);
    delays::merge(code);
}
