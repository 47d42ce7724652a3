//! How far a reduction is: one line that changes on a terminal, and a new one now and then in a log.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::output;

const TICK: Duration = Duration::from_millis(200);
const SECONDS_BETWEEN_LINES: u64 = 10;

pub(super) struct Progress {
    bar: ProgressBar,
    /// The period in which the last line went to a log.
    period: AtomicU64,
}

impl Progress {
    pub(super) fn start(message: &'static str) -> Result<Self> {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}")?;
        let bar = ProgressBar::new_spinner().with_style(style).with_message(message);
        bar.enable_steady_tick(TICK);
        Ok(Progress { bar, period: AtomicU64::new(0) })
    }

    pub(super) fn show(&self, message: String) {
        let seconds = self.bar.elapsed().as_secs();
        let period = seconds / SECONDS_BETWEEN_LINES;
        if self.bar.is_hidden() && self.period.swap(period, Ordering::Relaxed) != period {
            output::note(&format!("{seconds} s: {message}\n"));
        }
        self.bar.set_message(message);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
