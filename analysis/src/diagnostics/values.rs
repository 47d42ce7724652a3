//! Each value is defined exactly once.

use std::collections::BTreeMap;

use ir_syntax::ir::{InstrId, InstrKind, ValueId};
use ir_syntax::limits::MAX_ERRORS;

use super::alu::channels;
use super::checker::{Checker, Scope, Use, counted};
use super::code::rules;
use super::derefs::needs_deref;
use super::instruction::accepts;
use super::order::is_available;
use super::sizes::{OPERAND_SIZE, Size};
use super::{Diagnostic, Fix, Severity};

rules! {
    UNDEFINED_VALUE = "undefined-value", Error, "A value is used but never defined",
    "
    In a whole function, every value has a definition. A pass that removes an instruction must first rewrite its
    uses. A fragment, which is text without a whole `impl` or with `...` in it, may use values from elsewhere.
    ",
    wrong: "
        impl main {
            block b0:
            32 %1 = fneg %0
            block b1:
        }
    ",
    mended: "
        impl main {
            block b0:
            32 %0 = undefined
            32 %1 = fneg %0
            block b1:
        }
    ";

    REDEFINED_VALUE = "redefined-value", Error, "A value is defined twice",
    "
    NIR is in SSA form, so each number has one definition in a function. The fix renames one of the two: to a
    value that is used but defined nowhere, if there is one, and otherwise to a new number.
    ",
    wrong: "
        32 %1 = fneg %0
        32 %1 = fabs %0
    ",
    mended: "
        32 %1 = fneg %0
        32 %2 = fabs %0
    ";
}

/// The values of a whole function that have no definition, by their first use.
type Undefined = BTreeMap<u32, ValueId>;

pub(super) fn check(cx: &mut Checker, scope: &Scope) {
    let shader = cx.shader;
    let mut repeated = Vec::new();
    let mut undefined = Undefined::new();
    for id in scope.function.value_ids() {
        match (shader[id].def, shader[id].redefines) {
            (None, _) if scope.function.is_whole => {
                undefined.insert(shader[id].span.start, id);
            }
            (Some(def), Some(first)) => repeated.push((first, def, id)),
            _ => {}
        }
    }
    if !shader.errors.is_empty() {
        let broken =
            scope.function.instr_ids().filter(|&instr| shader[instr].kind == InstrKind::Broken);
        cx.doubted.extend(broken.filter_map(|instr| shader.dest_value(instr)));
    }
    repeated.sort_unstable();
    for (index, &(first, def, second)) in repeated.iter().enumerate() {
        let next = repeated.get(index + 1).filter(|next| next.0 == first);
        if let Some(first_def) =
            shader[first].def.filter(|&earlier| !scope.may_be_unrelated(cx, earlier, def))
        {
            let until = next.map_or(InstrId(u32::MAX), |next| next.1);
            cx.report(
                Repeat { cx, scope, first, first_def, second, def, until }
                    .diagnostic(&mut undefined),
            );
        }
        cx.doubted.extend([first, second]);
    }
    for value in undefined.into_values().skip(scope.lost_lines).take(MAX_ERRORS + 1) {
        cx.report(undefined_value(cx, scope, value));
        let users: Vec<_> = cx.uses(value).iter().map(|used| used.instr).collect();
        cx.misnamed.extend(users);
    }
}

/// Two definitions of a name, either of which may be the mistake. The parser gives all uses to the
/// first.
struct Repeat<'a, 'shader> {
    cx: &'a Checker<'shader>,
    scope: &'a Scope<'a>,
    first: ValueId,
    first_def: InstrId,
    second: ValueId,
    def: InstrId,
    /// The next definition of the same name.
    until: InstrId,
}

/// How many values and uses are looked at to tell which definition is the mistake.
const MAX_CLUES: usize = 16;

impl Repeat<'_, '_> {
    fn diagnostic(&self, undefined: &mut Undefined) -> Diagnostic {
        let cx = self.cx;
        let message = format!("`{}` is already defined", cx.name(self.second));
        let diagnostic = Diagnostic::new(REDEFINED_VALUE, cx.shader[self.second].span, message)
            .with_note([(cx.shader[self.first].span, "the first definition".into())]);
        let Some((mistyped, meant)) = self.mistyped(undefined) else {
            return diagnostic.with_fix(self.renumber());
        };
        undefined.remove(&cx.shader[meant].span.start);
        let (name, which) =
            (cx.name(meant), if mistyped == self.first { "the first" } else { "this" });
        let fix = Fix::new(
            format!("Rename {which} one to `{name}`"),
            [(cx.shader[mistyped].span, name.into())],
        );
        diagnostic
            .with_note([(
                cx.shader[meant].span,
                format!("`{name}` is used here and defined nowhere"),
            )])
            .with_fix([fix])
    }

    /// Whether the uses of `name` would be content with the value that `def` gives.
    fn serves(&self, def: InstrId, name: ValueId) -> bool {
        let (cx, scope) = (self.cx, self.scope);
        let (size, is_deref) =
            (cx.dest_size(def), matches!(cx.shader[def].kind, InstrKind::Deref(_)));
        cx.uses(name).iter().take(MAX_CLUES).all(|used| {
            is_available(cx, scope, def, used.instr, used.src)
                && (is_deref || !needs_deref(cx, used))
                && accepts(cx, scope, used.instr, name, size)
        })
    }

    /// The definition that should have had the name of an undefined value, and that value.
    fn mistyped(&self, undefined: &Undefined) -> Option<(ValueId, ValueId)> {
        let shader = self.cx.shader;
        let below = |def: InstrId| undefined.range(shader[def].span.end..).take(MAX_CLUES);
        let candidates =
            || below(self.def).chain(undefined.iter().take(MAX_CLUES)).map(|(_, &value)| value);
        let suspects =
            [(self.second, self.def, self.first_def), (self.first, self.first_def, self.def)];
        let pairs = suspects
            .into_iter()
            .flat_map(|suspect| candidates().map(move |meant| (suspect, meant)));
        let possible = pairs.filter(|&((_, def, _), meant)| self.serves(def, meant));
        // Mesa numbers values mostly in order, so the right name is near those of the neighbours.
        let distance = |def: InstrId, meant: ValueId| {
            let neighbours = [def.0.checked_sub(1), Some(def.0 + 1)].into_iter().flatten();
            let values = neighbours
                .filter(|&id| (id as usize) < shader.instrs.len())
                .filter_map(|id| shader.dest_value(InstrId(id)));
            values
                .map(|value| shader[value].number.abs_diff(shader[meant].number))
                .min()
                .unwrap_or(u32::MAX)
        };
        let rank = |&((_, def, other), meant): &((ValueId, InstrId, InstrId), ValueId)| {
            (!self.serves(other, self.first), distance(def, meant))
        };
        possible.min_by_key(rank).map(|((mistyped, ..), meant)| (mistyped, meant))
    }

    /// Reads the text as assigning to the name again, or else as having a stray definition.
    fn renumber(&self) -> Option<Fix> {
        let (cx, scope) = (self.cx, self.scope);
        let is_alike = cx.declared_size(self.second) == cx.declared_size(self.first);
        let mut spans = vec![cx.shader[self.second].span];
        if is_alike {
            let uses = cx.uses(self.first);
            let below = uses[uses.partition_point(|used| used.instr <= self.def)..].iter();
            let reached = below.take_while(|used| used.instr <= self.until);
            let reached =
                reached.filter(|used| is_available(cx, scope, self.def, used.instr, used.src));
            spans.extend(reached.map(|used| used.src.name_span));
        } else if !self.serves(self.first_def, self.first) {
            spans = self.serves(self.def, self.first).then(|| vec![cx.shader[self.first].span])?;
        }
        let which = if spans[0] == cx.shader[self.first].span { "the first" } else { "this" };
        let (name, rest) =
            (cx.fresh_name(), if spans.len() > 1 { ", with the uses below" } else { "" });
        let title = format!("Rename {which} one to `{name}`{rest}");
        Some(Fix::new(title, spans.into_iter().map(|span| (span, name.clone()))))
    }
}

fn undefined_value(cx: &Checker, scope: &Scope, value: ValueId) -> Diagnostic {
    let name = cx.name(value);
    let other_uses = cx
        .uses(value)
        .iter()
        .skip(1)
        .map(|used| (used.src.name_span, "also used here".to_string()));
    Diagnostic::new(
        UNDEFINED_VALUE,
        cx.shader[value].span,
        format!("`{name}` is not defined in this function"),
    )
    .with_note(other_uses)
    .with_fix(define(cx, scope, value))
}

fn define(cx: &Checker, scope: &Scope, value: ValueId) -> Option<Fix> {
    let uses = cx.uses(value);
    let needs = || uses.iter().map(|used| needed_size(cx, used));
    let size = Size {
        bits: needs().map(|it| it.bits).max()?,
        components: needs().map(|it| it.components).max()?,
    };
    // A fix looks at the lines around it, which for each operand of an endless line would be
    // quadratic.
    let is_endless = cx.shader[uses[0].instr].srcs.len() > MAX_CLUES;
    if !size.is_valid() || is_endless || needs().any(|it| it.bits == 0) {
        return None;
    }
    let place = match uses {
        [first, .., last] if cx.shader[first.instr].block != cx.shader[last.instr].block => None,
        _ if uses.iter().any(|used| !matches!(cx.shader[used.instr].kind, InstrKind::Alu(_))) => {
            None
        }
        _ => Some(cx.before(uses[0].instr)),
    };
    let place = place.or_else(|| cx.block_start(scope.function.block_ids().next()?))?;
    let name = cx.name(value);
    let line = format!("{} = undefined", cx.head(uses[0].instr, size, name));
    Some(Fix::new(format!("Define `{name}` as `undefined`"), [place.insert(&line)]))
}

/// In a fragment, the uses of a value from elsewhere must at least agree with each other.
pub(super) fn check_outside_values(cx: &Checker, scope: &Scope) {
    let is_outside = |value: &ValueId| !scope.function.is_whole && cx.shader[*value].def.is_none();
    for value in scope.function.value_ids().filter(is_outside) {
        let is_telling = |used: &&Use| {
            matches!(cx.shader[used.instr].kind, InstrKind::Alu(_) | InstrKind::Phi)
                && cx.shader.dest_value(used.instr).is_none_or(|result| !cx.is_doubted(result))
        };
        let needs =
            cx.uses(value).iter().filter(is_telling).map(|used| (used, needed_size(cx, used).bits));
        let mut needs = needs.filter(|(_, bits)| *bits != 0);
        let Some((first, bits)) = needs.next() else { continue };
        let conflict = needs.find(|(used, other)| {
            *other != bits && !scope.may_be_unrelated(cx, first.instr, used.instr)
        });
        if let Some((used, other)) = conflict {
            let message = format!(
                "`{}` needs {} here, but {bits} above",
                cx.name(value),
                counted(other, "bit")
            );
            let diagnostic = Diagnostic::new(OPERAND_SIZE, used.src.name_span, message)
                .at_level(Severity::Warning);
            cx.report(diagnostic.with_note([(
                first.src.name_span,
                format!("this use needs {}", counted(bits, "bit")),
            )]));
        }
    }
}

/// The smallest size that satisfies a use, where its instruction decides that.
fn needed_size(cx: &Checker, used: &Use) -> Size {
    let result = Size { components: channels(cx, used.instr), ..cx.dest_size(used.instr) };
    let info = match cx.shader[used.instr].kind {
        InstrKind::Alu(alu) => alu.op.info(),
        InstrKind::Phi => return result,
        InstrKind::If => return Size { bits: 1, components: 1 },
        _ => return Size::default(),
    };
    let operands = || cx.shader.srcs(used.instr).iter().zip(info.inputs);
    let Some((_, input)) = operands().find(|(src, _)| src.span == used.src.span) else {
        return Size::default();
    };
    let open =
        operands().filter(|(_, input)| input.ty.bits == 0).map(|(src, _)| cx.size(src).bits).max();
    Size {
        bits: input.ty.bits,
        components: used.src.swizzle.iter().max().map_or(input.size, |last| last + 1),
    }
    .or(Size::bits(open.unwrap_or(0)))
    .or(Size { bits: if info.output.bits == 0 { result.bits } else { 0 }, ..result })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, check_clean};

    #[test]
    fn an_undefined_value_is_reported_once() {
        check(
            "
            impl main {
                block b0:
                16x2 %0 = undefined
                16x2 %1 = fadd %0, %9.xz
                16   %2 = fneg %9.y
                block b1:
            }
            ",
            expect![[r#"
                error[undefined-value]: `%9` is not defined in this function
                        16x2 %1 = fadd %0, %9.xz
                                           ^^
                  line 5: also used here
                  fix: Define `%9` as `undefined`
                  +     16x3 %9 = undefined
            "#]],
        );
    }

    #[test]
    fn the_uses_of_a_value_from_elsewhere_must_agree() {
        check(
            "32 %1 = fneg %0\n16 %2 = fabs %0",
            expect![[r#"
            warning[operand-size]: `%0` needs 16 bits here, but 32 above
                16 %2 = fabs %0
                             ^^
              line 1: this use needs 32 bits
        "#]],
        );
    }

    #[test]
    fn an_elision_makes_a_fragment() {
        check_clean(
            "
            impl main {
                block b0:
                [...]
                32 %1 = fneg %0
                block b1:
            }
            ",
        );
    }

    #[test]
    fn a_mistyped_definition_explains_the_missing_one() {
        check(
            "
            impl main {
                block b0:
                32x2 %0 = undefined
                32   %0 = fneg %0.x
                32   %2 = fadd %1, %0.y
                block b1:
            }
            ",
            expect![[r#"
                error[redefined-value]: `%0` is already defined
                        32   %0 = fneg %0.x
                             ^^
                  line 3: the first definition
                  line 5: `%1` is used here and defined nowhere
                  fix: Rename this one to `%1`
                  -     32   %0 = fneg %0.x
                  +     32   %1 = fneg %0.x
            "#]],
        );
    }

    #[test]
    fn a_reassignment_is_renumbered_with_its_uses() {
        check(
            "
            32 %1 = fneg %0
            32 %1 = fabs %1
            32 %2 = fsqrt %1
            ",
            expect![[r#"
                error[redefined-value]: `%1` is already defined
                    32 %1 = fabs %1
                       ^^
                  line 1: the first definition
                  fix: Rename this one to `%3`, with the uses below
                  - 32 %1 = fabs %1
                  - 32 %2 = fsqrt %1
                  + 32 %3 = fabs %1
                  + 32 %2 = fsqrt %3
            "#]],
        );
    }

    #[test]
    fn two_excerpts_may_share_numbers() {
        check_clean(
            "
            32 %1 = fneg %0
            
            and after the pass:
            
            16 %1 = f2f16 %0
            ",
        );
    }
}
