//! What a dump shows of its structs: that a type has members, and with
//! `NIR_DEBUG=print_struct_decls` which.

use ir_syntax::ir::{Deref, DerefKind, InstrKind, Span, Src, Symbol, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Diagnostic;
use super::checker::Checker;
use super::derefs::{DEREF_TYPE, wrong_type};

#[derive(Default)]
pub(super) struct Structs<'a> {
    /// The types of which a deref takes a member.
    entered: FxHashSet<Symbol>,
    /// The name and type of each member. Types are as printed, since a `#N` tells namesakes apart.
    declared: FxHashMap<&'a str, Vec<(&'a str, &'a str)>>,
}

impl<'a> Checker<'a> {
    fn structs(&self) -> &Structs<'a> {
        self.structs.get_or_init(|| {
            let shader = self.shader;
            let parents = shader.instrs.iter().filter_map(|instr| match instr.kind {
                InstrKind::Deref(Deref { kind: DerefKind::Struct { .. }, .. }) => {
                    shader[instr.srcs].first()
                }
                _ => None,
            });
            let end =
                shader.functions.iter().map(|function| function.span.start).min().unwrap_or(0);
            Structs {
                entered: parents
                    .filter_map(|parent| Some(self.type_behind(parent)?.name))
                    .collect(),
                declared: declarations(self.slice(Span { start: 0, end })),
            }
        })
    }

    /// For an opaque type, which may as well be a kind of number that we do not know.
    pub(super) fn is_struct(&self, ty: &Type) -> bool {
        self.structs().entered.contains(&ty.name)
            || self.structs().declared.contains_key(&self.shader[ty.name])
    }

    pub(super) fn wrong_member(
        &self,
        deref: &Deref,
        parent: &Src,
        field: Symbol,
    ) -> Option<Diagnostic> {
        let (outer, field) = (self.slice(self.deref_behind(parent)?.ty?.1), &self.shader[field]);
        let members = self.structs().declared.get(outer)?;
        let (span, mut types) =
            (deref.ty?.1, members.iter().filter(|it| it.0 == field).map(|it| it.1));
        let Some(wanted) = types.next() else {
            return Some(Diagnostic::new(
                DEREF_TYPE,
                parent.name_span,
                format!("a `{outer}` has no member `{field}`"),
            ));
        };
        let found = self.slice(span);
        (found != wanted && types.all(|ty| ty != found))
            .then(|| wrong_type(span, found, wanted, &format!("`{field}` is")))
    }
}

/// Reads from the end of each line, since a log may put anything before it. A struct with a line of
/// any other form is left out.
fn declarations(text: &str) -> FxHashMap<&str, Vec<(&str, &str)>> {
    let mut declared = FxHashMap::default();
    let mut open = None;
    for line in text.lines().map(str::trim_end) {
        let member = || {
            line.strip_suffix(';')?
                .rsplit_once("   ")?
                .1
                .split_once(' ')
                .filter(|it| !it.1.contains(' '))
        };
        open = match (open, line.strip_suffix(" {").and_then(|head| head.split_once("struct "))) {
            (_, Some((_, name))) => Some((name, Vec::new())),
            (Some((name, members)), _) if line.ends_with('}') => {
                declared.insert(name, members);
                None
            }
            (Some((name, mut members)), _) => member().map(|(ty, field)| {
                members.push((field, ty));
                (name, members)
            }),
            (None, _) => None,
        };
    }
    declared
}

#[cfg(test)]
mod tests {
    use super::super::probes::{expect_fault, shader};

    const POINTER: &str = "32 %7 = deref_cast (Light *)%1 (ssbo Light)";

    #[test]
    fn a_type_with_a_member_is_a_struct() {
        let member = "32 %8 = deref_struct &%7->power (ssbo float)";
        for (line, words) in [
            ("32 %9 = @load_deref (%7)", "a scalar or a vector"),
            ("@store_deref (%7, %1) (wrmask=x)", "a scalar or a vector"),
            ("32 %9 = deref_array &(*%7)[0] (ssbo float)", "has no elements"),
            ("32x4 %9 = (float32)tex %7 (texture_deref), %2 (coord), 2D", "cannot point to"),
        ] {
            expect_fault(&shader("COMPUTE", &format!("{POINTER}; {member}; {line}")), line, words);
            expect_fault(&shader("COMPUTE", &format!("{POINTER}; {line}")), "", "");
        }
    }

    #[test]
    fn members_match_a_printed_declaration() {
        for (member, words) in [
            ("power (ssbo float)", ""),
            ("power (ssbo uint)", "`power` is `float`"),
            ("hue (ssbo float)", "no member"),
        ] {
            let text = shader("COMPUTE", &format!("{POINTER}; 32 %8 = deref_struct &%7->{member}"));
            let declared = text.replace(
                "decl_function",
                "struct Light {\n   vec3 at;\n   float power;\n}\ndecl_function",
            );
            expect_fault(&declared, member, words);
        }
    }
}
