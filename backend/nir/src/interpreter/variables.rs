//! Variables and derefs. A dump does not list the members of a struct, so a variable is kept as the
//! paths into it that the shader has named, and the value of a deref is the number of a path.

use ir_syntax::ir::{
    Deref, DerefKind, InstrId, InstrKind, Shader, Shape as TypeShape, Symbol, TypeId, VariableId,
};
use ir_syntax::ops::{AluType, BaseType, Effect, Intrinsic, Memory};
use rustc_hash::FxHashMap;
use world::{Slot, signed};

use super::memory::{Access, Address, Space, atomic};
use super::operands::{Shape, Sources, Vector, component, set_component};
use super::{Call, Result, Subgroup, Workgroup, graphics};
use crate::invocation::Output;
use crate::{Error, explicit_stride};

const MAX_ENTRIES: usize = 1 << 22;
/// Stands for the invocation in what all of a workgroup's invocations share.
const EVERYONE: u32 = u32::MAX;

type PathId = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Variable(VariableId),
    Element(PathId, u32),
    Field(PathId, Symbol),
    /// A pointer into memory with a layout, and the stride of the array that it is or is in.
    Memory(Address, u32),
}

struct Path {
    step: Step,
    ty: Option<TypeId>,
    root: Option<VariableId>,
    /// How many scalars of the variable come before it, where no struct is on the way.
    position: Option<u32>,
    children: Vec<PathId>,
}

#[derive(Default)]
pub(super) struct Variables {
    paths: Vec<Path>,
    by_step: FxHashMap<Step, PathId>,
    /// By path and invocation.
    contents: FxHashMap<(PathId, u32), Vector>,
}

fn type_shape(shader: &Shader, ty: Option<TypeId>) -> TypeShape {
    ty.map_or(TypeShape::Opaque, |ty| shader[ty].shape)
}

/// The scalar of an array, matrix or vector, and how many it has.
fn scalars(shader: &Shader, mut ty: Option<TypeId>) -> Option<(AluType, u32)> {
    let mut count = 1u32;
    loop {
        match type_shape(shader, ty) {
            TypeShape::Array { element, length } => {
                (ty, count) = (Some(element), count.checked_mul(length)?)
            }
            TypeShape::Numeric { scalar, rows, columns } => {
                return Some((scalar, count.checked_mul(u32::from(rows) * u32::from(columns))?));
            }
            _ => return None,
        }
    }
}

impl Variables {
    fn path(&self, id: u64) -> Result<&Path> {
        self.paths.get(id as usize).ok_or_else(|| Error::new("this is not a pointer to a variable"))
    }

    fn intern(&mut self, shader: &Shader, step: Step, ty: Option<TypeId>) -> Result<PathId> {
        if self.paths.len() + self.contents.len() > MAX_ENTRIES {
            return Err(Error::new("the shader's variables are too large to interpret"));
        }
        if let Some(&id) = self.by_step.get(&step) {
            return Ok(id);
        }
        let id = self.paths.len();
        let (root, position) = match step {
            Step::Variable(variable) => (Some(variable), Some(0)),
            Step::Element(parent, index) => {
                let size = match (ty, type_shape(shader, self.paths[parent].ty)) {
                    (None, TypeShape::Numeric { rows, .. }) => rows.into(),
                    _ => scalars(shader, ty).map_or(1, |(_, count)| count),
                };
                let start = self.paths[parent].position;
                (
                    self.paths[parent].root,
                    start.and_then(|start| start.checked_add(size.checked_mul(index)?)),
                )
            }
            Step::Field(parent, _) => (self.paths[parent].root, None),
            Step::Memory(..) => (None, None),
        };
        if let Step::Element(parent, _) | Step::Field(parent, _) = step {
            self.paths[parent].children.push(id);
        }
        self.paths.push(Path { step, ty, root, position, children: Vec::new() });
        self.by_step.insert(step, id);
        Ok(id)
    }

    /// The vector that holds a path's value, and the component at which the value starts.
    fn cell(&self, shader: &Shader, id: PathId) -> (PathId, usize) {
        match self.paths[id].step {
            Step::Element(parent, index)
                if matches!(
                    type_shape(shader, self.paths[parent].ty),
                    TypeShape::Numeric { columns: ..=1, .. }
                ) =>
            {
                (parent, index as usize)
            }
            _ => (id, 0),
        }
    }

    fn key(&self, shader: &Shader, id: PathId, invocation: u32) -> (PathId, u32) {
        let is_shared =
            self.paths[id].root.is_some_and(|root| &shader[shader[root].mode] == "shared");
        (id, if is_shared { EVERYONE } else { invocation })
    }

    fn name(&self, shader: &Shader, mut id: PathId) -> String {
        let mut parts = Vec::new();
        loop {
            let (parent, part) = match self.paths[id].step {
                Step::Element(parent, index) => (parent, format!("[{index}]")),
                Step::Field(parent, field) => (parent, format!(".{}", &shader[field])),
                Step::Variable(variable) => {
                    break parts.push(shader[shader[variable].name].to_owned());
                }
                Step::Memory(..) => break,
            };
            parts.push(part);
            id = parent;
        }
        parts.into_iter().rev().collect()
    }

    pub(super) fn outputs(&self, shader: &Shader) -> Vec<Output> {
        let mut outputs = Vec::new();
        for (&(id, _), vector) in &self.contents {
            let Some(variable) = self.paths[id].root.map(|root| &shader[root]) else { continue };
            if &shader[variable.mode] == "shader_out" {
                let (location, base) =
                    (self.name(shader, id), variable.driver_location.unwrap_or(0));
                let bit_size =
                    scalars(shader, self.paths[id].ty).map_or(32, |(scalar, _)| scalar.bits);
                outputs.extend(vector.iter().zip(variable.first_component..=u8::MAX).map(
                    |(&bits, component)| Output {
                        location: location.clone(),
                        base,
                        offset: 0,
                        component,
                        bit_size,
                        bits,
                    },
                ));
            }
        }
        outputs.sort_by(|a, b| (&a.location, a.component).cmp(&(&b.location, b.component)));
        outputs
    }
}

/// The variables as one lane sees them.
struct View<'v, 's, 'w> {
    shader: &'v Shader,
    access: &'v mut Access<'s, 'w>,
    lane: usize,
    invocation: u32,
}

impl View<'_, '_, '_> {
    fn variables(&self) -> &Variables {
        &self.access.workgroup.variables
    }

    fn vector(&self, id: PathId) -> Vector {
        let key = self.variables().key(self.shader, id, self.invocation);
        self.variables().contents.get(&key).cloned().unwrap_or_else(|| self.initial(id))
    }

    /// What a vector holds before it is written: its initializer, an input or a uniform.
    fn initial(&self, id: PathId) -> Vector {
        let (shader, path) = (self.shader, &self.variables().paths[id]);
        let Some(variable) = path.root.map(|root| &shader[root]) else { return Vector::new() };
        let (scalar, count) =
            scalars(shader, path.ty).unwrap_or((AluType::new(BaseType::Float, 32), 4));
        let components = 0..count.min(16) as u8;
        if let (Some(initializer), Some(start)) = (&variable.initializer, path.position) {
            return components
                .map(|index| component(initializer, start as usize + usize::from(index)))
                .collect();
        }
        let is_given = matches!(
            &shader[variable.mode],
            "shader_in" | "uniform" | "ubo" | "system" | "push_const"
        );
        let world = &self.access.workgroup.world;
        let slot = Slot { location: Some(&self.variables().name(shader, id)), base: 0, offset: 0 };
        let given = components.filter(|_| is_given);
        let words =
            given.map_while(|index| world.input(slot, index, graphics::kind(scalar.base)).ok());
        words.map(|word| graphics::resize(word, scalar)).collect()
    }

    fn load(&self, pointer: u64, shape: Shape, index: usize) -> Result<u64> {
        if let Step::Memory(address, _) = self.variables().path(pointer)?.step {
            return self.access.load(
                address.plus((index * shape.bytes()) as u64),
                shape,
                self.lane,
            );
        }
        let (id, first) = self.variables().cell(self.shader, pointer as usize);
        Ok(component(&self.vector(id), first + index))
    }

    fn store(&mut self, pointer: u64, shape: Shape, index: usize, value: u64) -> Result<()> {
        if let Step::Memory(address, _) = self.variables().path(pointer)?.step {
            return self.access.store(
                address.plus((index * shape.bytes()) as u64),
                shape,
                self.lane,
                value,
            );
        }
        let (id, first) = self.variables().cell(self.shader, pointer as usize);
        let mut vector = self.vector(id);
        set_component(&mut vector, first + index, value);
        let key = self.variables().key(self.shader, id, self.invocation);
        self.access.workgroup.variables.contents.insert(key, vector);
        Ok(())
    }

    fn copy(&mut self, to: u64, from: u64) -> Result<()> {
        let (shader, mut pending) = (self.shader, vec![(to, from)]);
        while let Some((to, from)) = pending.pop() {
            self.variables().path(to)?;
            let source = self.variables().path(from)?;
            let parts: Vec<(Option<Symbol>, u32, Option<TypeId>)> =
                match type_shape(shader, source.ty) {
                    TypeShape::Numeric { scalar, rows, columns: ..=1 } => {
                        let shape = Shape { bits: scalar.bits.max(1), components: rows.into() };
                        for index in 0..shape.components {
                            self.store(to, shape, index, self.load(from, shape, index)?)?;
                        }
                        continue;
                    }
                    TypeShape::Numeric { scalar, rows, columns } => {
                        let column = TypeShape::Numeric { scalar, rows, columns: 1 };
                        let column = shader
                            .types
                            .iter()
                            .position(|ty| ty.shape == column)
                            .map(|id| TypeId(id as u32));
                        (0..columns.into()).map(|index| (None, index, column)).collect()
                    }
                    TypeShape::Array { element, length } => (0..length.min(MAX_ENTRIES as u32))
                        .map(|index| (None, index, Some(element)))
                        .collect(),
                    _ if source.children.is_empty() => {
                        let (key, vector) = (
                            self.variables().key(shader, to as usize, self.invocation),
                            self.vector(from as usize),
                        );
                        self.access.workgroup.variables.contents.insert(key, vector);
                        continue;
                    }
                    _ => source.children.iter().filter_map(|&child| self.part(child)).collect(),
                };
            for (field, index, ty) in parts {
                let mut child = |parent: u64| {
                    let variables = &mut self.access.workgroup.variables;
                    if variables.path(parent)?.root.is_none() {
                        return Err(no_layout());
                    }
                    let parent = parent as usize;
                    let step = field
                        .map_or(Step::Element(parent, index), |field| Step::Field(parent, field));
                    variables.intern(shader, step, ty).map(|id| id as u64)
                };
                pending.push((child(to)?, child(from)?));
            }
        }
        Ok(())
    }

    fn part(&self, child: PathId) -> Option<(Option<Symbol>, u32, Option<TypeId>)> {
        let Path { step, ty, .. } = self.variables().paths[child];
        match step {
            Step::Element(_, index) => Some((None, index, ty)),
            Step::Field(_, field) => Some((Some(field), 0, ty)),
            _ => None,
        }
    }
}

fn no_layout() -> Error {
    Error::new("the dump does not say where this member lies in memory")
}

impl Workgroup<'_> {
    fn follow(
        &mut self,
        shader: &Shader,
        deref: &Deref,
        sources: &Sources,
        lane: usize,
    ) -> Result<PathId> {
        let ty = deref.ty.map(|(ty, _)| ty);
        let parent = sources.scalar(0, lane);
        let index = signed(sources.scalar(1, lane), sources.shape(1).bits);
        let in_memory = |space, offset, stride| Step::Memory(Address { space, offset }, stride);
        let step = match deref.kind {
            DerefKind::Var { variable: Some(variable), .. } => match &shader[shader[variable].mode]
            {
                "ssbo" | "ubo" if !self.world.has_graphics() => in_memory(self.buffer(&[]), 0, 0),
                _ => {
                    return self.variables.intern(
                        shader,
                        Step::Variable(variable),
                        Some(shader[variable].ty),
                    );
                }
            },
            DerefKind::Cast { stride, .. } => match deref.modes.map(|(modes, _)| &shader[modes]) {
                Some("global") => in_memory(Space::Global, parent, stride),
                Some("ssbo" | "ubo") if sources.shape(0).components > 1 => {
                    let pointer = sources.vector(0, lane);
                    in_memory(
                        self.buffer(&[]),
                        pointer.last().map_or(0, |offset| offset & 0xffff_ffff),
                        stride,
                    )
                }
                _ => return self.variables.path(parent).map(|_| parent as usize),
            },
            DerefKind::Array | DerefKind::PtrAsArray => match self.variables.path(parent)?.step {
                Step::Memory(address, stride) => {
                    let packed = scalars(shader, ty)
                        .map(|(scalar, count)| count.saturating_mul(u32::from(scalar.bits / 8)));
                    let is_pointer = deref.kind == DerefKind::PtrAsArray && stride != 0;
                    let stride = if is_pointer { stride } else { packed.ok_or_else(no_layout)? };
                    Step::Memory(address.plus(index.wrapping_mul(stride.into()) as u64), stride)
                }
                _ if deref.kind == DerefKind::Array => Step::Element(parent as usize, index as u32),
                Step::Element(array, first) => {
                    Step::Element(array, first.wrapping_add(index as u32))
                }
                step => step,
            },
            DerefKind::Struct { field } => match self.variables.path(parent)?.step {
                Step::Memory(..) => return Err(no_layout()),
                _ => Step::Field(parent as usize, field),
            },
            // A copy of every element is a copy of the array.
            DerefKind::ArrayWildcard => {
                return self.variables.path(parent).map(|_| parent as usize);
            }
            _ => return Err(Error::new("the variable is not declared")),
        };
        if matches!(step, Step::Memory(..))
            && ty.is_some_and(|ty| explicit_stride(shader, ty).is_some())
        {
            return Err(Error::new("the interpreter cannot follow a matrix's explicit stride"));
        }
        self.variables.intern(shader, step, ty)
    }

    /// The binding of the variable that a texture deref names, counting the elements of an array.
    pub(super) fn binding(&self, shader: &Shader, pointer: u64) -> Result<u32> {
        let path = self.variables.path(pointer)?;
        let first = path.root.and_then(|root| shader[root].binding).unwrap_or(0);
        Ok(first.wrapping_add(path.position.unwrap_or(0)))
    }
}

impl Subgroup<'_> {
    pub(super) fn deref(
        &mut self,
        id: InstrId,
        deref: &Deref,
        sources: &Sources,
        workgroup: &mut Workgroup,
    ) -> Result<()> {
        let shader = self.shader;
        let parent = shader
            .srcs(id)
            .first()
            .and_then(|src| shader[src.value()?].def)
            .map(|def| &shader[def].kind);
        let is_wildcard = |deref: &Deref| deref.kind == DerefKind::ArrayWildcard;
        if matches!(parent, Some(InstrKind::Deref(parent)) if is_wildcard(parent) && !is_wildcard(deref))
        {
            return Err(Error::new("the interpreter cannot copy one member of every element"));
        }
        self.define_each(id, |lane, _| Ok(workgroup.follow(shader, deref, sources, lane)? as u64))
    }

    pub(super) fn variable_access(
        &mut self,
        call: &Call,
        workgroup: &mut Workgroup,
    ) -> Option<Result<()>> {
        let is_generic = call.op.memory() == Some(Memory::Variable) && call.op.driver().is_none();
        let is_load = is_generic && call.op.effect() == Some(Effect::Load);
        let is_atomic = is_generic && call.op.effect() == Some(Effect::Atomic);
        if !(is_load
            || is_atomic
            || matches!(call.op, Intrinsic::store_deref | Intrinsic::copy_deref))
        {
            return None;
        }
        let (shader, position, sources, shape) =
            (self.shader, self.position, &call.sources, self.dest_shape(call.id));
        Some(self.with_memory(workgroup, |this, access| {
            this.define(call.id, |lane| {
                let mut view =
                    View { shader, access, lane, invocation: position.local_index(lane) };
                let pointer = sources.scalar(0, lane);
                match call.op {
                    Intrinsic::copy_deref => view.copy(pointer, sources.scalar(1, lane))?,
                    Intrinsic::store_deref => call.written(1).try_for_each(|index| {
                        view.store(
                            pointer,
                            sources.shape(1),
                            index,
                            component(sources.vector(1, lane), index),
                        )
                    })?,
                    _ if is_load => {
                        return (0..shape.components)
                            .map(|index| view.load(pointer, shape, index))
                            .collect();
                    }
                    _ => {
                        let old = view.load(pointer, shape, 0)?;
                        view.store(pointer, shape, 0, atomic(call, 1, lane, old)?)?;
                        return Ok(Vector::from_slice(&[old]));
                    }
                }
                Ok(Vector::new())
            })
        }))
    }
}
