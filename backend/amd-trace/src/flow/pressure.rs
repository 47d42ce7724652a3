//! The live registers at each instruction.

use amd_isa::Reg;

use super::access::{Access, Location};
use super::liveness::LiveSet;
use super::spills::Slot;
use super::ssa::Value;
use super::{Definition, File, Flow};

/// A count of registers. `vcc` is among the SGPRs; `exec`, `m0` and `scc` are not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Live {
    pub vgprs: u32,
    pub sgprs: u32,
}

impl Flow {
    /// For each instruction, the registers that are live before it or behind it, whichever are
    /// more.
    pub fn pressure(&self) -> Vec<Live> {
        let first_use = self.first_uses();
        let (mut vgprs, mut pressure) = (vec![None; self.len()], vec![Live::default(); self.len()]);
        for (file, is_vector) in [(&self.scalar, false), (&self.vector, true)] {
            for &block in &file.graph.order {
                self.walk_back(file, block, is_vector, |step, sides| {
                    let counts = sides.map(|live| count(self.registers(live, step, &first_use)));
                    let most = |part: fn(&Live) -> u32| counts.iter().map(part).max().unwrap_or(0);
                    match is_vector {
                        true => vgprs[step] = Some(most(|live| live.vgprs)),
                        false => {
                            pressure[step] =
                                Live { vgprs: most(|it| it.vgprs), sgprs: most(|it| it.sgprs) }
                        }
                    }
                });
            }
        }
        // Between the two sides of an `if` no lane is on, and the VGPRs stay as they were.
        let mut last = 0;
        for (live, own) in pressure.iter_mut().zip(vgprs) {
            last = own.unwrap_or(last);
            live.vgprs += last;
        }
        pressure
    }

    /// The registers that [`Self::pressure`] counts at a step, each with where its contents come
    /// from. Copies and reloads are looked through.
    pub fn live_at(&self, step: usize) -> Vec<(Reg, Definition)> {
        let first_use = self.first_uses();
        let mut found = Vec::new();
        for (file, is_vector) in [(&self.scalar, false), (&self.vector, true)] {
            let block = file.graph.blocks.partition_point(|block| block.steps.end <= step);
            let mut sides = [Vec::new(), Vec::new()];
            self.walk_back(file, block, is_vector, |at, live| {
                if at == step {
                    sides = live.map(|live| self.registers(live, step, &first_use).collect());
                }
            });
            let is_behind = sides[1].len() >= sides[0].len();
            let earlier = &self.accesses[file.graph.blocks[block].steps.start..step + 1];
            let earlier = &earlier[..earlier.len() - usize::from(!is_behind)];
            for &reg in &sides[usize::from(is_behind)] {
                let mut writes = earlier.iter().rev().flat_map(|accesses| &accesses.writes);
                let written = writes.find(|it| it.location == reg.0.into()).map(|it| it.value);
                let mut entry = file.entries[block].iter();
                let value = written.or_else(|| Some(entry.find(|it| it.0 == reg.0.into())?.1));
                found.push((reg, value.map_or(Definition::Unknown, |it| self.source_of(it))));
            }
        }
        found
    }

    /// From the write of a register before `step` to its last read before the next write, in
    /// instructions as they are laid out.
    pub fn live_length(&self, step: usize, reg: Reg) -> u32 {
        let has = |list: &[Access]| list.iter().any(|it| it.location == reg.0.into());
        let writes = |&at: &usize| has(&self.accesses[at].writes);
        let start = (0..=step).rfind(writes).unwrap_or(0);
        let next = (step + 1..self.len()).find(writes).unwrap_or(self.len() - 1);
        let end = (step..=next).rfind(|&at| has(&self.accesses[at].reads)).unwrap_or(step);
        (end - start + 1) as u32
    }

    /// Calls `visit` with what is live before and behind each step of a block, last step first.
    fn walk_back(
        &self,
        file: &File,
        block: usize,
        is_vector: bool,
        mut visit: impl FnMut(usize, [&LiveSet; 2]),
    ) {
        let is_ours = |location| self.is_vector(location) == is_vector;
        let mut before = file.liveness.live_out(&file.graph, block);
        let mut behind = before.clone();
        for step in file.graph.blocks[block].steps.clone().rev() {
            behind.clone_from(&before);
            before.step_back(&self.accesses[step], &is_ours);
            visit(step, [&before, &behind]);
        }
    }

    fn registers(
        &self,
        live: &LiveSet,
        step: usize,
        first_use: &[usize],
    ) -> impl Iterator<Item = Reg> {
        let mut lane_holders = Vec::new();
        let register = move |location: Location| match self.slot(location) {
            None => (first_use[location] <= step).then_some(Reg(location as u16)),
            Some(Slot::Lane(vgpr, _)) if !lane_holders.contains(&vgpr) => {
                lane_holders.push(vgpr);
                Some(vgpr)
            }
            Some(_) => None,
        };
        live.iter().filter_map(register).filter(|&reg| reg.is_vgpr() || reg <= Reg::VCC_HI)
    }

    /// By register, the first step at which it can hold anything. A value that is undefined on one
    /// path would otherwise seem live from the start.
    fn first_uses(&self) -> Vec<usize> {
        let mut first = vec![usize::MAX; Reg::COUNT];
        for (step, accesses) in self.accesses.iter().enumerate().rev() {
            for write in accesses.writes.iter().filter(|write| write.location < Reg::COUNT) {
                first[write.location] = step;
            }
        }
        let reads = self.accesses.iter().flat_map(|accesses| &accesses.reads);
        for read in reads.filter(|read| read.bytes != 0 && read.location < Reg::COUNT) {
            if matches!(self.values[read.value.index()], Value::Input(_)) {
                first[read.location] = 0;
            }
        }
        first
    }
}

fn count(registers: impl Iterator<Item = Reg>) -> Live {
    registers.fold(Live::default(), |live, reg| Live {
        vgprs: live.vgprs + u32::from(reg.is_vgpr()),
        sgprs: live.sgprs + u32::from(!reg.is_vgpr()),
    })
}
