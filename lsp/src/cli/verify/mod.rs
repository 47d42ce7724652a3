//! `verify`: whether two forms of a shader compute the same.

mod cut;
mod human;
mod record;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use analysis::{Counterpart, File, PassLog, TargetChoice, Verdict, Verification};
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::choice::FilterFlags;
use super::passes::lacks_passes;
use super::source::{self, Source};
use super::target::{self, TargetFlags};
use super::{Status, output};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Chooses the inputs; the same number repeats a run
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Also list the passes after which no difference was found
    #[arg(long)]
    all: bool,
    /// Print both forms of the first difference, with only what feeds the first value that differs
    #[arg(long, conflicts_with_all = ["format", "all", "code"])]
    cut: bool,
    /// Compare each shader with machine code
    #[arg(long, value_enum, conflicts_with = "later")]
    code: Option<Code>,
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    filter: FilterFlags,
    /// A pass log, or the earlier of two shaders; - is standard input
    file: PathBuf,
    /// The later shader
    later: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// What differs or is unknown, and how many of each verdict
    Human,
    /// One line for each comparison
    Json,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Code {
    /// What we compile from the NIR
    Ours,
    /// What the driver printed in the log
    Driver,
}

/// The file of one side of a comparison.
#[derive(Clone, Copy)]
struct Side<'a> {
    name: &'a str,
    file: &'a File<'a>,
}

impl Side<'_> {
    fn line(&self, span: analysis::Span) -> u32 {
        self.file.text().line(span.start) + 1
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    let source = Source::read(&arguments.file)?;
    let text = source.text();
    let file = source.split(&text)?;
    if file.shader_count() == 0 {
        output::note(&output::describe(&source.lacks_nir()));
        return Ok(Status::Faulty);
    }
    let side = Side { name: &source.name(), file: &file };
    match (&arguments.later, arguments.code) {
        (Some(later), _) => two_files(arguments, side, later),
        (None, Some(code)) => machine_code(arguments, side, code),
        (None, None) => passes(arguments, &source, side),
    }
}

fn machine_code(arguments: &Arguments, side: Side, code: Code) -> Result<Status> {
    let choice = TargetChoice { needs_chip: true, ..arguments.target.choice()? };
    let code = match code {
        Code::Ours => Counterpart::Ours,
        Code::Driver => Counterpart::Driver,
    };
    let shaders = side.file.chosen_shaders(&arguments.filter.filter())?;
    let targets: Vec<_> = shaders.iter().map(|&index| side.file.targeting(index, choice)).collect();
    let remarks: BTreeSet<_> = targets.iter().map(target::remark).collect();
    output::note(&String::from_iter(remarks));
    let verify =
        |(index, targeting)| side.file.verify_code(index, code, targeting, arguments.seed, &|| ());
    let comparisons: Vec<_> = shaders.into_par_iter().zip(&targets).filter_map(verify).collect();
    let shown = match arguments.format {
        Format::Human => human::each([side; 2], &comparisons, arguments.seed),
        Format::Json => record::lines([side; 2], None, &comparisons)?,
    };
    print(arguments, &shown, &comparisons)
}

fn passes(arguments: &Arguments, source: &Source, side: Side) -> Result<Status> {
    let log = side.file.passes().ok_or_else(|| lacks_passes(source, side.file));
    let log =
        log.context("there is nothing to compare; name a pass log or two files, or use --code")?;
    let verify = |check| side.file.verify_pass(&log, check, arguments.seed, &|| ());
    let timelines = log.chosen_timelines(&arguments.filter.filter())?;
    let mut checks = log.checks();
    checks.retain(|check| timelines.contains(&log.passes[check.after].timeline));
    let comparisons: Vec<_> = checks.into_par_iter().filter_map(verify).collect();
    if arguments.cut {
        return print_cut(arguments, [side; 2], Some(&log), &comparisons);
    }
    let shown = match arguments.format {
        Format::Human => human::log(side, &log, &timelines, &comparisons, arguments),
        Format::Json => record::lines([side; 2], Some(&log), &comparisons)?,
    };
    print(arguments, &shown, &comparisons)
}

fn two_files(arguments: &Arguments, earlier: Side, later: &Path) -> Result<Status> {
    ensure!(
        !(source::is_stdin(&arguments.file) && source::is_stdin(later)),
        "only one file can be standard input"
    );
    let source = Source::read(later)?;
    let text = source.text();
    let file = source.split(&text)?;
    if file.shader_count() == 0 {
        output::note(&output::describe(&source.lacks_nir()));
        return Ok(Status::Faulty);
    }
    let sides = [earlier, Side { name: &source.name(), file: &file }];
    let chosen = |side: Side| {
        side.file.chosen_shaders(&arguments.filter.filter()).with_context(|| side.name.to_owned())
    };
    let (own, theirs) = (chosen(sides[0])?, chosen(sides[1])?);
    let (count, later_count) = (own.len(), theirs.len());
    ensure!(
        count == later_count,
        "shaders are paired in order, but {} has {count} and {} has {later_count}",
        sides[0].name,
        sides[1].name
    );
    let verify = |at: usize| {
        earlier.file.verify_against([own[at], theirs[at]], &file, arguments.seed, &|| ())
    };
    let comparisons: Vec<_> = (0..count).into_par_iter().filter_map(verify).collect();
    if arguments.cut {
        return print_cut(arguments, sides, None, &comparisons);
    }
    let shown = match arguments.format {
        Format::Human => human::each(sides, &comparisons, arguments.seed),
        Format::Json => record::lines(sides, None, &comparisons)?,
    };
    print(arguments, &shown, &comparisons)
}

fn print_cut(
    arguments: &Arguments,
    sides: [Side; 2],
    log: Option<&PassLog>,
    comparisons: &[Verification],
) -> Result<Status> {
    let shown = cut::first_difference(sides, log, comparisons, arguments.target.choice()?)?;
    if shown.is_none() {
        output::note(&format!(
            "note: there is nothing to cut. {}",
            human::summary(comparisons, arguments.seed)
        ));
    }
    print(arguments, &shown.unwrap_or_default(), comparisons)
}

fn print(arguments: &Arguments, shown: &str, comparisons: &[Verification]) -> Result<Status> {
    let status = Status::faulty_if(comparisons.iter().any(|it| it.verdict == Verdict::Differs));
    let printed = match arguments.format {
        Format::Human => output::text(shown),
        Format::Json => output::data(shown.as_bytes()),
    };
    printed.context(output::Interrupted(status))?;
    Ok(status)
}
