//! The fields of the header that constrain each other.

use super::Diagnostic;
use super::checker::Checker;
use super::code::rules;

rules! {
    SUBGROUP_SIZE = "subgroup-size", Error, "The header's subgroup sizes are impossible",
    "
    Each size is a power of two. The smallest is no more than the largest, and that is at most 128. The size that
    the API reports is at least the largest, or is left open.
    ",
    wrong: "
        shader: MESA_SHADER_COMPUTE
        max_subgroup_size: 32
        min_subgroup_size: 64
    ",
    mended: "
        shader: MESA_SHADER_COMPUTE
        max_subgroup_size: 64
        min_subgroup_size: 32
    ";
}

const LARGEST_SUBGROUP: u32 = 128;

pub(super) fn check(cx: &Checker) {
    let shader = cx.shader;
    // A size that is wrong in itself is compared with no other.
    let sound = |name: &str, is_bound: bool| {
        let field = shader.header.fields.iter().find(|field| &shader[field.name] == name)?;
        let size: u32 = shader[field.value].parse().ok().filter(|&size| is_bound || size != 0)?;
        let problem = match size {
            _ if !size.is_power_of_two() => "a power of two".into(),
            _ if is_bound && size > LARGEST_SUBGROUP => format!("at most {LARGEST_SUBGROUP}"),
            _ => return Some((size, field.span)),
        };
        cx.report(Diagnostic::new(
            SUBGROUP_SIZE,
            field.span,
            format!("`{name}` must be {problem}"),
        ));
        None
    };
    let (api, least) = (sound("api_subgroup_size", false), sound("min_subgroup_size", true));
    let Some((most, bound)) = sound("max_subgroup_size", true) else { return };
    for (field, relation) in
        [(least.filter(|it| it.0 > most), "more"), (api.filter(|it| it.0 < most), "less")]
    {
        if let Some((size, span)) = field {
            let message = format!("{size} is {relation} than `max_subgroup_size`, which is {most}");
            cx.report(
                Diagnostic::new(SUBGROUP_SIZE, span, message)
                    .with_note([(bound, "the largest size".into())]),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::probes::expect_fault;

    #[test]
    fn subgroup_sizes() {
        for (api, most, least, place, words) in [
            (0, 128, 1, "", ""),
            (256, 64, 64, "", ""),
            (48, 32, 32, "api_", "power of two"),
            (32, 64, 32, "api_", "less than"),
            (0, 0, 1, "max_", "power of two"),
            (0, 256, 1, "max_", "at most 128"),
            (0, 128, 3, "min_", "power of two"),
            (0, 32, 64, "min_", "more than"),
        ] {
            let text = format!(
                "shader: MESA_SHADER_COMPUTE\napi_subgroup_size: {api}\nmax_subgroup_size: {most}\nmin_subgroup_size: {least}\n"
            );
            expect_fault(&text, place, words);
        }
    }
}
