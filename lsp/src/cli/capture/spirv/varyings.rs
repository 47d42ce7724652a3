//! A shader's inputs and outputs, taken apart into the vectors that fill one location each.

use std::fmt;

use anyhow::{Context, Result};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionModel as Stage, Op, StorageClass, Word};

use super::{Module, Shader, literal};

/// More than any device has.
const LOCATIONS: u32 = 64;
/// Types can nest and repeat without filling a location, so that alone bounds no walk.
const MAX_PARTS: u32 = 4096;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::cli::capture) enum Number {
    Float,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::cli::capture) struct Scalar {
    pub(in crate::cli::capture) number: Number,
    pub(in crate::cli::capture) bits: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::cli::capture) enum Place {
    Location { location: u32, component: u32 },
    BuiltIn(BuiltIn),
}

#[derive(Clone, Copy)]
pub(in crate::cli::capture) struct Varying {
    pub(in crate::cli::capture) place: Place,
    pub(in crate::cli::capture) scalar: Scalar,
    pub(in crate::cli::capture) count: u32,
    pub(in crate::cli::capture) is_per_primitive: bool,
    /// A fragment shader's second colour for blending.
    pub(in crate::cli::capture) is_second_source: bool,
}

impl Scalar {
    pub(super) fn of(definition: &Instruction) -> Option<Scalar> {
        let operand = |index: usize| literal(definition.operands.get(index)?);
        let number = match definition.class.opcode {
            Op::TypeFloat => Number::Float,
            Op::TypeInt if operand(1)? == 0 => Number::Unsigned,
            Op::TypeInt => Number::Signed,
            _ => return None,
        };
        Some(Scalar { number, bits: operand(0).filter(|bits| [8, 16, 32, 64].contains(bits))? })
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = match self.number {
            Number::Float => "a float",
            Number::Signed => "a signed integer",
            Number::Unsigned => "an unsigned integer",
        };
        write!(f, "{number} of {} bits", self.bits)
    }
}

impl Shader {
    /// Those that a stage can hand to the next, which leaves out what the hardware supplies.
    pub(in crate::cli::capture) fn varyings(&self, class: StorageClass) -> Result<Vec<Varying>> {
        let module = &*self.module;
        let mut walk = Walk { module, location: 0, parts_left: MAX_PARTS, found: Vec::new() };
        for (id, own_class, content) in module.variables() {
            if own_class != class || !self.interface.contains(&id) {
                continue;
            }
            let is_per_vertex = match (self.stage, class) {
                (Stage::TessellationControl | Stage::Geometry, StorageClass::Input)
                | (Stage::MeshEXT, StorageClass::Output) => true,
                _ => module.is_decorated(id, None, Decoration::PerVertexKHR),
            };
            let element = module.operand(content, 0);
            let is_arrayed = is_per_vertex && content.class.opcode == Op::TypeArray;
            let content = element.filter(|_| is_arrayed).unwrap_or(content);
            walk.declaration(id, None, content, Qualifiers::default()).with_context(|| {
                format!("cannot lay out the inputs and outputs of {}", self.file)
            })?;
        }
        Ok(walk.found)
    }
}

/// What the parts of a variable inherit from it.
#[derive(Clone, Copy, Default)]
struct Qualifiers {
    component: u32,
    is_per_primitive: bool,
    is_second_source: bool,
}

struct Walk<'a> {
    module: &'a Module,
    location: u32,
    parts_left: u32,
    found: Vec<Varying>,
}

impl Walk<'_> {
    /// A variable, or a member of a struct.
    fn declaration(
        &mut self,
        id: Word,
        member: Option<u32>,
        content: &Instruction,
        outer: Qualifiers,
    ) -> Option<()> {
        let module = self.module;
        let number = |kind| module.decorated_number(id, member, kind);
        let qualifiers = Qualifiers {
            component: number(Decoration::Component).unwrap_or(0),
            is_per_primitive: outer.is_per_primitive
                || module.is_decorated(id, member, Decoration::PerPrimitiveEXT),
            is_second_source: number(Decoration::Index) == Some(1),
        };
        self.location = number(Decoration::Location).unwrap_or(self.location);
        match module.decoration(id, member, Decoration::BuiltIn) {
            Some(&Operand::BuiltIn(built_in)) => self.built_in(built_in, content, qualifiers),
            _ => self.parts(content, qualifiers),
        }
    }

    fn built_in(&mut self, which: BuiltIn, content: &Instruction, with: Qualifiers) -> Option<()> {
        let (number, count) = match which {
            BuiltIn::Position => (Number::Float, 4),
            BuiltIn::PointSize => (Number::Float, 1),
            BuiltIn::Layer | BuiltIn::ViewportIndex => (Number::Signed, 1),
            BuiltIn::ClipDistance | BuiltIn::CullDistance => {
                (Number::Float, self.module.length(content).filter(|&length| length <= 8)?)
            }
            _ => return Some(()),
        };
        self.push(Place::BuiltIn(which), Scalar { number, bits: 32 }, count, with);
        Some(())
    }

    fn parts(&mut self, content: &Instruction, with: Qualifiers) -> Option<()> {
        self.parts_left = self.parts_left.checked_sub(1)?;
        let module = self.module;
        let inner = |index| module.operand(content, index);
        let size = || literal(content.operands.get(1)?);
        let repeats = match content.class.opcode {
            Op::TypeArray => module.length(content)?,
            Op::TypeMatrix => size()?,
            Op::TypeStruct => {
                return (0..content.operands.len()).try_for_each(|index| {
                    self.declaration(content.result_id?, Some(index as u32), inner(index)?, with)
                });
            }
            Op::TypeVector => return self.vector(Scalar::of(inner(0)?)?, size()?, with),
            _ => return self.vector(Scalar::of(content)?, 1, with),
        };
        (repeats <= LOCATIONS).then_some(())?;
        (0..repeats).try_for_each(|_| self.parts(inner(0)?, with))
    }

    fn vector(&mut self, scalar: Scalar, count: u32, with: Qualifiers) -> Option<()> {
        (self.location < LOCATIONS && (1..=4).contains(&count)).then_some(())?;
        let place = Place::Location { location: self.location, component: with.component };
        self.push(place, scalar, count, with);
        self.location += if scalar.bits * count > 128 { 2 } else { 1 };
        Some(())
    }

    fn push(&mut self, place: Place, scalar: Scalar, count: u32, with: Qualifiers) {
        let Qualifiers { is_per_primitive, is_second_source, .. } = with;
        self.found.push(Varying { place, scalar, count, is_per_primitive, is_second_source });
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use rspirv::binary::Assemble;
    use rspirv::dr::Builder;
    use rspirv::spirv::FunctionControl;

    use super::*;

    /// How many vectors a fragment shader reads, whose one input has the type that is made.
    fn inputs(make_type: impl Fn(&mut Builder, Word) -> Word) -> Result<usize> {
        let mut builder = Builder::new();
        let float = builder.type_float(32, None);
        let content = make_type(&mut builder, float);
        let pointer = builder.type_pointer(None, StorageClass::Input, content);
        let variable = builder.variable(pointer, None, StorageClass::Input, None);
        let main = builder.begin_function(float, None, FunctionControl::NONE, float)?;
        builder.end_function()?;
        builder.entry_point(Stage::Fragment, main, "main", [variable]);
        let module = Rc::new(Module::new(builder.module().assemble(), &[])?);
        Ok(Shader::all_in(&module, "a.spv")?[0].varyings(StorageClass::Input)?.len())
    }

    #[test]
    fn types_that_no_interface_can_have_are_refused() {
        let doubled = |builder: &mut Builder, part, times| {
            (0..times).fold(part, |part, _| builder.type_struct([part, part]))
        };
        assert_eq!(inputs(|builder, float| doubled(builder, float, 6)).unwrap(), 64);
        let endless = inputs(|builder, _| {
            let empty = builder.type_struct([]);
            doubled(builder, empty, 64)
        });
        assert!(endless.is_err());
        assert!(inputs(|builder, float| builder.type_vector(float, 0)).is_err());
    }
}
