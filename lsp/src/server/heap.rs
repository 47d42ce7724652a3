//! Gives free memory back to the system once the server is idle.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;

/// Longer than the pauses in typing, so that each keystroke finds the memory of the last.
const IDLE: Duration = Duration::from_secs(1);

/// How much free memory may stay at the end of each thread's heap. Left alone, glibc raises this to
/// twice the size of a log.
const KEPT_AT_REST: i32 = 2 << 20;
/// What a large shader takes to compile. Getting it from the system again costs a fifth of the time.
const KEPT_AT_WORK: i32 = 24 << 20;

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

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "declares C functions that have no preconditions")]
mod allocator {
    use std::ffi::c_int;

    const M_TRIM_THRESHOLD: c_int = -1;
    const M_MMAP_THRESHOLD: c_int = -3;

    unsafe extern "C" {
        safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
        safe fn malloc_trim(pad: usize) -> c_int;
    }

    /// Large blocks, such as a log's text, always go straight back.
    pub(super) fn keep(bytes: i32) {
        mallopt(M_TRIM_THRESHOLD, bytes);
        mallopt(M_MMAP_THRESHOLD, 4 << 20);
    }

    /// glibc keeps the free pages in the middle of a heap until it is asked.
    pub(super) fn release_free_pages() {
        malloc_trim(0);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod allocator {
    pub(super) fn keep(_: i32) {}
    pub(super) fn release_free_pages() {}
}
