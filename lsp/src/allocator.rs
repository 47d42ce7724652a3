//! Tells glibc's allocator when to give memory back. Elsewhere this does nothing.

pub(crate) use system::{keep, release_free_pages};

/// How much free memory may stay at the end of each thread's heap. Left alone, glibc raises this to
/// twice the size of a log.
pub(crate) const KEPT_AT_REST: i32 = 2 << 20;
/// What a large shader takes to compile. Getting it from the system again costs a fifth of the time.
pub(crate) const KEPT_AT_WORK: i32 = 24 << 20;

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "declares C functions that have no preconditions")]
mod system {
    use std::ffi::c_int;

    const M_TRIM_THRESHOLD: c_int = -1;
    const M_TOP_PAD: c_int = -2;
    const M_MMAP_THRESHOLD: c_int = -3;

    unsafe extern "C" {
        safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
        safe fn malloc_trim(pad: usize) -> c_int;
    }

    /// Large blocks, such as a log's text, always go straight back.
    pub(crate) fn keep(bytes: i32) {
        mallopt(M_TRIM_THRESHOLD, bytes);
        mallopt(M_MMAP_THRESHOLD, 4 << 20);
        // Otherwise a thread's heap grows by a system call for each 128 KiB.
        mallopt(M_TOP_PAD, 1 << 20);
    }

    /// glibc keeps the free pages in the middle of a heap until it is asked.
    pub(crate) fn release_free_pages() {
        malloc_trim(0);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod system {
    pub(crate) fn keep(_: i32) {}
    pub(crate) fn release_free_pages() {}
}
