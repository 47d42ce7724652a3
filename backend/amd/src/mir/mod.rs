//! The machine IR: SSA over two control-flow graphs.
//!
//! The logical graph is the path of one lane, and VGPRs live along it. The linear graph is the path
//! of the wave, which runs both sides of a divergent branch, and SGPRs live along it. Neither has
//! critical edges.
//!
//! Blocks are in layout order, in which every edge but a loop's back edge goes forward and a loop
//! is contiguous. A logical block is in both graphs and never gains lanes. Only the other blocks,
//! which hold nothing but scalar code, bring lanes back into `exec`.
//!
//! The two graphs, the register classes and the pseudo instructions follow ACO's IR, which has the
//! graphs from Karrenberg and Hack, "Whole-Function Vectorization".

mod instr;
mod operand;
mod print;

use amd_isa::Machine;
use ir_syntax::cfg::Dominators;
use ir_syntax::ir::{Stage, ValueId};
use smallvec::SmallVec;

use super::abi::{Input, Interface};
use super::launch::Launch;

pub(crate) use instr::{Instr, Opcode, Storage, Test, Traits};
pub(crate) use operand::{Class, File, Operand, Place, Temp};

/// A position in [`Program::blocks`].
pub(crate) type BlockIndex = u32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    /// Phis come first, and a branch or `s_endpgm` last.
    pub(crate) instrs: Vec<Instr>,
    pub(crate) is_logical: bool,
    pub(crate) logical_preds: SmallVec<[BlockIndex; 2]>,
    pub(crate) logical_succs: SmallVec<[BlockIndex; 2]>,
    pub(crate) linear_preds: SmallVec<[BlockIndex; 2]>,
    pub(crate) linear_succs: SmallVec<[BlockIndex; 2]>,
    pub(crate) loop_depth: u16,
    /// For a loop's header, which heads it in both graphs: its last block. The first predecessor
    /// enters the loop.
    pub(crate) loop_end: Option<BlockIndex>,
}

impl Block {
    /// The predecessors in the graph along which `file` lives.
    pub(crate) fn preds(&self, file: File) -> &[BlockIndex] {
        match file {
            File::Sgpr => &self.linear_preds,
            File::Vgpr => &self.logical_preds,
        }
    }

    pub(crate) fn succs(&self, file: File) -> &[BlockIndex] {
        match file {
            File::Sgpr => &self.linear_succs,
            File::Vgpr => &self.logical_succs,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub(crate) machine: Machine,
    pub(crate) stage: Stage,
    pub(crate) blocks: Vec<Block>,
    /// The bodies of [`Opcode::Sequence`]: legal machine instructions without temporaries.
    pub(crate) sequences: Vec<Vec<Instr>>,
    /// The class of each temporary, by id.
    pub(crate) classes: Vec<Class>,
    /// What each definition of [`Opcode::Start`] holds.
    pub(crate) inputs: Vec<(Input, Temp)>,
    pub(crate) interface: Interface,
    /// How many VGPRs are set aside, above all others, for data that inactive lanes must keep or
    /// receive.
    pub(crate) whole_wave_vgprs: u8,
    /// They start no lower than this. As in ACO, that is the top of what the occupancy allows.
    pub(crate) whole_wave_base: u16,
    /// The most lanes that the shader's own workgroup can have.
    pub(crate) workgroup_size: u32,
    /// Known once selection is done.
    pub(crate) launch: Launch,
    /// Every wave starts with all its lanes active.
    pub(crate) starts_full: bool,
    pub(crate) shared_bytes: u32,
    /// What a shader that culls keeps in LDS for each vertex, or 0.
    pub(crate) culling_stride: u32,
    /// For each lane.
    pub(crate) scratch_bytes: u32,
    pub(crate) constant_data: Vec<u8>,
    /// Whether 32-bit denormals are kept, which rules out `v_mad_f32` and output modifiers.
    pub(crate) keeps_denormals: bool,
    /// Whether the wave starts in the mode that rounds 16 and 64-bit floats toward zero.
    pub(crate) rounds_halves_to_zero: bool,
    /// Where Mesa keeps source locations, ACO has a marker for each NIR instruction. Its schedulers
    /// count these like the rest, and so reach less far.
    pub(crate) has_markers: bool,
    /// The temporaries that hold each NIR value: the whole of it, its components, or both in that
    /// order.
    pub(crate) homes: Vec<(ValueId, Temp)>,
}

impl Program {
    /// A program without blocks, for one wave.
    pub(crate) fn new(machine: Machine, stage: Stage) -> Program {
        let (blocks, sequences, classes, inputs, constant_data, homes) = Default::default();
        let (whole_wave_vgprs, workgroup_size, shared_bytes, scratch_bytes) =
            (0, machine.wave.into(), 0, 0);
        Program {
            starts_full: false,
            machine,
            stage,
            blocks,
            sequences,
            classes,
            inputs,
            interface: Interface::default(),
            whole_wave_vgprs,
            workgroup_size,
            launch: Launch::single_wave(machine),
            shared_bytes,
            culling_stride: 0,
            scratch_bytes,
            constant_data,
            keeps_denormals: false,
            rounds_halves_to_zero: false,
            has_markers: false,
            whole_wave_base: 0,
            homes,
        }
    }

    pub(crate) fn input(&self, wanted: Input) -> Option<Temp> {
        self.inputs.iter().find(|&&(input, _)| input == wanted).map(|&(_, temp)| temp)
    }

    /// The scratch memory of a lane. Behind its own, a shader on a stack has room to save its
    /// whole-wave VGPRs twice.
    pub(crate) fn frame_bytes(&self) -> u32 {
        let saved = self.input(Input::StackPointer).map_or(0, |_| self.whole_wave_vgprs);
        self.scratch_bytes + 8 * u32::from(saved)
    }

    pub(crate) fn new_temp(&mut self, class: Class) -> Temp {
        self.classes.push(class);
        Temp { id: self.classes.len() as u32 - 1, class }
    }

    /// Of the graph along which `file` lives.
    pub(crate) fn dominators(&self, file: File) -> Dominators {
        let preds = |block: BlockIndex| self.blocks[block as usize].preds(file).iter().copied();
        Dominators::new(self.blocks.len(), preds)
    }

    pub(crate) fn instrs(&self) -> impl DoubleEndedIterator<Item = &Instr> {
        self.blocks.iter().flat_map(|block| &block.instrs)
    }

    pub(crate) fn instrs_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Instr> {
        self.blocks.iter_mut().flat_map(|block| &mut block.instrs)
    }
}

/// Puts each addition before the item at its position. The positions ascend.
pub(crate) fn insert_before<T>(items: Vec<T>, additions: Vec<(usize, T)>) -> Vec<T> {
    if additions.is_empty() {
        return items;
    }
    let mut merged = Vec::with_capacity(items.len() + additions.len());
    let (mut items, mut taken) = (items.into_iter(), 0);
    for (position, addition) in additions {
        merged.extend(items.by_ref().take(position - taken));
        merged.push(addition);
        taken = position;
    }
    merged.extend(items);
    merged
}
