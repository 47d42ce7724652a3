//! Registers in both their forms: operands that name them, and the intrinsics on `decl_reg`.

use ir_syntax::ir::{InstrId, RegisterId, RegisterRef};
use ir_syntax::ops::{IndexKind, Intrinsic};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use world::{Datum, float, lanes_of};

use super::operands::Lanes;
use super::{Call, Result, Subgroup, alu};
use crate::Error;

const MAX_ELEMENTS: usize = 1 << 22;

/// By element and lane.
pub(super) type Registers = FxHashMap<(Element, usize), SmallVec<[Datum; 4]>>;

/// One element of a register, which is its only one unless it is an array.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Element {
    Named(RegisterId, u32),
    /// The value of a `decl_reg` is its instruction's id.
    Declared(InstrId, u32),
    /// The index is undefined, or past the end.
    Unknown,
}

impl Element {
    fn checked(self, index: Datum, length: u64) -> Self {
        let (Element::Named(_, at) | Element::Declared(_, at)) = self else { return self };
        let is_outside = length > 0 && u64::from(at) >= length;
        if index.is_undefined || is_outside { Element::Unknown } else { self }
    }
}

impl Subgroup<'_> {
    /// Which element of a register each lane means.
    pub(super) fn element(
        &self,
        register: RegisterRef,
    ) -> Result<impl Fn(usize) -> Element + use<>> {
        let index = register
            .indirect
            .map(|index| self.read(&self.shader.indirects[index as usize]))
            .transpose()?;
        let length = self.shader[register.id].array_length;
        Ok(move |lane: usize| {
            let index = index.as_ref().map_or(Datum::default(), |value| value.datum(lane, 0));
            Element::Named(register.id, register.base_offset.wrapping_add(index.bits as u32))
                .checked(index, length.into())
        })
    }

    pub(super) fn read_register(&self, register: RegisterRef) -> Result<Lanes> {
        let element = self.element(register)?;
        let shape = self.register_shape(register);
        Ok(self.gather(shape, |lane, index| self.register(element(lane), lane, index)))
    }

    fn register(&self, element: Element, lane: usize, index: usize) -> Datum {
        let held = self.registers.get(&(element, lane)).and_then(|data| data.get(index));
        held.copied().unwrap_or(Datum::undefined(32))
    }

    pub(super) fn write_register(
        &mut self,
        element: Element,
        lane: usize,
        parts: impl Iterator<Item = (usize, Datum)>,
    ) -> Result<()> {
        if self.registers.len() > MAX_ELEMENTS {
            return Err(Error::new("the shader writes too many elements of register arrays"));
        }
        if element == Element::Unknown {
            self.lose(1 << lane);
            return Ok(());
        }
        let held = self.registers.entry((element, lane)).or_default();
        for (index, datum) in parts {
            held.resize(held.len().max(index + 1), Datum::undefined(32));
            held[index] = datum;
        }
        Ok(())
    }

    pub(super) fn register_access(&mut self, call: &Call) -> Option<Result<()>> {
        let Call { id, shader, ref sources, .. } = *call;
        let element = |handle: usize, lane| {
            let declaration = InstrId(sources.scalar(handle, lane) as u32);
            let index = sources.datum(handle + 1, lane, 0);
            let length = shader.instrs.get(declaration.index()).and_then(|_| {
                shader.intrinsic_index(declaration, IndexKind::num_array_elems)?.number
            });
            let at = call.index(IndexKind::base).wrapping_add(index.bits);
            Element::Declared(declaration, at as u32).checked(index, length.unwrap_or(0) as u64)
        };
        let is_set = |kind| call.index(kind) != 0;
        Some(match call.op {
            Intrinsic::decl_reg => self.define_scalar(id, |_| id.0.into()),
            Intrinsic::load_reg | Intrinsic::load_reg_indirect => {
                let shape = self.dest_shape(id);
                let [clear, flip] = [IndexKind::legacy_fabs, IndexKind::legacy_fneg]
                    .map(|kind| if is_set(kind) { float::sign_bit(shape.bits) } else { 0 });
                let held = self.gather(shape, |lane, index| {
                    let datum = self.register(element(0, lane), lane, index);
                    Datum { bits: datum.bits & !clear ^ flip, ..datum }
                });
                self.define_as(id, &held)
            }
            Intrinsic::store_reg | Intrinsic::store_reg_indirect => {
                let saturates = is_set(IndexKind::legacy_fsat);
                lanes_of(self.active).try_for_each(|lane| {
                    let parts = call.written(0).map(|index| {
                        let datum = sources.datum(0, lane, index);
                        (index, if saturates { alu::saturate(datum) } else { datum })
                    });
                    self.write_register(element(1, lane), lane, parts)
                })
            }
            _ => return None,
        })
    }
}
