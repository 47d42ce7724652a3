//! The pipeline that some SPIR-V modules make, worked out without a driver.

use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use ash::vk;
use rspirv::spirv::{ExecutionModel as Stage, StorageClass};
use serde::{Deserialize, Serialize};

use super::spirv::{Binding, Module, Shader, partner};

/// What the user asked for.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Job {
    pub(super) binaries: Vec<Binary>,
    pub(super) specializations: Vec<(u32, String)>,
    pub(super) wave: Option<u8>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Binary {
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
    /// The entry points to take, or none for all.
    pub(super) entries: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Compute,
    Graphics,
    RayTracing,
}

pub(super) struct Pipeline {
    pub(super) kind: Kind,
    pub(super) shaders: Vec<Shader>,
    /// By set and binding.
    pub(super) bindings: BTreeMap<(u32, u32), Binding>,
}

/// A stage's name, its pipeline and its flag.
pub(super) fn facts(stage: Stage) -> Result<(&'static str, Kind, vk::ShaderStageFlags)> {
    use Kind::*;
    use vk::ShaderStageFlags as Flag;
    Ok(match stage {
        Stage::GLCompute => ("compute", Compute, Flag::COMPUTE),
        Stage::Vertex => ("vertex", Graphics, Flag::VERTEX),
        Stage::TessellationControl => {
            ("tessellation control", Graphics, Flag::TESSELLATION_CONTROL)
        }
        Stage::TessellationEvaluation => {
            ("tessellation evaluation", Graphics, Flag::TESSELLATION_EVALUATION)
        }
        Stage::Geometry => ("geometry", Graphics, Flag::GEOMETRY),
        Stage::TaskEXT => ("task", Graphics, Flag::TASK_EXT),
        Stage::MeshEXT => ("mesh", Graphics, Flag::MESH_EXT),
        Stage::Fragment => ("fragment", Graphics, Flag::FRAGMENT),
        Stage::RayGenerationKHR => ("ray generation", RayTracing, Flag::RAYGEN_KHR),
        Stage::IntersectionKHR => ("intersection", RayTracing, Flag::INTERSECTION_KHR),
        Stage::AnyHitKHR => ("any-hit", RayTracing, Flag::ANY_HIT_KHR),
        Stage::ClosestHitKHR => ("closest-hit", RayTracing, Flag::CLOSEST_HIT_KHR),
        Stage::MissKHR => ("miss", RayTracing, Flag::MISS_KHR),
        Stage::CallableKHR => ("callable", RayTracing, Flag::CALLABLE_KHR),
        Stage::Kernel => bail!("it is an OpenCL kernel, which Vulkan does not take"),
        Stage::TaskNV | Stage::MeshNV => bail!("it uses NV_mesh_shader; use EXT_mesh_shader"),
    })
}

impl Pipeline {
    pub(super) fn new(job: &Job) -> Result<Pipeline> {
        let mut shaders = Vec::new();
        for binary in &job.binaries {
            let read = read(binary, &job.specializations);
            shaders.extend(read.with_context(|| format!("cannot use {}", binary.name))?);
        }
        for (id, _) in &job.specializations {
            let is_known = shaders.iter().any(|it| it.module.specialized.contains_key(id));
            ensure!(is_known, "no shader has the specialization constant {id}");
        }
        let kind = kind_of(&shaders)?;
        let mut pipeline = Pipeline { kind, bindings: bindings(&shaders)?, shaders };
        if kind == Kind::Graphics {
            pipeline.check_graphics_stages()?;
            pipeline.add_partners()?;
        }
        Ok(pipeline)
    }

    pub(super) fn shader(&self, stage: Stage) -> Option<&Shader> {
        self.shaders.iter().find(|shader| shader.stage == stage)
    }

    /// Only a library may lack the shader that starts its rays.
    pub(super) fn is_library(&self) -> bool {
        self.kind == Kind::RayTracing && self.shader(Stage::RayGenerationKHR).is_none()
    }

    fn first_of(&self, stages: &[Stage]) -> Option<&Shader> {
        stages.iter().find_map(|&stage| self.shader(stage))
    }

    fn check_graphics_stages(&self) -> Result<()> {
        use Stage::*;
        for (stage, needed) in [
            (TessellationControl, TessellationEvaluation),
            (TessellationEvaluation, TessellationControl),
            (TaskEXT, MeshEXT),
        ] {
            if let (Some(shader), None) = (self.shader(stage), self.shader(needed)) {
                bail!("{} needs its {} shader; name both files", shader.file, facts(needed)?.0);
            }
        }
        let classic = self.first_of(&[Vertex, TessellationControl, Geometry]);
        match (self.shader(MeshEXT), classic) {
            (Some(mesh), Some(other)) => bail!(clash(mesh, other)?),
            _ => Ok(()),
        }
    }

    /// Without a stage on the other side, the driver would remove inputs and outputs, and with them
    /// most of the shader.
    fn add_partners(&mut self) -> Result<()> {
        use Stage::*;
        let mut partners = Vec::new();
        if self.first_of(&[Vertex, MeshEXT]).is_none()
            && let Some(first) = self.first_of(&[TessellationControl, Geometry, Fragment])
        {
            let inputs = first.varyings(StorageClass::Input)?;
            let needs_mesh = inputs.iter().any(|input| input.is_per_primitive);
            ensure!(
                !needs_mesh,
                "{} has per-primitive inputs; name its mesh shader too",
                first.file
            );
            partners.push(partner::vertex(&inputs)?);
        }
        if self.shader(Fragment).is_none()
            && let Some(last) = self.first_of(&[Geometry, TessellationEvaluation, Vertex, MeshEXT])
        {
            partners.push(partner::fragment(&last.varyings(StorageClass::Output)?)?);
        }
        for words in partners {
            let shaders = Shader::all_in(&Rc::new(Module::new(words, &[])?), "the partner")?;
            self.shaders.extend(shaders.into_iter().map(|it| Shader { is_partner: true, ..it }));
        }
        Ok(())
    }
}

fn read(binary: &Binary, specializations: &[(u32, String)]) -> Result<Vec<Shader>> {
    let module = Rc::new(Module::from_bytes(&binary.bytes, specializations)?);
    let mut shaders = Shader::all_in(&module, &binary.name)?;
    ensure!(!shaders.is_empty(), "it has no entry point");
    let names = shaders.iter().map(|shader| shader.entry.as_str()).collect::<Vec<_>>().join(", ");
    shaders.retain(|shader| binary.entries.is_empty() || binary.entries.contains(&shader.entry));
    ensure!(!shaders.is_empty(), "its entry points are {names}");
    for shader in &shaders {
        facts(shader.stage)?;
    }
    Ok(shaders)
}

fn kind_of(shaders: &[Shader]) -> Result<Kind> {
    let first = shaders.first().context("there is no shader")?;
    let kind = facts(first.stage)?.1;
    for (index, shader) in shaders.iter().enumerate() {
        ensure!(facts(shader.stage)?.1 == kind, clash(first, shader)?);
        let twin = shaders[..index].iter().find(|earlier| earlier.stage == shader.stage);
        if let Some(twin) = twin.filter(|_| kind != Kind::RayTracing) {
            bail!(clash(twin, shader)?);
        }
    }
    Ok(kind)
}

fn clash(one: &Shader, other: &Shader) -> Result<String> {
    let (stage, other_stage) = (facts(one.stage)?.0, facts(other.stage)?.0);
    Ok(match Rc::ptr_eq(&one.module, &other.module) {
        true => format!(
            "`{}` ({stage}) and `{}` ({other_stage}) of {} cannot be in one pipeline; choose with \
             --entry",
            one.entry, other.entry, one.file
        ),
        false => format!(
            "{} ({stage}) and {} ({other_stage}) cannot be in one pipeline; capture them apart",
            one.file, other.file
        ),
    })
}

/// Unused descriptors stay, as they do in an application's layout: they move the others.
fn bindings(shaders: &[Shader]) -> Result<BTreeMap<(u32, u32), Binding>> {
    let mut all = BTreeMap::<_, Binding>::new();
    for shader in shaders {
        for (place @ (set, number), new) in shader.bindings() {
            let merged = all.get(&place).map_or(Some(new), |old| old.shared_with(new));
            let merged = merged.with_context(|| {
                format!(
                    "{} uses binding {number} of set {set} as {:?}, but it is also used as {:?}",
                    shader.file, new.kind, all[&place].kind
                )
            })?;
            all.insert(place, merged);
        }
    }
    Ok(all)
}
