//! A shortcut for declarations that differ from an earlier one in their name alone, as the
//! thousands of temporaries in a shader's first dumps do.

use rustc_hash::FxHashMap;

use super::Parser;
use super::error::Parsed;
use crate::ir::{Variable, VariableId};
use crate::scan::{Cursor, is_word_byte};

/// By the text before the name.
pub(super) type Models = FxHashMap<Box<str>, Variable>;

impl Parser<'_> {
    /// Gives exactly what [`Self::variable`] gives.
    pub(super) fn variable_like_another(&mut self, line: Cursor) -> Parsed<()> {
        let start = line.after_blanks(line.pos);
        let Some((head, name)) = head_and_name(&line.text[start..]) else {
            return self.variable(line);
        };
        let function = self.body.as_ref().map(|body| body.function);
        let name_span = line.span(start + head.len(), line.text.len());
        let id = VariableId(self.shader.variables.len() as u32);
        if let Some(model) = self.bare_variables.get(head).filter(|it| it.function == function) {
            let (model, span) = (model.clone(), line.span(start, line.text.len()));
            let name = self.intern(name);
            self.subject = Some(span);
            self.variables.insert(name, id);
            self.shader.variables.push(Variable { name, span, name_span, ..model });
            return Ok(());
        }
        self.variable(line)?;
        // A word `image` anywhere in the line keeps it from counting as evidence of a release.
        let is_model = head.bytes().all(|byte| is_word_byte(byte) || b" []".contains(&byte))
            && !name.contains("image");
        if let Some(read) = self.shader.variables.get(id.index())
            && is_model
            && read.name_span == name_span
        {
            self.bare_variables.insert(head.into(), read.clone());
        }
        Ok(())
    }
}

/// Only for a name that cannot be taken for anything else.
fn head_and_name(line: &str) -> Option<(&str, &str)> {
    let is_in_name = |byte| is_word_byte(byte) || byte == b'#' || byte == b'@';
    let space = line.bytes().rposition(|byte| !is_in_name(byte))?;
    let (head, name) = line.split_at(space + 1);
    (head.ends_with(' ') && name.bytes().next().is_some_and(is_word_byte)).then_some((head, name))
}
