//! Logs that stay on the disk. The server holds their indices, and reads a dump when it is asked
//! for.

mod address;
mod reading;

use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use analysis::LogIndex;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio::task::AbortHandle;

use super::job::Findings;
use super::rpc::lsp::Url;
use super::view::Failure;
use crate::log_stream::Window;
pub(super) use address::Address;

/// Dropping it stops the reading and the watching.
pub(super) struct Log {
    editions: watch::Sender<Arc<Edition>>,
    /// False once the user has stopped the reading.
    is_wanted: watch::Sender<bool>,
    follower: AbortHandle,
}

/// What is known of a log at one moment.
#[derive(Clone)]
pub(super) struct Edition {
    /// As the client wrote it.
    pub(super) uri: Url,
    path: PathBuf,
    pub(super) index: Arc<LogIndex>,
    pub(super) phase: Phase,
    pub(super) failure: Option<String>,
    pub(super) percent: u8,
    /// Counts the times that dumps were replaced, as opposed to added.
    pub(super) generation: u64,
    /// They end with the generation.
    pub(super) findings: Arc<Findings>,
    window: Arc<Mutex<Window>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Phase {
    Reading,
    Complete,
    Stopped,
    Failed,
}

impl Log {
    pub(super) fn open(uri: Url, path: PathBuf) -> Self {
        let editions = watch::Sender::new(Arc::new(Edition {
            uri,
            index: Arc::default(),
            phase: Phase::Reading,
            failure: None,
            percent: 0,
            generation: 0,
            findings: Arc::default(),
            window: Arc::new(Window::new(path.clone()).into()),
            path,
        }));
        let (is_wanted, wishes) = watch::channel(true);
        let follower = tokio::spawn(reading::follow(editions.clone(), wishes)).abort_handle();
        Log { editions, is_wanted, follower }
    }

    pub(super) fn edition(&self) -> Arc<Edition> {
        self.editions.borrow().clone()
    }

    pub(super) fn editions(&self) -> watch::Receiver<Arc<Edition>> {
        self.editions.subscribe()
    }

    pub(super) fn stop(&self) {
        if self.edition().phase == Phase::Reading {
            self.is_wanted.send_replace(false);
            self.editions.send_modify(|it| Arc::make_mut(it).phase = Phase::Stopped);
        }
    }

    pub(super) fn resume(&self) {
        if matches!(self.edition().phase, Phase::Stopped | Phase::Failed) {
            self.is_wanted.send_replace(true);
            self.editions.send_modify(|it| Arc::make_mut(it).phase = Phase::Reading);
        }
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        self.follower.abort();
    }
}

impl Edition {
    pub(super) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(super) fn address(&self, dump: usize) -> Address {
        Address::new(&self.path, dump, &self.index.log.passes[dump].name)
    }

    pub(super) fn has(&self, address: &Address) -> bool {
        address.dump < self.index.log.passes.len() && self.address(address.dump) == *address
    }

    /// For the methods of [`LogIndex`] that read text. `poll` may unwind.
    pub(super) fn fetch<'a>(
        &'a self,
        poll: &'a dyn Fn(),
    ) -> impl Fn(Range<u64>) -> io::Result<Vec<u8>> + 'a {
        move |range| self.window.lock().unwrap_or_else(PoisonError::into_inner).read(range, poll)
    }

    pub(super) fn text(&self, dump: usize, poll: &dyn Fn()) -> Result<String, Failure> {
        self.index.text(dump, &self.fetch(poll)).map_err(|error| self.unreadable(error))
    }

    pub(super) fn unreadable(&self, error: impl ToString) -> Failure {
        Failure::Refused(format!("{} cannot be read: {}", self.name(), error.to_string()))
    }
}
