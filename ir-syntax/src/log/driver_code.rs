//! The AMD machine code that a driver printed behind a shader.

use memchr::memmem;
use rustc_hash::FxHashSet;

use crate::ir::Span;
use crate::scan::{Cursor, Lines, Prefix, find_nir, line_range};

/// Repeats are expanded only up to this many lines in all.
const MAX_LINES: usize = 1 << 20;

/// One machine instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DriverLine {
    /// The assembly text. The copies of a repeated line share it.
    pub span: Span,
    /// The assembly, or `(invalid instruction)` where the driver's disassembler did not know the
    /// encoding.
    pub text: String,
    pub words: Vec<u32>,
    /// The label that stands before the instruction, such as `BB3`.
    pub label: Option<String>,
}

/// The disassembly in one section, in order: every line that ends in `;` and its encoding.
pub fn driver_code(section: &str) -> Vec<DriverLine> {
    let mut code: Vec<DriverLine> = Vec::new();
    if !section.contains(';') {
        return code;
    }
    let (mut prefix, mut label) = (None, None);
    let mut lines = Lines::new(section, 0);
    while let Some((line, _)) = lines.next() {
        if prefix.is_none() {
            prefix = find_nir(line, |kind, content| kind.is_certain(content))
                .map(|(_, nir)| Prefix::before(nir));
        }
        let mut line = prefix.as_ref().and_then(|prefix| prefix.strip(line)).unwrap_or(line);
        if let Some(instruction) = instruction(line) {
            code.push(DriverLine { label: label.take(), ..instruction });
        } else if line.eat("(then repeated")
            && let (Some(count), Some(last)) = (line.unsigned(), code.last())
        {
            let copies = (count as usize).min(MAX_LINES.saturating_sub(code.len()));
            code.extend(std::iter::repeat_n(DriverLine { label: None, ..last.clone() }, copies));
        } else if let Some(name) =
            line.rest().trim_ascii().strip_suffix(':').filter(|name| name.starts_with("BB"))
        {
            label = Some(name.to_owned());
        }
    }
    code
}

/// The disassembly of one binary, or of one part of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DriverListing {
    /// Without the padding at the end.
    pub lines: Vec<DriverLine>,
    /// Its title names two stages, which the driver has merged.
    pub is_merged: bool,
    /// It neither runs off its end nor branches beyond it.
    pub is_whole: bool,
}

/// The listings in one section. Drivers print prologs and epilogs as listings of their own, and in
/// older releases print a pipeline's code behind all of its NIR.
pub fn driver_listings(section: &str) -> Vec<DriverListing> {
    let headings = ["disasm:", " disassembly:"].into_iter();
    let mut starts: Vec<usize> =
        headings.flat_map(|heading| memmem::find_iter(section.as_bytes(), heading)).collect();
    starts.sort_unstable();
    let headings_above =
        |line: &DriverLine| starts.partition_point(|&start| start < line.span.start as usize);
    let listing = |lines: &[DriverLine]| {
        let title = starts[..headings_above(&lines[0])].last().map(|&heading| {
            let above = section[..line_range(section, heading).start].trim_ascii_end();
            &above[line_range(above, above.len())]
        });
        let last = lines.iter().rposition(|line| line.text != "s_code_end")?;
        let is_merged = title.is_some_and(|title| title.contains(" + "));
        let lines = lines[..=last].to_vec();
        Some(DriverListing { is_whole: is_whole(&lines), lines, is_merged })
    };
    let code = driver_code(section);
    code.chunk_by(|a, b| headings_above(a) == headings_above(b)).filter_map(listing).collect()
}

fn is_whole(lines: &[DriverLine]) -> bool {
    let labels: FxHashSet<&str> = lines.iter().filter_map(|line| line.label.as_deref()).collect();
    let operands = lines.iter().filter_map(|line| line.text.split_ascii_whitespace().nth(1));
    let mut targets = operands.filter(|operand| operand.starts_with("BB"));
    let ends = |it: &DriverLine| {
        ["s_endpgm", "s_setpc", "s_branch"].iter().any(|end| it.text.starts_with(end))
    };
    lines.last().is_some_and(ends) && targets.all(|target| labels.contains(target))
}

/// Whether the disassembly in a section is that of its shader alone.
pub fn has_one_listing(section: &str) -> bool {
    matches!(&driver_listings(section)[..], [] | [DriverListing { is_merged: false, .. }])
}

/// Where a driver's code or statistics begin in a section, at the latest.
pub fn driver_output_start(section: &str) -> Option<usize> {
    let signs = ["disasm:", " disassembly:", "s_endpgm", "SHADER STATS", "Shader Stats:"];
    signs.into_iter().filter_map(|sign| memmem::find(section.as_bytes(), sign.as_bytes())).min()
}

fn instruction(line: Cursor) -> Option<DriverLine> {
    const MAX_BYTES: usize = 512;
    let (assembly, encoding) =
        line.rest().rsplit_once(';').filter(|_| line.rest().len() <= MAX_BYTES)?;
    let word = |digits: &str| u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 8);
    let words: Vec<u32> = encoding.split_ascii_whitespace().map(word).collect::<Option<_>>()?;
    let span = line.until(line.pos + assembly.len()).rest_span();
    (!words.is_empty()).then(|| DriverLine {
        span,
        text: assembly.trim_ascii().to_owned(),
        words,
        label: None,
    })
}
