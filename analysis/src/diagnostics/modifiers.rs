//! `.sat`, `-x` and `abs(x)`, which Mesa 23.3 replaced by instructions of their own.

use ir_syntax::ir::{Alu, Dest, InstrId, InstrKind, Span, Src};
use ir_syntax::ops::{AluFact, AluOp, BaseType};

use super::checker::{Checker, register_of};
use super::code::rules;
use super::edit::Edit;
use super::sizes::Size;
use super::{Diagnostic, Fix, Severity};

rules! {
    SATURATE = "saturate", Warning, "`.sat` is no longer part of NIR",
    "
    Up to Mesa 23.2 a float instruction could clamp its result to [0, 1] with `.sat`. Since 23.3 that takes a
    separate `fsat`. This is a warning in a dump that may be from a release that had the modifier. It is an error
    in a dump that is evidently newer, and on `mov` or an integer operation, which never allowed it.

    The fix leaves the old name to the `fsat`, so every use still reads the clamped value. A register is clamped
    in place. The fix is safe except on integer arithmetic.
    ",
    wrong: "
        32 %2 = fadd.sat %0, %1
        32 %3 = fmul %2, %2
    ",
    mended: "
        32 %4 = fadd %0, %1
        32 %2 = fsat %4
        32 %3 = fmul %2, %2
    ";

    SOURCE_MODIFIER = "source-modifier", Error, "`-x` or `abs(x)` is not allowed here",
    "
    Up to Mesa 23.2 the operands of any ALU instruction but `mov` could be negated or made absolute. Since 23.3
    that takes `fneg` and `fabs`, or `ineg` and `iabs`. The fix inserts them.
    ",
    wrong: "vec1 32 ssa_1 = mov -ssa_0",
    mended: "
        vec1 32 ssa_2 = fneg ssa_0
        vec1 32 ssa_1 = mov ssa_2
    ";
}

const REMOVED: &str = "was removed in Mesa 23.3, and this dump is newer";

#[inline]
pub(super) fn check(cx: &Checker, instr: InstrId) {
    let InstrKind::Alu(alu) = &cx.shader[instr].kind else { return };
    if let Some(span) = alu.saturate {
        cx.report(saturate(cx, instr, alu, span));
    }
    for (index, src) in cx.shader.srcs(instr).iter().enumerate() {
        if (src.negate || src.abs) && (alu.op == AluOp::mov || cx.is_at_least(23, 3)) {
            cx.report(source_modifier(cx, instr, alu.op, index, src));
        }
    }
}

/// The edits that give each modifier of an instruction its own line, or `None` if a size is not
/// known.
pub(crate) fn without_modifiers(cx: &Checker, instr: InstrId) -> Option<Vec<Edit>> {
    let mut edits = Vec::new();
    let InstrKind::Alu(alu) = &cx.shader[instr].kind else { return Some(edits) };
    for (index, src) in
        cx.shader.srcs(instr).iter().enumerate().filter(|(_, src)| src.negate || src.abs)
    {
        edits.extend(separate_modifiers(cx, instr, alu.op, index, src)?.edits);
    }
    if let Some(span) = alu.saturate {
        edits.extend(separate_fsat(cx, instr, alu, span)?.0);
    }
    Some(edits)
}

/// Whether an opcode passes its operands on untouched, whatever their type.
fn only_moves(op: AluOp) -> bool {
    op == AluOp::mov || op.is(AluFact::Vector) || op.is(AluFact::Select)
}

fn saturate(cx: &Checker, instr: InstrId, alu: &Alu, span: Span) -> Diagnostic {
    let op = alu.op;
    let is_float = op.info().output.base == BaseType::Float;
    let (severity, message) = match (is_float, cx.is_at_least(23, 3)) {
        (true, false) => (
            Severity::Warning,
            "`.sat` was removed in Mesa 23.3; NIR now uses a separate `fsat`".into(),
        ),
        (true, true) => (Severity::Error, format!("`.sat` {REMOVED}; use a separate `fsat`")),
        (false, _) if only_moves(op) => {
            (Severity::Error, format!("`{op}` cannot have `.sat`; use `fsat`"))
        }
        (false, _) => {
            (Severity::Error, format!("`.sat` clamps a float, but `{op}` does not give one"))
        }
    };
    let is_meaningful = is_float || only_moves(op);
    let clamp = separate_fsat(cx, instr, alu, span).map(|(edits, is_exact)| {
        Fix::new("Replace .sat with fsat", edits).safe_if(is_meaningful && is_exact)
    });
    let saturating = op.saturating_form().filter(|_| !is_meaningful).map(|other| {
        Fix::new(
            format!("Use `{other}`"),
            [(cx.shader[instr].op_span, other.to_string()), (span, String::new())],
        )
    });
    let removal = (!is_meaningful).then(|| Fix::new("Remove .sat", [(span, String::new())]));
    Diagnostic::new(SATURATE, span, message)
        .at_level(severity)
        .with_fix(clamp)
        .with_fix(saturating)
        .with_fix(removal)
}

/// The edits, and whether they are sure to clamp the very thing that the instruction wrote.
fn separate_fsat(
    cx: &Checker,
    instr: InstrId,
    alu: &Alu,
    modifier: Span,
) -> Option<(Vec<Edit>, bool)> {
    let size = cx.dest_size(instr);
    if matches!(size.bits, 1 | 8) {
        return None;
    }
    let removal = (modifier, String::new());
    if alu.op == AluOp::mov {
        return Some((vec![(cx.shader[instr].op_span, "fsat".into()), removal], true));
    }
    let fsat = if cx.slice(cx.shader[instr].op_span.cover(modifier)).contains('!') {
        "fsat!"
    } else {
        "fsat"
    };
    match &cx.shader[instr].dest {
        Dest::Value(value) if size.is_valid() => {
            let name = cx.fresh_name();
            let line = format!("{} = {fsat} {name}", cx.slice(cx.head_span(instr, *value)));
            Some((
                vec![
                    cx.redefine(instr, *value, size, &name),
                    removal,
                    cx.after(instr).insert(&line),
                ],
                true,
            ))
        }
        Dest::Register(dest) => {
            let register = cx.slice(dest.span);
            let index = cx.index_of(dest.register).and_then(register_of);
            let moves_its_index = index.is_some_and(|index| index.id == dest.register.id);
            let line = format!("{register} = {fsat} {register}");
            Some((vec![removal, cx.after(instr).insert(&line)], !moves_its_index))
        }
        _ => None,
    }
}

fn source_modifier(cx: &Checker, instr: InstrId, op: AluOp, index: usize, src: &Src) -> Diagnostic {
    let what = if src.abs { "`abs()`" } else { "`-`" };
    let message = match op {
        AluOp::mov => format!("the operand of `mov` cannot have {what}"),
        _ => format!("{what} on an operand {REMOVED}"),
    };
    Diagnostic::new(SOURCE_MODIFIER, src.span, message)
        .with_fix(separate_modifiers(cx, instr, op, index, src))
}

fn separate_modifiers(
    cx: &Checker,
    instr: InstrId,
    op: AluOp,
    index: usize,
    src: &Src,
) -> Option<Fix> {
    let input = op.info().inputs.get(index)?;
    let result = Size { components: super::alu::channels(cx, instr), ..cx.dest_size(instr) };
    let expected = Size { bits: input.ty.bits, components: input.size }
        .or(Size { bits: if op.info().output.bits == 0 { result.bits } else { 0 }, ..result });
    let size = Size::width(src.swizzle.len() as u8).or(cx.size(src)).or(expected);
    if !size.is_valid() || !cx.shader[instr].span.touches(src.span.end) {
        return None;
    }
    let is_float = input.ty.base == BaseType::Float || only_moves(op) && size.bits >= 16;
    let kind = if is_float { 'f' } else { 'i' };
    let steps = [(src.abs, "abs"), (src.negate, "neg")].into_iter().filter(|step| step.0);
    let opcodes: Vec<_> = steps.map(|(_, step)| format!("{kind}{step}")).collect();
    let mut operand = cx
        .slice(Span { start: src.name_span.start, end: src.span.end - u32::from(src.abs) })
        .to_string();
    let mut edits = Vec::new();
    for opcode in &opcodes {
        let name = cx.fresh_name();
        edits.push(
            cx.before(instr)
                .insert(&format!("{} = {opcode} {operand}", cx.head(instr, size, &name))),
        );
        operand = name;
    }
    edits.push((src.span, operand));
    Some(Fix::new(format!("Use `{}`", opcodes.join("` and `")), edits).safe_if(!only_moves(op)))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::check;

    #[test]
    fn the_old_name_goes_to_the_fsat() {
        check(
            "
            vec2 32 ssa_2 = fmul!.sat ssa_0, -ssa_1
            vec2 32 ssa_3 = fneg ssa_2
            ",
            expect![[r#"
                warning[saturate]: `.sat` was removed in Mesa 23.3; NIR now uses a separate `fsat`
                    vec2 32 ssa_2 = fmul!.sat ssa_0, -ssa_1
                                         ^^^^
                  safe fix: Replace .sat with fsat
                  - vec2 32 ssa_2 = fmul!.sat ssa_0, -ssa_1
                  + vec2 32 ssa_4 = fmul! ssa_0, -ssa_1
                  + vec2 32 ssa_2 = fsat! ssa_4
            "#]],
        );
    }

    #[test]
    fn a_register_is_clamped_in_place() {
        check(
            "r0[1 + ssa_2].yw = fadd.sat r1.xx, ssa_1.zw",
            expect![[r#"
            warning[saturate]: `.sat` was removed in Mesa 23.3; NIR now uses a separate `fsat`
                r0[1 + ssa_2].yw = fadd.sat r1.xx, ssa_1.zw
                                       ^^^^
              safe fix: Replace .sat with fsat
              - r0[1 + ssa_2].yw = fadd.sat r1.xx, ssa_1.zw
              + r0[1 + ssa_2].yw = fadd r1.xx, ssa_1.zw
              + r0[1 + ssa_2].yw = fsat r0[1 + ssa_2].yw
        "#]],
        );
    }

    #[test]
    fn integers_and_moves_never_allowed_it() {
        check(
            "
            32     %2 = iadd.sat %0, %1
            32     %3 = mov.sat %2
            ",
            expect![[r#"
                error[saturate]: `.sat` clamps a float, but `iadd` does not give one
                    32     %2 = iadd.sat %0, %1
                                    ^^^^
                  fix: Replace .sat with fsat
                  - 32     %2 = iadd.sat %0, %1
                  + 32     %4 = iadd %0, %1
                  + 32     %2 = fsat %4
                  fix: Use `iadd_sat`
                  - 32     %2 = iadd.sat %0, %1
                  + 32     %2 = iadd_sat %0, %1
                  fix: Remove .sat
                  - 32     %2 = iadd.sat %0, %1
                  + 32     %2 = iadd %0, %1
                error[saturate]: `mov` cannot have `.sat`; use `fsat`
                    32     %3 = mov.sat %2
                                   ^^^^
                  safe fix: Replace .sat with fsat
                  - 32     %3 = mov.sat %2
                  + 32     %3 = fsat %2
            "#]],
        );
    }

    #[test]
    fn a_newer_dump_has_no_modifiers() {
        check(
            "
            div 32   %1 = @load_shared (%0) (base=0, access=none)
            div 32   %2 = fadd.sat %1, %1
            div 32x2 %3 = fmul -abs(%1.xx), %2.xx
            ",
            expect![[r#"
                error[saturate]: `.sat` was removed in Mesa 23.3, and this dump is newer; use a separate `fsat`
                    div 32   %2 = fadd.sat %1, %1
                                      ^^^^
                  safe fix: Replace .sat with fsat
                  - div 32   %2 = fadd.sat %1, %1
                  + div 32   %4 = fadd %1, %1
                  + div 32   %2 = fsat %4
                error[source-modifier]: `abs()` on an operand was removed in Mesa 23.3, and this dump is newer
                    div 32x2 %3 = fmul -abs(%1.xx), %2.xx
                                       ^^^^^^^^^^^
                  safe fix: Use `fabs` and `fneg`
                  - div 32x2 %3 = fmul -abs(%1.xx), %2.xx
                  + div 32x2 %5 = fabs %1.xx
                  + div 32x2 %6 = fneg %5
                  + div 32x2 %3 = fmul %6, %2.xx
            "#]],
        );
    }
}
