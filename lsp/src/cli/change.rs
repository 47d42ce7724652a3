//! Which files `check --fix` and `fmt` may change, and what they say about it.

use analysis::Edit;

use super::batch::Outcome;
use super::inputs::Input;
use super::source::Source;
use super::{Status, output};

/// Whether there are edits that are ours to make. If they are not, the outcome says why.
pub(super) fn is_due(
    input: &Input,
    source: &Source,
    edits: &[Edit],
    outcome: &mut Outcome,
) -> bool {
    if edits.is_empty() {
        return false;
    }
    let reason = match source.obstacle() {
        Some(obstacle) => obstacle,
        None if input.is_outside => "a link leads to it from the folder; name it to change it",
        None if input.found && !source.is_dump() => {
            "it does not look like a dump; name it to change it"
        }
        None => return true,
    };
    leave(source, reason, if input.found { Status::Fine } else { Status::Failed }, outcome);
    false
}

/// Makes the edits that are due, and names the file after `verb`. Returns whether it did.
pub(super) fn make(
    input: &Input,
    source: &mut Source,
    edits: &[Edit],
    verb: &str,
    outcome: &mut Outcome,
) -> bool {
    if !is_due(input, source, edits, outcome) {
        return false;
    }
    let saved = source.rewrite(edits);
    match &saved {
        Ok(()) if source.is_stdin() => {}
        Ok(()) => outcome.notes += &output::printable(&format!("{verb} {}\n", source.name())),
        Err(error) => leave(source, &format!("{error:#}"), Status::Failed, outcome),
    }
    saved.is_ok()
}

fn leave(source: &Source, reason: &str, status: Status, outcome: &mut Outcome) {
    let level = if status == Status::Fine { "note" } else { "error" };
    outcome.notes +=
        &output::printable(&format!("{level}: {} is left as it was: {reason}\n", source.name()));
    outcome.status = outcome.status.max(status);
}

/// Says so if a file that was named has NIR that no command changes.
pub(super) fn quotation_remark(input: &Input, source: &Source, file: &analysis::File) -> String {
    match !input.found && file.quotes_nir() {
        true => format!(
            "note: {} has NIR in a patch, a comment or a quotation, which is left as it is\n",
            output::printable(&source.name())
        ),
        false => String::new(),
    }
}
