//! `export`: a shader as `nir_builder` calls, in a test for Mesa.

use std::io;
use std::path::PathBuf;

use analysis::{File, NoExport};
use anyhow::{Result, bail};

use super::choice::DumpFlags;
use super::messages::Messages;
use super::source::{self, Source};
use super::{Status, output};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    dump: DumpFlags,
    /// Call the test's class nir_NAME_test [default: the shader's name]
    #[arg(long)]
    name: Option<String>,
    /// A shader or a log, or - for standard input
    file: PathBuf,
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    source::with_shaders(&arguments.file, |source, file| export(arguments, source, file))
}

fn export(arguments: &Arguments, source: &Source, file: &File) -> Result<Status> {
    let choice = arguments.dump.choice();
    let index = file.chosen_dump(&choice)?;
    let pass =
        choice.pass.as_deref().filter(|pass| choice.before && pass.parse::<usize>().is_err());
    let messages = Messages::new(&source.name(), file.text(), output::wants_colour(&io::stderr()));
    let errors: String = match file.export(index, arguments.name.as_deref(), pass) {
        Ok(export) => {
            for (span, assumption) in &export.assumed {
                let line = file.text().line(span.start) + 1;
                output::note(&output::printable(&format!(
                    "note: {}:{line}: assumed: {assumption}\n",
                    source.name()
                )));
            }
            output::data(export.code.as_bytes())?;
            return Ok(Status::Fine);
        }
        Err(NoExport::NoShader) => bail!("there is no shader"),
        Err(NoExport::Invalid(errors)) => errors.iter().map(|it| messages.diagnostic(it)).collect(),
        Err(NoExport::Inexpressible(parts)) => parts
            .iter()
            .map(|(span, reason)| messages.error(&format!("not exported: {reason}"), *span))
            .collect(),
    };
    output::note(&errors);
    Ok(Status::Faulty)
}
