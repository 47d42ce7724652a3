//! `check`: diagnostics for files and folders, and the safe fixes.

use std::io;
use std::path::PathBuf;
use std::sync::Mutex;

use analysis::{Diagnostic, File, Report, Severity};
use anyhow::Result;
use serde::Serialize;

use super::batch::{self, Outcome};
use super::inputs::{self, Input};
use super::messages::{Messages, position};
use super::output::{self, counted};
use super::source::Source;
use super::{Status, change};
use crate::json;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Apply the fixes that cannot change the meaning, in place; standard input goes to standard
    /// output
    #[arg(long)]
    fix: bool,
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Also print hints, such as unused values; JSON always has them
    #[arg(long)]
    hints: bool,
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Messages with their source lines
    Human,
    /// One line for each file
    Json,
}

#[derive(Default)]
struct Totals {
    files: usize,
    shaders: usize,
    errors: usize,
    warnings: usize,
    mended: usize,
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    let totals = Mutex::new(Totals::default());
    let work = |input: &Input| check(input, arguments, &totals);
    let status = match arguments.fix {
        true => batch::run_to_end(&inputs::distinct(&arguments.paths), work)?,
        false => batch::run(&inputs::all(&arguments.paths), work)?,
    };
    let totals = totals.into_inner()?;
    if totals.files == 0 && status == Status::Fine {
        output::note("error: no file there has NIR in it\n");
        return Ok(Status::Faulty);
    }
    if totals.files > 0 && arguments.format == Format::Human {
        output::note(&totals.summary());
    }
    Ok(status)
}

fn check(input: &Input, arguments: &Arguments, totals: &Mutex<Totals>) -> Result<Outcome> {
    let mut source = Source::read(&input.path)?;
    let mut outcome = Outcome::default();
    let mut mended = false;
    if arguments.fix {
        let edits = source.split(&source.text())?.fix_all();
        mended = change::make(input, &mut source, &edits, "Fixed", &mut outcome);
    }
    let text = source.text();
    let file = source.split(&text)?;
    if arguments.fix {
        outcome.notes += &change::quotation_remark(input, &source, &file);
    }
    if input.found && file.shader_count() == 0 {
        return Ok(outcome);
    }
    let report = file.check();
    outcome.status = outcome.status.max(Status::faulty_if(report.count(Severity::Error) > 0));
    totals.lock().expect("adding does not panic").add(&report, mended);

    let is_filter = arguments.fix && source.is_stdin();
    let colour = !is_filter && output::wants_colour(&io::stdout());
    let findings = match arguments.format {
        Format::Human => human(&source.name(), &file, &report, arguments.hints, colour),
        Format::Json => json(&source.name(), &file, &report)?,
    };
    if is_filter {
        outcome.data = source.saved().into_owned();
        outcome.notes += &output::printable(&findings);
    } else if arguments.format == Format::Json {
        outcome.data = findings.into_bytes();
    } else {
        outcome.report = findings;
    }
    Ok(outcome)
}

fn human(name: &str, file: &File, report: &Report, hints: bool, colour: bool) -> String {
    let shown = report
        .diagnostics
        .iter()
        .filter(|diagnostic| hints || diagnostic.severity != Severity::Hint);
    shown
        .map(|diagnostic| Messages::new(name, file.text(), colour).diagnostic(diagnostic))
        .collect()
}

#[derive(Serialize)]
struct JsonFile<'a> {
    file: &'a str,
    shaders: usize,
    functions: usize,
    values: usize,
    diagnostics: Vec<JsonDiagnostic<'a>>,
}

#[derive(Serialize)]
struct JsonDiagnostic<'a> {
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    severity: &'a str,
    code: &'a str,
    message: &'a str,
    fixes: Vec<&'a str>,
}

impl<'a> JsonDiagnostic<'a> {
    fn new(file: &File, diagnostic: &'a Diagnostic) -> Self {
        let (line, column) = position(file.text(), diagnostic.span.start);
        let (end_line, end_column) = position(file.text(), diagnostic.span.end);
        JsonDiagnostic {
            line,
            column,
            end_line,
            end_column,
            severity: diagnostic.severity.name(),
            code: diagnostic.code.name(),
            message: &diagnostic.message,
            fixes: diagnostic.fixes.iter().map(|fix| fix.title.as_str()).collect(),
        }
    }
}

fn json(name: &str, file: &File, report: &Report) -> Result<String> {
    let record = JsonFile {
        file: name,
        shaders: report.shaders,
        functions: report.functions,
        values: report.values,
        diagnostics: report
            .diagnostics
            .iter()
            .map(|diagnostic| JsonDiagnostic::new(file, diagnostic))
            .collect(),
    };
    json::line(&record)
}

impl Totals {
    fn add(&mut self, report: &Report, mended: bool) {
        self.files += 1;
        self.shaders += report.shaders;
        self.errors += report.count(Severity::Error);
        self.warnings += report.count(Severity::Warning);
        self.mended += usize::from(mended);
    }

    fn summary(&self) -> String {
        let mended = match self.mended {
            0 => String::new(),
            files => format!(" left after fixes to {}", counted(files, "file")),
        };
        format!(
            "{} in {}: {}, {}{mended}\n",
            counted(self.shaders, "shader"),
            counted(self.files, "file"),
            counted(self.errors, "error"),
            counted(self.warnings, "warning"),
        )
    }
}
