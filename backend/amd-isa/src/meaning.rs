//! What a machine opcode does, put together from the parts of its name. Sources are a, b and c, in
//! order.

use crate::{Op, Unit};

type Glossary = &'static [(&'static str, &'static str)];

pub fn of(op: Op) -> String {
    let name = op.name();
    let (family, rest) = name.split_once('_').unwrap_or((name, ""));
    let sentences = match op.unit() {
        Unit::Salu | Unit::Valu | Unit::Interp if family != "lds" => {
            vec![arithmetic(op, rest), operand_types(rest), lanes(op)]
        }
        Unit::Branch | Unit::Control => vec![lookup(CONTROL, rest).map(str::to_owned)],
        Unit::Export => vec![Some(
            "Sends a colour, a depth, a position or a parameter to the fixed-function hardware."
                .to_owned(),
        )],
        _ => vec![memory(family, rest)],
    };
    let scc = (op.writes_scc() && !rest.contains("cmp")).then(|| "Also writes `scc`.".to_owned());
    sentences.into_iter().chain([scc]).flatten().collect::<Vec<_>>().join(" ")
}

/// The entry with the longest key that is a whole-word start of `name`. A row's keys are separated
/// by spaces.
fn lookup(glossary: Glossary, name: &str) -> Option<&'static str> {
    let keys =
        glossary.iter().flat_map(|&(keys, text)| keys.split(' ').map(move |key| (key, text)));
    let starts = |key: &str| {
        name.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
    };
    keys.filter(|(key, _)| starts(key)).max_by_key(|(key, _)| key.len()).map(|(_, text)| text)
}

fn arithmetic(op: Op, name: &str) -> Option<String> {
    if let Some((kind @ ("cmp" | "cmpk" | "cmpx"), condition)) = name.split_once('_') {
        let result = match (kind, op.unit()) {
            ("cmpx", _) => "Leaves on in `exec` only the lanes where",
            (_, Unit::Salu) => "Sets `scc` if",
            _ => "Sets a mask's bit for each lane where",
        };
        return Some(format!("{result} {}.", lookup(CONDITIONS, condition)?));
    }
    if let Some((operation, kind @ ("saveexec" | "wrexec"))) =
        name.rsplit_once('_').and_then(|(stem, _)| stem.rsplit_once('_'))
    {
        let result = if kind == "saveexec" { "old" } else { "new" };
        return Some(format!(
            "{} Here b is `exec`, which gets the outcome; the result is the {result} `exec`.",
            lookup(ARITHMETIC, operation)?
        ));
    }
    match (lookup(ARITHMETIC, name).or(lookup(CONTROL, name)), name.split_once('_')) {
        (Some(text), _) => Some(text.to_owned()),
        (None, Some(("pk", operation))) => Some(format!(
            "{} Works on both halves of its registers.",
            lookup(ARITHMETIC, operation)?
        )),
        (None, Some(("s", operation))) => lookup(ARITHMETIC, operation).map(str::to_owned),
        (None, _) => None,
    }
}

fn operand_types(name: &str) -> Option<String> {
    let describe = |part: &str| {
        let (letter, bits) = part.split_at_checked(1)?;
        let kind = lookup(
            &[("f", "floats"), ("i", "signed integers"), ("u", "unsigned integers"), ("b", "data")],
            letter,
        )?;
        Some(format!("{}-bit {kind}", bits.parse::<u8>().ok()?))
    };
    match &name.split('_').filter_map(describe).collect::<Vec<_>>()[..] {
        [all] => Some(format!("On {all}.")),
        [result, sources] => Some(format!("From {sources} to {result}.")),
        _ => None,
    }
}

fn lanes(op: Op) -> Option<String> {
    (op.unit() == Unit::Salu).then(|| "Runs once for the whole wave.".to_owned())
}

fn memory(family: &str, name: &str) -> Option<String> {
    if let Some(text) = lookup(SPECIAL_ACCESSES, name) {
        return Some(text.to_owned());
    }
    let (place, name) = match (family, name.strip_prefix("buffer_")) {
        ("s", Some(name)) => ("a buffer, once for the whole wave", name),
        _ => (lookup(PLACES, family)?, name),
    };
    let action = match lookup(ATOMICS, name.strip_prefix("atomic_").unwrap_or(name)) {
        Some(change) => format!("Atomically {change} in"),
        None => lookup(ACCESSES, name)?.to_owned(),
    };
    let details = name
        .split('_')
        .filter_map(|part| lookup(DETAILS, part))
        .map(|detail| format!(", {detail}"));
    Some(format!("{action} {place}{}.", details.collect::<String>()))
}

const PLACES: Glossary = &[
    ("s", "memory, once for the whole wave"),
    ("ds", "the workgroup's shared memory (LDS)"),
    ("buffer", "a buffer"),
    ("tbuffer", "a buffer whose format the instruction gives"),
    ("image", "an image"),
    ("global", "global memory"),
    ("scratch", "the lane's private memory"),
    ("flat", "global, shared or private memory, as the address decides"),
];

const ACCESSES: Glossary = &[
    ("load read", "Loads from"),
    ("store write", "Stores to"),
    ("read2 read2st64", "Loads from two offsets of"),
    ("write2 write2st64", "Stores to two offsets of"),
    ("msaa_load", "Loads one channel of up to four samples from"),
    ("sample", "Samples"),
    ("gather4", "Gathers one channel of four neighbouring texels from"),
    ("get_lod", "Gives the level of detail for sampling"),
    ("get_resinfo", "Gives the size and level count of"),
];

const ATOMICS: Glossary = &[
    ("add", "adds to a value"),
    ("ordered_add", "adds, if it is this workgroup's turn, to a value"),
    ("sub", "subtracts from a value"),
    ("rsub", "replaces a value by the data minus that value"),
    ("and or xor", "combines the data bit by bit with a value"),
    ("mskor", "clears some bits and sets others of a value"),
    ("min smin umin fmin", "keeps the lesser of the data and a value"),
    ("max smax umax fmax", "keeps the greater of the data and a value"),
    ("inc", "counts up, wrapping at a limit, a value"),
    ("dec", "counts down, wrapping to a limit, a value"),
    ("swap wrxchg", "exchanges the data with a value"),
    ("wrxchg2 wrxchg2st64", "exchanges the data with two values"),
    ("cmpswap fcmpswap cmpst", "replaces, if it equals the expected one, a value"),
    ("append", "adds the number of active lanes to a counter"),
    ("consume", "subtracts the number of active lanes from a counter"),
];

const DETAILS: Glossary = &[
    ("rtn", "and returns the old value"),
    ("format", "converting by its format"),
    ("sbyte sshort i8", "extending the sign"),
    ("d16", "with 16-bit data in half a register"),
    ("hi", "the high one"),
    ("mip l", "at a given level"),
    ("lz", "at level 0"),
    ("b", "with a bias on the level"),
    ("d cd", "with given derivatives"),
    ("c", "with a depth comparison"),
    ("cl", "with a lower limit on the level"),
    ("o", "with a texel offset"),
    ("pck", "without converting by its format"),
    ("addtid", "at an address that adds the lane's number"),
];

const SPECIAL_ACCESSES: Glossary = &[
    (
        "bpermute",
        "Each lane reads the data of the lane that its address names. No memory is touched.",
    ),
    (
        "permute",
        "Each lane sends its data to the lane that its address names. No memory is touched.",
    ),
    (
        "swizzle",
        "Exchanges data between lanes in the pattern that the offset encodes. No memory is \
         touched.",
    ),
    ("ordered_count", "Updates a counter in GDS in the order in which waves were launched."),
    ("add_gs_reg sub_gs_reg", "Updates a stream-output counter and returns its old value."),
    (
        "gl0_inv gl1_inv dcache_inv inv",
        "Invalidates a cache, so that later loads see what others wrote.",
    ),
    ("wbl2", "Writes the second cache back."),
    ("wbinvl1 wbinv", "Writes a cache back and invalidates it."),
    ("dcache_wb wb", "Writes a cache back, so that others see what was stored."),
    ("memtime memrealtime", "Reads a 64-bit clock."),
    (
        "bvh_stack",
        "Pushes nodes on a ray's traversal stack in LDS, pops the next, and updates the address.",
    ),
    ("bvh bvh64 bvh8", "Intersects a ray with one node of a bounding volume hierarchy."),
    (
        "param_load",
        "Loads an attribute of the primitive's vertices from LDS into the lanes of each quad.",
    ),
    ("direct_load", "Loads the word of LDS that `m0` names into every lane."),
];

const CONDITIONS: Glossary = &[
    ("eq", "a = b"),
    ("ne", "a ≠ b"),
    ("lg", "a is less or greater than b"),
    ("lt", "a < b"),
    ("le", "a ≤ b"),
    ("gt", "a > b"),
    ("ge", "a ≥ b"),
    ("neq", "a ≠ b or either is NaN"),
    ("nlg", "a = b or either is NaN"),
    ("nlt", "a ≥ b or either is NaN"),
    ("nle", "a > b or either is NaN"),
    ("ngt", "a ≤ b or either is NaN"),
    ("nge", "a < b or either is NaN"),
    ("o", "neither a nor b is NaN"),
    ("u", "a or b is NaN"),
    ("f", "a condition holds that is always false"),
    ("t tru", "a condition holds that is always true"),
    ("class", "a is in one of the classes of floats that the bits of b name"),
];

const CONTROL: Glossary = &[
    ("branch", "Jumps."),
    ("cbranch_execz", "Jumps if no lane is active."),
    ("cbranch_execnz", "Jumps if any lane is active."),
    ("cbranch_scc0", "Jumps if `scc` is 0."),
    ("cbranch_scc1", "Jumps if `scc` is 1."),
    ("cbranch_vccz", "Jumps if `vcc` is 0."),
    ("cbranch_vccnz", "Jumps unless `vcc` is 0."),
    ("setpc", "Jumps to the address in its source."),
    ("swappc", "Calls the address in its source, and gives the return address."),
    ("endpgm", "Ends the wave."),
    ("code_end", "Pads the end of the code. It never runs."),
    ("nop", "Idles for one cycle more than its operand, to let a hazard pass."),
    ("sleep", "Suspends the wave for about 64 cycles times its operand."),
    ("trap", "Enters the trap handler."),
    ("barrier barrier_wait", "Waits until all waves of the workgroup have arrived."),
    ("barrier_signal", "Tells the workgroup that this wave has arrived at a barrier."),
    (
        "waitcnt wait",
        "Waits until no more than the given numbers of memory operations or exports are pending.",
    ),
    (
        "waitcnt_depctr",
        "Waits for the register reads and writes of earlier instructions, to let a hazard pass.",
    ),
    ("wait_event", "Waits for an event, such as earlier overlapping fragments finishing."),
    ("wait_idle", "Waits until everything that the wave started has finished."),
    (
        "delay_alu",
        "Says which earlier result the next instructions need, so that other waves run meanwhile.",
    ),
    (
        "clause",
        "Keeps the following instructions, one more than its operand, together without \
         another wave between.",
    ),
    ("sendmsg sendmsghalt", "Sends a message to the fixed-function hardware."),
    ("setprio", "Sets the wave's priority."),
    ("denorm_mode", "Sets whether denormal floats are kept or flushed."),
    ("round_mode", "Sets how floats are rounded."),
    ("inst_prefetch", "Sets how far ahead instructions are fetched."),
    ("icache_inv", "Invalidates the instruction cache."),
    ("getreg", "Reads a field of a hardware register."),
    ("setreg", "Writes a field of a hardware register."),
];

const ARITHMETIC: Glossary = &[
    ("mov movk", "Copies a."),
    ("cmov cmovk", "Copies a if `scc` is 1."),
    ("movreld", "Copies a to the register that is `m0` places after the destination."),
    ("movrels", "Copies the register that is `m0` places after a."),
    ("swap", "Exchanges two registers."),
    ("cselect", "a if `scc` is 1, else b."),
    ("cndmask", "b in the lanes whose bit of the mask is set, else a."),
    ("add addk", "a + b."),
    ("add_co", "a + b, with the carry in a mask."),
    ("addc", "a + b + the carry, and a new carry."),
    ("add3", "a + b + c."),
    ("sub", "a − b."),
    ("sub_co", "a − b, with the borrow in a mask."),
    ("subb", "a − b − the borrow, and a new borrow."),
    ("subrev", "b − a."),
    ("subrev_co", "b − a, with the borrow in a mask."),
    ("subbrev", "b − a − the borrow, and a new borrow."),
    ("abs", "The absolute value of a."),
    ("absdiff", "The absolute value of a − b."),
    ("mul mulk", "a × b."),
    ("mul_lo", "The low half of a × b."),
    ("mul_hi", "The high half of a × b."),
    ("mul_legacy", "a × b, where 0 times anything is 0."),
    ("mad madak madmk", "a × b + c."),
    ("mac", "Adds a × b to the destination."),
    ("fma fmaak fmamk", "a × b + c, rounded once."),
    ("fmac", "Adds a × b to the destination, rounded once."),
    (
        "fma_mix fma_mixlo fma_mixhi",
        "a × b + c, rounded once, where each source may have 16 or 32 bits.",
    ),
    ("min", "The lesser of a and b."),
    ("max", "The greater of a and b."),
    ("minimum", "The lesser of a and b, or NaN if either is."),
    ("maximum", "The greater of a and b, or NaN if either is."),
    ("min3 minimum3", "The least of a, b and c."),
    ("max3 maximum3", "The greatest of a, b and c."),
    ("med3", "The middle one of a, b and c."),
    ("minmax minimummaximum", "max(min(a, b), c)."),
    ("maxmin maximumminimum", "min(max(a, b), c)."),
    ("and", "a AND b."),
    ("or", "a OR b."),
    ("xor", "a XOR b."),
    ("not", "NOT a."),
    ("nand", "NOT (a AND b)."),
    ("nor", "NOT (a OR b)."),
    ("xnor", "NOT (a XOR b)."),
    ("andn1", "b AND NOT a."),
    ("andn2", "a AND NOT b."),
    ("orn1", "b OR NOT a."),
    ("orn2", "a OR NOT b."),
    ("or3", "a OR b OR c."),
    ("xor3", "a XOR b XOR c."),
    ("and_or", "(a AND b) OR c."),
    ("xad", "(a XOR b) + c."),
    ("lshl", "a shifted left by b."),
    ("lshr", "a shifted right by b."),
    ("ashr", "a shifted right by b, keeping its sign."),
    ("lshlrev", "b shifted left by a."),
    ("lshrrev", "b shifted right by a."),
    ("ashrrev", "b shifted right by a, keeping its sign."),
    ("lshl_add", "a shifted left by b, plus c."),
    ("lshl_or", "a shifted left by b, OR c."),
    ("add_lshl", "a + b, shifted left by c."),
    (
        "lshl1_add lshl2_add lshl3_add lshl4_add",
        "a shifted left by the number in the name, plus b.",
    ),
    ("alignbit", "The low word of a:b shifted right by c bits."),
    ("alignbyte", "The low word of a:b shifted right by c bytes."),
    ("bfe", "Extracts a field of bits from a."),
    ("bfi", "The bits of b where a has ones, and of c elsewhere."),
    ("bfm", "A run of a ones, shifted left by b."),
    ("brev bfrev", "The bits of a in reverse order."),
    ("bcnt", "The number of ones in a, plus b."),
    ("bcnt0", "The number of zeros in a."),
    ("bcnt1", "The number of ones in a."),
    ("ff0", "The position of the lowest zero of a, or −1."),
    ("ff1 ffbl", "The position of the lowest one of a, or −1."),
    ("flbit ffbh", "How far from the top the first significant bit of a is, or −1."),
    ("bitcmp0", "Sets `scc` if bit b of a is 0."),
    ("bitcmp1", "Sets `scc` if bit b of a is 1."),
    ("bitset0", "Clears bit a of the destination."),
    ("bitset1", "Sets bit a of the destination."),
    ("bitreplicate", "Doubles each bit of a."),
    ("sext", "Extends the sign of a."),
    ("pack", "Puts a half of a in the low half of the result, and a half of b in the high half."),
    ("perm", "Picks four bytes from a and b, as the bytes of c say."),
    ("wqm", "Sets all four bits of each quad in which a has one, which turns on helper lanes."),
    ("quadmask", "One bit for each quad of a, set if any of its four is."),
    ("mbcnt_lo", "b plus the ones of a for the lanes below this one, among lanes 0 to 31."),
    ("mbcnt_hi", "b plus the ones of a for the lanes below this one, among lanes 32 to 63."),
    ("readfirstlane", "Copies a from the first active lane to an SGPR."),
    ("readlane", "Copies a from lane b to an SGPR."),
    ("writelane", "Writes a to lane b of the destination."),
    ("permlane16", "Gathers a from lanes of the same row of 16."),
    ("permlanex16", "Gathers a from lanes of the neighbouring row of 16."),
    ("permlane64", "Exchanges a between the two halves of the wave."),
    ("cvt", "Converts a."),
    ("cvt_pk cvt_pknorm", "Converts its sources and packs them into one register."),
    (
        "cvt_pkrtz cvt_pk_rtz",
        "Converts a and b, rounding towards zero, and packs them into one register.",
    ),
    ("sat_pk", "Clamps both halves of a to bytes, and packs them."),
    ("floor", "a rounded down."),
    ("ceil", "a rounded up."),
    ("trunc", "a rounded towards zero."),
    ("rndne", "a rounded to the nearest whole number, ties to even."),
    ("fract", "a − floor(a)."),
    ("rcp", "About 1 / a."),
    ("rsq", "About 1 / √a."),
    ("sqrt", "About √a."),
    ("exp", "About 2 to the power of a."),
    ("log", "About the base-2 logarithm of a."),
    ("sin", "About sin(2π × a)."),
    ("cos", "About cos(2π × a)."),
    ("ldexp", "a times 2 to the power of b."),
    ("frexp_exp", "The exponent of a."),
    ("frexp_mant", "The significand of a, from 0.5 up to 1."),
    ("div_scale", "Scales an operand of an exact division to keep it in range."),
    ("div_fmas", "The last multiply-add of an exact division, which undoes the scaling."),
    ("div_fixup", "Finishes an exact division by handling zeros, infinities and NaN."),
    ("trig_preop", "A part of the bits of 2/π, for reducing a large angle."),
    ("cubeid", "The face of a cube map that the direction (a, b, c) hits."),
    ("cubema", "Twice the largest component of a cube map direction."),
    ("cubesc cubetc", "A coordinate on the face of a cube map, before the division."),
    ("dot2 dot4 dot8", "The dot product of the packed a and b, plus c."),
    ("dot2c dot4c", "Adds the dot product of the packed a and b to the destination."),
    ("sad msad qsad mqsad", "Sums the absolute differences of the parts of a and b, plus c."),
    ("lerp", "The average of each byte of a and b, rounded as c says."),
    ("wmma", "Multiplies two matrices that are spread over the wave, and adds a third."),
    ("interp_mov", "Reads an attribute without interpolating it."),
    (
        "interp_p1 interp_p1ll interp_p1lv interp_p10",
        "The first step of interpolating an attribute, with barycentric i.",
    ),
    ("interp_p2", "The second step of interpolating an attribute, with barycentric j."),
    ("getpc", "The address of the next instruction."),
    ("nop", "Does nothing."),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_opcode_has_a_meaning() {
        let starts_without_action = |text: String| {
            ["On ", "From ", "Runs ", "Also "].iter().any(|start| text.starts_with(start))
                || text.is_empty()
        };
        let missing: Vec<_> =
            Op::all().filter(|&op| starts_without_action(of(op))).map(Op::name).collect();
        assert_eq!(missing, [""; 0]);
    }

    #[test]
    fn a_meaning_is_made_of_the_parts_of_the_name() {
        let names = [
            "v_cvt_f32_u32",
            "v_cmpx_nlt_f32",
            "s_andn2_saveexec_b64",
            "v_pk_fma_f16",
            "image_sample_c_lz",
            "ds_add_rtn_u32",
            "s_buffer_load_dword",
        ];
        let meanings = names.map(|name| format!("{name}: {}\n", of(Op::from_name(name).unwrap())));
        expect_test::expect![[r#"
            v_cvt_f32_u32: Converts a. From 32-bit unsigned integers to 32-bit floats.
            v_cmpx_nlt_f32: Leaves on in `exec` only the lanes where a ≥ b or either is NaN. On 32-bit floats.
            s_andn2_saveexec_b64: a AND NOT b. Here b is `exec`, which gets the outcome; the result is the old `exec`. On 64-bit data. Runs once for the whole wave. Also writes `scc`.
            v_pk_fma_f16: a × b + c, rounded once. Works on both halves of its registers. On 16-bit floats.
            image_sample_c_lz: Samples an image, with a depth comparison, at level 0.
            ds_add_rtn_u32: Atomically adds to a value in the workgroup's shared memory (LDS), and returns the old value.
            s_buffer_load_dword: Loads from a buffer, once for the whole wave.
        "#]].assert_eq(&meanings.concat());
    }
}
