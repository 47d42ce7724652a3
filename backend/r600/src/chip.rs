//! The chips of the family, and what tells them apart.

/// Chips of one class share their encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Class {
    R600,
    R700,
    Evergreen,
    Cayman,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chip {
    pub name: &'static str,
    pub class: Class,
    pub wave: u8,
}

const CHIPS: [(Class, u8, &[&str]); 8] = [
    (Class::R600, 64, &["r600", "rv670"]),
    (Class::R600, 32, &["rv630", "rv635"]),
    (Class::R600, 16, &["rv610", "rv620", "rs780", "rs880"]),
    (Class::R700, 64, &["rv770", "rv740"]),
    (Class::R700, 32, &["rv730", "rv710"]),
    (Class::Evergreen, 32, &["cedar", "palm"]),
    (
        Class::Evergreen,
        64,
        &["redwood", "juniper", "cypress", "hemlock", "sumo", "sumo2", "barts", "turks", "caicos"],
    ),
    (Class::Cayman, 64, &["cayman", "aruba"]),
];

impl Chip {
    pub fn all() -> impl Iterator<Item = Chip> {
        CHIPS.into_iter().flat_map(|(class, wave, names)| {
            names.iter().map(move |&name| Chip { name, class, wave })
        })
    }

    pub fn by_name(name: &str) -> Option<Chip> {
        Chip::all().find(|chip| chip.name.eq_ignore_ascii_case(name))
    }

    pub fn wave_sizes(self) -> &'static [u8] {
        match self.wave {
            16 => &[16],
            32 => &[32],
            _ => &[64],
        }
    }

    pub(super) fn has_doubles(self) -> bool {
        self.class == Class::Cayman || matches!(self.name, "cypress" | "hemlock")
    }

    /// The elements of the control-flow stack that a loop takes.
    pub(super) fn stack_row(self) -> u32 {
        if self.wave < 64 { 8 } else { 4 }
    }

    /// Whether `ALU_PUSH_BEFORE` misbehaves at this depth, so that a `PUSH` of its own is needed.
    pub(super) fn needs_separate_push(self, loops: u32, elements: u32) -> bool {
        match self.class {
            Class::Cayman => loops > 1,
            Class::Evergreen if !matches!(self.name, "cypress" | "hemlock" | "juniper") => {
                elements % self.stack_row() < 2
            }
            _ => false,
        }
    }
}

impl Class {
    pub(super) fn slots(self) -> usize {
        if self == Class::Cayman { 4 } else { 5 }
    }

    pub(super) fn fetches_per_clause(self) -> usize {
        if self == Class::R600 { 8 } else { 16 }
    }
}
