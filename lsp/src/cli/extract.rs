//! `extract`: one dump of a log, as a file of its own.

use std::path::PathBuf;

use analysis::{Encoding, File, LineCol};
use anyhow::{Context, Result};

use super::choice::DumpFlags;
use super::target::TargetFlags;
use super::{Status, output, source};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    dump: DumpFlags,
    #[command(flatten)]
    target: TargetFlags,
    /// Keep only what the instruction on this line of the file needs
    #[arg(long, value_name = "N", conflicts_with_all = ["shader", "stage", "pass", "before"])]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    line: Option<u32>,
    /// A log, or - for standard input
    file: PathBuf,
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    source::with_shaders(&arguments.file, |_, file| extract(arguments, file))
}

fn extract(arguments: &Arguments, file: &File) -> Result<Status> {
    let flags = arguments.target.choice()?;
    let dump = match arguments.line {
        Some(line) => {
            let offset = file.text().offset(LineCol { line: line - 1, column: 0 }, Encoding::Utf8);
            let dump =
                (file.text().line(offset) == line - 1).then(|| file.needed_at(offset, flags));
            dump.flatten()
                .with_context(|| format!("line {line} has no instruction that can be cut out"))?
        }
        None => {
            let index = file.chosen_dump(&arguments.dump.choice())?;
            file.extract(index, flags).context("there is no shader")?
        }
    };
    output::data(dump.as_bytes())?;
    Ok(Status::Fine)
}
