//! Between the NIR, ACO's IR and the disassembly, and among the disassembly's registers.

use std::sync::Arc;

use backend::driver::{self, Flow, Relation};
use ir_syntax::ir::{InstrId, Span};
use ir_syntax::log::DriverLine;

use super::registers::{self, Operand};
use super::{DriverCode, MAX_DISTANCE};
use crate::document::Section;
use crate::machine_code::{MachineCode, NoCode};
use crate::mentions::Access;
use crate::navigation::{Definition, Reference};
use crate::parsed::Placed;
use crate::settings::TargetChoice;
use crate::{Snapshot, db};

/// One line of a disassembly.
pub(crate) struct Spot {
    home: Placed,
    listing: usize,
    pub(crate) step: usize,
    /// The code of the shader that the line belongs to.
    pub(crate) code: Result<MachineCode, NoCode>,
    /// For a listing that belongs to none.
    untraced: Option<Arc<Flow>>,
}

impl Snapshot {
    /// The line of disassembly at `offset`, or the one that the instruction of ACO's IR there is.
    pub(crate) fn spot(&self, offset: u32) -> Option<Spot> {
        let section = self.section_at(offset)?;
        let home = self.placed(section);
        let line = home.line_around(home.relative(offset));
        let listings = home.driver_listings();
        let listing =
            listings.iter().position(|it| it.lines.iter().any(|it| it.span.end >= line.start))?;
        let printed = listings[listing].lines.iter().position(|it| line.touches(it.span.start));
        let is_in_ir = home.aco_listings().iter().any(|it| it.span.touches(line.end));
        if printed.is_none() && !is_in_ir {
            return None;
        }
        let step_in = |driver: &DriverCode| {
            let is_here = |span: &Span| line.touches(span.start);
            printed.or_else(|| driver.steps().iter().position(|it| it.aco_ir.iter().any(is_here)))
        };
        let code = self.owner(section, listing, step_in);
        let step = printed.or_else(|| step_in(code.as_ref().ok()?.driver.as_ref()?))?;
        let options = self.targeting(section, TargetChoice::default()).for_log().options();
        let untraced = code.is_err().then(|| db::flow(&self.db, section.source, listing, options));
        Some(Spot { home, listing, step, code, untraced: untraced.flatten() })
    }

    /// Of merged stages, the one that has the best claim to an instruction.
    fn owner(
        &self,
        home: &Section,
        listing: usize,
        step_in: impl Fn(&DriverCode) -> Option<usize>,
    ) -> Result<MachineCode, NoCode> {
        let up_to = &self.state.sections[..=self.state.section_index(home.span.start)];
        let shaders = up_to.iter().rev().take(MAX_DISTANCE + 1).filter(|it| it.has_nir);
        let claims = shaders.filter(|it| self.homes(it).iter().any(|it| it.span == home.span));
        let code_of = |shader: &Section| {
            let targeting = self.targeting(shader, TargetChoice::default()).for_log();
            let code = self.driver_code_of(shader, targeting)?;
            let is_here =
                |it: &DriverCode| (it.home.start, it.traced.place.1) == (home.span.start, listing);
            if code.driver.as_ref().is_some_and(is_here) { Ok(code) } else { Err(NoCode::NoShader) }
        };
        let rank = |code: &Result<MachineCode, NoCode>| match code {
            Ok(code) => {
                let step = code.driver.as_ref().and_then(|it| Some(&it.steps()[step_in(it)?]));
                (0, step.map_or(Relation::Untraced, |step| step.relation) as u8)
            }
            Err(reason) => (1, u8::from(*reason != NoCode::OutOfDate)),
        };
        claims.map(code_of).min_by_key(rank).unwrap_or(Err(NoCode::NoShader))
    }

    /// From a line of NIR to the driver's instructions, and from those to their NIR, to the writes
    /// of a register or to a label.
    pub(crate) fn driver_definitions(&self, offset: u32) -> Option<Vec<Definition>> {
        let section = self.section_at(offset)?;
        let placed = self.placed(section);
        let Some(instr) = placed.instr_on_line(placed.relative(offset)) else {
            return Some(self.spot(offset)?.definitions(placed.relative(offset)));
        };
        let origin = placed.absolute(placed.shader[instr].op_span);
        let targeting = self.targeting(section, TargetChoice::default()).for_log();
        let code = origin.touches(offset).then(|| self.driver_code_of(section, targeting))?.ok()?;
        let driver = code.driver.as_ref()?;
        let works = |&step: &usize| driver.steps()[step].relation != Relation::Serves;
        let has_work = driver.steps_of(instr).any(|step| works(&step));
        let steps = driver.steps_of(instr).filter(|step| !has_work || works(step));
        let spans = steps.map(|step| driver.span_of(step));
        Some(spans.map(|span| Definition { origin, span, name_span: span }).collect())
    }
}

impl Spot {
    fn lines(&self) -> &[DriverLine] {
        &self.home.driver_listings()[self.listing].lines
    }

    fn flow(&self) -> Option<&Flow> {
        let driver = self.code.as_ref().ok().and_then(|code| code.driver.as_ref());
        driver.map(|driver| &driver.traced.tracing.flow).or(self.untraced.as_deref())
    }

    /// Counted from 1.
    pub(crate) fn line_of(&self, step: usize) -> u32 {
        self.home.line_number(self.lines()[step].span)
    }

    fn operands(&self, step: usize) -> Vec<Operand> {
        self.flow().map_or(Vec::new(), |flow| registers::operands(&self.lines()[step], flow, step))
    }

    /// `offset` is relative to the listing's section, here and below.
    pub(crate) fn operand_at(&self, offset: u32) -> Option<Operand> {
        self.operands(self.step).into_iter().find(|operand| operand.span.touches(offset))
    }

    /// Where what the instruction reads from an operand comes from.
    pub(crate) fn sources(&self, operand: &Operand) -> Vec<driver::Definition> {
        let of = |reg| self.flow().into_iter().flat_map(move |it| it.definitions(self.step, reg));
        let mut found: Vec<_> = operand.registers().flat_map(of).collect();
        found.sort();
        found.dedup();
        found
    }

    /// A register that a step uses without spelling it out stands for the step's mnemonic.
    fn mentions(&self, step: usize, of: &Operand, access: Access) -> Vec<Reference> {
        let mut own = self.operands(step);
        own.retain(|operand| of.registers().any(|reg| operand.has(reg)));
        if own.iter().any(|it| it.is_written == (access == Access::Definition)) {
            own.retain(|it| it.is_written == (access == Access::Definition));
        }
        let mnemonic = registers::words(&self.lines()[step]).map(|(span, _)| span);
        let spans = own.iter().map(|it| it.span).chain(mnemonic.take(own.is_empty().into()));
        spans.map(|span| Reference { span: self.home.absolute(span), access }).collect()
    }

    fn definitions(&self, offset: u32) -> Vec<Definition> {
        let (home, line) = (&self.home, &self.lines()[self.step]);
        let to_step = |origin: Span, step: usize, name_span: Span| {
            let span = home.absolute(self.lines()[step].span);
            Definition { origin: home.absolute(origin), span, name_span }
        };
        if let Some(operand) = self.operand_at(offset) {
            let mut steps = steps_among(self.sources(&operand));
            steps.extend((steps.is_empty() && operand.is_written).then_some(self.step));
            let written = |step: usize| {
                let mentions = self.mentions(step, &operand, Access::Definition).into_iter();
                mentions.map(move |it| to_step(operand.span, step, it.span))
            };
            return steps.into_iter().flat_map(written).collect();
        }
        let label = registers::words(line).skip(1).find(|(span, _)| span.touches(offset));
        if let Some(((origin, _), step)) =
            label.zip(self.flow().and_then(|it| it.target(self.step)))
        {
            return vec![to_step(origin, step, home.absolute(self.lines()[step].span))];
        }
        let Ok(code) = &self.code else { return Vec::new() };
        let mut spans = code.driver.iter().flat_map(|it| &it.steps()[self.step].aco_ir).copied();
        let origin = home.absolute(spans.find(|it| it.touches(offset)).unwrap_or(line.span));
        let lines = code.driver.iter().flat_map(|driver| &driver.steps()[self.step].lines);
        let to_nir = |&line: &InstrId| {
            let name_span = code.placed.absolute(code.shader()[line].op_span);
            Definition { origin, span: code.span_of(line), name_span }
        };
        lines.map(to_nir).collect()
    }

    /// The writes of the register at `offset` that belong with this mention, and their readers.
    pub(crate) fn references(&self, offset: u32) -> Option<Vec<Reference>> {
        let (operand, flow) = (self.operand_at(offset)?, self.flow()?);
        let (mut writers, mut readers) = (Vec::new(), Vec::new());
        for reg in operand.registers() {
            let definitions = match operand.is_written {
                true => vec![driver::Definition::Step(self.step)],
                false => flow.definitions(self.step, reg),
            };
            readers.extend(flow.readers(reg, &definitions));
            writers.extend(steps_among(definitions));
        }
        let writes = writers.into_iter().map(|step| (step, Access::Definition));
        let all = writes.chain(readers.into_iter().map(|step| (step, Access::Read)));
        let mut found: Vec<_> =
            all.flat_map(|(step, access)| self.mentions(step, &operand, access)).collect();
        found.sort_by_key(|reference| reference.span.start);
        found.dedup_by_key(|reference| reference.span);
        Some(found)
    }
}

fn steps_among(definitions: Vec<driver::Definition>) -> Vec<usize> {
    let step = |it| if let driver::Definition::Step(step) = it { Some(step) } else { None };
    definitions.into_iter().filter_map(step).collect()
}
