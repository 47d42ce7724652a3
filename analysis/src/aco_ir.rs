//! The temporaries and blocks of ACO's IR in a log. Each listing has names of its own.

use ir_syntax::ir::Span;
use ir_syntax::log::{AcoBlock, AcoBlockName, AcoInstruction, AcoListing, AcoOperand};

use crate::mentions::Access;
use crate::navigation::{Definition, Reference};
use crate::parsed::{Parsed, Placed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AcoName {
    Temporary(u32),
    Block(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct AcoMention<'a> {
    pub(crate) listing: &'a AcoListing,
    pub(crate) name: AcoName,
    pub(crate) span: Span,
    pub(crate) access: Access,
    /// The instruction or the block that has the name in it.
    pub(crate) within: Span,
    /// `None` for a block.
    pub(crate) operand: Option<&'a AcoOperand>,
}

impl<'a> AcoMention<'a> {
    /// Those of the same name, in the order of the text.
    pub(crate) fn all(self) -> impl Iterator<Item = AcoMention<'a>> {
        let blocks = self.listing.blocks.iter();
        let mentions = blocks.flat_map(move |block| in_block(self.listing, block));
        mentions.filter(move |other| other.name == self.name)
    }

    /// Lowering to hardware instructions takes many definitions away and leaves their uses.
    pub(crate) fn definition(self) -> Option<AcoMention<'a>> {
        self.all().find(|mention| mention.access == Access::Definition)
    }
}

fn in_block<'a>(
    listing: &'a AcoListing,
    block: &'a AcoBlock,
) -> impl Iterator<Item = AcoMention<'a>> {
    let of_block = move |name: &AcoBlockName, access, within| AcoMention {
        listing,
        name: AcoName::Block(name.number),
        span: name.span,
        access,
        within,
        operand: None,
    };
    let in_instruction = move |instruction: &'a AcoInstruction| {
        let within = instruction.span;
        let written = instruction.definitions.iter().map(|operand| (operand, Access::Definition));
        let read = instruction.operands.iter().map(|operand| (operand, Access::Read));
        let temporaries = written.chain(read).filter_map(move |(operand, access)| {
            let temporary = operand.temporary?;
            let (name, span) = (AcoName::Temporary(temporary.number), temporary.span);
            Some(AcoMention { listing, name, span, access, within, operand: Some(operand) })
        });
        let targets = instruction.targets.iter();
        temporaries.chain(targets.map(move |name| of_block(name, Access::Read, within)))
    };
    let predecessors = block.logical_predecessors.iter().chain(&block.linear_predecessors);
    std::iter::once(of_block(&block.name, Access::Definition, block.span))
        .chain(predecessors.map(move |name| of_block(name, Access::Read, block.span)))
        .chain(listing.instructions[block.instructions.clone()].iter().flat_map(in_instruction))
}

impl Parsed {
    /// The cursor may be on a temporary's class or register too.
    pub(crate) fn aco_mention_at(&self, offset: u32) -> Option<AcoMention<'_>> {
        let listing = self.aco_listings().iter().find(|listing| listing.span.touches(offset))?;
        let block = listing.blocks.iter().find(|block| block.span.touches(offset))?;
        in_block(listing, block).find(|mention| {
            mention.operand.map_or(mention.span, |operand| operand.span).touches(offset)
        })
    }

    pub(crate) fn aco_folds(&self) -> impl Iterator<Item = Span> {
        self.aco_listings()
            .iter()
            .flat_map(|listing| listing.blocks.iter().map(|block| block.span).chain([listing.span]))
    }
}

impl Placed {
    pub(crate) fn aco_definition(&self, offset: u32) -> Option<Definition> {
        let mention = self.aco_mention_at(offset)?;
        let definition = mention.definition()?;
        Some(Definition {
            origin: self.absolute(mention.span),
            span: self.absolute(definition.within),
            name_span: self.absolute(definition.span),
        })
    }

    pub(crate) fn aco_references(&self, offset: u32) -> Vec<Reference> {
        let mentions = self.aco_mention_at(offset).into_iter().flat_map(AcoMention::all);
        mentions
            .map(|mention| Reference { span: self.absolute(mention.span), access: mention.access })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use crate::fixture::{Fixture, LOOP};

    const LISTINGS: &str = "After RA:
ACO shader stage: compute_cs
BB0
/* logical preds: / linear preds: / kind: top-level, */
 v1: %3:v[0] = p_startpgm
 p_branch BB1
BB1
/* logical preds: BB0, / linear preds: BB0, / kind: uniform, */
 v2b: %4:v[1][0:16] = v_cvt_f16_f32 -%3:v[0]

After lowering to hw instructions:
ACO shader stage: compute_cs
BB1
/* logical preds: / linear preds: / kind: uniform, */
 v1: %5:v[1] = v_mov_b32 %3:v[0]
";

    fn fixture(cursor: &str) -> Fixture {
        Fixture::at(&format!("{LOOP}{LISTINGS}"), cursor)
    }

    fn navigate(cursor: &str, expected: Expect) {
        let fixture = fixture(cursor);
        let target =
            fixture.snapshot().definitions(fixture.cursor).unwrap().pop().map(|it| it.name_span);
        let references = fixture.snapshot().references(fixture.cursor).unwrap().into_iter();
        let marks = references
            .map(|it| (it.span, format!("{:?}, target: {}", it.access, target == Some(it.span))));
        expected.assert_eq(&fixture.underline(marks));
    }

    fn hover(cursor: &str, expected: Expect) {
        let fixture = fixture(cursor);
        expected.assert_eq(&fixture.snapshot().hover(fixture.cursor).unwrap().unwrap().markdown);
    }

    #[test]
    fn a_temporary_is_neither_nirs_value_nor_another_listings() {
        navigate(
            "-%3:v[$00]",
            expect![[r#"
            42 v1: %3:v[0] = p_startpgm
                   ^^ Definition, target: true
            46 v2b: %4:v[1][0:16] = v_cvt_f16_f32 -%3:v[0]
                                                   ^^ Read, target: false
        "#]],
        );
        navigate(
            "v_mov_b32 $0%3",
            expect![[r#"
            52 v1: %5:v[1] = v_mov_b32 %3:v[0]
                                       ^^ Read, target: false
        "#]],
        );
    }

    #[test]
    fn a_block_in_branches_and_predecessors() {
        navigate(
            "p_branch $0BB1",
            expect![[r#"
            43 p_branch BB1
                        ^^^ Read, target: false
            44 BB1
               ^^^ Definition, target: true
        "#]],
        );
        navigate(
            "linear preds: $0BB0",
            expect![[r#"
            40 BB0
               ^^^ Definition, target: true
            45 /* logical preds: BB0, / linear preds: BB0, / kind: uniform, */
                                 ^^^ Read, target: false
                                                      ^^^ Read, target: false
        "#]],
        );
    }

    #[test]
    fn a_hover_has_the_definition_if_the_listing_has() {
        hover(
            "-%$03:v[0]",
            expect![[r#"
            ```
            v1: %3:v[0] = p_startpgm
            ```

            `%3` is a temporary of ACO's IR: 1 VGPR, in `v[0]`.

            Defined on line 42. Used on line 46."#]],
        );
        hover(
            "$0%4:v[1]",
            expect![[r#"
            ```
            v2b: %4:v[1][0:16] = v_cvt_f16_f32 -%3:v[0]
            ```

            `%4` is a temporary of ACO's IR: 2 bytes in each lane, in `v[1][0:16]`.

            Defined on line 46."#]],
        );
        hover(
            "v_mov_b32 $0%3",
            expect![[r#"
            `%3` is a temporary of ACO's IR, in `v[0]`.

            This listing does not have its definition. Used on line 52."#]],
        );
    }

    #[test]
    fn listings_and_their_blocks_fold() {
        let fixture = fixture("$0After RA");
        let folds = fixture.snapshot().folds().unwrap().into_iter();
        let folds = folds.filter(|span| span.start >= fixture.cursor);
        let lines: Vec<_> = folds.map(|span| fixture.lines(span)).collect();
        assert_eq!(lines, ["38-46", "40-43", "44-46", "48-52", "50-52"]);
    }
}
