//! What is kept of one dump: its figures, and enough to tell which other dumps are of the same
//! shader.

use std::cmp::Ordering;

use ir_syntax::ir::{Function, InstrKind, Jump, Role, Shader, Span, Stage};
use rustc_hash::FxHashMap;

use super::labels::{self, hash};
use super::liveness;
use crate::diagnostics::{Diagnostic, Severity};
use crate::extract::Identity;
use crate::markdown::printable;
use crate::parsed::Parsed;

/// Estimates the likeness of two shaders to within about a twentieth, in half a kilobyte each.
const SKETCH_SIZE: usize = 128;

/// What can be said of a shader without compiling it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShaderFacts {
    pub stage: Option<Stage>,
    pub name: Option<String>,
    pub identity: Identity,
    pub instructions: u32,
    /// The most SSA values that are live at once, without constants.
    pub live_values: u32,
    /// Of the source text, once Mesa has filled it in.
    pub source_hash: Option<u64>,
    /// Equal for dumps that differ in numbering only.
    pub fingerprint: u64,
    /// It starts as a dump does, but some of its code is missing.
    pub is_cut_off: bool,
    sketch: Sketch,
}

impl ShaderFacts {
    pub(super) fn of(parsed: &Parsed) -> Self {
        let shader = &parsed.shader;
        let labels: Vec<_> =
            labels::instr_ids(shader).map(|id| labels::label(parsed, id)).collect();
        let source_hash =
            ["source_blake3", "source_sha1"].iter().find_map(|name| shader.header_field(name));
        let is_filled_in =
            |digits: &&str| digits.contains(|c: char| c.is_ascii_hexdigit() && c != '0');
        ShaderFacts {
            stage: shader.header.stage,
            name: shader.header_field("name").map(printable),
            identity: Identity::of(shader),
            instructions: shader.blocks.iter().map(|block| block.instrs.len() as u32).sum(),
            live_values: liveness::peak(shader),
            source_hash: source_hash.filter(is_filled_in).map(hash),
            fingerprint: hash((declarations(parsed), code(shader, &labels))),
            is_cut_off: is_cut_off(shader),
            sketch: Sketch::new(shader, &labels),
        }
    }

    /// How much of their code two shaders share, from 0 to 1.
    pub(crate) fn likeness(&self, other: &ShaderFacts) -> f32 {
        self.sketch.likeness(&other.sketch)
    }
}

pub(crate) fn is_cut_off(shader: &Shader) -> bool {
    let lacks_code = |function: &Function| match function.impl_name {
        Some(_) => !function.is_whole,
        None => function.is_entrypoint && function.body.is_empty(),
    };
    shader.functions.iter().any(lacks_code)
        || shader.header.stage.is_some() && shader.entrypoint().is_none()
}

/// Spans are relative to the section.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Summary {
    pub(super) facts: ShaderFacts,
    pub(super) first_line: Span,
    pub(super) has_calls: bool,
    /// False if the dump is cut off or garbled, which is no fault of the pass.
    pub(super) is_whole: bool,
    pub(super) error: Option<(Span, String)>,
}

impl Summary {
    pub(super) fn new(parsed: &Parsed, diagnostics: &[Diagnostic]) -> Self {
        let shader = &parsed.shader;
        let is_whole = shader.errors.is_empty()
            && shader.entrypoint().is_some()
            && shader
                .functions
                .iter()
                .all(|function| function.is_whole || function.body.is_empty());
        let ours = diagnostics.iter().find(|found| is_whole && found.severity == Severity::Error);
        let mesas = shader.mesa_errors.first().map(|error| (error.span, &error.assertion));
        let error = ours.map(|found| (found.span, &found.message)).or(mesas);
        Summary {
            facts: ShaderFacts::of(parsed),
            first_line: parsed.title_span(),
            has_calls: shader.instrs.iter().any(|instr| matches!(instr.kind, InstrKind::Call(_))),
            is_whole,
            error: error.map(|(span, message)| (span, printable(message))),
        }
    }
}

fn declarations(parsed: &Parsed) -> u64 {
    let shader = &parsed.shader;
    let fields =
        shader.header.fields.iter().map(|field| hash((&shader[field.name], &shader[field.value])));
    let variables = shader.variables.iter().map(|variable| hash(parsed.source(variable.span)));
    let functions = shader.functions.iter().map(|function| hash(parsed.function_name(function)));
    let registers = shader.registers.iter().map(|it| hash((it.number, it.bits, it.components)));
    let all = fields.chain(variables).chain(functions).chain(registers);
    all.fold(hash(&shader.constant_data), |so_far, next| hash((so_far, next)))
}

/// Instruction and block ids follow the text, so they serve as a numbering that equal dumps share.
fn code(shader: &Shader, labels: &[u64]) -> u64 {
    let instrs = labels::instr_ids(shader).map(|id| {
        let operands = shader.srcs(id).iter().fold(0, |so_far, src| {
            let pred = if let Role::Pred(block) = src.role { block.id } else { None };
            // A value from outside a fragment has only its name.
            let read = src.value().map(|value| shader[value].def.ok_or(shader[value].number));
            hash((so_far, read, labels::reading(shader, src), pred))
        });
        let targets = match shader[id].kind {
            InstrKind::Jump(Jump::Goto(target)) => [target.id, None],
            InstrKind::Jump(Jump::GotoIf { then, otherwise }) => [then.id, otherwise.id],
            _ => [None; 2],
        };
        let divergent = shader.dest_value(id).and_then(|value| shader[value].printed_divergent);
        hash((
            labels[id.index()],
            operands,
            targets,
            divergent,
            labels::written(shader, id),
            shader[id].block,
        ))
    });
    let indirects = shader.indirects.iter().map(|src| hash(labels::definition(shader, src)));
    instrs.chain(indirects).fold(0, |so_far, next| hash((so_far, next)))
}

/// The smallest hashes of a shader's features, ascending: a sample that is the same wherever
/// shaders are (Broder, "On the resemblance and containment of documents").
#[derive(Clone, Debug, PartialEq, Eq)]
struct Sketch(Box<[u32]>);

impl Sketch {
    /// The features are the variables, each instruction alone, and each with those that it reads.
    fn new(shader: &Shader, labels: &[u64]) -> Self {
        let in_context = labels::instr_ids(shader).map(|id| {
            let read = shader.srcs(id).iter().filter_map(|src| labels::definition(shader, src));
            read.fold(hash(labels[id.index()]), |so_far, def| hash((so_far, labels[def.index()])))
        });
        let variables = shader.variables.iter().map(|variable| hash(&shader[variable.name]));
        let mut seen = FxHashMap::<u64, u32>::default();
        seen.reserve(labels.len() / 2);
        let distinct = labels.iter().copied().chain(in_context).chain(variables).map(|feature| {
            let repeats = seen.entry(feature).or_default();
            *repeats += 1;
            (hash((feature, *repeats)) >> 32) as u32
        });
        let mut hashes: Vec<_> = distinct.collect();
        if hashes.len() > SKETCH_SIZE {
            hashes.select_nth_unstable(SKETCH_SIZE);
            hashes.truncate(SKETCH_SIZE);
        }
        hashes.sort_unstable();
        Sketch(hashes.into())
    }

    /// The share of all features that both have, from 0 to 1.
    fn likeness(&self, other: &Sketch) -> f32 {
        let (mut ours, mut theirs, mut shared, mut all) = (0, 0, 0, 0);
        while all < SKETCH_SIZE {
            let order = match (self.0.get(ours), other.0.get(theirs)) {
                (Some(a), Some(b)) => a.cmp(b),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => break,
            };
            ours += usize::from(order.is_le());
            theirs += usize::from(order.is_ge());
            shared += usize::from(order.is_eq());
            all += 1;
        }
        if all == 0 { 1.0 } else { shared as f32 / all as f32 }
    }
}
