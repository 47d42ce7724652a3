//! Has RADV compile shader files.

use std::fs;
use std::path::{Path, PathBuf};

use analysis::{File, TargetChoice};
use anyhow::{Context, Result, ensure};

use super::driver::Driver;
use super::glslang::{self, Rejection};
use super::log::{self, Log};
use super::pipeline::{Binary, Job, Pipeline};
use super::{ShaderOptions, sections, spirv};
use crate::cli::{Status, output};

pub(super) fn capture(
    paths: &[PathBuf],
    options: &ShaderOptions,
    target: Option<&str>,
    out: &Path,
) -> Result<Status> {
    let log = Log::new(out, paths)?;
    let mut binaries = Vec::new();
    let mut commented = TargetChoice::default();
    let mut status = Status::Fine;
    for path in paths {
        let bytes = read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let name = path.display().to_string();
        if spirv::is_spirv(&bytes) {
            binaries.push(Binary { name, bytes, entries: options.entries.clone() });
            continue;
        }
        let compiled = glslang::compile(path, &bytes, options, &log.folder());
        match compiled.with_context(|| format!("cannot compile {name}"))? {
            Ok(bytes) => binaries.push(Binary { name, bytes, entries: Vec::new() }),
            Err(Rejection) => status = Status::Faulty,
        }
        let own = File::new(&String::from_utf8_lossy(&bytes))?.commented_choice();
        commented.target = commented.target.or(own.target);
        commented.wave = commented.wave.or(own.wave);
    }
    if status != Status::Fine {
        return Ok(status);
    }

    let wave = options.wave.or(commented.wave.filter(|_| target.is_none()));
    let job = Job { binaries, specializations: options.specializations.clone(), wave };
    let pipeline = Pipeline::new(&job)?;
    let driver = match target.or(commented.target.map(|target| target.name())) {
        Some(chip) => Driver::standing_in_for(chip)?,
        None => Driver::with_own_gpu_or_default()?,
    };
    if let (Some(target), Some(wave)) = (driver.target, wave) {
        ensure!(target.wave_sizes().contains(&wave), "{target} has no waves of {wave}");
    }
    let compiled = match driver.compile(&job)? {
        Ok(compiled) => compiled,
        Err(failure) => {
            output::note(&output::describe(&failure));
            return Ok(Status::Faulty);
        }
    };

    let given = compiled.waves.first().copied().filter(|_| compiled.waves.len() == 1);
    if let Some(wave) = wave.filter(|&wave| given != Some(wave.into())) {
        output::note(&format!("note: RADV did not use waves of {wave} for every stage\n"));
    }
    let text = log::heading(driver.target, given, &driver.to_string())
        + &sections::arrange(&compiled.printed, &pipeline);
    let shaders = File::new(&text)?.shader_count();
    let hint = match pipeline.is_library() {
        true => "; name a ray generation shader too",
        false => "",
    };
    ensure!(shaders > 0, "{driver} compiled the pipeline, but printed no NIR{hint}");
    log.write(text.as_bytes())?;
    let shaders = output::counted(shaders, "shader");
    output::note(&output::printable(&format!("{}: {shaders} from {driver}\n", out.display())));
    note_gaps(&text);
    Ok(Status::Fine)
}

fn note_gaps(log: &str) {
    let is_location = |line: &str| line.trim_start().starts_with("// 0x") && line.contains(':');
    if !log.lines().any(is_location) {
        output::note(
            "note: the log has no source lines; they take a recent Mesa, such as 26.2, and SPIR-V \
             that was compiled with -g\n",
        );
    }
    if log.contains("Shader disassembly is not supported") {
        output::note(
            "note: the log has no disassembly, for which RADV needs LLVM, or clrxdisasm on GFX6 \
             and GFX7\n",
        );
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    // glslang reads it again, and the log names it.
    ensure!(fs::metadata(path)?.is_file(), "it is not a regular file");
    Ok(fs::read(path)?)
}
