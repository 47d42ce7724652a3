//! The totals of a compiled shader.

#[derive(Clone, Debug, PartialEq)]
pub struct R600Figures {
    pub alu_groups: u32,
    /// The slots of those groups that hold an instruction.
    pub used_slots: u32,
    pub slots_per_group: u32,
    /// Without the clause temporaries.
    pub gprs: u32,
    /// The entries of the control-flow stack.
    pub stack: u32,
    pub dwords: u32,
}
