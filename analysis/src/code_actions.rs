//! Quick fixes, and the action that applies every safe one.

use ir_syntax::ir::Span;

use crate::check::moved;
use crate::diagnostics::{self, Diagnostic};
use crate::document::Section;
use crate::text::shifted;
use crate::{Cancellable, Edit, Snapshot, edits};

/// A selection over a whole log would otherwise make a menu of thousands.
const MAX_FIXED_DIAGNOSTICS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ActionKind {
    QuickFix,
    /// Every safe fix in the shader.
    FixAll,
    /// A transformation of a valid shader.
    Rewrite,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CodeAction {
    pub title: String,
    pub kind: ActionKind,
    pub edits: Vec<Edit>,
    /// What it mends.
    pub diagnostic: Option<Diagnostic>,
    pub preferred: bool,
}

impl Snapshot {
    /// The actions for the lines of `range`, those under the cursor first.
    pub fn code_actions(&self, range: Span) -> Cancellable<Vec<CodeAction>> {
        let lines = self.text().whole_lines(range);
        let meets = |a: Span, b: Span| a.start <= b.end && b.start <= a.end;
        self.query(|| {
            let fixable = self.shaders_in(lines).flat_map(|section| {
                let fixable = self
                    .checked(section)
                    .diagnostics
                    .iter()
                    .filter(|found| !found.fixes.is_empty());
                let on_lines =
                    fixable.filter(|found| meets(shifted(found.span, section.span.start), lines));
                on_lines.map(|found| moved(found.clone(), section.span.start))
            });
            let mut fixable: Vec<_> = fixable.take(MAX_FIXED_DIAGNOSTICS).collect();
            fixable.sort_by_key(|found| (!meets(found.span, range), found.severity));
            let mut actions: Vec<_> = fixable.iter().flat_map(quick_fixes).collect();
            if fixable.iter().any(has_safe_fix) {
                actions.extend(
                    self.shaders_in(lines)
                        .next()
                        .and_then(|section| self.fix_shader_action(section)),
                );
            }
            actions
        })
    }

    /// Every safe fix in the document.
    pub fn fix_all(&self) -> Cancellable<Vec<Edit>> {
        self.query(|| {
            let fixable = self
                .checked_shaders()
                .filter(|(_, checked)| checked.diagnostics.iter().any(has_safe_fix));
            fixable.flat_map(|(section, _)| self.fix_shader(section)).collect()
        })
    }

    /// Offered only where it does more than the quick fix beside it.
    fn fix_shader_action(&self, section: &Section) -> Option<CodeAction> {
        self.checked(section).diagnostics.iter().filter(|found| has_safe_fix(found)).nth(1)?;
        let edits = Some(self.fix_shader(section)).filter(|edits| !edits.is_empty())?;
        let title = "Apply all safe fixes in this shader".to_owned();
        Some(CodeAction {
            title,
            kind: ActionKind::FixAll,
            edits,
            diagnostic: None,
            preferred: false,
        })
    }

    fn fix_shader(&self, section: &Section) -> Vec<Edit> {
        safe_fixes(&self.text().slice(section.span), section.span.start)
    }
}

/// Every safe fix of the shader that starts at `start`.
pub(crate) fn safe_fixes(text: &str, start: u32) -> Vec<Edit> {
    diagnostics::fix_all(text).map_or_else(Vec::new, |fixed| edits::between(text, &fixed, start))
}

fn has_safe_fix(diagnostic: &Diagnostic) -> bool {
    diagnostic.fixes.iter().any(|fix| fix.safe)
}

fn quick_fixes(diagnostic: &Diagnostic) -> impl Iterator<Item = CodeAction> {
    diagnostic.fixes.iter().enumerate().map(|(rank, fix)| CodeAction {
        title: fix.title.clone(),
        kind: ActionKind::QuickFix,
        edits: fix.edits.clone(),
        diagnostic: Some(diagnostic.clone()),
        preferred: rank == 0 && !diagnostic.severity.is_advice(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Fixture, LOOP};

    #[test]
    fn a_quick_fix_is_offered_anywhere_on_its_line() {
        let fixture = Fixture::new(&format!(
            "{LOOP}{}",
            LOOP.replace("32    %9 = fmul", "$032    %9 = fmull")
        ));
        let actions = fixture.snapshot().code_actions(fixture.selection()).unwrap();
        assert!(actions[0].preferred);
        assert_eq!(fixture.applied(&actions[0].edits), LOOP.repeat(2));
    }

    #[test]
    fn fix_all_mends_the_document_and_its_action_one_shader() {
        let saturated = LOOP.replace("fneg", "fneg.sat").replace("fmul", "fmul.sat");
        let fixture = Fixture::at(&saturated.repeat(2), "fneg$0.sat");
        let left = |edits: &[Edit]| fixture.applied(edits).matches(".sat").count();
        let actions = fixture.snapshot().code_actions(fixture.selection()).unwrap();
        let fix_shader = actions.iter().find(|action| action.kind == ActionKind::FixAll).unwrap();
        assert_eq!(left(&fix_shader.edits), 2);
        assert_eq!(left(&fixture.snapshot().fix_all().unwrap()), 0);
    }
}
