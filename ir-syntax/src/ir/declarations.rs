//! What a shader declares: its header, variables, types and registers.

use super::{FunctionId, Span, Symbol, TypeId};
use crate::ops::{AluType, SamplerDim};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    Vertex,
    TessControl,
    TessEval,
    Geometry,
    Fragment,
    Compute,
    Task,
    Mesh,
    RayGen,
    AnyHit,
    ClosestHit,
    Miss,
    Intersection,
    Callable,
    Kernel,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    pub stage: Option<Stage>,
    /// The `shader:` line.
    pub span: Option<Span>,
    pub workgroup_size: Option<[u32; 3]>,
    /// Set when the header fixes one size.
    pub subgroup_size: Option<u32>,
    pub shared_size: u32,
    pub scratch_size: u32,
    /// Every `name: value` line, known or not.
    pub fields: Vec<HeaderField>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeaderField {
    pub name: Symbol,
    pub value: Symbol,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    pub name: Symbol,
    /// As `deref_var` spells it, so `function_temp` or `shader_temp` where the declaration leaves
    /// it out.
    pub mode: Symbol,
    pub ty: TypeId,
    /// The other words before the type: `centroid`, `INTERP_MODE_FLAT`, `readonly`, `mediump`, an
    /// image format.
    pub qualifiers: Vec<Symbol>,
    /// As printed, without components: `VARYING_SLOT_VAR0`, `3`, `~0`.
    pub location: Option<Symbol>,
    pub first_component: u8,
    pub driver_location: Option<u32>,
    pub binding: Option<u32>,
    /// The bits of each scalar of the initializer, in the order printed. Empty for `null`, which is
    /// all zeros.
    pub initializer: Option<Vec<u64>>,
    pub function: Option<FunctionId>,
    pub span: Span,
    pub name_span: Span,
}

/// A GLSL type. Equal types share one [`TypeId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Type {
    pub name: Symbol,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// A scalar, a vector, or with several columns a matrix.
    Numeric { scalar: AluType, rows: u8, columns: u8 },
    /// The length is 0 for an unsized array.
    Array { element: TypeId, length: u32 },
    /// A sampler, texture or image.
    Resource { dim: Option<SamplerDim>, arrayed: bool, shadow: bool },
    /// A struct, an interface block or a name that we do not know; a dump does not list members.
    Opaque,
}

/// A `decl_reg` line of the dialects before 23.3, or a register that a fragment uses without one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Register {
    pub number: u32,
    /// 0 without a declaration.
    pub bits: u8,
    /// 0 without a declaration.
    pub components: u8,
    /// 0 unless the register is an array.
    pub array_length: u32,
    pub declared: bool,
    pub function: FunctionId,
    /// The name in the declaration, or in the first use.
    pub span: Span,
}
