//! The text of a shader after a cut. A line is copied but for what changes in it, so that words
//! which our tables lack are kept.

use ir_syntax::ir::{Function, FunctionId, InstrId, InstrKind, Location, Span, Src, ValueId};
use ir_syntax::ops::{AluFact, IndexKind};
use ir_syntax::print::{self, component_letters, mask_letters};

use super::cut::{Fate, Settled};
use super::flow::{Flow, Line};
use crate::Edit;
use crate::diagnostics::apply;
use crate::markdown::join;

/// Lines to put around one instruction.
pub(super) struct Mark {
    pub(super) instr: InstrId,
    pub(super) above: String,
    pub(super) below: Option<String>,
}

impl Settled<'_> {
    /// From the header to the last function, in Mesa's layout.
    pub(super) fn nir(&self, mark: Option<&Mark>) -> String {
        let (cut, shader) = (&self.cut, self.cut.shader);
        let fields = shader.header.fields.iter().filter(|it| !cut.dropped.contains(&it.span));
        let mut lines: Vec<_> = fields.map(|it| cut.parsed.source(it.span).to_owned()).collect();
        self.variables(None, &mut lines);
        let locations = shader.instr_locations();
        for ((function, flow), id) in shader.functions.iter().zip(&self.flows).zip(0..) {
            if cut.dropped.contains(&function.span) {
                continue;
            }
            if let Some(name) = function.declaration {
                let rest = Span { end: cut.parsed.line_around(name.end).end, ..name };
                lines.push(format!("decl_function {}", cut.parsed.source(rest)));
            }
            let name = function.impl_name.map(|name| cut.parsed.source(name));
            lines.extend(name.map(|name| format!("\nimpl {name} {{")));
            self.variables(Some(FunctionId(id)), &mut lines);
            self.registers(FunctionId(id), flow, &mut lines);
            self.body(function, flow, &locations, mark, &mut lines);
            lines.extend(function.end_block.and_then(|it| self.label(shader[it].label)));
            lines.extend(name.map(|_| "}".to_owned()));
        }
        ir_syntax::format(&(lines.join("\n").trim_start().to_owned() + "\n"))
    }

    /// As a file of its own, with the comment that names its target and with its constant data.
    pub(super) fn file(&self, mark: Option<&Mark>) -> String {
        let cut = &self.cut;
        let target = ir_syntax::log::directive(&cut.parsed.text)
            .map_or(String::new(), |it| format!("// {}\n", cut.parsed.source(it.span)));
        let data = if cut.drops_data { &[][..] } else { &cut.shader.constant_data };
        target + &self.nir(mark) + &print::constant_data(data)
    }

    fn variables(&self, function: Option<FunctionId>, lines: &mut Vec<String>) {
        let own = self.cut.shader.variables.iter().filter(|it| it.function == function);
        let kept = own.filter(|it| !self.cut.dropped.contains(&it.span));
        lines.extend(kept.map(|it| self.cut.parsed.source(it.span).to_owned()));
    }

    /// Those of the old dialects, if they are still in use.
    fn registers(&self, function: FunctionId, flow: &Flow, lines: &mut Vec<String>) {
        let (cut, staying) = (&self.cut, flow.instrs().filter(|it| self.stays[it.index()]));
        let mut used: Vec<_> =
            staying.flat_map(|it| cut.cx.registers(it)).map(|it| it.0.id).collect();
        used.sort_unstable();
        used.dedup();
        for register in used.into_iter().map(|id| &cut.shader[id]) {
            let line = cut.parsed.source(cut.parsed.line_around(register.span.start));
            let declaration = line.find("decl_reg").filter(|_| register.function == function);
            lines.extend(declaration.map(|at| line[at..].to_owned()));
        }
    }

    fn label(&self, label: Option<(u32, Span)>) -> Option<String> {
        Some(format!("block {}:", self.cut.shader.dialect.block_name(label?.0)))
    }

    fn body(
        &self,
        function: &Function,
        flow: &Flow,
        locations: &[Option<&Location>],
        mark: Option<&Mark>,
        lines: &mut Vec<String>,
    ) {
        let shader = self.cut.shader;
        let (mut location, mut below) = (None, None);
        for (position, &line) in flow.lines.iter().enumerate() {
            // Nothing may stand among the phis of a block.
            if !matches!(line, Line::Instr(it) if shader[it].kind == InstrKind::Phi) {
                lines.extend(below.take());
            }
            match line {
                Line::Label(block) => lines.extend(self.label(shader[block].label)),
                Line::Brace(brace) => lines.push(brace.to_owned()),
                Line::Instr(instr) if self.stays[instr.index()] => {
                    let own = locations[instr.index()].filter(|_| !self.cut.drops_comments);
                    if let Some(new) = own.filter(|&new| location.replace(new) != Some(new)) {
                        lines.push(self.cut.parsed.source(new.span).to_owned());
                    }
                    if let Some(mark) = mark.filter(|mark| mark.instr == instr) {
                        lines.push(mark.above.clone());
                        below.clone_from(&mark.below);
                    }
                    lines.push(self.instr(instr));
                }
                Line::Instr(_) => {}
            }
            // The first block dominates every use.
            if position == 0 {
                lines.extend(function.value_ids().filter_map(|value| self.new_constant(value)));
            }
        }
        lines.extend(below);
    }

    fn new_constant(&self, id: ValueId) -> Option<String> {
        let (&bits, shader) = (self.constants.get(&id)?, self.cut.shader);
        let (value, dialect) = (&shader[id], shader.dialect);
        let mark = value.printed_divergent.map(|_| false);
        let dest = dialect.definition(value.number, value.bits, value.components, mark);
        let numbers = print::constant(dialect, &vec![bits; value.components.into()], value.bits);
        Some(format!("{dest} = load_const {numbers}"))
    }

    /// The first of the components that a value keeps, and their number.
    fn kept(&self, value: ValueId) -> (u8, u8) {
        let value = &self.cut.shader[value];
        match value.def.map(|def| self.cut.fate(def)) {
            Some(Fate::Narrowed { first, count }) => (first, count),
            _ => (0, value.components),
        }
    }

    fn instr(&self, id: InstrId) -> String {
        let (cut, shader) = (&self.cut, self.cut.shader);
        let instr = &shader[id];
        let mut edits = self.operation(id);
        if let (Fate::Narrowed { count, .. }, Some(value)) = (cut.fate(id), shader.dest_value(id)) {
            edits.push((
                shader[value].type_span,
                shader.dialect.type_name(shader[value].bits, count),
            ));
        }
        edits.sort_by_key(|edit| edit.0);
        let start = instr.span.start;
        edits
            .iter_mut()
            .for_each(|(it, _)| *it = Span { start: it.start - start, end: it.end - start });
        let code = apply(cut.parsed.source(instr.span), &edits);
        let line_end = cut.parsed.line_around(instr.span.end).end;
        let behind = cut.parsed.source(Span { start: instr.span.end, end: line_end });
        let comment = if behind.trim_ascii_start().starts_with("//") { behind } else { "" };
        match instr.kind {
            InstrKind::If | InstrKind::Loop => {
                format!("{} {{", (code + comment).trim_end_matches(['{', ' ']))
            }
            // What may not be rearranged is said in a comment.
            InstrKind::Alu(_) => code + comment,
            InstrKind::Deref(_) => {
                code + behind.split("//").next().unwrap_or_default().trim_ascii_end()
            }
            _ if cut.drops_comments => code,
            _ => code + comment,
        }
    }

    /// The edits behind an instruction's `=`.
    fn operation(&self, id: InstrId) -> Vec<Edit> {
        let shader = self.cut.shader;
        let (instr, srcs) = (&shader[id], shader.srcs(id));
        let whole = |text: String| vec![(Span { start: instr.op_span.start, ..instr.span }, text)];
        let (first, count) = shader.dest_value(id).map_or((0, 0), |value| self.kept(value));
        let is_narrowed = matches!(self.cut.fate(id), Fate::Narrowed { .. });
        let kept = usize::from(first)..usize::from(first) + usize::from(count);
        match &instr.kind {
            InstrKind::Phi if self.phis.contains_key(&id) => {
                let sources = &self.phis[&id];
                let source = |(pred, src): &(u32, Src)| {
                    format!("{}: {}", shader.dialect.block_name(*pred), self.operand(src, None))
                };
                whole(format!("phi {}", join(sources.iter().map(source), ", ")))
            }
            InstrKind::Const(numbers) if is_narrowed => {
                let bits = shader.dest_value(id).map_or(32, |value| shader[value].bits);
                let numbers = shader[*numbers].get(kept).unwrap_or_default();
                whole(format!("load_const {}", print::constant(shader.dialect, numbers, bits)))
            }
            InstrKind::Alu(alu) if is_narrowed && alu.op.is(AluFact::Vector) => {
                let name = if count == 1 { "mov".to_owned() } else { format!("vec{count}") };
                let srcs = srcs.get(kept).unwrap_or_default().iter();
                whole(format!(
                    "{name} {}",
                    join(srcs.map(|it| self.operand(it, Some((0, 1)))), ", ")
                ))
            }
            InstrKind::Alu(alu) => {
                let channels = |at: usize| match alu.op.info().inputs.get(at) {
                    Some(input) if input.size != 0 => Some((0, input.size)),
                    _ => (count > 0).then_some((first, count)),
                };
                let changed =
                    srcs.iter().enumerate().filter(|(_, it)| is_narrowed || self.is_changed(it));
                changed.map(|(at, src)| (src.span, self.operand(src, channels(at)))).collect()
            }
            _ => {
                let mut edits = Vec::from_iter(self.write_mask(id));
                self.cut.cx.each_operand(id, |src| {
                    edits.extend(self.is_changed(src).then(|| (src.span, self.operand(src, None))));
                });
                edits
            }
        }
    }

    /// A store of a narrowed value writes all that is left of it.
    fn write_mask(&self, store: InstrId) -> Option<Edit> {
        let shader = self.cut.shader;
        let InstrKind::Intrinsic(intrinsic, _) = shader[store].kind else { return None };
        let value = self.resolve(shader.srcs(store).get(intrinsic.source("value")?)?.value()?);
        let count = Some(self.kept(value).1).filter(|&count| count < shader[value].components)?;
        let mask = shader.intrinsic_index(store, IndexKind::write_mask)?;
        Some((
            Span { end: mask.span.end, ..mask.value_span },
            mask_letters((1 << count) - 1, count),
        ))
    }

    fn is_changed(&self, src: &Src) -> bool {
        let def = src.value().and_then(|value| self.cut.shader[value].def);
        def.is_some_and(|def| !self.stays[def.index()] || self.cut.fate(def) != Fate::Kept)
    }

    /// `channels` are the first and the number of those that an ALU instruction reads it in.
    fn operand(&self, src: &Src, channels: Option<(u8, u8)>) -> String {
        let shader = self.cut.shader;
        let Some(value) = src.value().map(|value| self.resolve(value)) else {
            return self.cut.parsed.source(src.span).to_owned();
        };
        let (lowest, width) = self.kept(value);
        let (first, count) = channels.unwrap_or((0, src.swizzle.len() as u8));
        let component = |channel: u8| {
            src.swizzle
                .get(channel.into())
                .checked_sub(lowest)
                .filter(|&it| it < width.max(1))
                .unwrap_or(0)
        };
        let read: Vec<_> = (first..first + count).map(component).collect();
        let mut text = shader.dialect.value_name(shader[value].number);
        if width == 0 && !src.swizzle.is_empty() {
            // A fragment does not say how wide a value from outside it is.
            text += &format!(
                ".{}",
                component_letters(src.swizzle.iter().skip(first.into()).take(count.into()), 0)
            );
        } else if width > 0 && count > 0 && !read.iter().copied().eq(0..width) {
            text += &format!(".{}", component_letters(read, width));
        }
        if src.abs {
            text = format!("abs({text})");
        }
        if src.negate { format!("-{text}") } else { text }
    }
}
