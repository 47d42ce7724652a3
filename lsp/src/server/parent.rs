//! Ends the server with the editor, even if another process keeps the input open.

use std::time::Duration;
use std::{process, thread};

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

const INTERVAL: Duration = Duration::from_secs(1);

/// A process that is not there to begin with is on another machine or outside our container, and is
/// not watched.
pub(super) fn watch(id: u32) {
    let (id, mut system) = (Pid::from_u32(id), System::new());
    let mut is_alive = move || {
        let details = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), true, details);
        system.process(id).is_some_and(|process| process.status() != ProcessStatus::Zombie)
    };
    if !is_alive() {
        return;
    }
    thread::spawn(move || {
        while is_alive() {
            thread::sleep(INTERVAL);
        }
        // As `exit` without `shutdown`. The main thread may be stuck in a write that nobody reads.
        process::exit(1);
    });
}
