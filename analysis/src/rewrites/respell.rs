//! Puts names, types, indices and comments into today's spelling.

use ir_syntax::decode::slots::Space;
use ir_syntax::ir::{Block, BlockList, Dialect, InstrId, InstrKind, Role, Span};
use ir_syntax::ops::{AluType, TexOp, TexSource, Version};
use ir_syntax::print::Printer;

use super::editor::Editor;
use super::io::accesses;

/// Names the locations that are printed as numbers, where the number is sure to mean that name.
pub(super) fn locations(editor: &Editor) {
    // The attributes were renumbered while indices were still printed as a bare list.
    let knows_attributes =
        editor.shader.dialect.at_most.is_none_or(|last| last > Version::new(22, 1));
    let knows_stage = editor.shader.header.stage.is_some();
    for access in
        accesses(editor).filter(|access| access.is_numbered() && editor.shader.dialect.vec_types)
    {
        access.write_as(
            editor,
            !knows_stage || access.space == Space::Attribute && !knows_attributes,
        );
    }
}

pub(super) fn run(editor: &Editor) {
    let shader = editor.shader;
    let printer = Printer::new(shader, editor.text, Dialect::default());
    for instr in editor.instrs() {
        // The IR holds all that these show. In the others only the names change.
        let is_held = matches!(
            shader[instr].kind,
            InstrKind::Alu(_)
                | InstrKind::Const(_)
                | InstrKind::Intrinsic(..)
                | InstrKind::Phi
                | InstrKind::Jump(_)
                | InstrKind::Unknown { .. }
        );
        if is_held && shader.dialect.vec_types {
            editor.replace(shader[instr].span, printer.instr(instr));
        } else {
            in_place(editor, &printer, instr);
        }
        if shader.dialect.vec_types {
            trailing_comments(editor, instr);
        }
    }
    shader.blocks.iter().for_each(|block| block_lines(editor, block));
}

fn in_place(editor: &Editor, printer: &Printer, instr: InstrId) {
    let shader = editor.shader;
    if let Some(id) = shader.dest_value(instr) {
        let value = &shader[id];
        if editor.slice(value.type_span).starts_with("vec") {
            let span = Span { start: shader[instr].span.start, end: value.span.end };
            editor.replace(span, printer.dest(instr).unwrap_or_default());
        } else {
            editor.replace(value.span, printer.value(id));
        }
    }
    for src in shader.srcs(instr) {
        if let Some(value) = src.value() {
            editor.replace(src.name_span, printer.value(value));
        }
    }
    match &shader[instr].kind {
        InstrKind::Tex(tex) => {
            if let Some((ty, span)) = tex.dest_type.filter(|(ty, _)| ty.bits == 0) {
                editor.replace(
                    span,
                    AluType { bits: editor.dest_size(instr).bits, ..ty }.to_string(),
                );
            }
            // Old releases gave a `tex` outside fragment shaders its level without renaming it.
            if tex.op == TexOp::tex
                && shader.srcs(instr).iter().any(|src| src.role == Role::Tex(TexSource::lod))
            {
                editor.replace(shader[instr].op_span, TexOp::txl.name());
            }
        }
        InstrKind::Intrinsic(..) => {
            let empty_lists = editor.slice(shader[instr].span).matches(" ()");
            empty_lists.for_each(|list| editor.replace(editor.span_of(list), ""));
        }
        _ => {}
    }
}

/// Makes a line comment of `/* ... */`. A cast's layout was in such a comment, and is now part of
/// the instruction.
fn trailing_comments(editor: &Editor, instr: InstrId) {
    let span = editor.trailer(instr);
    let trailer = editor.slice(span).trim_ascii();
    let comments = trailer
        .split_terminator("*/")
        .map(|part| Some(part.trim_ascii().strip_prefix("/*")?.trim_ascii()));
    let Some(comments) = comments.collect::<Option<Vec<_>>>() else { return };
    // A stray byte cannot be copied, since the text only stands in for it.
    if !trailer.ends_with("*/") && !trailer.is_empty()
        || trailer.contains(char::REPLACEMENT_CHARACTER)
    {
        return;
    }
    let is_deref = matches!(editor.shader[instr].kind, InstrKind::Deref(_));
    let (layouts, remarks): (Vec<_>, Vec<_>) =
        comments.into_iter().partition(|comment| is_deref && comment.starts_with("ptr_stride="));
    let layouts = layouts.iter().map(|layout| format!("  ({layout})"));
    let remarks = remarks.iter().map(|remark| format!("  // {remark}"));
    let text: String = layouts.chain(remarks).collect();
    editor.replace(
        span,
        if is_deref { text.replace("[ssa_", "[%").replace(")ssa_", ")%") } else { text },
    );
}

/// The predecessors move up beside the label, and so do the successors of an empty block.
fn block_lines(editor: &Editor, block: &Block) {
    let mut line_end = None;
    if let Some((number, span)) = block.label {
        editor.replace(span, Dialect::default().block_name(number));
        line_end = editor.text[span.end as usize..].starts_with(':').then_some(span.end + 1);
    }
    for (list, title, joint) in
        [(&block.printed_preds, "preds", "  //"), (&block.printed_succs, "succs", ",")]
    {
        let Some((list, comment)) =
            list.as_ref().and_then(|list| Some((list, block_comment(editor, list)?)))
        else {
            line_end = None;
            continue;
        };
        let names = editor.shader[list.blocks]
            .iter()
            .map(|block| Dialect::default().block_name(block.number));
        let trail = if title == "succs" && !list.blocks.is_empty() { " " } else { "" };
        let text = format!("{title}: {}{trail}", names.collect::<Vec<_>>().join(" "));
        let is_next_line = |&end: &u32| {
            let between = editor
                .slice(Span { start: end, end: editor.parsed.line_around(comment.start).start });
            matches!(between.trim_matches(' '), "\n" | "\r\n")
        };
        line_end = line_end.filter(is_next_line).map(|end| {
            editor.replace(Span { start: end, end: comment.end }, format!("{joint} {text}"));
            comment.end
        });
        if line_end.is_none() {
            editor.replace(comment, format!("// {text}"));
        }
    }
}

/// The `/* ... */` around a list of blocks.
fn block_comment(editor: &Editor, list: &BlockList) -> Option<Span> {
    let line = editor.parsed.line_around(list.span.start);
    let start = editor.slice(Span { end: list.span.start, ..line }).rfind("/*")?;
    let rest = editor.slice(Span { start: list.span.end, ..line }).trim_ascii_start();
    let close = rest.get(..2).filter(|close| *close == "*/")?;
    Some(Span { start: line.start + start as u32, end: editor.span_of(close).end })
}
