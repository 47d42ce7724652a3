//! Which function a `call` means. A dump gives only its name, and names can repeat or be `(null)`.

use ir_syntax::ir::{FunctionId, InstrId, Shader, Symbol};
use rustc_hash::FxHashMap;

pub struct Callees {
    /// Also by the count of parameters, for names that repeat. `None` where several functions have
    /// the key.
    functions: FxHashMap<(Symbol, Option<usize>), Option<FunctionId>>,
}

impl Callees {
    pub fn new(shader: &Shader) -> Self {
        let mut functions = FxHashMap::default();
        for (function, id) in shader.functions.iter().zip((0..).map(FunctionId)) {
            let Some(name) = function.name else { continue };
            for key in [(name, None), (name, Some(function.params.len()))] {
                functions.entry(key).and_modify(|only| *only = None).or_insert(Some(id));
            }
        }
        Callees { functions }
    }

    pub fn of(&self, shader: &Shader, call: InstrId, name: Symbol) -> Result<FunctionId, String> {
        let by_params =
            || self.functions.get(&(name, Some(shader.srcs(call).len()))).copied().flatten();
        let found = self.functions.get(&(name, None)).map(|only| only.or_else(by_params));
        let name = &shader[name];
        match found {
            Some(None) => {
                Err(format!("the call is ambiguous: several functions are printed as `{name}`"))
            }
            Some(Some(callee)) if !shader[callee].body.is_empty() => Ok(callee),
            _ => Err(format!("the body of `{name}` is not in the shader")),
        }
    }
}
