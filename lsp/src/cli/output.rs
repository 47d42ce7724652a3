//! Standard output and error, where nothing from a file may act as a terminal's command.

use std::fmt;
use std::io::{self, IsTerminal, Write};

use super::Status;

/// The context of a failed write, with the status that the input had earned by then.
#[derive(Debug)]
pub(super) struct Interrupted(pub(super) Status);

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("cannot write the results")
    }
}

/// Prints text for people.
pub(super) fn text(text: &str) -> io::Result<()> {
    raw(printable(text).as_bytes())
}

/// Prints what may be saved or parsed: byte for byte, unless it goes to a terminal.
pub(super) fn data(bytes: &[u8]) -> io::Result<()> {
    if io::stdout().is_terminal() { text(&String::from_utf8_lossy(bytes)) } else { raw(bytes) }
}

/// Prints what is known to be printable, or has colours of our own.
pub(super) fn raw(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes)?;
    stdout.flush()
}

/// Writes printable text to standard error. If that fails, there is nowhere left to say so.
pub(super) fn note(message: &str) {
    let _ = io::stderr().write_all(message.as_bytes());
}

/// An error with its causes, as one printable line.
pub(super) fn describe(error: &anyhow::Error) -> String {
    format!("error: {}\n", printable(&format!("{error:#}")))
}

pub(super) fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

pub(super) fn wants_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Replaces control characters, but for tabs and line ends, with pictures of them.
pub(super) fn printable(text: &str) -> String {
    const PICTURES: u32 = 0x2400;
    let picture = |c: char| match c {
        '\n' | '\t' => c,
        '\0'..='\x1f' => char::from_u32(PICTURES + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => c,
    };
    text.replace("\r\n", "\n").chars().map(picture).collect()
}

/// The start of a line of NIR, without the spaces that align it.
pub(super) fn excerpt(source: &str) -> String {
    const MAX_CHARACTERS: usize = 64;
    let line = source.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line,
    }
}

/// `1 file`, `2 files`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
