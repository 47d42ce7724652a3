//! Documents for tests, in which `$0` marks the cursor.

use ir_syntax::ir::Span;

use crate::{Document, Edit, Settings, Snapshot};

pub(crate) const LOOP: &str = "\
shader: MESA_SHADER_COMPUTE
name: count
workgroup_size: 64, 1, 1
shared_size: 256
decl_function main () (entrypoint)

impl main {
    block b0:   // preds:
    32    %0 = load_const (0x00000000)
    32    %1 = @load_local_invocation_index
    32    %2 = u2f32 %1
               // succs: b1
    loop {
        block b1:  // preds: b0 b4
        32    %3 = phi b0: %0 (0x0), b4: %6
        1     %4 = ige %3, %1
                   // succs: b2 b3
        if %4 {
            block b2:// preds: b1
            break
            // succs: b5
        } else {
            block b3:  // preds: b1, succs: b4
        }
        block b4:  // preds: b3
        32    %5 = load_const (0x00000001)
        32    %6 = iadd %3, %5 (0x1)
                   // succs: b1
    }
    block b5:  // preds: b2
    32    %7 = u2f32 %3
    32    %8 = fneg %7
    32    %9 = fmul %8, %2
               @store_shared (%9, %0 (0x0)) (base=0, wrmask=x, align_mul=4, align_offset=0)
               // succs: b6
    block b6:
}
";

pub(crate) const WITH_CALL: &str = "\
shader: MESA_SHADER_COMPUTE
decl_var uniform INTERP_MODE_NONE none float[4] weights (0, 0, 0)
decl_function scale (32)

impl scale {
    block b0:
    32    %0 = @load_param (param_idx=0)
    block b1:
}

decl_function main () (entrypoint)

impl main {
    block b0:
    32    %0 = @load_local_invocation_index
    32    %1 = deref_var &weights (uniform float[4])
    32    %2 = deref_array &(*%1)[%0] (uniform float)  // &weights[%0]
    32    %3 = @load_deref (%2) (access=none)
               call scale %3
    block b1:
}
";

pub(crate) const WITH_REGISTERS: &str = "\
shader: MESA_SHADER_FRAGMENT
decl_function main (0 params)

impl main {
\tdecl_reg vec2 32 r0
\tblock block_0:
\t/* preds: */
\tvec1 32 ssa_0 = load_const (0x3f800000 /* 1.000000 */)
\tr0.x = mov ssa_0
\tvec1 32 ssa_1 = fadd r0.x, ssa_0
\t/* succs: block_1 */
\tblock block_1:
}
";

pub(crate) struct Fixture {
    pub(crate) document: Document,
    pub(crate) cursor: u32,
}

impl Fixture {
    pub(crate) fn new(marked: &str) -> Self {
        let document = Document::open(marked.replacen("$0", "", 1), Settings::default()).unwrap();
        Fixture { document, cursor: marked.find("$0").unwrap_or(0) as u32 }
    }

    /// `text` with the cursor where `marked`, an excerpt of it, has it.
    pub(crate) fn at(text: &str, marked: &str) -> Self {
        Self::edited(text, &marked.replacen("$0", "", 1), marked)
    }

    /// `text` with the first `old` replaced by `marked`.
    pub(crate) fn edited(text: &str, old: &str, marked: &str) -> Self {
        assert!(text.contains(old), "the fixture has no `{old}`");
        Self::new(&text.replacen(old, marked, 1))
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        self.document.snapshot()
    }

    pub(crate) fn selection(&self) -> Span {
        Span { start: self.cursor, end: self.cursor }
    }

    pub(crate) fn source(&self, span: Span) -> String {
        self.document.text().slice(span).into_owned()
    }

    /// The first and last line of a span, from 1.
    pub(crate) fn lines(&self, span: Span) -> String {
        let text = self.document.text();
        format!("{}-{}", text.line(span.start) + 1, text.line(span.end) + 1)
    }

    /// The marked lines, numbered, with carets and a note under each span.
    pub(crate) fn underline(&self, marks: impl IntoIterator<Item = (Span, String)>) -> String {
        let text = self.document.text();
        let (mut shown, mut previous) = (String::new(), None);
        for (span, note) in marks {
            let number = text.line(span.start);
            let line = text.line_span(number);
            if previous.replace(number) != Some(number) {
                shown += &format!("{:<3}{}\n", number + 1, self.source(line).trim_start());
            }
            let column =
                3 + self.source(Span { start: line.start, end: span.start }).trim_start().len();
            shown += &format!("{:column$}{} {note}\n", "", "^".repeat(span.range().len().max(1)));
        }
        shown
    }

    pub(crate) fn applied(&self, edits: &[Edit]) -> String {
        let mut text = self.document.text().to_string();
        for (span, new) in edits.iter().rev() {
            text.replace_range(span.range(), new);
        }
        text
    }

    /// The lines that are new after the edits.
    pub(crate) fn changed_lines(&self, edits: &[Edit]) -> String {
        let (before, after) = (self.document.text().to_string(), self.applied(edits));
        let changed = after.lines().filter(|line| before.lines().all(|old| old != *line));
        changed.map(|line| format!("{}\n", line.trim_start())).collect()
    }
}

/// Asks everything at one offset, and checks what clients rely on.
pub(crate) fn ask_everything(document: &Document, offset: u32) {
    let (snapshot, cursor) = (document.snapshot(), Span { start: offset, end: offset });
    let is_valid = |span: Span| document.text().clamp(span) == span;
    let ascend = |spans: Vec<Span>| {
        spans.iter().all(|&span| is_valid(span)) && spans.is_sorted_by(|a, b| a.end <= b.start)
    };
    assert!(snapshot.hover(offset).unwrap().is_none_or(|hover| is_valid(hover.span)));
    assert!(snapshot.definitions(offset).unwrap().iter().all(|found| is_valid(found.span)));
    assert!(ascend(
        snapshot.references(offset).unwrap().into_iter().map(|found| found.span).collect()
    ));
    assert!(ascend(snapshot.tokens(cursor).unwrap().into_iter().map(|token| token.span).collect()));
    assert!(ascend(
        snapshot.rename(offset, "77").unwrap().into_iter().flatten().map(|edit| edit.0).collect()
    ));
    assert!(snapshot.completions(offset).iter().all(|found| is_valid(found.replace)));
    assert!(snapshot.selection_ranges(offset).unwrap().is_sorted_by(|a, b| a.cover(*b) == *b));
    assert!(snapshot.inlay_hints(cursor).unwrap().is_sorted_by_key(|hint| hint.offset));
    assert!(snapshot.signature_help(offset).is_none_or(|found| found.label.is_ascii()));
    for action in snapshot.code_actions(cursor).unwrap() {
        assert!(ascend(action.edits.into_iter().map(|edit| edit.0).collect()));
    }
    if let Some(graph) = snapshot.control_flow(offset).unwrap() {
        assert!(graph.edges.iter().all(|edge| edge.from.max(edge.to) < graph.blocks.len()));
    }
}
