//! A device with all that shaders may use, and without what makes the driver add code to them:
//! robust access and the counters of queries.

use std::ffi::CStr;

use anyhow::{Context, Result, ensure};
use ash::vk;

use crate::cli::capture::pipeline::Pipeline;

/// The extensions that are enabled where the device has them, besides those with `_shader_` in
/// their names. Where SPIR-V has one of the same name, a shader that uses it needs this one.
const EXTENSIONS: [&str; 13] = [
    "KHR_acceleration_structure",
    "KHR_cooperative_matrix",
    "KHR_deferred_host_operations",
    "KHR_fragment_shading_rate",
    "KHR_pipeline_executable_properties",
    "KHR_pipeline_library",
    "KHR_ray_query",
    "KHR_ray_tracing_maintenance1",
    "KHR_ray_tracing_pipeline",
    "KHR_ray_tracing_position_fetch",
    "KHR_workgroup_memory_explicit_layout",
    "EXT_mesh_shader",
    "EXT_transform_feedback",
];

/// SPIR-V's extensions on which a RADV without them would crash or misread the shader.
fn needed_for(spirv_extension: &str) -> Option<&str> {
    match spirv_extension.strip_prefix("SPV_")? {
        "KHR_ray_tracing" => Some("KHR_ray_tracing_pipeline"),
        "EXT_float8" => Some("EXT_shader_float8"),
        "KHR_bfloat16" => Some("KHR_shader_bfloat16"),
        same @ ("EXT_fragment_shader_interlock"
        | "KHR_fragment_shader_barycentric"
        | "NV_cooperative_matrix2") => Some(same),
        same => EXTENSIONS.contains(&same).then_some(same),
    }
}

pub(super) struct Device<'a> {
    pub(super) instance: &'a ash::Instance,
    pub(super) handle: ash::Device,
    pub(super) limits: vk::PhysicalDeviceLimits,
    /// Those whose wave size a pipeline can set.
    pub(super) sized_stages: vk::ShaderStageFlags,
}

impl<'a> Device<'a> {
    /// `physical` is one of the instance's.
    pub(super) fn new(
        instance: &'a ash::Instance,
        physical: vk::PhysicalDevice,
        pipeline: &Pipeline,
    ) -> Result<Self> {
        let mut sizes = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut sizes);
        // SAFETY: Both calls only fill in what they are given.
        let offered = unsafe {
            instance.get_physical_device_properties2(physical, &mut all);
            instance.enumerate_device_extension_properties(physical)?
        };
        let properties = all.properties;
        ensure!(properties.api_version >= vk::API_VERSION_1_3, "it takes Mesa 22.0 or later");
        let offered: Vec<_> = offered.iter().flat_map(|it| it.extension_name_as_c_str()).collect();
        for shader in &pipeline.shaders {
            for needed in shader.module.extensions().filter_map(needed_for) {
                let is_offered = offered.iter().any(|name| short(name) == needed);
                ensure!(is_offered, "it lacks VK_{needed}, which {} needs", shader.file);
            }
        }
        Ok(Device {
            instance,
            handle: create(instance, physical, &offered).context("it gives no device")?,
            limits: properties.limits,
            sized_stages: sizes.required_subgroup_size_stages,
        })
    }
}

fn short(extension: &CStr) -> &str {
    extension.to_str().unwrap_or_default().trim_start_matches("VK_")
}

fn create(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    offered: &[&CStr],
) -> Result<ash::Device> {
    let is_for_shaders = |name: &str| {
        EXTENSIONS.contains(&name) || (name.contains("_shader_") && name != "EXT_shader_object")
    };
    let names = offered.iter().filter(|name| is_for_shaders(short(name)));
    let names: Vec<_> = names.map(|name| name.as_ptr()).collect();
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let mut info =
        vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names);

    /// Enables what the device has of each structure, but for the features in braces.
    macro_rules! enable {
        ($($structure:ident $({ $($unwanted:ident),* })?,)*) => {$(
            let mut features = vk::$structure::default();
            let mut query = vk::PhysicalDeviceFeatures2::default().push_next(&mut features);
            // SAFETY: RADV leaves a structure that it does not know as it is, with nothing enabled.
            unsafe { instance.get_physical_device_features2(physical, &mut query) };
            $($(features.$unwanted = vk::FALSE;)*)?
            info = info.push_next(&mut features);
        )*};
    }
    enable! {
        PhysicalDeviceVulkan11Features,
        PhysicalDeviceVulkan12Features,
        PhysicalDeviceVulkan13Features { robust_image_access },
        PhysicalDeviceAccelerationStructureFeaturesKHR,
        PhysicalDeviceCooperativeMatrixFeaturesKHR { cooperative_matrix_robust_buffer_access },
        PhysicalDeviceFragmentShaderBarycentricFeaturesKHR,
        PhysicalDeviceFragmentShaderInterlockFeaturesEXT,
        PhysicalDeviceFragmentShadingRateFeaturesKHR { attachment_fragment_shading_rate },
        PhysicalDeviceMeshShaderFeaturesEXT { mesh_shader_queries },
        PhysicalDevicePipelineExecutablePropertiesFeaturesKHR,
        PhysicalDeviceRayQueryFeaturesKHR,
        PhysicalDeviceRayTracingMaintenance1FeaturesKHR,
        PhysicalDeviceRayTracingPipelineFeaturesKHR,
        PhysicalDeviceRayTracingPositionFetchFeaturesKHR,
        PhysicalDeviceShaderAtomicFloat2FeaturesEXT,
        PhysicalDeviceShaderAtomicFloatFeaturesEXT,
        PhysicalDeviceShaderClockFeaturesKHR,
        PhysicalDeviceShaderImageAtomicInt64FeaturesEXT,
        PhysicalDeviceTransformFeedbackFeaturesEXT,
        PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR,
    }
    // SAFETY: The device is this instance's.
    let core = unsafe { instance.get_physical_device_features(physical) };
    let core = core.robust_buffer_access(false).pipeline_statistics_query(false);
    // SAFETY: It asks only for what the device offered, and for a queue of the first family.
    Ok(unsafe { instance.create_device(physical, &info.enabled_features(&core), None) }?)
}
