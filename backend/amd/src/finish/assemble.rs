//! Writes the finished program as a binary, as a file for an assembler, and as a list of
//! instructions.

use amd_isa::{Arg, Inst, Machine, Op, Syntax};
use nir::{Error, MachineInstr};
use rustc_hash::FxHashMap;

use super::branches::{self, Item, Layout};
use super::{Code, Mark, Placed};

#[derive(Clone, Debug, Default)]
pub(crate) struct Assembled {
    /// Without the padding at the end.
    pub(crate) instructions: Vec<MachineInstr>,
    pub(crate) assembly: String,
    pub(crate) binary: Vec<u8>,
}

/// The file cannot set the wave size itself, and lane masks are written differently in each.
fn assembler_command(machine: Machine) -> String {
    let wave = if machine.gfx().has_wave32() {
        format!(" -mattr=+wavefrontsize{}", machine.wave)
    } else {
        String::new()
    };
    let caveat = if machine.gfx().is_unknown_to_llvm() {
        "\n; LLVM 22 does not know this chip."
    } else {
        ""
    };
    format!(
        "llvm-mc -triple=amdgcn-- -mcpu={}{wave} -filetype=obj -o shader.o shader.s{caveat}",
        machine.chip.name
    )
}

pub(super) fn assemble(mut code: Code) -> Result<Assembled, Error> {
    let (machine, data) = (code.machine, std::mem::take(&mut code.constant_data));
    for placed in code.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        add_to_constant_offset(placed, 0);
    }
    let mut layout = branches::lay_out(code)?;
    let words = layout.items.iter().map(Item::words).sum();
    let padding = machine.gfx().padded_code_words(words) - words;
    locate_constant_data(&mut layout, words + padding);
    let names = label_names(&layout);
    let assembly = format!("; {}\n\t.text\n", assembler_command(machine));
    let mut out = Assembled { assembly, ..Assembled::default() };
    out.instructions.reserve(layout.items.len());
    let mut label = None;
    for item in &layout.items {
        match item {
            Item::Label(id) => label = names.get(id).map(|name| format!("BB{name}")).or(label),
            Item::Inst(placed, words) => {
                let filled_in = (placed.mark != Mark::None).then(|| placed.inst.encode(machine));
                let words = filled_in.as_ref().unwrap_or(words);
                out.instruction(machine, placed, words, label.take(), &names)
            }
        }
    }
    out.assembly.extend(label.map(|label| label + ":\n"));
    if padding > 0 {
        let end = Inst::sopp(Op::s_code_end, 0).encode(machine)[0];
        out.assembly += &format!("\t.fill {padding}, 4, {end:#x} ; s_code_end\n");
        out.binary.extend(end.to_le_bytes().repeat(padding));
    }
    out.data(&data);
    Ok(out)
}

/// Also turns an inline offset into a literal, so that the instruction has its final size.
fn add_to_constant_offset(placed: &mut Placed, distance: u32) {
    if placed.mark == Mark::ConstantData {
        for (index, ty) in placed.inst.op.src_types().iter().enumerate() {
            if let Some(offset) = placed.inst.srcs[index].value(*ty) {
                placed.inst.srcs[index] = Arg::Literal((offset as u32).wrapping_add(distance));
            }
        }
    }
}

fn locate_constant_data(layout: &mut Layout, mut to_data: usize) {
    let mut from_pc = 0;
    for item in &mut layout.items {
        to_data -= item.words();
        match item {
            Item::Inst(placed, _) if placed.inst.op == Op::s_getpc_b64 => {
                from_pc = 4 * to_data as u32
            }
            Item::Inst(placed, _) => add_to_constant_offset(placed, from_pc),
            Item::Label(_) => {}
        }
    }
}

/// The number that each branch target is shown with. Labels at one address share it.
fn label_names(layout: &Layout) -> FxHashMap<usize, usize> {
    let targets = layout
        .items
        .iter()
        .filter_map(|item| if let Item::Inst(placed, _) = item { placed.target() } else { None });
    let mut names: FxHashMap<usize, usize> = targets.map(|target| (target, 0)).collect();
    let (mut count, mut last_offset) = (0, None);
    for (offset, item) in layout.offsets() {
        if let Item::Label(id) = item
            && let Some(name) = names.get_mut(id)
        {
            count += usize::from(last_offset.replace(offset) != Some(offset));
            *name = count;
        }
    }
    names
}

impl Assembled {
    fn instruction(
        &mut self,
        machine: Machine,
        placed: &Placed,
        words: &[u32],
        label: Option<String>,
        names: &FxHashMap<usize, usize>,
    ) {
        let (inst, start) = (&placed.inst, self.binary.len());
        words.iter().for_each(|word| self.binary.extend(word.to_le_bytes()));
        self.assembly.extend(label.iter().map(|label| format!("{label}:\n")));
        self.assembly.push('\t');
        if inst.syntax(machine.gfx()) != Syntax::Default {
            self.assembly += &format!("{} ; ", directive(words));
        }
        let text_start = self.assembly.len();
        match placed.target() {
            Some(target) => {
                self.assembly +=
                    &format!("{} BB{}", inst.op.mnemonic(machine.gfx()), names[&target])
            }
            None => inst.append_text(machine, &mut self.assembly),
        }
        let text = self.assembly[text_start..].into();
        self.assembly.push('\n');
        self.instructions.push(MachineInstr {
            clause: None,
            group: None,
            label,
            text,
            bytes: start..self.binary.len(),
            origin: placed.origin.instr(),
            second_origin: placed.dual_origin.and_then(|origin| origin.instr()),
            cycles: placed.inst.cycles(machine),
        });
    }

    fn data(&mut self, data: &[u8]) {
        if data.is_empty() {
            return;
        }
        self.assembly += "constant_data:\n";
        let word =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
        let words: Vec<u32> = data.chunks(4).map(word).collect();
        self.assembly.extend(words.chunks(8).map(|row| format!("\t{}\n", directive(row))));
        self.binary.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }
}

fn directive(words: &[u32]) -> String {
    let words: Vec<_> = words.iter().map(|word| format!("{word:#010x}")).collect();
    format!(".long {}", words.join(", "))
}
