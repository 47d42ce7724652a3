//! The descriptors that a shader declares.

use ash::vk::DescriptorType as Type;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Dim, Op, StorageClass};

use super::{Shader, literal};

/// For an array whose length the application decides. It moves later bindings, and nothing else.
const OPEN_LENGTH: u32 = 1024;

#[derive(Clone, Copy)]
pub(in crate::cli::capture) struct Binding {
    pub(in crate::cli::capture) kind: Type,
    pub(in crate::cli::capture) count: u32,
    is_used: bool,
}

impl Binding {
    /// The descriptor that serves two variables, if there is one.
    pub(in crate::cli::capture) fn shared_with(self, other: Binding) -> Option<Binding> {
        let parts = [Type::SAMPLER, Type::SAMPLED_IMAGE, Type::COMBINED_IMAGE_SAMPLER];
        let kind = if self.kind == other.kind {
            self.kind
        } else if parts.contains(&self.kind) && parts.contains(&other.kind) {
            Type::COMBINED_IMAGE_SAMPLER
        } else {
            return if self.is_used { (!other.is_used).then_some(self) } else { Some(other) };
        };
        let (count, is_used) = (self.count.max(other.count), self.is_used || other.is_used);
        Some(Binding { kind, count, is_used })
    }
}

impl Shader {
    /// With their sets and numbers.
    pub(in crate::cli::capture) fn bindings(&self) -> impl Iterator<Item = ((u32, u32), Binding)> {
        let module = &self.module;
        module.variables().filter_map(|(id, class, mut content)| {
            let number = module.decorated_number(id, None, Decoration::Binding)?;
            let set = module.decorated_number(id, None, Decoration::DescriptorSet).unwrap_or(0);
            let mut count = 1u32;
            while matches!(content.class.opcode, Op::TypeArray | Op::TypeRuntimeArray) {
                count = count.saturating_mul(module.length(content).unwrap_or(OPEN_LENGTH));
                content = module.operand(content, 0)?;
            }
            let kind = self.descriptor_type(class, content)?;
            Some(((set, number), Binding { kind, count, is_used: self.mentions.contains(&id) }))
        })
    }

    fn descriptor_type(&self, class: StorageClass, content: &Instruction) -> Option<Type> {
        // Before SPIR-V 1.3, storage buffers are in the class of uniforms.
        let is_storage_buffer = class == StorageClass::StorageBuffer
            || self.module.is_decorated(content.result_id?, None, Decoration::BufferBlock);
        Some(match content.class.opcode {
            Op::TypeStruct if is_storage_buffer => Type::STORAGE_BUFFER,
            Op::TypeStruct => Type::UNIFORM_BUFFER,
            Op::TypeSampler => Type::SAMPLER,
            Op::TypeAccelerationStructureKHR => Type::ACCELERATION_STRUCTURE_KHR,
            Op::TypeImage => image_type(content)?,
            Op::TypeSampledImage => match image_type(self.module.operand(content, 0)?)? {
                Type::SAMPLED_IMAGE => Type::COMBINED_IMAGE_SAMPLER,
                other => other,
            },
            _ => return None,
        })
    }
}

fn image_type(image: &Instruction) -> Option<Type> {
    let [_, Operand::Dim(dimension), _, _, _, sampled, ..] = image.operands.as_slice() else {
        return None;
    };
    let is_storage = literal(sampled)? == 2;
    Some(match dimension {
        Dim::DimSubpassData => Type::INPUT_ATTACHMENT,
        Dim::DimBuffer if is_storage => Type::STORAGE_TEXEL_BUFFER,
        Dim::DimBuffer => Type::UNIFORM_TEXEL_BUFFER,
        _ if is_storage => Type::STORAGE_IMAGE,
        _ => Type::SAMPLED_IMAGE,
    })
}
