//! What a wave's input registers hold, and where RADV puts them.

use amd::abi::{Input, Table};
use amd_isa::emulator::Supplier;
use amd_isa::{Arg, Reg};
use world::memory::{DESCRIPTORS, SCRATCH, STORAGE};
use world::{Argument, Convention, Error, Position};

pub(super) fn suppliers(inputs: Vec<(Input, Arg)>) -> Vec<(Arg, Supplier<'static>)> {
    let supplier =
        |input| -> Supplier { Box::new(move |_, at, lane, offset| value(input, at, lane, offset)) };
    inputs.into_iter().map(|(input, registers)| (registers, supplier(input))).collect()
}

/// The words of an input, the first lowest.
pub(crate) fn value(
    input: Input,
    at: Position,
    lane: usize,
    scratch_offset: u64,
) -> Result<u128, Error> {
    let join =
        |words: &[u32]| words.iter().rev().fold(0, |all, &word| all << 32 | u128::from(word));
    Ok(match input {
        Input::ScratchDescriptor => {
            // Swizzled, without bounds, and indexed by lane in groups of 64 with elements of four
            // bytes.
            join(&[SCRATCH as u32, (SCRATCH >> 32) as u32 | 1 << 31, u32::MAX, 0x00e8_7000])
        }
        Input::ScratchOffset => scratch_offset.into(),
        Input::Table(Table::StorageBuffers | Table::UniformBuffers) => DESCRIPTORS.into(),
        Input::Table(Table::PushConstants) => STORAGE.into(),
        Input::ScalarArg(index) | Input::VectorArg(index) => join(&at.argument(index, lane)?),
        Input::NumWorkgroups => join(&[at.grid.groups, 1, 1]),
        Input::WorkgroupId(0) => at.workgroup.into(),
        Input::WorkgroupId(_) => 0,
        Input::LocalId(axis) => at.local_id(lane)[usize::from(axis) % 3].into(),
        Input::WaveInfo => at.wave_info().into(),
        _ => {
            return Err(Error::new(
                "the shader needs an input that a dispatch over one buffer does not have",
            ));
        }
    })
}

/// RADV passes the scratch base, then the scalar arguments in the order of their indices, then the
/// wave's scratch offset. The base is argument 0, and where that is something else, as in 26.2 from
/// GFX11, there is none.
pub(super) fn of_driver(convention: &Convention) -> Vec<(Input, Arg)> {
    let mut arguments = convention.arguments.clone();
    arguments.sort_by_key(|&(index, _)| index);
    let (vector, scalar): (Vec<_>, Vec<_>) =
        arguments.into_iter().partition(|&(_, kind)| kind == Argument::LocalId);
    let local_id = Arg::reg(Reg::vgpr(0), if convention.packs_local_id { 1 } else { 3 });
    let has_base = scalar.first().is_none_or(|&(index, _)| index > 0);
    let mut inputs =
        Vec::from_iter(has_base.then(|| (Input::ScratchDescriptor, Arg::reg(Reg::sgpr(0), 2))));
    let scalars =
        scalar.iter().map(|&(index, _)| Input::ScalarArg(index)).chain([Input::ScratchOffset]);
    inputs.extend(
        scalars
            .zip(2 * u16::from(has_base)..32)
            .map(|(input, number)| (input, Arg::reg(Reg::sgpr(number), 1))),
    );
    inputs.extend(vector.iter().map(|&(index, _)| (Input::VectorArg(index), local_id)));
    inputs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_argument_at_index_zero_takes_the_place_of_the_scratch_base() {
        let place = |index: u32| {
            let arguments = vec![(index, Argument::DescriptorSet)];
            let inputs = of_driver(&Convention { arguments, ..Convention::default() });
            inputs
                .into_iter()
                .find(|&(input, _)| input == Input::ScalarArg(index))
                .unwrap()
                .1
                .first()
        };
        assert_eq!([place(0), place(1)], [Some(Reg::sgpr(0)), Some(Reg::sgpr(2))]);
    }
}
