//! Gives free memory back to the system once the server is idle.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;

use crate::allocator::{self, KEPT_AT_REST, KEPT_AT_WORK};

/// Longer than the pauses in typing, so that each keystroke finds the memory of the last.
const IDLE: Duration = Duration::from_secs(1);

pub(super) struct Sweeper(Arc<Notify>);

impl Sweeper {
    pub(super) fn start() -> Self {
        allocator::keep(KEPT_AT_REST);
        let activity = Arc::new(Notify::new());
        let sweeper = Sweeper(activity.clone());
        tokio::spawn(async move {
            loop {
                activity.notified().await;
                while tokio::time::timeout(IDLE, activity.notified()).await.is_ok() {}
                allocator::keep(KEPT_AT_REST);
                tokio::task::spawn_blocking(allocator::release_free_pages);
            }
        });
        sweeper
    }

    pub(super) fn expect_edits(&self) {
        allocator::keep(KEPT_AT_WORK);
    }

    pub(super) fn expect_closing(&self) {
        allocator::keep(KEPT_AT_REST);
    }

    /// Some work has ended, and may have freed memory.
    pub(super) fn wake(&self) {
        self.0.notify_one();
    }
}
