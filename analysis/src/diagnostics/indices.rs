//! The constant indices of intrinsics: write masks, alignments, types and I/O semantics.
//!
//! An index that is absent is never a fault, since releases differ in which ones they have and print.

use ir_syntax::ir::{Index, InstrId, InstrKind, Span, Src, Stage};
use ir_syntax::ops::{AluType, Components, IndexKind, Intrinsic, IntrinsicInfo};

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
    alignment; other intrinsics and casts may give 0 for none.
    ",
    wrong: "32 %1 = @load_shared (%0) (base=0, align_mul=12, align_offset=0)",
    mended: "32 %1 = @load_shared (%0) (base=0, align_mul=4, align_offset=0)";

    DECLARED_TYPE = "declared-type", Error, "`src_type` or `dest_type` disagrees with the value's bit size",
    "
    This is an error on `convert_alu_types`, and since Mesa 24.3 on a store to an output. Elsewhere, as on a load,
    Mesa lets the two differ, and this is only information.
    ",
    wrong: "16 %1 = @convert_alu_types (%0) (src_type=float32, dest_type=float32)",
    mended: "16 %1 = @convert_alu_types (%0) (src_type=float32, dest_type=float16)";

    INTRINSIC_INDEX = "intrinsic-index", Error, "An index has a value that its intrinsic cannot have",
    "
    For example: a `load_ubo` without a range, an access that runs past the end of its slot, barycentrics for a
    flat input, an atomic that its image format does not have, a parameter that the function lacks, I/O semantics
    of another stage, or an output that nothing receives. An index that we do not know passes in silence.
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

    fn words_index(&self, instr: InstrId, kind: IndexKind) -> Option<(&str, Span)> {
        let index = self.shader.intrinsic_index(instr, kind)?;
        Some((&self.shader[index.words?], index.span))
    }

    pub(super) fn type_index(&self, instr: InstrId, kind: IndexKind) -> Option<(AluType, Span)> {
        let (words, span) = self.words_index(instr, kind)?;
        Some((AluType::from_name(words)?, span))
    }

    /// Gives an index another value, wherever the dialect shows it as words or as a number.
    fn rewrite_index(&self, index: &Index, words: &str, number: i64) -> Edit {
        let text = self.slice(index.value_span);
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            return (index.value_span, number.to_string());
        }
        let start = index.value_span.start as usize;
        let word_end = self.text[start..].find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(text.len());
        let comment = self.text[start + word_end..].strip_prefix(" /*");
        let digits = comment.map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
        match digits {
            0 => (Span::new(start, start + word_end), words.into()),
            _ => (Span::new(start, start + word_end + " /*".len() + digits), format!("{words} /*{number}")),
        }
    }
}

struct Access<'a, 'shader> {
    cx: &'a Checker<'shader>,
    instr: InstrId,
    intrinsic: Intrinsic,
    /// The operand that the indices describe, if they do not describe the result.
    stored: Option<&'a Src>,
}

pub(super) fn check(cx: &Checker, instr: InstrId, intrinsic: Intrinsic, info: &IntrinsicInfo) -> Verdict {
    let InstrKind::Intrinsic(_, indices) = cx.shader[instr].kind else { return Ok(()) };
    let mut sources = cx.shader.srcs(instr).iter().zip(info.sources);
    let stored = sources.find(|(_, source)| source.components == Components::Variable).map(|(src, _)| src);
    let access = Access { cx, instr, intrinsic, stored };
    access.check_whole_bytes()?;
    // No intrinsic has this many; the bound keeps a line with thousands from being quadratic.
    for index in cx.shader[indices].iter().take(32) {
        match index.kind {
            Some(IndexKind::write_mask) => access.check_write_mask(index)?,
            Some(IndexKind::align_mul) => access.check_alignment(index)?,
            Some(IndexKind::src_type | IndexKind::dest_type) => access.check_type(index)?,
            Some(IndexKind::io_semantics) => access.check_semantics(index)?,
            Some(IndexKind::atomic_op) => access.check_image_atomic(index)?,
            Some(kind) => access.check_limit(kind, index)?,
            None => {}
        }
    }
    Ok(())
}

fn invalid(index: &Index, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(INTRINSIC_INDEX, index.span, message)
}

impl Access<'_, '_> {
    fn size(&self) -> Size {
        self.stored.map_or_else(|| self.cx.dest_size(self.instr), |src| self.cx.size(src))
    }

    fn needs_alignment(&self) -> bool {
        use Intrinsic::*;
        matches!(self.intrinsic, load_ubo | load_ssbo | load_shared | load_global | load_global_constant)
            || matches!(self.intrinsic, load_scratch | load_constant)
            || matches!(self.intrinsic, store_ssbo | store_shared | store_global | store_scratch)
    }

    fn is_output_store(&self) -> bool {
        use Intrinsic::*;
        matches!(self.intrinsic, store_output | store_per_vertex_output | store_per_view_output)
    }

    fn is_io_load(&self) -> bool {
        use Intrinsic::*;
        matches!(self.intrinsic, load_input | load_per_vertex_input | load_per_primitive_input)
            || matches!(self.intrinsic, load_interpolated_input | load_output | load_per_vertex_output)
            || matches!(self.intrinsic, load_per_view_output | load_per_primitive_output)
    }

    /// Memory has no place for a 1-bit boolean.
    fn check_whole_bytes(&self) -> Verdict {
        use Intrinsic::*;
        let (cx, intrinsic) = (self.cx, self.intrinsic);
        let is_memory = || {
            matches!(intrinsic, load_uniform | load_push_constant | load_ubo_vec4)
                || self.needs_alignment()
                || self.is_output_store()
                || self.is_io_load()
        };
        match self.stored {
            _ if self.size().bits != 1 || !is_memory() => Ok(()),
            Some(src) => {
                let fault =
                    cx.operand_fault(src, Size::bits(32), &format!("`{intrinsic}` stores whole bytes"));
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
                Diagnostic::new(WRITE_MASK, index.span, "the write mask is empty, so nothing is stored")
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
        let diagnostic = Diagnostic::new(WRITE_MASK, index.span, message).with_note(cx.defined_here(src));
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
        let start =
            start as usize + ") (".len() + numbers().take(position).map(|it| it.len() + 2).sum::<usize>();
        Some(Span::new(start, start + number.len()))
    }

    fn check_alignment(&self, index: &Index) -> Verdict {
        let offset_index = self.cx.shader.intrinsic_index(self.instr, IndexKind::align_offset);
        let Some(multiple) = index.number.filter(|&it| it != 0 || self.needs_alignment()) else {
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
        let edits = changes.filter_map(|(index, number)| Some((index?.value_span, number.to_string())));
        let fix = Fix::new(format!("Use `align_mul={sound}, align_offset={remainder}`"), edits);
        let span = offset_index.filter(|_| sound == multiple).unwrap_or(index).span;
        Diagnostic::new(ALIGNMENT, span, message).with_fix([fix]).raise()
    }

    fn check_type(&self, index: &Index) -> Verdict {
        let cx = self.cx;
        let Some(ty) = index.words.and_then(|words| AluType::from_name(&cx.shader[words])) else {
            return Ok(());
        };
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
            let subject = src.map_or("the result".into(), |src| format!("`{}`", cx.slice(src.name_span)));
            let message = format!("the type is `{ty}`, but {subject} has {}", counted(bits, "bit"));
            let right = AluType { bits, ..ty }.to_string();
            let comment = cx.slice(index.span).split_once("/*").map(|(_, rest)| rest.trim_end_matches("*/"));
            let code = comment.and_then(|code| code.parse().ok()).unwrap_or(0i64) & !i64::from(ty.bits)
                | i64::from(bits);
            let fix =
                Fix::new(format!("Change the type to `{right}`"), [cx.rewrite_index(index, &right, code)]);
            Diagnostic::new(DECLARED_TYPE, index.span, message)
                .with_note(src.and_then(|src| cx.defined_here(src)))
                .with_fix([fix])
        };
        match self.intrinsic {
            Intrinsic::convert_alu_types => build().raise(),
            _ if self.is_output_store() => cx.raise_since(24, 3, build),
            _ => {
                cx.advise(build);
                Ok(())
            }
        }
    }

    fn check_limit(&self, kind: IndexKind, index: &Index) -> Verdict {
        let (cx, intrinsic) = (self.cx, self.intrinsic);
        let words = || index.words.map_or("", |words| &cx.shader[words]);
        match (kind, intrinsic) {
            (IndexKind::range, Intrinsic::load_ubo) if index.number == Some(0) => {
                let fix = Fix::new("Say that the range is unknown", [(index.value_span, "-1".into())]);
                invalid(index, "`load_ubo` needs a range; -1 stands for an unknown one")
                    .with_fix([fix])
                    .raise()
            }
            (IndexKind::component, _) => self.check_component(index),
            (IndexKind::interp_mode, _)
                if intrinsic.name().starts_with("load_barycentric_")
                    && !intrinsic.name().starts_with("load_barycentric_coord")
                    && intrinsic != Intrinsic::load_barycentric_model
                    && matches!(
                        words(),
                        "INTERP_MODE_FLAT" | "INTERP_MODE_EXPLICIT" | "flat" | "explicit"
                    ) =>
            {
                cx.raise_since(24, 3, || {
                    invalid(index, "an input that is not interpolated has no barycentrics")
                })
            }
            (IndexKind::memory_modes, Intrinsic::deref_mode_is | Intrinsic::addr_mode_is)
                if words().contains('|') =>
            {
                invalid(index, format!("`{intrinsic}` tests for exactly one mode")).raise()
            }
            _ => Ok(()),
        }
    }

    fn check_component(&self, index: &Index) -> Verdict {
        let (cx, size) = (self.cx, self.size());
        let is_checked_io = || {
            let semantics =
                cx.words_index(self.instr, IndexKind::io_semantics).map_or("", |(words, _)| words);
            !semantics.contains("no_validate") && !semantics.contains("high_16bits")
        };
        let room = match self.intrinsic {
            Intrinsic::load_ubo_vec4 if size.bits >= 8 => 128 / i64::from(size.bits),
            _ if cx.is_at_least(25, 1)
                && (self.is_io_load() || self.is_output_store())
                && is_checked_io() =>
            {
                4
            }
            _ => return Ok(()),
        };
        let Some(first) = index.number.filter(|first| first.saturating_add(size.components.into()) > room)
        else {
            return Ok(());
        };
        let build = || {
            let width = counted(size.components, "component");
            invalid(index, format!("a slot of {room} has no room for {width} from component {first} on"))
        };
        if self.intrinsic == Intrinsic::load_ubo_vec4 {
            build().raise()
        } else {
            cx.raise_since(26, 1, build)
        }
    }

    fn check_semantics(&self, index: &Index) -> Verdict {
        let cx = self.cx;
        let Some((words, stage)) = index.words.zip(cx.shader.header.stage) else { return Ok(()) };
        let words = &cx.shader[words];
        let has = |flag: &str| words.split(' ').any(|word| word == flag);
        if !self.is_output_store()
            || words.bytes().filter(|&byte| byte == b' ').count() < 2
            || has("no_validate")
        {
            return Ok(());
        }
        let misplaced = ["dualsrc", "fbfetch"].into_iter().find(|flag| stage != Stage::Fragment && has(flag));
        if let Some(flag) = misplaced {
            return cx.raise_since(24, 3, || {
                invalid(index, format!("only a fragment shader's output can be `{flag}`"))
            });
        }
        if let Some(flag) = ["high_dvec2", "explicit_strict"].into_iter().find(|flag| has(flag)) {
            return cx.raise_since(24, 3, || invalid(index, format!("only an input can be `{flag}`")));
        }
        let is_no_sysval = has("no_sysval_output") || words.contains("VARYING_SLOT_VAR");
        let is_captured = || cx.slice(cx.shader[self.instr].span).contains("buffer=");
        if has("no_varying") && is_no_sysval && stage != Stage::TessControl && !is_captured() {
            let message = "this output reaches neither the next stage, the hardware nor transform feedback";
            return cx.raise_since(22, 2, || invalid(index, message));
        }
        Ok(())
    }

    fn check_image_atomic(&self, index: &Index) -> Verdict {
        let cx = self.cx;
        let Some((op, (format, _))) = index.words.zip(cx.words_index(self.instr, IndexKind::format)) else {
            return Ok(());
        };
        let Some((channels, kind)) = format.strip_prefix('r').and_then(|rest| rest.split_once('_')) else {
            return Ok(());
        };
        let op = &cx.shader[op];
        let is_allowed = match kind {
            "float" => op.starts_with('f') || op == "xchg",
            "uint" | "sint" => !op.starts_with('f') && matches!(channels, "32" | "64"),
            _ => false,
        };
        if !is_allowed {
            return invalid(index, format!("an image of format `{format}` has no atomic `{op}`")).raise();
        }
        let bits = channels.parse().unwrap_or(0);
        cx.expect_result(self.instr, Size::bits(bits), || format!("a texel of `{format}` has"))
    }
}

pub(super) fn alignment_problem(multiple: i64, offset: i64) -> Option<String> {
    if multiple.count_ones() != 1 {
        return Some(format!("`align_mul` must be a power of two, not {multiple}"));
    }
    (offset >= multiple).then(|| format!("`align_offset` must be less than `align_mul`, which is {multiple}"))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::check;

    #[test]
    fn the_raw_mask_counts_and_is_mended_too() {
        check(
            "
            vec3 32 ssa_1 = undefined
            intrinsic store_shared (ssa_1, ssa_0) (base=0, wrmask=xyz /*15*/, align_mul=4, align_offset=0)
            intrinsic store_deref (ssa_2, ssa_1) (15, 0) /* wrmask=xyz */ /* access=0 */
            ",
            expect![[r#"
                error[write-mask]: the write mask is `xyzw`, but `ssa_1` has 3 components
                    intrinsic store_shared (ssa_1, ssa_0) (base=0, wrmask=xyz /*15*/, align_mul=4, align_offset=0)
                                                                   ^^^^^^^^^^^^^^^^^
                  line 1: `ssa_1` is defined here
                  safe fix: Trim the write mask to `xyz`
                  - intrinsic store_shared (ssa_1, ssa_0) (base=0, wrmask=xyz /*15*/, align_mul=4, align_offset=0)
                  + intrinsic store_shared (ssa_1, ssa_0) (base=0, wrmask=xyz /*7*/, align_mul=4, align_offset=0)
                error[write-mask]: the write mask is `xyzw`, but `ssa_1` has 3 components
                    intrinsic store_deref (ssa_2, ssa_1) (15, 0) /* wrmask=xyz */ /* access=0 */
                                                                    ^^^^^^^^^^
                  line 1: `ssa_1` is defined here
                  safe fix: Trim the write mask to `xyz`
                  - intrinsic store_deref (ssa_2, ssa_1) (15, 0) /* wrmask=xyz */ /* access=0 */
                  + intrinsic store_deref (ssa_2, ssa_1) (7, 0) /* wrmask=xyz */ /* access=0 */
            "#]],
        );
    }

    #[test]
    fn a_load_may_differ_from_its_type_but_an_output_may_not() {
        check(
            "
            shader: MESA_SHADER_FRAGMENT
            source_blake3: {0x1, 0x2, 0x3, 0x4, 0x5, 0x6, 0x7, 0x8}
            prev_stage: MESA_SHADER_VERTEX
            api_subgroup_size: 64
            num_textures: 1
            16 %1 = @load_input (%0) (base=0, dest_type=float32)
            @store_output (%1, %0) (base=0, wrmask=x, src_type=float32)
            ",
            expect![[r#"
                info[declared-type]: the type is `float32`, but the result has 16 bits
                    16 %1 = @load_input (%0) (base=0, dest_type=float32)
                                                      ^^^^^^^^^^^^^^^^^
                  fix: Change the type to `float16`
                  - 16 %1 = @load_input (%0) (base=0, dest_type=float32)
                  + 16 %1 = @load_input (%0) (base=0, dest_type=float16)
                error[declared-type]: the type is `float32`, but `%1` has 16 bits
                    @store_output (%1, %0) (base=0, wrmask=x, src_type=float32)
                                                              ^^^^^^^^^^^^^^^^
                  line 6: `%1` is defined here
                  fix: Change the type to `float16`
                  - @store_output (%1, %0) (base=0, wrmask=x, src_type=float32)
                  + @store_output (%1, %0) (base=0, wrmask=x, src_type=float16)
            "#]],
        );
    }

    #[test]
    fn limits() {
        check(
            "
            shader: MESA_SHADER_FRAGMENT
            source_blake3: {0x1, 0x2, 0x3, 0x4, 0x5, 0x6, 0x7, 0x8}
            prev_stage: MESA_SHADER_VERTEX
            api_subgroup_size: 64
            num_textures: 1
            32 %1 = @load_ubo (%0, %0) (align_mul=4, align_offset=6, range=4)
            32 %2 = @image_atomic (%0, %9, %0, %0) (format=r32_uint, atomic_op=fadd)
            32x2 %3 = @load_barycentric_pixel (interp_mode=INTERP_MODE_FLAT)
            ",
            expect![[r#"
                error[alignment]: `align_offset` must be less than `align_mul`, which is 4
                    32 %1 = @load_ubo (%0, %0) (align_mul=4, align_offset=6, range=4)
                                                             ^^^^^^^^^^^^^^
                  fix: Use `align_mul=4, align_offset=2`
                  - 32 %1 = @load_ubo (%0, %0) (align_mul=4, align_offset=6, range=4)
                  + 32 %1 = @load_ubo (%0, %0) (align_mul=4, align_offset=2, range=4)
                error[intrinsic-index]: an image of format `r32_uint` has no atomic `fadd`
                    32 %2 = @image_atomic (%0, %9, %0, %0) (format=r32_uint, atomic_op=fadd)
                                                                             ^^^^^^^^^^^^^^
                error[intrinsic-index]: an input that is not interpolated has no barycentrics
                    32x2 %3 = @load_barycentric_pixel (interp_mode=INTERP_MODE_FLAT)
                                                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^
            "#]],
        );
    }
}
