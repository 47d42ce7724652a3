use expect_test::{Expect, expect};
use ir_syntax::ir::Span;

use crate::fixture::Fixture;
use crate::{File, ListingStyle, Maker, NoCode, Relation, TargetChoice};

/// What RADV printed for `blend.comp`.
const LOG: &str = include_str!("../../../tests/logs/blend.log");

fn listing(log: &str, shader: usize) -> Result<String, NoCode> {
    let code = File::new(log).unwrap().driver_code(shader, TargetChoice::default())?;
    Ok(code.listing(ListingStyle::Interleaved).text)
}

fn hover(fixture: &Fixture) -> String {
    fixture.snapshot().hover(fixture.cursor).unwrap().unwrap().markdown
}

/// Up to the first rule, behind which the operation is explained.
fn check_hover(cursor: &str, expected: Expect) {
    expected.assert_eq(hover(&Fixture::at(LOG, cursor)).split("---\n").next().unwrap());
}

fn check_definitions(cursor: &str, expected: Expect) {
    let fixture = Fixture::at(LOG, cursor);
    let found = fixture.snapshot().definitions(fixture.cursor).unwrap();
    expected.assert_eq(&fixture.underline(found.iter().map(|it| (it.name_span, "here".into()))));
}

fn replace(fixture: &mut Fixture, old: &str, new: &str) {
    let start = fixture.document.text().to_string().find(old).unwrap();
    fixture.document.edit(Span::new(start, start + old.len()), new).unwrap();
}

fn drivers(fixture: &Fixture) -> Result<bool, NoCode> {
    let code = fixture.snapshot().code_by(Maker::Driver, fixture.cursor, TargetChoice::default());
    code.unwrap().map(|code| code.is_drivers())
}

#[test]
fn each_instruction_has_its_line_and_its_live_registers() {
    expect![[r#"
        ; gfx1030 wave64 (from the file's comment) · 18 instructions · at most 3 VGPRs, 4 SGPRs live · 8 VGPRs allocated · no spills · 16 waves per SIMD
        ; Printed by the driver. nir-analyzer has traced it and counted its registers.
          line VGPRs SGPRs
                            BB0:
           152     1     2      s_movk_i32 s3, 0x8000                                ; for 32
           153     1     4      s_load_dwordx4 s[0:3], s[2:3], null                  ; 32: 32x4 %5 = @load_global_amd (%3, %4 (0x0)) (base=0, access=readonly|reorderable|smem-amd, align_mul=4, align_offset=0)
           154     1     4      v_lshlrev_b32_e32 v0, 2, v0                          ; 35: 32 %7 = ishl %0, %6 (0x2)
           155     1     4      s_waitcnt lgkmcnt(0)                                 ; for 37
           156     2     4      buffer_load_dword v1, v0, s[0:3], 0 offen            ; 37: 32 %8 = @load_ssbo (%5, %7) (access=none, align_mul=4, align_offset=0, offset_shift=0)
           157     2     4      s_waitcnt vmcnt(0)                                   ; for 40
           158     2     4      v_cmpx_lt_f32_e32 1.0, v1                            ; 40: 1 %10 = flt %9 (1.000000), %8
           159     2     4      s_cbranch_execz BB3                                  ; for 42
                            BB1:
           161     3     4 peak v_fmaak_f32 v2, v1, v1, 0x40400000                   ; 51, 48: 32 %15.y = fadd %13, %14 (3.000000)
           162     3     4      buffer_store_dword v2, v0, s[0:3], 0 offen offset:256 ; 53: @store_ssbo (%15.y, %5, %12) (wrmask=x, access=none, align_mul=4, align_offset=0, offset_shift=0)
                            BB3:
           164     3     4      s_andn2_b64 exec, -1, exec                           ; for 42
           165     2     4      s_cbranch_execz BB6                                  ; for 42
                            BB4:
           167     2     4      buffer_store_dword v1, v0, s[0:3], 0 offen offset:512 ; 61: @store_ssbo (%8, %5, %17) (wrmask=x, access=none, align_mul=4, align_offset=0, offset_shift=0)
           168     3     4      v_sqrt_f32_e32 v2, v1                                ; 63: 32 %18.y = fsqrt %8
                            BB6:
           170     3     4      s_mov_b64 exec, -1                                   ; for 42
           171     3     4      v_sub_f32_e32 v2, v2, v1                             ; 69: 32 %20 = fsub %19.y, %8
           172     2     4      buffer_store_dword v2, v0, s[0:3], 0 offen           ; 71: @store_ssbo (%20, %5, %7) (wrmask=x, access=none, align_mul=4, align_offset=0, offset_shift=0)
           173     0     0      s_endpgm
    "#]].assert_eq(&listing(LOG, 0).unwrap());
}

#[test]
fn line_ends_prefixes_and_acos_ir_change_nothing() {
    let (ir, code) = (LOG.find("After RA:").unwrap(), LOG.find("Compute Shader\ndisasm").unwrap());
    let without_ir = LOG.replace(&LOG[ir..code], &"\n".repeat(LOG[ir..code].lines().count()));
    let (comment, rest) = LOG.split_once('\n').unwrap();
    let prefixed: String = rest.lines().map(|line| format!("MESA: info: {line}\n")).collect();
    for log in [LOG.replace('\n', "\r\n"), format!("{comment}\n{prefixed}"), without_ir] {
        assert_eq!(listing(&log, 0), listing(LOG, 0));
    }
}

#[test]
fn code_behind_a_later_stage_is_found_but_not_behind_a_later_dump() {
    let (nir, code) = LOG.split_at(LOG.find("After RA:").unwrap());
    let vertex = "shader: MESA_SHADER_VERTEX\ndecl_function main () (entrypoint)\n\nimpl main {\n    block b0:\n    block b1:\n}\n";
    assert!(listing(&format!("{nir}{vertex}{code}"), 0).unwrap().contains("fsqrt"));
    let twice = format!("{nir}{LOG}");
    assert_eq!(listing(&twice, 0), Err(NoCode::NotPrinted));
    assert!(listing(&twice, 1).is_ok());
}

#[test]
fn another_shaders_code_is_refused() {
    let other = include_str!("../../../tests/logs/lights.log");
    let (nir, code) =
        (&other[..other.find("disasm:").unwrap()], &LOG[LOG.find("disasm:").unwrap()..]);
    let nir = nir.replace("gfx1100", "gfx1030");
    assert_eq!(listing(&format!("{nir}{code}"), 0), Err(NoCode::DoesNotFit));
}

#[test]
fn an_instruction_that_computes_something_else_is_not_claimed_for_certain() {
    let log = LOG.replace("fsqrt %8", "frcp %8").replace("After RA:", "").replace("ACO shader", "");
    let code = File::new(&log).unwrap().driver_code(0, TargetChoice::default()).unwrap();
    let sqrt = code.instructions().find(|it| it.text.starts_with("v_sqrt")).unwrap();
    assert_eq!(sqrt.provenance.unwrap().relation, Relation::Probably);
}

#[test]
fn the_code_is_not_shown_for_another_chip() {
    let choice = TargetChoice { target: "gfx900".parse().ok(), ..TargetChoice::default() };
    let refusal = File::new(LOG).unwrap().driver_code(0, choice).unwrap_err();
    assert!(matches!(refusal, NoCode::OtherTarget(_)), "{refusal}");
}

#[test]
fn a_line_of_nir_shows_the_drivers_instructions() {
    check_hover(
        "= $0fsqrt",
        expect![[r#"
        The driver's code for **gfx1030 wave64**:

        ```asm
        v_sqrt_f32_e32 v2, v1 ; line 168
        ```

        - `%18` is **divergent**: it comes from `%8` (line 37), and so from `%0` (line 23), where `load_vector_arg_amd` gives each lane its own result.
        - In `v2` (1 VGPR) in the driver's code.
        - Used on line 67.
        - Live here in the driver's code: 3 VGPRs, 4 SGPRs. The peak is 3 VGPRs on line 51.
        - Live here in nir-analyzer's code: 3 VGPRs, 4 SGPRs. The peak is 3 VGPRs on line 53.

    "#]],
    );
    check_hover(
        "= $0fmul",
        expect![[r#"
        In the driver's code for **gfx1030 wave64**: folded into line 51.

        ```asm
        v_fmaak_f32 v2, v1, v1, 0x40400000 ; line 161
        ```

        - `%13` is **divergent**: it comes from `%8` (line 37), and so from `%0` (line 23), where `load_vector_arg_amd` gives each lane its own result.
        - Used on line 51.
        - Live here in the driver's code: 3 VGPRs, 4 SGPRs. The peak is 3 VGPRs on line 51.
        - Live here in nir-analyzer's code: 2 VGPRs, 4 SGPRs. The peak is 3 VGPRs on line 53.

    "#]],
    );
}

#[test]
fn ours_follows_where_it_differs_in_kind() {
    let log = LOG.replace(
        "v_sub_f32_e32 v2, v2, v1                                    ; 08040302",
        "v_subrev_f32_e32 v2, v1, v2 ; 0a040501",
    );
    let hover = hover(&Fixture::at(&log, "= $0fsub"));
    let at = |words| hover.find(words).unwrap_or_else(|| panic!("no `{words}` in {hover}"));
    assert!(at("The driver's code") < at("v_subrev_f32"));
    assert!(
        at("v_subrev_f32") < at("nir-analyzer's code for") && at("v_subrev_f32") < at("v_sub_f32")
    );
}

#[test]
fn an_instruction_shows_its_nir() {
    check_hover(
        "\t$0v_fmaak_f32 v2",
        expect![[r#"
        Computes lines 51, 48:

        ```nir
        32 %15.y = fadd %13, %14 (3.000000)
        32 %13 = fmul %8, %8
        ```

        - Live here: 3 VGPRs, 4 SGPRs.
        - In ACO's IR it is on line 110.

    "#]],
    );
    check_hover(
        "v_sub_f32_e32 v2, $0v2",
        expect![[r#"
        Computes line 69:

        ```nir
        32 %20 = fsub %19.y, %8
        ```

        - `v2` was written on lines 161, 168.
        - Live here: 3 VGPRs, 4 SGPRs.
        - In ACO's IR it is on line 143.

    "#]],
    );
    check_hover(
        "= $0v_sqrt_f32 %9",
        expect![[r#"
        Computes line 63:

        ```nir
        32 %18.y = fsqrt %8
        ```

        In the disassembly it is on line 168."#]],
    );
}

#[test]
fn an_instruction_has_the_source_line_of_its_nir() {
    let fixture = Fixture::at(LOG, "\t$0v_sqrt_f32_e32");
    let source = fixture.snapshot().source_at(fixture.cursor).unwrap().unwrap();
    assert_eq!((source.file.as_str(), source.line), ("blend.comp", 12));
}

#[test]
fn definitions_cross_both_ways() {
    check_definitions(
        "= $0fadd",
        expect![[r#"
        161v_fmaak_f32 v2, v1, v1, 0x40400000                          ; 5a040301 40400000
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ here
    "#]],
    );
    check_definitions(
        "\t$0v_fmaak_f32 v2",
        expect![[r#"
        51 32    %15.y = fadd %13, %14 (3.000000)
                         ^^^^ here
        48 32    %13 = fmul %8, %8
                       ^^^^ here
    "#]],
    );
    check_definitions(
        "= $0v_sqrt_f32 %9",
        expect![[r#"
        63 32    %18.y = fsqrt %8
                         ^^^^^ here
    "#]],
    );
    check_definitions(
        "s_cbranch_execz $0BB6",
        expect![[r#"
        170s_mov_b64 exec, -1                                          ; befe04c1
           ^^^^^^^^^^^^^^^^^^ here
    "#]],
    );
}

#[test]
fn a_register_is_defined_on_both_sides_of_a_divergent_if() {
    check_definitions(
        "v_sub_f32_e32 v2, $0v2",
        expect![[r#"
        161v_fmaak_f32 v2, v1, v1, 0x40400000                          ; 5a040301 40400000
                       ^^ here
        168v_sqrt_f32_e32 v2, v1                                       ; 7e046701
                          ^^ here
    "#]],
    );
}

#[test]
fn references_are_those_of_one_value_in_a_register() {
    let fixture = Fixture::at(LOG, "v_fmaak_f32 $0v2, v1");
    let found = fixture.snapshot().references(fixture.cursor).unwrap();
    let marks = found.iter().map(|it| (it.span, format!("{:?}", it.access)));
    expect![[r#"
        161v_fmaak_f32 v2, v1, v1, 0x40400000                          ; 5a040301 40400000
                       ^^ Definition
        162buffer_store_dword v2, v0, s[0:3], 0 offen offset:256       ; e0701100 80000200
                              ^^ Read
        171v_sub_f32_e32 v2, v2, v1                                    ; 08040302
                             ^^ Read
    "#]]
    .assert_eq(&fixture.underline(marks));
}

#[test]
fn registers_need_no_nir() {
    let fixture = Fixture::at(&LOG[LOG.find("disasm:").unwrap()..], "v_sqrt_f32_e32 v2, $0v1");
    let found = fixture.snapshot().definitions(fixture.cursor).unwrap();
    assert_eq!(found.iter().map(|it| fixture.lines(it.name_span)).collect::<Vec<_>>(), ["7-7"]);
    assert!(hover(&fixture).starts_with("Not traced"));
}

#[test]
fn an_edit_puts_the_code_out_of_date_until_it_is_undone() {
    let mut fixture = Fixture::at(LOG, "= $0flt");
    replace(&mut fixture, "fsqrt %8", "fsqrt    %8 // spaces and comments are no edit");
    assert_eq!(drivers(&fixture), Ok(true));
    replace(&mut fixture, "fsqrt  ", "fsign  ");
    assert_eq!(drivers(&fixture), Err(NoCode::OutOfDate));
    let (lens, hover) = (fixture.snapshot().lens_title(0).unwrap().unwrap(), hover(&fixture));
    expect!["the driver's code is out of date: the edit changes ours by +2 instructions"]
        .assert_eq(lens.rsplit(" · ").next().unwrap());
    assert!(
        hover.starts_with("nir-analyzer's code") && hover.contains("**out of date**"),
        "{hover}"
    );
    replace(&mut fixture, "\ts_endpgm", "// a note in the disassembly\n\ts_endpgm");
    assert_eq!(drivers(&fixture), Err(NoCode::OutOfDate));
    replace(&mut fixture, "fsign  ", "fsqrt  ");
    assert_eq!(drivers(&fixture), Ok(true));
}

#[test]
fn a_new_capture_is_no_edit_but_a_whole_text_with_the_old_code_is() {
    let mut fixture = Fixture::new(LOG);
    let edited = LOG.replace("fsqrt %8", "frcp %8");
    let captured = edited.replace(
        "v_sqrt_f32_e32 v2, v1                                       ; 7e046701",
        "v_rcp_f32_e32 v2, v1 ; 7e045501",
    );
    replace(&mut fixture, LOG, &edited);
    assert_eq!(drivers(&fixture), Err(NoCode::OutOfDate));
    replace(&mut fixture, &edited, LOG);
    replace(&mut fixture, LOG, &captured);
    assert_eq!(drivers(&fixture), Ok(true));
}

#[test]
fn the_registers_at_the_peak_add_up() {
    let log = include_str!("../../../tests/logs/lights.log");
    let code = File::new(log).unwrap().driver_code(0, TargetChoice::default()).unwrap();
    let peak = code.pressure().peak.unwrap();
    let most = code.instructions().map(|it| it.provenance.unwrap().live_vgprs).max();
    assert_eq!(Some(peak.vgprs), most);
    assert_eq!(peak.live.iter().map(|it| it.vgprs).sum::<u32>(), peak.vgprs);
}
