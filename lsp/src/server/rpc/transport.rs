//! Carries messages between the standard streams and the service.
//!
//! tower-lsp's own transport stops at the first malformed message, outlives `exit`, dies of a
//! handler's panic, and copies a large message several times.

use std::io::{self, BufReader, BufWriter};
use std::panic::AssertUnwindSafe;
use std::thread;
use std::time::Duration;

use futures_util::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tower_lsp::LspService;
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_service::Service as _;

use super::framing::{self, Malformed, Message};
use super::params;
use super::service::{self, Service};
use crate::server::heap;

const BUFFER_BYTES: usize = 1 << 16;
/// How long the end waits for the answers that are under way.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Orderly,
    ExitWithoutShutdown,
}

pub(in crate::server) async fn serve() -> io::Result<Ending> {
    let (mut service, socket) = service::build();
    let mut incoming = read_in_background()?;
    let (to_client, mut from_client) = socket.split();
    tokio::spawn(to_client.for_each(async |request| send(&request)));
    let mut answers = JoinSet::new();
    let mut is_shut_down = false;
    let ending = loop {
        while answers.try_join_next().is_some() {}
        let Some(received) = incoming.recv().await else { break Ending::Orderly };
        match received.and_then(classify) {
            Ok(Incoming::Call(call)) if call.method() == "exit" => {
                break if is_shut_down { Ending::Orderly } else { Ending::ExitWithoutShutdown };
            }
            Ok(Incoming::Call(call)) => {
                is_shut_down |= call.method() == "shutdown";
                start(&mut service, call, &mut answers);
            }
            Ok(Incoming::Response(response)) => {
                from_client.send(response).await.map_err(io::Error::other)?
            }
            Err(malformed) => send(&rejection(malformed)),
        }
    };
    let _ = tokio::time::timeout(GRACE, answers.join_all()).await;
    Ok(ending)
}

/// The queue has no bound, so a client that writes without reading never blocks on us.
fn read_in_background() -> io::Result<mpsc::UnboundedReceiver<Result<Message, Malformed>>> {
    let (sender, receiver) = mpsc::unbounded_channel();
    thread::Builder::new().spawn(move || {
        heap::touch(heap::TEXT_BYTES);
        let mut input = BufReader::with_capacity(BUFFER_BYTES, io::stdin().lock());
        std::iter::from_fn(|| framing::read(&mut input))
            .try_for_each(|message| sender.send(message).ok())
    })?;
    Ok(receiver)
}

/// A failure means that the client has gone, which the end of the input reports.
fn send(message: &impl Serialize) {
    let _ =
        framing::write(&mut BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock()), message);
}

enum Incoming {
    Call(Request),
    Response(Response),
}

fn classify(message: Message) -> Result<Incoming, Malformed> {
    let id = message.id.map(serde_json::from_value::<Id>).transpose();
    let id =
        id.map_err(|_| Malformed::NotAMessage("an id is an integer or a string".to_owned()))?;
    match (message.method, id) {
        (Some(method), id) => {
            let mut call = Request::build(method.clone());
            if let Some(id) = id {
                call = call.id(id);
            }
            if let Some(params) = params::readable(&method, message.params.unwrap_or_default()) {
                call = call.params(params);
            }
            Ok(Incoming::Call(call.finish()))
        }
        (None, Some(id)) => Ok(Incoming::Response(match message.error {
            Some(error) => Response::from_error(
                id,
                serde_json::from_value(error).unwrap_or(Error::internal_error()),
            ),
            None => Response::from_ok(id, message.result.unwrap_or(Value::Null)),
        })),
        (None, None) => Err(Malformed::NotAMessage("a message has a method or an id".to_owned())),
    }
}

/// Runs a handler up to its first wait, so that edits and snapshots happen in the order of the
/// messages.
fn start(service: &mut LspService<Service>, call: Request, answers: &mut JoinSet<()>) {
    let id = call.id().cloned();
    let handler = AssertUnwindSafe(service.call(call)).catch_unwind();
    let mut answer = Box::pin(async move {
        // tower-lsp leaves requests for unknown `$/` methods unanswered.
        let error = match handler.await {
            Ok(Ok(Some(response))) => return send(&response),
            Ok(_) => Error::method_not_found(),
            Err(_) => Error::internal_error(),
        };
        if let Some(id) = id {
            send(&Response::from_error(id, error));
        }
    });
    if (&mut answer).now_or_never().is_none() {
        answers.spawn(answer);
    }
}

fn rejection(malformed: Malformed) -> Response {
    let (error, message) = match malformed {
        Malformed::NotJson(message) => (Error::parse_error(), message),
        Malformed::NotAMessage(message) => (Error::invalid_request(), message),
    };
    Response::from_error(Id::Null, Error { message: message.into(), ..error })
}
