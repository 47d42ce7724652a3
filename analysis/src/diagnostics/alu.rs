//! ALU instructions: how many operands, their bit sizes, and their swizzles.

use ir_syntax::ir::{Dest, InstrId, Src};
use ir_syntax::ops::{AluFact, AluInfo, AluInput, AluOp, BaseType};

use super::checker::{Checker, Verdict, counted};
use super::code::rules;
use super::edit::{Edit, letters};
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
    if is_plainly_valid(cx, instr, newest) {
        return Ok(());
    }
    let fits = |info| Alu { cx, instr, op, info, srcs: cx.shader.srcs(instr) }.check();
    fits(newest).or_else(|fault| {
        older.iter().any(|info| cx.passes(|| fits(info))).then_some(()).ok_or(fault)
    })
}

/// One pass that accepts nearly every real instruction: all sizes known, and the open ones 32 or 64
/// bits.
#[inline]
fn is_plainly_valid(cx: &Checker, instr: InstrId, info: &AluInfo) -> bool {
    let (Some(value), srcs) = (cx.shader.dest_value(instr), cx.shader.srcs(instr)) else {
        return false;
    };
    let result = cx.declared_size(value);
    let open = if info.output.bits == 0 { result.bits } else { 32 };
    let suits = |(src, input): (&Src, &AluInput)| {
        let (found, wanted) = (cx.size(src), Size { bits: input.ty.bits, components: input.size });
        let wanted = wanted.or(Size { bits: open, ..result });
        let is_in_range = src.swizzle.iter().all(|component| component < found.components);
        found.bits == wanted.bits && is_in_range && supplied(src, found) == wanted.components
    };
    matches!(open, 32 | 64)
        && result.agrees_with(Size { bits: info.output.bits, components: info.output_size })
        && srcs.len() == info.inputs.len()
        && srcs.iter().zip(info.inputs).all(suits)
}

/// How many components an operand of this size supplies, or 0 if the text does not say.
fn supplied(src: &Src, size: Size) -> u8 {
    if src.swizzle.is_empty() { size.components } else { src.swizzle.len() as u8 }
}

/// How many components an instruction writes, or 0 if the text does not say.
pub(super) fn channels(cx: &Checker, instr: InstrId) -> u8 {
    let mask = match &cx.shader[instr].dest {
        Dest::Register(dest) => dest.write_mask,
        _ => None,
    };
    mask.map_or(cx.dest_size(instr).components, |(mask, _)| mask.count_ones() as u8)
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
        let kept = self.srcs.get(..self.info.inputs.len());
        if !kept.is_some_and(|srcs| self.cx.passes(|| Alu { srcs, ..*self }.check())) {
            diagnostic.fixes.clear();
        }
        // The number in a name such as `vec3` may be the mistake.
        let stem = self.op.name().trim_end_matches(|c: char| c.is_ascii_digit());
        if let Some(fix) = self.rename(&format!("{stem}{}", self.srcs.len())) {
            diagnostic.fixes = vec![fix];
        }
        diagnostic
    }

    /// Offers another opcode, if there is one of that name and it makes the instruction valid.
    fn rename(&self, name: &str) -> Option<Fix> {
        let op = AluOp::from_name(name)
            .filter(|&op| op != self.op && self.cx.assumed.get().is_none())?;
        let info = op.info();
        let is_sized_alike =
            info.output.bits == 0 || info.output.bits == self.cx.dest_size(self.instr).bits;
        let fits = is_sized_alike
            && info.inputs.len() == self.srcs.len()
            && Alu { op, info, ..*self }.check().is_ok();
        fits.then(|| {
            Fix::new(format!("Use `{op}`"), [(self.cx.shader[self.instr].op_span, op.to_string())])
        })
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
        let result =
            if self.info.output.bits == 0 { self.cx.dest_size(self.instr).bits } else { 0 };
        let support = |bits| self.open_operands().filter(|operand| operand.2 == bits).count();
        let rank = |&(_, _, bits): &(&Src, &AluInput, u8)| {
            std::cmp::Reverse((bits == result, support(bits)))
        };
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
        // `mov`, `vec2` and `bcsel` say `uint` for "any type", so there the operand's own type
        // decides.
        let base = Some(input.ty.base).filter(|&base| base != BaseType::Uint);
        // With the wrong width too, it is rather the wrong value than one that needs converting.
        let is_only_fault = self.cx.passes(|| self.check_widths());
        let fix =
            is_only_fault.then(|| self.cx.adapt(self.instr, src, Size::bits(bits), base)).flatten();
        self.cx.operand_fault(src, Size::bits(bits), reason).with_fix(fix)
    }

    /// Some operands of open size cannot have every size.
    fn check_open_size(&self, shared: u8) -> Verdict {
        if matches!(shared, 0 | 32 | 64) {
            return Ok(());
        }
        let is_msb = matches!(self.op, AluOp::ufind_msb | AluOp::ufind_msb_rev)
            && self.cx.is_at_least(23, 1);
        let allowed = if is_msb { 32 | 64 } else { FLOAT_BITS };
        let mut limited =
            self.open_operands().filter(|(_, input, _)| is_msb || input.ty.base == BaseType::Float);
        let Some((src, input, _)) = limited.next().filter(|_| shared & allowed == 0) else {
            return Ok(());
        };
        let result = self.cx.dest_size(self.instr).bits;
        let wanted = if self.info.output.bits == 0 && result & allowed != 0 { result } else { 32 };
        let reason = format!("`{}` takes {}", self.op, bit_sizes_text(allowed));
        let mut diagnostic = self.wrong_bits(src, input, wanted, &reason);
        diagnostic
            .fixes
            .retain(|_| self.open_operands().all(|(other, ..)| other.operand == src.operand));
        diagnostic.raise()
    }

    fn check_result_bits(&self, shared: u8) -> Verdict {
        let (cx, op, output) = (self.cx, self.op, self.info.output);
        let found = cx.dest_size(self.instr).bits;
        if output.bits != 0 {
            let gives = || format!("`{op}` gives");
            return cx.expect_result(self.instr, Size::bits(output.bits), gives).map_err(
                |mut fault| {
                    let stem =
                        op.name().strip_suffix(&output.bits.to_string()).unwrap_or(op.name());
                    let name = if found == 1 { stem.to_string() } else { format!("{stem}{found}") };
                    fault.diagnostic.fixes.extend(self.rename(&name));
                    fault
                },
            );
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

    fn supplied(&self, src: &Src) -> u8 {
        supplied(src, self.cx.size(src))
    }

    fn check_widths(&self) -> Verdict {
        let (cx, op, channels) = (self.cx, self.op, channels(self.cx, self.instr));
        let defines_value = matches!(cx.shader[self.instr].dest, Dest::Value(_));
        let output = self.info.output_size;
        // A replicated result is the same in each component, so drivers keep only those that they
        // need.
        if defines_value && !agree(output, channels) && !op.is(AluFact::Replicated) {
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
            if let Some(missing) =
                src.swizzle.iter().find(|&component| width != 0 && component >= width)
            {
                return self.out_of_range(src, missing, width).raise();
            }
        }
        Ok(())
    }

    /// When all operands supply the same number of components, it is the result that is wrong.
    #[cold]
    fn check_result_width(&self) -> Verdict {
        let per_channel = self.operands().filter(|(_, input)| input.size == 0);
        let mut supplied =
            per_channel.map(|(src, _)| self.supplied(src)).filter(|&count| count != 0);
        match supplied.next() {
            Some(first) if supplied.all(|count| count == first) => {
                self.cx
                    .expect_result(self.instr, Size::width(first), || "the operands supply".into())
            }
            _ => Ok(()),
        }
    }

    #[cold]
    fn wrong_width(&self, src: &Src, needed: u8) -> Diagnostic {
        let (operand, supplied) =
            (self.cx.slice(src.span), counted(self.supplied(src), "component"));
        self.swizzle_fault(
            src,
            format!("`{operand}` supplies {supplied}, but `{}` reads {needed} here", self.op),
        )
    }

    #[cold]
    fn out_of_range(&self, src: &Src, missing: u8, width: u8) -> Diagnostic {
        let (name, letter) = (self.cx.slice(src.name_span), letters([missing], width));
        self.swizzle_fault(
            src,
            format!("`{name}` has {}, so there is no `.{letter}`", counted(width, "component")),
        )
    }

    /// The fix mends the swizzle of each operand, since one change of width upsets them all.
    fn swizzle_fault(&self, src: &Src, message: String) -> Diagnostic {
        let edits: Vec<_> =
            self.operands().filter_map(|(src, input)| self.mended_swizzle(src, input)).collect();
        let fix = match &edits[..] {
            [] => None,
            [(_, swizzle)] if swizzle.is_empty() => Some("Read the whole value".into()),
            [(_, swizzle)] => Some(format!("Read `{swizzle}`")),
            _ => Some("Adjust the swizzles".into()),
        };
        let fix = fix.map(|title| Fix::new(title, edits));
        Diagnostic::new(SWIZZLE, src.span, message)
            .with_note(self.cx.defined_here(src))
            .with_fix(fix)
    }

    /// Repeats the last component where letters are missing, and takes it for one that does not
    /// exist.
    fn mended_swizzle(&self, src: &Src, input: &AluInput) -> Option<Edit> {
        let (width, supplied) = (self.cx.size(src).components, self.supplied(src));
        let needed = [input.size, channels(self.cx, self.instr), supplied]
            .into_iter()
            .find(|&count| count != 0)?
            .min(16);
        let (last_supplied, last) = (supplied.checked_sub(1)?, width.checked_sub(1).unwrap_or(15));
        let components =
            (0..needed).map(|channel| src.swizzle.get(channel.min(last_supplied).into()).min(last));
        if components.clone().eq((0..supplied).map(|channel| src.swizzle.get(channel.into()))) {
            return None;
        }
        let alphabet = if width == 0 { components.clone().max()? + 1 } else { width };
        let is_whole = components.clone().eq(0..width);
        let swizzle =
            if is_whole { String::new() } else { format!(".{}", letters(components, alphabet)) };
        Some((self.cx.swizzle_span(src)?, swizzle))
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, check_clean};

    #[test]
    fn a_wrong_result_is_not_held_against_its_uses() {
        check(
            "
            32    %0 = undefined
            16    %1 = fmul %0, %0
            32    %2 = fneg %1
            32    %3 = fadd %1, %0
            ",
            expect![[r#"
                error[result-size]: `%1` has 16 bits, but `fmul` gives the size of its operands: 32 bits
                    16    %1 = fmul %0, %0
                    ^^^^^^^^
                  line 1: `%0` is defined here
                  safe fix: Change the destination to `32`
                  - 16    %1 = fmul %0, %0
                  + 32    %1 = fmul %0, %0
            "#]],
        );
    }

    #[test]
    fn uses_that_need_the_written_size_get_a_conversion() {
        check(
            "
            vec2 32 ssa_0 = undefined
            vec2 16 ssa_1 = fneg ssa_0
            vec2 16 ssa_2 = fabs ssa_1
            ",
            expect![[r#"
                error[result-size]: `ssa_1` has 16 bits, but `fneg` gives the size of its operands: 32 bits
                    vec2 16 ssa_1 = fneg ssa_0
                    ^^^^^^^^^^^^^
                  line 1: `ssa_0` is defined here
                  fix: Convert with `f2f16` afterwards
                  - vec2 16 ssa_1 = fneg ssa_0
                  + vec2 32 ssa_3 = fneg ssa_0
                  + vec2 16 ssa_1 = f2f16 ssa_3
            "#]],
        );
    }

    #[test]
    fn the_odd_operand_is_converted() {
        check(
            "
            16    %0 = load_const (0x3c00 = 1.000000)
            32x2  %1 = undefined
            32x2  %2 = ffma %0 (1.000000).xx, %1, %0 (1.000000).xx
            ",
            expect![[r#"
                error[operand-size]: `%0` has 16 bits, but `%1` has 32, and `ffma` needs them equal
                    32x2  %2 = ffma %0 (1.000000).xx, %1, %0 (1.000000).xx
                                    ^^
                  line 1: `%0` is defined here
                  line 3: this operand has 32 bits
                  fix: Convert with `f2f32`
                  - 32x2  %2 = ffma %0 (1.000000).xx, %1, %0 (1.000000).xx
                  + 32    %3 = f2f32 %0 (1.000000)
                  + 32x2  %2 = ffma %3.xx, %1, %3.xx
            "#]],
        );
    }

    #[test]
    fn a_sized_result_may_mean_another_opcode() {
        check(
            "32 %1 = f2f16 %0",
            expect![[r#"
            error[result-size]: `%1` has 32 bits, but `f2f16` gives 16 bits
                32 %1 = f2f16 %0
                ^^^^^
              fix: Change the destination to `16`
              - 32 %1 = f2f16 %0
              + 16 %1 = f2f16 %0
              fix: Use `f2f32`
              - 32 %1 = f2f16 %0
              + 32 %1 = f2f32 %0
        "#]],
        );
    }

    #[test]
    fn operand_counts() {
        check(
            "
            32   %3 = fneg %0, %1, %2
            32x3 %4 = vec2 %0, %1, %2
            32   %5 = fadd %0
            ",
            expect![[r#"
                error[operand-count]: `fneg` takes 1 operand, but has 3
                    32   %3 = fneg %0, %1, %2
                                       ^^^^^^
                  fix: Remove `%1, %2`
                  - 32   %3 = fneg %0, %1, %2
                  + 32   %3 = fneg %0
                error[operand-count]: `vec2` takes 2 operands, but has 3
                    32x3 %4 = vec2 %0, %1, %2
                                           ^^
                  fix: Use `vec3`
                  - 32x3 %4 = vec2 %0, %1, %2
                  + 32x3 %4 = vec3 %0, %1, %2
                error[operand-count]: `fadd` takes 2 operands, but has 1
                    32   %5 = fadd %0
                              ^^^^^^^
            "#]],
        );
    }

    #[test]
    fn swizzles_and_widths() {
        check(
            "
            32x2 %0 = undefined
            32   %1 = fneg %0.z
            32x8 %2 = undefined
            32x2 %3 = fadd %2.h, %0
            32x3 %4 = fabs %0
            ",
            expect![[r#"
                error[swizzle]: `%0` has 2 components, so there is no `.z`
                    32   %1 = fneg %0.z
                                   ^^^^
                  line 1: `%0` is defined here
                  fix: Read `.y`
                  - 32   %1 = fneg %0.z
                  + 32   %1 = fneg %0.y
                error[swizzle]: `%2.h` supplies 1 component, but `fadd` reads 2 here
                    32x2 %3 = fadd %2.h, %0
                                   ^^^^
                  line 3: `%2` is defined here
                  fix: Read `.hh`
                  - 32x2 %3 = fadd %2.h, %0
                  + 32x2 %3 = fadd %2.hh, %0
                error[result-size]: `%4` has 3 components, but the operands supply 2 components
                    32x3 %4 = fabs %0
                    ^^^^^^^
                  fix: Change the destination to `32x2`
                  - 32x3 %4 = fabs %0
                  + 32x2 %4 = fabs %0
            "#]],
        );
    }

    #[test]
    fn a_boolean_is_no_float() {
        check(
            "
            1  %0 = undefined
            32 %1 = fsqrt %0
            ",
            expect![[r#"
                error[operand-size]: `%0` has 1 bit, but `fsqrt` takes 16, 32 or 64 bits
                    32 %1 = fsqrt %0
                                  ^^
                  line 1: `%0` is defined here
                  fix: Convert with `b2f32`
                  - 32 %1 = fsqrt %0
                  + 32 %2 = b2f32 %0
                  + 32 %1 = fsqrt %2
            "#]],
        );
    }

    #[test]
    fn replicated_results_and_masked_registers_may_be_narrow() {
        check_clean(
            "
            decl_reg vec4 32 r0
            vec1 32 ssa_1 = fdot3_replicated r0.xyz, -abs(ssa_0.xxx)
            r0.yw = fadd r0.xz, ssa_1.xx
            ",
        );
    }
}
