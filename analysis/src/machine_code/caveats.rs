//! What a reader must know before trusting a shader's figures.

use ir_syntax::log;

use super::MachineCode;
use super::figures::gcn;
use crate::markdown::count;

impl MachineCode {
    pub(super) fn target_label(&self) -> String {
        self.target_name()
    }

    pub(super) fn caveats(&self) -> Option<String> {
        let unsupported = self.compiled().unsupported.len();
        (unsupported > 0).then(|| format!("incomplete: {} unsupported", count(unsupported, "part")))
    }

    /// How many instructions the driver's own disassembly in the log has, without the padding at its end.
    /// That is GCN or RDNA code, so there is none to compare an R600 target with.
    pub fn driver_instructions(&self) -> Option<usize> {
        gcn(self.compiled())?;
        let code = log::driver_code(&self.placed.text);
        code.iter().rposition(|line| line.text != "s_code_end").map(|last| last + 1)
    }
}
