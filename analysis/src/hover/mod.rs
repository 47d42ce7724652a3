//! Hover: finds what is under the cursor, and has the file for its kind describe it.

mod aco_ir;
mod constant;
mod declaration;
mod disassembly;
mod driver;
mod instruction;
mod value;

use ir_syntax::ir::{InstrId, InstrKind, Role, Span};

use crate::driver_code::Spot;
use crate::machine_code::{MachineCode, NO_EFFECT, NoCode};
use crate::markdown::{Markdown, code, count, escape, join};
use crate::mentions::{Access, Entity};
use crate::parsed::Placed;
use crate::settings::TargetChoice;
use crate::{Cancellable, Snapshot, Targeting};

/// A longer list of lines ends with how many more there are.
const MAX_LISTED_LINES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

impl Snapshot {
    /// Waits for the backend where the answer has machine code, so it is never stale.
    pub fn hover(&self, offset: u32) -> Cancellable<Option<Hover>> {
        self.query(|| {
            let section = self.section_at(offset)?;
            let placed = self.placed(section);
            let code = || self.code_of(section, TargetChoice::default());
            let targeting = self.targeting(section, TargetChoice::default());
            let (theirs, spot) =
                (|| self.driver_code_of(section, targeting).ok(), || self.spot(offset));
            let markdown = Markdown::default();
            let mut page =
                Page { placed: &placed, targeting, theirs: &theirs, spot: &spot, markdown };
            let span = page.describe(placed.relative(offset), code)?;
            Some(Hover { span: placed.absolute(span), markdown: page.markdown.finish() })
        })
    }
}

/// A hover that is being written.
struct Page<'a> {
    placed: &'a Placed,
    targeting: Targeting,
    /// The driver's code, if it is for this NIR and this target.
    theirs: &'a dyn Fn() -> Option<MachineCode>,
    /// The driver's instruction under the cursor.
    spot: &'a dyn Fn() -> Option<Spot>,
    markdown: Markdown,
}

impl Page<'_> {
    /// Returns the span that was described.
    fn describe(
        &mut self,
        offset: u32,
        code: impl Fn() -> Result<MachineCode, NoCode>,
    ) -> Option<Span> {
        let placed = self.placed;
        if let Some(mention) = placed.mention_at(offset) {
            match (mention.entity, placed.instr_on_line(offset)) {
                (Entity::Value(_), Some(instr)) if mention.access == Access::Definition => {
                    self.line(instr, &code())
                }
                (Entity::Value(value), _) => {
                    self.value(value, (self.theirs)().or_else(|| code().ok()).as_ref())
                }
                (entity, _) => self.declaration(entity),
            }
            return Some(mention.span);
        }
        if let Some(instr) = placed.instr_on_line(offset) {
            return self.index_or_role(instr, offset).or_else(|| {
                self.line(instr, &code());
                let (name, whole) = (placed.shader[instr].op_span, placed.shader[instr].span);
                Some(if name.touches(offset) { name } else { whole })
            });
        }
        if let Some(title) = placed.shader.header.span.filter(|title| title.touches(offset)) {
            self.shader(&code());
            return Some(title);
        }
        (self.aco_temporary(offset))
            .or_else(|| self.disassembly(offset))
            .or_else(|| self.aco_instruction(offset))
    }

    fn line(&mut self, instr: InstrId, code: &Result<MachineCode, NoCode>) {
        self.instruction(instr, code);
        if let Ok(code) = code {
            self.markdown.rule();
            self.caveats(code);
        }
    }

    fn caveats(&mut self, code: &MachineCode) {
        let conflict = self
            .targeting
            .conflict()
            .map_or(String::new(), |conflict| format!(", but **{conflict}**"));
        let gaps = code
            .gaps()
            .map_or(String::new(), |gaps| format!(" The figures are **incomplete**: {gaps}."));
        self.markdown.paragraph(format!("Target: {}{conflict}.{gaps}", code.target_label()));
        if code.has_no_effect() {
            self.markdown.paragraph(format!("No peak: {NO_EFFECT}."));
        }
        if let Some(change) = &code.change {
            self.markdown.paragraph(format!("The driver's code is **out of date**: {change}."));
        }
    }

    fn index_or_role(&mut self, instr: InstrId, offset: u32) -> Option<Span> {
        let shader = &self.placed.shader;
        let (span, name, description) = match shader[instr].kind {
            InstrKind::Intrinsic(_, indices) => {
                let index = shader[indices].iter().find(|index| index.span.touches(offset))?;
                (index.span, index.kind?.name(), index.kind?.description())
            }
            InstrKind::Tex(_) => {
                let src = shader.srcs(instr).iter().rfind(|src| src.name_span.end < offset)?;
                let Role::Tex(role) = src.role else { return None };
                let rest = self
                    .placed
                    .source(Span { start: src.name_span.end, end: shader[instr].span.end });
                let start = src.name_span.end as usize + rest.find(role.name())?;
                (
                    Some(Span::new(start, start + role.name().len()))
                        .filter(|label| label.touches(offset))?,
                    role.name(),
                    role.description(),
                )
            }
            _ => return None,
        };
        self.markdown.paragraph(format!("{}: {description}", code(name)));
        Some(span)
    }

    fn shader(&mut self, code: &Result<MachineCode, NoCode>) {
        if let (Some(theirs), Ok(ours)) = ((self.theirs)(), code) {
            return self.both_shaders(&theirs, ours);
        }
        let code = match code {
            Ok(code) => code,
            Err(why) => return self.no_code(why),
        };
        let figures = code.figures().into_iter();
        let rows = figures.map(|(name, figure)| vec![name.to_owned(), figure.to_string()]);
        self.markdown.table(&["nir-analyzer's code", &code.target_name()], rows);
        self.caveats(code);
        if let Some((peak, _)) = code.peak() {
            self.markdown
                .paragraph(format!("Pressure peaks on line {}.", self.placed.line_of(peak)));
            self.live_at_peak(code);
        }
    }

    fn no_code(&mut self, why: &NoCode) {
        let line = |span: Span| self.placed.document.line(span.start) + 1;
        let detail = match why {
            NoCode::Invalid(errors) => {
                format!(", on {}", lines(errors.iter().map(|error| line(error.span))))
            }
            NoCode::Failed { span: Some(span), .. } => format!(" (line {})", line(*span)),
            _ => String::new(),
        };
        self.markdown.paragraph(format!("No machine code: {}{detail}.", escape(&why.to_string())));
    }

    /// `Used on lines 4, 7.`, from the mentions of an entity with this access.
    fn mentioned(&self, entity: Entity, access: Access, verb: &str) -> String {
        let mentions = self.placed.mentions_of(entity).filter(|mention| mention.access == access);
        let numbers: Vec<_> =
            mentions.map(|mention| self.placed.line_number(mention.span)).collect();
        match numbers.len() {
            0 => format!("Never {}.", verb.to_lowercase()),
            times if times > MAX_LISTED_LINES => {
                format!("{verb} {}, on {}.", count(times, "time"), lines(numbers))
            }
            _ => format!("{verb} on {}.", lines(numbers)),
        }
    }
}

/// `line 4`, `lines 4, 7`, from ascending numbers.
fn lines(numbers: impl IntoIterator<Item = u32>) -> String {
    let mut numbers: Vec<_> = numbers.into_iter().collect();
    numbers.dedup();
    let listed = join(numbers.iter().take(MAX_LISTED_LINES), ", ");
    match numbers.len() {
        1 => format!("line {listed}"),
        all if all > MAX_LISTED_LINES => {
            format!("lines {listed} and {} more", all - MAX_LISTED_LINES)
        }
        _ => format!("lines {listed}"),
    }
}

#[cfg(test)]
mod tests;
