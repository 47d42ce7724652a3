//! `reduce`: shrinks a shader while a program stays satisfied.

mod program;
mod progress;

use std::ffi::OsString;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use analysis::{File, Judge, Reduction};
use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use self::program::{MAX_OUTPUT_BYTES, Program};
use self::progress::Progress;
use super::Status;
use super::choice::DumpFlags;
use super::output::{self, counted};
use super::source;
use super::target::TargetFlags;
use crate::limits::STACK_BYTES;

/// Without `--timeout`, a candidate gets so many times as long as the original took, and at least
/// this long.
const PATIENCE: u32 = 10;
const MIN_LIMIT: Duration = Duration::from_secs(5);
const ORIGINAL_LIMIT: Duration = Duration::from_secs(300);

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Where the smallest shader so far is kept, or - to print the last
    #[arg(short, long, value_name = "OUT")]
    out: PathBuf,
    /// The status with which the program is satisfied; 128 + N stands for signal N
    #[arg(long, value_name = "N", default_value_t = 0)]
    status: i32,
    /// Give up on a run after this long [default: 300 for the original, then ten times its time
    /// and at least 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// How many candidates to try at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    #[command(flatten)]
    dump: DumpFlags,
    #[command(flatten)]
    target: TargetFlags,
    /// A shader or a log, or - for standard input
    file: PathBuf,
    /// A program and its arguments, to which the path of a candidate is added
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    program: Vec<OsString>,
}

fn seconds(text: &str) -> Result<Duration> {
    let limit = Duration::try_from_secs_f64(text.parse()?)?;
    ensure!(!limit.is_zero(), "it must be above 0");
    Ok(limit)
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    ensure!(
        !is_input(&arguments.out, &arguments.file),
        "OUT is the input, which is never changed; name another file"
    );
    source::with_shaders(&arguments.file, |_, file| reduce(arguments, file))
}

fn reduce(arguments: &Arguments, file: &File) -> Result<Status> {
    let index = file.chosen_dump(&arguments.dump.choice())?;
    let dump = file.extract(index, arguments.target.choice()?).context("there is no shader")?;
    let program = Program::new(&arguments.program)?;
    let took = try_original(arguments, &program, &dump)?;
    let tests = Tests {
        arguments,
        program,
        limit: arguments.timeout.unwrap_or(MIN_LIMIT.max(took * PATIENCE)),
        progress: Progress::start("starting")?,
        tried: AtomicUsize::new(0),
        timed_out: AtomicUsize::new(0),
    };
    let mut reduction = Reduction::new(dump);
    let original = reduction.instructions();
    tests.progress(&reduction, "the original", true)?;
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES);
    let pool = pool.num_threads(arguments.jobs.map_or(0, usize::from)).build()?;
    let ending = pool.install(|| reduction.run(&tests));
    let summary = tests.finish(original, &reduction);
    if source::is_stdin(&arguments.out) {
        output::data(reduction.text().as_bytes())?;
    } else if !arguments.out.is_file() {
        save(&arguments.out, &reduction)?;
    }
    output::note(&summary);
    ending.context("stopped early, so the result may shrink further")?;
    Ok(Status::Fine)
}

fn is_input(out: &Path, input: &Path) -> bool {
    // Opening a pipe to compare it would wait for its other end.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let input = if source::is_stdin(input) { Handle::stdin().ok() } else { open(input) };
    !source::is_stdin(out) && input.is_some() && open(out) == input
}

/// Returns how long it took.
fn try_original(arguments: &Arguments, program: &Program, dump: &str) -> Result<Duration> {
    let (mut printed, start) = (tempfile::tempfile()?, Instant::now());
    let limit = arguments.timeout.unwrap_or(ORIGINAL_LIMIT);
    let progress = Progress::start("trying the original")?;
    let status = program.run(dump, limit, Some(&printed))?;
    drop(progress);
    let ending = match status.map(number) {
        Some(status) if status == arguments.status => return Ok(start.elapsed()),
        Some(status) => format!("ends with status {status}, and not {}", arguments.status),
        None => format!("takes more than {} s; see `--timeout`", limit.as_secs_f64()),
    };
    let mut bytes = Vec::new();
    printed.rewind()?;
    printed.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    let lines = String::from_utf8_lossy(&bytes);
    lines.lines().for_each(|line| output::note(&output::printable(&format!("{line}\n"))));
    bail!("on the original, as `extract` prints it, the program {ending}")
}

/// As a shell reports it.
fn number(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(-1)
}

fn save(out: &Path, reduction: &Reduction) -> Result<()> {
    source::write_result(out, reduction.text().as_bytes())
        .with_context(|| format!("cannot write {}", out.display()))
}

struct Tests<'a> {
    arguments: &'a Arguments,
    program: Program<'a>,
    limit: Duration,
    progress: Progress,
    tried: AtomicUsize,
    timed_out: AtomicUsize,
}

impl Judge for Tests<'_> {
    type Error = anyhow::Error;

    fn accepts(&self, candidate: &str) -> Result<bool> {
        let status = self.program.run(candidate, self.limit, None)?;
        self.tried.fetch_add(1, Ordering::Relaxed);
        self.timed_out.fetch_add(status.is_none().into(), Ordering::Relaxed);
        Ok(status.map(number) == Some(self.arguments.status))
    }

    fn progress(&self, reduction: &Reduction, step: &str, is_smaller: bool) -> Result<()> {
        let out = &self.arguments.out;
        // A stream cannot take back what it was given, so it gets only the last.
        if is_smaller && !source::is_stdin(out) && (out.is_file() || !out.exists()) {
            save(out, reduction)?;
        }
        let left = counted(reduction.instructions(), "instruction");
        let tried = counted(self.tried.load(Ordering::Relaxed), "candidate");
        self.progress.show(format!("{left} left after {tried}; trying {step}"));
        self.program.check_interruption()
    }
}

impl Tests<'_> {
    /// Takes the progress away, and gives the summary that is to stand in its place.
    fn finish(self, original: usize, reduction: &Reduction) -> String {
        let (left, tried) = (reduction.instructions(), self.tried.load(Ordering::Relaxed));
        let mut text = format!(
            "{left} of {} left, after {}\n",
            counted(original, "instruction"),
            counted(tried, "candidate")
        );
        if let late @ 1.. = self.timed_out.load(Ordering::Relaxed) {
            let seconds = self.limit.as_secs_f64();
            text += &format!(
                "note: {late} of them took more than {seconds:.1} s, and counted as failures\n"
            );
        }
        if left == 0 {
            text += "note: the program is satisfied without any instruction; is that what it should test?\n";
        }
        text
    }
}
