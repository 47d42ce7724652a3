//! The registers that a wave starts with, and the descriptors that they lead to.

use amd_isa::Reg;
use nir::{Origin, Value};

use super::Selector;
use super::emit::int;
use crate::abi::{BINDING_BYTES, Input};
use crate::convention::{Layout, RETURN_ADDRESS, STACK_POINTER};
use crate::mir::{Class, File, Instr, Opcode, Operand};

// Our own limits, which leave some registers of each file to compute in.
const MAX_INPUT_SGPRS: u16 = 80;
const MAX_INPUT_VGPRS: u16 = 224;

impl Selector<'_> {
    pub(super) fn input(&mut self, input: Input, class: Class) -> Operand {
        let program = &mut self.program;
        (*self.inputs.entry((input, class)).or_insert_with(|| program.new_temp(class))).into()
    }

    /// Defines a value as an input of its size.
    pub(super) fn define_input(&mut self, dest: Value, input: Input, by_lane: bool) {
        let whole = self.input(input, self.class_of(dest, by_lane));
        self.define_whole(dest, whole, by_lane);
    }

    pub(super) fn outside_value(&mut self, dest: Value) {
        self.define_input(dest, Input::Outside(dest.0), self.nir[dest].divergent);
    }

    /// Loads `dwords` of the binding `first + index` in a table, from `offset` within it.
    pub(super) fn binding(
        &mut self,
        table: Input,
        first: u32,
        index: Operand,
        offset: u32,
        dwords: u8,
    ) -> Operand {
        let table = self.input(table, Class::S2);
        let index = self.uniform(index);
        let position = self.scale(index, BINDING_BYTES);
        self.scalar_load(
            table,
            position,
            first.wrapping_mul(BINDING_BYTES).wrapping_add(offset),
            dwords,
        )
    }

    /// A descriptor that is given whole, or by the index of its binding.
    pub(super) fn descriptor(
        &mut self,
        resource: Value,
        table: Input,
        offset: u32,
        dwords: u8,
    ) -> Operand {
        let info = self.nir[resource];
        let given = u32::from(info.bits) * u32::from(info.components) / 32;
        if given < 4 {
            let index = self.scalar(resource.into());
            let index = self.dwords(index)[0];
            return self.binding(table, 0, index, offset, dwords);
        }
        let whole = self.whole_in_sgprs(resource);
        if whole.dwords() == dwords {
            return whole;
        }
        let mut pieces = self.dwords(whole);
        pieces.resize(dwords.into(), int(0));
        self.join_in(File::Sgpr, &pieces)
    }

    /// Gives each input its registers. As in RADV, s[0:1] is left to the scratch descriptor.
    pub(super) fn place_inputs(&mut self) {
        let has_scratch = self.inputs.keys().any(|&(input, _)| input == Input::ScratchDescriptor);
        let (mut sgprs, mut vgprs) = (if has_scratch { 0 } else { 2u16 }, 0);
        let layout = Layout::of(&self.nir.params, self.machine).filter(|_| self.survey.has_stack);
        if let Some(layout) = &layout {
            (sgprs, vgprs) = (layout.end(File::Sgpr), layout.end(File::Vgpr));
        }
        let by_convention = |input| match (input, &layout) {
            (Input::Param(position), Some(layout)) => Some(layout.0.get(position as usize)?.0),
            (Input::ReturnAddress, Some(_)) => Some(RETURN_ADDRESS),
            (Input::StackPointer, _) => Some(STACK_POINTER),
            _ => None,
        };
        let mut overflows = false;
        for (&(input, class), &temp) in &self.inputs {
            if let Some(reg) = by_convention(input) {
                self.program.blocks[0].instrs[0].defs.push(Operand::from(temp).fixed(reg));
                self.program.inputs.push((input, temp));
                continue;
            }
            let dwords = u16::from(class.dwords);
            let (next, limit, first) = match class.file {
                File::Sgpr => (&mut sgprs, MAX_INPUT_SGPRS, Reg::sgpr(0)),
                File::Vgpr => (&mut vgprs, MAX_INPUT_VGPRS, Reg::vgpr(0)),
            };
            *next = next.next_multiple_of(class.alignment(self.machine.chip));
            if *next + dwords > limit {
                overflows = true;
                self.prologue.push(Instr::new(Opcode::Opaque, &[temp.into()], &[], Origin::NONE));
                continue;
            }
            self.program.blocks[0].instrs[0]
                .defs
                .push(Operand::from(temp).fixed(first.offset(*next)));
            self.program.inputs.push((input, temp));
            *next += dwords;
        }
        if overflows {
            self.unsupported.push((
                Origin::NONE,
                "the shader has more inputs than a wave can start with".into(),
            ));
        }
        self.program.blocks[0].instrs.splice(1..1, self.prologue.drain(..));
    }
}
