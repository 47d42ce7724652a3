//! Each kind of hover.

use expect_test::{Expect, expect};

use crate::fixture::{Fixture, LOOP, WITH_CALL, WITH_REGISTERS};

fn hover(fixture: &Fixture) -> String {
    fixture
        .snapshot()
        .hover(fixture.cursor)
        .unwrap()
        .map_or("(none)".to_owned(), |hover| hover.markdown)
}

fn check(fixture: Fixture, expected: Expect) {
    expected.assert_eq(&hover(&fixture));
}

/// An error keeps the backend out, so that these do not change with its code.
fn with_error() -> String {
    LOOP.replace("fmul %8, %2", "fmul %8, %22")
}

#[test]
fn a_shader_with_errors_has_code_and_says_that_it_is_incomplete() {
    check(
        Fixture::at(&with_error(), "u2f$032 %1"),
        expect![[r#"
            nir-analyzer's code for **gfx1030 wave64**, an estimated 2 cycles to issue:

            ```asm
            v_cvt_f32_u32_e32 v2, v0 ; 7e040d00
            ```

            - `%2` is **divergent**: it comes from `%1` (line 10), where `load_local_invocation_index` gives each lane its own result.
            - In `v2` (1 VGPR) on gfx1030, live on lines 11–34.
            - Never used.
            - Live here: 3 VGPRs, 0 SGPRs. The peak is 3 VGPRs on line 18.

            ---

            ```nir
            u2f32 a: uint -> float32
            ```

            Converts an unsigned integer to a 32-bit float.

            ---

            Target: gfx1030 wave64 (by default). The figures are **incomplete**: 1 error."#]],
    );
}

#[test]
fn a_use_shows_the_definition_and_where_its_divergence_starts() {
    check(
        Fixture::at(&with_error(), "fmul $0%8"),
        expect![[r#"
            ```nir
            32 %8 = fneg %7
            ```

            - Defined on line 32.
            - `%8` is **divergent**: it comes from `%7` (line 31), where lanes arrive by different paths, because of the `break` on line 20.
            - In `v0` (1 VGPR) on gfx1030, live on lines 32–33.
            - Used on line 33."#]],
    );
}

#[test]
fn a_constant_in_every_reading() {
    let text = with_error().replace("0x00000001", "0xbf800000");
    check(
        Fixture::at(&text, "iadd %3, $0%5"),
        expect![[r#"
        ```nir
        32 %5 = load_const (0xbf800000)
        ```

        - Defined on line 26.
        - `%5` is **uniform**: the same in every lane.
        - Used on line 27.

        | Hex | Float | Signed | Unsigned | Inline on gfx1030 |
        |---|---|---|---|---|
        | 0xbf800000 | -1.0 | -1082130432 | 3212836864 | yes |"#]],
    );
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
    check(
        Fixture::at(LOOP, "align_$0mul"),
        expect![
            "`align_mul`: A power of two: dividing the address by it always leaves `align_offset`."
        ],
    );
    check(
        Fixture::new("32x4 %2 = (float32)txl %0 (coord), %1 (l$0od), 0 (texture)\n"),
        expect!["`lod`: The level of detail."],
    );
}

#[test]
fn blocks_variables_functions_and_registers() {
    check(
        Fixture::at(LOOP, "block $0b1"),
        expect![[r#"
        Block `b1` on line 14, with 2 instructions.

        - Predecessors: `b0`, `b4`.
        - Successors: `b2`, `b3`.
        - Immediate dominator: `b0`.
        - Inside 1 loop."#]],
    );
    check(
        Fixture::at(WITH_CALL, "&$0weights"),
        expect![[r#"
        ```nir
        decl_var uniform INTERP_MODE_NONE none float[4] weights (0, 0, 0)
        ```

        - Used on line 16."#]],
    );
    check(
        Fixture::at(WITH_CALL, "call $0scale"),
        expect![[r#"
        ```nir
        decl_function scale (32)
        ```

        - 1 instruction in 2 blocks.
        - Called on line 19."#]],
    );
    check(
        Fixture::at(WITH_REGISTERS, "fadd $0r0"),
        expect![[r#"
        ```nir
        decl_reg vec2 32 r0
        ```

        - Written on line 9.
        - Read on line 10."#]],
    );
}

#[test]
fn the_drivers_disassembly_field_by_field() {
    let log = format!(
        "{LOOP}disasm:\nBB0:\n\tv_add_$0f32_e32 v0, v1, v2    ; 06000501\n\ts_endpgm    ; bf810000\n"
    );
    check(
        Fixture::new(&log),
        expect![[r#"
            Not traced: no NIR of this log was found to fit this code.

            ---

            `v_add_f32`: a + b. On 32-bit floats.

            The driver's instruction, decoded as on **gfx1030**:

            | Bits | Field | Value | Operand |
            |---|---|---|---|
            | 31 | `VOP2` | 0 |  |
            | 30:25 | `op` | 3 |  |
            | 24:17 | `dst` | 0 | `v0` |
            | 16:9 | `src1` | 2 | `v2` |
            | 8:0 | `src0` | 257 (0x101) | `v1` |"#]],
    );
}

#[test]
fn fields_name_their_operands() {
    let operands = |line: &str| {
        let page = hover(&Fixture::new(&format!(
            "{LOOP}disasm:\nBB0:\n\t$0{line}\n\ts_endpgm    ; bf810000\n"
        )));
        let cells = page
            .lines()
            .filter(|row| row.ends_with("` |"))
            .map(|row| row.split('`').collect::<Vec<_>>());
        cells.map(|cells| format!("{}={}", cells[1], cells[3])).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        operands("v_fma_f32 v0, v9, v12, -v0 ; d54b0000 84021909"),
        "dst=v0 src2=v0 src1=v12 src0=v9"
    );
    assert_eq!(operands("s_mov_b64 s[2:3], -1 ; be8204c1"), "dst=s[2:3] src0=-1");
    assert_eq!(
        operands("s_andn2_b64 s[2:3], s[2:3], exec ; 8a827e02"),
        "dst=s[2:3] src1=exec src0=s[2:3]"
    );
    assert_eq!(
        operands(
            "image_sample v[8:11], v[6:7], s[8:15], s[16:19] dmask:0xf dim:SQ_RSRC_IMG_2D ; f0800f08 00820806"
        ),
        "sampler=s[16:19] rsrc=s[8:15] data=v[8:11] vaddr=v[6:7]"
    );
}

#[test]
fn chatter_has_no_hover() {
    assert_eq!(hover(&Fixture::new(&format!("{LOOP}Compute $0Shader\n"))), "(none)");
}

#[test]
fn the_users_text_stays_text() {
    let text = WITH_CALL.replace("weights (0", "```![x](y) (0");
    check(
        Fixture::at(&text, "$0```"),
        expect![[r#"
        ````nir
        decl_var uniform INTERP_MODE_NONE none float[4] ```![x](y) (0, 0, 0)
        ````

        - Never used."#]],
    );
}

#[test]
fn an_r600_line_shows_its_slots_in_their_group_and_clause() {
    let text = "// nir-analyzer: target=cypress\n32 %2 = fadd %0, %1\n32 %3 = fmul %0, %1\n";
    let markdown = hover(&Fixture::at(text, "fm$0ul"));
    let rows: Vec<_> =
        markdown.lines().skip_while(|row| *row != "```asm").skip(1).take(3).collect();
    assert!(markdown.contains("**cypress**") && rows[0].starts_with("  ALU "), "{markdown}");
    assert!(
        rows[1..].iter().any(|row| row.starts_with('>') && row.contains("MUL_IEEE")),
        "{markdown}"
    );
    assert!(rows[1..].iter().any(|row| row.starts_with(' ') && row.contains("ADD")), "{markdown}");
    assert!(!markdown.contains("VGPR"), "{markdown}");
}
