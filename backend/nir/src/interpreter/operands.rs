//! Reading sources and writing destinations.

use std::rc::Rc;

use ir_syntax::ir::{Dest, InstrId, Operand, RegisterRef, Src, ValueId};
use smallvec::{SmallVec, smallvec};
use world::{Datum, lanes_of, mask};

use super::{Result, Subgroup, invocation_at};
use crate::Error;

pub(super) const MAX_COMPONENTS: usize = 16;

/// The components that one lane holds. Those past the end are zero.
pub(super) type Vector = SmallVec<[u64; 4]>;
pub(super) type Lanes = Rc<Value>;

pub(super) fn component(vector: &[u64], index: usize) -> u64 {
    vector.get(index).copied().unwrap_or(0)
}

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) bits: u8,
    pub(super) components: usize,
}

impl Shape {
    /// A fragment of a dump may not give sizes.
    pub(super) fn new(bits: u8, components: u8) -> Self {
        let bits = if matches!(bits, 1 | 8 | 16 | 64) { bits } else { 32 };
        Shape { bits, components: usize::from(components).clamp(1, MAX_COMPONENTS) }
    }

    /// The bytes that a component takes in memory.
    pub(super) fn bytes(self) -> usize {
        if self.bits == 1 { 4 } else { usize::from(self.bits / 8) }
    }
}

/// A value in every lane.
#[derive(Clone)]
pub(super) struct Value {
    shape: Shape,
    /// The components of one lane after those of another, and then for each component the lanes in
    /// which it is undefined.
    words: SmallVec<[u64; 5]>,
    marks_at: usize,
}

impl Value {
    fn new(shape: Shape, width: usize) -> Self {
        let marks_at = width * shape.components;
        Value { shape, words: smallvec![0; marks_at + shape.components], marks_at }
    }

    fn vector(&self, lane: usize) -> &[u64] {
        let start = lane * self.shape.components;
        self.words[..self.marks_at].get(start..start + self.shape.components).unwrap_or(&[])
    }

    pub(super) fn datum(&self, lane: usize, index: usize) -> Datum {
        let (words, at) = (&*self.words, lane * self.shape.components + index);
        if index >= self.shape.components || at >= self.marks_at {
            return Datum::new(0, self.shape.bits);
        }
        let is_undefined = words[self.marks_at + index] >> lane & 1 == 1;
        Datum { bits: words[at], size: self.shape.bits, is_undefined }
    }

    fn set(&mut self, lane: usize, data: &[Datum]) {
        let (parts, marks) = self.words.split_at_mut(self.marks_at);
        for ((part, mark), datum) in parts[lane * data.len()..].iter_mut().zip(marks).zip(data) {
            *part = datum.bits;
            *mark = *mark & !(1 << lane) | u64::from(datum.is_undefined) << lane;
        }
    }

    fn undefined_lanes(&self) -> u64 {
        self.words[self.marks_at..].iter().fold(0, |all, lanes| all | lanes)
    }
}

/// The sources of an instruction. One that it lacks reads as zero.
pub(super) struct Sources(SmallVec<[Lanes; 4]>);

impl Sources {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn shape(&self, source: usize) -> Shape {
        self.0.get(source).map_or(Shape::new(32, 1), |value| value.shape)
    }

    pub(super) fn vector(&self, source: usize, lane: usize) -> &[u64] {
        self.0.get(source).map_or(&[], |value| value.vector(lane))
    }

    pub(super) fn scalar(&self, source: usize, lane: usize) -> u64 {
        component(self.vector(source, lane), 0)
    }

    pub(super) fn datum(&self, source: usize, lane: usize, index: usize) -> Datum {
        self.0.get(source).map_or(Datum::new(0, 32), |value| value.datum(lane, index))
    }

    /// The lanes in which some component of some source is undefined.
    pub(super) fn undefined_lanes(&self) -> u64 {
        self.undefined_lanes_but(usize::MAX)
    }

    /// The same for the sources other than one, such as those that give a store its address.
    pub(super) fn undefined_lanes_but(&self, value: usize) -> u64 {
        let others = self.0.iter().enumerate().filter(|&(source, _)| source != value);
        others.fold(0, |all, (_, value)| all | value.undefined_lanes())
    }
}

impl Subgroup<'_> {
    pub(super) fn sources(&self, id: InstrId) -> Result<Sources> {
        let mut sources = SmallVec::new();
        for src in self.shader.srcs(id) {
            sources.push(self.read(src)?);
        }
        Ok(Sources(sources))
    }

    pub(super) fn read(&self, src: &Src) -> Result<Lanes> {
        match src.operand {
            Operand::Value(value) => self.value(value),
            Operand::Literal(number) => {
                Ok(self.gather(Shape::new(64, 1), |_, _| Datum::new(number as u64, 64)))
            }
            Operand::Register(register) => self.read_register(register),
            _ => Err(Error::new("this kind of operand cannot be run")),
        }
    }

    fn value(&self, value: ValueId) -> Result<Lanes> {
        let missing = || {
            Error::new(format!("value {} is used before it is defined", self.shader[value].number))
        };
        self.values[value.index()].clone().ok_or_else(missing)
    }

    /// A value from a function of the lane and the component.
    pub(super) fn gather(&self, shape: Shape, part: impl Fn(usize, usize) -> Datum) -> Lanes {
        let mut value = Value::new(shape, self.width);
        for lane in lanes_of(self.active) {
            let data: SmallVec<[_; 4]> = (0..shape.components).map(|at| part(lane, at)).collect();
            value.set(lane, &data);
        }
        Rc::new(value)
    }

    pub(super) fn register_shape(&self, register: RegisterRef) -> Shape {
        let declared = &self.shader[register.id];
        Shape::new(declared.bits, if declared.declared { declared.components } else { 4 })
    }

    pub(super) fn dest_shape(&self, id: InstrId) -> Shape {
        match &self.shader[id].dest {
            &Dest::Value(value) => {
                Shape::new(self.shader[value].bits, self.shader[value].components)
            }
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

    /// Has `fill` give the destination its components in each active lane, from the lowest. The
    /// other lanes keep theirs.
    pub(super) fn define_lanes(
        &mut self,
        id: InstrId,
        mut fill: impl FnMut(usize, &mut [Datum]) -> Result<()>,
    ) -> Result<()> {
        let (shape, observer, position) =
            (self.dest_shape(id), self.options.observer, self.position);
        let (kept, lost) = (mask(shape.bits), self.lost);
        let mut data: SmallVec<[Datum; 4]> = smallvec![Datum::default(); shape.components];
        let data = &mut *data;
        let mut compute = |lane: usize, data: &mut [Datum]| -> Result<()> {
            fill(lane, data)?;
            for datum in data.iter_mut() {
                let is_undefined = datum.is_undefined || lost >> lane & 1 == 1;
                *datum = Datum { bits: datum.bits & kept, size: shape.bits, is_undefined };
            }
            if let Some(observer) = observer {
                observer(id, invocation_at(position, lane), data);
            }
            Ok(())
        };
        match &self.shader[id].dest {
            Dest::Value(value) => {
                let empty = || Rc::new(Value::new(shape, self.width));
                let value = Rc::make_mut(self.values[value.index()].get_or_insert_with(empty));
                lanes_of(self.active)
                    .try_for_each(|lane| compute(lane, data).map(|()| value.set(lane, data)))
            }
            Dest::Register(dest) => {
                let (element, written) = (self.element(dest.register)?, self.dest_mask(id));
                lanes_of(self.active).try_for_each(|lane| {
                    compute(lane, data)?;
                    let parts = lanes_of(written).map(|index| (index, data[index]));
                    self.write_register(element(lane), lane, parts)
                })
            }
            _ => lanes_of(self.active).try_for_each(|lane| fill(lane, data)),
        }
    }

    /// Defines the result from a function of the lane and the component.
    pub(super) fn define_data(
        &mut self,
        id: InstrId,
        mut part: impl FnMut(usize, usize) -> Result<Datum>,
    ) -> Result<()> {
        self.define_lanes(id, |lane, data| {
            (0..data.len()).try_for_each(|index| part(lane, index).map(|it| data[index] = it))
        })
    }

    /// The same, with a result that is undefined in the lanes where a source is.
    pub(super) fn define_each(
        &mut self,
        id: InstrId,
        mut part: impl FnMut(usize, usize) -> Result<u64>,
    ) -> Result<()> {
        let suspect = self.suspect;
        self.define_data(id, |lane, index| {
            Ok(Datum::new(part(lane, index)?, 64).undefined_if(suspect >> lane & 1 == 1))
        })
    }

    pub(super) fn define(
        &mut self,
        id: InstrId,
        mut result: impl FnMut(usize) -> Result<Vector>,
    ) -> Result<()> {
        let mut vector = Vector::new();
        self.define_each(id, |lane, index| {
            if index == 0 {
                vector = result(lane)?;
            }
            Ok(component(&vector, index))
        })
    }

    pub(super) fn define_scalar(
        &mut self,
        id: InstrId,
        mut result: impl FnMut(usize) -> u64,
    ) -> Result<()> {
        self.define_each(id, |lane, index| Ok(if index == 0 { result(lane) } else { 0 }))
    }

    pub(super) fn define_as(&mut self, id: InstrId, value: &Value) -> Result<()> {
        self.define_data(id, |lane, index| Ok(value.datum(lane, index)))
    }
}
