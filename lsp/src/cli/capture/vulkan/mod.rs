//! The child process that loads Vulkan. It answers one question and ends, and so destroys nothing.
//!
//! Vulkan's calls are unsafe because a driver trusts their arguments. ash's lifetimes keep what
//! the structures point to alive; the user's SPIR-V is not validated, and may crash this process.
#![allow(unsafe_code)]

mod device;
mod graphics;
mod pipelines;

use std::io;

use anyhow::{Context, Result, anyhow};
use ash::vk;
use rustix::process::{Resource, Rlimit, Signal};
use serde::{Deserialize, Serialize};

use self::device::Device;
use super::pipeline::{Job, Pipeline};
use crate::cli::{Status, output};

#[derive(Serialize, Deserialize)]
pub(super) enum Question {
    ListGpus,
    Compile { gpu: String, job: Job },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    Gpus(Vec<Gpu>),
    Compiled { waves: Vec<u32> },
    Failed(String),
}

/// One that RADV drives.
#[derive(Serialize, Deserialize)]
pub(super) struct Gpu {
    /// Such as `AMD Radeon RX 6800 (RADV NAVI21)`, or `AMD RADV NAVI21`.
    pub(super) name: String,
    /// Such as `Mesa 25.0.7`.
    pub(super) mesa: String,
}

impl Gpu {
    pub(super) fn chip(&self) -> &str {
        let rest = self.name.rsplit("RADV ").next().unwrap_or_default();
        rest.split([')', ' ']).next().unwrap_or_default()
    }
}

pub(in crate::cli) fn serve() -> Result<Status> {
    // Asking for a chip that Mesa does not know aborts, which must leave no core file behind.
    rustix::process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    // An editor that cancels a capture ends only the parent.
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    let question = serde_json::from_reader(io::stdin().lock())?;
    let answer = answer(question).unwrap_or_else(|error| Answer::Failed(format!("{error:#}")));
    output::raw(format!("\n{}\n", serde_json::to_string(&answer)?).as_bytes())?;
    Ok(Status::Fine)
}

fn answer(question: Question) -> Result<Answer> {
    // SAFETY: This runs the initialisers of the system's Vulkan loader, which `entry` keeps loaded.
    let entry = unsafe { ash::Entry::load() }.map_err(|_| {
        anyhow!(
            "Vulkan is not installed; install libvulkan1 and mesa-vulkan-drivers (Debian, Ubuntu), \
             mesa-vulkan-drivers (Fedora) or vulkan-radeon (Arch)"
        )
    })?;
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let info = vk::InstanceCreateInfo::default().application_info(&application);
    // SAFETY: It asks for no layer and no extension.
    let instance = unsafe { entry.create_instance(&info, None) }.map_err(|_| {
        anyhow!(
            "Vulkan finds no RADV; install mesa-vulkan-drivers (Debian, Ubuntu, Fedora) or \
             vulkan-radeon (Arch)"
        )
    })?;
    // SAFETY: The instance is live. It is an error to the loader that no driver has a device.
    let devices = unsafe { instance.enumerate_physical_devices() }.unwrap_or_default();
    let mut gpus = devices.into_iter().filter_map(|it| Some((it, describe(&instance, it)?)));
    Ok(match question {
        Question::ListGpus => Answer::Gpus(gpus.map(|(_, gpu)| gpu).collect()),
        Question::Compile { gpu, job } => {
            let (physical, _) = gpus.find(|(_, it)| it.name == gpu).context("the GPU is gone")?;
            let pipeline = Pipeline::new(&job)?;
            let device = Device::new(&instance, physical, &pipeline)?;
            Answer::Compiled { waves: pipelines::compile(&device, &pipeline, job.wave)? }
        }
    })
}

fn describe(instance: &ash::Instance, device: vk::PhysicalDevice) -> Option<Gpu> {
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
    // SAFETY: The device is this instance's, and drivers skip structures that they do not know.
    unsafe { instance.get_physical_device_properties2(device, &mut all) };
    let name = all.properties.device_name_as_c_str().ok()?.to_string_lossy().into_owned();
    let mesa = driver.driver_info_as_c_str().ok()?.to_string_lossy().into_owned();
    (driver.driver_id == vk::DriverId::MESA_RADV).then_some(Gpu { name, mesa })
}
