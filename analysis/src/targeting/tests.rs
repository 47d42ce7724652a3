use crate::fixture::{Fixture, LOOP};
use crate::{File, Settings, TargetChoice};

const GFX11_CODE: &str = "\
Compute Shader
disasm:
\ts_mov_b32 exec_lo, s0 ; befe0000
\ts_waitcnt lgkmcnt(0) ; bf89fc07
\tds_store_b32 v5, v4 ; d8340000 00000405
\ts_endpgm ; bfb00000
";

fn choice(target: &str, wave: Option<u8>) -> TargetChoice {
    TargetChoice { target: target.parse().ok(), wave, needs_chip: false }
}

/// The lens of the first shader, without its figures.
fn lens(
    text: &str,
    request: TargetChoice,
    file_target: TargetChoice,
    target: TargetChoice,
) -> String {
    let mut fixture = Fixture::new(text);
    fixture.document.set_settings(Settings { target, file_target, ..Settings::default() });
    let code = fixture.snapshot().machine_code(0, request).unwrap();
    let Ok(code) = code.as_ref() else { return code.unwrap_err().to_string() };
    let driver = code.driver_instructions().map(|count| format!("driver: {count}"));
    [code.target_label()]
        .into_iter()
        .chain(driver)
        .chain(code.targeting().conflict())
        .collect::<Vec<_>>()
        .join("; ")
}

#[test]
fn each_choice_beats_those_below_it() {
    let (none, log) = (TargetChoice::default(), format!("{LOOP}{GFX11_CODE}"));
    let commented = format!("{log}{LOOP}// nir-analyzer: target=gfx1102");
    let (file, setting) = (choice("gfx1101", None), choice("gfx1103", Some(32)));
    let found = [
        lens(LOOP, none, none, none),
        lens(&log, none, none, none),
        lens(&log, none, none, setting),
        lens(&log, none, file, setting),
        lens(&commented, none, file, none),
        lens(&commented, choice("gfx1150", Some(32)), file, setting),
    ];
    expect_test::expect![[r#"
        gfx1030 wave64 (by default)
        gfx1100 wave32 (GFX11 to GFX12 from the log's disassembly); driver: 4
        gfx1103 wave32 (from the setting); driver: 4
        gfx1101 wave32 (chip picked for this file, wave size from the setting); driver: 4
        gfx1102 wave32 (chip from the file's comment, wave size from the log's disassembly); driver: 4
        gfx1150 wave32 (as requested); driver: 4"#]]
    .assert_eq(&found.join("\n"));
}

#[test]
fn counts_are_not_compared_with_code_for_something_else() {
    let (none, log) = (TargetChoice::default(), format!("{LOOP}{GFX11_CODE}"));
    let found = [
        lens(&log, none, none, choice("gfx1030", None)),
        lens(&log, none, choice("cypress", None), none),
        lens(&log, choice("", Some(64)), none, none),
        lens(
            &log.replace("Compute Shader", "Vertex Shader as LS + Tessellation Control Shader"),
            none,
            none,
            none,
        ),
        lens(&format!("{log}{GFX11_CODE}"), none, none, none),
    ];
    expect_test::expect![[r#"
        gfx1030 wave32 (chip from the setting, wave size from the log's disassembly); the log's code is for GFX11 to GFX12
        cypress (picked for this file); the log's code is for GFX11 to GFX12
        gfx1100 wave64 (GFX11 to GFX12 from the log's disassembly, wave size as requested); the log's code is wave32
        gfx1100 wave32 (GFX11 to GFX12 from the log's disassembly)
        gfx1100 wave32 (GFX11 to GFX12 from the log's disassembly)"#]].assert_eq(&found.join("\n"));
}

#[test]
fn a_wave_size_meant_for_another_target_is_dropped() {
    let (none, setting) = (TargetChoice::default(), choice("gfx1030", Some(32)));
    assert!(lens(LOOP, choice("gfx900", None), none, setting).starts_with("gfx900 wave64"));
    assert_eq!(
        lens(LOOP, choice("gfx900", Some(32)), none, setting),
        "gfx900 has no waves of 32 lanes"
    );
}

#[test]
fn a_file_and_a_document_agree_however_far_the_code_is() {
    let log = format!("{}{GFX11_CODE}", LOOP.repeat(100));
    let in_file = File::new(&log).unwrap().targeting(0, TargetChoice::default());
    let code =
        Fixture::new(&log).snapshot().machine_code(0, TargetChoice::default()).unwrap().unwrap();
    assert_eq!((in_file.target.name(), &in_file), ("gfx1100", code.targeting()));
}

#[test]
fn a_listing_is_decoded_for_its_own_chip_whatever_the_target() {
    let fixture = Fixture::new(
        &format!("// nir-analyzer: target=gfx803\n{LOOP}{GFX11_CODE}")
            .replace("s_mov_b32", "s_mov$0_b32"),
    );
    let hover = fixture.snapshot().hover(fixture.cursor).unwrap().unwrap();
    assert!(hover.markdown.contains("decoded as on **gfx1100**"), "{}", hover.markdown);
}
