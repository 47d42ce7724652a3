//! Calls between the shaders of a ray tracing pipeline, and returns from them.

use std::collections::BTreeMap;

use amd_isa::Op;
use ir_syntax::ops::{IndexKind, Intrinsic};
use nir::{Callee, Indices, Instr, Param, Value};

use super::{Selected, Selector};
use crate::abi::Input;
use crate::convention::{Layout, RETURN_ADDRESS, STACK_POINTER};
use crate::mir::{Class, Opcode, Operand, Storage};

#[derive(Default)]
pub(super) struct Calls {
    /// What each call has left in the registers of its parameters.
    results: Vec<Vec<Operand>>,
    /// What the shader hands back, by parameter.
    returned: BTreeMap<usize, Operand>,
}

impl Selector<'_> {
    pub(super) fn linkage(
        &mut self,
        intrinsic: Intrinsic,
        indices: &Indices,
        instr: &Instr,
    ) -> Option<Selected> {
        let number = |kind| indices.number(kind).unwrap_or(0) as usize;
        let position = number(IndexKind::param_idx);
        Some(match intrinsic {
            Intrinsic::load_param => {
                let dest = instr.dest?;
                self.define_input(dest, Input::Param(position as u32), self.nir[dest].divergent);
                Ok(())
            }
            Intrinsic::load_call_return_address_amd => {
                let address = self.input(Input::ReturnAddress, Class::S2);
                self.define_whole(instr.dest?, address, false);
                Ok(())
            }
            Intrinsic::load_return_param_amd => {
                self.call_result(number(IndexKind::call_idx), position, instr.dest?)
            }
            Intrinsic::store_param_amd => self.hand_back(position, instr.srcs[0].value),
            Intrinsic::set_next_call_pc_amd => self
                .hand_back(Param::LANE_TARGET, instr.srcs[0].value)
                .and_then(|()| self.hand_back(Param::WAVE_TARGET, instr.srcs[1].value)),
            _ => return None,
        })
    }

    /// The offset of the frame in scratch memory, for a shader that shares that with others.
    pub(super) fn stack_pointer(&mut self) -> Option<Operand> {
        self.survey.has_stack.then(|| self.input(Input::StackPointer, Class::S1))
    }

    fn layout(&self, params: &[Param]) -> Selected<Layout> {
        if !self.gfx.has_flat_scratch_insts() {
            return Err("calls between shaders are supported from GFX9 on".into());
        }
        Layout::of(params, self.machine)
            .ok_or_else(|| "the parameters do not fit the registers".into())
    }

    /// A value in a form that can be copied to its parameter's registers.
    fn argument(&mut self, value: Value, param: &Param) -> Operand {
        match param {
            Param { bits: 1, .. } => self.mask_of(self.component(value, 0)),
            _ if self.held[value.index()].is_empty() => {
                Operand::undef(self.class_of(value, !param.is_uniform))
            }
            Param { is_uniform: true, .. } => {
                let whole = self.whole(value);
                self.uniform(whole)
            }
            _ => self.whole(value),
        }
    }

    pub(super) fn call(&mut self, callee: &Callee, instr: &Instr) -> Selected {
        let layout = self.layout(&callee.params);
        // Later calls keep their numbers if this one is refused.
        self.calls.results.push(Vec::new());
        let (mut operands, mut results) = (Vec::new(), Vec::new());
        for ((src, param), (reg, class)) in instr.srcs.iter().zip(&callee.params).zip(layout?.0) {
            operands.push(self.argument(src.value, param).fixed(reg));
            results.push(self.temp(class).fixed(reg));
        }
        operands.extend(self.stack_pointer().map(|pointer| pointer.fixed(STACK_POINTER)));
        let traits = &mut self.pseudo(Opcode::Call, &results, &operands).traits;
        (traits.effect, traits.storage) = (true, Storage::ALL);
        let unfixed = results.into_iter().map(|result| Operand::new(result.place));
        self.calls.results.last_mut().into_iter().for_each(|last| last.extend(unfixed.clone()));
        Ok(())
    }

    fn call_result(&mut self, call: usize, position: usize, dest: Value) -> Selected {
        let result = self.calls.results.get(call).and_then(|results| results.get(position));
        let result = *result.ok_or("no call above it has this result")?;
        if result.dwords() != self.class_of(dest, true).dwords {
            return Err("the value does not have the size of its parameter".into());
        }
        self.define_whole(dest, result, true);
        Ok(())
    }

    fn hand_back(&mut self, position: usize, value: Value) -> Selected {
        let param = self.nir.params.get(position).ok_or("the shader has no such parameter")?;
        let (reg, _) = self.layout(&self.nir.params)?.0[position];
        if (self.nir[value].bits, self.nir[value].components) != (param.bits, param.components) {
            return Err("the value does not have the size of its parameter".into());
        }
        if !self.is_at_top_level() {
            return Err("a parameter can be handed back only outside all control flow".into());
        }
        let operand = self.argument(value, param).fixed(reg);
        self.calls.returned.insert(position, operand);
        Ok(())
    }

    /// Goes on to the next shader if this one hands anything back, and else ends the wave.
    pub(super) fn leave_shader(&mut self) {
        let mut returned = std::mem::take(&mut self.calls.returned);
        let layout = self.layout(&self.nir.params).ok().filter(|_| !returned.is_empty());
        let Some(Layout(places)) = layout else {
            self.effect(Op::s_endpgm, &[]);
            return;
        };
        let address = self.input(Input::ReturnAddress, Class::S2);
        returned.entry(Param::WAVE_TARGET).or_insert(address.fixed(places[Param::WAVE_TARGET].0));
        let mut operands: Vec<_> = returned.into_values().collect();
        operands.push(address.fixed(RETURN_ADDRESS));
        operands.extend(self.stack_pointer().map(|pointer| pointer.fixed(STACK_POINTER)));
        self.pseudo(Opcode::Return, &[], &operands).traits.effect = true;
    }
}
