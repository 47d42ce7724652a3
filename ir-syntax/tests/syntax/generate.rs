//! Random shaders that are sound in their syntax, and random damage to text.

use fastrand::Rng;
use ir_syntax::ops::{AluOp, Intrinsic, TexOp, TexSource};

pub(crate) fn shader(rng: &mut Rng) -> String {
    let mut writer = Writer { rng, text: "impl main {\n".to_owned(), values: 0, blocks: 0 };
    writer.list(3);
    format!("{}block b{}:\n}}\n", writer.text, writer.blocks)
}

struct Writer<'a> {
    rng: &'a mut Rng,
    text: String,
    values: u32,
    blocks: u32,
}

impl Writer<'_> {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn list(&mut self, depth: u32) {
        self.block();
        for _ in 0..self.rng.u32(..=depth.min(2)) {
            let is_if = self.rng.bool();
            let opener =
                if is_if { format!("if {} {{\n", self.value()) } else { "loop {\n".to_owned() };
            self.text += &opener;
            self.list(depth - 1);
            if is_if || self.rng.bool() {
                self.text += if is_if { "} else {\n" } else { "} continue {\n" };
                self.list(depth - 1);
            }
            self.text += "}\n";
            self.block();
        }
    }

    fn block(&mut self) {
        self.text += &format!("block b{}: // preds: b{}\n", self.blocks, self.rng.u32(..9));
        self.blocks += 1;
        for _ in 0..self.rng.u32(..4) {
            let (mark, bits, width) = (
                self.pick(&["con ", "div "]),
                self.pick(&[8, 16, 32, 64]),
                self.pick(&[1, 2, 4, 16]),
            );
            let operation = self.operation(bits, width);
            let ty = if width == 1 { bits.to_string() } else { format!("{bits}x{width}") };
            self.text += &format!("{mark}{ty} %{} = {operation}\n", self.values);
            self.values += 1;
        }
        let jump = self.pick(&["", "", "", "", "break\n", "continue\n", "return\n"]);
        self.text += jump;
    }

    /// Now and then one that is defined later, or never.
    fn value(&mut self) -> String {
        format!("%{}", self.rng.u32(..self.values + 2))
    }

    fn several(&mut self, count: usize, mut item: impl FnMut(&mut Self) -> String) -> String {
        (0..count).map(|_| item(self)).collect::<Vec<_>>().join(", ")
    }

    fn operation(&mut self, bits: u32, width: usize) -> String {
        match self.rng.u32(..6) {
            0 => format!(
                "load_const ({})",
                self.several(width, |w| format!("{:#x}", w.rng.u64(..) >> (64 - bits)))
            ),
            1 => format!(
                "phi {}",
                self.several(2, |w| format!("b{}: {}", w.rng.u32(..9), w.value()))
            ),
            2 => {
                let intrinsic = self.pick(Intrinsic::ALL);
                let sources = self.several(intrinsic.info().sources.len(), Self::value);
                let mask = self.pick(&["x", "yw", "xyzw", "aep"]);
                format!(
                    "@{intrinsic} ({sources}) (base={}, wrmask={mask}, access=readonly|restrict)",
                    self.rng.i32(..)
                )
            }
            3 => {
                let sources =
                    self.several(2, |w| format!("{} ({})", w.value(), w.pick(TexSource::ALL)));
                let flag = self.pick(&[
                    "sparse",
                    "Cube",
                    "3 (sampler)",
                    "backend_flags=0x1F",
                    "texture non-uniform",
                ]);
                format!("(uint16){} {sources}, {flag}", self.pick(TexOp::ALL))
            }
            _ => {
                let (op, suffix) =
                    (self.pick(AluOp::ALL), self.pick(&["", "!", ".sat", ".nsw.nuw"]));
                let operand = |w: &mut Self| {
                    format!("{}{}{}", w.pick(&["", "-"]), w.value(), w.pick(&["", ".w", ".zyx"]))
                };
                format!(
                    "{op}{suffix} {}{}",
                    self.several(op.info().inputs.len(), operand),
                    self.pick(&["", " // preserve:nan"])
                )
            }
        }
    }
}

/// Deletes, copies or inserts a little text.
pub(crate) fn damage(rng: &mut Rng, text: &mut String) {
    const PIECES: &str = "\n|\n}\n|\n} else {\n|\nloop {\n|\n...\n|\nimpl main {\n|\nshader: MESA_SHADER_MESH\n|\n```\n|\r|\t| |{|}|(|)|[|]|,|.|:|;|=|%|@|&|*|-|/*|*/|//|> |r1|0x|x|99999999999999999999|é|😀|\u{a0}|\u{feff}|\x1b|\x1b[0m|\0| error: x (nir_validate.c:1)";
    let boundary = |at: usize| {
        (0..=at.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
    };
    let range = |rng: &mut Rng| {
        let (start, longest) = (rng.usize(..=text.len()), if rng.bool() { 3 } else { 80 });
        boundary(start)..boundary(start + rng.usize(..longest))
    };
    let (target, source) = (range(rng), range(rng));
    let pieces: Vec<_> = PIECES.split('|').collect();
    match rng.u32(..4) {
        0 => text.replace_range(target, ""),
        1 => text.insert_str(target.start, &String::from(&text[source])),
        _ => text.insert_str(target.start, pieces[rng.usize(..pieces.len())]),
    }
}
