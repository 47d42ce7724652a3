//! Valid compute shaders of about a given number of values, each hard on the passes in its own way.

use std::fmt::Write;

pub(crate) type Shape = fn(usize) -> String;

pub(crate) const SHAPES: [(&str, Shape); 5] = [
    ("long block", long_block),
    ("many blocks", many_blocks),
    ("many loops", many_loops),
    ("deep nesting", deep_nesting),
    ("many live values", many_live_values),
];

/// The deepest shader that we have seen has 17 levels.
const DEPTH: usize = 100;

fn long_block(values: usize) -> String {
    Shader::write(values, |shader, last| {
        let loaded = shader.load(last);
        (0..8).fold(loaded, |sum, _| shader.define(32, &format!("ffma %{sum}, %{loaded}, %{last}")))
    })
}

fn many_blocks(values: usize) -> String {
    Shader::write(values, |shader, last| shader.branch(last, |shader| shader.load(last)))
}

fn many_loops(values: usize) -> String {
    Shader::write(values, |shader, last| {
        let (before, next) = (shader.block, shader.values + 2);
        shader.enter("loop {");
        let counter =
            shader.define(32, &format!("phi b{before}: %{last}, b{}: %{next}", before + 4));
        let done = shader.define(1, &format!("ult %{counter}, %1"));
        shader.enter(&format!("if %{done} {{"));
        shader.enter("break\n} else {");
        shader.enter("}");
        shader.load(counter);
        shader.enter("}");
        counter
    })
}

fn deep_nesting(values: usize) -> String {
    fn nest(shader: &mut Shader, last: usize, depth: usize) -> usize {
        let loaded = shader.load(last);
        if depth == 0 {
            loaded
        } else {
            shader.branch(loaded, |shader| nest(shader, loaded, depth - 1))
        }
    }
    Shader::write(values, |shader, last| nest(shader, last, DEPTH))
}

fn many_live_values(values: usize) -> String {
    Shader::write(values, |shader, mut last| {
        let live: Vec<_> = (0..values / 2)
            .map(|_| {
                last = shader.load(last);
                last
            })
            .collect();
        live.iter()
            .rev()
            .fold(last, |product, value| shader.define(32, &format!("imul %{product}, %{value}")))
    })
}

#[derive(Default)]
struct Shader {
    text: String,
    values: usize,
    block: usize,
}

impl Shader {
    /// Repeats `step`, which takes the last result and gives the next, and stores the final one.
    fn write(values: usize, step: impl Fn(&mut Shader, usize) -> usize) -> String {
        let mut shader = Shader::default();
        shader.text +=
            "shader: MESA_SHADER_COMPUTE\nworkgroup_size: 64, 1, 1\nimpl main {\n    block b0:\n";
        shader.define(32, "load_const (0x00000000)");
        let mut last = shader.define(32, "@load_local_invocation_index");
        while shader.values < values {
            last = step(&mut shader, last);
        }
        shader.enter(&format!(
            "@store_ssbo (%{last}, %0, %1) (wrmask=x, access=none, align_mul=4, align_offset=0)"
        ));
        shader.text + "}\n"
    }

    fn define(&mut self, bits: u8, operation: &str) -> usize {
        let _ = writeln!(self.text, "    {bits:<5} %{} = {operation}", self.values);
        self.values += 1;
        self.values - 1
    }

    fn load(&mut self, offset: usize) -> usize {
        self.define(
            32,
            &format!("@load_ssbo (%0, %{offset}) (access=none, align_mul=4, align_offset=0)"),
        )
    }

    /// Writes a line that ends a block, and starts the next.
    fn enter(&mut self, line: &str) {
        self.block += 1;
        let _ = writeln!(self.text, "    {line}\n    block b{}:", self.block);
    }

    /// A divergent `if` that yields the result of `body`, or else `otherwise`.
    fn branch(&mut self, otherwise: usize, body: impl FnOnce(&mut Shader) -> usize) -> usize {
        let condition = self.define(1, &format!("ult %{otherwise}, %1"));
        self.enter(&format!("if %{condition} {{"));
        let result = body(self);
        let then = self.block;
        self.enter("} else {");
        self.enter("}");
        self.define(32, &format!("phi b{then}: %{result}, b{}: %{otherwise}", then + 1))
    }
}
