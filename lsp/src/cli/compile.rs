//! `compile`: the machine code of a log's shaders.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use analysis::{File, ListingStyle, MachineCode, NoCode, Text};
use anyhow::{Result, ensure};
use backend::Target;
use ir_syntax::ir::InstrId;
use serde::Serialize;

use super::Status;
use super::batch::{self, Outcome};
use super::messages::Messages;
use super::output::{self, counted};
use super::source::Source;
use super::target::{self, TargetFlags};
use crate::figures;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    target: TargetFlags,
    /// Compile only this shader of the log, counted from 0
    #[arg(long, value_name = "N")]
    shader: Option<usize>,
    #[arg(long, value_enum, default_value_t = Emit::Listing)]
    emit: Emit,
    /// Leave the allocator so few registers that small shaders spill
    #[arg(long, hide = true)]
    force_spilling: bool,
    /// A dump, or - for standard input
    file: PathBuf,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Emit {
    /// Each NIR line with its instructions and pressure
    Listing,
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
    let shaders = chosen_shaders(arguments, file.shader_count())?;
    batch::run(&shaders, |&index| {
        let mut outcome = Outcome::default();
        match file.machine_code(index, choice) {
            Ok(code) => {
                outcome.notes = unsupported(&code, &messages);
                outcome.status = Status::faulty_if(!outcome.notes.is_empty());
                // The other forms have room to say it themselves.
                if choice.needs_chip {
                    outcome.notes += &target::remark(code.targeting());
                }
                emit(&mut outcome, arguments.emit, index, &code, &file)?;
            }
            Err(reason) => {
                outcome.notes = refusal(&reason, index, &file, &messages);
                outcome.status = Status::Faulty;
            }
        }
        Ok(outcome)
    })
}

fn chosen_shaders(arguments: &Arguments, count: usize) -> Result<Vec<usize>> {
    let choices = || {
        format!("the file has {}; `--shader` takes 0 to {}", counted(count, "shader"), count - 1)
    };
    if let Some(index) = arguments.shader {
        ensure!(index < count, "there is no shader {index}: {}", choices());
        return Ok(vec![index]);
    }
    let holds_one = matches!(arguments.emit, Emit::Asm | Emit::Bin);
    ensure!(count == 1 || !holds_one, "this output holds one shader, but {}", choices());
    Ok((0..count).collect())
}

fn emit(
    outcome: &mut Outcome,
    form: Emit,
    index: usize,
    code: &MachineCode,
    file: &File,
) -> Result<()> {
    match form {
        Emit::Listing => {
            if file.shader_count() > 1 {
                let line = file.text().line(code.span().start) + 1;
                outcome.report = format!(
                    "{}; shader {index}, at line {line}\n",
                    if index > 0 { "\n" } else { "" }
                );
            }
            outcome.report += &output::printable(&code.listing(ListingStyle::Interleaved).text);
        }
        Emit::Asm => outcome.data = code.compiled().assembly.clone().into_bytes(),
        Emit::Bin => outcome.data = code.compiled().binary.clone(),
        Emit::Json => outcome.data = json(index, code, file.text())?.into_bytes(),
    }
    Ok(())
}

fn unsupported(code: &MachineCode, messages: &Messages) -> String {
    let whole_shader = analysis::Span { start: code.span().start, end: code.span().start };
    let message = |part: &backend::Unsupported| {
        let span = part.instr.map_or(whole_shader, |instr| code.span_of(instr));
        messages.error(&format!("not compiled: {}", part.reason), span)
    };
    let errors = code.errors().iter().map(|error| messages.diagnostic(error));
    let parts = code.compiled().unsupported.iter().filter(|part| !analysis::is_error(&part.reason));
    errors.chain(parts.map(message)).collect()
}

/// Why a shader has no machine code.
pub(super) fn refusal(reason: &NoCode, index: usize, file: &File, messages: &Messages) -> String {
    let start = file.shader_text(index).map_or(0, |(span, _)| span.start);
    let whole_shader = analysis::Span { start, end: start };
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
    target: &'a str,
    wave: u8,
    target_source: &'a str,
    wave_source: &'a str,
    target_conflict: Option<String>,
    instructions: Vec<JsonInstruction<'a>>,
    #[serde(flatten)]
    figures: BTreeMap<&'a str, u32>,
    unsupported: Vec<JsonRemark<'a>>,
    assumed: Vec<JsonRemark<'a>>,
}

#[derive(Serialize)]
struct JsonInstruction<'a> {
    text: &'a str,
    bytes: String,
    line: Option<u32>,
}

#[derive(Serialize)]
struct JsonRemark<'a> {
    line: Option<u32>,
    reason: &'a str,
}

fn json(index: usize, code: &MachineCode, text: &Text) -> Result<String> {
    let compiled = code.compiled();
    let line = |instr: Option<InstrId>| instr.map(|instr| text.line(code.span_of(instr).start) + 1);
    let instructions = compiled.instructions.iter().map(|instruction| JsonInstruction {
        text: &instruction.text,
        bytes: figures::hex_bytes(compiled, instruction),
        line: line(instruction.origin),
    });
    let unsupported = compiled.unsupported.iter();
    let assumed = code.assumptions();
    let record = JsonShader {
        shader: index,
        stage: figures::stage_name(compiled.stage),
        target: code.targeting().target.name(),
        wave: compiled.wave,
        target_source: code.targeting().target_origin.name(),
        wave_source: code.targeting().wave_origin.name(),
        target_conflict: code.targeting().conflict(),
        instructions: instructions.collect(),
        figures: figures::named(compiled).into_iter().collect(),
        unsupported: unsupported
            .map(|part| JsonRemark { line: line(part.instr), reason: &part.reason })
            .collect(),
        assumed: assumed
            .iter()
            .map(|(instr, reason)| JsonRemark { line: line(Some(*instr)), reason })
            .collect(),
    };
    Ok(serde_json::to_string(&record)? + "\n")
}
