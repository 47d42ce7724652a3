//! The most values that a shader holds at once, without compiling it.
//!
//! A value lives from its definition to its last use in the text, and to the end of a loop that
//! uses it without defining it. That is how a GPU holds it, which may run both sides of an `if`.

use ir_syntax::ir::{CfNode, InstrKind, Role, Shader, Span, ValueId};

/// Constants and undefined values need no register, and do not count.
pub(super) fn peak(shader: &Shader) -> u32 {
    let (mut births, mut deaths) = (Vec::new(), Vec::new());
    for (value, end) in shader.values.iter().zip(ends(shader)) {
        let Some(def) = value.def.map(|def| &shader[def]) else { continue };
        if end > def.span.start && !matches!(def.kind, InstrKind::Const(_) | InstrKind::Undef) {
            births.push(def.span.start);
            deaths.push(end);
        }
    }
    // The stable sort is the faster on what is nearly in order, as births and uses are.
    births.sort();
    deaths.sort_unstable();
    let mut dead = 0;
    let live = births.iter().zip(1..).map(|(&birth, born)| {
        dead += deaths[dead..].iter().take_while(|&&death| death <= birth).count();
        born - dead
    });
    live.max().unwrap_or(0) as u32
}

/// The offset at which each value dies.
fn ends(shader: &Shader) -> Vec<u32> {
    let mut ends = vec![0; shader.values.len()];
    let mut loops = loops(shader).into_iter().peekable();
    let mut around: Vec<Span> = Vec::new();
    for (at, value) in uses(shader) {
        while let Some(entered) = loops.next_if(|next| next.start < at) {
            leave(&mut around, entered.start);
            around.push(entered);
        }
        leave(&mut around, at);
        let defined = shader[value].span.start;
        let outermost = around.get(around.partition_point(|repeat| repeat.start < defined));
        ends[value.index()] = ends[value.index()].max(outermost.map_or(at, |repeat| repeat.end));
    }
    ends
}

fn leave(around: &mut Vec<Span>, at: u32) {
    while around.pop_if(|repeat| repeat.end < at).is_some() {}
}

/// By offset. A phi reads each source at the end of the block that it comes from.
fn uses(shader: &Shader) -> Vec<(u32, ValueId)> {
    let mut uses = Vec::with_capacity(shader.srcs.len());
    for instr in &shader.instrs {
        for src in &shader[instr.srcs] {
            let at = match src.role {
                Role::Pred(pred) => {
                    pred.id.map_or(instr.span.start, |block| shader[block].span.end)
                }
                _ => instr.span.start,
            };
            uses.extend(src.value().map(|value| (at, value)));
        }
    }
    uses.extend(shader.indirects.iter().filter_map(|src| Some((src.span.start, src.value()?))));
    uses.sort_by_key(|&(at, _)| at);
    uses
}

fn loops(shader: &Shader) -> Vec<Span> {
    let mut loops = Vec::new();
    let mut pending: Vec<_> = shader.functions.iter().flat_map(|function| &function.body).collect();
    while let Some(node) = pending.pop() {
        match node {
            CfNode::Block(_) => {}
            CfNode::If(branch) => pending.extend(branch.then_body.iter().chain(&branch.else_body)),
            CfNode::Loop(repeat) => {
                loops.push(repeat.span);
                pending.extend(repeat.body.iter().chain(&repeat.continue_body));
            }
        }
    }
    loops.sort_unstable();
    loops
}
