//! Texture instructions.

use backend::TextureShape;
use ir_syntax::ir::{InstrId, Role, Tex};
use ir_syntax::ops::{SamplerDim, TexOp, TexSource, TexWidth};

use super::helpers::Helper;
use super::{Attempt, Writer, c, ensure_current, types};
use crate::markdown::join;

/// The marks behind the operands that the code carries over, besides the dimension.
const MARKS: [&str; 7] = [
    "array",
    "no array",
    "sparse",
    "implicit lod",
    "texture non-uniform",
    "sampler non-uniform",
    "skip_helpers",
];

/// The parser passes over what it does not know, which the code must not lose in silence.
fn unsupported_part(line: &str) -> Option<&str> {
    line.split(',').skip(1).map(str::trim_ascii).find(|part| {
        // A part of a constant such as `(0.0, nan, 1.0)` is a word too.
        let is_mark = part.starts_with(char::is_alphabetic)
            && !part.contains(['(', ')'])
            && part.parse::<f64>().is_err();
        let is_known = MARKS.contains(part)
            || part.starts_with("backend_flags=")
            || SamplerDim::from_name(part).is_some();
        is_mark && !is_known || part.ends_with("(sampler_2)")
    })
}

impl Writer<'_> {
    pub(super) fn texture(&mut self, instr: InstrId, tex: &Tex) -> Attempt<()> {
        let (shader, line) = (self.shader, self.parsed.source(self.shader[instr].span));
        let value = shader.dest_value(instr).ok_or("it has no result")?;
        ensure_current(tex.op, tex.op.versions())?;
        if let Some(part) = unsupported_part(line) {
            return Err(format!("`{part}` is not supported"));
        }
        let (mut roles, mut sources) = (Vec::new(), Vec::new());
        for src in shader.srcs(instr) {
            let Role::Tex(role) = src.role else {
                return Err("the role of a source is not known".into());
            };
            ensure_current(role, role.versions())?;
            roles.push(role);
            sources.push(format!("{{nir_tex_src_{role}, {}}}", self.operand(src)?));
        }
        let shape = self.shape(instr, tex).ok_or("nothing tells the shape of the texture")?;
        if let Some(assumption) = shape.assumption {
            self.assume(shader[instr].span, assumption);
        }
        // Only a shadow lookup of the new style gives one component.
        let components = shader[value].components - u8::from(tex.sparse);
        let is_new_style = matches!(tex.op.result().width, TexWidth::Texels(_)) && components == 1;
        let is_shadow = roles.contains(&TexSource::comparator) || is_new_style;
        let flags = [
            (shape.is_array, "is_array"),
            (is_shadow, "is_shadow"),
            (is_new_style || is_shadow && tex.op == TexOp::tg4, "is_new_style_shadow"),
            (tex.sparse, "is_sparse"),
            (tex.implicit_lod, "is_gather_implicit_lod"),
            (tex.texture_non_uniform, "texture_non_uniform"),
            (tex.sampler_non_uniform, "sampler_non_uniform"),
            (line.contains(", skip_helpers"), "skip_helpers"),
        ];
        let has_coordinate = roles.contains(&TexSource::coord);
        let packed = (roles.contains(&TexSource::backend1) && !has_coordinate)
            .then(|| u32::from(shape.dim.coordinate_components()) + u32::from(shape.is_array));
        let numbers = [
            ("coord_components", packed),
            ("texture_index", tex.texture_index),
            ("sampler_index", tex.sampler_index),
            ("component", tex.gather_component.map(u32::from)),
            ("backend_flags", Some(tex.backend_flags)),
        ];
        let mut settings =
            Vec::from_iter(flags.iter().filter(|it| it.0).map(|it| format!("{} = true", it.1)));
        let numbers =
            numbers.iter().filter_map(|&(field, it)| Some((field, it.filter(|&it| it != 0)?)));
        settings.extend(numbers.map(|(field, it)| format!("{field} = {}", c::number(it.into()))));
        let offsets = tex.gather_offsets.iter().flatten().flatten().enumerate();
        settings
            .extend(offsets.map(|(at, it)| format!("tg4_offsets[{}][{}] = {it}", at / 2, at % 2)));

        let ty = tex.dest_type.map_or("invalid".to_owned(), |(ty, _)| ty.to_string());
        let (helper, dim) = (self.helper(Helper::Texture), types::sampler_dim(shape.dim)?);
        let call = format!(
            "{helper}(nir_texop_{}, {dim}, nir_type_{ty}, {}, {{{}}})",
            tex.op,
            self.size(instr)?,
            join(sources, ", ")
        );
        if settings.is_empty() && !self.is_read(value) {
            self.define(instr, &call);
            return Ok(());
        }
        let name = format!("tex{}", shader[value].number);
        self.line(format!("nir_tex_instr *{name} = {call};"));
        settings.iter().for_each(|it| self.line(format!("{name}->{it};")));
        if self.is_read(value) {
            self.define(instr, &format!("&{name}->def"));
        }
        Ok(())
    }

    /// Outside the entry point and what it calls, only a printed dimension tells.
    fn shape(&self, instr: InstrId, tex: &Tex) -> Option<TextureShape> {
        self.textures.get(&instr).cloned().or_else(|| {
            let dim = tex.dim?;
            let coordinate =
                self.shader.srcs(instr).iter().find(|it| it.role == Role::Tex(TexSource::coord));
            let width = coordinate.and_then(|it| Some(self.shader[it.value()?].components));
            Some(TextureShape {
                dim,
                is_array: width > Some(dim.coordinate_components()),
                assumption: None,
            })
        })
    }
}
