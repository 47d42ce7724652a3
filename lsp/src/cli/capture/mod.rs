//! `capture`: gets a log from the real driver, for shader files or from a running program.

mod driver;
mod glslang;
mod log;
mod pipeline;
mod program;
mod sections;
mod shaders;
mod spirv;
mod variables;
mod vulkan;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};

pub(super) use self::vulkan::serve as serve_as_child;
use super::Status;

#[derive(clap::Args)]
#[command(override_usage = "nir-analyzer capture [OPTIONS] -o <LOG> <SHADER>...
       nir-analyzer capture [--target <TARGET>] -o <LOG> -- <PROGRAM> [ARG]...")]
pub(super) struct Arguments {
    /// The log to write
    #[arg(short, long = "out", value_name = "LOG")]
    out: PathBuf,
    /// The chip, such as gfx1100 or navi21 [default: the shader's comment, this machine's AMD GPU,
    /// or gfx1030]
    #[arg(long)]
    target: Option<String>,
    #[command(flatten)]
    options: ShaderOptions,
    /// GLSL, HLSL or SPIR-V files that make one pipeline
    #[arg(value_name = "SHADER", required_unless_present = "program")]
    shaders: Vec<PathBuf>,
    /// A program to run, and its arguments
    #[arg(last = true, conflicts_with_all = ["shaders", "ShaderOptions"])]
    program: Vec<OsString>,
}

#[derive(clap::Args)]
struct ShaderOptions {
    /// The wave size to ask for [default: the shader's comment, or the driver's choice]
    #[arg(long, value_parser = super::target::wave_parser())]
    wave: Option<u8>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    defines: Vec<String>,
    /// Look for included files in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    include_folders: Vec<PathBuf>,
    /// Set a specialization constant
    #[arg(long = "spec", value_name = "ID=VALUE", value_parser = specialization)]
    specializations: Vec<(u32, String)>,
    /// The stage of a source file whose name does not say it
    #[arg(long, value_parser = glslang::STAGES)]
    stage: Option<String>,
    /// The entry point of HLSL, or those to take from SPIR-V [default: main, or all]
    #[arg(long = "entry", value_name = "NAME")]
    entries: Vec<String>,
}

fn specialization(text: &str) -> Result<(u32, String)> {
    let (id, value) = text.split_once('=').context("it needs the form ID=VALUE, as in 0=64")?;
    Ok((id.parse().context("the ID is the number in `constant_id`")?, value.to_owned()))
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    let target = arguments.target.as_deref();
    match arguments.program.split_first() {
        Some((program, rest)) => program::capture(program, rest, target, &arguments.out),
        None => shaders::capture(&arguments.shaders, &arguments.options, target, &arguments.out),
    }
}
