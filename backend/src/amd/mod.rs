//! The back end for GCN and RDNA.
