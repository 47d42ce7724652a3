//! The ranges that an editor can fold.

use ir_syntax::ir::{CfNode, Shader, Span};

use crate::parsed::Parsed;
use crate::text::shifted;
use crate::{Cancellable, Snapshot, db};

impl Snapshot {
    /// Spans of two lines or more, outermost first. A large document folds by shader and function
    /// only.
    pub fn folds(&self) -> Cancellable<Vec<Span>> {
        self.query(|| {
            let mut folds = Vec::new();
            for (section, checked) in self.checked_shaders() {
                let shader = &checked.overview;
                let mut spans: Vec<_> =
                    shader.children.iter().chain([shader]).map(|item| item.span).collect();
                if !self.is_large() {
                    spans.extend(db::inner_folds(&self.db, section.source));
                }
                folds.extend(spans.into_iter().map(|span| shifted(span, section.span.start)));
            }
            let text = self.text();
            folds.retain(|span| text.line(span.start) < text.line(span.end));
            folds.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
            folds.dedup_by_key(|span| text.line(span.start));
            folds
        })
    }
}

pub(crate) fn inner(parsed: &Parsed) -> Vec<Span> {
    let shader = &parsed.shader;
    let fields = shader.header.fields.iter().map(|field| field.span);
    let header =
        fields.filter(|&span| shader.header.span.is_none_or(|title| span.start > title.end));
    let globals = shader.variables.iter().filter(|variable| variable.function.is_none());
    let mut folds: Vec<_> = header.reduce(Span::cover).into_iter().collect();
    folds.extend(globals.map(|variable| variable.span).reduce(Span::cover));
    folds.extend(parsed.aco_folds());
    let mut pending: Vec<_> = shader.functions.iter().flat_map(|function| &function.body).collect();
    while let Some(node) = pending.pop() {
        match node {
            CfNode::Block(block) => folds.extend(shader[*block].label.map(|_| shader[*block].span)),
            CfNode::If(branch) => {
                folds.extend(halves(parsed, branch.span, &branch.then_body, "else"));
                pending.extend(branch.then_body.iter().chain(&branch.else_body));
            }
            CfNode::Loop(repeat) => {
                folds.extend(halves(parsed, repeat.span, &repeat.body, "continue"));
                pending.extend(repeat.body.iter().chain(&repeat.continue_body));
            }
        }
    }
    folds
}

/// The parts of a construct before and after the line with `keyword`, or all of it if there is no
/// such line.
fn halves(parsed: &Parsed, whole: Span, first_body: &[CfNode], keyword: &str) -> Vec<Span> {
    let body_end = first_body.last().map_or(whole.end, |node| node_span(&parsed.shader, node).end);
    match parsed.source(Span { start: body_end, end: whole.end }).split_once('}') {
        Some((before, after)) if after.trim_start().starts_with(keyword) => {
            let brace = body_end + before.len() as u32;
            let line_before = parsed.line_around(brace).start.saturating_sub(1);
            vec![
                Span { start: whole.start, end: line_before },
                Span { start: brace, end: whole.end },
            ]
        }
        _ => vec![whole],
    }
}

pub(crate) fn node_span(shader: &Shader, node: &CfNode) -> Span {
    match node {
        CfNode::Block(block) => shader[*block].span,
        CfNode::If(branch) => branch.span,
        CfNode::Loop(repeat) => repeat.span,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::fixture::{Fixture, LOOP};

    #[test]
    fn the_branches_of_an_if_fold_apart() {
        let fixture = Fixture::new(LOOP);
        let folds = fixture.snapshot().folds().unwrap().into_iter().map(|span| {
            format!("{} {}\n", fixture.lines(span), fixture.source(span).lines().next().unwrap())
        });
        expect![[r#"
            1-37 shader: MESA_SHADER_COMPUTE
            2-4 name: count
            7-37 impl main {
            8-12 block b0:   // preds:
            13-29 loop {
            14-17 block b1:  // preds: b0 b4
            18-21 if %4 {
            19-21 block b2:// preds: b1
            22-24 } else {
            25-28 block b4:  // preds: b3
            30-35 block b5:  // preds: b2
        "#]]
        .assert_eq(&folds.collect::<String>());
    }
}
