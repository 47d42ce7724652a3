//! The URIs of the dumps of a log on disk: `nir-log:///tmp/app.log/12-nir_opt_dce.nir`.

use std::path::{Path, PathBuf};

use crate::server::rpc::lsp::Url;

const SCHEME: &str = "nir-log";
/// A driver's title can be a sentence.
const MAX_NAME: usize = 60;

/// It holds all that is needed to find the dump again after a restart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::server) struct Address {
    pub(in crate::server) log: PathBuf,
    pub(in crate::server) dump: usize,
    /// Of the pass, which tells when the number has come to mean another dump.
    name: String,
}

impl Address {
    pub(super) fn new(log: &Path, dump: usize, pass: &str) -> Self {
        let words = pass.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        name.truncate(MAX_NAME);
        Address { log: log.to_owned(), dump, name }
    }

    pub(in crate::server) fn of(uri: &Url) -> Option<Self> {
        let (log, file) = (uri.scheme() == SCHEME).then(|| uri.path().rsplit_once('/'))??;
        let (dump, name) = file.strip_suffix(".nir")?.split_once('-')?;
        let log = Url::parse(&format!("file://{}{log}", uri.authority())).ok()?;
        Some(Address {
            log: log.to_file_path().ok()?,
            dump: dump.parse().ok()?,
            name: name.to_owned(),
        })
    }

    pub(in crate::server) fn log_uri(&self) -> Url {
        Url::from_file_path(&self.log).expect("the path came from a URI")
    }

    pub(in crate::server) fn uri(&self) -> Url {
        let (log, Address { dump, name, .. }) = (self.log_uri(), self);
        let uri = format!("{SCHEME}://{}{}/{dump}-{name}.nir", log.authority(), log.path());
        Url::parse(&uri).expect("the name needs no escaping")
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn an_address_survives_the_ways_that_editors_write_it() {
        let address = Address::new(Path::new("/a b/é#+%.log"), 7, "NIR (final form) ../x");
        let uri = address.uri();
        assert_eq!(uri.as_str(), "nir-log:///a%20b/%C3%A9%23+%25.log/7-NIR_final_form_x.nir");
        for written in [uri.to_string(), uri.as_str().replace("///", "/").replace('+', "%2B")] {
            assert_eq!(Address::of(&written.parse().unwrap()), Some(address.clone()));
        }
        assert_eq!(Address::of(&"file:///a.log/7-x.nir".parse().unwrap()), None);
    }
}
