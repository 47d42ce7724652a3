//! Validation of NIR, and the answers to an editor's questions, as byte offsets and plain structs.
//!
//! An editor opens a [`Document`], edits it, and asks a [`Snapshot`] of it on any thread. A command
//! that reads a text once uses [`File`]. A log that is too large for either gets a [`LogIndex`].

mod aco_ir;
mod check;
mod code_actions;
mod completion;
mod control_flow;
#[cfg(test)]
mod corpus;
mod db;
mod diagnostics;
mod document;
mod driver_code;
mod edits;
mod export;
mod extract;
mod file;
#[cfg(test)]
mod fixture;
mod folding;
mod formatting;
mod hover;
mod inlay_hints;
mod lens;
mod machine_code;
mod markdown;
mod mentions;
mod navigation;
mod outline;
mod parsed;
mod passes;
mod reduce;
mod rename;
mod rewrites;
mod run;
mod selection;
mod settings;
mod signatures;
mod snapshot;
mod sources;
mod stats;
mod targeting;
mod text;
mod tokens;
mod verify;

pub use backend::driver::Relation;
pub use backend::run::Argument;
pub use backend::{Holder, Limit, Target};
pub use code_actions::{ActionKind, CodeAction};
pub use completion::{Completion, CompletionKind};
pub use control_flow::{EdgeKind, FlowBlock, FlowEdge, FlowGraph};
pub use diagnostics::{Code, Diagnostic, Fix, Severity};
pub use document::Document;
pub use driver_code::{Maker, Provenance};
pub use export::{Export, NoExport};
pub use extract::{DumpChoice, Identity, NoMatch, ShaderFilter};
pub use file::{File, Report};
pub use hover::Hover;
pub use inlay_hints::InlayHint;
pub use ir_syntax::ir::{Span, Stage};
pub use machine_code::*;
pub use mentions::Access;
pub use navigation::{Definition, Reference};
pub use outline::{NamedSymbol, OutlineItem, OutlineKind};
pub use passes::{Diff, History, Pass, PassLog, ShaderFacts, Sighting, Timeline};
pub use passes::{DumpLines, Fetch, Indexer, LogIndex};
pub use reduce::{Judge, Reduction};
pub use rename::RenameError;
pub use rewrites::{Refusal, Rewrite, RewriteOptions, Rounding, Varyings};
pub use run::{Engine, Run, RunFailure};
pub use settings::{HintAmount, Settings, Surroundings, TargetChoice};
pub use signatures::Signature;
pub use snapshot::{Cancellable, Cancelled, Canceller, Snapshot};
pub use sources::*;
pub use stats::{
    CodeStats, DriverReport, DriverStats, FileStats, NoStats, ShaderStats, StatisticChange, Stats,
    StatsReport,
};
pub use targeting::{Origin, Targeting};
pub use text::{Edit, Encoding, LineCol, Text, TooLarge};
pub use tokens::{Token, TokenKind};
pub use verify::{
    Counterexample, Counterpart, Invocation, LineValues, Parting, PartingInstruction, PassCheck,
    Verdict, Verification, Watch,
};
