//! `fmt`: lays NIR out as Mesa prints it.

use std::path::PathBuf;

use anyhow::Result;

use super::batch::{self, Outcome};
use super::inputs::{self, Input};
use super::source::Source;
use super::{Status, change, output};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Change nothing, and name the files that would change
    #[arg(long)]
    check: bool,
    /// Files or folders to change in place, or - to filter standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    let (inputs, work) =
        (inputs::distinct(&arguments.paths), |input: &Input| format(input, arguments.check));
    if arguments.check { batch::run(&inputs, work) } else { batch::run_to_end(&inputs, work) }
}

fn format(input: &Input, check_only: bool) -> Result<Outcome> {
    let mut source = Source::read(&input.path)?;
    let name = output::printable(&source.name());
    let mut outcome = Outcome::default();
    let (shaders, edits) = {
        let text = source.text();
        let file = source.split(&text)?;
        outcome.notes = change::quotation_remark(input, &source, &file);
        (file.shader_count(), file.format())
    };
    if shaders == 0 && !input.found {
        outcome.notes = output::describe(&source.lacks_nir());
        outcome.status = Status::Faulty;
    }
    if check_only {
        if change::is_due(input, &source, &edits, &mut outcome) {
            outcome.report = name + "\n";
            outcome.status = Status::Faulty;
        }
        return Ok(outcome);
    }
    change::make(input, &mut source, &edits, "Formatted", &mut outcome);
    if source.is_stdin() {
        outcome.data = source.saved().into_owned();
    }
    Ok(outcome)
}
