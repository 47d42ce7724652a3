//! Hover on a value: its definition, its uses, its register and live range, and why it is
//! divergent.

use backend::{Divergent, Pressure};
use ir_syntax::ir::{InstrId, ValueId};

use super::Page;
use crate::machine_code::MachineCode;
use crate::markdown::{code, join};
use crate::mentions::{Access, Entity};

const MAX_LIVE_RUNS: usize = 4;

impl Page<'_> {
    pub(super) fn value(&mut self, value: ValueId, code: Option<&MachineCode>) {
        let placed = self.placed;
        let mut facts = Vec::new();
        if let Some(def) = placed.shader[value].def {
            self.markdown.code_block("nir", &placed.compact(placed.shader[def].span));
            facts.push(format!("Defined on line {}.", placed.line_of(def)));
        }
        facts.extend(self.value_facts(value, code));
        self.markdown.list(facts);
        self.constant(value);
    }

    pub(super) fn value_facts(&self, value: ValueId, code: Option<&MachineCode>) -> Vec<String> {
        let home = code.and_then(|code| self.home(value, code));
        let uses = self.mentioned(Entity::Value(value), Access::Read, "Used");
        [self.divergence(value)].into_iter().chain(home).chain([uses]).collect()
    }

    fn divergence(&self, value: ValueId) -> String {
        let (placed, name) = (self.placed, code(self.placed.value_name(value)));
        if placed.shader[value].def.is_none() {
            return format!("{name} is not defined in this text.");
        }
        let cause = placed.divergence(value);
        let stale = match (placed.shader[value].printed_divergent, cause) {
            (Some(true), None) => " The dump's `div` differs: it is what Mesa last computed.",
            (Some(false), Some(_)) => " The dump's `con` differs: it is what Mesa last computed.",
            _ => "",
        };
        match cause {
            None => format!("{name} is **uniform**: the same in every lane.{stale}"),
            Some(Divergent::Assumed) => format!(
                "Whether {name} is divergent is **unknown**: it depends on something that the text does not show."
            ),
            Some(Divergent::Source(source)) => {
                let origin = self.origin_of_divergence(source);
                let further = if origin == source {
                    String::new()
                } else {
                    format!(", and so from {}", self.located(origin))
                };
                format!(
                    "{name} is **divergent**: it comes from {}{further}, where {}.{stale}",
                    self.located(source),
                    self.cause(origin)
                )
            }
            Some(_) => format!("{name} is **divergent**: {}.{stale}", self.cause(value)),
        }
    }

    fn origin_of_divergence(&self, value: ValueId) -> ValueId {
        let chain =
            std::iter::successors(Some(value), |&value| match self.placed.divergence(value) {
                Some(Divergent::Source(source)) => Some(source),
                _ => None,
            });
        chain.take(self.placed.shader.values.len()).last().unwrap_or(value)
    }

    fn cause(&self, value: ValueId) -> String {
        let placed = self.placed;
        let operation = |instr: InstrId| code(placed.source(placed.shader[instr].op_span));
        match (placed.divergence(value), placed.shader[value].def) {
            (Some(Divergent::Inherently), Some(def)) => {
                format!("{} gives each lane its own result", operation(def))
            }
            (Some(Divergent::Branch(branch)), _) => {
                format!(
                    "lanes arrive by different paths, because of the {} on line {}",
                    operation(branch),
                    placed.line_of(branch)
                )
            }
            _ => "lanes can disagree".to_owned(),
        }
    }

    fn located(&self, value: ValueId) -> String {
        let placed = self.placed;
        format!(
            "{} (line {})",
            code(placed.value_name(value)),
            placed.line_number(placed.shader[value].span)
        )
    }

    fn home(&self, value: ValueId, machine: &MachineCode) -> Option<String> {
        let facts = &machine.compiled().values[value.index()];
        let register = code(facts.register.as_ref()?);
        let size = if facts.size == Pressure::default() {
            String::new()
        } else {
            format!(" ({})", machine.units().present(facts.size))
        };
        let runs = facts.live.iter().map(|&(first, last)| {
            match (self.placed.line_of(first), self.placed.line_of(last)) {
                (first, last) if first == last => first.to_string(),
                (first, last) => format!("{first}–{last}"),
            }
        });
        let more = if facts.live.len() > MAX_LIVE_RUNS { " and more" } else { "" };
        let runs = join(runs.take(MAX_LIVE_RUNS), ", ");
        let plural = if runs.contains([',', '–']) { "s" } else { "" };
        let range = if runs.is_empty() {
            String::new()
        } else {
            format!(", live on line{plural} {runs}{more}")
        };
        Some(match machine.is_drivers() {
            true => format!("In {register}{size} in the driver's code."),
            false => format!("In {register}{size} on {}{range}.", machine.targeting().target),
        })
    }
}
