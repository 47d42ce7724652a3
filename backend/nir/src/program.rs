//! Typed NIR: one function in SSA form with structured control flow.

use ir_syntax::ir::{self, AluFlags, Stage, Swizzle};
use ir_syntax::ops::{AluOp, AluType, Intrinsic, SamplerDim, TexOp, TexSource};
use smallvec::SmallVec;

use super::{Callee, FloatControls, Indices, Param};
use crate::origin::Origin;

#[derive(Clone, Debug)]
pub struct Program {
    /// From the header, or guessed from the operations when there is none.
    pub stage: Stage,
    pub workgroup_size: Option<[u32; 3]>,
    pub shared_size: u32,
    pub scratch_size: u32,
    pub constant_data: Vec<u8>,
    pub float_controls: FloatControls,
    /// Those of a shader that other shaders call. Empty for any other.
    pub params: Vec<Param>,
    pub values: Vec<ValueInfo>,
    /// An arena: only the instructions that a block of `body` lists are part of the program.
    pub instrs: Vec<Instr>,
    /// An arena too, so the order of blocks is that of `body`, not of this vector.
    pub blocks: Vec<Block>,
    /// This list and each nested one starts and ends with a block, and has one between any two
    /// other nodes.
    pub body: Vec<Node>,
    pub unsupported: Vec<(Origin, String)>,
    pub assumed: Vec<Assumption>,
    /// How many [`Local`]s there are.
    locals: u32,
}

/// Something that a line's code rests on and the text does not say.
#[derive(Clone, Debug)]
pub struct Assumption {
    pub origin: Origin,
    pub reason: String,
    /// Another choice, as likely as ours, would change what a run leaves in its buffer.
    pub decides_result: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct ValueInfo {
    pub bits: u8,
    pub components: u8,
    pub def: InstrRef,
    pub divergent: bool,
    /// The value of the text that this one stands for. The components of a split vector all name
    /// it.
    pub source: Option<ir::ValueId>,
}

#[derive(Clone, Debug)]
pub struct Instr {
    pub op: Operation,
    pub dest: Option<Value>,
    pub srcs: Srcs,
    pub origin: Origin,
}

pub type Srcs = SmallVec<[Src; 3]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Src {
    pub value: Value,
    /// Empty on all but ALU sources.
    pub swizzle: Swizzle,
}

impl Src {
    /// The one component that channel `channel` of this source reads.
    pub fn channel(self, channel: usize) -> Src {
        self.value.channel(self.swizzle.get(channel))
    }

    /// The component that a scalar operation reads.
    pub fn component(self) -> u8 {
        self.swizzle.get(0)
    }
}

impl From<Value> for Src {
    fn from(value: Value) -> Self {
        Src { value, swizzle: Swizzle::default() }
    }
}

impl Value {
    pub fn channel(self, component: u8) -> Src {
        Src { value: self, swizzle: [component].into_iter().collect() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Alu(AluOp, AluFlags),
    /// The bits of each component, zero-extended; a true boolean is 1.
    Const(SmallVec<[u64; 2]>),
    Undef,
    /// A value from outside a fragment.
    Argument,
    /// Something unsupported: it keeps its sources alive and yields an unknown value.
    Opaque,
    Intrinsic(Intrinsic, Box<Indices>),
    Tex(Box<Tex>),
    /// Runs another shader, with a source for each parameter.
    Call(Box<Callee>),
    /// The predecessor that each source comes from. Phis stand first in their block.
    Phi(SmallVec<[BlockRef; 2]>),
    Break,
    Continue,
    Halt,
    /// Reads a variable that can be assigned many times. Lowering leaves none of these.
    ReadLocal(Local),
    WriteLocal(Local),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Local(pub u32);

impl Operation {
    pub fn is_jump(&self) -> bool {
        matches!(self, Operation::Break | Operation::Continue | Operation::Halt)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tex {
    pub op: TexOp,
    pub dim: SamplerDim,
    pub is_array: bool,
    pub is_shadow: bool,
    pub dest_type: AluType,
    /// The role of each source of the instruction.
    pub sources: SmallVec<[TexSource; 8]>,
    /// The channel that `tg4` gathers.
    pub component: u8,
    pub gather_offsets: Option<[[i8; 2]; 4]>,
    pub texture_index: u32,
    pub sampler_index: u32,
    pub backend_flags: u32,
    pub sparse: bool,
    pub texture_non_uniform: bool,
    pub sampler_non_uniform: bool,
}

impl Tex {
    /// Which of the instruction's sources has this role.
    pub fn position(&self, role: TexSource) -> Option<usize> {
        self.sources.iter().position(|&source| source == role)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub instrs: Vec<InstrRef>,
}

#[derive(Clone, Debug)]
pub enum Node {
    Block(BlockRef),
    If(If),
    Loop(Loop),
}

#[derive(Clone, Debug)]
pub struct If {
    pub condition: Value,
    pub then_body: Vec<Node>,
    pub else_body: Vec<Node>,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub body: Vec<Node>,
    pub origin: Origin,
    /// Lanes can leave in different iterations.
    pub divergent_break: bool,
    /// Some lanes can start the next iteration while others are still in this one.
    pub divergent_continue: bool,
}

impl Program {
    /// Its body is still to be filled in.
    pub(crate) fn new(stage: Stage) -> Self {
        Program {
            stage,
            workgroup_size: None,
            shared_size: 0,
            scratch_size: 0,
            constant_data: Vec::new(),
            float_controls: FloatControls::default(),
            params: Vec::new(),
            values: Vec::new(),
            instrs: Vec::new(),
            blocks: Vec::new(),
            body: Vec::new(),
            unsupported: Vec::new(),
            assumed: Vec::new(),
            locals: 0,
        }
    }

    /// The instruction that defines a value.
    pub fn def(&self, value: Value) -> &Instr {
        &self[self[value].def]
    }

    /// The bits of one component of a value that a constant defines.
    pub fn constant(&self, value: Value, component: u8) -> Option<u64> {
        match &self.def(value).op {
            Operation::Const(bits) => bits.get(usize::from(component)).copied(),
            _ => None,
        }
    }

    /// The component that each channel of an instruction's source reads.
    pub fn components_read(
        &self,
        instr: &Instr,
        position: usize,
    ) -> impl Iterator<Item = u8> + Clone + use<> {
        let src = instr.srcs[position];
        let channels = match (&instr.op, instr.dest) {
            (Operation::Alu(op, _), Some(dest)) => match op.info().inputs.get(position) {
                Some(input) if input.size != 0 => input.size,
                _ => self[dest].components,
            },
            _ => self[src.value].components,
        };
        (0..channels.into()).map(move |channel| src.swizzle.get(channel))
    }

    /// The blocks in program order.
    pub fn block_order(&self) -> Vec<BlockRef> {
        let mut order = Vec::with_capacity(self.blocks.len());
        visit_nodes(&self.body, &mut |node| {
            if let Node::Block(block) = node {
                order.push(*block);
            }
        });
        order
    }

    /// The instructions in program order.
    pub fn instr_order(&self) -> impl Iterator<Item = InstrRef> {
        self.block_order().into_iter().flat_map(|block| self[block].instrs.iter().copied())
    }

    /// The jump that ends a block.
    pub fn jump(&self, block: BlockRef) -> Option<&Instr> {
        self[block].instrs.last().map(|&last| &self[last]).filter(|instr| instr.op.is_jump())
    }

    pub fn add_block(&mut self) -> BlockRef {
        self.blocks.push(Block::default());
        BlockRef(self.blocks.len() as u32 - 1)
    }

    pub fn add_local(&mut self) -> Local {
        self.locals += 1;
        Local(self.locals - 1)
    }

    pub fn local_count(&self) -> usize {
        self.locals as usize
    }

    /// The phis that a block starts with.
    pub fn phis(&self, block: BlockRef) -> &[InstrRef] {
        let instrs = &self[block].instrs;
        &instrs[..instrs
            .iter()
            .take_while(|&&instr| matches!(self[instr].op, Operation::Phi(_)))
            .count()]
    }

    /// Lists instructions at the end of a block, but before its jump.
    pub fn append(&mut self, block: BlockRef, instrs: impl IntoIterator<Item = InstrRef>) {
        let end = self[block].instrs.len() - usize::from(self.jump(block).is_some());
        self[block].instrs.splice(end..end, instrs);
    }

    /// Adds an instruction without a result, which no block lists yet.
    pub fn add_instr(&mut self, op: Operation, srcs: Srcs, origin: Origin) -> InstrRef {
        self.instrs.push(Instr { op, dest: None, srcs, origin });
        InstrRef(self.instrs.len() as u32 - 1)
    }

    /// Gives an instruction a new value as its result.
    pub fn add_dest(&mut self, def: InstrRef, bits: u8, components: u8) -> Value {
        let value = Value(self.values.len() as u32);
        self.values.push(ValueInfo { bits, components, def, divergent: false, source: None });
        self[def].dest = Some(value);
        value
    }
}

/// Calls `visit` on each node, before those nested in it. Importing bounds the depth.
pub fn visit_nodes<'a>(list: &'a [Node], visit: &mut impl FnMut(&'a Node)) {
    for node in list {
        visit(node);
        match node {
            Node::Block(_) => {}
            Node::If(branch) => {
                visit_nodes(&branch.then_body, visit);
                visit_nodes(&branch.else_body, visit);
            }
            Node::Loop(repeat) => visit_nodes(&repeat.body, visit),
        }
    }
}

pub fn visit_nodes_mut(list: &mut [Node], visit: &mut impl FnMut(&mut Node)) {
    for node in list {
        visit(node);
        match node {
            Node::Block(_) => {}
            Node::If(branch) => {
                visit_nodes_mut(&mut branch.then_body, visit);
                visit_nodes_mut(&mut branch.else_body, visit);
            }
            Node::Loop(repeat) => visit_nodes_mut(&mut repeat.body, visit),
        }
    }
}

pub fn first_block(list: &[Node]) -> BlockRef {
    match list.first() {
        Some(Node::Block(block)) => *block,
        _ => unreachable!("a list of nodes starts with a block"),
    }
}

pub fn last_block(list: &[Node]) -> BlockRef {
    first_block(&list[list.len().saturating_sub(1)..])
}

macro_rules! references {
    ($($name:ident => $field:ident: $item:ty;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::ops::Index<$name> for Program {
            type Output = $item;

            fn index(&self, key: $name) -> &$item {
                &self.$field[key.index()]
            }
        }

        impl std::ops::IndexMut<$name> for Program {
            fn index_mut(&mut self, key: $name) -> &mut $item {
                &mut self.$field[key.index()]
            }
        }
    )*};
}

references! {
    Value => values: ValueInfo;
    InstrRef => instrs: Instr;
    BlockRef => blocks: Block;
}
