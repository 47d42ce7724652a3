//! Each source line beside its instructions and its pressure, as text.

use std::collections::BTreeMap;

use backend::Pressure;

use super::{BySource, LineCode, NoSourceLines, SourceFile, SourceLine, SourcePeak};
use crate::machine_code::MachineCode;
use crate::markdown::{count, join, printable};

/// Each file that the shader names, or why it is not shown.
type Files<'a> = BTreeMap<&'a str, Result<SourceFile, String>>;

impl MachineCode {
    /// `find` gives the file for a name in the log, or the reason why it is not shown.
    pub fn source_listing(
        &self,
        mut find: impl FnMut(&str) -> Result<SourceFile, String>,
    ) -> Result<String, NoSourceLines> {
        let map = BySource::new(self);
        let mut files = Files::new();
        for line in map.lines.keys() {
            files.entry(&line.file).or_insert_with(|| find(&line.file));
        }
        if files.is_empty() {
            return Err(NoSourceLines::of(self.shader()));
        }
        let mut rows =
            vec![format!("; {}", self.summary()), format!("; This is {}.", map.code.maker())];
        let peak = map.peak();
        rows.extend(peak.iter().flat_map(|peak| map.peak_rows(peak, &files)));
        let peak = peak.and_then(|peak| peak.at);
        let mut current = None;
        for (line, code) in &map.lines {
            if current.replace(&line.file) != Some(&line.file) {
                rows.extend([String::new(), file_heading(&line.file, &files)]);
                rows.push(format!("  line{}  code", map.headings()));
            }
            if code.is_idle() {
                continue;
            }
            rows.push(map.line_row(line, code, peak.as_ref() == Some(line), &files));
            rows.extend(map.instruction_rows(&code.own, ""));
            rows.extend(map.instruction_rows(&code.shared, "  ; counted elsewhere"));
        }
        if !map.unplaced.is_empty() {
            let number = count(map.unplaced.len(), "instruction");
            rows.extend([String::new(), format!("; {number} with no source line")]);
            rows.extend(map.instruction_rows(&map.unplaced, ""));
        }
        Ok(rows.iter().map(|row| format!("{}\n", row.trim_end())).collect())
    }
}

fn file_heading(name: &str, files: &Files) -> String {
    match &files[name] {
        Ok(file) => format!("; {}", printable(&file.warning().unwrap_or(file.path.clone()))),
        Err(reason) => format!("; {} is not shown: {reason}", printable(name)),
    }
}

fn quote(line: &SourceLine, files: &Files) -> String {
    let Ok(file) = &files[line.file.as_str()] else { return String::new() };
    file.quote(line.line).unwrap_or_else(|| "(the file has no such line)".to_owned())
}

impl BySource<'_> {
    fn headings(&self) -> String {
        self.columns(self.code.units().headings().iter())
    }

    fn numbers(&self, pressure: Option<Pressure>) -> String {
        self.columns(pressure.into_iter().flat_map(|live| self.code.units().numbers(live)))
    }

    /// A cell for each kind of register.
    fn columns(&self, mut cells: impl Iterator<Item = impl ToString>) -> String {
        let column = |heading: &&str| {
            let cell = cells.next().map_or(String::new(), |cell| cell.to_string());
            format!(" {cell:>width$}", width = heading.len())
        };
        self.code.units().headings().iter().map(column).collect()
    }

    fn peak_rows(&self, peak: &SourcePeak, files: &Files) -> Vec<String> {
        let names: Vec<_> = peak.shares.iter().map(|share| printable(&share.name())).collect();
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        let rows = peak.shares.iter().zip(&names).map(|(share, name)| {
            let source = match share.lines.as_slice() {
                [line] => quote(line, files),
                _ => String::new(),
            };
            format!(";     {}  {name:width$}  {source}", self.numbers(Some(share.size())))
        });
        let place = peak.at.as_ref().map_or("the peak".into(), SourceLine::brief);
        let heading = [
            format!("; {}", printable(&peak.summary)),
            format!(";     {}  live at {}, and computed by", self.headings(), printable(&place)),
        ];
        heading.into_iter().chain(rows).collect()
    }

    fn line_row(&self, line: &SourceLine, code: &LineCode, is_peak: bool, files: &Files) -> String {
        let marks =
            [(is_peak, "peak"), (code.spills, "spills"), (code.is_incomplete, "unsupported")];
        let marks = join(marks.iter().filter(|(applies, _)| *applies).map(|(_, it)| it), "; ");
        format!(
            "{:6}{} {:5}  {}{}{marks}",
            line.line,
            self.numbers(code.pressure),
            code.own.len(),
            quote(line, files),
            if marks.is_empty() { "" } else { "  // " },
        )
    }

    fn instruction_rows(&self, indices: &[usize], note: &str) -> Vec<String> {
        let indent = self.headings().len() + 18;
        let row = |&index: &usize| {
            let machine = &self.code.compiled().instructions[index];
            format!("{:indent$}{:04x}  {}{note}", "", machine.bytes.start, machine.text)
        };
        indices.iter().map(row).collect()
    }
}
