//! What a log says of its sources, and the code to show beside them.

use ir_syntax::ir::{InstrId, Shader};

use super::{SourceLine, source_lines};
use crate::{Cancellable, MachineCode, Maker, NoCode, Snapshot, TargetChoice};

/// A source file that a shader of the log has lines from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedFile {
    /// As the log has it.
    pub name: String,
    /// Where the shader starts.
    pub shader: u32,
}

pub(crate) fn named_files(shader: &Shader) -> Vec<String> {
    let mut names: Vec<_> = shader.locations.iter().filter_map(|it| Some(it.source?.0)).collect();
    names.sort_unstable();
    names.dedup();
    names.into_iter().map(|name| shader[name].to_owned()).collect()
}

impl Snapshot {
    /// In the order of the shaders.
    pub fn named_files(&self) -> Cancellable<Vec<NamedFile>> {
        self.query(|| {
            let named = self.shaders().flat_map(|section| {
                let names = self.checked(section).source_files.iter().cloned();
                names.map(|name| NamedFile { name, shader: section.span.start })
            });
            named.collect()
        })
    }

    /// The code that a source file is shown with.
    pub fn code_for(&self, file: &NamedFile) -> Cancellable<Result<MachineCode, NoCode>> {
        self.code_by(Maker::Preferred, file.shader, TargetChoice::default())
    }

    /// The line that the instruction at `offset` came from, in NIR or in the driver's code.
    pub fn source_at(&self, offset: u32) -> Cancellable<Option<SourceLine>> {
        let of = |shader: &Shader, instr: InstrId| {
            let shader = Some(shader).filter(|shader| !shader.locations.is_empty())?;
            SourceLine::of(shader, shader.instr_locations()[instr.index()]?)
        };
        self.at(offset, |placed, relative| match placed.instr_on_line(relative) {
            Some(instr) => of(&placed.shader, instr),
            None => {
                let spot = self.spot(offset)?;
                let code = spot.code.as_ref().ok()?;
                of(code.shader(), code.placing_line(spot.step, &source_lines(code.shader()))?)
            }
        })
    }

    /// The line that the comment at `offset` names.
    pub fn location_at(&self, offset: u32) -> Cancellable<Option<SourceLine>> {
        self.at(offset, |placed, offset| {
            let location = placed.shader.locations.iter().find(|it| it.span.touches(offset))?;
            SourceLine::of(&placed.shader, location)
        })
    }
}
