//! The decoded indices of an intrinsic, as words again.

use ir_syntax::decode::slots::Space;
use ir_syntax::decode::{Indices, IoFlag, IoSemantics};
use ir_syntax::ir::Stage;
use ir_syntax::ops::{AluType, ImageOp, IndexKind, Intrinsic, Memory};
use ir_syntax::print::mask_letters;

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
    let others = others.chain(indices.words.iter().map(|&(kind, _)| kind));
    let others = others.filter(|&kind| !is_declared(kind) && !agree(kind, indices, &empty));
    let kinds = declared.iter().copied().chain(others);
    // Mesa leaves the unit of a uniform's offset to the driver, and ours is the byte.
    let unit = (intrinsic == Intrinsic::load_uniform).then(|| "offset_shift=0".to_owned());
    kinds.filter_map(|kind| speller.index(kind, indices)).chain(unit).collect()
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
    /// The location, the number of slots, and the qualifiers.
    Io(u32, u32, IoSemantics<'static>),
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
            IndexKind::execution_scope => Word(it.execution_scope.name()),
            IndexKind::memory_scope => Word(it.memory_scope.name()),
            IndexKind::interp_mode => Word(it.interp_mode.name()),
            IndexKind::image_dim => it.image_dim.map_or(Absent, |dim| Word(dim.name())),
            IndexKind::image_array => Word(if it.image_array { "true" } else { "false" }),
            IndexKind::format => Word(it.format.as_deref().unwrap_or("none")),
            IndexKind::src_type => it.src_type.map_or(Absent, Type),
            IndexKind::dest_type => it.dest_type.map_or(Absent, Type),
            IndexKind::io_semantics => {
                let mut qualifiers = it.io_qualifiers;
                qualifiers.set(IoFlag::DualSource, it.dual_source);
                qualifiers.set(IoFlag::High16Bits, it.high_16bits);
                qualifiers.set(IoFlag::NoVarying, it.no_varying);
                Io(it.location, it.slots, qualifiers)
            }
            _ => match it.words.iter().find(|(known, _)| *known == kind) {
                Some((_, words)) => Word(words),
                None => it.number(kind).map_or(Absent, Number),
            },
        }
    }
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
            Setting::Word(words) if matches!(kind, IndexKind::io_xfb | IndexKind::io_xfb2) => {
                return Some(format!("{}{words}", kind.printed_name()));
            }
            // These are printed without a name.
            Setting::Word(words)
                if kind == IndexKind::fp_math_ctrl || words.starts_with("coopmat") =>
            {
                return Some(words.into());
            }
            Setting::Word(word) => word.into(),
            Setting::Words(words) if words.is_empty() => match kind {
                IndexKind::access => "none".into(),
                IndexKind::memory_semantics => "NONE".into(),
                _ => "0".into(),
            },
            Setting::Words(words) => words.join("|"),
            Setting::Type(ty) => ty.to_string(),
            Setting::Io(location, slots, io) => return Some(self.io(location, slots, io)),
        };
        Some(format!("{}={value}", kind.printed_name()))
    }

    fn io(&self, location: u32, slots: u32, qualifiers: IoSemantics) -> String {
        let name = self.space().name(location).unwrap_or_else(|| location.to_string());
        let mut words = vec![format!("io location={name}")];
        words.extend((slots != 0).then(|| format!("slots={slots}")));
        words.extend(qualifiers.flag_words().map(str::to_owned));
        if qualifiers.streams != [0; 4] {
            let [x, y, z, w] = qualifiers.streams;
            words.push(format!("gs_streams(x={x} y={y} z={z} w={w})"));
        }
        words.join(" ")
    }

    fn space(&self) -> Space {
        match (self.stage, self.intrinsic.memory()) {
            (Stage::Vertex, Some(Memory::Input)) => Space::Attribute,
            (Stage::Fragment, Some(Memory::Output)) => Space::FragmentResult,
            _ => Space::Varying,
        }
    }
}
