//! Structured control flow as blocks of both graphs, with the `exec` masks that divergence needs.
//!
//! The blocks of a divergent `if` or loop are laid out as ACO lays them out.

mod edges;
mod interlock;
mod lanes;
mod phis;
mod repair;
mod waterfall;

use amd_isa::Op;
use ir_syntax::ir::Stage;
use nir::{BlockRef, Node, Operation, Origin, first_block};

use super::Selector;
use super::values::Part;
use crate::mir::{BlockIndex, File, Opcode, Operand, Test};
use edges::{Edge, Variable};

pub(super) use repair::repair_dominance;

#[derive(Default)]
pub(super) struct Flow {
    /// The current value of each scalar variable; see [`Variable`].
    variables: Vec<(Operand, crate::mir::Class)>,
    /// The logical block that lanes come from, unless all of them have jumped away.
    logical_tail: Option<BlockIndex>,
    /// Whether the wave can get here.
    reachable: bool,
    loops: Vec<LoopFrame>,
    /// The divergent `if`s around this point, within the innermost loop.
    divergent_ifs: u32,
    /// The constructs around this point that leave some lanes out.
    divergent_depth: u32,
    /// The `if`s and loops around this point.
    depth: u32,
    /// Branches past the rest of the current list, for when no lane is left to run it.
    skips: Vec<Edge>,
    /// Those that pass the end of an ordered section.
    skips_of_section: Vec<Edge>,
    /// Counts the divergent jumps of the innermost loop, to tell whether lanes left a construct.
    jumps: u32,
    lanes: lanes::Lanes,
    phis: phis::Phis,
}

struct LoopFrame {
    header: BlockRef,
    exit: BlockRef,
    divergent_break: bool,
    divergent_continue: bool,
    /// Lanes can end inside it.
    kills: bool,
    /// The lanes that have not left the loop.
    looping: Variable,
    /// Those of them that have not gone on to the next iteration.
    running: Variable,
    breaks: Arrivals,
    continues: Arrivals,
}

/// The ways into a block.
#[derive(Default)]
struct Arrivals {
    logical: Vec<BlockIndex>,
    linear: Vec<Edge>,
}

/// Where lanes go when they reach the end of a list.
#[derive(Clone, Copy)]
struct Successor {
    block: BlockRef,
    masks: Masks,
}

/// How the lane masks among a block's phis get their values.
#[derive(Clone, Copy, PartialEq)]
enum Masks {
    /// All lanes arrive at once.
    Assigned,
    /// Other lanes arrive at another time.
    Blended,
    /// Likewise, but behind the branch around the list, so that the path without lanes needs no
    /// code of its own.
    BlendedLater,
}

impl Successor {
    fn of_jump(block: BlockRef, is_divergent: bool) -> Successor {
        Successor { block, masks: if is_divergent { Masks::Blended } else { Masks::Assigned } }
    }
}

impl Selector<'_> {
    pub(super) fn shader(&mut self) {
        self.open(Vec::new(), Some(&[]));
        self.pseudo(Opcode::Start, &[], &[]);
        self.start_lanes();
        self.nodes(&self.nir.body, None);
        if self.flow.reachable {
            self.finish_outputs();
            self.origin = Origin::NONE;
            self.leave_shader();
        }
        self.origin = Origin::NONE;
        let mut dead_ends = std::mem::take(&mut self.flow.skips);
        // The fragments behind would wait for ever.
        let unreported = std::mem::take(&mut self.flow.skips_of_section);
        if !unreported.is_empty() {
            self.open(unreported, None);
            self.report_section_done();
            dead_ends.extend(self.leave());
        }
        if !dead_ends.is_empty() {
            self.open(dead_ends, None);
            if self.nir.stage == Stage::Fragment {
                self.null_export();
            }
            self.effect(Op::s_endpgm, &[]);
        }
        self.complete_phis();
    }

    pub(super) fn is_at_top_level(&self) -> bool {
        self.flow.depth == 0
    }

    /// Whether every lane that was active at the start, and has not ended, is active here.
    fn has_all_lanes(&self) -> bool {
        self.flow.divergent_depth == 0
    }

    fn nested_list(&mut self, list: &[Node], successor: Successor) {
        let outer_skips = std::mem::take(&mut self.flow.skips);
        self.nodes(list, Some(successor));
        let mut skips = std::mem::replace(&mut self.flow.skips, outer_skips);
        if !skips.is_empty() {
            skips.extend(self.leave());
            self.open(skips, None);
        }
    }

    fn nodes(&mut self, list: &[Node], successor: Option<Successor>) {
        for (position, node) in list.iter().enumerate() {
            if self.flow.logical_tail.is_none() {
                return;
            }
            let rest = &list[position + 1..];
            match node {
                Node::Block(block) => {
                    self.basic_block(*block, successor.filter(|_| rest.is_empty()))
                }
                Node::If(branch) => self.branch(branch, first_block(rest)),
                Node::Loop(repeat) => {
                    self.repeat(repeat, first_block(&list[position - 1..]), first_block(rest))
                }
            }
        }
    }

    fn basic_block(&mut self, block: BlockRef, successor: Option<Successor>) {
        let nir = self.nir;
        self.leave_quad_mode_at(block, 0);
        self.block().instrs.reserve(nir[block].instrs.len() * 5 / 4);
        for (position, &instr) in nir[block].instrs.iter().enumerate() {
            if position % 256 == 0 {
                (self.poll)();
            }
            let instr = &nir[instr];
            self.origin = instr.origin;
            match instr.op {
                Operation::Phi(_) => {}
                Operation::Break | Operation::Continue => {
                    return self.jump(block, instr.op == Operation::Break);
                }
                Operation::Halt => return self.halt(block),
                _ => self.instr(instr),
            }
            self.leave_quad_mode_at(block, position + 1);
        }
        if let Some(successor) = successor {
            self.feed_phis(block, successor);
        }
    }

    fn arrive(&mut self, arrivals: &mut Arrivals) {
        arrivals.logical.extend(self.flow.logical_tail.take());
        arrivals.linear.extend(self.leave());
    }

    fn branch(&mut self, branch: &nir::If, merge: BlockRef) {
        self.origin = branch.origin;
        let condition = self.part(branch.condition.into());
        let is_divergent = self.nir[branch.condition].divergent && condition.is_mask;
        let (variables, departures) = (self.flow.variables.len(), self.departures());
        self.declare_phis(merge);
        self.flow.depth += 1;
        let successor = Successor {
            block: merge,
            masks: if is_divergent { Masks::BlendedLater } else { Masks::Assigned },
        };
        let arrivals = match is_divergent {
            true => self.divergent_branch(branch, condition, successor),
            false => self.uniform_branch(branch, condition, successor),
        };
        self.flow.depth -= 1;
        self.origin = branch.origin;
        self.enter(arrivals, merge);
        self.flow.variables.truncate(variables);
        self.origin = branch.origin;
        let after = self.departures();
        let within_divergence = self.flow.divergent_ifs > 0
            || self.flow.loops.last().is_some_and(|frame| frame.divergent_continue || frame.kills);
        if after.1 != departures.1 || (after.0 != departures.0 && within_divergence) {
            self.skip_rest_if_empty();
        }
    }

    /// How often lanes have jumped away, and how often they have ended.
    fn departures(&self) -> (u32, u32) {
        (self.flow.jumps, self.flow.lanes.kills)
    }

    /// Opens the block after an `if` or a loop.
    fn enter(&mut self, arrivals: Arrivals, block: BlockRef) {
        if arrivals.linear.is_empty() {
            return;
        }
        let is_logical = !arrivals.logical.is_empty();
        self.open(arrivals.linear, is_logical.then_some(&arrivals.logical));
        if is_logical {
            self.define_phis(block);
        }
    }

    fn uniform_branch(
        &mut self,
        branch: &nir::If,
        condition: Part,
        successor: Successor,
    ) -> Arrivals {
        let flag = self.flag_of(condition);
        let head = [self.current()];
        let mut arrivals = Arrivals::default();
        for (edge, list) in self
            .fork(Test::SccClear, Some(flag))
            .into_iter()
            .zip([&branch.then_body, &branch.else_body])
        {
            self.open(vec![edge], Some(&head));
            self.nested_list(list, successor);
            self.origin = branch.origin;
            if self.flow.logical_tail.is_none() && self.flow.reachable {
                // The lanes have jumped away but the wave goes on, and must not run the code behind
                // the `if` for them.
                self.set_exec(self.lanes(0));
            }
            self.arrive(&mut arrivals);
        }
        arrivals
    }

    fn divergent_branch(
        &mut self,
        branch: &nir::If,
        condition: Part,
        successor: Successor,
    ) -> Arrivals {
        let (head, condition, before) = ([self.current()], condition.operand, self.departures());
        self.seed_phis(nir::last_block(&branch.else_body), successor.block);
        self.open_scalar_block();
        let save = self.by_wave(Op::s_and_saveexec_b32, Op::s_and_saveexec_b64);
        let saved = self.op(save, &[condition, self.exec()]);
        self.flow.divergent_ifs += 1;
        self.flow.divergent_depth += 1;
        let mut logical = Vec::new();
        let can_be_empty = !self.is_always_taken(branch);
        logical.extend(self.side(&branch.then_body, &head, successor, branch.origin, can_be_empty));
        let done = if self.departures() == before { self.exec() } else { condition };
        self.emit(self.by_wave(Op::s_andn2_b32, Op::s_andn2_b64), &[self.exec()], &[saved, done]);
        logical.extend(self.side(&branch.else_body, &head, successor, branch.origin, true));
        self.flow.divergent_ifs -= 1;
        self.flow.divergent_depth -= 1;
        self.origin = branch.origin;
        let after = self.departures();
        let lanes = match self.flow.loops.last().map(|frame| frame.running) {
            Some(running) if after.0 != before.0 && self.flow.divergent_ifs == 0 => {
                self.variable(running)
            }
            Some(running) if after.0 != before.0 => self.mask_and(saved, self.variable(running)),
            _ => saved,
        };
        let may_be_stale =
            after != before && self.flow.loops.last().is_some_and(|frame| frame.kills);
        self.restore_exec(lanes, after.1 != before.1 || may_be_stale);
        Arrivals { logical, linear: self.leave().into_iter().collect() }
    }

    fn is_always_taken(&self, branch: &nir::If) -> bool {
        // An `if` that lowering added may answer for the same line, but has another condition.
        let marked = branch
            .origin
            .instr()
            .filter(|line| self.shader.always_taken.binary_search(line).is_ok());
        marked.is_some_and(|line| {
            self.shader.srcs(line)[0].value() == self.nir[branch.condition].source
        })
    }

    /// One side of a divergent `if`, with a branch around it where it can be without lanes. Returns
    /// the block that its lanes end in.
    fn side(
        &mut self,
        list: &[Node],
        head: &[BlockIndex],
        successor: Successor,
        origin: Origin,
        can_be_empty: bool,
    ) -> Option<BlockIndex> {
        let mut edges = if can_be_empty {
            self.fork(Test::ExecEmpty, None).into()
        } else {
            Vec::from_iter(self.leave())
        };
        let skip = edges.split_off(1);
        self.open(edges, Some(head));
        self.nested_list(list, successor);
        self.origin = origin;
        let tail = self.flow.logical_tail.take();
        let edges = self.leave().into_iter().chain(skip).collect();
        self.open(edges, None);
        if tail.is_some() {
            self.feed_masks(nir::last_block(list), successor.block, true);
            self.origin = origin;
        }
        tail
    }

    fn repeat(&mut self, repeat: &nir::Loop, before: BlockRef, exit: BlockRef) {
        let header = first_block(&repeat.body);
        let (variables, kills) = (self.flow.variables.len(), self.ends_lanes(&repeat.body));
        self.declare_phis(exit);
        let first_carried =
            if repeat.divergent_break { variables } else { self.flow.variables.len() };
        self.declare_phis(header);
        self.feed_phis(before, Successor::of_jump(header, false));
        self.origin = repeat.origin;
        let entering = self.copy(File::Sgpr, self.exec());
        let looping = self.declare(entering);
        let running = if repeat.divergent_continue { self.declare(entering) } else { looping };
        let mut carried: Vec<Variable> =
            (first_carried..self.flow.variables.len()).map(Variable).collect();
        carried.extend(self.flow.lanes.variables().into_iter().filter(|_| kills));

        let (breaks, continues) = Default::default();
        let (divergent_break, divergent_continue) =
            (repeat.divergent_break, repeat.divergent_continue);
        self.flow.loops.push(LoopFrame {
            header,
            exit,
            divergent_break,
            divergent_continue,
            kills,
            looping,
            running,
            breaks,
            continues,
        });
        let outer =
            (std::mem::take(&mut self.flow.divergent_ifs), std::mem::take(&mut self.flow.jumps));
        self.flow.depth += 1;
        let diverges = u32::from(divergent_break || divergent_continue || kills);
        self.flow.divergent_depth += diverges;
        let first = self.open_header(&carried);
        self.define_phis(header);
        self.nested_list(&repeat.body, Successor::of_jump(header, divergent_continue));
        self.origin = repeat.origin;
        let breaks = self.latch(first, &carried);
        let lanes_left = self.flow.jumps > 0 || kills;
        self.flow.divergent_depth -= diverges;
        self.flow.depth -= 1;
        (self.flow.divergent_ifs, self.flow.jumps) = outer;

        let mut arrivals = breaks;
        if lanes_left && !arrivals.linear.is_empty() {
            self.open(std::mem::take(&mut arrivals.linear), None);
            self.restore_exec(entering, kills);
            arrivals.linear.extend(self.leave());
        }
        self.enter(arrivals, exit);
        self.flow.variables.truncate(variables);
        self.origin = repeat.origin;
        if kills {
            self.skip_rest_if_empty();
        }
    }

    /// Closes the innermost loop with the one block that goes back to its header. Returns the ways
    /// out of it.
    fn latch(&mut self, header: BlockIndex, carried: &[Variable]) -> Arrivals {
        let mut continues = std::mem::take(&mut self.frame().continues);
        self.arrive(&mut continues);
        let mut back = None;
        if !continues.linear.is_empty() {
            self.open(continues.linear, None);
            let &mut LoopFrame { looping, running, divergent_continue, kills, .. } = self.frame();
            if divergent_continue || kills {
                self.restore_exec(self.variable(looping), kills);
                self.assign(running, self.variable(looping));
            }
            if kills {
                let [done, again] = self.fork(Test::ExecNotEmpty, None);
                self.frame().breaks.linear.push(done);
                self.open(vec![again], None);
            }
            back = self.leave();
        }
        self.close_header(header, carried, back, &continues.logical);
        self.flow.loops.pop().expect("a loop is open").breaks
    }

    fn frame(&mut self) -> &mut LoopFrame {
        self.flow.loops.last_mut().expect("a jump is in a loop")
    }

    fn jump(&mut self, block: BlockRef, is_break: bool) {
        let origin = self.origin;
        let &mut LoopFrame {
            header,
            exit,
            divergent_break,
            divergent_continue,
            looping,
            running,
            ..
        } = self.frame();
        let is_divergent = self.flow.divergent_ifs > 0 || (is_break && divergent_continue);
        let (target, merges) =
            if is_break { (exit, divergent_break) } else { (header, divergent_continue) };
        self.feed_phis(block, Successor::of_jump(target, merges));
        self.origin = origin;
        let tail = self.flow.logical_tail.take();
        let edge = if is_divergent {
            Some(self.drop_out(looping, running, is_break))
        } else {
            self.leave()
        };
        let frame = self.frame();
        let arrivals = if is_break { &mut frame.breaks } else { &mut frame.continues };
        arrivals.logical.extend(tail);
        arrivals.linear.extend(edge);
    }

    /// Takes the active lanes out of the iteration or the loop. Returns the edge for when they were
    /// the last.
    fn drop_out(&mut self, looping: Variable, running: Variable, is_break: bool) -> Edge {
        self.flow.jumps += 1;
        let mut remove = |variable: Variable| {
            let (rest, any_left) = self.mask_without(self.variable(variable), self.exec());
            self.assign(variable, rest);
            any_left
        };
        let mut any_left = remove(running);
        if is_break && looping != running {
            any_left = remove(looping);
        }
        let [go_on, last] = self.fork(Test::SccClear, Some(any_left));
        self.open(vec![go_on], None);
        last
    }

    /// Makes the wave jump past the rest of the current list when it has no active lane.
    fn skip_rest_if_empty(&mut self) {
        let Some(tail) = self.flow.logical_tail else { return };
        let [go_on, skip] = self.fork(Test::ExecEmpty, None);
        self.flow.skips.push(skip);
        self.open(vec![go_on], Some(&[tail]));
    }
}
