//! Copies a shader's entry point into a [`Program`].
//!
//! What a `Program` cannot express goes on the way in: calls, returns, `continue` constructs,
//! registers, source modifiers, variables and derefs. The result reads and writes [`Local`]s and is
//! not yet in SSA form.

mod bindings;
mod control;
mod header;
mod instr;
mod io;
mod layout;
mod linkage;
mod memory;
mod outside;
mod placement;
mod pointer;
mod printed;
mod resources;
mod temporaries;

use std::rc::Rc;

use ir_syntax::ir::{self, FunctionId, InstrId, Shader, ValueId};

use super::{
    BlockRef, Builder, Callees, InstrRef, Local, Lowering, Node, Operation, Program, Srcs, Value,
};
use crate::Error;
use crate::origin::Origin;
use bindings::Bindings;
use layout::Layouts;
use pointer::Pointer;
use temporaries::Temporaries;

pub use header::stage;
pub(super) use header::system_value;
pub use layout::explicit_stride;

/// The bits and the components of a value.
type Size = (u8, u8);

/// A line's reason for being unsupported.
type Refusal = String;

/// Compiling takes over a kilobyte for each, and an editor asks for hints unbidden.
const MAX_INSTRUCTIONS: usize = 500_000;

pub(super) struct Imported {
    pub program: Program,
    /// The text is only part of a function.
    pub is_fragment: bool,
    /// More than a copy was needed, so there is something to simplify.
    pub lowered: bool,
}

pub(super) fn import(
    shader: &Shader,
    options: &Lowering,
    poll: &dyn Fn(),
) -> Result<Imported, Error> {
    let entry =
        shader.entrypoint().ok_or_else(|| Error::new("the shader has no function with a body"))?;
    if shader.instrs.len() > MAX_INSTRUCTIONS {
        return Err(Error::new(format!(
            "too many instructions to compile: the limit is {MAX_INSTRUCTIONS}"
        )));
    }
    let mut program = header::empty_program(shader);
    program.params =
        crate::Param::list(&shader[entry].params).filter(|_| options.calls).unwrap_or_default();
    program.instrs.reserve(shader.instrs.len());
    program.values.reserve(shader.values.len());
    let layouts = Layouts::new(shader);
    let bindings = Bindings::new(shader, program.stage, &layouts);
    program.shared_size = program.shared_size.max(bindings.shared_size);
    let first = program.add_block();
    let mut importer = Importer {
        shader,
        options,
        poll,
        b: Builder::new(&mut program),
        block: first,
        list: Vec::new(),
        depth: 0,
        frames: Vec::new(),
        meanings: vec![Meaning::Unset; shader.values.len()],
        exits: vec![None; shader.blocks.len()],
        arguments: Vec::new(),
        live_out: Vec::new(),
        outside: outside::Outside::new(shader, entry),
        temporaries: Temporaries::new(shader),
        layouts,
        bindings,
        callees: Callees::new(shader),
        lowered: false,
    };
    importer.entry_point(entry)?;
    let Importer { list, arguments, lowered, .. } = importer;
    program.body = list;
    program[first].instrs.splice(0..0, arguments);
    Ok(Imported { program, is_fragment: !shader[entry].is_whole, lowered })
}

struct Importer<'a> {
    shader: &'a Shader,
    options: &'a Lowering,
    poll: &'a dyn Fn(),
    b: Builder<'a>,
    /// The block that the builder's instructions will go to.
    block: BlockRef,
    /// The nodes before that block.
    list: Vec<Node>,
    depth: usize,
    /// The function being copied, and its callers.
    frames: Vec<Frame>,
    /// By [`ValueId`].
    meanings: Vec<Meaning>,
    /// Where each block of the text ends, by [`ir::BlockId`].
    exits: Vec<Option<BlockRef>>,
    arguments: Vec<InstrRef>,
    /// A fragment's results that no line uses. They stay live to the end of their branch or loop.
    live_out: Vec<Value>,
    outside: outside::Outside,
    temporaries: Temporaries,
    layouts: Layouts<'a>,
    bindings: Bindings,
    callees: Callees,
    lowered: bool,
}

/// What a value of the text has become.
#[derive(Clone)]
enum Meaning {
    Unset,
    Value(Value),
    Pointer(Rc<Pointer>),
}

struct Frame {
    function: FunctionId,
    params: Vec<Meaning>,
    /// Their sources are filled in when the function is complete.
    phis: Vec<(InstrRef, InstrId)>,
    /// True in the lanes that have returned.
    returned: Option<Local>,
    /// For each loop that we are in, whether anything leaves it.
    loops: Vec<bool>,
}

impl Importer<'_> {
    fn entry_point(&mut self, entry: FunctionId) -> Result<(), Error> {
        self.initialize_variables(None);
        self.fetch_framebuffer();
        self.function(entry, Vec::new())?;
        if !self.has_jumped() && self.b.program.stage != ir::Stage::Geometry {
            self.flush_outputs();
        }
        self.keep_live_out(0);
        self.close_block();
        Ok(())
    }

    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("instructions are imported within a function")
    }

    fn new_local(&mut self) -> Local {
        self.lowered = true;
        self.b.program.add_local()
    }

    /// The value that a name stands for. One that nothing has defined comes from outside.
    fn value(&mut self, id: ValueId) -> Result<Value, Refusal> {
        match self.meanings[id.index()].clone() {
            Meaning::Value(value) => Ok(value),
            Meaning::Pointer(pointer) => self.pointer_as_value(&pointer),
            Meaning::Unset => {
                let size = self.outside.size(self.shader, id);
                let numbers = self.outside.constant(id).and_then(|printed| printed.encode(size));
                let value =
                    self.at_start(numbers.map_or(Operation::Argument, Operation::Const), size);
                self.bind(id, value);
                Ok(value)
            }
        }
    }

    fn argument(&mut self, size: Size) -> Value {
        self.at_start(Operation::Argument, size)
    }

    fn at_start(&mut self, op: Operation, (bits, components): Size) -> Value {
        let instr = self.b.program.add_instr(op, Srcs::new(), Origin::NONE);
        self.arguments.push(instr);
        self.b.program.add_dest(instr, bits, components)
    }

    fn bind(&mut self, id: ValueId, value: Value) {
        self.meanings[id.index()] = Meaning::Value(value);
        self.b.program[value].source.get_or_insert(id);
    }
}
