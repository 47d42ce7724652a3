//! The language server.
//!
//! One thread reads messages. A second applies them in order and writes all output. Queries run on
//! a pool, each on a snapshot that the next edit of its document cancels.

mod abilities;
mod features;
mod heap;
mod job;
mod logs;
mod markup;
mod parent;
mod rpc;
mod session;
mod settings;
mod view;

use std::io;

use crate::limits::STACK_BYTES;

pub(crate) use rpc::Ending;

/// More than the cores, so that a quick query need not wait for slow ones.
const QUERY_THREADS: usize = 16;

/// Serves one client on standard input and output.
pub(crate) fn run(client_process: Option<u32>) -> io::Result<Ending> {
    client_process.into_iter().for_each(parent::watch);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .max_blocking_threads(QUERY_THREADS)
        .thread_stack_size(STACK_BYTES)
        .build()?;
    let ending = runtime.block_on(rpc::serve());
    runtime.shutdown_background();
    ending
}
