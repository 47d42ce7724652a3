//! Transformations of a valid shader, made as narrow edits of its text so that comments and
//! prefixes survive.

mod actions;
#[cfg(test)]
mod corpus;
mod dead_code;
mod draft;
mod editor;
mod fold;
mod io;
mod mediump;
mod registers;
mod renumber;
mod respell;
#[cfg(test)]
mod round_trip;
mod samplers;
#[cfg(test)]
mod tests;
mod varyings;

use std::fmt;
use std::sync::Arc;

use backend::Target;
use ir_syntax::ir::Span;

use crate::check::moved;
use crate::diagnostics::{self, Diagnostic, Severity};
use crate::markdown::count;
use crate::parsed::Parsed;
use crate::text::shifted;
use crate::{Edit, File, TargetChoice};
use draft::Draft;
use editor::Editor;
pub(crate) use fold::foldable_parts;
use samplers::Sampler;
pub use varyings::Varyings;
pub use world::float::Rounding;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rewrite {
    Modernize,
    Renumber,
    Dce,
    MediumpIo,
    ForceMediumpIo,
    Unpack16BitVaryings,
    RecomputeIoBases,
    Legalize16BitSamplers,
    Fold16BitTexImage,
}

/// In the order of the variants.
const REWRITES: [(Rewrite, &str, &str); 9] = [
    (Rewrite::Modernize, "modernize", "Convert to today's dialect"),
    (Rewrite::Renumber, "renumber", "Renumber values and blocks"),
    (Rewrite::Dce, "dce", "Remove dead code"),
    (Rewrite::MediumpIo, "mediump-io", "Lower mediump inputs and outputs to 16 bits"),
    (Rewrite::ForceMediumpIo, "force-mediump-io", "Mark inputs and outputs mediump"),
    (
        Rewrite::Unpack16BitVaryings,
        "unpack-16bit-varyings",
        "Give each 16-bit varying its own slot",
    ),
    (Rewrite::RecomputeIoBases, "recompute-io-bases", "Recompute the bases of inputs and outputs"),
    (
        Rewrite::Legalize16BitSamplers,
        "legalize-16bit-samplers",
        "Convert texture sources to legal sizes",
    ),
    (
        Rewrite::Fold16BitTexImage,
        "fold-16bit-tex-image",
        "Fold 16-bit conversions into textures and images",
    ),
];

impl Rewrite {
    pub fn all() -> impl Iterator<Item = Rewrite> {
        REWRITES.iter().map(|row| row.0)
    }

    pub fn from_name(name: &str) -> Option<Rewrite> {
        Rewrite::all().find(|rewrite| rewrite.name() == name)
    }

    /// As the command line has it, such as `mediump-io`.
    pub fn name(self) -> &'static str {
        REWRITES[self as usize].1
    }

    /// What it does, as an entry of a menu.
    pub fn title(self) -> &'static str {
        REWRITES[self as usize].2
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RewriteOptions {
    /// The varyings that may be lowered, marked or unpacked.
    pub varyings: Varyings,
    /// Lowered varyings share slots in pairs.
    pub pack: bool,
    /// How a texture unit rounds 16-bit results, if that can be relied on.
    pub texture_rounding: Option<Rounding>,
    /// Overrides the file's comment.
    pub target: TargetChoice,
}

/// Why a shader is left as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    NoShader,
    /// The shader's errors.
    Invalid(Vec<Diagnostic>),
    /// The shader is valid, but the rewrite cannot make a valid one of it.
    Impossible {
        message: String,
        span: Span,
    },
}

impl Refusal {
    fn impossible(span: Span, message: impl Into<String>) -> Self {
        Refusal::Impossible { message: message.into(), span }
    }

    fn moved(self, start: u32) -> Self {
        match self {
            Refusal::NoShader => self,
            Refusal::Invalid(errors) => {
                Refusal::Invalid(errors.into_iter().map(|error| moved(error, start)).collect())
            }
            Refusal::Impossible { message, span } => {
                Refusal::impossible(shifted(span, start), message)
            }
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refusal::NoShader => f.write_str("there is no shader"),
            Refusal::Invalid(errors) => {
                write!(f, "the shader has {}", count(errors.len(), "error"))
            }
            Refusal::Impossible { message, .. } => f.write_str(message),
        }
    }
}

impl std::error::Error for Refusal {}

impl File<'_> {
    /// The edits that rewrite one shader, in the order of the text. There are none where nothing
    /// applies.
    pub fn rewrite(
        &self,
        index: usize,
        rewrite: Rewrite,
        options: &RewriteOptions,
    ) -> Result<Vec<Edit>, Refusal> {
        let (span, text) = self.shader_text(index).ok_or(Refusal::NoShader)?;
        let parsed = Arc::new(Parsed::new(text.to_owned()));
        let edits = || {
            let errors = errors(&parsed);
            if !errors.is_empty() {
                return Err(Refusal::Invalid(errors));
            }
            let mut draft =
                run(&parsed, rewrite, options, self.targeting(index, options.target).target)?;
            draft.validate()?;
            Ok(draft.edits(span.start))
        };
        edits().map_err(|refusal| refusal.moved(span.start))
    }
}

fn errors(parsed: &Parsed) -> Vec<Diagnostic> {
    let mut found = parsed.validate(0);
    found.retain(|diagnostic| diagnostic.severity == Severity::Error);
    found
}

/// `parsed` has no errors.
fn run(
    parsed: &Arc<Parsed>,
    rewrite: Rewrite,
    options: &RewriteOptions,
    target: Target,
) -> Result<Draft, Refusal> {
    let mut draft = Draft::new(parsed);
    let sampler = Sampler::new(target, options.texture_rounding);
    match rewrite {
        Rewrite::Modernize => modernize(&mut draft)?,
        Rewrite::Renumber => {
            draft.step(renumber::run)?;
            if draft.is_changed() && ir_syntax::format(&parsed.text) == parsed.text {
                draft.format()?;
            }
        }
        Rewrite::Dce => draft.step(dead_code::run)?,
        Rewrite::MediumpIo => {
            draft.step(|editor| mediump::lower(editor, options))?;
            if draft.is_changed() && options.pack {
                draft.step(mediump::recompute_bases)?;
            }
        }
        Rewrite::ForceMediumpIo => draft.step(|editor| mediump::force(editor, options.varyings))?,
        Rewrite::Unpack16BitVaryings => {
            draft.step(|editor| mediump::unpack(editor, options.varyings))?;
            if draft.is_changed() {
                draft.step(mediump::recompute_bases)?;
            }
        }
        Rewrite::RecomputeIoBases => draft.step(mediump::recompute_bases)?,
        Rewrite::Legalize16BitSamplers => {
            draft.step(|editor| samplers::legalize(editor, sampler))?
        }
        Rewrite::Fold16BitTexImage => draft.step(|editor| fold::run(editor, sampler))?,
    }
    Ok(draft)
}

/// Registers go first, so that each modifier is on a value by its turn. Only then does the spelling
/// change.
fn modernize(draft: &mut Draft) -> Result<(), Refusal> {
    draft.step(registers::run)?;
    draft.step(separate_modifiers)?;
    draft.step(respell::locations)?;
    draft.step(respell::run)?;
    if draft.is_changed() { draft.format() } else { Ok(()) }
}

fn separate_modifiers(editor: &Editor) {
    for instr in editor.instrs() {
        match diagnostics::without_modifiers(editor, instr) {
            Some(edits) => edits.into_iter().for_each(|edit| editor.push(edit)),
            None => editor.refuse("the size of an operand with a modifier is not known"),
        }
    }
}
