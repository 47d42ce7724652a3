//! Indexes a log in the background, and again whenever its file changes.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant, SystemTime};

use analysis::{Indexer, LogIndex};
use tokio::sync::{oneshot, watch};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::{Edition, Phase};
use crate::limits::STACK_BYTES;
use crate::log_stream::{self, Window};

const REPORT_INTERVAL: Duration = Duration::from_millis(300);
/// Asking works on every file system, which being told does not.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// Work that repeats rests this many times as long as it took, so that a huge log, or one that is
/// still being written, leaves the processor to others.
const REST: u32 = 3;

type Editions = watch::Sender<Arc<Edition>>;

pub(super) async fn follow(editions: Editions, mut is_wanted: watch::Receiver<bool>) {
    let path = editions.borrow().path.clone();
    let mut was_changed = false;
    while is_wanted.wait_for(|&it| it).await.is_ok() {
        let (before, start) = (stamp(&path), Instant::now());
        read(&editions, &path, &is_wanted).await;
        let rest = if was_changed { start.elapsed() * REST } else { Duration::ZERO };
        let mut pause = POLL_INTERVAL.max(rest);
        was_changed = false;
        while !was_changed && timeout(pause, is_wanted.changed()).await.is_err() {
            (was_changed, pause) = (stamp(&path) != before, POLL_INTERVAL);
        }
    }
}

fn stamp(path: &Path) -> Option<(u64, Option<SystemTime>)> {
    fs::metadata(path).ok().map(|it| (it.len(), it.modified().ok()))
}

/// One pass over the file. It is given up as soon as the user stops or resumes the reading.
async fn read(editions: &Editions, path: &Path, is_wanted: &watch::Receiver<bool>) {
    let indexer = Arc::new(Indexer::after(&editions.borrow().index));
    let (length, consumed) = (stamp(path).map_or(0, |it| it.0), Arc::default());
    let mut outcome = start(indexer.clone(), path, Arc::clone(&consumed), is_wanted.clone());
    editions.send_modify(|it| {
        let it = Arc::make_mut(it);
        (it.phase, it.percent) = (Phase::Reading, 0);
        it.window = Arc::new(Window::new(path.to_owned()).into());
    });
    let mut pause = REPORT_INTERVAL;
    loop {
        let ending = timeout(pause, &mut outcome).await.ok();
        let (phase, failure) = match ending.map(|it| it.unwrap_or_else(|_| Err(panicked()))) {
            None => (Phase::Reading, None),
            Some(Ok(())) => (Phase::Complete, None),
            Some(Err(error)) => (Phase::Failed, Some(error.to_string())),
        };
        let percent = (consumed.load(Ordering::Relaxed) * 100 / length.max(1)).min(100) as u8;
        let (indexer, start) = (indexer.clone(), Instant::now());
        let index = spawn_blocking(move || indexer.index()).await.unwrap_or_default();
        pause = REPORT_INTERVAL.max(start.elapsed() * REST);
        if is_withdrawn(is_wanted) {
            return;
        }
        editions.send_modify(|it| {
            let it = Arc::make_mut(it);
            (it.phase, it.failure, it.percent) = (phase, failure, percent);
            it.update(index);
        });
        if phase != Phase::Reading {
            return;
        }
    }
}

fn panicked() -> io::Error {
    io::Error::other("internal error, please report it")
}

fn is_withdrawn(is_wanted: &watch::Receiver<bool>) -> bool {
    is_wanted.has_changed().unwrap_or(true)
}

/// The threads are the log's own, since diagnostics would wait behind it in the common pool.
fn start(
    indexer: Arc<Indexer>,
    path: &Path,
    consumed: Arc<AtomicU64>,
    is_wanted: watch::Receiver<bool>,
) -> oneshot::Receiver<io::Result<()>> {
    let ((ending, outcome), path) = (oneshot::channel(), path.to_owned());
    let read = move || {
        let text = log_stream::text(Counted(File::open(path)?, consumed))?;
        indexer.read(text, || is_withdrawn(&is_wanted))
    };
    match rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).panic_handler(drop).build() {
        Ok(pool) => pool.spawn(move || drop(ending.send(read()))),
        Err(error) => drop(ending.send(Err(io::Error::other(error)))),
    }
    outcome
}

struct Counted(File, Arc<AtomicU64>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        self.1.fetch_add(read as u64, Ordering::Relaxed);
        Ok(read)
    }
}

impl Edition {
    /// While a file is read again, the old index stays until the new one has something else.
    fn update(&mut self, index: LogIndex) {
        if !index.starts_with(&self.index) {
            if self.phase != Phase::Complete && self.index.starts_with(&index) {
                return;
            }
            self.generation += 1;
            self.findings = Arc::default();
        }
        self.index = Arc::new(index);
    }
}
