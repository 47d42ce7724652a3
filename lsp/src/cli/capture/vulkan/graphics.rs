//! The fixed state of a graphics pipeline. It is the plainest under which the driver keeps all
//! that the shaders do.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use ash::vk::{self, Format};
use rspirv::spirv::{BuiltIn, Capability, ExecutionMode, ExecutionModel as Stage, StorageClass};

use super::device::Device;
use super::pipelines::Created;
use crate::cli::capture::pipeline::Pipeline;
use crate::cli::capture::spirv::{Number, Place, Varying};

pub(super) fn create(
    device: &Device,
    pipeline: &Pipeline,
    stages: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
) -> Result<Created> {
    let varyings =
        |stage, class| pipeline.shader(stage).map_or(Ok(vec![]), |it| it.varyings(class));
    let modules = || pipeline.shaders.iter().map(|shader| &shader.module);
    let uses = |capability| modules().any(|module| module.has_capability(capability));

    let (attributes, stride) = attributes(device, &varyings(Stage::Vertex, StorageClass::Input)?)?;
    let buffers = [vk::VertexInputBindingDescription::default().stride(stride)];
    let vertices = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&buffers)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology(pipeline));
    let patch = pipeline.shaders.iter().filter(|shader| {
        matches!(shader.stage, Stage::TessellationControl | Stage::TessellationEvaluation)
    });
    let patch = patch.filter_map(|shader| shader.mode(ExecutionMode::OutputVertices)).next();
    let tessellation =
        vk::PipelineTessellationStateCreateInfo::default().patch_control_points(patch.unwrap_or(3));

    let viewports =
        vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let has_samples = uses(Capability::SampleRateShading)
        || uses(Capability::InterpolationFunction)
        || modules().any(|module| module.has_built_in(BuiltIn::SampleMask));
    let samples =
        if has_samples { vk::SampleCountFlags::TYPE_4 } else { vk::SampleCountFlags::TYPE_1 };
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::LESS)
        .stencil_test_enable(uses(Capability::StencilExportEXT));

    let colours = varyings(Stage::Fragment, StorageClass::Output)?;
    let formats = colour_formats(device, &colours)?;
    let blends = vec![blend(&colours); formats.len()];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let mut rendering = vk::PipelineRenderingCreateInfo::default()
        .view_mask(if uses(Capability::MultiView) { 0b11 } else { 0 })
        .color_attachment_formats(&formats)
        .depth_attachment_format(Format::D32_SFLOAT_S8_UINT)
        .stencil_attachment_format(Format::D32_SFLOAT_S8_UINT);
    let mut dynamic = vec![vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
    if uses(Capability::FragmentShadingRateKHR) {
        dynamic.push(vk::DynamicState::FRAGMENT_SHADING_RATE_KHR);
    }
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);

    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .vertex_input_state(&vertices)
        .input_assembly_state(&assembly)
        .tessellation_state(&tessellation)
        .viewport_state(&viewports)
        .rasterization_state(&rasterization)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(layout)
        .push_next(&mut rendering);
    // SAFETY: The modules and the layout are this device's, and the locations within its limits.
    Ok(unsafe { device.handle.create_graphics_pipelines(Default::default(), &[info], None) })
}

fn topology(pipeline: &Pipeline) -> vk::PrimitiveTopology {
    use vk::PrimitiveTopology as Topology;
    if pipeline.shader(Stage::TessellationControl).is_some() {
        return Topology::PATCH_LIST;
    }
    let takes = |mode| pipeline.shader(Stage::Geometry).is_some_and(|it| it.mode(mode).is_some());
    let inputs = [
        (ExecutionMode::InputPoints, Topology::POINT_LIST),
        (ExecutionMode::InputLines, Topology::LINE_LIST),
        (ExecutionMode::InputLinesAdjacency, Topology::LINE_LIST_WITH_ADJACENCY),
        (ExecutionMode::InputTrianglesAdjacency, Topology::TRIANGLE_LIST_WITH_ADJACENCY),
    ];
    inputs.into_iter().find(|&(mode, _)| takes(mode)).map_or(Topology::TRIANGLE_LIST, |it| it.1)
}

/// One vector for each location, wide enough for all that share it.
fn by_location(varyings: &[Varying], limit: u32, what: &str) -> Result<BTreeMap<u32, Varying>> {
    let mut vectors = BTreeMap::<u32, Varying>::new();
    for varying in varyings {
        let Place::Location { location, component } = varying.place else { continue };
        ensure!(location < limit, "it has only {limit} {what}");
        let end = component / varying.scalar.bits.div_ceil(32) + varying.count;
        let vector = vectors.entry(location).or_insert(*varying);
        vector.count = vector.count.max(end).min(4);
    }
    Ok(vectors)
}

/// Packed one after another in one buffer, each in the format of its type. Also returns the stride.
fn attributes(
    device: &Device,
    inputs: &[Varying],
) -> Result<(Vec<vk::VertexInputAttributeDescription>, u32)> {
    let (mut attributes, mut offset) = (Vec::new(), 0u32);
    let limit = device.limits.max_vertex_input_attributes;
    for (location, input) in by_location(inputs, limit, "vertex attributes")? {
        let bytes = input.scalar.bits.div_ceil(32) * 4;
        offset = offset.next_multiple_of(bytes);
        let format = full_format(input.scalar.number, bytes, input.count);
        attributes.push(vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format,
            offset,
        });
        offset += bytes * input.count;
    }
    Ok((attributes, offset))
}

/// Vulkan numbers its formats of 32 and 64 bits by size, then by components, then by kind.
fn full_format(number: Number, bytes: u32, count: u32) -> Format {
    let first = if bytes == 8 { Format::R64_UINT } else { Format::R32_UINT };
    let kind = match number {
        Number::Unsigned => 0,
        Number::Signed => 1,
        Number::Float => 2,
    };
    Format::from_raw(first.as_raw() + 3 * (count as i32 - 1) + kind)
}

fn colour_formats(device: &Device, outputs: &[Varying]) -> Result<Vec<Format>> {
    let mut formats = Vec::new();
    let limit = device.limits.max_color_attachments;
    for (location, output) in by_location(outputs, limit, "colour attachments")? {
        formats.resize(location as usize, Format::UNDEFINED);
        formats.push(match output.scalar.number {
            // RADV exports this as it does the formats of 8 bits.
            Number::Float => Format::R16G16B16A16_SFLOAT,
            integer => full_format(integer, 4, 4),
        });
    }
    Ok(formats)
}

fn blend(outputs: &[Varying]) -> vk::PipelineColorBlendAttachmentState {
    vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA)
        .blend_enable(outputs.iter().any(|output| output.is_second_source))
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::SRC1_COLOR)
        .dst_alpha_blend_factor(vk::BlendFactor::SRC1_ALPHA)
}
