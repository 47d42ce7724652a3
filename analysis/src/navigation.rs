//! Go to definition, and find references.

use ir_syntax::ir::Span;

use crate::mentions::{Access, Entity, Mention};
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
    /// A register, or a line's machine code, can have several.
    pub fn definitions(&self, offset: u32) -> Cancellable<Vec<Definition>> {
        let named = self.at(offset, |placed, offset| {
            let Some(mention) = placed.mention_at(offset) else {
                return placed.aco_definition(offset);
            };
            let (span, name_span) = placed.definition(mention.entity)?;
            Some(Definition {
                origin: placed.absolute(mention.span),
                span: placed.absolute(span.cover(name_span)),
                name_span: placed.absolute(name_span),
            })
        })?;
        match named {
            Some(definition) => Ok(vec![definition]),
            None => self.query(|| self.driver_definitions(offset).unwrap_or_default()),
        }
    }

    /// Every mention of the name under the cursor, its definition included.
    pub fn references(&self, offset: u32) -> Cancellable<Vec<Reference>> {
        self.at(offset, |placed, relative| {
            if let Some(at) = placed.mention_at(relative) {
                let reference = |mention: &Mention| Reference {
                    span: placed.absolute(mention.span),
                    access: mention.access,
                };
                return placed.mentions_of(at.entity).map(reference).collect();
            }
            match placed.aco_mention_at(relative) {
                Some(_) => placed.aco_references(relative),
                None => {
                    self.spot(offset).and_then(|it| it.references(relative)).unwrap_or_default()
                }
            }
        })
    }
}

impl Parsed {
    /// The whole definition and the name in it. A register without a declaration is defined by its
    /// first write.
    pub(crate) fn definition(&self, entity: Entity) -> Option<(Span, Span)> {
        let shader = &self.shader;
        match entity {
            Entity::Value(value) => Some((shader[shader[value].def?].span, shader[value].span)),
            Entity::Block(block) => Some((shader[block].span, shader[block].label?.1)),
            Entity::Variable(variable) => Some((shader[variable].span, shader[variable].name_span)),
            Entity::Function(function) => match shader[function].impl_name {
                Some(name) => Some((shader[function].span, name)),
                None => {
                    shader[function].declaration.map(|name| (self.line_around(name.start), name))
                }
            },
            Entity::Register(_) => {
                let name =
                    self.mentions_of(entity).find(|mention| mention.access != Access::Read)?.span;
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
        let definition = fixture.snapshot().definitions(fixture.cursor).unwrap().pop();
        let marks = references.iter().map(|reference| {
            let is_target =
                definition.as_ref().is_some_and(|found| found.name_span == reference.span);
            (
                reference.span,
                format!("{:?}{}", reference.access, if is_target { ", target" } else { "" }),
            )
        });
        expected.assert_eq(&fixture.underline(marks));
    }

    #[test]
    fn a_value_used_before_its_definition() {
        check(
            Fixture::at(LOOP, "b4: %$06"),
            expect![[r#"
            15 32    %3 = phi b0: %0 (0x0), b4: %6
                                                ^^ Read
            27 32    %6 = iadd %3, %5 (0x1)
                     ^^ Definition, target
        "#]],
        );
    }

    #[test]
    fn a_block_in_phis_and_comments() {
        check(
            Fixture::at(LOOP, "$0b4: %6"),
            expect![[r#"
            14 block b1:  // preds: b0 b4
                                       ^^ Read
            15 32    %3 = phi b0: %0 (0x0), b4: %6
                                            ^^ Read
            23 block b3:  // preds: b1, succs: b4
                                               ^^ Read
            25 block b4:  // preds: b3
                     ^^ Definition, target
        "#]],
        );
    }

    #[test]
    fn a_variable() {
        check(
            Fixture::at(WITH_CALL, "&$0weights"),
            expect![[r#"
            2  decl_var uniform INTERP_MODE_NONE none float[4] weights (0, 0, 0)
                                                               ^^^^^^^ Definition, target
            16 32    %1 = deref_var &weights (uniform float[4])
                                     ^^^^^^^ Read
        "#]],
        );
    }

    #[test]
    fn a_function() {
        check(
            Fixture::at(WITH_CALL, "call $0scale"),
            expect![[r#"
            3  decl_function scale (32)
                             ^^^^^ Definition
            5  impl scale {
                    ^^^^^ Definition, target
            19 call scale %3
                    ^^^^^ Read
        "#]],
        );
    }

    #[test]
    fn a_register() {
        check(
            Fixture::at(WITH_REGISTERS, "fadd $0r0"),
            expect![[r#"
            5  decl_reg vec2 32 r0
                                ^^ Definition, target
            9  r0.x = mov ssa_0
               ^^ Write
            10 vec1 32 ssa_1 = fadd r0.x, ssa_0
                                    ^^ Read
        "#]],
        );
    }

    #[test]
    fn a_value_stays_within_its_shader_and_survives_a_broken_line() {
        let log = format!("{LOOP}nir_opt_dce\n{}", LOOP.replace("ige %3, %1", "ige $0%3, ("));
        check(
            Fixture::new(&log),
            expect![[r#"
            53 32    %3 = phi b0: %0 (0x0), b4: %6
                     ^^ Definition, target
            54 1     %4 = ige %3, (
                              ^^ Read
            65 32    %6 = iadd %3, %5 (0x1)
                               ^^ Read
            69 32    %7 = u2f32 %3
                                ^^ Read
        "#]],
        );
    }

    #[test]
    fn an_undefined_value_has_references_but_no_definition() {
        check(
            Fixture::new("32 %2 = fadd $0%1, %1\n"),
            expect![[r#"
            1  32 %2 = fadd %1, %1
                            ^^ Read
                                ^^ Read
        "#]],
        );
    }
}
