//! Whether machine code computes what its NIR does, by interpreting one and emulating the other.

mod code;
mod example;
mod registers;
mod resolved;
mod rig;
mod search;
#[cfg(test)]
mod tests;
mod trial;

use ir_syntax::ir::Shader;
use ir_syntax::log::{AcoListing, DriverLine};
use nir::interpreter::Prepared;

use super::{BEFORE, Outcome, Verdict};
use crate::{Error, Options};
use code::Code;
use resolved::Resolved;
use rig::Rig;

/// What a driver printed behind a shader.
#[derive(Clone, Copy)]
pub struct Printed<'a> {
    pub code: &'a [DriverLine],
    pub listings: &'a [AcoListing],
}

/// The NIR is the earlier side of `outcome`, and all its lines and blocks are the NIR's.
#[derive(Clone, Debug, PartialEq)]
pub struct CodeOutcome {
    pub outcome: Outcome,
    /// Where the code parts from the NIR.
    pub parting: Option<CodeParting>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CodeParting {
    /// In bytes from the start of the code.
    pub offset: usize,
    pub text: String,
    pub value: String,
}

impl From<Error> for CodeOutcome {
    fn from(error: Error) -> Self {
        let stopped_at = error.instr.map(|instr| (BEFORE, instr));
        let outcome = Outcome { stopped_at, ..Outcome::new(Verdict::Unknown, error.message) };
        CodeOutcome { outcome, parting: None }
    }
}

/// Compares a shader that has no errors with the code that a driver printed for it.
///
/// `poll` is called often, and may unwind to cancel the work.
pub fn against_driver(
    shader: &Shader,
    printed: Printed,
    options: &Options,
    seed: u64,
    poll: &dyn Fn(),
) -> CodeOutcome {
    let form = Prepared::new(shader);
    let rig = Code::of_driver(&form, printed, options).and_then(|code| Rig::new(&form, code, poll));
    rig.map_or_else(CodeOutcome::from, |rig| search::search(&rig, seed))
}

/// The same for the code that we make of it.
pub fn against_ours(shader: &Shader, options: &Options, seed: u64, poll: &dyn Fn()) -> CodeOutcome {
    let outcome = || -> Result<CodeOutcome, Error> {
        let code = Code::ours(shader, options)?;
        let resolved = Resolved::of(shader, options, poll)?;
        let form = Prepared::new(resolved.as_ref().map_or(shader, |it| &it.shader));
        let rig = Rig::new(&form, code, poll);
        let mut found = rig.map_or_else(CodeOutcome::from, |rig| search::search(&rig, seed));
        resolved.inspect(|resolved| resolved.restore_lines(shader, &mut found.outcome));
        Ok(found)
    };
    outcome().unwrap_or_else(CodeOutcome::from)
}
