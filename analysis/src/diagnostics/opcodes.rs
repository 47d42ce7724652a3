//! Operations that the tables lack, which are misspelt, or older or newer than the releases that we
//! know.

mod removed;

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
    operation takes such operands, or the dump has other things that are new to us. An operation that Mesa removed
    before 20.3, such as `imov` or `load_var`, is named as that, and is information in the spelling of its time.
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
    /// It has something unknown that no slip of the finger explains.
    pub(super) seems_newer: bool,
    names: FxHashMap<(Symbol, bool), Unknown>,
    /// For each intrinsic, how often it occurs, and whether it ever fits a signature.
    pub(super) intrinsics: FxHashMap<Intrinsic, (usize, bool)>,
}

struct Unknown {
    count: usize,
    similar: Vec<&'static str>,
    /// The last release that had it, if it was removed.
    last_release: Option<&'static str>,
}

/// The names within two edits of `name`, nearest first.
pub(super) fn similar<'n>(name: &str, known: impl Iterator<Item = &'n str>) -> Vec<&'n str> {
    let close = known.filter(|known| known.len().abs_diff(name.len()) <= 2 && known.len() <= 100);
    let mut ranked: Vec<_> = close
        .map(|known| (strsim::osa_distance(name, known), known))
        .filter(|(edits, _)| *edits <= 2)
        .collect();
    let shared_start =
        |known: &str| known.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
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
                let search = || {
                    if may_search { similar_operations(&shader[name], class) } else { Vec::new() }
                };
                let key = (name, class == UnknownClass::Intrinsic);
                names
                    .entry(key)
                    .or_insert_with(|| Unknown {
                        count: 0,
                        similar: search(),
                        last_release: removed::last_release(&shader[name], class),
                    })
                    .count += 1;
            }
            let is_older = names.values().any(|unknown| unknown.last_release.is_some());
            let seems_newer = !is_older
                && (names.values().any(|unknown| unknown.similar.is_empty())
                    || shader.indices.iter().any(|index| index.kind.is_none())
                    || shader.srcs.iter().any(|src| matches!(src.role, Role::UnknownTex(_))));
            Novelty { seems_newer, names, intrinsics: intrinsics::census(self) }
        })
    }
}

pub(super) fn check(cx: &Checker) {
    for (instr, name, class) in unknown_operations(cx.shader) {
        let novelty = cx.novelty();
        let unknown = &novelty.names[&(name, class == UnknownClass::Intrinsic)];
        let fitting = unknown.similar.iter().filter(|known| fits(cx, instr, known, class));
        let mut fitting: Vec<_> = fitting.take(3).collect();
        let edits = |known: &str| strsim::osa_distance(&cx.shader[name], known);
        let fewest = fitting.first().map(|known| edits(known));
        fitting.retain(|known| Some(edits(known)) == fewest);
        let is_new =
            cx.looks_printed() && (novelty.seems_newer || unknown.count > 1 || fitting.is_empty());
        let is_old = unknown.last_release.is_some() && cx.shader.dialect.ssa_names;
        // Every release that writes `ssa_1` from 20.3 on is in the tables.
        let origin =
            if cx.shader.dialect.vec_types { "an older Mesa or a fork" } else { "a newer Mesa" };
        let suggestion = fitting.first().copied().or(unknown.similar.first());
        let build = || {
            let kind = match class {
                UnknownClass::Intrinsic => "intrinsic",
                UnknownClass::Tex => "texture operation",
                _ => "opcode",
            };
            let remark = match (unknown.last_release, suggestion) {
                (Some(last), _) => {
                    format!("it is from an older Mesa, up to {last}, and is not checked")
                }
                (_, Some(known)) if is_new => {
                    format!("it may be from {origin}, or be meant as `{known}`")
                }
                (_, Some(known)) => format!("did you mean `{known}`?"),
                (_, None) => format!("it may be from {origin}, and is not checked"),
            };
            let span = cx.shader[instr].op_span;
            let fixes = fitting
                .iter()
                .filter(|_| !is_new && !is_old)
                .map(|known| Fix::new(format!("Change to `{known}`"), [(span, known.to_string())]));
            Diagnostic::new(
                UNKNOWN_OPCODE,
                span,
                format!("unknown {kind} `{}`; {remark}", &cx.shader[name]),
            )
            .with_fix(fixes)
        };
        if is_new || is_old || suggestion.is_none() { cx.advise(build) } else { cx.report(build()) }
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

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::check;

    #[test]
    fn a_slip_gets_the_names_that_fit() {
        check(
            "
            32 %2 = fmaxx %0, %1
            32 %3 = @load_shard (%2) (base=0)
            32x4 %4 = (float32)txll %3 (coord), %2 (lod)
            ",
            expect![[r#"
                warning[unknown-opcode]: unknown opcode `fmaxx`; did you mean `fmax`?
                    32 %2 = fmaxx %0, %1
                            ^^^^^
                  fix: Change to `fmax`
                  - 32 %2 = fmaxx %0, %1
                  + 32 %2 = fmax %0, %1
                warning[unknown-opcode]: unknown intrinsic `load_shard`; did you mean `load_shared`?
                    32 %3 = @load_shard (%2) (base=0)
                             ^^^^^^^^^^
                  fix: Change to `load_shared`
                  - 32 %3 = @load_shard (%2) (base=0)
                  + 32 %3 = @load_shared (%2) (base=0)
                warning[unknown-opcode]: unknown texture operation `txll`; did you mean `txl`?
                    32x4 %4 = (float32)txll %3 (coord), %2 (lod)
                                       ^^^^
                  fix: Change to `txl`
                  - 32x4 %4 = (float32)txll %3 (coord), %2 (lod)
                  + 32x4 %4 = (float32)txl %3 (coord), %2 (lod)
            "#]],
        );
    }

    #[test]
    fn a_removed_operation_is_from_an_older_mesa() {
        check(
            "
            vec1 32 ssa_2 = imov ssa_1.y
            intrinsic store_var (ssa_2) (depth) (1) /* wrmask=x */
            ",
            expect![[r#"
                info[unknown-opcode]: unknown opcode `imov`; it is from an older Mesa, up to 19.1, and is not checked
                    vec1 32 ssa_2 = imov ssa_1.y
                                    ^^^^
                info[unknown-opcode]: unknown intrinsic `store_var`; it is from an older Mesa, up to 18.1, and is not checked
                    intrinsic store_var (ssa_2) (depth) (1) /* wrmask=x */
                              ^^^^^^^^^
            "#]],
        );
    }

    #[test]
    fn a_strange_name_still_defines_its_value() {
        check(
            "
            16 %1 = frobnicate %0
            32 %2 = fneg %1
            ",
            expect![[r#"
                info[unknown-opcode]: unknown opcode `frobnicate`; it may be from a newer Mesa, and is not checked
                    16 %1 = frobnicate %0
                            ^^^^^^^^^^
                error[result-size]: `%2` has 32 bits, but `fneg` gives the size of its operands: 16 bits
                    32 %2 = fneg %1
                    ^^^^^
                  line 1: `%1` is defined here
                  fix: Change the destination to `16`
                  - 32 %2 = fneg %1
                  + 16 %2 = fneg %1
            "#]],
        );
    }

    #[test]
    fn a_name_that_recurs_in_a_dump_is_taken_to_be_new() {
        check(
            "
            shader: MESA_SHADER_FRAGMENT
            source_blake3: {0x1, 0x2, 0x3, 0x4, 0x5, 0x6, 0x7, 0x8}
            prev_stage: MESA_SHADER_VERTEX
            api_subgroup_size: 64
            num_textures: 1
            32 %2 = fmulq %0, %1
            32 %3 = fmulq %2, %1
            ",
            expect![[r#"
                info[unknown-opcode]: unknown opcode `fmulq`; it may be from a newer Mesa, or be meant as `fmul`
                    32 %2 = fmulq %0, %1
                            ^^^^^
                info[unknown-opcode]: unknown opcode `fmulq`; it may be from a newer Mesa, or be meant as `fmul`
                    32 %3 = fmulq %2, %1
                            ^^^^^
            "#]],
        );
    }

    #[test]
    fn one_slip_in_a_dump_is_still_a_slip() {
        check(
            "
            shader: MESA_SHADER_FRAGMENT
            source_blake3: {0x1, 0x2, 0x3, 0x4, 0x5, 0x6, 0x7, 0x8}
            prev_stage: MESA_SHADER_VERTEX
            api_subgroup_size: 64
            num_textures: 1
            32 %2 = fmulq %0, %1
            ",
            expect![[r#"
                warning[unknown-opcode]: unknown opcode `fmulq`; did you mean `fmul`?
                    32 %2 = fmulq %0, %1
                            ^^^^^
                  fix: Change to `fmul`
                  - 32 %2 = fmulq %0, %1
                  + 32 %2 = fmul %0, %1
                  fix: Change to `fmulz`
                  - 32 %2 = fmulq %0, %1
                  + 32 %2 = fmulz %0, %1
            "#]],
        );
    }
}
