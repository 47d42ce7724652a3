//! The back end for R600, R700, Evergreen and Cayman: groups of four or five slots in clauses, on
//! registers of four channels.

mod allocate;
mod assemble;
mod assumptions;
mod check;
mod chip;
mod figures;
mod interface;
mod isa;
mod mir;
mod report;
mod schedule;
mod select;
#[cfg(test)]
mod tests;
mod tidy;

use ir_syntax::ir::Shader;
use nir::Origin;

use self::allocate::Allocation;
use self::assumptions::unprinted_comparison;
use self::schedule::{Clause, Scheduled};

pub use chip::{Chip, Class};
pub use figures::R600Figures;
pub use select::lowering;

pub type Compiled = nir::Compiled<R600Figures>;
use nir::{Error, Unsupported};

/// How far scheduling may look ahead. Looking further fills the groups, and takes more registers.
const WINDOWS: [usize; 3] = [160, 48, 16];

pub fn compile(shader: &Shader, chip: Chip, poll: &dyn Fn()) -> Result<Compiled, Error> {
    let lowered = nir::lower(shader, &select::lowering(chip), poll)?;
    let mut selected = select::select(shader, &lowered, chip);
    tidy::tidy(&mut selected.program);
    let (code, allocation) = best_schedule(&selected.program, chip.class, poll)?;
    let assembled = assemble::assemble(&code, &allocation, chip, lowered.stage);
    let steps = isa::decode(chip.class, &assembled.words)
        .map_err(|why| Error::new(format!("internal error: {why}")))?;

    let mut reasons = [&selected.unsupported[..], &assembled.unsupported[..]].concat();
    if allocation.count > isa::sel::CLAUSE_TEMPS {
        reasons.push((
            Origin::NONE,
            format!("the shader needs more than {} registers", isa::sel::CLAUSE_TEMPS),
        ));
    } else if let Some((address, problem)) = check::problems(chip.class, &steps).first() {
        let origin = assembled.origins.get(address).copied().unwrap_or_default();
        return Err(Error::at(origin, format!("internal error at dword {address}: {problem}")));
    }
    reasons.sort();
    reasons.dedup();
    let unsupported: Vec<_> = reasons
        .into_iter()
        .map(|(origin, reason)| Unsupported { instr: origin.instr(), reason })
        .collect();
    let instructions = report::instructions(chip.class, &steps, &assembled);
    Ok(Compiled {
        wave: chip.wave,
        stage: lowered.stage,
        figures: report::figures(chip.class, &steps, &assembled, &allocation),
        lines: report::lines(
            shader,
            &selected,
            (&code.storage, &allocation),
            &instructions,
            &unsupported,
        ),
        values: report::values(shader, &selected, &code.storage, &allocation),
        peak: report::peak(shader, &selected, &code.storage, &allocation),
        assembly: report::assembly(&instructions),
        binary: assembled.words.iter().flat_map(|word| word.to_le_bytes()).collect(),
        instructions,
        unsupported,
        assumed: nir::assumed(&lowered, |it| unprinted_comparison(shader, &lowered, it)),
    })
}

fn best_schedule(
    program: &mir::Program,
    class: Class,
    poll: &dyn Fn(),
) -> Result<(Scheduled, Allocation), Error> {
    let attempt = |window: usize| {
        let code = schedule::schedule(program, class, window, poll)?;
        let allocation = allocate::allocate(&code, program.input_registers);
        Ok::<_, Error>((code, allocation))
    };
    let longest = program.blocks.iter().map(|block| block.tasks.len()).max().unwrap_or(0);
    let mut best = attempt(WINDOWS[0])?;
    for &window in WINDOWS[1..].iter().filter(|&&window| window < longest) {
        best = std::cmp::min_by_key(best, attempt(window)?, cost);
    }
    Ok(best)
}

/// One group in a hundred is worth two registers in a hundred.
fn cost((code, allocation): &(Scheduled, Allocation)) -> (bool, u64) {
    let groups = code
        .clauses
        .iter()
        .map(|clause| if let Clause::Alu(alu) = clause { alu.groups.len() as u64 } else { 0 });
    (
        allocation.count > isa::sel::CLAUSE_TEMPS,
        groups.sum::<u64>().pow(2) * u64::from(allocation.count),
    )
}
