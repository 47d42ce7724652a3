//! The language server, as a client sees it.

mod clients;
mod documents;
mod features;
mod logs;
mod machine_code;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod memory;
mod passes;
mod robustness;
mod sources;
mod verify;
