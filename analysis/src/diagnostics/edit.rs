//! Writes the text of fixes in the dialect, layout and line prefix of the text around them.

use std::cell::{Cell, OnceCell};

use ir_syntax::ir::{BlockId, Dest, InstrId, InstrKind, Span, Src, ValueId};
use ir_syntax::log::line_range;
use rustc_hash::FxHashSet;

use super::checker::Checker;
use super::sizes::Size;

pub(super) type Edit = (Span, String);

/// Hands out value numbers that the shader does not have, each once.
#[derive(Default)]
pub(super) struct FreshNumbers {
    taken: OnceCell<(FxHashSet<u32>, u32)>,
    pub(super) issued: Cell<u32>,
}

/// Where a new line can go.
pub(crate) struct Place {
    at: usize,
    before: String,
    after: String,
}

impl Place {
    pub(crate) fn insert(&self, line: &str) -> Edit {
        (Span::new(self.at, self.at), format!("{}{line}{}", self.before, self.after))
    }
}

/// The letters that name `components` of a vector of `width`.
pub(super) fn letters(components: impl IntoIterator<Item = u8>, width: u8) -> String {
    let alphabet = if width > 4 { b"abcdefghijklmnop" } else { b"xyzwefghijklmnop" };
    components
        .into_iter()
        .map(|component| char::from(alphabet[usize::from(component & 15)]))
        .collect()
}

pub(super) fn mask_letters(mask: u16, width: u8) -> String {
    letters((0..16).filter(|bit| mask >> bit & 1 != 0), width)
}

impl Checker<'_> {
    pub(crate) fn fresh_name(&self) -> String {
        let (taken, highest) = self.fresh.taken.get_or_init(|| {
            let numbers = || self.shader.values.iter().map(|value| value.number);
            // Past this, counting on could overflow; the gaps between low numbers serve instead.
            (numbers().collect(), numbers().filter(|&number| number < 1 << 30).max().unwrap_or(0))
        });
        loop {
            self.fresh.issued.set(self.fresh.issued.get() + 1);
            let number = highest + self.fresh.issued.get();
            if !taken.contains(&number) {
                return format!(
                    "{}{number}",
                    if self.shader.dialect.ssa_names { "ssa_" } else { "%" }
                );
            }
        }
    }

    pub(super) fn block_name(&self, number: u32) -> String {
        format!("{}{number}", if self.shader.dialect.long_block_names { "block_" } else { "b" })
    }

    pub(super) fn type_text(&self, size: Size) -> String {
        match size {
            Size { bits, components } if self.shader.dialect.vec_types => {
                format!("vec{components} {bits}")
            }
            Size { bits, components: 1 } => bits.to_string(),
            Size { bits, components } => format!("{bits}x{components}"),
        }
    }

    /// Changes the type in a definition and keeps the name in its column.
    pub(crate) fn retype(&self, value: ValueId, size: Size) -> Edit {
        let (old, new) = (self.shader[value].type_span, self.type_text(size));
        if self.shader.dialect.vec_types {
            return (old, new);
        }
        let spaces = self.text[old.end as usize..].bytes().take_while(|&byte| byte == b' ').count();
        let width = (old.range().len() + spaces).saturating_sub(1);
        (Span { end: old.end + spaces as u32, ..old }, format!("{new:width$} "))
    }

    /// What stands before the `=` of a new definition, with the marks and the width of `model`'s.
    pub(crate) fn head(&self, model: InstrId, size: Size, name: &str) -> String {
        let ty = self.type_text(size);
        let Some(value) =
            self.shader.dest_value(self.aligned_like(model)).map(|value| &self.shader[value])
        else {
            return format!("{ty} {name}");
        };
        let mark = match value.printed_divergent {
            Some(true) => "div ",
            Some(false) => "con ",
            None => "",
        };
        if !mark.is_empty()
            && self.slice(Span { start: value.type_span.end, end: value.span.start }).contains(mark)
        {
            return format!("{ty} {mark}{name}");
        }
        let columns = if self.shader.dialect.vec_types {
            0
        } else {
            value.type_span.cover(value.span).range().len()
        };
        format!("{mark}{ty} {name:>width$}", width = columns.min(32).saturating_sub(ty.len() + 1))
    }

    /// Gives an instruction's result another name and size.
    pub(super) fn redefine(&self, instr: InstrId, value: ValueId, size: Size, name: &str) -> Edit {
        (self.head_span(instr, value), self.head(instr, size, name))
    }

    pub(crate) fn head_span(&self, instr: InstrId, value: ValueId) -> Span {
        let source_name =
            self.shader[value].name.map_or(0, |name| 1 + self.shader[name].len() as u32);
        Span {
            start: self.shader[instr].span.start,
            end: self.shader[value].span.end + source_name,
        }
    }

    /// Mesa pads a line that defines nothing, so a new definition lines up with a neighbour that
    /// does.
    fn aligned_like(&self, instr: InstrId) -> InstrId {
        let in_block = self.shader[self.shader[instr].block].instrs;
        let neighbours = (in_block.start..instr.0.min(in_block.end)).rev().take(8).map(InstrId);
        let defines = |&id: &InstrId| self.shader.dest_value(id).is_some();
        std::iter::once(instr).chain(neighbours).find(defines).unwrap_or(instr)
    }

    fn line_start(&self, offset: u32) -> usize {
        let start = line_range(self.text, offset as usize).start;
        self.text.len() - self.text[start..].trim_start_matches('\u{feff}').len()
    }

    fn line_end(&self, offset: u32) -> usize {
        line_range(self.text, offset as usize).end.max(offset as usize)
    }

    fn line_break(&self, offset: u32) -> &'static str {
        ir_syntax::log::line_end(self.text, offset as usize)
    }

    /// The log's prefix and the indentation. A stray byte cannot be copied, since the text only
    /// stands in for it.
    fn margin(&self, offset: u32) -> String {
        self.text[self.line_start(offset)..offset as usize]
            .replace(char::REPLACEMENT_CHARACTER, "?")
    }

    fn instr_margin(&self, instr: InstrId) -> String {
        self.margin(self.shader[self.aligned_like(instr)].span.start)
    }

    pub(crate) fn before(&self, instr: InstrId) -> Place {
        let start = self.shader[instr].span.start;
        Place {
            at: self.line_start(start),
            before: self.instr_margin(instr),
            after: self.line_break(start).into(),
        }
    }

    pub(crate) fn after(&self, instr: InstrId) -> Place {
        self.after_line(self.shader[instr].span.end, &self.instr_margin(instr))
    }

    fn after_line(&self, offset: u32, margin: &str) -> Place {
        Place {
            at: self.line_end(offset),
            before: format!("{}{margin}", self.line_break(offset)),
            after: "".into(),
        }
    }

    /// The first place where a value can be used, which is below the phis if it is one of them.
    pub(super) fn after_definition(&self, value: ValueId) -> Option<Place> {
        let def = self.shader[value].def?;
        let end = self.shader[self.shader[def].block].instrs.end;
        let is_phi = |&id: &InstrId| self.shader[id].kind == InstrKind::Phi;
        Some(self.after((def.0..end).map(InstrId).take_while(is_phi).last().unwrap_or(def)))
    }

    pub(crate) fn block_start(&self, block: BlockId) -> Option<Place> {
        match self.shader[block].instr_ids().next() {
            Some(first) => Some(self.before(first)),
            None => self.inside_empty(block),
        }
    }

    /// The last place in a block, before its jump.
    pub(crate) fn block_end(&self, block: BlockId) -> Option<Place> {
        match self.shader[block].instr_ids().next_back() {
            Some(last) if matches!(self.shader[last].kind, InstrKind::Jump(_)) => {
                Some(self.before(last))
            }
            Some(last) => Some(self.after(last)),
            None => self.inside_empty(block),
        }
    }

    fn inside_empty(&self, block: BlockId) -> Option<Place> {
        let block = &self.shader[block];
        let (_, label) = block.label?;
        let margin = self.margin(label.start);
        let margin =
            margin.trim_end_matches("block ").trim_end_matches("con ").trim_end_matches("div ");
        Some(self.after_line(
            block.printed_preds.as_ref().map_or(label.end, |preds| preds.span.end),
            margin,
        ))
    }

    pub(crate) fn delete_line(&self, span: Span) -> Edit {
        let end = self.line_end(span.end);
        let returns = self.text[end..].bytes().take_while(|&byte| byte == b'\r').count();
        let break_len =
            if self.text[end + returns..].starts_with('\n') { returns + 1 } else { returns.min(1) };
        (Span::new(self.line_start(span.start), end + break_len), String::new())
    }

    /// Moves an instruction with its trailing comment. The flag says whether every byte of the line
    /// survives.
    pub(super) fn move_line(&self, instr: InstrId, place: &Place) -> ([Edit; 2], bool) {
        let span = self.shader[instr].span;
        let deletion = self.delete_line(span);
        let is_lossless = !self.slice(deletion.0).contains(char::REPLACEMENT_CHARACTER);
        (
            [place.insert(&self.text[span.start as usize..self.line_end(span.end)]), deletion],
            is_lossless,
        )
    }

    /// An operand without its modifiers and swizzle, but with the constant that Mesa prints behind
    /// its name.
    pub(crate) fn name_and_constant(&self, src: &Src) -> Span {
        Span {
            end: self.swizzle_span(src).map_or(src.name_span.end, |swizzle| swizzle.start),
            ..src.name_span
        }
    }

    /// An operand's swizzle with its dot, or the place for one.
    pub(super) fn swizzle_span(&self, src: &Src) -> Option<Span> {
        let end = src.span.end - u32::from(src.abs);
        if src.swizzle.is_empty() {
            return Some(Span { start: end, end });
        }
        let span = Span { start: end.checked_sub(src.swizzle.len() as u32 + 1)?, end };
        self.slice(span).starts_with('.').then_some(span)
    }

    /// Removes an item of a list with the comma that separates it from a neighbour.
    pub(super) fn delete_item(&self, item: Span) -> Edit {
        let before = self.text[..item.start as usize].trim_end_matches(' ');
        if let Some(kept) = before.strip_suffix(',') {
            return (Span::new(kept.len(), item.end as usize), String::new());
        }
        let rest = &self.text[item.end as usize..];
        let kept = rest.strip_prefix(',').map_or(rest, |rest| rest.trim_start_matches(' '));
        (Span::new(item.start as usize, self.text.len() - kept.len()), String::new())
    }

    /// Where a diagnostic about an instruction's result goes.
    pub(crate) fn dest_span(&self, instr: InstrId) -> Span {
        match &self.shader[instr].dest {
            Dest::Value(value) => self.shader[*value].type_span.cover(self.shader[*value].span),
            Dest::Register(dest) => dest.span,
            _ => self.shader[instr].op_span,
        }
    }
}
