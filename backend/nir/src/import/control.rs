//! Control flow: copies the tree, inlines calls, and leaves out what cannot be reached.
//!
//! A `return` sets a flag that the rest of its function tests. That, and moving a `continue`
//! construct to the top of its loop, can part phis from their predecessors and uses from their
//! definitions, which [`repair`](crate::repair) mends afterwards.

use ir_syntax::ir::{self, CfNode, FunctionId, InstrId, InstrKind, Jump, Role, Symbol};

use super::{Frame, Importer, Meaning, Refusal};
use crate::origin::Origin;
use crate::{
    BlockRef, Error, If, InstrRef, Local, Loop, Node, Operation, Srcs, Value, alu, last_block,
};

/// Of ifs, loops and calls together. Every pass may recurse this deep.
const MAX_DEPTH: usize = 500;
/// How many instructions inlining and the unrolling of copies may add.
const MAX_GROWTH: usize = 1 << 20;

#[derive(Clone, Copy, Default)]
pub(super) struct Flow {
    /// Nothing that follows in the text can run.
    ended: bool,
    may_return: bool,
}

impl Importer<'_> {
    pub(super) fn function(&mut self, id: FunctionId, params: Vec<Meaning>) -> Result<(), Error> {
        let function = &self.shader[id];
        self.meanings[function.values.range()].fill(Meaning::Unset);
        self.exits[function.blocks.range()].fill(None);
        self.frames.push(Frame {
            function: id,
            params,
            phis: Vec::new(),
            returned: None,
            loops: Vec::new(),
        });
        let start = (self.block, self.b.emitted.len(), self.b.origin);
        self.initialize_variables(Some(id));
        self.nodes(&function.body)?;
        if let Some(returned) = self.frame().returned {
            self.clear_at(returned, start);
        }
        for (phi, source) in std::mem::take(&mut self.frame().phis) {
            self.fill_phi(phi, source);
        }
        self.frames.pop();
        Ok(())
    }

    /// Sets a flag to false at an earlier place.
    fn clear_at(&mut self, flag: Local, (block, position, origin): (BlockRef, usize, Origin)) {
        let later = std::mem::take(&mut self.b.emitted);
        self.b.origin = origin;
        self.set_flag(flag, false);
        let clearing = std::mem::replace(&mut self.b.emitted, later);
        let list = if block == self.block {
            &mut self.b.emitted
        } else {
            &mut self.b.program[block].instrs
        };
        list.splice(position..position, clearing);
    }

    fn set_flag(&mut self, flag: Local, state: bool) {
        let value = self.b.constant(state.into(), 1);
        self.b.write_local(flag, value);
    }

    fn nodes(&mut self, mut rest: &[CfNode]) -> Result<Flow, Error> {
        let mut flow = self.until_return(&mut rest)?;
        while !flow.ended && !self.is_empty(rest) {
            let returned = self.returned();
            let b = &mut self.b;
            let running = alu!(b, (inot returned)).value;
            flow.ended = self.only_if(running, |importer| importer.until_return(&mut rest))?.ended;
        }
        Ok(flow)
    }

    fn is_empty(&self, nodes: &[CfNode]) -> bool {
        match nodes {
            [] => true,
            [CfNode::Block(block)] => {
                self.shader[*block].instrs.is_empty() && self.shader[*block].label.is_none()
            }
            _ => false,
        }
    }

    /// Takes nodes from the front of `rest`, and stops after one that lanes which have returned
    /// come out of.
    fn until_return(&mut self, rest: &mut &[CfNode]) -> Result<Flow, Error> {
        let mut flow = Flow::default();
        while let Some(node) = rest.split_off_first() {
            let next = match node {
                CfNode::Block(block) => self.source_block(*block)?,
                CfNode::If(branch) => self.source_if(branch)?,
                CfNode::Loop(repeat) => self.source_loop(repeat)?,
            };
            flow = Flow { ended: next.ended, may_return: flow.may_return || next.may_return };
            if next.ended || next.may_return && self.frame().loops.is_empty() {
                break;
            }
        }
        Ok(flow)
    }

    fn source_block(&mut self, block: ir::BlockId) -> Result<Flow, Error> {
        let mut flow = Flow::default();
        let mut instrs = self.shader[block].instr_ids().peekable();
        while let Some(id) = instrs.next().filter(|_| !flow.ended) {
            self.check_progress(id)?;
            self.b.origin = id.into();
            self.note_rounded_constants(id);
            match self.shader[id].kind {
                InstrKind::Jump(jump) => flow = self.jump(jump)?,
                InstrKind::Call(name) => flow.ended = self.call(id, name)?,
                InstrKind::ParallelCopy { .. } => {
                    let mut pairs = vec![id];
                    let continues = |id: &InstrId| {
                        self.shader[*id].kind == InstrKind::ParallelCopy { first: false }
                    };
                    pairs.extend(std::iter::from_fn(|| instrs.next_if(continues)));
                    self.parallel_copy(&pairs);
                }
                _ => self.instr(id),
            }
        }
        self.exits[block.index()] = Some(self.block);
        Ok(flow)
    }

    fn check_progress(&self, id: InstrId) -> Result<(), Error> {
        if id.0.is_multiple_of(256) {
            (self.poll)();
        }
        if self.b.program.instrs.len() > MAX_GROWTH + 4 * self.shader.instrs.len() {
            return Err(Error::at(
                id.into(),
                "the shader grows too large as its calls and arrays are expanded",
            ));
        }
        Ok(())
    }

    fn jump(&mut self, jump: Jump) -> Result<Flow, Error> {
        let in_loop = !self.frame().loops.is_empty();
        let mut flow = Flow { ended: true, may_return: false };
        match jump {
            Jump::Break if in_loop => self.emit_break(),
            Jump::Continue if in_loop => drop(self.b.effect(Operation::Continue, Srcs::new())),
            Jump::Halt => drop(self.b.effect(Operation::Halt, Srcs::new())),
            // A fragment's jump to a loop that it does not show leaves the fragment.
            Jump::Return | Jump::Break | Jump::Continue => {
                let flag = self.return_flag();
                self.set_flag(flag, true);
                flow.may_return = true;
                if in_loop {
                    self.emit_break();
                }
            }
            _ => {
                return Err(Error::at(
                    self.b.origin,
                    "unstructured control flow cannot be compiled",
                ));
            }
        }
        Ok(flow)
    }

    fn emit_break(&mut self) {
        self.b.effect(Operation::Break, Srcs::new());
        if let Some(is_left) = self.frame().loops.last_mut() {
            *is_left = true;
        }
    }

    fn return_flag(&mut self) -> Local {
        let flag = self.frame().returned.unwrap_or_else(|| self.new_local());
        *self.frame().returned.insert(flag)
    }

    fn returned(&mut self) -> Value {
        let flag = self.return_flag();
        self.b.read_local(flag, 1)
    }

    /// Says whether the callee always halts.
    fn call(&mut self, id: InstrId, name: Symbol) -> Result<bool, Error> {
        match self.callee(id, name).and_then(|callee| Ok((callee, self.params(id)?))) {
            Ok((callee, params)) => {
                self.lowered = true;
                // It counts towards the limit on growth even if the callee is empty.
                self.b.undef(32, 1);
                self.deeper(|importer| importer.function(callee, params))?;
            }
            Err(reason) => {
                if let Err(reason) = self.call_shader(id, name).unwrap_or(Err(reason)) {
                    self.refuse(id, reason);
                }
            }
        }
        Ok(self.has_jumped())
    }

    fn callee(&self, call: InstrId, name: Symbol) -> Result<FunctionId, Refusal> {
        let callee = self.callees.of(self.shader, call, name)?;
        if self.frames.iter().any(|frame| frame.function == callee) {
            return Err(format!(
                "`{}` is recursive, and calls are compiled by inlining",
                &self.shader[name]
            ));
        }
        Ok(callee)
    }

    fn params(&mut self, call: InstrId) -> Result<Vec<Meaning>, Refusal> {
        self.shader.srcs(call).iter().map(|src| self.meaning(src)).collect()
    }

    fn source_if(&mut self, branch: &ir::If) -> Result<Flow, Error> {
        let origin = branch.instr.into();
        self.b.origin = origin;
        let condition = self.condition(branch.instr);
        self.close_block();
        let (then_body, then_flow) = self.nested(|importer| importer.nodes(&branch.then_body))?;
        let (else_body, else_flow) = self.nested(|importer| importer.nodes(&branch.else_body))?;
        let (then_end, else_end) = (last_block(&then_body), last_block(&else_body));
        self.push_node(Node::If(If { condition, then_body, else_body, origin }));
        // If both sides jump, one of them can do so after the `if`, and no block is unreachable.
        if self.b.program.jump(then_end).is_some() && self.b.program.jump(else_end).is_some() {
            self.b.emitted.extend(self.b.program[else_end].instrs.pop());
        }
        self.b.origin = origin;
        Ok(Flow {
            ended: then_flow.ended && else_flow.ended,
            may_return: then_flow.may_return || else_flow.may_return,
        })
    }

    fn condition(&mut self, instr: InstrId) -> Value {
        let value = match self.shader.srcs(instr).first().map(|src| self.operand(src)) {
            Some(Ok(value)) => value,
            _ => self.argument((1, 1)),
        };
        let (b, first) = (&mut self.b, value.channel(0));
        if b.bits(value) == 1 {
            return b.scalar(first);
        }
        self.lowered = true;
        alu!(b, (ine first 0)).value
    }

    fn source_loop(&mut self, repeat: &ir::Loop) -> Result<Flow, Error> {
        let origin = repeat.instr.into();
        self.b.origin = origin;
        let started = (!repeat.continue_body.is_empty()).then(|| self.new_local());
        started.inspect(|&flag| self.set_flag(flag, false));
        self.close_block();
        self.frame().loops.push(false);
        let (mut body, mut flow) = self.nested(|importer| {
            started.inspect(|&flag| importer.set_flag(flag, true));
            importer.nodes(&repeat.body)
        })?;
        let end = last_block(&body);
        if self.b.program.jump(end).is_some_and(|jump| jump.op == Operation::Continue) {
            self.b.program[end].instrs.pop();
        }
        if let Some(started) = started {
            self.b.origin = origin;
            let (head, head_flow) = self.nested(|importer| {
                let condition = importer.b.read_local(started, 1);
                importer.only_if(condition, |importer| importer.nodes(&repeat.continue_body))
            })?;
            // The block after the `if` is empty, and the body's first takes its place.
            body.splice(0..0, head.into_iter().take(2));
            flow.may_return |= head_flow.may_return;
        }
        let function = self.frame().function;
        flow.ended = self.frame().loops.pop() == Some(false) && self.shader[function].is_whole;
        self.push_node(Node::Loop(Loop {
            body,
            origin,
            divergent_break: false,
            divergent_continue: false,
        }));
        self.b.origin = origin;
        if flow.may_return && !self.frame().loops.is_empty() {
            let returned = self.returned();
            self.only_if(returned, |importer| {
                importer.emit_break();
                Ok(())
            })?;
        }
        Ok(flow)
    }

    /// Puts what `fill` emits under an `if`.
    pub(super) fn only_if<T>(
        &mut self,
        condition: Value,
        fill: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let origin = self.b.origin;
        self.close_block();
        let (then_body, result) = self.nested(fill)?;
        let else_body = vec![Node::Block(self.b.program.add_block())];
        self.push_node(Node::If(If { condition, then_body, else_body, origin }));
        self.b.origin = origin;
        Ok(result)
    }

    fn nested<T>(
        &mut self,
        fill: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<(Vec<Node>, T), Error> {
        let outer = std::mem::take(&mut self.list);
        self.block = self.b.program.add_block();
        let defined_outside = self.live_out.len();
        let result = self.deeper(fill)?;
        self.keep_live_out(defined_outside);
        self.close_block();
        Ok((std::mem::replace(&mut self.list, outer), result))
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error::at(
                self.b.origin,
                format!("control flow is nested more than {MAX_DEPTH} deep"),
            ));
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn push_node(&mut self, node: Node) {
        self.list.push(node);
        self.block = self.b.program.add_block();
    }

    pub(super) fn close_block(&mut self) {
        self.b.program[self.block].instrs = std::mem::take(&mut self.b.emitted);
        self.list.push(Node::Block(self.block));
    }

    pub(super) fn has_jumped(&self) -> bool {
        self.b.emitted.last().is_some_and(|&last| self.b.program[last].op.is_jump())
    }

    fn fill_phi(&mut self, phi: InstrRef, source: InstrId) {
        let Some(dest) = self.b.program[phi].dest else { return };
        let size =
            |importer: &Self, value: Value| (importer.b.bits(value), importer.b.components(value));
        let (mut preds, mut srcs) = (smallvec::SmallVec::new(), Srcs::new());
        for src in self.shader.srcs(source) {
            let (Role::Pred(pred), Some(id)) = (src.role, src.value()) else { continue };
            // Where a fragment does not show the predecessor, the value arrives from where it is
            // defined.
            let from = pred.id.or_else(|| Some(self.shader[self.shader[id].def?].block));
            let Some(block) = from.map_or(Some(BlockRef(0)), |from| self.exits[from.index()])
            else {
                continue;
            };
            let is_pointer = matches!(self.meanings[id.index()], Meaning::Pointer(_));
            match (!is_pointer).then(|| self.value(id)) {
                Some(Ok(value)) if size(self, value) == size(self, dest) => {
                    preds.push(block);
                    srcs.push(value.into());
                }
                _ => {
                    self.b.origin = source.into();
                    self.b.report(
                        "a phi of derefs, or of values of different sizes, cannot be compiled",
                    );
                    self.b.program[phi].op = Operation::Opaque;
                    return;
                }
            }
        }
        self.b.program[phi].op = Operation::Phi(preds);
        self.b.program[phi].srcs = srcs;
    }
}
