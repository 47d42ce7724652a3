//! One line on what each family of opcodes does.

use super::Op;

impl Op {
    pub(crate) fn describe(self) -> &'static str {
        let (unit, rest) = self.name().split_once('_').unwrap_or((self.name(), ""));
        let families = match unit {
            "s" => &[SCALAR, ARITHMETIC][..],
            "v" => &[VECTOR, ARITHMETIC],
            "ds" | "lds" => &[SHARED],
            "image" => &[IMAGE],
            "exp" => return "Sends colour, depth, a position or a parameter to the next stage.",
            _ => &[MEMORY],
        };
        let rest = rest.strip_prefix("pk_").or(rest.strip_prefix("s_")).unwrap_or(rest);
        let mut rows = families.iter().copied().flatten();
        rows.find(|(patterns, _)| patterns.split(' ').any(|pattern| matches(pattern, rest)))
            .map_or("", |row| row.1)
    }
}

/// A pattern matches the start of the name, or with a leading `*` any part of it.
fn matches(pattern: &str, name: &str) -> bool {
    pattern.strip_prefix('*').map_or(name.starts_with(pattern), |part| name.contains(part))
}

/// Patterns for the name without its first word, and the line. The first row that matches counts.
type Families = &'static [(&'static str, &'static str)];

const SCALAR: Families = &[
    ("*saveexec", "Saves exec in the result, then combines the source into exec."),
    ("*wrexec", "Combines the source into exec, and copies the new exec to the result."),
    ("load", "Loads from an address that is the same for the whole wave, through the scalar cache."),
    ("buffer_load", "Loads from a buffer through the scalar cache, with a bounds check."),
    ("dcache gl1 icache", "Invalidates or writes back a cache."),
    ("memtime memrealtime", "Reads a 64-bit clock."),
    ("waitcnt_depctr", "Waits until earlier instructions have read or written their registers."),
    ("wait_event", "Waits for an event outside the wave, such as its turn to export."),
    ("wait", "Waits until at most this many memory operations of each kind are unfinished."),
    (
        "delay_alu",
        "Names the earlier result that an instruction depends on, so that other waves can run meanwhile.",
    ),
    ("clause", "Keeps the following memory instructions together, without other waves' between them."),
    ("nop", "Idles for one more cycle than its operand says."),
    ("sleep", "Suspends the wave for a while."),
    ("barrier_signal", "Tells the workgroup that this wave has reached the barrier."),
    ("barrier", "Waits until every wave of the workgroup has reached the barrier."),
    ("branch", "Jumps."),
    ("cbranch_exec", "Jumps depending on whether any lane is active."),
    ("cbranch_vcc", "Jumps depending on whether any bit of vcc is set."),
    ("cbranch", "Jumps depending on scc."),
    ("endpgm", "Ends the wave."),
    ("code_end", "Pads the end of the code; never executed."),
    ("trap", "Enters the trap handler."),
    ("sendmsg", "Sends a message to the hardware outside the shader core."),
    ("setprio", "Sets the wave's priority among those of its SIMD."),
    ("inst_prefetch", "Sets how far ahead instructions are fetched."),
    ("round_mode denorm_mode", "Sets how floats are rounded or whether denormals are kept."),
    ("getreg setreg", "Reads or writes bits of a hardware register."),
    ("getpc", "Gives the address of the next instruction."),
    ("setpc swappc", "Jumps to an address held in registers."),
    ("cmp", "Compares two scalars and sets scc."),
    ("bitcmp", "Tests one bit and sets scc."),
    ("bitset", "Sets or clears one bit."),
    ("bitreplicate", "Doubles each bit."),
    ("cselect", "Takes the first source if scc is set, else the second."),
    ("cmov", "Copies if scc is set."),
    ("wqm", "Sets all four bits of each quad that has any bit set."),
    ("quadmask", "Gives one bit for each quad, set if any of its four is."),
    ("absdiff", "Gives the distance between two integers."),
    ("abs", "Gives the absolute value."),
    ("sext", "Extends the sign of the low bits."),
    ("lshl1 lshl2 lshl3 lshl4", "Shifts the first source left by a fixed count and adds the second."),
];

const VECTOR: Families = &[
    ("cmpx", "Compares in each lane, and turns off the lanes where the result is false."),
    (
        "cmp_class",
        "Tests in each lane whether a float is in one of the given classes, such as NaN or infinity.",
    ),
    ("cmp", "Compares in each lane, giving a lane mask."),
    ("cndmask", "Takes the second source in the lanes of the mask, and the first in the others."),
    ("readfirstlane", "Copies the first active lane's value to an SGPR."),
    ("readlane", "Copies one lane's value to an SGPR."),
    ("writelane", "Copies a scalar into one lane."),
    ("permlane64", "Exchanges the two halves of a wave64."),
    ("permlanex16", "Gives each lane the value of a chosen lane in the neighbouring row of 16."),
    ("permlane16", "Gives each lane the value of a chosen lane in its row of 16."),
    ("perm", "Builds a value from any four of eight bytes."),
    ("mbcnt", "Counts the mask's bits below this lane, and adds the second source."),
    ("interp_mov", "Reads an attribute without interpolating it."),
    ("interp_p1", "First step of interpolation: P0 + i * P10."),
    ("interp_p2", "Second step of interpolation: adds j * P20."),
    ("cube", "Gives the face, a coordinate on it, or the major axis, for a cube map direction."),
    ("div_", "One step of exact division: scaling, the final multiply-add, or mending special cases."),
    ("dot", "Multiplies packed elements pairwise and adds the products to an accumulator."),
    ("wmma", "Multiplies two 16x16 matrices, spread over the wave, and adds a third."),
    ("fma_mix", "Multiplies and adds, with each source either a 16-bit or a 32-bit float."),
    ("*sad_", "Adds up the distances between packed elements."),
    ("lerp", "Averages four pairs of bytes."),
    ("align", "Shifts two concatenated words right and keeps the low word."),
    ("bfi", "Takes bits from the second source where the first has ones, and from the third elsewhere."),
    ("add3", "Adds three integers."),
    ("add_lshl", "Adds two integers and shifts the sum left."),
    ("lshl_add", "Shifts left, then adds."),
    ("lshl_or", "Shifts left, then ORs."),
    ("and_or", "ANDs two values, then ORs in a third."),
    ("xad", "XORs two values, then adds a third."),
    ("add_co sub_co subrev_co", "Adds or subtracts, giving each lane's carry as a mask."),
    ("med3", "Gives the middle one of three values."),
    (
        "minmax minimummaximum maxmin maximumminimum",
        "A minimum and a maximum in one, in the order of the name.",
    ),
    ("rcp", "Approximates 1 / x."),
    ("rsq", "Approximates 1 / sqrt(x)."),
    ("sqrt", "Approximates the square root."),
    ("exp", "Approximates 2 to the power of x."),
    ("log", "Approximates the logarithm to base 2."),
    ("sin cos", "Approximates the sine or cosine of an angle given in whole turns."),
    ("trig_preop", "Looks up a part of 2 / pi, for reducing large angles."),
    ("fract", "Gives x - floor(x)."),
    ("frexp", "Gives the exponent or the mantissa of a float."),
    ("ldexp", "Multiplies by a power of two."),
    ("sat_pk", "Clamps two 16-bit integers to bytes and packs them."),
    ("swap", "Exchanges two registers."),
    ("nop", "Does nothing, in the vector ALU."),
];

const ARITHMETIC: Families = &[
    ("movrel", "Copies from or to a register that m0 indexes."),
    ("mov", "Copies."),
    ("addc subb", "Adds or subtracts with a carry in and a carry out."),
    ("add", "Adds."),
    ("subrev", "Subtracts the first source from the second."),
    ("sub", "Subtracts the second source from the first."),
    ("mul_hi", "Gives the high half of the product."),
    ("mul_legacy", "Multiplies, with zero times anything being zero."),
    ("mul_u32_u24 mul_i32_i24", "Multiplies the low 24 bits of two integers."),
    ("mul", "Multiplies."),
    ("fmac", "Adds a product to the result register, rounding once."),
    ("fma", "Multiplies and adds, rounding once."),
    ("mac", "Adds a product to the result register."),
    ("mad", "Multiplies and adds."),
    ("minimum maximum", "Gives the minimum or maximum, or NaN if any source is NaN."),
    ("min", "Gives the minimum."),
    ("max", "Gives the maximum."),
    ("andn2", "ANDs the first source with the inverse of the second."),
    ("orn2", "ORs the first source with the inverse of the second."),
    ("and", "Bitwise AND."),
    ("or", "Bitwise OR."),
    ("xor", "Bitwise XOR."),
    ("nand nor xnor", "A bitwise operation with its result inverted."),
    ("not", "Inverts every bit."),
    ("lshlrev", "Shifts the second source left by the first."),
    ("lshrrev", "Shifts the second source right by the first, filling with zeros."),
    ("ashrrev", "Shifts the second source right by the first, keeping the sign."),
    ("lshl", "Shifts left."),
    ("lshr", "Shifts right, filling with zeros."),
    ("ashr", "Shifts right, keeping the sign."),
    ("bfe", "Extracts a bit field."),
    ("bfm", "Makes a mask from a width and an offset."),
    ("brev bfrev", "Reverses the order of the bits."),
    ("bcnt", "Counts bits."),
    ("ff0 ff1 ffbl", "Finds the lowest bit of the given value, or gives -1."),
    ("flbit ffbh", "Counts the leading zeros or sign bits, or gives -1 if there is nothing else."),
    ("pack", "Packs two 16-bit values into one register."),
    ("cvt_pk", "Converts and packs into one register."),
    ("cvt", "Converts to the first type of its name from the second."),
    ("ceil", "Rounds up to a whole number."),
    ("floor", "Rounds down to a whole number."),
    ("trunc", "Rounds toward zero to a whole number."),
    ("rndne", "Rounds to the nearest whole number, ties to even."),
];

const SHARED: Families = &[
    ("param_load", "Loads an attribute's three values into the lanes of each quad."),
    ("direct_load", "Loads one value from LDS into every lane."),
    ("read2", "Loads from two places in LDS."),
    ("read", "Loads from LDS, the workgroup's shared memory."),
    ("write2", "Stores to two places in LDS."),
    ("write", "Stores to LDS, the workgroup's shared memory."),
    ("swizzle", "Moves values between lanes in a fixed pattern, without touching memory."),
    ("bpermute", "Lets each lane read another lane's value, without touching memory."),
    ("permute", "Lets each lane send its value to another lane, without touching memory."),
    ("append consume ordered *gs_reg", "Updates a counter that waves share, and returns its old value."),
    ("*_rtn", "An atomic operation on LDS that returns the old value."),
    ("", "An atomic operation on LDS."),
];

const IMAGE: Families = &[
    (
        "sample",
        "Samples a texture: b bias, l level, lz level 0, d derivatives, c comparison, cl clamp, o offset.",
    ),
    ("gather4", "Gives one component of each of the four texels that filtering would blend."),
    ("get_lod", "Gives the level of detail that sampling would use."),
    ("get_resinfo", "Gives an image's size and number of levels."),
    ("load msaa_load", "Loads texels without filtering."),
    ("store", "Stores a texel."),
    ("atomic", "An atomic operation on a texel."),
    ("bvh", "Intersects a ray with one node of an acceleration structure."),
];

const MEMORY: Families = &[
    ("load_format", "Loads an element from a buffer and converts it from its format."),
    ("store_format", "Converts an element to its format and stores it in a buffer."),
    ("load", "Loads from memory, at an address for each lane."),
    ("store", "Stores to memory, at an address for each lane."),
    ("atomic", "An atomic operation on memory."),
    ("gl inv wb", "Invalidates or writes back a cache."),
];
