//! The two places that dumps come from: an open document, and a log on disk.

use std::sync::Arc;

use analysis::{Encoding, History, PassLog, Span, Text};

use super::place::Place;
use crate::server::job::{Job, Lease};
use crate::server::logs::Edition;
use crate::server::rpc::lsp;
use crate::server::view::{self, Failure, View};

/// A log, and a place in one of its dumps.
pub(in crate::server) trait PassSource {
    /// `None` if it is no pass log.
    fn log(&self) -> Option<&PassLog>;
    fn dump(&self) -> usize;
    fn version(&self) -> i32;
    fn lease(&self) -> Lease;
    fn file_name(&self) -> String;
    /// With the offset that the log's spans give to its start.
    fn text(&self, dump: usize) -> Result<Option<(u32, String)>, Failure>;
    fn locate(&self, dump: usize, span: Span) -> Result<lsp::Location, Failure>;
    /// Of the instruction at the place.
    fn history(&self) -> Result<Option<History>, Failure>;

    fn pass_log(&self) -> Result<&PassLog, Failure> {
        const NONE: &str = "This is not a pass log. Mesa prints one with NIR_DEBUG=print.";
        self.log().ok_or_else(|| Failure::Refused(NONE.to_owned()))
    }
}

pub(in crate::server) struct InDocument<'a> {
    view: &'a View,
    place: &'a Place,
    log: Option<PassLog>,
}

impl<'a> InDocument<'a> {
    pub(in crate::server) fn new(view: &'a View, place: &'a Place) -> Result<Self, Failure> {
        Ok(InDocument { view, place, log: view.snapshot.passes()? })
    }
}

impl PassSource for InDocument<'_> {
    fn log(&self) -> Option<&PassLog> {
        self.log.as_ref()
    }

    fn dump(&self) -> usize {
        self.place.dump(self.view)
    }

    fn version(&self) -> i32 {
        self.view.version
    }

    fn lease(&self) -> Lease {
        self.view.lease.clone()
    }

    fn file_name(&self) -> String {
        self.view.uri.path().rsplit('/').next().unwrap_or_default().to_owned()
    }

    fn text(&self, dump: usize) -> Result<Option<(u32, String)>, Failure> {
        Ok(self.view.snapshot.shader_text(dump).map(|(span, text)| (span.start, text)))
    }

    fn locate(&self, _: usize, span: Span) -> Result<lsp::Location, Failure> {
        Ok(self.view.location(span))
    }

    fn history(&self) -> Result<Option<History>, Failure> {
        Ok(self.view.snapshot.history(self.pass_log()?, self.place.offset(self.view))?)
    }
}

/// One dump of a log on disk.
#[derive(Clone)]
pub(in crate::server) struct Logged {
    pub(in crate::server) edition: Arc<Edition>,
    pub(in crate::server) dump: usize,
    pub(in crate::server) encoding: Encoding,
}

pub(in crate::server) struct OnDisk<'a> {
    pub(in crate::server) logged: &'a Logged,
    pub(in crate::server) place: &'a Place,
    pub(in crate::server) job: &'a Job,
}

impl OnDisk<'_> {
    fn read(&self, dump: usize) -> Result<String, Failure> {
        self.logged.edition.text(dump, &|| self.job.poll())
    }
}

impl PassSource for OnDisk<'_> {
    fn log(&self) -> Option<&PassLog> {
        let index = &self.logged.edition.index;
        index.is_pass_log.then_some(&index.log)
    }

    fn dump(&self) -> usize {
        self.logged.dump
    }

    fn version(&self) -> i32 {
        0
    }

    fn lease(&self) -> Lease {
        self.job.lease.clone()
    }

    fn file_name(&self) -> String {
        format!("{} {}", self.logged.edition.name(), self.logged.dump)
    }

    fn text(&self, dump: usize) -> Result<Option<(u32, String)>, Failure> {
        Ok(Some((0, self.read(dump)?)))
    }

    fn locate(&self, dump: usize, span: Span) -> Result<lsp::Location, Failure> {
        let range = view::range(&Text::new(&self.read(dump)?), span, self.logged.encoding);
        Ok(lsp::Location::new(self.logged.edition.address(dump).uri(), range))
    }

    fn history(&self) -> Result<Option<History>, Failure> {
        let Logged { edition, dump, encoding } = self.logged;
        let offset = self.place.offset_in(&Text::new(&self.read(*dump)?), *encoding);
        let history = edition.index.history(*dump, offset, &edition.fetch(&|| self.job.poll()));
        history.map_err(|error| edition.unreadable(error))
    }
}
