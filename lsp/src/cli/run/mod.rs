//! `run`: executes a compute shader over one storage buffer, or any shader on made-up inputs.

mod values;

use std::io;
use std::path::{Path, PathBuf};

use analysis::{Argument, Run, RunFailure, TargetChoice};
use anyhow::{Context, Result, ensure};

use super::Status;
use super::messages::Messages;
use super::output::{self, counted};
use super::source::{self, Source, is_stdin};
use super::target::{self, TargetFlags};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    values: values::Arguments,
    /// What runs over the buffer
    #[arg(long, value_enum, requires = "buffer")]
    engine: Option<Engine>,
    #[command(flatten)]
    target: TargetFlags,
    /// How many workgroups to run over the buffer, along x
    #[arg(long, value_name = "N", requires = "buffer")]
    groups: Option<u32>,
    /// The bytes of a storage buffer, to which every binding of a compute shader refers
    #[arg(long, value_name = "IN", requires_all = ["engine", "groups", "out"])]
    buffer: Option<PathBuf>,
    /// Where to write the buffer afterwards, or - for standard output
    #[arg(long, requires = "buffer")]
    out: Option<PathBuf>,
    /// What a driver's argument holds: descriptor-set, workgroup-id, wave-info or local-id
    #[arg(long = "arg", value_name = "INDEX=KIND", value_parser = parse_argument)]
    #[arg(requires = "buffer")]
    driver_arguments: Vec<(u32, Argument)>,
    /// Run this shader of the log, counted from 0
    #[arg(long, value_name = "N")]
    shader: Option<usize>,
    /// Leave the allocator so few registers that small shaders spill
    #[arg(long, hide = true)]
    force_spilling: bool,
    /// A dump, or - for standard input
    file: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Engine {
    /// Interpret the NIR
    Nir,
    /// Emulate our machine code
    Isa,
    /// Emulate the machine code that RADV printed in the log
    Log,
}

impl From<Engine> for analysis::Engine {
    fn from(engine: Engine) -> Self {
        match engine {
            Engine::Nir => Self::Nir,
            Engine::Isa => Self::Isa,
            Engine::Log => Self::Log,
        }
    }
}

fn parse_argument(text: &str) -> Result<(u32, Argument), String> {
    let (index, kind) =
        text.split_once('=').ok_or("expected INDEX=KIND, such as 2=workgroup-id")?;
    let index = index.parse().map_err(|_| format!("`{index}` is not an index"))?;
    Ok((index, kind.parse::<Argument>().map_err(|error| error.to_string())?))
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    if let Arguments {
        engine: Some(engine),
        groups: Some(groups),
        buffer: Some(buffer),
        out: Some(out),
        ..
    } = arguments
    {
        return over_buffer(arguments, *engine, *groups, [buffer, out]);
    }
    let source = Source::read(&arguments.file)?;
    let text = source.text();
    let file = source.split(&text)?;
    let index = chosen_shader(arguments.shader, file.shader_count())?;
    values::run(&arguments.values, &source.name(), &file, index)
}

fn over_buffer(
    arguments: &Arguments,
    engine: Engine,
    groups: u32,
    [buffer, out]: [&Path; 2],
) -> Result<Status> {
    let choice = TargetChoice { needs_chip: true, ..arguments.target.choice()? };
    ensure!(
        !is_stdin(&arguments.file) || !is_stdin(buffer),
        "only one input can be standard input"
    );
    ensure!(
        !has_nir(out),
        "{} has NIR in it, which `--out` would overwrite; name another file",
        out.display()
    );
    let mut buffer = source::read_raw(buffer)?;
    let source = Source::read(&arguments.file)?;
    let text = source.text();
    let mut file = source.split(&text)?;
    if arguments.force_spilling {
        file.force_spilling();
    }
    let messages = Messages::new(&source.name(), file.text(), output::wants_colour(&io::stderr()));
    let index = chosen_shader(arguments.shader, file.shader_count())?;
    let run = Run {
        engine: engine.into(),
        targeting: file.targeting(index, choice),
        groups,
        arguments: &arguments.driver_arguments,
    };
    output::note(&target::remark(&run.targeting));
    match file.run(index, &run, &mut buffer) {
        Ok(()) => save(out, &buffer).map(|()| Status::Fine),
        Err(failure) => Ok(report(&failure, &messages)),
    }
}

fn report(failure: &RunFailure, messages: &Messages) -> Status {
    match failure {
        RunFailure::Invalid(errors) => {
            errors.iter().for_each(|error| output::note(&messages.diagnostic(error)))
        }
        RunFailure::Stopped { message, span } => output::note(&messages.error(message, *span)),
    }
    Status::Faulty
}

/// Goes by content, so that the shader is safe under any of its names, and so is any other dump.
fn has_nir(path: &Path) -> bool {
    let counts_shaders =
        |source: Source| source.split(&source.text()).is_ok_and(|file| file.shader_count() > 0);
    !is_stdin(path) && path.is_file() && Source::read(path).is_ok_and(counts_shaders)
}

fn chosen_shader(chosen: Option<usize>, count: usize) -> Result<usize> {
    let is_clear = chosen.map_or(count <= 1, |index| index < count.max(1));
    ensure!(
        is_clear,
        "the file has {}; choose one with `--shader`, from 0",
        counted(count, "shader")
    );
    Ok(chosen.unwrap_or(0))
}

fn save(path: &Path, buffer: &[u8]) -> Result<()> {
    if is_stdin(path) {
        return Ok(output::data(buffer)?);
    }
    source::write_result(path, buffer).with_context(|| format!("cannot write {}", path.display()))
}
