//! Turns the `r1` operands of old dumps into `decl_reg`, `load_reg` and `store_reg`.

use ir_syntax::ir::{Dest, InstrId, InstrKind, Operand, Register, RegisterDest, RegisterRef, Src};
use ir_syntax::print::{component_letters, mask_letters};

use super::editor::Editor;
use crate::diagnostics::{Place, Size};

struct Handle {
    name: String,
    size: Size,
    divergent: bool,
}

struct Registers<'e, 'a> {
    editor: &'e Editor<'a>,
    /// One for each register.
    handles: Vec<Handle>,
}

pub(super) fn run(editor: &Editor) {
    let handles =
        editor.shader.registers.iter().map(|register| declare(editor, register)).collect();
    let Some(handles) = handles else {
        return editor.refuse("a register has no `decl_reg` line, so its size is not known");
    };
    let registers = Registers { editor, handles };
    for instr in editor.instrs().filter(|&instr| editor.registers(instr).next().is_some()) {
        registers.rewrite(instr);
    }
}

fn declare(editor: &Editor, register: &Register) -> Option<Handle> {
    let function = &editor.shader[register.function];
    let first_block = function.block_ids().next().filter(|_| register.declared)?;
    let divergent = !editor.slice(editor.parsed.line_around(register.span.start)).contains(" con ");
    let Register { components, array_length, bits, .. } = *register;
    let indices = format!(
        "num_components={components}, num_array_elems={array_length}, bit_size={bits}, divergent={}",
        u8::from(divergent)
    );
    let (place, operation) =
        (editor.block_start(first_block)?, intrinsic(editor, "decl_reg", "", &indices));
    let name = match function.instr_ids().next() {
        Some(model) => {
            editor.define(&place, model, Size { bits: 32, components: 1 }, false, &operation)
        }
        // Nothing can use it.
        None => String::new(),
    };
    editor.push(editor.delete_line(register.span));
    Some(Handle { name, size: Size { bits, components }, divergent })
}

fn intrinsic(editor: &Editor, name: &str, sources: &str, indices: &str) -> String {
    let mark = if editor.shader.dialect.vec_types { "intrinsic " } else { "@" };
    format!("{mark}{name} ({sources}) ({indices})")
}

impl Registers<'_, '_> {
    fn rewrite(&self, instr: InstrId) {
        let editor = self.editor;
        let place = match editor.shader[instr].kind {
            InstrKind::Phi | InstrKind::ParallelCopy { .. } => None,
            InstrKind::If => editor.block_end(editor.shader[instr].block),
            _ => Some(editor.before(instr)),
        };
        let Some(place) = place else {
            return editor.refuse(
                "there is no place to load a register for a phi, a parallel copy or a bare `if`",
            );
        };
        for src in editor
            .shader
            .srcs(instr)
            .iter()
            .filter(|src| matches!(src.operand, Operand::Register(_)))
        {
            editor.replace(editor.name_and_constant(src), self.read(&place, instr, src));
        }
        if let Dest::Register(dest) = &editor.shader[instr].dest {
            self.write(&place, instr, dest);
        }
    }

    /// The name of a value with what an operand holds. The parser bounds the nesting of indices.
    fn read(&self, place: &Place, instr: InstrId, src: &Src) -> String {
        let Operand::Register(register) = src.operand else {
            return self.editor.slice(src.name_span).to_owned();
        };
        let handle = &self.handles[register.id.index()];
        let (suffix, sources) = self.address(place, instr, register);
        let indices = format!("base={}, legacy_fabs=0, legacy_fneg=0", register.base_offset);
        let load = intrinsic(self.editor, &format!("load_reg{suffix}"), &sources, &indices);
        self.editor.define(
            place,
            instr,
            handle.size,
            handle.divergent || register.indirect.is_some(),
            &load,
        )
    }

    /// The ending of the intrinsic's name, and its sources that say where.
    fn address(
        &self,
        place: &Place,
        instr: InstrId,
        register: RegisterRef,
    ) -> (&'static str, String) {
        let handle = &self.handles[register.id.index()].name;
        match self.editor.index_of(register) {
            Some(index) => ("_indirect", format!("{handle}, {}", self.read(place, instr, index))),
            None => ("", handle.clone()),
        }
    }

    fn write(&self, before: &Place, instr: InstrId, dest: &RegisterDest) {
        let (editor, handle) = (self.editor, &self.handles[dest.register.id.index()]);
        let width = handle.size.components;
        let mask = dest.write_mask.map_or(u16::MAX >> (16 - width), |(mask, _)| mask);
        let (components, sources) = layout(&editor.shader[instr].kind, mask, width);
        let (suffix, address) = self.address(before, instr, dest.register);
        let (mut value, _) = editor.redirect(instr, Size { components, ..handle.size });
        let after = editor.after(instr);
        if !sources.iter().copied().eq(0..components) {
            let spread = format!("mov {value}.{}", component_letters(sources, components));
            value = editor.define(&after, instr, handle.size, handle.divergent, &spread);
        }
        let indices = format!(
            "base={}, wrmask={}, legacy_fsat=0",
            dest.register.base_offset,
            mask_letters(mask, width)
        );
        let store = intrinsic(
            editor,
            &format!("store_reg{suffix}"),
            &format!("{value}, {address}"),
            &indices,
        );
        editor.push(after.insert(&store));
    }
}

/// How many components an instruction gives as a value, and which of them each of its register's
/// gets. A masked instruction that works on each component has operands only for those that it
/// writes.
fn layout(kind: &InstrKind, mask: u16, width: u8) -> (u8, Vec<u8>) {
    let fixed = match kind {
        InstrKind::Alu(alu) => alu.op.info().output_size,
        _ => width,
    };
    let components = if fixed == 0 { mask.count_ones().max(1) as u8 } else { fixed };
    let written_below = |channel: u8| (mask & ((1 << channel) - 1)).count_ones() as u8;
    let source =
        |channel| if fixed == 0 { written_below(channel) } else { channel }.min(components - 1);
    (components, (0..width).map(source).collect())
}
