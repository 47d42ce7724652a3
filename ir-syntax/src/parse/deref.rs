//! Deref instructions: `deref_array &(*%1)[%2] (ssbo uint)`.

use super::error::{Parsed, expect, expected, missing};
use super::verbatim::{modes_end, places, until_modes};
use super::{Parser, operand};
use crate::ir::{Deref, DerefKind, InstrKind, Operand};
use crate::scan::{Cursor, is_word_byte};

impl Parser<'_> {
    /// Starts behind the opcode, of which `kind` is the part after `deref_`. `None` for an unknown
    /// kind.
    pub(super) fn deref(&mut self, line: &mut Cursor, kind: &str) -> Parsed<Option<InstrKind>> {
        let kind = match kind {
            "var" => self.deref_var(line)?,
            "array" => self.deref_element(line, DerefKind::Array)?,
            "ptr_as_array" => self.deref_element(line, DerefKind::PtrAsArray)?,
            "struct" => self.deref_struct(line)?,
            "cast" => self.deref_cast(line)?,
            _ => return Ok(None),
        };
        let mut deref = Deref { kind, modes: None, ty: None };
        if line.peek() == b'(' {
            self.modes_and_type(line, &mut deref)?;
        }
        self.settle_temporary(&deref);
        self.lacks_variable |= matches!(deref.kind, DerefKind::Var { variable: None, .. });
        if let DerefKind::Cast { stride, align_mul, align_offset } = &mut deref.kind {
            for (name, number) in [
                ("ptr_stride=", stride),
                ("align_mul=", align_mul),
                ("align_offset=", align_offset),
            ] {
                let at = line.rest().find(name).map(|at| line.pos + at + name.len());
                *number = at.and_then(|at| line.at(at).unsigned()).unwrap_or(0);
            }
            if { *line }.eat("(ptr_stride") {
                line.pos = line.group_end(line.token_start()).unwrap_or(line.pos);
            }
        }
        Ok(Some(InstrKind::Deref(deref)))
    }

    /// Mesa leaves out the mode of a temporary, and without its `impl` line nothing else says whose
    /// it is.
    fn settle_temporary(&mut self, deref: &Deref) {
        let (DerefKind::Var { variable: Some(id), .. }, Some((mode, _))) =
            (deref.kind, deref.modes)
        else {
            return;
        };
        let Some(body) = self.body.as_ref().filter(|body| body.impl_indent.is_none()) else {
            return;
        };
        let (shader, variable) = (&self.shader, &self.shader[id]);
        let is_left_out = !self.text[variable.span.range()].contains(&shader[variable.mode]);
        if is_left_out && matches!(&shader[mode], "function_temp" | "shader_temp") {
            let function = (&shader[mode] == "function_temp").then_some(body.function);
            let variable = &mut self.shader.variables[id.index()];
            (variable.mode, variable.function) = (mode, function);
        }
    }

    fn deref_var(&mut self, line: &mut Cursor) -> Parsed<DerefKind> {
        expect(line, " &")?;
        let start = line.pos;
        let name = until_modes(line);
        let name = self.intern(name);
        let variable = self.variables.get(&name).copied();
        Ok(DerefKind::Var { name, span: line.span_from(start), variable })
    }

    fn deref_element(&mut self, line: &mut Cursor, kind: DerefKind) -> Parsed<DerefKind> {
        expect(line, " &")?;
        let is_wrapped = line.eat("(");
        line.eat("*");
        self.parent(line)?;
        if is_wrapped && !line.eat(")") {
            return Err(missing(line, ")"));
        }
        expect(line, "[")?;
        let start = line.token_start();
        let index = if line.eat("*") {
            None
        } else if let Some(number) = line.integer() {
            Some(operand::plain(Operand::Literal(number), line.span_from(start)))
        } else {
            Some(self.operand(line)?)
        };
        self.shader.srcs.extend(index);
        expect(line, "]")?;
        Ok(if index.is_some() { kind } else { DerefKind::ArrayWildcard })
    }

    fn deref_struct(&mut self, line: &mut Cursor) -> Parsed<DerefKind> {
        expect(line, " &")?;
        self.parent(line)?;
        expect(line, "->")?;
        let field = until_modes(line);
        Ok(DerefKind::Struct { field: self.intern(field) })
    }

    fn deref_cast(&mut self, line: &mut Cursor) -> Parsed<DerefKind> {
        let ends = line.eat("(").then(|| places(*line, "*)").map(|star| star + 2));
        let end = ends.and_then(|ends| ends.min_by_key(|&end| !line.at(end).starts_operand()));
        line.pos = end.ok_or_else(|| expected(line, "a pointer type such as `(uint *)`"))?;
        self.parent(line)?;
        Ok(DerefKind::Cast { stride: 0, align_mul: 0, align_offset: 0 })
    }

    fn parent(&mut self, line: &mut Cursor) -> Parsed<()> {
        let parent = self.operand(line)?;
        self.shader.srcs.push(parent);
        Ok(())
    }

    /// `(shader_in mediump vec4)`.
    fn modes_and_type(&mut self, line: &mut Cursor, deref: &mut Deref) -> Parsed<()> {
        let open = line.token_start();
        let Some(end) = modes_end(*line, open) else {
            line.pos = open + 1;
            line.take(|byte| byte != b'/');
            line.pos = line.text[..line.pos].trim_ascii_end().len();
            return Err(missing(line, ")"));
        };
        let mut inside = line.until(end - 1).at(open + 1);
        inside.pos = inside.after(inside.pos, |byte| is_word_byte(byte) || byte == b'|');
        if inside.pos > open + 1 {
            deref.modes =
                Some((self.intern(&line.text[open + 1..inside.pos]), inside.span_from(open + 1)));
        }
        let _ = ["highp", "mediump", "lowp"].iter().any(|precision| inside.eat_word(precision));
        let printed = inside.rest().trim_ascii();
        // A struct from SPIR-V may have an empty name, which leaves only the space before it.
        if printed.is_empty() && (deref.modes.is_none() || !inside.text.ends_with(' ')) {
            return Err(expected(&line.at(inside.pos), "a type behind the mode"));
        }
        let ty = self.glsl_type(printed);
        deref.ty = Some((ty, inside.rest_span()));
        if let DerefKind::Var { name, span, variable } = deref.kind
            && variable.is_none_or(|variable| self.shader[variable].ty != ty)
        {
            let variable = self.divide_declaration(deref, printed).or(variable);
            deref.kind = DerefKind::Var { name, span, variable };
        }
        line.pos = end;
        Ok(())
    }
}
