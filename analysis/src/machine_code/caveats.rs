//! What a reader must know before trusting a shader's figures.

use super::MachineCode;
use super::figures::gcn;
use crate::markdown::{count, join};

impl MachineCode {
    /// The target, with where it comes from.
    pub(crate) fn target_label(&self) -> String {
        format!("{} ({})", self.target_name(), self.targeting.provenance())
    }

    pub(super) fn caveats(&self) -> impl Iterator<Item = String> {
        let gaps = self.gaps().map(|gaps| format!("incomplete: {gaps}"));
        self.targeting.conflict().into_iter().chain(gaps).chain(self.driver_caveats())
    }

    /// What the figures leave out, such as `1 error, 2 unsupported parts`.
    pub(crate) fn gaps(&self) -> Option<String> {
        let unsupported = self.compiled().unsupported.len() - self.errors.len();
        let kinds = [(self.errors.len(), "error"), (unsupported, "unsupported part")];
        let present = kinds.into_iter().filter(|&(number, _)| number > 0);
        let missing = self.is_cut_off().then(|| "part of the dump is missing".to_owned());
        Some(join(present.map(|(number, kind)| count(number, kind)).chain(missing), ", "))
            .filter(|gaps| !gaps.is_empty())
    }

    /// A function has a start but no end, or leaves lines out. An error can hide its end too. The
    /// driver's code can lack its own.
    pub fn is_cut_off(&self) -> bool {
        (self.errors.is_empty() && crate::passes::is_cut_off(self.shader()))
            || self.driver.as_ref().is_some_and(|driver| !driver.listing().is_whole)
    }

    /// How many instructions the driver's own disassembly in the log has, without the padding at
    /// its end. There is none to compare with if that code is for another chip or wave size, or for
    /// more than this shader.
    pub fn driver_instructions(&self) -> Option<usize> {
        let is_comparable =
            self.targeting.conflict().is_none() && self.change.is_none() && self.driver.is_none();
        gcn(self.compiled()).filter(|_| is_comparable)?;
        match self.placed.driver_listings() {
            [only] if only.is_whole && !only.is_merged => Some(only.lines.len()),
            _ => None,
        }
    }
}
