//! The environment variables that make Mesa's drivers print NIR.

use std::env;
use std::process::Command;

/// A variable that holds a list of flags.
struct Flags {
    variable: &'static str,
    /// These choose which shaders print, so any of them in the user's value stands for them all.
    stages: &'static str,
    others: &'static str,
}

const fn flags(variable: &'static str, stages: &'static str, others: &'static str) -> Flags {
    Flags { variable, stages, others }
}

/// Releases that have no flags for stages, such as 22.3, go by `shaders`.
const RADV: Flags = flags(
    "RADV_DEBUG",
    "shaders,vs,tcs,tes,gs,ps,task,mesh,cs",
    "shaderstats,nirdebuginfo,nocache",
);

const DRIVERS: [Flags; 18] = [
    RADV,
    flags("AMD_DEBUG", "vs,tcs,tes,gs,ps,cs,ts,ms", "nir,aco,asm,stats"),
    flags("R600_DEBUG", "vs,tcs,tes,gs,ps,cs", ""),
    flags("INTEL_DEBUG", "vs,tcs,tes,gs,fs,cs,task,mesh,rt", ""),
    flags("NAK_DEBUG", "", "print"),
    flags("IR3_SHADER_DEBUG", "disasm,vs,tcs,tes,gs,fs,cs", "nocache"),
    flags("FD_MESA_DEBUG", "", "disasm,serialc"),
    flags("BIFROST_MESA_DEBUG", "", "shaders"),
    flags("MIDGARD_MESA_DEBUG", "", "shaders"),
    flags("AGX_MESA_DEBUG", "", "shaders"),
    flags("V3D_DEBUG", "nir,vs,gs,fs,cs", ""),
    flags("VC4_DEBUG", "", "nir"),
    flags("ETNA_MESA_DEBUG", "", "dump_shaders,nocache"),
    flags("LIMA_DEBUG", "gp,pp", ""),
    flags("PCO_DEBUG_PRINT", "vs,fs,cs", "nir"),
    flags("SOFTPIPE_DEBUG", "vs,gs,fs,cs", ""),
    flags("ZINK_DEBUG", "", "nir,nobgc"),
    flags("DZN_DEBUG", "", "nir"),
];

/// Variables with one value: no cache, and no threads of the driver's own that compile at once.
const SWITCHES: [(&str, &str); 6] = [
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("MESA_GLSL_CACHE_DISABLE", "true"),
    ("GALLIUM_THREAD", "0"),
    ("radeonsi_sync_compile", "true"),
    // iris
    ("sync_compile", "true"),
    // Its output goes to a terminal of ours, which it would colour.
    ("PCO_COLOR", "off"),
];

impl Flags {
    fn set(&self, command: &mut Command, honour_stages: bool) {
        let own = env::var(self.variable).unwrap_or_default();
        let is_stage = |flag| self.stages.split(',').any(|stage| stage == flag);
        let stages = if honour_stages && words(&own).any(is_stage) { "" } else { self.stages };
        add_flags(command, self.variable, &format!("{stages},{}", self.others));
    }
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ' ']).filter(|word| !word.is_empty())
}

/// Adds to the flags that the user has set.
pub(super) fn add_flags(command: &mut Command, variable: &str, flags: &str) {
    let own = env::var(variable).unwrap_or_default();
    let new = words(flags).filter(|flag| !words(&own).any(|word| word == *flag));
    let all: Vec<_> =
        Some(own.as_str()).filter(|own| !own.is_empty()).into_iter().chain(new).collect();
    command.env(variable, all.join(","));
}

pub(super) fn set_unless_set(command: &mut Command, variable: &str, value: &str) {
    if env::var_os(variable).is_none() {
        command.env(variable, value);
    }
}

pub(super) fn for_radv(command: &mut Command) {
    RADV.set(command, false);
    command.env("MESA_SHADER_CACHE_DISABLE", "true");
}

pub(super) fn for_any_driver(command: &mut Command, has_amd_gpu: bool) {
    for driver in &DRIVERS {
        driver.set(command, true);
    }
    for (variable, value) in SWITCHES {
        set_unless_set(command, variable, value);
    }
    // llvmpipe, nouveau and r300 have no other, but it makes radeonsi print each shader twice.
    if !has_amd_gpu {
        set_unless_set(command, "ST_DEBUG", "nir");
    }
}
