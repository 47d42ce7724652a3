//! The words that a dump has for the values of enums, as C.

use ir_syntax::decode::slots::Space;
use ir_syntax::decode::{AtomicOp, Flags};
use ir_syntax::ops::{AluOp, AluType, IndexKind, SamplerDim};

use super::{Attempt, c, types};

/// The access flags whose names are not their words in capitals.
const ACCESS_NAMES: [(&str, &str); 4] = [
    ("readonly", "NON_WRITEABLE"),
    ("writeonly", "NON_READABLE"),
    ("reorderable", "CAN_REORDER"),
    ("speculatable", "CAN_SPECULATE"),
];

/// The modes that are not memory with a layout, and so lack `mem_` in their names.
const PLAIN_MODES: [&str; 11] = [
    "shader_in",
    "shader_out",
    "uniform",
    "image",
    "shader_temp",
    "function_temp",
    "shader_call_data_in",
    "shader_call_data_out",
    "ray_hit_attrib",
    "resource_heap",
    "sampler_heap",
];
const MEMORY_MODES: [&str; 12] = [
    "ubo",
    "ssbo",
    "shared",
    "global",
    "push_const",
    "constant",
    "task_payload",
    "node_payload",
    "node_payload_in",
    "pixel_local_in",
    "pixel_local_out",
    "generic",
];

/// Whether an index is printed as it is before anything sets it.
pub(super) fn is_zero(number: Option<i64>, words: Option<&str>) -> bool {
    number == Some(0)
        || matches!(words, Some("none" | "NONE" | "invalid" | "INTERP_MODE_NONE" | "fp-fast-math"))
}

pub(super) fn value(kind: IndexKind, number: Option<i64>, words: Option<&str>) -> Attempt<String> {
    use IndexKind::*;
    let unknown = || format!("the value of `{}` is not known", kind.printed_name());
    let Some(word) = words.filter(|_| number.is_none()) else {
        return numeric(kind, number.ok_or_else(unknown)?);
    };
    let listed = |prefix: &str, word: &str| match kind.values().contains(&word) {
        true => c::enumerator(prefix, &word.replace('-', "_")),
        false => Err(unknown()),
    };
    let each = |name: &dyn Fn(&str) -> Attempt<String>| {
        Flags(word).iter().map(name).collect::<Attempt<Vec<_>>>()
    };
    match kind {
        access | src_access | dst_access => self::access(word),
        memory_modes => modes(word),
        format => self::format(word),
        fp_math_ctrl => float_controls(word),
        image_dim => types::sampler_dim(SamplerDim::from_name(word).ok_or_else(unknown)?),
        src_type | dest_type if word == "invalid" || AluType::from_name(word).is_some() => {
            c::enumerator("nir_type_", word)
        }
        reduction_op | alu_op => {
            Ok(format!("nir_op_{}", AluOp::from_name(word).ok_or_else(unknown)?))
        }
        atomic_op if AtomicOp::from_name(word) == Some(AtomicOp::OrderedAdd) => {
            Ok("nir_atomic_op_ordered_add_gfx12_amd".into())
        }
        atomic_op => listed("nir_atomic_op_", word),
        memory_scope | execution_scope => listed("SCOPE_", word),
        interp_mode => listed("", word),
        rounding_mode => listed("nir_rounding_mode_", word),
        ray_query_value => listed("nir_ray_query_value_", word),
        preamble_class => listed("nir_preamble_class_", word),
        matrix_layout => listed("GLSL_MATRIX_LAYOUT_", word)
            .map(|it| it.to_ascii_uppercase().replace("COL_", "COLUMN_")),
        resource_access_intel => {
            Ok(c::flags("nir_resource_data_intel", &each(&|it| listed("nir_resource_intel_", it))?))
        }
        memory_semantics => {
            let names = [
                "ACQUIRE",
                "RELEASE",
                "MAKE_AVAILABLE",
                "MAKE_VISIBLE",
                "CONTROL_ARRIVE",
                "CONTROL_WAIT",
            ];
            let name = |word: &str| {
                let mut rows = kind.values()[1..].iter().zip(names);
                rows.find(|row| *row.0 == word)
                    .map(|row| format!("NIR_MEMORY_{}", row.1))
                    .ok_or_else(unknown)
            };
            Ok(c::flags("nir_memory_semantics", &each(&name)?))
        }
        desc_type => {
            let mut rows = kind.values().iter().zip([
                "uniform_buffer",
                "storage_buffer",
                "acceleration_structure",
            ]);
            rows.find(|row| *row.0 == word)
                .map(|row| format!("nir_descriptor_type_{}", row.1))
                .ok_or_else(unknown)
        }
        _ => Err(unknown()),
    }
}

fn numeric(kind: IndexKind, number: i64) -> Attempt<String> {
    use IndexKind::*;
    match kind {
        base => Ok((number as i32).to_string()),
        write_mask | enabled_channels | swizzle_mask => Ok(format!("{number:#x}")),
        image_array => Ok((number != 0).to_string()),
        interp_mode => Ok(number.to_string()),
        // Mesa still prints these as numbers.
        src_access | dst_access => {
            Ok(format!("(gl_access_qualifier){}", c::number(number as u32 as u64)))
        }
        src_base_type | src_base_type2 | dest_base_type => Ok(format!("(glsl_base_type){number}")),
        src_type | dest_type => Ok(format!("(nir_alu_type){number}")),
        _ if !kind.values().is_empty() => Err(format!(
            "`{}` is printed as a number, whose meaning has changed between releases",
            kind.printed_name()
        )),
        _ => Ok(c::number(number as u32 as u64)),
    }
}

pub(super) fn access(words: &str) -> Attempt<String> {
    let name = |word: &str| match ACCESS_NAMES.iter().find(|row| row.0 == word) {
        Some((_, name)) => Ok(format!("ACCESS_{name}")),
        None if IndexKind::access.values().contains(&word) => {
            Ok(format!("ACCESS_{}", word.to_ascii_uppercase().replace('-', "_")))
        }
        None => Err(format!("the qualifier `{word}` is not known")),
    };
    Ok(c::flags(
        "gl_access_qualifier",
        &Flags(words).iter().map(name).collect::<Attempt<Vec<_>>>()?,
    ))
}

pub(super) fn modes(words: &str) -> Attempt<String> {
    let name = |word: &str| match word {
        "system" => Ok("nir_var_system_value".to_owned()),
        "pixel_local" => Ok("nir_var_mem_pixel_local_inout".to_owned()),
        "shader_call_data" => {
            Err("today's Mesa needs to know whether call data comes in or goes out".to_owned())
        }
        _ if PLAIN_MODES.contains(&word) => Ok(format!("nir_var_{word}")),
        _ if MEMORY_MODES.contains(&word) => Ok(format!("nir_var_mem_{word}")),
        _ => Err(format!("the mode `{word}` is not known")),
    };
    Ok(c::flags("nir_variable_mode", &Flags(words).iter().map(name).collect::<Attempt<Vec<_>>>()?))
}

pub(super) fn format(word: &str) -> Attempt<String> {
    c::enumerator("PIPE_FORMAT_", &word.to_ascii_uppercase())
}

/// A slot, a system value or a number.
pub(super) fn location(word: &str) -> Attempt<String> {
    match word.parse::<u32>() {
        Ok(number) => Ok(number.to_string()),
        Err(_) if Space::of_name(word).is_some() || word.starts_with("SYSTEM_VALUE_") => {
            c::enumerator("", word)
        }
        Err(_) => Err(format!("the location `{word}` is not known")),
    }
}

/// From such words as `exact, preserve:sz,nan`.
pub(super) fn float_controls(words: &str) -> Attempt<String> {
    let words = words.split([',', ' ', ':']).filter(|word| !matches!(*word, "" | "preserve"));
    let names = words.map(|word| match word {
        "exact" | "no-transform" => Ok(format!("nir_fp_{}", word.replace('-', "_"))),
        // Mesa prints only the first of the bits, and allows neither of these alone.
        "no-contract" | "no-reassoc" => {
            Ok(format!("nir_fp_{} | nir_fp_no_transform", word.replace('-', "_")))
        }
        "sz" => Ok("nir_fp_preserve_signed_zero".to_owned()),
        "inf" | "nan" => Ok(format!("nir_fp_preserve_{word}")),
        _ => Err(format!("`{word}` is not known")),
    });
    Ok(names.collect::<Attempt<Vec<_>>>()?.join(" | "))
}
