//! Hover on a block, a variable, a register or a function.

use ir_syntax::cfg::Cfg;
use ir_syntax::ir::{BlockId, Function, FunctionId, Span};

use super::Page;
use crate::markdown::{code, count, join};
use crate::mentions::{Access, Entity};

impl Page<'_> {
    pub(super) fn declaration(&mut self, entity: Entity) {
        let (placed, shader) = (self.placed, &self.placed.shader);
        let line_of_name = |name: Span| {
            let line = placed.line_around(name.start);
            let keyword = placed.source(Span { start: line.start, end: name.start }).rfind("decl_");
            Span { start: keyword.map_or(name.start, |at| line.start + at as u32), end: line.end }
        };
        let (source, facts) = match entity {
            Entity::Block(block) => return self.block(block),
            Entity::Variable(variable) => {
                (Some(shader[variable].span), vec![self.mentioned(entity, Access::Read, "Used")])
            }
            Entity::Register(register) => (
                shader[register].declared.then(|| line_of_name(shader[register].span)),
                vec![
                    self.mentioned(entity, Access::Write, "Written"),
                    self.mentioned(entity, Access::Read, "Read"),
                ],
            ),
            Entity::Function(id) => {
                let function = &shader[id];
                let instructions =
                    function.block_ids().map(|block| shader[block].instrs.len()).sum::<usize>();
                let size = format!(
                    "{} in {}.",
                    count(instructions, "instruction"),
                    count(function.blocks.len(), "block")
                );
                let role = if shader.entrypoint() == Some(id) {
                    "The entry point.".to_owned()
                } else {
                    self.mentioned(entity, Access::Read, "Called")
                };
                (
                    function.declaration.map(line_of_name),
                    function.impl_name.map(|_| size).into_iter().chain([role]).collect(),
                )
            }
            Entity::Value(value) => return self.value(value, None),
        };
        if let Some(source) = source {
            self.markdown.code_block("nir", &placed.compact(source));
        }
        self.markdown.list(facts);
    }

    fn block(&mut self, block: BlockId) {
        let (placed, shader) = (self.placed, &self.placed.shader);
        let (name, size) =
            (code(&placed.block_name(block)), count(shader[block].instrs.len(), "instruction"));
        self.markdown.paragraph(format!(
            "Block {name} on line {}, with {size}.",
            placed.line_number(shader[block].span)
        ));
        // In a fragment the edges would be guesses.
        let is_whole_and_has_block = |function: &Function| {
            function.is_whole && function.blocks.range().contains(&block.index())
        };
        let Some(function) = shader.functions.iter().position(is_whole_and_has_block) else {
            return;
        };
        let cfg = Cfg::new(shader, FunctionId(function as u32));
        let names = |blocks: &[BlockId]| match blocks {
            [] => "none".to_owned(),
            _ => join(blocks.iter().map(|&block| code(&placed.block_name(block))), ", "),
        };
        let mut facts = vec![
            format!("Predecessors: {}.", names(cfg.preds(block))),
            format!("Successors: {}.", names(cfg.succs(block))),
        ];
        facts.extend(
            cfg.immediate_dominator(block)
                .map(|dominator| format!("Immediate dominator: {}.", names(&[dominator]))),
        );
        facts.extend(
            (cfg.loop_depth(block) > 0)
                .then(|| format!("Inside {}.", count(cfg.loop_depth(block), "loop"))),
        );
        facts.extend((!cfg.is_reachable(block)).then(|| "Never reached.".to_owned()));
        self.markdown.list(facts);
    }
}
