//! Our Markdown, for clients that show it and for those that do not.

use serde_json::Value;

use super::rpc::lsp;

#[derive(Clone, Copy)]
pub(super) enum Markup {
    Markdown,
    PlainText,
}

impl Markup {
    pub(super) fn named(format: &Value) -> Option<Markup> {
        match format.as_str()? {
            "markdown" => Some(Markup::Markdown),
            "plaintext" => Some(Markup::PlainText),
            _ => None,
        }
    }

    pub(super) fn content(self, markdown: String) -> lsp::MarkupContent {
        match self {
            Markup::Markdown => {
                lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value: markdown }
            }
            Markup::PlainText => {
                lsp::MarkupContent { kind: lsp::MarkupKind::PlainText, value: plain(&markdown) }
            }
        }
    }

    pub(super) fn documentation(self, markdown: String) -> lsp::Documentation {
        match self {
            Markup::Markdown => lsp::Documentation::MarkupContent(self.content(markdown)),
            Markup::PlainText => lsp::Documentation::String(plain(&markdown)),
        }
    }
}

/// Undoes what `analysis` writes: fences, tables, code spans, links, bold and escapes. Lists and rules
/// read well as they are.
fn plain(markdown: &str) -> String {
    let mut shown = Vec::new();
    let mut lines = markdown.lines().peekable();
    while let Some(line) = lines.next() {
        let (ticks, language) = line.split_at(leading_ticks(line));
        if ticks.len() >= 3 && !language.contains('`') {
            shown.extend(lines.by_ref().take_while(|line| *line != ticks).map(str::to_owned));
        } else if line.starts_with("| ") {
            let rest = std::iter::from_fn(|| lines.next_if(|line| line.starts_with('|')));
            shown.extend(aligned(std::iter::once(line).chain(rest.skip(1)).map(cells).collect()));
        } else {
            shown.push(inline(line));
        }
    }
    shown.join("\n")
}

fn leading_ticks(text: &str) -> usize {
    text.len() - text.trim_start_matches('`').len()
}

fn inline(mut rest: &str) -> String {
    let mut shown = String::new();
    while let Some(first) = rest.chars().next() {
        if let Some((text, behind)) = link(rest) {
            shown += &inline(text);
            rest = behind;
            continue;
        }
        let (ticks, behind_ticks) = rest.split_at(leading_ticks(rest));
        let span = (!ticks.is_empty()).then(|| behind_ticks.split_once(ticks)).flatten();
        let escaped =
            rest.strip_prefix('\\').filter(|it| it.starts_with(|c: char| c.is_ascii_punctuation()));
        let text;
        (text, rest) = match (span, escaped) {
            (Some((code, behind)), _) => (
                code.strip_prefix(' ').and_then(|code| code.strip_suffix(' ')).unwrap_or(code),
                behind,
            ),
            (_, Some(escaped)) => escaped.split_at(1),
            _ => rest
                .strip_prefix("**")
                .map_or(rest.split_at(first.len_utf8()), |behind| ("", behind)),
        };
        shown += text;
    }
    shown
}

/// The text of the link that starts here, which is a code span, and what follows the link.
fn link(markdown: &str) -> Option<(&str, &str)> {
    let inside = markdown.strip_prefix('[').filter(|inside| inside.starts_with('`'))?;
    let ticks = &inside[..leading_ticks(inside)];
    let (text, behind) = inside.split_at(2 * ticks.len() + inside[ticks.len()..].find(ticks)?);
    Some((text, behind.strip_prefix("](")?.split_once(')')?.1))
}

fn cells(row: &str) -> Vec<String> {
    let inner = row.strip_prefix("| ").and_then(|row| row.strip_suffix(" |")).unwrap_or(row);
    inner.split(" | ").map(|cell| inline(&cell.replace("\\|", "|"))).collect()
}

fn aligned(rows: Vec<Vec<String>>) -> Vec<String> {
    let width = |column| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell: &String| cell.chars().count())
            .max()
    };
    let widths: Vec<_> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let padded: String =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
        padded.trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn marks_go_and_the_users_text_stays() {
        assert_eq!(plain(r"- **`%1`** is `` a`**\* `` \[é\]\\"), r"- %1 is a`**\* [é]\");
        assert_eq!(plain("From [`a](b):3`](file:///a%29#L3): `[`"), "From a](b):3: [");
        assert_eq!(
            plain("````nir\n```\n**a** \\.\n````\n\n``` a``b ```"),
            "```\n**a** \\.\n\na``b"
        );
        assert_eq!(
            plain("| A | In |\n|---|---|\n| `x \\| y` |  |\n| z | v0 |"),
            "A      In\nx | y\nz      v0"
        );
    }
}
