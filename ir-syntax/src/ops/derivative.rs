//! Screen-space derivatives, which were ALU opcodes until Mesa 24.2 and are intrinsics since.

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Derivative {
    pub axis: Axis,
    pub grain: Grain,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Axis {
    X,
    Y,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Grain {
    /// One answer for the whole quad.
    Coarse,
    /// Within the pixel's own row or column.
    Fine,
    /// The driver chooses.
    Either,
}
