//! The commands that change files: `check --fix` and `fmt`.

use std::fs;

use crate::support::{SMALL, example, folder, pipe, run_in};

pub(super) fn saturating() -> String {
    SMALL.replace("fmul", "fmul.sat")
}

#[test]
fn fix_filters_standard_input() {
    let finished = pipe("check --fix -", saturating());
    assert_eq!(finished.status, 0, "{}", finished.stderr);
    assert!(
        finished.stdout.contains("= fsat %") && !finished.stdout.contains(".sat"),
        "{}",
        finished.stdout
    );
    assert_eq!(pipe("check --fix -", SMALL).stdout, SMALL);
}

#[test]
fn fix_keeps_every_other_byte() {
    let around = |text: &str| {
        [b"\xef\xbb\xbfcaf\xe9 \xff\r\n", text.replace('\n', "\r\n").as_bytes(), b"\xc3"].concat()
    };
    let folder = folder(&[("a.log", &around(&saturating()))]);
    assert_eq!(run_in(folder.path(), "check --fix a.log", b"").status, 0);
    let fixed = pipe("check --fix -", saturating()).stdout;
    assert_eq!(fs::read(folder.path().join("a.log")).unwrap(), around(&fixed));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn fix_leaves_a_read_only_file_alone() {
    let folder = folder(&[("a.nir", saturating().as_bytes())]);
    let path = folder.path().join("a.nir");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let finished = run_in(folder.path(), "check --fix a.nir", b"");
    assert_eq!(finished.status, 2);
    assert!(
        finished.stderr.contains("a.nir is left as it was: it is read-only"),
        "{}",
        finished.stderr
    );
    assert_eq!(fs::read_to_string(path).unwrap(), saturating());
}

#[cfg(unix)]
#[test]
fn fix_keeps_links_and_permissions_and_replaces_only_what_changes() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let folder = folder(&[("real/a.nir", saturating().as_bytes())]);
    let (real, link) = (folder.path().join("real/a.nir"), folder.path().join("link"));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o754)).unwrap();
    symlink("real/a.nir", &link).unwrap();
    let inode = || fs::metadata(&real).unwrap().ino();
    let before = inode();

    assert_eq!(run_in(folder.path(), "check --fix link", b"").status, 0);
    assert!(link.is_symlink());
    assert!(fs::read_to_string(&real).unwrap().contains("fsat"));
    assert_eq!(fs::metadata(&real).unwrap().mode() & 0o777, 0o754);
    let after = inode();
    assert_ne!(after, before, "it was written in place");

    run_in(folder.path(), "check --fix link", b"");
    assert_eq!(inode(), after);
}

#[test]
fn fmt_restores_the_layout_of_a_dump() {
    let tidy = example("loop.nir");
    let untidy = tidy.replace("    32     %3 = ishl", "32 %3 = ishl");
    assert_eq!(pipe("fmt -", &untidy).stdout, tidy);

    let stray = |text: &str| [b"\xff\n", text.as_bytes()].concat();
    let folder =
        folder(&[("tidy", tidy.as_bytes()), ("untidy", &stray(&untidy)), ("notes", b"hello")]);
    let checked = run_in(folder.path(), "fmt --check tidy untidy", b"");
    assert_eq!((checked.status, checked.stdout.as_str()), (1, "untidy\n"));
    assert_eq!(fs::read(folder.path().join("untidy")).unwrap(), stray(&untidy));

    assert_eq!(run_in(folder.path(), "fmt .", b"").status, 0);
    assert_eq!(fs::read(folder.path().join("untidy")).unwrap(), stray(&tidy));
    assert_eq!(run_in(folder.path(), "fmt --check .", b"").status, 0);
}

#[test]
fn fmt_passes_other_input_through_with_a_complaint() {
    let finished = pipe("fmt -", b"caf\xe9\n");
    assert_eq!((finished.status, finished.bytes.as_slice()), (1, b"caf\xe9\n" as &[u8]));
}

#[test]
fn a_folder_s_notes_and_build_files_are_not_dumps() {
    let dump = saturating();
    let indented: String = dump.lines().map(|line| format!("    {line}\n")).collect();
    let others = [
        ("a.md", format!("{dump}\nThe above is wrong.\n")),
        ("Makefile", format!("all:\n\tcat <<EOF\n{dump}EOF\n")),
        ("README", format!("# Title\n\n{indented}")),
        ("notes.txt", format!("I saw this:\n\n{indented}")),
        ("inc", format!("const char *s = R\"nir(\n{dump})nir\";\n")),
    ];
    let log = format!("chatter\n{dump}");
    let files = others.iter().map(|(name, text)| (*name, text.as_bytes()));
    let folder = folder(&files.chain([("stderr", log.as_bytes())]).collect::<Vec<_>>());
    run_in(folder.path(), "check --fix .", b"");
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    others.iter().for_each(|(name, text)| assert_eq!(&read(name), text, "{name}"));
    assert!(!read("stderr").contains(".sat"));
}

#[test]
fn a_named_patch_is_left_with_a_note() {
    let added: String = saturating().lines().map(|line| format!("+{line}\n")).collect();
    let patch = format!("--- /dev/null\n+++ b/a.nir\n@@ -0,0 +1,11 @@\n{added}");
    for command in ["check --fix -", "fmt -"] {
        let finished = pipe(command, &patch);
        assert!(finished.stdout == patch && finished.stderr.contains("left as it is"), "{command}");
    }
}
