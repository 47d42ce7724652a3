//! Derefs against their variables and parents, and the loads and stores through them.

use ir_syntax::ir::{
    Deref, DerefKind, InstrId, InstrKind, Role, Shape, Span, Src, Symbol, Type, Variable,
};
use ir_syntax::ops::{AluType, BaseType, Intrinsic, TexSource};

use super::checker::{Checker, Scope, Use, Verdict};
use super::code::rules;
use super::indices::{ALIGNMENT, alignment_problem};
use super::sizes::Size;
use super::{Diagnostic, Fix, variables};

rules! {
    DEREF_OPERAND = "deref-operand", Error, "An operand must be a deref, or must not be one",
    "
    Loads, stores, texture sources and the links of a deref chain take the result of a `deref_` instruction. Any
    other pointer needs a `deref_cast` first. A deref cannot be a condition, and one of an input, output or uniform
    cannot pass through a phi.
    ",
    wrong: "
        32 %1 = iadd %0, %0
        32 %2 = @load_deref (%1) (access=none)
    ",
    mended: "
        32 %1 = deref_var &depth (shader_in float)
        32 %2 = @load_deref (%1) (access=none)
    ";

    DEREF_MODE = "deref-mode", Error, "A deref has the wrong mode",
    "
    A deref has the mode of its variable or its parent; a cast keeps at least one of its parent's. Inputs,
    uniforms, uniform buffers, constants and system values cannot be written. A pass that changes a variable's mode
    must call `nir_fixup_deref_modes`.
    ",
    wrong: "
        decl_var shader_in INTERP_MODE_NONE none vec4 color (VARYING_SLOT_VAR0.xyzw, 0, 0)
        32 %1 = deref_var &color (shader_out vec4)
    ",
    mended: "
        decl_var shader_in INTERP_MODE_NONE none vec4 color (VARYING_SLOT_VAR0.xyzw, 0, 0)
        32 %1 = deref_var &color (shader_in vec4)
    ";

    DEREF_TYPE = "deref-type", Error, "A deref has the wrong type",
    "
    A deref has the type of its variable, or of an element of its parent. Only scalars and vectors are loaded and
    stored, and a copy needs the same type on both sides. A vector is indexed only in memory that allows it. The
    members of a struct are checked only where the dump declares them.
    ",
    wrong: "
        32 %1 = deref_var &lights (uniform vec4[8])
        32 %2 = deref_array &(*%1)[%0] (uniform vec3)
    ",
    mended: "
        32 %1 = deref_var &lights (uniform vec4[8])
        32 %2 = deref_array &(*%1)[%0] (uniform vec4)
    ";
}

const READ_ONLY: [&str; 5] = ["shader_in", "uniform", "system", "constant", "ubo"];
/// Those that a generic pointer may mix.
const GENERIC: [&str; 5] = ["shader_temp", "function_temp", "shared", "global", "generic"];
/// No release lets a deref of these index a vector.
const WHOLE_VECTORS: [&str; 13] = [
    "shader_in",
    "uniform",
    "constant",
    "image",
    "shader_call_data",
    "shader_call_data_in",
    "shader_call_data_out",
    "ray_hit_attrib",
    "node_payload",
    "node_payload_in",
    "pixel_local",
    "pixel_local_in",
    "pixel_local_out",
];
/// Passes rely on following a deref of these back to its variable.
const TRACEABLE: [&str; 3] = ["shader_in", "shader_out", "uniform"];

impl<'a> Checker<'a> {
    pub(super) fn deref_behind(&self, src: &Src) -> Option<&'a Deref> {
        match &self.shader[self.definition(src)?].kind {
            InstrKind::Deref(deref) => Some(deref),
            _ => None,
        }
    }

    pub(crate) fn type_behind(&self, src: &Src) -> Option<&'a Type> {
        Some(&self.shader[self.deref_behind(src)?.ty?.0])
    }

    fn modes_behind(&self, src: &Src) -> impl Iterator<Item = &'a str> + use<'a> {
        let shader = self.shader;
        self.deref_behind(src)
            .and_then(|deref| deref.modes)
            .into_iter()
            .flat_map(|(modes, _)| shader[modes].split('|'))
    }
}

pub(super) fn needs_deref(cx: &Checker, used: &Use) -> bool {
    let is_first = cx.shader.srcs(used.instr).first() == Some(used.src);
    match cx.shader[used.instr].kind {
        InstrKind::Deref(deref) => is_first && !matches!(deref.kind, DerefKind::Cast { .. }),
        InstrKind::Intrinsic(Intrinsic::load_deref | Intrinsic::store_deref, _) => is_first,
        InstrKind::Intrinsic(Intrinsic::copy_deref, _) => true,
        _ => {
            matches!(used.src.role, Role::Tex(TexSource::texture_deref | TexSource::sampler_deref))
        }
    }
}

pub(super) fn expect_deref(cx: &Checker, src: &Src) -> Verdict {
    if cx.definition(src).is_none() || cx.deref_behind(src).is_some() {
        return Ok(());
    }
    let message = format!("`{}` is not a deref", cx.slice(src.name_span));
    Diagnostic::new(DEREF_OPERAND, src.name_span, message).with_note(cx.defined_here(src)).raise()
}

pub(super) fn check_phi_source(cx: &Checker, src: &Src) -> Verdict {
    let Some(mode) = cx.modes_behind(src).find(|mode| TRACEABLE.contains(mode)) else {
        return Ok(());
    };
    let message = format!("a deref of mode `{mode}` cannot pass through a phi");
    Diagnostic::new(DEREF_OPERAND, src.name_span, message).with_note(cx.defined_here(src)).raise()
}

pub(super) fn check(cx: &Checker, scope: &Scope, instr: InstrId, deref: &Deref) -> Verdict {
    match (deref.kind, cx.shader.srcs(instr)) {
        (DerefKind::Var { name, span, variable }, _) => {
            match variables::resolve(cx, scope, deref, name, span, variable)? {
                Some(variable) => check_variable(cx, deref, variable),
                None => Ok(()),
            }
        }
        (DerefKind::Cast { align_mul, align_offset, .. }, [parent]) => {
            check_cast_modes(cx, deref, parent)?;
            let problem = match (align_mul, align_offset) {
                (0, 0) => None,
                _ => alignment_problem(align_mul.into(), align_offset.into()),
            };
            problem.map_or(Ok(()), |message| {
                Diagnostic::new(ALIGNMENT, cx.shader[instr].op_span, message).raise()
            })
        }
        (_, [parent, index @ ..]) => check_link(cx, instr, deref, parent, index.first()),
        _ => Ok(()),
    }
}

fn check_variable(cx: &Checker, deref: &Deref, variable: &Variable) -> Verdict {
    let name = &cx.shader[variable.name];
    let noted = |diagnostic: Diagnostic| {
        diagnostic.with_note([(variable.name_span, format!("`{name}` is declared here"))])
    };
    if let Some(diagnostic) = wrong_mode(cx, deref, variable.mode, name) {
        return noted(diagnostic).raise();
    }
    match deref.ty {
        // A declaration shows only the last word of a struct's name for certain.
        Some((_, span))
            if cx.slice(span).contains(' ') && cx.slice(variable.span).contains(cx.slice(span)) =>
        {
            Ok(())
        }
        Some((ty, span)) if ty != variable.ty => {
            let (found, wanted) =
                (&cx.shader[cx.shader[ty].name], &cx.shader[cx.shader[variable.ty].name]);
            noted(wrong_type(span, found, wanted, &format!("`{name}` is"))).raise()
        }
        _ => Ok(()),
    }
}

fn wrong_mode(cx: &Checker, deref: &Deref, wanted: Symbol, owner: &str) -> Option<Diagnostic> {
    let (found, span) = deref.modes.filter(|&(found, _)| found != wanted)?;
    let (found, wanted) = (&cx.shader[found], &cx.shader[wanted]);
    let fix = Fix::new(format!("Change the mode to `{wanted}`"), [(span, wanted.to_string())]);
    Some(
        Diagnostic::new(
            DEREF_MODE,
            span,
            format!("the mode is `{found}`, but `{owner}` has `{wanted}`"),
        )
        .with_fix([fix]),
    )
}

pub(super) fn wrong_type(span: Span, found: &str, wanted: &str, subject: &str) -> Diagnostic {
    let fix = Fix::new(format!("Change the type to `{wanted}`"), [(span, wanted.to_string())]);
    Diagnostic::new(DEREF_TYPE, span, format!("the type is `{found}`, but {subject} `{wanted}`"))
        .with_fix([fix])
}

fn check_cast_modes(cx: &Checker, deref: &Deref, parent: &Src) -> Verdict {
    let Some((modes, span)) = deref.modes else { return Ok(()) };
    let own = || cx.shader[modes].split('|');
    if own().nth(1).is_some() && !own().all(|mode| GENERIC.contains(&mode)) {
        return Diagnostic::new(
            DEREF_MODE,
            span,
            "only temporary, shared and global modes can be mixed",
        )
        .raise();
    }
    let is_kept = |mode: &str| {
        // A pointer into a descriptor heap is cast to whatever the heap holds.
        let contents: &[&str] = match mode {
            "resource_heap" => &["image", "uniform", "ubo", "ssbo"],
            "sampler_heap" => &["uniform"],
            _ => &[],
        };
        own().any(|own| own == mode || contents.contains(&own))
    };
    let inherited = cx.deref_behind(parent).and_then(|parent| parent.modes);
    let wrong = inherited.filter(|_| !cx.modes_behind(parent).any(is_kept));
    let wrong =
        wrong.and_then(|(modes, _)| wrong_mode(cx, deref, modes, cx.slice(parent.name_span)));
    wrong.map_or(Ok(()), |diagnostic| diagnostic.with_note(cx.defined_here(parent)).raise())
}

fn check_link(
    cx: &Checker,
    instr: InstrId,
    deref: &Deref,
    parent: &Src,
    index: Option<&Src>,
) -> Verdict {
    expect_deref(cx, parent)?;
    let parent_name = cx.slice(parent.name_span);
    let modes = cx.deref_behind(parent).and_then(|parent| parent.modes);
    let wrong = modes.and_then(|(modes, _)| wrong_mode(cx, deref, modes, parent_name));
    if let Some(diagnostic) = wrong.or_else(|| wrong_link(cx, deref, parent)) {
        return diagnostic.with_note(cx.defined_here(parent)).raise();
    }
    cx.expect_result(instr, cx.size(parent), || format!("its parent `{parent_name}` has"))?;
    let Some(index) = index else { return Ok(()) };
    cx.expect_operand(instr, index, Size { bits: cx.dest_size(instr).bits, components: 1 }, || {
        "this deref's index has".into()
    })
}

fn wrong_link(cx: &Checker, deref: &Deref, parent: &Src) -> Option<Diagnostic> {
    let outer = cx.type_behind(parent)?;
    let (name, outer_name) = (cx.slice(parent.name_span), &cx.shader[outer.name]);
    let unfit = |lack: &str| {
        Some(Diagnostic::new(
            DEREF_TYPE,
            parent.name_span,
            format!("`{name}` points to a `{outer_name}`, which {lack}"),
        ))
    };
    let (found, span) = deref.ty?;
    let found_name = &cx.shader[cx.shader[found].name];
    let element = match (deref.kind, outer.shape) {
        (DerefKind::PtrAsArray, _) => {
            let kind = cx.deref_behind(parent)?.kind;
            let has_stride =
                matches!(kind, DerefKind::Array | DerefKind::PtrAsArray | DerefKind::Cast { .. });
            let message = "`deref_ptr_as_array` needs a cast or an array element as its parent";
            return (!has_stride)
                .then(|| Diagnostic::new(DEREF_OPERAND, parent.name_span, message));
        }
        (DerefKind::Struct { field }, Shape::Opaque) => {
            return cx.wrong_member(deref, parent, field);
        }
        (DerefKind::Struct { .. }, _) => return unfit("has no members"),
        (_, Shape::Opaque) if !cx.is_struct(outer) => return None,
        (_, Shape::Array { element, .. }) if element == found => return None,
        (_, Shape::Array { element, .. }) => {
            return Some(wrong_type(
                span,
                found_name,
                &cx.shader[cx.shader[element].name],
                "the elements are",
            ));
        }
        (_, Shape::Numeric { scalar, rows, columns: 2.. }) => {
            Shape::Numeric { scalar, rows, columns: 1 }
        }
        (_, Shape::Numeric { scalar, rows: 2.., .. }) => {
            if let Some(mode) = cx.modes_behind(parent).find(|mode| WHOLE_VECTORS.contains(mode)) {
                return unfit(&format!("cannot be indexed in mode `{mode}`"));
            }
            Shape::Numeric { scalar, rows: 1, columns: 1 }
        }
        _ => return unfit("has no elements"),
    };
    let is_wrong = ![element, Shape::Opaque].contains(&cx.shader[found].shape);
    is_wrong.then(|| {
        Diagnostic::new(
            DEREF_TYPE,
            span,
            format!("an element of a `{outer_name}` is no `{found_name}`"),
        )
    })
}

pub(super) fn check_access(cx: &Checker, instr: InstrId, intrinsic: Intrinsic) -> Verdict {
    let [pointer, rest @ ..] = cx.shader.srcs(instr) else { return Ok(()) };
    expect_deref(cx, pointer)?;
    let fault = |code, message| {
        Diagnostic::new(code, pointer.name_span, message).with_note(cx.defined_here(pointer))
    };
    if let Some(mode) =
        cx.modes_behind(pointer).find(|mode| !rest.is_empty() && READ_ONLY.contains(mode))
    {
        return fault(DEREF_MODE, format!("memory of mode `{mode}` cannot be written")).raise();
    }
    let Some(ty) = cx.type_behind(pointer) else { return Ok(()) };
    let name = &cx.shader[ty.name];
    match (ty.shape, rest) {
        (_, [from]) if intrinsic == Intrinsic::copy_deref => {
            expect_deref(cx, from)?;
            let Some(other) =
                cx.type_behind(from).filter(|other| !differ_in_layout_only(cx, ty, other))
            else {
                return Ok(());
            };
            let message = format!("a `{}` cannot be copied to a `{name}`", &cx.shader[other.name]);
            fault(DEREF_TYPE, message).with_note(cx.defined_here(from)).raise()
        }
        (Shape::Numeric { scalar, rows, columns: 1 }, []) => {
            cx.expect_result(instr, held(scalar, rows, cx.dest_size(instr)), || {
                format!("a `{name}` has")
            })
        }
        (Shape::Numeric { scalar, rows, columns: 1 }, [value]) => {
            cx.expect_operand(instr, value, held(scalar, rows, cx.size(value)), || {
                format!("a `{name}` has")
            })
        }
        (Shape::Resource { .. }, []) => {
            cx.expect_result(instr, Size::width(1), || format!("a `{name}` has"))
        }
        (Shape::Resource { .. }, [value, ..]) => {
            cx.expect_operand(instr, value, Size::width(1), || format!("a `{name}` has"))
        }
        (Shape::Opaque, _) if !cx.is_struct(ty) && !name.starts_with("coopmat<") => Ok(()),
        _ => fault(DEREF_TYPE, format!("`{intrinsic}` takes a scalar or a vector, not a `{name}`"))
            .raise(),
    }
}

/// Strides and row-major marks show in a type's name, as in `mat4x16a0BRM`, and a copy may change
/// them.
fn differ_in_layout_only<'a>(cx: &Checker<'a>, mut a: &'a Type, mut b: &'a Type) -> bool {
    loop {
        match (a.shape, b.shape) {
            (
                Shape::Array { element, length },
                Shape::Array { element: other, length: as_long },
            ) if length == as_long => {
                (a, b) = (&cx.shader[element], &cx.shader[other]);
            }
            (Shape::Numeric { .. }, _) => return a.shape == b.shape,
            _ => return a == b,
        }
    }
}

/// The size of a value of a type. A boolean may have 1 bit or 32.
fn held(scalar: AluType, components: u8, found: Size) -> Size {
    let bits = if scalar.base == BaseType::Bool {
        if found.bits == 32 { 32 } else { 1 }
    } else {
        scalar.bits
    };
    Size { bits, components }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::probes::expect_rows;
    use super::super::testing::{check, check_clean};

    #[test]
    fn a_wrong_link_is_not_held_against_the_chain() {
        check(
            "
            decl_var uniform INTERP_MODE_NONE none mat4[2] bones (~0, 0, 0)
            32   %1 = deref_var &bones (uniform mat3[2])
            32   %2 = deref_array &(*%1)[%0] (uniform mat4)
            32   %3 = deref_array &(*%2)[1] (uniform vec4)
            32x4 %4 = @load_deref (%3) (access=none)
            ",
            expect![[r#"
                error[deref-type]: the type is `mat3[2]`, but `bones` is `mat4[2]`
                    32   %1 = deref_var &bones (uniform mat3[2])
                                                        ^^^^^^^
                  line 1: `bones` is declared here
                  fix: Change the type to `mat4[2]`
                  - 32   %1 = deref_var &bones (uniform mat3[2])
                  + 32   %1 = deref_var &bones (uniform mat4[2])
            "#]],
        );
    }

    #[test]
    fn accesses() {
        check(
            "
            32   %1 = deref_var &color (shader_in vec4)
            32x3 %2 = @load_deref (%1) (access=none)
            @store_deref (%1, %9) (wrmask=xyzw, access=none)
            32   %3 = deref_var &weights (function_temp float[4])
            @copy_deref (%3, %1) (dst_access=none, src_access=none)
            32   %4 = deref_struct &%3->first (function_temp float)
            ",
            expect![[r#"
                error[result-size]: `%2` has 3 components, but a `vec4` has 4 components
                    32x3 %2 = @load_deref (%1) (access=none)
                    ^^^^^^^
                  fix: Change the destination to `32x4`
                  - 32x3 %2 = @load_deref (%1) (access=none)
                  + 32x4 %2 = @load_deref (%1) (access=none)
                error[deref-mode]: memory of mode `shader_in` cannot be written
                    @store_deref (%1, %9) (wrmask=xyzw, access=none)
                                  ^^
                  line 1: `%1` is defined here
                error[deref-type]: a `vec4` cannot be copied to a `float[4]`
                    @copy_deref (%3, %1) (dst_access=none, src_access=none)
                                 ^^
                  line 4: `%3` is defined here
                  line 1: `%1` is defined here
                error[deref-type]: `%3` points to a `float[4]`, which has no members
                    32   %4 = deref_struct &%3->first (function_temp float)
                                            ^^
                  line 4: `%3` is defined here
            "#]],
        );
    }

    #[test]
    fn vectors_are_indexed_only_in_some_modes() {
        for (mode, words) in [
            ("ssbo", ""),
            ("function_temp", ""),
            ("uniform", "in mode `uniform`"),
            ("shader_in", "in mode"),
        ] {
            let lines = format!(
                "32 %8 = deref_cast (vec4 *)%1 ({mode} vec4); 32 %9 = deref_array &(*%8)[%1] ({mode} float)"
            );
            expect_rows("COMPUTE", &[(&lines, words)]);
        }
    }

    #[test]
    fn a_sampler_is_loaded_as_a_scalar() {
        for (size, words) in [("64", ""), ("32x2", "has 1 component")] {
            let lines = format!(
                "32 %8 = deref_cast (sampler2D *)%1 (uniform sampler2D); {size} %9 = @load_deref (%8)"
            );
            expect_rows("FRAGMENT", &[(&lines, words)]);
        }
    }

    #[test]
    fn a_heap_is_cast_to_what_it_holds() {
        for (from, to, words) in [
            ("resource_heap", "ssbo", ""),
            ("resource_heap", "shared", "the mode is `shared`"),
            ("sampler_heap", "uniform", ""),
            ("sampler_heap", "image", "the mode is `image`"),
        ] {
            let lines = format!(
                "32 %8 = deref_cast (uint *)%1 ({from} uint); 32 %9 = deref_cast (uint *)%8 ({to} uint)"
            );
            expect_rows("COMPUTE", &[(&lines, words)]);
        }
    }

    #[test]
    fn a_boolean_may_have_32_bits() {
        check_clean(
            "
            32 %1 = deref_var &flag (function_temp bool)
            32 %2 = @load_deref (%1) (access=none)
            1  %3 = @load_deref (%1) (access=none)
            ",
        );
    }

    #[test]
    fn a_copy_may_change_the_layout_but_not_the_type() {
        let faults = |from: &str| {
            let text = format!(
                "32 %0 = deref_var &a (function_temp mat4[2])\n32 %1 = deref_var &b (ubo {from})\n@copy_deref (%0, %1)\n"
            );
            super::super::testing::problems(&text).len()
        };
        assert_eq!(["mat4x16a0BRM[2]", "mat3x16a0B[2]", "mat4[3]"].map(faults), [0, 1, 1]);
    }
}
