//! The totals of a compiled shader.

use ir_syntax::ir::{InstrId, ValueId};
use nir::Pressure;

#[derive(Clone, Debug, PartialEq)]
pub struct GcnFigures {
    /// The peak of live registers before scheduling.
    pub demand: Pressure,
    /// The registers that the hardware allocates to a wave.
    pub allocated: Pressure,
    pub spilled: Pressure,
    /// The demand above which values are spilled.
    pub room: Pressure,
    /// Empty for the driver's code, whose slots have no names.
    pub spills: Vec<Spill>,
    /// What the registers and LDS allow, as RADV counts it but in waves of the shader's own size.
    pub waves_per_simd: u32,
    /// How many of those make whole workgroups, and so can run.
    pub resident_waves: u32,
    /// What has to give way for another wave. Empty when the SIMD is full.
    pub limits: Vec<Limit>,
    /// The lanes of a workgroup. Where the text does not settle them, `waves_per_simd` is an upper
    /// bound.
    pub workgroup_lanes: Option<u32>,
    /// The LDS of a workgroup. The same holds where that is not settled.
    pub lds_bytes: Option<u32>,
    /// A workgroup spreads over two compute units.
    pub is_wgp_mode: bool,
    /// Pairs of a wave count that this shader can reach and the most VGPRs that allow it, from the
    /// most waves down.
    pub occupancy_steps: Vec<(u32, u32)>,
    /// The nearest of those with more resident waves.
    pub next_step: Option<(u32, u32)>,
}

/// A value on its way out of its registers or back, at one instruction for each register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spill {
    pub line: Option<InstrId>,
    pub value: Option<ValueId>,
    pub size: Pressure,
    pub is_reload: bool,
    pub is_in_loop: bool,
}

/// What keeps a SIMD from holding more waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Vgprs,
    Sgprs,
    Lds,
    /// There is room for more waves, but not for a whole workgroup, or no barrier is left for one.
    Workgroup,
}
