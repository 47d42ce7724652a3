//! Lays NIR out as Mesa prints it.

use ir_syntax::ir::Span;
use salsa::Database as _;

use crate::{Cancellable, Edit, Snapshot, edits};

impl Snapshot {
    /// The edits for the lines of `range`.
    pub fn format(&self, range: Span) -> Cancellable<Vec<Edit>> {
        let lines = self.text().whole_lines(range);
        self.query(|| {
            let edits = self.shaders_in(lines).flat_map(|section| {
                self.db.unwind_if_revision_cancelled();
                format_shader(&self.text().slice(section.span), section.span.start)
            });
            edits.filter(|(span, _)| lines.touches(span.start)).collect()
        })
    }
}

/// The edits for the shader that starts at `start`.
pub(crate) fn format_shader(text: &str, start: u32) -> Vec<Edit> {
    edits::between(text, &ir_syntax::format(text), start)
}

#[cfg(test)]
mod tests {
    use crate::File;
    use crate::fixture::{Fixture, LOOP};

    fn untidy() -> String {
        format!("  chatter \n{}", LOOP.replace("    32    %", "32 %")).repeat(2)
    }

    #[test]
    fn a_document_and_a_file_are_formatted_alike() {
        let (text, fixture) = (untidy(), Fixture::new(&untidy()));
        let edits = fixture.snapshot().format(fixture.document.text().span()).unwrap();
        assert_ne!(edits, []);
        assert_eq!(fixture.applied(&edits), ir_syntax::format(&text));
        assert_eq!(File::new(&text).unwrap().format(), edits);
    }

    #[test]
    fn a_range_formats_its_own_lines_only() {
        let fixture = Fixture::at(&untidy(), "fn$0eg");
        let edits = fixture.snapshot().format(fixture.selection()).unwrap();
        assert_eq!(fixture.changed_lines(&edits), "32     %8 = fneg %7\n");
    }
}
