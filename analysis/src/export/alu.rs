//! ALU instructions and constants.

use ir_syntax::decode::FloatControls;
use ir_syntax::ir::{Alu, InstrId, InstrKind, ValueId};
use ir_syntax::ops::{AluFact, AluOp, BaseType};

use super::helpers::Helper;
use super::{Attempt, Writer, c, ensure_current, indices};
use crate::markdown::join;

impl Writer<'_> {
    pub(super) fn alu(&mut self, instr: InstrId, alu: &Alu) -> Attempt<()> {
        let (shader, op, info) = (self.shader, alu.op, alu.op.info());
        ensure_current(op, op.versions())?;
        let (operands, srcs) = (self.operands(instr)?, shader.srcs(instr));
        if operands.len() != info.inputs.len() {
            return Err(format!("today's `{op}` has other operands"));
        }
        let dest = &shader[shader.dest_value(instr).ok_or("it has no result")?];
        let read = srcs.iter().zip(info.inputs).map(|(src, input)| {
            let channels = if input.size == 0 { dest.components } else { input.size };
            Vec::from_iter((0..channels.into()).map(|channel| src.swizzle.get(channel)))
        });
        let read: Vec<_> = read.collect();
        let values = || srcs.iter().filter_map(|src| Some(&shader[src.value()?]));
        let is_unswizzled =
            values().zip(&read).all(|(it, read)| read.iter().copied().eq(0..it.components));
        // The builder's function leaves out a conversion to the same type and size.
        let is_idle = matches!(info.inputs, [only] if only.ty.bits == 0 && only.ty.base == info.output.base)
            && info.output.bits != 0
            && values().all(|it| it.bits == dest.bits);
        // Today's Mesa narrows with `u2u` alone, which gives the same bits.
        let narrows = info.only_widens && values().any(|it| it.bits > dest.bits);
        let name = if narrows { format!("u2u{}", dest.bits) } else { op.to_string() };
        let call = if is_unswizzled && !is_idle && !op.is(AluFact::Replicated) {
            format!("nir_{name}(b, {})", join(&operands, ", "))
        } else if let (AluOp::mov, [only]) = (op, &read[0][..]) {
            format!("nir_channel(b, {}, {only})", operands[0])
        } else {
            let sources = operands
                .iter()
                .zip(&read)
                .map(|(it, read)| format!("{{{it}, {{{}}}}}", join(read, ", ")));
            format!(
                "{}(nir_op_{name}, {}, {{{}}})",
                self.helper(Helper::Alu),
                self.size(instr)?,
                join(sources, ", ")
            )
        };
        let source_bits = values().next().map_or(0, |it| it.bits);
        let settings =
            self.alu_settings(instr, alu, FloatControls::sizes_in(op, dest.bits, source_bits))?;
        if settings.is_empty() {
            self.define(instr, &call);
            return Ok(());
        }
        self.line(format!("nir_def *v{} = {call};", dest.number));
        settings
            .iter()
            .for_each(|it| self.line(format!("nir_def_as_alu(v{})->{it};", dest.number)));
        Ok(())
    }

    /// Today's Mesa allows only the float controls that mean something to the opcode, and has per
    /// instruction what older headers ask of all floats of these `sizes`.
    fn alu_settings(&self, instr: InstrId, alu: &Alu, sizes: u8) -> Attempt<Vec<String>> {
        let (flags, allowed) = (alu.flags, alu.op.info().float_controls);
        let comment = self.line_of(instr).rsplit_once("// ").map_or("", |it| it.1);
        // The `!` of older dumps also kept NaNs, infinities and the sign of zero.
        let is_old_exact = flags.exact
            && !(allowed.exact && (comment.contains("exact") || comment.contains("no-")));
        let preserves_all =
            is_old_exact || self.float_controls.preserve_signed_zero_inf_nan & sizes != 0;
        let strictness =
            comment.split([',', ' ']).find(|word| word.starts_with("no-")).unwrap_or("exact");
        let words = [
            (flags.exact && allowed.exact, strictness),
            ((flags.preserve_signed_zero || preserves_all) && allowed.signed_zero, "sz"),
            ((flags.preserve_inf || preserves_all) && allowed.inf, "inf"),
            ((flags.preserve_nan || preserves_all) && allowed.nan, "nan"),
        ];
        let words =
            join(words.into_iter().filter_map(|(is_set, word)| is_set.then_some(word)), ",");
        let controls = (!words.is_empty()).then(|| indices::float_controls(&words)).transpose()?;
        let wraps = [
            (flags.no_signed_wrap, "no_signed_wrap"),
            (flags.no_unsigned_wrap, "no_unsigned_wrap"),
        ];
        let wraps = wraps.into_iter().filter(|it| it.0).map(|it| format!("{} = true", it.1));
        Ok(wraps.chain(controls.map(|it| format!("fp_math_ctrl = {it}"))).collect())
    }

    pub(super) fn constant(&mut self, instr: InstrId, numbers: &[u64]) -> Attempt<()> {
        let value = self.shader.dest_value(instr).ok_or("it has no result")?;
        let call = match (numbers, self.shader[value].bits) {
            (&[truth], 1) => format!("nir_imm_{}(b)", truth != 0),
            (&[bits], 32) => match f32::from_bits(bits as u32) {
                float if self.is_float(value) && (float.is_normal() || bits == 0) => {
                    format!("nir_imm_float(b, {float:?}f)")
                }
                _ if (-4096..0).contains(&(bits as i32)) => {
                    format!("nir_imm_int(b, {})", bits as i32)
                }
                _ => format!("nir_imm_int(b, {})", c::number(bits)),
            },
            (&[number], bits) => format!("nir_imm_intN_t(b, {}, {bits})", c::number(number)),
            (_, bits) => {
                let numbers = join(numbers.iter().map(|&it| c::number(it)), ", ");
                format!("{}({bits}, {{{numbers}}})", self.helper(Helper::Constant))
            }
        };
        self.define(instr, &call);
        Ok(())
    }

    /// Whether its first reader takes floats only, which decides how it is best read by people.
    fn is_float(&self, value: ValueId) -> bool {
        self.cx.uses(value).first().is_some_and(|user| match self.shader[user.instr].kind {
            InstrKind::Alu(alu) => {
                alu.op.info().inputs.iter().all(|it| it.ty.base == BaseType::Float)
            }
            _ => false,
        })
    }
}
