//! `run`: executes a compute shader over one storage buffer.

use std::io;
use std::path::{Path, PathBuf};

use analysis::{File, Severity, Span, TargetChoice};
use anyhow::{Context, Result, ensure};
use backend::run::{self, Argument, Dispatch};

use super::Status;
use super::messages::Messages;
use super::output::{self, counted};
use super::source::{self, Source, is_stdin};
use super::target::{self, TargetFlags};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(long, value_enum)]
    engine: Engine,
    #[command(flatten)]
    target: TargetFlags,
    /// How many workgroups to run, along x
    #[arg(long, value_name = "N")]
    groups: u32,
    /// The bytes of the storage buffer, to which every binding refers
    #[arg(long, value_name = "IN")]
    buffer: PathBuf,
    /// Where to write the buffer afterwards, or - for standard output
    #[arg(long)]
    out: PathBuf,
    /// What a driver's argument holds: descriptor-set, workgroup-id, wave-info or local-id
    #[arg(long = "arg", value_name = "INDEX=KIND", value_parser = parse_argument)]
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

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Engine {
    /// Interpret the NIR
    Nir,
    /// Emulate our machine code
    Isa,
    /// Emulate the machine code that RADV printed in the log
    Log,
}

fn parse_argument(text: &str) -> Result<(u32, Argument), String> {
    let (index, kind) =
        text.split_once('=').ok_or("expected INDEX=KIND, such as 2=workgroup-id")?;
    let index = index.parse().map_err(|_| format!("`{index}` is not an index"))?;
    Ok((index, kind.parse::<Argument>().map_err(|error| format!("{error}"))?))
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    let choice = TargetChoice { needs_chip: true, ..arguments.target.choice()? };
    ensure!(
        !is_stdin(&arguments.file) || !is_stdin(&arguments.buffer),
        "only one input can be standard input"
    );
    let out = arguments.out.display();
    ensure!(
        !has_nir(&arguments.out),
        "{out} has NIR in it, which `--out` would overwrite; name another file"
    );
    let mut buffer = source::read_raw(&arguments.buffer)?;
    let source = Source::read(&arguments.file)?;
    let text = source.text();
    let mut file = source.split(&text)?;
    if arguments.force_spilling {
        file.force_spilling();
    }
    let targeting = file.targeting(arguments.shader.unwrap_or(0), choice);
    let mut dispatch = Dispatch::new(file.backend_options(&targeting), arguments.groups);
    dispatch.arguments.clone_from(&arguments.driver_arguments);
    let messages = Messages::new(&source.name(), file.text(), output::wants_colour(&io::stderr()));
    let index = chosen_shader(arguments.shader, file.shader_count())?;
    output::note(&target::remark(&targeting));
    match execute(arguments.engine, &file, index, &dispatch, &mut buffer) {
        Ok(()) => return save(&arguments.out, &buffer).map(|()| Status::Fine),
        Err(Failure::Invalid(errors)) => {
            errors.iter().for_each(|error| output::note(&messages.diagnostic(error)))
        }
        Err(Failure::At(span, message)) => output::note(&messages.error(&message, span)),
    }
    Ok(Status::Faulty)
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

enum Failure {
    Invalid(Vec<analysis::Diagnostic>),
    At(Span, String),
}

fn execute(
    engine: Engine,
    file: &File,
    index: usize,
    dispatch: &Dispatch,
    buffer: &mut [u8],
) -> Result<(), Failure> {
    let section = file.shader_text(index);
    let mut errors = file.check().diagnostics;
    errors.retain(|error| {
        section.is_none_or(|(span, _)| {
            error.severity == Severity::Error && span.touches(error.span.start)
        })
    });
    let Some((Span { start, .. }, text)) =
        section.filter(|_| errors.is_empty() || engine == Engine::Log)
    else {
        return Err(Failure::Invalid(errors));
    };
    let shader = ir_syntax::parse(text);
    let outcome = match engine {
        Engine::Nir => run::interpret(&shader, dispatch, buffer),
        Engine::Isa => run::emulate(&shader, dispatch, buffer),
        Engine::Log => {
            run::emulate_driver_code(&shader, &ir_syntax::log::driver_code(text), dispatch, buffer)
        }
    };
    outcome.map_err(|error| {
        let span =
            error.instr.map(|instr| shader[instr].span).or(shader.header.span).unwrap_or_default();
        Failure::At(Span { start: start + span.start, end: start + span.end }, error.message)
    })
}

fn save(path: &Path, buffer: &[u8]) -> Result<()> {
    if is_stdin(path) {
        return Ok(output::data(buffer)?);
    }
    source::write_result(path, buffer).with_context(|| format!("cannot write {}", path.display()))
}
