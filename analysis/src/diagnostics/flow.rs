//! The shape of control flow: jumps, conditions and block labels.

use ir_syntax::ir::{BlockId, BlockRef, CfNode, InstrId, InstrKind, Jump};
use rustc_hash::FxHashMap;

use super::checker::{Checker, Scope, Verdict};
use super::code::rules;
use super::derefs::DEREF_OPERAND;
use super::sizes::Size;
use super::{Diagnostic, Fix};

rules! {
    JUMP = "jump", Error, "A jump stands where it cannot",
    "
    A jump ends its block. `break` and `continue` need a loop around them, and a loop's `continue` construct can
    be left only by `break`. A function uses either `if` and `loop` or `goto`; with `goto`, every block ends in a
    jump to a block that exists.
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
    Loop,
    ContinueConstruct,
}

/// Notes in `scope` when a fault makes the graph meaningless, so that phis and comments are not blamed for it.
pub(super) fn check(cx: &Checker, scope: &mut Scope) {
    let reported = cx.found.borrow().len();
    let is_goto = |instr: InstrId| {
        matches!(cx.shader[instr].kind, InstrKind::Jump(Jump::Goto(_) | Jump::GotoIf { .. }))
    };
    let is_flat = scope.function.body.iter().all(|node| matches!(node, CfNode::Block(_)));
    scope.is_structured = !(is_flat && scope.function.instr_ids().any(is_goto));
    let mut lists = vec![(&scope.function.body, Within::Function)];
    while let Some((list, within)) = lists.pop() {
        for node in list {
            match node {
                CfNode::Block(block) => check_block(cx, scope, *block, within),
                CfNode::If(branch) => {
                    lists.extend([(&branch.then_body, within), (&branch.else_body, within)])
                }
                CfNode::Loop(it) => {
                    lists.extend([(&it.body, Within::Loop), (&it.continue_body, Within::ContinueConstruct)])
                }
            }
        }
    }
    check_labels(cx, scope);
    scope.knows_dominance &= cx.found.borrow().len() == reported;
}

fn check_block(cx: &Checker, scope: &Scope, block: BlockId, within: Within) {
    let first_jump = cx.shader[block].instr_ids().find_map(|instr| match cx.shader[instr].kind {
        InstrKind::Jump(jump) => Some((instr, jump)),
        _ => None,
    });
    let Some((instr, jump)) = first_jump else {
        if let Some((_, label)) =
            cx.shader[block].label.filter(|_| !scope.is_structured && scope.knows_edges())
        {
            cx.report(Diagnostic::new(
                JUMP,
                label,
                "in a function that uses `goto`, every block ends in a jump",
            ));
        }
        return;
    };
    let (span, name) = (cx.shader[instr].span, cx.opcode(instr));
    let removal = || Fix::new(format!("Remove `{name}`"), [cx.delete_line(span)]);
    if let Some(problem) = misplacement(scope, jump, within) {
        return cx.report(Diagnostic::new(JUMP, span, format!("`{name}` {problem}")).with_fix([removal()]));
    }
    let last = InstrId(cx.shader[block].instrs.end - 1);
    let next = InstrId(instr.0 + 1);
    if instr != last && scope.lost_lines == 0 && !is_cut_between(cx, scope, instr, next) {
        let fix = match cx.shader[last].kind {
            InstrKind::Jump(_) => removal(),
            _ => Fix::new(
                format!("Move `{name}` to the end of the block"),
                cx.move_line(instr, &cx.after(last)).0,
            ),
        };
        let note = (cx.shader[next].span, "this follows it".to_string());
        let message = format!("`{name}` must be the last instruction of its block");
        return cx.report(Diagnostic::new(JUMP, span, message).with_note([note]).with_fix([fix]));
    }
    let targets = match jump {
        Jump::Goto(target) => [Some(target), None],
        Jump::GotoIf { then, otherwise } => [Some(then), Some(otherwise)],
        _ => [None, None],
    };
    let is_missing = |target: &BlockRef| target.id.is_none() && scope.knows_edges();
    for target in targets.into_iter().flatten().filter(is_missing) {
        cx.report(Diagnostic::new(
            JUMP,
            target.span,
            format!("there is no block `{}`", cx.slice(target.span)),
        ));
    }
}

/// Whether lines are missing between two instructions, which then need not be in the same block.
pub(super) fn is_cut_between(cx: &Checker, scope: &Scope, earlier: InstrId, later: InstrId) -> bool {
    let elisions = &scope.function.elisions;
    let before =
        |instr: InstrId| elisions.partition_point(|elision| elision.start < cx.shader[instr].span.start);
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
        (Jump::Goto(_) | Jump::GotoIf { .. }, _) if scope.is_structured && scope.knows_dominance => {
            Some("cannot stand in a function that has `if` or `loop`")
        }
        _ => None,
    }
}

fn check_labels(cx: &Checker, scope: &Scope) {
    let labels = || cx.shader.blocks[scope.function.blocks.range()].iter().filter_map(|block| block.label);
    if scope.function.impl_name.is_none() || labels().is_sorted_by(|a, b| a.0 < b.0) {
        return;
    }
    let mut first_with = FxHashMap::default();
    for (number, span) in labels() {
        first_with.entry(number).or_insert(span);
    }
    // The numbers that are missing are likely those that phis and comments still use.
    let mut unused = (0..u32::MAX).filter(|number| !first_with.contains_key(number));
    for (first, span) in labels().map(|(number, span)| (first_with[&number], span)).filter(|(a, b)| a != b) {
        let fix = unused.next().map(|number| cx.block_name(number));
        let fix = fix.map(|name| Fix::new(format!("Rename to `{name}`"), [(span, name)]));
        let message = format!("there is already a block `{}`", cx.slice(span));
        cx.report(
            Diagnostic::new(BLOCK_LABEL, span, message)
                .with_note([(first, "the first one".into())])
                .with_fix(fix),
        );
    }
}

pub(super) fn check_condition(cx: &Checker, instr: InstrId) -> Verdict {
    let Some(condition) = cx.shader.srcs(instr).first() else { return Ok(()) };
    if cx.definition(condition).is_some_and(|def| matches!(cx.shader[def].kind, InstrKind::Deref(_))) {
        let message = "a deref cannot be a condition; load it, or compare it with a null pointer";
        return Diagnostic::new(DEREF_OPERAND, condition.span, message)
            .with_note(cx.defined_here(condition))
            .raise();
    }
    cx.expect_operand(instr, condition, Size::width(1), || "a condition has".into())
}
