//! What stands before the function.

use std::fmt::{self, Formatter};

use ir_syntax::ir::Stage;

use crate::{FloatControls, Program};

pub(super) fn write(f: &mut Formatter, program: &Program) -> fmt::Result {
    writeln!(f, "shader: MESA_SHADER_{}", stage_name(program.stage))?;
    if let Some([x, y, z]) = program.workgroup_size {
        writeln!(f, "workgroup_size: {x}, {y}, {z}")?;
    }
    write_float_controls(f, program.float_controls)?;
    let sizes = [
        ("shared_size", program.shared_size as usize),
        ("scratch", program.scratch_size as usize),
        ("constants", program.constant_data.len()),
    ];
    let mut sizes = sizes.into_iter().filter(|&(_, bytes)| bytes != 0);
    sizes.try_for_each(|(name, bytes)| writeln!(f, "{name}: {bytes}"))
}

fn stage_name(stage: Stage) -> String {
    match stage {
        Stage::TessControl => "TESS_CTRL".into(),
        Stage::TessEval => "TESS_EVAL".into(),
        Stage::AnyHit => "ANY_HIT".into(),
        Stage::ClosestHit => "CLOSEST_HIT".into(),
        one_word => format!("{one_word:?}").to_ascii_uppercase(),
    }
}

/// Today's mode has no bits for preserving special values. A shader that asks for that gets the
/// mode of Mesa 25, and a field that only the releases up to then print.
fn write_float_controls(f: &mut Formatter, controls: FloatControls) -> fmt::Result {
    let special = controls.preserve_signed_zero_inf_nan;
    let properties = [
        special,
        special,
        special,
        controls.preserve_denorms,
        controls.flush_denorms,
        controls.round_to_even,
        controls.round_to_zero,
    ];
    let printed = &properties[if special == 0 { 3 } else { 0 }..];
    let mode = printed.iter().rev().fold(0, |mode, sizes| mode << 3 | u32::from(sizes / 16));
    if special != 0 {
        writeln!(f, "subgroup_size: 0")?;
    }
    if mode != 0 {
        writeln!(f, "float_controls_execution_mode: {mode:#010x}")?;
    }
    Ok(())
}
