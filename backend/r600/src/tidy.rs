//! Removes what selection made in vain, and the copies to phis that a result can go to at once.

use rustc_hash::FxHashMap;

use super::isa::Op;
use super::mir::{Block, Order, Program, Source, Storage, Task, Temp, Work};

pub(super) fn tidy(program: &mut Program) {
    let mut reads = program.read_counts();
    for block in program.blocks.iter_mut().rev() {
        block.tasks.reverse();
        block.tasks.retain(|task| {
            let is_needed =
                task.order != Order::Free || task.writes().iter().any(|temp| reads[temp.0] > 0);
            if !is_needed {
                task.reads().iter().for_each(|temp| reads[temp.0] -= 1);
            }
            is_needed
        });
        block.tasks.reverse();
    }
    let mut writes = vec![0; reads.len()];
    program
        .blocks
        .iter()
        .flat_map(|block| &block.tasks)
        .flat_map(Task::writes)
        .for_each(|temp| writes[temp.0] += 1);
    for block in &mut program.blocks {
        coalesce(block, &program.storage, &reads, &writes);
    }
}

#[derive(Clone, Copy, Default)]
struct Seen {
    written_at: Option<usize>,
    last_touched: usize,
    alu_reads: u32,
}

fn coalesce(block: &mut Block, storage: &Storage, reads: &[u32], writes: &[u32]) {
    let mut seen = FxHashMap::<Temp, Seen>::default();
    let mut renamed = FxHashMap::default();
    for (position, task) in block.tasks.iter().enumerate() {
        for temp in task.reads() {
            let entry = seen.entry(temp).or_default();
            (entry.last_touched, entry.alu_reads) =
                (position, entry.alu_reads + u32::from(task.alu().is_some()));
        }
        if let Some((to, from)) = copy(task) {
            let (source, info) = (seen[&from], storage.temps[from.0]);
            let is_local = writes[from.0] == 1 && source.alu_reads == reads[from.0];
            let is_unbound = info.channel.is_none() && info.vector.is_none();
            let old_value_ends = seen.get(&to).map_or(0, |target| target.last_touched);
            let can_take_over = |at: usize| old_value_ends <= at && block.tasks[at].alu().is_some();
            if is_local
                && is_unbound
                && writes[to.0] > 1
                && source.written_at.is_some_and(can_take_over)
            {
                renamed.entry(from).or_insert(to);
            }
        }
        for temp in task.writes() {
            let entry = seen.entry(temp).or_default();
            (entry.written_at, entry.last_touched) = (Some(position), position);
        }
    }
    let new_name = |temp: Temp| renamed.get(&temp).copied().unwrap_or(temp);
    block.tasks.retain_mut(|task| {
        if let Work::Alu(alu) = &mut task.work {
            for lane in &mut alu.lanes {
                lane.dest = lane.dest.map(new_name);
                for operand in &mut lane.srcs {
                    operand.source =
                        operand.temp().map_or(operand.source, |temp| Source::Temp(new_name(temp)));
                }
            }
        }
        copy(task).is_none_or(|(to, from)| to != from)
    });
}

fn copy(task: &Task) -> Option<(Temp, Temp)> {
    let lane = &task.alu().filter(|alu| alu.op == Op::MOV && !alu.clamp)?.lanes[0];
    Some((lane.dest?, lane.srcs[0].plain_temp()?))
}
