//! Divergence as reachability.
//!
//! Each value is a node, and so is each fact about control flow, such as "lanes leave this loop in
//! different iterations". A walker reports a function from top to bottom; one pass over the edges
//! then settles everything.

use super::rules::Rule;
use crate::origin::Origin;

/// The first nodes are the walker's values.
pub(super) type Node = u32;
/// 0 is the function, and the loops follow in program order.
pub(super) type Scope = u32;

const NO_EDGE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    Inherently,
    Assumed,
    Source(Node),
    Branch(Origin),
}

/// In which of the loops around it a value is the same in every iteration.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Invariance {
    None,
    Innermost,
    All,
}

#[derive(Clone, Copy)]
struct State {
    /// How many more of its edges must fire before it is divergent.
    waits_for: u32,
    first_edge: u32,
    /// Why it is divergent.
    cause: Option<Cause>,
    /// What it passes on in the place of its own cause.
    label: Option<Cause>,
    scope: Scope,
    invariance: Invariance,
}

struct LoopFacts {
    parent: Scope,
    /// The first scope that is not within it.
    end: Scope,
    breaks: Node,
    continues: Node,
}

/// Where the walker is.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub scope: Scope,
    /// Divergent if only some lanes of this iteration get here, as far as the enclosing `if`s go.
    control: Option<Node>,
    /// Divergent if only some lanes of the wave get here, for any reason.
    partial: Option<Node>,
}

/// How control arrives at a block.
#[derive(Clone, Copy)]
pub(super) enum Join {
    Straight,
    /// After the `if` with this node.
    If(Node),
    Header,
    Exit(Scope),
}

pub(super) struct Graph {
    nodes: Vec<State>,
    /// The node that each edge leads to, and the next edge from the same node.
    edges: Vec<(Node, u32)>,
    loops: Vec<LoopFacts>,
    /// For each loop that we are in, divergent if lanes have left the iteration by a `continue` so
    /// far.
    continued: Vec<Option<Node>>,
    /// Sources of phis, whose definitions may be yet to come: value, phi and the phi's scope.
    late_uses: Vec<(Node, Node, Scope)>,
    seeds: Vec<Node>,
    pub place: Place,
}

impl Graph {
    pub(super) fn new(values: usize) -> Self {
        let mut graph = Graph {
            nodes: Vec::with_capacity(values + values / 4),
            edges: Vec::with_capacity(2 * values),
            loops: Vec::new(),
            continued: Vec::new(),
            late_uses: Vec::new(),
            seeds: Vec::new(),
            place: Place::default(),
        };
        for value in 0..values as Node {
            graph.add(Some(Cause::Source(value)));
        }
        let never = graph.add(None);
        graph.loops.push(LoopFacts { parent: 0, end: Scope::MAX, breaks: never, continues: never });
        graph
    }

    pub(super) fn add(&mut self, label: Option<Cause>) -> Node {
        let invariance = Invariance::None;
        self.nodes.push(State {
            waits_for: 1,
            first_edge: NO_EDGE,
            cause: None,
            label,
            scope: 0,
            invariance,
        });
        self.nodes.len() as Node - 1
    }

    fn connect(&mut self, from: Node, to: Node) {
        let next =
            std::mem::replace(&mut self.nodes[from as usize].first_edge, self.edges.len() as u32);
        self.edges.push((to, next));
    }

    fn any_of(
        &mut self,
        nodes: impl IntoIterator<Item = Option<Node>>,
        label: Option<Cause>,
    ) -> Node {
        let either = self.add(label);
        nodes.into_iter().flatten().for_each(|node| self.connect(node, either));
        either
    }

    pub(super) fn seed(&mut self, node: Node, cause: Cause) {
        self.nodes[node as usize].cause = Some(cause);
        self.seeds.push(node);
    }

    /// The loops between a value's definition and a use in `scope`, in whose iterations it differs.
    pub(super) fn loops_left(&self, value: Node, scope: Scope) -> impl Iterator<Item = Scope> {
        let State { scope: home, invariance, .. } = self.nodes[value as usize];
        let outward =
            std::iter::successors(Some(home), |&inner| Some(self.loops[inner as usize].parent));
        let left = outward
            .take_while(move |&outer| !(outer..self.loops[outer as usize].end).contains(&scope));
        left.filter(move |_| invariance != Invariance::All)
            .skip(usize::from(invariance == Invariance::Innermost))
    }

    fn add_use(&mut self, value: Node, user: Node, scope: Scope) {
        self.connect(value, user);
        if self.nodes[value as usize].scope != scope {
            let exits: Vec<_> = self
                .loops_left(value, scope)
                .map(|left| self.loops[left as usize].breaks)
                .collect();
            exits.into_iter().for_each(|breaks| self.connect(breaks, user));
        }
    }

    /// `sources` pairs each with whether it counts for the rule. `at_best` holds if they are
    /// invariant.
    pub(super) fn define(
        &mut self,
        node: Node,
        rule: Rule,
        at_best: Invariance,
        sources: impl Iterator<Item = (Node, bool)>,
    ) {
        let scope = self.place.scope;
        let (mut invariance, mut counted) = (at_best, 0);
        for (source, counts) in sources {
            let state = self.nodes[source as usize];
            if state.scope > scope && state.invariance != Invariance::All
                || state.scope == scope && state.invariance == Invariance::None
            {
                invariance = Invariance::None;
            }
            match rule {
                Rule::AnySource if counts => self.add_use(source, node, scope),
                Rule::EverySource => {
                    let used = self.add(None);
                    self.add_use(source, used, scope);
                    self.connect(used, node);
                    counted += 1;
                }
                _ => {}
            }
        }
        let state = &mut self.nodes[node as usize];
        (state.scope, state.invariance, state.waits_for) = (scope, invariance, counted.max(1));
        match rule {
            Rule::Divergent => self.seed(node, Cause::Inherently),
            Rule::Unknown => self.seed(node, Cause::Assumed),
            _ => {}
        }
    }

    /// `sources` leaves out the undefined ones, and says of each whether it comes from before the
    /// loop.
    pub(super) fn define_phi(
        &mut self,
        node: Node,
        join: Join,
        sources: impl Iterator<Item = (Node, bool)>,
    ) {
        let scope = self.place.scope;
        let (mut first, mut chooses) = (None, false);
        for (source, is_initial) in sources {
            self.late_uses.push((source, node, scope));
            if !is_initial {
                chooses |= *first.get_or_insert(source) != source;
            }
        }
        self.nodes[node as usize].scope = scope;
        match join {
            Join::If(branch) if chooses => self.connect(branch, node),
            Join::Header if chooses => self.connect(self.loops[scope as usize].continues, node),
            Join::Exit(left) if chooses => self.connect(self.loops[left as usize].breaks, node),
            _ => {}
        }
    }

    /// Assigns to a register or a variable, which has one node for all of its values.
    pub(super) fn assign(&mut self, cell: Node, value: Node) {
        self.add_use(value, cell, self.place.scope);
        if let Some(partial) = self.place.partial {
            self.connect(partial, cell);
        }
    }

    /// Gives the `if`'s node. The walker restores `place` after both sides.
    pub(super) fn enter_if(&mut self, condition: Node, origin: Origin) -> Node {
        let branch = self.add(Some(Cause::Branch(origin)));
        self.add_use(condition, branch, self.place.scope);
        self.place.control = Some(self.any_of([Some(branch), self.place.control], None));
        self.place.partial = Some(self.any_of([Some(branch), self.place.partial], None));
        branch
    }

    pub(super) fn enter_loop(&mut self) -> Scope {
        let (breaks, continues) = (self.add(None), self.add(None));
        let partial = Some(self.any_of([Some(breaks), Some(continues), self.place.partial], None));
        self.loops.push(LoopFacts { parent: self.place.scope, end: Scope::MAX, breaks, continues });
        self.continued.push(None);
        self.place = Place { scope: self.loops.len() as Scope - 1, control: None, partial };
        self.place.scope
    }

    pub(super) fn leave_loop(&mut self, outer: Place) {
        self.loops[self.place.scope as usize].end = self.loops.len() as Scope;
        self.continued.pop();
        self.place = outer;
    }

    /// A `break`, or else a `continue`.
    pub(super) fn jump(&mut self, is_break: bool, origin: Origin) {
        let Some(&continued) = self.continued.last() else { return };
        let jump = self.any_of([self.place.control, continued], Some(Cause::Branch(origin)));
        let facts = &self.loops[self.place.scope as usize];
        self.connect(jump, if is_break { facts.breaks } else { facts.continues });
        if !is_break {
            self.continued.pop();
            self.continued.push(Some(jump));
        }
    }

    pub(super) fn solve(&mut self) {
        for (value, phi, scope) in std::mem::take(&mut self.late_uses) {
            self.add_use(value, phi, scope);
        }
        // What is certain goes first, so that only what nothing else makes divergent counts as
        // assumed.
        let is_assumed =
            |node: &Node| matches!(self.nodes[*node as usize].cause, Some(Cause::Assumed));
        let (mut assumed, certain): (Vec<_>, Vec<_>) =
            self.seeds.iter().copied().partition(is_assumed);
        assumed.iter().for_each(|&node| self.nodes[node as usize].cause = None);
        self.spread(certain);
        assumed.retain(|&node| {
            let cause = &mut self.nodes[node as usize].cause;
            cause.is_none() && cause.replace(Cause::Assumed).is_none()
        });
        self.spread(assumed);
    }

    /// Breadth first, so that each cause lies on a shortest way back to an inherently divergent
    /// value.
    fn spread(&mut self, seeds: Vec<Node>) {
        let mut queue = std::collections::VecDeque::from(seeds);
        while let Some(node) = queue.pop_front() {
            let State { cause, label, first_edge: mut edge, .. } = self.nodes[node as usize];
            let passed_on =
                if matches!(cause, Some(Cause::Assumed)) { cause } else { label.or(cause) };
            while let Some(&(user, next)) = self.edges.get(edge as usize) {
                let state = &mut self.nodes[user as usize];
                state.waits_for = state.waits_for.saturating_sub(1);
                if state.waits_for == 0 && state.cause.is_none() {
                    state.cause = passed_on;
                    queue.push_back(user);
                }
                edge = next;
            }
        }
    }

    pub(super) fn cause(&self, node: Node) -> Option<Cause> {
        self.nodes[node as usize].cause
    }

    pub(super) fn breaks_diverge(&self, scope: Scope) -> bool {
        self.cause(self.loops[scope as usize].breaks).is_some()
    }

    pub(super) fn continues_diverge(&self, scope: Scope) -> bool {
        self.cause(self.loops[scope as usize].continues).is_some()
    }
}
