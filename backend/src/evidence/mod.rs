//! What a log shows of the chip and the wave size that its driver compiled for.

mod code;
mod operations;
mod targets;
#[cfg(test)]
mod tests;

use ir_syntax::log::{self, Vendor};
use r600::Class;

use crate::Target;

pub use targets::Targets;

/// The part of a log that an answer comes from, the most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Witness {
    Disassembly,
    AcoIr,
    Banner,
    DeviceName,
    Statistics,
    Intrinsics,
    Header,
}

impl Witness {
    /// Whether it is the driver's output for a shader, which no other chip would have been given.
    pub fn is_code(self) -> bool {
        self <= Witness::Banner
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Clue {
    witness: Witness,
    /// The others are ruled out.
    possible: Targets,
    /// Those of the possible ones that explain it best.
    likely: Targets,
}

impl Clue {
    fn certain(witness: Witness, possible: Targets) -> Self {
        Clue { witness, possible, likely: possible }
    }
}

/// What one section of a log shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    clues: Vec<Clue>,
    /// The chips that device names mention. A program may list GPUs that it does not use.
    named: Option<Targets>,
    wave: Option<(u8, Witness)>,
    vendor: Option<Vendor>,
    /// The same in all dumps of one shader.
    identity: Option<u64>,
}

impl Evidence {
    /// From the text around the NIR.
    pub fn in_log(section: &str) -> Self {
        let marks = log::marks(section);
        let listing = log::driver_code(section);
        let clue = code::in_disassembly(&listing)
            .or_else(|| code::in_aco_ir(&marks))
            .or_else(|| code::in_bare_assembly(&marks));
        let mut clues = Vec::from_iter(clue);
        let bare = marks.bare_assembly.iter().map(|code| code.line);
        let size = code::wave_size(listing.iter().map(|line| &line.text[..]).chain(bare))
            .or_else(|| code::wave_size_in_aco_ir(&marks));
        let in_code = size.zip(clues.first().map(|clue| clue.witness));
        let wave = marks.wave.map(|size| (size, Witness::Statistics)).or(in_code);
        if let Some((size, witness)) = wave {
            clues.push(Clue::certain(witness, Targets::gcn_with_wave(size)));
        }
        if marks.is_r600 {
            let class = marks.r600_class.and_then(r600_class);
            let fits = Targets::r600(|other| class.is_none_or(|class| class == other));
            clues.push(Clue::certain(Witness::Banner, fits));
        }
        let vendor = if clues.is_empty() { marks.vendor } else { Some(Vendor::Amd) };
        let named: Targets =
            marks.chips.iter().filter_map(|name| name.parse::<Target>().ok()).collect();
        Evidence {
            clues,
            named: Some(named).filter(|it| !it.is_empty()),
            wave,
            vendor,
            identity: None,
        }
    }

    pub fn has_disassembly(&self) -> bool {
        self.clues.iter().any(|clue| clue.witness == Witness::Disassembly)
    }

    /// The evidence of a section's log, with that of [its NIR](Self::in_nir).
    pub fn with(mut self, nir: &Evidence) -> Self {
        let has_amd_code = self.vendor == Some(Vendor::Amd);
        self.clues.extend(&nir.clues);
        // A title stands at the end of the section before its own, so the operations outrank it.
        let vendor = if has_amd_code { self.vendor } else { nir.vendor.or(self.vendor) };
        Evidence { wave: self.wave.or(nir.wave), vendor, identity: nir.identity, ..self }
    }
}

fn r600_class(letter: char) -> Option<Class> {
    Some(match letter {
        '6' => Class::R600,
        '7' => Class::R700,
        'E' => Class::Evergreen,
        'C' => Class::Cayman,
        _ => return None,
    })
}

/// What a log says about one of its shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inference {
    /// The chips that explain the log best, and what tells most about them.
    pub targets: Option<(Targets, Witness)>,
    /// The chips that the driver's code can be for.
    pub possible: Targets,
    pub wave: Option<(u8, Witness)>,
    /// Set where the NIR was lowered for a GPU that is not AMD's.
    pub other_vendor: Option<Vendor>,
}

/// `others` are the log's other sections, the nearest first. One run of a program uses one chip, so
/// they fill in what the shader's own section leaves open. They never overrule it, as logs get
/// pasted together.
pub fn infer<'a>(
    own: &'a Evidence,
    others: impl Iterator<Item = &'a Evidence> + Clone,
) -> Inference {
    let sections = std::iter::once(own).chain(others);
    let other_vendor =
        sections.clone().find_map(|section| section.vendor).filter(|&it| it != Vendor::Amd);
    let is_same_shader = |section: &&Evidence| {
        std::ptr::eq(*section, own) || own.identity.is_some() && section.identity == own.identity
    };
    let waves = sections.clone().filter(is_same_shader).filter_map(|section| section.wave);
    let wave = waves.min_by_key(|&(_, witness)| witness == Witness::Header);
    if other_vendor.is_some() {
        return Inference { targets: None, possible: Targets::all(), wave, other_vendor };
    }
    // What is ruled out goes first, so that a mere likelihood never stands against it.
    let (mut left, mut agreeing) = (Targets::all(), Vec::new());
    for clue in sections.clone().flat_map(|section| &section.clues) {
        if !(left & clue.possible).is_empty() {
            left = left & clue.possible;
            agreeing.push(clue);
        }
    }
    let code = agreeing.iter().filter(|clue| clue.witness.is_code());
    let possible = code.fold(Targets::all(), |possible, clue| possible & clue.possible);
    let strongest = agreeing.iter().map(|clue| clue.witness).min();
    let likely = agreeing.iter().fold(left, |likely, clue| {
        Some(likely & clue.likely).filter(|narrowed| !narrowed.is_empty()).unwrap_or(likely)
    });
    let mut named = sections.filter_map(|section| Some(section.named? & likely));
    let targets = match named.find(|named| !named.is_empty()) {
        Some(named) => Some((named, Witness::DeviceName)),
        // Intrinsics that the default has do not speak for it against the other chips that have
        // them.
        None => strongest
            .filter(|witness| witness.is_code() || !likely.contains(Target::default()))
            .map(|witness| (likely, witness)),
    };
    Inference { targets, possible, wave, other_vendor }
}

impl Targets {
    fn gcn_with_wave(size: u8) -> Self {
        Targets::gcn(|chip| chip.gfx.wave_sizes().contains(&size))
    }
}
