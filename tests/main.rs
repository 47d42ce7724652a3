//! The binary, driven from outside: as a command, over the protocol, and by real editors.

mod cli;
mod editors;
mod protocol;
mod support;
