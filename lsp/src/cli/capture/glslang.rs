//! GLSL and HLSL to SPIR-V, with glslang.

use std::fs;
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::ShaderOptions;
use crate::cli::output;

const PROGRAM: &str = "glslangValidator";

/// glslang's names of the stages, which are also the extensions of their files.
pub(super) const STAGES: [&str; 14] = [
    "vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh", "rgen", "rint", "rahit",
    "rchit", "rmiss", "rcall",
];

/// HLSL numbers each kind of register from 0, where Vulkan has one row of bindings for them all.
const HLSL_FLAGS: &str = "-D --auto-map-bindings --auto-map-locations --hlsl-iomap \
    --shift-texture-binding 1000 --shift-sampler-binding 2000 --shift-uav-binding 3000";

/// The source has errors, which have been shown.
pub(super) struct Rejection;

pub(super) fn compile(
    path: &Path,
    source: &[u8],
    options: &ShaderOptions,
    log_folder: &Path,
) -> Result<Result<Vec<u8>, Rejection>> {
    let is_utf16 = source.starts_with(b"\xff\xfe") || source.starts_with(b"\xfe\xff");
    ensure!(!is_utf16, "it is UTF-16, which glslang does not read; save it as UTF-8");
    ensure!(!source.contains(&0), "it is neither text nor SPIR-V");
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let extensions: Vec<_> = file_name.split('.').skip(1).collect();
    let stage = extensions.iter().rev().copied().find(|extension| STAGES.contains(extension));
    let stage = stage.or(options.stage.as_deref()).with_context(|| {
        format!("its name does not say its stage; pass --stage with one of {}", STAGES.join(", "))
    })?;

    let (folder, name) = name_for_log(path, log_folder)?;
    let scratch = tempfile::tempdir()?;
    let binary = path::absolute(scratch.path().join("shader.spv"))?;
    let mut command = Command::new(PROGRAM);
    command.current_dir(&folder).stdin(Stdio::null());
    command.args(["--target-env", "vulkan1.2", "--quiet", "-g", "-S", stage, "-o"]).arg(&binary);
    if extensions.last() == Some(&"hlsl") {
        ensure!(options.entries.len() <= 1, "HLSL takes one --entry");
        let entry = options.entries.first().map_or("main", String::as_str);
        command.args(HLSL_FLAGS.split_whitespace()).args(["-e", entry]);
    }
    for define in &options.defines {
        command.args(["--define-macro", define]);
    }
    for include in &options.include_folders {
        command.arg(format!("-I{}", path::absolute(include)?.display()));
    }
    let finished = command.arg(&name).output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => anyhow!(
            "{PROGRAM} is not on the PATH; install glslang-tools (Debian, Ubuntu) or glslang \
             (Fedora, Arch)"
        ),
        _ => anyhow!(error).context(format!("cannot start {PROGRAM}")),
    })?;

    let said = String::from_utf8_lossy(&[finished.stdout, finished.stderr].concat()).into_owned();
    // Older releases stumble over it, and blame the version.
    let has_mark = source.starts_with(b"\xef\xbb\xbf") && said.contains("'\u{fffd}'");
    ensure!(!has_mark, "this glslang does not read its byte-order mark; save it without one");
    // What follows the count of errors is only their consequence.
    let lines = said.lines().take_while(|line| !line.trim_end().ends_with("No code generated."));
    let messages: String = lines.filter_map(|line| message(line, path, &folder)).collect();
    output::note(&output::printable(&messages));
    // HLSL without its entry point compiles to an empty shader.
    if said.contains("Entry point not found") {
        bail!("name its entry point with --entry");
    }
    match finished.status.code() {
        Some(0) => Ok(Ok(fs::read(binary).with_context(|| format!("{PROGRAM} wrote nothing"))?)),
        Some(_) if !messages.is_empty() => Ok(Err(Rejection)),
        _ => bail!("{PROGRAM} ended with {}", finished.status),
    }
}

/// Where to start glslang, and what to call the file there. The log gets that name, so it is
/// relative to the log's folder if the file is below it, or else to the current one.
fn name_for_log(path: &Path, log_folder: &Path) -> Result<(PathBuf, PathBuf)> {
    let absolute = path::absolute(path)?;
    let parent = fs::canonicalize(absolute.parent().context("it has no folder")?)?;
    let file = parent.join(absolute.file_name().context("it has no name")?);
    for folder in [log_folder, Path::new(".")] {
        if let Ok(name) = file.strip_prefix(fs::canonicalize(folder)?) {
            let looks_like_flag = name.to_string_lossy().starts_with('-');
            let start = Path::new(if looks_like_flag { "." } else { "" });
            return Ok((folder.to_owned(), start.join(name)));
        }
    }
    Ok((".".into(), file))
}

/// One of glslang's lines as `file:line: error: text`, with a path from the current folder.
fn message(line: &str, shader: &Path, folder: &Path) -> Option<String> {
    let line = line.trim_end();
    let marked = [("ERROR: ", "error"), ("WARNING: ", "warning")]
        .into_iter()
        .find_map(|(mark, severity)| Some((severity, line.strip_prefix(mark)?)));
    let Some((severity, text)) = marked else {
        let is_noise = line.is_empty()
            || line.starts_with("SPIR-V is not generated")
            || folder.join(line).is_file();
        return (!is_noise).then(|| format!("{line}\n"));
    };
    let located = text.match_indices(": ").find_map(|(end, _)| {
        let (file, number) = text[..end].rsplit_once(':')?;
        Some((folder.join(file), number.parse::<u32>().ok()?, &text[end + 2..]))
    });
    match located {
        Some((.., "'' : compilation terminated")) => None,
        Some((file, number, text)) => {
            let file = file.strip_prefix(".").unwrap_or(&file).display();
            Some(format!(
                "{file}:{number}: {severity}: {}\n",
                text.trim_start_matches("'' :").trim()
            ))
        }
        None => Some(format!("{}: {severity}: {text}\n", shader.display())),
    }
}
