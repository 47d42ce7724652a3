//! `compile`: the machine code of a log's shaders.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use analysis::{
    File, ListingStyle, MachineCode, NoCode, Span, Target, TargetChoice, Text, Unsupported,
};
use anyhow::{Result, ensure};
use serde::Serialize;

use super::Status;
use super::batch::{self, Outcome};
use super::choice::FilterFlags;
use super::messages::Messages;
use super::output::{self, counted};
use super::source::Source;
use super::target::{self, TargetFlags};
use crate::json::{self, Caveats};
use crate::source_files::{self, SourceFiles};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    filter: FilterFlags,
    /// Whose machine code to show
    #[arg(long, value_enum, default_value_t = Code::Ours, conflicts_with = "print_after")]
    code: Code,
    #[arg(long, value_enum, default_value_t = Emit::Listing)]
    emit: Emit,
    /// Look for the source files that the log names in this folder too
    #[arg(long, value_name = "DIR")]
    source_dir: Vec<PathBuf>,
    /// Print the compiler's IR after this pass, in place of the code
    #[arg(long, value_name = "PASS", conflicts_with = "emit")]
    print_after: Option<String>,
    /// Leave the allocator so few registers that small shaders spill
    #[arg(long, hide = true)]
    force_spilling: bool,
    /// A dump, or - for standard input
    file: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Code {
    /// What nir-analyzer compiles from the NIR
    Ours,
    /// The disassembly in the log, traced to the NIR
    Driver,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Emit {
    /// Each NIR line with its instructions and pressure
    Listing,
    /// Each line of the GLSL or HLSL with its instructions and pressure
    Source,
    /// A file for LLVM's assembler
    Asm,
    /// The encoded instructions
    Bin,
    /// One line for each shader
    Json,
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    let mut choice = arguments.target.choice()?;
    choice.needs_chip = matches!(arguments.emit, Emit::Asm | Emit::Bin);
    ensure!(
        !choice.needs_chip || choice.target != Some(Target::NONE),
        "the target `none` has no code"
    );
    ensure!(
        arguments.emit != Emit::Bin || !io::stdout().is_terminal(),
        "redirect `--emit bin` to a file"
    );
    let source = Source::read(&arguments.file)?;
    let text = source.text();
    let mut file = source.split(&text)?;
    if arguments.force_spilling {
        file.force_spilling();
    }
    let messages = Messages::new(&source.name(), file.text(), output::wants_colour(&io::stderr()));
    if file.shader_count() == 0 {
        file.check()
            .diagnostics
            .iter()
            .for_each(|diagnostic| output::note(&messages.diagnostic(diagnostic)));
        return Ok(Status::Faulty);
    }
    let shaders = chosen_shaders(arguments, &file)?;
    if let Some(pass) = &arguments.print_after {
        return print_after(pass, &file, &shaders, choice, &messages);
    }
    let sources = source_files(arguments, &source)?;
    batch::run(&shaders, |&index| {
        let mut outcome = Outcome::default();
        let code = match arguments.code {
            Code::Ours => file.machine_code(index, choice),
            Code::Driver => file.driver_code(index, choice),
        };
        match code {
            Ok(code) => {
                outcome.notes = unsupported(&code, &messages);
                outcome.status = Status::faulty_if(!outcome.notes.is_empty());
                // The other forms have room to say it themselves.
                if choice.needs_chip {
                    outcome.notes += &target::remark(code.targeting());
                }
                emit(&mut outcome, arguments.emit, index, &code, &file, &sources)?;
            }
            // Drivers print earlier forms of a shader too, and code for the last alone.
            Err(NoCode::NotPrinted) if shaders.len() > 1 && file.has_disassembly() => {
                outcome.notes = format!("note: the log has no disassembly for shader {index}\n");
            }
            Err(reason) => {
                outcome.notes = refusal(&reason, index, &file, &messages);
                outcome.status = Status::Faulty;
            }
        }
        Ok(outcome)
    })
}

fn source_files(arguments: &Arguments, log: &Source) -> Result<SourceFiles> {
    for folder in &arguments.source_dir {
        ensure!(folder.is_dir(), "`--source-dir` {} is not a folder", folder.display());
    }
    let path = Some(arguments.file.as_path()).filter(|_| !log.is_stdin());
    let written = path.and_then(source_files::modified);
    Ok(SourceFiles::new(path, written, &[".".into()], &arguments.source_dir))
}

fn print_after(
    pass: &str,
    file: &File,
    shaders: &[usize],
    choice: TargetChoice,
    messages: &Messages,
) -> Result<Status> {
    let choice = TargetChoice { needs_chip: true, ..choice };
    let targeting = file.targeting(shaders[0], choice);
    let passes = targeting.passes();
    ensure!(!passes.is_empty(), "{} has no passes to print", targeting.target);
    ensure!(
        passes.contains(&pass),
        "there is no pass `{pass}`; the passes are {}",
        passes.join(", ")
    );
    batch::run(shaders, |&index| {
        let mut outcome = Outcome::default();
        match file.print_after(index, choice, pass) {
            Ok(printed) => outcome.report = output::printable(&printed),
            Err(reason) => {
                outcome.notes = refusal(&reason, index, file, messages);
                outcome.status = Status::Faulty;
            }
        }
        Ok(outcome)
    })
}

fn chosen_shaders(arguments: &Arguments, file: &File) -> Result<Vec<usize>> {
    let chosen = file.chosen_shaders(&arguments.filter.filter())?;
    let holds_one = matches!(arguments.emit, Emit::Asm | Emit::Bin);
    if let [first, .., last] = chosen[..] {
        ensure!(
            !holds_one,
            "this output holds one shader, but the file has {}; `--shader` takes {first} to {last}",
            counted(chosen.len(), "shader")
        );
    }
    Ok(chosen)
}

fn emit(
    outcome: &mut Outcome,
    form: Emit,
    index: usize,
    code: &MachineCode,
    file: &File,
    sources: &SourceFiles,
) -> Result<()> {
    match form {
        Emit::Listing | Emit::Source => {
            if file.shader_count() > 1 {
                let line = file.text().line(code.span().start) + 1;
                outcome.report = format!(
                    "{}; shader {index}, at line {line}\n",
                    if index > 0 { "\n" } else { "" }
                );
            }
            let listing = match form {
                Emit::Source => code.source_listing(|name| sources.read(name)),
                _ => Ok(code.listing(ListingStyle::Interleaved).text),
            };
            match listing {
                Ok(text) => outcome.report += &output::printable(&text),
                Err(reason) => {
                    outcome.report.clear();
                    outcome.notes += &format!("error: shader {index}: {reason}\n");
                    outcome.status = Status::Faulty;
                }
            }
        }
        Emit::Asm => outcome.data = code.assembly().into(),
        Emit::Bin => outcome.data = code.binary().into(),
        Emit::Json => outcome.data = json(index, code, file.text())?.into_bytes(),
    }
    Ok(())
}

fn unsupported(code: &MachineCode, messages: &Messages) -> String {
    let whole_shader = Span { start: code.span().start, end: code.span().start };
    let message = |part: Unsupported| {
        messages.error(&format!("not compiled: {}", part.reason), part.span.unwrap_or(whole_shader))
    };
    let errors = code.errors().iter().map(|error| messages.diagnostic(error));
    let parts = code.unsupported().filter(|part| !part.is_error);
    errors.chain(parts.map(message)).collect()
}

/// Why a shader has no machine code.
fn refusal(reason: &NoCode, index: usize, file: &File, messages: &Messages) -> String {
    let start = file.shader_text(index).map_or(0, |(span, _)| span.start);
    let whole_shader = Span { start, end: start };
    match reason {
        NoCode::Invalid(errors) => {
            let errors: String = errors.iter().map(|error| messages.diagnostic(error)).collect();
            format!("{errors}error: shader {index} has errors, so it is not compiled\n")
        }
        NoCode::Failed { message, span } => messages.error(message, span.unwrap_or(whole_shader)),
        other => messages.error(&other.to_string(), whole_shader),
    }
}

#[derive(Serialize)]
struct JsonShader<'a> {
    shader: usize,
    stage: &'a str,
    code: &'a str,
    target: &'a str,
    wave: u8,
    target_source: &'a str,
    wave_source: &'a str,
    target_conflict: Option<String>,
    cut_off: bool,
    instructions: Vec<JsonInstruction<'a>>,
    #[serde(flatten)]
    figures: BTreeMap<&'a str, u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waves_limited_by: Option<Vec<&'a str>>,
    #[serde(flatten)]
    caveats: Caveats,
}

#[derive(Serialize)]
struct JsonInstruction<'a> {
    text: &'a str,
    bytes: String,
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<JsonSource>,
    #[serde(flatten)]
    printed: Option<JsonPrinted>,
}

/// What only the driver's instructions have.
#[derive(Serialize)]
struct JsonPrinted {
    log_line: u32,
    lines: Vec<u32>,
    trace: &'static str,
    live_vgprs: u32,
    live_sgprs: u32,
}

#[derive(Serialize)]
struct JsonSource {
    file: String,
    line: u32,
}

fn json(index: usize, code: &MachineCode, text: &Text) -> Result<String> {
    let line = |span: Span| text.line(span.start) + 1;
    let instructions = code.instructions().map(|instruction| JsonInstruction {
        text: instruction.text,
        bytes: json::hex(instruction.bytes),
        line: instruction.origin.map(line),
        source: instruction.source_line.map(|at| JsonSource { file: at.file, line: at.line }),
        printed: instruction.provenance.map(|it| JsonPrinted {
            log_line: line(it.span),
            lines: it.lines.into_iter().map(line).collect(),
            trace: it.relation.name(),
            live_vgprs: it.live_vgprs,
            live_sgprs: it.live_sgprs,
        }),
    });
    let targeting = code.targeting();
    json::line(&JsonShader {
        shader: index,
        stage: json::stage_name(code.stage()),
        code: json::maker_name(code),
        target: targeting.target.name(),
        wave: code.wave(),
        target_source: targeting.target_origin.name(),
        wave_source: targeting.wave_origin.name(),
        target_conflict: targeting.conflict(),
        cut_off: code.is_cut_off(),
        instructions: instructions.collect(),
        figures: json::by_name(&code.statistics()),
        waves_limited_by: code.wave_limits().map(json::limit_names),
        caveats: Caveats::of(code, line),
    })
}
