//! Help with writing: completion, signatures, renaming and formatting.

use analysis::{Completion, CompletionKind, RenameError};

use crate::server::rpc::lsp::{self, CompletionItemKind};
use crate::server::view::{Answer, Failure, View};

pub(in crate::server) fn completions(
    view: &View,
    at: &lsp::Position,
) -> Answer<lsp::CompletionResponse> {
    let found = view.snapshot.completions(view.offset(*at)).into_iter();
    let is_usable = |it: &Completion| view.client.snippets || it.kind != CompletionKind::Skeleton;
    let found = found.filter(is_usable).enumerate();
    let items = found.map(|(rank, found)| completion(view, rank, found)).collect();
    // A long list is cut to the best matches, so the client has to ask again as the word grows.
    Ok(Some(lsp::CompletionList { is_incomplete: true, items }.into()))
}

fn completion(view: &View, rank: usize, found: Completion) -> lsp::CompletionItem {
    let snippet = found.snippet.filter(|_| view.client.snippets);
    lsp::CompletionItem {
        insert_text_format: snippet.is_some().then_some(lsp::InsertTextFormat::SNIPPET),
        text_edit: Some(
            lsp::TextEdit::new(
                view.range(found.replace),
                snippet.unwrap_or_else(|| found.label.clone()),
            )
            .into(),
        ),
        label: found.label,
        kind: Some(match found.kind {
            CompletionKind::Opcode if !view.client.newer_completion_kinds => {
                CompletionItemKind::FUNCTION
            }
            CompletionKind::EnumValue if !view.client.newer_completion_kinds => {
                CompletionItemKind::ENUM
            }
            CompletionKind::Opcode => CompletionItemKind::OPERATOR,
            CompletionKind::Intrinsic | CompletionKind::Function => CompletionItemKind::FUNCTION,
            CompletionKind::Skeleton => CompletionItemKind::SNIPPET,
            CompletionKind::Keyword => CompletionItemKind::KEYWORD,
            CompletionKind::Index => CompletionItemKind::PROPERTY,
            CompletionKind::EnumValue => CompletionItemKind::ENUM_MEMBER,
            CompletionKind::Block => CompletionItemKind::REFERENCE,
            _ => CompletionItemKind::VARIABLE,
        }),
        detail: found.detail.into(),
        documentation: found
            .documentation
            .map(|text| view.client.completion_markup.documentation(text)),
        sort_text: Some(format!("{rank:06}")),
        ..Default::default()
    }
}

pub(in crate::server) fn signature_help(
    view: &View,
    at: &lsp::Position,
) -> Answer<lsp::SignatureHelp> {
    let Some(signature) = view.snapshot.signature_help(view.offset(*at)) else { return Ok(None) };
    let parameters = signature.parameters.iter().map(|range| lsp::ParameterInformation {
        label: match view.client.label_offsets {
            true => lsp::ParameterLabel::LabelOffsets([range.start as u32, range.end as u32]),
            false => lsp::ParameterLabel::Simple(signature.label[range.clone()].to_owned()),
        },
        documentation: None,
    });
    let active_parameter = signature.active.map(|index| index as u32);
    let information = lsp::SignatureInformation {
        parameters: Some(parameters.collect()),
        label: signature.label,
        documentation: Some(view.client.signature_markup.documentation(signature.documentation)),
        active_parameter,
    };
    Ok(Some(lsp::SignatureHelp {
        signatures: vec![information],
        active_signature: Some(0),
        active_parameter,
    }))
}

impl From<RenameError> for Failure {
    fn from(error: RenameError) -> Self {
        Failure::Refused(error.to_string())
    }
}

pub(in crate::server) fn prepare_rename(
    view: &View,
    at: &lsp::Position,
) -> Answer<lsp::PrepareRenameResponse> {
    let span = view.snapshot.prepare_rename(view.offset(*at))??;
    Ok(Some(lsp::PrepareRenameResponse::Range(view.range(span))))
}

pub(in crate::server) fn rename(
    view: &View,
    params: &lsp::RenameParams,
) -> Answer<lsp::WorkspaceEdit> {
    let offset = view.offset(params.text_document_position.position);
    Ok(Some(view.workspace_edit(view.snapshot.rename(offset, &params.new_name)??)))
}

pub(in crate::server) fn format(
    view: &View,
    range: &Option<lsp::Range>,
) -> Answer<Vec<lsp::TextEdit>> {
    Ok(Some(view.text_edits(view.snapshot.format(view.span_or_all(*range))?)))
}
