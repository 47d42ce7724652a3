//! The constant indices of intrinsics: write masks, alignments, types and barriers.
//!
//! An index that is absent is never a fault, since releases differ in which ones they have and
//! print.

use ir_syntax::decode::{Flags, Indices};
use ir_syntax::ir::{Index, InstrId, InstrKind, Span, Src};
use ir_syntax::ops::{AluType, Components, Fact, IndexKind, Intrinsic, IntrinsicInfo, Memory};

use super::checker::{Checker, Verdict, counted};
use super::code::rules;
use super::edit::{Edit, mask_letters};
use super::intrinsics::expect_bit_sizes;
use super::sizes::{Size, agree};
use super::{Diagnostic, Fix};

rules! {
    WRITE_MASK = "write-mask", Error, "A write mask has components that do not exist",
    "
    A store's mask selects among the components of the value stored, and a register's among those of the register.
    Old dumps print the number as well, and that is what counts: `wrmask=xyz /*15*/` is a mask of four. The fix
    trims the mask; it is safe for a store, whose extra bits select nothing. An empty mask is only information.
    A store through a buffer's format writes all its components.
    ",
    wrong: "
        32x2 %2 = vec2 %0, %1
        @store_shared (%2, %3) (base=0, wrmask=xyz)
    ",
    mended: "
        32x2 %2 = vec2 %0, %1
        @store_shared (%2, %3) (base=0, wrmask=xy)
    ";

    ALIGNMENT = "alignment", Error, "An alignment is impossible",
    "
    `align_mul` is a power of two and `align_offset` is less than it. The common loads and stores must have an
    alignment, and a cast may give 0 for none. Mesa does not look at that of other intrinsics, so there this is
    only information. An `offset_shift` counts in units that the alignment must cover.
    ",
    wrong: "32 %1 = @load_shared (%0) (base=0, align_mul=12, align_offset=0)",
    mended: "32 %1 = @load_shared (%0) (base=0, align_mul=4, align_offset=0)";

    DECLARED_TYPE = "declared-type", Error, "`src_type` or `dest_type` disagrees with the value's bit size",
    "
    This is an error on `convert_alu_types`, on a load through a buffer's format, and since Mesa 24.2 on a store to
    an output; there the type must have a size. Elsewhere Mesa lets the two differ, and this is only information.
    ",
    wrong: "16 %1 = @convert_alu_types (%0) (src_type=float32, dest_type=float32)",
    mended: "16 %1 = @convert_alu_types (%0) (src_type=float32, dest_type=float16)";

    INTRINSIC_INDEX = "intrinsic-index", Error, "An index has a value that its intrinsic cannot have",
    "
    For example: a `load_ubo` without a range, an access that runs past the end of its slot, barycentrics for a
    flat input, an atomic that its image format does not have, a parameter that the function lacks, I/O semantics
    of another stage, an output that nothing receives, a component that transform feedback captures twice, half a
    barrier that orders what only the other half can, or a `base` too large for its instruction.
    An index that we do not know passes in silence.
    ",
    wrong: "32x2 %2 = @load_ubo_vec4 (%0, %1) (access=none, base=0, component=3)",
    mended: "32x2 %2 = @load_ubo_vec4 (%0, %1) (access=none, base=0, component=2)";
}

const WHOLE_BYTES: u8 = 8 | 16 | 32 | 64;

impl Checker<'_> {
    pub(super) fn number_index(&self, instr: InstrId, kind: IndexKind) -> Option<(i64, Span)> {
        let index = self.shader.intrinsic_index(instr, kind)?;
        Some((index.number?, index.span))
    }

    pub(super) fn type_index(&self, instr: InstrId, kind: IndexKind) -> Option<(AluType, Span)> {
        let index = self.shader.intrinsic_index(instr, kind)?;
        Some((AluType::from_name(&self.shader[index.words?])?, index.span))
    }

    /// Gives an index another value, wherever the dialect shows it as words or as a number.
    fn rewrite_index(&self, index: &Index, words: &str, number: i64) -> Edit {
        let text = self.slice(index.value_span);
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            return (index.value_span, number.to_string());
        }
        let start = index.value_span.start as usize;
        let word_end =
            self.text[start..].find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(text.len());
        let comment = self.text[start + word_end..].strip_prefix(" /*");
        let digits = comment.map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
        match digits {
            0 => (Span::new(start, start + word_end), words.into()),
            _ => (
                Span::new(start, start + word_end + " /*".len() + digits),
                format!("{words} /*{number}"),
            ),
        }
    }
}

/// An intrinsic that fits the signature `info`.
pub(super) struct Access<'a, 'shader> {
    pub(super) cx: &'a Checker<'shader>,
    pub(super) instr: InstrId,
    pub(super) intrinsic: Intrinsic,
    pub(super) info: &'a IntrinsicInfo,
    /// The operand that the indices describe, if they do not describe the result.
    pub(super) stored: Option<&'a Src>,
}

pub(super) fn check(
    cx: &Checker,
    instr: InstrId,
    intrinsic: Intrinsic,
    info: &IntrinsicInfo,
) -> Verdict {
    let InstrKind::Intrinsic(_, indices) = cx.shader[instr].kind else { return Ok(()) };
    let mut sources = cx.shader.srcs(instr).iter().zip(info.sources);
    let stored =
        sources.find(|(_, source)| source.components == Components::Variable).map(|(src, _)| src);
    let access = Access { cx, instr, intrinsic, info, stored };
    match intrinsic {
        Intrinsic::load_buffer_amd | Intrinsic::store_buffer_amd => {
            access.check_formatted_buffer()?
        }
        Intrinsic::barrier => access.check_barrier()?,
        _ => {}
    }
    if intrinsic.is(Fact::WholeBytes) {
        access.check_whole_bytes()?;
    }
    // No intrinsic has this many; the bound keeps a line with thousands from being quadratic.
    for index in cx.shader[indices].iter().take(32) {
        match index.kind {
            Some(IndexKind::write_mask) => access.check_write_mask(index)?,
            Some(IndexKind::align_mul) => access.check_alignment(index)?,
            Some(IndexKind::src_type | IndexKind::dest_type) => access.check_type(index)?,
            Some(kind) => access.check_limit(kind, index)?,
            None => {}
        }
    }
    intrinsic.facts().iter().try_for_each(|&fact| match fact {
        Fact::Load(Memory::Input | Memory::Output) | Fact::Store(Memory::Output) => {
            access.check_io()
        }
        Fact::Atomic(Memory::Image) => access.check_image_atomic(),
        Fact::Transposing => access.check_transposing(),
        Fact::BaseBits(bits) => access.check_based_address(bits),
        _ => Ok(()),
    })
}

pub(super) fn invalid(index: &Index, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(INTRINSIC_INDEX, index.span, message)
}

impl<'shader> Access<'_, 'shader> {
    pub(super) fn size(&self) -> Size {
        self.stored.map_or_else(|| self.cx.dest_size(self.instr), |src| self.cx.size(src))
    }

    pub(super) fn index(&self, kind: IndexKind) -> Option<&'shader Index> {
        self.cx.shader.intrinsic_index(self.instr, kind)
    }

    pub(super) fn number(&self, kind: IndexKind) -> Option<i64> {
        self.index(kind)?.number
    }

    pub(super) fn words(&self, index: &Index) -> &'shader str {
        let shader = self.cx.shader;
        index.words.map_or("", |words| &shader[words])
    }

    pub(super) fn flags(&self, kind: IndexKind) -> Flags<'shader> {
        Flags(self.index(kind).map_or("", |index| self.words(index)))
    }

    /// The source that has one of these roles.
    pub(super) fn source(&self, roles: &[&str]) -> Option<&'shader Src> {
        let at = self.info.sources.iter().position(|source| roles.contains(&source.name))?;
        self.cx.shader.srcs(self.instr).get(at)
    }

    /// Memory has no place for a 1-bit boolean.
    fn check_whole_bytes(&self) -> Verdict {
        let (cx, intrinsic) = (self.cx, self.intrinsic);
        match self.stored {
            _ if self.size().bits != 1 => Ok(()),
            Some(src) => {
                let fault = cx.operand_fault(
                    src,
                    Size::bits(32),
                    &format!("`{intrinsic}` stores whole bytes"),
                );
                fault.with_fix(cx.adapt(self.instr, src, Size::bits(32), None)).raise()
            }
            None => expect_bit_sizes(cx, self.instr, intrinsic, WHOLE_BYTES, 0),
        }
    }

    fn check_write_mask(&self, index: &Index) -> Verdict {
        let (cx, width) = (self.cx, self.size().components);
        let Some((src, mask)) = self.stored.zip(index.number) else { return Ok(()) };
        if mask == 0 {
            cx.advise(|| {
                Diagnostic::new(
                    WRITE_MASK,
                    index.span,
                    "the write mask is empty, so nothing is stored",
                )
            });
        }
        if !(1..=16).contains(&width) || mask >> width == 0 {
            return Ok(());
        }
        let whole = (1 << width) - 1;
        let trimmed = if mask & whole == 0 { whole } else { mask & whole };
        let letters = mask_letters(trimmed as u16, width);
        let message = format!(
            "the write mask is `{}`, but `{}` has {}",
            mask_letters(mask as u16, width),
            cx.slice(src.name_span),
            counted(width, "component"),
        );
        let bare = self.bare_mask().map(|span| (span, trimmed.to_string()));
        let edits = bare.into_iter().chain([cx.rewrite_index(index, &letters, trimmed)]);
        let fix = Fix::new(format!("Trim the write mask to `{letters}`"), edits);
        let diagnostic =
            Diagnostic::new(WRITE_MASK, index.span, message).with_note(cx.defined_here(src));
        diagnostic.with_fix([fix.safe_if(mask & whole != 0)]).raise()
    }

    /// The oldest dumps list the indices as bare numbers, and name them only in comments.
    fn bare_mask(&self) -> Option<Span> {
        let (shader, oldest) = (self.cx.shader, self.intrinsic.signatures().last()?);
        let position = oldest.indices.iter().position(|&kind| kind == IndexKind::write_mask)?;
        let start = shader.srcs(self.instr).last()?.span.end;
        let list = self.cx.slice(Span { start, ..shader[self.instr].span }).strip_prefix(") (")?;
        let numbers = || list.split(')').next().unwrap_or("").split(", ");
        let number = numbers().nth(position).filter(|number| number.parse::<u32>().is_ok())?;
        let start = start as usize
            + ") (".len()
            + numbers().take(position).map(|it| it.len() + 2).sum::<usize>();
        Some(Span::new(start, start + number.len()))
    }

    fn check_alignment(&self, index: &Index) -> Verdict {
        let offset_index = self.cx.shader.intrinsic_index(self.instr, IndexKind::align_offset);
        let is_required = self.intrinsic.is(Fact::Aligned);
        let Some(multiple) = index.number.filter(|&it| it != 0 || is_required) else {
            return Ok(());
        };
        let offset = offset_index.and_then(|index| index.number).unwrap_or(0);
        let Some(message) = alignment_problem(multiple, offset) else { return Ok(()) };
        // What divides the old multiple divides the address just as well.
        let sound = if multiple == 0 {
            i64::from(self.size().bits / 8).max(1)
        } else {
            multiple & multiple.wrapping_neg()
        };
        let remainder = offset.checked_rem_euclid(sound).unwrap_or(0);
        let changes = [(Some(index), sound), (offset_index, remainder)].into_iter();
        let edits =
            changes.filter_map(|(index, number)| Some((index?.value_span, number.to_string())));
        let fix = Fix::new(format!("Use `align_mul={sound}, align_offset={remainder}`"), edits);
        let span = offset_index.filter(|_| sound == multiple).unwrap_or(index).span;
        let diagnostic = Diagnostic::new(ALIGNMENT, span, message).with_fix([fix]);
        if is_required {
            return diagnostic.raise();
        }
        self.cx.advise(|| diagnostic);
        Ok(())
    }

    fn check_type(&self, index: &Index) -> Verdict {
        let cx = self.cx;
        let ty = AluType::from_name(self.words(index));
        let is_unsized = ty.map_or(self.words(index) == "invalid", |ty| ty.bits == 0);
        if is_unsized {
            let message =
                || format!("`{}` needs a type with a size, such as `float32`", self.intrinsic);
            return self
                .judge_type(false, || Diagnostic::new(DECLARED_TYPE, index.span, message()));
        }
        let Some(ty) = ty else { return Ok(()) };
        let src = self.stored.filter(|_| index.kind == Some(IndexKind::src_type));
        let bits = match src {
            Some(src) => cx.size(src).bits,
            None if index.kind == Some(IndexKind::dest_type) => cx.dest_size(self.instr).bits,
            None => 0,
        };
        if agree(ty.bits, bits) {
            return Ok(());
        }
        let build = || {
            let subject =
                src.map_or("the result".into(), |src| format!("`{}`", cx.slice(src.name_span)));
            let message = format!("the type is `{ty}`, but {subject} has {}", counted(bits, "bit"));
            let right = AluType { bits, ..ty }.to_string();
            let comment =
                cx.slice(index.span).split_once("/*").map(|(_, rest)| rest.trim_end_matches("*/"));
            let code = comment.and_then(|code| code.parse().ok()).unwrap_or(0i64)
                & !i64::from(ty.bits)
                | i64::from(bits);
            let fix = Fix::new(
                format!("Change the type to `{right}`"),
                [cx.rewrite_index(index, &right, code)],
            );
            Diagnostic::new(DECLARED_TYPE, index.span, message)
                .with_note(src.and_then(|src| cx.defined_here(src)))
                .with_fix([fix])
        };
        self.judge_type(true, build)
    }

    fn judge_type(&self, is_notable: bool, build: impl FnOnce() -> Diagnostic) -> Verdict {
        if self.intrinsic == Intrinsic::convert_alu_types {
            return build().raise();
        }
        if self.intrinsic.is(Fact::TypedStore) {
            return self.cx.raise_since(24, 2, build);
        }
        if is_notable {
            self.cx.advise(build);
        }
        Ok(())
    }

    fn check_limit(&self, kind: IndexKind, index: &Index) -> Verdict {
        let (cx, intrinsic) = (self.cx, self.intrinsic);
        match (kind, intrinsic) {
            (IndexKind::range, Intrinsic::load_ubo) if index.number == Some(0) => {
                let fix =
                    Fix::new("Say that the range is unknown", [(index.value_span, "-1".into())]);
                invalid(index, "`load_ubo` needs a range; -1 stands for an unknown one")
                    .with_fix([fix])
                    .raise()
            }
            (IndexKind::component, Intrinsic::load_ubo_vec4) if self.size().bits >= 8 => {
                self.overrun(128 / i64::from(self.size().bits)).map_or(Ok(()), Diagnostic::raise)
            }
            (IndexKind::interp_mode, _)
                if intrinsic.is(Fact::Barycentrics)
                    && Indices::decode(cx.shader, &[*index]).interp_mode.is_uninterpolated() =>
            {
                cx.raise_since(24, 1, || {
                    invalid(index, "an input that is not interpolated has no barycentrics")
                })
            }
            (IndexKind::memory_modes, Intrinsic::deref_mode_is | Intrinsic::addr_mode_is)
                if index.number.map_or(self.flags(kind).iter().count() > 1, |modes| {
                    modes.count_ones() != 1
                }) =>
            {
                invalid(index, format!("`{intrinsic}` tests for exactly one mode")).raise()
            }
            (IndexKind::offset_shift, _) => self.check_offset_shift(index),
            (IndexKind::offset_shift_nv, _)
                if index.number.is_some_and(|shift| !matches!(shift, 0 | 2..=4)) =>
            {
                invalid(index, "the offset can be shifted by 0, 2, 3 or 4").raise()
            }
            _ => Ok(()),
        }
    }

    /// The fault of an access that does not end within a slot of `room` components.
    pub(super) fn overrun(&self, room: i64) -> Option<Diagnostic> {
        let (index, width) = (self.index(IndexKind::component)?, self.size().components);
        let first = index.number.filter(|first| first.saturating_add(width.into()) > room)?;
        let width = counted(width, "component");
        Some(invalid(
            index,
            format!("a slot of {room} has no room for {width} from component {first} on"),
        ))
    }

    fn check_offset_shift(&self, index: &Index) -> Verdict {
        let Some((shift, multiple)) = index.number.zip(self.number(IndexKind::align_mul)) else {
            return Ok(());
        };
        let offset = self.number(IndexKind::align_offset).unwrap_or(0);
        let alignment = if offset == 0 { multiple } else { offset & offset.wrapping_neg() };
        if alignment >> shift.clamp(0, 63) != 0 {
            return Ok(());
        }
        let message =
            format!("an offset shifted by {shift} needs more than the alignment of {alignment}");
        Diagnostic::new(ALIGNMENT, index.span, message).raise()
    }

    /// A barrier can be split into one that arrives and one that waits.
    fn check_barrier(&self) -> Verdict {
        let Some(index) = self.index(IndexKind::memory_semantics) else { return Ok(()) };
        let semantics = Flags(self.words(index));
        let has_no_scope =
            self.index(IndexKind::execution_scope).is_some_and(|scope| self.words(scope) == "NONE");
        let problem = match (semantics.has("ARRIVE"), semantics.has("WAIT")) {
            (true, _) | (_, true) if has_no_scope => {
                "a barrier that arrives or waits needs an `execution_scope`"
            }
            (true, false) if semantics.has("ACQ") => "a barrier that only arrives cannot acquire",
            (false, true) if semantics.has("REL") => "a barrier that only waits cannot release",
            _ => return Ok(()),
        };
        invalid(index, problem).raise()
    }
}

pub(super) fn alignment_problem(multiple: i64, offset: i64) -> Option<String> {
    if multiple.count_ones() != 1 {
        return Some(format!("`align_mul` must be a power of two, not {multiple}"));
    }
    (offset >= multiple)
        .then(|| format!("`align_offset` must be less than `align_mul`, which is {multiple}"))
}

#[cfg(test)]
mod tests;
