//! The order of the blocks in a function that uses `goto`.

use ir_syntax::ir::BlockId;
use rustc_hash::FxHashSet;

use super::Diagnostic;
use super::checker::{Checker, Scope};
use super::flow::JUMP;

/// The blocks must stand in reverse post-order, which leaves no place for one that cannot be
/// reached.
pub(super) fn check_order(cx: &Checker, scope: &Scope) {
    let written =
        || scope.function.block_ids().filter(|&block| Some(block) != scope.function.end_block);
    let Some(first) = written().next() else { return };
    let label = |block: BlockId| cx.shader[block].label.map(|(_, span)| span);
    let problem = match written().find(|&block| !scope.cfg.is_reachable(block)) {
        Some(block) => label(block).map(|span| (span, "no jump leads to this block".to_string())),
        None => {
            let mut pairs = written().zip(post_order(scope, first).into_iter().rev());
            pairs.find(|(found, due)| found != due).and_then(|(found, due)| {
                let due = cx.slice(label(due)?);
                Some((
                    label(found)?,
                    format!(
                        "with `goto`, blocks stand in reverse post-order, so `{due}` comes here"
                    ),
                ))
            })
        }
    };
    if let Some((span, message)) = problem {
        cx.report_fault(cx.raise_since(24, 1, || Diagnostic::new(JUMP, span, message)));
    }
}

fn post_order(scope: &Scope, first: BlockId) -> Vec<BlockId> {
    let mut seen: FxHashSet<_> = scope.function.end_block.into_iter().chain([first]).collect();
    let mut path = vec![(first, scope.cfg.succs(first).iter())];
    let mut order = Vec::new();
    while let Some((block, successors)) = path.last_mut() {
        match successors.find(|&&next| seen.insert(next)) {
            Some(&next) => path.push((next, scope.cfg.succs(next).iter())),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::super::probes::{expect_fault, shader};

    #[test]
    fn targets_and_order() {
        for (jump, place, words) in [
            ("goto b1 if %5 else b2", "", ""),
            ("32 %9 = deref_cast (uint *)%1 (shared uint); goto b1 if %9 else b2", "", ""),
            ("goto b2 if %5 else b1", "block b1", "`b2` comes here"),
            ("goto b1", "block b2", "no jump leads"),
            ("goto b0 if %5 else b1", "goto b0", "first block"),
            ("goto b1 if %5 else b1", "else b1", "two different"),
        ] {
            let blocks = "block b1:\ngoto b3\nblock b2:\ngoto b3\nblock b3:\n";
            expect_fault(&shader("KERNEL", jump).replace("block b1:\n", blocks), place, words);
        }
    }
}
