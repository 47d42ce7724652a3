//! NIR leaves the size of most operands of intrinsics and textures open. Whatever they are, a line
//! either compiles or is reported, and never takes the shader with it.

use std::panic::catch_unwind;

use fastrand::Rng;
use ir_syntax::ops::{BitSizes, Components, IndexKind, Intrinsic, TexOp, TexSource};
use nir::LineStatus;

use super::{compile, machine, shader};
use crate::Options;

const TARGETS: [(&str, u8); 8] = [
    ("gfx600", 64),
    ("gfx803", 64),
    ("gfx900", 64),
    ("gfx1010", 64),
    ("gfx1030", 32),
    ("gfx1100", 64),
    ("gfx1151", 32),
    ("gfx1201", 32),
];
const STAGES: [&str; 6] = ["COMPUTE", "FRAGMENT", "VERTEX", "GEOMETRY", "TESS_CTRL", "TESS_EVAL"];
const DIMS: [&str; 6] = ["1D", "2D", "3D", "Cube", "Buf", "2D-MSAA"];

#[test]
fn any_number_of_lines_without_an_encoding_are_reported() {
    let mut body = "64 %0 = @load_vector_arg_amd (base=0)\n".to_owned();
    for n in 1..=20 {
        body += &format!("32 %{n} = @byte_permute_amd (%0, %0, %0)\n@use (%{n})\n");
    }
    body += "32 %30 = u2u32 %0\n32 %31 = fsqrt %30\n@use (%31)";
    let compiled = compile("gfx1030", &shader("COMPUTE", &body)).unwrap();
    assert_eq!(compiled.unsupported.len(), 20);
    for line in &compiled.unsupported {
        assert_eq!(line.reason, "cannot encode v_perm_b32: an operand has the wrong size");
        assert_eq!(compiled.lines[line.instr.unwrap().index()].status, LineStatus::Unsupported);
    }
    let opcodes = compiled.instructions.iter().filter_map(|it| it.text.split(' ').next());
    assert_eq!(opcodes.collect::<Vec<_>>(), ["v_sqrt_f32_e32", "s_endpgm"]);
}

#[test]
fn intrinsics_take_operands_of_any_size() {
    let has_sources = |intrinsic: &&Intrinsic| !intrinsic.info().sources.is_empty();
    let (with, without): (Vec<&Intrinsic>, Vec<_>) = Intrinsic::ALL.iter().partition(has_sources);
    survives(with.len() * 4, |case, n| case.intrinsic(*with[n % with.len()]));
    survives(without.len() * 2, |case, n| case.intrinsic(*without[n % without.len()]));
}

#[test]
fn textures_take_operands_of_any_size() {
    use TexOp::*;
    let common = [tex, txb, txl, txd, txf, txf_ms, txs, tg4, lod];
    survives(1000, |case, n| case.texture(common[n % common.len()]));
    survives(300, |case, n| case.texture(TexOp::ALL[n % TexOp::ALL.len()]));
}

fn survives(count: usize, write: impl Fn(&mut Case, usize)) {
    let (mut faults, mut refused, mut compiled) = (Vec::new(), 0, 0);
    for n in 0..count {
        let mut case = Case { rng: Rng::with_seed(n as u64), text: String::new(), values: 0 };
        write(&mut case, n);
        let (target, wave) = case.pick(&TARGETS);
        let stage = if case.rng.bool() { case.pick(&STAGES[..2]) } else { case.pick(&STAGES) };
        let parsed = ir_syntax::parse(&shader(stage, &case.text));
        assert_eq!(parsed.errors, [], "{}", case.text);
        let options = Options { machine: machine(target, wave), force_spilling: false };
        let outcome = catch_unwind(|| crate::compile(&parsed, &options, &|| ()));
        match outcome.unwrap_or_else(|_| Err(nir::Error::new("a panic"))) {
            Ok(code) if code.unsupported.is_empty() => compiled += 1,
            Ok(_) => refused += 1,
            Err(error) => faults.push(format!("{target} {stage}: {error}\n{}", case.text)),
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(compiled > count / 20 && refused > count / 20, "{compiled} and {refused} of {count}");
}

struct Case {
    rng: Rng,
    text: String,
    values: u32,
}

impl Case {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// Mostly the usual size, so that an odd one is often the only one.
    fn bits(&mut self) -> u8 {
        self.pick(&[1, 8, 16, 64, 64, 32, 32, 32, 32, 32])
    }

    fn define(&mut self, (bits, components): (u8, u8), operation: &str) -> String {
        self.values += 1;
        let width = if components == 1 { String::new() } else { format!("x{components}") };
        self.text += &format!("{bits}{width} %{} = {operation}\n", self.values);
        format!("%{}", self.values)
    }

    /// A constant, an undefined, a uniform or a divergent value.
    fn operand(&mut self, size: (u8, u8)) -> String {
        let number = self.pick(&[0, 1, 0x1234_5678_9abc_def0_u64]) & u64::MAX >> (64 - size.0);
        let constant = if size.0 == 1 { (number != 0).to_string() } else { format!("{number:#x}") };
        let operation = match self.rng.u8(..8) {
            0 => "undefined".into(),
            1 | 2 => format!("load_const ({})", vec![constant; size.1.into()].join(", ")),
            3 | 4 => format!("@unit_test_uniform_input (base={})", self.values),
            _ => format!("@unit_test_divergent_input (base={})", self.values),
        };
        self.define(size, &operation)
    }

    fn use_result(&mut self, size: (u8, u8), operation: &str) {
        let result = self.define(size, operation);
        self.text += &format!("@use ({result})\n");
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic) {
        let (info, shared) = (intrinsic.info(), self.pick(&[1, 1, 2, 3, 4]));
        let components = |case: &mut Case, components| match components {
            Components::Fixed(count) => count,
            Components::Variable => shared,
            Components::Any => case.pick(&[1, 1, 1, 2, 4, 8]),
        };
        let sizes: Vec<_> =
            info.sources.iter().map(|it| (self.bits(), components(self, it.components))).collect();
        let sources: Vec<_> = sizes.iter().map(|&size| self.operand(size)).collect();
        let indices: Vec<_> = info.indices.iter().filter_map(|&kind| self.index(kind)).collect();
        let call =
            format!("@{} ({}) ({})", intrinsic.name(), sources.join(", "), indices.join(", "));
        let Some(dest) = info.dest else { return self.text += &format!("{call}\n") };
        let bits = match dest.bit_sizes {
            BitSizes::SameAsSource(source) => sizes[usize::from(source)].0,
            BitSizes::Mask(mask) => {
                std::iter::repeat_with(|| self.bits()).find(|bits| mask & bits != 0).unwrap()
            }
        };
        let size = (bits, components(self, dest.components));
        self.use_result(size, &call);
    }

    fn index(&mut self, kind: IndexKind) -> Option<String> {
        let (name, values): (_, &[&str]) = match kind {
            IndexKind::base => ("base", &["0", "4", "100000"]),
            IndexKind::write_mask => ("wrmask", &["x", "xyzw"]),
            IndexKind::image_dim => ("image_dim", &DIMS),
            IndexKind::atomic_op => ("atomic_op", &["iadd", "xchg", "fmin", "cmpxchg"]),
            IndexKind::reduction_op => ("reduction_op", &["iadd", "fmul", "umin", "iand"]),
            IndexKind::access => ("access", &["none", "readonly|reorderable", "non-uniform"]),
            IndexKind::io_semantics => ("io location", &["0 slots=1", "32 slots=2"]),
            _ => return None,
        };
        Some(format!("{name}={}", self.pick(values)))
    }

    fn texture(&mut self, op: TexOp) {
        use TexSource::*;
        let usual: &[_] = match op {
            TexOp::txb => &[coord, bias],
            TexOp::txl | TexOp::txf => &[coord, lod],
            TexOp::txd => &[coord, ddx, ddy],
            TexOp::txf_ms | TexOp::fragment_fetch_amd => &[coord, ms_index],
            TexOp::txs => &[lod],
            _ => &[coord],
        };
        let others = [
            comparator,
            offset,
            min_lod,
            texture_offset,
            sampler_offset,
            texture_handle,
            sampler_handle,
        ];
        let others: Vec<_> = others.into_iter().filter(|_| self.rng.u8(..5) == 0).collect();
        let mut sources = String::new();
        for role in usual.iter().chain(&others) {
            let bits = if self.rng.bool() { 32 } else { self.bits() };
            let size = (bits, role.components().unwrap_or(self.pick(&[1, 2, 3, 4])));
            sources += &format!("{} ({}), ", self.operand(size), role.name());
        }
        let (size, dim) =
            ((self.pick(&[16, 32, 32, 64]), self.pick(&[1, 2, 4, 4])), self.pick(&DIMS));
        let ty = format!("{}{}", self.pick(&["float", "uint"]), size.0);
        self.use_result(
            size,
            &format!("({ty}){} {sources}0 (texture), 0 (sampler), {dim}", op.name()),
        );
    }
}
