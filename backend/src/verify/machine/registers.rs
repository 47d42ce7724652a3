//! The registers in which a driver's code finds its arguments.

use std::collections::BTreeSet;

use amd::abi::Input;
use amd_isa::{Arg, Program, Reg};
use ir_syntax::ir::Stage;
use ir_syntax::log::{AcoListing, AcoOperand, AcoPlace};
use nir::interpreter::Prepared;
use nir::interpreter::amd::{Argument, ArgumentId};

use crate::Error;

pub(super) const HOW_TO_GET_IR: &str = "add `ir` to RADV_DEBUG for a log that has it";

type Inputs = Vec<(Input, Arg)>;

/// Also says whether they are inferred from the code, for want of ACO's IR.
pub(super) fn of_arguments(
    form: &Prepared,
    listings: &[AcoListing],
    program: &Program,
) -> Result<(Inputs, bool), Error> {
    let arguments = Argument::all(form);
    let inputs = arguments.iter().filter_map(|it| match it.id {
        ArgumentId::Scalar(index) => Some((Input::ScalarArg(index), it.dwords())),
        ArgumentId::Vector(index) => Some((Input::VectorArg(index), it.dwords())),
        ArgumentId::Trap(_) => None,
    });
    let inputs: Vec<_> = inputs.collect();
    let has_registers = |listing: &&AcoListing| {
        listing.instructions.first().is_some_and(|start| {
            start.opcode == "p_startpgm" && start.definitions.iter().all(|it| it.register.is_some())
        })
    };
    match listings.iter().find(has_registers) {
        Some(listing) => {
            let misfit = || Error::new("the arguments in ACO's IR do not fit those of the NIR");
            Ok((named(form.stage, &inputs, listing).ok_or_else(misfit)?, false))
        }
        None => {
            let unsettled =
                format!("only ACO's IR says which registers hold the arguments; {HOW_TO_GET_IR}");
            Ok((inferred(&inputs, program).ok_or(Error::new(unsettled))?, true))
        }
    }
}

fn registers(operand: &AcoOperand) -> Option<Arg> {
    let (file, range): (fn(u16) -> Reg, _) = match &operand.register.as_ref()?.place {
        AcoPlace::Sgprs(range) => (Reg::sgpr, range),
        AcoPlace::Vgprs(range) => (Reg::vgpr, range),
        _ => return None,
    };
    let is_in_range = range.end <= 256 && range.len() <= 4;
    is_in_range.then(|| Arg::reg(file(range.start as u16), range.len() as u8))
}

/// One operand for each argument. ACO defines a scalar one that is not aligned word by word, and
/// numbers the whole after its words.
fn whole(inputs: &[(Input, usize)], mut definitions: &[AcoOperand]) -> Option<Vec<Arg>> {
    let mut all = Vec::new();
    while let [first, ..] = definitions {
        let (start, input) = (registers(first)?, Input::ScalarArg(all.len() as u32));
        let loaded = inputs.iter().find(|it| it.0 == input).filter(|_| start.dwords() == 1);
        let (parts, rest) = definitions.split_at_checked(loaded.map_or(1, |it| it.1))?;
        let number = |it: Option<&AcoOperand>| Some(it?.temporary?.number);
        let is_unloaded_whole = parts.len() == 1
            && start.dwords() == 1
            && number(rest.first())
                .is_some_and(|next| Some(next.wrapping_sub(2)) == number(Some(first)));
        if is_unloaded_whole {
            return None;
        }
        all.push(if parts.len() == 1 {
            start
        } else {
            Arg::reg(start.first()?, parts.len() as u8)
        });
        definitions = rest;
    }
    Some(all)
}

/// `p_startpgm` defines the arguments in the order of their indices. It leaves out the inputs of a
/// fragment that are switched off, so there the ones that the IR uses stand for those that NIR loads.
fn named(stage: Stage, inputs: &[(Input, usize)], listing: &AcoListing) -> Option<Inputs> {
    let (start, rest) = listing.instructions.split_first()?;
    let operands = rest.iter().flat_map(|instruction| &instruction.operands);
    let used: BTreeSet<_> = operands.filter_map(|it| Some(it.temporary?.number)).collect();
    let is_used = |it: &&AcoOperand| it.temporary.is_some_and(|it| used.contains(&it.number));
    let mut vectors =
        start.definitions.iter().filter(is_used).filter_map(registers).filter(|it| it.is_vgpr());
    let all = whole(inputs, &start.definitions)?;
    let place = |&(input, dwords): &(Input, usize)| {
        let (registers, is_vector) = match input {
            Input::VectorArg(_) if stage == Stage::Fragment => (vectors.next()?, true),
            Input::VectorArg(index) => (*all.get(index as usize)?, true),
            Input::ScalarArg(index) => (*all.get(index as usize)?, false),
            _ => return None,
        };
        let fits = registers.is_vgpr() == is_vector && usize::from(registers.dwords()) == dwords;
        fits.then_some((input, registers))
    };
    let mut placed: Inputs = inputs.iter().map(place).collect::<Option<_>>()?;
    if stage == Stage::Fragment && vectors.next().is_some() {
        return None;
    }
    // A compute shader's scratch memory starts at its first argument and its last scalar one.
    let mut scalars = start.definitions.iter().filter_map(registers).filter(|it| !it.is_vgpr());
    let ends = [
        (Input::ScratchDescriptor, scalars.next(), 2),
        (Input::ScratchOffset, scalars.next_back(), 1),
    ];
    for (input, registers, dwords) in ends {
        let is_spare = |it: &Arg| {
            it.dwords() == dwords
                && placed.iter().all(|taken| taken.1.regs().all(|reg| Some(reg) != it.first()))
        };
        placed.extend(
            registers.filter(is_spare).filter(|_| stage == Stage::Compute).map(|it| (input, it)),
        );
    }
    Some(placed)
}

/// Arguments are in ascending registers, and the code reads each before it writes it. A register
/// after the last scalar one is the hardware's own, such as the mask for interpolation.
fn inferred(inputs: &[(Input, usize)], program: &Program) -> Option<Inputs> {
    let (mut read_first, mut written) = (BTreeSet::new(), BTreeSet::new());
    let end = program.steps.iter().position(|step| step.inst.op == amd_isa::Op::s_code_end);
    for inst in program.steps[..end.unwrap_or(program.steps.len())].iter().map(|step| &step.inst) {
        let is_tied =
            |arg: &&Arg| inst.op == amd_isa::Op::v_writelane_b32 && inst.defs.contains(arg);
        let sources = inst.halves().flat_map(|half| &half.srcs).filter(|it| !is_tied(it));
        read_first.extend(sources.flat_map(|arg| arg.regs()).filter(|reg| !written.contains(reg)));
        written.extend(inst.writes(program.machine).iter().flat_map(|arg| arg.regs()));
    }
    let place = |&(input, dwords): &(Input, usize)| {
        let file = if matches!(input, Input::VectorArg(_)) {
            Reg::vgpr(0)..Reg::vgpr(256)
        } else {
            Reg::sgpr(0)..Reg::VCC
        };
        let registers = Arg::reg(*read_first.range(file).next()?, dwords.try_into().ok()?);
        read_first.retain(|reg| registers.regs().all(|taken| taken != *reg));
        Some((input, registers))
    };
    inputs.iter().map(place).collect()
}
