//! Deref instructions.

use ir_syntax::ir::{CfNode, Deref, DerefKind, InstrId, Operand, Shader, Shape, ValueId};
use rustc_hash::FxHashMap;

use super::{Attempt, Writer, indices};

/// Memory in these modes has strides, which the name of an array's type does not show.
const LAID_OUT: [&str; 4] = ["ubo", "ssbo", "global", "push_const"];

/// Mesa prints a constant index as a number. This finds the nearest constant that it can be.
pub(super) fn literal_constants(shader: &Shader) -> FxHashMap<InstrId, ValueId> {
    let mut found = FxHashMap::default();
    for function in &shader.functions {
        search(shader, &function.body, &mut FxHashMap::default(), &mut found);
    }
    found
}

/// `visible` has the scalar constants that dominate the place, by their bits and their number.
fn search(
    shader: &Shader,
    list: &[CfNode],
    visible: &mut FxHashMap<(u8, u64), Vec<ValueId>>,
    found: &mut FxHashMap<InstrId, ValueId>,
) {
    let mut added = Vec::new();
    for node in list {
        let block = match node {
            CfNode::Block(block) => &shader[*block],
            CfNode::If(it) => {
                [&it.then_body, &it.else_body]
                    .into_iter()
                    .for_each(|it| search(shader, it, visible, found));
                continue;
            }
            CfNode::Loop(it) => {
                [&it.body, &it.continue_body]
                    .into_iter()
                    .for_each(|it| search(shader, it, visible, found));
                continue;
            }
        };
        for (instr, value) in block.instr_ids().filter_map(|it| Some((it, shader.dest_value(it)?)))
        {
            let bits = shader[value].bits;
            if let Some(&[number]) = shader.constant(value) {
                visible.entry((bits, number)).or_default().push(value);
                added.push((bits, number));
            } else if let Some(Operand::Literal(number)) =
                shader.srcs(instr).get(1).map(|it| it.operand)
            {
                let constants = visible.get(&(bits, number as u64 & world::mask(bits)));
                found.extend(constants.and_then(|it| it.last()).map(|&it| (instr, it)));
            }
        }
    }
    for key in added {
        visible.entry(key).or_default().pop();
    }
}

impl Writer<'_> {
    pub(super) fn deref(&mut self, instr: InstrId, deref: &Deref) -> Attempt<()> {
        let (shader, srcs) = (self.shader, self.shader.srcs(instr));
        let value = shader.dest_value(instr).ok_or("it has no result")?;
        let modes =
            deref.modes.map(|(modes, _)| &shader[modes]).ok_or("the line has no mode and type");
        let parent = {
            let parent = srcs.first().and_then(|src| src.value()).filter(|&it| self.is_deref(it));
            parent
                .map(|it| self.value_name(it))
                .ok_or("its parent is not a deref that is defined here")
        };
        let mut settings = Vec::new();
        let call = match deref.kind {
            DerefKind::Var { name, .. } => {
                let variable = self.variable_name(name);
                let sizes = [
                    ("num_components", shader[value].components, 1),
                    ("bit_size", shader[value].bits, 32),
                ];
                settings.extend(
                    sizes
                        .iter()
                        .filter(|it| it.1 != it.2)
                        .map(|it| format!("def.{} = {}", it.0, it.1)),
                );
                format!("nir_build_deref_var(b, {variable})")
            }
            DerefKind::Array | DerefKind::PtrAsArray => {
                let kind = if deref.kind == DerefKind::Array { "array" } else { "ptr_as_array" };
                settings.extend(
                    self.line_of(instr)
                        .contains("(in bounds)")
                        .then(|| "arr.in_bounds = true".to_owned()),
                );
                format!(
                    "nir_build_deref_{kind}(b, {}, {})",
                    parent?,
                    self.array_index(instr, shader[value].bits)?
                )
            }
            DerefKind::ArrayWildcard => format!("nir_build_deref_array_wildcard(b, {})", parent?),
            DerefKind::Struct { .. } => {
                let position = self
                    .member(instr)
                    .and_then(|(ty, it)| self.members[&ty].iter().position(|&member| member == it));
                format!(
                    "nir_build_deref_struct(b, {}, {})",
                    parent?,
                    position.ok_or("the line has no type")?
                )
            }
            DerefKind::Cast { stride, align_mul, align_offset } => {
                let (ty, _) = deref.ty.ok_or("the line has no type")?;
                let (pointer, modes, ty) =
                    (self.operands(instr)?.concat(), indices::modes(modes?)?, self.glsl_type(ty)?);
                format!(
                    "nir_build_deref_cast_with_alignment(b, {pointer}, {modes}, {ty}, {stride}, {align_mul}, {align_offset})"
                )
            }
            _ => return Err("this kind of deref is not known".into()),
        };
        if let Some((ty, span)) = deref.ty
            && matches!(shader[ty].shape, Shape::Array { .. })
            && modes.is_ok_and(|it| LAID_OUT.contains(&it))
            && self.strideless.insert(ty)
        {
            self.assume(
                span,
                format!(
                    "`{}` has a stride of 0, as the dump prints none",
                    &shader[shader[ty].name]
                ),
            );
        }
        if settings.is_empty() {
            self.define(instr, &call);
            return Ok(());
        }
        let name = self.value_name(value);
        self.line(format!("nir_deref_instr *{name} = {call};"));
        settings.iter().for_each(|it| self.line(format!("{name}->{it};")));
        Ok(())
    }

    fn array_index(&self, instr: InstrId, bits: u8) -> Attempt<String> {
        let index = self.shader.srcs(instr).get(1).ok_or("it has no index")?;
        match (index.operand, self.literals.get(&instr)) {
            (_, Some(&constant)) => Ok(self.value_name(constant)),
            (Operand::Literal(number), None) => Ok(format!("nir_imm_intN_t(b, {number}, {bits})")),
            _ => self.operand(index),
        }
    }
}
