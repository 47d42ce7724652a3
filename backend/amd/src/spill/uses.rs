//! Where the temporaries of one file are defined and used, counting instructions from the program's
//! start.

use std::ops::Range;

use crate::liveness::{Liveness, phi_file};
use crate::mir::{File, Program, Temp};

/// What leaving a loop adds to a distance, so that values which the loop does not use go first.
const LOOP_EXIT: u32 = 1 << 24;

pub(super) struct Uses {
    /// The position of each block's first instruction, and then the end.
    starts: Vec<u32>,
    /// For each block, the positions of the innermost loop around it.
    loops: Vec<Option<Range<u32>>>,
    /// Ids and positions, in order. A phi uses its operand at the end of the predecessor.
    uses: Vec<(u32, u32)>,
    /// By temporary: from its first to its last live position. For a phi that covers its
    /// predecessors' ends.
    pub(super) spans: Vec<Range<u32>>,
    /// By temporary: whether it is live on some edge.
    pub(super) crosses_blocks: Vec<bool>,
}

impl Uses {
    pub(super) fn new(program: &Program, liveness: &Liveness, file: File) -> Uses {
        let mut starts = vec![0];
        starts.extend(program.blocks.iter().scan(0, |end, block| {
            *end += block.instrs.len() as u32;
            Some(*end)
        }));
        let temps = program.classes.len();
        let mut this = Uses {
            starts,
            loops: Vec::new(),
            uses: Vec::new(),
            spans: vec![0..0; temps],
            crosses_blocks: vec![false; temps],
        };
        let mut open: Vec<Range<u32>> = Vec::new();
        for (index, block) in program.blocks.iter().enumerate() {
            let start = this.starts[index];
            while open.pop_if(|repeat| repeat.end <= start).is_some() {}
            open.extend(block.loop_end.map(|end| start..this.starts[end as usize + 1]));
            this.loops.push(open.last().cloned());
            for (instr, position) in block.instrs.iter().zip(start..) {
                let mut span = position..position + 1;
                for (slot, operand) in instr.operands.iter().enumerate() {
                    let at = if instr.is_phi() {
                        this.starts[block.preds(phi_file(instr))[slot] as usize + 1] - 1
                    } else {
                        position
                    };
                    span = span.start.min(at)..span.end.max(at + 1);
                    this.uses.extend(
                        operand
                            .temp()
                            .filter(|temp| temp.class.file == file)
                            .map(|temp| (temp.id, at)),
                    );
                }
                for temp in instr.defined_temps() {
                    this.spans[temp.index()] = span.clone();
                    this.crosses_blocks[temp.index()] = instr.is_phi();
                }
            }
            for temp in &liveness.blocks[index].live_out {
                this.extend_span(temp.id, this.starts[index + 1]);
                this.crosses_blocks[temp.index()] = true;
            }
        }
        this.uses.sort_unstable();
        for index in 0..this.uses.len() {
            let (id, position) = this.uses[index];
            this.extend_span(id, position + 1);
        }
        this
    }

    fn extend_span(&mut self, id: u32, end: u32) {
        let span = &mut self.spans[id as usize];
        span.end = span.end.max(end);
    }

    pub(super) fn start(&self, block: usize) -> u32 {
        self.starts[block]
    }

    fn first_from(&self, temp: Temp, position: u32) -> Option<u32> {
        let next =
            self.uses.get(self.uses.partition_point(|&other| other < (temp.id, position)))?;
        (next.0 == temp.id).then_some(next.1)
    }

    /// The position of the next use from `position` in `block` on, as if the loop around it were
    /// unrolled.
    pub(super) fn next(&self, temp: Temp, block: usize, position: u32) -> u32 {
        let next = self.first_from(temp, position);
        match &self.loops[block] {
            Some(repeat) if next.is_none_or(|next| next >= repeat.end) => {
                let is_invariant = self.spans[temp.index()].start < repeat.start;
                match self
                    .first_from(temp, repeat.start)
                    .filter(|&again| is_invariant && again < repeat.end)
                {
                    Some(again) => again + repeat.len() as u32,
                    None => next.unwrap_or(LOOP_EXIT) + LOOP_EXIT,
                }
            }
            _ => next.unwrap_or(u32::MAX),
        }
    }
}
