//! The `nir-analyzer/controlFlow` request. docs/protocol.md describes its JSON.

use analysis::EdgeKind;
use serde::Serialize;

use super::shader::ShaderParams;
use crate::server::rpc::lsp;
use crate::server::view::{Answer, View};

#[derive(Serialize)]
pub(in crate::server) struct Graph {
    version: i32,
    function: String,
    blocks: Vec<Block>,
    edges: Vec<Edge>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Block {
    name: String,
    range: lsp::Range,
    instructions: usize,
    loop_depth: u32,
    divergent_branch: bool,
}

#[derive(Serialize)]
struct Edge {
    from: usize,
    to: usize,
    kind: &'static str,
    divergent: bool,
}

pub(in crate::server) fn graph(view: &View, params: &ShaderParams) -> Answer<Graph> {
    let Some(graph) = view.snapshot.control_flow(params.place.offset(view))? else {
        return Ok(None);
    };
    let blocks = graph.blocks.into_iter().map(|block| Block {
        name: block.name,
        range: view.range(block.span),
        instructions: block.instructions,
        loop_depth: block.loop_depth,
        divergent_branch: block.divergent_branch,
    });
    let edges = graph.edges.iter().map(|edge| Edge {
        from: edge.from,
        to: edge.to,
        kind: match edge.kind {
            EdgeKind::Then => "then",
            EdgeKind::Else => "else",
            EdgeKind::Back => "back",
            EdgeKind::Exit => "exit",
            _ => "next",
        },
        divergent: edge.divergent,
    });
    Ok(Some(Graph {
        version: view.version,
        function: graph.function,
        blocks: blocks.collect(),
        edges: edges.collect(),
    }))
}
