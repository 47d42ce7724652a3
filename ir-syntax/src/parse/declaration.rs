//! `decl_var`, `decl_reg` and `decl_function` lines.

use super::error::{Parsed, error, expect, expect_end, expected};
use super::{Parser, constant, evidence, glsl, header, operand, verbatim};
use crate::ir::{Function, FunctionId, Shape, Symbol, TypeId, Variable, VariableId};
use crate::scan::{Cursor, PrintedType};
use smallvec::SmallVec;

/// The modes whose variables Mesa prints with a location.
const LOCATED_MODES: &[&str] =
    &["shader_in", "shader_out", "uniform", "ubo", "ssbo", "system", "image"];

const OTHER_MODES: &[&str] = &[
    "shared",
    "global",
    "push_const",
    "constant",
    "shader_temp",
    "function_temp",
    "generic",
    "shader_call_data",
    "shader_call_data_in",
    "shader_call_data_out",
    "ray_hit_attrib",
    "task_payload",
    "node_payload",
    "node_payload_in",
    "resource_heap",
    "sampler_heap",
];

pub(super) fn is_mode(word: &str) -> bool {
    LOCATED_MODES.contains(&word) || OTHER_MODES.contains(&word)
}

/// The start and end of each word in a line.
type Words = SmallVec<[(usize, usize); 12]>;

impl Parser<'_> {
    pub(super) fn variable(&mut self, mut line: Cursor) -> Parsed<()> {
        let start = line.token_start();
        line = line.until(self.end_of_code(line));
        let span = line.rest_span();
        line.eat("decl_var");
        let head_end = head_end(line);
        let head = line.until(head_end.unwrap_or(line.text.len()));
        let mut words = words(head);
        // An empty name shows as a second space before the location.
        if head_end.is_some()
            && head.text.ends_with(' ')
            && words.iter().any(|word| is_interpolation(head, *word))
        {
            words.push((head.text.len(), head.text.len()));
        }
        let text = |(start, end): (usize, usize)| &line.text[start..end];
        let Some((&(_, name_end), before_name)) =
            words.split_last().filter(|(_, before)| !before.is_empty())
        else {
            return Err(error(line.at(start).rest_span(), "a variable needs a type and a name"));
        };
        let type_at = before_name
            .iter()
            .position(|&word| {
                !is_interpolation(head, word)
                    && !is_mode(text(word))
                    && glsl::is_builtin(text(word))
            })
            .unwrap_or(words.len() - 2);
        let name_start = words[type_at + 1].0;
        let (mode, qualifiers) = self.qualifiers(head, &words[..type_at]);
        let mut variable = Variable {
            name: self.intern(text((name_start, name_end))),
            mode,
            ty: self.glsl_type(text(words[type_at])),
            qualifiers,
            location: None,
            first_component: 0,
            driver_location: None,
            binding: None,
            initializer: None,
            function: self.body.as_ref().map(|body| body.function),
            span,
            name_span: line.span(name_start, name_end),
        };
        let outcome = self.variable_tail(line.at(name_end), &mut variable);
        let id = VariableId(self.shader.variables.len() as u32);
        self.variables.insert(variable.name, id);
        if type_at + 2 < words.len() {
            self.spaced_variables.push(id);
        }
        self.shader.variables.push(variable);
        outcome
    }

    /// Where a comment or Mesa's verdict starts, if the line has one.
    fn end_of_code(&mut self, line: Cursor) -> usize {
        let verdict = header::verdict(&line);
        let mut triples = line.rest().as_bytes().windows(3);
        let is_comment = |three: &[u8]| {
            matches!(three, [b' ' | b'\t' | b')', b'/', b'/'] | [b' ' | b'\t', b'#', b' '])
        };
        let comment = triples.position(is_comment).map(|at| line.pos + at + 1);
        let end = comment.into_iter().chain(verdict).min().unwrap_or(line.text.len());
        let end = line.text[..end].trim_ascii_end().len().max(line.pos);
        self.subject = Some(line.until(end).rest_span());
        if let Some(verdict) = verdict {
            self.mesa_error(line.at(verdict));
        }
        end
    }

    fn qualifiers(&mut self, line: Cursor, words: &[(usize, usize)]) -> (Symbol, Vec<Symbol>) {
        let text = |&(start, end): &(usize, usize)| &line.text[start..end];
        // Mesa prints the mode just before the interpolation, and leaves its place empty for a
        // temporary.
        let by_place = words
            .windows(2)
            .position(|pair| is_interpolation(line, pair[1]) && pair[0].1 + 1 == pair[1].0);
        let mode_at = words.iter().position(|word| is_mode(text(word))).or(by_place);
        let temporary = if self.body.is_some() { "function_temp" } else { "shader_temp" };
        let mode = self.intern(mode_at.map_or(temporary, |at| text(&words[at])));
        if words.windows(2).any(|pair| is_interpolation(line, pair[0]) && text(&pair[1]) == "none")
            && line.find("image").is_none()
        {
            self.witness(evidence::NAMED_ACCESS);
        }
        let others = words.iter().enumerate().filter(|&(at, _)| Some(at) != mode_at);
        (mode, others.map(|(_, word)| self.intern(text(word))).collect())
    }

    /// `(VARYING_SLOT_VAR0.zw, 1, 0) compact = { 1.0, 2.0 }`, of which every part is optional.
    fn variable_tail(&mut self, mut line: Cursor, variable: &mut Variable) -> Parsed<()> {
        if line.eat("(") {
            variable.location = Some(self.intern(line.take(|byte| !b".,)".contains(&byte))));
            if line.eat(".") {
                variable.first_component =
                    line.word().bytes().next().and_then(operand::component).unwrap_or(0);
            }
            for number in [&mut variable.driver_location, &mut variable.binding] {
                if line.eat(",") {
                    *number = Some(line.integer().ok_or_else(|| {
                        expected(&line, "a number, as in `(location, driver location, binding)`")
                    })? as u32);
                }
            }
            line.take(|byte| byte != b')');
            expect(&mut line, ")")?;
        }
        while let word @ [_, ..] = line.word().as_bytes() {
            variable.qualifiers.push(self.intern(&line.text[line.pos - word.len()..line.pos]));
        }
        if line.eat("=") {
            variable.initializer = self.initializer(line, variable.ty);
        }
        Ok(())
    }

    /// `None` for a pointer, an inline sampler and a list that cannot be read.
    fn initializer(&self, mut line: Cursor, mut ty: TypeId) -> Option<Vec<u64>> {
        while let Shape::Array { element, .. } = self.shader[ty].shape {
            ty = element;
        }
        let bits = match self.shader[ty].shape {
            Shape::Numeric { scalar, .. } => scalar.bits,
            _ => 32,
        };
        let mut scalars = Vec::new();
        if line.eat_word("null") {
            return Some(scalars);
        }
        loop {
            line.take(|byte| b"{}, ".contains(&byte));
            if line.is_done() {
                return Some(scalars);
            }
            scalars.push(constant::scalar(&mut line, bits).ok()?);
        }
    }

    pub(super) fn register_declaration(&mut self, mut line: Cursor) -> Parsed<()> {
        self.witness(evidence::REGISTERS);
        self.subject = Some(line.rest_span());
        line.eat("decl_reg");
        line.divergence();
        let ty = PrintedType::scan(&mut line)
            .ok_or_else(|| expected(&line, "a type such as `vec4 32`"))?;
        line.divergence();
        let (number, start) =
            line.register_name().ok_or_else(|| expected(&line, "a register such as `r0`"))?;
        let span = line.span_from(start);
        let id = self.use_register(number, span);
        if std::mem::replace(&mut self.shader.registers[id.index()].declared, true) {
            return Err(error(span, format!("`r{number}` is declared twice")));
        }
        let (bits, components) = self.checked_type(&line, ty)?;
        let register = &mut self.shader.registers[id.index()];
        (register.bits, register.components, register.span) = (bits, components, span);
        if line.eat("[") {
            register.array_length =
                line.unsigned().ok_or_else(|| expected(&line, "the array's length"))?;
            expect(&mut line, "]")?;
        }
        expect_end(&line)
    }

    pub(super) fn function_declaration(&mut self, mut line: Cursor) -> Parsed<()> {
        self.abandon_function();
        self.is_past_dump = false;
        line.eat("decl_function");
        let start = line.token_start();
        // An empty name shows as a second space.
        let is_unnamed = line.has(line.pos, "  (") && line.parameter_list() == Some(line.pos + 1);
        let name = match verbatim::declared_name(line).filter(|name| is_unnamed || !name.is_empty())
        {
            Some(name) => {
                line.pos = start + name.len();
                name
            }
            None => function_name(&mut line),
        };
        if name.is_empty() && !is_unnamed {
            return Err(expected(&line, "the function's name"));
        }
        let mut function = Function {
            name: Some(self.intern(name)),
            declaration: Some(line.span_from(start)),
            span: line.span_from(start),
            is_entrypoint: line.find("(entrypoint)").is_some(),
            ..Function::default()
        };
        let outcome =
            if line.eat("(") { self.parameters(line, &mut function.params) } else { Ok(()) };
        let symbol = self.intern(name);
        self.declared.insert(symbol, FunctionId(self.shader.functions.len() as u32));
        self.shader.functions.push(function);
        outcome
    }

    /// `2 params)`, or `32x4 colour, 64 return)`.
    fn parameters(&mut self, mut line: Cursor, params: &mut Vec<(u8, u8)>) -> Parsed<()> {
        const MAX_COUNTED: u32 = 1024;
        let mut counted = line;
        if let Some(count) = counted.unsigned()
            && counted.eat("params)")
        {
            self.witness(evidence::PARAMETER_COUNT);
            params.resize(count.min(MAX_COUNTED) as usize, (0, 0));
            return Ok(());
        }
        self.witness(evidence::PARAMETER_LIST);
        while !line.eat(")") {
            if !params.is_empty() && !line.eat(",") || line.is_done() {
                return expect(&mut line, ")");
            }
            let ty = PrintedType::scan(&mut line)
                .ok_or_else(|| expected(&line, "a type such as `32x4`"))?;
            params.push((ty.components.try_into().unwrap_or(0), ty.bits.try_into().unwrap_or(0)));
            line.pos = verbatim::parameter_end(line);
        }
        Ok(())
    }
}

/// A name runs to the next space. It may hold parentheses, as `(null)` and mangled GLSL names do.
pub(super) fn function_name<'a>(line: &mut Cursor<'a>) -> &'a str {
    let name = line.take(|byte| !b" \t{".contains(&byte));
    let bare = name.strip_suffix("()").unwrap_or(name);
    line.pos -= name.len() - bare.len();
    bare
}

/// Where the location or the initializer starts. A name may hold what looks like the start of
/// either.
fn head_end(line: Cursor) -> Option<usize> {
    let is_location = |&space: &usize| {
        let mut list = line.at(space + 2);
        !list.take(|byte| !b" ,()".contains(&byte)).is_empty()
            && (0..2).all(|_| list.eat(",") && list.integer().is_some())
    };
    let is_initializer = |&sign: &usize| {
        let mut value = line.at(sign + 2);
        !value.peek().is_ascii_alphabetic() || matches!(value.word(), "null" | "true" | "false")
    };
    let initializer = verbatim::places(line, " = ").find(is_initializer);
    let head = line.until(initializer.unwrap_or(line.text.len()));
    let is_located = || {
        let mut before =
            head.rest().split(' ').take_while(|word| !word.starts_with("INTERP_MODE_"));
        before.any(|word| LOCATED_MODES.contains(&word))
    };
    verbatim::places(head, " (")
        .find(is_location)
        .or_else(|| verbatim::places(head, " (").next_back().filter(|_| is_located()))
        .or(initializer)
}

fn is_interpolation(line: Cursor, (start, _): (usize, usize)) -> bool {
    line.has(start, "INTERP_MODE_")
}

/// Spaces inside `<>`, as in a cooperative matrix or a template, do not end a word.
fn words(mut line: Cursor) -> Words {
    let mut words = Words::new();
    loop {
        let start = line.token_start();
        let word = line.take(|byte| byte != b' ' && byte != b'\t');
        if word.is_empty() {
            return words;
        }
        if word.contains('<')
            && let Some(end) = angles_end(line.at(start)).filter(|&end| end > line.pos)
        {
            line.pos = line.after(end, |byte| byte != b' ');
        }
        words.push((start, line.pos));
    }
}

fn angles_end(line: Cursor) -> Option<usize> {
    const MAX_TYPE_BYTES: usize = 1024;
    let mut depth = 0usize;
    let length = line.rest().bytes().take(MAX_TYPE_BYTES).position(|byte| {
        depth = (depth + usize::from(byte == b'<')).saturating_sub(usize::from(byte == b'>'));
        byte == b'>' && depth == 0
    })?;
    Some(line.pos + length + 1)
}
