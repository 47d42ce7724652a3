//! A program with real registers, as the register allocator hands it over.

use amd_isa::{Inst, Machine, Op};
use nir::Origin;

#[derive(Clone, Debug)]
pub(crate) struct Code {
    pub(crate) machine: Machine,
    /// In the order of the binary. A block that does not end in `s_branch` or `s_endpgm` runs into
    /// the next.
    pub(crate) blocks: Vec<CodeBlock>,
    pub(crate) constant_data: Vec<u8>,
    /// See [`Program::has_markers`](crate::mir::Program::has_markers).
    pub(crate) has_markers: bool,
}

/// Branches may stand anywhere in a block. The edges between blocks follow from them.
#[derive(Clone, Debug, Default)]
pub(crate) struct CodeBlock {
    pub(crate) insts: Vec<Placed>,
}

#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub(crate) inst: Inst,
    pub(crate) origin: Origin,
    /// The origin of the second half of a VOPD pair.
    pub(crate) dual_origin: Option<Origin>,
    pub(crate) mark: Mark,
}

/// What is left to fill in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mark {
    #[default]
    None,
    /// The index of the block that a branch goes to.
    Branch(usize),
    /// The literal of this `s_add_u32` is an offset into the constant data. The distance from the
    /// end of the last `s_getpc_b64` to the constant data is added to it.
    ConstantData,
    /// Not an instruction but a request to wait: see [`Placed::wait_for`].
    Wait(Pending),
    /// Likewise: see [`Placed::order_in_workgroup`].
    Order(Pending),
}

/// Kinds of memory access that may still be under way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Pending {
    /// LDS and GDS.
    pub(crate) lds: bool,
    /// Vector loads, samples and atomics that return.
    pub(crate) loads: bool,
    /// Vector stores and atomics that do not return.
    pub(crate) stores: bool,
    pub(crate) scalar_loads: bool,
    pub(crate) exports: bool,
}

impl Placed {
    pub(crate) fn new(inst: Inst, origin: Origin) -> Placed {
        Placed { inst, origin, dual_origin: None, mark: Mark::None }
    }

    pub(crate) fn branch(op: Op, block: usize, origin: Origin) -> Placed {
        Placed { mark: Mark::Branch(block), ..Placed::new(Inst::sopp(op, 0), origin) }
    }

    /// Waits until all earlier accesses of these kinds are done. It leaves no trace if none can be
    /// under way.
    pub(crate) fn wait_for(pending: Pending, origin: Origin) -> Placed {
        Placed { mark: Mark::Wait(pending), ..Placed::new(Inst::sopp(Op::s_waitcnt, 0), origin) }
    }

    /// Makes earlier accesses visible to the rest of the workgroup. Right before `s_barrier` that
    /// is cheaper than waiting, since a compute unit serves its waves' accesses in order.
    pub(crate) fn order_in_workgroup(pending: Pending, origin: Origin) -> Placed {
        Placed { mark: Mark::Order(pending), ..Placed::wait_for(pending, origin) }
    }

    pub(crate) fn target(&self) -> Option<usize> {
        match self.mark {
            Mark::Branch(block) => Some(block),
            _ => None,
        }
    }
}

impl CodeBlock {
    /// Empties the block, leaving room for a pass to put the instructions back with some more.
    pub(super) fn take(&mut self) -> Vec<Placed> {
        let room = Vec::with_capacity(self.room());
        std::mem::replace(&mut self.insts, room)
    }

    pub(super) fn room(&self) -> usize {
        self.insts.len() + self.insts.len() / 4
    }

    pub(crate) fn falls_through(&self) -> bool {
        !self.insts.last().is_some_and(|last| {
            matches!(last.inst.op, Op::s_branch | Op::s_endpgm | Op::s_setpc_b64)
        })
    }
}

impl Code {
    pub(crate) fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts).map(|placed| &placed.inst)
    }
}
