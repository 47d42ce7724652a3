//! Completes what the tables know: operations, indices and their values.

use ir_syntax::ir::{Dialect, InstrKind, Span};
use ir_syntax::ops::{AluOp, Driver, IndexKind, Intrinsic, IntrinsicInfo, TexOp, TexSource};

use super::context::{Context, Lead, List};
use super::{Completion, CompletionKind};
use crate::markdown::join;
use crate::parsed::Parsed;
use crate::signatures::{Signature, alu_info, fits, intrinsic_info};

const WITH_DEST: &[&str] =
    &["load_const", "undefined", "phi", "deref_var", "deref_array", "deref_struct", "deref_cast"];
const STATEMENTS: &[&str] = &["block", "break", "continue", "return", "halt", "if", "loop", "call"];

pub(super) fn names(parsed: &Parsed, context: &Context, lead: Lead) -> Vec<Completion> {
    let dialect = parsed.shader.dialect;
    let is_new = parsed.ends_line(context.word);
    let is_free = lead == Lead::Nothing && !context.typed.starts_with('@');
    if context.dest_bits.is_none()
        && is_free
        && context.typed.starts_with(|c: char| !c.is_alphabetic())
    {
        return Vec::new();
    }
    let mut found = Vec::new();
    if is_free {
        let keywords = if context.dest_bits.is_some() { WITH_DEST } else { STATEMENTS };
        found.extend(keywords.iter().map(|&keyword| Completion {
            snippet: keyword_snippet(parsed, context, keyword).filter(|_| is_new),
            ..Completion::new(CompletionKind::Keyword, keyword, "")
        }));
        found.extend(context.dest_bits.into_iter().flat_map(|bits| opcodes(dialect, bits)));
    }
    if lead == Lead::TextureType || (is_free && context.dest_bits.is_some()) {
        let textures = TexOp::ALL.iter().filter(|op| fits(dialect, op.versions()));
        found
            .extend(textures.map(|&op| {
                described(CompletionKind::Opcode, op.name(), Signature::of_texture(op))
            }));
    }
    if lead != Lead::TextureType {
        let is_old = lead == Lead::IntrinsicKeyword || (is_free && spells_out_intrinsic(parsed));
        let sigil = match (lead, is_old) {
            (Lead::IntrinsicKeyword, _) => "",
            (_, true) => "intrinsic ",
            (_, false) => "@",
        };
        let usable = Intrinsic::ALL.iter().map(|&op| (op, intrinsic_info(op, dialect)));
        let usable = usable.filter(|(_, info)| {
            fits(dialect, info.versions) && info.dest.is_some() == context.dest_bits.is_some()
        });
        let (mut usable, drivers): (Vec<_>, _) = (usable.collect(), drivers_of(parsed));
        usable.sort_by_key(|(op, _)| op.driver().is_some_and(|own| !drivers.contains(&own)));
        found.extend(usable.into_iter().map(|(op, info)| {
            let label = format!("{sigil}{op}");
            let snippet = is_new.then(|| format!("{label}{}", arguments_snippet(info, is_old)));
            Completion {
                snippet,
                ..described(CompletionKind::Intrinsic, &label, Signature::of_intrinsic(op, dialect))
            }
        }));
    }
    found
}

fn keyword_snippet(parsed: &Parsed, context: &Context, keyword: &str) -> Option<String> {
    let shader = &parsed.shader;
    Some(match keyword {
        "block" => {
            let function = &shader[parsed.function_near(context.word.start)?];
            let labels = function.block_ids().filter_map(|block| shader[block].label);
            let unused = labels.map(|(number, _)| u64::from(number) + 1).max().unwrap_or(0);
            let prefix = if shader.dialect.long_block_names { "block_" } else { "b" };
            format!("block {prefix}${{1:{unused}}}:")
        }
        "if" => "if ${1:condition} {\n\t$0\n}".to_owned(),
        "loop" => "loop {\n\t$0\n}".to_owned(),
        "load_const" => {
            let zero = match context.dest_bits? {
                1 => "false".to_owned(),
                bits => format!("0x{:01$x}", 0, usize::from(if bits == 0 { 32 } else { bits } / 4)),
            };
            let stops = (1..=context.dest_components).map(|stop| format!("${{{stop}:{zero}}}"));
            format!("load_const ({})", join(stops, ", "))
        }
        _ => return None,
    })
}

/// Those whose own intrinsics the shader has already.
fn drivers_of(parsed: &Parsed) -> Vec<Driver> {
    let mut drivers = Vec::new();
    for instr in &parsed.shader.instrs {
        if let InstrKind::Intrinsic(op, _) = instr.kind {
            drivers.extend(op.driver().filter(|driver| !drivers.contains(driver)));
        }
    }
    drivers
}

fn described(kind: CompletionKind, label: &str, signature: Signature) -> Completion {
    Completion::new(kind, label, signature.label).documented(signature.documentation)
}

/// Those that can have a result of `bits` come first; the user may be about to change it.
fn opcodes(dialect: Dialect, bits: u8) -> impl Iterator<Item = Completion> {
    let mut ops: Vec<_> =
        AluOp::ALL.iter().copied().filter(|op| fits(dialect, op.versions())).collect();
    ops.sort_by_key(|&op| ![0, bits].contains(&alu_info(op, dialect).output.bits));
    ops.into_iter()
        .map(move |op| described(CompletionKind::Opcode, op.name(), Signature::of_alu(op, dialect)))
}

/// Whether the shader has `intrinsic load_ubo` rather than `@load_ubo`.
fn spells_out_intrinsic(parsed: &Parsed) -> bool {
    match parsed.shader.instrs.iter().find(|instr| matches!(instr.kind, InstrKind::Intrinsic(..))) {
        Some(instr) => {
            !parsed.source(Span { start: instr.span.start, end: instr.op_span.end }).contains('@')
        }
        None => parsed.shader.dialect.ssa_names,
    }
}

fn arguments_snippet(info: &IntrinsicInfo, keeps_empty_lists: bool) -> String {
    let mut stop = 0;
    let mut placeholder = |text: &str| {
        stop += 1;
        format!("${{{stop}:{text}}}")
    };
    let sources = join(info.sources.iter().map(|source| placeholder(source.name)), ", ");
    let printed = info
        .indices
        .iter()
        .filter(|index| !matches!(index, IndexKind::io_xfb | IndexKind::io_xfb2));
    let indices = printed.map(|&index| match index {
        IndexKind::io_semantics => {
            format!("io location={} slots={}", placeholder("VARYING_SLOT_VAR0"), placeholder("1"))
        }
        _ => format!("{}={}", index.printed_name(), placeholder(usual_value(index))),
    });
    let lists = [sources, join(indices, ", ")];
    lists
        .iter()
        .filter(|list| keeps_empty_lists || !list.is_empty())
        .map(|list| format!(" ({list})"))
        .collect()
}

fn usual_value(index: IndexKind) -> &'static str {
    match index {
        IndexKind::write_mask => "x",
        IndexKind::align_mul => "4",
        IndexKind::src_type | IndexKind::dest_type => "float32",
        _ => index.values().first().unwrap_or(&"0"),
    }
}

/// The index that a piece such as `access=none` or `io location=1` is about.
pub(super) fn index_named(info: &IntrinsicInfo, piece: &str) -> Option<usize> {
    let name = piece.split(['=', ' ']).next()?;
    info.indices.iter().position(|index| index.printed_name() == name || index.name() == name)
}

/// The values of the index before the cursor, or the names of those that are still missing.
pub(super) fn indices(parsed: &Parsed, op: Intrinsic, list: &List) -> Vec<Completion> {
    let info = intrinsic_info(op, parsed.shader.dialect);
    if list.current.is_empty() {
        let given: Vec<_> =
            list.finished.iter().filter_map(|piece| index_named(info, piece)).collect();
        let missing =
            info.indices.iter().enumerate().filter(|(position, _)| !given.contains(position));
        let names = missing.map(|(_, &index)| {
            let separator = if index == IndexKind::io_semantics { " location=" } else { "=" };
            Completion::new(CompletionKind::Index, index.printed_name().to_owned() + separator, "")
                .documented(index.description())
        });
        return names.collect();
    }
    let Some(index) = index_named(info, list.current).map(|position| info.indices[position]) else {
        return Vec::new();
    };
    let unused = index
        .values()
        .iter()
        .filter(|value| !list.current.split(['=', '|']).any(|given| given == **value));
    unused
        .map(|&value| Completion::new(CompletionKind::EnumValue, value, index.printed_name()))
        .collect()
}

pub(super) fn texture_roles(parsed: &Parsed) -> Vec<Completion> {
    let roles = TexSource::ALL.iter().filter(|role| fits(parsed.shader.dialect, role.versions()));
    roles
        .map(|role| {
            Completion::new(CompletionKind::EnumValue, role.name(), "")
                .documented(role.description())
        })
        .collect()
}
