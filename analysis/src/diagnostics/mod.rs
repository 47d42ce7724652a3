//! The validator: rules over one parsed shader, and the fixes that go with them.
//!
//! It checks what Mesa's `nir_validate` does, as far as a dump shows it. docs/validation.md has the
//! rest.
//!
//! One cause gives one diagnostic. An instruction's checks stop at its first fault, and a value
//! whose size is in doubt is held against none of its uses.

mod advice;
mod alu;
mod alu_limits;
mod calls;
mod checker;
mod code;
mod comments;
mod constants;
mod derefs;
mod diagnostic;
mod edit;
mod fix_all;
mod flow;
mod folds;
mod gotos;
mod header;
mod images;
mod indices;
mod instruction;
mod intrinsics;
mod io;
#[cfg(test)]
mod manual;
mod mesa;
mod modifiers;
mod opcodes;
mod order;
mod phis;
#[cfg(test)]
mod probes;
#[cfg(test)]
mod properties;
mod reading;
mod readings;
mod registers;
mod releases;
mod sizes;
mod structs;
#[cfg(test)]
mod testing;
mod texture_results;
mod textures;
mod unbacked;
mod values;
mod variables;
mod vendors;

use ir_syntax::ir::{FunctionId, Shader};

pub(crate) use advice::only_defines;
pub(crate) use checker::Checker;
use checker::Scope;
pub use code::Code;
pub use diagnostic::{Diagnostic, Fix, Severity};
pub(crate) use edit::Place;
pub(crate) use fix_all::{apply, fix_all};
pub(crate) use modifiers::without_modifiers;
pub(crate) use reading::contained;
pub(crate) use sizes::Size;

/// The rules of each file, under their heading in the manual.
const FAMILIES: &[(&str, &[&[Code]])] = &[
    ("Reading", &[reading::RULES, mesa::RULES, opcodes::RULES]),
    ("Values", &[values::RULES, order::RULES, constants::RULES]),
    (
        "Sizes and operands",
        &[sizes::RULES, instruction::RULES, alu::RULES, alu_limits::RULES, modifiers::RULES],
    ),
    ("Intrinsics and registers", &[indices::RULES, registers::RULES]),
    ("Textures", &[textures::RULES]),
    ("Variables and derefs", &[variables::RULES, derefs::RULES]),
    ("Control flow", &[flow::RULES, phis::RULES, comments::RULES]),
    ("Header and functions", &[header::RULES, calls::RULES]),
    ("Advice", &[advice::RULES, folds::RULES]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Options {
    /// How many diagnostics of level info or hint to report at most.
    pub(crate) max_advice: usize,
}

/// Everything to say about a shader that was parsed from `text`, in the order of the text.
pub(crate) fn validate(shader: &Shader, text: &str, options: Options) -> Vec<Diagnostic> {
    contained(|| run_rules(shader, text, options)).unwrap_or_else(|failure| vec![*failure])
}

fn run_rules(shader: &Shader, text: &str, options: Options) -> Vec<Diagnostic> {
    let mut cx = Checker::new(shader, text, options.max_advice);
    reading::check(&cx);
    header::check(&cx);
    variables::check(&cx);
    opcodes::check(&cx);
    for (function, id) in
        shader.functions.iter().zip(0..).filter(|(function, _)| !function.body.is_empty())
    {
        let mut scope = Scope::new(&cx, function, FunctionId(id));
        flow::check(&cx, &mut scope);
        values::check(&mut cx, &scope);
        order::check(&mut cx, &scope);
        instruction::check_all(&mut cx, &scope);
        values::check_outside_values(&cx, &scope);
        constants::check(&cx, &scope);
        calls::check_preamble(&cx, &scope);
        phis::check(&cx, &scope);
        comments::check(&cx, &scope);
    }
    advice::check(&cx);
    folds::check(&cx);
    mesa::merge(&cx);
    reading::spare_quotations(&cx);
    let mut diagnostics = cx.found.take();
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    reading::interleaving(&cx, &diagnostics).map_or(diagnostics, |cause| vec![cause])
}
