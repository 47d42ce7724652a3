//! How a driver would start a shader: the size of a workgroup, its LDS, and the compute units that
//! it runs on.
//!
//! The choices are RADV's, from `radv_shader_info.c` and `radv_should_use_wgp_mode`.

use amd_isa::{Gfx, Machine, Op, Unit, export};
use ir_syntax::ir::{Shader, Stage};
use ir_syntax::ops::Version;
use nir::Error;

use super::mir::{Program, Storage};

/// The vertices that drivers give to one NGG workgroup where there is no geometry shader.
const NGG_LANES: u32 = 128;
/// In these the waves of a workgroup add up the vertices that survive culling.
const CULLING_COUNTERS_BYTES: u32 = 8;
/// The largest workgroup of any stage between vertex fetch and the rasteriser.
const MAX_GEOMETRY_LANES: u32 = 256;
/// A fragment shader's wave finds each input in LDS, as four dwords for each of three vertices.
const LDS_BYTES_PER_INPUT: u32 = 48;
/// The first release whose dumps can be told from those that ran all compute shaders in WGP mode.
const CU_MODE_RELEASE: Version = Version::new(26, 1);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Launch {
    /// Of a workgroup; `None` where the text does not settle it.
    pub(super) lanes: Option<u32>,
    /// The largest workgroup that the registers must leave room for.
    pub(super) most_lanes: u32,
    /// For a workgroup; `None` where the shader uses LDS and the header does not say how much.
    pub(super) lds_bytes: Option<u32>,
    /// A workgroup spreads over the two compute units of a workgroup processor, and they pool their
    /// LDS.
    pub(super) is_wgp_mode: bool,
    pub(super) has_xnack_mask: bool,
    pub(super) is_ngg: bool,
}

impl Launch {
    pub(super) fn single_wave(machine: Machine) -> Launch {
        let lanes = machine.wave.into();
        Launch {
            lanes: Some(lanes),
            most_lanes: lanes,
            lds_bytes: Some(0),
            is_wgp_mode: false,
            has_xnack_mask: false,
            is_ngg: false,
        }
    }

    /// Refuses a shader whose workgroup could never start.
    pub(super) fn of(shader: &Shader, program: &Program) -> Result<Launch, Error> {
        let machine = program.machine;
        if program.shared_bytes > machine.lds_bytes() {
            return Err(Error::new(format!(
                "the shader needs {} bytes of LDS, and a workgroup on {} can have {}",
                program.shared_bytes,
                machine.chip.name,
                machine.lds_bytes()
            )));
        }
        let is_older = shader.dialect.at_most.is_some_and(|release| release < CU_MODE_RELEASE);
        let is_ngg = is_ngg(program);
        let lanes = lanes(shader, program, is_ngg);
        let for_culling = (is_ngg && lanes.is_some() && program.culling_stride > 0)
            .then(|| NGG_LANES * program.culling_stride + CULLING_COUNTERS_BYTES);
        let lds_bytes = lds_bytes(program).or(for_culling);
        let is_wgp_mode = match program.stage {
            _ if !machine.gfx().has_wgp_mode() => false,
            Stage::Fragment => false,
            // RADV keeps WGP mode for NGG only on GFX10.1.
            _ if is_ngg && machine.gfx() > Gfx::Gfx10 => false,
            Stage::Vertex | Stage::TessEval if is_older => is_ngg,
            stage if is_older => stage != Stage::Task,
            _ => lds_bytes == Some(0),
        };
        // A paste has lost its header, and must not spill for the sake of a workgroup that it may
        // never have had.
        let largest = if shader.header.stage.is_some() {
            program.workgroup_size
        } else {
            machine.wave.into()
        };
        // Today's ACO no longer allows for replayed accesses.
        let has_xnack_mask = machine.chip.xnack && is_older;
        Ok(Launch {
            lanes,
            most_lanes: lanes.unwrap_or(largest),
            lds_bytes,
            is_wgp_mode,
            has_xnack_mask,
            is_ngg,
        })
    }
}

fn is_ngg(program: &Program) -> bool {
    let exports_primitive = || {
        program
            .instrs()
            .any(|instr| instr.op() == Some(Op::exp) && instr.fields.target == export::PRIM)
    };
    match program.stage {
        Stage::Mesh => true,
        Stage::Vertex | Stage::TessEval | Stage::Geometry => {
            !program.machine.gfx().has_legacy_geometry() || exports_primitive()
        }
        _ => false,
    }
}

fn lanes(shader: &Shader, program: &Program, is_ngg: bool) -> Option<u32> {
    let stated = shader
        .header
        .workgroup_size
        .filter(|size| !size.contains(&0))
        .map(|_| program.workgroup_size);
    let is_merged = matches!(
        shader.header_field("next_stage"),
        Some("MESA_SHADER_TESS_CTRL" | "MESA_SHADER_GEOMETRY")
    );
    match program.stage {
        // Before GFX11 a lane exports at most one vertex and one primitive, so the workgroup grows
        // to fit them.
        Stage::Mesh if !program.machine.gfx().has_mesh_fast_launch_2() => {
            let outputs = ["max_vertices_out", "max_primitives_out"]
                .into_iter()
                .filter_map(|field| shader.header_field(field)?.parse::<u32>().ok());
            Some(outputs.map(|count| count.min(MAX_GEOMETRY_LANES)).fold(stated?, u32::max))
        }
        Stage::Compute | Stage::Kernel | Stage::Task | Stage::Mesh => stated,
        // These depend on the patches or primitives that the driver puts in a workgroup.
        Stage::TessControl | Stage::Geometry => None,
        Stage::Vertex | Stage::TessEval if is_merged => None,
        _ if is_ngg => Some(NGG_LANES),
        _ => Some(program.machine.wave.into()),
    }
}

fn lds_bytes(program: &Program) -> Option<u32> {
    let of_unit =
        |unit| program.instrs().filter(move |instr| instr.op().is_some_and(|op| op.unit() == unit));
    if program.stage == Stage::Fragment {
        let inputs =
            of_unit(Unit::Interp).fold(0u64, |set, instr| set | 1 << (instr.fields.attribute % 64));
        return Some(inputs.count_ones() * LDS_BYTES_PER_INPUT);
    }
    let is_used = || of_unit(Unit::Lds).any(|instr| instr.traits.storage.overlaps(Storage::SHARED));
    (program.shared_bytes > 0 || !is_used()).then_some(program.shared_bytes)
}
