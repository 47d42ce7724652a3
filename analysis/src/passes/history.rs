//! Follows an instruction back to the pass that introduced it, and on to the one that removed it.

use ir_syntax::ir::{InstrId, Span};

use super::matching::Matching;
use super::timeline::{Pass, PassLog};
use crate::parsed::Parsed;
use crate::text::shifted;

/// An instruction counts as the same while passes move it or change its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct History {
    /// The first dump that has it.
    pub first: Sighting,
    /// It was there from the start, so no pass of the log introduced it.
    pub is_original: bool,
    /// The last dump that made progress and has it.
    pub last: Sighting,
    /// The first dump without it: at what took over its uses, or else at what stood behind it.
    pub removed: Option<Sighting>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sighting {
    pub pass: usize,
    pub span: Span,
}

/// Parses a dump, and says where in the file it starts.
pub(super) type Load<'a> = &'a dyn Fn(usize) -> (u32, Parsed);

/// An instruction in one dump.
struct Trace {
    pass: usize,
    start: u32,
    parsed: Parsed,
    instr: InstrId,
}

impl Trace {
    fn sighting(&self) -> Sighting {
        Sighting { pass: self.pass, span: shifted(self.parsed.shader[self.instr].span, self.start) }
    }
}

impl PassLog {
    /// Of the instruction on the line of `offset`, which is in the dump `pass`.
    pub(super) fn history(&self, pass: usize, offset: u32, load: Load) -> Option<History> {
        let (start, parsed) = load(pass);
        let instr = parsed.instr_on_line(offset.checked_sub(start)?)?;
        let (last, removed) = self.forwards(Trace { pass, start, parsed, instr }, load);
        // Equal dumps have their instructions in the same order.
        let pass = self.last_progress(pass);
        let (start, parsed) = load(pass);
        parsed.shader.instrs.get(instr.index())?;
        let first = self.backwards(Trace { pass, start, parsed, instr }, load);
        let is_original = self.passes[first.pass].previous.is_none();
        Some(History { first, is_original, last, removed })
    }

    /// The nearest dump in one direction that is whole: what another lacks may just be cut off.
    fn whole(&self, from: usize, step: fn(&Pass) -> Option<usize>) -> Option<usize> {
        std::iter::successors(step(&self.passes[from]), |&at| step(&self.passes[at]))
            .find(|&at| self.passes[at].is_whole)
    }

    fn backwards(&self, mut trace: Trace, load: Load) -> Sighting {
        while let Some(pass) = self.whole(trace.pass, |pass| pass.previous) {
            let (start, parsed) = load(pass);
            let Some(instr) = Matching::across_pass(&parsed, &trace.parsed).in_old(trace.instr)
            else {
                break;
            };
            trace = Trace { pass, start, parsed, instr };
        }
        trace.sighting()
    }

    fn forwards(&self, mut trace: Trace, load: Load) -> (Sighting, Option<Sighting>) {
        while let Some(pass) = self.whole(trace.pass, |pass| pass.next) {
            let (start, parsed) = load(pass);
            let matching = Matching::across_pass(&trace.parsed, &parsed);
            let Some(instr) = matching.in_new(trace.instr) else {
                let heir = heir(&trace, &parsed, &matching).map(|instr| parsed.shader[instr].span);
                let span = shifted(heir.unwrap_or(parsed.title_span()), start);
                return (trace.sighting(), Some(Sighting { pass, span }));
            };
            trace = Trace { pass, start, parsed, instr };
        }
        (trace.sighting(), None)
    }
}

fn heir(removed: &Trace, new: &Parsed, matching: &Matching) -> Option<InstrId> {
    let old = &removed.parsed.shader;
    let value = old.dest_value(removed.instr);
    let replacement = matching.operand_values().find(|&(before, _)| Some(before) == value);
    let behind =
        || (removed.instr.0..old.instrs.len() as u32).find_map(|id| matching.in_new(InstrId(id)));
    replacement.and_then(|(_, after)| new.shader[after].def).or_else(behind)
}
