//! The control flow that a cut leaves of a function. Where an `if` or a loop goes, the blocks
//! around it become one, which keeps the name of the first.

use ir_syntax::ir::{BlockId, CfNode, Function, If, InstrId, InstrKind, Jump, Loop, Shader};
use rustc_hash::FxHashMap;

use super::cut::{Cut, Fate};

#[derive(Clone, Copy)]
pub(super) enum Line {
    Label(BlockId),
    /// Also the first line of an `if` or a loop.
    Instr(InstrId),
    Brace(&'static str),
}

#[derive(Default)]
pub(super) struct Flow {
    pub(super) lines: Vec<Line>,
    /// False for a fragment and with `goto`s, where phis are left as they are.
    pub(super) knows_edges: bool,
    /// The block that each has become a part of, and the one before it there.
    homes: FxHashMap<BlockId, (BlockId, Option<BlockId>)>,
    preds: FxHashMap<BlockId, Vec<BlockId>>,
}

impl Flow {
    /// `None` if a loop would lose its last way out.
    pub(super) fn new(cut: &Cut, function: &Function) -> Option<Flow> {
        let has_goto = cut.shader[function.instrs].iter().any(|instr| {
            matches!(instr.kind, InstrKind::Jump(Jump::Goto(_) | Jump::GotoIf { .. }))
        });
        let flow = Flow { knows_edges: function.is_whole && !has_goto, ..Flow::default() };
        let mut walk =
            Walk { cut, flow, at: At::Before(Vec::new()), loops: Vec::new(), is_endless: false };
        if !cut.dropped.contains(&function.span) {
            walk.list(&function.body);
        }
        (!walk.is_endless).then_some(walk.flow)
    }

    pub(super) fn instrs(&self) -> impl Iterator<Item = InstrId> {
        self.lines
            .iter()
            .filter_map(|line| if let Line::Instr(it) = line { Some(*it) } else { None })
    }

    pub(super) fn home(&self, block: BlockId) -> Option<BlockId> {
        Some(self.homes.get(&block)?.0)
    }

    pub(super) fn merged_behind(&self, block: BlockId) -> Option<BlockId> {
        self.homes.get(&block)?.1
    }

    pub(super) fn preds(&self, block: BlockId) -> &[BlockId] {
        self.preds.get(&block).map_or(&[], Vec::as_slice)
    }
}

enum At {
    /// The next block starts anew, and has these predecessors.
    Before(Vec<BlockId>),
    /// In a block, of which `last` is the latest part.
    Within { home: BlockId, last: BlockId },
}

#[derive(Default)]
struct Jumps {
    breaks: Vec<BlockId>,
    continues: Vec<BlockId>,
}

struct Walk<'a, 'shader> {
    cut: &'a Cut<'shader>,
    flow: Flow,
    at: At,
    loops: Vec<Jumps>,
    is_endless: bool,
}

impl Walk<'_, '_> {
    fn list(&mut self, list: &[CfNode]) {
        for node in list {
            match node {
                CfNode::Block(block) => {
                    self.block(*block);
                    continue;
                }
                CfNode::If(branch) => match self.cut.fate(branch.instr) {
                    Fate::Dropped(_) => continue,
                    Fate::Side { then: true } => self.list(&branch.then_body),
                    Fate::Side { then: false } => self.list(&branch.else_body),
                    _ => {
                        self.branch(branch);
                        continue;
                    }
                },
                CfNode::Loop(repeat) => match self.cut.fate(repeat.instr) {
                    Fate::Dropped(_) => continue,
                    Fate::Once => [&repeat.body, &repeat.continue_body]
                        .into_iter()
                        .for_each(|it| self.list(it)),
                    _ => {
                        self.repeat(repeat);
                        continue;
                    }
                },
            }
            // What was moved out ends in a jump, so the rest of the list cannot be reached.
            if matches!(self.at, At::Before(_)) {
                return;
            }
        }
    }

    /// Ends the block, and gives what goes on to the next.
    fn leave(&mut self) -> Vec<BlockId> {
        match std::mem::replace(&mut self.at, At::Before(Vec::new())) {
            At::Before(preds) => preds,
            At::Within { home, .. } => vec![home],
        }
    }

    fn enter(&mut self, preds: Vec<BlockId>, list: &[CfNode]) -> Vec<BlockId> {
        self.at = At::Before(preds);
        self.list(list);
        self.leave()
    }

    fn block(&mut self, block: BlockId) {
        let (home, before) = match self.at {
            At::Within { home, last } => (home, Some(last)),
            At::Before(_) => {
                let preds = self.leave();
                self.flow.preds.insert(block, preds);
                self.flow.lines.push(Line::Label(block));
                (block, None)
            }
        };
        self.flow.homes.insert(block, (home, before));
        self.at = At::Within { home, last: block };
        for instr in self.cut.shader[block].instr_ids() {
            self.flow.lines.push(Line::Instr(instr));
            let (InstrKind::Jump(jump), Fate::Kept) =
                (&self.cut.shader[instr].kind, self.cut.fate(instr))
            else {
                continue;
            };
            let from = self.leave();
            match (jump, self.loops.last_mut()) {
                (Jump::Break, Some(jumps)) => jumps.breaks.extend(from),
                (Jump::Continue, Some(jumps)) => jumps.continues.extend(from),
                _ => {}
            }
        }
    }

    fn branch(&mut self, branch: &If) {
        let head = self.leave();
        self.flow.lines.push(Line::Instr(branch.instr));
        let mut ends = self.enter(head.clone(), &branch.then_body);
        self.flow.lines.push(Line::Brace("} else {"));
        ends.extend(self.enter(head, &branch.else_body));
        self.flow.lines.push(Line::Brace("}"));
        self.at = At::Before(ends);
    }

    fn repeat(&mut self, repeat: &Loop) {
        let head = self.leave();
        self.flow.lines.push(Line::Instr(repeat.instr));
        self.loops.push(Jumps::default());
        let ends = self.enter(head, &repeat.body);
        let Jumps { breaks, continues } = self.loops.pop().unwrap_or_default();
        let mut again = [continues, ends].concat();
        if !repeat.continue_body.is_empty() {
            self.flow.lines.push(Line::Brace("} continue {"));
            again = self.enter(again, &repeat.continue_body);
        }
        self.flow.lines.push(Line::Brace("}"));
        if let Some(CfNode::Block(header)) = repeat.body.first() {
            self.flow.preds.entry(*header).or_default().extend(again);
        }
        let shader = self.cut.shader;
        let is_break = |&jump: &InstrId| shader[jump].kind == InstrKind::Jump(Jump::Break);
        self.is_endless |=
            breaks.is_empty() && own_jumps(shader, &repeat.body).iter().any(is_break);
        self.at = At::Before(breaks);
    }
}

/// The `break`s and `continue`s of a part of a loop's body, without those of the loops inside it.
pub(crate) fn own_jumps(shader: &Shader, list: &[CfNode]) -> Vec<InstrId> {
    let is_jump =
        |&it: &InstrId| matches!(shader[it].kind, InstrKind::Jump(Jump::Break | Jump::Continue));
    let of_node = |node: &CfNode| match node {
        CfNode::Block(block) => shader[*block].instr_ids().filter(is_jump).collect(),
        CfNode::If(it) => {
            [own_jumps(shader, &it.then_body), own_jumps(shader, &it.else_body)].concat()
        }
        CfNode::Loop(_) => Vec::new(),
    };
    list.iter().flat_map(of_node).collect()
}

/// Calls `visit` on each node, with the `if` or the loop that it is in, before those inside it.
pub(crate) fn visit<'a>(
    list: &'a [CfNode],
    within: Option<InstrId>,
    each: &mut impl FnMut(&'a CfNode, Option<InstrId>),
) {
    for node in list {
        each(node, within);
        let (instr, lists) = match node {
            CfNode::Block(_) => continue,
            CfNode::If(it) => (it.instr, [&it.then_body, &it.else_body]),
            CfNode::Loop(it) => (it.instr, [&it.body, &it.continue_body]),
        };
        lists.into_iter().for_each(|list| visit(list, Some(instr), each));
    }
}
