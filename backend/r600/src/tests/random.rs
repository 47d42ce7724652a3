//! Random programs with branches, loops, arrays, several constant buffers and doubles, against the
//! interpreter.

use std::fmt::Write;

use fastrand::Rng;

use super::{CHIPS, assert_runs, assert_runs_on};

/// `%10` to `%15` are registers, and `%16` and `%17` arrays of four rows.
const REGISTERS: std::ops::Range<usize> = 10..16;
const ARRAYS: [(usize, &str); 2] = [(16, "xyz"), (17, "x")];

struct Writer {
    random: Rng,
    text: String,
    next: usize,
    /// The scalars that can be read here.
    pool: Vec<String>,
    has_doubles: bool,
}

impl Writer {
    fn line(&mut self, line: &str) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn define(&mut self, size: &str, operation: &str) -> String {
        self.next += 1;
        self.line(&format!("{size} %{} = {operation}", self.next));
        format!("%{}", self.next)
    }

    fn constant(&mut self, bits: u32) -> String {
        self.define("32", &format!("load_const ({bits:#010x})"))
    }

    fn block(&mut self, opening: &str) {
        self.next += 1;
        self.line(&format!("{opening}\nblock b{}:", self.next));
    }

    fn scalars<const N: usize>(&mut self) -> [String; N] {
        [(); N].map(|()| self.random.choice(&self.pool).unwrap().clone())
    }

    fn condition(&mut self) -> String {
        let ([a, b], test) =
            (self.scalars(), self.random.choice(["flt", "fge", "fneu", "ilt", "uge"]).unwrap());
        self.define("1", &format!("{test} {a}, {b}"))
    }

    /// From 0 to 3.
    fn index(&mut self) -> String {
        let (condition, [yes, no]) = (self.condition(), [(); 2].map(|()| self.random.u32(..4)));
        let [yes, no] = [yes, no].map(|bits| self.constant(bits));
        self.define("32", &format!("bcsel {condition}, {yes}, {no}"))
    }

    fn uniform(&mut self) -> String {
        let (buffer, row) = (self.random.u32(..4), self.random.u32(..80));
        let (buffer, row) =
            (self.constant(buffer), if row < 8 { self.index() } else { self.constant(row) });
        let vector =
            self.define("32x4", &format!("@load_ubo_vec4 ({buffer}, {row}) (base=0, component=0)"));
        format!("{vector}.{}", self.random.choice(['x', 'y', 'z', 'w']).unwrap())
    }

    fn double(&mut self) -> String {
        let ([a, b], index) = (self.scalars(), self.index());
        let integer = self.define("32", &format!("ineg {index}"));
        let widen = self.random.choice(["i2f64", "u2f64"]).unwrap();
        let [x, y, z] = [("f2f64", a), ("f2f64", b), (widen, integer)]
            .map(|(op, from)| self.define("64", &format!("{op} {from}")));
        let forms = [
            "fadd x, z",
            "fmul x, y",
            "ffma x, y, z",
            "fmin x, y",
            "fmax y, z",
            "fsat x",
            "fneg y",
            "fabs x",
            "ffract x",
        ];
        let (op, sources) = self.random.choice(forms).unwrap().split_once(' ').unwrap();
        let result = self.define(
            "64",
            &format!("{op} {}", sources.replace('x', &x).replace('y', &y).replace('z', &z)),
        );
        let test = self.random.choice(["flt", "fge", "feq", "fneu"]).unwrap();
        let truth = self.define("1", &format!("{test} {result}, {y}"));
        let number = self.define("64", &format!("b2f64 {truth}"));
        let sum = self.define("64", &format!("fadd {result}, {number}"));
        self.define("32", &format!("f2f32 {sum}"))
    }

    /// The operations are exact, so that a branch goes the same way in the code as in the
    /// interpreter.
    fn value(&mut self) -> String {
        let [a, b, c, d] = self.scalars();
        let unary =
            self.random.choice(["fneg", "fabs", "fsat", "ffract", "ffloor", "mov"]).unwrap();
        let binary = self.random.choice(["fadd", "fmul", "slt", "fsub"]).unwrap();
        let operation = match self.random.u8(..11) {
            0 | 1 => return self.uniform(),
            2 => format!("load_const ({:#010x})", self.random.f32().to_bits()),
            3 if self.has_doubles => return self.double(),
            4 => format!("bcsel {}, {c}, {d}", self.condition()),
            5 => format!("ffma {a}, {b}, {c}"),
            6 => format!("{unary} {a}"),
            7 => format!("@load_reg (%{}) (base=0)", self.random.usize(REGISTERS)),
            8 => {
                let ((array, channels), index) =
                    (self.random.choice(ARRAYS).unwrap(), self.index());
                let size = format!("32x{}", channels.len());
                let row =
                    self.define(&size, &format!("@load_reg_indirect (%{array}, {index}) (base=0)"));
                return format!("{row}.{}", &channels[self.random.usize(..channels.len())..][..1]);
            }
            _ => format!("{binary} {a}, {b}"),
        };
        self.define("32", &operation)
    }

    fn store_row(&mut self, (array, channels): (usize, &str), row: Option<usize>) {
        let [a, b, c] = self.scalars();
        let value = match channels.len() {
            1 => self.define("32", &format!("mov {a}")),
            _ => self.define("32x3", &format!("vec3 {a}, {b}, {c}")),
        };
        let line = match row {
            Some(row) => format!("@store_reg ({value}, %{array}) (base={row}, wrmask={channels})"),
            None => format!(
                "@store_reg_indirect ({value}, %{array}, {}) (base=0, wrmask={channels})",
                self.index()
            ),
        };
        self.line(&line);
    }

    fn store(&mut self, register: usize) {
        let [value] = self.scalars();
        let value = self.define("32", &format!("mov {value}"));
        self.line(&format!("@store_reg ({value}, %{register}) (base=0, wrmask=x)"));
    }

    fn jump_if(&mut self, condition: &str, jump: &str) {
        self.block(&format!("if {condition} {{"));
        self.block(&format!("{jump}\n}} else {{"));
        self.block("}");
    }

    fn repeat(&mut self, depth: usize) {
        let (counter, [one, limit]) = (20 + depth, [1, 3].map(|bits| self.constant(bits)));
        self.line(&format!("@store_reg (%0, %{counter}) (base=0, wrmask=x)"));
        self.block("loop {");
        let count = self.define("32", &format!("@load_reg (%{counter}) (base=0)"));
        let count = self.define("32", &format!("iadd {count}, {one}"));
        self.line(&format!("@store_reg ({count}, %{counter}) (base=0, wrmask=x)"));
        let is_done = self.define("1", &format!("ige {count}, {limit}"));
        self.jump_if(&is_done, "break");
        self.scope(depth + 1, true);
        self.block("}");
    }

    fn scope(&mut self, depth: usize, is_in_loop: bool) {
        let known = self.pool.len();
        for _ in 0..self.random.usize(..40 / (depth + 1)) {
            let (register, array) =
                (self.random.usize(REGISTERS), self.random.choice(ARRAYS).unwrap());
            match self.random.usize(..24) {
                0 | 1 if depth < 3 => {
                    let condition = self.condition();
                    self.block(&format!("if {condition} {{"));
                    self.scope(depth + 1, is_in_loop);
                    self.block("} else {");
                    self.scope(depth + 1, is_in_loop);
                    self.block("}");
                }
                2 if depth < 3 => self.repeat(depth),
                3 if is_in_loop => {
                    let (condition, jump) =
                        (self.condition(), self.random.choice(["break", "continue"]).unwrap());
                    self.jump_if(&condition, jump);
                }
                4..9 => self.store(register),
                row @ 9..15 => self.store_row(array, Some(row - 9).filter(|&row| row < 4)),
                _ => {
                    let value = self.value();
                    self.pool.push(value);
                }
            }
        }
        self.pool.truncate(known);
    }

    fn program(mut self) -> String {
        let declaration = |(number, components, rows): (usize, usize, usize)| {
            format!(
                "32 %{number} = @decl_reg (num_components={components}, num_array_elems={rows}, bit_size=32, divergent=1)\n"
            )
        };
        let scalars = REGISTERS.chain(20..23).map(|number| (number, 1, 0));
        self.text = scalars
            .chain(ARRAYS.map(|(number, channels)| (number, channels.len(), 4)))
            .map(declaration)
            .collect();
        REGISTERS.for_each(|register| self.store(register));
        (0..8).for_each(|nth| self.store_row(ARRAYS[nth / 4], Some(nth % 4)));
        self.scope(0, false);
        let mut results: Vec<_> = REGISTERS
            .map(|number| self.define("32", &format!("@load_reg (%{number}) (base=0)")))
            .collect();
        let (index, row) = (self.index(), self.random.usize(..4));
        let vector = self.define("32x3", &format!("@load_reg_indirect (%16, {index}) (base=0)"));
        results.push(self.define("32", &format!("@load_reg (%17) (base={row})")));
        let first = self.define("32x4", &format!("vec4 {}", results[..4].join(", ")));
        let second = self.define("32x3", &format!("vec3 {}", results[4..].join(", ")));
        let product = self.define("32", &format!("fdot3 {vector}, {second}"));
        let sum = self.define("32x4", &format!("fadd {first}, {vector}.xyzx"));
        format!("{}32x4 %999 = ffma {product}.xxxx, %1, {sum}", self.text)
    }
}

#[test]
fn random_programs_run_as_the_interpreter_does() {
    assert_programs_run(0..12);
}

#[test]
#[ignore = "takes a minute"]
fn many_random_programs_run_as_the_interpreter_does() {
    assert_programs_run(12..100);
}

fn assert_programs_run(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let has_doubles = seed % 3 == 0;
        let pool = ["%1.x", "%1.y", "%1.z", "%1.w", "%2.x", "%2.w"].map(String::from).into();
        let writer = Writer {
            random: Rng::with_seed(seed),
            text: String::new(),
            next: 1000,
            pool,
            has_doubles,
        };
        assert_runs_on(
            if has_doubles { &["cypress", "cayman"] } else { &CHIPS },
            &writer.program(),
        );
    }
}

#[test]
fn random_arithmetic_runs_as_the_interpreter_does() {
    let unary = ["fneg", "fabs", "fsat", "ffract", "ffloor", "fsign", "fsin", "mov"];
    let binary = ["fadd", "fmul", "fmin", "fmax", "slt", "fsub"];
    for seed in 0..12 {
        let (mut random, mut body) = (fastrand::Rng::with_seed(seed), String::new());
        let mut pool: Vec<_> =
            ["%1.x", "%1.y", "%1.z", "%1.w", "%2.x", "%2.w"].map(String::from).into();
        for number in (3..240).step_by(2) {
            let [a, b, c, d] = [(); 4].map(|()| pool[random.usize(..pool.len())].clone());
            let channel = random.choice(['x', 'y', 'z', 'w']).unwrap();
            let (first, second) = match random.u8(..8) {
                0 => (
                    format!("32 %{number} = load_const ({:#010x})", random.u8(..80)),
                    format!("32x4 # = @load_ubo_vec4 (%0, %{number}) (base=0, component=0)"),
                ),
                1 => {
                    (String::new(), format!("32 # = load_const ({:#010x})", random.f32().to_bits()))
                }
                2 => (
                    format!("32x4 %{number} = vec4 {a}, {b}, {c}, {d}"),
                    format!("32 # = fdot4 %{number}, %{number}.yzw{channel}"),
                ),
                3 => (
                    format!("1 %{number} = fge {a}, {b}"),
                    format!("32 # = bcsel %{number}, {c}, {d}"),
                ),
                4 => (String::new(), format!("32 # = ffma {a}, {b}, {c}")),
                5 => (String::new(), format!("32 # = {} {a}", random.choice(unary).unwrap())),
                _ => (String::new(), format!("32 # = {} {a}, {b}", random.choice(binary).unwrap())),
            };
            let name = format!("%{}", number + 1);
            writeln!(body, "{first}\n{}", second.replace('#', &name)).unwrap();
            pool.push(if second.starts_with("32x4") { format!("{name}.{channel}") } else { name });
        }
        for (nth, value) in pool.iter().enumerate() {
            let so_far = if nth < 4 { 0 } else { 296 + nth };
            writeln!(body, "32 %{} = fadd %{so_far}, {value}", 300 + nth).unwrap();
        }
        assert_runs(&format!("{body}32x4 %999 = vec4 %421, %422, %423, %424"));
    }
}
