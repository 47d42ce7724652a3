//! Seeded damage to valid shaders: every fix removes its diagnostic and adds no error or warning.

use std::ops::Range;

use fastrand::Rng;

use super::code::dedent;
use super::fix_all;
use super::testing::{assert_mends, diagnose, problems, render};

const CURRENT: &str = "
    shader: MESA_SHADER_FRAGMENT
    decl_var uniform INTERP_MODE_NONE none vec4[4] weights (~0, 0, 0)
    decl_var uniform INTERP_MODE_NONE none sampler2D image (~0, 0, 0)
    decl_function main () (entrypoint)

    impl main {
        block b0:   // preds:
        32     %0 = load_const (0x00000000)
        32     %1 = load_const (0x3f800000 = 1.000000)
        32x2   %2 = @load_input (%0 (0x0)) (base=0, component=0, dest_type=float32)
        32     %3 = deref_var &image (uniform sampler2D)
        16x4   %4 = (float16)txl %3 (texture_deref), %3 (sampler_deref), %2 (coord), %1 (1.000000) (lod), 2D
        32x4   %5 = f2f32 %4
                    // succs: b1
        loop {
            block b1:   // preds: b0 b4
            32     %6 = phi b0: %0 (0x0), b4: %13
            32x4   %7 = phi b0: %5, b4: %12
            1      %8 = flt %7.w, %1 (1.000000)
                        // succs: b2 b3
            if %8 {
                block b2:   // preds: b1
                break
                // succs: b5
            } else {
                block b3:  // preds: b1, succs: b4
            }
            block b4:   // preds: b3
            32     %9 = deref_var &weights (uniform vec4[4])
            32    %10 = deref_array &(*%9)[%6] (uniform vec4)  // &weights[%6]
            32x4  %11 = @load_deref (%10) (access=none)
            32x4  %12 = ffma %7, %11, %2.xyxy
            32    %13 = iadd %6, %1 (0x3f800000)
                        // succs: b1
        }
        block b5:   // preds: b2
        32    %14 = fdot3 %7.xyz, %5.zyx
        32x2  %15 = vec2 %14, %7.x
                    @store_ssbo (%15, %0 (0x0), %6) (wrmask=xy, access=none, align_mul=8, align_offset=0)
                    // succs: b6
        block b6:
    }
";

const OLD: &str = "
    shader: MESA_SHADER_VERTEX
    decl_function main (0 params)

    impl main {
        decl_reg vec4 32 r0
        decl_reg vec1 32 r1[2]
        block block_0:
        /* preds: */
        vec1 32 ssa_0 = load_const (0x00000000 = 0.000000)
        vec3 32 ssa_1 = intrinsic load_input (ssa_0) (base=0, component=0, dest_type=float32 /*160*/)
        vec1 1 ssa_2 = flt ssa_1.x, -ssa_1.y
        r0.xzw = fmul ssa_1, abs(ssa_1.zzy)
        r1[0 + ssa_0] = mov r0.x
        /* succs: block_1 block_2 */
        if ssa_2 {
            block block_1:
            /* preds: block_0 */
            vec2 16 ssa_3 = f2f16 r0.xz
            vec2 32 ssa_4 = f2f32 ssa_3
            /* succs: block_3 */
        } else {
            block block_2:
            /* preds: block_0 */
            vec2 32 ssa_5 = fadd ssa_1.xy, r1[1].xx
            /* succs: block_3 */
        }
        block block_3:
        /* preds: block_1 block_2 */
        vec2 32 ssa_6 = phi block_1: ssa_4, block_2: ssa_5
        intrinsic store_output (ssa_6, ssa_0) (base=0, wrmask=xy /*3*/, component=0, src_type=float32 /*160*/)
        /* succs: block_4 */
        block block_4:
    }
";

/// Words that one may be mistaken for another of the same row.
const CONFUSABLE: &[&[&str]] = &[
    &["1", "8", "16", "32", "64", "32x2", "32x3", "32x4", "16x4"],
    &["vec1", "vec2", "vec3", "vec4"],
    &["x", "y", "w", "xy", "xz", "xyz", "zyx", "xzw", "xyxy", "xyzw"],
    &[
        "fadd", "fmul", "iadd", "flt", "ffma", "fmull", "fadd.sat", "iadd.sat", "mov", "f2f16",
        "f2f32", "fneg",
    ],
    &["float16", "float32", "int32"],
    &["tex", "txl", "txb", "txll"],
    &["coord", "lod", "bias"],
    &["uniform", "shader_in", "ssbo"],
    &["load_input", "load_inpt", "load_deref", "store_ssbo"],
    &["break", "continue", "return"],
];

fn words(line: &str) -> Vec<Range<usize>> {
    let mut start = 0;
    let pieces = line
        .split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && !"%_".contains(c))
        .map(|piece| {
            start += piece.len() + 1;
            start - piece.len() - 1..start - 1
        });
    pieces.filter(|word| !word.is_empty()).collect()
}

/// Another word of the same row, or for a value, register or block another number.
fn mistake(word: &str, rng: &mut Rng) -> Option<String> {
    if let Some(row) = CONFUSABLE.iter().find(|row| row.contains(&word)) {
        return Some(rng.choice(*row)?.to_string());
    }
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let number: u32 = word[stem.len()..].parse().ok()?;
    let other = rng.u32(number.saturating_sub(6)..number + 6);
    ["%", "ssa_", "r", "b", "block_"].contains(&stem).then(|| format!("{stem}{other}"))
}

/// One slip in a function: a word is mistaken, or an instruction is lost, repeated or moved.
fn damage(text: &str, rng: &mut Rng) -> Option<String> {
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    let body = lines.iter().position(|line| line.starts_with("impl "))? + 1
        ..lines.iter().position(|line| line == "}")?;
    let at = rng.usize(body.clone());
    let is_instruction =
        |line: &str| line.contains(" = ") || line.contains("store_") || line.ends_with("break");
    match rng.u8(..8) {
        0..=2 if !is_instruction(&lines[at]) => return None,
        0 => drop(lines.remove(at)),
        1 => lines.insert(at, lines[at].clone()),
        2 => {
            let to = rng.usize(at.saturating_sub(8).max(body.start)..body.end.min(at + 8));
            // A jump that changes blocks makes two faults, and mending one uncovers the other.
            (is_instruction(&lines[to]) && !lines[at].ends_with("break")).then_some(())?;
            let line = lines.remove(at);
            lines.insert(to, line);
        }
        _ => {
            let word = rng.choice(words(&lines[at]))?;
            let other = mistake(&lines[at][word.clone()], rng)?;
            lines[at].replace_range(word, &other);
        }
    }
    Some(lines.join("\n") + "\n")
}

/// Returns how many fixes were tried.
fn try_fixes(valid: &str, rounds: usize, rng: &mut Rng) -> usize {
    let mut tried = 0;
    for _ in 0..rounds {
        let Some(mut text) = damage(valid, rng) else { continue };
        if rng.u8(..4) == 0 {
            text = text.lines().flat_map(|line| ["MESA: info: ", line, "\r\n"]).collect();
        }
        let found = diagnose(&text);
        for (diagnostic, fix) in
            found.iter().flat_map(|it| it.fixes.iter().map(move |fix| (it, fix))).take(8)
        {
            assert_mends(&text, diagnostic, fix);
            tried += 1;
        }
        if let Some(fixed) = fix_all(&text) {
            assert!(problems(&fixed).len() < problems(&text).len(), "{text}\nbecame\n{fixed}");
            assert_eq!(fix_all(&fixed), None, "{fixed}");
        }
    }
    tried
}

#[test]
fn a_fix_removes_its_diagnostic_and_adds_none() {
    for valid in [CURRENT, OLD].map(dedent) {
        assert_eq!(diagnose(&valid).iter().map(|it| render(&valid, it)).collect::<String>(), "");
        let tried = try_fixes(&valid, 1500, &mut Rng::with_seed(3));
        assert!(tried > 250, "only {tried} fixes were tried");
    }
}
