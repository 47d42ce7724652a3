//! Has memory ready while the server works, and gives it back once the server is idle.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;

use crate::allocator::{self, KEPT_AT_REST, KEPT_AT_WORK};

/// Longer than the pauses in typing, so that each keystroke finds the memory of the last.
const IDLE: Duration = Duration::from_secs(1);
/// What a shader of 10,000 lines takes.
pub(super) const TEXT_BYTES: usize = 512 << 10;
const TREE_BYTES: usize = 7 * TEXT_BYTES;

/// Leaves that much in this thread's heap while it has nothing else to do. The first touch of
/// memory would be a third of opening a large shader.
pub(super) fn touch(bytes: usize) {
    black_box(vec![1u8; bytes]);
}

pub(super) struct Sweeper(Arc<Notify>);

impl Sweeper {
    pub(super) fn start() -> Self {
        allocator::keep(KEPT_AT_WORK);
        // The first query gets this thread, and with it this heap.
        tokio::task::spawn_blocking(|| touch(TREE_BYTES));
        touch(TEXT_BYTES);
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
