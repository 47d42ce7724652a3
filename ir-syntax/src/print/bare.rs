//! A dump without the log around it.

use std::fmt::Write;
use std::ops::Range;

use crate::ir::{Shader, Span};
use crate::parse::parse_with_lines;
use crate::scan::{Lines, line_range};

const BYTES_PER_ROW: usize = 32;

/// The NIR of one section of a log as it was printed, with its comments, its mistakes and its
/// constant data. Prefixes, colours and what else the log has are left out.
pub fn bare(section: &str) -> String {
    let (shader, body) = parse_with_lines(section);
    let mut lines: Vec<_> = body.iter().map(|line| indented(section, line.span.range())).collect();
    lines.extend(other_lines(&shader, section));
    lines.sort_by_key(|line| line.start);
    let (mut text, mut copied) = (String::new(), 0);
    let has_entities = shader.variables.iter().any(|it| section[it.span.range()].contains("&lt;"))
        || section.contains("deref_var &amp;")
        || section.contains("-&gt;");
    for line in lines {
        if line.start < copied {
            continue;
        }
        // An instruction may run on in the lines below.
        let started = shader.instrs.partition_point(|it| (it.span.start as usize) < line.end);
        let last = shader.instrs[..started].last();
        copied = last.map_or(line.end, |instr| line.end.max(instr.span.end as usize));
        let mut parts = Lines::new(&section[..copied], line.start).html(has_entities);
        while let Some((part, _)) = parts.next() {
            let gap = if part.text.starts_with("impl ") && !text.is_empty() { "\n" } else { "" };
            text.extend([gap, part.text, "\n"]);
        }
    }
    text + &constant_data(&shader.constant_data)
}

/// The header, the declarations, Mesa's complaints, and the lines that could not be read.
fn other_lines(shader: &Shader, section: &str) -> Vec<Range<usize>> {
    let to_end = |start: usize| start..line_range(section, start).end;
    let fields = shader.header.fields.iter().map(|field| field.span);
    let variables = shader.variables.iter().map(|variable| variable.span);
    let complaints = shader.mesa_errors.iter().map(|error| error.span);
    let functions = shader.functions.iter().filter_map(|function| {
        let keyword = section[..function.declaration?.start as usize].rfind("decl_function")?;
        Some(to_end(keyword))
    });
    let is_in_function = |at: Span| {
        shader.functions.iter().any(|it| it.span.start < at.start && at.end < it.span.end)
    };
    let unread = shader.errors.iter().filter(|error| is_in_function(error.span));
    let lines = fields.chain(variables).chain(complaints).map(Span::range).chain(functions);
    lines.chain(unread.map(|error| indented(section, to_end(error.span.start as usize)))).collect()
}

/// One space belongs to a prefix, and the rest to the line.
fn indented(section: &str, line: Range<usize>) -> Range<usize> {
    let line_start = line_range(section, line.start).start;
    let prefix = section[line_start..line.start].trim_ascii_end();
    let margin = line_start + prefix.len();
    let has_prefix = !prefix.trim_start_matches('\u{feff}').is_empty();
    margin + usize::from(has_prefix && section[margin..line.start].starts_with(' '))..line.end
}

/// Mesa's printer leaves the data out, so this is the form in which RADV lists it after the code.
pub fn constant_data(data: &[u8]) -> String {
    let mut text = String::from(if data.is_empty() { "" } else { "\n/* constant data */\n" });
    for (row, bytes) in data.chunks(BYTES_PER_ROW).enumerate() {
        let _ = write!(text, "[{:06}]", row * BYTES_PER_ROW);
        for word in bytes.chunks(4) {
            let word = word.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
            let _ = write!(text, " {word:08x}");
        }
        text.push('\n');
    }
    text
}
