//! The ranges through which a selection grows from the cursor.

use ir_syntax::ir::{CfNode, InstrKind, Span};

use crate::folding::node_span;
use crate::parsed::Parsed;
use crate::{Cancellable, Snapshot};

impl Snapshot {
    /// Innermost first; each contains the one before it.
    pub fn selection_ranges(&self, offset: u32) -> Cancellable<Vec<Span>> {
        self.at(offset, |placed, offset| {
            let mut spans = candidates(placed, offset);
            spans.retain(|span| !span.is_empty() && span.touches(offset));
            spans.sort_by_key(|span| span.end - span.start);
            spans.dedup_by(|outer, inner| outer == inner || outer.cover(*inner) != *outer);
            spans.into_iter().map(|span| placed.absolute(span)).collect()
        })
    }
}

fn candidates(parsed: &Parsed, offset: u32) -> Vec<Span> {
    let shader = &parsed.shader;
    let mut spans = vec![parsed.extent()];
    spans.extend(parsed.mention_at(offset).map(|mention| mention.span));
    spans.extend(shader.variables.iter().map(|variable| variable.span));
    spans.extend(shader.header.fields.iter().map(|field| field.span));
    if let Some(id) = parsed.instr_on_line(offset) {
        let instr = &shader[id];
        spans.extend([instr.span, instr.op_span]);
        spans.extend(shader.dest_value(id).map(|value| shader[value].type_span));
        spans.extend(with_whole_list(shader.srcs(id).iter().map(|src| src.span)));
        if let InstrKind::Intrinsic(_, indices) = instr.kind {
            spans.extend(shader[indices].iter().map(|index| index.value_span));
            spans.extend(with_whole_list(shader[indices].iter().map(|index| index.span)));
        }
    }
    if let Some(function) = parsed.function_near(offset).map(|function| &shader[function]) {
        spans.push(function.span);
        let mut around: Vec<_> = function.body.iter().collect();
        while let Some(node) = around.iter().find(|node| node_span(shader, node).touches(offset)) {
            spans.push(node_span(shader, node));
            around = match node {
                CfNode::Block(_) => break,
                CfNode::If(branch) => branch.then_body.iter().chain(&branch.else_body).collect(),
                CfNode::Loop(repeat) => repeat.body.iter().chain(&repeat.continue_body).collect(),
            };
        }
    }
    spans
}

fn with_whole_list(items: impl Iterator<Item = Span> + Clone) -> impl Iterator<Item = Span> {
    items.clone().chain(items.reduce(Span::cover))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::fixture::{Fixture, LOOP};

    #[test]
    fn a_selection_grows_from_a_name_to_the_shader() {
        let fixture = Fixture::at(LOOP, "iadd %3, $0%5");
        let ranges =
            fixture.snapshot().selection_ranges(fixture.cursor).unwrap().into_iter().map(|span| {
                format!(
                    "{} {}\n",
                    fixture.lines(span),
                    fixture.source(span).lines().next().unwrap()
                )
            });
        expect![[r#"
            27-27 %5
            27-27 %5 (0x1)
            27-27 %3, %5 (0x1)
            27-27 32    %6 = iadd %3, %5 (0x1)
            25-28 block b4:  // preds: b3
            13-29 loop {
            7-37 impl main {
            1-37 shader: MESA_SHADER_COMPUTE
        "#]]
        .assert_eq(&ranges.collect::<String>());
    }
}
