//! NIR to machine code, register pressure and a map back to the NIR.

mod amd;
