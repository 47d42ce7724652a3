//! `diff`: how two files differ, or what a pass changed, whatever the numbering.

use std::io;
use std::path::{Path, PathBuf};

use analysis::{Diff, File};
use anyhow::{Context, Result, bail, ensure};

use super::Status;
use super::batch::{self, Outcome};
use super::output::{self, counted};
use super::passes::lacks_passes;
use super::source::{self, Source};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Show what the pass before this dump changed; `passes` lists the numbers
    #[arg(long, value_name = "N", conflicts_with = "after")]
    pass: Option<usize>,
    /// Compare with this dump, and not with the one before the pass
    #[arg(long, value_name = "N", requires = "pass", conflicts_with = "after")]
    since: Option<usize>,
    /// How many unchanged lines to show around a change
    #[arg(long, short = 'U', value_name = "LINES", default_value_t = 3)]
    context: usize,
    /// The older file, a paste with both forms, or with --pass the log; - is standard input
    #[arg(value_name = "FILE")]
    before: PathBuf,
    /// The newer file
    #[arg(value_name = "NEWER")]
    after: Option<PathBuf>,
}

/// A shader of a file, or the lack of one.
struct Version<'a> {
    title: String,
    text: &'a str,
    has_errors: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    match (&arguments.after, arguments.pass) {
        (Some(after), _) => files(arguments, after),
        (None, Some(pass)) => one_pass(arguments, pass),
        (None, None) => one_paste(arguments),
    }
}

/// A report's "before" and "after".
fn one_paste(arguments: &Arguments) -> Result<Status> {
    let source = Source::read(&arguments.before)?;
    let text = source.text();
    let file = source.split(&text)?;
    ensure!(
        file.shader_count() == 2,
        "{} has {}, and not a before and an after; name a second file, or a dump with --pass",
        source.name(),
        counted(file.shader_count(), "shader")
    );
    let version = |index| Version::of(&source, &file, Some(index), None);
    batch::run(&[[0, 1]], |pair| Ok(compare(pair.map(version), arguments.context)))
}

fn files(arguments: &Arguments, after: &Path) -> Result<Status> {
    ensure!(
        !(source::is_stdin(&arguments.before) && source::is_stdin(after)),
        "only one file can be standard input"
    );
    let sources = [Source::read(&arguments.before)?, Source::read(after)?];
    let texts = sources.each_ref().map(Source::text);
    let files = [sources[0].split(&texts[0])?, sources[1].split(&texts[1])?];
    if let Some((source, _)) = sources.iter().zip(&files).find(|(_, file)| file.shader_count() == 0)
    {
        output::note(&output::describe(&source.lacks_nir()));
        return Ok(Status::Faulty);
    }
    batch::run(&files[0].differing_shaders(&files[1]), |pair| {
        let version = |side: usize| Version::of(&sources[side], &files[side], pair[side], None);
        Ok(compare([version(0), version(1)], arguments.context))
    })
}

fn one_pass(arguments: &Arguments, index: usize) -> Result<Status> {
    let source = Source::read(&arguments.before)?;
    let text = source.text();
    let file = source.split(&text)?;
    let log = file.passes();
    if log.is_none() && arguments.since.is_none() {
        return Err(lacks_passes(&source, &file));
    }
    let pass = |dump: usize| log.as_ref().map(|log| &log.passes[dump]);
    let count = file.shader_count();
    if let Some(missing) =
        [Some(index), arguments.since].into_iter().flatten().find(|&dump| dump >= count)
    {
        bail!("there is no dump {missing}: the log has {}, counted from 0", counted(count, "dump"));
    }
    let before = arguments.since.or(pass(index).and_then(|pass| pass.previous));
    let before = before.with_context(|| {
        format!("dump {index} is the first of its shader, so nothing precedes it")
    })?;
    let version =
        |dump: usize| Version::of(&source, &file, Some(dump), pass(dump).map(|pass| &*pass.name));
    batch::run(&[[before, index]], |pair| Ok(compare(pair.map(version), arguments.context)))
}

impl<'a> Version<'a> {
    fn of(source: &Source, file: &File<'a>, index: Option<usize>, pass: Option<&str>) -> Self {
        let name = source.name();
        let Some((index, (span, text))) =
            index.and_then(|index| Some((index, file.shader_text(index)?)))
        else {
            let title = format!("{name} (no such shader)");
            return Version { title, text: "", has_errors: false };
        };
        let line = file.text().line(span.start) + 1;
        let title = match pass {
            Some(pass) => format!("{name}:{line} (dump {index}, after {pass})"),
            None if file.shader_count() > 1 => format!("{name}:{line} (shader {index})"),
            None => name.into_owned(),
        };
        Version { title, text, has_errors: file.has_errors(index) }
    }
}

fn compare([before, after]: [Version; 2], context: usize) -> Outcome {
    let lines = Diff::new(before.text, after.text).unified([&before.title, &after.title], context);
    let mut outcome = Outcome { report: output::printable(&lines), ..Outcome::default() };
    if output::wants_colour(&io::stdout()) {
        outcome.report = outcome.report.lines().map(coloured).collect();
    }
    for version in [before, after] {
        if version.has_errors {
            outcome.notes += &output::printable(&format!(
                "note: {} has errors; `check` lists them\n",
                version.title
            ));
            outcome.status = Status::Faulty;
        }
    }
    outcome
}

fn coloured(line: &str) -> String {
    let styles = [("--- ", "1"), ("+++ ", "1"), ("@@", "36"), ("-", "31"), ("+", "32")];
    match styles.iter().find(|(start, _)| line.starts_with(start)) {
        Some((_, style)) => format!("\x1b[{style}m{line}\x1b[0m\n"),
        None => format!("{line}\n"),
    }
}
