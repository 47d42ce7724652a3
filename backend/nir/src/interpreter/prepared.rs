//! What is worked out once for a shader, however often it runs.

use std::cell::OnceCell;

use ir_syntax::decode::Indices;
use ir_syntax::ir::{
    DerefKind, InstrId, InstrKind, Shader, Stage, Symbol, TypeId, ValueId, VariableId,
};
use rustc_hash::FxHashMap;
use world::{Constants, Kind, Varying, float};

use super::interface::{Direction, Interface};
use super::usage::Usage;
use crate::{Callees, FloatControls};

pub struct Prepared<'a> {
    pub shader: &'a Shader,
    pub stage: Stage,
    pub(super) float_controls: FloatControls,
    pub(super) callees: Callees,
    pub(super) interface: Interface,
    /// A dump does not list the members of a struct, so these are the ones that it names.
    members: FxHashMap<TypeId, Vec<(Symbol, Option<TypeId>)>>,
    usage: Usage,
    indices: Vec<OnceCell<Box<Indices>>>,
}

impl<'a> Prepared<'a> {
    pub fn new(shader: &'a Shader) -> Self {
        let stage = crate::stage(shader);
        Prepared {
            shader,
            stage,
            float_controls: FloatControls::of(shader),
            callees: Callees::new(shader),
            interface: Interface::new(shader, stage),
            members: members(shader),
            usage: Usage::new(shader),
            indices: vec![OnceCell::new(); shader.instrs.len()],
        }
    }

    /// Has two forms of a shader know a variable by its name, if both use it and the linker has
    /// given it another slot.
    pub fn share_variables(forms: &mut [Prepared; 2]) {
        let [first, second] =
            forms.each_ref().map(|form| form.interface.used_variables(form.shader));
        for (key, (id, slot)) in &first {
            if let Some((other, _)) = second.get(key).filter(|it| it.1 != *slot) {
                forms[0].interface.forget_slot(*id);
                forms[1].interface.forget_slot(*other);
            }
        }
    }

    /// Knows inputs and outputs by their slots, also where a driver has given one several bases.
    pub(crate) fn without_bases(mut self) -> Self {
        self.interface.forget_bases();
        self
    }

    /// What a component of a value is, by how it is made and used. A float if nothing tells.
    pub fn kind(&self, value: ValueId, component: usize) -> Kind {
        self.usage.kind(value, component).unwrap_or(Kind::Float)
    }

    pub fn result_kind(&self, instr: InstrId, component: usize) -> Kind {
        self.usage.result_kind(self.shader, instr, component).unwrap_or(Kind::Float)
    }

    /// Whether some effect may depend on the instruction.
    pub fn is_live(&self, instr: InstrId) -> bool {
        self.usage.is_live(instr)
    }

    /// The finite floats and the integers that the shader computes with.
    pub fn constants(&self) -> Constants {
        let (shader, mut found) = (self.shader, Constants::default());
        let mut add = |kind, bits, size| match kind {
            Some(Kind::Float) if size >= 16 => found.floats.push(float::decode(bits, size)),
            Some(Kind::Integer) => found.integers.push(bits),
            _ => {}
        };
        for value in (0..shader.values.len() as u32).map(ValueId) {
            for (index, &bits) in shader.constant(value).unwrap_or_default().iter().enumerate() {
                add(self.usage.kind(value, index), bits, shader[value].bits);
            }
        }
        for variable in &shader.variables {
            let Some((scalar, _)) = super::paths::scalars(shader, Some(variable.ty)) else {
                continue;
            };
            for &bits in variable.initializer.iter().flatten() {
                add(Some(super::kind(scalar.base)), bits, scalar.bits);
            }
        }
        found.floats.retain(|value| value.is_finite());
        found.floats.sort_by(f64::total_cmp);
        found.floats.dedup();
        found.integers.sort_unstable();
        found.integers.dedup();
        found
    }

    /// The variable that has an input or an output, and how many components of it come before,
    /// counting four for each slot.
    pub fn variable_at(
        &self,
        direction: Direction,
        varying: &Varying,
    ) -> Option<(VariableId, u32)> {
        self.interface.variable_at(self.shader, direction, varying)
    }

    pub fn indices(&self, instr: InstrId) -> &Indices {
        self.indices[instr.index()].get_or_init(|| Box::new(Indices::of(self.shader, instr)))
    }

    pub(super) fn members(&self, ty: Option<TypeId>) -> &[(Symbol, Option<TypeId>)] {
        ty.and_then(|ty| self.members.get(&ty)).map_or(&[], Vec::as_slice)
    }
}

fn members(shader: &Shader) -> FxHashMap<TypeId, Vec<(Symbol, Option<TypeId>)>> {
    let mut members = FxHashMap::<_, Vec<_>>::default();
    for instr in &shader.instrs {
        if let InstrKind::Deref(deref) = &instr.kind
            && let DerefKind::Struct { field } = deref.kind
            && let Some(parent) =
                shader[instr.srcs].first().and_then(|src| shader[src.value()?].def)
            && let InstrKind::Deref(parent) = &shader[parent].kind
            && let Some((ty, _)) = parent.ty
        {
            let (known, member) =
                (members.entry(ty).or_default(), (field, deref.ty.map(|it| it.0)));
            if !known.contains(&member) {
                known.push(member);
            }
        }
    }
    members
}
