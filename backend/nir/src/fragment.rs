//! What a fragment of a function leaves for the lines that it does not show.

use ir_syntax::ir::{FunctionId, Shader, Src, ValueId};
use rustc_hash::FxHashSet;

/// The values that a fragment defines and does not use. A whole function has none: its are dead.
pub(crate) fn results(shader: &Shader, function: FunctionId) -> Vec<ValueId> {
    let function = &shader[function];
    if function.is_whole {
        return Vec::new();
    }
    let sources = function.instr_ids().flat_map(|line| shader.srcs(line)).chain(&shader.indirects);
    let used: FxHashSet<_> = sources.filter_map(Src::value).collect();
    function
        .value_ids()
        .filter(|value| shader[*value].def.is_some() && !used.contains(value))
        .collect()
}
