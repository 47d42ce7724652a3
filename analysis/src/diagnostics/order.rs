//! A definition comes before its uses, on every path to them.

use ir_syntax::ir::{BlockId, InstrId, InstrKind, Role, Shader, Src, ValueId};
use rustc_hash::FxHashSet;

use super::checker::{Checker, Scope, Use};
use super::code::rules;
use super::{Diagnostic, Fix, instruction};

rules! {
    USE_BEFORE_DEFINITION = "use-before-definition", Error, "A value is used before it is defined",
    "
    Only a phi may name a value that is defined further down, or by itself. The fixes move the definition up or the use
    down; they are safe for an instruction that depends on nothing but its operands.
    ",
    wrong: "
        32 %2 = fabs %1
        32 %1 = fneg %0
    ",
    mended: "
        32 %1 = fneg %0
        32 %2 = fabs %1
    ";

    DOMINANCE = "dominance", Error, "A use can be reached without passing the definition",
    "
    A value from one side of an `if` does not exist on the other side, nor after the `if` unless the other side
    jumps away. Merge the two sides with a phi, or move the definition in front of the `if`. A phi's source must be
    available at the end of the block that it is paired with. Mesa checks this only with
    `NIR_DEBUG=validate_ssa_dominance`.
    ",
    wrong: "
        impl main {
            block b0:
            1  %0 = @load_front_face
            if %0 {
                block b1:
                32 %1 = b2f32 %0
            } else {
                block b2:
            }
            block b3:
            32 %2 = fneg %1
            block b4:
        }
    ",
    mended: "
        impl main {
            block b0:
            1  %0 = @load_front_face
            32 %1 = b2f32 %0
            if %0 {
                block b1:
            } else {
                block b2:
            }
            block b3:
            32 %2 = fneg %1
            block b4:
        }
    ";
}

/// How far up the dominator tree a fix looks for a new place.
const MAX_CLIMB: usize = 64;

pub(super) fn check(cx: &mut Checker, scope: &Scope) {
    let mut reported = FxHashSet::default();
    let mut early = Vec::new();
    let shader = cx.shader;
    for instr in scope.function.instr_ids().filter(|&instr| !reads_only_its_block(shader, instr)) {
        cx.each_operand(instr, |src| {
            let Some((value, def)) =
                src.value().and_then(|value| Some((value, cx.shader[value].def?)))
            else {
                return;
            };
            if !is_available(cx, scope, def, instr, src)
                && !cx.is_doubted(value)
                && cx.shader[instr].kind != InstrKind::Broken
                && reported.insert(value)
            {
                early.push((def, Use { value, instr, src }));
            }
        });
        if !early.is_empty() {
            report(cx, scope, instr, &early);
            cx.misnamed.insert(instr);
            early.clear();
        }
    }
}

/// The usual case, in which nothing can be out of order.
#[inline]
fn reads_only_its_block(shader: &Shader, instr: InstrId) -> bool {
    let is_above = |def: InstrId| def < instr && shader[def].block == shader[instr].block;
    let is_plain = |src: &Src| {
        !matches!(src.role, Role::Pred(_))
            && src.value().and_then(|value| shader[value].def).is_some_and(is_above)
    };
    shader.indirects.is_empty() && shader.srcs(instr).iter().all(is_plain)
}

/// If moving the user down serves all its operands at once, they have one cause.
#[cold]
fn report(cx: &Checker, scope: &Scope, user: InstrId, early: &[(InstrId, Use)]) {
    // An operand that does not even fit is the wrong value, and moving lines would not help.
    let fits = cx.passes(|| instruction::check(cx, scope, user));
    match (early, move_down(cx, user, early).filter(|_| fits)) {
        ([(def, first), rest @ ..], Some(down)) => {
            let up = move_up(cx, scope, first.value, *def).filter(|_| rest.is_empty());
            let notes = rest.iter().filter_map(|(_, other)| cx.defined_here(other.src));
            cx.report(
                unavailable(cx, scope, *def, *first).with_note(notes).with_fix(up).with_fix([down]),
            );
        }
        _ => {
            for &(def, used) in early {
                let fix = move_up(cx, scope, used.value, def).filter(|_| fits);
                cx.report(unavailable(cx, scope, def, used).with_fix(fix));
            }
        }
    }
}

/// False only if the text shows that `def` may not have run when `user` reads `src`.
#[inline]
pub(super) fn is_available(
    cx: &Checker,
    scope: &Scope,
    def: InstrId,
    user: InstrId,
    src: &Src,
) -> bool {
    let (def_block, block) = (cx.shader[def].block, cx.shader[user].block);
    if let Role::Pred(pred) = src.role {
        // A block that is no predecessor is the phi's mistake, not the value's.
        let is_real = |pred: &BlockId| scope.cfg.succs(*pred).contains(&block);
        return !scope.knows_dominance
            || pred.id.filter(is_real).is_none_or(|at| scope.cfg.dominates(def_block, at));
    }
    if def >= user && (scope.is_structured || def_block == block) {
        // A phi that has slipped below its uses is reported as that.
        let is_stray_phi = def_block == block && cx.shader[def].kind == InstrKind::Phi;
        return is_stray_phi || scope.may_be_unrelated(cx, def, user);
    }
    def_block == block || !scope.knows_dominance || scope.cfg.dominates(def_block, block)
}

#[cold]
fn unavailable(cx: &Checker, scope: &Scope, def: InstrId, first: Use) -> Diagnostic {
    let (value, name) = (first.value, cx.name(first.value));
    let (code, message) = match first.src.role {
        Role::Pred(pred) => (
            DOMINANCE,
            format!(
                "`{name}` is not defined on every path to the end of `{}`",
                cx.slice(pred.span)
            ),
        ),
        _ if def == first.instr => {
            (USE_BEFORE_DEFINITION, format!("`{name}` is used in its own definition"))
        }
        _ if def > first.instr => {
            (USE_BEFORE_DEFINITION, format!("`{name}` is used before it is defined"))
        }
        _ => (DOMINANCE, format!("`{name}` is not defined on every path to this use")),
    };
    let is_other = |used: &&Use| {
        used.instr != first.instr && !is_available(cx, scope, def, used.instr, used.src)
    };
    let others = cx
        .uses(value)
        .iter()
        .filter(is_other)
        .map(|used| (used.src.name_span, "also used here".into()));
    Diagnostic::new(code, first.src.name_span, message)
        .with_note(cx.defined_here(first.src).filter(|_| def != first.instr))
        .with_note(others)
}

/// The block in which a use reads its value.
fn reading_block(cx: &Checker, used: &Use) -> Option<BlockId> {
    match used.src.role {
        Role::Pred(pred) => pred.id,
        _ => Some(cx.shader[used.instr].block),
    }
}

/// Moves a definition to the last place that precedes all of its uses, if its own operands exist
/// there.
fn move_up(cx: &Checker, scope: &Scope, value: ValueId, def: InstrId) -> Option<Fix> {
    let (shader, uses) = (cx.shader, cx.uses(value));
    let serves_all = |&block: &BlockId| {
        uses.iter().all(|used| {
            reading_block(cx, used).is_none_or(|reader| scope.cfg.dominates(block, reader))
        })
    };
    let dominators = std::iter::successors(Some(shader[def].block), |&block| {
        scope.cfg.immediate_dominator(block)
    });
    let block =
        dominators.take(if scope.knows_dominance { MAX_CLIMB } else { 1 }).find(serves_all)?;
    let in_block = |instr: &InstrId| shader[block].instrs.range().contains(&instr.index());
    let first_use = uses.iter().filter(|used| shader[used.instr].kind != InstrKind::Phi);
    let first_use = first_use.map(|used| used.instr).find(in_block);
    let limit = first_use.unwrap_or(InstrId(shader[block].instrs.end));
    let mut can_move = shader[def].kind != InstrKind::Phi && limit < def;
    cx.each_operand(def, |src| {
        let source = src.value().and_then(|value| shader[value].def);
        can_move &=
            source.is_none_or(|it| it < limit && scope.cfg.dominates(shader[it].block, block));
    });
    let place = first_use
        .map(|user| cx.before(user))
        .or_else(|| cx.block_end(block))
        .filter(|_| can_move)?;
    let (edits, is_lossless) = cx.move_line(def, &place);
    // Out of a branch, the intent may rather have been a phi.
    let is_safe = is_pure(cx, def) && is_lossless && block == shader[def].block;
    Some(
        Fix::new(format!("Move the definition of `{}` up", cx.name(value)), edits).safe_if(is_safe),
    )
}

/// Moves an instruction below the definitions of its operands, if nothing up to there needs its
/// result or theirs.
fn move_down(cx: &Checker, user: InstrId, early: &[(InstrId, Use)]) -> Option<Fix> {
    let shader = cx.shader;
    let last = early.iter().map(|(def, _)| *def).max()?;
    let is_free_until = |value, end: InstrId| {
        let mut readers =
            cx.uses(value).iter().map(|used| used.instr).take_while(|&reader| reader <= end);
        readers.all(|reader| reader == user || shader[reader].kind == InstrKind::Phi)
    };
    let can_move = shader[user].kind != InstrKind::Phi
        && early.iter().all(|&(def, used)| {
            def > user && shader[def].block == shader[user].block && is_free_until(used.value, def)
        })
        && shader.dest_value(user).is_none_or(|result| is_free_until(result, last));
    can_move.then(|| {
        let (edits, is_lossless) = cx.move_line(user, &cx.after(last));
        Fix::new("Move this instruction down", edits).safe_if(is_lossless && is_pure(cx, user))
    })
}

/// Whether an instruction gives the same result wherever in its block it stands.
fn is_pure(cx: &Checker, instr: InstrId) -> bool {
    let is_computation = match cx.shader[instr].kind {
        InstrKind::Alu(alu) => alu.op.derivative().is_none(),
        InstrKind::Const(_) | InstrKind::Undef | InstrKind::Deref(_) => true,
        _ => false,
    };
    is_computation && cx.registers(instr).next().is_none()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{branch, check, check_clean};

    #[test]
    fn own_operand() {
        check(
            "32 %1 = fadd %1, %1",
            expect![[r#"
            error[use-before-definition]: `%1` is used in its own definition
                32 %1 = fadd %1, %1
                             ^^
        "#]],
        );
    }

    #[test]
    fn a_use_above_two_definitions_is_one_mistake() {
        check(
            "
            32 %3 = fadd %1, %2
            32 %1 = fneg %0
            32 %2 = fabs %0
            ",
            expect![[r#"
                error[use-before-definition]: `%1` is used before it is defined
                    32 %3 = fadd %1, %2
                                 ^^
                  line 2: `%1` is defined here
                  line 3: `%2` is defined here
                  safe fix: Move this instruction down
                  - 32 %3 = fadd %1, %2
                  + 32 %3 = fadd %1, %2
            "#]],
        );
    }

    #[test]
    fn a_definition_is_not_moved_behind_itself() {
        let text = "impl main {\nloop ?{\nbreak\nblock b3:\n32 %2 = fneg %1\nblock b7:\n32 %1 = undefined\n";
        assert_eq!(super::super::fix_all(text), None);
    }

    #[test]
    fn a_moved_line_takes_no_other_along_when_lines_end_in_carriage_returns() {
        let fixed =
            super::super::fix_all("32 %2 = fneg %1\r32 %1 = fabs %0\r32 %3 = fneg %2\r\n").unwrap();
        let lines: Vec<_> = fixed.split(['\r', '\n']).filter(|line| !line.is_empty()).collect();
        assert_eq!(lines, ["32 %1 = fabs %0", "32 %2 = fneg %1", "32 %3 = fneg %2"]);
    }

    #[test]
    fn a_value_from_one_branch() {
        check(
            &branch(&[], &["32 %2 = fneg %1", "32 %3 = fabs %1"]),
            expect![[r#"
                error[dominance]: `%1` is not defined on every path to this use
                        32 %2 = fneg %1
                                     ^^
                  line 6: `%1` is defined here
                  line 12: also used here
                  fix: Move the definition of `%1` up
                  +     32 %1 = b2f32 %0
                  -         32 %1 = b2f32 %0
            "#]],
        );
    }

    #[test]
    fn a_phi_source_from_the_other_branch() {
        check(
            &branch(&[], &["32 %2 = phi b1: %1, b2: %1"]),
            expect![[r#"
                error[dominance]: `%1` is not defined on every path to the end of `b2`
                        32 %2 = phi b1: %1, b2: %1
                                                ^^
                  line 6: `%1` is defined here
                  fix: Move the definition of `%1` up
                  +     32 %1 = b2f32 %0
                  -         32 %1 = b2f32 %0
            "#]],
        );
    }

    #[test]
    fn a_branch_dominates_when_the_other_jumps_away() {
        check_clean(&branch(&["return"], &["32 %2 = fneg %1"]));
    }
}
