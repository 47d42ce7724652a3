//! Registers: the `r1` operands of old dumps, and the intrinsics that replaced them.

use ir_syntax::ir::{Dest, InstrId, InstrKind, RegisterDest, RegisterRef, Span, Src};
use ir_syntax::ops::{IndexKind, Intrinsic};

use super::checker::{Checker, Scope, Verdict, counted};
use super::code::rules;
use super::edit::{letters, mask_letters};
use super::indices::WRITE_MASK;
use super::sizes::Size;
use super::{Diagnostic, Fix};

rules! {
    REGISTER = "register", Error, "A register is not declared, or is indexed wrongly",
    "
    A function declares each of its registers: up to Mesa 23.2 with a `decl_reg` line, and since then with
    `@decl_reg` in its first block, whose result `@load_reg` and `@store_reg` take. Only an array can be indexed,
    and a constant index must be within it.
    ",
    wrong: "
        decl_reg vec1 32 r0[4]
        r0[4] = mov ssa_1
    ",
    mended: "
        decl_reg vec1 32 r0[4]
        r0[3] = mov ssa_1
    ";
}

pub(super) fn check_operands(cx: &Checker, scope: &Scope, instr: InstrId) -> Verdict {
    if cx.shader[instr].kind == InstrKind::Broken {
        return Ok(());
    }
    cx.registers(instr)
        .try_for_each(|(register, span)| check_reference(cx, scope, instr, register, span))?;
    match &cx.shader[instr].dest {
        Dest::Register(dest) => check_write_mask(cx, instr, dest),
        _ => Ok(()),
    }
}

fn check_reference(
    cx: &Checker,
    scope: &Scope,
    instr: InstrId,
    reference: RegisterRef,
    span: Span,
) -> Verdict {
    let register = &cx.shader[reference.id];
    let (name, length) = (cx.slice(register.span), register.array_length);
    let problem = if !register.declared {
        let is_first_use = span.start == register.span.start;
        let is_known_missing =
            is_first_use && scope.function.is_whole && cx.shader.errors.is_empty();
        is_known_missing.then(|| format!("`{name}` is not declared in this function"))
    } else if length == 0 {
        (reference.indirect.is_some() || reference.base_offset != 0)
            .then(|| format!("`{name}` is not an array"))
    } else {
        let offset = reference.base_offset;
        (offset >= length).then(|| {
            format!(
                "`{name}` has {}, so there is no [{offset}]",
                counted(length as usize, "element")
            )
        })
    };
    if let Some(message) = problem {
        let note = register.declared.then(|| (register.span, format!("`{name}` is declared here")));
        return Diagnostic::new(REGISTER, span, message).with_note(note).raise();
    }
    let Some(index) = cx.index_of(reference) else { return Ok(()) };
    cx.expect_operand(instr, index, Size { bits: 32, components: 1 }, || {
        "a register's index has".into()
    })
}

fn check_write_mask(cx: &Checker, instr: InstrId, dest: &RegisterDest) -> Verdict {
    let register = &cx.shader[dest.register.id];
    let width = register.components;
    let Some((mask, span)) =
        dest.write_mask.filter(|(mask, _)| (1..16).contains(&width) && mask >> width != 0)
    else {
        return Ok(());
    };
    let name = cx.slice(register.span);
    let surplus = mask_letters(mask >> width << width, width);
    let message = format!(
        "`{name}` has {}, so there is no `.{surplus}` to write",
        counted(width, "component")
    );
    Diagnostic::new(WRITE_MASK, span, message)
        .with_note([(register.span, format!("`{name}` is declared here"))])
        .with_fix(trim(cx, instr, mask & ((1 << width) - 1), span))
        .raise()
}

/// An operand has a letter for each component that is written, so it loses its last ones with the
/// mask.
fn trim(cx: &Checker, instr: InstrId, mask: u16, span: Span) -> Option<Fix> {
    let InstrKind::Alu(alu) = cx.shader[instr].kind else { return None };
    let kept =
        Some(mask_letters(mask, cx.dest_size(instr).components)).filter(|kept| !kept.is_empty())?;
    let dot = if cx.slice(span).starts_with('.') { "." } else { "" };
    let mut edits = vec![(span, format!("{dot}{kept}"))];
    for (src, _) in
        cx.shader.srcs(instr).iter().zip(alu.op.info().inputs).filter(|(_, input)| input.size == 0)
    {
        let components = (0..kept.len()).map(|channel| src.swizzle.get(channel));
        edits.push((
            cx.swizzle_span(src)?,
            format!(".{}", letters(components, cx.size(src).components)),
        ));
    }
    Some(Fix::new(format!("Trim the write mask to `{kept}`"), edits))
}

pub(super) fn check_declaration(cx: &Checker, scope: &Scope, instr: InstrId) -> Verdict {
    let first = scope.function.block_ids().next().filter(|&first| first != cx.shader[instr].block);
    let Some(first) = first.filter(|_| scope.knows_dominance) else { return Ok(()) };
    let fix = cx.block_start(first).map(|place| {
        let (edits, is_lossless) = cx.move_line(instr, &place);
        Fix::new("Move it to the first block", edits).safe_if(is_lossless)
    });
    let message = "`decl_reg` must be in the first block of its function";
    Diagnostic::new(REGISTER, cx.shader[instr].op_span, message).with_fix(fix).raise()
}

pub(super) fn check_load(cx: &Checker, instr: InstrId) -> Verdict {
    let [handle, ..] = cx.shader.srcs(instr) else { return Ok(()) };
    check_handle(cx, handle)?;
    cx.expect_result(instr, size_behind(cx, handle), || "the register has".into())
}

pub(super) fn check_store(cx: &Checker, instr: InstrId) -> Verdict {
    let [value, handle, ..] = cx.shader.srcs(instr) else { return Ok(()) };
    check_handle(cx, handle)?;
    cx.expect_operand(instr, value, size_behind(cx, handle), || "the register has".into())
}

fn check_handle(cx: &Checker, handle: &Src) -> Verdict {
    match cx.definition(handle).map(|def| &cx.shader[def].kind) {
        None | Some(InstrKind::Intrinsic(Intrinsic::decl_reg, _)) => Ok(()),
        Some(_) => {
            let message = format!(
                "`{}` is not a register; those come from `decl_reg`",
                cx.slice(handle.name_span)
            );
            Diagnostic::new(REGISTER, handle.name_span, message)
                .with_note(cx.defined_here(handle))
                .raise()
        }
    }
}

fn size_behind(cx: &Checker, handle: &Src) -> Size {
    let index = |kind| u8::try_from(cx.number_index(cx.definition(handle)?, kind)?.0).ok();
    Size {
        bits: index(IndexKind::bit_size).unwrap_or(0),
        components: index(IndexKind::num_components).unwrap_or(0),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::check;

    #[test]
    fn a_mask_is_trimmed_with_the_swizzles() {
        check(
            "
            decl_reg vec2 32 r3
            r3.xyw = fadd ssa_7.xyw, -ssa_8.zzx
            ",
            expect![[r#"
                error[write-mask]: `r3` has 2 components, so there is no `.w` to write
                    r3.xyw = fadd ssa_7.xyw, -ssa_8.zzx
                       ^^^
                  line 1: `r3` is declared here
                  fix: Trim the write mask to `xy`
                  - r3.xyw = fadd ssa_7.xyw, -ssa_8.zzx
                  + r3.xy = fadd ssa_7.xy, -ssa_8.zz
            "#]],
        );
    }

    #[test]
    fn an_undeclared_register_is_reported_once() {
        check(
            "
            impl main {
                block block_0:
                vec1 32 ssa_0 = undefined
                r1 = mov ssa_0
                r1 = fneg r1
                block block_1:
            }
            ",
            expect![[r#"
                error[register]: `r1` is not declared in this function
                        r1 = mov ssa_0
                        ^^
            "#]],
        );
    }

    #[test]
    fn handles() {
        check(
            "
            32   %0 = @decl_reg () (num_components=2, num_array_elems=0, bit_size=32, divergent=1)
            32   %1 = @load_reg (%0) (base=0)
            32   %2 = fneg %5
            @store_reg (%1, %2) (base=0, wrmask=x)
            ",
            expect![[r#"
                error[result-size]: `%1` has 1 component, but the register has 2 components
                    32   %1 = @load_reg (%0) (base=0)
                    ^^^^^^^
                  fix: Change the destination to `32x2`
                  - 32   %1 = @load_reg (%0) (base=0)
                  + 32x2 %1 = @load_reg (%0) (base=0)
                error[register]: `%2` is not a register; those come from `decl_reg`
                    @store_reg (%1, %2) (base=0, wrmask=x)
                                    ^^
                  line 3: `%2` is defined here
            "#]],
        );
    }
}
