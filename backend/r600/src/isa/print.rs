//! Instructions as text, in the notation of the driver's disassembly so that the two can be
//! compared.

use super::Field::{self, *};
use super::{Format, Instr, Op, RAT_OPS, RAT_RETURNS, Step, sel};
use crate::Class;

pub(crate) struct Line {
    /// In dwords.
    pub words: std::ops::Range<usize>,
    pub text: String,
    /// The index of the control-flow instruction that it is, or whose clause holds it.
    pub step: usize,
    /// The number of its ALU group, counted from 1 through the program.
    pub group: Option<u32>,
}

/// Each control-flow instruction, followed by its clause.
pub(crate) fn lines(class: Class, steps: &[Step]) -> Vec<Line> {
    let (mut lines, mut number) = (Vec::new(), 0);
    for (index, step) in steps.iter().enumerate() {
        let mut push = |address: usize, dwords: usize, group: Option<u32>, text: String| {
            lines.push(Line { words: address..address + dwords, text, step: index, group });
        };
        push(2 * index, 2, None, control(class, &step.instr));
        step.fetches
            .iter()
            .for_each(|(address, instr)| push(*address, 4, None, fetch(class, instr)));
        for group in &step.groups {
            number += 1;
            for (nth, (slot, instr)) in group.slots.iter().enumerate() {
                let text = format!(
                    "{number} {}: {}",
                    letter("xyzwt", *slot as u32),
                    alu(class, instr, &group.literals)
                );
                push(group.address + 2 * nth, 2, Some(number), text);
            }
        }
    }
    lines
}

fn letter(letters: &str, index: u32) -> char {
    letters.chars().nth(index as usize).unwrap_or('?')
}

pub(crate) fn register(gpr: u32) -> String {
    gpr.checked_sub(sel::CLAUSE_TEMPS).map_or_else(|| format!("R{gpr}"), |nth| format!("T{nth}"))
}

pub(crate) fn channel(index: u32) -> char {
    letter("xyzw01?_", index)
}

fn swizzled(instr: &Instr, gpr: Field, selects: &[Field]) -> String {
    format!(
        "R{}.{}",
        instr[gpr],
        selects.iter().map(|&select| channel(instr[select])).collect::<String>()
    )
}

/// The words of a line, some of which depend on a field.
struct Words<'a>(&'a Instr, String);

impl Words<'_> {
    fn add(&mut self, word: impl AsRef<str>) -> &mut Self {
        self.1.push(' ');
        self.1.push_str(word.as_ref());
        self
    }

    fn flag(&mut self, field: Field, word: &str) -> &mut Self {
        if self.0.has(field) { self.add(word) } else { self }
    }

    fn number(&mut self, field: Field, name: &str) -> &mut Self {
        self.add(format!("{name}:{}", self.0[field]))
    }

    fn nonzero(&mut self, field: Field, name: &str) -> &mut Self {
        if self.0.has(field) { self.number(field, name) } else { self }
    }

    fn index(&mut self, field: Field, prefix: &str) -> &mut Self {
        self.flag(field, &format!("{prefix}CF_INDEX_{}", self.0[field].saturating_sub(1)))
    }
}

fn control(class: Class, instr: &Instr) -> String {
    let mut words = Words(instr, instr.op.name().to_owned());
    let address = format!("@{}", 2 * instr[Address]);
    let burst = |first: u32| match instr[Burst] {
        0 => first.to_string(),
        more => format!("{first}-{}", first + more),
    };
    match instr.op.format() {
        Format::Clause => {
            words.add((instr[Count] + 1).to_string()).add(address);
            for (set, [bank, lock, line]) in Field::KCACHE.into_iter().enumerate() {
                let (first, end) = (16 * instr[line], 16 * (instr[line] + instr[lock]));
                words.flag(lock, &format!("KC{set}[CB{}:{first}-{end}]", instr[bank]));
            }
        }
        Format::Flow if matches!(instr.op, Op::TEX | Op::VTX | Op::GDS) => {
            words.add((instr[Count] + 1).to_string()).add(address).flag(ValidPixels, "VPM");
        }
        Format::Flow => {
            words
                .add(address)
                .nonzero(Condition, "CND")
                .nonzero(PopCount, "POP")
                .nonzero(Count, "STREAM")
                .flag(ValidPixels, "VPM");
        }
        Format::Export => {
            let selects: String = Field::SRC.map(|select| channel(instr[select])).iter().collect();
            words
                .add(["PIXEL", "POS", "PARAM", "?"][instr[Type] as usize])
                .add(burst(instr[ArrayBase]));
            words.add(format!("R{}.{selects}", burst(instr[SrcGpr]))).number(ElementSize, "ES");
        }
        format => {
            let upper = if class == Class::R600 {
                ["READ", "READ_IND"]
            } else {
                ["WRITE_ACK", "WRITE_IND_ACK"]
            };
            words.add([["WRITE", "WRITE_IND"], upper].as_flattened()[instr[Type] as usize]);
            if format == Format::Rat {
                let name = RAT_OPS.get((instr[RatOp] % RAT_RETURNS) as usize).unwrap_or(&"?");
                let index = instr[ResourceIndex]
                    .checked_sub(1)
                    .map_or(String::new(), |nth| format!("[IDX{nth}]"));
                words.add(format!("RAT{}{index}", instr[Resource]));
                words.add(format!(
                    "{name}{}",
                    if instr[RatOp] >= RAT_RETURNS { "_RTN" } else { "" }
                ));
            }
            let mask: String = (0..4)
                .map(|nth| if instr[Mask] >> nth & 1 != 0 { channel(nth) } else { '_' })
                .collect();
            words.add(burst(instr[ArrayBase])).add(format!("R{}.{mask}", burst(instr[SrcGpr])));
            if instr[Type] & 1 != 0 {
                words.add(format!("R{}.xyz", instr[IndexGpr]));
            }
            words.number(ElementSize, "ES");
            if instr[ArraySize] != 0xfff {
                words.number(ArraySize, "AS");
            }
        }
    }
    words.flag(Mark, "MARK").flag(End, "EOP");
    words.1
}

fn fetch(class: Class, instr: &Instr) -> String {
    let mut words = Words(instr, instr.op.name().to_owned());
    if instr.op != Op::TF_WRITE {
        words.add(swizzled(instr, DstGpr, &Field::DST) + ",");
    }
    match instr.op.format() {
        Format::Texture => {
            words.add(swizzled(instr, SrcGpr, &Field::SRC) + ",");
            words
                .number(Resource, "RID")
                .index(ResourceIndex, "RQ_")
                .number(Sampler, "SID")
                .index(SamplerIndex, "SQ_");
            let kinds: String =
                (0..4).map(|nth| letter("UN", instr[Normalized] >> nth & 1)).collect();
            words.nonzero(LodBias, "LB").add(format!("CT:{kinds}"));
            for (field, name) in Field::OFFSETS.into_iter().zip(["OX", "OY", "OZ"]) {
                words.flag(field, &format!("{name}:{}", (instr[field] as i32) << 27 >> 27));
            }
            words.nonzero(Modifier, "MOD");
        }
        Format::Gds => {
            words.add(swizzled(instr, SrcGpr, &Field::SRC[..3]));
            words.flag(Consume, &format!("UAV:{}", instr[Resource])).index(ResourceIndex, "");
        }
        format => {
            words
                .add(swizzled(instr, SrcGpr, &[SrcX]))
                .flag(Offset, &format!("+{}b", instr[Offset]));
            if format == Format::Scratch {
                words
                    .flag(Uncached, "UNCACHED")
                    .number(Indexed, "INDEXED")
                    .number(ElementSize, "ELEM_SIZE");
                words.number(ArrayBase, "ARRAY_BASE").number(ArraySize, "ARRAY_SIZE");
            } else {
                words.number(Resource, "RID");
                if class != Class::Cayman {
                    words.nonzero(MegaCount, "MFC");
                }
                words.index(ResourceIndex, "SQ_").number(ConstFields, "UCF");
            }
            words.number(DataFormat, "FMT(DTA").number(NumberFormat, "NUM").number(Signed, "COMP");
            words.add(format!("MODE:{})", instr[NoZero]));
        }
    }
    words.1
}

fn alu(class: Class, instr: &Instr, literals: &[u32]) -> String {
    let flags = [(UpdateMask, "M"), (UpdatePredicate, "P")]
        .map(|(field, flag)| flag.repeat(instr[field] as usize));
    let (scale, clamp) =
        (["", "*2", "*4", "/2"][instr[Scale] as usize], "_sat".repeat(instr[Clamp] as usize));
    let name = format!("{} {}{scale}{clamp}", flags.concat(), instr.op.name());
    let dest = match instr[DstGpr] {
        target if instr.op == Op::MOVA_INT && class == Class::Cayman => {
            ["AR", "PC", "CF_IDX0", "CF_IDX1"].get(target as usize).unwrap_or(&"?").to_string()
        }
        _ if !instr.writes() => format!("__.{}", channel(instr[DstChan])),
        gpr => gpr_channel(gpr, instr.has(DstRel), instr[DstChan]),
    };
    let sources = (0..instr.op.sources()).map(|nth| source(instr, nth, literals));
    let mut words = Words(instr, name.trim_start().to_owned());
    words
        .add([dest].into_iter().chain(sources).collect::<Vec<_>>().join(", "))
        .nonzero(BankSwizzle, "BS");
    words.1
}

fn gpr_channel(gpr: u32, is_relative: bool, index: u32) -> String {
    format!(
        "{}.{}",
        if is_relative { format!("R[{gpr}+AR]") } else { register(gpr) },
        channel(index)
    )
}

fn source(instr: &Instr, nth: usize, literals: &[u32]) -> String {
    let (number, index) = (instr[Field::SEL[nth]], instr[Field::CHAN[nth]]);
    let text = match number {
        ..sel::KCACHE => gpr_channel(number, instr.has(Field::REL[nth]), index),
        sel::KCACHE..sel::KCACHE_END => {
            format!("KC{}[{}].{}", number / 32 - 4, number % 32, channel(index))
        }
        sel::LDS_POP => format!("LDS_OQ_A_POP.{}", channel(index)),
        sel::TIME_HIGH => "TIME_HI".to_owned(),
        sel::TIME_LOW => "TIME_LO".to_owned(),
        sel::WAVE_ID => "HW_WAVE_ID".to_owned(),
        sel::ENGINE_ID => "SE_ID".to_owned(),
        sel::INLINE..sel::LITERAL => {
            ["0", "1.0", "1", "-1", "0.5"][(number - sel::INLINE) as usize].to_owned()
        }
        sel::LITERAL => literal(literals.get(index as usize).copied().unwrap_or(0)),
        sel::PV => format!("PV.{}", channel(index)),
        sel::PS => "PS".to_owned(),
        sel::PARAM.. => format!("Param{}", number - sel::PARAM),
        _ => format!("SPECIAL{number}"),
    };
    let bar = if Field::ABS.get(nth).is_some_and(|&abs| instr.has(abs)) { "|" } else { "" };
    format!("{}{bar}{text}{bar}", "-".repeat(instr[Field::NEG[nth]] as usize))
}

fn literal(bits: u32) -> String {
    match f32::from_bits(bits) {
        real if real.is_normal() || real.is_infinite() => format!("[0x{bits:08X} {real:?}]"),
        _ => format!("[0x{bits:08X} {}]", bits as i32),
    }
}
