//! The chips and the wave size that a driver's machine code, or ACO's IR, can be for.

use amd_isa::{Chip, Gfx, Machine, Op, Program, hazards};
use ir_syntax::log::{DriverLine, Marks};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Clue, Targets, Witness};
use crate::Target;
use crate::describe::mnemonic;

/// More lines with one mnemonic seldom tell more.
const SAMPLES_PER_MNEMONIC: usize = 3;
/// How much of a listing is searched for hazards. A hover waits for that, for each neighbour too.
const MAX_CHECKED_LINES: usize = 200;

/// Scores each chip rather than asking for a perfect fit: the driver's disassembler may be of
/// another LLVM than the one whose spelling we print, and may know opcodes that we lack.
pub(super) fn in_disassembly<'a>(listing: &'a [DriverLine]) -> Option<Clue> {
    let samples = |most: usize| {
        let mut seen = FxHashMap::<&str, usize>::default();
        let is_wanted = |line: &&'a DriverLine| {
            let count = seen.entry(mnemonic(&line.text)).or_default();
            *count += 1;
            *count <= most && !line.text.starts_with('(')
        };
        listing.iter().filter(is_wanted).collect::<Vec<_>>()
    };
    let (one_of_each, samples) = (samples(1), samples(SAMPLES_PER_MNEMONIC));
    let count = |samples: &[&DriverLine], chip, waves: &[u8], is_same: fn(&str, &str) -> bool| {
        let reads = |line: &DriverLine, wave| {
            let machine = Machine { chip, wave };
            let decoded = amd_isa::decode(machine, &line.words).ok();
            decoded.is_some_and(|(inst, length)| {
                length == line.words.len()
                    && machine.has(inst.op)
                    && is_same(&inst.text(machine), &line.text)
            })
        };
        samples.iter().filter(|line| waves.iter().any(|&wave| reads(line, wave))).count()
    };
    let (possible, known) = best(Targets::all(), |chip| {
        count(&one_of_each, chip, &[64], |ours, printed| mnemonic(ours) == mnemonic(printed))
    });
    let (likely, _) =
        best(possible, |chip| count(&samples, chip, chip.gfx.wave_sizes(), reads_the_same));
    let likely = without_hazards(likely, listing);
    (2 * known > one_of_each.len()).then_some(Clue {
        witness: Witness::Disassembly,
        possible,
        likely,
    })
}

/// Neighbouring generations share most encodings, but a compiler waits only for its own hazards.
fn without_hazards(among: Targets, listing: &[DriverLine]) -> Targets {
    let start = &listing[..listing.len().min(MAX_CHECKED_LINES)];
    let wave = wave_size(listing.iter().map(|line| &line.text[..])).unwrap_or(64);
    let bytes: Vec<u8> =
        start.iter().flat_map(|line| &line.words).flat_map(|word| word.to_le_bytes()).collect();
    let mut generations = among.iter().map(Target::generation);
    if generations.next().is_none_or(|first| generations.all(|other| other == first)) {
        return among;
    }
    let is_sound = |chip: Chip| {
        let program = || Program::decode(bytes.clone(), Machine { chip, wave });
        chip.gfx.wave_sizes().contains(&wave) && hazards::check(&program()).is_ok()
    };
    best(among, |chip| is_sound(chip).into()).0
}

fn reads_the_same(ours: &str, printed: &str) -> bool {
    // ACO sets bits of `s_waitcnt` that GFX8 ignores. LLVM prints no trace of them, where we print
    // the number.
    ours.starts_with("s_waitcnt 0x") || ours.split_whitespace().eq(printed.split_whitespace())
}

pub(super) fn in_aco_ir(marks: &Marks) -> Option<Clue> {
    let opcodes: FxHashSet<Op> =
        marks.aco_ir.iter().filter_map(|line| Op::from_name(line.opcode)).collect();
    let (possible, known) = best(Targets::all(), |chip| {
        opcodes.iter().filter(|&&op| Machine { chip, wave: 64 }.has(op)).count()
    });
    // LLVM disassembles everything from GFX8 on, so only a Mesa built without it falls back there.
    let unsupported = possible & Targets::gcn(|chip| chip.gfx <= Gfx::Gfx7);
    let likely =
        if marks.lacks_disassembler && !unsupported.is_empty() { unsupported } else { possible };
    (known > 0).then_some(Clue { witness: Witness::AcoIr, possible, likely })
}

/// For a listing whose encodings were cut away.
pub(super) fn in_bare_assembly(marks: &Marks) -> Option<Clue> {
    let printed: FxHashSet<_> =
        marks.bare_assembly.iter().map(|line| mnemonic(line.opcode)).collect();
    if printed.is_empty() {
        return None;
    }
    let (possible, known) = best(Targets::all(), |chip| {
        let having = Op::all().filter(|&op| Machine { chip, wave: 64 }.has(op));
        let mnemonics: FxHashSet<_> = having.map(|op| op.mnemonic(chip.gfx)).collect();
        printed.intersection(&mnemonics).count()
    });
    (known > 0).then_some(Clue::certain(Witness::Disassembly, possible))
}

/// The chips with the highest score, and that score. Chips with the same instructions are scored
/// once.
fn best(among: Targets, score: impl Fn(Chip) -> usize) -> (Targets, usize) {
    let mut scores = FxHashMap::default();
    let mut score_of = |chip: Chip| {
        *scores
            .entry((chip.gfx, chip.dot_products, chip.fma_mix, chip.cdna))
            .or_insert_with(|| score(chip))
    };
    let candidates: Vec<Chip> = among.iter().filter_map(|target| target.gcn_chip()).collect();
    let highest = candidates.iter().map(|&chip| score_of(chip)).max().unwrap_or(0);
    (Targets::gcn(|chip| candidates.contains(&chip) && score_of(chip) == highest), highest)
}

/// From the width of the lane masks. Code for waves of 64 also names `exec_lo`, but then `exec_hi`
/// as well.
pub(super) fn wave_size<'a>(lines: impl Iterator<Item = &'a str>) -> Option<u8> {
    let mut is_narrow = false;
    let words = lines.flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
    for word in words {
        if matches!(word, "exec" | "exec_hi" | "vcc" | "v_mbcnt_hi_u32_b32")
            || word.ends_with("exec_b64")
        {
            return Some(64);
        }
        is_narrow |= matches!(word, "exec_lo" | "vcc_lo") || word.ends_with("exec_b32");
        is_narrow |= word.starts_with("v_dual_");
    }
    is_narrow.then_some(32)
}

/// Older releases call the masks `exec` and `vcc` at either size, so the register class decides.
pub(super) fn wave_size_in_aco_ir(marks: &Marks) -> Option<u8> {
    let lines = || marks.aco_ir.iter().map(|code| code.line);
    let definitions =
        lines().filter_map(|line| line.split_once(" = ")).flat_map(|it| it.0.split(','));
    let masks = definitions.filter(|definition| definition.ends_with(":exec"));
    masks
        .map(|mask| if mask.contains("s1: ") { 32 } else { 64 })
        .max()
        .or_else(|| wave_size(lines()))
}
