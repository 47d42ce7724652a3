//! Operations that the tables lack, which are either misspelt or newer than we are.

use ir_syntax::ir::{InstrId, InstrKind, Role, Shader, Symbol, UnknownClass};
use ir_syntax::ops::{AluOp, Intrinsic, TexOp};
use rustc_hash::FxHashMap;

use super::checker::Checker;
use super::code::rules;
use super::{Diagnostic, Fix, alu, intrinsics};

rules! {
    UNKNOWN_OPCODE = "unknown-opcode", Warning, "No known release of Mesa has this operation",
    "
    The instruction still defines its value and uses its operands, but nothing else about it is checked.

    This is a warning when the name is one or two edits from a known one, and otherwise information. It is also
    information in a full dump that looks like the output of a newer Mesa: the name recurs, or no similar
    operation takes such operands, or the dump has other things that are new to us.
    ",
    wrong: "32 %2 = fmull %0, %1",
    mended: "32 %2 = fmul %0, %1";
}

/// A search compares a name with every known one, so only this many different names get one.
const MAX_SEARCHES: usize = 64;

/// What stands in an opcode's place without being an ALU opcode.
const KEYWORDS: [&str; 2] = ["load_const", "undefined"];

/// What a shader has that the tables do not.
pub(super) struct Novelty {
    /// The text has a header as Mesa prints it, so it was not written by hand.
    pub(super) is_dump: bool,
    /// It has something unknown that no slip of the finger explains.
    pub(super) seems_newer: bool,
    names: FxHashMap<(Symbol, bool), Unknown>,
    /// For each intrinsic, how often it occurs, and whether it ever fits a signature.
    pub(super) intrinsics: FxHashMap<Intrinsic, (usize, bool)>,
}

struct Unknown {
    count: usize,
    similar: Vec<&'static str>,
}

/// The names within two edits of `name`, nearest first.
pub(super) fn similar<'n>(name: &str, known: impl Iterator<Item = &'n str>) -> Vec<&'n str> {
    let close = known.filter(|known| known.len().abs_diff(name.len()) <= 2 && known.len() <= 100);
    let mut ranked: Vec<_> = close
        .map(|known| (strsim::osa_distance(name, known), known))
        .filter(|(edits, _)| *edits <= 2)
        .collect();
    let shared_start = |known: &str| known.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
    ranked.sort_by_key(|&(edits, known)| (edits, std::cmp::Reverse(shared_start(known))));
    ranked.into_iter().map(|(_, known)| known).collect()
}

fn similar_operations(name: &str, class: UnknownClass) -> Vec<&'static str> {
    match class {
        UnknownClass::Intrinsic => similar(name, Intrinsic::ALL.iter().map(|it| it.name())),
        UnknownClass::Tex => similar(name, TexOp::ALL.iter().map(|it| it.name())),
        _ => similar(name, AluOp::ALL.iter().map(|it| it.name()).chain(KEYWORDS)),
    }
}

fn unknown_operations(shader: &Shader) -> impl Iterator<Item = (InstrId, Symbol, UnknownClass)> {
    shader.instrs.iter().zip(0..).filter_map(|(instr, id)| match instr.kind {
        InstrKind::Unknown { name, class } => Some((InstrId(id), name, class)),
        _ => None,
    })
}

impl Checker<'_> {
    pub(super) fn novelty(&self) -> &Novelty {
        self.novelty.get_or_init(|| {
            let shader = self.shader;
            let mut names = FxHashMap::default();
            for (_, name, class) in unknown_operations(shader) {
                let may_search = names.len() < MAX_SEARCHES;
                let search =
                    || if may_search { similar_operations(&shader[name], class) } else { Vec::new() };
                let key = (name, class == UnknownClass::Intrinsic);
                names.entry(key).or_insert_with(|| Unknown { count: 0, similar: search() }).count += 1;
            }
            let seems_newer = names.values().any(|unknown| unknown.similar.is_empty())
                || shader.indices.iter().any(|index| index.kind.is_none())
                || shader.srcs.iter().any(|src| matches!(src.role, Role::UnknownTex(_)));
            let is_dump = shader.header.span.is_some() && shader.header.fields.len() >= 4;
            Novelty { is_dump, seems_newer, names, intrinsics: intrinsics::census(self) }
        })
    }
}

pub(super) fn check(cx: &Checker) {
    for (instr, name, class) in unknown_operations(cx.shader) {
        let novelty = cx.novelty();
        let unknown = &novelty.names[&(name, class == UnknownClass::Intrinsic)];
        let fitting: Vec<_> =
            unknown.similar.iter().filter(|known| fits(cx, instr, known, class)).take(3).collect();
        let is_new = novelty.is_dump && (novelty.seems_newer || unknown.count > 1 || fitting.is_empty());
        let suggestion = fitting.first().copied().or(unknown.similar.first());
        let build = || {
            let kind = match class {
                UnknownClass::Intrinsic => "intrinsic",
                UnknownClass::Tex => "texture operation",
                _ => "opcode",
            };
            let remark = match suggestion {
                Some(known) if is_new => format!("it may be from a newer Mesa, or be meant as `{known}`"),
                Some(known) => format!("did you mean `{known}`?"),
                None => "it may be from a newer Mesa, and is not checked".into(),
            };
            let span = cx.shader[instr].op_span;
            let fixes = fitting
                .iter()
                .map(|known| Fix::new(format!("Change to `{known}`"), [(span, known.to_string())]));
            Diagnostic::new(UNKNOWN_OPCODE, span, format!("unknown {kind} `{}`; {remark}", &cx.shader[name]))
                .with_fix(fixes)
        };
        if is_new || suggestion.is_none() { cx.advise(build) } else { cx.report(build()) }
    }
}

/// Whether the instruction would be valid under a known name.
fn fits(cx: &Checker, instr: InstrId, known: &str, class: UnknownClass) -> bool {
    match class {
        UnknownClass::Intrinsic => {
            Intrinsic::from_name(known).is_some_and(|it| intrinsics::fits(cx, instr, it))
        }
        UnknownClass::Tex => super::textures::takes_sources(cx, instr, known),
        _ => match AluOp::from_name(known) {
            Some(op) => cx.passes(|| alu::check(cx, instr, op)),
            None => cx.shader.srcs(instr).is_empty(),
        },
    }
}
