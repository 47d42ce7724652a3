//! Queries that panic or never end, which no input should be able to cause from outside.

use std::time::Duration;

use futures_util::{FutureExt, SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tower_lsp::jsonrpc::{Request, Response};
use tower_service::Service as _;

use super::*;

fn uri() -> Url {
    Url::parse("untitled:a").unwrap()
}

async fn start(capabilities: Value) -> (LspService<Service>, ClientSocket) {
    let (mut service, socket) = build();
    let initialize = Request::build("initialize").id(1).params(
        super::super::params::readable("initialize", json!({ "capabilities": capabilities }))
            .unwrap(),
    );
    service.call(initialize.finish()).await.unwrap();
    service.inner().0.open(TextDocumentItem::new(
        uri(),
        "nir".into(),
        0,
        "32 %1 = fneg %0\n".into(),
    ));
    (service, socket)
}

fn edit(service: &Service) {
    let change =
        TextDocumentContentChangeEvent { range: None, range_length: None, text: "new".into() };
    let text_document = VersionedTextDocumentIdentifier::new(uri(), 1);
    service.0.change(DidChangeTextDocumentParams { text_document, content_changes: vec![change] });
}

/// Works until it is cancelled. Its channel closes when the query is gone.
fn endless(view: &View, _running: &mpsc::Sender<()>) -> Answer<()> {
    loop {
        view.snapshot.diagnostics()?;
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[tokio::test]
async fn a_panic_fails_its_request_alone() {
    let (service, _socket) = start(json!({})).await;
    let service = service.inner();
    let error =
        service.ask::<(), ()>(uri(), READING, |_, _| panic!("a bug"), ()).await.unwrap_err();
    assert_eq!(error.code, ErrorCode::InternalError);
    assert!(error.message.contains("a bug"), "{}", error.message);

    // The edit would wait for ever on a snapshot that the panic had leaked.
    edit(service);
    assert_eq!(
        service.ask(uri(), READING, |view, _| Ok(Some(view.version)), ()).await,
        Ok(Some(1))
    );
}

#[tokio::test]
async fn an_edit_ends_a_running_query() {
    let (service, _socket) = start(json!({})).await;
    let mut query = Box::pin(service.inner().ask(uri(), READING, endless, mpsc::channel(1).0));
    assert!((&mut query).now_or_never().is_none());
    edit(service.inner());
    assert_eq!(query.await, Err(Error::content_modified()));
}

#[tokio::test]
async fn a_long_query_shows_progress_until_it_is_cancelled() {
    let capabilities =
        json!({ "window": { "workDoneProgress": true }, "textDocument": { "diagnostic": {} } });
    let (service, mut socket) = start(capabilities).await;
    let (running, mut gone) = mpsc::channel(1);
    let mut query = Box::pin(service.inner().ask(uri(), COMPILING, endless, running));
    assert!((&mut query).now_or_never().is_none());

    let create = socket.next().await.unwrap();
    assert_eq!(create.method(), "window/workDoneProgress/create");
    socket.send(Response::from_ok(create.id().unwrap().clone(), Value::Null)).await.unwrap();
    let mut progress = async || socket.next().await.unwrap().params().unwrap()["value"].clone();
    assert_eq!(progress().await, json!({ "kind": "begin", "title": COMPILING }));

    drop(query);
    assert_eq!(progress().await, json!({ "kind": "end" }));
    assert_eq!(gone.recv().await, None);
}
