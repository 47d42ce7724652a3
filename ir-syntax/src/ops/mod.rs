//! What Mesa 20.3 to 26.x know about each NIR operation: names, signatures and meanings.

mod alu;
mod derivative;
mod driver;
mod index;
mod intrinsic;
mod table;
#[cfg(test)]
mod tests;
mod texture;
mod types;
mod version;

pub use alu::{AluFact, AluInfo, AluInput, AluOp, InstrControls};
pub use derivative::{Axis, Derivative, Grain};
pub use driver::Driver;
pub use index::IndexKind;
pub use intrinsic::{
    BitSizes, Components, Dest, Divergence, Effect, Fact, ImageOp, Intrinsic, IntrinsicInfo,
    Memory, Naming, Source, Supply,
};
pub use texture::{SamplerDim, TexFact, TexOp, TexResult, TexSource, TexType, TexWidth};
pub use types::{AluType, BaseType};
pub use version::{Version, Versions};
