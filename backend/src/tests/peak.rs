//! The peak's table for both families.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use expect_test::expect;
use ir_syntax::ir::Shader;

use crate::{Compiled, Figures, Holder, Options, Pressure};

fn compile(shader: &Shader, target: &str) -> Option<Compiled> {
    crate::compile(
        shader,
        &Options { target: target.parse().unwrap(), ..Options::default() },
        &|| (),
    )
    .ok()
}

/// The VGPR rows, with lines counted in instructions from 0.
fn table(target: &str, text: &str) -> String {
    let shader = ir_syntax::parse(text);
    assert_eq!(shader.errors, []);
    let compiled = compile(&shader, target).unwrap();
    assert_agrees(&shader, &compiled, target);
    let peak = compiled.peak.unwrap();
    let mut table = format!("{} at {}\n", peak.pressure.vgprs, peak.line.0);
    for row in peak.rows.iter().filter(|row| row.size.vgprs > 0) {
        let name = match row.holder {
            Holder::Value(value) => format!("%{}", shader[value].number),
            Holder::Input(Some(value)) => format!("input for %{}", shader[value].number),
            other => format!("{other:?}"),
        };
        writeln!(table, "{name}: {} over {}", row.size.vgprs, row.instructions).unwrap();
    }
    table
}

/// The totals, the lines and the table tell one story.
fn assert_agrees(shader: &Shader, compiled: &Compiled, name: &str) {
    let Some(peak) = &compiled.peak else {
        return assert!(compiled.lines.iter().all(|line| line.pressure.is_none()), "{name}");
    };
    assert_eq!(peak.rows.iter().map(|row| row.size).sum::<Pressure>(), peak.pressure, "{name}");
    assert!(peak.rows.iter().all(|row| row.size.vgprs <= peak.pressure.vgprs), "{name}");
    assert_eq!(compiled.lines[peak.line.index()].pressure, Some(peak.pressure), "{name}");
    let lines = || compiled.lines.iter().filter_map(|line| line.pressure);
    assert_eq!(lines().map(|live| live.vgprs).max(), Some(peak.pressure.vgprs), "{name}");
    if let Figures::Gcn(figures) = &compiled.figures {
        let most = (peak.pressure.vgprs, lines().map(|live| live.sgprs).max().unwrap());
        assert_eq!((figures.demand.vgprs, figures.demand.sgprs), most, "{name}");
    }
    let is_one_function =
        shader.functions.iter().filter(|function| !function.instrs.range().is_empty()).count() == 1;
    for row in peak.rows.iter().filter(|_| is_one_function) {
        if let Holder::Value(value) = row.holder {
            assert!(shader[value].def.unwrap() <= peak.line, "{name}");
        }
    }
}

fn compute(body: &str) -> String {
    format!(
        "shader: MESA_SHADER_COMPUTE\nworkgroup_size: 64, 1, 1\nimpl main {{\nblock b0:\n{body}\nblock b1:\n}}\n"
    )
}

#[test]
fn a_register_with_several_names_is_counted_once_under_the_one_still_in_use() {
    let body = "32 %0 = load_const (0x00000000)
32 %1 = @load_vector_arg_amd (base=0)
32x2 %2 = @load_ssbo (%0, %1) (access=none, align_mul=8, align_offset=0)
32 %3 = mov %2.x
32 %4 = fsqrt %2.y
32x4 %5 = @load_ssbo (%0, %4) (access=none, align_mul=16, align_offset=0)
@store_ssbo (%5, %0, %1) (wrmask=xyzw, access=none, align_mul=16, align_offset=0)
32 %6 = @load_vector_arg_amd (base=1)
32 %7 = mov %3
@store_ssbo (%7, %0, %6) (wrmask=x, access=none, align_mul=4, align_offset=0)";
    expect![[r#"
        7 at 5
        %1: 1 over 7
        %3: 1 over 8
        %5: 4 over 2
        input for %6: 1 over 10
    "#]]
    .assert_eq(&table("gfx1030", &compute(body)));
}

#[test]
fn a_fragment_counts_what_comes_from_outside_and_what_leaves() {
    let fragment = "32 %10 = fadd %1, %2\n32 %11 = fmul %10, %3\n32 %12 = fmax %11, %4\n";
    expect![[r#"
        4 at 0
        input for %1: 1 over 1
        input for %2: 1 over 1
        input for %3: 1 over 2
        input for %4: 1 over 3
    "#]]
    .assert_eq(&table("gfx1030", fragment));
}

#[test]
fn the_compilers_own_registers_have_a_row() {
    let body = "32 %0 = load_const (0x00000000)
32 %1 = @load_vector_arg_amd (base=0)
32x4 %2 = load_const (0x00000001, 0x00000002, 0x00000003, 0x00000004)
@store_ssbo (%2, %0, %1) (wrmask=xyzw, access=none, align_mul=16, align_offset=0)";
    expect![[r#"
        5 at 3
        %1: 1 over 4
        Temporary(Some(InstrId(3))): 4 over 1
    "#]]
    .assert_eq(&table("gfx1030", &compute(body)));
}

#[test]
fn an_export_counts_where_it_runs_rather_than_where_the_output_is_stored() {
    let store = |value, slot| {
        format!(
            "@store_output (%{value}, %0) (base={slot}, wrmask=xyzw, component=0, src_type=float32, io location=FRAG_RESULT_DATA{slot} slots=1)"
        )
    };
    let load = |value| {
        format!(
            "32x4 %{value} = @load_ssbo (%0, %1) (access=volatile, align_mul=16, align_offset=0)"
        )
    };
    let start = "32 %0 = load_const (0x00000000)\n32 %1 = @load_vector_arg_amd (base=0)";
    let body = [start.to_owned(), load(2), store(2, 0), load(3), store(3, 1)].join("\n");
    expect![[r#"
        8 at 4
        %2: 4 over 3
        %3: 4 over 2
    "#]]
    .assert_eq(&table("gfx1030", &compute(&body).replace("COMPUTE", "FRAGMENT")));
}

fn check_folder(folder: PathBuf, targets: &[&str]) {
    let (mut pending, mut checked) = (vec![folder], 0);
    while let Some(path) = pending.pop() {
        if let Ok(entries) = path.read_dir() {
            pending.extend(entries.map(|entry| entry.unwrap().path()));
            continue;
        }
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
        for section in ir_syntax::log::split(&text).into_iter().filter(|section| section.has_nir) {
            let shader = ir_syntax::parse(&text[section.range]);
            for target in targets.iter().filter(|_| shader.errors.is_empty()) {
                let Some(compiled) = compile(&shader, target) else { continue };
                assert_agrees(&shader, &compiled, &format!("{} on {target}", path.display()));
                checked += 1;
            }
        }
    }
    assert!(checked > targets.len());
}

#[test]
fn the_tables_of_the_examples_add_up() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples");
    check_folder(examples, &["gfx600", "gfx1030", "gfx1201", "rv770", "cayman"]);
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_tables_add_up() {
    check_folder(
        std::env::var_os("NIR_CORPUS").expect("NIR_CORPUS names the corpus").into(),
        &["gfx1100", "cypress"],
    );
}
