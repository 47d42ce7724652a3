//! JSON-RPC with the client. This module alone knows tower-lsp.

mod framing;
mod long_string;
mod params;
mod peer;
mod service;
mod transport;

pub(super) use peer::Peer;
pub(super) use tower_lsp::lsp_types as lsp;
pub(crate) use transport::Ending;
pub(super) use transport::serve;
