//! What Mesa's validator and its drivers say of an instruction, in plain words and merged with our
//! diagnostics.

use std::collections::BTreeMap;

use ir_syntax::ir::{InstrId, InstrKind, MesaError, Span};

use super::alu::SWIZZLE;
use super::checker::Checker;
use super::code::rules;
use super::derefs::{DEREF_MODE, DEREF_OPERAND, DEREF_TYPE};
use super::flow::JUMP;
use super::indices::{ALIGNMENT, DECLARED_TYPE, INTRINSIC_INDEX, WRITE_MASK};
use super::order::DOMINANCE;
use super::phis::{PHI_POSITION, PHI_PREDECESSOR};
use super::registers::REGISTER;
use super::sizes::{INVALID_SIZE, OPERAND_SIZE, RESULT_SIZE};
use super::textures::{TEXTURE_RESULT, TEXTURE_SOURCE};
use super::values::REDEFINED_VALUE;
use super::{Code, Diagnostic, Severity, modifiers::SATURATE, variables::UNDEFINED_VARIABLE};

rules! {
    MESA_ERROR = "mesa-error", Error, "Mesa's own validator rejected this",
    "
    A debug build of Mesa prints a failed assertion below the instruction at fault. Where one of our rules finds
    the same cause, Mesa's line becomes a note on that diagnostic, and its fixes remove the line too. What remains
    is reported here: faults that the text does not show, such as a corrupt use list, and faults in a fragment that
    lacks the definitions.
    ",
    wrong: "
        32 %2 = fadd %0.w, %1
        error: src->swizzle[i] < num_components (../src/compiler/nir/nir_validate.c:216)
    ",
    mended: "32 %2 = fadd %0.y, %1";

    DRIVER_LACKS = "driver-lacks", Info, "A driver has no code for a valid instruction",
    "
    A message such as `Unimplemented NIR instr bit size` or `Unknown intrinsic` quotes an instruction that reached
    the driver's backend. Nothing is wrong with the NIR: the backend lacks the operation, perhaps only at this bit
    size, or a pass that should have lowered it did not run.
    ",
    wrong: "Unimplemented NIR instr bit size: div 64 %2 = fsin %1",
    mended: "div 32 %2 = fsin %1";
}

/// A piece of an assertion, what the assertion means, and our rule for it. The first match counts.
const MEANINGS: &[(&str, &str, Option<Code>)] = &[
    ("saturate", "`.sat` stands on an operation that does not give a float", Some(SATURATE)),
    ("swizzle[", "a swizzle reads a component that the value does not have", Some(SWIZZLE)),
    ("write_mask", "the write mask has components that the value does not", Some(WRITE_MASK)),
    ("nir_block_dominates", "an operand is not defined on every path to here", Some(DOMINANCE)),
    (
        "!BITSET_TEST(state->ssa_defs_found",
        "the number of this value is already taken",
        Some(REDEFINED_VALUE),
    ),
    ("BITSET_TEST(state->ssa_defs_found", "an operand is used before it is defined", None),
    ("nir_instr_prev(instr)", "a phi stands below other instructions", Some(PHI_POSITION)),
    (
        "Phi does not have a source",
        "a phi has no source for one of the predecessors",
        Some(PHI_PREDECESSOR),
    ),
    (
        "exec_list_length(&instr->srcs)",
        "a phi does not have one source for each predecessor",
        Some(PHI_PREDECESSOR),
    ),
    ("nir_block_last_instr", "a jump is not the last instruction of its block", Some(JUMP)),
    ("state->loop != NULL", "a jump needs a loop around it", Some(JUMP)),
    ("successors[", "the recorded successors of a block disagree with the control flow", None),
    ("predecessors", "the recorded predecessors of a block disagree with the control flow", None),
    (
        "src_type_seen",
        "a texture instruction has the same kind of source twice",
        Some(TEXTURE_SOURCE),
    ),
    (
        "nir_tex_instr_dest_size",
        "a texture result has the wrong number of components",
        Some(RESULT_SIZE),
    ),
    (
        "bit_size ? bit_size : 32",
        "a texture result's type and bit size differ",
        Some(TEXTURE_RESULT),
    ),
    (
        "instr->dest_type",
        "a texture result's type does not suit the operation or the texture",
        Some(TEXTURE_RESULT),
    ),
    (
        "nir_texop_",
        "a texture source or dimension does not suit the operation",
        Some(TEXTURE_SOURCE),
    ),
    ("instr->is_shadow", "a texture instruction has a comparator but is no shadow lookup", None),
    (
        "nir_intrinsic_src_type",
        "the stored value's bit size differs from `src_type`",
        Some(DECLARED_TYPE),
    ),
    ("align_", "the alignment is no power of two, or its offset is too large", Some(ALIGNMENT)),
    ("nir_intrinsic_range", "a uniform buffer load has no range", Some(INTRINSIC_INDEX)),
    ("sem.", "the I/O semantics do not suit the intrinsic or the stage", Some(INTRINSIC_INDEX)),
    ("read_only_modes", "this writes to read-only memory", Some(DEREF_MODE)),
    ("modes", "a deref's mode differs from that of its variable or parent", Some(DEREF_MODE)),
    ("nir_instr_type_deref", "an operand must be a deref", Some(DEREF_OPERAND)),
    ("glsl_", "a deref's type does not suit its parent or its use", Some(DEREF_TYPE)),
    ("var->type", "a deref's type differs from that of its variable", Some(DEREF_TYPE)),
    ("var_defs", "a variable is not declared", Some(UNDEFINED_VARIABLE)),
    ("num_array_elems", "a register is indexed out of bounds, or is no array", Some(REGISTER)),
    ("nir_num_components_valid", "no value can have this number of components", Some(INVALID_SIZE)),
    (
        "dest_bit_size",
        "the result's bit size does not suit the opcode or the operands",
        Some(RESULT_SIZE),
    ),
    ("components_written", "the result has the wrong number of components", Some(RESULT_SIZE)),
    ("bit_size", "an operand has the wrong bit size", Some(OPERAND_SIZE)),
    ("num_components", "an operand has the wrong number of components", Some(OPERAND_SIZE)),
    (
        "SRC_TAG_SEEN",
        "an operand's definition was removed, comes later, or does not list this use",
        None,
    ),
    ("nr_tagged_srcs", "a value lists a use that was removed or that comes before it", None),
    ("ssa_srcs", "a value lists a use that was removed or that comes before it", None),
    ("entry", "an operand's definition was removed, comes later, or does not list this use", None),
];

fn meaning(error: &MesaError) -> (String, Option<Code>) {
    let assertion = error.assertion.rsplit_once(" (").filter(|(_, place)| place.contains(".c:"));
    let assertion = assertion.map_or(&error.assertion[..], |(assertion, _)| assertion);
    match MEANINGS.iter().find(|(piece, ..)| assertion.contains(piece)) {
        Some(&(_, words, code)) => (words.into(), code),
        None => (format!("`{assertion}` does not hold"), None),
    }
}

/// The last step of checking, since it goes over what the rules have found.
pub(super) fn merge(cx: &Checker) {
    merge_assertions(cx);
    explain_refusals(cx);
}

fn explain_refusals(cx: &Checker) {
    for instr in cx.shader.refused.iter().map(|&id| &cx.shader[id]) {
        let is_on_it = |found: &Diagnostic| instr.span.touches(found.span.start);
        let is_faulted =
            cx.found.borrow().iter().any(|found| is_on_it(found) && !found.severity.is_advice());
        if is_faulted || matches!(instr.kind, InstrKind::Unknown { .. }) {
            continue;
        }
        cx.found.borrow_mut().retain(|found| !is_on_it(found));
        let name = cx.slice(instr.op_span);
        let message = format!(
            "this NIR is sound; the driver lacks `{name}` in this form, or a lowering for it"
        );
        cx.report(Diagnostic::new(DRIVER_LACKS, instr.span, message));
    }
}

fn merge_assertions(cx: &Checker) {
    if cx.shader.mesa_errors.is_empty() {
        return;
    }
    let mut found = cx.found.borrow_mut();
    let ours = Ours::new(&found);
    for error in &cx.shader.mesa_errors {
        let (words, code) = meaning(error);
        let same_cause = match error.subject {
            Some(subject) => ours.within(subject).or_else(|| ours.on_an_operand(cx, subject)),
            None => ours.with_code(code),
        };
        match same_cause.map(|index| &mut found[index]) {
            Some(diagnostic) => absorb(cx, diagnostic, error, &words),
            None => {
                let note = error.subject.map(|_| (error.span, "Mesa's assertion".to_string()));
                let message = format!("Mesa rejected this: {words}");
                found.push(
                    Diagnostic::new(MESA_ERROR, error.subject.unwrap_or(error.span), message)
                        .with_note(note),
                );
            }
        }
    }
    found
        .iter_mut()
        .flat_map(|it| &mut it.fixes)
        .for_each(|fix| fix.edits.sort_by_key(|(span, _)| *span));
}

/// Once the cause is mended, Mesa's line is untrue. Removing it loses part of the log, so no fix
/// stays safe.
fn absorb(cx: &Checker, diagnostic: &mut Diagnostic, error: &MesaError, words: &str) {
    diagnostic.related.push((error.span, format!("Mesa agrees: {words}")));
    for fix in &mut diagnostic.fixes {
        fix.edits.push(cx.delete_line(error.span));
        fix.safe = false;
    }
}

/// Our errors, as indices into the diagnostics.
struct Ours {
    by_place: BTreeMap<u32, usize>,
    by_code: Vec<(Code, usize)>,
}

impl Ours {
    fn new(found: &[Diagnostic]) -> Self {
        let mut ours = Ours { by_place: BTreeMap::new(), by_code: Vec::new() };
        for (index, error) in
            found.iter().enumerate().filter(|(_, it)| it.severity == Severity::Error)
        {
            ours.by_place.insert(error.span.start, index);
            if ours.with_code(Some(error.code)).is_none() {
                ours.by_code.push((error.code, index));
            }
        }
        ours
    }

    fn within(&self, span: Span) -> Option<usize> {
        self.by_place.range(span.start..=span.end.max(span.start)).next().map(|(_, &index)| index)
    }

    /// Without a code, the assertion is about Mesa's bookkeeping, which any fault can upset.
    fn with_code(&self, code: Option<Code>) -> Option<usize> {
        self.by_code
            .iter()
            .find(|(ours, _)| code.is_none_or(|code| code == *ours))
            .map(|&(_, index)| index)
    }

    /// Mesa faults each use of a bad value, where we fault its definition or its first use.
    fn on_an_operand(&self, cx: &Checker, subject: Span) -> Option<usize> {
        let shader = cx.shader;
        let index = shader.instrs.partition_point(|instr| instr.span.end <= subject.start);
        shader.instrs.get(index).filter(|instr| instr.span.start < subject.end)?;
        shader.srcs(InstrId(index as u32)).iter().filter_map(|src| src.value()).find_map(|value| {
            let at_definition = shader[value].def.and_then(|def| self.within(shader[def].span));
            at_definition.or_else(|| self.within(cx.uses(value).first()?.src.name_span))
        })
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::check;

    #[test]
    fn mesas_lines_join_our_diagnostic_for_the_cause() {
        check(
            "
            32    %0 = undefined
            16    %1 = fmul %0, %0
            error: dest_bit_size == instr_bit_size (../src/compiler/nir/nir_validate.c:288)
            32    %2 = fneg %1
            error: dest_bit_size == instr_bit_size (../src/compiler/nir/nir_validate.c:288)
            ",
            expect![[r#"
                error[result-size]: `%1` has 16 bits, but `fmul` gives the size of its operands: 32 bits
                    16    %1 = fmul %0, %0
                    ^^^^^^^^
                  line 1: `%0` is defined here
                  line 3: Mesa agrees: the result's bit size does not suit the opcode or the operands
                  line 5: Mesa agrees: the result's bit size does not suit the opcode or the operands
                  fix: Change the destination to `32`
                  - 16    %1 = fmul %0, %0
                  - error: dest_bit_size == instr_bit_size (../src/compiler/nir/nir_validate.c:288)
                  + 32    %1 = fmul %0, %0
                  - error: dest_bit_size == instr_bit_size (../src/compiler/nir/nir_validate.c:288)
            "#]],
        );
    }

    #[test]
    fn a_driver_that_refuses_valid_nir_is_the_one_at_fault() {
        check(
            "
            Unknown intrinsic: 32 %1 = @load_scratch (%0) (align_mul=4, align_offset=0)
            Unknown NIR ALU instr: 32 %1 = fsin %0, %0
            ",
            expect![[r#"
                info[driver-lacks]: this NIR is sound; the driver lacks `load_scratch` in this form, or a lowering for it
                    Unknown intrinsic: 32 %1 = @load_scratch (%0) (align_mul=4, align_offset=0)
                                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
                error[operand-count]: `fsin` takes 1 operand, but has 2
                    Unknown NIR ALU instr: 32 %1 = fsin %0, %0
                                                            ^^
                  fix: Remove `%0`
                  - Unknown NIR ALU instr: 32 %1 = fsin %0, %0
                  + Unknown NIR ALU instr: 32 %1 = fsin %0
            "#]],
        );
    }

    #[test]
    fn a_refusal_behind_a_dump_is_shown_on_the_dumps_own_line() {
        check(
            "
            shader: MESA_SHADER_COMPUTE
            impl main {
                block b0:
                64    %0 = load_const (0x3ff0000000000000 = 1.000000)
                64    %1 = fsin %0 (1.000000)
                64    %2 = fcos %1
                block b1:
            }
            ACO ERROR:
                Unimplemented NIR instr bit size: 64 %1 = fsin %0 (0x3ff0000000000000)
                Unimplemented NIR instr bit size: 64 %2 = fexp2 %1
                Unimplemented NIR instr bit size: 64 %2 = fcos %7
            ",
            expect![[r#"
                info[driver-lacks]: this NIR is sound; the driver lacks `fsin` in this form, or a lowering for it
                        64    %1 = fsin %0 (1.000000)
                        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
            "#]],
        );
    }

    #[test]
    fn what_the_text_does_not_show_is_put_in_words() {
        check(
            "
            32    %1 = fneg %0
            error: src->_parent & SRC_TAG_SEEN (../src/compiler/nir/nir_validate.c:168)
            32    %2 = fabs %1
            error: instr->novel == 0 (../src/compiler/nir/nir_validate.c:9)
            ",
            expect![[r#"
                error[mesa-error]: Mesa rejected this: an operand's definition was removed, comes later, or does not list this use
                    32    %1 = fneg %0
                    ^^^^^^^^^^^^^^^^^^
                  line 2: Mesa's assertion
                error[mesa-error]: Mesa rejected this: `instr->novel == 0` does not hold
                    32    %2 = fabs %1
                    ^^^^^^^^^^^^^^^^^^
                  line 4: Mesa's assertion
            "#]],
        );
    }
}
