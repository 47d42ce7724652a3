//! Pressure that needs no target: the live 32-bit components of the text's own values.
//!
//! It reads the text as it stands, so it takes any vendor's intrinsics and unstructured control
//! flow.

mod accesses;
#[cfg(test)]
mod tests;

use ir_syntax::cfg::Cfg;
use ir_syntax::ir::{BlockId, FunctionId, InstrId, InstrKind, Role, Shader};
use rustc_hash::FxHashMap;

use crate::{Compiled, LineFacts, LineStatus, PeakFacts, PeakRow, Pressure, ValueFacts};
use accesses::{Name, Names};

/// The live components of each name.
type Live = FxHashMap<Name, u16>;

pub fn measure(shader: &Shader, poll: &dyn Fn()) -> Compiled<()> {
    let names = Names::new(shader);
    let mut survey = Survey {
        shader,
        names: &names,
        pressure: vec![None; shader.instrs.len()],
        lengths: Default::default(),
    };
    let mut blocks = Vec::new();
    for function in (0..shader.functions.len() as u32).map(FunctionId) {
        blocks.extend(live_out(shader, function, &names, poll));
    }
    for block in &blocks {
        poll();
        survey.walk(block);
    }
    let peak = survey.peak(&blocks);
    Compiled {
        wave: 0,
        stage: crate::stage(shader),
        instructions: Vec::new(),
        figures: (),
        lines: survey
            .pressure
            .iter()
            .map(|&pressure| LineFacts { status: LineStatus::Emitted, pressure, spills: false })
            .collect(),
        values: vec![ValueFacts::default(); shader.values.len()],
        peak,
        unsupported: Vec::new(),
        assumed: Vec::new(),
        assembly: String::new(),
        binary: Vec::new(),
    }
}

struct Block {
    /// With the `if` or `loop` line that follows it.
    lines: Vec<InstrId>,
    live_out: Live,
}

/// The reachable blocks of a function.
fn live_out(shader: &Shader, function: FunctionId, names: &Names, poll: &dyn Fn()) -> Vec<Block> {
    if shader[function].body.is_empty() {
        return Vec::new();
    }
    let cfg = Cfg::new(shader, function);
    let mut blocks: FxHashMap<BlockId, Block> = cfg
        .reverse_postorder()
        .map(|id| (id, Block { lines: Vec::new(), live_out: Live::default() }))
        .collect();
    for line in shader[function].instr_ids() {
        blocks.get_mut(&shader[line].block).into_iter().for_each(|block| block.lines.push(line));
        for src in shader.srcs(line) {
            if let (Role::Pred(pred), Some(value)) = (src.role, src.value())
                && let Some(block) = pred.id.and_then(|id| blocks.get_mut(&id))
            {
                block.live_out.extend(names.whole(Name::Value(value)));
            }
        }
    }
    // What a fragment does not use is for the lines behind it.
    for value in crate::fragment::results(shader, function) {
        let home = shader[value].def.map(|def| shader[def].block);
        let last = cfg
            .reverse_postorder()
            .rfind(|&block| home.is_some_and(|home| cfg.dominates(home, block)));
        if let Some(block) = last.and_then(|last| blocks.get_mut(&last)) {
            block.live_out.extend(names.whole(Name::Value(value)));
        }
    }
    let mut pending: std::collections::BTreeSet<BlockId> = blocks.keys().copied().collect();
    while let Some(id) = pending.pop_last() {
        poll();
        let mut live = blocks[&id].live_out.clone();
        blocks[&id]
            .lines
            .iter()
            .rev()
            .for_each(|&line| step_back(names, line, &mut live, |_, _, _| ()));
        for pred in cfg.preds(id) {
            let Some(block) = blocks.get_mut(pred) else { continue };
            for (&name, &mask) in &live {
                let known = block.live_out.entry(name).or_default();
                if mask & !*known != 0 {
                    *known |= mask;
                    pending.insert(*pred);
                }
            }
        }
    }
    cfg.reverse_postorder().filter_map(|id| blocks.remove(&id)).collect()
}

/// From what is live after a line to what is live before it. `changed` gets each name's old and new
/// components.
fn step_back(
    names: &Names,
    line: InstrId,
    live: &mut Live,
    mut changed: impl FnMut(Name, u16, u16),
) {
    let mut update = |name, new: &dyn Fn(u16) -> u16| {
        let old = live.remove(&name).unwrap_or(0);
        live.extend((new(old) != 0).then_some((name, new(old))));
        changed(name, old, new(old));
    };
    names.written(line).into_iter().for_each(|(name, mask)| update(name, &|old| old & !mask));
    names.read(line).for_each(|(name, mask)| update(name, &|old| old | mask));
}

struct Survey<'a> {
    shader: &'a Shader,
    names: &'a Names<'a>,
    /// By line.
    pressure: Vec<Option<Pressure>>,
    /// Over how many lines each name is live.
    lengths: FxHashMap<Name, u32>,
}

impl Survey<'_> {
    fn total(&self, live: &Live) -> Pressure {
        live.iter().map(|(&name, &mask)| self.names.size(name, mask)).sum()
    }

    fn walk(&mut self, block: &Block) {
        let mut live = block.live_out.clone();
        let mut total = self.total(&live);
        let mut last_line: FxHashMap<Name, usize> =
            live.keys().map(|&name| (name, block.lines.len())).collect();
        for (index, &line) in block.lines.iter().enumerate().rev() {
            let after = total;
            step_back(self.names, line, &mut live, |name, old, new| {
                let (old_size, new_size) = (self.names.size(name, old), self.names.size(name, new));
                total.vgprs = total.vgprs + new_size.vgprs - old_size.vgprs;
                total.sgprs = total.sgprs + new_size.sgprs - old_size.sgprs;
                if new != 0 {
                    last_line.entry(name).or_insert(index + 1);
                } else if let Some(end) = last_line.remove(&name) {
                    *self.lengths.entry(name).or_default() += (end - index) as u32;
                }
            });
            self.pressure[line.index()] =
                Some(if rank(total) > rank(after) { total } else { after });
        }
        last_line
            .into_iter()
            .for_each(|(name, end)| *self.lengths.entry(name).or_default() += end as u32);
    }

    fn peak(&self, blocks: &[Block]) -> Option<PeakFacts> {
        let reached = self
            .pressure
            .iter()
            .zip((0..).map(InstrId))
            .filter_map(|(live, line)| Some((line, (*live)?)));
        let computing = reached.filter(|&(line, _)| self.shader[line].kind != InstrKind::Loop);
        let (line, pressure) = computing.min_by_key(|&(_, live)| std::cmp::Reverse(rank(live)))?;
        let block = blocks.iter().find(|block| block.lines.binary_search(&line).is_ok())?;
        let mut live = block.live_out.clone();
        for &later in block.lines.iter().rev().take_while(|&&later| later > line) {
            step_back(self.names, later, &mut live, |_, _, _| ());
        }
        if self.total(&live) != pressure {
            step_back(self.names, line, &mut live, |_, _, _| ());
        }
        let row = |(name, mask)| PeakRow {
            holder: self.names.holder(name),
            register: None,
            size: self.names.size(name, mask),
            instructions: self.lengths.get(&name).copied().unwrap_or(1),
        };
        let mut rows: Vec<_> = live.into_iter().map(row).collect();
        rows.sort_by_key(|row| row.holder);
        Some(PeakFacts { line, pressure, rows })
    }
}

fn rank(pressure: Pressure) -> (u32, u32) {
    (pressure.vgprs, pressure.sgprs)
}
