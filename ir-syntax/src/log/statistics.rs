//! The statistics that RADV and radeonsi print about their code.

use memchr::memmem;

use crate::ir::Stage;
use crate::scan::{Cursor, Lines, Prefix};

const BLOCK: &str = "*** SHADER STATS ***";
const END_OF_BLOCK: &str = "**********";
const ONE_LINE: &str = "Shader Stats:";

/// How the title above a block begins. `GS Copy Shader` is not among them: no NIR of the user's is
/// compiled to it.
const TITLES: [(&str, Stage); 14] = [
    ("Vertex Shader", Stage::Vertex),
    ("Tessellation Control Shader", Stage::TessControl),
    ("Tessellation Evaluation Shader", Stage::TessEval),
    ("Geometry Shader", Stage::Geometry),
    ("Pixel Shader", Stage::Fragment),
    ("Compute Shader", Stage::Compute),
    ("Task Shader", Stage::Task),
    ("Mesh Shader", Stage::Mesh),
    ("Ray Generation Shader", Stage::RayGen),
    ("Any Hit Shader", Stage::AnyHit),
    ("Closest Hit Shader", Stage::ClosestHit),
    ("Miss Shader", Stage::Miss),
    ("Intersection Shader", Stage::Intersection),
    ("Callable Shader", Stage::Callable),
];

const SHORT_STAGES: [(&str, Stage); 8] = [
    ("VS", Stage::Vertex),
    ("TCS", Stage::TessControl),
    ("TES", Stage::TessEval),
    ("GS", Stage::Geometry),
    ("PS", Stage::Fragment),
    ("CS", Stage::Compute),
    ("TS", Stage::Task),
    ("MS", Stage::Mesh),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    Radv,
    Radeonsi,
}

impl Driver {
    pub fn name(self) -> &'static str {
        match self {
            Driver::Radv => "RADV",
            Driver::Radeonsi => "radeonsi",
        }
    }
}

/// What a binary holds besides the shader that it is named after.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Company {
    PrologOrEpilog,
    /// From GFX9, tessellation control and geometry shaders are merged with the stage before.
    PreviousStage,
}

/// The statistics of one binary. They may stand far from its NIR.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    pub driver: Driver,
    pub stage: Stage,
    /// Names and figures as printed, such as `Code Size` and `156 bytes`. There are none if the
    /// block is cut off or mixed with another thread's.
    pub fields: Vec<(String, String)>,
    /// As far as the statistics themselves show it.
    pub company: Option<Company>,
    /// radeonsi's `Shader Stats:`, which it prints for each NIR that it compiles. Its blocks are
    /// for each variant that it puts together.
    pub is_one_line: bool,
    /// The `{0x…}` in the key above radeonsi's block.
    pub source_hash: Option<String>,
}

impl Statistics {
    /// The figure of this name, without its unit. Releases and forms differ in their capitals.
    pub fn figure(&self, name: &str) -> Option<u32> {
        let (_, value) = self.fields.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        // RADV once counted LDS in blocks, whose size depends on the chip.
        value.split(' ').next().filter(|_| !value.ends_with("blocks"))?.parse().ok()
    }
}

/// What stands between the last block and the next.
#[derive(Default)]
struct Preamble {
    titles: Vec<Option<Stage>>,
    company: Option<Company>,
    source_hash: Option<String>,
}

/// The statistics in one section, in order.
pub fn statistics(section: &str) -> Vec<Statistics> {
    let mut found = Vec::new();
    let has = |words: &str| memmem::find(section.as_bytes(), words.as_bytes()).is_some();
    if !has(BLOCK) && !has(ONE_LINE) {
        return found;
    }
    let mut preamble = Preamble::default();
    let mut lines = Lines::new(section, 0);
    while let Some((line, _)) = lines.next() {
        if let Some(start) = line.find(BLOCK) {
            let prefix = Prefix::before(line.at(start));
            found.extend(std::mem::take(&mut preamble).block(fields(&mut lines, &prefix)));
        } else if let Some(start) = line.find(ONE_LINE) {
            found.extend(one_line(line.at(start + ONE_LINE.len())));
        } else {
            preamble.read(line.text.trim_ascii_end());
        }
    }
    found
}

impl Preamble {
    fn read(&mut self, line: &str) {
        let has = |words: &&str| line.contains(words);
        let hash = ["source_sha1 = ", "source_blake3 = "].iter().find_map(|it| line.split_once(it));
        if let Some((_, hash)) = hash {
            self.source_hash = Some(hash.to_owned());
        } else if line.ends_with(" disassembly:") {
            let merged = has(&"previous stage").then_some(Company::PreviousStage);
            let parts = ["prolog", "epilog"].iter().any(has).then_some(Company::PrologOrEpilog);
            self.company = self.company.max(merged).max(parts);
        } else if line.ends_with(':') && !line.ends_with(" IR:") {
            let stage = TITLES.iter().find(|(title, _)| has(title)).map(|&(_, stage)| stage);
            if stage.is_some() || has(&"GS Copy Shader as") {
                self.titles.push(stage);
            }
        }
    }

    /// Two titles in a row are two threads', and the block may be that of either.
    fn block(self, fields: Vec<(String, String)>) -> Option<Statistics> {
        let is_radeonsi = self.source_hash.is_some()
            || fields.iter().any(|(name, _)| name == "Private memory VGPRs");
        Some(Statistics {
            driver: if is_radeonsi { Driver::Radeonsi } else { Driver::Radv },
            stage: (*self.titles.last()?)?,
            fields: if self.titles.len() == 1 { fields } else { Vec::new() },
            company: self.company,
            is_one_line: false,
            source_hash: self.source_hash,
        })
    }
}

/// Reads up to the end of a block.
fn fields(lines: &mut Lines, prefix: &Prefix) -> Vec<(String, String)> {
    const MAX_LINES: usize = 128;
    let mut fields: Vec<(String, String)> = Vec::new();
    for _ in 0..MAX_LINES {
        let Some((line, _)) = lines.next().filter(|(line, _)| line.find(BLOCK).is_none()) else {
            break;
        };
        let line = prefix.strip(line).unwrap_or(line).rest().trim_ascii();
        if line.starts_with(END_OF_BLOCK) {
            return fields;
        }
        match line.split_once(": ") {
            Some((name, _)) if fields.iter().any(|(known, _)| known == name) => break,
            Some((name, value)) => fields.push((name.to_owned(), value.trim_ascii().to_owned())),
            None => {}
        }
    }
    Vec::new()
}

/// `SGPRS: 108 Code Size: 6576 … (CS, W64)`
fn one_line(line: Cursor) -> Option<Statistics> {
    let (mut rest, ending) = line.rest().rsplit_once('(')?;
    let (stage, _) = ending.split_once(", W")?;
    let &(_, stage) = SHORT_STAGES.iter().find(|&&(name, _)| name == stage)?;
    let mut fields = Vec::new();
    while let Some((name, behind)) = rest.split_once(": ") {
        let value;
        (value, rest) = behind.split_once(' ').unwrap_or((behind, ""));
        fields.push((name.trim_ascii().to_owned(), value.to_owned()));
    }
    // Releases count this one in bytes or in granules, and the line does not say which.
    fields.retain(|(name, _)| name != "LDS");
    Some(Statistics {
        driver: Driver::Radeonsi,
        stage,
        fields,
        company: None,
        is_one_line: true,
        source_hash: None,
    })
}
