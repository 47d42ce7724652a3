//! Hover on an instruction: its machine code, its result, the pressure there, and what the
//! operation means.

use backend::{Divergent, Holder, LineStatus, MachineInstr, Pressure};
use ir_syntax::ir::{DerefKind, InstrId, InstrKind, Jump};

use super::Page;
use super::driver::is_alike;
use crate::machine_code::{LiveValue, MachineCode, NoCode, Units, is_error, status_note};
use crate::markdown::{self, count, escape, join};
use crate::signatures::Signature;

pub(super) const MAX_INSTRUCTIONS: usize = 32;
const MAX_FOLDED_LINES: usize = 3;
const MAX_LIVE_VALUES: usize = 12;

impl Page<'_> {
    pub(super) fn instruction(&mut self, instr: InstrId, code: &Result<MachineCode, NoCode>) {
        let placed = self.placed;
        let theirs = (self.theirs)();
        if let Some(theirs) = &theirs {
            self.drivers_instructions(instr, theirs);
        }
        match code {
            Ok(code) if theirs.as_ref().is_some_and(|it| is_alike(it, code, instr)) => {}
            Ok(code) => self.machine_code(instr, code),
            Err(why) => self.no_code(why),
        }
        let code = code.as_ref().ok();
        let both = || theirs.iter().chain(code);
        let dest = placed.shader.dest_value(instr);
        let mut facts = dest.map_or_else(Vec::new, |value| self.value_facts(value, both().next()));
        if matches!(placed.shader[instr].kind, InstrKind::If | InstrKind::Jump(Jump::GotoIf { .. }))
        {
            let branch = match placed.branch_divergence(instr) {
                Some(Divergent::Assumed) => {
                    "Whether all lanes of a wave go the same way is **unknown**."
                }
                Some(_) => {
                    "A **divergent** branch: a wave may have to run both sides, each with some lanes off."
                }
                None => "A **uniform** branch: all lanes of a wave go the same way.",
            };
            facts.push(branch.to_owned());
        }
        facts.extend(both().filter_map(|code| pressure(code, instr, theirs.is_some())));
        let assumed = both().next().map(MachineCode::assumptions).unwrap_or_default().into_iter();
        let assumed = assumed.filter(|(line, _)| *line == instr);
        facts.extend(assumed.map(|(_, reason)| format!("**Assumed**: {}.", escape(&reason))));
        self.markdown.list(facts);
        if let Some(value) = dest {
            self.constant(value);
        }
        if let Some(code) = both().find(|code| code.peak().is_some_and(|(peak, _)| peak == instr)) {
            self.live_at_peak(code);
        }
        self.operation(instr);
    }

    fn machine_code(&mut self, instr: InstrId, code: &MachineCode) {
        let heading = format!("nir-analyzer's code for **{}**", code.target_name());
        let own: Vec<_> = code.instructions_of(instr).collect();
        if code.unsupported_reason(instr).is_some_and(is_error) {
            self.markdown
                .paragraph("This line has an error, so it is left out and its result is unknown.");
        } else if let Some(reason) = code.unsupported_reason(instr) {
            self.markdown.paragraph(format!(
                "Unsupported on **{}**: {}.",
                code.target_name(),
                escape(reason)
            ));
        } else if own.iter().any(|machine| machine.clause.is_some()) {
            self.markdown
                .paragraph(format!("{heading}, with the line's own instructions marked `>`:"));
            self.markdown.code_block("asm", &in_context(code, instr, &own));
        } else if !own.is_empty() {
            let cycles = count(own.iter().map(|machine| machine.cycles).sum::<u32>(), "cycle");
            self.markdown.paragraph(format!("{heading}, an estimated {cycles} to issue:"));
            self.instructions(code, &own);
        } else if let Some(note) = status_note(code, instr) {
            self.markdown.paragraph(format!("In {heading}: {note}."));
            let hosts = match &code.compiled().lines[instr.index()].status {
                LineStatus::FoldedInto(hosts) => &hosts[..hosts.len().min(MAX_FOLDED_LINES)],
                LineStatus::SameAs(earlier) => std::slice::from_ref(earlier),
                _ => &[],
            };
            self.instructions(
                code,
                &hosts.iter().flat_map(|&host| code.instructions_of(host)).collect::<Vec<_>>(),
            );
        }
    }

    fn instructions(&mut self, code: &MachineCode, instructions: &[&MachineInstr]) {
        let (shown, hidden) = instructions.split_at(instructions.len().min(MAX_INSTRUCTIONS));
        let Some(width) = shown.iter().map(|machine| machine.text.len()).max() else { return };
        let more = (!hidden.is_empty()).then(|| format!("; and {} more", hidden.len()));
        let lines = shown.iter().map(|machine| code.with_encoding(machine, width)).chain(more);
        self.markdown.code_block("asm", &join(lines, "\n"));
    }

    pub(super) fn live_at_peak(&mut self, code: &MachineCode) {
        let mut live = code.live_at_peak();
        // The peak is one of VGPRs, and descriptors that live throughout would crowd those out.
        live.sort_by_key(|value| value.vgprs == 0);
        let units = code.units();
        let row = |name: String, counted: &[LiveValue], details: [String; 3]| {
            let sum = counted
                .iter()
                .map(|value| Pressure { vgprs: value.vgprs, sgprs: value.sgprs })
                .sum();
            let sizes = units
                .numbers(sum)
                .map(|sum| if sum == 0 { String::new() } else { sum.to_string() });
            [name].into_iter().chain(sizes).chain(details).collect::<Vec<_>>()
        };
        let (shown, hidden) = live.split_at(live.len().min(MAX_LIVE_VALUES));
        let listed = shown.iter().map(|value| {
            let name = match value.holder {
                Holder::Value(_) => markdown::code(&value.name).replace('|', "\\|"),
                _ => escape(&value.name),
            };
            let register = value.register.as_deref().map_or(String::new(), markdown::code);
            let line = self.placed.document.line(value.span.start) + 1;
            let details = [register, line.to_string(), count(value.instructions, "instruction")];
            row(name, std::slice::from_ref(value), details)
        });
        let rest = (!hidden.is_empty())
            .then(|| row(format!("{} more", hidden.len()), hidden, Default::default()));
        let rows: Vec<_> = listed
            .chain(rest)
            .chain([row("**Total**".to_owned(), &live, Default::default())])
            .collect();
        let sizes = units.headings();
        let title =
            if code.is_drivers() { "Live at the driver's peak" } else { "Live at the peak" };
        if !live.is_empty() {
            self.markdown.table(
                &[&[title], sizes, &["Written to", "From line", "Live over"]].concat(),
                rows,
            );
        }
        if units == Units::Gprs {
            self.markdown.paragraph(
                "A GPR has four channels. The table has the fullest one, which decides the count.",
            );
        }
        self.markdown
            .paragraph(code.occupancy().map(|occupancy| occupancy.explanation).unwrap_or_default());
    }

    fn operation(&mut self, instr: InstrId) {
        let shader = &self.placed.shader;
        let signature = match &shader[instr].kind {
            InstrKind::Alu(alu) => Signature::of_alu(alu.op, shader.dialect),
            InstrKind::Intrinsic(op, _) => Signature::of_intrinsic(*op, shader.dialect),
            InstrKind::Tex(texture) => Signature::of_texture(texture.op),
            kind => {
                if let Some(meaning) = meaning(kind) {
                    self.markdown.rule();
                    self.markdown.paragraph(meaning);
                }
                return;
            }
        };
        self.markdown.rule();
        self.markdown.code_block("nir", &signature.label);
        self.markdown.paragraph(signature.documentation);
    }
}

/// A line's instructions among the other slots of their groups, under the instructions that start
/// their clauses.
fn in_context(code: &MachineCode, line: InstrId, own: &[&MachineInstr]) -> String {
    let (shown, hidden) = own.split_at(own.len().min(MAX_INSTRUCTIONS));
    let (mut rows, mut step) = (Vec::new(), 0);
    for machine in &code.compiled().instructions {
        let is_own = machine.origin == Some(line);
        let is_related = |other: &&MachineInstr| match machine.clause {
            None => other.clause == Some(step),
            Some(_) => machine.group.is_some() && other.group == machine.group,
        };
        if shown.iter().any(|other| other.bytes == machine.bytes || is_related(other)) {
            let indent = if machine.clause.is_some() { "  " } else { "" };
            rows.push(format!("{} {indent}{}", if is_own { '>' } else { ' ' }, machine.text));
        }
        step += u32::from(machine.clause.is_none());
    }
    rows.extend((!hidden.is_empty()).then(|| format!("; and {} more", hidden.len())));
    rows.join("\n")
}

fn pressure(code: &MachineCode, instr: InstrId, names_maker: bool) -> Option<String> {
    let facts = &code.compiled().lines[instr.index()];
    let (live, (peak, at_peak)) = (facts.pressure?, code.peak()?);
    let (here, kind) = (code.units().all(live), code.units().nouns()[0]);
    let spills = match facts.spills {
        true => format!(" {}", code.explain_spills(|line| line == instr)),
        false => String::new(),
    };
    let maker = if names_maker { format!(" in {}", code.maker()) } else { String::new() };
    Some(match peak == instr {
        true => format!("Live here{maker}: {here}. This is the **peak**.{spills}"),
        false => format!(
            "Live here{maker}: {here}. The peak is {} on line {}.{spills}",
            count(at_peak.vgprs, kind),
            code.placed.line_of(peak)
        ),
    })
}

/// The instructions that are syntax rather than rows of a table.
fn meaning(kind: &InstrKind) -> Option<&'static str> {
    Some(match kind {
        InstrKind::Undef => "A value that nothing has set. Each use may see any bits.",
        InstrKind::Phi => "Takes the source that is listed for the block from which control came.",
        InstrKind::Loop => "Repeats its body until a `break`.",
        InstrKind::Call(_) => "Runs a function. Results come back through deref parameters.",
        InstrKind::ParallelCopy { .. } => {
            "Reads all of its sources before it writes any destination."
        }
        InstrKind::Jump(Jump::Break) => "Leaves the innermost loop.",
        InstrKind::Jump(Jump::Continue) => "Starts the next iteration of the innermost loop.",
        InstrKind::Jump(Jump::Return) => "Leaves the function.",
        InstrKind::Jump(Jump::Halt) => "Ends the invocation, from any depth of calls.",
        InstrKind::Deref(deref) => match deref.kind {
            DerefKind::Var { .. } => "A pointer to a variable.",
            DerefKind::Array => "A pointer to one element of an array, a matrix or a vector.",
            DerefKind::PtrAsArray => {
                "A pointer moved on by a number of elements, as `p + i` is in C."
            }
            DerefKind::ArrayWildcard => "Stands for every element of an array, in a copy.",
            DerefKind::Struct { .. } => "A pointer to one member of a struct.",
            DerefKind::Cast { .. } => "Takes a value as a pointer of the given type and mode.",
            _ => return None,
        },
        InstrKind::Unknown { .. } => {
            "nir-analyzer does not know this operation. It may be from a newer Mesa."
        }
        _ => return None,
    })
}
