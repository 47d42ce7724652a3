//! Puts other work between each load and its first use, and like accesses into clauses.
//!
//! The method is that of Shi and Guo, "A Novel Lightweight Instruction Scheduling Algorithm for
//! Just-In-Time Compiler", which ACO uses too: independent instructions sink below the load, and
//! others rise above its first use. The registers that this fills decide a shader's occupancy, so
//! the target and the distances are the driver's.

mod crossing;
mod footprint;
mod rules;
mod target;

use ir_syntax::ir::Shader;
use nir::Origin;

use super::liveness::Liveness;
use super::mir::{Instr, Opcode, Program};
use crossing::{Crossing, Direction, Obstacle, Order};
use rules::{Access, Step};
use target::Target;

/// The instructions that hide a scalar load's latency on a SIMD that has no other wave to run.
const SCALAR_LATENCY: usize = 10;

/// Returns whether anything moved, which makes `liveness` stale.
pub(crate) fn schedule(
    shader: &Shader,
    program: &mut Program,
    liveness: &Liveness,
    poll: &dyn Fn(),
) -> bool {
    let target = Target::new(program, liveness.peak, shader.dialect.at_most);
    let marker = Instr::new(Opcode::Copy, &[], &[], Origin::NONE);
    let (marker, mut has_moved) = (program.has_markers.then_some(&marker), false);
    let mut temps = crossing::Temps::new(program.classes.len());
    for (block, sets) in program.blocks.iter_mut().zip(&liveness.blocks) {
        if !block.instrs.iter().any(|instr| target.schedules(instr).is_some()) {
            continue;
        }
        let order = Order::new(&block.instrs, &sets.usage, marker, &mut temps, target.registers);
        let mut scheduler = Scheduler { order, target, shadow: None, last_store: None };
        for position in 0..scheduler.order.len() {
            if position % 64 == 0 {
                poll();
            }
            scheduler.visit(position);
        }
        let sources = scheduler.order.into_positions();
        has_moved |= !sources.is_sorted();
        permute(&mut block.instrs, sources);
    }
    has_moved
}

/// Puts the item at `sources[i]` at `i`.
fn permute<T>(items: &mut [T], mut sources: Vec<usize>) {
    for start in 0..items.len() {
        let mut position = start;
        while sources[position] != start && sources[position] != position {
            let source = std::mem::replace(&mut sources[position], position);
            items.swap(position, source);
            position = source;
        }
        sources[position] = position;
    }
}

/// The stretch in which the last scalar load is on its way.
#[derive(Clone, Copy)]
struct Shadow {
    first_use: usize,
    /// How many of its instructions later loads may take for themselves.
    spare: usize,
}

struct Scheduler<'a> {
    order: Order<'a>,
    target: Target,
    shadow: Option<Shadow>,
    last_store: Option<usize>,
}

impl Scheduler<'_> {
    fn visit(&mut self, position: usize) {
        let Some(access) = self.target.schedules(self.order.instr(position)) else { return };
        if access == Access::Store {
            let last = self.last_store.replace(position);
            let reach = self.target.reach(access).window;
            if let Some(last) = last.filter(|last| position - last <= reach) {
                self.join_clause(last, position);
            }
            return;
        }
        let (now_at, sunk) = self.sink_below(position, access);
        if access == Access::Position {
            return;
        }
        let (first_use, filled) = self.fill_behind(now_at, position + 1, access, sunk);
        if access == Access::Scalar {
            let spare = (filled + self.target.waves).saturating_sub(SCALAR_LATENCY);
            self.shadow = first_use.map(|first_use| Shadow { first_use, spare });
        }
    }

    /// Returns where the load is then, and how many instructions it has passed.
    fn sink_below(&mut self, position: usize, access: Access) -> (usize, usize) {
        let (load, reach) = (self.order.instr(position), self.target.reach(access));
        let mut spare = self.shadow.as_mut().filter(|it| position <= it.first_use);
        spare = spare.filter(|_| matches!(access, Access::Scalar | Access::Vector));
        let mut crossing = Crossing::new(&mut self.order, position, Direction::Down);
        crossing.shares_operands = access != Access::Scalar;
        let (mut sunk, mut is_full, mut partner) = (0, false, None);
        while let Some(instr) = crossing.next() {
            if sunk == reach.moves || crossing.span() >= reach.window {
                break;
            }
            if access == Access::Vector && rules::form_clause(instr, load) {
                partner = Some(crossing.stayers());
                break;
            }
            if spare.as_ref().is_some_and(|it| it.spare == 0) {
                break;
            }
            let is_far = crossing.stayers() >= 4 * self.target.waves;
            let obstacle = match access.above(load, instr, is_far) {
                Step::Stop => break,
                Step::Try if !is_full => crossing.pass().err(),
                _ => Some(crossing.conflict().unwrap_or(Obstacle::Order)),
            };
            match obstacle {
                None => {
                    sunk += 1;
                    spare.iter_mut().for_each(|it| it.spare -= 1);
                }
                Some(obstacle) if access.gives_up_above(obstacle, instr) => break,
                Some(obstacle) => {
                    is_full |= obstacle == Obstacle::Registers;
                    crossing.stay();
                }
            }
        }
        crossing.finish();
        let now_at = position - sunk;
        // Each instruction that the clause passes is one less to hide its own latency.
        if let Some(distance) = partner.filter(|&it| it < 2 * self.target.waves + sunk) {
            self.join_clause(now_at - distance, now_at);
        }
        (now_at, sunk)
    }

    /// Brings the whole clause that ends at `last` down to the access at `position`, if it can.
    fn join_clause(&mut self, last: usize, position: usize) {
        let access = self.order.instr(position);
        if last + 1 == position {
            return;
        }
        let mut crossing = Crossing::new(&mut self.order, position - 1, Direction::Down);
        (crossing.shares_operands, crossing.may_outlive) = (true, 1);
        for _ in last + 2..position {
            crossing.stay();
        }
        while crossing.next().is_some_and(|instr| rules::form_clause(instr, access)) {
            if crossing.pass().is_err() {
                return;
            }
        }
        crossing.finish();
    }

    /// Raises instructions above the first use of the load at `position`, which is not before
    /// `from`. Returns where that use is then, and how many instructions the load has behind it.
    fn fill_behind(
        &mut self,
        position: usize,
        from: usize,
        access: Access,
        mut filled: usize,
    ) -> (Option<usize>, usize) {
        let (load, reach) = (self.order.instr(position), self.target.reach(access));
        let end = self.order.len().min(from + reach.window);
        let mut first_use = from;
        loop {
            let instr = (first_use < end).then(|| self.order.instr(first_use));
            let Some(instr) = instr.filter(|it| filled < reach.moves && !access.ends_at(it)) else {
                return (None, filled);
            };
            if instr.used_temps().any(|used| load.defined_temps().any(|result| result == used)) {
                break;
            }
            filled += usize::from(!access.is_local());
            first_use += 1;
        }
        if access.leaves_work_to(self.order.instr(first_use)) {
            return (None, filled);
        }
        let on_their_way = (from..first_use).map(|position| self.order.instr(position));
        let awaited: Vec<_> = on_their_way.filter(|instr| access.waits_for(instr)).collect();
        let mut crossing = Crossing::new(&mut self.order, first_use, Direction::Up);
        crossing.shares_operands = access != Access::Scalar;
        awaited.into_iter().chain([load]).for_each(|load| crossing.hold_uses_of(load));
        while let Some(instr) = crossing.next() {
            if filled == reach.moves || first_use + crossing.span() >= end || access.ends_at(instr)
            {
                break;
            }
            match crossing.pass() {
                Ok(()) if access.waits_for(instr) => {
                    crossing.hold_uses_of(instr);
                    filled += 1;
                }
                Ok(()) => filled += 1,
                Err(obstacle) if access.gives_up_behind(obstacle, instr) => break,
                Err(_) => crossing.stay(),
            }
        }
        let raised = crossing.span() - crossing.stayers();
        crossing.finish();
        (Some(first_use + raised), filled)
    }
}
