//! What a wave finds in its registers when it starts.
//!
//! A dump does not say which registers the driver chose, so the inputs that a shader uses are
//! packed from s0 and v0 upward in the order of [`Input`].

use ir_syntax::ops::Intrinsic;
pub use world::memory::Table;
pub(crate) use world::memory::{ATTRIBUTE_RING, BINDING_BYTES, SAMPLER_OFFSET};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Input {
    /// The swizzled buffer descriptor for scratch memory, before gfx9.
    ScratchDescriptor,
    /// The 64-bit address of the bindings of one kind of resource.
    Table(Table),
    /// `load_scalar_arg_amd` with this index.
    ScalarArg(u32),
    /// Three dwords.
    NumWorkgroups,
    WorkgroupId(u8),
    /// The wave count in bits 0-5; the wave's index in bits 6-11, from gfx10.3 on in bits 20-24.
    WaveInfo,
    /// What `m0` must hold for interpolation.
    PrimitiveMask,
    /// The wave's offset into scratch memory, before gfx9.
    ScratchOffset,
    /// `load_vector_arg_amd` with this index.
    VectorArg(u32),
    LocalId(u8),
    /// The two weights of a `load_barycentric_*`, and whether they are linear in screen space.
    Barycentric(Intrinsic, bool),
    /// Where the patch's data starts in its ring buffer.
    PatchOffset,
    /// Where the vertices of the input primitive start in LDS.
    PrimitiveOffset,
    /// A slot and first component that the vertex shader left in VGPRs for the control shader.
    Handover(u32, u8),
    /// One component of a system value that the hardware or the driver provides.
    SystemValue(Intrinsic, u8),
    /// The same, for one of several that the intrinsic's indices choose from, such as a clip plane.
    IndexedValue(Intrinsic, u32, u8),
    /// Which earlier wave overlaps this one's fragments, before GFX11.
    Overlap,
    /// A parameter of a shader that another calls.
    Param(u32),
    ReturnAddress,
    /// Where such a shader's part of scratch memory starts.
    StackPointer,
    /// A value that a fragment of a dump uses but does not define, or the input of a compiler test.
    Outside(u32),
}

/// How inputs and outputs are numbered for the fixed-function hardware.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// The attribute of each base of a fragment's inputs.
    pub attributes: Vec<(u32, u8)>,
    /// The export targets of a vertex's outputs, by location.
    pub exports: Vec<(u32, u8)>,
}
