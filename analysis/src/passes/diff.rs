//! Two versions of a shader, printed so that a line differs only where the shader does.

use ir_syntax::ir::{BlockId, CfNode, Function, FunctionId, InstrId, Span};
use ir_syntax::print::Printer;
use rustc_hash::FxHashMap;
use similar::{TextDiff, WhitespaceMode};

use super::matching::Matching;
use super::names;
use crate::markdown::join;
use crate::parsed::Parsed;

/// Deeper lines are indented no further, which keeps the text in proportion to the input.
const MAX_INDENT: usize = 32;
const DATA_BYTES_PER_LINE: usize = 32;

/// Two texts for any diff viewer. `after` has the numbers of its dump, and `before` is renumbered
/// to agree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff {
    pub before: String,
    pub after: String,
    lines: [InstructionLines; 2],
}

/// By the offset at which an instruction starts in the text that was given.
type InstructionLines = FxHashMap<u32, u32>;

impl Diff {
    /// Each text holds one shader, or none.
    pub fn new(before: &str, after: &str) -> Self {
        let (old, new) = (Parsed::new(before.to_owned()), Parsed::new(after.to_owned()));
        let matching = Matching::new(&old, &new);
        let dialect =
            if new.shader.instrs.is_empty() { old.shader.dialect } else { new.shader.dialect };
        let before = Printer::new(&old.shader, &old.text, dialect)
            .with_value_numbers(names::old_value_numbers(&old.shader, &new.shader, &matching))
            .with_block_numbers(names::old_block_numbers(&old.shader, &new.shader, &matching));
        let after = Printer::new(&new.shader, &new.text, dialect)
            .with_block_numbers(names::block_numbers(&new.shader));
        let (before, after) = (Page::of(&old, before), Page::of(&new, after));
        Diff { before: before.text, after: after.text, lines: [before.lines, after.lines] }
    }

    /// The line, from 0, of the instruction that starts at `offset` in the earlier text (side 0)
    /// or the later.
    pub fn line(&self, side: usize, offset: u32) -> Option<u32> {
        self.lines[side].get(&offset).copied()
    }

    /// As `diff -u -w` prints it, under the two titles: where a branch is flattened, its braces
    /// differ and its body does not. It is empty if nothing differs.
    pub fn unified(&self, [before, after]: [&str; 2], context: usize) -> String {
        let lines = TextDiff::configure()
            .whitespace_mode(WhitespaceMode::IgnoreAll)
            .diff_lines(&self.before, &self.after);
        let context = context.min(self.before.len() + self.after.len());
        lines.unified_diff().context_radius(context).header(before, after).to_string()
    }
}

/// Unlike Mesa's layout, this has no columns, whose width depends on the highest number, and no
/// lists of predecessors and successors, which repeat a change far from where it is.
struct Page<'a> {
    parsed: &'a Parsed,
    printer: Printer<'a>,
    text: String,
    line_count: u32,
    lines: InstructionLines,
}

impl<'a> Page<'a> {
    fn of(parsed: &'a Parsed, printer: Printer<'a>) -> Self {
        let shader = &parsed.shader;
        let (text, line_count, lines) = Default::default();
        let mut page = Page { parsed, printer, text, line_count, lines };
        for field in &shader.header.fields {
            page.line(0, &format!("{}: {}", &shader[field.name], &shader[field.value]));
        }
        // Slot 0 has the globals, and each other slot the declarations of one function.
        let mut declarations = vec![Vec::new(); shader.functions.len() + 1];
        for variable in &shader.variables {
            let slot = variable.function.map_or(0, |FunctionId(id)| id as usize + 1);
            declarations[slot].push(parsed.compact(variable.span));
        }
        for register in shader.registers.iter().filter(|register| register.declared) {
            let ty = shader.dialect.type_name(register.bits, register.components);
            let name = page.rest_of_line(register.span);
            declarations[register.function.index() + 1].push(format!("decl_reg {ty} {name}"));
        }
        declarations[0].iter().for_each(|line| page.line(0, line));
        for (function, declarations) in shader.functions.iter().zip(&declarations[1..]) {
            page.function(function, declarations);
        }
        for bytes in shader.constant_data.chunks(DATA_BYTES_PER_LINE) {
            let bytes = join(bytes.iter().map(|byte| format!("{byte:02x}")), " ");
            page.line(0, &format!("// constant data: {bytes}"));
        }
        page
    }

    fn rest_of_line(&self, from: Span) -> String {
        self.parsed.compact(Span { start: from.start, end: self.parsed.line_around(from.end).end })
    }

    fn line(&mut self, depth: usize, line: &str) {
        self.text.extend(std::iter::repeat_n("    ", depth.min(MAX_INDENT)).chain([line, "\n"]));
        self.line_count += 1;
    }

    fn instruction(&mut self, depth: usize, instr: InstrId) {
        self.lines.insert(self.parsed.shader[instr].span.start, self.line_count);
        self.line(depth, &self.printer.instr(instr));
    }

    fn function(&mut self, function: &Function, declarations: &[String]) {
        if let Some(name) = function.declaration {
            self.line(0, &format!("decl_function {}", self.rest_of_line(name)));
        }
        if function.body.is_empty() {
            return;
        }
        self.line(0, &format!("impl {} {{", self.parsed.function_name(function)));
        declarations.iter().for_each(|line| self.line(1, line));
        self.nodes(&function.body, 1);
        function.end_block.into_iter().for_each(|block| self.block(block, 1));
        self.line(0, "}");
    }

    fn nodes(&mut self, nodes: &[CfNode], depth: usize) {
        for node in nodes {
            match node {
                CfNode::Block(block) => self.block(*block, depth),
                CfNode::If(it) => {
                    self.construct(it.instr, [&it.then_body, &it.else_body], "else", depth);
                }
                CfNode::Loop(it) => {
                    self.construct(it.instr, [&it.body, &it.continue_body], "continue", depth);
                }
            }
        }
    }

    fn construct(
        &mut self,
        opening: InstrId,
        [first, second]: [&[CfNode]; 2],
        divider: &str,
        depth: usize,
    ) {
        self.instruction(depth, opening);
        self.nodes(first, depth + 1);
        if !second.is_empty() {
            self.line(depth, &format!("}} {divider} {{"));
            self.nodes(second, depth + 1);
        }
        self.line(depth, "}");
    }

    fn block(&mut self, block: BlockId, depth: usize) {
        self.line(depth, &format!("block {}:", self.printer.block(block).unwrap_or_default()));
        for instr in self.parsed.shader[block].instr_ids() {
            self.instruction(depth, instr);
        }
    }
}
