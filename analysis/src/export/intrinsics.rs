//! Intrinsics: the builder's function for each, and then a setter for each index, as Mesa's tests
//! have it since not every C++ compiler takes the named arguments.

use ir_syntax::decode::{IoFlag, IoSemantics, captures};
use ir_syntax::ir::{Index, InstrId};
use ir_syntax::ops::{BitSizes, Components, IndexKind, Intrinsic};

use super::helpers::Helper;
use super::{Attempt, Writer, ensure_current, indices};
use crate::markdown::join;

/// `nir_builder.h` gives the plain names of these to functions of its own.
const WITH_BUILD_PREFIX: [Intrinsic; 8] = [
    Intrinsic::load_deref,
    Intrinsic::store_deref,
    Intrinsic::copy_deref,
    Intrinsic::memcpy_deref,
    Intrinsic::deref_mode_is,
    Intrinsic::load_param,
    Intrinsic::load_reg,
    Intrinsic::store_reg,
];

/// The builder may fill these in, so they are set even to zero.
const DEFAULTED: [IndexKind; 5] = [
    IndexKind::write_mask,
    IndexKind::align_mul,
    IndexKind::range,
    IndexKind::src_type,
    IndexKind::dest_type,
];

/// The names that `export_amd` has had for its indices.
const RENAMED: [(IndexKind, IndexKind); 2] =
    [(IndexKind::base, IndexKind::target), (IndexKind::write_mask, IndexKind::enabled_channels)];

const IO_FLAGS: [(IoFlag, &str); 12] = [
    (IoFlag::ExplicitStrict, "interp_explicit_strict"),
    (IoFlag::DualSource, "dual_source_blend_index"),
    (IoFlag::FramebufferFetch, "fb_fetch_output"),
    (IoFlag::Coherent, "fb_fetch_output_coherent"),
    (IoFlag::PerView, "per_view"),
    (IoFlag::MediumPrecision, "medium_precision"),
    (IoFlag::High16Bits, "high_16bits"),
    (IoFlag::HighDvec2, "high_dvec2"),
    (IoFlag::NoVarying, "no_varying"),
    (IoFlag::NoSysvalOutput, "no_sysval_output"),
    (IoFlag::NoValidate, "no_validate"),
    (IoFlag::NoSignedZero, "no_signed_zero"),
];

impl Writer<'_> {
    pub(super) fn intrinsic(
        &mut self,
        instr: InstrId,
        intrinsic: Intrinsic,
        printed: &[Index],
    ) -> Attempt<()> {
        ensure_current(intrinsic, intrinsic.versions())?;
        let call = self.intrinsic_call(instr, intrinsic)?;
        self.define(instr, &call);
        let (shader, known) = (self.shader, intrinsic.info().indices);
        let mut feedback = Vec::new();
        for index in printed {
            let words = index.words.map(|words| &shader[words]);
            let kind = index
                .kind
                .ok_or_else(|| format!("`{}` is not known", self.parsed.source(index.span)))?;
            let renamed = RENAMED
                .iter()
                .find(|it| it.0 == kind && !known.contains(&kind) && known.contains(&it.1));
            let kind = renamed.map_or(kind, |it| it.1);
            match kind {
                IndexKind::io_xfb | IndexKind::io_xfb2 if index.number.is_none() => {
                    feedback.extend(captures(words.unwrap_or_default()))
                }
                _ if indices::is_zero(index.number, words)
                    && !(DEFAULTED.contains(&kind) && known.contains(&kind)) => {}
                _ if !known.contains(&kind) => {
                    // These only tell what is known of an access, or that all of a value is stored.
                    let says = format!("today's `{intrinsic}` has no `{}`", kind.printed_name());
                    if !matches!(
                        kind,
                        IndexKind::range | IndexKind::src_type | IndexKind::dest_type
                    ) && !self.is_full_mask(instr, intrinsic, index)
                    {
                        return Err(says);
                    }
                    self.comment(&format!("Left out: {says}."));
                }
                IndexKind::io_semantics => self.io(words.ok_or("`io` is printed as a number")?)?,
                _ => {
                    let value = indices::value(kind, index.number, words)?;
                    self.set_index(kind, &value);
                }
            }
        }
        let fields = feedback.iter().flat_map(|it| {
            let count = it.components.clone().count() as u32;
            let fields = [
                ("num_components", count),
                ("buffer", it.buffer.unwrap_or(0)),
                ("offset", it.offset.unwrap_or(0) / 4),
            ];
            fields
                .map(|(field, number)| format!("out[{}].{field} = {number}", it.components.start()))
        });
        let fields: Vec<_> = fields.collect();
        if !fields.is_empty() {
            self.set_struct(IndexKind::io_xfb, "{}", &fields);
        }
        Ok(())
    }

    fn is_full_mask(&self, instr: InstrId, intrinsic: Intrinsic, index: &Index) -> bool {
        let stored =
            intrinsic.source("value").and_then(|at| self.shader.srcs(instr).get(at)?.value());
        let full = stored.map(|value| world::mask(self.shader[value].components) as i64);
        index.kind == Some(IndexKind::write_mask) && index.number == full
    }

    fn intrinsic_call(&mut self, instr: InstrId, intrinsic: Intrinsic) -> Attempt<String> {
        let (shader, info, operands) = (self.shader, intrinsic.info(), self.operands(instr)?);
        let dest = shader.dest_value(instr).map(|value| &shader[value]);
        let fits = |expected: Components, found: u8| !matches!(expected, Components::Fixed(count) if count != found);
        let widths =
            shader.srcs(instr).iter().filter_map(|src| Some(shader[src.value()?].components));
        if operands.len() != info.sources.len()
            || !info
                .sources
                .iter()
                .zip(widths)
                .all(|(source, width)| fits(source.components, width))
            || dest.is_some() != info.dest.is_some()
            || dest
                .zip(info.dest)
                .is_some_and(|(found, expected)| !fits(expected.components, found.components))
        {
            return Err(format!("today's `{intrinsic}` has other operands or another result"));
        }
        if intrinsic == Intrinsic::decl_reg {
            return Ok(format!("{}()", self.helper(Helper::Register)));
        }
        // The function takes the sizes that the signature and the operands leave open.
        let mut arguments = vec!["b".to_owned()];
        if let Some((found, expected)) =
            dest.zip(info.dest).filter(|_| intrinsic.derivative().is_none())
        {
            let has_vector = info.sources.iter().any(|it| it.components == Components::Variable);
            if expected.components == Components::Variable && !has_vector {
                arguments.push(found.components.to_string());
            }
            match expected.bit_sizes {
                BitSizes::Mask(sizes) if sizes & found.bits == 0 => {
                    return Err(format!(
                        "today's `{intrinsic}` has no result of {} bits",
                        found.bits
                    ));
                }
                BitSizes::Mask(sizes) if sizes.count_ones() > 1 => {
                    arguments.push(found.bits.to_string())
                }
                _ => {}
            }
        }
        let prefix = if WITH_BUILD_PREFIX.contains(&intrinsic) { "nir_build" } else { "nir" };
        Ok(format!("{prefix}_{intrinsic}({})", join(arguments.into_iter().chain(operands), ", ")))
    }

    fn io(&mut self, words: &str) -> Attempt<()> {
        let io = IoSemantics::parse(words);
        let is_unknown = |word: &&str| {
            word.starts_with(char::is_alphabetic)
                && !word.contains('=')
                && IO_FLAGS.iter().all(|it| it.0.word() != *word)
        };
        for word in words.split(' ').filter(is_unknown) {
            match word {
                "io" => {}
                "invariant" => self.comment("Left out: today's I/O semantics have no `invariant`."),
                _ => return Err(format!("`{word}` is not known")),
            }
        }
        let start = format!(
            "{}({}, {})",
            self.helper(Helper::Io),
            indices::location(io.location)?,
            io.slots.unwrap_or(1)
        );
        let mut fields = Vec::from_iter(
            IO_FLAGS.iter().filter(|it| io.has(it.0)).map(|it| format!("{} = 1", it.1)),
        );
        let streams = io.streams.iter().rfold(0, |all, &stream| all << 2 | stream & 3);
        fields.extend((streams != 0).then(|| format!("gs_streams = {streams:#x}")));
        match fields.is_empty() {
            true => self.set_index(IndexKind::io_semantics, &start),
            false => self.set_struct(IndexKind::io_semantics, &start, &fields),
        }
        Ok(())
    }

    fn set_struct(&mut self, kind: IndexKind, start: &str, fields: &[String]) {
        let name = kind.printed_name().replace("io", "semantics");
        self.line("{");
        self.depth += 1;
        self.line(format!("nir_{kind} {name} = {start};"));
        fields.iter().for_each(|field| self.line(format!("{name}.{field};")));
        self.set_index(kind, &name);
        self.depth -= 1;
        self.line("}");
    }

    fn set_index(&mut self, kind: IndexKind, value: &str) {
        let last = self.helper(Helper::Intrinsic);
        self.line(format!("nir_intrinsic_set_{kind}({last}(), {value});"));
    }
}
