//! The header, as fields of `shader_info` and `nir_shader`.

use super::{Writer, c};
use crate::markdown::join;

/// How a field's value is printed.
#[derive(Clone, Copy)]
enum Form {
    /// A number, `true` or `false`.
    Plain,
    /// A number that needs this cast.
    Enum(&'static str),
    /// An enumerator without this prefix.
    Named(&'static str),
    Text,
    /// The bits that are set, as in `0,15-17`.
    Ranges,
    /// The words of a bit set, highest first.
    Words,
    /// The elements of an array.
    List,
}

/// The struct that fields are in, their form, and their names. A name with `=` is printed as what
/// stands before that.
const FIELDS: &[(&str, Form, &str)] = &[
    ("info.", Form::Named(""), "shader=stage prev_stage next_stage"),
    ("info.", Form::Text, "name label"),
    (
        "info.",
        Form::Plain,
        "internal num_textures num_ubos num_abos num_ssbos num_images \
        inputs_read_16bit outputs_written_16bit outputs_read_16bit patch_inputs_read \
        patch_outputs_written patch_outputs_read shared_size shared-size=shared_size \
        task_payload_size api_subgroup_size min_subgroup_size max_subgroup_size \
        api_subgroup_size_draw_uniform uses_wide_subgroup_intrinsics num_inlinable_uniforms \
        clip_distance_array_size cull_distance_array_size uses_texture_gather \
        uses_resource_info_query bit_sizes_float bit_sizes_int first_ubo_is_default_ubo \
        separate_shader known_interpolation_qualifiers has_transform_feedback_varyings \
        flrp_lowered io_lowered writes_memory ray_queries",
    ),
    (
        "info.",
        Form::Ranges,
        "inputs_read dual_slot_inputs outputs_written outputs_read \
        perspective_varyings linear_varyings per_primitive_inputs per_primitive_outputs \
        per_view_outputs inputs_read_indirectly outputs_read_indirectly outputs_written_indirectly",
    ),
    (
        "info.",
        Form::Words,
        "textures_used textures_used_by_txf samplers_used images_used \
        image_buffers msaa_images",
    ),
    (
        "info.",
        Form::List,
        "workgroup_size workgroup-size=workgroup_size \
        local-size=workgroup_size xfb_stride inlinable_uniform_dw_offsets",
    ),
    ("info.", Form::Enum("gl_derivative_group"), "derivative_group"),
    ("info.vs.", Form::Plain, "blit_sgprs_amd window_space_position needs_edge_flag"),
    ("info.vs.", Form::Ranges, "double_inputs"),
    ("info.tess.", Form::Plain, "tcs_vertices_out spacing ccw point_mode"),
    ("info.tess.", Form::Enum("tess_primitive_mode"), "primitive_mode=_primitive_mode"),
    (
        "info.tess.",
        Form::Ranges,
        "tcs_same_invocation_inputs_read \
        tcs_cross_invocation_inputs_read tcs_cross_invocation_outputs_read",
    ),
    ("info.gs.", Form::Named("MESA_PRIM_"), "output_primitive input_primitive"),
    (
        "info.gs.",
        Form::Plain,
        "vertices_out invocations vertices_in uses_end_primitive \
        active_stream_mask",
    ),
    (
        "info.fs.",
        Form::Plain,
        "uses_discard uses_fbfetch_output color_is_dual_source \
        require_full_quads needs_coarse_quad_helper_invocations needs_full_quad_helper_invocations \
        uses_sample_qualifier uses_sample_shading early_fragment_tests inner_coverage \
        post_depth_coverage pixel_center_integer origin_upper_left pixel_interlock_ordered \
        pixel_interlock_unordered sample_interlock_ordered sample_interlock_unordered \
        untyped_color_outputs advanced_blend_modes",
    ),
    ("info.fs.", Form::Enum("gl_frag_depth_layout"), "depth_layout"),
    ("info.cs.", Form::Plain, "user_data_components_amd ptr_size"),
    ("info.cs.", Form::List, "workgroup_size_hint"),
    ("info.mesh.", Form::Plain, "max_vertices_out max_primitives_out nv"),
    ("info.mesh.", Form::Named("MESA_PRIM_"), "primitive_type"),
    ("info.mesh.", Form::Ranges, "ms_cross_invocation_output_access"),
    (
        "",
        Form::Plain,
        "inputs=num_inputs outputs=num_outputs uniforms=num_uniforms \
        scratch=scratch_size",
    ),
];

/// These are carried over in other ways.
const FLOAT_CONTROLS: &str = "float_controls_execution_mode";
const CONSTANTS: &str = "constants";
const WORDS_PER_LINE: usize = 6;

impl Writer<'_> {
    pub(super) fn header(&mut self) {
        let shader = self.shader;
        if shader.header.stage.is_none() {
            let assumption = "this is a compute shader, as the dump names no stage";
            self.assume(self.parsed.title_span(), assumption.into());
        }
        let mut left_out = Vec::new();
        for field in &shader.header.fields {
            let (name, value) = (&shader[field.name], &shader[field.value]);
            match assignments(&name.replace(' ', "_"), value) {
                Some(lines) => {
                    lines.iter().for_each(|line| self.line(format!("b->shader->{line};")))
                }
                None if name == FLOAT_CONTROLS => self.float_controls(),
                None if name == CONSTANTS => {}
                None => left_out.push(name),
            }
        }
        if !left_out.is_empty() {
            self.comment(&format!("Left out of the header: {}.", join(left_out, ", ")));
        }
        self.constant_data();
        self.paragraph();
    }

    /// By name, since the bits have moved between releases.
    fn float_controls(&mut self) {
        let controls = self.float_controls;
        let properties = [
            ("DENORM_PRESERVE", controls.preserve_denorms),
            ("DENORM_FLUSH_TO_ZERO", controls.flush_denorms),
            ("ROUNDING_MODE_RTE", controls.round_to_even),
            ("ROUNDING_MODE_RTZ", controls.round_to_zero),
        ];
        for (name, sizes) in properties {
            for bits in [16, 32, 64].into_iter().filter(|bits| sizes & bits != 0) {
                self.line(format!(
                    "b->shader->info.{FLOAT_CONTROLS} |= FLOAT_CONTROLS_{name}_FP{bits};"
                ));
            }
        }
    }

    fn constant_data(&mut self) {
        let data = &self.shader.constant_data;
        let stated = self.shader.header_field(CONSTANTS).and_then(|size| size.parse::<u32>().ok());
        let size = stated.map_or(data.len(), |size| size as usize);
        if size == 0 {
            return;
        }
        self.paragraph();
        if data.len() < size {
            let assumption = "the constant data is zero where the log does not list it";
            self.assume(self.parsed.title_span(), assumption.into());
        }
        self.line(format!("b->shader->constant_data_size = {size};"));
        self.line(format!("b->shader->constant_data = rzalloc_size(b->shader, {size});"));
        if data.is_empty() {
            return;
        }
        self.line("static const uint32_t constant_data[] = {");
        for row in data.chunks(4 * WORDS_PER_LINE) {
            let word =
                |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
            self.line(format!(
                "   {},",
                join(row.chunks(4).map(|it| format!("{:#010x}", word(it))), ", ")
            ));
        }
        self.line("};");
        self.line(format!(
            "memcpy(b->shader->constant_data, constant_data, {});",
            size.min(data.len())
        ));
    }
}

/// `None` for a field that today's Mesa lacks or numbers otherwise, or that cannot be read.
fn assignments(printed: &str, value: &str) -> Option<Vec<String>> {
    let (place, form) = FIELDS.iter().find_map(|&(within, form, names)| {
        let mut names = names.split_whitespace().map(|it| it.split_once('=').unwrap_or((it, it)));
        Some((format!("{within}{}", names.find(|it| it.0 == printed)?.1), form))
    })?;
    let elements = |numbers: Vec<u64>| {
        Vec::from_iter(
            numbers
                .iter()
                .enumerate()
                .map(|(at, it)| format!("{place}[{at}] = {}", c::number(*it))),
        )
    };
    let value = match form {
        Form::Plain if matches!(value, "true" | "false") => value.to_owned(),
        Form::Plain => c::number(number(value)?),
        Form::Enum(ty) => format!("({ty}){}", number(value)?),
        Form::Named(prefix) => c::enumerator(prefix, value)
            .ok()
            .filter(|it| it.starts_with("MESA_") && number(value).is_none())?,
        Form::Text => c::string(value),
        Form::Ranges => {
            format!("{:#x}ull", value.split(',').try_fold(0, |all, it| Some(all | range(it)?))?)
        }
        Form::Words => {
            let words = value.trim_start_matches("0x").rsplit('\'');
            let mut words: Vec<_> =
                words.map(|it| u64::from_str_radix(it, 16).ok()).collect::<Option<_>>()?;
            while words.pop_if(|word| *word == 0).is_some() {}
            return Some(elements(words));
        }
        Form::List => {
            let (list, is_variable) =
                value.strip_suffix("(variable)").map_or((value, false), |it| (it, true));
            let list = list.trim_matches(['{', '}', ' ']).split(',');
            let mut lines =
                elements(list.map(|it| number(it.trim_ascii())).collect::<Option<_>>()?);
            lines.extend(is_variable.then(|| format!("{place}_variable = true")));
            return Some(lines);
        }
    };
    Some(vec![format!("{place} = {value}")])
}

fn number(text: &str) -> Option<u64> {
    text.strip_prefix("0x").map_or(text.parse().ok(), |digits| u64::from_str_radix(digits, 16).ok())
}

fn range(text: &str) -> Option<u64> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    (first.parse::<u32>().ok()?..=last.parse().ok()?)
        .try_fold(0, |all, bit| Some(all | 1u64.checked_shl(bit)?))
}
