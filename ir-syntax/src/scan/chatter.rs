//! What programs other than Mesa's printer write into the same stream.

use super::{Cursor, is_word_byte};

/// How shells, debuggers and runtimes start to tell of a crash.
const CRASHES: [&str; 12] = [
    "Segmentation fault",
    "Aborted",
    "Bus error",
    "Illegal instruction",
    "Floating point exception",
    "Trace/breakpoint trap",
    "Killed",
    "Terminated",
    "Program received signal",
    "AddressSanitizer",
    "Assertion `",
    "terminate called",
];

const LEVELS: [&str; 8] = ["err", "error", "warn", "warning", "fixme", "trace", "info", "debug"];

/// The verdicts of dEQP, Piglit and the like.
const VERDICTS: [&str; 12] = [
    "pass",
    "passed",
    "fail",
    "failed",
    "skip",
    "crash",
    "timeout",
    "notsupported",
    "qualitywarning",
    "compatibilitywarning",
    "internalerror",
    "resourceerror",
];

/// Where the rest of the line starts to tell of a crash.
pub(crate) fn crash_message(line: Cursor) -> Option<usize> {
    CRASHES.iter().filter_map(|message| line.find(message)).min()
}

pub(crate) fn starts_crash_message(line: Cursor) -> bool {
    let start = line.after_blanks(line.pos);
    CRASHES.iter().any(|message| line.has(start, message))
}

pub(crate) fn is_log_level(word: &str) -> bool {
    LEVELS.iter().any(|level| word.eq_ignore_ascii_case(level))
}

/// Whether the line is from Wine, a layer above the driver or a test runner, however it is
/// indented.
pub(crate) fn is_chatter(line: Cursor) -> bool {
    let text = line.rest().trim_ascii();
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    let tags = first.rsplit_once(':').map_or("", |(tags, _)| tags);
    let verdict = first.trim_end_matches([':', '!']);
    let is_verdict = verdict.starts_with(char::is_uppercase)
        && VERDICTS.iter().any(|known| verdict.eq_ignore_ascii_case(known))
        && (rest.starts_with('(') || first.ends_with(':') || !verdict.contains(char::is_lowercase));
    let bracketed = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    is_verdict
        || tags.split(':').any(is_log_level)
        || ["Test case '", "Test run ", "PIGLIT: ", "DONE!"]
            .iter()
            .any(|start| text.starts_with(start))
        || bracketed.is_some_and(|(tag, _)| {
            matches!(
                tag.trim_matches([' ', '=', '-']),
                "" | "RUN" | "OK" | "PASSED" | "FAILED" | "SKIPPED"
            )
        })
}

/// `DRM_SHIM: unhandled ioctl` or `[render] device lost`.
pub(crate) fn is_tagged_message(mut line: Cursor) -> bool {
    if line.eat("[") {
        return line.rest().trim_ascii_end().contains("] ");
    }
    let tag = line.take(|byte| is_word_byte(byte) || b"-./[]():".contains(&byte));
    tag.len() > 1
        && tag.ends_with(':')
        && line.byte(line.pos) == b' '
        && !line.rest().trim_ascii().is_empty()
}

/// Whether the words are a driver's, about an instruction for which it has no code.
pub(super) fn is_refusal(words: &str) -> bool {
    const SUBJECTS: [&str; 9] =
        ["instr", "intrinsic", "nir", "alu", " op", "sysval", " tex", "jump", "bit size"];
    let lowered = words.to_ascii_lowercase();
    LACKS.iter().any(|lack| lowered.contains(lack))
        && SUBJECTS.iter().any(|subject| lowered.contains(subject))
        || ["Unimplemented:", "Unsupported:", "Unhandled:"].iter().any(|end| words.ends_with(end))
}

const LACKS: [&str; 7] = [
    "unknown",
    "unimplemented",
    "unsupported",
    "unhandled",
    "unexpected",
    "not implemented",
    "not supported",
];

/// The lines that may be refusals, found without reading the disassembly around them.
pub(crate) fn lines_with_a_lack(text: &str) -> impl Iterator<Item = &str> {
    // The first letter may be a capital.
    let found =
        LACKS.iter().flat_map(|lack| memchr::memmem::find_iter(text.as_bytes(), &lack[1..]));
    let mut line = 0..0;
    found.filter_map(move |at| {
        if line.contains(&at) {
            return None;
        }
        line = super::line_range(text, at);
        Some(&text[line.clone()])
    })
}
