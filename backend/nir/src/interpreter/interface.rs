//! Which input or output a variable or an intrinsic means, so that both give the same answer.

use ir_syntax::decode::slots;
use ir_syntax::decode::{IoFlag, IoSemantics};
use ir_syntax::ir::{
    Deref, DerefKind, InstrId, InstrKind, Shader, Shape, Stage, Symbol, TypeId, Variable,
    VariableId,
};
use ir_syntax::ops::{IndexKind, Intrinsic, Memory};
use rustc_hash::{FxHashMap, FxHashSet};
use world::{Location, Part, Varying};

use super::paths::{Home, PathId, Paths, Step, scalars, type_shape};
use super::system_values::intrinsic_for;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    Input,
    Output,
}

/// A variable if it is declared, and its first slot and component if it has some.
type Placement = (Option<VariableId>, Option<(u32, u8)>);

pub(super) struct Interface {
    stage: Stage,
    /// The first slot of each variable that has some to itself.
    slots: FxHashMap<VariableId, u32>,
    system_values: FxHashMap<Symbol, Intrinsic>,
    /// Those in which a driver has given one slot several bases, so that only the base tells.
    by_base: FxHashSet<Direction>,
}

fn has_qualifier(shader: &Shader, variable: &Variable, word: &str) -> bool {
    variable.qualifiers.iter().any(|&it| &shader[it] == word)
}

fn slot_count(shader: &Shader, ty: Option<TypeId>) -> Option<u32> {
    match type_shape(shader, ty) {
        Shape::Array { element, length } => slot_count(shader, Some(element))?.checked_mul(length),
        Shape::Numeric { scalar, rows, columns } => {
            Some(u32::from(columns.max(1)) * if scalar.bits == 64 && rows > 2 { 2 } else { 1 })
        }
        _ => None,
    }
}

impl Interface {
    pub(super) fn new(shader: &Shader, stage: Stage) -> Self {
        let (slots, system_values, by_base) = Default::default();
        let mut interface = Interface { stage, slots, system_values, by_base };
        let mut owners = FxHashMap::default();
        let mut contested = Vec::new();
        for (variable, id) in shader.variables.iter().zip((0..).map(VariableId)) {
            let direction = match Home::of(&shader[variable.mode]) {
                Home::Input => Direction::Input,
                Home::Output => Direction::Output,
                _ => continue,
            };
            let Some(slot) = variable.location.and_then(|it| slots::by_name(&shader[it])) else {
                continue;
            };
            interface.slots.insert(id, slot);
            if let Some(owner) = owners.insert((direction, slot, variable.first_component), id) {
                contested.extend([owner, id]);
            }
        }
        // Before linking, and for the two sources of blending, locations repeat.
        interface.slots.retain(|id, _| !contested.contains(id));
        for instr in &shader.instrs {
            if let InstrKind::Deref(Deref {
                kind: DerefKind::Var { name, variable, .. },
                modes: Some((modes, _)),
                ..
            }) = instr.kind
                && Home::of(&shader[modes]) == Home::System
            {
                let location = variable.and_then(|it| shader[it].location).map(|it| &shader[it]);
                interface
                    .system_values
                    .extend(intrinsic_for(&shader[name], location).map(|it| (name, it)));
            }
        }
        let mut bases = FxHashMap::default();
        for id in (0..shader.instrs.len() as u32).map(InstrId) {
            if let Some((direction, Some(slot), base)) = printed_location(shader, id) {
                let component = shader.intrinsic_index(id, IndexKind::component);
                let key = (direction, slot, component.and_then(|it| it.number), part(shader, id));
                if *bases.entry(key).or_insert(base) != base {
                    interface.by_base.insert(direction);
                }
            }
        }
        interface
    }

    pub(super) fn system_value(&self, variable: Symbol) -> Option<Intrinsic> {
        self.system_values.get(&variable).copied()
    }

    /// The variables that derefs name, by mode, name and type, with their first slot and component.
    pub(super) fn used_variables<'s>(
        &self,
        shader: &'s Shader,
    ) -> FxHashMap<[&'s str; 3], Placement> {
        let used = shader.instrs.iter().filter_map(|instr| match instr.kind {
            InstrKind::Deref(Deref {
                kind: DerefKind::Var { name, variable, .. },
                modes,
                ty,
                ..
            }) => {
                let slot = variable
                    .and_then(|id| Some((*self.slots.get(&id)?, shader[id].first_component)));
                Some((
                    [&shader[modes?.0], &shader[name], &shader[shader[ty?.0].name]],
                    (variable, slot),
                ))
            }
            _ => None,
        });
        used.collect()
    }

    pub(super) fn forget_bases(&mut self) {
        self.by_base.clear();
    }

    pub(super) fn forget_slot(&mut self, variable: Option<VariableId>) {
        self.slots.retain(|&id, _| Some(id) != variable);
    }

    /// Those of a patch, or of a mesh, belong to all of its invocations.
    fn owner(&self, direction: Direction, invocation: u32) -> Option<u32> {
        match (self.stage, direction) {
            (Stage::TessControl | Stage::Mesh, _) | (Stage::TessEval, Direction::Input) => None,
            _ => Some(invocation),
        }
    }

    /// Whether the variable's outermost array has an element for each vertex or primitive.
    fn is_arrayed(&self, shader: &Shader, variable: &Variable, direction: Direction) -> bool {
        let is_array = matches!(shader[variable.ty].shape, Shape::Array { .. });
        let has = |word| has_qualifier(shader, variable, word);
        is_array
            && !has("patch")
            && match (self.stage, direction) {
                (Stage::TessControl, _) | (Stage::Mesh, Direction::Output) => true,
                (Stage::TessEval | Stage::Geometry, Direction::Input) => true,
                _ => has("per_vertex") || has("INTERP_MODE_EXPLICIT"),
            }
    }

    /// Component `index` of the vector at path `id`.
    pub(super) fn in_variable(
        &self,
        shader: &Shader,
        paths: &Paths,
        id: PathId,
        index: usize,
        direction: Direction,
        invocation: u32,
    ) -> Varying {
        let (mut chain, mut vertex) = (paths.chain(id), None);
        let root = paths.all[id].root.map(|root| (root, &shader[root]));
        if root.is_some_and(|(_, variable)| self.is_arrayed(shader, variable, direction))
            && let Some(Step::Element(_, element)) = chain.get(1).map(|&at| paths.all[at].step)
        {
            chain.remove(1);
            vertex = Some(element);
        }
        let in_slots = root.and_then(|(root, variable)| {
            let is_compact = has_qualifier(shader, variable, "compact");
            let words = if scalars(shader, paths.all[id].ty)?.0.bits == 64 { 2 } else { 1 };
            let start = u32::from(variable.first_component) + words * index as u32;
            let component = chain[1..].iter().try_fold(start, |component, &at| {
                let Step::Element(_, element) = paths.all[at].step else { return None };
                let stride = if is_compact { 1 } else { 4 * slot_count(shader, paths.all[at].ty)? };
                component.checked_add(element.checked_mul(stride)?)
            })?;
            Some((Location::Slot(self.slots.get(&root)? + component / 4), component as u8 % 4))
        });
        let by_name = || (Location::Named(paths.spell(shader, &chain).into()), index as u8);
        let (location, component) = in_slots.unwrap_or_else(by_name);
        let invocation = self.owner(direction, invocation);
        Varying { invocation, vertex, location, part: Part::Whole, component }
    }

    /// The variable that has an input or an output, and how many components of it come before.
    pub(super) fn variable_at(
        &self,
        shader: &Shader,
        direction: Direction,
        varying: &Varying,
    ) -> Option<(VariableId, u32)> {
        let home = if direction == Direction::Input { Home::Input } else { Home::Output };
        let position = |variable: &Variable, id| match &varying.location {
            Location::Named(path) => {
                let rest = path.strip_prefix(&shader[variable.name])?;
                (rest.is_empty() || rest.starts_with(['[', '.']))
                    .then_some(varying.component.into())
            }
            Location::Slot(slot) => {
                let ty = match shader[variable.ty].shape {
                    Shape::Array { element, .. }
                        if self.is_arrayed(shader, variable, direction) =>
                    {
                        element
                    }
                    _ => variable.ty,
                };
                let ((scalar, count), slots) =
                    (scalars(shader, Some(ty))?, slot_count(shader, Some(ty))?);
                let words = count * if scalar.bits == 64 { 2 } else { 1 };
                let start = 4 * self.slots.get(&id)? + u32::from(variable.first_component);
                let at = (4 * slot + u32::from(varying.component)).checked_sub(start)?;
                let is_inside = match has_qualifier(shader, variable, "compact") {
                    true => at < words,
                    false => at / 4 < slots && at % 4 < words.div_ceil(slots),
                };
                is_inside.then_some(at)
            }
            Location::Base(_) => None,
        };
        let variables = shader.variables.iter().zip((0..).map(VariableId));
        let mut own = variables.filter(|(variable, _)| Home::of(&shader[variable.mode]) == home);
        own.find_map(|(variable, id)| Some((id, position(variable, id)?)))
    }

    /// The first component that an intrinsic would access with an offset of zero.
    pub(super) fn of_intrinsic(
        &self,
        shader: &Shader,
        id: InstrId,
        invocation: u32,
    ) -> Option<Varying> {
        let (direction, slot, base) = printed_location(shader, id)?;
        let slot = slot.filter(|_| !self.by_base.contains(&direction));
        let is_high = IoSemantics::of(shader, id).is_some_and(|io| io.has(IoFlag::HighDvec2));
        let component = shader.intrinsic_index(id, IndexKind::component).and_then(|it| it.number);
        Some(Varying {
            invocation: self.owner(direction, invocation),
            vertex: None,
            location: slot
                .map_or(Location::Base(base), |it| Location::Slot(it + u32::from(is_high))),
            part: part(shader, id),
            component: component.unwrap_or(0) as u8,
        })
    }
}

/// The slot and the base of an intrinsic that accesses an input or an output.
pub fn printed_location(shader: &Shader, id: InstrId) -> Option<(Direction, Option<u32>, u32)> {
    let InstrKind::Intrinsic(op, _) = shader[id].kind else { return None };
    let direction = match op.memory()? {
        Memory::Input => Direction::Input,
        Memory::Output => Direction::Output,
        _ => return None,
    };
    let base = shader.intrinsic_index(id, IndexKind::base).and_then(|it| it.number);
    Some((
        direction,
        IoSemantics::of(shader, id).and_then(|io| io.slot()),
        base.unwrap_or(0) as u32,
    ))
}

fn part(shader: &Shader, id: InstrId) -> Part {
    match IoSemantics::of(shader, id) {
        Some(io) if io.has(IoFlag::DualSource) => Part::SecondSource,
        Some(io) if io.has(IoFlag::High16Bits) => Part::High16Bits,
        _ => Part::Whole,
    }
}
