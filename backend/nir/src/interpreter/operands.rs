//! Reading sources and writing destinations: SSA values, and registers in both their forms.

use std::rc::Rc;

use ir_syntax::ir::{Dest, InstrId, Operand, RegisterId, RegisterRef, Src, ValueId};
use ir_syntax::ops::{IndexKind, Intrinsic};
use smallvec::{SmallVec, smallvec};
use world::{float, lanes_of, mask};

use super::{Call, Result, Subgroup};
use crate::Error;

const MAX_COMPONENTS: usize = 16;
const MAX_REGISTER_ELEMENTS: usize = 1 << 16;

/// The components that one lane holds. Those past the end are zero.
pub(super) type Vector = SmallVec<[u64; 4]>;
pub(super) type Lanes = Rc<Vec<Vector>>;

pub(super) fn component(vector: &[u64], index: usize) -> u64 {
    vector.get(index).copied().unwrap_or(0)
}

pub(super) fn set_component(vector: &mut Vector, index: usize, value: u64) {
    if index < MAX_COMPONENTS {
        vector.resize(vector.len().max(index + 1), 0);
        vector[index] = value;
    }
}

/// One element of a register, which is its only one unless it is an array.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum RegisterKey {
    Named(RegisterId, u32),
    /// The value of a `decl_reg` is its instruction's id.
    Declared(u64, u32),
}

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) bits: u8,
    pub(super) components: usize,
}

impl Shape {
    /// A fragment of a dump may not give sizes.
    fn new(bits: u8, components: u8) -> Self {
        let bits = if matches!(bits, 1 | 8 | 16 | 64) { bits } else { 32 };
        Shape { bits, components: usize::from(components).clamp(1, MAX_COMPONENTS) }
    }

    /// The bytes that a component takes in memory.
    pub(super) fn bytes(self) -> usize {
        if self.bits == 1 { 4 } else { usize::from(self.bits / 8) }
    }
}

/// The sources of an instruction. One that it lacks reads as zero.
pub(super) struct Sources(SmallVec<[(Shape, Lanes); 4]>);

impl Sources {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn shape(&self, source: usize) -> Shape {
        self.0.get(source).map_or(Shape::new(32, 1), |(shape, _)| *shape)
    }

    pub(super) fn vector(&self, source: usize, lane: usize) -> &[u64] {
        self.0.get(source).and_then(|(_, lanes)| lanes.get(lane)).map_or(&[], |vector| vector)
    }

    pub(super) fn scalar(&self, source: usize, lane: usize) -> u64 {
        component(self.vector(source, lane), 0)
    }
}

impl Subgroup<'_> {
    pub(super) fn sources(&self, id: InstrId) -> Result<Sources> {
        self.shader.srcs(id).iter().map(|src| self.read(src)).collect::<Result<_>>().map(Sources)
    }

    pub(super) fn read(&self, src: &Src) -> Result<(Shape, Lanes)> {
        match src.operand {
            Operand::Value(value) => Ok((self.value_shape(value), self.value(value)?)),
            Operand::Literal(number) => {
                Ok((Shape::new(64, 1), self.gather(|_| smallvec![number as u64])))
            }
            Operand::Register(register) => {
                let element = self.element(register)?;
                Ok((
                    self.register_shape(register),
                    self.gather(|lane| self.register(element(lane), lane)),
                ))
            }
            _ => Err(Error::new("this kind of operand cannot be run")),
        }
    }

    fn value(&self, value: ValueId) -> Result<Lanes> {
        let missing = || {
            Error::new(format!("value {} is used before it is defined", self.shader[value].number))
        };
        self.values[value.index()].clone().ok_or_else(missing)
    }

    pub(super) fn gather(&self, mut vector: impl FnMut(usize) -> Vector) -> Lanes {
        let mut lanes = vec![Vector::new(); self.position.grid.lanes];
        lanes_of(self.active).for_each(|lane| lanes[lane] = vector(lane));
        Rc::new(lanes)
    }

    fn value_shape(&self, value: ValueId) -> Shape {
        Shape::new(self.shader[value].bits, self.shader[value].components)
    }

    fn register_shape(&self, register: RegisterRef) -> Shape {
        let declared = &self.shader[register.id];
        Shape::new(declared.bits, if declared.declared { declared.components } else { 4 })
    }

    pub(super) fn dest_shape(&self, id: InstrId) -> Shape {
        match &self.shader[id].dest {
            Dest::Value(value) => self.value_shape(*value),
            Dest::Register(dest) => self.register_shape(dest.register),
            _ => Shape::new(32, 1),
        }
    }

    pub(super) fn dest_mask(&self, id: InstrId) -> u64 {
        let all = mask(self.dest_shape(id).components as u8);
        match &self.shader[id].dest {
            Dest::Register(dest) => {
                dest.write_mask.map_or(all, |(written, _)| all & u64::from(written))
            }
            _ => all,
        }
    }

    /// Which element of a register each lane means.
    fn element(&self, register: RegisterRef) -> Result<impl Fn(usize) -> RegisterKey + use<>> {
        let index = register
            .indirect
            .map(|index| self.read(&self.shader.indirects[index as usize]))
            .transpose()?;
        Ok(move |lane: usize| {
            let index = index.as_ref().map_or(0, |(_, lanes)| component(&lanes[lane], 0) as u32);
            RegisterKey::Named(register.id, register.base_offset.wrapping_add(index))
        })
    }

    fn register(&self, key: RegisterKey, lane: usize) -> Vector {
        self.registers.get(&key).map(|lanes| lanes[lane].clone()).unwrap_or_default()
    }

    fn register_mut(&mut self, key: RegisterKey, lane: usize) -> Result<&mut Vector> {
        if self.registers.len() > MAX_REGISTER_ELEMENTS {
            return Err(Error::new("the shader writes too many elements of register arrays"));
        }
        let empty = || Rc::new(vec![Vector::new(); self.position.grid.lanes]);
        Ok(&mut Rc::make_mut(self.registers.entry(key).or_insert_with(empty))[lane])
    }

    /// Gives the destination a result in each active lane, from the lowest. The other lanes keep
    /// theirs.
    pub(super) fn define(
        &mut self,
        id: InstrId,
        mut result: impl FnMut(usize) -> Result<Vector>,
    ) -> Result<()> {
        let shape = self.dest_shape(id);
        let mut sized = |lane| -> Result<Vector> {
            let mut vector = result(lane)?;
            vector.resize(shape.components, 0);
            vector.iter_mut().for_each(|part| *part &= mask(shape.bits));
            Ok(vector)
        };
        match &self.shader[id].dest {
            Dest::Value(value) => {
                let empty = || Rc::new(vec![Vector::new(); self.position.grid.lanes]);
                let lanes = Rc::make_mut(self.values[value.index()].get_or_insert_with(empty));
                lanes_of(self.active)
                    .try_for_each(|lane| sized(lane).map(|vector| lanes[lane] = vector))
            }
            Dest::Register(dest) => {
                let (element, written) = (self.element(dest.register)?, self.dest_mask(id));
                lanes_of(self.active).try_for_each(|lane| {
                    let (vector, register) =
                        (sized(lane)?, self.register_mut(element(lane), lane)?);
                    lanes_of(written)
                        .for_each(|index| set_component(register, index, vector[index]));
                    Ok(())
                })
            }
            _ => lanes_of(self.active).try_for_each(|lane| sized(lane).map(drop)),
        }
    }

    pub(super) fn define_scalar(
        &mut self,
        id: InstrId,
        mut result: impl FnMut(usize) -> u64,
    ) -> Result<()> {
        self.define(id, |lane| Ok(smallvec![result(lane)]))
    }

    /// Defines the result from a function of the lane and the component.
    pub(super) fn define_each(
        &mut self,
        id: InstrId,
        mut part: impl FnMut(usize, usize) -> Result<u64>,
    ) -> Result<()> {
        let components = self.dest_shape(id).components;
        self.define(id, |lane| (0..components).map(|index| part(lane, index)).collect())
    }

    pub(super) fn register_access(&mut self, call: &Call) -> Option<Result<()>> {
        let Call { id, ref sources, .. } = *call;
        let key = |handle: usize, lane| {
            let element =
                call.index(IndexKind::base).wrapping_add(sources.scalar(handle + 1, lane));
            RegisterKey::Declared(sources.scalar(handle, lane), element as u32)
        };
        let is_set = |kind| call.index(kind) != 0;
        Some(match call.op {
            Intrinsic::decl_reg => self.define_scalar(id, |_| id.0.into()),
            Intrinsic::load_reg | Intrinsic::load_reg_indirect => {
                let sign = float::sign_bit(self.dest_shape(id).bits);
                let [clear, flip] = [IndexKind::legacy_fabs, IndexKind::legacy_fneg]
                    .map(|kind| if is_set(kind) { sign } else { 0 });
                let held = self.gather(|lane| self.register(key(0, lane), lane));
                self.define_each(
                    id,
                    |lane, index| Ok(component(&held[lane], index) & !clear ^ flip),
                )
            }
            Intrinsic::store_reg | Intrinsic::store_reg_indirect => lanes_of(self.active)
                .try_for_each(|lane| {
                    let register = self.register_mut(key(1, lane), lane)?;
                    for index in call.written(0) {
                        let value = component(sources.vector(0, lane), index);
                        let clamped = || super::alu::saturate(value, sources.shape(0).bits);
                        set_component(
                            register,
                            index,
                            if is_set(IndexKind::legacy_fsat) { clamped() } else { value },
                        );
                    }
                    Ok(())
                }),
            _ => return None,
        })
    }
}
