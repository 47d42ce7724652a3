//! GLSL types, from their names. A dump lists no struct's members, so a struct has those that some
//! deref reads.

use ir_syntax::ir::{DerefKind, InstrId, InstrKind, Shape, Span, Symbol, TypeId};
use ir_syntax::ops::{AluType, BaseType, SamplerDim};

use super::{Attempt, Writer, c};
use crate::markdown::join;

/// Built-in types that we have no shape for, and that must not pass for structs.
const UNSUPPORTED: [&str; 7] =
    ["coopmat<", "bfloat16_t", "bf16vec", "e4m3fn", "e5m2", "textureSubpassInput", "error"];
/// Of structs in structs.
const MAX_NESTING: usize = 64;

pub(super) fn sampler_dim(dim: SamplerDim) -> Attempt<String> {
    let name = match dim {
        SamplerDim::Ms => "MS",
        SamplerDim::SubpassMs => "SUBPASS_MS",
        other => other.name(),
    };
    c::enumerator("GLSL_SAMPLER_DIM_", &name.to_ascii_uppercase())
}

fn base_type(scalar: AluType) -> String {
    let name = scalar.base.name().to_ascii_uppercase();
    match (scalar.base, scalar.bits) {
        (BaseType::Float, 64) => "GLSL_TYPE_DOUBLE".to_owned(),
        (_, 1 | 32) => format!("GLSL_TYPE_{name}"),
        (_, bits) => format!("GLSL_TYPE_{name}{bits}"),
    }
}

fn numeric(name: &str, scalar: AluType, rows: u8, columns: u8) -> String {
    let base = base_type(scalar);
    let layout = name
        .trim_end_matches("RM")
        .strip_suffix('B')
        .and_then(|it| it.rsplit_once('x')?.1.split_once('a'));
    let layout = layout.and_then(|(stride, alignment)| {
        stride.parse::<u32>().ok().zip(alignment.parse::<u32>().ok())
    });
    match layout {
        Some((stride, alignment)) => {
            let is_row_major = name.ends_with("RM");
            format!(
                "glsl_simple_explicit_type({base}, {rows}, {columns}, {stride}, {is_row_major}, {alignment})"
            )
        }
        None if columns > 1 => format!("glsl_matrix_type({base}, {rows}, {columns})"),
        None if rows > 1 => format!("glsl_vector_type({base}, {rows})"),
        None => format!("glsl_{}_type()", c::identifier(name)),
    }
}

fn resource(name: &str, dim: Option<SamplerDim>, arrayed: bool, shadow: bool) -> Attempt<String> {
    let Some(dim) = dim.map(sampler_dim).transpose()? else {
        return Ok(format!("glsl_bare_{}sampler_type()", if shadow { "shadow_" } else { "" }));
    };
    let prefixes =
        [("i64", "INT64"), ("u64", "UINT64"), ("i", "INT"), ("u", "UINT"), ("v", "VOID")];
    let prefixed =
        prefixes.into_iter().find_map(|(prefix, base)| Some((name.strip_prefix(prefix)?, base)));
    let (class, base) = prefixed.filter(|_| !name.starts_with("image")).unwrap_or((name, "FLOAT"));
    Ok(match () {
        _ if class.starts_with("sampler") => {
            format!("glsl_sampler_type({dim}, {shadow}, {arrayed}, GLSL_TYPE_{base})")
        }
        _ if class.starts_with("texture") => {
            format!("glsl_texture_type({dim}, {arrayed}, GLSL_TYPE_{base})")
        }
        _ => format!("glsl_image_type({dim}, {arrayed}, GLSL_TYPE_{base})"),
    })
}

impl Writer<'_> {
    pub(super) fn glsl_type(&self, id: TypeId) -> Attempt<String> {
        let name = &self.shader[self.shader[id].name];
        match self.shader[id].shape {
            Shape::Numeric { scalar, rows, columns } => Ok(numeric(name, scalar, rows, columns)),
            Shape::Array { element, length } => {
                Ok(format!("glsl_array_type({}, {length}, 0)", self.glsl_type(element)?))
            }
            Shape::Resource { dim, arrayed, shadow } => resource(name, dim, arrayed, shadow),
            _ if matches!(name, "atomic_uint" | "void") => Ok(format!("glsl_{name}_type()")),
            _ if self.structs.contains(&id) => Ok(format!("type{}_{}", id.0, c::identifier(name))),
            _ => Err(format!("the type `{name}` cannot be rebuilt from its name")),
        }
    }

    pub(super) fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Shape::Array { element, .. } = self.shader[ty].shape {
            ty = element;
        }
        ty
    }

    /// The struct that a `deref_struct` reads, with the member's name and type.
    pub(super) fn member(&self, instr: InstrId) -> Option<(TypeId, (Symbol, TypeId))> {
        let shader = self.shader;
        let deref = |instr: InstrId| {
            if let InstrKind::Deref(it) = shader[instr].kind { Some(it) } else { None }
        };
        let own = deref(instr)?;
        let DerefKind::Struct { field } = own.kind else { return None };
        let parent = deref(shader[shader.srcs(instr).first()?.value()?].def?)?;
        Some((parent.ty?.0, (field, own.ty?.0)))
    }

    /// Declares each struct that a variable or a deref has.
    pub(super) fn struct_types(&mut self) {
        let shader = self.shader;
        for instr in (0..shader.instrs.len() as u32).map(InstrId) {
            if let Some((ty, member)) = self.member(instr) {
                let members = self.members.entry(ty).or_default();
                if !members.contains(&member) {
                    members.push(member);
                }
            }
        }
        let derefs = shader
            .instrs
            .iter()
            .filter_map(|it| if let InstrKind::Deref(it) = it.kind { it.ty } else { None });
        for (ty, span) in shader.variables.iter().map(|it| (it.ty, it.span)).chain(derefs) {
            self.attempt(span, |writer| writer.declare_struct(ty, span, 0));
        }
        self.paragraph();
    }

    fn declare_struct(&mut self, ty: TypeId, span: Span, depth: usize) -> Attempt<()> {
        let (ty, shader) = (self.innermost(ty), self.shader);
        let name = &shader[shader[ty].name];
        if self.glsl_type(ty).is_ok() || UNSUPPORTED.iter().any(|start| name.starts_with(start)) {
            return Ok(());
        }
        if depth > MAX_NESTING {
            return Err(format!("`{name}` seems to hold itself; two structs may have this name"));
        }
        let mut fields = Vec::new();
        for (member, ty) in self.members.get(&ty).cloned().unwrap_or_default() {
            self.declare_struct(ty, span, depth + 1)?;
            fields.push(format!("{{{}, {}}}", self.glsl_type(ty)?, c::string(&shader[member])));
        }
        let members = match fields.is_empty() {
            true => "one `uint`, as the shader reads none of its members",
            false => "only the members that the shader uses, in that order and without offsets",
        };
        self.assume(span, format!("`{name}` has {members}"));
        if fields.is_empty() {
            fields.push("{glsl_uint_type(), \"unknown\"}".to_owned());
        }
        self.structs.insert(ty);
        let variable = self.glsl_type(ty)?;
        self.line(format!(
            "const glsl_struct_field fields{}[] = {{{}}};",
            ty.0,
            join(&fields, ", ")
        ));
        // A struct that nothing is declared with is still named by a deref.
        self.line(format!(
            "UNUSED const glsl_type *{variable} = glsl_struct_type(fields{}, {}, {}, false);",
            ty.0,
            fields.len(),
            c::string(name)
        ));
        Ok(())
    }
}
