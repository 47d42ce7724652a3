//! Ways to compare and describe shaders, and the invariants that consumers rely on.

use ir_syntax::ir::{
    BlockId, CfNode, Dest, Dialect, FunctionId, InstrId, InstrKind, Operand, Shader, Span,
};
use ir_syntax::print::Printer;

/// Three dumps that between them use most of the syntax of three generations of the printer.
pub(crate) const SAMPLES: [&str; 3] = [
    include_str!("samples/20.3.nir"),
    include_str!("samples/23.1.nir"),
    include_str!("samples/26.1.nir"),
];

/// Everything in the IR but its spans, its dialect and what it is quoted in.
pub(crate) fn without_spans(shader: &Shader) -> String {
    let mut shader = shader.clone();
    shader.dialect = Dialect::default();
    shader.functions.iter_mut().for_each(|function| function.is_quoted = false);
    let text = format!("{shader:?}");
    text.split("Span { start: ")
        .map(|piece| piece.split_once(" }").map_or(piece, |(_, rest)| rest))
        .collect()
}

/// The IR of `text`, which must have no errors, in today's spelling and one instruction to a line.
pub(crate) fn modern(text: &str) -> String {
    let shader = ir_syntax::parse(text);
    assert_eq!(shader.errors, []);
    check_invariants(&shader, text);
    let printer = Printer::new(&shader, text, Dialect::default());
    (0..shader.instrs.len() as u32).map(|instr| printer.instr(InstrId(instr)) + "\n").collect()
}

pub(crate) fn line_of(text: &str, span: Span) -> usize {
    1 + text[..span.start as usize].matches('\n').count()
}

pub(crate) fn check_invariants(shader: &Shader, text: &str) {
    let check_span = |span: Span| assert!(text.get(span.range()).is_some(), "{span:?} in:\n{text}");
    shader
        .errors
        .iter()
        .flat_map(|error| error.repair.iter().map(|repair| repair.0).chain([error.span]))
        .for_each(check_span);
    shader
        .variables
        .iter()
        .flat_map(|variable| [variable.span, variable.name_span])
        .for_each(check_span);
    shader.values.iter().flat_map(|value| [value.span, value.type_span]).for_each(check_span);
    shader.srcs.iter().flat_map(|src| [src.span, src.name_span]).for_each(check_span);
    shader.indices.iter().flat_map(|index| [index.span, index.value_span]).for_each(check_span);
    shader.instrs.iter().flat_map(|instr| [instr.span, instr.op_span]).for_each(check_span);
    shader.blocks.iter().map(|block| block.span).for_each(check_span);
    assert!(shader.instrs.is_sorted_by_key(|instr| instr.span.start), "{text}");

    let mut instr_count = 0;
    for (function, id) in shader.functions.iter().zip(0..) {
        check_span(function.span);
        if function.body.is_empty() {
            assert!(
                function.impl_name.is_none()
                    && function.instrs.is_empty()
                    && function.blocks.is_empty()
            );
            continue;
        }
        let (mut blocks, mut instrs) = (Vec::new(), Vec::new());
        walk(shader, &function.body, &mut blocks, &mut instrs);
        blocks.extend(function.end_block);
        assert_eq!(blocks, function.block_ids().collect::<Vec<_>>(), "{text}");
        assert_eq!(instrs, function.instr_ids().collect::<Vec<_>>(), "{text}");
        instr_count += instrs.len();
        for instr in instrs {
            check_operands(shader, FunctionId(id), instr);
        }
    }
    assert_eq!(instr_count, shader.instrs.len());
}

fn check_operands(shader: &Shader, id: FunctionId, instr: InstrId) {
    for src in shader.srcs(instr) {
        match src.operand {
            Operand::Value(value) => assert!(shader[id].values.range().contains(&value.index())),
            Operand::Register(register) => assert_eq!(shader[register.id].function, id),
            _ => {}
        }
    }
    if let Dest::Value(value) = shader[instr].dest {
        assert_eq!(shader[value].def, Some(instr));
    }
}

fn walk(shader: &Shader, nodes: &[CfNode], blocks: &mut Vec<BlockId>, instrs: &mut Vec<InstrId>) {
    let is_block = |node: &CfNode| matches!(node, CfNode::Block(_));
    assert!(nodes.first().is_some_and(is_block) && nodes.last().is_some_and(is_block));
    assert!(nodes.windows(2).all(|pair| pair.iter().any(is_block)));
    for node in nodes {
        let (instr, kind, lists) = match node {
            CfNode::Block(block) => {
                assert!(shader[shader[*block].instrs].iter().all(|instr| instr.block == *block));
                blocks.push(*block);
                instrs.extend(shader[*block].instr_ids());
                continue;
            }
            CfNode::If(branch) => {
                (branch.instr, InstrKind::If, [&branch.then_body, &branch.else_body])
            }
            CfNode::Loop(repeat) => {
                (repeat.instr, InstrKind::Loop, [&repeat.body, &repeat.continue_body])
            }
        };
        assert_eq!((&shader[instr].kind, Some(&shader[instr].block)), (&kind, blocks.last()));
        assert_eq!(shader.srcs(instr).len(), usize::from(kind == InstrKind::If));
        instrs.push(instr);
        walk(shader, lists[0], blocks, instrs);
        if kind == InstrKind::If || !lists[1].is_empty() {
            walk(shader, lists[1], blocks, instrs);
        }
    }
}
