//! `decl_var` lines.

use ir_syntax::decode::{InterpMode, is_image_format};
use ir_syntax::ir::{
    Deref, DerefKind, FunctionId, Instr, InstrKind, Shape, Span, Stage, Symbol, TypeId, Variable,
};
use ir_syntax::ops::{BaseType, Intrinsic};
use rustc_hash::FxHashSet;

use super::helpers::Helper;
use super::{Attempt, Writer, c, indices};
use crate::markdown::join;

/// Printed under the name that they have in `nir_variable::data`.
const FLAGS: [&str; 11] = [
    "bindless",
    "centroid",
    "sample",
    "patch",
    "invariant",
    "per_view",
    "per_primitive",
    "per_vertex",
    "ray_query",
    "fb_fetch_output",
    "compact",
];

impl Writer<'_> {
    /// No two variables of a dump have the same name.
    pub(super) fn variable_name(&mut self, name: Symbol) -> String {
        let next = self.variable_numbers.len();
        let number = *self.variable_numbers.entry(name).or_insert(next);
        format!("var{number}_{}", c::identifier(&self.shader[name]))
    }

    /// Those of a function, or with `None` the shader's.
    pub(super) fn variables(&mut self, function: Option<FunctionId>) {
        let shader = self.shader;
        let instrs = function.map_or(&shader.instrs[..], |id| &shader[shader[id].instrs]);
        let (mut used, mut undeclared) = (FxHashSet::default(), Vec::new());
        for instr in instrs {
            if let InstrKind::Deref(deref) = instr.kind
                && let DerefKind::Var { name, variable, .. } = deref.kind
                && used.insert(name)
                && variable.is_none()
            {
                undeclared.push((instr.span, name, deref));
            }
        }
        for variable in shader.variables.iter().filter(|it| it.function == function) {
            self.attempt(variable.span, |writer| {
                writer.variable(variable, used.contains(&variable.name))
            });
        }
        for (span, name, deref) in undeclared {
            self.attempt(span, |writer| writer.undeclared(span, name, deref, function.is_some()));
        }
        self.paragraph();
    }

    /// Mesa's printer leaves out an input or an output that has no location, or shares one.
    fn undeclared(
        &mut self,
        span: Span,
        name: Symbol,
        deref: Deref,
        in_function: bool,
    ) -> Attempt<()> {
        let ((mode, _), (ty, _)) =
            deref.modes.zip(deref.ty).ok_or("the line has no mode and type")?;
        if (&self.shader[mode] == "function_temp") == in_function {
            let (creation, variable) = (self.creation(name, mode, ty)?, self.variable_name(name));
            let name = &self.shader[name];
            self.assume(
                span,
                format!("`{name}` has no location or qualifier, as the dump does not declare it"),
            );
            self.line(format!("nir_variable *{variable} = {creation};"));
            self.line(format!("{variable}->data.location = -1;"));
        }
        Ok(())
    }

    fn creation(&self, name: Symbol, mode: Symbol, ty: TypeId) -> Attempt<String> {
        let (ty, name) = (self.glsl_type(ty)?, c::string(&self.shader[name]));
        Ok(match self.directed(&self.shader[mode]) {
            "function_temp" => format!("nir_local_variable_create(b->impl, {ty}, {name})"),
            mode => {
                format!("nir_variable_create(b->shader, {}, {ty}, {name})", indices::modes(mode)?)
            }
        })
    }

    /// Older dumps do not say which way call data goes. A ray generation shader gets none, and a
    /// shader that calls no other gives none.
    fn directed<'m>(&self, mode: &'m str) -> &'m str {
        let calls = |instr: &Instr| {
            matches!(
                instr.kind,
                InstrKind::Intrinsic(Intrinsic::trace_ray | Intrinsic::execute_callable, _)
            )
        };
        match mode {
            "shader_call_data" if self.shader.header.stage == Some(Stage::RayGen) => {
                "shader_call_data_out"
            }
            "shader_call_data" if !self.shader.instrs.iter().any(calls) => "shader_call_data_in",
            _ => mode,
        }
    }

    fn variable(&mut self, variable: &Variable, is_used: bool) -> Attempt<()> {
        let (shader, creation) =
            (self.shader, self.creation(variable.name, variable.mode, variable.ty)?);
        let (name, data) = (self.variable_name(variable.name), self.data(variable)?);
        let is_block = matches!(&shader[variable.mode], "ubo" | "ssbo");
        let has_initializer = self
            .parsed
            .source(Span { start: variable.name_span.end, ..variable.span })
            .contains(" = ");
        match is_used || is_block || has_initializer || !data.is_empty() {
            true => self.line(format!("nir_variable *{name} = {creation};")),
            false => self.line(format!("{creation};")),
        }
        data.iter()
            .for_each(|(field, value)| self.line(format!("{name}->data.{field} = {value};")));
        if is_block {
            self.line(format!("{name}->interface_type = glsl_without_array({name}->type);"));
        }
        if has_initializer { self.initializer(&name, variable) } else { Ok(()) }
    }

    /// The fields that are not as `nir_variable_create` leaves them.
    fn data(&self, variable: &Variable) -> Attempt<Vec<(String, String)>> {
        let shader = self.shader;
        let (mut data, mut access) = (Vec::new(), Vec::new());
        let mut set = |field: &str, value: String| data.push((field.to_owned(), value));
        if let Some(location) = variable.location.map(|it| &shader[it]).filter(|&it| it != "0") {
            set(
                "location",
                if location == "~0" { "-1".to_owned() } else { indices::location(location)? },
            );
        }
        let component = Some(variable.first_component.into());
        for (field, number) in [
            ("location_frac", component),
            ("driver_location", variable.driver_location),
            ("binding", variable.binding),
        ] {
            number
                .filter(|&it| it != 0)
                .into_iter()
                .for_each(|it| set(field, c::number(it.into())));
        }
        let starts_smooth = match (&shader[variable.mode], shader.header.stage) {
            ("shader_in", stage) => !matches!(stage, Some(Stage::Vertex | Stage::Kernel)),
            ("shader_out", stage) => stage != Some(Stage::Fragment),
            _ => false,
        };
        let interpolation = if starts_smooth { InterpMode::Smooth } else { InterpMode::None };
        for word in variable.qualifiers.iter().map(|&it| &shader[it]) {
            match word {
                "none" => {}
                _ if word == interpolation.name() => {}
                _ if word.starts_with("INTERP_MODE_") => {
                    set("interpolation", c::enumerator("", word)?)
                }
                _ if FLAGS.contains(&word) => set(word, "true".to_owned()),
                "highp" | "mediump" | "lowp" => {
                    set(
                        "precision",
                        format!("GLSL_PRECISION_{}", word[..word.len() - 1].to_ascii_uppercase()),
                    );
                }
                _ if is_image_format(word) => set("image.format", indices::format(word)?),
                _ => access.push(word),
            }
        }
        if !access.is_empty() {
            set("access", indices::access(&access.join("|"))?);
        }
        Ok(data)
    }

    fn initializer(&mut self, name: &str, variable: &Variable) -> Attempt<()> {
        let scalars =
            variable.initializer.as_deref().ok_or("this kind of initializer is not supported")?;
        if !scalars.is_empty() && self.scalar_count(variable.ty) != Some(scalars.len() as u64) {
            return Err(
                "the dump does not tell which part of the variable each number is for".into()
            );
        }
        let shape = self.shader[self.innermost(variable.ty)].shape;
        if matches!(shape, Shape::Numeric { scalar, .. } if scalar.base == BaseType::Float)
            && !scalars.is_empty()
        {
            self.assume(
                variable.span,
                "these floats have no more than the six decimals that Mesa prints".into(),
            );
        }
        let helper = self.helper(Helper::Initializer);
        self.line(format!(
            "{helper}({name}, {{{}}});",
            join(scalars.iter().map(|&it| c::number(it)), ", ")
        ));
        Ok(())
    }

    fn scalar_count(&self, ty: TypeId) -> Option<u64> {
        match self.shader[ty].shape {
            Shape::Numeric { rows, columns, .. } => Some(u64::from(rows) * u64::from(columns)),
            Shape::Array { element, length } => {
                self.scalar_count(element)?.checked_mul(length.into())
            }
            _ => None,
        }
    }
}
