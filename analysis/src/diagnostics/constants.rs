//! The readable copies of a constant, against the bits that count.

use ir_syntax::ir::{InstrId, InstrKind, Span, Src, ValueId};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::checker::{Checker, Scope};
use super::code::rules;
use super::edit::Edit;
use super::readings::{Reading, readings};
use super::unbacked::Unbacked;
use super::{Diagnostic, Fix};

rules! {
    STALE_CONSTANT = "stale-constant", Warning, "Two spellings of a constant disagree",
    "
    Mesa prints a constant's bits, then the same number in other forms, and repeats it behind each use. Only the
    first spelling in `load_const` counts, so an edit to any other changes nothing. One fix gives the constant the
    value that was written, for all its uses; the other corrects the copies.
    ",
    wrong: "32 %1 = load_const (0x3f000000 = 2.000000)",
    mended: "32 %1 = load_const (0x40000000 = 2.000000)";
}

struct Constant<'a, 'shader> {
    cx: &'a Checker<'shader>,
    scope: &'a Scope<'a>,
    value: ValueId,
    def: InstrId,
    numbers: &'a [u64],
    bits: u8,
}

/// Reports each constant once: at its definition if that contradicts itself, or else at the first
/// stale use.
pub(super) fn check(cx: &Checker, scope: &Scope) {
    let mut reported = FxHashSet::default();
    // A shader has few distinct constants, and comparing text costs less than reading it.
    let mut sound = FxHashSet::default();
    let mut unbacked = Unbacked::default();
    let mut examine = |value, instr, src: Option<&Src>| {
        let Some(constant) = Constant::new(cx, scope, value) else { return };
        let span = src.map_or_else(|| constant.spelling(), |src| constant.copy(instr, src));
        let claim = (cx.slice(span), constant.numbers, constant.bits);
        if sound.contains(&claim) {
            return;
        }
        if constant.is_shown_by(span) {
            sound.insert(claim);
        } else if constant.stale(span).next().is_some() && reported.insert(value) {
            cx.report(constant.diagnostic(span));
        }
    };
    for instr in scope.function.instr_ids() {
        match (&cx.shader[instr].kind, cx.shader.dest_value(instr)) {
            (InstrKind::Const(_), Some(value)) => examine(value, instr, None),
            (InstrKind::Broken, _) => {}
            _ if cx.faulted.contains(&instr) => {}
            _ => cx.each_operand(instr, |src| {
                if let Some(value) = src.value().filter(|_| src.span != src.name_span) {
                    examine(value, instr, Some(src));
                    unbacked.examine(cx, scope, value, instr, src);
                }
            }),
        }
    }
}

/// What follows the name in a use; empty if nothing does.
pub(super) fn behind_name(cx: &Checker, src: &Src) -> Span {
    let behind = Span { start: src.name_span.end, ..cx.name_and_constant(src) };
    let text = cx.slice(behind);
    // A name from the source program may stand in between.
    let open = if let [b'.', ..] = text.as_bytes() { text.rfind(" (") } else { Some(0) };
    open.map_or(Span::default(), |open| Span { start: behind.start + open as u32, ..behind })
}

impl<'a, 'shader> Constant<'a, 'shader> {
    #[inline]
    fn new(cx: &'a Checker<'shader>, scope: &'a Scope<'a>, value: ValueId) -> Option<Self> {
        let (numbers, bits) = (cx.shader.constant(value)?, cx.shader[value].bits);
        let def =
            cx.shader[value].def.filter(|_| !cx.is_doubted(value) && (1..=64).contains(&bits))?;
        Some(Constant { cx, scope, value, def, numbers, bits })
    }

    /// What follows `load_const`.
    fn spelling(&self) -> Span {
        let instr = &self.cx.shader[self.def];
        Span { start: instr.op_span.end, ..instr.span }
    }

    /// What follows the name in a use; empty if nothing does, or if the use may be of another
    /// dump's value.
    fn copy(&self, instr: InstrId, src: &Src) -> Span {
        match self.scope.may_be_unrelated(self.cx, self.def, instr) {
            true => Span::default(),
            false => behind_name(self.cx, src),
        }
    }

    /// The usual outcome, found without collecting anything.
    fn is_shown_by(&self, span: Span) -> bool {
        readings(self.cx.slice(span), span.start).all(|it| {
            it.component < self.numbers.len() && it.shows(self.numbers[it.component], self.bits)
        })
    }

    /// None if there are more or fewer than components, as under a locale that writes `1,000000`.
    fn readings(&self, span: Span) -> SmallVec<[Reading<'shader>; 8]> {
        let mut all: SmallVec<[Reading; 8]> = readings(self.cx.slice(span), span.start).collect();
        if all.last().is_some_and(|last| last.component + 1 != self.numbers.len())
            || all.iter().any(|it| it.component >= self.numbers.len())
        {
            all.clear();
        }
        all
    }

    fn stale(&self, span: Span) -> impl Iterator<Item = Reading<'shader>> {
        self.readings(span)
            .into_iter()
            .filter(|it| !it.shows(self.numbers[it.component], self.bits))
    }

    fn copies(&self) -> impl Iterator<Item = Span> {
        self.cx.uses(self.value).iter().map(|used| self.copy(used.instr, used.src))
    }

    /// The edits after which every spelling shows `numbers`.
    fn respell(&self, numbers: &[u64]) -> Vec<Edit> {
        let dialect = self.cx.shader.dialect;
        let mut edits = Vec::new();
        for span in [self.spelling()].into_iter().chain(self.copies()) {
            let is_definition = span == self.spelling();
            for reading in self.readings(span) {
                let number = numbers[reading.component];
                if is_definition && reading.is_first {
                    if number != self.numbers[reading.component] {
                        edits.push((reading.span, exact(number, self.bits)));
                    }
                } else if !reading.shows(number, self.bits) {
                    edits.push((reading.span, reading.respelt(dialect, number, self.bits)));
                }
            }
        }
        edits
    }

    #[cold]
    fn diagnostic(&self, span: Span) -> Diagnostic {
        let (cx, stale) = (self.cx, self.stale(span).collect::<Vec<_>>());
        let (first, name) = (&stale[0], cx.name(self.value));
        let actual = first.respelt(cx.shader.dialect, self.numbers[first.component], self.bits);
        let message = format!(
            "this reads {}, but `{name}` has {actual}; only the first spelling in `load_const` counts",
            first.text,
        );
        let mut written = self.numbers.to_vec();
        let fits = stale.iter().rev().all(|reading| {
            reading
                .number(cx.shader.dialect, self.bits)
                .map(|number| written[reading.component] = number)
                .is_some()
        });
        let adopt = fits.then(|| {
            Fix::new(format!("Change `{name}` to {}", first.text), self.respell(&written))
        });
        let restore =
            Fix::new(format!("Keep `{name}` and show it as {actual}"), self.respell(self.numbers));
        let others =
            self.copies().filter(|&copy| copy != span).filter_map(|copy| self.stale(copy).next());
        let definition =
            (span != self.spelling()).then(|| (self.spelling(), format!("the value of `{name}`")));
        Diagnostic::new(STALE_CONSTANT, first.span, message)
            .with_note(definition)
            .with_note(others.map(|reading| (reading.span, "this copy differs too".into())))
            .with_fix(adopt)
            .with_fix([restore])
    }
}

/// The spelling that loses no bit.
fn exact(number: u64, bits: u8) -> String {
    match bits {
        1 => (number != 0).to_string(),
        _ => format!("0x{number:0digits$x}", digits = usize::from(bits / 4)),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::fix_all::apply;
    use super::super::testing::{assert_mends, check, problems};

    #[test]
    fn one_warning_mends_every_copy() {
        check(
            "
            32   %1 = load_const (0x3f000000 = 2.000000)
            32   %2 = fmul %0, %1 (0.500000)
            32   %3 = load_const (0x00000005)
            32x2 %4 = iadd %3 (0x7).xx, %3 (0x5).xx
            ",
            expect![[r#"
                warning[stale-constant]: this reads 2.000000, but `%1` has 0.500000; only the first spelling in `load_const` counts
                    32   %1 = load_const (0x3f000000 = 2.000000)
                                                       ^^^^^^^^
                  fix: Change `%1` to 2.000000
                  - 32   %1 = load_const (0x3f000000 = 2.000000)
                  - 32   %2 = fmul %0, %1 (0.500000)
                  + 32   %1 = load_const (0x40000000 = 2.000000)
                  + 32   %2 = fmul %0, %1 (2.000000)
                  fix: Keep `%1` and show it as 0.500000
                  - 32   %1 = load_const (0x3f000000 = 2.000000)
                  + 32   %1 = load_const (0x3f000000 = 0.500000)
                warning[stale-constant]: this reads 0x7, but `%3` has 0x5; only the first spelling in `load_const` counts
                    32x2 %4 = iadd %3 (0x7).xx, %3 (0x5).xx
                                       ^^^
                  line 3: the value of `%3`
                  fix: Change `%3` to 0x7
                  - 32   %3 = load_const (0x00000005)
                  - 32x2 %4 = iadd %3 (0x7).xx, %3 (0x5).xx
                  + 32   %3 = load_const (0x00000007)
                  + 32x2 %4 = iadd %3 (0x7).xx, %3 (0x7).xx
                  fix: Keep `%3` and show it as 0x5
                  - 32x2 %4 = iadd %3 (0x7).xx, %3 (0x5).xx
                  + 32x2 %4 = iadd %3 (0x5).xx, %3 (0x5).xx
            "#]],
        );
    }

    #[test]
    fn each_dialect_is_mended_each_way() {
        for [stale, adopted, restored] in [
            ["16 %1 = load_const (0x3c00 = -2.5)", "(0xc100 = -2.5)", "(0x3c00 = 1.000000)"],
            ["8 %1 = load_const (0xff = -2 = 255)", "(0xfe = -2 = 254)", "(0xff = -1 = 255)"],
            [
                "32 %1 = load_const (0x00000000 = -0.000000)",
                "(0x80000000 = -0.000000)",
                "(0x00000000 = 0.000000)",
            ],
            [
                "32 %1 = load_const (0x3f800000 = inf)",
                "(0x7f800000 = inf)",
                "(0x3f800000 = 1.000000)",
            ],
            [
                "32x2 %1 = load_const (0x0000000a, 0x0000000b) = (10, 12)",
                "0x0000000c) = (10, 12)",
                "0x0000000b) = (10, 11)",
            ],
            [
                "vec1 32 ssa_1 = load_const (0x3f800000 /* 2 */)",
                "(0x40000000 /* 2 */)",
                "(0x3f800000 /* 1.000000 */)",
            ],
            [
                "vec1 64 ssa_1 = load_const (0x               0 /* 1.0 */)",
                "(0x3ff0000000000000 /* 1.0 */)",
                " 0 /* 0.000000 */)",
            ],
            [
                "vec1 8 ssa_1 = load_const (0x01)\nvec1 8 ssa_2 = ineg ssa_1 /*(0x02)*/",
                "(0x02)\n",
                "/*(0x01)*/",
            ],
            ["1 %1 = load_const (true)\n1 %2 = inot %1 (false)", "load_const (false)", "%1 (true)"],
            [
                "32 %1.n = load_const (0x00000001)\n32 %2 = ineg %1.n (0x2)",
                "(0x00000002)",
                "%1.n (0x1)",
            ],
        ] {
            let found = problems(stale);
            assert_eq!(found.iter().map(|it| it.fixes.len()).collect::<Vec<_>>(), [2], "{stale}");
            for (fix, wanted) in found[0].fixes.iter().zip([adopted, restored]) {
                let fixed = apply(stale, &fix.edits);
                assert!(fixed.contains(wanted) && !fix.safe, "{stale} became {fixed}");
                assert_mends(stale, &found[0], fix);
            }
        }
    }

    #[test]
    fn a_number_that_does_not_fit_is_not_adopted() {
        assert_eq!(problems("8 %1 = load_const (0x10 = 300)")[0].fixes.len(), 1);
    }

    #[test]
    fn what_mesa_prints_agrees_with_itself() {
        let mut rng = fastrand::Rng::with_seed(1);
        let dialects = ["32 %0 = undefined", "vec1 32 ssa_0 = undefined"]
            .map(|it| ir_syntax::parse(it).dialect);
        for _ in 0..3000 {
            let bits = [8, 16, 32, 64][rng.usize(..4)];
            let edges = [
                0,
                1,
                0x7c00,
                0xfe00,
                0x7f80_0000,
                0xffc0_0000,
                0x8000_0001,
                0x4974_2400,
                u64::MAX,
            ];
            let mut number =
                || if rng.bool() { rng.u64(..) } else { edges[rng.usize(..edges.len())] };
            let numbers = [number(), number()].map(|it| it & u64::MAX >> (64 - bits));
            let (width, dialect) = (rng.u8(1..=2), dialects[rng.usize(..2)]);
            let spelling = ir_syntax::print::constant(dialect, &numbers[..width.into()], bits);
            let text = format!(
                "{} {} = load_const {spelling}",
                dialect.type_name(bits, width),
                dialect.value_name(1)
            );
            assert_eq!(problems(&text), [], "{text}");
        }
    }

    #[test]
    fn other_spellings_of_the_same_number_pass() {
        for spelling in [
            "(0x40490fdb = 3.14)",
            "(0x3dcccccd = 0.1000000000)",
            "(0x40000000 = 2)",
            "(0x7f7fffff = 340282346638528859811704183484516925440.000000)",
            "(0xffffffff = -nan = -1 = 4294967295)",
            "(1.5 = 0x3fc00000)",
            "(0x3f800000 /* one */)",
            "(0x3f800000 /* was 2.0 */)",
            "(0x3f800000)\n32 %2 = fneg %1 (1,000000)",
            "(0xffffffff)\n32 %2 = b32csel %1 (true), %0, %0",
        ] {
            assert_eq!(problems(&format!("32 %1 = load_const {spelling}")), [], "{spelling}");
        }
    }
}
