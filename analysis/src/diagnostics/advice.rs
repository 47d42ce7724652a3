//! Remarks on valid shaders: values that nothing uses, and divergence marks that cannot be right.

use ir_syntax::decode::{Access, Indices};
use ir_syntax::ir::{Function, InstrId, InstrKind, Operand, Shader, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::checker::Checker;
use super::code::rules;
use super::{Diagnostic, Fix};

rules! {
    STALE_DIVERGENCE = "stale-divergence", Info, "A value marked `con` is computed from one marked `div`",
    "
    `con` and `div` are whatever the last divergence analysis left, and passes that ran since do not update them.
    Hovers and the backend do not rely on the marks.
    ",
    wrong: "
        div 32 %0 = @load_local_invocation_index
        con 32 %1 = u2f32 %0
    ",
    mended: "
        div 32 %0 = @load_local_invocation_index
        div 32 %1 = u2f32 %0
    ";

    UNUSED_VALUE = "unused-value", Hint, "Nothing uses this value",
    "
    The instruction has no other effect, so `nir_opt_dce` would remove it. The fix removes it, and whatever only it
    used; it is applied only when chosen. Fragments are not checked, and a large log gets only its first hints.
    ",
    wrong: "
        impl main {
            block b0:
            32 %0 = load_const (0x00000000)
            block b1:
        }
    ",
    mended: "
        impl main {
            block b0:
            block b1:
        }
    ";
}

/// Fixes are drafted on every edit, and a whole function may hang on one unused value.
const MAX_REMOVED_LINES: usize = 32;

pub(super) fn check(cx: &Checker) {
    if !cx.wants_advice() {
        return;
    }
    let shader = cx.shader;
    let mut use_counts = vec![0u32; shader.values.len()];
    // Mesa prints a constant array index as a number, so the constant behind it only looks unused.
    let mut literals = FxHashSet::default();
    for src in shader.srcs.iter().chain(&shader.indirects) {
        match src.operand {
            Operand::Value(value) => use_counts[value.index()] += 1,
            Operand::Literal(number) => drop(literals.insert(number as u32)),
            _ => {}
        }
    }
    if shader.values.iter().any(|value| value.printed_divergent == Some(true)) {
        (0..shader.instrs.len() as u32).for_each(|instr| check_divergence(cx, InstrId(instr)));
    }
    // Where a line is broken or a name is wrong, the use that is missing may be the very mistake.
    let is_sound = shader.errors.is_empty() && cx.misnamed.is_empty();
    let liveness = Liveness { cx, use_counts, literals };
    for function in shader.functions.iter().filter(|function| function.is_whole && is_sound) {
        liveness.check(function);
    }
}

fn check_divergence(cx: &Checker, instr: InstrId) {
    let is_marked =
        |value: &ValueId, divergent| cx.shader[*value].printed_divergent == Some(divergent);
    if let InstrKind::Alu(_) = cx.shader[instr].kind
        && let Some(result) = cx.shader.dest_value(instr).filter(|result| is_marked(result, false))
        && let Some(src) = cx
            .shader
            .srcs(instr)
            .iter()
            .find(|src| src.value().is_some_and(|it| is_marked(&it, true)))
    {
        cx.advise(|| {
            let (result_name, operand) = (cx.name(result), cx.slice(src.name_span));
            let message = format!(
                "`{result_name}` is marked `con`, but is computed from `{operand}`, which is `div`"
            );
            Diagnostic::new(STALE_DIVERGENCE, cx.shader[result].span, message)
                .with_note(cx.defined_here(src))
        });
    }
}

/// Whether an instruction does nothing but define a value.
pub(crate) fn only_defines(shader: &Shader, instr: InstrId) -> bool {
    let is_pure = match &shader[instr].kind {
        InstrKind::Intrinsic(intrinsic, _) => {
            intrinsic.info().can_eliminate
                && !Indices::of(shader, instr).access.has(Access::VOLATILE)
        }
        InstrKind::Alu(_) | InstrKind::Const(_) | InstrKind::Undef | InstrKind::Phi => true,
        InstrKind::Tex(_) | InstrKind::Deref(_) => true,
        _ => false,
    };
    is_pure && shader.dest_value(instr).is_some()
}

struct Liveness<'a, 'shader> {
    cx: &'a Checker<'shader>,
    use_counts: Vec<u32>,
    literals: FxHashSet<u32>,
}

impl Liveness<'_, '_> {
    fn check(&self, function: &Function) {
        let cx = self.cx;
        for value in function.value_ids().filter(|value| self.use_counts[value.index()] == 0) {
            let Some(def) = self.removable_definition(value) else { continue };
            cx.advise(|| {
                let message = format!("`{}` is never used", cx.name(value));
                let diagnostic = Diagnostic::new(UNUSED_VALUE, cx.shader[value].span, message);
                Diagnostic { unnecessary: true, ..diagnostic }.with_fix([self.removal(value, def)])
            });
        }
    }

    fn removable_definition(&self, value: ValueId) -> Option<InstrId> {
        let shader = self.cx.shader;
        shader[value].def.filter(|&def| match &shader[def].kind {
            _ if self.cx.is_doubted(value) => false,
            InstrKind::Const(bits) => {
                !matches!(shader[*bits], [index] if self.literals.contains(&(index as u32)))
            }
            _ => only_defines(shader, def),
        })
    }

    fn removal(&self, value: ValueId, def: InstrId) -> Fix {
        let cx = self.cx;
        let (mut pending, mut edits) = (vec![def], Vec::new());
        let mut removed_uses = FxHashMap::default();
        while let Some(instr) = pending.pop().filter(|_| edits.len() < MAX_REMOVED_LINES) {
            edits.push(cx.delete_line(cx.shader[instr].span));
            cx.each_operand(instr, |src| {
                let Some(operand) = src.value() else { return };
                let removed = removed_uses.entry(operand).or_insert(0);
                *removed += 1;
                if *removed == self.use_counts[operand.index()] {
                    pending.extend(self.removable_definition(operand));
                }
            });
        }
        let rest = if edits.len() > 1 { " and what only it uses" } else { "" };
        Fix::new(format!("Remove `{}`{rest}", cx.name(value)), edits)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::check_down_to;
    use crate::Severity;

    #[test]
    fn removal_takes_what_only_the_value_used() {
        check_down_to(
            Severity::Hint,
            "
            impl main {
                block b0:
                32 %0 = load_const (0x00000000)
                32 %1 = fneg %0
                32 %2 = fmul %1, %1
                32 %3 = @shared_atomic (%0, %0) (base=0, atomic_op=iadd)
                block b1:
            }
            ",
            expect![[r#"
                hint[unused-value]: `%2` is never used
                        32 %2 = fmul %1, %1
                           ^^
                  fix: Remove `%2` and what only it uses
                  -     32 %1 = fneg %0
                  -     32 %2 = fmul %1, %1
            "#]],
        );
    }

    #[test]
    fn advice_is_capped_and_errors_are_not() {
        let lines: String =
            (0..10).map(|number| format!("    32 %{number} = undefined\n")).collect();
        let text = format!(
            "impl main {{\n    block b0:\n{lines}    16 %10 = fneg %0\n    block b1:\n}}\n"
        );
        let found = super::super::validate(
            &ir_syntax::parse(&text),
            &text,
            super::super::Options { max_advice: 2 },
        );
        let levels: Vec<_> = found.iter().map(|diagnostic| diagnostic.severity).collect();
        assert_eq!(levels, [Severity::Hint, Severity::Hint, Severity::Error]);
    }
}
