//! The logs on disk that are open, and the documents that show their dumps.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use analysis::Surroundings;
use dashmap::Entry;
use tokio::sync::watch;

use super::Session;
use crate::server::features::logs::{LogChanged, LogState};
use crate::server::features::pass_source::Logged;
use crate::server::job::Job;
use crate::server::logs::{Address, Edition, Log, Phase};
use crate::server::rpc::lsp::Url;
use crate::server::view::{self, Answer, Failure};

const TITLE: &str = "Reading the log";

type Editions = watch::Receiver<Arc<Edition>>;

impl Session {
    pub(in crate::server) fn open_log(self: &Arc<Self>, uri: Url) -> Answer<LogState> {
        let path = view::file_path(&uri);
        let path = path.ok_or_else(|| Failure::Refused(format!("{uri} is not a file on disk.")))?;
        self.follow(uri.clone(), path)?;
        Ok(self.change_log(&uri, Log::resume))
    }

    pub(in crate::server) fn change_log(&self, uri: &Url, change: fn(&Log)) -> Option<LogState> {
        let log = self.logs.get(&view::file_path(uri)?)?;
        change(&log);
        Some(LogState::of(&log.edition()))
    }

    pub(in crate::server) fn close_log(&self, uri: &Url) {
        let Some(path) = view::file_path(uri) else { return };
        self.logs.remove(&path);
        self.surroundings.retain(|address, _| address.log != path);
        self.sweeper.wake();
    }

    /// Runs a feature on what has been read of an open log.
    pub(in crate::server) async fn query_log<T: Send + 'static>(
        &self,
        uri: &Url,
        feature: impl FnOnce(&Edition) -> Option<T> + Send + 'static,
    ) -> Answer<T> {
        let edition = view::file_path(uri).and_then(|path| Some(self.logs.get(&path)?.edition()));
        Ok(tokio::task::spawn_blocking(move || feature(&*edition?)).await?)
    }

    /// Opens the log, unless it is open.
    fn follow(self: &Arc<Self>, uri: Url, path: PathBuf) -> Result<Editions, Failure> {
        let vacancy = match self.logs.entry(path.clone()) {
            Entry::Occupied(log) => return Ok(log.get().editions()),
            Entry::Vacant(vacancy) => vacancy,
        };
        // A pipe would block, and could not be read twice.
        let is_file = path.metadata().map(|it| it.is_file());
        let opened = is_file.and_then(|is_file| match is_file {
            true => File::open(&path),
            false => Err(io::Error::other("it is not a regular file")),
        });
        let refusal =
            |error| Failure::Refused(format!("{} cannot be read: {error}", path.display()));
        opened.map_err(refusal)?;
        let editions = vacancy.insert(Log::open(uri, path.clone())).editions();
        tokio::spawn(self.clone().announce(path, editions.clone()));
        Ok(editions)
    }

    /// Ends when the log is closed.
    async fn announce(self: Arc<Self>, path: PathBuf, mut editions: Editions) {
        while editions.changed().await.is_ok() && self.logs.contains_key(&path) {
            let edition = editions.borrow_and_update().clone();
            self.peer.notify::<LogChanged>(LogState::of(&edition)).await;
            if edition.phase != Phase::Reading {
                let open = self.uris().into_iter().filter_map(|uri| Address::of(&uri));
                open.filter(|it| it.log == path).for_each(|it| self.surround_in_background(it));
                self.sweeper.wake();
            }
        }
    }

    /// Opens the log if need be, and waits until it has been read as far as the dump.
    pub(in crate::server) async fn logged(
        self: &Arc<Self>,
        address: &Address,
    ) -> Result<Logged, Failure> {
        let mut editions = self.follow(address.log_uri(), address.log.clone())?;
        let is_decided = |it: &Arc<Edition>| it.has(address) || it.phase != Phase::Reading;
        let edition = editions.wait_for(is_decided).await.map_err(|_| Failure::Outdated)?.clone();
        let name = edition.name();
        match (edition.phase, &edition.failure) {
            _ if edition.has(address) => Ok(self.as_logged(edition, address)),
            (Phase::Failed, Some(failure)) => Err(edition.unreadable(failure)),
            (Phase::Stopped, _) => {
                Err(Failure::Refused(format!("Reading {name} was stopped before this dump.")))
            }
            _ => Err(Failure::Refused(format!("{name} no longer has this dump."))),
        }
    }

    /// The dump that a document shows, if its log is open and has been read so far.
    pub(super) fn logged_now(&self, uri: &Url) -> Option<Logged> {
        let address = Address::of(uri)?;
        let edition = self.logs.get(&address.log)?.edition();
        edition.has(&address).then(|| self.as_logged(edition, &address))
    }

    fn as_logged(&self, edition: Arc<Edition>, address: &Address) -> Logged {
        Logged { edition, dump: address.dump, encoding: self.client().encoding }
    }

    /// Runs a feature that reads dumps from the disk. Dropping the future cancels it.
    pub(in crate::server) async fn query_dump<T: Send + 'static>(
        self: &Arc<Self>,
        address: &Address,
        feature: impl FnOnce(&Logged, &Job) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let _working = self.client().shows_progress.then(|| self.peer.working(TITLE));
        let logged = self.logged(address).await?;
        let lease = logged.edition.findings.lease();
        let answer = Job::run(lease, Default::default(), move |job| feature(&logged, job)).await;
        self.sweeper.wake();
        answer
    }

    /// Finds what the log says of a dump's target, for the dump's document.
    pub(in crate::server) async fn surround(self: &Arc<Self>, address: &Address) -> Answer<()> {
        let find = |Logged { edition, dump, .. }: &Logged, job: &Job| {
            let found = edition.index.surroundings(*dump, &edition.fetch(&|| job.poll()));
            found.map(Some).map_err(|error| edition.unreadable(error))
        };
        if let Some(found) = self.query_dump(address, find).await? {
            self.surroundings.insert(address.clone(), found);
        }
        Ok(None)
    }

    pub(super) fn surround_in_background(self: &Arc<Self>, address: Address) {
        let session = self.clone();
        tokio::spawn(async move {
            if session.surround(&address).await.is_ok() {
                session.pass_on_settings();
            }
        });
    }

    pub(super) fn surroundings_of(&self, uri: &Url) -> Option<Surroundings> {
        self.surroundings.get(&Address::of(uri)?).map(|it| *it)
    }
}
