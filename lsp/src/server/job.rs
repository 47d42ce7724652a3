//! Work that can take minutes. It runs on a copy of the text, so that no edit waits for it.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use analysis::Verification;
use tokio::sync::{oneshot, watch};

use super::view::{Answer, Failure};

/// What is known of the passes of one text, by their dumps.
pub(super) type Verdicts = BTreeMap<usize, Arc<Verification>>;

/// The session holds this until the text changes, and so ends the verdicts and the jobs with it.
#[derive(Default)]
pub(super) struct Findings(Arc<Mutex<Verdicts>>);

/// Leads to the findings for as long as their text is current.
#[derive(Clone)]
pub(super) struct Lease(Weak<Mutex<Verdicts>>);

impl Findings {
    pub(super) fn lease(&self) -> Lease {
        Lease(Arc::downgrade(&self.0))
    }
}

impl Lease {
    fn is_over(&self) -> bool {
        self.0.strong_count() == 0
    }

    pub(super) fn unless_over<T>(&self, answer: Answer<T>) -> Answer<T> {
        if self.is_over() { Err(Failure::Outdated) } else { answer }
    }

    pub(super) fn all_verdicts(&self) -> Verdicts {
        self.verdicts(|all| all.clone()).unwrap_or_default()
    }

    pub(super) fn verdicts<T>(&self, use_them: impl FnOnce(&mut Verdicts) -> T) -> Option<T> {
        Some(use_them(&mut self.0.upgrade()?.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub(super) done: usize,
    pub(super) total: usize,
}

pub(super) struct Job {
    pub(super) lease: Lease,
    pub(super) progress: watch::Sender<Progress>,
    /// Closes when the request is withdrawn.
    wanted: oneshot::Sender<()>,
}

struct Stopped;

impl Job {
    /// Dropping the future stops the work, as does the end of the lease.
    pub(super) async fn run<T: Send + 'static>(
        lease: Lease,
        progress: watch::Sender<Progress>,
        work: impl FnOnce(&Job) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let (wanted, _waiting) = oneshot::channel();
        let job = Job { lease: lease.clone(), progress, wanted };
        let stoppable = move || match panic::catch_unwind(AssertUnwindSafe(|| work(&job))) {
            Err(cause) if cause.is::<Stopped>() => Err(Failure::Outdated),
            Err(cause) => panic::resume_unwind(cause),
            Ok(answer) => answer,
        };
        let answer = tokio::task::spawn_blocking(stoppable).await?;
        lease.unless_over(answer)
    }

    /// Unwinds if the answer is of no more use.
    pub(super) fn poll(&self) {
        if self.wanted.is_closed() || self.lease.is_over() {
            panic::resume_unwind(Box::new(Stopped));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn endless_work_ends_with_its_request_or_its_text() {
        for is_edited in [false, true] {
            let findings = Findings::default();
            let (alive, ended) = mpsc::channel::<()>();
            let endless = move |job: &Job| -> Answer<()> {
                let _alive = alive;
                loop {
                    job.poll();
                }
            };
            let mut answer = Box::pin(Job::run(findings.lease(), Default::default(), endless));
            assert_eq!((&mut answer).now_or_never(), None);
            if is_edited {
                drop(findings);
                assert_eq!(answer.await, Err(Failure::Outdated));
            } else {
                drop(answer);
            }
            let end = ended.recv_timeout(Duration::from_secs(60));
            assert_eq!(end, Err(mpsc::RecvTimeoutError::Disconnected));
        }
    }
}
