//! Checks each instruction by its kind, and decides whom to blame when sizes disagree.
//!
//! The checks change nothing, so they can be run again with another size assumed for one value.
//! That shows whether a correction would satisfy the value's uses.

use ir_syntax::ir::{Dest, InstrId, InstrKind, Run, Span, Src, ValueId};
use ir_syntax::ops::BaseType;
use rustc_hash::FxHashSet;

use super::checker::{Checker, Fault, Scope, Verdict, counted};
use super::code::rules;
use super::sizes::{self, BIT_SIZES, OPERAND_SIZE, RESULT_SIZE, Size, WIDTHS};
use super::{
    Diagnostic, Fix, alu, alu_limits, calls, derefs, flow, intrinsics, modifiers, phis, registers,
    textures,
};

rules! {
    OPERAND_COUNT = "operand-count", Error, "An instruction has too many or too few operands",
    "
    Each opcode, intrinsic and function takes a fixed number of operands, and a constant has one number for each
    component.

    Mesa changes the signatures of intrinsics now and then. Any signature that a release since 20.3 has had is
    accepted. In a full dump where an intrinsic never matches one, the mismatch is only information if the
    intrinsic belongs to one driver, occurs several times, or stands among other things that are new to us.
    ",
    wrong: "32 %3 = ffma %1, %2",
    mended: "32 %3 = ffma %1, %2, %0";

    DESTINATION = "destination", Error, "An intrinsic has a destination but no result, or the reverse",
    "A store or a barrier defines no value. A load always does, even if nothing uses it.",
    wrong: "32 %2 = @store_shared (%0, %1) (base=0, wrmask=x)",
    mended: "@store_shared (%0, %1) (base=0, wrmask=x)";

    CONSTANT = "constant", Error, "A constant does not fit its bit size",
    "The bits of a constant above its size must be zero.",
    wrong: "8 %0 = load_const (0x100)",
    mended: "16 %0 = load_const (0x0100)";
}

/// Trying a size on more uses than this would tell nothing new.
const MAX_PROBES: usize = 32;

pub(super) fn check_all(cx: &mut Checker, scope: &Scope) {
    let mut examined = FxHashSet::default();
    let mut postponed = Vec::new();
    for instr in scope.function.instr_ids() {
        modifiers::check(cx, instr);
        let Err(fault) = check(cx, scope, instr) else { continue };
        // A phi's source may be defined further down, and be found faulty there.
        if cx.shader[instr].kind == InstrKind::Phi && fault.result.is_none() {
            postponed.push(instr);
        } else {
            settle(cx, scope, instr, *fault, &mut examined);
        }
    }
    for phi in postponed {
        if let Err(fault) = check(cx, scope, phi) {
            settle(cx, scope, phi, *fault, &mut examined);
        }
    }
}

pub(super) fn check(cx: &Checker, scope: &Scope, instr: InstrId) -> Verdict {
    if !cx.misnamed.is_empty() && cx.misnamed.contains(&instr) {
        return Ok(());
    }
    if !cx.shader.registers.is_empty() {
        registers::check_operands(cx, scope, instr)?;
    }
    match &cx.shader[instr].kind {
        InstrKind::Alu(alu) => {
            alu::check(cx, instr, alu.op)?;
            alu_limits::check(cx, instr, alu)?;
        }
        InstrKind::Const(bits) => check_constant(cx, instr, *bits)?,
        InstrKind::Intrinsic(intrinsic, _) => intrinsics::check(cx, scope, instr, *intrinsic)?,
        InstrKind::Tex(tex) => textures::check(cx, instr, tex)?,
        InstrKind::Deref(deref) => derefs::check(cx, scope, instr, deref)?,
        InstrKind::Phi => phis::check_sources(cx, instr)?,
        InstrKind::If | InstrKind::Jump(_) => flow::check_condition(cx, instr)?,
        InstrKind::Call(callee) => calls::check(cx, instr, *callee)?,
        InstrKind::Broken => return Ok(()),
        _ => {}
    }
    sizes::check_definition(cx, instr)
}

fn check_constant(cx: &Checker, instr: InstrId, numbers: Run<u64>) -> Verdict {
    let count = u8::try_from(numbers.len()).unwrap_or(u8::MAX);
    cx.expect_result(instr, Size::width(count), || "the constant has".into())?;
    let size = cx.dest_size(instr);
    let needed = cx.shader[numbers]
        .iter()
        .map(|number| 64 - number.leading_zeros() as u8)
        .max()
        .unwrap_or(0);
    if size.bits == 0 || needed <= size.bits {
        return Ok(());
    }
    let span = Span { start: cx.shader[instr].op_span.start, ..cx.shader[instr].span };
    let message = format!("this constant needs {needed} bits, but its value has {}", size.bits);
    let bits = BIT_SIZES.into_iter().filter(|&bits| bits >= needed).min().unwrap_or(64);
    Err(Box::new(Fault {
        diagnostic: Diagnostic::new(CONSTANT, span, message),
        result: Some(Size { bits, ..size }),
    }))
}

pub(super) fn wrong_count(
    cx: &Checker,
    instr: InstrId,
    name: &str,
    wanted: usize,
    noun: &str,
) -> Diagnostic {
    wrong_count_of(cx, instr, cx.shader.srcs(instr), name, wanted, noun)
}

/// For an instruction of which only `srcs` are counted.
pub(super) fn wrong_count_of(
    cx: &Checker,
    instr: InstrId,
    srcs: &[Src],
    name: &str,
    wanted: usize,
    noun: &str,
) -> Diagnostic {
    let message = format!("`{name}` takes {}, but has {}", counted(wanted, noun), srcs.len());
    let Some((first, last)) = srcs.get(wanted).zip(srcs.last()) else {
        let span = Span { start: cx.shader[instr].op_span.start, ..cx.shader[instr].span };
        return Diagnostic::new(OPERAND_COUNT, span, message);
    };
    let surplus = first.span.cover(last.span);
    let fix = Fix::new(format!("Remove `{}`", cx.slice(surplus)), [cx.delete_item(surplus)]);
    Diagnostic::new(OPERAND_COUNT, surplus, message).with_fix([fix])
}

/// Reports a fault, on the definition of an operand if that is where the cause lies.
fn settle(
    cx: &mut Checker,
    scope: &Scope,
    instr: InstrId,
    fault: Fault,
    examined: &mut FxHashSet<ValueId>,
) {
    cx.faulted.insert(instr);
    if [RESULT_SIZE, OPERAND_SIZE, alu::SWIZZLE].contains(&fault.diagnostic.code) {
        for value in cx.shader.srcs(instr).iter().filter_map(|src| src.value()) {
            if let Some(diagnostic) =
                examined.insert(value).then(|| blame(cx, scope, value, instr)).flatten()
            {
                cx.report(diagnostic);
                cx.doubted.insert(value);
                return;
            }
        }
    }
    let Fault { mut diagnostic, result } = fault;
    if let Some(value) = cx.shader.dest_value(instr) {
        if let Some(size) = result {
            mend_result(cx, scope, &mut diagnostic, instr, value, size);
            cx.doubted.insert(value);
        } else if derefs::RULES.contains(&diagnostic.code) || diagnostic.code == DESTINATION {
            cx.doubted.insert(value);
        }
    }
    cx.report(diagnostic);
}

/// Whether `instr` passes its checks when `value` has `size`.
pub(super) fn accepts(
    cx: &Checker,
    scope: &Scope,
    instr: InstrId,
    value: ValueId,
    size: Size,
) -> bool {
    cx.assumed.set(Some((value, size)));
    // A phi can have any number of sources, and checking it once for each would be quadratic.
    let passes = cx.shader[instr].srcs.len() > MAX_PROBES || cx.passes(|| check(cx, scope, instr));
    cx.assumed.set(None);
    passes
}

fn users(cx: &Checker, value: ValueId) -> Vec<InstrId> {
    let by_instr = cx.uses(value).chunk_by(|a, b| a.instr == b.instr).map(|uses| uses[0].instr);
    by_instr.take(MAX_PROBES).collect()
}

/// Faults a definition that could have any size, if several uses reject it and one other size suits
/// them all.
fn blame(cx: &Checker, scope: &Scope, value: ValueId, faulty: InstrId) -> Option<Diagnostic> {
    let def = cx.shader[value].def.filter(|_| !cx.is_doubted(value))?;
    let (found, users) = (cx.declared_size(value), users(cx, value));
    let unhappy: Vec<_> =
        users.iter().copied().filter(|&user| !accepts(cx, scope, user, value, found)).collect();
    if unhappy.len() < 2 || !unhappy.contains(&faulty) {
        return None;
    }
    let wanted = agreeable_size(cx, scope, def, value, found)?;
    let fault = cx.result_fault(def, wanted, &format!("its uses need {}", wanted.unlike(found)));
    let notes = unhappy.iter().map(|&user| (cx.shader[user].span, "used here".into()));
    Some(fault.diagnostic.with_note(notes).with_fix([retype(cx, value, wanted)]))
}

/// A size that suits a value's definition and its uses, and differs from `near` in at most one
/// respect.
fn agreeable_size(
    cx: &Checker,
    scope: &Scope,
    def: InstrId,
    value: ValueId,
    near: Size,
) -> Option<Size> {
    let users = users(cx, value);
    let other_bits = BIT_SIZES.map(|bits| Size { bits, ..near });
    let other_widths = WIDTHS.map(|components| Size { components, ..near });
    let mut candidates = [near].into_iter().chain(other_bits).chain(other_widths);
    candidates.find(|&size| {
        [def].iter().chain(&users).all(|&instr| accepts(cx, scope, instr, value, size))
    })
}

fn retype(cx: &Checker, value: ValueId, size: Size) -> Fix {
    Fix::new(
        format!("Change the destination to `{}`", cx.type_text(size)),
        [cx.retype(value, size)],
    )
}

/// Adds the fixes for a wrong result that leave its uses valid, and drops those that do not.
fn mend_result(
    cx: &Checker,
    scope: &Scope,
    diagnostic: &mut Diagnostic,
    instr: InstrId,
    value: ValueId,
    size: Size,
) {
    let size = agreeable_size(cx, scope, instr, value, size).unwrap_or(size);
    let (written, users) = (cx.declared_size(value), users(cx, value));
    let votes: Vec<_> = users
        .iter()
        .map(|&user| {
            (accepts(cx, scope, user, value, written), accepts(cx, scope, user, value, size))
        })
        .collect();
    let (wants_written, wants_corrected) =
        (votes.contains(&(true, false)), votes.contains(&(false, true)));
    let is_mended = size.is_valid() && accepts(cx, scope, instr, value, size);
    if wants_corrected {
        diagnostic.fixes.clear();
    }
    if wants_written && !wants_corrected {
        diagnostic.fixes.extend(convert_result(cx, instr, value, size).filter(|_| is_mended));
    } else if is_mended {
        let is_confirmed = wants_corrected && votes.iter().all(|&(_, corrected)| corrected);
        diagnostic.fixes.insert(0, retype(cx, value, size).safe_if(is_confirmed));
    }
}

/// Lets the instruction define a new value of its true size, and converts that to what the uses
/// read.
fn convert_result(cx: &Checker, instr: InstrId, value: ValueId, size: Size) -> Option<Fix> {
    if matches!(cx.shader[instr].kind, InstrKind::Deref(_)) || cx.shader[instr].dest == Dest::None {
        return None;
    }
    let name = cx.fresh_name();
    let base = cx.result_type(instr).unwrap_or(BaseType::Uint);
    let (computation, title) = cx.resized(&name, size, cx.declared_size(value), base)?;
    let line = format!("{} = {computation}", cx.slice(cx.head_span(instr, value)));
    let edits = [cx.redefine(instr, value, size, &name), cx.after_definition(value)?.insert(&line)];
    Some(Fix::new(format!("{title} afterwards"), edits))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::check;

    #[test]
    fn a_load_that_all_its_uses_reject_is_the_cause() {
        check(
            "
            16    %1 = @load_shared (%0) (base=0)
            32    %2 = fneg %1
            32    %3 = fadd %1, %2
            ",
            expect![[r#"
                error[result-size]: `%1` has 16 bits, but its uses need 32 bits
                    16    %1 = @load_shared (%0) (base=0)
                    ^^^^^^^^
                  line 2: used here
                  line 3: used here
                  fix: Change the destination to `32`
                  - 16    %1 = @load_shared (%0) (base=0)
                  + 32    %1 = @load_shared (%0) (base=0)
            "#]],
        );
    }

    #[test]
    fn constants() {
        check(
            "
            32x2 %0 = load_const (0x00000001, 0x00000002, 0x00000003)
            1    %1 = load_const (true)
            ",
            expect![[r#"
                error[result-size]: `%0` has 2 components, but the constant has 3 components
                    32x2 %0 = load_const (0x00000001, 0x00000002, 0x00000003)
                    ^^^^^^^
                  fix: Change the destination to `32x3`
                  - 32x2 %0 = load_const (0x00000001, 0x00000002, 0x00000003)
                  + 32x3 %0 = load_const (0x00000001, 0x00000002, 0x00000003)
            "#]],
        );
    }

    #[test]
    fn calls_match_the_declaration() {
        check(
            "
            decl_function scale (2 params)
            decl_function main (0 params)
            impl main {
                block b0:
                32 %0 = undefined
                call scale %0
                block b1:
            }
            ",
            expect![[r#"
                error[operand-count]: `scale` takes 2 arguments, but has 1
                        call scale %0
                        ^^^^^^^^^^^^^
                  line 1: `scale` is declared here
            "#]],
        );
    }
}
