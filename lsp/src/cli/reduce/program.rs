//! Runs the user's program on a candidate.

use std::ffi::OsString;
use std::fs;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use signal_hook::consts::TERM_SIGNALS;

/// How long the end of a run may go unnoticed.
const MAX_PAUSE: Duration = Duration::from_millis(20);
/// How much is kept of what a program prints, which may have no end.
pub(super) const MAX_OUTPUT_BYTES: u64 = 2000;

pub(super) struct Program<'a> {
    /// Not empty.
    words: &'a [OsString],
    is_interrupted: Arc<AtomicBool>,
}

impl<'a> Program<'a> {
    /// From now on a signal that would end us makes [`Program::run`] fail, so that its programs and
    /// files go too.
    pub(super) fn new(words: &'a [OsString]) -> Result<Self> {
        let is_interrupted = Arc::default();
        // `nohup` takes the terminal away and has a hangup ignored, which a handler would undo.
        #[cfg(unix)]
        if std::io::IsTerminal::is_terminal(&std::io::stderr()) {
            signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&is_interrupted))?;
        }
        for &signal in TERM_SIGNALS {
            signal_hook::flag::register(signal, Arc::clone(&is_interrupted))?;
        }
        Ok(Program { words, is_interrupted })
    }

    pub(super) fn check_interruption(&self) -> Result<()> {
        ensure!(!self.is_interrupted.load(Ordering::Relaxed), "interrupted");
        Ok(())
    }

    /// `None` if it ran out of time. What it prints goes to `output`, or nowhere.
    pub(super) fn run(
        &self,
        candidate: &str,
        limit: Duration,
        output: Option<&fs::File>,
    ) -> Result<Option<ExitStatus>> {
        // A folder of its own lets it write beside the candidate.
        let folder = tempfile::Builder::new().prefix("nir-reduce-").tempdir();
        let folder = folder.context("cannot make a temporary folder")?;
        let path = folder.path().join("candidate.nir");
        fs::write(&path, candidate).with_context(|| format!("cannot write {}", path.display()))?;
        let stream = || output.map_or(Ok(Stdio::null()), |file| file.try_clone().map(Stdio::from));
        let mut command = Command::new(&self.words[0]);
        command
            .args(&self.words[1..])
            .arg(path)
            .stdin(Stdio::null())
            .stdout(stream()?)
            .stderr(stream()?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let child =
            command.spawn().with_context(|| format!("cannot start {}", self.words[0].display()))?;
        let (mut running, start) = (Running(child), Instant::now());
        loop {
            self.check_interruption()?;
            if let Some(status) = running.0.try_wait()? {
                return Ok(Some(status));
            }
            if start.elapsed() > limit {
                return Ok(None);
            }
            if let Some(file) = output
                && file.metadata()?.len() > MAX_OUTPUT_BYTES
            {
                file.set_len(MAX_OUTPUT_BYTES)?;
            }
            std::thread::sleep(MAX_PAUSE.min(start.elapsed() / 8));
        }
    }
}

/// Ends a program that is given up on, and the programs that any run leaves behind.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        }
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
