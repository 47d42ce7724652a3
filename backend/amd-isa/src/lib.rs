//! The GCN and RDNA instruction sets: opcodes, operands, and instructions as bits and as text.
//!
//! Operands have the same order on every generation and in every form. `?` marks one that may be
//! [`Arg::Off`], brackets one that only some opcodes have.
//!
//! | Format | `defs` | `srcs` |
//! | --- | --- | --- |
//! | SALU | [result] | as in the syntax, [old value]; `fields.imm` for SOPK, SOPP and `s_sendmsg_rtn` |
//! | VALU | result, [carry out] | as in the syntax, [carry in, select mask, accumulator or old value] |
//! | VOPC | mask (`exec` for `v_cmpx` from GFX10) | a, b |
//! | `fmaak`, `fmamk`, `madak`, `madmk` | result | a, b, c of `a * b + c` |
//! | SMEM | result | base, soffset?; `fields.offset` in bytes |
//! | MUBUF, MTBUF | [result] | descriptor, vaddr?, soffset, [data] |
//! | MIMG | [result] | descriptor, sampler?, data?, then one address vector or several pieces |
//! | DS | [result] | address?, [data0], [data1] |
//! | FLAT, GLOBAL, SCRATCH | [result] | vaddr?, saddr?, [data] |
//! | EXP | | four of value? (two, then `Off`, when compressed) |
//! | VINTRP | result | coordinate (for `v_interp_mov_f32` the constant 0 = P10, 1 = P20, 2 = P0), [old value] |
//!
//! `scc`, `m0` and `exec` are operands only where the syntax shows them; [`Inst::reads`] and
//! [`Inst::writes`] add the rest. `ds_cmpst` keeps the hardware's order: the value to compare with
//! is data0 before GFX11 and data1 from then on.

#[cfg(test)]
extern crate self as amd_isa;

mod arg;
mod capabilities;
mod chip;
#[cfg(test)]
#[allow(dead_code, reason = "the compiler's tests read this file too")]
mod corpus;
mod decode;
pub mod emulator;
mod encode;
mod fields;
pub mod hazards;
mod immediate;
mod inst;
mod layout;
mod legal;
pub mod meaning;
pub mod name;
mod op;
mod pair;
mod print;
mod program;
#[cfg(test)]
mod samples;
mod shape;
#[cfg(test)]
mod sketch;
mod table;
#[cfg(test)]
mod tests;
mod timing;

pub use arg::{Arg, OperandType, Reg};
pub use capabilities::{MAX_ALLOCATED_SGPRS, max_nsa_operands, offset_range};
pub use chip::{Chip, Gfx, Machine};
pub use decode::{BitField, DecodeError, decode, fields_of};
pub use encode::Words;
pub use fields::{Cache, Dim, Dpp, Fields, Sdwa, Sel, Unused, buffer_format, export};
pub use immediate::{Depctr, Waitcnt};
pub use inst::{Form, Inst};
pub use op::{Format, Op, Rate, Unit};
pub use print::Syntax;
pub use program::{Program, Step};
