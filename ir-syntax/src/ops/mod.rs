//! What Mesa 20.3 to 26.x know about each NIR operation: names, signatures and meanings.

mod alu;
mod index;
mod intrinsic;
mod table;
#[cfg(test)]
mod tests;
mod texture;
mod types;
mod version;

pub use alu::{AluInfo, AluInput, AluOp};
pub use index::IndexKind;
pub use intrinsic::{BitSizes, Components, Dest, Divergence, Intrinsic, IntrinsicInfo, Source};
pub use texture::{SamplerDim, TexOp, TexSource};
pub use types::{AluType, BaseType};
pub use version::{Version, Versions};
