//! Orders each block into clauses and groups, longest chain first, and so gives every temporary its
//! channel.

mod bundle;
mod graph;
mod ports;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use nir::{Error, Origin};

use self::bundle::Bundle;
use super::Class;
use super::isa::{Field, Op};
use super::mir::{Alu, Flow, Order, Placing, Program, Source, Storage, Task, Temp, Transfer, Work};

pub(super) use bundle::{Locks, Slot};

/// In slots, of which a pair of literals takes one.
const CLAUSE_SIZE: usize = 128;
const LARGEST_GROUP: usize = 7;
/// Enough for any run of attached tasks, and the group that it starts in.
const ATTACHED_RESERVE: usize = 28;
/// How many ready operations are tried for a group.
const CANDIDATES: usize = 24;

#[derive(Debug, Default)]
pub(super) struct AluClause {
    pub groups: Vec<Vec<Slot>>,
    pub locks: Locks,
    size: usize,
}

#[derive(Debug)]
pub(super) enum Clause {
    Alu(AluClause),
    Fetch(Op, Vec<(Transfer, Origin)>),
    Control(Box<Transfer>, Origin),
    Flow(Flow, Origin),
}

pub(super) struct Scheduled {
    pub clauses: Vec<Clause>,
    pub storage: Storage,
}

/// No task is started while one that is `window` or more before it waits, which bounds what is
/// live.
pub(super) fn schedule(
    program: &Program,
    class: Class,
    window: usize,
    poll: &dyn Fn(),
) -> Result<Scheduled, Error> {
    let mut scheduler = Scheduler {
        class,
        clauses: Vec::new(),
        open: AluClause::default(),
        storage: program.storage.clone(),
        unread: program.read_counts(),
        is_live: vec![false; program.storage.temps.len()],
        crowding: [0; 4],
    };
    let inputs = program.storage.vectors.iter().filter(|vector| vector.input.is_some());
    inputs.flat_map(|vector| &vector.members).for_each(|&temp| scheduler.note_write(temp));
    for block in &program.blocks {
        let mut queue = Queue::new(&block.tasks, window);
        while queue.oldest < block.tasks.len() {
            poll();
            scheduler.step(&mut queue)?;
        }
        scheduler.end_clause();
        scheduler.clauses.extend(block.then.map(|(flow, origin)| Clause::Flow(flow, origin)));
    }
    Ok(Scheduled { clauses: scheduler.clauses, storage: scheduler.storage })
}

type Ready = BTreeSet<(Reverse<u32>, usize)>;

/// The tasks of a block that are still to be placed.
struct Queue<'a> {
    tasks: &'a [Task],
    nodes: Vec<graph::Node>,
    is_done: Vec<bool>,
    oldest: usize,
    window: usize,
    /// Those before this one have been in the window.
    admitted: usize,
    alu: Ready,
    fetches: Ready,
    /// These keep their order, so only one is ready at a time.
    control: Option<usize>,
    attached: Option<usize>,
}

impl<'a> Queue<'a> {
    fn new(tasks: &'a [Task], window: usize) -> Self {
        let mut queue = Queue {
            tasks,
            nodes: graph::build(tasks),
            is_done: vec![false; tasks.len()],
            oldest: 0,
            window,
            admitted: 0,
            alu: Ready::new(),
            fetches: Ready::new(),
            control: None,
            attached: None,
        };
        queue.slide();
        queue
    }

    fn key(&self, index: usize) -> (Reverse<u32>, usize) {
        (Reverse(self.nodes[index].height), index)
    }

    fn offer(&mut self, index: usize) {
        match self.tasks[index].work {
            _ if self.nodes[index].waits > 0 || self.is_done[index] => {}
            _ if self.tasks[index].order == Order::Attached => self.attached = Some(index),
            _ if index >= self.admitted => {}
            Work::Alu(_) => _ = self.alu.insert(self.key(index)),
            Work::Fetch(..) => _ = self.fetches.insert(self.key(index)),
            Work::Control(_) => self.control = Some(index),
        }
    }

    fn slide(&mut self) {
        while self.is_done.get(self.oldest) == Some(&true) {
            self.oldest += 1;
        }
        while self.admitted < self.tasks.len().min(self.oldest + self.window) {
            self.admitted += 1;
            self.offer(self.admitted - 1);
        }
    }

    fn take(&mut self, index: usize) {
        let key = self.key(index);
        self.alu.remove(&key);
        self.fetches.remove(&key);
        self.attached.take_if(|attached| *attached == index);
        self.is_done[index] = true;
        self.release(index, true);
        self.slide();
    }

    /// Frees the followers that may share the task's group, or else the others.
    fn release(&mut self, index: usize, sharing: bool) {
        for nth in 0..self.nodes[index].followers.len() {
            let (follower, shares) = self.nodes[index].followers[nth];
            if shares == sharing {
                self.nodes[follower].waits -= 1;
                self.offer(follower);
            }
        }
    }
}

struct Scheduler {
    class: Class,
    clauses: Vec<Clause>,
    open: AluClause,
    storage: Storage,
    unread: Vec<u32>,
    is_live: Vec<bool>,
    /// An estimate of the live temporaries in each channel.
    crowding: [u32; 4],
}

impl Scheduler {
    fn step(&mut self, queue: &mut Queue) -> Result<(), Error> {
        let height = |ready: &Ready| ready.first().map(|(height, _)| height.0);
        let taken = if queue.attached.is_none() && height(&queue.fetches) > height(&queue.alu) {
            self.fetch_clause(queue)
        } else if queue.attached.is_some() || !queue.alu.is_empty() {
            self.group(queue)?
        } else {
            let index = queue
                .control
                .take()
                .ok_or_else(|| Error::new("internal error: scheduling is stuck"))?;
            if let Task { work: Work::Control(transfer), origin, .. } = &queue.tasks[index] {
                self.end_clause();
                self.clauses.push(Clause::Control(transfer.clone(), *origin));
            }
            queue.take(index);
            vec![index]
        };
        for index in taken {
            queue.tasks[index].reads().into_iter().for_each(|temp| self.note_read(temp));
            queue.tasks[index].writes().into_iter().for_each(|temp| self.note_write(temp));
            queue.release(index, false);
        }
        Ok(())
    }

    fn note_read(&mut self, temp: Temp) {
        self.unread[temp.0] -= 1;
        if self.unread[temp.0] == 0 && std::mem::take(&mut self.is_live[temp.0]) {
            self.crowding[self.storage.channel(temp)] -= 1;
        }
    }

    fn note_write(&mut self, temp: Temp) {
        if self.unread[temp.0] > 0 && !std::mem::replace(&mut self.is_live[temp.0], true) {
            self.crowding[self.storage.channel(temp)] += 1;
        }
    }

    fn preference(&self) -> [usize; 4] {
        let mut channels = [0, 1, 2, 3];
        channels.sort_by_key(|&channel| self.crowding[channel]);
        channels
    }

    fn end_clause(&mut self) {
        if !self.open.groups.is_empty() {
            self.clauses.push(Clause::Alu(std::mem::take(&mut self.open)));
        }
    }

    fn fetch_clause(&mut self, queue: &mut Queue) -> Vec<usize> {
        self.end_clause();
        let (mut kind, mut fetches, mut taken) = (None, Vec::new(), Vec::new());
        for index in queue.fetches.iter().map(|ready| ready.1).take(CANDIDATES).collect::<Vec<_>>()
        {
            let task = &queue.tasks[index];
            let Work::Fetch(op, run) = &task.work else { continue };
            let own = (*op, run[0].instr[Field::ValidPixels]);
            if *kind.get_or_insert(own) != own
                || fetches.len() + run.len() > self.class.fetches_per_clause()
            {
                continue;
            }
            for temp in task.writes() {
                let open = self.storage.open_channels(temp);
                self.storage.temps[temp.0].channel =
                    self.preference().into_iter().find(|channel| open >> channel & 1 != 0);
                self.note_write(temp);
            }
            fetches.extend(run.iter().map(|fetch| (fetch.clone(), task.origin)));
            queue.take(index);
            taken.push(index);
        }
        self.clauses.extend(kind.map(|(op, _)| Clause::Fetch(op, fetches)));
        taken
    }

    fn bundle(&self) -> Bundle {
        Bundle::new(self.class, self.open.locks.clone(), self.preference())
    }

    /// Reads from `PV` and `PS` what the group before has computed.
    fn forwarded(&self, alu: &Alu) -> Alu {
        let mut alu = alu.clone();
        let Some(previous) = self.open.groups.last().filter(|_| !alu.op.is_double()) else {
            return alu;
        };
        for operand in alu.lanes.iter_mut().flat_map(|lane| &mut lane.srcs) {
            let Some(temp) = operand.temp() else { continue };
            if let Some(writer) = previous
                .iter()
                .find(|slot| slot.alu.lanes[0].dest == Some(temp) && !slot.alu.op.is_double())
            {
                // A reduction leaves its result in `PV.x`.
                operand.source =
                    Source::Previous(if writer.alu.op == Op::DOT4_IEEE { 0 } else { writer.slot });
            }
        }
        alu
    }

    /// Fills one group. If nothing fits, it ends the clause instead.
    fn group(&mut self, queue: &mut Queue) -> Result<Vec<usize>, Error> {
        let (mut bundle, mut taken) = (self.bundle(), Vec::new());
        let is_cramped = self.open.size + ATTACHED_RESERVE > CLAUSE_SIZE;
        let mut refused = Vec::new();
        let is_held = queue.attached.is_some();
        let is_full = self.open.size + LARGEST_GROUP > CLAUSE_SIZE;
        while bundle.room() > 0 && refused.len() < CANDIDATES {
            let is_open = !(is_full || is_held && is_cramped);
            let untried = || {
                queue
                    .alu
                    .iter()
                    .map(|ready| ready.1)
                    .find(|index| is_open && !refused.contains(index))
            };
            let attached = queue.attached.filter(|index| !refused.contains(index));
            let Some(index) = attached.or_else(untried) else { break };
            let task = &queue.tasks[index];
            let has_room =
                !(is_cramped && task.order == Order::Kept && queue.nodes[index].holds_clause);
            let alu = task.alu().filter(|alu| has_room && alu.lanes.len() <= bundle.room());
            if alu.is_some_and(|alu| bundle.add(self.forwarded(alu), task.origin, &self.storage)) {
                queue.take(index);
                taken.push(index);
            } else if task.order == Order::Attached && bundle.is_empty() {
                return Err(Error::at(
                    task.origin,
                    "internal error: an instruction does not fit its clause",
                ));
            } else {
                refused.push(index);
            }
        }
        match refused.first() {
            _ if !bundle.is_empty() => self.close(bundle),
            Some(&index) if self.open.groups.is_empty() => {
                self.untangle(&queue.tasks[index])?;
                queue.take(index);
                taken.push(index);
            }
            _ => self.end_clause(),
        }
        // A kill takes effect when its clause ends.
        if taken.iter().any(|&index| queue.tasks[index].alu().is_some_and(|alu| alu.op.is_kill())) {
            self.end_clause();
        }
        Ok(taken)
    }

    fn close(&mut self, bundle: Bundle) {
        let literals = bundle.supplies.literals.len().div_ceil(2);
        self.open.locks = bundle.supplies.locks.clone();
        let group = bundle.close(&mut self.storage);
        self.open.size += group.len() + literals;
        self.open.groups.push(group);
    }

    /// Places an operation whose own lanes compete for ports, by copying operands to the channels
    /// of their lanes.
    fn untangle(&mut self, task: &Task) -> Result<(), Error> {
        let failure = || Error::at(task.origin, "internal error: an instruction fits no group");
        let mut alu = task.alu().ok_or_else(failure)?.clone();
        let mut places = (0..3).flat_map(|nth| (0..4).map(move |lane| (lane, nth)));
        while !self.place_alone(&alu, task.origin) {
            let is_astray = |&(lane, nth): &(usize, usize)| {
                let operand = alu.lanes.get(lane).and_then(|lane| lane.srcs.get(nth)?.temp());
                operand.is_some_and(|temp| self.storage.channel(temp) != lane)
            };
            let (lane, nth) = places.find(is_astray).ok_or_else(failure)?;
            let copy = self.storage.temp(Some(lane));
            let source =
                std::mem::replace(&mut alu.lanes[lane].srcs[nth].source, Source::Temp(copy));
            self.place_alone(
                &Alu::single(Op::MOV, Placing::Single, Some(copy), &[source.into()]),
                task.origin,
            );
        }
        Ok(())
    }

    fn place_alone(&mut self, alu: &Alu, origin: Origin) -> bool {
        let mut bundle = self.bundle();
        let fits = bundle.add(self.forwarded(alu), origin, &self.storage);
        if fits {
            self.close(bundle);
        }
        fits
    }
}
