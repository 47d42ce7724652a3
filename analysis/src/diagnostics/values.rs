//! Each value is defined exactly once.

use std::collections::BTreeMap;

use ir_syntax::ir::{InstrId, InstrKind, ValueId};

use super::checker::{Checker, Scope, Use};
use super::code::rules;
use super::order::is_available;
use super::sizes::Size;
use super::{Diagnostic, Fix};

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
    NIR is in SSA form, so each number has one definition in a function. The fix renames the second one: to a
    value that is used below it and defined nowhere, if there is one, and otherwise to a new number.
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

pub(super) fn check(cx: &mut Checker, scope: &Scope) {
    let shader = cx.shader;
    let mut repeated = Vec::new();
    // By their first use, so that a definition can claim the next one below it.
    let mut undefined = BTreeMap::new();
    for id in scope.function.value_ids() {
        match (shader[id].def, shader[id].redefines) {
            (None, _) if scope.function.is_whole => drop(undefined.insert(shader[id].span.start, id)),
            (Some(def), Some(first)) => repeated.push((id, def, first)),
            _ => {}
        }
    }
    if !shader.errors.is_empty() {
        let broken = scope.function.instr_ids().filter(|&instr| shader[instr].kind == InstrKind::Broken);
        cx.doubted.extend(broken.filter_map(|instr| shader.dest_value(instr)));
    }
    let mut by_name: Vec<_> = repeated.iter().map(|&(_, def, first)| (first, def)).collect();
    by_name.sort_unstable();
    for (value, def, first) in repeated {
        cx.doubted.extend([value, first]);
        if shader[first].def.is_none_or(|earlier| scope.may_be_unrelated(cx, earlier, def)) {
            continue;
        }
        let meant = undefined.range(shader[def].span.end..).next().map(|(&offset, _)| offset);
        let next = by_name
            .get(by_name.partition_point(|&other| other <= (first, def)))
            .filter(|next| next.0 == first);
        let repeat = Repeat { value, def, first, until: next.map_or(InstrId(u32::MAX), |next| next.1) };
        cx.report(repeat.diagnostic(cx, scope, meant.and_then(|offset| undefined.remove(&offset))));
    }
    for value in undefined.into_values().skip(scope.lost_lines) {
        cx.report(undefined_value(cx, scope, value));
        let users: Vec<_> = cx.uses(value).iter().map(|used| used.instr).collect();
        cx.misnamed.extend(users);
    }
}

/// A second definition of a name. The parser gives all uses to the first.
struct Repeat {
    value: ValueId,
    def: InstrId,
    first: ValueId,
    /// The next definition of the same name.
    until: InstrId,
}

impl Repeat {
    fn diagnostic(&self, cx: &Checker, scope: &Scope, meant: Option<ValueId>) -> Diagnostic {
        let (name, span) = (cx.name(self.value), cx.shader[self.value].span);
        let diagnostic = Diagnostic::new(REDEFINED_VALUE, span, format!("`{name}` is already defined"))
            .with_note([(cx.shader[self.first].span, "the first definition".into())]);
        let Some(meant) = meant else { return diagnostic.with_fix([self.renumber(cx, scope)]) };
        let name = cx.name(meant);
        diagnostic
            .with_note([(cx.shader[meant].span, format!("`{name}` is used here and defined nowhere"))])
            .with_fix([Fix::new(format!("Rename to `{name}`"), [(span, name.into())])])
    }

    /// Reads the text as assigning to the name again, if the size allows that.
    fn renumber(&self, cx: &Checker, scope: &Scope) -> Fix {
        let is_alike = cx.declared_size(self.value) == cx.declared_size(self.first);
        let uses = if is_alike { cx.uses(self.first) } else { &[] };
        let below = uses[uses.partition_point(|used| used.instr <= self.def)..].iter();
        let reached = below.take_while(|used| used.instr <= self.until);
        let reached = reached.filter(|used| is_available(cx, scope, self.def, used.instr, used.src));
        let spans: Vec<_> =
            reached.map(|used| used.src.name_span).chain([cx.shader[self.value].span]).collect();
        let (name, rest) = (cx.fresh_name(), if spans.len() > 1 { ", with the uses below" } else { "" });
        Fix::new(format!("Rename to `{name}`{rest}"), spans.into_iter().map(|span| (span, name.clone())))
    }
}

fn undefined_value(cx: &Checker, scope: &Scope, value: ValueId) -> Diagnostic {
    let name = cx.name(value);
    let other_uses =
        cx.uses(value).iter().skip(1).map(|used| (used.src.name_span, "also used here".to_string()));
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
    let size =
        Size { bits: needs().map(|it| it.bits).max()?, components: needs().map(|it| it.components).max()? };
    if !size.is_valid() || needs().any(|it| it.bits == 0) {
        return None;
    }
    let place = match uses {
        [first, .., last] if cx.shader[first.instr].block != cx.shader[last.instr].block => None,
        _ if uses.iter().any(|used| !matches!(cx.shader[used.instr].kind, InstrKind::Alu(_))) => None,
        _ => Some(cx.before(uses[0].instr)),
    };
    let place = place.or_else(|| cx.block_start(scope.function.block_ids().next()?))?;
    let name = cx.name(value);
    let line = format!("{} = undefined", cx.head(uses[0].instr, size, name));
    Some(Fix::new(format!("Define `{name}` as `undefined`"), [place.insert(&line)]))
}

/// The smallest size that satisfies a use, where its instruction decides that.
fn needed_size(cx: &Checker, used: &Use) -> Size {
    let result = cx.dest_size(used.instr);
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
    let open = operands().filter(|(_, input)| input.ty.bits == 0).map(|(src, _)| cx.size(src).bits).max();
    Size {
        bits: input.ty.bits,
        components: used.src.swizzle.iter().max().map_or(input.size, |last| last + 1),
    }
    .or(Size::bits(open.unwrap_or(0)))
    .or(Size { bits: if info.output.bits == 0 { result.bits } else { 0 }, ..result })
}
