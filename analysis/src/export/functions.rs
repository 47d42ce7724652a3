//! Functions, their parameters and their calls.

use ir_syntax::decode::Indices;
use ir_syntax::ir::{Function, FunctionId, InstrId, InstrKind, Span, Symbol};
use ir_syntax::ops::{IndexKind, Intrinsic};

use super::{Attempt, Writer, c};
use crate::markdown::join;

/// The words behind the parameters, and their fields.
const MARKS: [(&str, &str); 3] =
    [("(exported)", "is_exported"), ("(noinline)", "dont_inline"), ("(inline)", "should_inline")];

impl Writer<'_> {
    fn function_name(&self, id: usize) -> String {
        format!("func{id}_{}", c::identifier(self.parsed.function_name(&self.shader.functions[id])))
    }

    /// The first function with a body is the one that the builder starts with.
    pub(super) fn functions(&mut self) {
        let functions = &self.shader.functions;
        let with_body: Vec<_> =
            (0..functions.len()).filter(|&it| !functions[it].body.is_empty()).collect();
        let is_plain_main = matches!(&functions[..], [only] if only.params.is_empty()
            && only.name.is_none_or(|name| &self.shader[name] == "main"));
        if is_plain_main {
            return self.function_body(FunctionId(0));
        }
        for (id, function) in functions.iter().enumerate() {
            self.attempt(function.declaration.unwrap_or(function.span), |writer| {
                writer.declaration(id, with_body.first() == Some(&id))
            });
        }
        for &id in &with_body {
            let name = self.function_name(id);
            self.paragraph();
            self.line("{");
            self.depth += 1;
            if id != with_body[0] {
                self.line(format!(
                    "*b = nir_builder_at(nir_before_impl(nir_function_impl_create({name})));"
                ));
            }
            if let Some(preamble) = self.preamble(&functions[id]) {
                let preamble = self.function_name(preamble);
                self.line(format!("{preamble}->is_preamble = true;"));
                self.line(format!("b->impl->preamble = {preamble};"));
            }
            self.function_body(FunctionId(id as u32));
            self.depth -= 1;
            self.line("}");
        }
        if let Some(entry) =
            self.shader.entrypoint().filter(|it| with_body.last() != Some(&it.index()))
        {
            self.line(format!(
                "*b = nir_builder_at(nir_after_impl({}->impl));",
                self.function_name(entry.index())
            ));
        }
    }

    fn declaration(&mut self, id: usize, is_builders: bool) -> Attempt<()> {
        let (shader, name) = (self.shader, self.function_name(id));
        let function = &shader.functions[id];
        let text = match self.parsed.function_name(function) {
            "(null)" => "NULL".to_owned(),
            printed => c::string(printed),
        };
        if is_builders {
            self.line(format!("nir_function *{name} = b->impl->function;"));
            self.line(format!("{name}->name = {text};"));
        } else {
            self.line(format!("nir_function *{name} = nir_function_create(b->shader, {text});"));
        }
        // Old releases do not mark it.
        let is_marked = shader
            .functions
            .iter()
            .any(|it| it.is_entrypoint || it.params.iter().any(|it| it.0 > 0));
        let is_entry = function.is_entrypoint
            || !is_marked && shader.entrypoint().is_some_and(|it| it.index() == id);
        self.line(format!("{name}->is_entrypoint = {is_entry};"));
        let behind_name =
            |it: Span| Span { start: it.end, end: self.parsed.line_around(it.end).end };
        let rest = function.declaration.map_or("", |it| self.parsed.source(behind_name(it)));
        for (_, field) in MARKS.iter().filter(|(word, _)| rest.contains(word)) {
            self.line(format!("{name}->{field} = true;"));
        }
        let count = function.params.len();
        if count > 0 {
            self.line(format!("{name}->num_params = {count};"));
            self.line(format!(
                "{name}->params = rzalloc_array(b->shader, nir_parameter, {count});"
            ));
        }
        let printed: Vec<_> = rest.split(')').next().unwrap_or_default().split(", ").collect();
        for at in 0..count {
            let size = self.parameter_size(function, at);
            let (components, bits) =
                size.ok_or(format!("nothing tells the size of parameter {at}"))?;
            self.line(format!("{name}->params[{at}].num_components = {components};"));
            self.line(format!("{name}->params[{at}].bit_size = {bits};"));
            let is_listed = printed.len() == count && function.params[at].0 > 0;
            match printed
                .get(at)
                .filter(|_| is_listed)
                .and_then(|it| it.trim_ascii().split_once(' '))
            {
                Some((_, "return")) => self.line(format!("{name}->params[{at}].is_return = true;")),
                Some((_, word)) => {
                    self.line(format!("{name}->params[{at}].name = {};", c::string(word)))
                }
                None => {}
            }
        }
        Ok(())
    }

    /// Where only their number is printed, a call or a load tells.
    fn parameter_size(&self, function: &Function, at: usize) -> Option<(u8, u8)> {
        let shader = self.shader;
        let witness = |instr: InstrId| match shader[instr].kind {
            InstrKind::Call(name) if Some(name) == function.name => {
                shader.srcs(instr).get(at)?.value()
            }
            InstrKind::Intrinsic(Intrinsic::load_param, _)
                if function.instrs.range().contains(&instr.index())
                    && Indices::of(shader, instr).number(IndexKind::param_idx)
                        == Some(at as i64) =>
            {
                shader.dest_value(instr)
            }
            _ => None,
        };
        Some(function.params[at]).filter(|size| size.0 > 0).or_else(|| {
            let value = &shader[(0..shader.instrs.len() as u32).map(InstrId).find_map(witness)?];
            Some((value.components, value.bits))
        })
    }

    /// The function that the line below `impl` names.
    fn preamble(&self, function: &Function) -> Option<usize> {
        let lines = self.parsed.source(function.span).lines().take(3);
        let name =
            lines.skip(1).find_map(|line| Some(line.split_once("preamble ")?.1.trim_ascii()))?;
        self.shader.functions.iter().position(|it| self.parsed.function_name(it) == name)
    }

    pub(super) fn call(&mut self, instr: InstrId, callee: Symbol) -> Attempt<()> {
        let shader = self.shader;
        let mut named =
            (0..shader.functions.len()).filter(|&it| shader.functions[it].name == Some(callee));
        let (Some(id), None) = (named.next(), named.next()) else {
            return Err(format!("`{}` is not the name of exactly one function", &shader[callee]));
        };
        let (name, mut operands) = (self.function_name(id), self.operands(instr)?);
        let pointer =
            (operands.len() > shader.functions[id].params.len()).then(|| operands.pop()).flatten();
        self.line(match (pointer, join(operands, ", ").as_str()) {
            (None, "") => format!("nir_build_call(b, {name}, 0, NULL);"),
            (None, list) => format!("nir_call(b, {name}, {list});"),
            (Some(pointer), "") => {
                format!("nir_build_indirect_call(b, {name}, {pointer}, 0, NULL);")
            }
            (Some(pointer), list) => format!("nir_call_indirect(b, {name}, {pointer}, {list});"),
        });
        Ok(())
    }
}
