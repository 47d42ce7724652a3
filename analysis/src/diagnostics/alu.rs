//! ALU instructions: how many operands, their bit sizes, and their swizzles.

use ir_syntax::ir::{Dest, InstrId, Src};
use ir_syntax::ops::{AluInfo, AluInput, AluOp, BaseType};

use super::checker::{Checker, Verdict, counted};
use super::code::rules;
use super::edit::letters;
use super::instruction::wrong_count;
use super::sizes::{Size, agree, bit_sizes_text};
use super::{Diagnostic, Fix};

rules! {
    SWIZZLE = "swizzle", Error, "A swizzle reads the wrong components",
    "
    A swizzle has one letter for each component that the instruction reads, and each letter names a component
    that the value has. Without a swizzle, the whole value is read. Vectors of up to four components use `xyzw`;
    wider ones use `a` to `p`.
    ",
    wrong: "
        32x2 %2 = vec2 %0, %1
        32   %3 = fadd %2.x, %2.w
    ",
    mended: "
        32x2 %2 = vec2 %0, %1
        32   %3 = fadd %2.x, %2.y
    ";
}

const FLOAT_BITS: u8 = 16 | 32 | 64;

/// Passes if any signature that the opcode has had does.
pub(super) fn check(cx: &Checker, instr: InstrId, op: AluOp) -> Verdict {
    let [newest, older @ ..] = op.signatures() else { return Ok(()) };
    let fits = |info| Alu { cx, instr, op, info, srcs: cx.shader.srcs(instr) }.check();
    fits(newest).or_else(|fault| older.iter().any(|info| cx.passes(|| fits(info))).then_some(()).ok_or(fault))
}

struct Alu<'a, 'shader> {
    cx: &'a Checker<'shader>,
    instr: InstrId,
    op: AluOp,
    info: &'static AluInfo,
    srcs: &'a [Src],
}

impl Alu<'_, '_> {
    fn check(&self) -> Verdict {
        if self.srcs.len() != self.info.inputs.len() {
            return self.wrong_count().raise();
        }
        self.check_bits()?;
        self.check_widths()
    }

    fn operands(&self) -> impl Iterator<Item = (&Src, &'static AluInput)> + Clone {
        self.srcs.iter().zip(self.info.inputs)
    }

    fn wrong_count(&self) -> Diagnostic {
        let mut diagnostic =
            wrong_count(self.cx, self.instr, self.op.name(), self.info.inputs.len(), "operand");
        // The number in a name such as `vec3` may be the mistake.
        let stem = self.op.name().trim_end_matches(|c: char| c.is_ascii_digit());
        if let Some(fix) = self.rename(&format!("{stem}{}", self.srcs.len())) {
            diagnostic.fixes = vec![fix];
        }
        diagnostic
    }

    /// Offers another opcode, if there is one of that name and it makes the instruction valid.
    fn rename(&self, name: &str) -> Option<Fix> {
        let op = AluOp::from_name(name).filter(|&op| op != self.op && self.cx.assumed.get().is_none())?;
        let info = op.info();
        let is_sized_alike = info.output.bits == 0 || info.output.bits == self.cx.dest_size(self.instr).bits;
        let fits = is_sized_alike
            && info.inputs.len() == self.srcs.len()
            && Alu { op, info, ..*self }.check().is_ok();
        fits.then(|| Fix::new(format!("Use `{op}`"), [(self.cx.shader[self.instr].op_span, op.to_string())]))
    }

    fn check_bits(&self) -> Verdict {
        let (cx, op) = (self.cx, self.op);
        let mut shared = 0;
        for (src, input) in self.operands() {
            let bits = cx.size(src).bits;
            if input.ty.bits != 0 {
                if !agree(bits, input.ty.bits) {
                    let reason = format!("`{op}` takes {} here", counted(input.ty.bits, "bit"));
                    return self.wrong_bits(src, input, input.ty.bits, &reason).raise();
                }
            } else if shared == 0 {
                shared = bits;
            } else if !agree(bits, shared) {
                return self.mixed_bits();
            }
        }
        self.check_open_size(shared)?;
        self.check_result_bits(shared)
    }

    fn open_operands(&self) -> impl Iterator<Item = (&Src, &'static AluInput, u8)> + Clone {
        let sized = self.operands().map(|(src, input)| (src, input, self.cx.size(src).bits));
        sized.filter(|(_, input, bits)| input.ty.bits == 0 && *bits != 0)
    }

    /// Faults the operand that differs from the result or, failing that, from most of the others.
    #[cold]
    fn mixed_bits(&self) -> Verdict {
        let result = if self.info.output.bits == 0 { self.cx.dest_size(self.instr).bits } else { 0 };
        let support = |bits| self.open_operands().filter(|operand| operand.2 == bits).count();
        let rank = |&(_, _, bits): &(&Src, &AluInput, u8)| std::cmp::Reverse((bits == result, support(bits)));
        let Some((model, _, wanted)) = self.open_operands().min_by_key(rank) else { return Ok(()) };
        let Some((odd, input, _)) = self.open_operands().find(|operand| operand.2 != wanted) else {
            return Ok(());
        };
        let other = self.cx.slice(model.name_span);
        let reason = format!("`{other}` has {wanted}, and `{}` needs them equal", self.op);
        let note = (model.name_span, format!("this operand has {}", counted(wanted, "bit")));
        self.wrong_bits(odd, input, wanted, &reason).with_note([note]).raise()
    }

    #[cold]
    fn wrong_bits(&self, src: &Src, input: &AluInput, bits: u8, reason: &str) -> Diagnostic {
        // `mov`, `vec2` and `bcsel` say `uint` for "any type", so there the operand's own type decides.
        let base = Some(input.ty.base).filter(|&base| base != BaseType::Uint);
        let fix = self.cx.adapt(self.instr, src, Size::bits(bits), base);
        self.cx.operand_fault(src, Size::bits(bits), reason).with_fix(fix)
    }

    /// Some operands of open size cannot have every size.
    fn check_open_size(&self, shared: u8) -> Verdict {
        if matches!(shared, 0 | 32 | 64) {
            return Ok(());
        }
        let is_msb = matches!(self.op, AluOp::ufind_msb | AluOp::ufind_msb_rev) && self.cx.is_at_least(23, 1);
        let allowed = if is_msb { 32 | 64 } else { FLOAT_BITS };
        let mut limited =
            self.open_operands().filter(|(_, input, _)| is_msb || input.ty.base == BaseType::Float);
        let Some((src, input, _)) = limited.next().filter(|_| shared & allowed == 0) else { return Ok(()) };
        let result = self.cx.dest_size(self.instr).bits;
        let wanted = if self.info.output.bits == 0 && result & allowed != 0 { result } else { 32 };
        let reason = format!("`{}` takes {}", self.op, bit_sizes_text(allowed));
        self.wrong_bits(src, input, wanted, &reason).raise()
    }

    fn check_result_bits(&self, shared: u8) -> Verdict {
        let (cx, op, output) = (self.cx, self.op, self.info.output);
        let found = cx.dest_size(self.instr).bits;
        if output.bits != 0 {
            let gives = || format!("`{op}` gives");
            return cx.expect_result(self.instr, Size::bits(output.bits), gives).map_err(|mut fault| {
                let stem = op.name().strip_suffix(&output.bits.to_string()).unwrap_or(op.name());
                let name = if found == 1 { stem.to_string() } else { format!("{stem}{found}") };
                fault.diagnostic.fixes.extend(self.rename(&name));
                fault
            });
        }
        let follows = || format!("`{op}` gives the size of its operands:");
        cx.expect_result(self.instr, Size::bits(shared), follows).map_err(|mut fault| {
            fault
                .diagnostic
                .related
                .extend(self.open_operands().next().and_then(|(src, ..)| cx.defined_here(src)));
            fault
        })?;
        if output.base == BaseType::Float && matches!(found, 1 | 8) {
            return Err(cx.result_fault(self.instr, Size::bits(32), "a float has 16, 32 or 64"));
        }
        Ok(())
    }

    /// How many components an operand supplies, or 0 if the text does not say.
    fn supplied(&self, src: &Src) -> u8 {
        if src.swizzle.is_empty() { self.cx.size(src).components } else { src.swizzle.len() as u8 }
    }

    fn check_widths(&self) -> Verdict {
        let (cx, op) = (self.cx, self.op);
        let channels = match &cx.shader[self.instr].dest {
            Dest::Register(dest) => dest.write_mask.map(|(mask, _)| mask.count_ones() as u8),
            _ => None,
        };
        let channels = channels.unwrap_or(cx.dest_size(self.instr).components);
        let defines_value = matches!(cx.shader[self.instr].dest, Dest::Value(_));
        let output = self.info.output_size;
        // A replicated result is the same in each component, so drivers keep only those that they need.
        if defines_value && !agree(output, channels) && !op.name().ends_with("_replicated") {
            cx.expect_result(self.instr, Size::width(output), || format!("`{op}` gives"))?;
        }
        for (src, input) in self.operands() {
            let needed = if input.size == 0 { channels } else { input.size };
            if !agree(self.supplied(src), needed) {
                if input.size == 0 && defines_value {
                    self.check_result_width()?;
                }
                return self.wrong_width(src, needed).raise();
            }
            let width = cx.size(src).components;
            if let Some(missing) = src.swizzle.iter().find(|&component| width != 0 && component >= width) {
                return self.out_of_range(src, missing, width).raise();
            }
        }
        Ok(())
    }

    /// When all operands supply the same number of components, it is the result that is wrong.
    #[cold]
    fn check_result_width(&self) -> Verdict {
        let per_channel = self.operands().filter(|(_, input)| input.size == 0);
        let mut supplied = per_channel.map(|(src, _)| self.supplied(src)).filter(|&count| count != 0);
        match supplied.next() {
            Some(first) if supplied.all(|count| count == first) => {
                self.cx.expect_result(self.instr, Size::width(first), || "the operands supply".into())
            }
            _ => Ok(()),
        }
    }

    #[cold]
    fn wrong_width(&self, src: &Src, needed: u8) -> Diagnostic {
        let (operand, supplied) = (self.cx.slice(src.span), self.supplied(src));
        let message = format!(
            "`{operand}` supplies {}, but `{}` reads {needed} here",
            counted(supplied, "component"),
            self.op
        );
        let components = (0..needed).map(|channel| src.swizzle.get(channel.min(supplied - 1).into()));
        self.swizzle_fault(src, message, components)
    }

    #[cold]
    fn out_of_range(&self, src: &Src, missing: u8, width: u8) -> Diagnostic {
        let (name, letter) = (self.cx.slice(src.name_span), letters([missing], width));
        let message = format!("`{name}` has {}, so there is no `.{letter}`", counted(width, "component"));
        self.swizzle_fault(src, message, src.swizzle.iter())
    }

    fn swizzle_fault(&self, src: &Src, message: String, components: impl Iterator<Item = u8>) -> Diagnostic {
        let width = self.cx.size(src).components;
        let last = width.checked_sub(1).unwrap_or(15);
        let components: Vec<_> = components.take(16).map(|component| component.min(last)).collect();
        let alphabet =
            if width == 0 { components.iter().max().map_or(0, |highest| highest + 1) } else { width };
        let (title, swizzle) = match components.iter().copied().eq(0..width) {
            true => ("Read the whole value".into(), String::new()),
            false => {
                let swizzle = format!(".{}", letters(components, alphabet));
                (format!("Read `{swizzle}`"), swizzle)
            }
        };
        let fix = self.cx.swizzle_span(src).map(|span| Fix::new(title, [(span, swizzle)]));
        Diagnostic::new(SWIZZLE, src.span, message).with_note(self.cx.defined_here(src)).with_fix(fix)
    }
}
