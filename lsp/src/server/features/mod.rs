//! The requests, each a function from a [`View`](super::view::View) and parameters to an answer.

pub(super) mod annotations;
pub(super) mod control_flow;
pub(super) mod diagnostics;
pub(super) mod editing;
pub(super) mod logs;
pub(super) mod navigation;
pub(super) mod pass_source;
pub(super) mod passes;
pub(super) mod place;
pub(super) mod pressure;
pub(super) mod shader;
pub(super) mod sources;
pub(super) mod structure;
pub(super) mod values;
pub(super) mod verify;

use serde::Serialize;

use super::rpc::lsp;

fn command(title: String, name: &str, argument: impl Serialize) -> lsp::Command {
    let argument = serde_json::to_value(argument).expect("the keys of its maps are strings");
    lsp::Command::new(title, name.to_owned(), Some(vec![argument]))
}
