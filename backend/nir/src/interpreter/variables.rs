//! Loads, stores, copies and atomics through derefs.

use ir_syntax::ir::{FunctionId, Shader, Shape as TypeShape, TypeId, VariableId};
use ir_syntax::ops::{Effect, Intrinsic, Memory, Naming};
use world::{Datum, Kind, Place, lanes_of};

use super::access::Member;
use super::interface::Direction;
use super::memory::{atomic, atomic_result};
use super::operands::{MAX_COMPONENTS, Shape, component};
use super::paths::{Home, MAX_ENTRIES, PathId, Step, length, no_layout, scalars, type_shape};
use super::system_values::Known;
use super::varyings::Displacement;
use super::{Call, Prepared, Result, Subgroup, Workgroup, kind};
use crate::Error;

/// The variables as one lane sees them.
struct View<'v, 'w> {
    prepared: &'v Prepared<'v>,
    workgroup: &'v mut Workgroup<'w>,
    at: world::Position<'v>,
    lane: usize,
    member: Member<'v>,
    /// It has stored past the end of an array.
    is_lost: bool,
}

/// How many cells each invocation has in a path.
fn width(shader: &Shader, ty: Option<TypeId>) -> usize {
    match type_shape(shader, ty) {
        TypeShape::Numeric { rows, .. } => rows.max(1).into(),
        _ => MAX_COMPONENTS,
    }
}

impl View<'_, '_> {
    fn cell(&self, id: PathId, index: usize) -> Option<usize> {
        let path = &self.workgroup.paths.all[id];
        let width = width(self.prepared.shader, path.ty);
        let owner = if path.home == Home::Shared { 0 } else { self.at.local_index(self.lane) };
        (index < width).then_some(owner as usize * width + index)
    }

    fn load(&mut self, pointer: u64, shape: Shape, index: usize) -> Result<Datum> {
        let (shader, size) = (self.prepared.shader, shape.bits);
        let pointed = self.workgroup.paths.get(pointer)?;
        let kind = || scalars(shader, pointed.ty).map_or(Kind::Integer, |it| kind(it.0.base));
        if let Step::Memory(address, _) = pointed.step {
            let address = address.plus((index * shape.bytes()) as u64);
            return self.workgroup.load(address, kind(), size, self.member);
        }
        if pointed.is_outside {
            return Ok(Datum::undefined(size));
        }
        let (id, first) = self.workgroup.paths.vector(shader, pointer as usize);
        let (path, index) = (&self.workgroup.paths.all[id], first + index);
        if let Some(&Some(stored)) = self.cell(id, index).and_then(|cell| path.cells.get(cell)) {
            return Ok(match path.home {
                Home::Shared => self.workgroup.memory.as_read((id, index), stored, self.member),
                _ => stored,
            });
        }
        let (kind, home, root) = (kind(), path.home, path.root);
        // A uniform's initializer is only its default.
        let is_given = home == Home::Uniform && self.workgroup.world.has_graphics();
        let initializer =
            root.filter(|_| !is_given).and_then(|root| shader[root].initializer.as_ref());
        let initial = initializer.and_then(|bits| match path.position {
            Some(start) => Some(component(bits, start as usize + index)),
            None => bits.is_empty().then_some(0),
        });
        let initial = initial.map(|bits| Datum::new(bits, size));
        match home {
            Home::Output => {
                let varying = self.varying(id, index, Direction::Output);
                let fetched = self.workgroup.output(self.prepared, &varying, kind, size)?;
                Ok(fetched.or(initial).unwrap_or(Datum::undefined(size)))
            }
            _ if initializer.is_some() => Ok(initial.unwrap_or(Datum::undefined(size))),
            Home::Private | Home::Shared => Ok(Datum::undefined(size)),
            Home::Input => {
                let varying = self.varying(id, index, Direction::Input);
                self.known().input(varying, self.lane, kind, size)
            }
            Home::System => match self.system_value(id) {
                Some(op) => {
                    let start = path.position.unwrap_or(0) as usize;
                    self.known().value(op, self.lane, start + index, size)
                }
                None => {
                    let name = self.workgroup.paths.name(shader, id);
                    self.known().given(&name, Some(self.member.invocation), index, kind, size)
                }
            },
            Home::Uniform | Home::Storage => {
                let place = self.place(id, index);
                self.workgroup.read(&place, kind, size, self.member)
            }
        }
    }

    fn system_value(&self, id: PathId) -> Option<Intrinsic> {
        let name = self.workgroup.paths.root_name(self.prepared.shader, id)?;
        self.prepared.interface.system_value(name)
    }

    fn known(&self) -> Known<'_> {
        Known { prepared: self.prepared, at: self.at, world: &*self.workgroup.world }
    }

    fn varying(&self, id: PathId, index: usize, direction: Direction) -> world::Varying {
        let (paths, invocation) = (&self.workgroup.paths, self.member.invocation);
        self.prepared.interface.in_variable(
            self.prepared.shader,
            paths,
            id,
            index,
            direction,
            invocation,
        )
    }

    fn place(&mut self, id: PathId, index: usize) -> Place {
        let (shader, paths) = (self.prepared.shader, &mut self.workgroup.paths);
        let is_counter =
            paths.all[id].ty.is_some_and(|ty| &shader[shader[ty].name] == "atomic_uint");
        let is_storage = paths.all[id].home == Home::Storage || is_counter;
        Place::Member { path: paths.name(shader, id), component: index as u8, is_storage }
    }

    fn store(&mut self, pointer: u64, index: usize, datum: Datum) -> Result<()> {
        let pointed = self.workgroup.paths.get(pointer)?;
        if let Step::Memory(address, _) = pointed.step {
            let address = address.plus((index * Shape::new(datum.size, 1).bytes()) as u64);
            return self.workgroup.store(address, datum, self.member);
        }
        if pointed.is_outside {
            self.is_lost = true;
            return Ok(());
        }
        let (id, first) = self.workgroup.paths.vector(self.prepared.shader, pointer as usize);
        let index = first + index;
        let datum = match self.workgroup.paths.all[id].home {
            Home::Output => {
                let varying = self.varying(id, index, Direction::Output);
                self.workgroup.set_output(varying, datum, self.member);
                return Ok(());
            }
            Home::Uniform | Home::Storage => {
                let place = self.place(id, index);
                return self.workgroup.write(&place, datum, self.member);
            }
            Home::Shared => self.workgroup.memory.as_written((id, index), datum, self.member),
            Home::Private | Home::Input | Home::System => datum,
        };
        let Some(cell) = self.cell(id, index) else { return Ok(()) };
        let paths = &mut self.workgroup.paths;
        let cells = &mut paths.all[id].cells;
        if cell >= cells.len() {
            paths.cells += cell + 1 - cells.len();
            cells.resize(cell + 1, None);
        }
        cells[cell] = Some(datum);
        Ok(())
    }

    fn copy(&mut self, to: u64, from: u64) -> Result<()> {
        let shader = self.prepared.shader;
        self.workgroup.paths.get(to.max(from))?;
        let mut pending = vec![[to as usize, from as usize]];
        let mut values = Vec::new();
        while let Some(ends @ [to, from]) = pending.pop() {
            if let [Some(to_array), Some(from_array)] = ends.map(|end| self.wildcard(end)) {
                let count = length(shader, self.workgroup.paths.all[from_array].ty).unwrap_or(0);
                for index in (0..count).rev() {
                    pending.push([
                        self.pick(to, to_array, index)?,
                        self.pick(from, from_array, index)?,
                    ]);
                }
                continue;
            }
            let ty = self.workgroup.paths.all[from].ty;
            if let TypeShape::Numeric { scalar, rows, columns: ..=1 } = type_shape(shader, ty) {
                let shape = Shape::new(scalar.bits.max(1), rows);
                for index in 0..shape.components {
                    values.push((to, index, self.load(from as u64, shape, index)?));
                }
                continue;
            }
            for (part, ty) in self.parts(ty).into_iter().rev() {
                let mut child = |parent: PathId| {
                    let is_in_memory =
                        matches!(self.workgroup.paths.all[parent].step, Step::Memory(..));
                    if is_in_memory {
                        return Err(no_layout());
                    }
                    self.workgroup.paths.intern(shader, reparent(part, parent), ty)
                };
                pending.push([child(to)?, child(from)?]);
            }
        }
        values.into_iter().try_for_each(|(to, index, datum)| self.store(to as u64, index, datum))
    }

    /// The elements, columns or members of a type, as steps that have no parent yet.
    fn parts(&self, ty: Option<TypeId>) -> Vec<(Step, Option<TypeId>)> {
        let shader = self.prepared.shader;
        let elements = |count: u32, ty| (0..count).map(|at| (Step::Element(0, at), ty)).collect();
        match type_shape(shader, ty) {
            TypeShape::Numeric { scalar, rows, columns } => {
                let column = TypeShape::Numeric { scalar, rows, columns: 1 };
                match shader.types.iter().position(|ty| ty.shape == column) {
                    Some(id) => elements(columns.into(), Some(TypeId(id as u32))),
                    // Then no deref reads a column.
                    None => Vec::new(),
                }
            }
            TypeShape::Array { element, length } => {
                elements(length.min(MAX_ENTRIES as u32 / 4), Some(element))
            }
            _ => {
                let members = self.prepared.members(ty).iter();
                members.map(|&(field, ty)| (Step::Field(0, field), ty)).collect()
            }
        }
    }

    /// The first array of which a path means every element.
    fn wildcard(&self, id: PathId) -> Option<PathId> {
        let paths = &self.workgroup.paths;
        paths.chain(id).into_iter().find_map(|at| match paths.all[at].step {
            Step::Every(array) => Some(array),
            _ => None,
        })
    }

    /// The path `id`, with one element of `array` in the place of all.
    fn pick(&mut self, id: PathId, array: PathId, index: u32) -> Result<PathId> {
        let paths = &mut self.workgroup.paths;
        let mut below = paths.chain(id).into_iter().skip_while(|&at| at != array).skip(1);
        below.try_fold(array, |parent, at| {
            let path = &paths.all[at];
            let step = if parent == array {
                Step::Element(array, index)
            } else {
                reparent(path.step, parent)
            };
            paths.intern(self.prepared.shader, step, path.ty)
        })
    }

    fn interpolate(&mut self, call: &Call, shape: Shape, index: usize) -> Result<Datum> {
        let pointer = call.sources.scalar(0, self.lane);
        let path = self.workgroup.paths.get(pointer)?;
        if path.home != Home::Input || path.is_outside {
            return self.load(pointer, shape, index);
        }
        let (id, first) = self.workgroup.paths.vector(call.shader, pointer as usize);
        let mut varying = self.varying(id, first + index, Direction::Input);
        let displacement = match call.op {
            Intrinsic::interp_deref_at_offset => Displacement::offset(&call.sources, 1, self.lane),
            Intrinsic::interp_deref_at_vertex => {
                varying.vertex = Some(call.sources.scalar(1, self.lane) as u32);
                Displacement::default()
            }
            _ => Displacement::default(),
        };
        self.known().interpolated(varying, displacement, self.lane, shape.bits)
    }

    /// Runs an intrinsic, and fills in its result.
    fn access(&mut self, call: &Call, shape: Shape, result: &mut [Datum]) -> Result<()> {
        let (sources, lane) = (&call.sources, self.lane);
        let pointer = sources.scalar(0, lane);
        match (call.op, call.op.effect()) {
            (Intrinsic::copy_deref, _) => self.copy(pointer, sources.scalar(1, lane)),
            (Intrinsic::store_deref, _) => call
                .written(1)
                .try_for_each(|index| self.store(pointer, index, sources.datum(1, lane, index))),
            (_, Some(Effect::Atomic)) => {
                let old = self.load(pointer, shape, 0)?;
                let new = atomic(call, 1, lane, old)?;
                result[0] = atomic_result(call, old, new).undefined_if(self.member.is_helper);
                self.store(pointer, 0, new)
            }
            (op, _) => result.iter_mut().enumerate().try_for_each(|(index, datum)| {
                *datum = match op.suggested_stage() {
                    Some(_) => self.interpolate(call, shape, index)?,
                    None => self.load(pointer, shape, index)?,
                };
                Ok::<_, Error>(())
            }),
        }
    }
}

fn reparent(step: Step, parent: PathId) -> Step {
    match step {
        Step::Element(_, index) => Step::Element(parent, index),
        Step::Every(_) => Step::Every(parent),
        Step::Field(_, field) => Step::Field(parent, field),
        Step::Variable(_) | Step::Undeclared(..) | Step::Memory(..) => step,
    }
}

impl Subgroup<'_> {
    pub(super) fn variable_access(
        &mut self,
        call: &Call,
        workgroup: &mut Workgroup,
    ) -> Option<Result<()>> {
        let is_write = matches!(call.op, Intrinsic::store_deref | Intrinsic::copy_deref);
        if !is_write && call.op != Intrinsic::load_deref {
            let is_generic = call.op.naming() == Some(Naming::Deref) && call.op.driver().is_none();
            let is_on_variable =
                matches!(call.op.memory(), Some(Memory::Variable | Memory::Counter));
            (is_generic && is_on_variable && call.op.effect() != Some(Effect::Store))
                .then_some(())?;
        }
        let (prepared, at, team) = (self.prepared, self.position, self.team(call));
        let (shape, suspect, mut lost) = (self.dest_shape(call.id), self.suspect, 0);
        if is_write || call.op.effect() == Some(Effect::Atomic) {
            let value = if call.op == Intrinsic::copy_deref { usize::MAX } else { 1 };
            lost = call.sources.undefined_lanes_but(value);
        }
        let done = self.define_lanes(call.id, |lane, result| {
            let member = team.member(lane);
            let mut view = View { prepared, workgroup, at, lane, member, is_lost: false };
            view.access(call, shape, result)?;
            lost |= u64::from(view.is_lost) << lane;
            result.iter_mut().for_each(|it| it.is_undefined |= suspect >> lane & 1 == 1);
            Ok(())
        });
        self.lose(lost);
        Some(done)
    }

    /// A function's variables start anew with each call.
    pub(super) fn forget_locals(&self, function: FunctionId, workgroup: &mut Workgroup) {
        let shader = self.shader;
        let is_local = |root: VariableId| shader[root].function == Some(function);
        for path in workgroup.paths.all.iter_mut().filter(|path| path.root.is_some_and(is_local)) {
            let width = width(shader, path.ty);
            for lane in lanes_of(self.active) {
                let start = self.position.local_index(lane) as usize * width;
                path.cells.iter_mut().skip(start).take(width).for_each(|cell| *cell = None);
            }
        }
    }
}
