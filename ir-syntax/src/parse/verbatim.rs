//! Finds where a name ends. Mesa prints what a front end calls a value, variable, type or function
//! as it is, so a name can hold any sign, and only what the printer puts behind it tells its end.

use super::declaration::is_mode;
use super::{Parser, header};
use crate::ir::{Deref, DerefKind, Span, VariableId};
use crate::scan::{
    Cursor, Head, PrintedType, crash_message, is_word_byte, line_range, starts_operation,
};

/// Bounds the searches that only odd names need.
const MAX_CANDIDATES: usize = 64;

/// Each place in the rest of the line where `mark` stands.
pub(super) fn places<'a>(
    line: Cursor<'a>,
    mark: &'a str,
) -> impl DoubleEndedIterator<Item = usize> + 'a {
    let first = mark.as_bytes()[0];
    (line.pos..line.text.len()).filter(move |&pos| line.byte(pos) == first && line.has(pos, mark))
}

/// The debug name of a definition, which starts at the cursor.
pub(super) fn defined_name<'a>(line: Cursor<'a>) -> &'a str {
    let sign = places(line, " = ").find(|&sign| starts_operation(line.at(sign + " = ".len())));
    let end = sign.or_else(|| line.find(" = ")).or_else(|| line.find("="));
    line.text[line.pos..end.unwrap_or(line.text.len())].trim_ascii_end()
}

/// The end of a debug name in a phi, whose definition may come later.
pub(super) fn phi_name_end(line: Cursor) -> usize {
    let starts_source = |&space: &usize| {
        let mut next = line.at(space);
        next.block_name().is_some() && next.eat(":") && next.starts_operand()
    };
    let end = match places(line, " ").find(starts_source) {
        Some(space) => space - usize::from(space > line.pos && line.byte(space - 1) == b','),
        None => header::verdict(&line)
            .into_iter()
            .chain(line.find(" //"))
            .min()
            .unwrap_or(line.text.len()),
    };
    line.pos + line.text[line.pos..end].trim_ascii_end().len()
}

/// The end of a debug name, with any swizzle, whose definition the text lacks.
pub(super) fn unseen_name_end(line: Cursor) -> usize {
    let mut depth = 0usize;
    let is_end = |&pos: &usize| match line.byte(pos) {
        b'(' | b'[' => {
            depth += 1;
            false
        }
        b')' | b']' if depth > 0 => {
            depth -= 1;
            false
        }
        b')' | b']' | b'`' | b'"' => true,
        b',' => depth == 0 || line.at(pos + 1).starts_operand(),
        b';' => Head::scan(line.at(pos + 1)).is_some() || line.at(pos + 1).peek() == b'*',
        b'-' => depth == 0 && line.byte(pos + 1) == b'>',
        b' ' | b'\t' => {
            let behind = line.after(pos, |byte| is_word_byte(byte) || byte == b' ' || byte == b'.');
            let goes_on =
                depth > 0 || line.has(behind, ", %") || matches!(line.byte(behind), b')' | b']');
            !(goes_on && line.byte(pos + 1).is_ascii_alphabetic())
        }
        _ => false,
    };
    let end = (line.pos..line.text.len()).find(is_end).unwrap_or(line.text.len());
    let may_be_glued = line.text[line.pos..end].contains(char::is_uppercase);
    may_be_glued
        .then(|| crash_message(line))
        .flatten()
        .filter(|&crash| crash > line.pos)
        .map_or(end, |crash| crash.min(end))
}

/// Takes the name of a variable or a member in a deref.
pub(super) fn until_modes<'a>(line: &mut Cursor<'a>) -> &'a str {
    let (whole, rest) = (*line, line.rest());
    let opens_modes = |&space: &usize| {
        let end = whole.after(space + 2, is_word_byte);
        is_mode(&whole.text[space + 2..end]) && matches!(whole.byte(end), b' ' | b'|')
    };
    let length = places(whole, " (").find(opens_modes).map(|end| end - whole.pos).or_else(|| {
        rest.as_bytes().windows(2).position(|pair| matches!(pair, b" (" | b"//" | b"/*"))
    });
    let name = rest[..length.unwrap_or(rest.len())].trim_ascii_end();
    line.pos += name.len();
    name
}

/// The end of the group of a deref's modes and type, in which parentheses need not match.
pub(super) fn modes_end(line: Cursor, open: usize) -> Option<usize> {
    let plain = line.after(open + 1, |byte| is_word_byte(byte) || byte == b' ');
    if line.byte(plain) == b')' && matches!(line.byte(plain + 1), 0 | b' ' | b'\t') {
        return Some(plain + 1);
    }
    let is_last = |&end: &usize| matches!(line.byte(end), 0 | b' ' | b'\t');
    let code = line.until(line.at(open).find(" //").unwrap_or(line.text.len())).at(open);
    let matched = code.group_end(open);
    matched
        .filter(is_last)
        .or_else(|| places(code, ")").map(|close| close + 1).find(is_last))
        .or(matched)
}

/// The name in `decl_function`, up to the list of parameters.
pub(super) fn declared_name<'a>(line: Cursor<'a>) -> Option<&'a str> {
    let start = line.after_blanks(line.pos);
    let end = line.parameter_list()?;
    Some(line.text[start.min(end)..end].trim_ascii_end())
}

/// The end of a parameter's name in `decl_function`.
pub(super) fn parameter_end(line: Cursor) -> usize {
    let is_end = |&pos: &usize| {
        let mut next = line.at(pos + 1);
        match line.byte(pos) {
            b',' if pos == line.pos || next.is_done() => true,
            b',' => PrintedType::scan(&mut next).is_some_and(PrintedType::has_known_bit_size),
            b')' => next.is_done() || next.has(next.pos, " ("),
            _ => false,
        }
    };
    (line.pos..line.text.len()).find(is_end).unwrap_or(line.text.len())
}

impl Parser<'_> {
    /// Takes the name of a callee that is declared with spaces in it, perhaps further down.
    pub(super) fn spaced_callee(&mut self, line: &mut Cursor) -> bool {
        let text = self.text;
        let names = self.spaced_functions.get_or_insert_with(|| {
            let mut read_until = 0;
            let keywords = memchr::memmem::find_iter(text.as_bytes(), "decl_function ");
            let names = keywords.filter_map(|at| {
                read_until = (at >= read_until).then(|| line_range(text, at).end)?;
                declared_name(Cursor::new(&text[at + "decl_function".len()..read_until], 0, &[]))
            });
            names.filter(|name| name.contains(' ')).take(MAX_CANDIDATES * MAX_CANDIDATES).collect()
        });
        let start = line.after_blanks(line.pos);
        let fitting =
            names.iter().filter(|name| line.has(start, name)).map(|name| start + name.len());
        let end = fitting.filter(|&end| matches!(line.byte(end), 0 | b' ')).max();
        end.inspect(|&end| line.pos = end).is_some()
    }

    /// A declaration does not show where a type with spaces ends and the name begins, but a deref
    /// does.
    #[cold]
    pub(super) fn divide_declaration(
        &mut self,
        deref: &Deref,
        printed_type: &str,
    ) -> Option<VariableId> {
        let (DerefKind::Var { name, variable, .. }, Some((ty, _))) = (deref.kind, deref.ty) else {
            return None;
        };
        let spelt = self.shader[name].to_owned();
        let last_word = self.intern(spelt.rsplit(' ').next()?);
        let both = format!(" {printed_type} {spelt}");
        let spaced = self.spaced_variables.iter().rev().take(MAX_CANDIDATES).copied();
        let mut candidates =
            variable.into_iter().chain(self.variables.get(&last_word).copied()).chain(spaced);
        let id = candidates
            .find(|&id| self.text[..self.shader[id].name_span.end as usize].ends_with(&both))?;
        let variable = &mut self.shader.variables[id.index()];
        if printed_type.is_empty() && variable.ty != ty && variable.name == name {
            // What was taken for the type is the last qualifier.
            variable.qualifiers.push(self.shader.types[variable.ty.index()].name);
        }
        let end = variable.name_span.end as usize;
        (variable.name, variable.ty, variable.name_span) =
            (name, ty, Span::new(end - spelt.len(), end));
        self.variables.insert(name, id);
        Some(id)
    }
}
