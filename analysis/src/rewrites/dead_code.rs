//! Removes the instructions that nothing with an effect depends on, cycles of phis among them.

use ir_syntax::ir::{Function, InstrId, InstrKind, Operand};
use rustc_hash::FxHashSet;

use super::editor::Editor;
use crate::diagnostics::only_defines;

/// A fragment is left alone, since the rest of its function may use any value.
pub(super) fn run(editor: &Editor) {
    for function in editor.shader.functions.iter().filter(|function| function.is_whole) {
        sweep(editor, function);
    }
}

fn sweep(editor: &Editor, function: &Function) {
    let shader = editor.shader;
    let local = |instr: InstrId| (instr.0 - function.instrs.start) as usize;
    let mut is_live: Vec<_> =
        function.instr_ids().map(|instr| !only_defines(editor.shader, instr)).collect();
    let mut pending: Vec<_> = function.instr_ids().filter(|&instr| is_live[local(instr)]).collect();
    // Mesa prints a constant array index as a number, so the constant behind it only looks unused.
    let mut literals = FxHashSet::default();
    while let Some(instr) = pending.pop() {
        editor.each_operand(instr, |src| {
            if let Operand::Literal(number) = src.operand {
                literals.insert(number as u32);
            }
            let def = src.value().and_then(|value| shader[value].def);
            pending.extend(def.filter(|&def| !std::mem::replace(&mut is_live[local(def)], true)));
        });
    }
    let may_be_index = |instr: InstrId| match shader[instr].kind {
        InstrKind::Const(bits) => {
            matches!(shader[bits], [index] if literals.contains(&(index as u32)))
        }
        _ => false,
    };
    for instr in
        function.instr_ids().filter(|&instr| !is_live[local(instr)] && !may_be_index(instr))
    {
        editor.push(editor.delete_line(shader[instr].span));
    }
}
