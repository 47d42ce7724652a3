//! The shape of control flow: jumps, conditions and block labels.

use ir_syntax::ir::{BlockId, CfNode, InstrId, InstrKind, Jump};
use rustc_hash::{FxHashMap, FxHashSet};

use super::checker::{Checker, Scope, Verdict};
use super::code::rules;
use super::derefs::DEREF_OPERAND;
use super::sizes::Size;
use super::{Diagnostic, Fix, gotos};

rules! {
    JUMP = "jump", Error, "A jump stands where it cannot",
    "
    A jump ends its block. `break` and `continue` need a loop around them, and a loop's `continue` construct can
    be left only by `break`. A function uses either `if` and `loop` or `goto`; with `goto`, every block ends in a
    jump to a block that exists and is not the first, the two targets of a condition differ, and the blocks stand
    in reverse post-order. The newest Mesa allows `continue` only in a loop with a `continue` construct, which is
    a hint.
    ",
    wrong: "
        impl main {
            block b0:
            break
            block b1:
        }
    ",
    mended: "
        impl main {
            block b0:
            return
            block b1:
        }
    ";

    BLOCK_LABEL = "block-label", Error, "Two blocks have the same number",
    "Phis and jumps name blocks by their number, so each block of a function has its own.",
    wrong: "
        impl main {
            block b0:
            block b0:
        }
    ",
    mended: "
        impl main {
            block b0:
            block b1:
        }
    ";
}

/// What encloses a block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Function,
    Loop { has_construct: bool },
    ContinueConstruct,
}

/// Notes in `scope` when a fault makes the graph meaningless, so that phis and comments are not
/// blamed for it.
pub(super) fn check(cx: &Checker, scope: &mut Scope) {
    let is_goto = |instr: InstrId| {
        matches!(cx.shader[instr].kind, InstrKind::Jump(Jump::Goto(_) | Jump::GotoIf { .. }))
    };
    let is_flat = scope.function.body.iter().all(|node| matches!(node, CfNode::Block(_)));
    scope.is_structured = !(is_flat && scope.function.instr_ids().any(is_goto));
    let mut is_sound = check_labels(cx, scope);
    let errors_before = cx.found.borrow().len();
    let mut lists = vec![(&scope.function.body, Within::Function)];
    while let Some((list, within)) = lists.pop() {
        for node in list {
            match node {
                CfNode::Block(block) => {
                    if let Some(diagnostic) = check_block(cx, scope, *block, within) {
                        is_sound &= has_printed_successors(cx, scope, *block);
                        cx.report(diagnostic);
                    }
                }
                CfNode::If(branch) => {
                    lists.extend([(&branch.then_body, within), (&branch.else_body, within)])
                }
                CfNode::Loop(it) => {
                    let body = Within::Loop { has_construct: !it.continue_body.is_empty() };
                    lists.extend([(&it.body, body), (&it.continue_body, Within::ContinueConstruct)])
                }
            }
        }
    }
    scope.knows_dominance &= is_sound;
    if !scope.is_structured && scope.knows_edges() && cx.found.borrow().len() == errors_before {
        gotos::check_order(cx, scope);
    }
}

/// Whether a block's `succs` comment confirms the graph, and so the jump in it.
fn has_printed_successors(cx: &Checker, scope: &Scope, block: BlockId) -> bool {
    cx.shader[block].printed_succs.as_ref().is_some_and(|printed| {
        cx.shader[printed.blocks].iter().map(|it| it.id).eq(scope
            .cfg
            .succs(block)
            .iter()
            .copied()
            .map(Some))
    })
}

fn check_block(cx: &Checker, scope: &Scope, block: BlockId, within: Within) -> Option<Diagnostic> {
    let first_jump = cx.shader[block].instr_ids().find_map(|instr| match cx.shader[instr].kind {
        InstrKind::Jump(jump) => Some((instr, jump)),
        _ => None,
    });
    let Some((instr, jump)) = first_jump else {
        let (_, label) =
            cx.shader[block].label.filter(|_| !scope.is_structured && scope.knows_edges())?;
        return Some(Diagnostic::new(
            JUMP,
            label,
            "in a function that uses `goto`, every block ends in a jump",
        ));
    };
    let (span, name) = (cx.shader[instr].span, cx.opcode(instr));
    let removal = || Fix::new(format!("Remove `{name}`"), [cx.delete_line(span)]);
    if let Some(problem) = misplacement(scope, jump, within) {
        return Some(
            Diagnostic::new(JUMP, span, format!("`{name}` {problem}")).with_fix([removal()]),
        );
    }
    let (next, last) = (InstrId(instr.0 + 1), InstrId(cx.shader[block].instrs.end - 1));
    if instr != last && scope.lost_lines == 0 && !is_cut_between(cx, scope, instr, next) {
        let is_stray = matches!(cx.shader[last].kind, InstrKind::Jump(_))
            || cx.shader[block].printed_succs.is_some()
                && !has_printed_successors(cx, scope, block);
        let fix = match is_stray {
            true => removal(),
            false => Fix::new(
                format!("Move `{name}` to the end of the block"),
                cx.move_line(instr, &cx.after(last)).0,
            ),
        };
        let note = (cx.shader[next].span, "this follows it".to_string());
        let message = format!("`{name}` must be the last instruction of its block");
        return Some(Diagnostic::new(JUMP, span, message).with_note([note]).with_fix([fix]));
    }
    if jump == Jump::Continue
        && within == (Within::Loop { has_construct: false })
        && scope.knows_edges()
    {
        cx.hint_at_newest(|| {
            Diagnostic::new(JUMP, span, "this loop has a `continue`, but no `continue` construct")
        });
    }
    let targets = match jump {
        Jump::GotoIf { then, otherwise } if then.number == otherwise.number => {
            return Some(Diagnostic::new(
                JUMP,
                otherwise.span,
                "a conditional `goto` needs two different targets",
            ));
        }
        Jump::Goto(target) => [target, target],
        Jump::GotoIf { then, otherwise } => [then, otherwise],
        _ => return None,
    };
    let first = scope.function.block_ids().next().filter(|_| scope.knows_edges());
    if let Some(target) = targets.into_iter().find(|target| first.is_some() && target.id == first) {
        return Some(Diagnostic::new(
            JUMP,
            target.span,
            "no jump can lead to the first block of a function",
        ));
    }
    let missing = targets.into_iter().find(|target| target.id.is_none() && scope.knows_edges())?;
    Some(Diagnostic::new(
        JUMP,
        missing.span,
        format!("there is no block `{}`", cx.slice(missing.span)),
    ))
}

/// Whether lines are missing between two instructions, which then need not be in the same block.
pub(super) fn is_cut_between(
    cx: &Checker,
    scope: &Scope,
    earlier: InstrId,
    later: InstrId,
) -> bool {
    let elisions = &scope.function.elisions;
    let before = |instr: InstrId| {
        elisions.partition_point(|elision| elision.start < cx.shader[instr].span.start)
    };
    before(earlier) != before(later) || scope.may_be_unrelated(cx, earlier, later)
}

fn misplacement(scope: &Scope, jump: Jump, within: Within) -> Option<&'static str> {
    match (jump, within) {
        (Jump::Break | Jump::Continue, Within::Function) if scope.knows_dominance => {
            Some("is outside any loop")
        }
        (Jump::Continue | Jump::Return | Jump::Halt, Within::ContinueConstruct) => {
            Some("cannot stand in a loop's `continue` construct")
        }
        (Jump::Goto(_) | Jump::GotoIf { .. }, _)
            if scope.is_structured && scope.knows_dominance =>
        {
            Some("cannot stand in a function that has `if` or `loop`")
        }
        _ => None,
    }
}

/// Returns whether the labels tell the blocks apart.
fn check_labels(cx: &Checker, scope: &Scope) -> bool {
    let labels =
        || cx.shader.blocks[scope.function.blocks.range()].iter().filter_map(|block| block.label);
    if scope.function.impl_name.is_none() || labels().is_sorted_by(|a, b| a.0 < b.0) {
        return true;
    }
    let taken: FxHashSet<_> = labels().map(|(number, _)| number).collect();
    let mut unused = (0..u32::MAX).filter(|number| !taken.contains(number));
    let mut first_with = FxHashMap::default();
    for ((number, span), position) in labels().zip(0..) {
        let first = *first_with.entry(number).or_insert(span);
        if first == span {
            continue;
        }
        // Mesa numbers blocks in order, so the one that is out of step is the mistake.
        let (odd, other) = if number == position { (first, span) } else { (span, first) };
        let fix = unused.next().map(|number| cx.block_name(number));
        let fix = fix.map(|name| Fix::new(format!("Rename to `{name}`"), [(odd, name)]));
        let diagnostic =
            Diagnostic::new(BLOCK_LABEL, odd, format!("two blocks are called `{}`", cx.slice(odd)));
        cx.report(diagnostic.with_note([(other, "the other one".into())]).with_fix(fix));
    }
    taken.len() == labels().count()
}

pub(super) fn check_condition(cx: &Checker, instr: InstrId) -> Verdict {
    let Some(condition) = cx.shader.srcs(instr).first() else { return Ok(()) };
    if cx.shader[instr].kind == InstrKind::If && cx.deref_behind(condition).is_some() {
        let message = "a deref cannot be a condition; load it, or compare it with a null pointer";
        return Diagnostic::new(DEREF_OPERAND, condition.span, message)
            .with_note(cx.defined_here(condition))
            .raise();
    }
    cx.expect_operand(instr, condition, Size::width(1), || "a condition has".into())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, check_clean};

    #[test]
    fn code_after_a_jump() {
        check(
            "
            loop {
                block b1:
                break
                32 %1 = fneg %0
            }
            ",
            expect![[r#"
                error[jump]: `break` must be the last instruction of its block
                        break
                        ^^^^^
                  line 4: this follows it
                  fix: Move `break` to the end of the block
                  +     32 %1 = fneg %0
                  -     32 %1 = fneg %0
            "#]],
        );
    }

    #[test]
    fn a_fragment_may_be_inside_a_loop() {
        check_clean(
            "
            block b4:
            break
            ",
        );
    }

    #[test]
    fn a_continue_construct_cannot_return() {
        check(
            "
            impl main {
                block b0:
                loop {
                    block b1:
                } continue {
                    block b2:
                    return
                }
                block b3:
                block b4:
            }
            ",
            expect![[r#"
                error[jump]: `return` cannot stand in a loop's `continue` construct
                            return
                            ^^^^^^
                  fix: Remove `return`
                  -         return
            "#]],
        );
    }

    #[test]
    fn gotos_need_targets_and_blocks_need_gotos() {
        check(
            "
            impl main {
                block b0:
                goto b7
                block b1:
                32 %0 = undefined
                block b2:
                goto b3
                block b3:
            }
            ",
            expect![[r#"
                error[jump]: there is no block `b7`
                        goto b7
                             ^^
                error[jump]: in a function that uses `goto`, every block ends in a jump
                        block b1:
                              ^^
            "#]],
        );
    }

    #[test]
    fn continue_without_a_construct_is_only_a_hint() {
        let hints = |construct: &str| {
            let text = format!(
                "impl main {{\nblock b0:\nloop {{\nblock b1:\ncontinue\n{construct}}}\nblock b3:\nblock b4:\n}}\n"
            );
            let found = super::super::testing::diagnose(&text)
                .into_iter()
                .filter(|it| it.code == super::JUMP);
            found.map(|it| it.severity).collect::<Vec<_>>()
        };
        assert_eq!(hints(""), [super::super::Severity::Hint]);
        assert_eq!(hints("} continue {\nblock b2:\n"), []);
    }

    #[test]
    fn a_vector_condition() {
        check(
            "
            1x2 %0 = undefined
            if %0 {
            ",
            expect![[r#"
                error[operand-size]: `%0` has 2 components, but a condition has 1 component
                    if %0 {
                       ^^
                  line 1: `%0` is defined here
                  fix: Take `.x` with a `mov`
                  - if %0 {
                  + 1   %1 = mov %0.x
                  + if %1 {
            "#]],
        );
    }
}
