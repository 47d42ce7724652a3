//! The most values that a shader holds at once, without compiling it.
//!
//! A value lives from its definition to its last use in the text, and to the end of a loop that
//! uses it without defining it. That is how a GPU holds it, which may run both sides of an `if`.

use ir_syntax::ir::{BlockRef, CfNode, InstrKind, Role, Shader, Span, Src, ValueId};

/// Constants and undefined values need no register, and do not count.
pub(super) fn peak(shader: &Shader) -> u32 {
    let mut changes = vec![0i32; shader.instrs.len() + 1];
    for (value, end) in shader.values.iter().zip(ends(shader)) {
        let Some(def) = value.def.filter(|def| end > def.0) else { continue };
        if !matches!(shader[def].kind, InstrKind::Const(_) | InstrKind::Undef) {
            changes[def.index()] += 1;
            changes[end as usize] -= 1;
        }
    }
    let live = changes.iter().scan(0, |live, change| {
        *live += change;
        Some(*live)
    });
    live.max().unwrap_or(0) as u32
}

/// An offset, and the number of the instructions that start before it.
#[derive(Clone, Copy)]
struct Point {
    offset: u32,
    instrs: u32,
}

impl Point {
    fn at(shader: &Shader, offset: u32) -> Self {
        Point { offset, instrs: shader.instrs.partition_point(|it| it.span.start < offset) as u32 }
    }
}

/// For each value, the first instruction at which it is dead.
fn ends(shader: &Shader) -> Vec<u32> {
    let loops = loops(shader).into_iter().map(|it| (it.start, Point::at(shader, it.end)));
    let mut lives = Lives { shader, loops: loops.collect(), ends: vec![0; shader.values.len()] };
    let (mut in_order, mut elsewhere) = (Vec::with_capacity(shader.srcs.len()), Vec::new());
    for (instr, instrs) in shader.instrs.iter().zip(0..) {
        for src in &shader[instr.srcs] {
            let Some(value) = src.value() else { continue };
            match src.role {
                // A phi reads each source at the end of the block that it comes from.
                Role::Pred(BlockRef { id: Some(block), .. }) => {
                    elsewhere.push((Point::at(shader, shader[block].span.end), value))
                }
                _ => in_order.push((Point { offset: instr.span.start, instrs }, value)),
            }
        }
    }
    let indirect = |src: &Src| Some((Point::at(shader, src.span.start), src.value()?));
    elsewhere.extend(shader.indirects.iter().filter_map(indirect));
    elsewhere.sort_by_key(|(at, _)| at.offset);
    lives.extend_to(in_order);
    lives.extend_to(elsewhere);
    lives.ends
}

struct Lives<'a> {
    shader: &'a Shader,
    /// The start and the end of each, in order.
    loops: Vec<(u32, Point)>,
    ends: Vec<u32>,
}

impl Lives<'_> {
    /// The uses are in the order of the text.
    fn extend_to(&mut self, uses: Vec<(Point, ValueId)>) {
        let (mut loops, mut around) = (self.loops.iter().peekable(), Vec::new());
        for (at, value) in uses {
            while let Some(&entered) = loops.next_if(|(start, _)| *start < at.offset) {
                leave(&mut around, entered.0);
                around.push(entered);
            }
            leave(&mut around, at.offset);
            let defined = self.shader[value].span.start;
            let outermost = around.get(around.partition_point(|(start, _)| *start < defined));
            let end = &mut self.ends[value.index()];
            *end = outermost.map_or(at, |&(_, end)| end).instrs.max(*end);
        }
    }
}

fn leave(around: &mut Vec<(u32, Point)>, at: u32) {
    while around.pop_if(|(_, end)| end.offset < at).is_some() {}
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
