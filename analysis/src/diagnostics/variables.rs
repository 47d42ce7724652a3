//! The declarations of variables, and the derefs that name them.

use ir_syntax::ir::{Deref, Function, Shape, Span, Stage, Symbol, Type, Variable, VariableId};
use ir_syntax::ops::BaseType;

use super::checker::{Checker, Fault, Scope};
use super::code::rules;
use super::opcodes::similar;
use super::{Diagnostic, Fix};

rules! {
    UNDEFINED_VARIABLE = "undefined-variable", Error, "A deref names a variable that is not declared",
    "
    In a whole shader, with its `shader:` line, every variable has a `decl_var`, and a `function_temp` one is
    visible only in its own function. A pass that removes a variable must remove its derefs too. Newer
    releases do not print an input or output that has no location yet, so in their dumps those pass.
    ",
    wrong: "
        shader: MESA_SHADER_FRAGMENT
        decl_var shader_in INTERP_MODE_NONE none vec4 color (VARYING_SLOT_VAR0.xyzw, 0, 0)
        impl main {
            block b0:
            32 %0 = deref_var &colour (shader_in vec4)
            block b1:
        }
    ",
    mended: "
        shader: MESA_SHADER_FRAGMENT
        decl_var shader_in INTERP_MODE_NONE none vec4 color (VARYING_SLOT_VAR0.xyzw, 0, 0)
        impl main {
            block b0:
            32 %0 = deref_var &color (shader_in vec4)
            block b1:
        }
    ";

    VARIABLE = "variable", Error, "A variable's mode, type and qualifiers do not go together",
    "
    A `compact` or `per_view` variable is an array, the former of scalars. One of mode `image` holds images and is
    not `bindless`. `per_vertex` belongs to fragment shaders, and the modes for payloads and hit attributes to the
    stages that have them. A function declares only temporaries of its own, and the shader none of those. An
    initializer has one number for each scalar.
    ",
    wrong: "decl_var image INTERP_MODE_NONE none vec4 target (0, 0, 0)",
    mended: "decl_var image INTERP_MODE_NONE none r32_uint uimage2D target (0, 0, 0)";
}

/// Looking for a similar name takes a pass over the variables, so only the first few diagnostics
/// get one.
const MAX_SEARCHES: usize = 64;

pub(super) fn check(cx: &Checker) {
    for variable in &cx.shader.variables {
        if let Some(problem) = problem(cx, variable) {
            let message = format!("`{}` {problem}", &cx.shader[variable.name]);
            cx.report(Diagnostic::new(VARIABLE, variable.name_span, message));
        }
    }
}

fn problem(cx: &Checker, variable: &Variable) -> Option<&'static str> {
    let shader = cx.shader;
    let has = |qualifier: &str| variable.qualifiers.iter().any(|&it| &shader[it] == qualifier);
    let element_of = |ty: &&Type| match ty.shape {
        Shape::Array { element, .. } => Some(&shader[element]),
        _ => None,
    };
    let ty = &shader[variable.ty];
    let innermost = std::iter::successors(Some(ty), element_of).last()?;
    let (mode, is_array) = (&shader[variable.mode], innermost != ty);
    let is_scalar = matches!(innermost.shape, Shape::Numeric { rows: 1, columns: 1, .. });
    let is_image = innermost.shape == Shape::Opaque
        && !(mode == "image" && cx.is_struct(innermost))
        || ["image", "ubpass"].iter().any(|it| shader[innermost.name].contains(it));
    let stage = shader.header.stage;
    let is_compact = cx.slice(variable.span).ends_with(") compact");
    let depth = std::iter::successors(Some(ty), element_of).count() - 1;
    let is_local = variable.function.map(|function| shader[function].is_whole);
    let is_outside_functions = || {
        let is_before =
            |function: &Function| function.is_whole && function.span.start > variable.span.start;
        is_local.is_none() && stage.is_some() && shader.functions.first().is_some_and(is_before)
    };
    let problems = [
        (is_compact && !(is_array && is_scalar), "is `compact`, but no array of scalars"),
        (
            is_compact && compact_depth(cx, mode, has).is_some_and(|wanted| wanted != depth),
            "is `compact`, so it has one dimension, and one more only if it is for each vertex",
        ),
        (
            is_local == Some(true) && mode != "function_temp",
            "is declared in a function, but is no `function_temp`",
        ),
        (
            mode == "function_temp" && is_outside_functions(),
            "is a `function_temp`, but is declared in no function",
        ),
        (mode == "generic" || mode.contains('|'), "has more than one mode"),
        (has("per_view") && !is_array, "is `per_view`, but no array"),
        (mode == "image" && !is_image, "has the mode `image`, but not the type of one"),
        (mode == "image" && has("bindless"), "has the mode `image`, so it cannot be `bindless`"),
        (
            has("per_vertex") && stage.is_some_and(|it| it != Stage::Fragment),
            "is `per_vertex` outside a fragment shader",
        ),
        (stage.is_some_and(|stage| !has_mode(stage, mode)), "has a mode that this stage does not"),
        (has_wrong_initializer(cx, variable), "has an initializer of another size than its type"),
    ];
    problems.into_iter().find(|(is_wrong, _)| *is_wrong).map(|(_, problem)| problem)
}

/// How many dimensions a compact variable has, if the text settles it.
fn compact_depth(cx: &Checker, mode: &str, has: impl Fn(&str) -> bool) -> Option<usize> {
    use Stage::*;
    let is_per_vertex = match (mode, cx.shader.header.stage?) {
        _ if has("per_view") => return None,
        _ if has("patch") => false,
        ("shader_in", Geometry | TessControl | TessEval) | ("shader_out", TessControl | Mesh) => {
            true
        }
        // Older releases do not print `per_vertex`.
        ("shader_in", Fragment) if !cx.is_recent() => return None,
        _ => has("per_vertex"),
    };
    Some(1 + usize::from(is_per_vertex))
}

fn has_wrong_initializer(cx: &Checker, variable: &Variable) -> bool {
    let text = cx.slice(variable.span);
    let Some(numbers) =
        variable.initializer.as_ref().filter(|it| !it.is_empty() && text.ends_with('}'))
    else {
        return false;
    };
    let (mut shape, mut count) = (cx.shader[variable.ty].shape, 1usize);
    let elements = text.split_once(" = {").map(|(_, list)| groups(list));
    // A list that was cut short, or typed without its inner braces, has no elements to count.
    if let (Shape::Array { length, .. }, Some(Some(found @ 1..))) = (shape, elements)
        && found != length as usize
    {
        return true;
    }
    while let Shape::Array { element, length } = shape {
        (shape, count) = (cx.shader[element].shape, count.saturating_mul(length as usize));
    }
    let Shape::Numeric { scalar, rows, columns } = shape else { return false };
    // Of a vector of 64-bit integers, Mesa prints only the first component.
    let is_abridged = scalar.bits == 64 && scalar.base != BaseType::Float && numbers.len() == count;
    elements != Some(None)
        && !is_abridged
        && numbers.len() != count.saturating_mul(usize::from(rows) * usize::from(columns))
}

/// The groups in braces that stand directly in a list, which starts behind its own brace. `None` if
/// it does not end.
fn groups(list: &str) -> Option<usize> {
    let (mut depth, mut count) = (0, 0);
    for byte in list.bytes() {
        match byte {
            b'{' => (depth, count) = (depth + 1, count + usize::from(depth == 0)),
            b'}' if depth == 0 => return Some(count),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

fn has_mode(stage: Stage, mode: &str) -> bool {
    use Stage::*;
    match mode {
        "shader_call_data_in" => {
            matches!(stage, AnyHit | ClosestHit | Miss | Intersection | Callable)
        }
        "shader_call_data" | "shader_call_data_out" => {
            stage == RayGen || has_mode(stage, "shader_call_data_in")
        }
        "ray_hit_attrib" => matches!(stage, AnyHit | ClosestHit | Intersection),
        "task_payload" => matches!(stage, Task | Mesh),
        "node_payload" | "node_payload_in" => stage == Compute,
        _ => true,
    }
}

/// The variable that a `deref_var` names, unless the text leaves its declaration out.
pub(super) fn resolve<'a>(
    cx: &Checker<'a>,
    scope: &Scope,
    deref: &Deref,
    name: Symbol,
    span: Span,
    variable: Option<VariableId>,
) -> Result<Option<&'a Variable>, Box<Fault>> {
    let shader = cx.shader;
    let is_visible =
        |variable: &&Variable| variable.function.is_none_or(|function| function == scope.id);
    let visible = variable.map(|variable| &shader[variable]).filter(is_visible);
    let Some(header) = shader.header.span.filter(|_| visible.is_none()) else { return Ok(visible) };
    if !scope.function.is_whole || !shader.errors.is_empty() || cx.is_header_cut(header) {
        return Ok(None);
    }
    // Mesa prints inputs and outputs by their location, and so leaves out those that have none yet.
    let is_io =
        deref.modes.is_some_and(|(mode, _)| matches!(&shader[mode], "shader_in" | "shader_out"));
    if is_io && cx.looks_printed() && cx.is_at_least(23, 3) {
        return Ok(None);
    }
    let name = &shader[name];
    // In a declaration, a name with spaces cannot be told from the name of a struct before it.
    if name.contains(' ') {
        return Ok(None);
    }
    let suits = |it: &&Variable| {
        deref.ty.is_none_or(|ty| ty.0 == it.ty)
            && deref.modes.is_none_or(|modes| modes.0 == it.mode)
    };
    let searched = if cx.found.borrow().len() < MAX_SEARCHES { &shader.variables[..] } else { &[] };
    let candidates = searched.iter().filter(is_visible).filter(suits).map(|it| &shader[it.name]);
    let fixes = similar(name, candidates).into_iter().take(3);
    let fixes =
        fixes.map(|other| Fix::new(format!("Change to `{other}`"), [(span, other.to_string())]));
    let diagnostic =
        Diagnostic::new(UNDEFINED_VARIABLE, span, format!("there is no variable `{name}` here"));
    diagnostic.with_fix(fixes).raise().map(|()| None)
}

impl Checker<'_> {
    /// Whether someone has shortened the declarations with `...`.
    fn is_header_cut(&self, header: Span) -> bool {
        *self.header_cut.get_or_init(|| {
            let bodies = self.shader.functions.iter().filter_map(|function| function.impl_name);
            let end = bodies.map(|name| name.start).min().unwrap_or(header.end);
            let declarations = self.slice(Span { start: header.end, end });
            declarations.contains("...") || declarations.contains('…')
        })
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::probes::{expect_fault, expect_rows, shader};
    use super::super::testing::check;

    #[test]
    fn a_dump_may_leave_out_inputs_but_not_uniforms() {
        check(
            "
            shader: MESA_SHADER_FRAGMENT
            source_blake3: {0x1, 0x2, 0x3, 0x4, 0x5, 0x6, 0x7, 0x8}
            prev_stage: MESA_SHADER_VERTEX
            api_subgroup_size: 64
            num_textures: 1
            decl_var uniform INTERP_MODE_NONE none vec4 tint (~0, 0, 0)
            impl main {
                block b0:
                32 %0 = deref_var &uv (shader_in vec2)
                32 %1 = deref_var &tin (uniform vec4)
                block b1:
            }
            ",
            expect![[r#"
                error[undefined-variable]: there is no variable `tin` here
                        32 %1 = deref_var &tin (uniform vec4)
                                           ^^^
                  fix: Change to `tint`
                  -     32 %1 = deref_var &tin (uniform vec4)
                  +     32 %1 = deref_var &tint (uniform vec4)
            "#]],
        );
    }

    #[test]
    fn declarations() {
        check(
            "
            shader: MESA_SHADER_FRAGMENT
            source_blake3: {0x1, 0x2, 0x3, 0x4, 0x5, 0x6, 0x7, 0x8}
            prev_stage: MESA_SHADER_VERTEX
            api_subgroup_size: 64
            num_textures: 1
            decl_var shader_in INTERP_MODE_NONE none vec4 clip (VARYING_SLOT_CLIP_DIST0.xyzw, 0, 0) compact
            decl_var task_payload INTERP_MODE_NONE none uint count
            ",
            expect![[r#"
                error[variable]: `clip` is `compact`, but no array of scalars
                    decl_var shader_in INTERP_MODE_NONE none vec4 clip (VARYING_SLOT_CLIP_DIST0.xyzw, 0, 0) compact
                                                                  ^^^^
                error[variable]: `count` has a mode that this stage does not
                    decl_var task_payload INTERP_MODE_NONE none uint count
                                                                     ^^^^^
            "#]],
        );
    }

    #[test]
    fn modes_shapes_and_initializers() {
        for (stage, mode, rest, words) in [
            ("COMPUTE", "shader_call_data_in", "vec4 v", "this stage"),
            ("RAYGEN", "shader_call_data_in", "vec4 v", "this stage"),
            ("RAYGEN", "shader_call_data_out", "vec4 v", ""),
            ("MISS", "shader_call_data_in", "vec4 v", ""),
            ("KERNEL", "generic", "vec4 v", "more than one mode"),
            ("COMPUTE", "function_temp", "vec4 v", "in no function"),
            (
                "VERTEX",
                "shader_out",
                "float[2][4] v (VARYING_SLOT_CLIP_DIST0.x, 0, 0) compact",
                "one dimension",
            ),
            (
                "GEOMETRY",
                "shader_in",
                "float[2][4] v (VARYING_SLOT_CLIP_DIST0.x, 0, 0) compact",
                "",
            ),
            (
                "GEOMETRY",
                "shader_in",
                "float[4] v (VARYING_SLOT_CLIP_DIST0.x, 0, 0) compact",
                "one dimension",
            ),
            ("COMPUTE", "constant", "uint[2] v = { { 0x1 }, { 0x2 } }", ""),
            ("COMPUTE", "constant", "uint[3] v = { { 0x1 }, { 0x2 } }", "initializer"),
            ("COMPUTE", "constant", "uint[3] v = { { 0x1 }, { 0x2 }", ""),
            ("COMPUTE", "constant", "uvec2[2] v = { { 0x1, 0x2 }, { 0x3 } }", "initializer"),
            ("COMPUTE", "constant", "u64vec2[2] v = { { 0x1 }, { 0x3 } }", ""),
            ("COMPUTE", "constant", "Pair[1] v = { { { 0x1 }, { 0x2 } } }", ""),
            ("COMPUTE", "constant", "Pair[2] v = { { { 0x1 }, { 0x2 } } }", "initializer"),
        ] {
            expect_rows(
                stage,
                &[(&format!("decl_var {mode} INTERP_MODE_NONE none {rest}"), words)],
            );
        }
        for (mode, words) in [("", ""), ("shared", "in a function")] {
            let local = format!("impl main {{\ndecl_var {mode} INTERP_MODE_NONE none uint count");
            expect_fault(&shader("COMPUTE", "@nop").replace("impl main {", &local), "count", words);
        }
    }

    #[test]
    fn declarations_that_only_look_wrong() {
        super::super::testing::check_clean(
            "
            shader: MESA_SHADER_COMPUTE
            decl_var  INTERP_MODE_NONE none u64vec2 pair = { 0x00000001 }
            decl_var shared INTERP_MODE_NONE none Light key light
            decl_var shared INTERP_MODE_NONE none anon struct fill
            impl main {
                32 %0 = deref_var &key light (shared Light)
                32 %1 = deref_var &fill (shared anon struct)
            }
            ",
        );
    }
}
