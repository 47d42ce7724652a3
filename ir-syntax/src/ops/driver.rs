//! The drivers that have operations of their own.

use crate::log::Vendor;

/// The drivers for one family of GPUs count as one.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Driver {
    /// For GCN and RDNA.
    Amd,
    R600,
    Apple,
    Arm,
    Broadcom,
    Imagination,
    Intel,
    Nvidia,
    Qualcomm,
    Vivante,
    /// Those that are for no one GPU: Zink, Dozen, Lavapipe, and the emulation of geometry stages.
    Portable,
}

impl Driver {
    /// Mesa ends the name of a driver's own operation with a tag, so this places an operation that
    /// the tables lack. For any other, ask its row.
    pub fn of_tag(name: &str) -> Option<Driver> {
        Some(match name.rsplit_once('_')?.1 {
            "amd" => Self::Amd,
            "r600" => Self::R600,
            "agx" | "kk" => Self::Apple,
            "arm" | "lima" | "mali" | "mdg" | "pan" => Self::Arm,
            "brcm" | "v3d" | "vc4" => Self::Broadcom,
            "img" | "pco" => Self::Imagination,
            "intel" => Self::Intel,
            "nv" => Self::Nvidia,
            "ir3" | "qcom" => Self::Qualcomm,
            "etna" => Self::Vivante,
            "dxil" | "lvp" | "poly" | "zink" => Self::Portable,
            _ => return None,
        })
    }

    pub fn vendor(self) -> Option<Vendor> {
        Some(match self {
            Self::Amd | Self::R600 => Vendor::Amd,
            Self::Apple => Vendor::Apple,
            Self::Arm => Vendor::Arm,
            Self::Broadcom => Vendor::Broadcom,
            Self::Imagination => Vendor::Imagination,
            Self::Intel => Vendor::Intel,
            Self::Nvidia => Vendor::Nvidia,
            Self::Qualcomm => Vendor::Qualcomm,
            Self::Vivante => Vendor::Vivante,
            Self::Portable => return None,
        })
    }
}
