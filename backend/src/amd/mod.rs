//! The back end for GCN and RDNA.

pub(crate) mod abi;
pub(crate) mod finish;
pub(crate) mod isa;
pub(crate) mod target;
