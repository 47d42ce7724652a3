//! `extract`: one dump of a log, as a file of its own.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::choice::DumpFlags;
use super::source::Source;
use super::target::TargetFlags;
use super::{Status, output};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    dump: DumpFlags,
    #[command(flatten)]
    target: TargetFlags,
    /// A log, or - for standard input
    file: PathBuf,
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    let source = Source::read(&arguments.file)?;
    let text = source.text();
    let file = source.split(&text)?;
    if file.shader_count() == 0 {
        output::note(&output::describe(&source.lacks_nir()));
        return Ok(Status::Faulty);
    }
    let index = file.chosen_dump(&arguments.dump.choice())?;
    let dump = file.extract(index, arguments.target.choice()?).context("there is no shader")?;
    output::data(dump.as_bytes())?;
    Ok(Status::Fine)
}
