//! Which shader gets which of the driver's statistics.

use crate::fixture::Fixture;
use crate::{File, Statistic, TargetChoice};

fn dump(stage: &str, hash: u32) -> String {
    format!(
        "shader: MESA_SHADER_{stage}\nsource_blake3: {{{hash:#x}}}\n\
         decl_function main () (entrypoint)\nimpl main {{\n    block b0:\n    block b1:\n}}\n"
    )
}

/// Of `words` words, for GFX11.
fn listing(words: usize) -> String {
    let waits = "\ts_delay_alu instid0(VALU_DEP_1) ; bf870001\n".repeat(words - 1);
    format!("Compute Shader\ndisasm:\n{waits}\ts_endpgm ; bfb00000\n")
}

/// The tests tell statistics apart by their code size.
fn radv(title: &str, size: u32) -> String {
    format!(
        "\n{title}:\n*** SHADER STATS ***\nDriver pipeline hash: 18414834266848902245\nVGPRs: 12\n\
         Spilled SGPRs: 0\nSpilled VGPRs: 0\nCode size: {size}\nSubgroups per SIMD: 32\n\
         Instructions: 3\nLatency: 649\n********************\n\n"
    )
}

fn radeonsi_line(ending: &str, size: u32) -> String {
    format!(
        "Shader Stats: SGPRS: 108 VGPRS: 64 Code Size: {size} LDS: 2 Scratch: 0 Max Waves: 8 \
         Spilled SGPRs: 3 Spilled VGPRs: 1 PrivMem VGPRs: 0 ({ending})\n"
    )
}

fn radeonsi_block(title: &str, hash: u32, part: &str, size: u32) -> String {
    format!(
        "SHADER KEY\n  source_blake3 = {{{hash:#x}}}\n\n{title}:\nShader {part} disassembly:\n\n\
         *** SHADER STATS ***\nVGPRS: 32\nPrivate memory VGPRs: 0\nCode Size: {size} bytes\n\
         Max Waves: 16\n********************\n"
    )
}

/// Each shader's code size by the driver, and a `+` if that covers more than the shader.
fn owners(log: &[String]) -> String {
    let text = log.concat();
    let file = File::new(&text).unwrap();
    let shaders =
        file.stats(&Vec::from_iter(0..file.shader_count()), TargetChoice::default(), |_| ());
    let sizes = shaders.iter().map(|shader| match shader.code.clone().unwrap().driver {
        Some(it) => {
            let more = if it.includes.is_some() { "+" } else { "" };
            format!("{}{more}", it.figure(Statistic::CodeSize).unwrap())
        }
        None => "-".to_owned(),
    });
    sizes.collect::<Vec<_>>().join(" ")
}

fn lens(log: &str) -> String {
    let last = log.rfind("impl main").unwrap() as u32;
    Fixture::new(log).snapshot().lens_title(last).unwrap().unwrap()
}

const COMPUTE: &str = "Compute Shader";
const PIXEL: &str = "Pixel Shader";
const GEOMETRY: &str = "Geometry Shader";

#[test]
fn radv_prints_behind_the_whole_pipeline_and_merges_stages() {
    let (vertex, geometry, fragment) =
        (dump("VERTEX", 1), dump("GEOMETRY", 2), dump("FRAGMENT", 3));
    let nir = [fragment.as_str(), &vertex, &geometry].concat();
    let merged = [nir.clone(), radv(GEOMETRY, 8), radv(PIXEL, 4)].concat();
    let next = [dump("VERTEX", 4), radv("Vertex Shader as ESGS", 12)].concat();
    assert_eq!(owners(&[merged, next]), "4 - 8+ 12");
    let with_copy = [radv("Vertex Shader as ES", 12), radv(GEOMETRY, 8), radv(GEOMETRY, 16)];
    assert_eq!(owners(&[nir, with_copy.concat(), radv(PIXEL, 4)]), "4 12 8");
}

#[test]
fn threads_are_told_apart_by_the_size_of_their_code_or_not_at_all() {
    let [a, b, c, d] = [1, 2, 3, 4].map(|hash| dump("COMPUTE", hash));
    let [first, second, third, fourth] = [4, 8, 12, 16].map(|size| radv(COMPUTE, size));
    let listed = [a.clone(), listing(2), b.clone(), listing(1), first.clone(), second.clone()];
    assert_eq!(owners(&listed), "8 4");
    assert_eq!(owners(&[a.clone(), listing(2), first.clone()]), "-");
    assert_eq!(owners(&[a, b, first, c, second, third, d, fourth]), "- - - 16");
}

#[test]
fn the_last_dump_of_a_shader_has_them_unless_the_dumps_were_two_threads() {
    let twice = dump("COMPUTE", 1).repeat(2);
    assert_eq!(owners(&[twice.clone(), radv(COMPUTE, 4)]), "- 4");
    assert_eq!(owners(&[twice, radv(COMPUTE, 4), radv(COMPUTE, 8)]), "- -");
}

#[test]
fn a_block_that_is_cut_off_or_mixed_is_nobodys() {
    let (shader, block) = (dump("COMPUTE", 1), radv(COMPUTE, 128));
    let cut = block[..block.find("8\nSubgroups").unwrap()].to_owned();
    assert_eq!(owners(&[shader.clone(), cut]), "-");
    assert_eq!(owners(&[shader.clone(), block.replace("Latency", "VGPRs")]), "-");
    assert_eq!(owners(&[shader, "Pixel Shader:\n".to_owned(), block]), "-");
}

#[test]
fn radeonsis_line_outranks_its_variants_whose_blocks_go_by_hash() {
    let (a, b) = (dump("FRAGMENT", 1), dump("FRAGMENT", 2));
    let blocks = [(2, "main", 4), (1, "epilog", 8), (1, "epilog", 12)];
    let blocks = blocks.map(|(hash, part, size)| radeonsi_block(PIXEL, hash, part, size)).concat();
    assert_eq!(owners(&[a.clone(), b, blocks.clone()]), "8+ 4");
    assert_eq!(owners(&[a, radeonsi_line("PS, W32", 20), blocks]), "20");
    let maybe_merged = [dump("VERTEX", 1), dump("GEOMETRY", 2), radeonsi_line("GS, W64", 4)];
    assert_eq!(owners(&maybe_merged), "- -");
}

#[test]
fn the_lens_has_the_drivers_figures_first_and_in_known_units() {
    let shader = dump("COMPUTE", 1).replace(
        "decl_function",
        "api_subgroup_size: 64\nmax_subgroup_size: 64\nmin_subgroup_size: 64\ndecl_function",
    );
    let log = [shader.clone(), listing(2), radv(COMPUTE, 8)].concat();
    let theirs =
        "RADV: 3 instructions, 12 VGPRs, no spills, 16 waves per SIMD | Our prediction: gfx11";
    assert!(lens(&log).starts_with(theirs), "{}", lens(&log));
    let saved: String = log.lines().map(|line| format!("[12.5] MESA: {line}\r\n")).collect();
    assert_eq!(lens(&saved), lens(&log));
    let unknown_chip = lens(&(shader + &radv(COMPUTE, 8)));
    assert!(unknown_chip.contains("no spills, \"Subgroups per SIMD\" 32 | "), "{unknown_chip}");

    let radeonsi = |ending| lens(&(dump("COMPUTE", 1) + &radeonsi_line(ending, 4)));
    let theirs = "radeonsi: 4 bytes, 64 VGPRs, spills 1 VGPR and 3 SGPRs, ";
    assert!(radeonsi("CS, W64").starts_with(&format!("{theirs}8 waves per SIMD | ")));
    assert!(radeonsi("CS, W32").starts_with(&format!("{theirs}\"Max Waves\" 8 | ")));
}

#[test]
fn they_are_not_the_figures_of_another_target() {
    let has_them = |choice: &str, code: &str| {
        let size = radv(COMPUTE, 8);
        lens(&format!("// nir-analyzer: {choice}\n{}{code}{size}", dump("COMPUTE", 1)))
            .starts_with("RADV")
    };
    assert!(has_them("target=gfx1100", &listing(2)));
    assert!(!has_them("target=gfx900", &listing(2)));
    assert!(!has_them("target=gfx1100", ""));
    assert!(!has_them("wave=32", ""));
}

#[test]
fn markers_of_source_locations_are_not_counted_as_instructions() {
    let log = include_str!("../../../tests/logs/blend.log");
    let block = "\nCompute Shader:\n*** SHADER STATS ***\nVGPRs: 8\nCode size: 96\nInstructions: 42\n********************\n";
    let title = lens(&format!("{log}{block}"));
    assert!(title.starts_with("RADV: 18 instructions"), "{title}");
}
