//! Random ifs and loops, with their phis.

use super::generator::{Generator, Value};

/// A way into a block: where from, and the sources of its phis.
type Edge = (u32, Vec<Value>);

pub(super) struct Loop {
    /// The first value that a loop carries is its counter, which every back edge gives this value.
    next_count: Value,
    sizes: Vec<u8>,
    back_edges: Vec<Edge>,
    exits: Vec<Edge>,
}

fn phi(edges: &[Edge], index: usize) -> String {
    let sources: Vec<_> =
        edges.iter().map(|(block, values)| format!("b{block}: {}", values[index])).collect();
    format!("phi {}", sources.join(", "))
}

impl Generator {
    fn start_block(&mut self) {
        self.block += 1;
        self.line(format!("block b{}:", self.block));
    }

    fn nested<T>(&mut self, opening: String, body: impl FnOnce(&mut Self) -> T) -> T {
        self.line(opening);
        self.depth += 1;
        self.start_block();
        let visible = self.scope.len();
        let result = body(self);
        self.scope.truncate(visible);
        self.depth -= 1;
        result
    }

    fn close(&mut self) {
        self.line("}".to_owned());
        self.start_block();
    }

    fn some_statements(&mut self, most: usize) {
        let count = self.rng.usize(..=most);
        self.statements(count);
    }

    fn edge(&mut self, sizes: &[u8]) -> Edge {
        let values = sizes.iter().map(|&bits| self.pick(bits)).collect();
        (self.block, values)
    }

    fn phi_sizes(&mut self) -> Vec<u8> {
        (0..self.rng.usize(..5)).map(|_| self.any_size()).collect()
    }

    fn merge(&mut self, edges: &[Edge], sizes: &[u8], uniform: bool) {
        for (index, &bits) in sizes.iter().enumerate() {
            let uniform = uniform && edges.iter().all(|(_, values)| values[index].uniform);
            let value = self.define(bits, uniform, phi(edges, index));
            self.scope.push(value);
        }
    }

    pub(super) fn branch(&mut self) {
        let (condition, sizes, prefers_uniform) = (self.pick(1), self.phi_sizes(), self.rng.bool());
        let edges = [format!("if {condition} {{"), "} else {".to_owned()].map(|opening| {
            self.nested(opening, |this| {
                this.some_statements(4);
                this.prefers_uniform = prefers_uniform;
                this.edge(&sizes)
            })
        });
        self.close();
        self.merge(&edges, &sizes, condition.uniform);
    }

    pub(super) fn repeat(&mut self) {
        let (trips, sizes, uniform) = (self.pick_masked(3), self.phi_sizes(), self.prefers_uniform);
        let mut entry = self.edge(&sizes);
        entry.1.insert(0, self.constant(32, 0));
        let (carried, finished) = self.nested("loop {".to_owned(), |this| {
            let carried: Vec<_> =
                entry.1.iter().map(|value| this.fresh(value.bits, uniform)).collect();
            let phis_at = this.lines.len();
            this.scope.extend(&carried);
            let next_count = this.with_constant("iadd", carried[0], 1);
            this.loops.push(Loop { next_count, sizes, back_edges: vec![entry], exits: Vec::new() });
            this.loop_body(carried[0], trips);
            let finished = this.loops.pop().unwrap();
            let body = this.lines.split_off(phis_at);
            for (index, value) in carried.iter().enumerate() {
                this.line(format!("{} {value} = {}", value.bits, phi(&finished.back_edges, index)));
            }
            this.lines.extend(body);
            (carried, finished)
        });
        self.close();
        self.merge(&finished.exits, &finished.sizes, uniform);
        // The header dominates the exit, so its values may be used there without a phi.
        if self.rng.bool() {
            self.scope.extend(carried);
        }
    }

    fn loop_body(&mut self, count: Value, trips: Value) {
        let uniform = self.prefers_uniform;
        let done = self.alu("ult", 1, &[trips, count]);
        self.jump_if(done, true, 0);
        self.some_statements(8);
        self.prefers_uniform = uniform;
        self.note_jump(false);
    }

    pub(super) fn jump(&mut self) {
        let (condition, is_break) = (self.pick(1), self.rng.bool());
        self.jump_if(condition, is_break, 2);
    }

    fn jump_if(&mut self, condition: Value, is_break: bool, most: usize) {
        let jumps_in_else = most > 0 && self.rng.u8(..3) == 0;
        for (opening, is_else) in
            [(format!("if {condition} {{"), false), ("} else {".to_owned(), true)]
        {
            self.nested(opening, |this| {
                this.some_statements(most);
                if is_else == jumps_in_else {
                    this.note_jump(is_break);
                    this.line(if is_break { "break" } else { "continue" }.to_owned());
                }
            });
        }
        self.close();
    }

    fn note_jump(&mut self, is_break: bool) {
        let mut innermost = self.loops.pop().unwrap();
        let mut edge = self.edge(&innermost.sizes);
        if is_break {
            innermost.exits.push(edge);
        } else {
            edge.1.insert(0, innermost.next_count);
            innermost.back_edges.push(edge);
        }
        self.loops.push(innermost);
    }
}
