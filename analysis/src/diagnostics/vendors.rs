//! The rules that Mesa has for intrinsics of single drivers.

use ir_syntax::decode::{self, Flags, Indices};
use ir_syntax::ir::{Shape, Src};
use ir_syntax::ops::{AluType, IndexKind};

use super::Diagnostic;
use super::checker::{Verdict, counted};
use super::derefs::{DEREF_TYPE, expect_deref};
use super::indices::{Access, DECLARED_TYPE, WRITE_MASK, invalid};
use super::sizes::{Size, agree};

impl Access<'_, '_> {
    /// AMD's buffer accesses may convert through the descriptor's format.
    pub(super) fn check_formatted_buffer(&self) -> Verdict {
        let (cx, size) = (self.cx, self.size());
        if !Indices::of(cx.shader, self.instr).access.has(decode::Access::USES_FORMAT) {
            return Ok(());
        }
        if let Some(index) = self.index(IndexKind::dest_type)
            && AluType::from_name(self.words(index))
                .is_none_or(|ty| ty.bits == 0 || !agree(ty.bits, size.bits))
        {
            let message = "a load through a format needs a type with the bit size of its result";
            return Diagnostic::new(DECLARED_TYPE, index.span, message).raise();
        }
        match self.index(IndexKind::write_mask).filter(|_| (1..=16).contains(&size.components)) {
            Some(index) if index.number.is_some_and(|mask| mask != (1 << size.components) - 1) => {
                let message = format!(
                    "a store through a format writes its whole value of {}",
                    counted(size.components, "component")
                );
                cx.raise_since(23, 0, || Diagnostic::new(WRITE_MASK, index.span, message))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_transposing(&self) -> Verdict {
        let (cx, intrinsic) = (self.cx, self.intrinsic);
        if let Some(index) = self.index(IndexKind::access)
            && let Some(flag) = Flags(self.words(index))
                .iter()
                .find(|&flag| matches!(flag, "atomic" | "skip-helpers" | "smem-amd"))
        {
            return invalid(index, format!("`{intrinsic}` cannot be `{flag}`")).raise();
        }
        if !matches!(self.size().components, 0 | 4 | 8) {
            return Err(cx.result_fault(
                self.instr,
                Size::width(8),
                &format!("`{intrinsic}` gives 4 or 8"),
            ));
        }
        if let Some(deref) = self.source(&["deref"]) {
            self.check_transposed_type(deref)?;
        }
        self.expect_bits("deref", 64)?;
        self.expect_bits("address", 64)?;
        self.expect_bits("offset", 32)
    }

    fn check_transposed_type(&self, deref: &Src) -> Verdict {
        let cx = self.cx;
        expect_deref(cx, deref)?;
        let Some(ty) = cx.type_behind(deref) else { return Ok(()) };
        let name = &cx.shader[ty.name];
        match ty.shape {
            Shape::Numeric { scalar, rows: 1, columns: 1 } => {
                cx.expect_result(self.instr, Size::bits(scalar.bits), || format!("a `{name}` has"))
            }
            Shape::Opaque if !cx.is_struct(ty) => Ok(()),
            _ => {
                let message = format!("`{}` takes a scalar, not a `{name}`", self.intrinsic);
                Diagnostic::new(DEREF_TYPE, deref.name_span, message)
                    .with_note(cx.defined_here(deref))
                    .raise()
            }
        }
    }

    fn expect_bits(&self, role: &str, bits: u8) -> Verdict {
        let cx = self.cx;
        match self.source(&[role]) {
            Some(src) if !agree(cx.size(src).bits, bits) => {
                let reason =
                    format!("the `{role}` of `{}` has {}", self.intrinsic, counted(bits, "bit"));
                cx.operand_fault(src, Size::bits(bits), &reason).raise()
            }
            _ => Ok(()),
        }
    }

    /// NVIDIA's accesses add a `base` of `bits` bits to an offset for each lane, and some to a
    /// uniform one too.
    pub(super) fn check_based_address(&self, bits: u8) -> Verdict {
        let cx = self.cx;
        let offset = self.source(&["offset", "address", "vertex"]);
        let uniform = self.source(&["uniform_offset", "uniform_address"]);
        self.expect_bits("predicate", 1)?;
        if let Some((offset, uniform)) = offset.zip(uniform)
            && (1..cx.size(offset).bits).contains(&cx.size(uniform).bits)
        {
            let reason = format!("the offset that it is added to has {}", cx.size(offset).bits);
            return cx.operand_fault(uniform, Size::bits(cx.size(offset).bits), &reason).raise();
        }
        let Some((index, base)) = self.index(IndexKind::base).and_then(|it| Some((it, it.number?)))
        else {
            return Ok(());
        };
        let is_zero = |src: &Src| {
            cx.definition(src)?;
            Some(cx.shader.constant(src.value()?).is_some_and(|it| it == [0]))
        };
        let zeros = [offset, uniform].map(|src| src.map_or(Some(true), is_zero));
        // The field of 23 bits had 24 before it had a uniform offset beside it.
        let bits = if bits == 23 && uniform.is_none() { 24 } else { bits };
        let (half, whole) = (1i64 << (bits - 1), 1i64 << bits);
        // Alone, the base is the whole address and has no sign.
        let range = match zeros {
            _ if zeros.contains(&Some(false)) => -half..half - 1,
            [Some(true), Some(true)] => 0..whole - 1,
            _ => -half..whole - 1,
        };
        if range.contains(&base) {
            return Ok(());
        }
        cx.raise_if_recent(|| {
            invalid(index, format!("here `base` must be from {} to {}", range.start, range.end - 1))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::probes::expect_rows;

    #[test]
    fn formatted_buffers() {
        expect_rows(
            "COMPUTE",
            &[
                (
                    "@store_buffer_amd (%3, %4, %0, %0, %0) (wrmask=xz, access=uses-format-amd)",
                    "whole value",
                ),
                ("@store_buffer_amd (%3, %4, %0, %0, %0) (wrmask=xyz, access=uses-format-amd)", ""),
                ("@store_buffer_amd (%3, %4, %0, %0, %0) (wrmask=xz, access=none)", ""),
                (
                    "16 %9 = @load_buffer_amd (%4, %0, %0, %0) (access=uses-format-amd, dest_type=float32)",
                    "needs a type",
                ),
                (
                    "16 %9 = @load_buffer_amd (%4, %0, %0, %0) (access=uses-format-amd, dest_type=invalid)",
                    "needs a type",
                ),
                (
                    "16 %9 = @load_buffer_amd (%4, %0, %0, %0) (access=uses-format-amd, dest_type=float16)",
                    "",
                ),
                ("16 %9 = @load_buffer_amd (%4, %0, %0, %0) (access=none, dest_type=invalid)", ""),
            ],
        );
    }

    #[test]
    fn transposing_loads() {
        expect_rows(
            "COMPUTE",
            &[
                ("16x8 %9 = @load_global_tr_amd (%6, %1) (access=none)", ""),
                ("16x8 %9 = @load_global_tr_amd (%6, %6) (access=none)", "has 32 bits"),
                ("16x8 %9 = @load_global_transpose_amd (%1) (access=none)", "has 64 bits"),
                ("16x2 %9 = @load_global_transpose_amd (%6) (access=none)", "4 or 8"),
                (
                    "16x4 %9 = @load_global_transpose_amd (%6) (access=readonly|smem-amd)",
                    "`smem-amd`",
                ),
                ("16x4 %9 = @load_deref_transpose_amd (%6) (access=none)", "not a deref"),
            ],
        );
        for (ty, words) in
            [("float16_t", ""), ("uint8_t", "has 8 bits"), ("f16vec2", "takes a scalar")]
        {
            let lines = format!(
                "64 %8 = deref_cast ({ty} *)%6 (global {ty}); 16x8 %9 = @load_deref_transpose_amd (%8)"
            );
            expect_rows("COMPUTE", &[(&lines, words)]);
        }
    }

    #[test]
    fn nvidia_addresses() {
        expect_rows(
            "COMPUTE",
            &[
                ("32 %9 = @ldc_nv (%1, %0) (base=65534)", ""),
                ("32 %9 = @ldc_nv (%1, %0) (base=-4)", "from 0 to 65534"),
                ("32 %9 = @ldc_nv (%1, %1) (base=-4)", ""),
                ("32 %9 = @ldc_nv (%1, %1) (base=32768)", "from -32768 to 32766"),
                ("32 %9 = @vild_nv (%1) (base=200)", "from -128 to 126"),
                ("32 %9 = @load_shared_nv (%0, %1) (base=8388608)", "to 8388606"),
                ("32 %9 = @load_shared_nv (%1, %0) (base=0, offset_shift_nv=1)", "0, 2, 3 or 4"),
                ("32 %9 = @load_global_nv (%1, %6, %5) (base=0)", ""),
                ("32 %9 = @load_global_nv (%6, %1, %5) (base=0)", "added to has 64"),
                ("32 %9 = @load_global_nv (%6, %6, %1) (base=0)", "`predicate`"),
                (
                    "32x2 %9 = @load_barycentric_at_offset_nv (%1) (interp_mode=INTERP_MODE_EXPLICIT)",
                    "",
                ),
            ],
        );
    }
}
