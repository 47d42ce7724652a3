//! Texture instructions: `(float32)txl %1 (coord), %2 (lod), 0 (texture), 0 (sampler), 2D`.

use super::error::{Parsed, error, expect, expected, missing};
use super::{Parser, evidence};
use crate::ir::{InstrKind, Role, Span, Src, Tex, UnknownClass};
use crate::ops::{AluType, SamplerDim, TexOp, TexSource};
use crate::scan::{Cursor, is_word_byte};

impl Parser<'_> {
    pub(super) fn texture(&mut self, line: &mut Cursor, op_span: &mut Span) -> Parsed<InstrKind> {
        let dest_type = if line.eat("(") { result_type(line)? } else { None };
        let name = line.word();
        if name.is_empty() {
            return Err(expected(line, "a texture operation"));
        }
        *op_span = line.span_from(line.pos - name.len());
        let op = if line.eat("(pre-dispatchable)") {
            Some(TexOp::tex_prefetch)
        } else {
            TexOp::from_name(name)
        };
        let mut tex = Tex {
            op: op.unwrap_or(TexOp::tex),
            dest_type,
            dim: None,
            is_array: None,
            texture_index: None,
            sampler_index: None,
            gather_component: None,
            gather_offsets: None,
            backend_flags: 0,
            sparse: false,
            implicit_lod: false,
            texture_non_uniform: false,
            sampler_non_uniform: false,
        };
        // Without sources, the list starts with a comma.
        let mut has_more = line.eat(",") || !line.is_done();
        while has_more {
            self.texture_item(line, &mut tex)?;
            has_more = line.eat(",");
        }
        if line.starts_operand() || line.peek().is_ascii_digit() {
            return Err(missing(line, ","));
        }
        Ok(match op {
            Some(_) => InstrKind::Tex(Box::new(tex)),
            None => InstrKind::Unknown { name: self.intern(name), class: UnknownClass::Tex },
        })
    }

    fn texture_item(&mut self, line: &mut Cursor, tex: &mut Tex) -> Parsed<()> {
        if line.starts_operand() || line.peek() == b'%' {
            let src = self.operand(line)?;
            let name = label(line)?;
            let role = TexSource::from_name(name)
                .map_or_else(|| Role::UnknownTex(self.intern(name)), Role::Tex);
            self.shader.srcs.push(Src { role, ..src });
        } else if line.eat("{") {
            tex.gather_offsets = Some(gather_offsets(line)?);
            label(line)?;
        } else if let Some(number) = line.unsigned() {
            match label(line)? {
                "texture" => tex.texture_index = Some(number),
                "sampler" => tex.sampler_index = Some(number),
                "gather_component" => {
                    tex.gather_component = Some(number.try_into().unwrap_or(u8::MAX))
                }
                _ => {}
            }
        } else if line.eat("backend_flags=") {
            tex.backend_flags = line.unsigned().ok_or_else(|| expected(line, "a number"))?;
        } else {
            self.texture_flag(line, tex)?;
        }
        Ok(())
    }

    fn texture_flag(&mut self, line: &mut Cursor, tex: &mut Tex) -> Parsed<()> {
        let words = { *line }.take(|byte| is_word_byte(byte) || b" -=|".contains(&byte));
        let words = words.strip_suffix(" error").unwrap_or(words).trim_ascii_end();
        match words {
            "" => return Err(expected(line, "an operand such as `%1 (coord)`")),
            "array" | "no array" => tex.is_array = Some(words == "array"),
            "sparse" => tex.sparse = true,
            "implicit lod" => tex.implicit_lod = true,
            "texture non-uniform" => tex.texture_non_uniform = true,
            "sampler non-uniform" => tex.sampler_non_uniform = true,
            _ => {
                if let Some(dim) = SamplerDim::from_name(words) {
                    tex.dim = Some(dim);
                    self.witness(evidence::TEXTURE_DIMENSION);
                }
            }
        }
        line.eat(words);
        Ok(())
    }
}

fn result_type(line: &mut Cursor) -> Parsed<Option<(AluType, Span)>> {
    let before = *line;
    let name = line.word();
    let span = line.span_from(line.pos - name.len());
    let ty = AluType::from_name(name);
    if ty.is_none() && !name.starts_with("invalid") {
        return Err(expected(&before, "a result type such as `float32`"));
    }
    if !line.eat(")") {
        return Err(missing(line, ")"));
    }
    Ok(ty.map(|ty| (ty, span)))
}

fn label<'a>(line: &mut Cursor<'a>) -> Parsed<&'a str> {
    if !line.eat("(") {
        return Err(expected(line, "a role such as `(coord)`"));
    }
    let name =
        line.take(|byte| is_word_byte(byte) || byte == b' ' || byte == b'-').trim_ascii_end();
    if name.is_empty() {
        return Err(expected(line, "a role such as `coord`"));
    }
    if line.eat(")") { Ok(name) } else { Err(missing(line, ")")) }
}

/// `(-1, 0), (0, 1), (1, 0), (0, -1) }`.
fn gather_offsets(line: &mut Cursor) -> Parsed<[[i8; 2]; 4]> {
    let mut offsets = [[0; 2]; 4];
    for (pair, end) in offsets.iter_mut().zip([",", ",", ",", " }"]) {
        for (offset, opener) in pair.iter_mut().zip(["(", ","]) {
            expect(line, opener)?;
            let start = line.token_start();
            let number = line.integer().ok_or_else(|| expected(line, "an offset"))?;
            *offset = number
                .try_into()
                .map_err(|_| error(line.span_from(start), "an offset has 8 bits"))?;
        }
        expect(line, ")")?;
        expect(line, end)?;
    }
    Ok(offsets)
}
