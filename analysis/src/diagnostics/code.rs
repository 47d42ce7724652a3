//! The declaration of a rule: its stable code, its level and its documentation.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::Severity;

pub(super) struct Rule {
    pub(super) name: &'static str,
    pub(super) severity: Severity,
    pub(super) summary: &'static str,
    pub(super) details: &'static str,
    pub(super) wrong: &'static str,
    pub(super) mended: &'static str,
}

/// Declares the rules of one file, and lists them in its `RULES`.
macro_rules! rules {
    ($($id:ident = $name:literal, $severity:ident, $summary:literal,
       $details:literal, wrong: $wrong:literal, mended: $mended:literal;)*) => {
        $(pub(super) const $id: super::Code = super::Code(&super::code::Rule {
            name: $name,
            severity: super::Severity::$severity,
            summary: $summary,
            details: $details,
            wrong: $wrong,
            mended: $mended,
        });)*
        pub(super) const RULES: &[super::Code] = &[$($id),*];
    };
}
pub(super) use rules;

/// Names one rule. A code keeps its name and meaning across releases.
#[derive(Clone, Copy)]
pub struct Code(pub(super) &'static Rule);

impl Code {
    /// The file holds no NIR at all.
    pub const NO_NIR: Code = super::reading::NO_NIR;
    /// A `// nir-analyzer:` comment cannot be understood.
    pub const SETTING: Code = super::reading::SETTING;

    pub fn all() -> impl Iterator<Item = Code> {
        super::FAMILIES.iter().flat_map(|(_, files)| files.iter().copied().flatten().copied())
    }

    pub fn from_name(name: &str) -> Option<Code> {
        Code::all().find(|code| code.name() == name)
    }

    /// The code as users see it, such as `write-mask`.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// One line, without a full stop.
    pub fn summary(self) -> &'static str {
        self.0.summary
    }

    /// The usual level; the explanation says when a diagnostic has another.
    pub fn severity(self) -> Severity {
        self.0.severity
    }

    /// What the rule means and how to satisfy it, with a wrong and a mended example, in Markdown.
    pub fn explain(self) -> String {
        let meaning = format!(
            "{} ({}).\n\n{}",
            self.summary(),
            self.severity().name(),
            dedent(self.0.details)
        );
        if self.0.wrong.is_empty() {
            return meaning;
        }
        let (wrong, mended) = (dedent(self.0.wrong), dedent(self.0.mended));
        format!("{meaning}\nWrong:\n\n```nir\n{wrong}```\n\nMended:\n\n```nir\n{mended}```\n")
    }
}

/// A string literal's lines without the indentation of the Rust around it.
pub(super) fn dedent(literal: &str) -> String {
    let lines = || literal.trim_start_matches('\n').trim_end().lines();
    let indents =
        lines().filter(|line| !line.is_empty()).map(|line| line.len() - line.trim_start().len());
    let indent = indents.min().unwrap_or(0);
    lines().flat_map(|line| [line.get(indent..).unwrap_or(""), "\n"]).collect()
}

impl PartialEq for Code {
    fn eq(&self, other: &Code) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Code {}

impl Hash for Code {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
