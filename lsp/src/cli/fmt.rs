//! `fmt`: lays NIR out as Mesa prints it.

use std::path::PathBuf;

use anyhow::Result;

use super::batch::{self, Input, Outcome};
use super::source::Source;
use super::{Status, output};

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
    batch::run(&batch::inputs(&arguments.paths), |input| format(input, arguments.check))
}

fn format(input: &Input, check_only: bool) -> Result<Outcome> {
    let mut source = Source::read(&input.path)?;
    let name = output::printable(&source.name());
    let mut outcome = Outcome::default();
    let (shaders, edits) = source.split(&source.text()).map(|file| (file.shader_count(), file.format()))?;
    if shaders == 0 && !input.found {
        outcome.notes = output::describe(&source.lacks_nir());
        outcome.status = Status::Faulty;
    }
    if check_only {
        if !edits.is_empty() {
            outcome.report = name + "\n";
            outcome.status = Status::Faulty;
        }
        return Ok(outcome);
    }
    source.rewrite(&edits)?;
    if source.is_stdin() {
        outcome.data = source.bytes().to_vec();
    }
    Ok(outcome)
}
