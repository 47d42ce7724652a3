use std::convert::Infallible;

use expect_test::expect;

use super::steps::Change;
use super::*;
use crate::fixture::Fixture;
use crate::{Severity, TargetChoice};

const SHADER: &str = "\
shader: MESA_SHADER_COMPUTE
name: sums
workgroup_size: 64, 1, 1
decl_var  INTERP_MODE_NONE none float total
decl_var  INTERP_MODE_NONE none float other
decl_function helper ()
impl helper {
    block b0:
    32 %0 = deref_var &other (shader_temp float)
    32 %1 = load_const (0x40000000)
    @store_deref (%0, %1) (wrmask=x, access=none)
    block b1:
}
decl_function main () (entrypoint)
impl main {
    block b0:
    32 %0 = load_const (0x00000000)
    32 %1 = @load_local_invocation_index
    32x4 %2 = @load_ssbo (%0, %1) (access=none, align_mul=4, align_offset=0)
    32 %20 = deref_var &total (shader_temp float)
    32 %21 = deref_var &other (shader_temp float)
    @store_deref (%21, %1) (wrmask=x, access=none)
    loop {
        block b1:
        32 %3 = phi b0: %0, b7: %9
        32 %22 = @load_deref (%20) (access=none)
        1 %4 = uge %3, %1
        if %4 {
            block b2:
            break
        } else {
            block b3:
        }
        block b4:
        1 %5 = flt %2.x, %2.y
        if %5 {
            block b5:
            32x4 %6 = fsin %2.wzyx
        } else {
            block b6:
            32x4 %7 = fcos %2 // exact
        }
        block b7:
        32x4 %8 = phi b5: %6, b6: %7
        @store_ssbo (%8, %0, %3) (wrmask=xyzw, access=none, align_mul=4, align_offset=0)
        32 %23 = fsqrt %22
        @store_deref (%20, %23) (wrmask=x, access=none)
        32 %9 = iadd %3, %1
    }
    block b8:
    32 %10 = imul %3, %3
    call helper
    @store_ssbo (%10, %0, %0) (wrmask=x, access=none, align_mul=4, align_offset=0)
    block b9:
}
";

struct Holds<F>(F);

impl<F: Fn(&str) -> bool + Sync> Judge for Holds<F> {
    type Error = Infallible;

    fn accepts(&self, candidate: &str) -> Result<bool, Infallible> {
        Ok(self.0(candidate))
    }

    fn progress(&self, _: &Reduction, _: &str, _: bool) -> Result<(), Infallible> {
        Ok(())
    }
}

fn reduced(text: &str, holds: impl Fn(&str) -> bool + Sync) -> String {
    let mut reduction = Reduction::new(text.to_owned());
    let Ok(()) = reduction.run(&Holds(holds));
    reduction.text().to_owned()
}

fn errors(text: &str) -> Vec<String> {
    let found = File::new(text).unwrap().check().diagnostics.into_iter();
    found.filter(|it| it.severity == Severity::Error).map(|it| it.message).collect()
}

#[test]
fn one_operation_comes_out_of_its_loop_and_branch_as_a_scalar() {
    let holds = |text: &str| {
        assert_eq!(errors(text), [""; 0], "{text}");
        text.contains("fcos")
    };
    expect![[r#"
        shader: MESA_SHADER_COMPUTE
        decl_function main () (entrypoint)

        impl main {
            block b0:
            32    %0 = load_const (0x00000000 = 0.000000)
            32    %1 = fcos %0 // exact
            block b1:
        }
    "#]]
    .assert_eq(&reduced(SHADER, holds));
}

#[test]
fn a_chain_to_a_store_is_shortened_and_narrowed() {
    // The sine of something loaded is stored.
    let holds = |text: &str| {
        let store = text.find("@store_ssbo").map(|at| at as u32);
        let needed =
            store.and_then(|at| File::new(text).unwrap().needed_at(at, TargetChoice::default()));
        needed.is_some_and(|it| it.contains("fsin") && it.contains("load_ssbo"))
    };
    expect![[r#"
        shader: MESA_SHADER_COMPUTE
        decl_function main () (entrypoint)

        impl main {
            block b0:
            32     %0 = load_const (0x00000000 = 0.000000)
            32     %1 = @load_ssbo (%0, %0) (access=none, align_mul=4, align_offset=0)
            32     %2 = fsin %1
                        @store_ssbo (%2, %0, %0) (wrmask=x, access=none, align_mul=4, align_offset=0)
            block b1:
        }
    "#]].assert_eq(&reduced(SHADER, holds));
}

#[test]
fn an_invalid_shader_keeps_its_own_error() {
    let invalid = SHADER.replace("32 %23 = fsqrt %22", "32 %23 = fsqrt %4");
    let small = reduced(&invalid, |text| !errors(text).is_empty());
    assert_eq!(errors(&small), errors(&invalid));
    assert_eq!(Parsed::new(small).shader.instrs.len(), 2);
}

#[test]
fn the_header_field_that_makes_a_fault_an_error_stays() {
    let invalid = "shader: MESA_SHADER_COMPUTE\nname: old\nsource_blake3: {0x1}\nimpl main {\n\
        block b0:\n32 %0 = undefined\n32 %1 = fabs.sat %0\nblock b1:\n}\n";
    let small = reduced(invalid, |text| text.contains(".sat"));
    assert!(errors(&small).len() == 1 && !small.contains("name"), "{small}");
}

#[test]
fn a_phi_with_a_wrong_block_is_not_mended() {
    let invalid = SHADER.replace("phi b5: %6, b6", "phi b4: %6, b6");
    let small = reduced(&invalid, |text| !errors(text).is_empty());
    assert!(
        small.contains("b4: ") && Parsed::new(small.clone()).shader.instrs.len() < 10,
        "{small}"
    );
}

#[test]
fn the_result_does_not_depend_on_the_number_of_threads() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| reduced(SHADER, |text| text.matches(" = f").count() >= 2))
    };
    assert_eq!(on(1), on(5));
}

/// The candidates with one change, among those that the steps list, that have new faults.
fn unsound(text: &str) -> (usize, Vec<String>) {
    let parsed = Parsed::new(text.to_owned());
    let (known, mut tried, mut unsound) = (faults(&parsed), 0, Vec::new());
    for step in STEPS {
        for change in (step.changes)(&Cut::new(&parsed)) {
            let mut cut = Cut::new(&parsed);
            cut.sweep = step.sweep;
            cut.make(change);
            let Some(candidate) = cut.settle().map(|it| Parsed::new(it.file(None))) else {
                continue;
            };
            tried += 1;
            if !has_only(&candidate, &known) {
                let line = if let Change::Instr(it, _) = change {
                    parsed.compact(parsed.shader[it].span)
                } else {
                    String::new()
                };
                unsound.push(format!("{}: {line}: {}", step.title, faults(&candidate)[0].2));
            }
        }
    }
    (tried, unsound)
}

#[test]
fn cuts_leave_valid_nir_but_where_a_phi_gives_way_to_a_source_that_does_not_dominate() {
    let (tried, unsound) = unsound(SHADER);
    assert!(tried > 60);
    assert!(
        unsound.iter().all(|it| it.starts_with("values to operands") && it.contains("= phi")),
        "{unsound:#?}"
    );
}

fn needed(marker: &str) -> String {
    let offset = SHADER.find(marker).unwrap() as u32;
    File::new(SHADER).unwrap().needed_at(offset, TargetChoice::default()).unwrap()
}

#[test]
fn a_line_behind_a_loop_needs_the_counter_and_the_way_out() {
    expect![[r#"
        shader: MESA_SHADER_COMPUTE
        name: sums
        workgroup_size: 64, 1, 1
        decl_function main () (entrypoint)

        impl main {
            block b0:
            32     %0 = load_const (0x00000000)
            32     %1 = @load_local_invocation_index
            loop {
                block b1:
                32     %3 = phi b0: %0, b4: %9
                1      %4 = uge %3, %1
                if %4 {
                    block b2:
                    break
                } else {
                    block b3:
                }
                block b4:
                32     %9 = iadd %3, %1
            }
            block b8:
            32    %10 = imul %3, %3
            block b9:
        }
    "#]]
    .assert_eq(&needed("32 %10"));
}

#[test]
fn a_load_needs_the_stores_that_can_reach_it() {
    let text = needed("32 %22");
    assert!(text.contains("fsqrt") && !text.contains("other") && !text.contains("ssbo"), "{text}");
    assert!(!needed("32x4 %2").contains("store"));
}

#[test]
fn the_action_keeps_the_log_around_the_shader_and_its_prefix() {
    let prefixed =
        |text: &str| text.lines().map(|line| format!("MESA: {line}\r\n")).collect::<String>();
    let log = |nir: &str| prefixed(&format!("chatter\n{nir}disassembly\n"));
    let fixture = Fixture::at(&log(SHADER), "32 %10 $0= imul");
    let action = fixture.snapshot().keep_only_action(fixture.selection().start).unwrap().unwrap();
    assert_eq!(fixture.applied(&action.edits), log(&needed("32 %10")));
    let fixture = Fixture::at(&needed("32 %10"), "$0imul");
    assert_eq!(fixture.snapshot().keep_only_action(fixture.selection().start).unwrap(), None);
}

#[test]
fn the_action_keeps_the_comment_that_chooses_the_target() {
    let comment = "// nir-analyzer: target=gfx900\n";
    let text = SHADER.replace("    block b8:", &format!("{comment}    block b8:"));
    let fixture = Fixture::at(&text, "32 %10 $0= imul");
    let action = fixture.snapshot().keep_only_action(fixture.selection().start).unwrap().unwrap();
    assert_eq!(fixture.applied(&action.edits), needed("32 %10") + comment);
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_shaders_survive_an_empty_cut_and_any_slice() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (path, text) in crate::corpus::logs(9) {
        let file = File::new(&text).unwrap();
        for index in (0..file.shader_count()).step_by(1 + file.shader_count() / 4) {
            let (placed, place) =
                (file.placed(index).unwrap(), format!("{} {index}", path.display()));
            let dump = Parsed::new(file.extract(index, TargetChoice::default()).unwrap());
            if !faults(&placed).is_empty() || !placed.shader.functions.iter().all(|it| it.is_whole)
            {
                continue;
            }
            let uncut = Cut::new(&dump).settle().unwrap().file(None);
            let same =
                File::new(&uncut).unwrap().differing_shaders(&File::new(&placed.text).unwrap());
            assert!(
                same.is_empty(),
                "{place}\n{}",
                crate::Diff::new(&placed.text, &uncut).unified(["", ""], 1)
            );
            if let Some(instr) = rng.choice(&placed.shader.instrs) {
                let offset = placed.start + instr.span.start;
                assert!(
                    file.needed_at(offset, TargetChoice::default()).is_some(),
                    "{place} {}",
                    placed.source(instr.span)
                );
            }
        }
    }
}

#[test]
fn a_fragment_is_never_reduced_to_a_file_without_nir() {
    let text = reduced("32 %1 = fadd %0, %0\n32 %2 = fmul %1, %1\n", |_| true);
    assert_eq!((text.lines().count(), errors(&text)), (1, Vec::new()), "{text}");
}
