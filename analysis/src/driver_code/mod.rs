//! The code that the driver printed, as a [`MachineCode`] like our own.

mod edits;
mod listing;
mod navigation;
mod registers;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use backend::Compiled;
use backend::driver::{Printed, Relation, Step, Tracing};
use ir_syntax::ir::{InstrId, Span, Stage};
use ir_syntax::log::DriverListing;

pub(crate) use edits::digest;
pub(crate) use navigation::Spot;

use crate::diagnostics::Diagnostic;
use crate::document::Section;
use crate::machine_code::{self, MachineCode, NoCode};
use crate::markdown::count;
use crate::parsed::{Parsed, Placed};
use crate::settings::TargetChoice;
use crate::stats::Dump;
use crate::{Cancellable, File, Snapshot, Targeting, db};

/// A shader's code stands at most this many shaders behind it: a pipeline has five stages.
pub(crate) const MAX_DISTANCE: usize = 4;

/// Whose code is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Maker {
    #[default]
    Ours,
    Driver,
    /// The driver's if the log has it for this NIR and this target, and else ours.
    Preferred,
}

/// Where one of the driver's instructions is printed, and what it was traced to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Provenance {
    pub span: Span,
    pub relation: Relation,
    /// The likeliest first.
    pub lines: Vec<Span>,
    pub live_vgprs: u32,
    pub live_sgprs: u32,
}

pub(crate) struct Traced {
    compiled: Arc<Compiled>,
    tracing: Tracing,
    /// Which of the sections that were searched has the listing, and which of its listings it is.
    place: (usize, usize),
}

#[derive(Clone)]
pub(crate) struct DriverCode {
    traced: Arc<Traced>,
    /// The section that has the listing.
    home: Placed,
}

impl std::fmt::Debug for DriverCode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.steps()).finish()
    }
}

impl DriverCode {
    pub(crate) fn steps(&self) -> &[Step] {
        &self.traced.tracing.steps
    }

    pub(crate) fn listing(&self) -> &DriverListing {
        &self.home.driver_listings()[self.traced.place.1]
    }

    /// In the document.
    pub(crate) fn span_of(&self, step: usize) -> Span {
        self.home.absolute(self.listing().lines[step].span)
    }

    /// Counted from 1.
    pub(crate) fn line_of(&self, step: usize) -> u32 {
        self.home.line_number(self.listing().lines[step].span)
    }

    /// The instructions that do some of a line's work.
    pub(crate) fn steps_of(&self, line: InstrId) -> impl Iterator<Item = usize> + Clone {
        (0..self.steps().len()).filter(move |&step| self.steps()[step].lines.contains(&line))
    }
}

/// How far behind a shader the sections are that can have its code. `facts` tells of the section at
/// a distance whether it has disassembly; `None` is the end of the log.
fn distances(
    has_disassembly: impl Fn(usize) -> Option<bool>,
    stage: impl Fn(usize) -> Option<Stage>,
) -> Vec<usize> {
    if has_disassembly(0) == Some(true) {
        return vec![0];
    }
    let later = (1..=MAX_DISTANCE).map_while(|it| Some((it, has_disassembly(it)?)));
    let with_code = later.filter_map(|(distance, has_code)| has_code.then_some(distance));
    // A second shader of one stage begins another pipeline, or is a later form of this shader.
    with_code.take_while(|&last| (1..=last).all(|between| stage(between) != stage(0))).collect()
}

pub(crate) fn trace(
    parsed: &Arc<Parsed>,
    diagnostics: &[Diagnostic],
    homes: &[Arc<Parsed>],
    options: &backend::Options,
    poll: &dyn Fn(),
) -> Result<Arc<Traced>, NoCode> {
    /// radeonsi can print any number of variants behind one shader.
    const MAX_LISTINGS: usize = 12;
    let (mut places, mut printed) = (Vec::new(), Vec::new());
    for (index, home) in homes.iter().enumerate() {
        let (listings, mut end_of_last) = (home.driver_listings(), 0);
        for (number, listing) in listings.iter().enumerate().take(MAX_LISTINGS) {
            let between = end_of_last..listing.lines[0].span.start;
            end_of_last = between.end;
            let aco_ir = home.aco_listings().iter().rfind(|it| between.contains(&it.span.start));
            let is_adjacent = Arc::ptr_eq(home, parsed) && listings.len() == 1;
            places.push((index, number));
            printed.push(Printed { listing, aco_ir, is_adjacent });
        }
    }
    let (mut found, mut is_misfit) = (None, false);
    let compiled = machine_code::compile_with(parsed, diagnostics, |shader| {
        let traced = backend::driver::trace(shader, &printed, options, poll)?;
        is_misfit = traced.is_none();
        let (compiled, tracing) = traced.ok_or_else(|| backend::Error::new(String::new()))?;
        found = Some(tracing);
        Ok(compiled)
    });
    let compiled =
        compiled.map_err(|reason| if is_misfit { NoCode::DoesNotFit } else { reason })?;
    let tracing = found.ok_or(NoCode::DoesNotFit)?;
    Ok(Arc::new(Traced { compiled: Arc::new(compiled), place: places[tracing.listing], tracing }))
}

/// The driver's code is for one target, whatever the user would like.
fn check_target(targeting: &Targeting) -> Result<(), NoCode> {
    let conflict = || "the log's code is for an AMD chip".to_owned();
    match targeting.conflict().or_else(|| (!targeting.target.is_gcn()).then(conflict)) {
        Some(conflict) => Err(NoCode::OtherTarget(conflict)),
        None => Ok(()),
    }
}

impl Snapshot {
    /// As [`Self::machine_code`], which gives ours.
    pub fn code_by(
        &self,
        maker: Maker,
        offset: u32,
        choice: TargetChoice,
    ) -> Cancellable<Result<MachineCode, NoCode>> {
        self.query(|| {
            let section = self.shader_near(offset).ok_or(NoCode::NoShader)?;
            match maker {
                Maker::Ours => self.code_of(section, choice),
                Maker::Driver => self.driver_code_of(section, self.targeting(section, choice)),
                Maker::Preferred => self.preferred_code_of(section, choice),
            }
        })
    }

    pub(crate) fn preferred_code_of(
        &self,
        section: &Section,
        choice: TargetChoice,
    ) -> Result<MachineCode, NoCode> {
        let theirs = self.driver_code_of(section, self.targeting(section, choice));
        theirs.or_else(|_| self.code_of(section, choice))
    }

    pub(crate) fn driver_code_of(
        &self,
        section: &Section,
        targeting: Targeting,
    ) -> Result<MachineCode, NoCode> {
        let homes = self.homes(section);
        match () {
            _ if homes.is_empty() => return Err(NoCode::NotPrinted),
            _ if self.is_edited(section) => return Err(NoCode::OutOfDate),
            _ => check_target(&targeting)?,
        }
        let sources = homes.iter().map(|home| home.source).collect();
        let traced = db::traced(&self.db, section.source, sources, targeting.options());
        let (placed, diagnostics) = (self.placed(section), &self.checked(section).diagnostics);
        MachineCode::traced(placed, targeting, diagnostics, traced, |it| self.placed(homes[it]))
    }

    /// The sections that can have a shader's code.
    fn homes(&self, section: &Section) -> Vec<&Section> {
        let rest = &self.state.sections[self.state.section_index(section.span.start)..];
        let has_disassembly = |distance: usize| {
            let section = rest.get(distance)?;
            Some(db::evidence(&self.db, section.source, section.has_nir).has_disassembly())
        };
        let stage = |distance: usize| db::dump(&self.db, rest[distance].source).stage();
        distances(has_disassembly, stage).into_iter().map(|distance| &rest[distance]).collect()
    }
}

impl File<'_> {
    pub fn has_disassembly(&self) -> bool {
        (1..=self.shader_count()).any(|section| self.evidence(section).has_disassembly())
    }

    /// The code that the driver printed for one shader.
    pub fn driver_code(&self, index: usize, flags: TargetChoice) -> Result<MachineCode, NoCode> {
        let placed = self.placed(index).ok_or(NoCode::NoShader)?;
        let has_disassembly = |distance: usize| {
            self.shader_text(index + distance)?;
            Some(self.evidence(index + distance + 1).has_disassembly())
        };
        let stage = |distance: usize| Dump::new(self.shader_text(index + distance)?.1).stage();
        let home = |distance| {
            if distance == 0 { Some(placed.clone()) } else { self.placed(index + distance) }
        };
        let homes: Vec<Placed> =
            distances(has_disassembly, stage).into_iter().filter_map(home).collect();
        if homes.is_empty() {
            return Err(NoCode::NotPrinted);
        }
        let (targeting, diagnostics) = (self.targeting(index, flags), placed.validate(0));
        check_target(&targeting)?;
        let parsed: Vec<_> = homes.iter().map(|home| Arc::clone(&home.parsed)).collect();
        let traced = trace(&placed.parsed, &diagnostics, &parsed, &targeting.options(), &|| ());
        MachineCode::traced(placed, targeting, &diagnostics, traced, |it| homes[it].clone())
    }
}

impl MachineCode {
    fn traced(
        placed: Placed,
        targeting: Targeting,
        diagnostics: &[Diagnostic],
        traced: Result<Arc<Traced>, NoCode>,
        home: impl FnOnce(usize) -> Placed,
    ) -> Result<Self, NoCode> {
        let compiled = traced.clone().map(|traced| Arc::clone(&traced.compiled));
        let mut code = MachineCode::new(placed, targeting, diagnostics, compiled)?;
        code.driver = traced.ok().map(|traced| DriverCode { home: home(traced.place.0), traced });
        Ok(code)
    }

    pub fn is_drivers(&self) -> bool {
        self.driver.is_some()
    }

    /// `the driver's code` or `nir-analyzer's code`.
    pub fn maker(&self) -> &'static str {
        if self.is_drivers() { "the driver's code" } else { "nir-analyzer's code" }
    }

    pub(crate) fn provenance(&self, index: usize) -> Option<Provenance> {
        let driver = self.driver.as_ref()?;
        let Step { relation, lines, live, .. } = &driver.steps()[index];
        Some(Provenance {
            span: driver.span_of(index),
            relation: *relation,
            lines: lines.iter().map(|&line| self.span_of(line)).collect(),
            live_vgprs: live.vgprs,
            live_sgprs: live.sgprs,
        })
    }

    /// What a reader must know about how this code stands to the driver's.
    pub(crate) fn driver_caveats(&self) -> Vec<String> {
        let edited = self.change.iter().map(|it| format!("the driver's code is out of date: {it}"));
        let Some(driver) = &self.driver else { return edited.collect() };
        let untraced = driver.steps().iter().filter(|it| it.relation == Relation::Untraced).count();
        let opaque = driver.traced.tracing.first_opaque.map(|step| {
            format!("live registers leave out those that line {} uses", driver.line_of(step))
        });
        let caveats = [
            driver.listing().is_merged.then(|| "the figures are of two merged stages".to_owned()),
            (untraced > 0).then(|| format!("{} not traced", count(untraced, "instruction"))),
            opaque,
        ];
        caveats.into_iter().flatten().collect()
    }
}
