//! Numbers each function's values and blocks from 0, in the order of the text.

use ir_syntax::ir::{Function, InstrId, InstrKind, Span};
use ir_syntax::print::Printer;
use rustc_hash::FxHashMap;

use super::editor::Editor;
use crate::mentions::Entity;

pub(super) fn run(editor: &Editor) {
    let shader = editor.shader;
    let printer = Printer::new(shader, editor.text, shader.dialect).renumbered();
    // A fragment names blocks that it does not have, and new numbers could collide with theirs.
    let mut keeps_number = vec![false; shader.blocks.len()];
    for function in &shader.functions {
        keeps_number[function.blocks.range()].fill(!function.is_whole);
        rename_in_comments(editor, function, &printer);
    }
    for mention in editor.parsed.mentions() {
        let name = match mention.entity {
            Entity::Value(value) => Some(printer.value(value)),
            Entity::Block(block) if !keeps_number[block.index()] => printer.block(block),
            _ => None,
        };
        if let Some(name) = name {
            editor.replace(mention.span, name);
        }
    }
}

fn rename_in_comments(editor: &Editor, function: &Function, printer: &Printer) {
    let values: FxHashMap<_, _> =
        function.value_ids().map(|value| (editor.name(value), value)).collect();
    for span in function.instr_ids().flat_map(|instr| names_in_path(editor, instr)) {
        if let Some(&value) = values.get(editor.slice(span)) {
            editor.replace(span, printer.value(value));
        }
    }
}

/// The words that may be values in the comment that shows a deref's whole path:
/// `// &((S *)%4)->a[%7]`.
fn names_in_path<'a>(editor: &'a Editor, instr: InstrId) -> impl Iterator<Item = Span> + 'a {
    let is_deref = matches!(editor.shader[instr].kind, InstrKind::Deref(_));
    let path = if is_deref { editor.slice(editor.trailer(instr)) } else { "" };
    path.split(['[', ')']).skip(1).map(|rest| {
        let length = rest
            .bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"%_".contains(byte))
            .count();
        editor.span_of(&rest[..length])
    })
}
