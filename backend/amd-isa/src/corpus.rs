//! ACO's machine code from the logs in `NIR_CORPUS`, for tests.

use std::path::{Path, PathBuf};

use amd_isa::{Chip, DecodeError, Machine, decode};

pub(crate) struct Shader {
    pub(crate) path: PathBuf,
    pub(crate) machine: Machine,
    pub(crate) lines: Vec<Line>,
}

pub(crate) struct Line {
    pub(crate) text: String,
    pub(crate) words: Vec<u32>,
    /// Whether a label stands before it.
    pub(crate) starts_block: bool,
}

/// Every disassembly in a log whose path names its chip.
pub(crate) fn shaders() -> Vec<Shader> {
    let root = PathBuf::from(std::env::var_os("NIR_CORPUS").expect("NIR_CORPUS names the corpus"));
    let mut folders = vec![root.join("radv"), root.join("run")];
    let mut shaders = Vec::new();
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if let Some(chip) = chip_of(&path) {
                shaders.extend(read(&path, chip));
            }
        }
    }
    shaders.sort_by(|a, b| a.path.cmp(&b.path));
    shaders
}

fn chip_of(path: &Path) -> Option<Chip> {
    path.to_str()?
        .rsplit(['/', '.', '-'])
        .find_map(|part| Chip::by_name(part).filter(|chip| chip.name == part))
}

fn read(path: &Path, chip: Chip) -> Vec<Shader> {
    let log = std::fs::read_to_string(path).unwrap();
    let listings =
        log.split("\nBB0:").skip(1).map(|text| lines(text, chip)).filter(|lines| !lines.is_empty());
    let shader = |lines: Vec<Line>| {
        let is_wide =
            |line: &Line| line.text.split([' ', ',']).any(|word| word == "vcc" || word == "exec");
        let wave = if !chip.gfx.has_wave32() || lines.iter().any(is_wide) { 64 } else { 32 };
        Shader { path: path.into(), machine: Machine { chip, wave }, lines }
    };
    listings.map(shader).collect()
}

fn lines(listing: &str, chip: Chip) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let mut starts_block = true;
    for line in listing.lines().skip(1).take_while(|line| line.starts_with(['\t', 'B', '('])) {
        let Some((text, hex)) = line.split_once(';') else {
            starts_block |= line.starts_with("BB");
            let repeats = line.split(' ').find_map(|word| word.parse().ok()).unwrap_or(0);
            for _ in 0..repeats {
                let last = lines.last().unwrap();
                lines.push(Line {
                    text: last.text.clone(),
                    words: last.words.clone(),
                    starts_block: false,
                });
            }
            continue;
        };
        let words =
            hex.split_whitespace().map(|word| u32::from_str_radix(word, 16).unwrap()).collect();
        // After an encoding that it does not know, Mesa's disassembler goes on with the very next
        // word.
        let is_cut = |last: &&mut Line| {
            last.text.starts_with('(')
                && decode(Machine { chip, wave: 64 }, &last.words) == Err(DecodeError::Truncated)
        };
        if let Some(last) = lines.last_mut().filter(is_cut) {
            last.words.extend(words);
            continue;
        }
        lines.push(Line {
            text: text.trim().into(),
            words,
            starts_block: std::mem::take(&mut starts_block),
        });
    }
    lines
}
