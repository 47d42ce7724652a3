//! Hover on a line of the driver's disassembly: what it does, and its encoding field by field.

use backend::describe;
use ir_syntax::ir::Span;
use ir_syntax::log;

use super::Page;
use crate::markdown::code;

impl Page<'_> {
    pub(super) fn disassembly(&mut self, offset: u32) -> Option<Span> {
        let line = self.placed.line_around(offset);
        let printed =
            log::driver_code(&self.placed.text).into_iter().find(|found| line.touches(found.span.start))?;
        let instruction = describe::instruction(self.target, &printed.text, &printed.words)?;
        for (mnemonic, meaning) in &instruction.operations {
            self.markdown.paragraph(format!("{}: {meaning}", code(mnemonic)));
        }
        self.markdown.paragraph(format!("The driver's instruction, decoded as on **{}**:", instruction.chip));
        let rows = instruction.fields.iter().map(|field| {
            let (low, high) = (field.bits.start, field.bits.end - 1);
            let bits = if low == high { low.to_string() } else { format!("{high}:{low}") };
            let value =
                if field.value < 10 { field.value.to_string() } else { format!("{0} ({0:#x})", field.value) };
            vec![bits, code(field.name), value]
        });
        self.markdown.table(&["Bits", "Field", "Value"], rows);
        Some(printed.span)
    }
}
