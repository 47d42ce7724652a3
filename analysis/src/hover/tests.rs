//! Each kind of hover.

use expect_test::{Expect, expect};

use crate::fixture::{Fixture, LOOP, WITH_CALL, WITH_REGISTERS};

fn hover(fixture: &Fixture) -> String {
    fixture.snapshot().hover(fixture.cursor).unwrap().map_or("(none)".to_owned(), |hover| hover.markdown)
}

fn check(fixture: Fixture, expected: Expect) {
    expected.assert_eq(&hover(&fixture));
}

/// An error keeps the backend out, so that these do not change with its code.
fn with_error() -> String {
    LOOP.replace("fmul %8, %2", "fmul %8, %22")
}

#[test]
fn a_shader_with_errors_says_why_it_has_no_code_and_what_is_known() {
    check(Fixture::at(&with_error(), "u2f$032 %1"), expect![""]);
}

#[test]
fn a_use_shows_the_definition_and_where_its_divergence_starts() {
    check(Fixture::at(&with_error(), "fmul $0%8"), expect![""]);
}

#[test]
fn a_constant_in_every_reading() {
    let text = with_error().replace("0x00000001", "0xbf800000");
    check(Fixture::at(&text, "iadd %3, $0%5"), expect![""]);
}

#[test]
fn a_branch_is_uniform_or_divergent() {
    assert!(hover(&Fixture::at(LOOP, "i$0f %4")).contains("A **divergent** branch"));
    assert!(
        hover(&Fixture::at(&LOOP.replace("ige %3, %1", "ige %3, %0"), "i$0f %4"))
            .contains("A **uniform** branch")
    );
}

#[test]
fn a_stale_mark_is_pointed_out() {
    let text = with_error().replace("32    %2 =", "con 32    %2 =");
    assert!(hover(&Fixture::at(&text, "$0%2 =")).contains("The dump's `con` differs"));
}

#[test]
fn an_index_and_the_role_of_a_texture_source() {
    check(Fixture::at(LOOP, "align_$0mul"), expect![""]);
    check(Fixture::new("32x4 %2 = (float32)txl %0 (coord), %1 (l$0od), 0 (texture)\n"), expect![""]);
}

#[test]
fn blocks_variables_functions_and_registers() {
    check(Fixture::at(LOOP, "block $0b1"), expect![""]);
    check(Fixture::at(WITH_CALL, "&$0weights"), expect![""]);
    check(Fixture::at(WITH_CALL, "call $0scale"), expect![""]);
    check(Fixture::at(WITH_REGISTERS, "fadd $0r0"), expect![""]);
}

#[test]
fn the_drivers_disassembly_field_by_field() {
    let log = format!(
        "{LOOP}disasm:\nBB0:\n\tv_add_$0f32_e32 v0, v1, v2    ; 06000501\n\ts_endpgm    ; bf810000\n"
    );
    check(Fixture::new(&log), expect![""]);
}

#[test]
fn chatter_has_no_hover() {
    assert_eq!(hover(&Fixture::new(&format!("{LOOP}Compute $0Shader\n"))), "(none)");
}

#[test]
fn the_users_text_stays_text() {
    let text = WITH_CALL.replace("weights (0", "```![x](y) (0");
    check(Fixture::at(&text, "$0```"), expect![""]);
}
