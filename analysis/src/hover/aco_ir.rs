//! Hover on a temporary of ACO's IR.

use ir_syntax::ir::Span;
use ir_syntax::log::AcoClass;

use super::{Page, lines};
use crate::aco_ir::AcoMention;
use crate::markdown::{code, count};
use crate::mentions::Access;

impl Page<'_> {
    pub(super) fn aco_temporary(&mut self, offset: u32) -> Option<Span> {
        let placed = self.placed;
        let mention = placed.aco_mention_at(offset)?;
        let (operand, definition) = (mention.operand?, mention.definition());
        if let Some(definition) = definition {
            // A long `p_parallelcopy` has a line for each definition.
            let line = placed.line_around(definition.span.start);
            let start = match line.touches(definition.within.start) {
                true => definition.within.start,
                false => definition.operand?.span.start,
            };
            let end = line.end.min(definition.within.end);
            self.markdown.code_block("", &placed.compact(Span { start, end }));
        }
        let class = definition.and_then(|definition| definition.operand?.class);
        let register = operand.register.as_ref().map(|it| code(placed.source(it.span)));
        self.markdown.paragraph(format!(
            "{} is a temporary of ACO's IR{}{}.",
            code(placed.source(mention.span)),
            class.map_or(String::new(), |class| format!(": {}", class_in_words(class))),
            register.map_or(String::new(), |register| format!(", in {register}")),
        ));
        let line = |mention: AcoMention| placed.line_number(mention.span);
        let defined = match definition {
            Some(definition) => format!("Defined on line {}.", line(definition)),
            None => "This listing does not have its definition.".to_owned(),
        };
        let uses: Vec<_> = mention.all().filter(|it| it.access == Access::Read).map(line).collect();
        let used =
            if uses.is_empty() { String::new() } else { format!(" Used on {}.", lines(uses)) };
        self.markdown.paragraph(defined + &used);
        Some(mention.span)
    }
}

fn class_in_words(class: AcoClass) -> String {
    match class {
        AcoClass { is_vector: false, bytes, .. } => count(bytes / 4, "SGPR"),
        AcoClass { is_linear: true, bytes, .. } => count(bytes / 4, "linear VGPR"),
        AcoClass { bytes, .. } if bytes % 4 == 0 => count(bytes / 4, "VGPR"),
        AcoClass { bytes, .. } => format!("{} in each lane", count(bytes, "byte")),
    }
}
