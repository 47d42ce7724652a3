//! What one function says about another: calls and preambles.

use ir_syntax::ir::{Function, InstrId, Span, Symbol};

use super::Diagnostic;
use super::checker::{Checker, Scope, Verdict};
use super::code::rules;
use super::instruction::{wrong_count, wrong_count_of};
use super::sizes::Size;

rules! {
    FUNCTION = "function", Error, "A function is used in a way that it cannot be",
    "
    A call through a pointer names a function only for its parameters, so that function has no body. Only an entry
    point has a preamble.
    ",
    wrong: "
        decl_function shade ()
        impl shade {
            call shade (indirect %0)
    ",
    mended: "
        decl_function shade ()
        impl shade {
            call shade
    ";
}

/// Trying more functions of one name than this would make many calls quadratic.
const MAX_NAMESAKES: usize = 64;

/// Names need not be unique, so a call passes if it suits any function of its name.
pub(super) fn check(cx: &Checker, instr: InstrId, name: Symbol) -> Verdict {
    let name = &cx.shader[name];
    if name.starts_with("cmat_call_") {
        return check_matrix_call(cx, instr, name);
    }
    let callees = cx.declared_functions(name);
    let check = |callee| check_against(cx, instr, name, callee);
    match callees {
        [others @ .., last]
            if others.len() < MAX_NAMESAKES && !others.iter().any(|it| cx.passes(|| check(it))) =>
        {
            check(last)
        }
        _ => Ok(()),
    }
}

/// A call on cooperative matrices has its operation before the callee's name.
fn check_matrix_call(cx: &Checker, instr: InstrId, name: &str) -> Verdict {
    let (op, callee) = name.split_once(' ').unwrap_or((name, ""));
    let count = match (op, cx.declared_functions(callee.trim())) {
        ("cmat_call_reduce", _) => 2,
        ("cmat_call_reduce_finish", _) => 3,
        ("cmat_call_tensor_store", _) => 4,
        ("cmat_call_reduce_2x2" | "cmat_call_tensor_load", _) => 5,
        ("cmat_call_per_element", [callee]) => callee.params.len(),
        _ => return Ok(()),
    };
    if cx.shader[instr].srcs.len() == count {
        return Ok(());
    }
    wrong_count(cx, instr, op, count, "operand").raise()
}

fn check_against(cx: &Checker, instr: InstrId, name: &str, callee: &Function) -> Verdict {
    let (srcs, span) = (cx.shader.srcs(instr), cx.shader[instr].span);
    let note = || callee.declaration.map(|span| (span, format!("`{name}` is declared here")));
    let is_pointer =
        |start| cx.slice(Span { end: start, ..span }).trim_end().ends_with("(indirect");
    let arguments = match srcs {
        [arguments @ .., pointer] if is_pointer(pointer.span.start) => {
            if callee.impl_name.is_some() {
                let message =
                    format!("`{name}` has a body, so it cannot be called through a pointer");
                return Diagnostic::new(FUNCTION, pointer.span, message).with_note(note()).raise();
            }
            arguments
        }
        _ => srcs,
    };
    if arguments.len() != callee.params.len() {
        let wanted = callee.params.len();
        let diagnostic = wrong_count_of(cx, instr, arguments, name, wanted, "argument");
        return diagnostic.with_note(note()).raise();
    }
    arguments.iter().zip(&callee.params).try_for_each(|(src, &(components, bits))| {
        cx.expect_operand(instr, src, Size { bits, components }, || {
            format!("this parameter of `{name}` has")
        })
    })
}

pub(super) fn check_preamble(cx: &Checker, scope: &Scope) {
    let function = scope.function;
    let Some(name) =
        function.impl_name.filter(|_| !function.is_entrypoint && function.declaration.is_some())
    else {
        return;
    };
    // Mesa prints the line right below `impl`.
    let rest = cx.slice(Span { start: name.end, end: function.span.end });
    let Some((head, line)) =
        rest.split_once('\n').and_then(|(head, rest)| Some((head, rest.lines().next()?)))
    else {
        return;
    };
    let mut words = line.split_whitespace().rev();
    let is_preamble = words.nth(1) == Some("preamble")
        && words.all(|word| !word.starts_with("//") && !word.starts_with("decl_"));
    // Older releases do not mark their entry point.
    let marks_entrypoints =
        || cx.is_recent() || cx.shader.functions.iter().any(|it| it.is_entrypoint);
    if let Some(at) = line.find("preamble").filter(|_| is_preamble && marks_entrypoints()) {
        let start = name.end as usize + head.len() + 1;
        let message =
            format!("`{}` is no entry point, so it cannot have a preamble", cx.slice(name));
        cx.report(Diagnostic::new(
            FUNCTION,
            Span::new(start + at, start + line.trim_end().len()),
            message,
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::super::probes::{expect_fault, expect_rows, shader};

    #[test]
    fn calls() {
        let body = "impl shade {\nblock b0:\nblock b1:\n}\n";
        for (call, more, words) in [
            ("call shade %1", "", ""),
            ("call shade %1, %1", "", "takes 1 argument, but has 2"),
            ("call shade %1, %1", "decl_function shade (32, 32)\ndecl_function shade ()\n", ""),
            ("call shade (indirect %6) %1", "", ""),
            ("call shade (indirect %6)", "", "takes 1 argument, but has 0"),
            ("call shade (indirect %6) %2", "", "this parameter"),
            ("call shade (indirect %6) %1", body, "has a body"),
        ] {
            expect_fault(
                &(shader("COMPUTE", call) + "decl_function shade (32)\n" + more),
                call,
                words,
            );
        }
        expect_rows(
            "COMPUTE",
            &[
                ("cmat_call_reduce add %1, %1", ""),
                ("cmat_call_per_element main %1", "takes 0"),
                ("cmat_call_tensor_store  %1", "takes 4"),
                ("cmat_call_reduce_finish add %1, %1", "takes 3"),
            ],
        );
    }

    #[test]
    fn only_an_entry_point_has_a_preamble() {
        for (mark, words) in [("", "no entry point"), (" (entrypoint)", "")] {
            let other = format!(
                "decl_function other (){mark}\nimpl other {{\n  preamble early\nblock b0:\nblock b1:\n}}\n"
            );
            expect_fault(&(shader("COMPUTE", "@nop") + &other), "preamble early", words);
        }
    }
}
