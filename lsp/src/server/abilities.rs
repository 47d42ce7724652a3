//! What the client can do, and what the server offers it.

use analysis::Encoding;
use serde_json::{Value, json};

use super::features::{annotations, diagnostics, passes};
use super::markup::Markup;
use super::rpc::lsp::{self, OneOf};

#[derive(Clone, Copy)]
pub(super) struct Abilities {
    pub(super) encoding: Encoding,
    pub(super) pulls_diagnostics: bool,
    pub(super) has_configuration: bool,
    pub(super) shows_progress: bool,
    pub(super) refreshes_hints: bool,
    pub(super) refreshes_lenses: bool,
    /// The server can ask it for further documents, with hints and hovers on them.
    pub(super) registers_documents: bool,
    pub(super) versioned_edits: bool,
    pub(super) definition_links: bool,
    pub(super) nested_symbols: bool,
    pub(super) snippets: bool,
    /// It copes with the kinds of completion that the first version of the protocol lacked.
    pub(super) newer_completion_kinds: bool,
    pub(super) hover_markup: Markup,
    pub(super) completion_markup: Markup,
    pub(super) signature_markup: Markup,
    pub(super) label_offsets: bool,
    pub(super) prepares_renames: bool,
    pub(super) related_information: bool,
    pub(super) fades_unnecessary: bool,
    pub(super) actions: Actions,
    pub(super) preferred_actions: bool,
    pub(super) runs_pass_commands: bool,
    /// Against the protocol, the client counts no new line at a carriage return that stands alone.
    pub(super) keeps_returns_in_lines: bool,
}

/// The form in which the client takes a code action.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Actions {
    Literals,
    /// It hands a command back, and the server then asks it to make the edit.
    Commands,
    None,
}

impl Abilities {
    /// The transport has moved all the capabilities, untyped, into `experimental`. One that makes
    /// no sense is absent.
    pub(super) fn of(params: &lsp::InitializeParams) -> Self {
        let name = params.client_info.as_ref().map(|info| info.name.as_str());
        let declared =
            |path| params.capabilities.experimental.as_ref().and_then(|all| all.pointer(path));
        let has = |path| declared(path) == Some(&Value::Bool(true));
        let has_object = |path| declared(path).is_some_and(Value::is_object);
        let list = |path| declared(path).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let markup =
            |path, undeclared| list(path).iter().find_map(Markup::named).unwrap_or(undeclared);
        let has_utf8 = list("/general/positionEncodings").contains(&"utf-8".into());
        let runs =
            |&command: &&str| list("/experimental/commands/commands").contains(&command.into());
        Abilities {
            encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            pulls_diagnostics: has_object("/textDocument/diagnostic"),
            has_configuration: has("/workspace/configuration"),
            shows_progress: has("/window/workDoneProgress"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            registers_documents: has("/textDocument/synchronization/dynamicRegistration")
                && has("/textDocument/hover/dynamicRegistration")
                && has("/textDocument/inlayHint/dynamicRegistration"),
            versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
            definition_links: has("/textDocument/definition/linkSupport"),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            newer_completion_kinds: !list("/textDocument/completion/completionItemKind/valueSet")
                .is_empty(),
            // Before formats could be declared, a hover was Markdown and documentation was plain.
            hover_markup: markup("/textDocument/hover/contentFormat", Markup::Markdown),
            completion_markup: markup(
                "/textDocument/completion/completionItem/documentationFormat",
                Markup::PlainText,
            ),
            signature_markup: markup(
                "/textDocument/signatureHelp/signatureInformation/documentationFormat",
                Markup::PlainText,
            ),
            label_offsets: has(
                "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ),
            prepares_renames: has("/textDocument/rename/prepareSupport"),
            // Version 3.17 has no such members for pulled diagnostics, and later ones do.
            related_information: has("/textDocument/publishDiagnostics/relatedInformation")
                || has("/textDocument/diagnostic/relatedInformation"),
            fades_unnecessary: [
                "/textDocument/publishDiagnostics/tagSupport/valueSet",
                "/textDocument/diagnostic/tagSupport/valueSet",
            ]
            .into_iter()
            .any(|path| list(path).contains(&json!(lsp::DiagnosticTag::UNNECESSARY))),
            actions: match has_object("/textDocument/codeAction/codeActionLiteralSupport") {
                true => Actions::Literals,
                false if has("/workspace/applyEdit") => Actions::Commands,
                false => Actions::None,
            },
            preferred_actions: has("/textDocument/codeAction/isPreferredSupport"),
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
            code_action_provider: Some(match self.actions {
                Actions::Literals => {
                    lsp::CodeActionProviderCapability::Options(lsp::CodeActionOptions {
                        code_action_kinds: Some(vec![
                            lsp::CodeActionKind::QUICKFIX,
                            lsp::CodeActionKind::REFACTOR_REWRITE,
                            lsp::CodeActionKind::SOURCE_FIX_ALL,
                        ]),
                        ..Default::default()
                    })
                }
                other => (other == Actions::Commands).into(),
            }),
            execute_command_provider: (self.actions == Actions::Commands).then(|| {
                lsp::ExecuteCommandOptions {
                    commands: vec![diagnostics::APPLY_ACTION.to_owned()],
                    ..Default::default()
                }
            }),
            completion_provider: Some(lsp::CompletionOptions {
                trigger_characters: characters("%@=(,|"),
                ..Default::default()
            }),
            signature_help_provider: Some(lsp::SignatureHelpOptions {
                trigger_characters: characters("(,"),
                ..Default::default()
            }),
            rename_provider: Some(match self.prepares_renames {
                true => OneOf::Right(lsp::RenameOptions {
                    prepare_provider: Some(true),
                    work_done_progress_options: Default::default(),
                }),
                false => OneOf::Left(true),
            }),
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
            workspace: Some(lsp::WorkspaceServerCapabilities {
                workspace_folders: Some(lsp::WorkspaceFoldersServerCapabilities {
                    supported: Some(true),
                    change_notifications: Some(OneOf::Left(true)),
                }),
                file_operations: None,
            }),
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
