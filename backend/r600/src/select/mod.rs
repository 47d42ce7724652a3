//! Instruction selection. A value is a list of operands, so copies, constants and modifiers cost
//! nothing until used.

mod alu;
mod build;
mod declared;
mod doubles;
mod inputs;
mod memory;
mod outputs;
mod surfaces;
mod system;
mod texture;

use ir_syntax::ir::{Shader, Stage, ValueId};
use ir_syntax::ops::{Fact, Intrinsic};
use nir::{BlockRef, Indices, Node, Operation, Origin, Src, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::interface::Interface;
use super::isa::{Field, Op, Role};
use super::mir::{Alu, Block, Flow, Operand, Order, Placing, Program, Temp, Work};
use super::{Chip, Class};

pub use alu::lowering;

/// The 32-bit words of a value. A true boolean is all ones, and a narrow number has anything above
/// its bits.
type Words = SmallVec<[Operand; 4]>;
type Selection<T = Words> = Result<T, String>;

pub(super) struct Selected {
    pub program: Program,
    pub unsupported: Vec<(Origin, String)>,
    /// The temporaries that hold each value of the text.
    pub homes: Vec<(ValueId, Temp)>,
}

/// An intrinsic instruction, taken apart.
struct Call<'a> {
    intrinsic: Intrinsic,
    indices: &'a Indices,
    srcs: SmallVec<[Words; 4]>,
    /// Whether each word of the result is read.
    wanted: SmallVec<[bool; 4]>,
    /// The words in a component of what is loaded or stored.
    width: usize,
}

impl Call<'_> {
    fn word(&self, src: usize, word: usize) -> Operand {
        self.srcs.get(src).and_then(|words| words.get(word)).copied().unwrap_or(0.into())
    }

    /// The words of a source that the write mask names.
    fn stored(&self, src: usize) -> impl Iterator<Item = (usize, Operand)> {
        let words = self.srcs.get(src).into_iter().flatten().copied().enumerate();
        words.filter(|(nth, _)| *nth < 16 && self.indices.write_mask >> (nth / self.width) & 1 != 0)
    }
}

fn most_words_of_doubles(intrinsic: Intrinsic) -> usize {
    use Intrinsic::*;
    match intrinsic {
        load_ubo | load_uniform => 8,
        load_ubo_vec4 | load_ssbo | store_ssbo | load_scratch | store_scratch | shader_clock => 4,
        load_shared | store_shared | load_local_shared_r600 => 4,
        _ => 0,
    }
}

/// A comparison by one of the `SET` operations.
type Test = (Op, Operand, Operand);

struct Selector<'a> {
    shader: &'a Shader,
    nir: &'a nir::Program,
    chip: Chip,
    class: Class,
    interface: Interface,
    program: Program,
    block: Block,
    origin: Origin,
    values: Vec<Words>,
    /// How often each value is read, and which of its components.
    uses: Vec<(u32, u16)>,
    /// The phis that each block feeds, with what it feeds them.
    edges: FxHashMap<BlockRef, Vec<(Value, Value)>>,
    /// The comparison behind each boolean.
    tests: FxHashMap<Temp, Test>,
    /// The tasks of this block that compute a value and could clamp it.
    clampable: FxHashMap<Value, usize>,
    /// The operands that this block has copied to a register.
    copies: FxHashMap<Operand, Temp>,
    input_vectors: FxHashMap<u32, usize>,
    /// The registers of each array, and its first channel in them.
    arrays: FxHashMap<i32, (usize, usize)>,
    /// This block has written to an image or a storage buffer, and has not waited for it.
    has_open_writes: bool,
    declared: declared::Declared,
    outputs: outputs::Outputs,
    depth: u32,
    unsupported: Vec<(Origin, String)>,
}

pub(super) fn select(shader: &Shader, nir: &nir::Program, chip: Chip) -> Selected {
    let mut selector = Selector {
        shader,
        nir,
        chip,
        class: chip.class,
        interface: Interface::of(nir, chip.class),
        program: Program::default(),
        block: Block { tasks: Vec::new(), then: None },
        origin: Origin::NONE,
        values: vec![Words::new(); nir.values.len()],
        uses: vec![(0, 0); nir.values.len()],
        edges: FxHashMap::default(),
        tests: FxHashMap::default(),
        clampable: FxHashMap::default(),
        copies: FxHashMap::default(),
        input_vectors: FxHashMap::default(),
        arrays: FxHashMap::default(),
        has_open_writes: false,
        declared: declared::Declared::of(shader),
        outputs: outputs::Outputs::default(),
        depth: 0,
        unsupported: nir.unsupported.clone(),
    };
    selector.survey();
    selector.start();
    selector.nodes(&nir.body);
    selector.export_outputs();
    selector.end_block(None);
    selector.program.input_registers = selector.interface.registers;
    let homes = nir.values.iter().zip(&selector.values).flat_map(|(info, words)| {
        words.iter().filter_map(|word| Some((info.source?, word.plain_temp()?)))
    });
    Selected {
        homes: homes.collect(),
        program: selector.program,
        unsupported: selector.unsupported,
    }
}

impl Selector<'_> {
    fn survey(&mut self) {
        let nir = self.nir;
        for instr in nir.instr_order().map(|instr| &nir[instr]) {
            for src in &instr.srcs {
                let read =
                    src.swizzle.iter().fold(0, |mask, component| mask | 1 << (component & 15));
                let (count, mask) = &mut self.uses[src.value.index()];
                (*count, *mask) = (*count + 1, if read == 0 { u16::MAX } else { *mask | read });
            }
            if let (Operation::Phi(blocks), Some(phi)) = (&instr.op, instr.dest) {
                self.values[phi.index()] =
                    (0..self.word_count(phi)).map(|_| self.temp().into()).collect();
                for (&block, src) in blocks.iter().zip(&instr.srcs) {
                    self.edges.entry(block).or_default().push((phi, src.value));
                }
            }
        }
        nir::visit_nodes(&nir.body, &mut |node| {
            if let Node::If(branch) = node {
                let (count, mask) = &mut self.uses[branch.condition.index()];
                (*count, *mask) = (*count + 1, *mask | 1);
            }
        });
    }

    fn start(&mut self) {
        let stage = self.nir.stage;
        let is_new =
            matches!(stage, Stage::TessControl | Stage::TessEval | Stage::Compute | Stage::Kernel);
        let is_old = matches!(stage, Stage::Vertex | Stage::Geometry | Stage::Fragment);
        if !(is_old || is_new && self.is_evergreen()) {
            self.unsupported
                .push((Origin::NONE, format!("{} has no such shader stage", self.chip.name)));
        }
        if stage == Stage::Geometry {
            self.start_rings();
        }
    }

    fn is_evergreen(&self) -> bool {
        self.class >= Class::Evergreen
    }

    fn needs_evergreen(&self, what: &str) -> Selection<()> {
        self.is_evergreen().then_some(()).ok_or_else(|| format!("{} has no {what}", self.chip.name))
    }

    fn word_count(&self, value: Value) -> usize {
        usize::from(self.nir[value].components) * if self.nir[value].bits == 64 { 2 } else { 1 }
    }

    fn word(&self, value: Value, nth: usize) -> Operand {
        self.values[value.index()].get(nth).copied().unwrap_or(0.into())
    }

    /// The one or two words of the component that a channel of a source reads.
    fn component(&self, src: Src, channel: usize) -> Words {
        let width = if self.nir[src.value].bits == 64 { 2 } else { 1 };
        (0..width)
            .map(|nth| self.word(src.value, width * usize::from(src.swizzle.get(channel)) + nth))
            .collect()
    }

    fn end_block(&mut self, then: Option<(Flow, Origin)>) {
        let tasks = std::mem::take(&mut self.block.tasks);
        self.program.blocks.push(Block { tasks, then });
        (self.clampable, self.copies) = Default::default();
    }

    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Block(block) => self.nir_block(*block),
                Node::If(branch) => {
                    self.origin = branch.origin;
                    self.predicate(self.word(branch.condition, 0));
                    self.nested(Flow::If, branch.origin, &branch.then_body);
                    self.nested(Flow::Else, branch.origin, &branch.else_body);
                    self.end_block(Some((Flow::EndIf, branch.origin)));
                }
                Node::Loop(repeat) => {
                    self.nested(Flow::Loop, repeat.origin, &repeat.body);
                    self.end_block(Some((Flow::EndLoop, repeat.origin)));
                }
            }
        }
    }

    fn nested(&mut self, flow: Flow, origin: Origin, nodes: &[Node]) {
        self.end_block(Some((flow, origin)));
        self.depth += 1;
        self.nodes(nodes);
        self.depth -= 1;
    }

    fn predicate(&mut self, condition: Operand) {
        let (op, srcs) = self.fused_test(Role::Predicates, condition);
        let mut alu = self.legal(Alu::single(op, Placing::Single, None, &srcs));
        alu.extra = Some((Field::UpdateMask, 1));
        self.push(Work::Alu(alu), Order::Kept);
    }

    fn nir_block(&mut self, block: BlockRef) {
        let nir = self.nir;
        for instr in nir[block].instrs.iter().map(|&instr| &nir[instr]) {
            self.origin = instr.origin;
            let selected = self.instruction(instr).unwrap_or_else(|reason| {
                self.unsupported.push((instr.origin, reason));
                self.opaque(instr)
            });
            instr.dest.into_iter().for_each(|dest| self.values[dest.index()] = selected.clone());
        }
        if block != nir::last_block(&nir.body) {
            self.finish_writes();
        }
        self.feed_phis(block);
        match nir.jump(block) {
            Some(jump) if jump.op == Operation::Break => {
                self.end_block(Some((Flow::Break, jump.origin)))
            }
            Some(jump) if jump.op == Operation::Continue => {
                self.end_block(Some((Flow::Continue, jump.origin)))
            }
            _ => {}
        }
    }

    /// The copies happen at once, so a phi that feeds another is saved first.
    fn feed_phis(&mut self, block: BlockRef) {
        let mut copies = Vec::new();
        for (phi, source) in self.edges.remove(&block).unwrap_or_default() {
            for nth in 0..self.word_count(phi) {
                let to = self.word(phi, nth).temp();
                copies.extend(to.map(|to| (to, self.word(source, nth), self.nir.def(phi).origin)));
            }
        }
        copies.retain(|&(to, from, _)| from != to.into());
        let targets: rustc_hash::FxHashSet<_> = copies.iter().map(|copy| copy.0).collect();
        for (to, from, origin) in &mut copies {
            if from.temp().is_some_and(|from| from != *to && targets.contains(&from)) {
                self.origin = *origin;
                *from = self.op(Op::MOV, &[*from]);
            }
        }
        for (to, from, origin) in copies {
            self.origin = origin;
            self.op_to(to, Op::MOV, &[from]);
        }
    }

    fn instruction(&mut self, instr: &nir::Instr) -> Selection {
        match (&instr.op, instr.dest) {
            (&Operation::Alu(op, _), Some(dest)) => self.alu(op, &instr.srcs, dest),
            (Operation::Const(components), Some(dest)) => {
                let words = components.iter().flat_map(|&bits| match self.nir[dest].bits {
                    1 => vec![(bits as u32).wrapping_neg()],
                    64 => vec![bits as u32, (bits >> 32) as u32],
                    _ => vec![bits as u32],
                });
                Ok(words.map(Operand::from).collect())
            }
            (Operation::Undef, Some(dest)) => Ok(Words::from_elem(0.into(), self.word_count(dest))),
            (Operation::Phi(_), Some(dest)) => Ok(self.values[dest.index()].clone()),
            (Operation::Intrinsic(intrinsic, _), Some(_)) if intrinsic.is(Fact::UnitTest) => {
                Ok(self.opaque(instr))
            }
            (Operation::Intrinsic(intrinsic, indices), _) => {
                self.intrinsic(&self.call(instr, *intrinsic, indices)?)
            }
            (Operation::Tex(tex), Some(dest)) => self.texture(tex, &instr.srcs, dest),
            (Operation::Break | Operation::Continue, _) => Ok(Words::new()),
            (Operation::Halt, _) => Err("this family cannot end a shader early".into()),
            _ => Ok(self.opaque(instr)),
        }
    }

    /// Keeps the sources alive, and yields registers with unknown contents.
    fn opaque(&mut self, instr: &nir::Instr) -> Words {
        let words: Vec<_> =
            instr.srcs.iter().flat_map(|src| self.values[src.value.index()].clone()).collect();
        for temp in words.iter().filter_map(|word| word.temp()) {
            let read = Alu::single(Op::MOV, Placing::Single, None, &[temp.into()]);
            self.push(Work::Alu(read), Order::Kept);
        }
        let count = instr.dest.map_or(0, |dest| self.word_count(dest));
        (0..count).map(|_| self.op(Op::MOV, &[0.into()])).collect()
    }

    fn wanted(&self, dest: Value) -> SmallVec<[bool; 4]> {
        let (mask, shift) = (self.uses[dest.index()].1, usize::from(self.nir[dest].bits == 64));
        (0..self.word_count(dest)).map(|word| mask >> (word >> shift & 15) & 1 != 0).collect()
    }

    fn call<'i>(
        &self,
        instr: &nir::Instr,
        intrinsic: Intrinsic,
        indices: &'i Indices,
    ) -> Selection<Call<'i>> {
        let values = || instr.srcs.iter().map(|src| src.value).chain(instr.dest);
        let data = instr.dest.or(values().next());
        let is_whole_words = |value: Value| match self.nir[value].bits {
            64 => Some(value) == data && self.word_count(value) <= most_words_of_doubles(intrinsic),
            bits => matches!(bits, 1 | 32) && self.nir[value].components <= 4,
        };
        if let Some(value) = values().find(|&value| !is_whole_words(value)) {
            let nir::ValueInfo { bits, components, .. } = self.nir[value];
            return Err(format!(
                "`{}` on a {bits}x{components} value is not supported",
                intrinsic.name()
            ));
        }
        let srcs = instr.srcs.iter().map(|src| self.values[src.value.index()].clone()).collect();
        Ok(Call {
            intrinsic,
            indices,
            srcs,
            wanted: instr.dest.map(|dest| self.wanted(dest)).unwrap_or_default(),
            width: if data.is_some_and(|data| self.nir[data].bits == 64) { 2 } else { 1 },
        })
    }

    fn intrinsic(&mut self, call: &Call) -> Selection {
        let families = [Self::system_value, Self::input, Self::output, Self::memory, Self::surface];
        let selected = families.iter().find_map(|family| family(self, call));
        selected.unwrap_or_else(|| Err(format!("`{}` is not supported", call.intrinsic.name())))
    }
}
