//! The chip and the wave size that a shader is compiled for, and where each comes from.

use std::fmt;

use backend::Target;
use backend::evidence::{Inference, Witness};

use crate::settings::TargetChoice;

/// How many sections on each side of a shader are asked about its chip, and how much of their text
/// is read.
const MAX_NEIGHBOURS: usize = 32;
const MAX_NEIGHBOUR_BYTES: usize = 4 << 20;

const DEFAULT_WAVE: u8 = 64;

/// In descending rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Flag,
    /// A parameter of a request to the server.
    Request,
    Comment,
    /// The editor's choice for this file.
    File,
    Setting,
    Log(Witness),
    /// The NIR is for a GPU that we have no compiler for.
    Vendor,
    Default,
}

impl Origin {
    /// As JSON has it.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Origin::Flag => ("flag", "from the flag"),
            Origin::Request => ("request", "as requested"),
            Origin::Comment => ("comment", "from the file's comment"),
            Origin::File => ("file", "picked for this file"),
            Origin::Setting => ("setting", "from the setting"),
            Origin::Log(Witness::Disassembly) => ("disassembly", "from the log's disassembly"),
            Origin::Log(Witness::AcoIr) => ("aco-ir", "from ACO's IR in the log"),
            Origin::Log(Witness::Banner) => ("banner", "from the log's r600 banner"),
            Origin::Log(Witness::DeviceName) => ("device-name", "from the log's device name"),
            Origin::Log(Witness::Statistics) => ("statistics", "from the driver's statistics"),
            Origin::Log(Witness::Intrinsics) => ("intrinsics", "from the log's intrinsics"),
            Origin::Log(Witness::Header) => ("header", "from the header"),
            Origin::Vendor => ("vendor", "as the NIR is another vendor's"),
            Origin::Default => ("default", "by default"),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.words().1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Targeting {
    pub target: Target,
    pub target_origin: Origin,
    pub wave: u8,
    pub wave_origin: Origin,
    pub log: Inference,
}

impl Targeting {
    /// `choices` are in descending rank.
    pub(crate) fn new(choices: &[(Origin, TargetChoice)], log: Inference) -> Self {
        let needs_chip = choices.iter().any(|(_, choice)| choice.needs_chip);
        let chosen = choices.iter().find_map(|&(origin, choice)| Some((choice.target?, origin)));
        let inferred =
            log.targets.map(|(targets, witness)| (targets.typical(), Origin::Log(witness)));
        let foreign =
            log.other_vendor.filter(|_| !needs_chip).map(|_| (Target::NONE, Origin::Vendor));
        let (target, target_origin) =
            chosen.or(inferred).or(foreign).unwrap_or((Target::default(), Origin::Default));

        let sizes = target.wave_sizes();
        let chosen = choices.iter().filter_map(|&(origin, choice)| Some((choice.wave?, origin)));
        let mut waves = chosen.chain(log.wave.map(|(wave, witness)| (wave, Origin::Log(witness))));
        // A size that the chip lacks is an error only if it was asked for with this chip in mind.
        let is_meant =
            |origin| origin <= target_origin && origin < Origin::Setting && target.is_gcn();
        let (wave, wave_origin) =
            match (waves.find(|&(wave, by)| sizes.contains(&wave) || is_meant(by)), sizes) {
                (Some(found), _) => found,
                (None, &[only]) => (only, target_origin),
                (None, []) => (0, target_origin),
                (None, _) => (DEFAULT_WAVE, Origin::Default),
            };
        Targeting { target, target_origin, wave, wave_origin, log }
    }

    /// The same if it can be what the log's code is for, and else what the log shows.
    pub(crate) fn for_log(self) -> Self {
        let fits = self.target.is_gcn() && self.conflict().is_none();
        if fits { self } else { Targeting::new(&[], self.log) }
    }

    pub fn options(&self) -> backend::Options {
        let mut options = backend::Options::default();
        (options.target, options.wave) = (self.target, Some(self.wave));
        options
    }

    /// The passes after which the compiler can print its IR, in order.
    pub fn passes(&self) -> &'static [&'static str] {
        backend::passes(self.target)
    }

    /// Such as `gfx1030 wave64`, or `cypress`.
    pub fn name(&self) -> String {
        match self.target.is_gcn() {
            true => format!("{} wave{}", self.target, self.wave),
            false if self.target == Target::NONE => "no target".to_owned(),
            false => self.target.to_string(),
        }
    }

    /// Its name, with where it comes from.
    pub fn label(&self) -> String {
        format!("{} ({})", self.name(), self.provenance())
    }

    /// Where the chip and the wave size come from, and how many chips the log leaves open.
    pub fn provenance(&self) -> String {
        if let (Origin::Vendor, Some(vendor)) = (self.target_origin, self.log.other_vendor) {
            return format!("NIR for {vendor}");
        }
        let chip = match self.log.targets {
            Some((targets, _))
                if matches!(self.target_origin, Origin::Log(_)) && targets.iter().count() > 1 =>
            {
                format!("{targets} {}", self.target_origin)
            }
            _ => format!("chip {}", self.target_origin),
        };
        match self.wave_origin {
            same if same == self.target_origin && chip.starts_with("chip") => same.to_string(),
            _ if self.target.wave_sizes().len() <= 1 => chip,
            same if same == self.target_origin => chip,
            other => format!("{chip}, wave size {other}"),
        }
    }

    /// What the log was printed for, if the user has chosen something else.
    pub fn conflict(&self) -> Option<String> {
        if self.target == Target::NONE {
            return None;
        }
        if let Some(vendor) = self.log.other_vendor {
            return Some(format!("this NIR is for {vendor}"));
        }
        if !self.log.possible.contains(self.target) {
            let targets = self.log.targets.map_or(self.log.possible, |(targets, _)| targets);
            return Some(format!("the log's code is for {targets}"));
        }
        let is_of_code = |witness: Witness| witness.is_code() || witness == Witness::Statistics;
        let (wave, _) =
            self.log.wave.filter(|&(wave, witness)| wave != self.wave && is_of_code(witness))?;
        Some(format!("the log's code is wave{wave}"))
    }
}

/// The sections that are asked about the chip of the one at `own`, the nearest first. A log's two
/// ends are among them: its start names the device, and a pass log has the driver's code only at
/// its end.
pub(crate) fn neighbours(own: usize, count: usize, bytes: impl Fn(usize) -> usize) -> Vec<usize> {
    let mut found = nearby(own, count, bytes);
    let ends = [count - 1, 0].into_iter().filter(|end| *end != own && !found.contains(end));
    found.extend(ends.collect::<Vec<_>>());
    found
}

/// The same without the ends.
pub(crate) fn nearby(own: usize, count: usize, bytes: impl Fn(usize) -> usize) -> Vec<usize> {
    let mut read = 0;
    let nearby =
        (1..=MAX_NEIGHBOURS).flat_map(|distance| [Some(own + distance), own.checked_sub(distance)]);
    let nearby = nearby.flatten().filter(|&index| index < count).take_while(|&index| {
        read += bytes(index);
        read - bytes(index) < MAX_NEIGHBOUR_BYTES
    });
    nearby.collect()
}

#[cfg(test)]
mod tests;
