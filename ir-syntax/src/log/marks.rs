//! What a driver prints around its NIR that tells which GPU it compiles for.

use memchr::memmem;

use super::Vendor;
use crate::scan::{is_word_byte, line_range};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks<'a> {
    /// The chips that device names mention, as in `(RADV NAVI31)`.
    pub chips: Vec<&'a str>,
    /// The dump is framed as the r600 driver frames it. The opening rule counts only before the
    /// first dump, as later ones stand in the section of the dump above.
    pub is_r600: bool,
    /// The end of r600's banner `shader 0 -- E`: `6`, `7`, `E` for Evergreen or `C` for Cayman.
    pub r600_class: Option<char>,
    /// From the `(PS, W32)` that ends radeonsi's statistics.
    pub wave: Option<u8>,
    /// The instructions of ACO's IR, each from its opcode on.
    pub aco_ir: Vec<CodeLine<'a>>,
    /// The lines below `disasm:` that have no encoding beside them.
    pub bare_assembly: Vec<CodeLine<'a>>,
    /// ACO printed its IR for want of a disassembler.
    pub lacks_disassembler: bool,
    /// The vendor of another driver whose words are there.
    pub vendor: Option<Vendor>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodeLine<'a> {
    pub opcode: &'a str,
    pub line: &'a str,
}

/// Words that only one vendor's drivers print. The first match counts: freedreno's titles start as
/// Intel's do.
const OTHER_DRIVERS: &[(&str, Vendor)] = &[
    ("dump nir", Vendor::Qualcomm),
    ("NIR (final form) for FRAG ", Vendor::Qualcomm),
    ("NIR (final form) for VERT ", Vendor::Qualcomm),
    ("NIR (final form) for COMPUTE ", Vendor::Qualcomm),
    ("EXEC_END ADDR(", Vendor::Qualcomm),
    ("NIR (SSA form) for ", Vendor::Intel),
    (" spills:fills", Vendor::Intel),
    ("Intel's archive member ", Vendor::Intel),
    ("Structured NIR for ", Vendor::Nvidia),
    ("NAK IR", Vendor::Nvidia),
    ("MESA_SHADER_VERTEX prog ", Vendor::Broadcom),
    ("MESA_SHADER_FRAGMENT prog ", Vendor::Broadcom),
    ("MESA_SHADER_COMPUTE prog ", Vendor::Broadcom),
    ("ppir instr", Vendor::Arm),
    ("= MOV.i32 ", Vendor::Arm),
    ("= COLLECT.i32 ", Vendor::Arm),
    ("LD_ATTR.", Vendor::Arm),
    ("LD_UBO.", Vendor::Arm),
    ("vs_pos_out_reg=", Vendor::Vivante),
    ("ps_color_out_reg=", Vendor::Vivante),
];

pub fn marks(section: &str) -> Marks<'_> {
    let has = |words: &str| memmem::find(section.as_bytes(), words.as_bytes()).is_some();
    let r600_class = r600_class(section);
    Marks {
        chips: ["(RADV ", "(radeonsi, "]
            .into_iter()
            .flat_map(|mark| behind(section, mark).map(word))
            .collect(),
        is_r600: r600_class.is_some()
            || has("-- END ------")
            || !has("MESA_SHADER_") && has("-- NIR ------"),
        r600_class,
        wave: behind(section, "Shader Stats: ")
            .find_map(|rest| word(rest.rsplit_once(", W")?.1).parse().ok()),
        aco_ir: aco_ir(section),
        bare_assembly: bare_assembly(section),
        lacks_disassembler: has("Shader disassembly is not supported"),
        vendor: OTHER_DRIVERS.iter().find(|(words, _)| has(words)).map(|&(_, vendor)| vendor),
    }
}

/// What follows each `mark` in its line.
fn behind<'a>(text: &'a str, mark: &'static str) -> impl Iterator<Item = &'a str> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + memmem::find(&text.as_bytes()[from..], mark.as_bytes())? + mark.len();
        from = line_range(text, start).end;
        Some(&text[start..from])
    })
}

fn word(text: &str) -> &str {
    &text[..text.bytes().position(|byte| !is_word_byte(byte)).unwrap_or(text.len())]
}

fn r600_class(section: &str) -> Option<char> {
    let bytecode = memmem::find(section.as_bytes(), b" nstack --")?;
    let (_, class) = behind(&section[bytecode..], "shader ").next()?.split_once(" -- ")?;
    class.trim_ascii().parse().ok()
}

/// The last program that ACO printed, which is the nearest to machine code.
fn aco_ir(section: &str) -> Vec<CodeLine<'_>> {
    let Some(start) = memmem::rfind(section.as_bytes(), b"ACO shader stage: ") else {
        return Vec::new();
    };
    let lines = section[start..].lines().filter(|line| !line.contains(';'));
    lines
        .filter_map(|line| {
            let (_, instruction) = line.split_once(" = ").or_else(|| line.rsplit_once('\t'))?;
            Some(CodeLine { opcode: word(instruction), line })
        })
        .collect()
}

fn bare_assembly(section: &str) -> Vec<CodeLine<'_>> {
    let start = memmem::find(section.as_bytes(), b"disasm:").unwrap_or(section.len());
    let lines = section[start..].lines().filter(|line| !line.contains([';', '%']));
    lines.map(|line| CodeLine { opcode: word(line.trim_ascii_start()), line }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn banners_are_read_behind_a_prefix_and_with_any_line_end() {
        let log = "[1] bytecode 4 dw -- 1 gprs -- 0 nstack ---\r\n[2] shader 12 -- C\r\n\
                   [3] Shader Stats: SGPRS: 108 DivergentLoop: 0 (PS, W32)\r\nRadeon RX 7900 (RADV NAVI31)";
        let found = marks(log);
        assert_eq!(
            (found.r600_class, found.wave, found.chips),
            (Some('C'), Some(32), vec!["NAVI31"])
        );
    }

    #[test]
    fn freedreno_is_not_taken_for_intel() {
        let vendor = |title| marks(title).vendor;
        assert_eq!(vendor("NIR (final form) for FRAG shader GLSL1:"), Some(Vendor::Qualcomm));
        assert_eq!(vendor("NIR (SSA form) for vertex shader:"), Some(Vendor::Intel));
        assert_eq!(vendor("NIR before handing off to driver:"), None);
    }
}
