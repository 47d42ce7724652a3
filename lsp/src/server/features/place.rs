//! The place in a document that a `nir-analyzer/` request or command is about.

use analysis::{Encoding, Text};
use serde::{Deserialize, Serialize};

use crate::server::logs::Address;
use crate::server::rpc::lsp;
use crate::server::view::{self, View};

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::server) struct Place {
    text_document: lsp::TextDocumentIdentifier,
    position: Option<lsp::Position>,
}

impl Place {
    pub(super) fn new(view: &View, position: lsp::Position) -> Self {
        let text_document = lsp::TextDocumentIdentifier::new(view.uri.clone());
        Place { text_document, position: Some(position) }
    }

    pub(in crate::server) fn uri(&self) -> lsp::Url {
        self.text_document.uri.clone()
    }

    /// If it is in a dump of a log on disk.
    pub(in crate::server) fn address(&self) -> Option<Address> {
        Address::of(&self.text_document.uri)
    }

    pub(super) fn offset(&self, view: &View) -> u32 {
        self.offset_in(view.snapshot.text(), view.client.encoding)
    }

    pub(super) fn offset_in(&self, text: &Text, encoding: Encoding) -> u32 {
        let position = self.position.unwrap_or_default();
        view::span(text, lsp::Range::new(position, position), encoding).start
    }

    pub(super) fn dump(&self, view: &View) -> usize {
        view.snapshot.shader_index(self.offset(view))
    }
}
