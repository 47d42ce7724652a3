//! Derefs. A dump does not list the members of a struct, so a variable is kept as the paths into it
//! that the shader has named, and the value of a deref is the number of a path.

use ir_syntax::ir::{
    Deref, DerefKind, InstrId, InstrKind, Shader, Shape as TypeShape, Symbol, TypeId, VariableId,
};
use ir_syntax::ops::AluType;
use rustc_hash::FxHashMap;
use world::{Buffer, Datum, Name, signed};

use super::memory::{Address, Space};
use super::operands::Sources;
use super::{Result, Subgroup, Workgroup};
use crate::{Error, explicit_stride};

pub(super) const MAX_ENTRIES: usize = 1 << 24;
/// No array without a printed length is taken to be longer.
const MAX_LENGTH: u32 = 1 << 20;

pub(super) type PathId = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Variable(VariableId),
    /// Some releases leave out the inputs and outputs that have no location yet.
    Undeclared(Symbol, Home),
    Element(PathId, u32),
    /// `[*]`, which only a copy takes.
    Every(PathId),
    Field(PathId, Symbol),
    /// A pointer into memory with a layout, and the stride of the array that it is or is in.
    Memory(Address, u32),
}

impl Step {
    pub(super) fn parent(self) -> Option<PathId> {
        match self {
            Step::Element(parent, _) | Step::Every(parent) | Step::Field(parent, _) => Some(parent),
            Step::Variable(_) | Step::Undeclared(..) | Step::Memory(..) => None,
        }
    }
}

/// Where the value of a path is kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Home {
    Private,
    Shared,
    Input,
    Output,
    Uniform,
    Storage,
    System,
}

impl Home {
    pub fn of(mode: &str) -> Self {
        match mode {
            "shared" => Home::Shared,
            "shader_in" => Home::Input,
            "shader_out" => Home::Output,
            "uniform" | "ubo" | "push_const" | "image" => Home::Uniform,
            "ssbo" | "global" | "task_payload" => Home::Storage,
            "system" | "system_value" => Home::System,
            _ => Home::Private,
        }
    }
}

pub(super) struct Path {
    pub(super) step: Step,
    pub(super) ty: Option<TypeId>,
    pub(super) root: Option<VariableId>,
    pub(super) home: Home,
    /// How many scalars of the variable come before it, where no struct is on the way.
    pub(super) position: Option<u32>,
    /// An index on the way is past the end of its array.
    pub(super) is_outside: bool,
    /// What has been stored, by invocation and component.
    pub(super) cells: Vec<Option<Datum>>,
    name: Option<Name>,
}

#[derive(Default)]
pub(super) struct Paths {
    pub(super) all: Vec<Path>,
    by_step: FxHashMap<Step, PathId>,
    /// How many cells the paths have between them.
    pub(super) cells: usize,
}

pub(super) fn type_shape(shader: &Shader, ty: Option<TypeId>) -> TypeShape {
    ty.map_or(TypeShape::Opaque, |ty| shader[ty].shape)
}

/// The scalar of an array, matrix or vector, and how many it has.
pub(super) fn scalars(shader: &Shader, mut ty: Option<TypeId>) -> Option<(AluType, u32)> {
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

/// How many elements, columns or components a type has, where that is known.
pub(super) fn length(shader: &Shader, ty: Option<TypeId>) -> Option<u32> {
    match type_shape(shader, ty) {
        TypeShape::Array { length: length @ 1.., .. } => Some(length),
        TypeShape::Numeric { rows, columns: ..=1, .. } => Some(rows.into()),
        TypeShape::Numeric { columns, .. } => Some(columns.into()),
        _ => None,
    }
}

impl Paths {
    pub(super) fn get(&self, id: u64) -> Result<&Path> {
        self.all.get(id as usize).ok_or_else(|| Error::new("this is not a pointer to a variable"))
    }

    pub(super) fn intern(
        &mut self,
        shader: &Shader,
        step: Step,
        ty: Option<TypeId>,
    ) -> Result<PathId> {
        if let Some(&id) = self.by_step.get(&step) {
            return Ok(id);
        }
        if 4 * self.all.len() + self.cells > MAX_ENTRIES {
            return Err(Error::new("the shader's variables are too large to interpret"));
        }
        let (cells, name, is_outside) = Default::default();
        let mut path = Path {
            step,
            ty,
            root: None,
            home: Home::Storage,
            position: None,
            is_outside,
            cells,
            name,
        };
        if let Some(parent) = step.parent().map(|parent| &self.all[parent]) {
            (path.root, path.home, path.is_outside) = (parent.root, parent.home, parent.is_outside);
        }
        match step {
            Step::Variable(variable) => {
                path.home = Home::of(&shader[shader[variable].mode]);
                (path.root, path.position) = (Some(variable), Some(0));
            }
            Step::Undeclared(_, home) => (path.home, path.position) = (home, Some(0)),
            Step::Element(parent, index) => {
                let parent = &self.all[parent];
                let size = match (ty, type_shape(shader, parent.ty)) {
                    (None, TypeShape::Numeric { rows, .. }) => rows.into(),
                    _ => scalars(shader, ty).map_or(1, |(_, count)| count),
                };
                path.position =
                    parent.position.and_then(|start| start.checked_add(size.checked_mul(index)?));
                path.is_outside |= index >= length(shader, parent.ty).unwrap_or(MAX_LENGTH);
            }
            Step::Memory(Address { space: Space::Given(Buffer::Uniform(_)), .. }, _) => {
                path.home = Home::Uniform
            }
            _ => {}
        }
        self.all.push(path);
        self.by_step.insert(step, self.all.len() - 1);
        Ok(self.all.len() - 1)
    }

    /// The vector that holds a path's value, and the component at which the value starts.
    pub(super) fn vector(&self, shader: &Shader, id: PathId) -> (PathId, usize) {
        match self.all[id].step {
            Step::Element(parent, index)
                if matches!(
                    type_shape(shader, self.all[parent].ty),
                    TypeShape::Numeric { columns: ..=1, .. }
                ) =>
            {
                (parent, index as usize)
            }
            _ => (id, 0),
        }
    }

    /// The paths from the variable down to this one.
    pub(super) fn chain(&self, id: PathId) -> Vec<PathId> {
        let parent = |&at: &PathId| self.all[at].step.parent();
        let mut chain: Vec<_> = std::iter::successors(Some(id), parent).collect();
        chain.reverse();
        chain
    }

    /// The name of the variable that a path is in.
    pub(super) fn root_name(&self, shader: &Shader, id: PathId) -> Option<Symbol> {
        match self.all[self.chain(id)[0]].step {
            Step::Variable(variable) => Some(shader[variable].name),
            Step::Undeclared(name, _) => Some(name),
            _ => None,
        }
    }

    /// As the source would spell it: `lights[2].colour`.
    pub(super) fn name(&mut self, shader: &Shader, id: PathId) -> Name {
        if let Some(name) = &self.all[id].name {
            return name.clone();
        }
        let name = Name::from(self.spell(shader, &self.chain(id)));
        self.all[id].name.insert(name).clone()
    }

    pub(super) fn spell(&self, shader: &Shader, steps: &[PathId]) -> String {
        let part = |&at: &PathId| match self.all[at].step {
            Step::Variable(variable) => shader[shader[variable].name].to_owned(),
            Step::Undeclared(name, _) => shader[name].to_owned(),
            Step::Element(_, index) => format!("[{index}]"),
            Step::Every(_) => "[*]".to_owned(),
            Step::Field(_, field) => format!(".{}", &shader[field]),
            Step::Memory(address, _) => address.to_string(),
        };
        steps.iter().map(part).collect()
    }
}

pub(super) fn no_layout() -> Error {
    Error::new("the dump does not say where this member lies in memory")
}

impl Workgroup<'_> {
    fn follow(
        &mut self,
        shader: &Shader,
        deref: &Deref,
        sources: &Sources,
        lane: usize,
        is_of_deref: bool,
    ) -> Result<PathId> {
        let ty = deref.ty.map(|(ty, _)| ty);
        let parent = sources.scalar(0, lane);
        let index = signed(sources.scalar(1, lane), sources.shape(1).bits);
        let in_memory = |space, offset, stride| Step::Memory(Address { space, offset }, stride);
        // Where each member is made up by itself, the layout does not matter.
        let needs_layout = !self.world.has_graphics();
        let step = match deref.kind {
            DerefKind::Var { variable: Some(variable), .. } => {
                let is_buffer = || matches!(&shader[shader[variable].mode], "ssbo" | "ubo");
                if !(needs_layout && is_buffer()) {
                    let ty = Some(shader[variable].ty);
                    return self.paths.intern(shader, Step::Variable(variable), ty);
                }
                in_memory(self.buffer(&[], Buffer::Storage), 0, 0)
            }
            DerefKind::Var { name, .. } if !needs_layout => {
                Step::Undeclared(name, Home::of(deref.modes.map_or("", |it| &shader[it.0])))
            }
            DerefKind::Cast { stride, .. } => match deref.modes.map(|(modes, _)| &shader[modes]) {
                _ if is_of_deref => return self.paths.get(parent).map(|_| parent as usize),
                Some("global") => in_memory(Space::Global, parent, stride),
                Some(mode @ ("ssbo" | "ubo")) if sources.shape(0).components > 1 => {
                    let (offset, resource) =
                        sources.vector(0, lane).split_last().unwrap_or((&0, &[]));
                    let kind = if mode == "ubo" { Buffer::Uniform } else { Buffer::Storage };
                    in_memory(self.buffer(resource, kind), offset & 0xffff_ffff, stride)
                }
                _ => return self.paths.get(parent).map(|_| parent as usize),
            },
            DerefKind::Array | DerefKind::PtrAsArray => match self.paths.get(parent)?.step {
                Step::Memory(address, stride) => {
                    let packed = scalars(shader, ty)
                        .map(|(scalar, count)| count.saturating_mul(u32::from(scalar.bits / 8)));
                    let is_pointer = deref.kind == DerefKind::PtrAsArray && stride != 0;
                    match if is_pointer { Some(stride) } else { packed } {
                        Some(stride) => Step::Memory(
                            address.plus(index.wrapping_mul(stride.into()) as u64),
                            stride,
                        ),
                        None if needs_layout => return Err(no_layout()),
                        None => Step::Element(parent as usize, index as u32),
                    }
                }
                _ if deref.kind == DerefKind::Array => Step::Element(parent as usize, index as u32),
                Step::Element(array, first) => {
                    Step::Element(array, first.wrapping_add(index as u32))
                }
                step => step,
            },
            DerefKind::Struct { field } => match self.paths.get(parent)?.step {
                Step::Memory(..) if needs_layout => return Err(no_layout()),
                _ => Step::Field(parent as usize, field),
            },
            DerefKind::ArrayWildcard => {
                self.paths.get(parent).map(|_| Step::Every(parent as usize))?
            }
            _ => return Err(Error::new("the variable is not declared")),
        };
        if matches!(step, Step::Memory(..))
            && ty.is_some_and(|ty| explicit_stride(shader, ty).is_some())
        {
            return Err(Error::new("the interpreter cannot follow a matrix's explicit stride"));
        }
        self.paths.intern(shader, step, ty)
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
        let (shader, mut shared) = (self.shader, None);
        let parent = shader.srcs(id).first().and_then(|src| shader[src.value()?].def);
        let is_of_deref = parent.is_some_and(|def| matches!(shader[def].kind, InstrKind::Deref(_)));
        self.define_each(id, |lane, component| {
            let path = match shared {
                _ if component > 0 => return Ok(0),
                Some(path) => path,
                None => workgroup.follow(shader, deref, sources, lane, is_of_deref)?,
            };
            shared = (sources.len() == 0).then_some(path);
            Ok(path as u64)
        })
    }
}
