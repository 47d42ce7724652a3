//! What the validator reports. Spans are relative to the shader's text.

use ir_syntax::ir::Span;

use super::Code;

/// More related places than this would bury the message.
const MAX_NOTES: usize = 8;

/// Ordered from the gravest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Info,
    Hint,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "info",
            Severity::Hint => "hint",
        }
    }

    /// Advice says nothing against the shader's validity, so it may be capped or left out.
    pub fn is_advice(self) -> bool {
        self >= Severity::Info
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub related: Vec<(Span, String)>,
    /// Alternatives, the likeliest first.
    pub fixes: Vec<Fix>,
    /// The span could be left out, so an editor may fade it.
    pub unnecessary: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    pub title: String,
    /// Replacements in the order of the text. They do not overlap.
    pub edits: Vec<(Span, String)>,
    /// The fix cannot change what the shader means, so it may be applied unseen.
    pub safe: bool,
}

impl Diagnostic {
    /// A diagnostic at the rule's usual level.
    pub(crate) fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Diagnostic {
            code,
            severity: code.severity(),
            span,
            message: message.into(),
            related: Vec::new(),
            fixes: Vec::new(),
            unnecessary: false,
        }
    }

    /// For a file in which no shader was found.
    pub(crate) fn no_nir(span: Span) -> Self {
        let message = "this file has no NIR; to get a dump, run the program with `RADV_DEBUG=shaders`, \
            `AMD_DEBUG=vs,ps,cs,nir`, `INTEL_DEBUG=vs,fs,cs` or `ST_DEBUG=nir`, add \
            `MESA_SHADER_CACHE_DISABLE=true`, and save its standard error as UTF-8";
        Diagnostic::new(Code::NO_NIR, span, message)
    }

    pub(super) fn at_level(self, severity: Severity) -> Self {
        Diagnostic { severity, ..self }
    }

    pub(super) fn with_note(mut self, note: impl IntoIterator<Item = (Span, String)>) -> Self {
        self.related.extend(note.into_iter().take(MAX_NOTES));
        self
    }

    pub(super) fn with_fix(mut self, fix: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fix);
        self
    }
}

impl Fix {
    /// A fix that guesses at the intent, so that someone has to choose it.
    pub(super) fn new(
        title: impl Into<String>,
        edits: impl IntoIterator<Item = (Span, String)>,
    ) -> Self {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|(span, _)| *span);
        Fix { title: title.into(), edits, safe: false }
    }

    pub(super) fn safe_if(self, safe: bool) -> Self {
        Fix { safe, ..self }
    }
}
