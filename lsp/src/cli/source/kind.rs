//! Tells dumps from other files that have NIR in them. In doubt a file is no dump, and so is left
//! alone.

use std::path::Path;

/// How the lines start that mark a patch, a mail, Markdown, a page or a script.
const FOREIGN_STARTS: [&str; 12] = [
    "diff -",
    "@@ -",
    "+++ ",
    "Subject: ",
    "```",
    "~~~",
    ".. code",
    "{code",
    "<!DOCTYPE",
    "<html",
    "<?xml",
    "#!",
];
const DUMP_STARTS: [&str; 4] = ["shader: ", "impl ", "decl_var ", "decl_function "];

/// Says why the bytes are not a text file, if so.
pub(super) fn binary(bytes: &[u8]) -> Option<&'static str> {
    if infer::is_archive(bytes) {
        return Some("it is an archive or a document, and not a text file");
    }
    bytes.contains(&0).then_some("it has NUL bytes, so it is not a text file")
}

/// A driver's chatter can be anything, so the name has to vouch for a file that does not start with
/// NIR.
pub(super) fn is_dump(path: &Path, text: &str) -> bool {
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim_ascii);
    let starts_with =
        |line: &str, starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    let is_foreign = |line: &str| starts_with(line, &FOREIGN_STARTS) || opens_long_quote(line);
    let first = lines.clone().find(|line| !line.is_empty() && !line.starts_with("//"));
    let starts_as_dump = first.is_some_and(|line| starts_with(line, &DUMP_STARTS));
    // Rust has `impl` too.
    let is_only_a_dump = starts_as_dump
        && first.is_some_and(|line| !line.starts_with("impl ") || line == "impl main {")
        && lines.clone().rfind(|line| !line.is_empty()) == Some("}");
    // Prose indents what it quotes.
    let has_dump = text
        .split(['\n', '\r'])
        .any(|line| !line.starts_with([' ', '\t']) && line.contains("shader: MESA_SHADER_"));
    let is_vouched_for = match extension(path).as_str() {
        "nir" | "log" => true,
        "" | "txt" | "out" | "err" | "stdout" | "stderr" | "dump" => starts_as_dump || has_dump,
        _ => is_only_a_dump,
    };
    is_vouched_for && !lines.clone().any(is_foreign)
}

/// Whether a raw string or a here-document starts behind the line, as source code holds several.
fn opens_long_quote(line: &str) -> bool {
    fn without_tag(text: &str) -> &str {
        text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_')
    }
    let is_raw_string =
        line.strip_suffix('(').is_some_and(|rest| without_tag(rest).ends_with("R\""));
    let unquoted = line.trim_end_matches(['\'', '"']);
    let before_tag = without_tag(unquoted);
    let is_here_document = unquoted[before_tag.len()..].starts_with(char::is_uppercase)
        && before_tag.trim_end_matches(['\'', '"', '-', ' ']).ends_with("<<");
    is_raw_string
        || is_here_document
        || ["r#\"", "\"\"\"", "'''"].iter().any(|quote| line.ends_with(quote))
}

/// In lower case, and without the number of a rotated log such as `app.log.1`.
fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extensions =
        name.split('.').skip(1).filter(|part| !part.bytes().all(|byte| byte.is_ascii_digit()));
    extensions.last().unwrap_or_default().to_owned()
}
