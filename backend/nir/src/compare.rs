//! Whether two programs are the same but for the numbers of their values, blocks and instructions.

use std::fmt::Debug;

use crate::numbering::body_of;
use crate::print::Printer;
use crate::{BlockRef, InstrRef, Node, Operation, Program, Value};

impl Program {
    /// The first thing in which two programs differ, in words.
    ///
    /// What is known about a program is no part of it: origins, divergence, assumptions and the
    /// reasons for opaque operations. Nor are the places of its arguments, only their order.
    pub fn difference(&self, other: &Program) -> Option<String> {
        let compare = |reads_phis| {
            let side = |program| Side { program, printer: Printer::new(program), reads_phis };
            let pair = Pair([side(self), side(other)]);
            pair.headers().and_then(|()| pair.bodies()).err()
        };
        // A phi names later values, so any line that a loop gains or loses would show there first.
        let any = compare(true)?;
        compare(false).or(Some(any))
    }
}

type Comparison = Result<(), String>;

struct Side<'a> {
    program: &'a Program,
    printer: Printer<'a>,
    /// Whether the sources of phis count.
    reads_phis: bool,
}

struct Pair<'a>([Side<'a>; 2]);

impl Pair<'_> {
    fn headers(&self) -> Comparison {
        self.field("the stage", |program| program.stage)?;
        self.field("the workgroup size", |program| program.workgroup_size)?;
        self.field("the shared size", |program| program.shared_size)?;
        self.field("the scratch size", |program| program.scratch_size)?;
        self.field("the float mode", |program| program.float_controls)?;
        // Text has the data in whole words.
        let [left, right] = self.0.each_ref().map(|side| {
            let mut data = side.program.constant_data.clone();
            data.resize(data.len().next_multiple_of(4), 0);
            data
        });
        if left == right { Ok(()) } else { Err("the constant data differs".into()) }
    }

    fn field<T: PartialEq + Debug>(&self, name: &str, of: fn(&Program) -> T) -> Comparison {
        let [left, right] = self.0.each_ref().map(|side| of(side.program));
        if left == right { Ok(()) } else { Err(format!("{name} is {left:?}, and {right:?}")) }
    }

    fn bodies(&self) -> Comparison {
        let [left, right] = &self.0;
        let arguments = self.0.each_ref().map(|side| side.printer.numbers.arguments.clone());
        self.instrs("the arguments", arguments)?;
        self.lists(&left.program.body, &right.program.body)
    }

    fn lists(&self, lefts: &[Node], rights: &[Node]) -> Comparison {
        let [left, right] = &self.0;
        let mut last = 0;
        let parting = |block| Err(format!("control flow differs after block b{block}"));
        for nodes in lefts.iter().zip(rights) {
            match nodes {
                (Node::Block(a), Node::Block(b)) => {
                    last = left.printer.numbers.block(*a);
                    self.instrs(&format!("block b{last}"), [left.body(*a), right.body(*b)])?;
                }
                (Node::If(a), Node::If(b))
                    if left.value(a.condition) == right.value(b.condition) =>
                {
                    self.lists(&a.then_body, &b.then_body)?;
                    self.lists(&a.else_body, &b.else_body)?;
                }
                (Node::Loop(a), Node::Loop(b)) => self.lists(&a.body, &b.body)?,
                _ => return parting(last),
            }
        }
        if lefts.len() == rights.len() { Ok(()) } else { parting(last) }
    }

    fn instrs(&self, place: &str, [lefts, rights]: [Vec<InstrRef>; 2]) -> Comparison {
        let [left, right] = &self.0;
        for at in 0..lefts.len().max(rights.len()) {
            let (a, b) = (lefts.get(at).copied(), rights.get(at).copied());
            if a.map(|a| left.form(a)) != b.map(|b| right.form(b)) {
                let (mut line, mut other) = (left.line(a), right.line(b));
                if let (true, Some(a), Some(b)) = (line == other, a, b) {
                    [line, other] = [left.form(a), right.form(b)].map(|it| format!("{it:?}"));
                }
                return Err(format!("in {place}: {line}, and {other}"));
            }
        }
        Ok(())
    }
}

/// An instruction in the numbers of its program's text.
#[derive(Debug, PartialEq)]
struct Form {
    op: Operation,
    /// The bits and the components of the result.
    size: Option<(u8, u8)>,
    /// Each value, and the components that are read.
    srcs: Vec<(u32, Vec<u8>)>,
}

impl Side<'_> {
    fn body(&self, block: BlockRef) -> Vec<InstrRef> {
        body_of(self.program, block).collect()
    }

    fn value(&self, value: Value) -> u32 {
        self.printer.numbers.value(value)
    }

    fn line(&self, instr: Option<InstrRef>) -> String {
        instr.map_or("nothing".into(), |instr| format!("`{}`", self.printer.instr(instr)))
    }

    fn form(&self, at: InstrRef) -> Form {
        let (program, instr) = (self.program, &self.program[at]);
        let mut op = instr.op.clone();
        match &mut op {
            Operation::Phi(preds) => {
                preds.iter_mut().for_each(|it| *it = BlockRef(self.printer.numbers.block(*it)));
            }
            Operation::Intrinsic(_, indices) => {
                indices.numbers.sort_by_key(|&(kind, _)| kind as usize);
                indices.words.sort_by_key(|&(kind, _)| kind as usize);
            }
            _ => {}
        }
        let counts = self.reads_phis || !matches!(op, Operation::Phi(_));
        let srcs = instr.srcs.iter().filter(|_| counts).enumerate().map(|(position, src)| {
            (self.value(src.value), program.components_read(instr, position).collect())
        });
        let size = instr.dest.map(|dest| (program[dest].bits, program[dest].components));
        Form { op, size, srcs: srcs.collect() }
    }
}
