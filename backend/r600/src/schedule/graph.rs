//! What must come before what in a block.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::mir::{Order, Task, Temp, Work};

#[derive(Clone, Default)]
pub(super) struct Node {
    /// Each task that waits for this one, and whether it may share its group.
    pub followers: SmallVec<[(usize, bool); 4]>,
    pub waits: u32,
    /// The length of the longest chain of groups that starts here.
    pub height: u32,
    /// The next task in order is attached to this one.
    pub holds_clause: bool,
}

#[derive(Default)]
struct Accesses {
    writer: Option<usize>,
    readers: Vec<usize>,
}

/// Moves to and from arrays can share a group, unless the later would read what the earlier writes.
///
/// Two writes to one element cannot meet, as they need the same slot.
fn share_arrays(earlier: &Task, later: &Task) -> bool {
    earlier.alu().zip(later.alu()).is_some_and(|(earlier, later)| match later.element {
        Some(_) => earlier.element.is_some() || earlier.reads_array(),
        None => earlier.reads_array() && later.reads_array(),
    })
}

pub(super) fn build(tasks: &[Task]) -> Vec<Node> {
    let mut nodes = vec![Node::default(); tasks.len()];
    let mut edges = Vec::new();
    let mut accesses = FxHashMap::<Temp, Accesses>::default();
    let (mut last_kept, mut head, mut fetches) = (None, 0, Vec::new());
    for (index, task) in tasks.iter().enumerate() {
        if task.order != Order::Free {
            if let Some(previous) = last_kept.replace(index) {
                edges.push((previous, index, share_arrays(&tasks[previous], task)));
                nodes[previous].holds_clause = task.order == Order::Attached;
            }
            head = if task.order == Order::Kept { index } else { head };
        }
        // Once a run of attached tasks has started, it must not have to wait.
        let reader = if task.order == Order::Attached { head } else { index };
        for temp in task.reads() {
            let known = accesses.entry(temp).or_default();
            edges.extend(
                known
                    .writer
                    .map(|writer| (writer, if writer < reader { reader } else { index }, false)),
            );
            known.readers.push(index);
        }
        for temp in task.writes() {
            let known = accesses.entry(temp).or_default();
            edges.extend(known.writer.replace(index).map(|writer| (writer, index, false)));
            edges.extend(
                known
                    .readers
                    .drain(..)
                    .filter(|&other| other != index)
                    .map(|other| (other, index, true)),
            );
        }
        match &task.work {
            Work::Fetch(..) => fetches.push(index),
            // Derivatives need the neighbours that a kill takes away.
            Work::Alu(alu) if alu.op.is_kill() => {
                edges.extend(fetches.drain(..).map(|fetch| (fetch, index, false)))
            }
            Work::Alu(alu) if alu.op.is_predicate() => {
                edges.extend((0..index).map(|other| (other, index, true)))
            }
            _ => {}
        }
    }
    for (from, to, shares) in edges {
        nodes[from].followers.push((to, shares));
        nodes[to].waits += 1;
    }
    for index in (0..nodes.len()).rev() {
        let heights = nodes[index]
            .followers
            .iter()
            .map(|&(to, shares)| nodes[to].height + u32::from(!shares));
        nodes[index].height = heights.max().unwrap_or(0);
    }
    nodes
}
