//! The decoded indices of an intrinsic, as words again.

use ir_syntax::decode::slots::Space;
use ir_syntax::decode::{Indices, InterpMode, Scope};
use ir_syntax::ir::Stage;
use ir_syntax::ops::{AluType, ImageOp, IndexKind, Intrinsic, Memory};
use ir_syntax::print::mask_letters;

use super::chosen;

/// The indices that [`Indices`] has fields for.
const FIELDS: &[IndexKind] = {
    use IndexKind::*;
    &[
        base,
        write_mask,
        component,
        range,
        access,
        align_mul,
        align_offset,
        atomic_op,
        reduction_op,
        cluster_size,
        execution_scope,
        memory_scope,
        memory_semantics,
        memory_modes,
        image_dim,
        image_array,
        format,
        src_type,
        dest_type,
        interp_mode,
        swizzle_mask,
        target,
        enabled_channels,
        flags,
        io_semantics,
    ]
};

/// The indices of the newest signature with that many sources, and then any other that is set:
/// one of an older release, or one that lowering adds. `width` is that of a stored value.
pub(super) fn list(
    stage: Stage,
    intrinsic: Intrinsic,
    indices: &Indices,
    sources: usize,
    width: u8,
) -> Vec<String> {
    let info = intrinsic.signatures().iter().find(|info| info.sources.len() == sources);
    let declared = info.unwrap_or(intrinsic.info()).indices;
    let speller = Speller { stage, intrinsic, width };
    let empty = Indices::default();
    let is_declared = |kind: IndexKind| {
        declared.contains(&kind)
            || kind == IndexKind::reduction_op && declared.contains(&IndexKind::alu_op)
    };
    let others = FIELDS.iter().copied().chain(indices.numbers.iter().map(|&(kind, _)| kind));
    let others = others.filter(|&kind| !is_declared(kind) && !agree(kind, indices, &empty));
    let kinds = declared.iter().copied().chain(others);
    kinds.filter_map(|kind| speller.index(kind, indices)).collect()
}

fn agree(kind: IndexKind, a: &Indices, b: &Indices) -> bool {
    Setting::of(kind, a) == Setting::of(kind, b)
}

/// The value of one index.
#[derive(PartialEq)]
enum Setting<'a> {
    /// Unknown, which text says by leaving the index out.
    Absent,
    Number(i64),
    Word(&'a str),
    Words(Vec<&'a str>),
    Type(AluType),
    /// The location, the number of slots, and the flags.
    Io(u32, u32, Vec<&'a str>),
}

impl<'a> Setting<'a> {
    fn of(kind: IndexKind, it: &'a Indices) -> Self {
        use Setting::*;
        let known = |number: i64| if number == 0 { Absent } else { Number(number) };
        match kind {
            IndexKind::base => Number(it.base.into()),
            IndexKind::write_mask => Number(it.write_mask.into()),
            IndexKind::component => Number(it.component.into()),
            IndexKind::range => known((it.range as i32).into()),
            IndexKind::align_mul => known(it.align_mul.into()),
            IndexKind::align_offset if it.align_mul == 0 => known(it.align_offset.into()),
            IndexKind::align_offset => Number(it.align_offset.into()),
            IndexKind::cluster_size => Number(it.cluster_size.into()),
            IndexKind::swizzle_mask => Number(it.swizzle_mask.into()),
            IndexKind::target => Number(it.target.into()),
            IndexKind::enabled_channels => Number(it.enabled_channels.into()),
            IndexKind::flags => Number(it.flags.into()),
            IndexKind::access => Words(it.access.words().collect()),
            IndexKind::memory_modes => Words(it.memory_modes.words().collect()),
            IndexKind::memory_semantics => Words(it.memory_semantics.words().collect()),
            IndexKind::atomic_op => it.atomic_op.map_or(Absent, |op| Word(op.name())),
            IndexKind::reduction_op | IndexKind::alu_op => {
                it.reduction_op.map_or(Absent, |op| Word(op.name()))
            }
            IndexKind::execution_scope => Word(scope_name(it.execution_scope)),
            IndexKind::memory_scope => Word(scope_name(it.memory_scope)),
            IndexKind::interp_mode => Word(mode_name(it.interp_mode)),
            IndexKind::image_dim => it.image_dim.map_or(Absent, |dim| Word(dim.name())),
            IndexKind::image_array => Word(if it.image_array { "true" } else { "false" }),
            IndexKind::format => Word(it.format.as_deref().unwrap_or("none")),
            IndexKind::src_type => it.src_type.map_or(Absent, Type),
            IndexKind::dest_type => it.dest_type.map_or(Absent, Type),
            IndexKind::io_semantics => {
                let flags = [
                    (it.dual_source, "dualsrc"),
                    (it.high_16bits, "high_16bits"),
                    (it.no_varying, "no_varying"),
                ];
                Io(it.location, it.slots, chosen(flags))
            }
            _ => it.number(kind).map_or(Absent, Number),
        }
    }
}

fn scope_name(scope: Scope) -> &'static str {
    IndexKind::execution_scope.values()[scope as usize]
}

fn mode_name(mode: InterpMode) -> &'static str {
    IndexKind::interp_mode.values()[mode as usize]
}

struct Speller {
    stage: Stage,
    intrinsic: Intrinsic,
    width: u8,
}

impl Speller {
    fn index(&self, kind: IndexKind, indices: &Indices) -> Option<String> {
        let value = match Setting::of(kind, indices) {
            Setting::Absent => return None,
            // An atomic needs a format, so `none` would be wrong where it is only unknown.
            Setting::Word("none") if self.intrinsic.image_op() == Some(ImageOp::Atomic) => {
                return None;
            }
            Setting::Number(mask @ 1..) if kind == IndexKind::write_mask => {
                mask_letters(mask as u16, self.width)
            }
            Setting::Number(number) => number.to_string(),
            Setting::Word(word) => word.into(),
            Setting::Words(words) if words.is_empty() => match kind {
                IndexKind::access => "none".into(),
                IndexKind::memory_semantics => "NONE".into(),
                _ => String::new(),
            },
            Setting::Words(words) => words.join("|"),
            Setting::Type(ty) => ty.to_string(),
            Setting::Io(location, slots, flags) => {
                let name = self.space().name(location).unwrap_or_else(|| location.to_string());
                let slots = (slots != 0).then(|| format!("slots={slots}"));
                let words = slots.as_deref().into_iter().chain(flags);
                return Some(words.fold(format!("io location={name}"), |all, it| all + " " + it));
            }
        };
        Some(format!("{}={value}", kind.printed_name()))
    }

    fn space(&self) -> Space {
        match (self.stage, self.intrinsic.memory()) {
            (Stage::Vertex, Some(Memory::Input)) => Space::Attribute,
            (Stage::Fragment, Some(Memory::Output)) => Space::FragmentResult,
            _ => Space::Varying,
        }
    }
}
