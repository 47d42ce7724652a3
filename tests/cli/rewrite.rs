//! `rewrite`. What each pass does is tested in `analysis`; here, files, flags and refusals.

use serde_json::json;

use crate::support::{Client, SMALL, URI, each, literals, pipe, repository};

const DEAD_LINE: &str = "    32 %4 = fneg %2\n";

fn with_dead_code() -> String {
    SMALL.replace("    @store", &format!("{DEAD_LINE}    @store"))
}

#[test]
fn every_other_byte_is_kept() {
    let around = |text: &str| {
        let text = text.replace('\n', "\r\n");
        [b"\xef\xbb\xbfcaf\xe9\r\n", text.as_bytes(), b"\xff\r\n", text.as_bytes(), b"\xc3"]
            .concat()
    };
    let finished = pipe("rewrite dce -", around(&with_dead_code()));
    assert_eq!((finished.status, finished.stderr.as_str()), (0, ""));
    assert_eq!(finished.bytes, around(SMALL));
}

#[test]
fn an_invalid_shader_is_refused_with_its_errors() {
    let invalid = with_dead_code().replace("%2, %2", "%2, %9");
    let alone = pipe("rewrite dce -", &invalid);
    assert_eq!((alone.status, alone.stdout.as_str()), (1, ""));
    assert!(
        alone.stderr.contains("`%9`") && alone.stderr.contains("shader 0 has errors"),
        "{}",
        alone.stderr
    );

    let log = invalid.clone() + &with_dead_code();
    for (command, status) in [("rewrite dce -", 1), ("rewrite dce --shader 1 -", 0)] {
        let finished = pipe(command, &log);
        assert_eq!((finished.status, finished.stdout), (status, invalid.clone() + SMALL));
    }
    assert_eq!(pipe("rewrite dce -", "hello").status, 1);
}

#[test]
fn varyings_can_be_chosen_and_packed() {
    let load = |n: u32| {
        format!(
            "32 %{n} = @load_input (%9) (base={n}, dest_type=float32, io location=VARYING_SLOT_VAR{n} slots=1 mediump)\n"
        )
    };
    let lowered =
        pipe("rewrite mediump-io --pack --varyings VARYING_SLOT_VAR1 -", load(0) + &load(1)).stdout;
    assert!(lowered.starts_with(&load(0)), "{lowered}");
    assert!(
        lowered
            .contains("float16, io location=VARYING_SLOT_VAR0_16BIT slots=1 mediump high_16bits"),
        "{lowered}"
    );
}

/// Each log is Mesa's dump before `nir_lower_mediump_io` and its dump after.
#[test]
fn mediump_io_matches_panfrost_up_to_numbering() {
    for version in ["23.1", "24.3"] {
        let log =
            std::fs::read(repository().join(format!("tests/logs/panfrost-{version}.log"))).unwrap();
        let difference = |flags: &str| {
            let ours = pipe(&format!("rewrite mediump-io {flags} --shader 0 -"), &log);
            let compared = pipe("diff --pass 1 --since 0 -", ours.stdout);
            assert_eq!((ours.status, compared.status), (0, 0), "{version}");
            compared.stdout
        };
        assert_eq!(difference("--varyings VAR0,VAR2"), "", "{version}");
        assert!(difference("--varyings VAR0").contains("f2f32"), "{version}");
    }
}

#[test]
fn wrong_usage_is_named() {
    for (arguments, complaint) in [
        ("frobnicate", "fold-16bit-tex-image"),
        ("dce --pack", "`dce` takes no --pack"),
        ("mediump-io --varyings VAR32", "`VAR32` is no varying slot"),
        ("dce --shader 1", "there is no shader 1"),
    ] {
        let finished = pipe(&format!("rewrite {arguments} -"), SMALL);
        assert_eq!((finished.status, finished.stdout.as_str()), (2, ""), "{arguments}");
        assert!(finished.stderr.contains(complaint), "{arguments}: {}", finished.stderr);
    }
}

#[test]
fn an_editor_gets_the_savings_unless_a_quick_fix_would_wait_for_them() {
    let mut client = Client::able(literals(), &with_dead_code());
    let mut params =
        json!({ "range": Client::range((8, 8), (8, 8)), "context": { "diagnostics": [] } });
    let mixed = client.ask("textDocument/codeAction", params.clone());
    assert_eq!(each(&mixed, "/title"), json!(["Remove `%4`", "Remove dead code"]));

    params["context"]["only"] = json!(["refactor"]);
    let actions = client.ask("textDocument/codeAction", params);
    assert_eq!(each(&actions, "/kind"), json!(["refactor.rewrite", "refactor.rewrite"]));
    assert_eq!(
        each(&actions, "/title"),
        json!([
            "Remove dead code (gfx1030: as many instructions and registers)",
            "Keep only what this line needs"
        ])
    );
    assert_eq!(
        each(&actions[0]["edit"]["changes"][URI], "/range"),
        json!([Client::range((8, 0), (9, 0))])
    );
}
