//! Every place where a shader names a value, a register, a block, a variable or a function.

use ir_syntax::ir::{
    BlockId, BlockRef, DerefKind, Dest, FunctionId, Instr, InstrKind, Jump, Operand, RegisterId,
    Role, Shader, Span, Src, Symbol, ValueId, VariableId,
};
use rustc_hash::FxHashMap;

use crate::parsed::Parsed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entity {
    Value(ValueId),
    Register(RegisterId),
    Block(BlockId),
    Variable(VariableId),
    Function(FunctionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Access {
    Definition,
    Write,
    Read,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mention {
    pub(crate) span: Span,
    pub(crate) entity: Entity,
    pub(crate) access: Access,
}

impl Parsed {
    pub(crate) fn mention_at(&self, offset: u32) -> Option<Mention> {
        let mentions = self.mentions();
        let before = &mentions[..mentions.partition_point(|mention| mention.span.start <= offset)];
        before.last().copied().filter(|mention| mention.span.touches(offset))
    }

    pub(crate) fn mentions_of(&self, entity: Entity) -> impl Iterator<Item = &Mention> {
        self.mentions().iter().filter(move |mention| mention.entity == entity)
    }
}

pub(crate) fn collect(parsed: &Parsed) -> Vec<Mention> {
    let shader = &parsed.shader;
    let named = shader
        .functions
        .iter()
        .zip(0..)
        .filter_map(|(function, id)| Some((function.name?, FunctionId(id))));
    let mut functions = FxHashMap::default();
    for (name, id) in named {
        functions.entry(name).and_modify(|only| *only = None).or_insert(Some(id));
    }
    let mut collector = Collector { parsed, functions, found: Vec::new() };
    collector.declarations(shader);
    shader.instrs.iter().for_each(|instr| collector.instr(instr));
    shader.srcs.iter().chain(&shader.indirects).for_each(|src| collector.src(src));
    shader.block_refs.iter().for_each(|block| collector.block(block));
    let mut found = collector.found;
    found.sort_by_key(|mention| (mention.span.start, mention.access));
    found.dedup_by_key(|mention| mention.span.start);
    found
}

struct Collector<'a> {
    parsed: &'a Parsed,
    /// `None` for a name that several functions have.
    functions: FxHashMap<Symbol, Option<FunctionId>>,
    found: Vec<Mention>,
}

impl Collector<'_> {
    fn add(&mut self, span: Span, entity: Entity, access: Access) {
        if !span.is_empty() {
            self.found.push(Mention { span, entity, access });
        }
    }

    fn declarations(&mut self, shader: &Shader) {
        for (variable, id) in shader.variables.iter().zip(0..) {
            self.add(variable.name_span, Entity::Variable(VariableId(id)), Access::Definition);
        }
        for (register, id) in
            shader.registers.iter().zip(0..).filter(|(register, _)| register.declared)
        {
            self.add(register.span, Entity::Register(RegisterId(id)), Access::Definition);
        }
        for (function, id) in shader.functions.iter().zip(0..) {
            for span in function.declaration.into_iter().chain(function.impl_name) {
                self.add(span, Entity::Function(FunctionId(id)), Access::Definition);
            }
        }
        for (block, id) in shader.blocks.iter().zip(0..) {
            if let Some((_, span)) = block.label {
                self.add(span, Entity::Block(BlockId(id)), Access::Definition);
            }
        }
    }

    fn instr(&mut self, instr: &Instr) {
        match &instr.dest {
            Dest::Value(value) => {
                self.add(self.parsed.shader[*value].span, Entity::Value(*value), Access::Definition)
            }
            Dest::Register(dest) => {
                let name = self
                    .parsed
                    .source(dest.span)
                    .bytes()
                    .take_while(u8::is_ascii_alphanumeric)
                    .count();
                let span = Span { start: dest.span.start, end: dest.span.start + name as u32 };
                self.add(span, Entity::Register(dest.register.id), Access::Write);
            }
            _ => {}
        }
        match &instr.kind {
            InstrKind::Deref(deref) => {
                if let DerefKind::Var { span, variable: Some(variable), .. } = deref.kind {
                    self.add(span, Entity::Variable(variable), Access::Read);
                }
            }
            InstrKind::Call(name) => self.callee(instr, *name),
            InstrKind::Jump(Jump::Goto(block)) => self.block(block),
            InstrKind::Jump(Jump::GotoIf { then, otherwise }) => {
                self.block(then);
                self.block(otherwise);
            }
            _ => {}
        }
    }

    fn callee(&mut self, call: &Instr, name: Symbol) {
        let text = &self.parsed.shader[name];
        let after_keyword = Span { start: call.op_span.end, end: call.span.end };
        if let (Some(&Some(function)), Some(at)) =
            (self.functions.get(&name), self.parsed.source(after_keyword).find(text))
        {
            let start = after_keyword.start as usize + at;
            self.add(
                Span::new(start, start + text.len()),
                Entity::Function(function),
                Access::Read,
            );
        }
    }

    fn src(&mut self, src: &Src) {
        match src.operand {
            Operand::Value(value) => self.add(src.name_span, Entity::Value(value), Access::Read),
            Operand::Register(register) => {
                self.add(src.name_span, Entity::Register(register.id), Access::Read)
            }
            _ => {}
        }
        if let Role::Pred(block) = &src.role {
            self.block(block);
        }
    }

    fn block(&mut self, block: &BlockRef) {
        if let Some(id) = block.id {
            self.add(block.span, Entity::Block(id), Access::Read);
        }
    }
}
