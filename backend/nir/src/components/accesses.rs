//! Which components of which values and registers a line reads and writes, and how much room they
//! take.

use ir_syntax::ir::{Dest, InstrId, InstrKind, Operand, RegisterId, Shader, Src, ValueId};
use ir_syntax::ops::{IndexKind, Intrinsic};

use crate::{Divergent, Holder, Pressure};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name {
    /// The result of a `decl_reg` stands for its register.
    Value(ValueId),
    Register(RegisterId),
}

#[derive(Clone, Copy)]
struct Shape {
    bits: u32,
    components: u32,
    /// 0 unless it is an array, of which no write ends the life.
    elements: u32,
}

pub(super) struct Names<'a> {
    shader: &'a Shader,
    /// By value.
    is_divergent: Vec<bool>,
}

impl<'a> Names<'a> {
    pub(super) fn new(shader: &'a Shader) -> Self {
        let causes = crate::divergence(shader).into_iter().zip(&shader.values);
        let is_divergent = causes.map(|(cause, value)| match cause {
            Some(Divergent::Assumed) => value.printed_divergent.unwrap_or(true),
            cause => cause.is_some(),
        });
        let mut is_divergent: Vec<_> = is_divergent.collect();
        for line in (0..shader.instrs.len() as u32).map(InstrId) {
            if let InstrKind::Intrinsic(Intrinsic::load_reg | Intrinsic::load_reg_indirect, _) =
                shader[line].kind
                && let Some(register) = shader.srcs(line).first().and_then(Src::value)
                && let Some(loaded) = shader.dest_value(line)
            {
                is_divergent[register.index()] |= is_divergent[loaded.index()];
            }
        }
        Names { shader, is_divergent }
    }

    /// `None` for what an instruction encodes and no register holds.
    fn shape(&self, name: Name) -> Option<Shape> {
        let shader = self.shader;
        let (bits, components, elements) = match name {
            Name::Register(id) => {
                (shader[id].bits.into(), shader[id].components.into(), shader[id].array_length)
            }
            Name::Value(id) => match shader[id].def.map(|def| (def, &shader[def].kind)) {
                Some((_, InstrKind::Const(_) | InstrKind::Undef | InstrKind::Deref(_))) => {
                    return None;
                }
                Some((def, InstrKind::Intrinsic(Intrinsic::decl_reg, _))) => {
                    let index = |kind| self.index(def, kind).unwrap_or(0).min(u16::MAX.into());
                    (
                        index(IndexKind::bit_size),
                        index(IndexKind::num_components),
                        index(IndexKind::num_array_elems),
                    )
                }
                _ => (shader[id].bits.into(), shader[id].components.into(), 0),
            },
        };
        // A boolean takes a whole component, as does a value whose size the text does not give.
        Some(Shape {
            bits: if bits <= 1 { 32 } else { bits.min(64) },
            components: components.clamp(1, 16),
            elements,
        })
    }

    fn index(&self, line: InstrId, kind: IndexKind) -> Option<u32> {
        self.shader.intrinsic_index(line, kind)?.number?.try_into().ok()
    }

    pub(super) fn whole(&self, name: Name) -> Option<(Name, u16)> {
        Some((name, u16::MAX >> (16 - self.shape(name)?.components)))
    }

    /// Divergent components are in `vgprs`, and uniform ones in `sgprs`.
    pub(super) fn size(&self, name: Name, mask: u16) -> Pressure {
        let Some(Shape { bits, elements, .. }) = self.shape(name) else {
            return Pressure::default();
        };
        let size = (mask.count_ones() * bits).div_ceil(32) * elements.max(1);
        match name {
            Name::Value(id) if !self.is_divergent[id.index()] => Pressure { vgprs: 0, sgprs: size },
            _ => Pressure { vgprs: size, sgprs: 0 },
        }
    }

    pub(super) fn holder(&self, name: Name) -> Holder {
        match name {
            Name::Value(id) if self.shader[id].def.is_none() => Holder::Input(Some(id)),
            Name::Value(id) => Holder::Value(id),
            Name::Register(id) => Holder::Register(id),
        }
    }

    fn stored_register(&self, line: InstrId) -> Option<Name> {
        let is_store = matches!(
            self.shader[line].kind,
            InstrKind::Intrinsic(Intrinsic::store_reg | Intrinsic::store_reg_indirect, _)
        );
        name_of(self.shader.srcs(line).get(1).filter(|_| is_store)?)
    }

    pub(super) fn written(&self, line: InstrId) -> Option<(Name, u16)> {
        let (name, mask) = match &self.shader[line].dest {
            &Dest::Value(id) => return Some((Name::Value(id), u16::MAX)),
            Dest::Register(dest) => {
                (Name::Register(dest.register.id), dest.write_mask.map(|(mask, _)| mask))
            }
            _ => (
                self.stored_register(line)?,
                self.index(line, IndexKind::write_mask).map(|mask| mask as u16),
            ),
        };
        (self.shape(name)?.elements == 0).then_some((name, mask.unwrap_or(u16::MAX)))
    }

    /// A phi's sources are read at the ends of its predecessors.
    pub(super) fn read(&self, line: InstrId) -> impl Iterator<Item = (Name, u16)> {
        let (shader, instr) = (self.shader, &self.shader[line]);
        let srcs = if instr.kind == InstrKind::Phi { &[] } else { shader.srcs(line) };
        let stored = self.stored_register(line);
        let direct = srcs.iter().filter_map(move |src| {
            let (name, all) = self.whole(name_of(src).filter(|&name| Some(name) != stored)?)?;
            // Mesa prints a swizzle unless every component is read in place.
            let swizzled = src.swizzle.iter().fold(0, |mask, component| mask | 1 << component);
            Some((name, if swizzled & all == 0 { all } else { swizzled & all }))
        });
        let written =
            if let Dest::Register(dest) = &instr.dest { Some(dest.register) } else { None };
        let arrays = srcs.iter().filter_map(|src| {
            if let Operand::Register(array) = src.operand { Some(array) } else { None }
        });
        let indices = arrays
            .chain(written)
            .filter_map(|array| shader.indirects.get(array.indirect? as usize));
        direct.chain(indices.filter_map(|index| self.whole(name_of(index)?)))
    }
}

fn name_of(src: &Src) -> Option<Name> {
    match src.operand {
        Operand::Value(id) => Some(Name::Value(id)),
        Operand::Register(register) => Some(Name::Register(register.id)),
        _ => None,
    }
}
