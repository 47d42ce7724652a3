//! Routes each method to the session or to a feature.

use std::sync::Arc;

use tokio::sync::watch;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::{ClientSocket, LanguageServer, LspService};

use super::Peer;
use super::lsp::*;
use crate::server::features::logs::{self, LogState};
use crate::server::features::pass_source::{InDocument, OnDisk, PassSource};
use crate::server::features::passes::{self, DiffParams, FindParams};
use crate::server::features::place::Place;
use crate::server::features::shader::{self, CompareParams, ShaderParams};
use crate::server::features::sources::{self, Captured, CapturedParams};
use crate::server::features::{
    annotations, control_flow, diagnostics, editing, navigation, pressure, structure, values,
    verify,
};
use crate::server::job::Job;
use crate::server::logs::{Address, Log};
use crate::server::parent;
use crate::server::session::Session;
use crate::server::settings::Section;
use crate::server::view::{Answer, Failure, View};

pub(super) const TARGETS: &str = "nir-analyzer/targets";
pub(super) const VERIFY: &str = "nir-analyzer/verify";

const READING: &str = "Reading NIR";
const COMPILING: &str = "Compiling NIR";
const SERVER_CANCELLED: i64 = -32802;
const REQUEST_FAILED: i64 = -32803;

pub(super) struct Service(Arc<Session>, Peer);

pub(super) fn build() -> (LspService<Service>, ClientSocket) {
    LspService::build(|client| Service(Arc::new(Session::new(Peer(client.clone()))), Peer(client)))
        .custom_method(TARGETS, Service::targets)
        .custom_method("nir-analyzer/target", Service::target)
        .custom_method("nir-analyzer/shader", Service::shader)
        .custom_method("nir-analyzer/machineCode", Service::machine_code)
        .custom_method("nir-analyzer/pressure", Service::pressure)
        .custom_method("nir-analyzer/controlFlow", Service::control_flow)
        .custom_method("nir-analyzer/compareTargets", Service::compare_targets)
        .custom_method("nir-analyzer/passes", Service::passes)
        .custom_method("nir-analyzer/findPass", Service::find_pass)
        .custom_method("nir-analyzer/diff", Service::diff)
        .custom_method(VERIFY, Service::verify)
        .custom_method("nir-analyzer/values", Service::values)
        .custom_method("nir-analyzer/captured", Service::captured)
        .custom_method("nir-analyzer/openLog", Service::open_log)
        .custom_method("nir-analyzer/stopLog", Service::stop_log)
        .custom_method("nir-analyzer/closeLog", Service::close_log)
        .custom_method("nir-analyzer/logShaders", Service::log_shaders)
        .custom_method("nir-analyzer/logPasses", Service::log_passes)
        .custom_method("nir-analyzer/dump", Service::dump)
        .finish()
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        let (code, message) = match failure {
            Failure::Outdated => return Error::content_modified(),
            Failure::BadParams(message) => (ErrorCode::InvalidParams, message),
            Failure::Refused(message) => (ErrorCode::ServerError(REQUEST_FAILED), message),
            Failure::Panicked(message) => (ErrorCode::InternalError, message),
        };
        Error { code, message: message.into(), data: None }
    }
}

impl Service {
    async fn ask<P: Send + Sync + 'static, T: Send + 'static>(
        &self,
        uri: Url,
        title: &'static str,
        feature: fn(&View, &P) -> Answer<T>,
        params: P,
    ) -> Result<Option<T>> {
        Ok(self.0.query(&uri, title, move |view| feature(view, &params)).await?)
    }

    /// Asks a document, or the log on disk that the place is in.
    async fn ask_passes<P: Send + Sync + 'static, T: Send + 'static>(
        &self,
        place: Place,
        feature: fn(&dyn PassSource, &P) -> Answer<T>,
        params: P,
    ) -> Result<Option<T>> {
        let Some(address) = place.address() else {
            let uri = place.uri();
            let work = move |view: &View| feature(&InDocument::new(view, &place)?, &params);
            return Ok(self.0.query(&uri, READING, work).await?);
        };
        let answer = self.0.query_dump(&address, move |logged, job| {
            feature(&OnDisk { logged, place: &place, job }, &params)
        });
        Ok(answer.await?)
    }

    async fn open_log(&self, log: TextDocumentIdentifier) -> Result<Option<LogState>> {
        Ok(self.0.open_log(log.uri)?)
    }

    async fn stop_log(&self, log: TextDocumentIdentifier) -> Result<Option<LogState>> {
        Ok(self.0.change_log(&log.uri, Log::stop))
    }

    async fn close_log(&self, log: TextDocumentIdentifier) -> Result<()> {
        self.0.close_log(&log.uri);
        Ok(())
    }

    async fn log_shaders(&self, log: TextDocumentIdentifier) -> Result<Option<logs::Shaders>> {
        Ok(self.0.query_log(&log.uri, logs::shaders).await?)
    }

    async fn log_passes(&self, params: logs::PassesParams) -> Result<Option<logs::Passes>> {
        Ok(self.0.query_log(&params.uri, move |log| logs::passes(log, params.dump)).await?)
    }

    async fn dump(&self, dump: TextDocumentIdentifier) -> Result<Option<logs::Dump>> {
        let address = Address::of(&dump.uri);
        let address = address.ok_or_else(|| Failure::BadParams("this is no dump's URI".into()))?;
        self.0.surround(&address).await?;
        Ok(self.0.query_dump(&address, logs::dump).await?)
    }

    async fn targets(&self) -> Result<shader::Targets> {
        Ok(shader::targets())
    }

    async fn target(&self, place: Place) -> Result<Option<shader::InEffect>> {
        self.ask(place.uri(), READING, shader::in_effect, place).await
    }

    async fn shader(&self, params: ShaderParams) -> Result<Option<shader::Compiled>> {
        self.ask(params.place.uri(), COMPILING, shader::summary, params).await
    }

    async fn machine_code(&self, params: ShaderParams) -> Result<Option<shader::Listing>> {
        self.ask(params.place.uri(), COMPILING, shader::machine_code, params).await
    }

    async fn pressure(&self, params: ShaderParams) -> Result<Option<pressure::Chart>> {
        self.ask(params.place.uri(), COMPILING, pressure::chart, params).await
    }

    async fn control_flow(&self, params: ShaderParams) -> Result<Option<control_flow::Graph>> {
        self.ask(params.place.uri(), READING, control_flow::graph, params).await
    }

    async fn compare_targets(&self, params: CompareParams) -> Result<Option<shader::Comparison>> {
        self.ask(params.shader.place.uri(), COMPILING, shader::compare_targets, params).await
    }

    async fn captured(&self, params: CapturedParams) -> Result<Option<Captured>> {
        Ok(self.0.captured(params).await?)
    }

    async fn passes(&self, place: Place) -> Result<Option<passes::Timelines>> {
        self.ask(place.uri(), READING, passes::timelines, ()).await
    }

    async fn find_pass(&self, params: FindParams) -> Result<Option<passes::FoundPass>> {
        self.ask_passes(params.place, passes::find, params.which).await
    }

    async fn diff(&self, params: DiffParams) -> Result<Option<passes::Versions>> {
        let mut other = None;
        if let Some(against) = params.against {
            other = self.ask_passes(against, passes::shader_at, ()).await?;
            if other.is_none() {
                return Ok(None);
            }
        }
        self.ask_passes(params.place, passes::diff, other).await
    }

    async fn verify(&self, params: verify::Params) -> Result<Option<verify::Outcome>> {
        let search = match params.place.address() {
            Some(address) => {
                let logged = self.0.logged(&address).await?;
                Some((
                    logged.edition.findings.lease(),
                    verify::Search::OnDisk(logged, params.place),
                ))
            }
            None => self.ask(params.place.uri(), READING, verify::prepare, params.place).await?,
        };
        let Some((lease, search)) = search else { return Ok(None) };
        let (progress, counts) = watch::channel(Default::default());
        // In a task of its own, the report also ends when the request is withdrawn.
        let report = (params.work_done_token)
            .map(|token| tokio::spawn(self.1.clone().count_passes(token, counts)));
        let outcome = Job::run(lease.clone(), progress, move |job| search.run(job)).await;
        if let Some(report) = report {
            report.await.map_err(Failure::from)?;
        }
        Ok(lease.unless_over(outcome)?)
    }

    async fn values(&self, params: values::Params) -> Result<Option<values::Values>> {
        let run = self.ask(params.place.uri(), READING, values::prepare, params).await?;
        let Some((lease, run)) = run else { return Ok(None) };
        Ok(Job::run(lease, Default::default(), move |job| run.values(job)).await?)
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Service {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        params.process_id.into_iter().for_each(parent::watch);
        Ok(self.0.initialize(params))
    }

    async fn initialized(&self, _: InitializedParams) {
        self.0.pull_settings();
        self.0.ask_for_sources();
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.0.change_workspace(&params.event.added, &params.event.removed);
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.0.settings_changed(Section::in_message(params.settings));
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.0.open(params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.0.change(params);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.0.close(params.text_document.uri).await;
    }

    async fn diagnostic(
        &self,
        params: DocumentDiagnosticParams,
    ) -> Result<DocumentDiagnosticReportResult> {
        match self.0.query(&params.text_document.uri, READING, diagnostics::all).await {
            Ok(items) => Ok(diagnostics::report(items.unwrap_or_default())),
            // Clients take "content modified" for an empty report, which would make the underlines
            // flicker.
            Err(Failure::Outdated) => Err(Error {
                code: ErrorCode::ServerError(SERVER_CANCELLED),
                message: "the text has changed".into(),
                data: serde_json::to_value(DiagnosticServerCancellationData {
                    retrigger_request: true,
                })
                .ok(),
            }),
            Err(failure) => Err(failure.into()),
        }
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.ask(params.text_document.uri.clone(), READING, diagnostics::code_actions, params).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<LSPAny>> {
        let action = diagnostics::OfferedAction::of(params)?;
        let edit = self.ask(action.uri.clone(), READING, diagnostics::offered_edit, action).await?;
        self.1.apply_edit(edit.ok_or(Failure::Outdated)?).await.map_err(Failure::Refused)?;
        Ok(None)
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        let at = params.text_document_position_params;
        self.ask(at.text_document.uri, READING, navigation::definition, at.position).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let uri = params.text_document_position.text_document.uri.clone();
        self.ask(uri, READING, navigation::references, params).await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        let at = params.text_document_position_params;
        self.ask(at.text_document.uri, READING, navigation::highlights, at.position).await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.ask(params.text_document.uri, READING, structure::outline, ()).await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        let mut symbols = Vec::new();
        for uri in self.0.uris() {
            symbols.extend(
                self.ask(uri, READING, structure::symbols, params.clone())
                    .await?
                    .unwrap_or_default(),
            );
        }
        Ok(Some(symbols))
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.ask(params.text_document.uri, READING, structure::folds, ()).await
    }

    async fn selection_range(
        &self,
        params: SelectionRangeParams,
    ) -> Result<Option<Vec<SelectionRange>>> {
        self.ask(params.text_document.uri.clone(), READING, structure::selection_ranges, params)
            .await
    }

    async fn prepare_rename(
        &self,
        at: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.ask(at.text_document.uri, READING, editing::prepare_rename, at.position).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let uri = params.text_document_position.text_document.uri.clone();
        self.ask(uri, READING, editing::rename, params).await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.ask(params.text_document.uri, READING, editing::format, None).await
    }

    async fn range_formatting(
        &self,
        params: DocumentRangeFormattingParams,
    ) -> Result<Option<Vec<TextEdit>>> {
        self.ask(params.text_document.uri, READING, editing::format, Some(params.range)).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let at = params.text_document_position;
        let feature = move |view: &View| editing::completions(view, &at.position);
        Ok(self.0.query_while_typing(&at.text_document.uri, feature).await?)
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        let at = params.text_document_position_params;
        let feature = move |view: &View| editing::signature_help(view, &at.position);
        Ok(self.0.query_while_typing(&at.text_document.uri, feature).await?)
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let at = params.text_document_position_params;
        if self.0.is_source(&at.text_document.uri) {
            let hover = self.0.query_source(&at.text_document.uri, move |log, buffer, notes| {
                sources::hover(log, buffer, notes, at.position)
            });
            return Ok(hover.await?.flatten());
        }
        self.ask(at.text_document.uri, COMPILING, annotations::hover, at.position).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        if self.0.is_source(&params.text_document.uri) {
            let hints =
                self.0.query_source(&params.text_document.uri, move |log, buffer, notes| {
                    sources::hints(log, buffer, notes, params.range)
                });
            return Ok(hints.await?);
        }
        self.ask(params.text_document.uri, COMPILING, annotations::inlay_hints, params.range).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.ask(params.text_document.uri, READING, annotations::lenses, ()).await
    }

    async fn code_lens_resolve(&self, lens: CodeLens) -> Result<CodeLens> {
        if lens.command.is_some() && lens.data.is_none() {
            return Ok(lens);
        }
        let origin = annotations::LensOrigin::of(&lens)?;
        let command =
            self.ask(origin.uri.clone(), COMPILING, annotations::lens_command, origin).await?;
        Ok(CodeLens { command: Some(command.ok_or(Failure::Outdated)?), ..lens })
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        Ok(self
            .ask(params.text_document.uri, READING, annotations::tokens, None)
            .await?
            .map(Into::into))
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        let tokens =
            self.ask(params.text_document.uri, READING, annotations::tokens, Some(params.range));
        Ok(tokens.await?.map(Into::into))
    }
}

#[cfg(test)]
mod tests;
