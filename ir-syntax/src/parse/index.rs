//! Intrinsics, and the three spellings of their constant indices.
//!
//! Up to 21.x the indices are bare numbers, named in comments behind the list:
//! `(0, 15) /* base=0 */`. Until 23.1 they are named, and some repeat their number:
//! `(wrmask=xyzw /*15*/)`. Since then they are only named.

use super::error::{Parsed, error, expect, expected, missing};
use super::{Parser, evidence, operand};
use crate::ir::{Index, InstrKind, Run, Span, UnknownClass};
use crate::ops::{IndexKind, Intrinsic, Version};
use crate::scan::{Cursor, is_word_byte};
use smallvec::SmallVec;

impl Parser<'_> {
    /// Starts behind `@` or `intrinsic`.
    pub(super) fn intrinsic(
        &mut self,
        line: &mut Cursor,
        op_span: &mut Span,
        is_old: bool,
    ) -> Parsed<InstrKind> {
        let name = line.word();
        if name.is_empty() {
            return Err(expected(line, "the name of an intrinsic"));
        }
        *op_span = line.span_from(line.pos - name.len());
        let intrinsic = Intrinsic::from_name(name);
        if is_old {
            self.witness(evidence::INTRINSIC_KEYWORD);
        }
        if opens_sources(*line, intrinsic) {
            line.eat("(");
            if line.eat(")") {
                self.witness(evidence::EMPTY_SOURCE_LIST);
            } else {
                self.operand_list(line, Self::operand)?;
                expect(line, ")")?;
            }
        } else if line.starts_operand() {
            return Err(expected(line, "`(`"));
        } else if !is_old {
            self.witness(evidence::OMITTED_SOURCE_LIST);
        }
        let first = self.shader.indices.len();
        if !{ *line }.eat("(pass_flags") && line.eat("(") && !line.eat(")") {
            if is_old && { *line }.integer().is_some() {
                self.raw_indices(line, intrinsic)?;
            } else {
                self.named_indices(line, intrinsic)?;
            }
        }
        Ok(match intrinsic {
            Some(intrinsic) => {
                InstrKind::Intrinsic(intrinsic, Run::new(first, self.shader.indices.len()))
            }
            None => InstrKind::Unknown { name: self.intern(name), class: UnknownClass::Intrinsic },
        })
    }

    fn named_indices(&mut self, line: &mut Cursor, intrinsic: Option<Intrinsic>) -> Parsed<()> {
        let first = self.shader.indices.len();
        loop {
            let mut index = self.index(line, intrinsic)?;
            if index.kind == Some(IndexKind::cmat_desc) {
                index.kind = next_matrix_index(intrinsic, &self.shader.indices[first..]);
            }
            if let Some((mut raw, end)) = line.block_comment(line.after_blanks(line.pos)) {
                line.pos = end;
                index.span.end = line.span_from(end).end;
                if index.kind == Some(IndexKind::write_mask) {
                    index.number = raw.integer().or(index.number);
                }
            }
            self.shader.indices.push(index);
            if !line.eat(",") {
                return expect(line, ")");
            }
        }
    }

    fn raw_indices(&mut self, line: &mut Cursor, intrinsic: Option<Intrinsic>) -> Parsed<()> {
        self.witness(evidence::RAW_INDICES);
        let mut numbers = SmallVec::<[i64; 8]>::new();
        while numbers.is_empty() || line.eat(",") {
            numbers.push(line.integer().ok_or_else(|| expected(line, "a number"))?);
        }
        expect(line, ")")?;
        let raw_mask = mask_position(intrinsic, numbers.len()).map(|position| numbers[position]);
        while let Some((mut comment, end)) = line.block_comment(line.after_blanks(line.pos))
            && comment.rest().contains('=')
        {
            let mut index = self.index(&mut comment, intrinsic)?;
            // The letters leave out what the value lacks, so a true mask holds all of them.
            if index.kind == Some(IndexKind::write_mask) {
                index.number = raw_mask
                    .filter(|raw| index.number.is_some_and(|shown| shown & !raw == 0))
                    .or(index.number);
            }
            self.shader.indices.push(index);
            line.pos = end;
        }
        Ok(())
    }

    #[inline]
    fn index(&mut self, line: &mut Cursor, intrinsic: Option<Intrinsic>) -> Parsed<Index> {
        let start = line.token_start();
        if !line.byte(start).is_ascii_alphabetic() {
            return Err(expected(line, "an index such as `base=0`"));
        }
        let name = line.take(|byte| is_word_byte(byte) || byte == b'-');
        let has_value = name != "location" && line.eat("=");
        let kind = match name {
            "location" => Some(IndexKind::io_semantics),
            "class" => Some(IndexKind::preamble_class),
            "coopmat" => Some(IndexKind::cmat_desc),
            _ if !has_value && is_float_control(name) => Some(IndexKind::fp_math_ctrl),
            _ => IndexKind::from_name(name),
        };
        let is_named = has_value || name == "io" || line.byte(line.pos) == b'(';
        let value_start = if is_named { line.after_blanks(line.pos) } else { start };
        let mut index = Index {
            kind,
            number: None,
            words: None,
            span: Span::default(),
            value_span: Span::default(),
        };
        line.pos = value_start;
        if kind == Some(IndexKind::write_mask)
            && has_value
            && !line.byte(value_start).is_ascii_digit()
        {
            line.pos = line.after(value_start, is_word_byte);
            index.number = Some(operand::write_mask(line, value_start)?.into());
        } else if kind != Some(IndexKind::swizzle_mask)
            && let Some(number) = whole_number(line, kind)?
        {
            index.number = Some(number);
        } else {
            line.pos = words_end(line, kind);
            self.index_words(line, value_start, &mut index, intrinsic);
        }
        index.span = line.span_from(start);
        index.value_span = line.span_from(value_start);
        // Old releases print an empty set of flags as nothing.
        let is_empty = index.number.is_none() && line.pos == value_start;
        let is_bare = !is_named && line.pos == start + name.len() && !is_float_control(name);
        if kind.is_some() && (is_bare || is_empty && !may_be_empty(kind)) {
            return Err(error(index.span, format!("`{name}` needs a value")));
        }
        Ok(index)
    }

    fn index_words(
        &mut self,
        line: &Cursor,
        start: usize,
        index: &mut Index,
        intrinsic: Option<Intrinsic>,
    ) {
        let words = &line.text[start..line.pos];
        match (words, index.kind) {
            ("true" | "false", _) => return index.number = Some((words == "true").into()),
            (_, Some(IndexKind::swizzle_mask)) => index.number = lane_pattern(words, intrinsic),
            ("", _) => index.number = Some(0).filter(|_| may_be_empty(index.kind)),
            (_, Some(IndexKind::access)) => self.witness(evidence::NAMED_ACCESS),
            _ => {}
        }
        index.words = Some(self.intern(words));
    }

    pub(super) fn unmarked_intrinsic(&self, name: Span) -> Box<crate::ir::SyntaxError> {
        let mark = if self.spelling.vec_types == Some(true) { "intrinsic " } else { "@" };
        let message = format!("an intrinsic is written with `{}` before its name", mark.trim_end());
        error(name, message).repaired(Span { start: name.start, end: name.start }, mark)
    }
}

/// Since 24.0 an intrinsic without sources has no list for them, so the first list may hold its
/// indices.
#[inline]
fn opens_sources(mut line: Cursor, intrinsic: Option<Intrinsic>) -> bool {
    if !line.eat("(") {
        return false;
    }
    if !line.peek().is_ascii_alphabetic() || line.starts_operand() {
        return true;
    }
    let needs_sources = intrinsic
        .is_some_and(|known| known.signatures().iter().all(|info| !info.sources.is_empty()));
    needs_sources && !line.take(|byte| byte != b',' && byte != b')').contains(['=', ':'])
}

fn may_be_empty(kind: Option<IndexKind>) -> bool {
    use IndexKind::{access, memory_modes, resource_access_intel};
    matches!(kind, Some(access | memory_modes | resource_access_intel))
}

fn is_float_control(word: &str) -> bool {
    matches!(
        word,
        "exact" | "no-contract" | "no-reassoc" | "no-transform" | "preserve" | "fp-fast-math"
    )
}

/// Takes the value if it is a number and nothing more.
#[inline]
fn whole_number(line: &mut Cursor, kind: Option<IndexKind>) -> Parsed<Option<i64>> {
    let mut ahead = *line;
    let Some(number) = ahead.integer() else { return Ok(None) };
    if matches!(ahead.peek(), b',' | b')') || ahead.is_done() {
        *line = ahead;
        return Ok(Some(number));
    }
    let mut next = ahead;
    if kind.is_some() && IndexKind::from_name(next.word()).is_some() {
        return Err(missing(&ahead, ","));
    }
    Ok(None)
}

/// Words end at a comma, a closing parenthesis or a comment, unless it is nested.
fn words_end(line: &Cursor, kind: Option<IndexKind>) -> usize {
    let mut depth = 0usize;
    let mut end = line.pos;
    while end < line.text.len() {
        match line.byte(end) {
            b'(' | b'<' | b'{' => depth += 1,
            b')' | b'>' | b'}' if depth > 0 => depth -= 1,
            b',' if kind == Some(IndexKind::fp_math_ctrl)
                && matches!(line.at(end + 1).word(), "preserve" | "sz" | "inf" | "nan") => {}
            b',' | b')' if depth == 0 => break,
            b'/' if matches!(line.byte(end + 1), b'*' | b'/') => break,
            _ => {}
        }
        end += 1;
    }
    line.pos + line.text[line.pos..end].trim_ascii_end().len()
}

/// The mask behind `1032` of a quad swizzle and its like for 8 lanes, or behind
/// `((id & 31) | 0) ^ 1` of a masked one.
fn lane_pattern(words: &str, intrinsic: Option<Intrinsic>) -> Option<i64> {
    let pack = |fields: &[i64], width: usize| {
        let fits = fields.iter().all(|field| field >> width == 0);
        fits.then(|| fields.iter().rev().fold(0, |mask, field| mask << width | field))
    };
    let digits =
        || words.bytes().map(|digit| i64::from(digit) - i64::from(b'0')).collect::<Vec<_>>();
    match (intrinsic, words.len()) {
        (Some(Intrinsic::quad_swizzle_amd), 4) => return pack(&digits(), 2),
        (Some(Intrinsic::dpp8_swizzle_amd), 8) => return pack(&digits(), 3),
        _ => {}
    }
    let numbers: Vec<i64> =
        words.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse().ok()).collect();
    if numbers.len() == 3 { pack(&numbers, 5) } else { Cursor::new(words, 0, &[]).integer() }
}

/// Matrix types are printed without a name, so their order tells which is which.
fn next_matrix_index(intrinsic: Option<Intrinsic>, so_far: &[Index]) -> Option<IndexKind> {
    let is_next = |kind: &IndexKind| {
        matches!(kind, IndexKind::cmat_desc | IndexKind::src_cmat_desc | IndexKind::dst_cmat_desc)
            && so_far.iter().take(16).all(|index| index.kind != Some(*kind))
    };
    intrinsic?.info().indices.iter().copied().find(is_next).or(Some(IndexKind::cmat_desc))
}

/// Where the write mask stands among `count` bare numbers.
fn mask_position(intrinsic: Option<Intrinsic>, count: usize) -> Option<usize> {
    let mut signatures = intrinsic?.signatures().iter();
    let info = signatures
        .find(|info| info.versions.contains(Version::OLDEST) && info.indices.len() == count)?;
    info.indices.iter().position(|&kind| kind == IndexKind::write_mask)
}
