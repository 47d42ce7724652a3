//! Whose GPU a shader was lowered for.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vendor {
    Amd,
    Apple,
    Arm,
    Broadcom,
    Imagination,
    Intel,
    Nvidia,
    Qualcomm,
    Vivante,
}

impl fmt::Display for Vendor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Vendor::Amd => "AMD",
            Vendor::Apple => "Apple",
            Vendor::Arm => "Mali",
            Vendor::Broadcom => "Broadcom",
            Vendor::Imagination => "PowerVR",
            Vendor::Intel => "Intel",
            Vendor::Nvidia => "NVIDIA",
            Vendor::Qualcomm => "Adreno",
            Vendor::Vivante => "Vivante",
        })
    }
}
