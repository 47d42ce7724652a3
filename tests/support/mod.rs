//! Running the binary, and the inputs that the tests share.

mod client;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::RwLock;
use std::thread;

pub(crate) use client::{Client, URI, literals};
use serde_json::Value;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_nir-analyzer");

/// A valid shader. `%2` is defined on line 6, counted from 0.
pub(crate) const SMALL: &str = "\
shader: MESA_SHADER_COMPUTE
decl_function main () (entrypoint)
impl main {
    block b0:
    32 %0 = load_const (0x00000000)
    32 %1 = @load_local_invocation_index
    32 %2 = u2f32 %1
    32 %3 = fmul %2, %2
    @store_ssbo (%3, %0, %1) (wrmask=x, access=none, align_mul=4, align_offset=0)
    block b1:
}
";

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned()
}

pub(crate) fn example(name: &str) -> String {
    std::fs::read_to_string(repository().join("examples").join(name)).unwrap()
}

/// Five dumps of [`SMALL`]: the first, an equal one, one with an `fsqrt`, one without it again, an
/// invalid one.
pub(crate) fn pass_log() -> String {
    include_str!("../logs/passes.log").to_owned()
}

/// A shader, and RADV 26.2's log of it for gfx1100 with `-DN=8 -DV=0`.
pub(crate) const LIGHTS: &str = include_str!("../logs/lights.frag");
pub(crate) const BLEND_LOG: &str = include_str!("../logs/blend.log");
pub(crate) const LIGHTS_LOG: &str = include_str!("../logs/lights.log");

/// Makes a file older than those that were just written.
pub(crate) fn age(path: &Path) {
    let earlier = std::time::SystemTime::now() - std::time::Duration::from_secs(3600);
    std::fs::File::options().write(true).open(path).unwrap().set_modified(earlier).unwrap();
}

pub(crate) struct Finished {
    pub(crate) status: i32,
    pub(crate) bytes: Vec<u8>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Finished {
    pub(crate) fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Runs the binary at the top of the repository. Arguments are separated by spaces.
pub(crate) fn run(arguments: &str) -> Finished {
    run_in(&repository(), arguments, b"")
}

pub(crate) fn pipe(arguments: &str, input: impl AsRef<[u8]>) -> Finished {
    run_in(&repository(), arguments, input.as_ref())
}

pub(crate) fn run_in(folder: &Path, arguments: &str, input: &[u8]) -> Finished {
    finish(Command::new(BINARY).args(arguments.split_whitespace()).current_dir(folder), input)
}

/// Runs a script in which `$0` is the binary.
#[cfg(unix)]
pub(crate) fn shell_in(folder: &Path, script: &str) -> Finished {
    finish(Command::new("sh").args(["-c", script, BINARY]).current_dir(folder), b"")
}

fn finish(command: &mut Command, input: &[u8]) -> Finished {
    let mut child = piped(command);
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // A command that refuses its arguments does not read.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    Finished {
        status: output.status.code().expect("a signal ended it"),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        bytes: output.stdout,
    }
}

/// A child holds all our open files until it has started, and would pass for a writer of another
/// test's.
static STARTING: RwLock<()> = RwLock::new(());

pub(crate) fn piped(command: &mut Command) -> std::process::Child {
    let _starting = STARTING.read();
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// A temporary folder with these files.
pub(crate) fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let _none_starting = STARTING.write();
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    folder
}

/// The elements of a JSON array.
#[track_caller]
pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not an array: {value}"))
}

/// One member of each element of a JSON array, by a pointer such as `/range/start/line`.
#[track_caller]
pub(crate) fn each(value: &Value, pointer: &str) -> Value {
    list(value)
        .iter()
        .map(|element| element.pointer(pointer).cloned().unwrap_or_default())
        .collect()
}
