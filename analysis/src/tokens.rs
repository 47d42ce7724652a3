//! Semantic tokens, which tell uniform values from divergent ones.

use ir_syntax::ir::{InstrId, InstrKind, Span, UnknownClass};

use crate::mentions::{Access, Entity, Mention};
use crate::parsed::Parsed;
use crate::{Cancellable, Snapshot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    Value,
    Register,
    Variable,
    Function,
    Block,
    Opcode,
    Intrinsic,
    Keyword,
    Type,
    /// The name of an intrinsic's index.
    Index,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    pub span: Span,
    pub kind: TokenKind,
    pub definition: bool,
    /// Known for the values that the text defines.
    pub divergent: Option<bool>,
    pub constant: bool,
}

impl Token {
    fn new(span: Span, kind: TokenKind) -> Self {
        Token { span, kind, definition: false, divergent: None, constant: false }
    }
}

impl Snapshot {
    /// The tokens on the lines of `range`. They ascend, never overlap, and stay on one line each.
    pub fn tokens(&self, range: Span) -> Cancellable<Vec<Token>> {
        self.query(|| {
            let mut all = Vec::new();
            for placed in self.shaders_in(range).map(|section| self.placed(section)) {
                let found = tokens(&placed, placed.relative_span(range));
                all.extend(
                    found
                        .into_iter()
                        .map(|token| Token { span: placed.absolute(token.span), ..token }),
                );
            }
            all
        })
    }
}

fn tokens(parsed: &Parsed, range: Span) -> Vec<Token> {
    let lines = parsed.line_around(range.start).cover(parsed.line_around(range.end));
    let mentions = parsed.mentions().iter().filter(|mention| lines.touches(mention.span.start));
    let mut tokens: Vec<_> = mentions.map(|mention| name_token(parsed, mention)).collect();
    for instr in parsed.instrs_in(lines) {
        add_instr_tokens(parsed, instr, &mut tokens);
    }
    tokens.retain(|token| !token.span.is_empty());
    tokens.sort_by_key(|token| token.span.start);
    tokens.dedup_by(|next, kept| next.span.start < kept.span.end);
    tokens
}

fn name_token(parsed: &Parsed, mention: &Mention) -> Token {
    let kind = match mention.entity {
        Entity::Value(_) => TokenKind::Value,
        Entity::Register(_) => TokenKind::Register,
        Entity::Block(_) => TokenKind::Block,
        Entity::Variable(_) => TokenKind::Variable,
        Entity::Function(_) => TokenKind::Function,
    };
    let mut token = Token {
        definition: mention.access == Access::Definition,
        ..Token::new(mention.span, kind)
    };
    if let Entity::Value(value) = mention.entity {
        let cause = parsed.divergence(value);
        token.divergent = (cause != Some(backend::Divergent::Assumed)).then_some(cause.is_some());
        token.constant = parsed.shader.constant(value).is_some();
    }
    token
}

fn add_instr_tokens(parsed: &Parsed, id: InstrId, tokens: &mut Vec<Token>) {
    let shader = &parsed.shader;
    let kind = match shader[id].kind {
        InstrKind::Broken => return,
        InstrKind::Intrinsic(..) | InstrKind::Unknown { class: UnknownClass::Intrinsic, .. } => {
            TokenKind::Intrinsic
        }
        InstrKind::If
        | InstrKind::Loop
        | InstrKind::Jump(_)
        | InstrKind::Call(_)
        | InstrKind::Phi => TokenKind::Keyword,
        _ => TokenKind::Opcode,
    };
    tokens.push(Token::new(shader[id].op_span, kind));
    tokens.extend(
        shader.dest_value(id).map(|value| Token::new(shader[value].type_span, TokenKind::Type)),
    );
    if let InstrKind::Intrinsic(_, indices) = shader[id].kind {
        tokens.extend(shader[indices].iter().map(|index| {
            let before_value =
                parsed.source(Span { start: index.span.start, end: index.value_span.start });
            let end = index.span.start + before_value.trim_end_matches(['=', ' ']).len() as u32;
            Token::new(Span { start: index.span.start, end }, TokenKind::Index)
        }));
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::fixture::{Fixture, LOOP};

    #[test]
    fn a_range_has_the_tokens_of_its_lines_only() {
        let fixture =
            Fixture::new(&format!("{LOOP}{}", LOOP.replace("@store_shared", "@store$0_shared")));
        let tokens = fixture.snapshot().tokens(fixture.selection()).unwrap();
        let marks = tokens.iter().map(|token| {
            let divergence = token
                .divergent
                .map_or("", |divergent| if divergent { " divergent" } else { " uniform" });
            (
                token.span,
                format!(
                    "{:?}{divergence}{}",
                    token.kind,
                    if token.constant { " constant" } else { "" }
                ),
            )
        });
        expect![[r#"
            71 @store_shared (%9, %0 (0x0)) (base=0, wrmask=x, align_mul=4, align_offset=0)
                ^^^^^^^^^^^^ Intrinsic
                              ^^ Value divergent
                                  ^^ Value uniform constant
                                             ^^^^ Index
                                                     ^^^^^^ Index
                                                               ^^^^^^^^^ Index
                                                                            ^^^^^^^^^^^^ Index
        "#]]
        .assert_eq(&fixture.underline(marks));
    }
}
