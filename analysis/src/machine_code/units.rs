//! What a target's pressure is counted in.

use backend::{Compiled, Figures, Pressure};

use crate::markdown::{count, join};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Units {
    VgprsAndSgprs,
    Gprs,
    Components,
}

impl Units {
    pub(crate) fn of(compiled: &Compiled) -> Self {
        match compiled.figures {
            Figures::R600(_) => Units::Gprs,
            Figures::Components => Units::Components,
            _ => Units::VgprsAndSgprs,
        }
    }

    /// The kinds of register, each in a word. The first decides where the peak is.
    pub(crate) fn labels(self) -> &'static [&'static str] {
        match self {
            Units::VgprsAndSgprs => &["VGPR", "SGPR"],
            Units::Gprs => &["GPR"],
            Units::Components => &["divergent", "uniform"],
        }
    }

    /// The same as the headings of columns.
    pub(crate) fn headings(self) -> &'static [&'static str] {
        match self {
            Units::VgprsAndSgprs => &["VGPRs", "SGPRs"],
            Units::Gprs => &["GPRs"],
            Units::Components => &["Divergent", "Uniform"],
        }
    }

    /// The same as nouns.
    pub(crate) fn nouns(self) -> &'static [&'static str] {
        match self {
            Units::Components => &["divergent component", "uniform component"],
            _ => self.labels(),
        }
    }

    /// A number for each kind.
    pub(crate) fn numbers(self, pressure: Pressure) -> impl Iterator<Item = u32> {
        [pressure.vgprs, pressure.sgprs].into_iter().take(self.labels().len())
    }

    /// `3 VGPRs, 0 SGPRs`.
    pub(crate) fn all(self, pressure: Pressure) -> String {
        join(
            self.numbers(pressure).zip(self.nouns()).map(|(number, noun)| count(number, noun)),
            ", ",
        )
    }

    /// `3 VGPRs`: without a kind of which there are none, unless there are none at all.
    pub(crate) fn present(self, pressure: Pressure) -> String {
        match (pressure, self.nouns()) {
            (Pressure { vgprs, sgprs: 0 }, [vector, ..]) => count(vgprs, vector),
            (Pressure { vgprs: 0, sgprs }, [_, scalar]) => count(sgprs, scalar),
            _ => self.all(pressure),
        }
    }
}
