//! The command line: one file for each subcommand, and what they share.

mod batch;
#[cfg(target_os = "linux")]
mod capture;
mod change;
mod check;
mod choice;
mod compile;
mod diff;
mod explain;
mod export;
mod extract;
mod fmt;
mod inputs;
mod messages;
mod output;
mod passes;
mod reduce;
mod rewrite;
mod run;
mod source;
mod stats;
mod table;
mod target;
mod verify;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::allocator;
use crate::limits::STACK_BYTES;

/// Reads, checks and compiles NIR, the shader IR of Mesa.
///
/// Without a command it is a language server on standard input and output.
#[derive(Parser)]
#[command(name = "nir-analyzer", version, args_conflicts_with_subcommands = true)]
#[command(
    after_help = "Exit status: 0 fine; 1 errors or unsupported parts; 2 wrong usage or unreadable input."
)]
struct Arguments {
    #[command(flatten)]
    server: ServerArguments,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Args)]
struct ServerArguments {
    /// Serve on standard input and output, as is the default
    #[arg(long)]
    stdio: bool,
    /// End the server when this process ends
    #[arg(long = "clientProcessId", value_name = "PID")]
    client_process: Option<u32>,
}

#[derive(Subcommand)]
enum Command {
    /// Report errors in files and folders, and mend them
    Check(check::Arguments),
    /// Print machine code and register pressure
    Compile(compile::Arguments),
    /// Print figures for each shader, or how they changed
    Stats(stats::Arguments),
    /// List what each pass of a log did to each shader
    Passes(passes::Arguments),
    /// Show what changed, ignoring the numbering of values and blocks
    Diff(diff::Arguments),
    /// Find the pass that changed what a shader computes, or compare two shaders
    Verify(verify::Arguments),
    /// Print one dump of a log, without the log around it
    Extract(extract::Arguments),
    /// Shrink a shader while a program stays satisfied with it
    Reduce(reduce::Arguments),
    /// Print a shader as nir_builder calls, in a test for Mesa
    Export(export::Arguments),
    /// Show each value of one invocation, or execute a compute shader over a buffer
    Run(run::Arguments),
    /// Get a log from the real driver, for shader files or a program
    #[cfg(target_os = "linux")]
    Capture(capture::Arguments),
    #[cfg(target_os = "linux")]
    #[command(hide = true)]
    CaptureChild,
    /// Print a file after one transformation
    Rewrite(rewrite::Arguments),
    /// Lay NIR out as Mesa prints it
    Fmt(fmt::Arguments),
    /// Say what a diagnostic means and how to mend it
    Explain(explain::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Start the language server on standard input and output
    Lsp(ServerArguments),
}

/// How a command ended, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    #[default]
    Fine = 0,
    /// The input has errors or unsupported parts.
    Faulty = 1,
    /// Wrong usage or unreadable input.
    Failed = 2,
}

impl Status {
    pub(crate) fn faulty_if(faulty: bool) -> Status {
        if faulty { Status::Faulty } else { Status::Fine }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(status as u8)
    }
}

pub(crate) fn main() -> Status {
    let arguments = Arguments::parse();
    let command = arguments.command.unwrap_or(Command::Lsp(arguments.server));
    run(command).unwrap_or_else(|error| fail(&error))
}

fn run(command: Command) -> Result<Status> {
    allocator::keep(allocator::KEPT_AT_WORK);
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global()?;
    match command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Compile(arguments) => compile::run(&arguments),
        Command::Stats(arguments) => stats::run(&arguments),
        Command::Passes(arguments) => passes::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Verify(arguments) => verify::run(&arguments),
        Command::Extract(arguments) => extract::run(&arguments),
        Command::Reduce(arguments) => reduce::run(&arguments),
        Command::Export(arguments) => export::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        #[cfg(target_os = "linux")]
        Command::Capture(arguments) => capture::run(&arguments),
        #[cfg(target_os = "linux")]
        Command::CaptureChild => capture::serve_as_child(),
        Command::Rewrite(arguments) => rewrite::run(&arguments),
        Command::Fmt(arguments) => fmt::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Completions { shell } => completions(shell),
        Command::Lsp(arguments) => serve(&arguments),
    }
}

/// Reports an error that ends a command. A reader that has gone, as `head` does, is no error.
pub(crate) fn fail(error: &anyhow::Error) -> Status {
    if error.downcast_ref().is_some_and(output::is_closed_pipe) {
        return error.downcast_ref().map_or(Status::Fine, |&output::Interrupted(status)| status);
    }
    output::note(&output::describe(error));
    Status::Failed
}

fn completions(shell: clap_complete::Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "nir-analyzer", &mut script);
    output::data(&script)?;
    Ok(Status::Fine)
}

fn serve(arguments: &ServerArguments) -> Result<Status> {
    if io::stdin().is_terminal() {
        output::note(
            "Waiting for an editor on standard input. For the commands, see `nir-analyzer --help`.\n",
        );
    }
    Ok(Status::faulty_if(
        crate::server::run(arguments.client_process)? == crate::server::Ending::ExitWithoutShutdown,
    ))
}
