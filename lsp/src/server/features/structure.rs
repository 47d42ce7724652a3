//! The outline, symbols, folds and selection ranges.

use analysis::{OutlineItem, OutlineKind, Span};

use crate::server::rpc::lsp::{self, SymbolKind};
use crate::server::view::{Answer, View};

pub(in crate::server) fn outline(view: &View, _: &()) -> Answer<lsp::DocumentSymbolResponse> {
    let items = view.snapshot.outline()?;
    if view.client.nested_symbols {
        return Ok(Some(
            items.into_iter().map(|item| nested(view, item)).collect::<Vec<_>>().into(),
        ));
    }
    let mut flat = Vec::new();
    let mut pending: Vec<_> = items.into_iter().rev().map(|item| (item, None)).collect();
    while let Some((item, container)) = pending.pop() {
        pending
            .extend(item.children.into_iter().rev().map(|child| (child, Some(item.name.clone()))));
        flat.push(information(view, item.name, item.kind, item.span, container));
    }
    Ok(Some(flat.into()))
}

#[expect(deprecated, reason = "the struct cannot be built without its `deprecated` field")]
fn nested(view: &View, item: OutlineItem) -> lsp::DocumentSymbol {
    lsp::DocumentSymbol {
        name: item.name,
        detail: item.detail.into(),
        kind: symbol_kind(item.kind),
        range: view.range(item.span.cover(item.name_span)),
        selection_range: view.range(item.name_span),
        children: Some(item.children.into_iter().map(|child| nested(view, child)).collect()),
        tags: None,
        deprecated: None,
    }
}

#[expect(deprecated, reason = "the struct cannot be built without its `deprecated` field")]
fn information(
    view: &View,
    name: String,
    kind: OutlineKind,
    span: Span,
    container_name: Option<String>,
) -> lsp::SymbolInformation {
    let (kind, location) = (symbol_kind(kind), view.location(span));
    lsp::SymbolInformation { name, kind, location, container_name, tags: None, deprecated: None }
}

fn symbol_kind(kind: OutlineKind) -> SymbolKind {
    match kind {
        OutlineKind::Shader => SymbolKind::MODULE,
        OutlineKind::Function => SymbolKind::FUNCTION,
        OutlineKind::Variable => SymbolKind::VARIABLE,
        OutlineKind::Loop => SymbolKind::ARRAY,
        OutlineKind::If => SymbolKind::BOOLEAN,
        _ => SymbolKind::NAMESPACE,
    }
}

pub(in crate::server) fn symbols(
    view: &View,
    params: &lsp::WorkspaceSymbolParams,
) -> Answer<Vec<lsp::SymbolInformation>> {
    let found = view.snapshot.symbols(&params.query)?.into_iter();
    Ok(Some(
        found.map(|it| information(view, it.name, it.kind, it.span, it.container.into())).collect(),
    ))
}

pub(in crate::server) fn folds(view: &View, _: &()) -> Answer<Vec<lsp::FoldingRange>> {
    let folds = view.snapshot.folds()?.into_iter().map(|span| lsp::FoldingRange {
        start_line: view.line(span.start),
        end_line: view.line(span.end),
        ..Default::default()
    });
    Ok(Some(folds.filter(|fold| fold.start_line < fold.end_line).collect()))
}

pub(in crate::server) fn selection_ranges(
    view: &View,
    params: &lsp::SelectionRangeParams,
) -> Answer<Vec<lsp::SelectionRange>> {
    let mut chains = Vec::new();
    for &position in &params.positions {
        let spans = view.snapshot.selection_ranges(view.offset(position))?;
        let chain = spans.into_iter().rev().fold(None, |parent: Option<_>, span| {
            Some(lsp::SelectionRange { range: view.range(span), parent: parent.map(Box::new) })
        });
        chains.push(chain.unwrap_or(lsp::SelectionRange {
            range: lsp::Range::new(position, position),
            parent: None,
        }));
    }
    Ok(Some(chains))
}
