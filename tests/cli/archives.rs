//! Archives with the layout that Intel's drivers write.

use std::io::Write;

use crate::support::{example, folder, pipe, run_in};

const FOLDER: &str = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef.mda";

/// A header as Mesa fills it in: no owner, no type, and the folder in the prefix.
fn header(folder: &str, name: &str, size: usize) -> Vec<u8> {
    let mut header = vec![0; 512];
    let size = format!("{size:011o}");
    let fields = [(0, name), (100, "0644"), (124, &size), (257, "ustar\x0000"), (345, folder)];
    for (at, field) in fields.into_iter().chain([(148, "        ")]) {
        header[at..at + field.len()].copy_from_slice(field.as_bytes());
    }
    let sum: u32 = header.iter().map(|&byte| u32::from(byte)).sum();
    header[148..156].copy_from_slice(format!("{sum:07o}\0").as_bytes());
    header
}

/// The dumps of `miscompiled.log`, among members that are no NIR.
fn members() -> Vec<(String, Vec<u8>)> {
    let mut members = vec![
        ("mesa.txt".to_owned(), b"Mesa 26.2\n".to_vec()),
        ("FS/SPIRV".to_owned(), vec![3, 2, 0x23, 7, 0, 0]),
    ];
    for (number, part) in example("miscompiled.log").split("\n\n").enumerate() {
        let (pass, dump) = part.split_once('\n').unwrap();
        let pass = if number == 0 { "first" } else { pass };
        members.push((format!("FS/NIR16/{:03}-{pass}", 7 * number), format!("{dump}\n").into()));
    }
    members.push(("FS/BRW16/00-00-start".to_owned(), b"mov(16) %1:F, %0:F\n".to_vec()));
    members
}

fn archive() -> Vec<u8> {
    archive_of(members())
}

fn archive_of(members: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut archive = Vec::new();
    for (name, content) in members {
        archive.extend(header(FOLDER, &name, content.len()));
        archive.extend(content);
        archive.resize(archive.len().next_multiple_of(512), 0);
    }
    [archive, vec![0; 1024]].concat()
}

#[test]
fn every_command_reads_an_archive_as_its_pass_log() {
    let mut compressed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    compressed.write_all(&archive()).unwrap();
    let mut repacked = tar::Builder::new(Vec::new());
    for (name, content) in members() {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        repacked.append_data(&mut header, format!("{FOLDER}/{name}"), &content[..]).unwrap();
    }
    for bytes in [archive(), compressed.finish().unwrap(), repacked.into_inner().unwrap()] {
        let timeline = &pipe("passes --format json -", &bytes).records()[0];
        let names =
            ["NIR (first) for SIMD16", "nir_lower_io", "nir_opt_algebraic_late", "nir_opt_dce"];
        assert_eq!(crate::support::each(&timeline["passes"], "/pass"), serde_json::json!(names));
        assert!(pipe("verify -", &bytes).stdout.contains("is nir_opt_algebraic_late;"));
        assert!(pipe("diff --pass 3 -", &bytes).stdout.contains("-    32 %4 = fneg"));
        assert!(pipe("extract --pass 1 -", &bytes).stdout.contains("(NIR for Intel)"));
        assert_eq!(pipe("check --format json -", &bytes).records()[0]["shaders"], 4);
        assert!(pipe("export --pass 2 -", &bytes).stdout.contains("nir_op_fsub"));
    }
}

#[test]
fn each_simd_width_has_a_timeline_of_its_own() {
    let members = ["NIR0", "NIR8", "NIR16"].into_iter().flat_map(|folder| {
        members().into_iter().map(move |(name, dump)| (name.replace("NIR16", folder), dump))
    });
    let listed = pipe("passes -", archive_of(members)).stdout;
    let titles: Vec<_> = listed.lines().filter(|line| line.contains("shader fog")).collect();
    let expected = ["", " for SIMD8", " for SIMD16"];
    assert_eq!(titles, expected.map(|width| format!("fragment shader fog{width}: 4 passes")));
}

#[test]
fn a_folder_of_archives_is_read_and_never_changed() {
    let mut unformatted = archive();
    let at = unformatted.windows(8).position(|text| text == b"32    %7").unwrap();
    unformatted[at..at + 8].copy_from_slice(b"32 %7   ");
    let folder = folder(&[("a.mda.tar", &unformatted)]);
    assert_eq!(run_in(folder.path(), "stats --format json .", b"").records().len(), 4);
    let finished = run_in(folder.path(), "fmt a.mda.tar", b"");
    assert!(finished.status == 2 && finished.stderr.contains("archive"), "{}", finished.stderr);
    assert_eq!(std::fs::read(folder.path().join("a.mda.tar")).unwrap(), unformatted);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_bad_archive_is_refused_with_its_cause() {
    let mut damaged = archive();
    damaged[1024] ^= 1;
    let huge = [&archive()[..1024], &header(FOLDER, "FS/NIR8/001-first", 1 << 30)].concat();
    let foreign = [header("src", "a.nir", 0), vec![0; 1024]].concat();
    for (bytes, cause) in [(damaged, "checksum"), (huge, "256 MiB"), (foreign, "unpack it")] {
        let finished = pipe("passes -", bytes);
        assert!(finished.status == 2 && finished.stderr.contains(cause), "{}", finished.stderr);
    }
}

#[test]
fn an_archive_that_is_cut_off_ends_in_an_incomplete_dump() {
    let whole = archive();
    let cut = whole.windows(4).rposition(|word| word == b"fsat").unwrap();
    assert!(pipe("passes -", &whole[..cut]).stdout.trim_end().ends_with("incomplete"));
}
