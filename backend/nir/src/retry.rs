//! Operations that become a loop: accesses to a resource that differs between lanes, and ordered
//! additions.

use ir_syntax::ops::{Intrinsic, TexSource};

use super::{
    Access, AtomicOp, BlockRef, Builder, If, Indices, Instr, InstrRef, Loop, Node, Operation,
    Program, Src, Srcs, Value, alu,
};

/// Says whether it added a loop.
pub(super) fn lower(program: &mut Program) -> bool {
    let (body, blocks) = (std::mem::take(&mut program.body), program.blocks.len());
    program.body = lower_list(&mut Builder::new(program), body);
    program.blocks.len() > blocks
}

fn lower_list(b: &mut Builder, list: Vec<Node>) -> Vec<Node> {
    let mut lowered = Vec::with_capacity(list.len());
    for mut node in list {
        match &mut node {
            Node::Block(block) => split_block(b, *block, &mut lowered),
            Node::If(branch) => {
                branch.then_body = lower_list(b, std::mem::take(&mut branch.then_body));
                branch.else_body = lower_list(b, std::mem::take(&mut branch.else_body));
            }
            Node::Loop(repeat) => repeat.body = lower_list(b, std::mem::take(&mut repeat.body)),
        }
        lowered.push(node);
    }
    lowered
}

/// The block itself keeps what follows its last loop, so that the phis behind it still name their
/// predecessor.
fn split_block(b: &mut Builder, block: BlockRef, before: &mut Vec<Node>) {
    for instr in std::mem::take(&mut b.program[block].instrs) {
        b.origin = b.program[instr].origin;
        let resources = varying_resources(b.program, &b.program[instr]);
        let is_ordered_add = matches!(
            b.program[instr].op,
            Operation::Intrinsic(Intrinsic::ordered_add_loop_gfx12_amd, _)
        );
        if is_ordered_add && b.program[instr].srcs.len() == 4 {
            before.push(finish_block(b));
            let is_done = try_ordered_add(b, instr);
            before.push(repeat_until(b, is_done, instr));
        } else if resources.is_empty() {
            b.emitted.push(instr);
        } else {
            before.push(finish_block(b));
            let is_served = use_first_resources(b, instr, &resources);
            before.push(repeat_until(b, is_served, instr));
        }
    }
    b.program[block].instrs = std::mem::take(&mut b.emitted);
}

fn finish_block(b: &mut Builder) -> Node {
    let block = b.program.add_block();
    b.program[block].instrs = std::mem::take(&mut b.emitted);
    Node::Block(block)
}

/// A loop around what has been emitted. Lanes for which the condition holds run `last` and leave.
fn repeat_until(b: &mut Builder, condition: Value, last: InstrRef) -> Node {
    let head = finish_block(b);
    b.emitted.push(last);
    b.effect(Operation::Break, Srcs::new());
    let (then_body, else_body) = (vec![finish_block(b)], vec![finish_block(b)]);
    let exit = Node::If(If { condition, then_body, else_body, origin: b.origin });
    let body = vec![head, exit, finish_block(b)];
    Node::Loop(Loop { body, origin: b.origin, divergent_break: false, divergent_continue: false })
}

/// The positions of the sources that name a resource which is marked non-uniform.
fn varying_resources(program: &Program, instr: &Instr) -> Vec<usize> {
    let is_marked = |position: usize| match &instr.op {
        Operation::Tex(tex) => match tex.sources[position] {
            TexSource::texture_handle | TexSource::texture_offset => tex.texture_non_uniform,
            TexSource::sampler_handle | TexSource::sampler_offset => tex.sampler_non_uniform,
            _ => false,
        },
        Operation::Intrinsic(intrinsic, indices) => {
            indices.access.has(Access::NON_UNIFORM)
                && intrinsic.source("buffer").or(intrinsic.source("image")) == Some(position)
        }
        _ => false,
    };
    let varies = |position: usize| program.constant(instr.srcs[position].value, 0).is_none();
    (0..instr.srcs.len()).filter(|&position| is_marked(position) && varies(position)).collect()
}

/// Gives the instruction the resources of the first lane. Returns whether they are this lane's too.
fn use_first_resources(b: &mut Builder, instr: InstrRef, positions: &[usize]) -> Value {
    let mut is_same: Option<Src> = None;
    for &position in positions {
        let own = b.program[instr].srcs[position].value;
        let shape = (b.bits(own), b.components(own));
        let first = b.load(Intrinsic::read_first_invocation, &[own], Indices::default(), shape);
        for (own, first) in b.channels(own).into_iter().zip(b.channels(first)) {
            let agrees = alu!(b, (ieq own first));
            is_same = Some(is_same.map_or(agrees, |so_far| alu!(b, (iand so_far agrees))));
        }
        b.program[instr].srcs[position] = first.into();
    }
    is_same.expect("a resource has a component").value
}

/// The addition only happens when the low half in memory is this workgroup's number. Makes the
/// instruction take the old high half, and returns whether it happened.
fn try_ordered_add(b: &mut Builder, instr: InstrRef) -> Value {
    let [address, offset, turn, amount] =
        [0, 1, 2, 3].map(|position| b.program[instr].srcs[position].value);
    let (turn, amount) = (alu!(b, (u2u32 turn)), alu!(b, (u2u64 amount)).value);
    let indices = Indices { atomic_op: Some(AtomicOp::OrderedAdd), ..Indices::default() };
    let old = b.load(Intrinsic::global_atomic_amd, &[address, amount, offset], indices, (64, 1));
    let is_turn = alu!(b, (ieq (unpack_64_2x32_split_x old) turn)).value;
    let high = Operation::Alu(ir_syntax::ops::AluOp::unpack_64_2x32_split_y, Default::default());
    (b.program[instr].op, b.program[instr].srcs) = (high, super::builder::plain(&[old]));
    b.load(Intrinsic::vote_any, &[is_turn], Indices::default(), (1, 1))
}
