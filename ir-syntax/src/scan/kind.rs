//! Tells from the first few tokens what kind of line this is.

use super::{Cursor, Head};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Blank,
    Comment,
    /// `...` and its relatives.
    Elision,
    /// `shader: MESA_SHADER_VERTEX`.
    Stage,
    Variable,
    Register,
    Function,
    Impl,
    Preamble,
    Label,
    If,
    Loop,
    Else,
    /// `} continue {`.
    ContinueConstruct,
    Close,
    /// An instruction that defines a value.
    Definition,
    /// Any other instruction.
    Statement,
    MesaError,
    Other,
}

impl Kind {
    /// Whether such a line belongs inside an `impl`.
    pub(crate) fn is_body(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Register
                | Label
                | If
                | Loop
                | Else
                | ContinueConstruct
                | Close
                | Definition
                | Statement
                | Preamble
        )
    }

    /// Whether `line`, which is of this kind, can be told from prose, other languages and
    /// disassembly by itself.
    pub(crate) fn is_certain(self, mut line: Cursor) -> bool {
        match self {
            Kind::Stage => true,
            Kind::Variable => line.rest().contains("INTERP_MODE_"),
            Kind::Function => {
                line.eat("decl_function")
                    && (line.parameter_list().is_some()
                        || !line.take(|byte| byte != b' ').is_empty() && line.eat("("))
            }
            Kind::Register => line.rest().bytes().any(|byte| byte.is_ascii_digit()),
            Kind::Impl => {
                let name = (line.eat("impl ") || line.eat("impl\t"))
                    .then(|| line.take(|byte| !b" {".contains(&byte)));
                name.is_some_and(|name| !name.starts_with(char::is_uppercase))
                    && line.eat("{")
                    && line.is_done()
            }
            Kind::Label => {
                line.divergence();
                line.eat("block") && line.block_name().is_some() && line.eat(":") && line.is_done()
            }
            Kind::If => {
                line.eat("if")
                    && line.value_name().is_some()
                    && line.rest().trim_end().ends_with('{')
            }
            Kind::Definition => Head::scan(line).is_some_and(|head| {
                let mut rest = line.at(head.end);
                head.ty.has_known_bit_size()
                    && (rest.eat("=") || rest.eat(".") && rest.rest().contains(" = "))
            }),
            Kind::Statement => is_certain_statement(line),
            _ => false,
        }
    }
}

/// Whether what follows the `=` of a definition is an operation that the tables have, or is marked
/// as one.
pub(crate) fn starts_operation(mut line: Cursor) -> bool {
    let (first, word) = (line.peek(), line.word());
    matches!(first, b'@' | b'(')
        || matches!(word, "load_const" | "undefined" | "phi" | "intrinsic")
        || word.starts_with("deref_")
        || crate::ops::AluOp::from_name(word).is_some()
        || crate::ops::TexOp::from_name(word).is_some()
}

fn is_certain_statement(mut line: Cursor) -> bool {
    if line.eat("@") || line.eat_word("intrinsic") {
        let is_known = crate::ops::Intrinsic::from_name(line.word()).is_some();
        let opens_list = line.eat("(");
        return opens_list && line.value_name().is_some()
            || is_known && opens_list && line.rest().contains(['=', ')']);
    }
    // Many disassemblers write `r0 = fadd r1, r2` too, but none of them names a value as old NIR
    // does.
    line.divergence();
    line.register_name().is_some()
        && line.value_names().any(|(_, start, _)| line.byte(start) == b's')
}

/// The kind of the text at the cursor, which stands behind any log prefix.
pub(crate) fn classify(line: Cursor) -> Kind {
    let first = line.after_blanks(line.pos);
    if first >= line.text.len() {
        return Kind::Blank;
    }
    let line = line.at(first);
    if line.is_done() || line.has(line.token_start(), "/*") {
        // At the start of a line, the other signs of a remark may be a prefix, a quote or a
        // heading.
        if !(line.byte(first) == b'/'
            || line.has(first, "<-")
            || line.has(first, "<<")
            || line.has(first, "<="))
        {
            return Kind::Other;
        }
        let inside = line.text[first..].trim_matches(['/', '*', ' ', '\t']);
        return if is_elision(inside) { Kind::Elision } else { Kind::Comment };
    }
    if Head::scan(line).is_some() {
        return Kind::Definition;
    }
    let mut rest = line.at(line.token_start());
    match rest.peek() {
        b'@' if rest.has(rest.pos, "@@ ") => Kind::Elision,
        b'@' => Kind::Statement,
        b'*' if rest.eat("*") && rest.value_name().is_some() && rest.eat("=") => Kind::Statement,
        b'}' => closer(rest),
        b'a'..=b'z' => keyword(rest),
        _ if is_elision(&line.text[first..]) => Kind::Elision,
        _ => Kind::Other,
    }
}

fn closer(mut line: Cursor) -> Kind {
    line.eat("}");
    match line.word() {
        "continue" => Kind::ContinueConstruct,
        "else" => Kind::Else,
        _ if line.rest().contains('{') && !line.is_done() => Kind::Else,
        _ => Kind::Close,
    }
}

fn keyword(mut line: Cursor) -> Kind {
    line.divergence();
    if line.register_name().is_some() {
        return if matches!(line.peek(), b'=' | b'.' | b'[') {
            Kind::Statement
        } else {
            Kind::Other
        };
    }
    match line.word() {
        "block" => Kind::Label,
        "if" => Kind::If,
        "loop" => Kind::Loop,
        "intrinsic" | "break" | "continue" | "return" | "halt" | "abort" | "goto" | "call" => {
            Kind::Statement
        }
        "decl_var" => Kind::Variable,
        "decl_reg" => Kind::Register,
        "decl_function" => Kind::Function,
        "impl" => Kind::Impl,
        "preamble" => Kind::Preamble,
        "shader" if line.eat(":") && line.word().starts_with("MESA_SHADER_") && line.is_done() => {
            Kind::Stage
        }
        "error" if line.eat(":") && line.rest().contains("nir_validate.c") => Kind::MesaError,
        word if word.starts_with("cmat_call_") => Kind::Statement,
        _ => Kind::Other,
    }
}

/// `...`, `[...]`, `<snip>`, `(200 lines omitted)` and the like.
fn is_elision(text: &str) -> bool {
    let text = text.trim_ascii_end();
    let inside = text
        .trim_start_matches(['[', '(', '<', '-', ' '])
        .trim_end_matches([']', ')', '>', '-', ' ']);
    let tells_of_a_gap = |word: &str| {
        ["snip", "snipped", "omitted", "skipped", "truncated"]
            .iter()
            .any(|it| word.eq_ignore_ascii_case(it))
    };
    let is_bracketed = !text.starts_with(inside) && !text.ends_with(inside);
    inside.starts_with("..")
        || inside.starts_with(['…', '⋮'])
        || tells_of_a_gap(inside)
        || is_bracketed && inside.split(' ').any(tells_of_a_gap)
}
