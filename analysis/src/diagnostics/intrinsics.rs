//! Intrinsics against their signatures, which change from one release of Mesa to the next.

use ir_syntax::ir::{Dest, InstrId, InstrKind, Span};
use ir_syntax::ops::{BitSizes, Components, IndexKind, Intrinsic, IntrinsicInfo, Version};
use rustc_hash::FxHashMap;

use super::checker::{Checker, Fault, Scope, Verdict, counted};
use super::instruction::{DESTINATION, wrong_count};
use super::sizes::{Size, bit_sizes_text, usual_bits};
use super::{Diagnostic, Fix, derefs, indices, registers};

pub(super) fn check(cx: &Checker, scope: &Scope, instr: InstrId, intrinsic: Intrinsic) -> Verdict {
    let info = match signature(cx, instr, intrinsic) {
        Ok(info) => info,
        Err(mut fault) if may_have_changed(cx, intrinsic) => {
            fault.diagnostic.message += "; the Mesa that printed this may define it differently";
            cx.advise(|| Diagnostic { fixes: Vec::new(), ..fault.diagnostic });
            return Ok(());
        }
        Err(fault) => return Err(fault),
    };
    match intrinsic {
        Intrinsic::load_deref | Intrinsic::store_deref | Intrinsic::copy_deref => {
            derefs::check_access(cx, instr, intrinsic)?;
        }
        Intrinsic::decl_reg => registers::check_declaration(cx, scope, instr)?,
        Intrinsic::load_reg | Intrinsic::load_reg_indirect => registers::check_load(cx, instr)?,
        Intrinsic::store_reg | Intrinsic::store_reg_indirect => registers::check_store(cx, instr)?,
        Intrinsic::load_param => check_parameter(cx, scope, instr)?,
        _ => {}
    }
    indices::check(cx, instr, intrinsic, info)
}

/// Whether a mismatch is better explained by a release that the tables lack than by a mistake.
fn may_have_changed(cx: &Checker, intrinsic: Intrinsic) -> bool {
    if cx.assumed.get().is_some() || !cx.looks_printed() {
        return false;
    }
    let novelty = cx.novelty();
    let (count, ever_fits) = novelty.intrinsics.get(&intrinsic).copied().unwrap_or_default();
    // A driver changes its own intrinsics as it likes.
    !ever_fits && (intrinsic.driver().is_some() || count > 1 || novelty.seems_newer)
}

pub(super) fn census(cx: &Checker) -> FxHashMap<Intrinsic, (usize, bool)> {
    let mut census = FxHashMap::<_, (usize, bool)>::default();
    for (instr, id) in cx.shader.instrs.iter().zip(0..) {
        if let InstrKind::Intrinsic(intrinsic, _) = instr.kind {
            let (count, ever_fits) = census.entry(intrinsic).or_default();
            *count += 1;
            *ever_fits = *ever_fits || fits(cx, InstrId(id), intrinsic);
        }
    }
    census
}

pub(super) fn fits(cx: &Checker, instr: InstrId, intrinsic: Intrinsic) -> bool {
    cx.passes(|| signature(cx, instr, intrinsic).map(drop))
}

/// Any signature that the instruction fits, or else its fault against the one that it most likely
/// has.
fn signature(
    cx: &Checker,
    instr: InstrId,
    intrinsic: Intrinsic,
) -> Result<&'static IntrinsicInfo, Box<Fault>> {
    let dialect = cx.shader.dialect;
    let unlikeness = |info: &&IntrinsicInfo| {
        let oldest = info.versions.first.max(dialect.at_least.unwrap_or(Version::OLDEST));
        let is_in_era =
            info.versions.contains(oldest) && dialect.at_most.is_none_or(|newest| oldest <= newest);
        (info.sources.len() != cx.shader[instr].srcs.len(), !is_in_era)
    };
    let likeliest =
        intrinsic.signatures().iter().min_by_key(unlikeness).unwrap_or(intrinsic.info());
    let check = |info| check_signature(cx, instr, intrinsic, info);
    check(likeliest).map(|()| likeliest).or_else(|fault| {
        intrinsic.signatures().iter().find(|info| cx.passes(|| check(info))).ok_or(fault)
    })
}

fn check_signature(
    cx: &Checker,
    instr: InstrId,
    intrinsic: Intrinsic,
    info: &IntrinsicInfo,
) -> Verdict {
    let srcs = cx.shader.srcs(instr);
    if srcs.len() == info.sources.len() {
        return check_sizes(cx, instr, intrinsic, info);
    }
    let mut diagnostic = wrong_count(cx, instr, intrinsic.name(), info.sources.len(), "source");
    diagnostic.fixes.retain(|_| cx.passes(|| check_sizes(cx, instr, intrinsic, info)));
    diagnostic.raise()
}

fn check_sizes(
    cx: &Checker,
    instr: InstrId,
    intrinsic: Intrinsic,
    info: &IntrinsicInfo,
) -> Verdict {
    let srcs = cx.shader.srcs(instr);
    if info.dest.is_some() == (cx.shader[instr].dest == Dest::None) {
        return wrong_destination(cx, instr, intrinsic).raise();
    }
    let mut shared_width = 0;
    for (src, source) in srcs.iter().zip(info.sources) {
        let width = match source.components {
            // Whatever is no register is reported as that.
            _ if source.name == "register" => continue,
            Components::Fixed(width) => width,
            Components::Variable if shared_width != 0 => shared_width,
            Components::Variable => {
                shared_width = cx.size(src).components;
                continue;
            }
            Components::Any => continue,
        };
        cx.expect_operand(instr, src, Size::width(width), || {
            format!("the `{}` of `{intrinsic}` has", source.name)
        })?;
    }
    let Some(dest) = info.dest else { return Ok(()) };
    let components = match dest.components {
        Components::Fixed(width) => width,
        Components::Variable => shared_width,
        Components::Any => 0,
    };
    let bits = match dest.bit_sizes {
        BitSizes::SameAsSource(index) => {
            srcs.get(usize::from(index)).map_or(0, |src| cx.size(src).bits)
        }
        BitSizes::Mask(allowed) => {
            return expect_bit_sizes(cx, instr, intrinsic, allowed, components);
        }
    };
    cx.expect_result(instr, Size { bits, components }, || format!("here `{intrinsic}` gives"))
}

pub(super) fn expect_bit_sizes(
    cx: &Checker,
    instr: InstrId,
    intrinsic: Intrinsic,
    allowed: u8,
    width: u8,
) -> Verdict {
    let bits = cx.dest_size(instr).bits;
    if bits != 0 && bits & allowed == 0 {
        let reason = format!("`{intrinsic}` gives {}", bit_sizes_text(allowed));
        return Err(cx.result_fault(instr, Size::bits(usual_bits(allowed)), &reason));
    }
    cx.expect_result(instr, Size::width(width), || format!("`{intrinsic}` gives"))
}

fn wrong_destination(cx: &Checker, instr: InstrId, intrinsic: Intrinsic) -> Diagnostic {
    let (line, op) = (cx.shader[instr].span, cx.shader[instr].op_span);
    if cx.shader[instr].dest == Dest::None {
        return Diagnostic::new(
            DESTINATION,
            op,
            format!("`{intrinsic}` gives a result, but nothing names it"),
        );
    }
    let is_unused = cx.shader.dest_value(instr).is_none_or(|value| cx.uses(value).is_empty());
    let head = cx
        .slice(line)
        .find("= ")
        .map(|equals| Span { end: line.start + equals as u32 + 2, ..line });
    let fix = head
        .filter(|_| is_unused)
        .map(|head| Fix::new("Remove the destination", [(head, String::new())]));
    Diagnostic::new(DESTINATION, cx.dest_span(instr), format!("`{intrinsic}` gives no result"))
        .with_fix(fix)
}

fn check_parameter(cx: &Checker, scope: &Scope, instr: InstrId) -> Verdict {
    let Some(declaration) = scope.function.declaration else { return Ok(()) };
    let Some((number, span)) = cx.number_index(instr, IndexKind::param_idx) else { return Ok(()) };
    let params = &scope.function.params;
    match usize::try_from(number).ok().and_then(|number| params.get(number)) {
        Some(&(components, bits)) => {
            cx.expect_result(instr, Size { bits, components }, || "the parameter has".into())
        }
        None => {
            let message =
                format!("`{}` has {}", cx.slice(declaration), counted(params.len(), "parameter"));
            let note = (declaration, "declared here".to_string());
            Diagnostic::new(indices::INTRINSIC_INDEX, span, message).with_note([note]).raise()
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::check;

    #[test]
    fn sources_and_results() {
        check(
            "
            32x2 %0 = undefined
            32   %1 = @load_shared (%0) (base=0)
            32x2 %2 = @load_local_invocation_id
            1    %3 = @load_ssbo (%1, %1) (access=none)
            32   %4 = @load_ssbo (%1)
            ",
            expect![[r#"
                error[operand-size]: `%0` has 2 components, but the `offset` of `load_shared` has 1 component
                    32   %1 = @load_shared (%0) (base=0)
                                            ^^
                  line 1: `%0` is defined here
                  fix: Take `.x` with a `mov`
                  - 32   %1 = @load_shared (%0) (base=0)
                  + 32   %5 = mov %0.x
                  + 32   %1 = @load_shared (%5) (base=0)
                error[result-size]: `%2` has 2 components, but `load_local_invocation_id` gives 3 components
                    32x2 %2 = @load_local_invocation_id
                    ^^^^^^^
                  fix: Change the destination to `32x3`
                  - 32x2 %2 = @load_local_invocation_id
                  + 32x3 %2 = @load_local_invocation_id
                error[result-size]: `%3` has 1 bit, but `load_ssbo` gives 8, 16, 32 or 64 bits
                    1    %3 = @load_ssbo (%1, %1) (access=none)
                    ^^^^^^^
                  fix: Change the destination to `32`
                  - 1    %3 = @load_ssbo (%1, %1) (access=none)
                  + 32   %3 = @load_ssbo (%1, %1) (access=none)
                error[operand-count]: `load_ssbo` takes 2 sources, but has 1
                    32   %4 = @load_ssbo (%1)
                               ^^^^^^^^^^^^^^
            "#]],
        );
    }

    #[test]
    fn a_drivers_intrinsic_may_have_changed() {
        check(
            "
            shader: MESA_SHADER_FRAGMENT
            source_blake3: {0x1, 0x2, 0x3, 0x4, 0x5, 0x6, 0x7, 0x8}
            prev_stage: MESA_SHADER_VERTEX
            api_subgroup_size: 64
            num_textures: 1
            @export_amd (%0, %1) (target=0, novel=1)
            ",
            expect![[r#"
                info[operand-count]: `export_amd` takes 1 source, but has 2; the Mesa that printed this may define it differently
                    @export_amd (%0, %1) (target=0, novel=1)
                                     ^^
            "#]],
        );
    }

    #[test]
    fn one_that_fits_elsewhere_in_the_dump_has_not() {
        check(
            "
            shader: MESA_SHADER_FRAGMENT
            source_blake3: {0x1, 0x2, 0x3, 0x4, 0x5, 0x6, 0x7, 0x8}
            prev_stage: MESA_SHADER_VERTEX
            api_subgroup_size: 64
            num_textures: 1
            @export_amd (%0) (target=0)
            @export_amd (%0, %1) (target=0)
            ",
            expect![[r#"
                error[operand-count]: `export_amd` takes 1 source, but has 2
                    @export_amd (%0, %1) (target=0)
                                     ^^
                  fix: Remove `%1`
                  - @export_amd (%0, %1) (target=0)
                  + @export_amd (%0) (target=0)
            "#]],
        );
    }
}
