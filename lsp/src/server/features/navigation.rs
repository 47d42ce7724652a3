//! Definitions and references.

use analysis::{Access, Definition};

use crate::server::rpc::lsp;
use crate::server::view::{Answer, View};

pub(in crate::server) fn definition(
    view: &View,
    at: &lsp::Position,
) -> Answer<lsp::GotoDefinitionResponse> {
    let definitions = view.snapshot.definitions(view.offset(*at))?;
    let link = |definition: &Definition| lsp::LocationLink {
        origin_selection_range: Some(view.range(definition.origin)),
        target_uri: view.uri.clone(),
        target_range: view.range(definition.span.cover(definition.name_span)),
        target_selection_range: view.range(definition.name_span),
    };
    Ok(Some(match &definitions[..] {
        [] => return super::sources::definition(view, view.offset(*at)),
        all if view.client.definition_links => all.iter().map(link).collect::<Vec<_>>().into(),
        [only] => view.location(only.name_span).into(),
        all => all.iter().map(|it| view.location(it.name_span)).collect::<Vec<_>>().into(),
    }))
}

pub(in crate::server) fn references(
    view: &View,
    params: &lsp::ReferenceParams,
) -> Answer<Vec<lsp::Location>> {
    let mut found =
        view.snapshot.references(view.offset(params.text_document_position.position))?;
    found.retain(|reference| {
        params.context.include_declaration || reference.access != Access::Definition
    });
    Ok(Some(found.iter().map(|reference| view.location(reference.span)).collect()))
}

pub(in crate::server) fn highlights(
    view: &View,
    at: &lsp::Position,
) -> Answer<Vec<lsp::DocumentHighlight>> {
    let found = view.snapshot.references(view.offset(*at))?;
    let highlights = found.iter().map(|reference| lsp::DocumentHighlight {
        range: view.range(reference.span),
        kind: Some(match reference.access {
            Access::Read => lsp::DocumentHighlightKind::READ,
            _ => lsp::DocumentHighlightKind::WRITE,
        }),
    });
    Ok(Some(highlights.collect()))
}
