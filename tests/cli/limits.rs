//! Input at and past the limits.

use serde_json::json;

use crate::support::{Client, SMALL, folder, list, pipe, run_in};

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let folder = folder(&[]);
    std::fs::File::create(folder.path().join("huge")).unwrap().set_len((2 << 30) + 1).unwrap();
    let finished = run_in(folder.path(), "check huge", b"");
    assert_eq!(finished.status, 2);
    assert_eq!(
        finished.stderr,
        "error: cannot read huge: it is larger than the limit of 2 GiB; `passes` lists a log of any \
         size, and the editors open its dumps\n"
    );
    let streamed = run_in(folder.path(), "passes huge", b"");
    assert!(streamed.status == 2 && streamed.stderr.contains("a line of more than 128 MiB"));
}

fn nested(depth: usize) -> String {
    let opening = (0..depth).map(|n| format!("block b{n}:\nloop {{\n"));
    let closing = (0..=depth)
        .map(|n| format!("block b{}:\n{}}}\n", depth + n, if n < depth { "break\n" } else { "" }));
    format!("impl main {{\n{}", opening.chain(closing).collect::<String>())
}

#[test]
fn the_deepest_nesting_fits_the_stack() {
    for command in ["check -", "fmt -", "rewrite renumber -"] {
        let deepest = pipe(command, nested(1000).repeat(2));
        assert_eq!(deepest.status, 0, "{command}: {}{}", deepest.stdout, deepest.stderr);
    }
    assert_eq!(pipe("check -", nested(100_000)).status, 1);
    for command in ["compile -", "compile --target cypress -"] {
        assert_eq!(pipe(command, nested(499)).status, 0);
        assert!(pipe(command, nested(1000)).stderr.contains("nested more than 500 deep"));
    }
}

#[test]
fn the_server_answers_about_the_deepest_nesting() {
    let mut client = Client::with(&nested(1000));
    assert_eq!(client.errors(), json!([]));
    let folds = client.ask("textDocument/foldingRange", json!({}));
    assert!(list(&folds).len() > 1000);
}

#[test]
fn a_shader_over_the_backends_limit_is_checked_but_not_compiled() {
    let filler: String = (4..500_004).map(|n| format!("32 %{n} = mov %2\n")).collect();
    let refused = pipe("compile -", SMALL.replace("    block b1:", &(filler + "    block b1:")));
    assert_eq!(refused.status, 1);
    assert!(refused.stderr.contains("too many instructions to compile: the limit is 500000"));
}

#[test]
#[cfg(target_os = "linux")]
fn huge_numbers_and_files_need_no_memory() {
    let array =
        "decl_var  INTERP_MODE_NONE none vec4[4000000000][4000000000] a\n    block b4294967295:";
    let numbers = SMALL.replace("%3", "%4294967295").replace("block b0:", array);
    let folder = folder(&[("numbers", numbers.as_bytes())]);
    std::fs::File::create(folder.path().join("large")).unwrap().set_len(1 << 30).unwrap();
    let capped = |arguments: &str| {
        let mut shell = std::process::Command::new("sh");
        shell.args([
            "-c",
            &format!("ulimit -v 500000 && exec \"$0\" {arguments}"),
            crate::support::BINARY,
        ]);
        shell.current_dir(folder.path()).env("RAYON_NUM_THREADS", "2").output().unwrap()
    };
    assert_eq!(capped("compile numbers").status.code(), Some(0));
    let refused = capped("check large");
    assert_eq!(refused.status.code(), Some(2));
    assert!(refused.stderr.starts_with(b"error: cannot read large: memory"));
}
