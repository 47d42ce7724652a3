//! What Mesa 20.3 to 26.x know about each NIR operation: names, signatures and meanings.

mod alu;
mod index;
mod index_values;
mod intrinsic;
mod io;
mod table;
#[cfg(test)]
mod tests;
mod texture;
mod types;
mod version;

pub use alu::{AluInfo, AluInput, AluOp, FloatControls};
pub use index::IndexKind;
pub use index_values::{AtomicClass, Flags, is_image_format, is_uninterpolated};
pub use intrinsic::{
    BitSizes, Components, Dest, Divergence, Fact, Intrinsic, IntrinsicInfo, Source,
};
pub use io::{IoFlag, IoSemantics, Receiver, captured_components};
pub use texture::{SamplerDim, TexOp, TexResult, TexSource, TexType, TexWidth};
pub use types::{AluType, BaseType};
pub use version::{Version, Versions};
