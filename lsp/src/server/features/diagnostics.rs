//! Diagnostics and their fixes.

use analysis::{ActionKind, CodeAction, Diagnostic, Severity};
use serde::{Deserialize, Serialize};

use crate::server::abilities::Actions;
use crate::server::rpc::lsp::{self, CodeActionKind};
use crate::server::view::{Answer, Failure, View};

/// Stands in for a code action where the client takes only commands.
pub(in crate::server) const APPLY_ACTION: &str = "nir-analyzer.applyAction";

pub(in crate::server) fn all(view: &View) -> Answer<Vec<lsp::Diagnostic>> {
    Ok(Some(view.snapshot.diagnostics()?.iter().map(|found| diagnostic(view, found)).collect()))
}

pub(in crate::server) fn report(
    items: Vec<lsp::Diagnostic>,
) -> lsp::DocumentDiagnosticReportResult {
    lsp::DocumentDiagnosticReport::Full(lsp::RelatedFullDocumentDiagnosticReport {
        related_documents: None,
        full_document_diagnostic_report: lsp::FullDocumentDiagnosticReport {
            result_id: None,
            items,
        },
    })
    .into()
}

fn diagnostic(view: &View, found: &Diagnostic) -> lsp::Diagnostic {
    let related = found.related.iter().map(|(span, message)| lsp::DiagnosticRelatedInformation {
        location: view.location(*span),
        message: message.clone(),
    });
    lsp::Diagnostic {
        range: view.range(found.span),
        severity: Some(match found.severity {
            Severity::Error => lsp::DiagnosticSeverity::ERROR,
            Severity::Warning => lsp::DiagnosticSeverity::WARNING,
            Severity::Info => lsp::DiagnosticSeverity::INFORMATION,
            Severity::Hint => lsp::DiagnosticSeverity::HINT,
        }),
        code: Some(lsp::NumberOrString::String(found.code.name().to_owned())),
        source: Some("nir-analyzer".to_owned()),
        message: found.message.clone(),
        related_information: (view.client.related_information && !found.related.is_empty())
            .then(|| related.collect()),
        tags: (view.client.fades_unnecessary && found.unnecessary)
            .then(|| vec![lsp::DiagnosticTag::UNNECESSARY]),
        ..Default::default()
    }
}

pub(in crate::server) fn code_actions(
    view: &View,
    params: &lsp::CodeActionParams,
) -> Answer<lsp::CodeActionResponse> {
    if view.client.actions == Actions::None {
        return Ok(Some(Vec::new()));
    }
    let only = params.context.only.as_deref();
    let is_wanted = |kind: &CodeActionKind| {
        only.is_none_or(|only| only.iter().any(|group| includes(group, kind)))
    };
    let mut actions = Vec::new();
    if is_wanted(&CodeActionKind::QUICKFIX) {
        actions.extend(
            view.snapshot
                .code_actions(view.span(params.range))?
                .into_iter()
                .map(|a| action(view, a)),
        );
    }
    if is_wanted(&CodeActionKind::REFACTOR_REWRITE) {
        let lacks_fixes = actions.is_empty();
        // The savings take the backend, which a quick fix in the same answer must not wait for.
        let rewrites = view.snapshot.rewrite_actions(view.span(params.range), lacks_fixes)?;
        actions.extend(rewrites.into_iter().map(|rewrite| action(view, rewrite)));
        // It applies to nearly every line, and would put a light bulb on each.
        if lacks_fixes && params.context.trigger_kind != Some(lsp::CodeActionTriggerKind::AUTOMATIC)
        {
            let keep_only = view.snapshot.keep_only_action(view.span(params.range).start)?;
            actions.extend(keep_only.map(|it| action(view, it)));
        }
    }
    // Editors ask for this kind by name, on saving or on a command, wherever the cursor is.
    if only.is_some() && is_wanted(&CodeActionKind::SOURCE_FIX_ALL) {
        actions.extend(fix_all(view)?);
    }
    actions.retain(|action| action.kind.as_ref().is_some_and(is_wanted));
    let offered = actions.into_iter().map(|action| match view.client.actions {
        Actions::Commands => as_command(view, action).into(),
        _ => action.into(),
    });
    Ok(Some(offered.collect()))
}

/// The argument of [`APPLY_ACTION`].
#[derive(Serialize, Deserialize)]
pub(in crate::server) struct OfferedAction {
    pub(in crate::server) uri: lsp::Url,
    version: i32,
    title: String,
    edit: lsp::WorkspaceEdit,
}

impl OfferedAction {
    pub(in crate::server) fn of(params: lsp::ExecuteCommandParams) -> Result<Self, Failure> {
        let argument =
            params.arguments.into_iter().next().filter(|_| params.command == APPLY_ACTION);
        serde_json::from_value(argument.unwrap_or_default())
            .map_err(|_| Failure::BadParams("this command is not one of ours".to_owned()))
    }
}

fn as_command(view: &View, action: lsp::CodeAction) -> lsp::Command {
    let (title, edit) = (action.title, action.edit.unwrap_or_default());
    let offered =
        OfferedAction { uri: view.uri.clone(), version: view.version, title: title.clone(), edit };
    super::command(title, APPLY_ACTION, offered)
}

/// `None` if the action was offered for an older text.
pub(in crate::server) fn offered_edit(
    view: &View,
    action: &OfferedAction,
) -> Answer<lsp::ApplyWorkspaceEditParams> {
    let edit = || lsp::ApplyWorkspaceEditParams {
        label: Some(action.title.clone()),
        edit: action.edit.clone(),
    };
    Ok((action.version == view.version).then(edit))
}

/// Kinds are dotted paths, and `source` includes `source.fixAll`.
fn includes(group: &CodeActionKind, kind: &CodeActionKind) -> bool {
    let rest = kind.as_str().strip_prefix(group.as_str());
    group.as_str().is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn action(view: &View, action: CodeAction) -> lsp::CodeAction {
    lsp::CodeAction {
        title: action.title,
        kind: Some(match action.kind {
            ActionKind::QuickFix | ActionKind::FixAll => CodeActionKind::QUICKFIX,
            _ => CodeActionKind::REFACTOR_REWRITE,
        }),
        diagnostics: action.diagnostic.map(|found| vec![diagnostic(view, &found)]),
        is_preferred: (view.client.preferred_actions && action.preferred).then_some(true),
        edit: Some(view.workspace_edit(action.edits)),
        ..Default::default()
    }
}

fn fix_all(view: &View) -> Answer<lsp::CodeAction> {
    let edits = view.snapshot.fix_all()?;
    Ok((!edits.is_empty()).then(|| lsp::CodeAction {
        title: "Apply all safe fixes".to_owned(),
        kind: Some(CodeActionKind::SOURCE_FIX_ALL),
        edit: Some(view.workspace_edit(edits)),
        ..Default::default()
    }))
}
