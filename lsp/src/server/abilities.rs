//! What the client can do, and what the server offers it.

use analysis::Encoding;
use serde_json::Value;

use super::features::{annotations, passes};
use super::rpc::lsp::{self, OneOf};

#[derive(Clone, Copy)]
pub(super) struct Abilities {
    pub(super) encoding: Encoding,
    pub(super) pulls_diagnostics: bool,
    pub(super) has_configuration: bool,
    pub(super) shows_progress: bool,
    pub(super) refreshes_hints: bool,
    pub(super) refreshes_lenses: bool,
    pub(super) versioned_edits: bool,
    pub(super) definition_links: bool,
    pub(super) nested_symbols: bool,
    pub(super) snippets: bool,
    pub(super) runs_pass_commands: bool,
    /// Against the protocol, the client counts no new line at a carriage return that stands alone.
    pub(super) keeps_returns_in_lines: bool,
}

impl Abilities {
    pub(super) fn of(params: &lsp::InitializeParams) -> Self {
        let client = &params.capabilities;
        let name = params.client_info.as_ref().map(|info| info.name.as_str());
        let declared = serde_json::to_value(client).unwrap_or_default();
        let has = |path| declared.pointer(path) == Some(&Value::Bool(true));
        let encodings = client.general.iter().flat_map(|general| general.position_encodings.iter().flatten());
        let has_utf8 = encodings.into_iter().any(|encoding| *encoding == lsp::PositionEncodingKind::UTF8);
        let commands = declared.pointer("/experimental/commands/commands").and_then(Value::as_array);
        let runs = |command: &&str| commands.is_some_and(|all| all.iter().any(|name| name == command));
        Abilities {
            encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            pulls_diagnostics: declared.pointer("/textDocument/diagnostic").is_some(),
            has_configuration: has("/workspace/configuration"),
            shows_progress: has("/window/workDoneProgress"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
            definition_links: has("/textDocument/definition/linkSupport"),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            runs_pass_commands: passes::LENS_COMMANDS.iter().all(runs),
            keeps_returns_in_lines: matches!(name, Some("Neovim" | "helix")),
        }
    }

    pub(super) fn offer(&self) -> lsp::ServerCapabilities {
        let characters = |all: &str| Some(all.chars().map(String::from).collect());
        lsp::ServerCapabilities {
            position_encoding: Some(match self.encoding {
                Encoding::Utf8 => lsp::PositionEncodingKind::UTF8,
                _ => lsp::PositionEncodingKind::UTF16,
            }),
            text_document_sync: Some(lsp::TextDocumentSyncCapability::Options(
                lsp::TextDocumentSyncOptions {
                    open_close: Some(true),
                    change: Some(lsp::TextDocumentSyncKind::INCREMENTAL),
                    ..Default::default()
                },
            )),
            diagnostic_provider: self
                .pulls_diagnostics
                .then(|| lsp::DiagnosticServerCapabilities::Options(Default::default())),
            code_action_provider: Some(lsp::CodeActionProviderCapability::Options(lsp::CodeActionOptions {
                code_action_kinds: Some(vec![
                    lsp::CodeActionKind::QUICKFIX,
                    lsp::CodeActionKind::REFACTOR_REWRITE,
                    lsp::CodeActionKind::SOURCE_FIX_ALL,
                ]),
                ..Default::default()
            })),
            completion_provider: Some(lsp::CompletionOptions {
                trigger_characters: characters("%@=(,|"),
                ..Default::default()
            }),
            signature_help_provider: Some(lsp::SignatureHelpOptions {
                trigger_characters: characters("(,"),
                ..Default::default()
            }),
            rename_provider: Some(OneOf::Right(lsp::RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            })),
            semantic_tokens_provider: Some(
                lsp::SemanticTokensOptions {
                    legend: annotations::token_legend(),
                    range: Some(true),
                    full: Some(lsp::SemanticTokensFullOptions::Bool(true)),
                    ..Default::default()
                }
                .into(),
            ),
            code_lens_provider: Some(lsp::CodeLensOptions { resolve_provider: Some(true) }),
            hover_provider: Some(true.into()),
            folding_range_provider: Some(true.into()),
            selection_range_provider: Some(true.into()),
            inlay_hint_provider: Some(OneOf::Left(true)),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            document_highlight_provider: Some(OneOf::Left(true)),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            document_formatting_provider: Some(OneOf::Left(true)),
            document_range_formatting_provider: Some(OneOf::Left(true)),
            ..Default::default()
        }
    }
}
