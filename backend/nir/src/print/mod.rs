//! A program as text in the syntax of today's Mesa, which [`copy`](crate::copy) reads back.
//!
//! What Mesa has no word for borrows one: an argument is a parameter of `main`, a local is a
//! register, and an opaque operation is `@use` or the unknown intrinsic `@opaque`. A program that
//! is not valid is printed as it stands.

mod header;
mod indices;
mod instr;

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use ir_syntax::ir::Dialect;

use crate::cfg::Cfg;
use crate::numbering::{Numbering, body_of};
use crate::{BlockRef, Local, Node, Operation, Program, Value, last_block};

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        header::write(f, self)?;
        Printer::new(self).function(f)?;
        f.write_str(&ir_syntax::print::constant_data(&self.constant_data))
    }
}

fn signature(params: &[crate::Param]) -> String {
    join(params.iter().map(|param| match param.components {
        1 => param.bits.to_string(),
        components => format!("{}x{components}", param.bits),
    }))
}

pub(crate) struct Printer<'a> {
    program: &'a Program,
    pub numbers: Numbering,
    /// Until divergence is analysed no value has it, and `con` would be a guess.
    marks_divergence: bool,
}

/// The edges of each block, by its number. The last block is the function's end, and is empty.
struct Edges {
    preds: Vec<Vec<u32>>,
    succs: Vec<Vec<u32>>,
}

impl<'a> Printer<'a> {
    pub(crate) fn new(program: &'a Program) -> Self {
        let marks_divergence = program.values.iter().any(|value| value.divergent);
        Printer { program, numbers: Numbering::new(program), marks_divergence }
    }

    fn function(&self, f: &mut Formatter) -> fmt::Result {
        let program = self.program;
        let arguments = self.numbers.arguments.iter().filter_map(|&instr| program[instr].dest);
        let types = join(arguments.map(|value| self.type_name(value)));
        let types = if program.params.is_empty() { types } else { signature(&program.params) };
        let mut declared = Vec::new();
        for instr in program.instr_order() {
            if let Operation::Call(callee) = &program[instr].op
                && !declared.contains(&callee)
            {
                writeln!(f, "decl_function {} ({})", callee.name, signature(&callee.params))?;
                declared.push(callee);
            }
        }
        writeln!(f, "decl_function main ({types}) (entrypoint)\n\nimpl main {{")?;
        let edges = self.edges();
        self.list(f, &program.body, &edges, 1)?;
        write_label(f, self.numbers.order.len() as u32, &edges, 1)?;
        writeln!(f, "}}")
    }

    fn edges(&self) -> Edges {
        let (program, order) = (self.program, &self.numbers.order);
        let cfg = Cfg::new(program);
        let numbered = |blocks: &[BlockRef]| -> Vec<u32> {
            blocks.iter().map(|&block| self.numbers.block(block)).collect()
        };
        let ends = |&block: &BlockRef| match program.jump(block) {
            Some(jump) => jump.op == Operation::Halt,
            None => block == last_block(&program.body),
        };
        let mut preds: Vec<_> = order.iter().map(|&block| numbered(cfg.preds(block))).collect();
        preds.push(numbered(&order.iter().copied().filter(ends).collect::<Vec<_>>()));
        let mut succs = vec![Vec::new(); preds.len()];
        for (preds, block) in preds.iter().zip(0..) {
            preds.iter().for_each(|&pred| succs[pred as usize].push(block));
        }
        Edges { preds, succs }
    }

    fn list(&self, f: &mut Formatter, list: &[Node], edges: &Edges, depth: usize) -> fmt::Result {
        for node in list {
            match node {
                Node::Block(block) => self.block(f, *block, edges, depth)?,
                Node::If(branch) => {
                    write_line(f, depth, format_args!("if {} {{", self.operand(branch.condition)))?;
                    self.list(f, &branch.then_body, edges, depth + 1)?;
                    write_line(f, depth, "} else {")?;
                    self.list(f, &branch.else_body, edges, depth + 1)?;
                    write_line(f, depth, "}")?;
                }
                Node::Loop(repeat) => {
                    let comment = match (repeat.divergent_break, repeat.divergent_continue) {
                        (true, true) => " // divergent break and continue",
                        (true, false) => " // divergent break",
                        (false, true) => " // divergent continue",
                        (false, false) => "",
                    };
                    write_line(f, depth, format_args!("loop {{{comment}"))?;
                    self.list(f, &repeat.body, edges, depth + 1)?;
                    write_line(f, depth, "}")?;
                }
            }
        }
        Ok(())
    }

    fn block(&self, f: &mut Formatter, at: BlockRef, edges: &Edges, depth: usize) -> fmt::Result {
        let number = self.numbers.block(at);
        write_label(f, number, edges, depth)?;
        if number == 0 {
            for &argument in &self.numbers.arguments {
                write_line(f, depth, self.instr(argument))?;
            }
            self.declare_registers(f, depth)?;
        }
        for instr in body_of(self.program, at) {
            write_line(f, depth, self.instr(instr))?;
        }
        write_line(f, depth, format_args!("// succs:{}", labels(&edges.succs[number as usize])))
    }

    fn declare_registers(&self, f: &mut Formatter, depth: usize) -> fmt::Result {
        let program = self.program;
        let accesses = program.instr_order().filter_map(|instr| match program[instr].op {
            Operation::ReadLocal(local) => Some((local, program[instr].dest?)),
            Operation::WriteLocal(local) => Some((local, program[instr].srcs.first()?.value)),
            _ => None,
        });
        let mark = if self.marks_divergence { "con " } else { "" };
        for (local, value) in accesses.collect::<BTreeMap<_, _>>() {
            let (name, info) = (self.register(local), program[value]);
            let shape = format!(
                "num_components={}, num_array_elems=0, bit_size={}",
                info.components, info.bits
            );
            let line = format_args!("{mark}32 {name} = @decl_reg ({shape}, divergent=1)");
            write_line(f, depth, line)?;
        }
        Ok(())
    }

    /// Its number lies beyond that of any value, defined or not.
    fn register(&self, local: Local) -> String {
        format!("%{}", 2 * self.program.values.len() + local.0 as usize)
    }

    fn type_name(&self, value: Value) -> String {
        Dialect::default().type_name(self.program[value].bits, self.program[value].components)
    }
}

fn write_line(f: &mut Formatter, depth: usize, line: impl Display) -> fmt::Result {
    writeln!(f, "{:indent$}{line}", "", indent = 4 * depth)
}

fn write_label(f: &mut Formatter, block: u32, edges: &Edges, depth: usize) -> fmt::Result {
    let preds = labels(&edges.preds[block as usize]);
    write_line(f, depth, format_args!("block b{block}:  // preds:{preds}"))
}

fn labels(blocks: &[u32]) -> String {
    blocks.iter().map(|number| format!(" b{number}")).collect()
}

fn join(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// The words whose condition holds.
fn chosen<const N: usize>(words: [(bool, &str); N]) -> Vec<&str> {
    words.into_iter().filter_map(|(holds, word)| holds.then_some(word)).collect()
}
