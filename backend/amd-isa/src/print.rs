//! Instructions as text, in the syntax of LLVM's assembler.

mod memory;
mod scalar;
mod vector;

use std::borrow::Cow;
use std::sync::LazyLock;

use super::{Arg, Format, Inst, Op, OperandType, Reg};
use crate::{Gfx, Machine};

/// Whether LLVM 22's assembler reads an instruction's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Default,
    /// Only with `-mattr=+real-true16`: it names half of a register on GFX12.
    True16,
    /// No: it takes the literal of `v_fma_mix*` for 16 bits, though the hardware reads 32.
    Missing,
}

impl Inst {
    /// A branch shows its distance in words.
    pub fn text(&self, machine: Machine) -> String {
        let mut text = String::new();
        self.append_text(machine, &mut text);
        text
    }

    pub fn append_text(&self, machine: Machine, text: &mut String) {
        Printer::print(machine, self, text);
        if let Some(second) = &self.dual {
            text.push_str(" :: ");
            Printer::print(machine, second, text);
        }
    }

    pub fn syntax(&self, gfx: Gfx) -> Syntax {
        let shares_vgpr = |second: &Inst| {
            self.srcs.iter().zip(&second.srcs).take(2).any(|(a, b)| a.is_vgpr() && a == b)
        };
        if (self.op.is_mix() && self.literal().is_some_and(|bits| bits > 0xffff))
            || self.dual.as_deref().is_some_and(shares_vgpr)
        {
            Syntax::Missing
        } else if gfx >= Gfx::Gfx12 && self.needs_named_halves(gfx) {
            Syntax::True16
        } else {
            Syntax::Default
        }
    }

    fn needs_named_halves(&self, gfx: Gfx) -> bool {
        let lacks_op_sel =
            matches!(self.op, Op::v_cndmask_b16 | Op::v_and_b16 | Op::v_or_b16 | Op::v_xor_b16)
                || (self.op.is_short(Gfx::Gfx9)
                    && !matches!(self.op, Op::v_add_u16 | Op::v_sub_u16))
                || self.op.family() == Format::Vinterp;
        matches!(self.op, Op::v_mov_b16 | Op::v_swap_b16)
            || (self.fields.opsel != 0 && (self.op.is_short(gfx) || lacks_op_sel))
    }
}

/// Formatting each register anew would take a tenth of a compilation.
static NAMES: LazyLock<Vec<String>> =
    LazyLock::new(|| (0..Reg::COUNT as u16).map(|n| format!("{:?}", Reg(n))).collect());

impl Reg {
    pub fn name(self) -> &'static str {
        &NAMES[usize::from(self.0)]
    }
}

impl Arg {
    /// A register operand as the assembler writes it: `v4`, `s[2:3]`, `vcc`.
    pub(crate) fn register_text(self, gfx: Gfx) -> Cow<'static, str> {
        let Arg::Reg { reg, dwords } = self else { return "off".into() };
        let flat_scratch = gfx.flat_scratch_code();
        let range = |prefix: &str, first: u16| {
            format!("{prefix}[{first}:{}]", first + u16::from(dwords) - 1).into()
        };
        match (reg, dwords) {
            (Reg(n), 2) if Some(n) == flat_scratch => "flat_scratch".into(),
            (Reg(n), 1) if Some(n & !1) == flat_scratch => {
                format!("flat_scratch_{}", ["lo", "hi"][usize::from(n & 1)]).into()
            }
            (Reg::VCC, 2) => "vcc".into(),
            (Reg::EXEC, 2) => "exec".into(),
            (Reg::NULL, _) | (_, 0 | 1) => reg.name().into(),
            (Reg(n @ 108..=123), _) => range("ttmp", n - 108),
            _ => range(if reg.is_vgpr() { "v" } else { "s" }, reg.index()),
        }
    }
}

struct Printer<'a> {
    machine: Machine,
    gfx: Gfx,
    inst: &'a Inst,
    text: &'a mut String,
    has_operands: bool,
}

impl<'a> Printer<'a> {
    fn print(machine: Machine, inst: &'a Inst, text: &'a mut String) {
        let gfx = machine.gfx();
        let mut printer = Printer { machine, gfx, inst, text, has_operands: false };
        printer.text.push_str(inst.op.mnemonic(gfx));
        match inst.op.family() {
            Format::Sop1 | Format::Sop2 | Format::Sopk | Format::Sopc => printer.scalar(),
            Format::Sopp => printer.control(),
            Format::Smem => printer.scalar_memory(),
            Format::Ds => printer.shared_memory(),
            Format::Ldsdir => printer.direct_load(),
            Format::Mubuf | Format::Mtbuf => printer.buffer(),
            Format::Mimg => printer.image(),
            Format::Flat | Format::Global | Format::Scratch => printer.flat(),
            Format::Exp => printer.export(),
            _ => printer.vector(),
        }
    }

    fn operand(&mut self, text: &str) {
        self.text.push_str(if self.has_operands { ", " } else { " " });
        self.text.push_str(text);
        self.has_operands = true;
    }

    fn arg(&mut self, arg: Arg) {
        self.operand(&self.arg_text(arg, OperandType::B32));
    }

    fn modifier(&mut self, text: &str) {
        self.text.push(' ');
        self.text.push_str(text);
    }

    fn flags(&mut self, flags: &[(bool, &str)]) {
        for (_, name) in flags.iter().filter(|flag| flag.0) {
            self.modifier(name);
        }
    }

    /// `name:value`, unless the value is zero.
    fn number(&mut self, name: &str, value: i32) {
        if value != 0 {
            self.modifier(&format!("{name}:{value}"));
        }
    }

    fn attribute(&mut self) {
        let fields = &self.inst.fields;
        self.operand(&format!(
            "attr{}.{}",
            fields.attribute,
            ["x", "y", "z", "w"][usize::from(fields.channel & 3)]
        ));
    }

    fn source_text(&self, index: usize) -> Cow<'static, str> {
        match self.inst.srcs[index] {
            Arg::Literal(bits) if self.inst.op.literal_source() == Some(index) => {
                format!("{bits:#x}").into()
            }
            arg => self.arg_text(arg, self.inst.op.src_types()[index]),
        }
    }

    fn arg_text(&self, arg: Arg, ty: OperandType) -> Cow<'static, str> {
        const FLOATS: [&str; 9] =
            ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"];
        match arg {
            Arg::Inline(248) if ty.dwords() == Some(2) => "0.15915494309189532".into(),
            Arg::Inline(code @ 240..=248) => FLOATS[usize::from(code - 240)].into(),
            Arg::Inline(_) => (arg.value(OperandType::I64).unwrap_or(0) as i64).to_string().into(),
            Arg::Literal(bits) => {
                // The assembler would shorten a literal that has the value of an inline constant.
                let read_as = match ty {
                    OperandType::PkB16 => OperandType::B32,
                    _ if self.inst.op.is_mix() && bits <= 0xffff => OperandType::F16,
                    _ => ty,
                };
                let could_be_inline = Arg::inline(bits.into(), read_as, self.gfx).is_some();
                if could_be_inline { format!("lit({bits:#x})") } else { format!("{bits:#x}") }
                    .into()
            }
            _ => arg.register_text(self.gfx),
        }
    }
}
