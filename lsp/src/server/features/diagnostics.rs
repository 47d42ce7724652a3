//! Diagnostics and their fixes.

use analysis::{ActionKind, CodeAction, Diagnostic, Severity};

use crate::server::rpc::lsp::{self, CodeActionKind};
use crate::server::view::{Answer, View};

pub(in crate::server) fn all(view: &View) -> Answer<Vec<lsp::Diagnostic>> {
    Ok(Some(view.snapshot.diagnostics()?.iter().map(|found| diagnostic(view, found)).collect()))
}

pub(in crate::server) fn report(items: Vec<lsp::Diagnostic>) -> lsp::DocumentDiagnosticReportResult {
    lsp::DocumentDiagnosticReport::Full(lsp::RelatedFullDocumentDiagnosticReport {
        related_documents: None,
        full_document_diagnostic_report: lsp::FullDocumentDiagnosticReport { result_id: None, items },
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
        related_information: (!found.related.is_empty()).then(|| related.collect()),
        tags: found.unnecessary.then(|| vec![lsp::DiagnosticTag::UNNECESSARY]),
        ..Default::default()
    }
}

pub(in crate::server) fn code_actions(
    view: &View,
    params: &lsp::CodeActionParams,
) -> Answer<lsp::CodeActionResponse> {
    let only = params.context.only.as_deref();
    let is_wanted =
        |kind: &CodeActionKind| only.is_none_or(|only| only.iter().any(|group| includes(group, kind)));
    let mut actions = Vec::new();
    if is_wanted(&CodeActionKind::QUICKFIX) {
        actions.extend(
            view.snapshot.code_actions(view.span(params.range))?.into_iter().map(|a| action(view, a)),
        );
    }
    if is_wanted(&CodeActionKind::REFACTOR_REWRITE) {
        // The savings take the backend, which a quick fix in the same answer must not wait for.
        let rewrites = view.snapshot.rewrite_actions(view.span(params.range), actions.is_empty())?;
        actions.extend(rewrites.into_iter().map(|rewrite| action(view, rewrite)));
    }
    // Editors ask for this kind by name, on saving or on a command, wherever the cursor is.
    if only.is_some() && is_wanted(&CodeActionKind::SOURCE_FIX_ALL) {
        actions.extend(fix_all(view)?);
    }
    actions.retain(|action| action.kind.as_ref().is_some_and(is_wanted));
    Ok(Some(actions.into_iter().map(Into::into).collect()))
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
        is_preferred: action.preferred.then_some(true),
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
