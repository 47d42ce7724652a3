//! The place in a document that a `nir-analyzer/` request or command is about.

use serde::{Deserialize, Serialize};

use crate::server::rpc::lsp;
use crate::server::view::View;

#[derive(Deserialize, Serialize)]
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

    pub(super) fn offset(&self, view: &View) -> u32 {
        view.offset(self.position.unwrap_or_default())
    }

    pub(super) fn dump(&self, view: &View) -> usize {
        view.snapshot.shader_index(self.offset(view))
    }
}
