//! Runs a program with the variables that make its driver print, and keeps what it prints.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use analysis::{File, Target, TargetChoice};
use anyhow::{Context, Result, anyhow};
use rustix::process::{Pid, Signal};
use rustix::pty::{self, OpenptFlags};
use rustix::termios;
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use tempfile::NamedTempFile;

use super::driver::Driver;
use super::log::{self, Log};
use super::variables;
use crate::cli::{Status, output};

pub(super) fn capture(
    program: &OsStr,
    arguments: &[OsString],
    target: Option<&str>,
    out: &Path,
) -> Result<Status> {
    let inputs: Vec<_> = arguments.iter().map(OsString::as_os_str).chain([program]).collect();
    let log = Log::new(out, &inputs)?;
    let name = Path::new(program).display().to_string();
    let mut command = Command::new(program);
    command.args(arguments);
    let drivers = match target {
        Some(chip) => vec![Driver::standing_in_for(chip)?],
        // The program may use any driver, and needs no Vulkan.
        None => Driver::own().unwrap_or_default(),
    };
    drivers.iter().for_each(|driver| driver.apply(&mut command));
    variables::for_any_driver(&mut command, !drivers.is_empty());

    let mut spool = Spool::beside(&log)?;
    let ending = run(command, &spool).with_context(|| format!("cannot run {name}"))?;
    // From here on, a failure must not take the program's output with it.
    spool.keep(true);
    let has_nir = spool.has_nir()?;
    let target = match drivers.as_slice() {
        [only] => only.target.filter(|&target| spool.shows(target)),
        _ => None,
    };
    let failure = match (ending.is_failure(), has_nir) {
        (true, _) => Some(anyhow!("{name} ended with {}", ending.status)),
        (false, false) => Some(anyhow!("{name} printed no NIR; does it use a driver of Mesa's?")),
        (false, true) => None,
    };
    let path = match failure.is_some() && log.has_content() {
        true => unused_name(out),
        false => out.to_owned(),
    };
    let heading = log::heading(target, None, &name);
    let written = Log { path: &path }.write(heading.as_bytes().chain(spool.content()?));
    // Not as a cause, or a closed pipe would end us without this message.
    written.map_err(|error| anyhow!("{error:#}; the output is in {}", spool.names()))?;
    spool.keep(false);

    let kept =
        if path == out { String::new() } else { format!("; {} is unchanged", out.display()) };
    let report = format!("what {name} printed is in {}{kept}\n", path.display());
    failure.iter().for_each(|failure| output::note(&output::describe(failure)));
    output::note(&output::printable(&report));
    Ok(Status::faulty_if(failure.is_some()))
}

/// `game.failed-1.log` for `game.log`.
fn unused_name(log: &Path) -> PathBuf {
    let mut names = (1..).map(|number| log.with_extension(format!("failed-{number}.log")));
    names.find(|name| name.symlink_metadata().is_err()).expect("the numbers do not end")
}

/// Standard error and standard output. Drivers print to either, so they are kept apart, where they
/// cannot cut into each other's lines.
struct Spool([NamedTempFile; 2]);

impl Spool {
    /// Logs outgrow a `/tmp` that is in memory, and files that outlive us must be easy to find.
    fn beside(log: &Log) -> Result<Spool> {
        let is_stream = log.is_stdout() || log.path.starts_with("/dev");
        let folder = if is_stream { env::temp_dir() } else { log.folder() };
        let file = |suffix| {
            let file =
                tempfile::Builder::new().prefix("capture-").suffix(suffix).tempfile_in(&folder);
            file.with_context(|| format!("cannot write in {}", folder.display()))
        };
        Ok(Spool([file(".stderr")?, file(".stdout")?]))
    }

    fn keep(&mut self, keep: bool) {
        self.0.iter_mut().for_each(|file| file.disable_cleanup(keep));
    }

    fn names(&self) -> String {
        format!("{} and {}", self.0[0].path().display(), self.0[1].path().display())
    }

    fn content(&self) -> io::Result<impl Read + use<>> {
        Ok(self.0[0].reopen()?.chain(&b"\n"[..]).chain(self.0[1].reopen()?))
    }

    fn has_nir(&self) -> io::Result<bool> {
        for line in BufReader::new(self.content()?).split(b'\n') {
            let line = String::from_utf8_lossy(&line?).into_owned();
            if line.contains("shader: MESA_SHADER_") || line.trim_end().ends_with("impl main {") {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the first shaders have code that fits the chip: a machine may have other GPUs.
    fn shows(&self, target: Target) -> bool {
        const SAMPLE_BYTES: u64 = 8 << 20;
        let mut start = Vec::new();
        let read = self.content().and_then(|it| it.take(SAMPLE_BYTES).read_to_end(&mut start));
        let text = String::from_utf8_lossy(&start);
        let choice = TargetChoice { target: Some(target), ..TargetChoice::default() };
        read.is_ok()
            && File::new(&text).is_ok_and(|file| {
                let targeting = file.targeting(0, choice);
                targeting.log.targets.is_some() && targeting.conflict().is_none()
            })
    }
}

struct Ending {
    status: ExitStatus,
    was_interrupted: bool,
}

impl Ending {
    /// Ctrl-C is how a capture of a game usually ends.
    fn is_failure(&self) -> bool {
        let has_crashed = self.status.signal().is_some_and(|signal| !STOPS.contains(&signal));
        has_crashed || !(self.status.success() || self.was_interrupted)
    }
}

const STOPS: [i32; 3] = [SIGINT, SIGTERM, SIGHUP];

enum Event {
    Signal(i32),
    /// The program has closed one stream, and so has each program that it started.
    StreamEnded(io::Result<()>),
}

fn run(mut command: Command, spool: &Spool) -> Result<Ending> {
    let (pipe, stderr) = io::pipe()?;
    let (terminal, stdout) = open_terminal()?;
    let (events, received) = mpsc::channel();
    for (stream, file) in [OwnedFd::from(pipe), terminal].into_iter().zip(&spool.0) {
        let (events, file) = (events.clone(), file.reopen()?);
        thread::spawn(move || events.send(Event::StreamEnded(drain(stream.into(), file))));
    }
    let mut signals = Signals::new(STOPS.iter().chain(&[SIGCHLD]))?;
    thread::spawn(move || signals.forever().try_for_each(|it| events.send(Event::Signal(it))));
    let mut child = command.stderr(stderr).stdout(stdout).spawn()?;
    // It holds the program's ends of the streams open.
    drop(command);

    let (mut status, mut open_streams, mut was_interrupted) = (None, spool.0.len(), false);
    while status.is_none() || open_streams > 0 {
        let event = match (received.recv_timeout(Duration::from_secs(1)), status) {
            (Ok(event), _) => event,
            (Err(_), None) => continue,
            (Err(_), Some(_)) if was_interrupted => break,
            (Err(_), Some(_)) => {
                output::note("note: waiting for the programs that it started; Ctrl-C stops\n");
                received.recv()?
            }
        };
        match event {
            Event::StreamEnded(result) => {
                result.unwrap_or_else(|error| {
                    output::note(&format!("note: the log is cut off: {error}\n"));
                });
                open_streams -= 1;
            }
            Event::Signal(SIGCHLD) => status = child.try_wait()?,
            Event::Signal(signal) => {
                // The terminal has sent a first Ctrl-C to the program too.
                if status.is_none() && (signal != SIGINT || was_interrupted) {
                    rustix::process::kill_process(Pid::from_child(&child), Signal::TERM)?;
                }
                was_interrupted = true;
            }
        }
    }
    Ok(Ending { status: child.wait()?, was_interrupted })
}

/// C buffers standard output by lines only on a terminal. Elsewhere a crash loses the last shader.
fn open_terminal() -> io::Result<(OwnedFd, OwnedFd)> {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let ours = pty::openpt(flags)?;
    pty::unlockpt(&ours)?;
    let name = pty::ptsname(&ours, Vec::new())?;
    let theirs = rustix::fs::open(name, flags.into(), rustix::fs::Mode::empty())?;
    let mut settings = termios::tcgetattr(&theirs)?;
    settings.make_raw();
    termios::tcsetattr(&theirs, termios::OptionalActions::Now, &settings)?;
    Ok((ours, theirs))
}

fn drain(mut stream: fs::File, mut file: fs::File) -> io::Result<()> {
    copy_until_closed(&mut stream, &mut file)?;
    // Linux looks for data first and for the closing second, so it can report the closing ahead of
    // a last write that fell between the two. Once closed, a terminal holds nothing back.
    copy_until_closed(&mut stream, &mut file)
}

fn copy_until_closed(stream: &mut fs::File, file: &mut fs::File) -> io::Result<()> {
    match io::copy(stream, file) {
        // This is how a terminal says that its other side is closed.
        Err(error) if error.raw_os_error() == Some(libc::EIO) => Ok(()),
        other => other.map(drop),
    }
}
