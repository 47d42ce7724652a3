//! Phis: where they stand, and how their sources match the block's predecessors.

use ir_syntax::ir::{BlockId, BlockRef, InstrId, InstrKind, Role, Span, Src};
use smallvec::SmallVec;

use super::checker::{Checker, Scope, Verdict};
use super::code::rules;
use super::edit::Edit;
use super::flow::is_cut_between;
use super::sizes::Size;
use super::{Diagnostic, Fix, derefs};

rules! {
    PHI_POSITION = "phi-position", Error, "A phi is not at the top of its block",
    "Phis choose their value on the way into a block, so they stand before every other instruction. The fix is safe.",
    wrong: "
        block b3:  // preds: b1 b2
        32 %5 = fneg %0
        32 %6 = phi b1: %1, b2: %2
    ",
    mended: "
        block b3:  // preds: b1 b2
        32 %6 = phi b1: %1, b2: %2
        32 %5 = fneg %0
    ";

    PHI_PREDECESSOR = "phi-predecessor", Error, "A phi's sources do not match the predecessors of its block",
    "
    A phi has exactly one source for each block that can come right before its own. In a whole function those
    follow from the control flow; in a fragment they are taken from the `preds` comment. Phis of one block that
    share a mistake are reported once. The fix relabels or drops a source, or adds an undefined one.
    ",
    wrong: "
        block b3:  // preds: b1 b2
        32 %6 = phi b1: %1, b4: %2
    ",
    mended: "
        block b3:  // preds: b1 b2
        32 %6 = phi b1: %1, b2: %2
    ";
}

/// Block numbers in ascending order.
pub(super) type Numbers = SmallVec<[u32; 8]>;

pub(super) fn sorted(numbers: impl Iterator<Item = u32>) -> Numbers {
    let mut numbers: Numbers = numbers.collect();
    numbers.sort_unstable();
    numbers
}

/// The numbers in the labels of blocks, unless one has no label.
pub(super) fn labels(cx: &Checker, blocks: &[BlockId]) -> Option<Numbers> {
    blocks.iter().map(|&block| cx.shader[block].label.map(|(number, _)| number)).collect()
}

pub(super) fn check_sources(cx: &Checker, phi: InstrId) -> Verdict {
    let (srcs, result) = (cx.shader.srcs(phi), cx.dest_size(phi));
    let mut known = srcs.iter().map(|src| cx.size(src)).filter(|&size| size != Size::default());
    if let Some(first) = known.next().filter(|first| !first.agrees_with(result))
        && known.all(|size| size == first)
    {
        cx.expect_result(phi, first, || "its sources have".into())?;
    }
    srcs.iter().try_for_each(|src| {
        cx.expect_operand(phi, src, result, || "the phi has".into())?;
        derefs::check_phi_source(cx, src)
    })
}

pub(super) fn check(cx: &Checker, scope: &Scope) {
    for block in scope.function.block_ids() {
        let mut first_other = None;
        let mut phis = SmallVec::<[InstrId; 16]>::new();
        for instr in cx.shader[block].instr_ids() {
            match (&cx.shader[instr].kind, first_other) {
                (InstrKind::Phi, None) => phis.push(instr),
                (InstrKind::Phi, Some(other))
                    if !is_cut_between(cx, scope, other, instr) && scope.lost_lines == 0 =>
                {
                    cx.report(misplaced(cx, scope, instr, other));
                }
                // These are reported themselves, and a line that is not understood may be meant as
                // a phi.
                (
                    InstrKind::Phi
                    | InstrKind::Broken
                    | InstrKind::Jump(_)
                    | InstrKind::Unknown { .. },
                    _,
                ) => {}
                _ => first_other = first_other.or(Some(instr)),
            }
        }
        if let Some(&first) = phis.first() {
            phis.retain(|phi| !is_cut_between(cx, scope, first, *phi));
            check_predecessors(cx, scope, block, &phis);
        }
    }
}

fn misplaced(cx: &Checker, scope: &Scope, phi: InstrId, other: InstrId) -> Diagnostic {
    // A phi that names other predecessors belongs to another block.
    let named = sorted(sources(cx, phi).map(|(pred, _)| pred.number));
    let belongs =
        predecessors(cx, scope, cx.shader[phi].block, phi).is_none_or(|preds| preds == named);
    let (edits, is_lossless) = cx.move_line(phi, &cx.before(other));
    Diagnostic::new(
        PHI_POSITION,
        cx.shader[phi].op_span,
        "a phi must come before the other instructions of its block",
    )
    .with_note([(cx.shader[other].span, "this comes before it".into())])
    .with_fix(belongs.then(|| Fix::new("Move the phi up", edits).safe_if(is_lossless)))
}

fn predecessors(
    cx: &Checker,
    scope: &Scope,
    block: BlockId,
    first_phi: InstrId,
) -> Option<Numbers> {
    if scope.knows_edges() {
        return Some(sorted(labels(cx, scope.cfg.preds(block))?.into_iter()));
    }
    let printed = cx.shader[block].printed_preds.as_ref()?;
    let elisions = &scope.function.elisions;
    let next_elision =
        elisions.get(elisions.partition_point(|elision| elision.end < printed.span.start));
    let is_adjacent =
        next_elision.is_none_or(|elision| elision.start > cx.shader[first_phi].span.start);
    (is_adjacent && scope.lost_lines == 0)
        .then(|| sorted(cx.shader[printed.blocks].iter().map(|pred| pred.number)))
}

fn sources<'a>(
    cx: &Checker<'a>,
    phi: InstrId,
) -> impl Iterator<Item = (BlockRef, &'a Src)> + use<'a> {
    cx.shader.srcs(phi).iter().filter_map(|src| match src.role {
        Role::Pred(pred) => Some((pred, src)),
        _ => None,
    })
}

fn check_predecessors(cx: &Checker, scope: &Scope, block: BlockId, phis: &[InstrId]) {
    let Some(preds) = predecessors(cx, scope, block, phis[0]) else { return };
    let named =
        phis.iter().map(|&phi| (sorted(sources(cx, phi).map(|(pred, _)| pred.number)), phi));
    let mut faulty: Vec<_> = named.filter(|(named, _)| *named != preds).collect();
    faulty.sort();
    // Each report walks the predecessors, so with many of both only some reports are affordable.
    for group in faulty.chunk_by(|a, b| a.0 == b.0).take(64) {
        let phis: Vec<_> = group.iter().map(|(_, phi)| *phi).collect();
        cx.report(mismatch(cx, scope, block, &preds, &group[0].0, &phis));
    }
}

/// The sources that name no predecessor, or one that an earlier source has named.
fn surplus<'a>(cx: &Checker<'a>, phi: InstrId, preds: &[u32]) -> Vec<(BlockRef, &'a Src)> {
    let mut seen = rustc_hash::FxHashSet::default();
    sources(cx, phi)
        .filter(|(pred, _)| preds.binary_search(&pred.number).is_err() || !seen.insert(pred.number))
        .collect()
}

fn mismatch(
    cx: &Checker,
    scope: &Scope,
    block: BlockId,
    preds: &[u32],
    named: &[u32],
    phis: &[InstrId],
) -> Diagnostic {
    let missing: Vec<_> =
        preds.iter().copied().filter(|pred| named.binary_search(pred).is_err()).collect();
    let list = |numbers: &[u32]| {
        let names: Vec<_> =
            numbers.iter().take(8).map(|&number| format!("`{}`", cx.block_name(number))).collect();
        names.join(", ") + if numbers.len() > 8 { " and more" } else { "" }
    };
    let (span, message) = match surplus(cx, phis[0], preds).first() {
        None => {
            (cx.shader[phis[0]].op_span, format!("this phi has no source for {}", list(&missing)))
        }
        Some((pred, _)) => {
            let name = cx.slice(pred.span);
            let message = match preds {
                [] => {
                    format!("this phi has a source for `{name}`, but its block has no predecessors")
                }
                _ if preds.contains(&pred.number) => {
                    format!("this phi has two sources for `{name}`")
                }
                _ => format!(
                    "`{name}` is not a predecessor of this block, which follows {}",
                    list(preds)
                ),
            };
            (pred.span, message)
        }
    };
    let label = cx.shader[block].label.map(|(_, span)| (span, "the phi's block".to_string()));
    let others = phis[1..]
        .iter()
        .map(|&phi| (cx.shader[phi].op_span, "this phi has the same mistake".to_string()));
    Diagnostic::new(PHI_PREDECESSOR, span, message)
        .with_note(label)
        .with_note(others)
        .with_fix(rematch(cx, scope, block, preds, &missing, phis))
}

fn rematch(
    cx: &Checker,
    scope: &Scope,
    block: BlockId,
    preds: &[u32],
    missing: &[u32],
    phis: &[InstrId],
) -> Option<Fix> {
    let first_surplus = surplus(cx, phis[0], preds);
    let mut edits = Vec::new();
    let title = match (&first_surplus[..], missing) {
        ([(wrong, _)], &[meant]) => {
            let pred = scope
                .cfg
                .preds(block)
                .iter()
                .copied()
                .find(|&pred| labels(cx, &[pred]).is_some_and(|it| it[0] == meant));
            for (wrong, src) in phis.iter().flat_map(|&phi| surplus(cx, phi, preds)) {
                let def = cx.definition(src).filter(|_| scope.knows_dominance);
                if def
                    .zip(pred)
                    .is_some_and(|(def, pred)| !scope.cfg.dominates(cx.shader[def].block, pred))
                {
                    return None;
                }
                edits.push((wrong.span, cx.block_name(meant)));
            }
            format!("Change `{}` to `{}`", cx.slice(wrong.span), cx.block_name(meant))
        }
        ([(wrong, _)], []) if !preds.is_empty() => {
            let surplus = phis.iter().flat_map(|&phi| surplus(cx, phi, preds));
            edits.extend(surplus.map(|(pred, src)| cx.delete_item(pred.span.cover(src.span))));
            format!("Drop the source for `{}`", cx.slice(wrong.span))
        }
        ([], _) if missing.len() <= 8 => {
            for &phi in phis {
                edits.extend(add_undefined(cx, scope, block, phi, missing)?);
            }
            "Add an undefined source".into()
        }
        _ => return None,
    };
    Some(Fix::new(title, edits))
}

fn add_undefined(
    cx: &Checker,
    scope: &Scope,
    block: BlockId,
    phi: InstrId,
    missing: &[u32],
) -> Option<[Edit; 2]> {
    let entry = scope.function.block_ids().next().filter(|&entry| entry != block)?;
    let size = Some(cx.dest_size(phi)).filter(|size| size.is_valid())?;
    let opens_with_phi =
        cx.shader[entry].instr_ids().next().is_some_and(|it| cx.shader[it].kind == InstrKind::Phi);
    let place = if opens_with_phi { cx.block_end(entry) } else { cx.block_start(entry) }?;
    let name = cx.fresh_name();
    let added: Vec<_> =
        missing.iter().map(|&pred| format!("{}: {name}", cx.block_name(pred))).collect();
    let (end, separator) = match cx.shader.srcs(phi).last() {
        Some(last) => (last.span.end, ", "),
        None => (cx.shader[phi].op_span.end, " "),
    };
    let definition = place.insert(&format!("{} = undefined", cx.head(phi, size, &name)));
    Some([definition, (Span { start: end, end }, format!("{separator}{}", added.join(", ")))])
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{branch, check};

    #[test]
    fn phis_with_the_same_missing_source() {
        check(
            &branch(&[], &["32 %2 = phi b1: %1", "1  %3 = phi b1: %0"]),
            expect![[r#"
                error[phi-predecessor]: this phi has no source for `b2`
                        32 %2 = phi b1: %1
                                ^^^
                  line 10: the phi's block
                  line 12: this phi has the same mistake
                  fix: Add an undefined source
                  +     32 %4 = undefined
                  +     1  %5 = undefined
                  -     32 %2 = phi b1: %1
                  -     1  %3 = phi b1: %0
                  +     32 %2 = phi b1: %1, b2: %4
                  +     1  %3 = phi b1: %0, b2: %5
            "#]],
        );
    }

    #[test]
    fn a_source_for_a_block_that_jumps_away() {
        check(
            &branch(&["halt"], &["1  %2 = phi b1: %0, b2: %0"]),
            expect![[r#"
                error[phi-predecessor]: `b2` is not a predecessor of this block, which follows `b1`
                        1  %2 = phi b1: %0, b2: %0
                                            ^^
                  line 11: the phi's block
                  fix: Drop the source for `b2`
                  -     1  %2 = phi b1: %0, b2: %0
                  +     1  %2 = phi b1: %0
            "#]],
        );
    }

    #[test]
    fn a_fragment_is_held_to_its_comment() {
        check(
            "
            block block_3:
            /* preds: block_1 block_2 */
            vec1 32 ssa_3 = phi block_1: ssa_1, block_1: ssa_2
            ",
            expect![[r#"
                error[phi-predecessor]: this phi has two sources for `block_1`
                    vec1 32 ssa_3 = phi block_1: ssa_1, block_1: ssa_2
                                                        ^^^^^^^
                  line 1: the phi's block
                  fix: Change `block_1` to `block_2`
                  - vec1 32 ssa_3 = phi block_1: ssa_1, block_1: ssa_2
                  + vec1 32 ssa_3 = phi block_1: ssa_1, block_2: ssa_2
            "#]],
        );
    }

    #[test]
    fn a_source_of_another_size() {
        check(
            &branch(&[], &["32 %2 = phi b1: %1, b2: %0"]),
            expect![[r#"
                error[operand-size]: `%0` has 1 bit, but the phi has 32 bits
                        32 %2 = phi b1: %1, b2: %0
                                                ^^
                  line 3: `%0` is defined here
                  fix: Convert with `b2i32`
                  +     32 %4 = b2i32 %0
                  -     32 %2 = phi b1: %1, b2: %0
                  +     32 %2 = phi b1: %1, b2: %4
            "#]],
        );
    }

    #[test]
    fn a_phi_below_its_use_is_one_mistake() {
        check(
            &branch(&[], &["1  %3 = inot %2", "1  %2 = phi b1: %0, b2: %0"]),
            expect![[r#"
                error[phi-position]: a phi must come before the other instructions of its block
                        1  %2 = phi b1: %0, b2: %0
                                ^^^
                  line 11: this comes before it
                  safe fix: Move the phi up
                  +     1  %2 = phi b1: %0, b2: %0
                  -     1  %2 = phi b1: %0, b2: %0
            "#]],
        );
    }
}
