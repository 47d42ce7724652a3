//! A program as NIR text, which the tests read and the interpreter runs.

use std::fmt::Write;

use ir_syntax::ir::Stage;
use ir_syntax::ops::{IndexKind, Intrinsic};
use nir::{BlockRef, Indices, Instr, Node, Operation, Program, Src, Value};
use rustc_hash::FxHashMap;

const LETTERS: &[u8] = b"xyzw";
const WIDE_LETTERS: &[u8] = b"abcdefghijklmnop";

/// With `whole`, it has all that the parser needs. Without, constants stand inline and divergence
/// is marked.
pub(super) fn print(program: &Program, whole: bool) -> String {
    let shown = program
        .instr_order()
        .filter(|&instr| whole || !matches!(program[instr].op, Operation::Const(_)));
    let values = shown.filter_map(|instr| program[instr].dest).zip(0..).collect();
    let blocks = program.block_order().into_iter().zip(0..).collect();
    let mut printer = Printer { program, whole, values, blocks, text: String::new() };
    printer.list(&program.body, 0);
    if !whole {
        return printer.text;
    }
    let stage = match program.stage {
        Stage::Vertex => "VERTEX",
        Stage::Fragment => "FRAGMENT",
        _ => "COMPUTE",
    };
    let [x, y, z] = program.workgroup_size.unwrap_or([1; 3]);
    let Program { shared_size, scratch_size, .. } = program;
    format!(
        "shader: MESA_SHADER_{stage}\nworkgroup_size: {x}, {y}, {z}\nshared_size: {shared_size}\nscratch: {scratch_size}\n\
         decl_function main () (entrypoint)\nimpl main {{\n{}}}\n",
        printer.text
    )
}

struct Printer<'a> {
    program: &'a Program,
    whole: bool,
    values: FxHashMap<Value, u32>,
    blocks: FxHashMap<BlockRef, u32>,
    text: String,
}

fn join(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        writeln!(self.text, "{}{line}", "  ".repeat(depth)).unwrap();
    }

    fn list(&mut self, list: &[Node], depth: usize) {
        for node in list {
            match node {
                Node::Block(block) => {
                    if self.whole {
                        self.line(depth, &format!("block b{}:", self.blocks[block]));
                    }
                    for &instr in &self.program[*block].instrs {
                        if let Some(line) = self.instr(&self.program[instr]) {
                            self.line(depth, &line);
                        }
                    }
                }
                Node::If(branch) => {
                    self.line(depth, &format!("if {} {{", self.src(branch.condition.into(), 0)));
                    self.list(&branch.then_body, depth + 1);
                    self.line(depth, "} else {");
                    self.list(&branch.else_body, depth + 1);
                    self.line(depth, "}");
                }
                Node::Loop(repeat) => {
                    let marks = [
                        (repeat.divergent_break, " // div break"),
                        (repeat.divergent_continue, " // div continue"),
                    ];
                    let marks: String = marks
                        .iter()
                        .filter(|mark| mark.0 && !self.whole)
                        .map(|mark| mark.1)
                        .collect();
                    self.line(depth, &format!("loop {{{marks}"));
                    self.list(&repeat.body, depth + 1);
                    self.line(depth, "}");
                }
            }
        }
    }

    /// `channels` is 0 for a source without a swizzle.
    fn src(&self, src: Src, channels: u8) -> String {
        let components = self.program[src.value].components;
        let read = (0..if channels == 0 { components } else { channels })
            .map(|channel| src.swizzle.get(channel.into()));
        let Some(number) = self.values.get(&src.value) else {
            let numbers = read.map(|component| {
                format!("{:#x}", self.program.constant(src.value, component).unwrap())
            });
            return numbers.collect::<Vec<_>>().join("|");
        };
        if read.clone().eq(0..components) {
            return format!("%{number}");
        }
        let letters = if components > 4 { WIDE_LETTERS } else { LETTERS };
        format!(
            "%{number}.{}",
            read.map(|component| char::from(letters[usize::from(component)])).collect::<String>()
        )
    }

    fn instr(&self, instr: &Instr) -> Option<String> {
        let info = instr.dest.map(|dest| self.program[dest]);
        let (bits, components) = info.map_or((0, 0), |info| (info.bits, info.components));
        let plain = || instr.srcs.iter().map(|&src| self.src(src, 0));
        let text = match &instr.op {
            Operation::Alu(op, _) => {
                let channels = op
                    .info()
                    .inputs
                    .iter()
                    .map(|input| if input.size == 0 { components } else { input.size });
                format!(
                    "{op} {}",
                    join(
                        instr
                            .srcs
                            .iter()
                            .zip(channels)
                            .map(|(&src, channels)| self.src(src, channels))
                    )
                )
            }
            Operation::Const(numbers) => {
                let number = |&number: &u64| match bits {
                    1 => (number != 0).to_string(),
                    _ => format!("0x{number:0digits$x}", digits = usize::from(bits / 4)),
                };
                format!("load_const ({})", join(numbers.iter().map(number)))
            }
            Operation::Intrinsic(intrinsic, indices) => {
                let groups = [join(plain()), self.indices(*intrinsic, indices)];
                let groups: String = groups
                    .iter()
                    .filter(|group| !group.is_empty())
                    .map(|group| format!(" ({group})"))
                    .collect();
                format!("@{intrinsic}{groups}")
            }
            Operation::Tex(tex) => {
                let srcs =
                    join(plain().zip(&tex.sources).map(|(src, role)| format!("{src} ({role})")));
                let array = if tex.is_array && !self.whole { " array" } else { "" };
                format!(
                    "({}){} {srcs}, {} (texture), {} (sampler), {}{array}",
                    tex.dest_type, tex.op, tex.texture_index, tex.sampler_index, tex.dim
                )
            }
            Operation::Phi(preds) => {
                let label = |pred| {
                    if self.whole { format!("b{}: ", self.blocks[pred]) } else { String::new() }
                };
                format!(
                    "phi {}",
                    join(preds.iter().zip(plain()).map(|(pred, src)| label(pred) + &src))
                )
            }
            Operation::Undef => "undefined".into(),
            other => format!("{} {}", format!("{other:?}").to_lowercase(), join(plain()))
                .trim_end()
                .into(),
        };
        let (Some(dest), Some(info)) = (instr.dest, info) else { return Some(text) };
        let mark = if info.divergent && !self.whole { "div " } else { "" };
        let width = if components == 1 { String::new() } else { format!("x{components}") };
        Some(format!("{mark}{bits}{width} %{} = {text}", self.values.get(&dest)?))
    }

    fn indices(&self, intrinsic: Intrinsic, indices: &Indices) -> String {
        let nonzero = |number: i64| (number != 0).then(|| number.to_string());
        let value = |kind: IndexKind| match kind {
            IndexKind::base => nonzero(indices.base.into()),
            IndexKind::component => nonzero(indices.component.into()),
            IndexKind::range if self.whole => nonzero(indices.range.into()),
            IndexKind::write_mask => {
                let letters = if indices.write_mask > 0xf { WIDE_LETTERS } else { LETTERS };
                Some(
                    letters
                        .iter()
                        .zip(0..)
                        .filter(|(_, bit)| indices.write_mask >> bit & 1 != 0)
                        .map(|(&letter, _)| char::from(letter))
                        .collect(),
                )
            }
            IndexKind::atomic_op => indices.atomic_op.map(|op| format!("{op:?}").to_lowercase()),
            IndexKind::reduction_op => indices.reduction_op.map(|op| op.to_string()),
            IndexKind::dest_type if self.whole => indices.dest_type.map(|ty| ty.to_string()),
            IndexKind::execution_scope => {
                Some(format!("{:?}", indices.execution_scope).to_uppercase())
            }
            IndexKind::interp_mode => Some(format!("{:?}", indices.interp_mode).to_lowercase()),
            IndexKind::image_dim => indices.image_dim.map(|dim| dim.to_string()),
            _ => None,
        };
        join(intrinsic.info().indices.iter().filter_map(|&kind| match kind {
            IndexKind::io_semantics => Some(format!("io location={} slots=1", indices.location)),
            _ => Some(format!("{}={}", kind.printed_name(), value(kind)?)),
        }))
    }
}
