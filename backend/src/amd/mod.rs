//! The back end for GCN and RDNA.

pub(crate) mod abi;
