//! Edges against those that Mesa printed, and dominance against its definition.

use crate::generate;
use crate::properties::seeds;
use crate::support::SAMPLES;
use ir_syntax::cfg::Cfg;
use ir_syntax::ir::{BlockId, BlockList, FunctionId, Shader};
use ir_syntax::parse;

pub(crate) fn edges_match_comments(shader: &Shader) -> bool {
    let agrees = |printed: &Option<BlockList>, found: &[BlockId]| {
        printed.as_ref().is_none_or(|list| {
            shader[list.blocks].iter().map(|block| block.id).eq(found.iter().copied().map(Some))
        })
    };
    shader.functions.iter().zip(0..).all(|(function, id)| {
        let cfg = Cfg::new(shader, FunctionId(id));
        function.block_ids().all(|block| {
            agrees(&shader[block].printed_preds, cfg.preds(block))
                && agrees(&shader[block].printed_succs, cfg.succs(block))
        })
    })
}

#[test]
fn structured_edges() {
    assert!(SAMPLES.iter().all(|sample| edges_match_comments(&parse(sample))));
    let shader = parse(
        "impl main {\nblock b0: // preds:, succs: b1\nloop {\nblock b1: // preds: b0 b5\nif %0 {\nblock b2:\ncontinue\n// succs: b5
        } else {\nblock b3:\nreturn\n// succs: b7\n}\nblock b4: // preds:, succs: b5\n} continue {
        block b5: // preds: b2 b4, succs: b1\n}\nblock b6: // preds:, succs: b7\nblock b7:\n}",
    );
    assert!(edges_match_comments(&shader));
    let cfg = Cfg::new(&shader, FunctionId(0));
    assert_eq!(
        (0..8).map(|block| cfg.loop_depth(BlockId(block))).collect::<Vec<_>>(),
        [0, 1, 1, 1, 1, 1, 0, 0]
    );
}

/// The blocks that the first one reaches when `removed` is taken out.
fn reached(cfg: &Cfg, count: usize, removed: Option<BlockId>) -> Vec<bool> {
    let (mut seen, mut pending) = (vec![false; count], vec![BlockId(0)]);
    while let Some(block) = pending.pop() {
        if Some(block) != removed && !std::mem::replace(&mut seen[block.index()], true) {
            pending.extend(cfg.succs(block));
        }
    }
    seen
}

#[test]
fn dominance_follows_its_definition() {
    for mut rng in seeds(100) {
        let count = rng.u32(1..24);
        let jump = |block| {
            format!(
                "block b{block}:\ngoto b{} if %0 else b{}\n",
                rng.u32(..count),
                rng.u32(..count)
            )
        };
        let gotos = format!("impl main {{\n{}}}", (0..count).map(jump).collect::<String>());
        for shader in [parse(&gotos), parse(&generate::shader(&mut rng))] {
            let (cfg, blocks) =
                (Cfg::new(&shader, FunctionId(0)), || shader.functions[0].block_ids());
            let reachable = reached(&cfg, shader.blocks.len(), None);
            assert_eq!(
                cfg.reverse_postorder().count(),
                reachable.iter().filter(|&&seen| seen).count()
            );
            for dominator in blocks() {
                assert_eq!(cfg.is_reachable(dominator), reachable[dominator.index()]);
                let without = reached(&cfg, shader.blocks.len(), Some(dominator));
                for block in blocks() {
                    assert_eq!(cfg.dominates(dominator, block), !without[block.index()]);
                    if let Some(nearest) = cfg.immediate_dominator(block) {
                        assert_eq!(
                            cfg.dominates(dominator, nearest),
                            dominator != block && !without[block.index()]
                        );
                    }
                }
            }
        }
    }
}
