//! What hovers say of the driver's code: a line's instructions, and an instruction's lines.

use backend::LineStatus;
use backend::driver::{self, Definition, Relation, Step};
use ir_syntax::ir::{InstrId, Span};

use super::instruction::MAX_INSTRUCTIONS;
use super::{Page, lines};
use crate::driver_code::Spot;
use crate::machine_code::{MachineCode, NoCode, status_note};
use crate::markdown::{code, count, join, printable};

impl Page<'_> {
    pub(super) fn drivers_instructions(&mut self, instr: InstrId, theirs: &MachineCode) {
        let Some(driver) = &theirs.driver else { return };
        let heading = format!("driver's code for **{}**", theirs.target_name());
        let note = status_note(theirs, instr);
        self.markdown.paragraph(match &note {
            Some(note) => format!("In the {heading}: {note}."),
            None => format!("The {heading}:"),
        });
        let steps: Vec<usize> = driver.steps_of(instr).collect();
        let (shown, hidden) = steps.split_at(steps.len().min(MAX_INSTRUCTIONS));
        let text = |step: usize| printable(&theirs.compiled().instructions[step].text);
        let Some(width) = shown.iter().map(|&step| text(step).len()).max() else { return };
        let rows = shown.iter().map(|&step| {
            let remark = match driver.steps()[step].relation {
                Relation::Probably => ", probably",
                Relation::Serves => ", serves it",
                _ => "",
            };
            format!("{:width$} ; line {}{remark}", text(step), driver.line_of(step))
        });
        let more = (!hidden.is_empty()).then(|| format!("; and {} more", hidden.len()));
        self.markdown.code_block("asm", &join(rows.chain(more), "\n"));
    }

    pub(super) fn both_shaders(&mut self, theirs: &MachineCode, ours: &MachineCode) {
        let rows = theirs.figures().into_iter().zip(ours.figures());
        let rows = rows.map(|((name, a), (_, b))| vec![name.into(), a.to_string(), b.to_string()]);
        self.markdown.table(&[&ours.target_name(), "The driver's code", "nir-analyzer's"], rows);
        self.markdown.paragraph(
            "The driver's figures are counted from its disassembly, and so after scheduling.",
        );
        self.markdown.list(theirs.driver_caveats().into_iter().map(|it| format!("Note: {it}.")));
        self.caveats(ours);
        if let Some((peak, _)) = theirs.peak() {
            let line = self.placed.line_of(peak);
            self.markdown.paragraph(format!("The driver's pressure peaks on line {line}."));
            self.live_at_peak(theirs);
        }
    }

    /// Returns the register under the cursor, if there is one.
    pub(super) fn traced_instruction(&mut self, spot: &Spot, offset: u32) -> Option<Span> {
        let step = self.nir_behind(spot);
        let operand = spot.operand_at(offset);
        let register = operand.iter().filter_map(|operand| {
            let (name, sources) = (code(self.placed.source(operand.span)), spot.sources(operand));
            let written: Vec<u32> = (sources.iter())
                .filter_map(|it| {
                    if let &Definition::Step(at) = it { Some(spot.line_of(at)) } else { None }
                })
                .collect();
            match (written.is_empty(), sources.contains(&Definition::Input)) {
                (true, true) => Some(format!("{name} holds an input of the wave.")),
                (true, false) => None,
                (false, _) => Some(format!("{name} was written on {}.", lines(written))),
            }
        });
        let live = step.iter().map(|Step { live, .. }| {
            format!("Live here: {}, {}.", count(live.vgprs, "VGPR"), count(live.sgprs, "SGPR"))
        });
        let in_ir = step.iter().filter(|step| !step.aco_ir.is_empty()).map(|step| {
            let numbers = step.aco_ir.iter().map(|&span| self.placed.line_number(span));
            format!("In ACO's IR it is on {}.", lines(numbers))
        });
        let facts: Vec<String> = register.chain(live).chain(in_ir).collect();
        self.markdown.list(facts);
        self.markdown.rule();
        operand.map(|operand| operand.span)
    }

    pub(super) fn aco_instruction(&mut self, offset: u32) -> Option<Span> {
        let spot = (self.spot)()?;
        let span = self.nir_behind(&spot)?.aco_ir.iter().copied().find(|it| it.touches(offset))?;
        self.markdown
            .paragraph(format!("In the disassembly it is on line {}.", spot.line_of(spot.step)));
        Some(span)
    }

    fn nir_behind<'s>(&mut self, spot: &'s Spot) -> Option<&'s Step> {
        let theirs = match &spot.code {
            Ok(theirs) => theirs,
            Err(NoCode::OutOfDate) => {
                self.markdown.paragraph("This code is **out of date**: the NIR has been edited.");
                return None;
            }
            Err(_) => {
                self.markdown
                    .paragraph("Not traced: no NIR of this log was found to fit this code.");
                return None;
            }
        };
        let step = &theirs.driver.as_ref()?.steps()[spot.step];
        let numbers = lines(step.lines.iter().map(|&line| theirs.placed.line_of(line)));
        self.markdown.paragraph(match step.relation {
            Relation::Computes => format!("Computes {numbers}:"),
            Relation::Probably => {
                format!("**Probably** computes {numbers}, going by its neighbours:")
            }
            Relation::Serves => format!("Copies, waits or branches for the sake of {numbers}:"),
            Relation::Shader => "Belongs to no line, but to the shader as a whole.".to_owned(),
            Relation::OtherStage => "Belongs to a stage whose NIR the log lacks.".to_owned(),
            Relation::Untraced => "This instruction **could not be traced** to a line.".to_owned(),
        });
        if !step.lines.is_empty() {
            let nir = step.lines.iter().map(|&it| theirs.placed.compact(theirs.shader()[it].span));
            self.markdown.code_block("nir", &join(nir, "\n"));
        }
        Some(step)
    }
}

/// Whether our code does a line's work with the same opcodes as the driver's.
pub(super) fn is_alike(theirs: &MachineCode, ours: &MachineCode, line: InstrId) -> bool {
    let status = |code: &MachineCode| code.compiled().lines[line.index()].status.clone();
    let opcodes = |code: &MachineCode| {
        let own = code.instructions_of(line).filter_map(|machine| {
            let half = usize::from(machine.origin != Some(line));
            let bytes = &code.binary()[machine.bytes.clone()];
            driver::work(&code.targeting().options(), bytes, half)
        });
        let mut names: Vec<_> = own.collect();
        names.sort_unstable();
        names
    };
    status(theirs) != LineStatus::Untraced && opcodes(theirs) == opcodes(ours)
}
