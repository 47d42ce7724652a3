//! Builds Markdown in which the user's text stays text.

/// Longer lines are cut, so that one huge line of a log cannot flood a hover.
const MAX_LINE_CHARS: usize = 240;

#[derive(Default)]
pub(crate) struct Markdown(String);

impl Markdown {
    /// Adds a block that is Markdown already: pass the user's text through [`code`] or [`escape`]
    /// first.
    pub(crate) fn paragraph(&mut self, markdown: impl AsRef<str>) {
        if !self.0.is_empty() && !markdown.as_ref().is_empty() {
            self.0.push_str("\n\n");
        }
        self.0.push_str(markdown.as_ref());
    }

    pub(crate) fn list(&mut self, items: impl IntoIterator<Item = String>) {
        self.paragraph(join(items.into_iter().map(|item| format!("- {item}")), "\n"));
    }

    pub(crate) fn table(&mut self, heading: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        let rule = format!("{}|", "|---".repeat(heading.len()));
        let rows = rows.into_iter().map(|cells| format!("| {} |", cells.join(" | ")));
        self.paragraph(join(
            [format!("| {} |", heading.join(" | ")), rule].into_iter().chain(rows),
            "\n",
        ));
    }

    pub(crate) fn code_block(&mut self, language: &str, text: &str) {
        let text = join(text.lines().map(printable), "\n");
        let fence = "`".repeat(longest_backtick_run(&text).max(2) + 1);
        self.paragraph(format!("{fence}{language}\n{text}\n{fence}"));
    }

    pub(crate) fn rule(&mut self) {
        if !self.0.is_empty() {
            self.paragraph("---");
        }
    }

    pub(crate) fn finish(self) -> String {
        self.0
    }
}

/// An inline code span.
pub(crate) fn code(text: &str) -> String {
    let text = printable(text);
    let ticks = "`".repeat(longest_backtick_run(&text) + 1);
    let space = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{ticks}{space}{text}{space}{ticks}")
}

/// A link to a line, from 1, of the file at a URL.
pub(crate) fn link(text: &str, url: &str, line: u32) -> String {
    let safe = |c: char| match c {
        '(' | ')' | '<' | '>' | '\\' | '|' | '&' | ' ' => format!("%{:02X}", c as u32),
        _ => c.to_string(),
    };
    format!("[{}]({}#L{line})", code(text), url.chars().map(safe).collect::<String>())
}

/// A message as literal text, except that its `quoted` parts become code spans.
pub(crate) fn escape(message: &str) -> String {
    let parts = message.split('`').enumerate();
    parts
        .map(|(index, part)| if index % 2 == 1 { code(part) } else { escape_punctuation(part) })
        .collect()
}

pub(crate) fn escape_punctuation(text: &str) -> String {
    let needs_escape = |c: char| c.is_ascii_punctuation() && !",;'\"%".contains(c);
    printable(text)
        .chars()
        .flat_map(|c| needs_escape(c).then_some('\\').into_iter().chain([c]))
        .collect()
}

/// One line of bounded length that cannot move a terminal's cursor.
pub(crate) fn printable(line: &str) -> String {
    let mut chars = line.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut shown: String = chars.by_ref().take(MAX_LINE_CHARS).collect();
    shown.extend(chars.next().map(|_| '…'));
    shown
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

pub(crate) fn join(parts: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(separator)
}

/// `1 wave`, `2 waves`.
pub(crate) fn count(number: impl ToString, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// `a, b and c`. A long list ends in a count.
pub(crate) fn enumerate(names: &[String]) -> String {
    const MOST: usize = 8;
    match names {
        _ if names.len() > MOST + 1 => {
            format!("{} and {} more", names[..MOST].join(", "), names.len() - MOST)
        }
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fence_cannot_be_closed_from_inside() {
        let mut markdown = Markdown::default();
        markdown.code_block("nir", "a\n````\r```\n[x](y)");
        assert_eq!(markdown.finish(), "`````nir\na\n```` ```\n[x](y)\n`````");
    }

    #[test]
    fn a_code_span_cannot_be_closed_from_inside() {
        assert_eq!(code("a`\n\n<b>"), "`` a`  <b> ``");
    }

    #[test]
    fn a_message_makes_no_link_image_or_tag() {
        assert_eq!(escape("`%1` ![a](http://b) <i>"), r"`%1` \!\[a\]\(http\:\/\/b\) \<i\>");
    }
}
