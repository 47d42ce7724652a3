//! Mesa prints names as the front end gave them.

use crate::properties::seeds;
use crate::support::check_invariants;
use ir_syntax::ir::{DerefKind, InstrKind};
use ir_syntax::{format, parse};

const NAMES: &[&str] = &[
    "((total[*][3])[3])",
    "current_node;",
    "#anon_struct",
    "a b",
    "operator=",
    "operator()",
    "pos.xy",
    "x",
    "v[0]",
    "(anonymous)",
    "copy (2)",
    "shade(vf3;f1;",
    "max(int, int)",
    "Pair<unsigned int const, 3>",
    "unsigned int",
    "p->next",
    "a,b",
    "{lambda}",
    "http://host",
    "größe",
    "$tmp@3",
    "std::array<int[3]>",
    "Foo *",
    "100%",
];

fn dump([value, variable, ty, member, function, parameter]: [&str; 6]) -> String {
    format!(
        "shader: MESA_SHADER_COMPUTE
decl_var uniform INTERP_MODE_NONE none {ty} {variable} (~0, 0, 2)
decl_function main () (entrypoint)

impl main {{
    decl_var  INTERP_MODE_NONE none {ty} {variable}#1
    block b0:  // preds:
    32    %0.{value} = deref_var &{variable} (uniform {ty})
    32    %1.{value} = deref_struct &%0.{value}->{member} (uniform uint[2])  // &{variable}.{member}
    32    %2.{value} = load_const (0x00000001)
    32    %3 = deref_array &(*%1.{value})[%2.{value} (0x1)] (uniform uint)
    32    %4 = deref_cast ({ty} *)%3 (uniform {ty})  (ptr_stride=4, align_mul=0, align_offset=0)
    32    %5 = deref_var &{variable}#1 (function_temp {ty})
    loop {{
        block b1:  // preds: b0 b1
        32x2  %6.{value} = phi b1: %7.{value}, b0: %7.{value}
        32x2  %7.{value} = iadd %6.{value}.yx, %2.{value} (0x1).xx
                   call {function} {parameter} %7.{value}, {parameter} %5
    }}
    block b2:
}}

decl_function {function} (32x2 {parameter}, 32 {parameter}) (inline)

impl {function} {{
    block b0:  // preds:, succs: b1
    block b1:
}}
"
    )
}

#[test]
fn any_name_is_read_in_every_place() {
    for mut rng in seeds(400) {
        let names = [(); 6].map(|()| NAMES[rng.usize(..NAMES.len())]);
        let [value, variable, ty, member, function, _] = names;
        let text = dump(names);
        let shader = parse(&text);
        check_invariants(&shader, &text);
        assert_eq!(shader.errors, [], "{text}");
        let named = shader.values.iter().filter_map(|it| it.name).map(|name| &shader[name]);
        assert_eq!((named.collect::<Vec<_>>(), shader.values.len()), (vec![value; 5], 8), "{text}");
        let declared = shader
            .variables
            .iter()
            .map(|it| [&text[it.name_span.range()], &shader[shader[it.ty].name]]);
        assert_eq!(
            declared.collect::<Vec<_>>(),
            [[variable, ty], [&format!("{variable}#1"), ty]],
            "{text}"
        );
        for instr in &shader.instrs {
            match &instr.kind {
                InstrKind::Deref(deref) => match deref.kind {
                    DerefKind::Var { variable, .. } => assert!(variable.is_some(), "{text}"),
                    DerefKind::Struct { field } => assert_eq!(&shader[field], member),
                    _ => {}
                },
                InstrKind::Call(name) => {
                    assert_eq!((&shader[*name], instr.srcs.len()), (function, 2))
                }
                InstrKind::Alu(_) => {
                    assert!(shader[instr.srcs].iter().all(|src| src.swizzle.len() == 2))
                }
                _ => {}
            }
        }
        let [_, callee] = &shader.functions[..] else { panic!("{text}") };
        assert_eq!(
            (&shader[callee.name.unwrap()], &callee.params[..]),
            (function, &[(2, 32), (1, 32)][..])
        );
        let formatted = format(&text);
        assert!(
            formatted.split_ascii_whitespace().eq(text.split_ascii_whitespace()),
            "{formatted}"
        );
    }
}

#[test]
fn a_fragment_needs_no_definition_to_pass_a_name() {
    for name in
        ["((total[*][3])[3])", "node;", "a b", "max(int, int)", "v[0]", "#anon", "operator="]
    {
        let text = format!(
            "32 %5 = fadd %1.{name}.y, %2.k\n32 %6 = @load_deref (%3.{name}) (access=none)
32 %7 = deref_array &(*%3.{name})[%4.{name}] (ssbo uint)\n32 %8 = deref_struct &%3.p->n (ssbo uint)\n"
        );
        let shader = parse(&text);
        assert_eq!(
            (&shader.errors[..], shader.srcs.len(), shader.srcs[0].swizzle.get(0)),
            (&[][..], 6, 1),
            "{text}"
        );
        assert!(format(&text).split_ascii_whitespace().eq(text.split_ascii_whitespace()), "{text}");
    }
}

#[test]
fn a_declaration_reads_the_same_below_one_that_is_like_it() {
    let heads = ["none float", "mediump vec4[2]", "none my type", "float x =", "shader_in vec4"];
    let names =
        ["a", "const_temp#23", "é", "null", "#1", "an_image", "b@2", "c (0, 1, 2)", "d // e"];
    let described = |declarations: &str| {
        let shader = ir_syntax::parse(&format!("impl main {{\n{declarations}}}\n"));
        let it = shader.variables.last().unwrap();
        let words = it.qualifiers.iter().chain([&it.name, &it.mode, &shader[it.ty].name]);
        let words = Vec::from_iter(words.map(|&word| shader[word].to_owned()));
        (words, it.initializer.clone(), it.span.range().len(), it.name_span.range().len())
    };
    for head in heads {
        let line = |name| format!("    decl_var  INTERP_MODE_NONE {head} {name}\n");
        for (first, second) in names.iter().flat_map(|first| names.map(|second| (first, second))) {
            assert_eq!(described(&(line(*first) + &line(second))), described(&line(second)));
        }
    }
}

#[test]
fn a_struct_may_have_an_empty_name() {
    let text = dump(["v", "s", "", "m", "f", "p"]).replace("NONE none  s (", "NONE restrict  s (");
    let shader = parse(&text);
    check_invariants(&shader, &text);
    assert_eq!(shader.errors, []);
    let uniform = &shader.variables[0];
    let words = [*uniform.qualifiers.last().unwrap(), shader[uniform.ty].name, uniform.name];
    assert_eq!(words.map(|word| &shader[word]), ["restrict", "", "s"]);
    assert_eq!(parse(&text.replace("&s (uniform )", "&s (uniform)")).errors.len(), 1);
}
