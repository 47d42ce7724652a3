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

impl Vendor {
    /// Mesa ends the name of a driver's own operation with that driver's tag, so this holds for
    /// operations that are newer than our tables too.
    pub fn of_operation(name: &str) -> Option<Vendor> {
        Some(match name.rsplit_once('_')?.1 {
            "amd" | "r600" => Vendor::Amd,
            "agx" | "kk" => Vendor::Apple,
            "pan" | "mali" | "mdg" => Vendor::Arm,
            "v3d" | "vc4" => Vendor::Broadcom,
            "pco" => Vendor::Imagination,
            "intel" => Vendor::Intel,
            "nv" => Vendor::Nvidia,
            "ir3" => Vendor::Qualcomm,
            "etna" => Vendor::Vivante,
            _ => return None,
        })
    }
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
