//! What the server says to the client of its own accord.

use std::time::Duration;

use serde::de::DeserializeOwned;
use tokio::sync::{oneshot, watch};
use tower_lsp::Client;

use super::lsp::notification::{Notification, Progress, ShowMessage};
use super::lsp::request::{
    ApplyWorkspaceEdit, Request, WorkDoneProgressCreate, WorkspaceConfiguration,
};
use super::lsp::{self, WorkDoneProgress};
use crate::server::job;

/// Work that ends sooner is not announced.
const PROGRESS_DELAY: Duration = Duration::from_millis(400);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub(in crate::server) struct Peer(pub(super) Client);

/// Ends the progress report when dropped.
pub(in crate::server) struct Working {
    _alive: oneshot::Sender<()>,
}

impl Peer {
    pub(in crate::server) async fn notify<N: Notification>(&self, params: N::Params) {
        self.0.send_notification::<N>(params).await;
    }

    pub(in crate::server) fn warn(&self, message: String) {
        let peer = self.clone();
        let params = lsp::ShowMessageParams { typ: lsp::MessageType::WARNING, message };
        tokio::spawn(async move { peer.notify::<ShowMessage>(params).await });
    }

    /// Sends a request whose answer does not matter.
    pub(in crate::server) fn prompt<R: Request<Params = ()> + 'static>(&self) {
        let client = self.0.clone();
        tokio::spawn(async move { client.send_request::<R>(()).await.is_ok() });
    }

    pub(in crate::server) fn register(&self, registrations: Vec<lsp::Registration>) {
        let client = self.0.clone();
        tokio::spawn(async move { client.register_capability(registrations).await.is_ok() });
    }

    /// Must run to its end: tower-lsp panics on an answer that nobody awaits.
    pub(in crate::server) async fn configuration<T: DeserializeOwned>(
        &self,
        section: &str,
    ) -> Option<T> {
        let items =
            vec![lsp::ConfigurationItem { scope_uri: None, section: Some(section.to_owned()) }];
        let params = lsp::ConfigurationParams { items };
        let mut answers = self.0.send_request::<WorkspaceConfiguration>(params).await.ok()?;
        serde_json::from_value(answers.pop()?).ok()
    }

    /// The error is for the user. The request has a task of its own, since the caller may be
    /// cancelled.
    pub(in crate::server) async fn apply_edit(
        &self,
        edit: lsp::ApplyWorkspaceEditParams,
    ) -> Result<(), String> {
        let client = self.0.clone();
        let answer =
            tokio::spawn(async move { client.send_request::<ApplyWorkspaceEdit>(edit).await })
                .await;
        match answer.ok().and_then(Result::ok) {
            Some(answer) if answer.applied => Ok(()),
            refusal => Err(refusal
                .and_then(|answer| answer.failure_reason)
                .unwrap_or_else(|| "the editor did not make the edit".to_owned())),
        }
    }

    /// Shows progress from a moment after now until the result is dropped.
    pub(in crate::server) fn working(&self, title: &'static str) -> Working {
        let (alive, mut ended) = oneshot::channel();
        let peer = self.clone();
        tokio::spawn(async move {
            if tokio::time::timeout(PROGRESS_DELAY, &mut ended).await.is_err() {
                peer.report_progress(title, ended).await;
            }
        });
        Working { _alive: alive }
    }

    async fn report_progress(&self, title: &str, ended: oneshot::Receiver<()>) {
        let token =
            lsp::ProgressToken::String(format!("nir-analyzer/{}", self.0.next_request_id()));
        let create = lsp::WorkDoneProgressCreateParams { token: token.clone() };
        if self.0.send_request::<WorkDoneProgressCreate>(create).await.is_err() {
            return;
        }
        self.step(&token, beginning(title)).await;
        let _ = ended.await;
        self.step(&token, WorkDoneProgress::End(Default::default())).await;
    }

    /// Reports under a token of the client's, until the job drops its end of the channel.
    pub(in crate::server) async fn count_passes(
        self,
        token: lsp::ProgressToken,
        mut progress: watch::Receiver<job::Progress>,
    ) {
        self.step(&token, beginning("Comparing passes")).await;
        while progress.changed().await.is_ok() {
            let job::Progress { done, total } = *progress.borrow_and_update();
            let report = lsp::WorkDoneProgressReport {
                message: Some(format!("{done} of {total}")),
                percentage: Some((done * 100 / total.max(1)) as u32),
                cancellable: None,
            };
            self.step(&token, WorkDoneProgress::Report(report)).await;
            tokio::time::sleep(PROGRESS_INTERVAL).await;
        }
        self.step(&token, WorkDoneProgress::End(Default::default())).await;
    }

    async fn step(&self, token: &lsp::ProgressToken, step: WorkDoneProgress) {
        let value = lsp::ProgressParamsValue::WorkDone(step);
        self.notify::<Progress>(lsp::ProgressParams { token: token.clone(), value }).await;
    }
}

fn beginning(title: &str) -> WorkDoneProgress {
    let title = title.to_owned();
    WorkDoneProgress::Begin(lsp::WorkDoneProgressBegin { title, ..Default::default() })
}
