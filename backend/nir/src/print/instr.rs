//! The line of one instruction.

use ir_syntax::ir::{AluFlags, Dialect};
use ir_syntax::ops::{AluOp, SamplerDim, TexOp, TexSource};
use ir_syntax::print::{component_letters, constant, mask_letters};
use world::mask;

use super::{Printer, chosen, indices, join};
use crate::{Instr, InstrRef, Operation, Src, Tex, Value};

impl Printer<'_> {
    pub(crate) fn instr(&self, at: InstrRef) -> String {
        let instr = &self.program[at];
        let operation = self.operation(instr);
        let Some(dest) = instr.dest else { return operation };
        let info = self.program[dest];
        let divergent = self.marks_divergence.then_some(info.divergent);
        let number = self.numbers.value(dest);
        let dest = Dialect::default().definition(number, info.bits, info.components, divergent);
        format!("{dest} = {operation}")
    }

    fn operation(&self, instr: &Instr) -> String {
        let operands = || instr.srcs.iter().map(|src| self.operand(src.value));
        let width = instr.srcs.first().map_or(1, |src| self.program[src.value].components);
        match &instr.op {
            Operation::Alu(op, flags) => self.alu(instr, *op, *flags),
            Operation::Const(numbers) => {
                let bits = instr.dest.map_or(32, |dest| self.program[dest].bits);
                format!("load_const {}", constant(Dialect::default(), numbers, bits))
            }
            Operation::Undef => "undefined".into(),
            Operation::Argument => {
                let position = instr.dest.map_or(0, |dest| self.numbers.value(dest));
                format!("@load_param (param_idx={position})")
            }
            Operation::Opaque => {
                let only_uses = instr.dest.is_none() && instr.srcs.len() == 1;
                call(if only_uses { "use" } else { "opaque" }, [join(operands())])
            }
            Operation::Intrinsic(intrinsic, decoded) => {
                let stage = self.program.stage;
                let indices = indices::list(stage, *intrinsic, decoded, instr.srcs.len(), width);
                call(intrinsic.name(), [join(operands()), join(indices)])
            }
            Operation::Tex(tex) => texture(tex, operands(), self.shows_layer(instr, tex)),
            Operation::Call(callee) => {
                let target = self.operand(instr.srcs[0].value);
                format!("call {} (indirect {target}) {}", callee.name, join(operands()))
            }
            Operation::Phi(preds) => {
                let labelled = |(&pred, src)| format!("b{}: {src}", self.numbers.block(pred));
                format!("phi {}", join(preds.iter().zip(operands()).map(labelled)))
            }
            Operation::Break => "break".into(),
            Operation::Continue => "continue".into(),
            Operation::Halt => "halt".into(),
            Operation::ReadLocal(local) => {
                format!("@load_reg ({}) (base=0)", self.register(*local))
            }
            Operation::WriteLocal(local) => {
                let (value, register) = (join(operands()), self.register(*local));
                let letters = mask_letters(mask(width) as u16, width);
                format!("@store_reg ({value}, {register}) (base=0, wrmask={letters})")
            }
        }
    }

    /// A name, followed by its number if it is a scalar constant.
    pub(super) fn operand(&self, value: Value) -> String {
        let (name, info) = (self.numbers.value(value), self.program[value]);
        match self.program.constant(value, 0).filter(|_| info.components == 1) {
            Some(number) if info.bits == 1 => format!("%{name} ({})", number != 0),
            Some(number) => format!("%{name} ({number:#x})"),
            None => format!("%{name}"),
        }
    }

    /// Whether a reader takes the texture for an array, going by the width of the coordinate or of
    /// a size. Mesa's text has nothing else to tell it.
    fn shows_layer(&self, instr: &Instr, tex: &Tex) -> bool {
        let coord = tex.position(TexSource::coord).or(tex.position(TexSource::backend1));
        let (value, axes) = match (tex.op, tex.dim) {
            (TexOp::txs, SamplerDim::Cube) => (instr.dest, 2),
            (TexOp::txs, dim) => (instr.dest, dim.coordinate_components()),
            (_, dim) => {
                (coord.and_then(|at| Some(instr.srcs.get(at)?.value)), dim.coordinate_components())
            }
        };
        value.is_some_and(|value| self.program[value].components > axes)
    }

    fn alu(&self, instr: &Instr, op: AluOp, flags: AluFlags) -> String {
        let operand = |(position, src): (usize, &Src)| {
            let (name, width) = (self.operand(src.value), self.program[src.value].components);
            let read = self.program.components_read(instr, position);
            if read.clone().eq(0..width) {
                name
            } else {
                format!("{name}.{}", component_letters(read, width))
            }
        };
        let operands = join(instr.srcs.iter().enumerate().map(operand));
        let wraps = chosen([(flags.no_signed_wrap, ".nsw"), (flags.no_unsigned_wrap, ".nuw")]);
        let preserved = chosen([
            (flags.preserve_signed_zero, "sz"),
            (flags.preserve_inf, "inf"),
            (flags.preserve_nan, "nan"),
        ]);
        let preserve = format!("preserve:{}", preserved.join(","));
        let notes = chosen([(flags.exact, "exact"), (!preserved.is_empty(), &preserve)]);
        let opener = if notes.is_empty() { "" } else { " // " };
        format!("{op}{} {operands}{opener}{}", wraps.concat(), notes.join(", "))
    }
}

fn call<const N: usize>(name: &str, lists: [String; N]) -> String {
    let lists = lists.iter().filter(|list| !list.is_empty());
    lists.fold(format!("@{name}"), |text, list| format!("{text} ({list})"))
}

fn texture(tex: &Tex, operands: impl Iterator<Item = String>, shows_layer: bool) -> String {
    let mut items: Vec<_> =
        operands.zip(&tex.sources).map(|(src, role)| format!("{src} ({role})")).collect();
    if tex.op == TexOp::tg4 || tex.component != 0 {
        items.push(format!("{} (gather_component)", tex.component));
    }
    if let Some(offsets) = tex.gather_offsets {
        let pairs = join(offsets.map(|[x, y]| format!("({x}, {y})")));
        items.push(format!("{{ {pairs} }} (offsets)"));
    }
    items.push(format!("{} (texture), {} (sampler)", tex.texture_index, tex.sampler_index));
    let backend_flags = format!("backend_flags={:#X}", tex.backend_flags);
    let flags = chosen([
        (tex.texture_non_uniform, "texture non-uniform"),
        (tex.sampler_non_uniform, "sampler non-uniform"),
        (tex.sparse, "sparse"),
        (tex.backend_flags != 0, &backend_flags),
        (true, tex.dim.name()),
        (tex.is_array && !shows_layer, "array"),
        (shows_layer && !tex.is_array, "no array"),
    ]);
    let name = if tex.op == TexOp::tex_prefetch { "tex (pre-dispatchable)" } else { tex.op.name() };
    format!("({}){name} {}, {}", tex.dest_type, join(items), flags.join(", "))
}
