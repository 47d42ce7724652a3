//! Renames a variable or a function, or renumbers a value, a register or a block.

use std::fmt;
use std::mem::discriminant;

use ir_syntax::ir::{InstrKind, Span};

use crate::mentions::{Entity, Mention};
use crate::parsed::Parsed;
use crate::{Cancellable, Edit, Snapshot};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RenameError {
    #[default]
    NoName,
    NotANumber(String),
    NotAName(String),
    Taken(String),
}

impl fmt::Display for RenameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoName => f.write_str(
                "only values, registers, blocks, variables and functions can be renamed",
            ),
            Self::NotANumber(example) => {
                write!(f, "NIR numbers these, so the new name must be like `{example}`")
            }
            Self::NotAName(name) => {
                write!(f, "`{name}` is not a name: use letters, digits and `_`")
            }
            Self::Taken(name) => write!(f, "`{name}` is in use"),
        }
    }
}

impl std::error::Error for RenameError {}

impl Snapshot {
    /// The name that a rename at `offset` would change.
    pub fn prepare_rename(&self, offset: u32) -> Cancellable<Result<Span, RenameError>> {
        let name = self
            .at(offset, |placed, offset| Some(placed.absolute(placed.mention_at(offset)?.span)))?;
        Ok(name.ok_or(RenameError::NoName))
    }

    pub fn rename(
        &self,
        offset: u32,
        new_name: &str,
    ) -> Cancellable<Result<Vec<Edit>, RenameError>> {
        let edits = self.at(offset, |placed, offset| {
            let edits = rename(placed, placed.mention_at(offset)?, new_name.trim());
            Some(edits.map(|edits| {
                edits.into_iter().map(|(span, new)| (placed.absolute(span), new)).collect()
            }))
        })?;
        Ok(edits.unwrap_or(Err(RenameError::NoName)))
    }
}

fn rename(parsed: &Parsed, mention: Mention, new_name: &str) -> Result<Vec<Edit>, RenameError> {
    let old_name = parsed.source(mention.span);
    let (new_name, scope) = match mention.entity {
        Entity::Variable(_) | Entity::Function(_) => {
            (checked_name(new_name)?, Span::new(0, parsed.text.len()))
        }
        _ => {
            let function = parsed.function_near(mention.span.start).ok_or(RenameError::NoName)?;
            (renumbered(old_name, new_name)?, parsed.shader[function].span)
        }
    };
    let clashes = |other: &Mention| {
        other.entity != mention.entity
            && discriminant(&other.entity) == discriminant(&mention.entity)
            && scope.touches(other.span.start)
            && numbered_part(other.entity, parsed.source(other.span))
                == numbered_part(other.entity, &new_name)
    };
    if parsed.mentions().iter().any(clashes) {
        return Err(RenameError::Taken(new_name));
    }
    let mut spans: Vec<_> =
        parsed.mentions_of(mention.entity).map(|mention| mention.span).collect();
    spans.extend(in_deref_comments(parsed, mention, scope));
    spans.sort();
    spans.dedup();
    Ok(spans.into_iter().map(|span| (span, new_name.clone())).collect())
}

/// What tells a name from others: a value's number does, whatever debug name follows it.
fn numbered_part(entity: Entity, name: &str) -> &str {
    match entity {
        Entity::Value(_) => name.split('.').next().unwrap_or(name),
        _ => name,
    }
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || "_#@".contains(c)
}

fn checked_name(name: &str) -> Result<String, RenameError> {
    let is_name =
        name.starts_with(|c: char| c.is_alphabetic() || c == '_') && name.chars().all(is_name_char);
    if is_name { Ok(name.to_owned()) } else { Err(RenameError::NotAName(name.to_owned())) }
}

/// The old name with the number of the new one, which may be given with or without its prefix.
fn renumbered(old: &str, new: &str) -> Result<String, RenameError> {
    let (prefix, rest) = old.split_at(old.find(|c: char| c.is_ascii_digit()).unwrap_or(old.len()));
    let suffix = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = new.strip_prefix(prefix).unwrap_or(new);
    match number.strip_suffix(suffix).unwrap_or(number).parse::<u32>() {
        Ok(number) => Ok(format!("{prefix}{number}{suffix}")),
        Err(_) => Err(RenameError::NotANumber(format!("{prefix}100"))),
    }
}

/// Mesa repeats the whole path after a deref, as in `// &weights[%3]`.
fn in_deref_comments(parsed: &Parsed, mention: Mention, scope: Span) -> Vec<Span> {
    let name = parsed.source(mention.span);
    let openers: &[char] = match mention.entity {
        Entity::Variable(_) => &['&'],
        Entity::Value(_) | Entity::Register(_) => &['[', ')', '*', ' '],
        Entity::Block(_) | Entity::Function(_) => return Vec::new(),
    };
    let instrs = parsed.instrs_in(scope).map(|instr| &parsed.shader[instr]);
    let mut found = Vec::new();
    for deref in instrs.filter(|instr| matches!(instr.kind, InstrKind::Deref(_))) {
        let start = deref.span.end as usize;
        let comment = parsed
            .source(Span { start: deref.span.end, end: parsed.line_around(deref.span.end).end });
        let is_whole = |at: &usize| {
            comment[..*at].ends_with(openers)
                && !comment[at + name.len()..].starts_with(is_name_char)
        };
        let starts = comment.match_indices(name).map(|(at, _)| at).filter(is_whole);
        found.extend(starts.map(|at| Span::new(start + at, start + at + name.len())));
    }
    found
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use crate::fixture::{Fixture, LOOP, WITH_CALL, WITH_REGISTERS};

    fn check(fixture: Fixture, new_name: &str, expected: Expect) {
        match fixture.snapshot().rename(fixture.cursor, new_name).unwrap() {
            Ok(edits) => expected.assert_eq(&fixture.changed_lines(&edits)),
            Err(error) => expected.assert_eq(&error.to_string()),
        }
    }

    #[test]
    fn a_value_is_renumbered_in_its_function_and_in_deref_comments() {
        check(
            Fixture::at(WITH_CALL, "$0%0 = @load_local"),
            "%40",
            expect![[r#"
            32    %40 = @load_local_invocation_index
            32    %2 = deref_array &(*%1)[%40] (uniform float)  // &weights[%40]
        "#]],
        );
    }

    #[test]
    fn a_bare_number_takes_the_prefix_of_the_dialect() {
        check(
            Fixture::at(WITH_REGISTERS, "$0ssa_0 ="),
            "7",
            expect![[r#"
            vec1 32 ssa_7 = load_const (0x3f800000 /* 1.000000 */)
            r0.x = mov ssa_7
            vec1 32 ssa_1 = fadd r0.x, ssa_7
        "#]],
        );
        check(
            Fixture::at(WITH_REGISTERS, "fadd $0r0"),
            "3",
            expect![[r#"
            decl_reg vec2 32 r3
            r3.x = mov ssa_0
            vec1 32 ssa_1 = fadd r3.x, ssa_0
        "#]],
        );
        check(
            Fixture::at(LOOP, "block $0b4"),
            "40",
            expect![[r#"
            block b1:  // preds: b0 b40
            32    %3 = phi b0: %0 (0x0), b40: %6
            block b3:  // preds: b1, succs: b40
            block b40:  // preds: b3
        "#]],
        );
    }

    #[test]
    fn variables_and_functions_take_names() {
        check(
            Fixture::at(WITH_CALL, "&$0weights"),
            "w",
            expect![[r#"
            decl_var uniform INTERP_MODE_NONE none float[4] w (0, 0, 0)
            32    %1 = deref_var &w (uniform float[4])
            32    %2 = deref_array &(*%1)[%0] (uniform float)  // &w[%0]
        "#]],
        );
        check(
            Fixture::at(WITH_CALL, "call $0scale"),
            "twice",
            expect![[r#"
            decl_function twice (32)
            impl twice {
            call twice %3
        "#]],
        );
    }

    #[test]
    fn a_rename_that_would_break_the_shader_is_refused() {
        check(Fixture::at(LOOP, "$0%6 ="), "%3", expect!["`%3` is in use"]);
        check(
            Fixture::at(LOOP, "$0%6 ="),
            "next",
            expect!["NIR numbers these, so the new name must be like `%100`"],
        );
        check(Fixture::at(WITH_CALL, "call $0scale"), "main", expect!["`main` is in use"]);
        check(
            Fixture::at(WITH_CALL, "call $0scale"),
            "a b",
            expect!["`a b` is not a name: use letters, digits and `_`"],
        );
        check(
            Fixture::at(LOOP, "i$0add"),
            "a",
            expect!["only values, registers, blocks, variables and functions can be renamed"],
        );
    }
}
