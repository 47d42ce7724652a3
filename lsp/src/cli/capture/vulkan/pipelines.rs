//! Creates the pipeline, which is when the driver compiles and prints.

use std::ffi::CString;

use anyhow::{Context, Result, anyhow, ensure};
use ash::{khr, vk};
use rspirv::spirv::ExecutionModel as Stage;

use super::device::Device;
use super::graphics;
use crate::cli::capture::pipeline::{Kind, Pipeline, facts};
use crate::cli::capture::spirv::Shader;

/// Returns the wave sizes of the user's stages.
pub(super) fn compile(device: &Device, pipeline: &Pipeline, wave: Option<u8>) -> Result<Vec<u32>> {
    let layout = layout(device, pipeline)?;
    let parts = pipeline.shaders.iter().map(|shader| StageParts::new(device, shader, wave));
    let mut parts = parts.collect::<Result<Vec<_>>>()?;
    let mut specializations = vec![vk::SpecializationInfo::default(); parts.len()];
    let stages = parts.iter_mut().zip(&mut specializations).map(|(parts, it)| parts.info(it));
    let stages: Vec<_> = stages.collect();
    let created = match pipeline.kind {
        Kind::Compute => {
            let info = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(layout);
            // SAFETY: The module and the layout are this device's.
            unsafe { device.handle.create_compute_pipelines(Default::default(), &[info], None) }
        }
        Kind::Graphics => graphics::create(device, pipeline, &stages, layout)?,
        Kind::RayTracing => ray_tracing(device, pipeline, &stages, layout),
    };
    let created =
        created.map_err(|(_, error)| anyhow!("it refuses the pipeline with {error:?}"))?;

    let partners = pipeline.shaders.iter().zip(&stages).filter(|(shader, _)| shader.is_partner);
    let partners = partners.fold(vk::ShaderStageFlags::empty(), |all, (_, info)| all | info.stage);
    let executables =
        khr::pipeline_executable_properties::Device::new(device.instance, &device.handle);
    let info = vk::PipelineInfoKHR::default().pipeline(created[0]);
    // SAFETY: The pipeline is this device's, and every RADV with Vulkan 1.3 has the extension.
    let executables = unsafe { executables.get_pipeline_executable_properties(&info) }?;
    let own = executables.iter().filter(|executable| !partners.contains(executable.stages));
    let mut waves: Vec<_> = own.map(|executable| executable.subgroup_size).collect();
    waves.sort_unstable();
    waves.dedup();
    Ok(waves)
}

pub(super) type Created = Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;

fn layout(device: &Device, pipeline: &Pipeline) -> Result<vk::PipelineLayout> {
    let last_set = pipeline.bindings.keys().next_back().map(|&(set, _)| set);
    let limit = device.limits.max_bound_descriptor_sets;
    ensure!(last_set.is_none_or(|set| set < limit), "it has only {limit} descriptor sets");
    let mut sets = Vec::new();
    for set in 0..last_set.map_or(0, |last| last + 1) {
        let bindings = pipeline.bindings.range((set, 0)..=(set, u32::MAX));
        let bindings = bindings.map(|(&(_, number), binding)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number)
                .descriptor_type(binding.kind)
                .descriptor_count(binding.count)
                .stage_flags(vk::ShaderStageFlags::ALL)
        });
        let bindings: Vec<_> = bindings.collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: The numbers of the bindings are distinct, as they are the keys of a map.
        let created = unsafe { device.handle.create_descriptor_set_layout(&info, None) };
        sets.push(created.with_context(|| format!("it refuses the layout of set {set}"))?);
    }
    // The code depends on the constants that a shader reads, not on the size of their range.
    let constants = [vk::PushConstantRange::default()
        .stage_flags(vk::ShaderStageFlags::ALL)
        .size(device.limits.max_push_constants_size)];
    let info =
        vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
    // SAFETY: The sets are this device's, and within its limit.
    Ok(unsafe { device.handle.create_pipeline_layout(&info, None) }?)
}

/// What the description of a stage points to.
struct StageParts {
    flag: vk::ShaderStageFlags,
    module: vk::ShaderModule,
    entry: CString,
    constants: Vec<vk::SpecializationMapEntry>,
    constant_bytes: Vec<u8>,
    wave: Option<vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo<'static>>,
}

impl StageParts {
    fn new(device: &Device, shader: &Shader, wave: Option<u8>) -> Result<Self> {
        let info = vk::ShaderModuleCreateInfo::default().code(&shader.module.words);
        // SAFETY: The driver only copies the words here.
        let module = unsafe { device.handle.create_shader_module(&info, None) }?;
        let (mut constants, mut constant_bytes) = (Vec::new(), Vec::new());
        for (&constant_id, bytes) in &shader.module.specialized {
            let (offset, size) = (constant_bytes.len() as u32, bytes.len());
            constants.push(vk::SpecializationMapEntry { constant_id, offset, size });
            constant_bytes.extend(bytes);
        }
        let flag = facts(shader.stage)?.2;
        let wave = wave.filter(|_| device.sized_stages.contains(flag)).map(|wave| {
            vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default()
                .required_subgroup_size(wave.into())
        });
        let entry = CString::new(shader.entry.as_str())?;
        Ok(StageParts { flag, module, entry, constants, constant_bytes, wave })
    }

    fn info<'a>(
        &'a mut self,
        specialization: &'a mut vk::SpecializationInfo<'a>,
    ) -> vk::PipelineShaderStageCreateInfo<'a> {
        *specialization = specialization.map_entries(&self.constants).data(&self.constant_bytes);
        let info = vk::PipelineShaderStageCreateInfo::default()
            .stage(self.flag)
            .module(self.module)
            .name(&self.entry)
            .specialization_info(specialization);
        match &mut self.wave {
            Some(wave) => info.push_next(wave),
            None => info,
        }
    }
}

fn ray_tracing(
    device: &Device,
    pipeline: &Pipeline,
    stages: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
) -> Created {
    let groups = groups(&pipeline.shaders);
    let recurses = |shader: &Shader| shader.traces_rays && shader.stage != Stage::RayGenerationKHR;
    let mut info = vk::RayTracingPipelineCreateInfoKHR::default()
        .stages(stages)
        .groups(&groups)
        .max_pipeline_ray_recursion_depth(if pipeline.shaders.iter().any(recurses) { 2 } else { 1 })
        .layout(layout);
    // Vulkan demands these sizes of a library.
    let interface = vk::RayTracingPipelineInterfaceCreateInfoKHR::default()
        .max_pipeline_ray_payload_size(128)
        .max_pipeline_ray_hit_attribute_size(32);
    if pipeline.is_library() {
        info = info.flags(vk::PipelineCreateFlags::LIBRARY_KHR).library_interface(&interface);
    }
    let extension = khr::ray_tracing_pipeline::Device::new(device.instance, &device.handle);
    // SAFETY: The groups index `stages`, whose modules are this device's, as is the layout.
    unsafe {
        extension.create_ray_tracing_pipelines(
            Default::default(),
            Default::default(),
            &[info],
            None,
        )
    }
}

/// The first closest-hit, any-hit and intersection shaders share a group, then the second.
fn groups(shaders: &[Shader]) -> Vec<vk::RayTracingShaderGroupCreateInfoKHR<'static>> {
    use vk::RayTracingShaderGroupTypeKHR as Type;
    let indices =
        |stage| (0..).zip(shaders).filter(move |(_, it)| it.stage == stage).map(|it| it.0);
    let group = |kind, [general, closest_hit, any_hit, intersection]: [Option<u32>; 4]| {
        vk::RayTracingShaderGroupCreateInfoKHR::default()
            .ty(kind)
            .general_shader(general.unwrap_or(vk::SHADER_UNUSED_KHR))
            .closest_hit_shader(closest_hit.unwrap_or(vk::SHADER_UNUSED_KHR))
            .any_hit_shader(any_hit.unwrap_or(vk::SHADER_UNUSED_KHR))
            .intersection_shader(intersection.unwrap_or(vk::SHADER_UNUSED_KHR))
    };
    let general = [Stage::RayGenerationKHR, Stage::MissKHR, Stage::CallableKHR];
    let general = general.into_iter().flat_map(indices);
    let general = general.map(|index| group(Type::GENERAL, [Some(index), None, None, None]));
    let hit = (0..).map_while(|nth| {
        let stages = [Stage::ClosestHitKHR, Stage::AnyHitKHR, Stage::IntersectionKHR];
        let [closest_hit, any_hit, intersection] = stages.map(|stage| indices(stage).nth(nth));
        closest_hit.or(any_hit).or(intersection)?;
        let kind = intersection.map_or(Type::TRIANGLES_HIT_GROUP, |_| Type::PROCEDURAL_HIT_GROUP);
        Some(group(kind, [None, closest_hit, any_hit, intersection]))
    });
    general.chain(hit).collect()
}
