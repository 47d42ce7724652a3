//! Text from a dump as C, in which it must stay text.

use super::Attempt;
use crate::markdown::join;

const COMMENT_COLUMNS: usize = 84;
const MAX_IDENTIFIER_BYTES: usize = 48;

/// `?` is escaped for the sake of trigraphs, and an octal escape has all its three digits, so that
/// it cannot take in the next character.
pub(super) fn string(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", join(escaped, ""))
}

/// The lines of a block comment, which nothing in `text` can end or continue.
pub(super) fn comment(text: &str) -> Vec<String> {
    let is_safe = |c: char| c.is_ascii_graphic() && c != '\\';
    let text = text.replace(|c: char| !is_safe(c) && c != ' ', "_");
    let text = text.replace("*/", "* /").replace("/*", "/ *").replace("??", "?_");
    let mut lines = vec!["/*".to_owned()];
    for word in text.split_whitespace() {
        if lines.last().is_some_and(|line| line.len() + word.len() > COMMENT_COLUMNS) {
            lines.push(" *".to_owned());
        }
        lines.last_mut().into_iter().for_each(|line| line.extend([" ", word]));
    }
    lines.last_mut().into_iter().for_each(|line| line.push_str(" */"));
    lines
}

/// Its letters and digits, for a part of a longer name.
pub(super) fn identifier(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = join(words, "_");
    name.truncate(MAX_IDENTIFIER_BYTES);
    if name.is_empty() { "unnamed".to_owned() } else { name.trim_end_matches('_').to_owned() }
}

/// An enumerator of which the dump prints the end.
pub(super) fn enumerator(prefix: &str, word: &str) -> Attempt<String> {
    let is_name =
        !word.is_empty() && word.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    match is_name && !word.eq_ignore_ascii_case("unknown") {
        true => Ok(format!("{prefix}{word}")),
        false => Err(format!("`{word}` names nothing in Mesa")),
    }
}

/// C++ needs a cast for an enum's flags.
pub(super) fn flags(ty: &str, names: &[String]) -> String {
    match names {
        [] => format!("({ty})0"),
        [only] => only.clone(),
        _ => format!("({ty})({})", names.join(" | ")),
    }
}

/// Small numbers count things, and large ones are bits.
pub(super) fn number(bits: u64) -> String {
    match bits {
        0..=4096 => bits.to_string(),
        _ if bits > u64::from(u32::MAX) => format!("{bits:#x}ull"),
        _ => format!("{bits:#x}"),
    }
}
