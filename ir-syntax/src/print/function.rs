//! Writes whole functions and shaders.

use super::{Printer, format};
use crate::ir::{BlockId, BlockList, CfNode, FunctionId, InstrKind};

impl Printer<'_> {
    /// The shader in Mesa's layout, without the log around it and without comments other than those
    /// on blocks.
    pub fn shader(&self) -> String {
        let shader = self.shader;
        let fields = shader.header.fields.iter();
        let mut lines: Vec<_> = fields
            .map(|field| format!("{}: {}", &shader[field.name], &shader[field.value]))
            .collect();
        self.variables(None, &mut lines);
        let mut text: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
        for (function, id) in shader.functions.iter().zip(0..) {
            if let Some(name) = function.declaration {
                let end = crate::log::line_range(self.text, name.end as usize).end;
                text += &format!("decl_function {}\n", &self.text[name.start as usize..end]);
            }
            if !function.body.is_empty() {
                text += &format!("\n{}\n", self.function(FunctionId(id)));
            }
        }
        text
    }

    /// From `impl` to the closing brace, in Mesa's layout. Loose lines stay loose.
    pub fn function(&self, id: FunctionId) -> String {
        let function = &self.shader[id];
        let name = function.name.map(|name| &self.shader[name]);
        let mut lines = Vec::from_iter(name.map(|name| format!("impl {name} {{")));
        self.variables(Some(id), &mut lines);
        for register in self
            .shader
            .registers
            .iter()
            .filter(|register| register.function == id && register.declared)
        {
            let ty = self.dialect.type_name(register.bits, register.components);
            let length = if register.array_length > 0 {
                format!("[{}]", register.array_length)
            } else {
                String::new()
            };
            lines.push(format!("decl_reg {ty} r{}{length}", register.number));
        }
        self.nodes(&function.body, &mut lines);
        lines.extend(
            function
                .end_block
                .and_then(|block| self.block(block))
                .map(|name| format!("block {name}:")),
        );
        lines.extend(name.map(|_| "}".to_owned()));
        format(&(lines.join("\n") + "\n"))
    }

    fn variables(&self, function: Option<FunctionId>, lines: &mut Vec<String>) {
        let variables =
            self.shader.variables.iter().filter(|variable| variable.function == function);
        lines.extend(variables.map(|variable| self.text[variable.span.range()].to_owned()));
    }

    fn nodes(&self, nodes: &[CfNode], lines: &mut Vec<String>) {
        for node in nodes {
            let (instr, first, divider, second) = match node {
                CfNode::Block(block) => {
                    self.block_lines(*block, lines);
                    continue;
                }
                CfNode::If(branch) => {
                    (branch.instr, &branch.then_body, "} else {", &branch.else_body)
                }
                CfNode::Loop(repeat) => {
                    (repeat.instr, &repeat.body, "} continue {", &repeat.continue_body)
                }
            };
            lines.push(self.instr(instr));
            self.nodes(first, lines);
            if !second.is_empty() {
                lines.push(divider.to_owned());
                self.nodes(second, lines);
            }
            lines.push("}".to_owned());
        }
    }

    fn block_lines(&self, id: BlockId, lines: &mut Vec<String>) {
        let block = &self.shader[id];
        let is_old = self.dialect.vec_types;
        let list = |title: &str, list: &BlockList| {
            let names = self.shader[list.blocks].iter().map(|&block| self.block_ref(block));
            names.fold(format!("{title}:"), |text, name| format!("{text} {name}"))
        };
        let comment =
            |text: String| if is_old { format!("/* {text} */") } else { format!("// {text}") };
        let mut preds = block.printed_preds.as_ref().map(|preds| list("preds", preds));
        let mut succs = block.printed_succs.as_ref().map(|succs| list("succs", succs));
        if !is_old && block.instrs.is_empty() {
            preds = preds.map(|preds| {
                succs.take().map_or(preds.clone(), |succs| format!("{preds}, {succs}"))
            });
        }
        if let Some(name) = self.block(id) {
            let beside = preds.take_if(|_| !is_old).map(comment).unwrap_or_default();
            lines.push(format!("block {name}:{beside}"));
        }
        lines.extend(preds.map(comment));
        for instr in block.instr_ids() {
            match (&self.shader[instr].kind, lines.last_mut()) {
                (InstrKind::ParallelCopy { first: false }, Some(line)) => {
                    *line += &format!("; {}", self.instr(instr))
                }
                _ => lines.push(self.instr(instr)),
            }
        }
        lines.extend(succs.map(comment));
    }
}
