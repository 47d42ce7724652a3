//! The columns that only some intrinsics fill, and how to read them.

use super::Intrinsic;
use crate::decode::AtomicOp;
use crate::ir::Stage;
use crate::ops::table::cell;
use crate::ops::{Axis, BaseType, Derivative, Driver, Grain};

/// Something that holds for some intrinsics, beyond their signature.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Fact {
    /// It reads this memory. The roles of its sources say how the address is made up.
    Load(Memory),
    Store(Memory),
    Atomic(Memory),
    /// The operation of an atomic that has no `atomic_op` index.
    Applies(AtomicOp),
    /// It does this to an image.
    Image(ImageOp),
    /// How it names its image or its variable.
    By(Naming),
    /// What this operation on an image or a counter becomes when an index replaces its deref.
    Lowered(Intrinsic),
    /// Later releases write it as this one, with what it [`Fact::Applies`] in `atomic_op`.
    Now(Intrinsic),
    /// It gives a value of this type that the hardware or the driver provides. Only barycentrics
    /// have a source.
    SystemValue(BaseType),
    /// How a system value gets into its register under AMD's drivers.
    Supplied(Supply),
    /// A shader that has it and names no stage is taken to be of this one.
    Suggests(Stage),
    Derivative(Axis, Grain),
    /// It reads its sources in the other invocations of the quad.
    ReadsQuad,
    /// It moves or combines its sources across the subgroup.
    CrossLane,
    /// It orders memory accesses or makes invocations wait, and has no source.
    Barrier,
    /// It hands a shader's results to fixed-function hardware.
    Export,
    /// It stands for an input or a use in a test of a compiler.
    UnitTest,
    /// It belongs to this driver, whatever its file says.
    Of(Driver),
    /// It must state its alignment.
    Aligned,
    /// What it loads or stores has 8 bits or more.
    WholeBytes,
    /// Its `src_type` has the bit size of the stored value.
    TypedStore,
    /// It gives the barycentrics for its `interp_mode`.
    Barycentrics,
    /// A load that transposes a matrix across lanes.
    Transposing,
    /// Its `base` goes into an instruction field of this many bits.
    BaseBits(u8),
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Memory {
    Ubo,
    Ssbo,
    Global,
    Shared,
    Scratch,
    /// The shader's own constant data.
    Constant,
    PushConstant,
    KernelInput,
    /// The default uniform block.
    Uniform,
    TaskPayload,
    /// Whatever an AMD buffer descriptor points to.
    Buffer,
    /// An atomic counter.
    Counter,
    Image,
    /// Whatever a deref points to.
    Variable,
    Register,
    /// An input, read in every driver alike.
    Input,
    /// An output, read or written in every driver alike.
    Output,
    /// Any other place that is written. Reads of such places have no [`Fact::Load`].
    Special,
}

/// What an intrinsic does to its [`Memory`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Effect {
    Load,
    Store,
    Atomic,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum ImageOp {
    Load,
    SparseLoad,
    Store,
    /// Any atomic, those that compare included.
    Atomic,
    Size,
    Samples,
    Levels,
    SamplesIdentical,
    Descriptor,
    FragmentMask,
    Other,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Naming {
    Deref,
    /// The number of a binding.
    Index,
    /// A bindless handle or a descriptor.
    Handle,
    /// An offset into a descriptor heap.
    Heap,
}

/// How a system value that no other one yields gets into its register. What no register can hold
/// from the start, such as a ray's state or a pointer to a stack, has none.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Supply {
    /// The wave starts with it under any driver.
    AtLaunch,
    /// A driver has instructions of its own to fetch or unpack it.
    ByDriver,
}

impl Intrinsic {
    pub fn is(self, fact: Fact) -> bool {
        self.facts().contains(&fact)
    }

    /// The memory that it loads, stores or changes atomically.
    pub fn memory(self) -> Option<Memory> {
        cell!(self, Fact::Load(memory) | Fact::Store(memory) | Fact::Atomic(memory) => memory)
    }

    pub fn effect(self) -> Option<Effect> {
        cell!(
            self,
            Fact::Load(_) => Effect::Load,
            Fact::Store(_) => Effect::Store,
            Fact::Atomic(_) => Effect::Atomic,
        )
    }

    /// See [`Fact::Applies`]. Incrementing or decrementing a counter has none.
    pub fn atomic_op(self) -> Option<AtomicOp> {
        cell!(self, Fact::Applies(op) => op)
    }

    pub fn image_op(self) -> Option<ImageOp> {
        cell!(self, Fact::Image(op) => op)
    }

    /// Given for every operation on an image, and for every one that takes a deref.
    pub fn naming(self) -> Option<Naming> {
        cell!(self, Fact::By(naming) => naming)
    }

    /// See [`Fact::Lowered`].
    pub fn lowered(self) -> Option<Intrinsic> {
        cell!(self, Fact::Lowered(intrinsic) => intrinsic)
    }

    /// See [`Fact::Now`].
    pub fn successor(self) -> Option<Intrinsic> {
        cell!(self, Fact::Now(intrinsic) => intrinsic)
    }

    /// The type of a [`Fact::SystemValue`].
    pub fn system_value(self) -> Option<BaseType> {
        cell!(self, Fact::SystemValue(ty) => ty)
    }

    pub fn supply(self) -> Option<Supply> {
        cell!(self, Fact::Supplied(supply) => supply)
    }

    /// See [`Fact::Suggests`].
    pub fn suggested_stage(self) -> Option<Stage> {
        cell!(self, Fact::Suggests(stage) => stage)
    }

    pub fn derivative(self) -> Option<Derivative> {
        cell!(self, Fact::Derivative(axis, grain) => Derivative { axis, grain })
    }
}
