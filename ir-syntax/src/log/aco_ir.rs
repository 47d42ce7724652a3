//! ACO's IR, as RADV and radeonsi print it between a shader's NIR and its disassembly.

use std::ops::Range;

use memchr::memmem;

use crate::ir::Span;
use crate::scan::{Cursor, Lines, Prefix, is_word_byte, line_range};

const TITLES: [&str; 4] = [
    "After Instruction Selection",
    "After Spilling",
    "After RA",
    "After lowering to hw instructions",
];
const STAGE: &str = "ACO shader stage:";
const OPCODE_FAMILIES: [&str; 11] = [
    "p_", "s_", "v_", "ds_", "lds_", "buffer_", "tbuffer_", "image_", "flat_", "global_",
    "scratch_",
];
const NAMED_REGISTERS: [&str; 9] =
    ["vcc", "vcc_lo", "vcc_hi", "exec", "exec_lo", "exec_hi", "m0", "scc", "null"];

/// One program, at one step of its compilation. Temporaries and blocks are numbered within it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AcoListing {
    pub span: Span,
    /// Such as `After RA`. A paste may have lost it.
    pub title: Option<&'static str>,
    /// What follows `ACO shader stage:`.
    pub stage: Option<Span>,
    pub blocks: Vec<AcoBlock>,
    pub instructions: Vec<AcoInstruction>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AcoBlockName {
    pub number: u32,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AcoBlock {
    pub name: AcoBlockName,
    /// From the name to the end of the last instruction.
    pub span: Span,
    /// The edges that one invocation can take, in the order of a `p_phi`'s operands.
    pub logical_predecessors: Vec<AcoBlockName>,
    /// The edges that the wave can take, in the order of a `p_linear_phi`'s operands.
    pub linear_predecessors: Vec<AcoBlockName>,
    /// Indices into the listing's instructions.
    pub instructions: Range<usize>,
}

/// The halves of a dual-issue pair are two instructions, and a `p_parallelcopy` over several lines
/// is one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AcoInstruction {
    pub span: Span,
    pub opcode: String,
    pub definitions: Vec<AcoOperand>,
    pub operands: Vec<AcoOperand>,
    /// What follows the operands, such as `offset:16 offen`.
    pub modifiers: Span,
    /// The blocks that a branch names.
    pub targets: Vec<AcoBlockName>,
}

/// An operand or a definition. An `undef` has only a class.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AcoOperand {
    /// With its class, its flags and its modifiers, as in `-|%5:v[0]|`.
    pub span: Span,
    /// ACO prints `%0` for a register that holds no temporary, which is `None` here.
    pub temporary: Option<AcoTemporary>,
    /// Printed on definitions and on `undef` only.
    pub class: Option<AcoClass>,
    pub register: Option<AcoRegister>,
    pub constant: Option<AcoConstant>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AcoTemporary {
    pub number: u32,
    /// The `%5` alone.
    pub span: Span,
}

/// `s2`, `v1`, `v2b` or `lv1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AcoClass {
    pub is_vector: bool,
    /// A VGPR that is kept for the inactive lanes too.
    pub is_linear: bool,
    pub bytes: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AcoRegister {
    pub span: Span,
    pub place: AcoPlace,
    /// The part that a value of less than whole registers takes, as in `v[4][16:32]`.
    pub bits: Option<Range<u32>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AcoPlace {
    Sgprs(Range<u32>),
    Vgprs(Range<u32>),
    /// `vcc`, `exec`, their `_lo` and `_hi` halves, `m0`, `scc` or `null`. Older releases print
    /// `vcc` and `exec` for the low half as well.
    Named(&'static str),
}

/// As printed, without a `neg()` or `|…|` around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AcoConstant {
    /// An inline integer, or the bits of a literal.
    Integer(i64),
    /// An inline float, of whatever size the instruction reads.
    Float(f32),
}

/// The listings in one section, in order. Lines of other threads within them are passed over.
pub fn aco_listings(section: &str) -> Vec<AcoListing> {
    let find = |words: &&str| memmem::find(section.as_bytes(), words.as_bytes());
    let Some(first) = TITLES.iter().chain([&STAGE]).filter_map(find).min() else {
        return Vec::new();
    };
    let mut listings: Vec<AcoListing> = Vec::new();
    let (mut prefix, mut is_open) = (Prefix::default(), false);
    let mut lines = Lines::new(section, line_range(section, first).start);
    while let Some((line, _)) = lines.next() {
        let open = listings.last_mut().filter(|_| is_open);
        if let Some((title, heading)) = heading(line) {
            prefix = Prefix::before(heading);
            let span = heading.rest_span();
            let stage = title.is_none().then(|| heading.at(heading.pos + STAGE.len()).rest_span());
            match open.filter(|open| open.stage.is_none() && open.blocks.is_empty()) {
                Some(titled) if stage.is_some() => titled.stage = stage,
                _ => listings.push(AcoListing { span, title, stage, ..AcoListing::default() }),
            }
            is_open = true;
        } else if let Some(listing) = open {
            let line = prefix.strip(line).unwrap_or(line);
            is_open = !starts_disassembly(line);
            if is_open {
                listing.read(line);
            }
        }
    }
    listings.retain(|listing| !listing.blocks.is_empty());
    listings
}

/// A title or the line of the stage, from its first word on.
fn heading(line: Cursor<'_>) -> Option<(Option<&'static str>, Cursor<'_>)> {
    let title = |title: &'static str| Some((Some(title), line.at(line.find(title)?)));
    line.find("After ")
        .and_then(|_| TITLES.into_iter().find_map(title))
        .or_else(|| Some((None, line.at(line.find(STAGE)?))))
}

fn starts_disassembly(mut line: Cursor) -> bool {
    let text = line.rest().trim_ascii_end();
    text.ends_with("disasm:")
        || text.ends_with("disassembly:")
        || block_name(&mut line).is_some() && line.eat(":")
}

impl AcoListing {
    fn read(&mut self, line: Cursor) {
        let mut rest = line;
        if let Some(name) = block_name(&mut rest).filter(|_| rest.is_done()) {
            self.blocks.push(AcoBlock {
                name,
                span: name.span,
                logical_predecessors: Vec::new(),
                linear_predecessors: Vec::new(),
                instructions: self.instructions.len()..self.instructions.len(),
            });
            self.span.end = name.span.end;
            return;
        }
        let Some(block) = self.blocks.last_mut() else { return };
        if let Some(logical) = line.find("logical preds:") {
            let linear = line.at(logical).find("linear preds:").unwrap_or(line.text.len());
            block.logical_predecessors = block_names(line.until(linear).at(logical));
            block.linear_predecessors = block_names(line.at(linear));
        } else if let Some(bar) = line.find(" ::")
            && let Some(first) = instruction(line.until(bar))
        {
            self.instructions.push(first);
            self.instructions.extend(instruction(line.at(bar + " ::".len())));
        } else if let Some(instruction) = instruction(line) {
            self.instructions.push(instruction);
        } else if let Some(copies) = self.instructions[block.instructions.clone()].last_mut()
            && copies.opcode == "p_parallelcopy"
            && let Some((definition, operand)) = copy(line)
        {
            copies.span.end = operand.span.end;
            copies.definitions.push(definition);
            copies.operands.push(operand);
        } else {
            return;
        }
        block.instructions.end = self.instructions.len();
        block.span.end = line.rest_span().end;
        self.span.end = block.span.end;
    }
}

fn block_name(line: &mut Cursor) -> Option<AcoBlockName> {
    let start = line.token_start();
    let (number, end) = line.digits(start + 2).filter(|_| line.has(start, "BB"))?;
    line.pos = end;
    Some(AcoBlockName { number: number.try_into().ok()?, span: line.span_from(start) })
}

fn block_names(mut line: Cursor) -> Vec<AcoBlockName> {
    let mut names = Vec::new();
    while let Some(start) = line.find("BB") {
        names.extend(block_name(&mut line.at(start)));
        line.pos = start + 2;
    }
    names
}

fn instruction(mut line: Cursor) -> Option<AcoInstruction> {
    // `ACO_DEBUG=liveinfo` and `perfinfo` put the demand or the cycles first.
    while line.peek() == b'('
        && let Some(end) = line.group_end(line.token_start())
        && ["gpr)", "clk)"].iter().any(|unit| line.text[..end].ends_with(unit))
    {
        line.pos = end;
    }
    let span = line.rest_span();
    let mut behind = line;
    let mut definitions = operands(&mut behind);
    match behind.eat("=") {
        true => line = behind,
        false => definitions.clear(),
    }
    let opcode = line.word();
    if opcode != "exp" && !OPCODE_FAMILIES.iter().any(|family| opcode.starts_with(family)) {
        return None;
    }
    let operands = operands(&mut line);
    Some(AcoInstruction {
        span,
        opcode: opcode.to_owned(),
        definitions,
        operands,
        modifiers: line.rest_span(),
        targets: block_names(line),
    })
}

/// One line of a long `p_parallelcopy`.
fn copy(mut line: Cursor) -> Option<(AcoOperand, AcoOperand)> {
    let definition = operand(&mut line)?;
    line.eat("=").then_some(())?;
    Some((definition, operand(&mut line)?))
}

fn operands(line: &mut Cursor) -> Vec<AcoOperand> {
    let mut found = Vec::new();
    while let Some(operand) = operand(line) {
        found.push(operand);
        if !line.eat(",") {
            break;
        }
    }
    found
}

fn operand(line: &mut Cursor) -> Option<AcoOperand> {
    let start = line.token_start();
    let mut rest = line.at(start);
    skip_decorations(&mut rest);
    let mut operand = AcoOperand { class: class(&mut rest), ..AcoOperand::default() };
    skip_decorations(&mut rest);
    if rest.peek() == b'%' {
        let (number, name) = rest.value_name()?;
        operand.temporary =
            (number != 0).then(|| AcoTemporary { number, span: rest.span_from(name) });
        if rest.byte(rest.pos) == b':' {
            rest.pos += 1;
            operand.register = register(&mut rest);
        }
    } else if let Some(register) = register(&mut rest) {
        operand.register = Some(register);
    } else if !rest.eat_word("undef") {
        operand.constant = Some(constant(&mut rest)?);
    }
    // The comma in `*[-1,1]` has no space behind it.
    let is_end = |pos: &usize| {
        rest.byte(*pos).is_ascii_whitespace()
            || rest.byte(*pos) == b',' && rest.byte(pos + 1) <= b' '
    };
    line.pos = (rest.pos..rest.text.len()).find(is_end).unwrap_or(rest.text.len());
    Some(AcoOperand { span: line.span_from(start), ..operand })
}

/// Passes flags such as `(precise)`, the modifiers' opening halves, and the parenthesis that groups
/// operands into a vector.
fn skip_decorations(line: &mut Cursor) {
    loop {
        let start = line.token_start();
        let flag = line.after(start + 1, |byte| is_word_byte(byte) || byte == b'-');
        line.pos = match line.byte(start) {
            b'(' if line.byte(flag) == b')' => flag + 1,
            b'(' | b'|' => start + 1,
            b'-' if !line.byte(start + 1).is_ascii_digit() => start + 1,
            _ if ["neg(", "hi(", "lo("].iter().any(|modifier| line.eat(modifier)) => continue,
            _ => return,
        };
    }
}

fn class(line: &mut Cursor) -> Option<AcoClass> {
    let mut rest = *line;
    let is_linear = rest.eat("l");
    let is_vector = rest.eat("v");
    (is_vector || rest.eat("s")).then_some(())?;
    let size = number(&mut rest)?;
    let bytes = if rest.eat("b") { size } else { size.checked_mul(4)? };
    rest.eat(":").then_some(())?;
    *line = rest;
    Some(AcoClass { is_vector, is_linear, bytes })
}

fn register(line: &mut Cursor) -> Option<AcoRegister> {
    let start = line.token_start();
    let mut rest = *line;
    let place = match NAMED_REGISTERS.into_iter().find(|name| rest.eat_word(name)) {
        Some(name) => AcoPlace::Named(name),
        None if rest.eat("v") => AcoPlace::Vgprs(register_numbers(&mut rest)?),
        None if rest.eat("s") => AcoPlace::Sgprs(register_numbers(&mut rest)?),
        None => return None,
    };
    let mut bits = None;
    if rest.eat("[") {
        let low = number(&mut rest).filter(|_| rest.eat(":"))?;
        bits = Some(low..number(&mut rest).filter(|_| rest.eat("]"))?);
    }
    *line = rest;
    Some(AcoRegister { span: line.span_from(start), place, bits })
}

/// `[4-7]`, `[4]` or `4`.
fn register_numbers(line: &mut Cursor) -> Option<Range<u32>> {
    let is_bracketed = line.eat("[");
    let first = number(line)?;
    let last = if is_bracketed && line.eat("-") { number(line)? } else { first };
    (first <= last && (!is_bracketed || line.eat("]"))).then_some(first..last + 1)
}

fn number(line: &mut Cursor) -> Option<u32> {
    let (number, end) = line.digits(line.pos)?;
    line.pos = end;
    u16::try_from(number).ok().map(u32::from)
}

fn constant(line: &mut Cursor) -> Option<AcoConstant> {
    if line.eat("1/(2*PI)") {
        return Some(AcoConstant::Float(std::f32::consts::FRAC_1_PI / 2.0));
    }
    let start = line.token_start();
    let integer = line.integer()?;
    match line.digits(line.pos + 1).filter(|_| line.byte(line.pos) == b'.') {
        Some((_, end)) => {
            line.pos = end;
            line.text[start..end].parse().ok().map(AcoConstant::Float)
        }
        None => Some(AcoConstant::Integer(integer)),
    }
}
