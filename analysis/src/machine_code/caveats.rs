//! What a reader must know before trusting a shader's figures.

use backend::{Compiled, Figures};
use ir_syntax::ir::{InstrId, InstrKind, Shader, UnknownClass};

use super::MachineCode;
use super::figures::gcn;
use crate::diagnostics::only_defines;
use crate::markdown::{count, join};

pub(crate) const NO_EFFECT: &str = "nothing is stored yet, so the values need no code or registers";

/// Whether a function computes values and lets none out, as one does that is still being written.
/// Loose lines keep their results, and so does a shader without a target.
pub(super) fn has_no_effect(shader: &Shader, compiled: &Compiled) -> bool {
    let is_silent = |instr: InstrId| match shader[instr].kind {
        InstrKind::If | InstrKind::Loop | InstrKind::Jump(_) => true,
        InstrKind::Broken | InstrKind::Unknown { class: UnknownClass::Alu, .. } => {
            shader.dest_value(instr).is_some()
        }
        _ => only_defines(shader, instr),
    };
    let entry = shader.entrypoint().map(|entry| &shader[entry]);
    compiled.figures != Figures::Components
        && entry.is_some_and(|entry| {
            entry.is_whole && !entry.values.is_empty() && entry.instr_ids().all(is_silent)
        })
}

impl MachineCode {
    /// The target, with where it comes from.
    pub(crate) fn target_label(&self) -> String {
        self.targeting.label()
    }

    pub(super) fn caveats(&self) -> impl Iterator<Item = String> {
        let gaps = self.gaps().map(|gaps| format!("incomplete: {gaps}"));
        let idle = self.has_no_effect().then(|| NO_EFFECT.to_owned());
        self.targeting.conflict().into_iter().chain(gaps).chain(idle).chain(self.driver_caveats())
    }

    pub(crate) fn has_no_effect(&self) -> bool {
        has_no_effect(self.shader(), self.compiled())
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
