//! The outline of a log, and the search for a symbol in it.

use ir_syntax::ir::{BlockId, CfNode, Function, FunctionId, Span, Stage};
use ir_syntax::log;

use crate::markdown::{count, printable};
use crate::parsed::Parsed;
use crate::text::shifted;
use crate::{Cancellable, Snapshot, db};

/// Clients parse the outline recursively, and some give up after a hundred levels of JSON.
const MAX_DEPTH: usize = 32;
/// How far above a shader its title can be.
const TITLE_LINES: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutlineKind {
    Shader,
    Function,
    Loop,
    If,
    Block,
    Variable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutlineItem {
    pub name: String,
    pub detail: String,
    pub kind: OutlineKind,
    pub span: Span,
    /// Always within `span`.
    pub name_span: Span,
    pub children: Vec<OutlineItem>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedSymbol {
    pub name: String,
    pub kind: OutlineKind,
    /// The shader or function around it; empty for a shader.
    pub container: String,
    pub span: Span,
}

impl Snapshot {
    /// One item for each shader; in a pass log its passes are below it. In a large document, the
    /// outline stops at functions.
    pub fn outline(&self) -> Cancellable<Vec<OutlineItem>> {
        self.query(|| {
            let items = self.checked_shaders().map(|(section, checked)| {
                let item = if self.is_large() {
                    checked.overview.clone()
                } else {
                    db::full_outline(&self.db, section.source)
                };
                let title = self
                    .title(section.span.start)
                    .map_or(String::new(), |title| format!("{title} · "));
                OutlineItem { detail: title + &item.detail, ..item }.shifted(section.span.start)
            });
            self.grouped_by_timeline(items.collect())
        })
    }

    /// What the log says about the shader at `start`, such as the pass that it follows.
    fn title(&self, start: u32) -> Option<String> {
        let title = self.log_title(start)?;
        Some(printable(&if title.is_pass { format!("after {}", title.text) } else { title.text }))
    }

    pub(crate) fn log_title(&self, start: u32) -> Option<log::Title> {
        let (text, line) = (self.text(), self.text().line(start));
        let around = text.line_span(line.saturating_sub(TITLE_LINES)).cover(text.line_span(line));
        let mut title = log::title(&text.slice(around), (start - around.start) as usize)?;
        title.range = shifted(Span::new(title.range.start, title.range.end), around.start).range();
        Some(title)
    }

    /// The shaders, functions and variables whose names have the letters of `query` in order.
    pub fn symbols(&self, query: &str) -> Cancellable<Vec<NamedSymbol>> {
        let mut found = Vec::new();
        collect_symbols(&self.outline()?, "", &query.to_lowercase(), &mut found);
        Ok(found)
    }
}

fn collect_symbols(
    items: &[OutlineItem],
    container: &str,
    query: &str,
    found: &mut Vec<NamedSymbol>,
) {
    let is_named = |item: &&OutlineItem| {
        matches!(item.kind, OutlineKind::Shader | OutlineKind::Function | OutlineKind::Variable)
    };
    for item in items.iter().filter(is_named) {
        let mut letters = item.name.chars().flat_map(char::to_lowercase);
        if query.chars().all(|wanted| letters.any(|letter| letter == wanted)) {
            let (name, container) = (item.name.clone(), container.to_owned());
            found.push(NamedSymbol { name, kind: item.kind, container, span: item.name_span });
        }
        collect_symbols(&item.children, &item.name, query, found);
    }
}

impl OutlineItem {
    pub(crate) fn new(
        kind: OutlineKind,
        name: &str,
        detail: String,
        span: Span,
        name_span: Span,
    ) -> Self {
        let name = if name.trim().is_empty() { "(unnamed)".to_owned() } else { printable(name) };
        OutlineItem {
            name,
            detail,
            kind,
            span: span.cover(name_span),
            name_span,
            children: Vec::new(),
        }
    }

    pub(crate) fn with(mut self, children: impl IntoIterator<Item = OutlineItem>) -> Self {
        self.children.extend(children);
        self.children.sort_by_key(|child| child.span.start);
        self.span = self.children.iter().map(|child| child.span).fold(self.span, Span::cover);
        self
    }

    fn shifted(self, start: u32) -> Self {
        let children = self.children.into_iter().map(|child| child.shifted(start)).collect();
        OutlineItem {
            span: shifted(self.span, start),
            name_span: shifted(self.name_span, start),
            children,
            ..self
        }
    }
}

/// The shader and its functions: small enough to keep for every shader of a log.
pub(crate) fn overview(parsed: &Parsed) -> OutlineItem {
    let functions =
        parsed.shader.functions.iter().filter_map(|function| function_item(parsed, function));
    shader_item(parsed).with(functions)
}

pub(crate) fn full(parsed: &Parsed) -> OutlineItem {
    let shader = &parsed.shader;
    // Slot 0 has the globals, and each other slot the variables of one function.
    let mut variables = vec![Vec::new(); shader.functions.len() + 1];
    for variable in &shader.variables {
        let detail =
            printable(&format!("{} {}", &shader[variable.mode], &shader[shader[variable.ty].name]));
        let item = OutlineItem::new(
            OutlineKind::Variable,
            &shader[variable.name],
            detail,
            variable.span,
            variable.name_span,
        );
        variables[variable.function.map_or(0, |FunctionId(id)| id as usize + 1)].push(item);
    }
    let mut variables = variables.into_iter();
    let mut children = variables.next().unwrap_or_default();
    for (function, mut inner) in shader.functions.iter().zip(variables) {
        inner.extend(node_items(parsed, &function.body, 0));
        inner.extend(function.end_block.and_then(|block| block_item(parsed, block)));
        match function_item(parsed, function) {
            Some(item) => children.push(item.with(inner)),
            None => children.extend(inner),
        }
    }
    shader_item(parsed).with(children)
}

fn shader_item(parsed: &Parsed) -> OutlineItem {
    let shader = &parsed.shader;
    let kind = shader
        .header
        .stage
        .map_or("NIR".to_owned(), |stage| format!("{} shader", stage_name(stage)));
    let name = shader.header_field("name").map_or(kind.clone(), |name| format!("{kind} {name}"));
    let detail =
        count(shader.blocks.iter().map(|block| block.instrs.len()).sum::<usize>(), "instruction");
    OutlineItem::new(OutlineKind::Shader, &name, detail, parsed.extent(), parsed.title_span())
}

pub(crate) fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "vertex",
        Stage::TessControl => "tessellation control",
        Stage::TessEval => "tessellation evaluation",
        Stage::Geometry => "geometry",
        Stage::Fragment => "fragment",
        Stage::Compute => "compute",
        Stage::Task => "task",
        Stage::Mesh => "mesh",
        Stage::RayGen => "ray generation",
        Stage::AnyHit => "any-hit",
        Stage::ClosestHit => "closest-hit",
        Stage::Miss => "miss",
        Stage::Intersection => "intersection",
        Stage::Callable => "callable",
        Stage::Kernel => "kernel",
        _ => "other",
    }
}

fn function_item(parsed: &Parsed, function: &Function) -> Option<OutlineItem> {
    let (span, name_span, detail) = match function.impl_name {
        Some(name) => (function.span, name, count(function.blocks.len(), "block")),
        None => (function.declaration?, function.declaration?, "declared".to_owned()),
    };
    Some(OutlineItem::new(
        OutlineKind::Function,
        parsed.function_name(function),
        detail,
        span,
        name_span,
    ))
}

fn block_item(parsed: &Parsed, id: BlockId) -> Option<OutlineItem> {
    let block = &parsed.shader[id];
    let detail = count(block.instrs.len(), "instruction");
    Some(OutlineItem::new(
        OutlineKind::Block,
        &parsed.block_name(id),
        detail,
        block.span,
        block.label?.1,
    ))
}

fn node_items(parsed: &Parsed, nodes: &[CfNode], depth: usize) -> Vec<OutlineItem> {
    let shader = &parsed.shader;
    let construct = |kind, name: &str, span, keyword, bodies: [&[CfNode]; 2]| {
        let bodies = bodies.into_iter().filter(|_| depth < MAX_DEPTH);
        let children = bodies.flat_map(|body| node_items(parsed, body, depth + 1));
        OutlineItem::new(kind, name, String::new(), span, keyword).with(children)
    };
    let items = nodes.iter().filter_map(|node| match node {
        CfNode::Block(block) => block_item(parsed, *block),
        CfNode::If(branch) => {
            let condition =
                shader.srcs(branch.instr).first().map_or("", |src| parsed.source(src.name_span));
            let bodies = [&branch.then_body[..], &branch.else_body];
            Some(construct(
                OutlineKind::If,
                &format!("if {condition}"),
                branch.span,
                shader[branch.instr].op_span,
                bodies,
            ))
        }
        CfNode::Loop(repeat) => {
            let bodies = [&repeat.body[..], &repeat.continue_body];
            Some(construct(
                OutlineKind::Loop,
                "loop",
                repeat.span,
                shader[repeat.instr].op_span,
                bodies,
            ))
        }
    });
    items.collect()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::fixture::{Fixture, LOOP, WITH_CALL};

    fn render(fixture: &Fixture, items: &[OutlineItem], indent: usize) -> String {
        let lines = items.iter().map(|item| {
            let heading = format!(
                "{:indent$}{} [{}] {}",
                "",
                item.name,
                item.detail,
                fixture.lines(item.span)
            );
            format!("{heading}\n{}", render(fixture, &item.children, indent + 2))
        });
        lines.collect()
    }

    #[test]
    fn a_log_nests_down_to_blocks() {
        let fixture = Fixture::new(&format!("chatter\n{LOOP}nir_opt_dce\n{WITH_CALL}"));
        expect![[r#"
            compute shader count [12 instructions] 2-38
              main [7 blocks] 8-38
                b0 [3 instructions] 9-13
                loop [] 14-30
                  b1 [2 instructions] 15-18
                  if %4 [] 19-25
                    b2 [1 instruction] 20-22
                    b3 [0 instructions] 24-24
                  b4 [2 instructions] 26-29
                b5 [4 instructions] 31-36
                b6 [0 instructions] 37-37
            compute shader [after nir_opt_dce · 6 instructions] 40-60
              weights [uniform float[4]] 41-41
              scale [2 blocks] 44-48
                b0 [1 instruction] 45-46
                b1 [0 instructions] 47-47
              main [2 blocks] 52-60
                b0 [5 instructions] 53-58
                b1 [0 instructions] 59-59
        "#]]
        .assert_eq(&render(&fixture, &fixture.snapshot().outline().unwrap(), 0));
    }

    #[test]
    fn symbols_match_letters_in_order() {
        let found = Fixture::new(WITH_CALL).snapshot().symbols("WgT").unwrap();
        let found: Vec<_> =
            found.iter().map(|symbol| (&*symbol.name, &*symbol.container)).collect();
        assert_eq!(found, [("weights", "compute shader")]);
    }
}
