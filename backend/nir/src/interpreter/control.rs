//! Structured control flow, as a stack of what is left to run and of the lanes that wait for it.

use std::ops::Range;

use ir_syntax::decode::Scope;
use ir_syntax::ir::{BlockId, CfNode, Function, InstrId, InstrKind, Jump, Loop, Role, Symbol};
use ir_syntax::ops::{Fact, Intrinsic};
use world::{Datum, lanes_of};

use super::operands::Lanes;
use super::{Result, Subgroup, Workgroup};
use crate::Error;

const ENDLESS: &str = "this loop does not seem to end";

/// Whether a run stopped at the step limit, where other inputs may let it finish.
pub fn is_endless(error: &Error) -> bool {
    error.message == ENDLESS
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pause {
    Barrier,
    Finished,
}

pub(super) enum Frame<'a> {
    Nodes(&'a [CfNode]),
    Instrs(Range<u32>),
    /// The `else` side, under the `then` side.
    Else {
        body: &'a [CfNode],
        waiting: u64,
    },
    /// The end of an `if`, with the lanes that came through its `then` side.
    Join {
        arrived: u64,
    },
    Loop {
        node: &'a Loop,
        broken: u64,
        continued: u64,
        in_body: bool,
    },
    Function {
        function: &'a Function,
        arguments: Vec<Lanes>,
        returned: u64,
    },
    /// The block that a call returns into.
    Caller(BlockId),
}

impl<'a> Subgroup<'a> {
    pub(super) fn enter(&mut self, function: &'a Function, arguments: Vec<Lanes>) -> Result<()> {
        let is_running = |frame: &Frame| matches!(frame, Frame::Function { function: f, .. } if std::ptr::eq(*f, function));
        if self.stack.iter().any(is_running) {
            return Err(Error::new("a function calls itself"));
        }
        if !function.elisions.is_empty() {
            return Err(Error::new("a function with lines left out cannot be run"));
        }
        self.stack.extend([
            Frame::Function { function, arguments, returned: 0 },
            Frame::Nodes(&function.body),
        ]);
        Ok(())
    }

    pub(super) fn resume(&mut self, workgroup: &mut Workgroup) -> Result<Pause> {
        while let Some(frame) = self.stack.pop() {
            match frame {
                Frame::Nodes([node, rest @ ..]) if self.active != 0 => {
                    self.stack.push(Frame::Nodes(rest));
                    self.start(node, workgroup)?;
                }
                Frame::Instrs(mut rest) if self.active != 0 => {
                    while !rest.is_empty() && self.active != 0 {
                        let id = InstrId(rest.start);
                        if !self.options.runs_dead_code && !self.prepared.is_live(id) {
                            rest.start += 1;
                            continue;
                        }
                        workgroup.steps_left = workgroup.steps_left.saturating_sub(1);
                        if self.step(&mut rest, workgroup).map_err(|error| blame(id, error))? {
                            self.stack.push(Frame::Instrs(rest));
                            return Ok(Pause::Barrier);
                        }
                    }
                }
                Frame::Nodes(_) | Frame::Instrs(_) => {}
                Frame::Caller(block) => self.note_block(block),
                Frame::Else { body, waiting } => {
                    self.stack.extend([Frame::Join { arrived: self.active }, Frame::Nodes(body)]);
                    self.active = waiting;
                }
                Frame::Join { arrived: waiting } | Frame::Function { returned: waiting, .. } => {
                    self.active |= waiting
                }
                Frame::Loop { broken, continued: 0, .. } if self.active == 0 => {
                    self.active = broken
                }
                Frame::Loop { node, broken, continued, in_body } => {
                    let endless = || blame(node.instr, Error::new(ENDLESS));
                    workgroup.steps_left =
                        workgroup.steps_left.checked_sub(1).ok_or_else(endless)?;
                    (self.options.poll)();
                    self.active |= continued;
                    self.stack.push(Frame::Loop { node, broken, continued: 0, in_body: !in_body });
                    self.stack.push(Frame::Nodes(if in_body {
                        &node.continue_body
                    } else {
                        &node.body
                    }));
                }
            }
        }
        Ok(Pause::Finished)
    }

    fn start(&mut self, node: &'a CfNode, workgroup: &mut Workgroup) -> Result<()> {
        match node {
            &CfNode::Block(block) => {
                workgroup.report.reached[block.index()] = true;
                self.start_block(block)?
            }
            CfNode::If(branch) => {
                let condition =
                    self.sources(branch.instr).map_err(|error| blame(branch.instr, error))?;
                self.show(branch.instr, &condition, 0);
                self.lose(condition.undefined_lanes());
                self.place_loss(branch.instr);
                let taken = self.lanes_where(|lane| condition.scalar(0, lane) != 0);
                self.stack
                    .push(Frame::Else { body: &branch.else_body, waiting: self.active & !taken });
                self.stack.push(Frame::Nodes(&branch.then_body));
                self.active = taken;
            }
            CfNode::Loop(node) => {
                self.stack.push(Frame::Loop { node, broken: 0, continued: 0, in_body: false })
            }
        }
        Ok(())
    }

    pub(super) fn lanes_where(&self, holds: impl Fn(usize) -> bool) -> u64 {
        lanes_of(self.active).filter(|&lane| holds(lane)).map(|lane| 1 << lane).sum()
    }

    fn start_block(&mut self, block: BlockId) -> Result<()> {
        let instrs = self.shader[block].instrs;
        let phis = (instrs.start..instrs.end)
            .map(InstrId)
            .take_while(|&id| self.shader[id].kind == InstrKind::Phi);
        let count = phis.clone().count() as u32;
        let phis = phis.filter(|&id| self.options.runs_dead_code || self.prepared.is_live(id));
        let incoming = phis.map(|id| Ok((id, self.phi(id).map_err(|error| blame(id, error))?)));
        let incoming = incoming.collect::<Result<Vec<_>>>()?;
        self.stack.push(Frame::Instrs(instrs.start + count..instrs.end));
        self.note_block(block);
        self.copy(incoming)
    }

    fn note_block(&mut self, block: BlockId) {
        lanes_of(self.active).for_each(|lane| self.came_from[lane] = Some(block));
    }

    fn phi(&self, id: InstrId) -> Result<Lanes> {
        let (mut incoming, mut missing) = (Vec::new(), self.active);
        for src in self.shader.srcs(id) {
            let Role::Pred(pred) = src.role else { continue };
            match self.lanes_where(|lane| self.came_from[lane] == pred.id) {
                0 => {}
                arrived if arrived == self.active => return self.read(src),
                arrived => {
                    incoming.push((arrived, self.read(src)?));
                    missing &= !arrived;
                }
            }
        }
        if missing != 0 {
            return Err(Error::new("the phi has no source for the way taken"));
        }
        Ok(self.gather(self.dest_shape(id), |lane, index| {
            let source = incoming.iter().find(|(arrived, _)| arrived >> lane & 1 == 1);
            source.map_or(Datum::default(), |(_, value)| value.datum(lane, index))
        }))
    }

    /// Writes results whose sources have all been read.
    fn copy(&mut self, results: Vec<(InstrId, Lanes)>) -> Result<()> {
        results.into_iter().try_for_each(|(id, value)| self.define_as(id, &value))
    }

    /// Takes the first of `instrs` and runs it, and says whether it waits for the other subgroups.
    fn step(&mut self, instrs: &mut Range<u32>, workgroup: &mut Workgroup) -> Result<bool> {
        let (shader, id) = (self.shader, InstrId(instrs.start));
        instrs.start += 1;
        match shader[id].kind {
            InstrKind::ParallelCopy { .. } => self.parallel_copy(id, instrs)?,
            InstrKind::Jump(jump) => self.jump(jump)?,
            InstrKind::Call(_) if workgroup.steps_left == 0 => {
                return Err(Error::new("the calls do not seem to end"));
            }
            InstrKind::Call(name) => {
                self.stack.push(Frame::Instrs(std::mem::take(instrs)));
                self.call(id, name, workgroup)?
            }
            InstrKind::Intrinsic(op, _) if op.is(Fact::Barrier) => {
                self.barriers_passed += 1;
                let is_wide = self.prepared.indices(id).execution_scope >= Scope::Workgroup;
                return Ok(is_wide || op == Intrinsic::control_barrier);
            }
            _ => self.execute(id, workgroup)?,
        }
        self.place_loss(id);
        Ok(false)
    }

    /// Takes the other pairs of the line from `rest`.
    fn parallel_copy(&mut self, first: InstrId, rest: &mut Range<u32>) -> Result<()> {
        let continues =
            |&id: &u32| self.shader[InstrId(id)].kind == InstrKind::ParallelCopy { first: false };
        rest.start = rest.clone().find(|id| !continues(id)).unwrap_or(rest.end);
        let pairs = (first.0..rest.start)
            .map(InstrId)
            .filter_map(|id| Some((id, self.shader.srcs(id).first()?)));
        let results = pairs.map(|(id, src)| Ok((id, self.read(src)?))).collect::<Result<_>>()?;
        self.copy(results)
    }

    fn jump(&mut self, jump: Jump) -> Result<()> {
        let leaving = std::mem::take(&mut self.active);
        let mut frames = self.stack.iter_mut().rev();
        let waiting = match jump {
            Jump::Halt => return Ok(()),
            Jump::Break | Jump::Continue => frames.find_map(|frame| match frame {
                Frame::Loop { broken, .. } if jump == Jump::Break => Some(broken),
                Frame::Loop { continued, .. } => Some(continued),
                _ => None,
            }),
            Jump::Return => frames.find_map(|frame| match frame {
                Frame::Function { returned, .. } => Some(returned),
                _ => None,
            }),
            _ => return Err(Error::new("the interpreter cannot run unstructured control flow")),
        };
        *waiting.ok_or_else(|| Error::new("this jump is outside any loop"))? |= leaving;
        Ok(())
    }

    fn call(&mut self, id: InstrId, name: Symbol, workgroup: &mut Workgroup) -> Result<()> {
        let shader = self.shader;
        let callee = self.prepared.callees.of(shader, id, name).map_err(Error::new)?;
        let arguments = shader.srcs(id).iter().map(|src| self.read(src)).collect::<Result<_>>()?;
        self.forget_locals(callee, workgroup);
        self.stack.push(Frame::Caller(shader[id].block));
        self.enter(&shader[callee], arguments)
    }

    pub(super) fn parameter(&self, index: u64) -> Result<Lanes> {
        let arguments = self.stack.iter().rev().find_map(|frame| match frame {
            Frame::Function { arguments, .. } => Some(arguments),
            _ => None,
        });
        let argument = arguments.and_then(|arguments| arguments.get(index as usize)).cloned();
        argument.ok_or_else(|| Error::new(format!("the function was not given parameter {index}")))
    }
}

fn blame(instr: InstrId, error: Error) -> Error {
    Error { instr: Some(instr), ..error }
}
