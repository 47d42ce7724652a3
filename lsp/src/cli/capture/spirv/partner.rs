//! Shaders that stand on the other side of a user's inputs or outputs.
//!
//! Mesa's linker removes varyings that are unread, constant or equal, and moves arithmetic on them
//! from one stage to the other. So a partner ties each component to a value that only its own stage
//! has.

use anyhow::Result;
use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Instruction, Operand};
use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel,
    FunctionControl, GlslStd450Op, MemoryModel, Op, StorageClass, Word,
};

use super::varyings::Scalar;
use super::{Number, Place, Varying};

const FLOAT: Scalar = Scalar { number: Number::Float, bits: 32 };
const INT: Scalar = Scalar { number: Number::Signed, bits: 32 };

fn plain(place: Place, scalar: Scalar, count: u32) -> Varying {
    Varying { place, scalar, count, is_per_primitive: false, is_second_source: false }
}

/// A vertex shader that writes these.
pub(in crate::cli::capture) fn vertex(outputs: &[Varying]) -> Result<Vec<u32>> {
    let position = plain(Place::BuiltIn(BuiltIn::Position), FLOAT, 4);
    let mut partner = Partner::new(ExecutionModel::Vertex)?;
    let index = partner.load(&plain(Place::BuiltIn(BuiltIn::VertexIndex), INT, 1))?[0];
    let mut chain = partner.convert(index, INT, FLOAT)?;
    for output in outputs.iter().filter(|it| it.place != position.place).chain([&position]) {
        chain = partner.store(output, chain)?;
    }
    partner.finish()
}

/// A fragment shader that reads those of these that have a location.
///
/// Each has a comparison of its own: in a sum or a product, one zero or undefined component would
/// take the others with it.
pub(in crate::cli::capture) fn fragment(inputs: &[Varying]) -> Result<Vec<u32>> {
    let mut partner = Partner::new(ExecutionModel::Fragment)?;
    let position = partner.load(&plain(Place::BuiltIn(BuiltIn::FragCoord), FLOAT, 4))?;
    let (x, mut colour) = (position[0], position[1]);
    for input in inputs.iter().filter(|input| matches!(input.place, Place::Location { .. })) {
        for component in partner.load(input)? {
            colour = partner.change_if_equal(colour, x, component, input.scalar)?;
        }
    }
    partner.store(&plain(Place::Location { location: 0, component: 0 }, FLOAT, 4), colour)?;
    partner.finish()
}

struct Partner {
    builder: Builder,
    stage: ExecutionModel,
    function: Word,
    library: Word,
    interface: Vec<Word>,
    capabilities: Vec<Capability>,
}

impl Partner {
    fn new(stage: ExecutionModel) -> Result<Partner> {
        let mut builder = Builder::new();
        builder.set_version(1, 5);
        builder.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
        let library = builder.ext_inst_import("GLSL.std.450");
        let void = builder.type_void();
        let signature = builder.type_function(void, []);
        let function = builder.begin_function(void, None, FunctionControl::NONE, signature)?;
        builder.begin_block(None)?;
        let capabilities = vec![Capability::Shader];
        Ok(Partner { builder, stage, function, library, interface: Vec::new(), capabilities })
    }

    fn finish(mut self) -> Result<Vec<u32>> {
        let builder = &mut self.builder;
        builder.ret()?;
        builder.end_function()?;
        builder.name(self.function, "main");
        builder.entry_point(self.stage, self.function, "main", &self.interface);
        if self.stage == ExecutionModel::Fragment {
            builder.execution_mode(self.function, ExecutionMode::OriginUpperLeft, []);
        }
        if self.capabilities.contains(&Capability::MeshShadingEXT) {
            builder.extension("SPV_EXT_mesh_shader");
        }
        self.capabilities.sort();
        self.capabilities.dedup();
        self.capabilities.into_iter().for_each(|capability| builder.capability(capability));
        Ok(self.builder.module().assemble())
    }

    fn scalar_type(&mut self, scalar: Scalar) -> Word {
        use Capability::*;
        self.capabilities.extend_from_slice(match (scalar.number, scalar.bits) {
            (Number::Float, 16) => &[Float16, StorageInputOutput16],
            (Number::Float, 64) => &[Float64],
            (_, 16) => &[Int16, StorageInputOutput16],
            (_, 64) => &[Int64],
            _ => &[],
        });
        match scalar.number {
            Number::Float => self.builder.type_float(scalar.bits, None),
            number => self.builder.type_int(scalar.bits, (number == Number::Signed).into()),
        }
    }

    /// The variable, the type of its content, and whether that has parts.
    fn declare(&mut self, varying: &Varying, class: StorageClass) -> (Word, Word, bool) {
        let scalar = self.scalar_type(varying.scalar);
        let content = match varying.place {
            Place::BuiltIn(BuiltIn::ClipDistance | BuiltIn::CullDistance) => {
                let int = self.scalar_type(INT);
                let length = self.builder.constant_bit32(int, varying.count);
                self.builder.type_array(scalar, length)
            }
            _ if varying.count > 1 => self.builder.type_vector(scalar, varying.count),
            _ => scalar,
        };
        let pointer = self.builder.type_pointer(None, class, content);
        let variable = self.builder.id();
        let declaration =
            Instruction::new(Op::Variable, Some(pointer), Some(variable), vec![class.into()]);
        self.builder.module_mut().types_global_values.push(declaration);
        self.interface.push(variable);
        self.decorate(variable, varying, class);
        (variable, content, content != scalar)
    }

    fn decorate(&mut self, variable: Word, varying: &Varying, class: StorageClass) {
        let builder = &mut self.builder;
        match varying.place {
            Place::Location { location, component } => {
                builder.decorate(variable, Decoration::Location, [location.into()]);
                builder.decorate(variable, Decoration::Component, [component.into()]);
                let interpolates =
                    varying.scalar.number == Number::Float && varying.scalar.bits < 64;
                if class == StorageClass::Input && !interpolates {
                    builder.decorate(variable, Decoration::Flat, []);
                }
            }
            Place::BuiltIn(built_in) => {
                builder.decorate(variable, Decoration::BuiltIn, [built_in.into()]);
                self.capabilities.extend(match built_in {
                    BuiltIn::ClipDistance => Some(Capability::ClipDistance),
                    BuiltIn::CullDistance => Some(Capability::CullDistance),
                    BuiltIn::Layer => Some(Capability::ShaderLayer),
                    BuiltIn::ViewportIndex => Some(Capability::ShaderViewportIndex),
                    _ => None,
                });
            }
        }
        if varying.is_per_primitive {
            builder.decorate(variable, Decoration::PerPrimitiveEXT, []);
            self.capabilities.push(Capability::MeshShadingEXT);
        }
    }

    /// The components of an input.
    fn load(&mut self, input: &Varying) -> Result<Vec<Word>> {
        let (variable, content, has_parts) = self.declare(input, StorageClass::Input);
        let whole = self.builder.load(content, None, variable, None, [])?;
        if !has_parts {
            return Ok(vec![whole]);
        }
        let scalar = self.scalar_type(input.scalar);
        let part = |index| Ok(self.builder.composite_extract(scalar, None, whole, [index])?);
        (0..input.count).map(part).collect()
    }

    /// Fills an output with further links of the chain, and returns the last.
    fn store(&mut self, output: &Varying, mut chain: Word) -> Result<Word> {
        let (variable, content, has_parts) = self.declare(output, StorageClass::Output);
        let mut parts = Vec::new();
        for _ in 0..output.count {
            chain = self.next_link(chain)?;
            parts.push(self.convert(chain, FLOAT, output.scalar)?);
        }
        let whole = match has_parts {
            true => self.builder.composite_construct(content, None, parts)?,
            false => parts[0],
        };
        self.builder.store(variable, whole, None, [])?;
        Ok(chain)
    }

    /// The float takes the component's type, as a conversion of the component could be moved.
    fn change_if_equal(
        &mut self,
        chain: Word,
        float: Word,
        component: Word,
        scalar: Scalar,
    ) -> Result<Word> {
        let (other, boolean) = (self.convert(float, FLOAT, scalar)?, self.builder.type_bool());
        let is_equal = match scalar.number {
            Number::Float => self.builder.f_ord_equal(boolean, None, other, component)?,
            _ => self.builder.i_equal(boolean, None, other, component)?,
        };
        let (changed, result) = (self.next_link(chain)?, self.scalar_type(FLOAT));
        Ok(self.builder.select(result, None, is_equal, changed, chain)?)
    }

    /// `sin(x) + x`, of which a compiler knows neither the value nor the range.
    fn next_link(&mut self, chain: Word) -> Result<Word> {
        let float = self.scalar_type(FLOAT);
        let (sine, argument) = (GlslStd450Op::Sin as Word, [Operand::IdRef(chain)]);
        let sine = self.builder.ext_inst(float, None, self.library, sine, argument)?;
        Ok(self.builder.f_add(float, None, sine, chain)?)
    }

    /// One of the two types is a float.
    fn convert(&mut self, value: Word, from: Scalar, to: Scalar) -> Result<Word> {
        let result = self.scalar_type(to);
        Ok(match (from.number, to.number) {
            _ if from == to => value,
            (Number::Float, Number::Float) => self.builder.f_convert(result, None, value)?,
            (Number::Float, _) => self.builder.convert_f_to_s(result, None, value)?,
            _ => self.builder.convert_s_to_f(result, None, value)?,
        })
    }
}
