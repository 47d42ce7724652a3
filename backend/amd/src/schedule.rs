//! Moves loads up within their blocks, so that their latency is hidden and like ones form clauses.
//!
//! A load takes along the few instructions that compute its address. It stops at the previous load
//! of its kind, at anything that it must not pass, or where the registers of the occupancy target
//! run out.
//!
//! The design follows ACO's `aco_scheduler.cpp`: a window for each kind of load, and a register
//! limit from a target number of waves. The sizes of the windows are our own.

use amd_isa::{Format, Reg, Unit};
use smallvec::SmallVec;

use super::budget;
use super::liveness::{Demand, Liveness, Usage};
use super::mir::{File, Instr, Opcode, Program, Storage, Temp};

/// The most instructions that a load takes along.
const MAX_COMPANIONS: usize = 12;
/// The longest run of loads that an address is computed ahead of.
const MAX_CLAUSE: usize = 16;

// The scheduler gives up waves for some VGPRs above the demand. These bounds are our own.
/// A smaller demand counts as this one.
const MIN_ASSUMED_VGPRS: i32 = 24;
const MAX_SPARE_VGPRS: i32 = 18;
/// No wave is given up to get more VGPRs than this.
const MAX_TRADED_VGPRS: i32 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Load {
    Scalar,
    Vector,
    Shared,
    Attribute,
}

impl Load {
    fn of(instr: &Instr) -> Option<Load> {
        match instr
            .op()
            .filter(|_| !instr.traits.effect && !instr.defs.is_empty() && !instr.uses_whole_wave())?
            .unit()
        {
            Unit::Smem => Some(Load::Scalar),
            Unit::Vmem | Unit::Flat => Some(Load::Vector),
            Unit::Lds => Some(Load::Shared),
            Unit::Interp if instr.op()?.family() == Format::Ldsdir => Some(Load::Attribute),
            _ => None,
        }
    }

    /// How many instructions it may pass: about its latency.
    fn reach(self) -> usize {
        match self {
            Load::Scalar => 48,
            Load::Vector => 128,
            Load::Shared | Load::Attribute => 16,
        }
    }
}

/// Returns whether anything moved, which makes `liveness` stale.
pub(crate) fn schedule(program: &mut Program, liveness: &Liveness, poll: &dyn Fn()) -> bool {
    let (budget, mut has_moved) = (target(program, liveness.peak), false);
    let mut last_users = vec![u32::MAX; program.classes.len()];
    for (block, sets) in program.blocks.iter_mut().zip(&liveness.blocks) {
        if !block.instrs.iter().any(|instr| Load::of(instr).is_some()) {
            continue;
        }
        for (instr, id) in block.instrs.iter().zip(0..) {
            for operand in &instr.operands {
                operand.temp().into_iter().for_each(|temp| {
                    last_users[temp.index()] = if operand.kill { id } else { u32::MAX }
                });
            }
        }
        let order = sets
            .usage
            .iter()
            .zip(0..)
            .map(|(&Usage { during, .. }, id)| Slot { id, during })
            .collect();
        let mut scheduler =
            Scheduler { instrs: &block.instrs, order, last_users: &mut last_users, budget };
        for position in 0..block.instrs.len() {
            if position % 256 == 0 {
                poll();
            }
            Load::of(&block.instrs[position])
                .into_iter()
                .for_each(|kind| scheduler.hoist(position, kind));
        }
        let order = scheduler.order;
        has_moved |= !order.is_sorted_by_key(|slot| slot.id);
        permute(&mut block.instrs, order.iter().map(|slot| slot.id as usize).collect());
    }
    has_moved
}

/// The registers that scheduling may fill. A few waves are worth less than loads that overlap.
fn target(program: &Program, demand: Demand) -> Demand {
    let (machine, waves) = (program.machine, budget::waves(program, demand));
    let with = |vgprs: i32| budget::waves(program, Demand { vgprs, ..demand });
    let spare = 3 * i32::from(machine.vgpr_granule()) / if machine.wave == 32 { 2 } else { 1 };
    let wanted = demand.vgprs.max(MIN_ASSUMED_VGPRS) + spare.min(MAX_SPARE_VGPRS);
    let fewer = with(wanted).max(with(MAX_TRADED_VGPRS));
    let target = budget::for_waves(program, waves.min(fewer));
    let limit = super::spill::limit(program);
    // The rest is for the holes that vectors leave between them.
    let vgprs = target.vgprs.min(limit.vgprs);
    Demand { sgprs: target.sgprs.min(limit.sgprs) - 4, vgprs: vgprs - 2 - vgprs / 32 }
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

#[derive(Clone, Copy)]
struct Slot {
    /// The instruction's first position in the block.
    id: u32,
    /// An estimate, which errs on the high side.
    during: Demand,
}

struct Scheduler<'a> {
    instrs: &'a [Instr],
    order: Vec<Slot>,
    /// By temporary: the instruction at which it dies.
    last_users: &'a mut [u32],
    budget: Demand,
}

/// A load and the instructions that go up with it.
#[derive(Clone, Default)]
struct Group {
    /// The last first.
    members: SmallVec<[Slot; MAX_COMPANIONS + 1]>,
    reads: SmallVec<[Temp; 16]>,
    /// The temporaries that die in it.
    ends: SmallVec<[Temp; 16]>,
    /// How many more registers are live behind it than before it.
    growth: Demand,
    writes_scc: bool,
    /// Not all its members are scalar instructions that ignore `exec`.
    sees_exec: bool,
}

impl Group {
    fn add(&mut self, slot: Slot, instr: &Instr, last_users: &[u32]) {
        self.members.push(slot);
        self.sees_exec |= instr.defs.iter().any(|def| def.is_vgpr())
            || instr.operands.iter().any(|operand| operand.is_exec())
            || instr.op().is_some_and(|op| op.reads_exec());
        self.growth = instr
            .defs
            .iter()
            .filter(|def| !def.kill)
            .filter_map(|def| def.temp())
            .fold(self.growth, |sum, temp| sum + temp.into());
        self.writes_scc |= instr.defs.iter().any(|def| def.reg == Some(Reg::SCC));
        for temp in instr.used_temps() {
            self.reads.push(temp);
            if last_users[temp.index()] == slot.id && !self.ends.contains(&temp) {
                self.ends.push(temp);
                self.growth -= temp.into();
            }
        }
    }

    fn depends_on(&self, instr: &Instr) -> bool {
        instr.defined_temps().any(|temp| self.reads.contains(&temp))
    }

    /// What the growth is if `instr` comes to be behind the group, where it keeps its operands
    /// alive.
    fn growth_above(&self, instr: &Instr) -> Demand {
        self.ends
            .iter()
            .filter(|&&temp| instr.used_temps().any(|used| used == temp))
            .fold(self.growth, |sum, &temp| sum + temp.into())
    }
}

/// A group on its way up.
#[derive(Clone, Default)]
struct Climb {
    group: Group,
    /// What is now behind it, the last first.
    passed: Vec<Slot>,
    /// Temporaries that died in the group, and the instruction behind it that now uses them last.
    kept_alive: SmallVec<[(Temp, u32); 4]>,
    /// The position that it has reached.
    top: usize,
}

impl Climb {
    /// Returns whether the registers allow it.
    fn pass(&mut self, slot: Slot, instr: &Instr, budget: Demand) -> bool {
        let growth = self.group.growth_above(instr);
        if [File::Sgpr, File::Vgpr]
            .into_iter()
            .any(|file| growth[file] > 0 && slot.during[file] + growth[file] > budget[file])
        {
            return false;
        }
        for temp in instr.used_temps() {
            if let Some(index) = self.group.ends.iter().position(|&end| end == temp) {
                self.kept_alive.push((self.group.ends.swap_remove(index), slot.id));
            }
        }
        self.group.growth = growth;
        self.passed.push(Slot { during: slot.during + growth, ..slot });
        true
    }
}

impl<'a> Scheduler<'a> {
    fn hoist(&mut self, position: usize, kind: Load) {
        let load = &self.instrs[position];
        let Climb { group, passed, kept_alive, top } = self.climb(position, kind);
        for (temp, user) in kept_alive {
            self.last_users[temp.index()] = user;
        }
        let clause = self.clause_above(top, kind, &group, load);
        let during = self.order[top].during.max(self.order[top].during + group.growth);
        let moved = |slot: &Slot| Slot { during, ..*slot };
        let mut new: Vec<Slot> = group.members[1..].iter().rev().map(moved).collect();
        new.extend(self.order[top - clause..top].iter().map(moved));
        new.extend(group.members[..1].iter().map(moved).chain(passed.into_iter().rev()));
        self.order[top - clause..=position].copy_from_slice(&new);
    }

    /// Finds how far the load at `position` goes.
    fn climb(&self, position: usize, kind: Load) -> Climb {
        let load = &self.instrs[position];
        let mut climb = Climb { top: position, ..Climb::default() };
        climb.group.add(self.order[position], load, self.last_users);
        let (start, mut behind_like) = (climb.clone(), None);
        while climb.top > 0 && climb.passed.len() < kind.reach() {
            let (slot, instr) = self.at(climb.top - 1);
            if Load::of(instr) == Some(kind) {
                // Scalar loads return in any order, so one may pass others to join an earlier run.
                if kind != Load::Scalar {
                    return climb;
                }
                if climb.top == position || Load::of(self.at(climb.top).1) != Some(kind) {
                    behind_like = Some(climb.clone());
                }
            }
            if blocks(instr, load) || (instr.writes_exec() && climb.group.sees_exec) {
                break;
            }
            if climb.group.depends_on(instr) {
                if climb.group.members.len() > MAX_COMPANIONS || !can_accompany(instr) {
                    break;
                }
                climb.group.add(slot, instr, self.last_users);
            } else if self.splits_scc(&climb.group, climb.top - 1) {
                break;
            } else if !climb.pass(slot, instr, self.budget) {
                // Short of the last run, it does better to stay and start a new one.
                let is_near = (0..climb.top)
                    .rev()
                    .take(MAX_CLAUSE)
                    .any(|above| Load::of(self.at(above).1) == Some(kind));
                return behind_like.unwrap_or(if is_near { start } else { climb });
            }
            climb.top -= 1;
        }
        behind_like.unwrap_or(climb)
    }

    fn at(&self, position: usize) -> (Slot, &'a Instr) {
        (self.order[position], &self.instrs[self.order[position].id as usize])
    }

    /// Whether the group would overwrite `scc` on its way to the instruction at `position`, or be
    /// cut off from it.
    fn splits_scc(&self, group: &Group, position: usize) -> bool {
        let reads_scc =
            self.at(position).1.operands.iter().any(|operand| operand.reg == Some(Reg::SCC));
        let feeds_group = |position: usize| group.depends_on(self.at(position).1);
        reads_scc
            && group.writes_scc
            && (position == 0
                || feeds_group(position - 1)
                || !self.at(position - 1).1.defs.iter().any(|def| def.reg == Some(Reg::SCC)))
    }

    /// How many loads just above `top` the companions can pass, so that the load joins them.
    fn clause_above(&self, top: usize, kind: Load, group: &Group, load: &Instr) -> usize {
        let above = (0..top).rev().map(|position| self.at(position).1);
        let length = above
            .take(MAX_CLAUSE)
            .take_while(|instr| {
                Load::of(instr) == Some(kind)
                    && reads_near(instr, load)
                    && !blocks(instr, load)
                    && !group.depends_on(instr)
            })
            .count();
        if (self.order[top].during + group.growth).exceeds(self.budget) { 0 } else { length }
    }
}

/// Lookups in different images share no cache lines, so nothing is gained by issuing them together.
fn reads_near(earlier: &Instr, load: &Instr) -> bool {
    let image = |instr: &Instr| {
        instr.op().filter(|op| op.family() == Format::Mimg).map(|_| instr.operands[0].place)
    };
    image(earlier) == image(load)
}

/// Whether `load` has to stay behind `instr`, whatever their operands.
fn blocks(instr: &Instr, load: &Instr) -> bool {
    let storage = load.traits.storage;
    match instr.opcode {
        Opcode::Start | Opcode::Phi | Opcode::LinearPhi | Opcode::Opaque => true,
        Opcode::Fence(_) => storage != Storage::NONE,
        _ if instr.writes_exec() => Load::of(load) != Some(Load::Scalar),
        // A barrier or a wait names no memory, yet orders what other waves write.
        _ if instr.traits.effect && instr.traits.storage == Storage::NONE => {
            storage != Storage::NONE
        }
        _ => instr.traits.effect && instr.traits.storage.overlaps(storage),
    }
}

fn can_accompany(instr: &Instr) -> bool {
    let is_alu = match instr.opcode {
        Opcode::Machine(op) => matches!(op.unit(), Unit::Salu | Unit::Valu | Unit::Interp),
        opcode => matches!(
            opcode,
            Opcode::Copy | Opcode::Vector | Opcode::Split | Opcode::ConstantAddress
        ),
    };
    is_alu && !instr.is_needed() && !instr.uses_whole_wave()
}
