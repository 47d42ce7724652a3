//! A shader's code by the lines of the GLSL or HLSL that it came from.

mod editor;
mod listing;
mod lookup;
mod peak;

use std::collections::BTreeMap;
use std::fmt;

use backend::{LineStatus, Pressure};
use ir_syntax::ir::{InstrId, InstrKind, Location, Shader};

pub use editor::{OpenSource, SourceAnnotations};
pub use lookup::NamedFile;
pub(crate) use lookup::named_files;
pub use peak::{PeakShare, SourcePeak};

use crate::machine_code::MachineCode;
use crate::markdown::{code, link};
use crate::text::Text;

/// A release whose RADV prints source locations. That of 25.0 prints none.
pub const MESA_WITH_LINES: &str = "26.2";

/// A line of a source file, as the log names it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct SourceLine {
    /// Anyone may have written it.
    pub file: String,
    /// From 1.
    pub line: u32,
}

/// A file that a log names, as it was found.
#[derive(Clone, Debug)]
pub struct SourceFile {
    pub path: String,
    pub text: Text,
    /// It was changed after the log was written.
    pub is_newer: bool,
}

const NEWER: &str = "is newer than the log, so its lines may have moved";

impl SourceFile {
    /// What to tell the reader of a file that may not be the one that was compiled.
    pub fn warning(&self) -> Option<String> {
        self.is_newer.then(|| format!("{} {NEWER}", self.path))
    }

    /// The line with this number, from 1, without its indentation.
    pub fn quote(&self, number: u32) -> Option<String> {
        let span = self.text.line_span(number.checked_sub(1)?);
        (span.start < self.text.span().end).then(|| self.text.slice(span).trim().to_owned())
    }
}

impl SourceLine {
    fn of(shader: &Shader, location: &Location) -> Option<Self> {
        location.source.map(|(file, line)| SourceLine { file: shader[file].to_owned(), line })
    }

    fn base_name(&self) -> &str {
        self.file.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// `lights.frag:11`, without the folder.
    fn brief(&self) -> String {
        format!("{}:{}", self.base_name(), self.line)
    }

    /// The start of a hover on NIR from this line. `found` has the file and its URL.
    pub fn markdown(&self, found: Option<(&SourceFile, &str)>) -> String {
        let Some((file, url)) = found else {
            return format!("From {}", code(&format!("{}:{}", self.file, self.line)));
        };
        let place = link(&self.brief(), url, self.line);
        match file.quote(self.line) {
            Some(line) if file.is_newer => {
                format!("From {place}: {}\n\nThe file {NEWER}.", code(&line))
            }
            Some(line) => format!("From {place}: {}", code(&line)),
            None => format!("From {place}, but the file has no such line."),
        }
    }
}

/// For each instruction, by [`InstrId::index`], the line that it came from.
pub(crate) fn source_lines(shader: &Shader) -> Vec<Option<SourceLine>> {
    let locations = shader.instr_locations().into_iter();
    locations.map(|location| SourceLine::of(shader, location?)).collect()
}

/// One constant serves many lines, and keeps the location of any one of them. So where it stands
/// says nothing of the pressure on that line.
fn is_constant(shader: &Shader, nir: InstrId) -> bool {
    matches!(shader[nir].kind, InstrKind::Const(_))
}

impl MachineCode {
    /// The NIR line that gives an instruction its source line. The driver fuses lines that have one
    /// into outputs, which have none.
    pub(crate) fn placing_line(
        &self,
        index: usize,
        sources: &[Option<SourceLine>],
    ) -> Option<InstrId> {
        let traced = self.driver.iter().flat_map(|driver| &driver.steps()[index].lines).copied();
        let mut lines = self.compiled().instructions[index].origin.into_iter().chain(traced);
        lines.find(|line| sources[line.index()].is_some())
    }
}

/// What became of one source line.
#[derive(Default)]
struct LineCode {
    /// Where its NIR starts, but for constants.
    first_nir: Option<InstrId>,
    /// Indices of machine instructions. Each instruction is one line's own.
    own: Vec<usize>,
    /// Instructions of other lines that do some of this line's work.
    shared: Vec<usize>,
    /// Where most VGPRs are live while it runs.
    pressure: Option<Pressure>,
    spills: bool,
    is_incomplete: bool,
}

impl LineCode {
    /// Nothing of it is left but constants that need no instruction, or NIR that is never reached.
    fn is_idle(&self) -> bool {
        self.pressure.is_none() && self.own.is_empty() && !self.is_incomplete
    }
}

/// A shader's code, grouped by source line.
struct BySource<'a> {
    code: &'a MachineCode,
    /// By [`InstrId::index`].
    sources: Vec<Option<SourceLine>>,
    lines: BTreeMap<SourceLine, LineCode>,
    /// The instructions of no line.
    unplaced: Vec<usize>,
}

impl<'a> BySource<'a> {
    fn new(code: &'a MachineCode) -> Self {
        Self::with_sources(code, source_lines(code.shader()))
    }

    fn with_sources(code: &'a MachineCode, sources: Vec<Option<SourceLine>>) -> Self {
        let (shader, compiled) = (code.shader(), code.compiled());
        let mut lines = BTreeMap::<_, LineCode>::new();
        let mut guests = vec![Vec::new(); sources.len()];
        for ((source, facts), nir) in sources.iter().zip(&compiled.lines).zip((0..).map(InstrId)) {
            let Some(source) = source else { continue };
            let line = lines.entry(source.clone()).or_default();
            line.spills |= facts.spills;
            line.is_incomplete |= facts.status == LineStatus::Unsupported;
            if is_constant(shader, nir) {
                continue;
            }
            line.first_nir.get_or_insert(nir);
            let pressures = line.pressure.into_iter().chain(facts.pressure);
            line.pressure = pressures.max_by_key(|live| (live.vgprs, live.sgprs));
            if let LineStatus::FoldedInto(hosts) = &facts.status {
                hosts.iter().for_each(|host| guests[host.index()].push(nir));
            }
        }
        let mut unplaced = Vec::new();
        for (index, machine) in compiled.instructions.iter().enumerate() {
            let source = |nir: InstrId| sources[nir.index()].as_ref();
            match code
                .placing_line(index, &sources)
                .and_then(source)
                .and_then(|source| lines.get_mut(source))
            {
                Some(line) => line.own.push(index),
                None => unplaced.push(index),
            }
            let hosts = machine.origin.into_iter().chain(machine.second_origin);
            let folded = hosts.flat_map(|host| &guests[host.index()]).copied();
            for source in machine.second_origin.into_iter().chain(folded).filter_map(source) {
                if let Some(line) = lines.get_mut(source)
                    && ![line.own.last(), line.shared.last()].contains(&Some(&index))
                {
                    line.shared.push(index);
                }
            }
        }
        BySource { code, sources, lines, unplaced }
    }
}

/// Why a shader has no source lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoSourceLines {
    NoLocations,
    /// Its locations have offsets in the SPIR-V only.
    NoDebugInfo,
}

impl NoSourceLines {
    fn of(shader: &Shader) -> Self {
        if shader.locations.is_empty() { Self::NoLocations } else { Self::NoDebugInfo }
    }
}

impl fmt::Display for NoSourceLines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoLocations => write!(
                f,
                "the NIR has no source locations; a recent RADV, such as that of Mesa \
                 {MESA_WITH_LINES}, prints them under `capture` or with `nirdebuginfo` in RADV_DEBUG"
            ),
            Self::NoDebugInfo => f.write_str(
                "the NIR's locations name no file; compile the SPIR-V with debug information, as \
                 `glslang -g` does",
            ),
        }
    }
}

impl std::error::Error for NoSourceLines {}
