//! Copies single instructions, without their registers and source modifiers.

use ir_syntax::ir::{self, Dest, InstrId, InstrKind, Operand, Role, UnknownClass};
use ir_syntax::ops::{AluInput, AluOp, BaseType, IndexKind, Intrinsic, Naming};
use world::mask;

use super::{Importer, Meaning, Refusal, Size};
use crate::builder::plain;
use crate::validate::alu_fits;
use crate::{Indices, Operation, Src, Srcs, Value, alu};

impl Importer<'_> {
    pub(super) fn instr(&mut self, id: InstrId) {
        if let Err(reason) = self.translate(id) {
            self.refuse(id, reason);
        }
    }

    fn translate(&mut self, id: InstrId) -> Result<(), Refusal> {
        let shader = self.shader;
        let (bits, components) = self.dest_size(id);
        let result = match &shader[id].kind {
            InstrKind::Alu(alu) => self.alu(id, alu)?,
            InstrKind::Const(run) => {
                let printed = shader[*run].iter().map(|&number| number & mask(bits));
                let numbers = printed.chain(std::iter::repeat(0)).take(components.into()).collect();
                self.b.define(Operation::Const(numbers), Srcs::new(), bits, components)
            }
            InstrKind::Undef => self.b.undef(bits, components),
            InstrKind::Intrinsic(intrinsic, indices) => {
                return self.intrinsic(id, *intrinsic, Indices::decode(shader, &shader[*indices]));
            }
            InstrKind::Tex(tex) => self.tex(id, tex)?,
            InstrKind::Deref(deref) => {
                let pointer = self.deref(id, deref)?;
                return self.define(id, Meaning::Pointer(pointer.into()));
            }
            InstrKind::Phi => self.phi(id),
            InstrKind::Unknown { name, class } => {
                let what = if *class == UnknownClass::Intrinsic { "intrinsic" } else { "opcode" };
                return Err(format!("`{}` is not a known {what}", &shader[*name]));
            }
            _ => return Err("the line could not be read".into()),
        };
        self.define(id, Meaning::Value(result))
    }

    /// Puts an opaque instruction in the place of one that cannot be compiled.
    pub(super) fn refuse(&mut self, id: InstrId, reason: Refusal) {
        self.b.origin = id.into();
        self.b.report(reason);
        let srcs = self
            .shader
            .srcs(id)
            .iter()
            .filter_map(|src| self.operand(src).ok())
            .map(Src::from)
            .collect();
        let instr = self.b.effect(Operation::Opaque, srcs);
        if self.shader[id].dest != Dest::None {
            let (bits, components) = self.dest_size(id);
            let value = self.b.program.add_dest(instr, bits, components);
            // The line has been reported, so a second reason would add nothing.
            self.define(id, Meaning::Value(value)).ok();
        }
    }

    /// For a register with a write mask, the components are those that are written.
    pub(super) fn dest_size(&self, id: InstrId) -> Size {
        match &self.shader[id].dest {
            Dest::Value(value) => self.outside.size(self.shader, *value),
            Dest::Register(dest) => {
                let (bits, components) = self.register_size(dest.register.id);
                (
                    bits,
                    dest.write_mask
                        .map_or(components, |(mask, _)| (mask.count_ones() as u8).max(1)),
                )
            }
            _ => (32, 1),
        }
    }

    /// Makes `meaning` the result of a line.
    pub(super) fn define(&mut self, id: InstrId, meaning: Meaning) -> Result<(), Refusal> {
        let (dest, value) = match (&self.shader[id].dest, meaning) {
            (dest, Meaning::Value(value)) => (dest, value),
            (Dest::Value(name), meaning) => {
                self.meanings[name.index()] = meaning;
                return Ok(());
            }
            _ => return Err("a deref cannot be kept in a register".into()),
        };
        match dest {
            Dest::Value(name) => self.bind(*name, value),
            Dest::Register(dest) => self.write_register(dest, value)?,
            _ => {}
        }
        if self.outside.may_be_used_outside(dest) && self.b.as_constant(value).is_none() {
            match dest {
                Dest::Value(_) => self.live_out.push(value),
                // A register may be written again.
                _ => _ = self.b.effect(Operation::Opaque, plain(&[value])),
            }
        }
        Ok(())
    }

    /// Uses the results that were left for the outside, from the `first` on, before any jump.
    pub(super) fn keep_live_out(&mut self, first: usize) {
        let jump = self.has_jumped().then(|| self.b.emitted.pop()).flatten();
        let origin = std::mem::take(&mut self.b.origin);
        for value in self.live_out.split_off(first) {
            self.b.effect(Operation::Opaque, plain(&[value]));
        }
        self.b.origin = origin;
        self.b.emitted.extend(jump);
    }

    pub(super) fn meaning(&mut self, src: &ir::Src) -> Result<Meaning, Refusal> {
        match src.value().map(|id| &self.meanings[id.index()]) {
            Some(pointer @ Meaning::Pointer(_)) => Ok(pointer.clone()),
            _ => self.operand(src).map(Meaning::Value),
        }
    }

    /// A whole source, before its swizzle and modifiers.
    pub(super) fn operand(&mut self, src: &ir::Src) -> Result<Value, Refusal> {
        match src.operand {
            Operand::Value(id) => self.value(id),
            Operand::Register(register) => self.read_register(register),
            Operand::Literal(number) => Ok(self.b.constant(number as u64, 32)),
            _ => Err("the line could not be read".into()),
        }
    }

    pub(super) fn nth_src(&self, id: InstrId, position: usize) -> Result<&'_ ir::Src, Refusal> {
        self.shader
            .srcs(id)
            .get(position)
            .ok_or_else(|| "the instruction has too few sources".into())
    }

    pub(super) fn nth_operand(&mut self, id: InstrId, position: usize) -> Result<Value, Refusal> {
        let src = *self.nth_src(id, position)?;
        self.operand(&src)
    }

    fn alu(&mut self, id: InstrId, alu: &ir::Alu) -> Result<Value, Refusal> {
        let (info, printed) = (alu.op.info(), self.shader.srcs(id));
        let (bits, written) = self.dest_size(id);
        let write_mask = match &self.shader[id].dest {
            Dest::Register(dest) if info.output_size != 0 => dest.write_mask.map(|(mask, _)| mask),
            _ => None,
        };
        let components = if write_mask.is_some() { info.output_size } else { written };
        let mut srcs = Srcs::new();
        for (src, input) in printed.iter().zip(info.inputs) {
            let src = &self.in_place(id, src, input);
            srcs.push(self.alu_src(
                src,
                input,
                if input.size == 0 { components } else { input.size },
            )?);
        }
        if printed.len() != info.inputs.len()
            || !alu_fits(self.b.program, alu.op, &srcs, (bits, components))
        {
            return Err(format!("the operands do not fit `{}`", alu.op));
        }
        let mut result = self.b.define(Operation::Alu(alu.op, alu.flags), srcs, bits, components);
        if let Some(mask) = write_mask {
            let kept = (0..16).filter(|&channel| mask >> channel & 1 != 0);
            let swizzle = kept.map(|channel| channel.min(components - 1)).collect();
            result = self.modify(AluOp::mov, Src { value: result, swizzle }, written)?;
        }
        if alu.saturate.is_some() {
            self.modify(AluOp::fsat, result.into(), written)
        } else {
            Ok(result)
        }
    }

    /// A source without a swizzle reads the channels that a register's write mask names, if it has
    /// them.
    fn in_place(&self, id: InstrId, src: &ir::Src, input: &AluInput) -> ir::Src {
        let mut src = *src;
        if let (Dest::Register(dest), 0, true) =
            (&self.shader[id].dest, input.size, src.swizzle.is_empty())
        {
            let available = match src.operand {
                Operand::Value(value) => self.outside.size(self.shader, value).1,
                Operand::Register(register) => self.register_size(register.id).1,
                _ => 1,
            };
            let mask = dest
                .write_mask
                .map(|(mask, _)| u32::from(mask))
                .filter(|mask| mask >> available == 0);
            src.swizzle = (0..16).filter(|channel| mask.unwrap_or(0) >> channel & 1 != 0).collect();
        }
        src
    }

    fn alu_src(
        &mut self,
        printed: &ir::Src,
        input: &AluInput,
        channels: u8,
    ) -> Result<Src, Refusal> {
        let value = self.operand(printed)?;
        let mut src = Src { value, swizzle: printed.swizzle };
        let is_int = input.ty.base == BaseType::Int;
        if printed.abs {
            src =
                self.modify(if is_int { AluOp::iabs } else { AluOp::fabs }, src, channels)?.into();
        }
        if printed.negate {
            src =
                self.modify(if is_int { AluOp::ineg } else { AluOp::fneg }, src, channels)?.into();
        }
        Ok(src)
    }

    /// Applies an opcode with one source to each of `channels`.
    pub(super) fn modify(&mut self, op: AluOp, src: Src, channels: u8) -> Result<Value, Refusal> {
        self.lowered = true;
        let bits = self.b.bits(src);
        if !alu_fits(self.b.program, op, &[src], (bits, channels)) {
            return Err("a modifier does not fit its operand".into());
        }
        Ok(self.b.define(
            Operation::Alu(op, self.b.flags),
            [src].into_iter().collect(),
            bits,
            channels,
        ))
    }

    fn phi(&mut self, id: InstrId) -> Value {
        let (bits, components) = self.dest_size(id);
        let is_shown = |src: &ir::Src| matches!(src.role, Role::Pred(pred) if pred.id.is_some());
        if !self.shader.srcs(id).iter().any(is_shown) {
            return self.argument((bits, components));
        }
        let value =
            self.b.define(Operation::Phi(Default::default()), Srcs::new(), bits, components);
        let phi = self.b.program[value].def;
        self.frame().phis.push((phi, id));
        value
    }

    pub(super) fn parallel_copy(&mut self, pairs: &[InstrId]) {
        let sources: Vec<_> = pairs.iter().map(|&id| self.copy_source(id)).collect();
        for (&id, source) in pairs.iter().zip(sources) {
            if let Err(reason) = source.and_then(|value| self.define(id, Meaning::Value(value))) {
                self.refuse(id, reason);
            }
        }
    }

    fn copy_source(&mut self, pair: InstrId) -> Result<Value, Refusal> {
        let value = self.nth_operand(pair, 0)?;
        self.modify(AluOp::mov, value.into(), self.b.components(value))
    }

    fn intrinsic(
        &mut self,
        id: InstrId,
        intrinsic: Intrinsic,
        mut indices: Indices,
    ) -> Result<(), Refusal> {
        use Intrinsic::*;
        let result = match intrinsic {
            load_param if self.frames.len() == 1 && !self.b.program.params.is_empty() => {
                let position = indices.number(IndexKind::param_idx).unwrap_or(0) as usize;
                self.receive(id, indices, position)?
            }
            load_param => {
                let position = indices.number(IndexKind::param_idx).unwrap_or(0) as usize;
                let passed = self.frame().params.get(position).cloned();
                let meaning =
                    passed.unwrap_or_else(|| Meaning::Value(self.argument(self.dest_size(id))));
                return self.define(id, meaning);
            }
            decl_reg => return self.declare_register(id, &indices),
            deref_texture_src => {
                let src = *self.nth_src(id, 0)?;
                let meaning = self.meaning(&src)?;
                return self.define(id, meaning);
            }
            load_reg | load_reg_indirect => Some(self.load_reg(id, &indices)?),
            store_reg | store_reg_indirect => return self.store_reg(id, &indices),
            load_deref
            | interp_deref_at_centroid
            | interp_deref_at_offset
            | interp_deref_at_sample
            | interp_deref_at_vertex => Some(self.load_deref(id, intrinsic, &indices)?),
            store_deref => return self.store_deref(id, &indices),
            copy_deref => return self.copy_deref(id, &indices),
            // Our own printer says so that the offset is in bytes already.
            load_uniform if indices.number(IndexKind::offset_shift) == Some(0) => {
                indices.numbers.retain(|(kind, _)| *kind != IndexKind::offset_shift);
                self.copy_intrinsic(id, intrinsic, indices, &[])?
            }
            load_uniform => {
                // The text counts in vec4s, and selection in bytes.
                let (slot, b) = (self.index_operand(id, 0)?, &mut self.b);
                let offset = alu!(b, (ishl slot 4)).value;
                (indices.base, indices.range) =
                    (indices.base.wrapping_mul(16), indices.range.saturating_mul(16));
                self.lowered = true;
                self.b.guess(
                    "the dump does not say what a uniform's offset counts: taken to be vec4s"
                        .into(),
                );
                self.copy_intrinsic(id, intrinsic, indices, &[offset])?
            }
            r#use | unit_test_output | unit_test_amd | unit_test_assert_eq => {
                if intrinsic == unit_test_assert_eq {
                    self.b.guess("the code does not check the assertion: taken to hold".into());
                }
                let srcs = self.shader.srcs(id).iter().map(|src| self.operand(src).map(Src::from));
                let srcs = srcs.collect::<Result<_, _>>()?;
                self.b.effect(Operation::Opaque, srcs);
                None
            }
            vulkan_resource_index => {
                let element = self.nth_operand(id, 0)?;
                if self.b.as_constant(element) != Some(0) {
                    self.b.assume(
                        "the elements of a binding are taken to be the bindings that follow it"
                            .into(),
                    );
                }
                self.copy_intrinsic(id, intrinsic, indices, &[])?
            }
            emit_vertex | emit_vertex_with_counter => {
                self.flush_outputs();
                self.copy_intrinsic(id, intrinsic, indices, &[])?
            }
            _ if self.takes_deref(id, intrinsic) => {
                self.resource_intrinsic(id, intrinsic, indices)?
            }
            _ => {
                self.locate(id, intrinsic, &mut indices)?;
                let is_store = intrinsic.info().indices.contains(&IndexKind::write_mask);
                if is_store && self.shader.intrinsic_index(id, IndexKind::write_mask).is_none() {
                    let value = self.nth_operand(id, 0)?;
                    indices.write_mask = mask(self.b.components(value)) as u16;
                }
                if intrinsic == export_amd
                    && self.shader.intrinsic_index(id, IndexKind::target).is_none()
                {
                    (indices.target, indices.enabled_channels) =
                        (indices.base as u32, indices.write_mask as u8);
                }
                self.copy_intrinsic(id, intrinsic, indices, &[])?
            }
        };
        result.map_or(Ok(()), |value| self.define(id, Meaning::Value(value)))
    }

    fn takes_deref(&self, id: InstrId, intrinsic: Intrinsic) -> bool {
        let first = self.shader.srcs(id).first().and_then(ir::Src::value);
        let is_pointer =
            first.is_some_and(|id| matches!(self.meanings[id.index()], Meaning::Pointer(_)));
        (is_pointer || self.outside.is_fragment()) && intrinsic.naming() == Some(Naming::Deref)
    }

    /// Emits an intrinsic with the line's sources, of which `head`, unless it is empty, replaces
    /// the first.
    pub(super) fn copy_intrinsic(
        &mut self,
        id: InstrId,
        intrinsic: Intrinsic,
        indices: Indices,
        head: &[Value],
    ) -> Result<Option<Value>, Refusal> {
        let mut srcs = plain(head);
        for src in self.shader.srcs(id).iter().skip(usize::from(!head.is_empty())) {
            srcs.push(self.operand(src)?.into());
        }
        let has_dest = self.shader[id].dest != Dest::None;
        let mut signatures = intrinsic.signatures().iter();
        if !signatures
            .any(|info| info.sources.len() == srcs.len() && info.dest.is_some() == has_dest)
        {
            return Err(format!("the operands do not fit `{intrinsic}`"));
        }
        let instr = self.b.effect(Operation::Intrinsic(intrinsic, Box::new(indices)), srcs);
        let (bits, components) = self.dest_size(id);
        Ok(has_dest.then(|| self.b.program.add_dest(instr, bits, components)))
    }
}
