//! The `nir-analyzer` binary: a command line and a language server, both thin layers over
//! `analysis`.

mod allocator;
mod archive;
mod cli;
mod json;
mod limits;
mod log_stream;
mod server;
mod source_files;

use std::process::ExitCode;
use std::thread;

fn main() -> ExitCode {
    // The size of the main thread's stack is not ours to choose.
    match thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(cli::main) {
        Ok(worker) => worker.join().unwrap_or(cli::Status::Failed).into(),
        Err(error) => cli::fail(&error.into()).into(),
    }
}
