//! Go to definition, and find references.

use ir_syntax::ir::Span;

use crate::mentions::{Access, Entity};
use crate::parsed::Parsed;
use crate::{Cancellable, Snapshot};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Definition {
    /// The name under the cursor.
    pub origin: Span,
    /// The whole of what is defined.
    pub span: Span,
    pub name_span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    pub span: Span,
    pub access: Access,
}

impl Snapshot {
    pub fn definition(&self, offset: u32) -> Cancellable<Option<Definition>> {
        self.at(offset, |placed, offset| {
            let mention = placed.mention_at(offset)?;
            let (span, name_span) = placed.definition(mention.entity)?;
            Some(Definition {
                origin: placed.absolute(mention.span),
                span: placed.absolute(span.cover(name_span)),
                name_span: placed.absolute(name_span),
            })
        })
    }

    /// Every mention of the name under the cursor, its definition included.
    pub fn references(&self, offset: u32) -> Cancellable<Vec<Reference>> {
        self.at(offset, |placed, offset| {
            let mentions = placed.mention_at(offset).into_iter().flat_map(|at| placed.mentions_of(at.entity));
            mentions
                .map(|mention| Reference { span: placed.absolute(mention.span), access: mention.access })
                .collect()
        })
    }
}

impl Parsed {
    /// The whole definition and the name in it. A register without a declaration is defined by its first write.
    pub(crate) fn definition(&self, entity: Entity) -> Option<(Span, Span)> {
        let shader = &self.shader;
        match entity {
            Entity::Value(value) => Some((shader[shader[value].def?].span, shader[value].span)),
            Entity::Block(block) => Some((shader[block].span, shader[block].label?.1)),
            Entity::Variable(variable) => Some((shader[variable].span, shader[variable].name_span)),
            Entity::Function(function) => match shader[function].impl_name {
                Some(name) => Some((shader[function].span, name)),
                None => shader[function].declaration.map(|name| (self.line_around(name.start), name)),
            },
            Entity::Register(_) => {
                let name = self.mentions_of(entity).find(|mention| mention.access != Access::Read)?.span;
                Some((self.line_around(name.start), name))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use crate::fixture::{Fixture, LOOP, WITH_CALL, WITH_REGISTERS};

    fn check(fixture: Fixture, expected: Expect) {
        let references = fixture.snapshot().references(fixture.cursor).unwrap();
        let definition = fixture.snapshot().definition(fixture.cursor).unwrap();
        let marks = references.iter().map(|reference| {
            let is_target = definition.as_ref().is_some_and(|found| found.name_span == reference.span);
            (reference.span, format!("{:?}{}", reference.access, if is_target { ", target" } else { "" }))
        });
        expected.assert_eq(&fixture.underline(marks));
    }

    #[test]
    fn a_value_used_before_its_definition() {
        check(Fixture::at(LOOP, "b4: %$06"), expect![""]);
    }

    #[test]
    fn a_block_in_phis_and_comments() {
        check(Fixture::at(LOOP, "$0b4: %6"), expect![""]);
    }

    #[test]
    fn a_variable() {
        check(Fixture::at(WITH_CALL, "&$0weights"), expect![""]);
    }

    #[test]
    fn a_function() {
        check(Fixture::at(WITH_CALL, "call $0scale"), expect![""]);
    }

    #[test]
    fn a_register() {
        check(Fixture::at(WITH_REGISTERS, "fadd $0r0"), expect![""]);
    }

    #[test]
    fn a_value_stays_within_its_shader_and_survives_a_broken_line() {
        let log = format!("{LOOP}nir_opt_dce\n{}", LOOP.replace("ige %3, %1", "ige $0%3, ("));
        check(Fixture::new(&log), expect![""]);
    }

    #[test]
    fn an_undefined_value_has_references_but_no_definition() {
        check(Fixture::new("32 %2 = fadd $0%1, %1\n"), expect![""]);
    }
}
