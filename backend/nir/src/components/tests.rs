use expect_test::{Expect, expect};

use super::*;

/// Each line's divergent and uniform components.
fn check(text: &str, expected: Expect) {
    let shader = ir_syntax::parse(text);
    let measured = measure(&shader, &|| ());
    let peak = measured.peak.unwrap();
    assert_eq!(peak.rows.iter().map(|row| row.size).sum::<Pressure>(), peak.pressure);
    let lines = measured.lines.iter().zip(&shader.instrs).map(|(facts, instr)| {
        let Pressure { vgprs, sgprs } = facts.pressure.unwrap();
        format!("{vgprs} {sgprs} {}\n", &text[instr.span.range()])
    });
    expected.assert_eq(&lines.collect::<String>());
}

#[test]
fn components_die_one_by_one_and_count_by_their_size() {
    check(
        "impl main {
            block b0:
            32 %0 = load_const (0x00000000)
            64 %1 = @load_push_constant (%0) (base=0, range=8)
            32x4 %2 = @load_frag_coord
            16x2 %3 = f2f16 %2.xy
            32 %4 = fadd %2.z, %0
            @store_global (%3, %1) (wrmask=xy, align_mul=4)
            @store_global (%4, %1) (wrmask=x, align_mul=4)
        }",
        expect![[r#"
            0 0 32 %0 = load_const (0x00000000)
            0 2 64 %1 = @load_push_constant (%0) (base=0, range=8)
            3 2 32x4 %2 = @load_frag_coord
            3 2 16x2 %3 = f2f16 %2.xy
            2 2 32 %4 = fadd %2.z, %0
            2 2 @store_global (%3, %1) (wrmask=xy, align_mul=4)
            1 2 @store_global (%4, %1) (wrmask=x, align_mul=4)
        "#]],
    );
}

#[test]
fn a_loop_of_gotos_keeps_what_its_next_iteration_reads() {
    check(
        "impl main {
            block b0:
            con 32 %0 = @load_sysval_nv (base=33, divergent=0)
            div 32 %1 = @load_sysval_nv (base=34, divergent=1)
            goto b1
            block b1:
            div 32 %2 = phi b0: %1, b1: %3
            div 32 %3 = iadd %2, %0
            div 1 %4 = ieq %3, %3
            goto b1 if %4 else b2
            block b2:
            @fs_out_nv (%3) (base=0)
            goto b3
            block b3:
        }",
        expect![[r#"
            0 1 con 32 %0 = @load_sysval_nv (base=33, divergent=0)
            1 1 div 32 %1 = @load_sysval_nv (base=34, divergent=1)
            1 1 goto b1
            1 1 div 32 %2 = phi b0: %1, b1: %3
            1 1 div 32 %3 = iadd %2, %0
            2 1 div 1 %4 = ieq %3, %3
            2 1 goto b1 if %4 else b2
            1 0 @fs_out_nv (%3) (base=0)
            0 0 goto b3
        "#]],
    );
}

#[test]
fn a_register_lives_from_its_write_to_its_last_read() {
    check(
        "impl main {
            block b0:
            32 %0 = @decl_reg (num_components=2, num_array_elems=0, bit_size=32, divergent=1)
            32x2 %1 = @load_point_coord
            @store_reg (%1, %0) (base=0, wrmask=xy, legacy_fsat=0)
            32 %2 = @load_sample_id
            32x2 %3 = @load_reg (%0) (base=0, legacy_fabs=0, legacy_fneg=0)
            @store_shared (%3, %2) (base=0, wrmask=xy, align_mul=4)
        }",
        expect![[r#"
            0 0 32 %0 = @decl_reg (num_components=2, num_array_elems=0, bit_size=32, divergent=1)
            2 0 32x2 %1 = @load_point_coord
            2 0 @store_reg (%1, %0) (base=0, wrmask=xy, legacy_fsat=0)
            3 0 32 %2 = @load_sample_id
            3 0 32x2 %3 = @load_reg (%0) (base=0, legacy_fabs=0, legacy_fneg=0)
            3 0 @store_shared (%3, %2) (base=0, wrmask=xy, align_mul=4)
        "#]],
    );
}
