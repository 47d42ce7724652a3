//! What a back end asks of lowering.

use ir_syntax::ops::{AluOp, BaseType, Intrinsic};

#[derive(Clone, Copy, Debug)]
pub struct Lowering {
    /// Whether selection takes an ALU instruction. Any other is expanded, or else reported.
    pub takes: fn(&Lowering, AluShape) -> bool,
    /// Whether selection takes an intrinsic that would otherwise become a more basic one.
    pub keeps: fn(Intrinsic) -> bool,
    /// Whether the shaders of a ray tracing pipeline can call each other.
    pub calls: bool,
    pub float16: bool,
    /// Two 16-bit lanes in one register.
    pub packed_16bit: bool,
    /// The integer dot products.
    pub dot_products: bool,
    /// Whether cube maps are addressed by face and position, and layers by whole numbers.
    pub texture_coordinates: bool,
    /// In bytes. A larger array with a varying index goes to scratch memory.
    pub largest_selected_array: u32,
    /// In bytes. A larger constant array with a varying index goes to the constant data.
    pub largest_selected_table: u32,
    /// In elements. A register array up to this long stays one, for relative addressing.
    pub longest_register_array: u32,
}

/// An ALU instruction on one channel, or on as many as its opcode fixes.
#[derive(Clone, Copy, Debug)]
pub struct AluShape {
    pub op: AluOp,
    /// Of the result.
    pub bits: u8,
    /// Of the first source.
    pub source_bits: u8,
    pub last_source_is_constant: bool,
}

impl AluShape {
    pub fn has_float16(self) -> bool {
        let info = self.op.info();
        (info.output.base, self.bits) == (BaseType::Float, 16)
            || (info.inputs[0].ty.base, self.source_bits) == (BaseType::Float, 16)
    }
}

impl Lowering {
    /// For a copy that no back end will take.
    pub(super) const NONE: Lowering = Lowering {
        takes: |_, _| true,
        keeps: |_| true,
        calls: false,
        float16: true,
        packed_16bit: false,
        dot_products: true,
        texture_coordinates: false,
        largest_selected_array: 0,
        largest_selected_table: 0,
        longest_register_array: 0,
    };

    /// Whether a vector stays together, because it fits one register.
    pub(super) fn packs(&self, bits: u8, components: u8) -> bool {
        matches!((bits, components), (8, ..=4)) && self.float16
            || (bits, components) == (16, 2) && self.packed_16bit
    }
}
