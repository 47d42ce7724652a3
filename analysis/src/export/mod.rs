//! A shader as `nir_builder` calls, in a test of the form that Mesa's own have.
//!
//! The calls give the same instructions in the same order. Where a builder function would add,
//! drop or move one, the test's class gets a helper that does not.

mod alu;
mod body;
mod c;
mod derefs;
mod functions;
mod header;
mod helpers;
mod indices;
mod intrinsics;
#[cfg(test)]
mod tests;
mod textures;
mod types;
mod variables;

use std::collections::BTreeSet;

use backend::TextureShape;
use ir_syntax::decode::FloatControls;
use ir_syntax::ir::{InstrId, Shader, Span, Symbol, TypeId, ValueId};
use ir_syntax::ops::Versions;
use rustc_hash::{FxHashMap, FxHashSet};

use self::helpers::Helper;
use crate::File;
use crate::check::moved;
use crate::diagnostics::{Checker, Diagnostic, Severity};
use crate::markdown::printable;
use crate::parsed::Parsed;
use crate::text::shifted;

const INDENT: &str = "   ";

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// A whole C++ file for `src/compiler/nir/tests`.
    pub code: String,
    /// What the code says and the dump does not. The code has each as a comment.
    pub assumed: Vec<(Span, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoExport {
    NoShader,
    /// The shader's errors.
    Invalid(Vec<Diagnostic>),
    /// What today's builder has no way to say, and why.
    Inexpressible(Vec<(Span, String)>),
}

/// Why something cannot be expressed.
type Attempt<T> = Result<T, String>;

impl File<'_> {
    /// `name` is that of the test, by default the shader's. `pass` is the one to be tested, if known.
    pub fn export(
        &self,
        index: usize,
        name: Option<&str>,
        pass: Option<&str>,
    ) -> Result<Export, NoExport> {
        let placed = self.placed(index).ok_or(NoExport::NoShader)?;
        let found = placed.validate(0).into_iter().filter(|it| it.severity == Severity::Error);
        let errors: Vec<_> = found.map(|it| moved(it, placed.start)).collect();
        if !errors.is_empty() {
            return Err(NoExport::Invalid(errors));
        }
        let mut writer = Writer::new(&placed);
        writer.shader(pass);
        let place = |mut notes: Vec<(Span, String)>| {
            notes.sort();
            notes.dedup();
            notes
                .into_iter()
                .map(|(span, text)| (shifted(span, placed.start), printable(&text)))
                .collect()
        };
        if !writer.refusals.is_empty() {
            return Err(NoExport::Inexpressible(place(writer.refusals)));
        }
        let name = c::identifier(name.or(placed.shader.header_field("name")).unwrap_or("shader"));
        Ok(Export {
            code: helpers::file(&name, &writer.helpers, &writer.code),
            assumed: place(writer.assumed),
        })
    }
}

struct Writer<'a> {
    parsed: &'a Parsed,
    shader: &'a Shader,
    cx: Checker<'a>,
    /// The body of the test.
    code: String,
    depth: usize,
    helpers: BTreeSet<Helper>,
    refusals: Vec<(Span, String)>,
    assumed: Vec<(Span, String)>,
    variable_numbers: FxHashMap<Symbol, usize>,
    /// The structs that have been declared.
    structs: FxHashSet<TypeId>,
    /// The arrays whose stride has been assumed.
    strideless: FxHashSet<TypeId>,
    /// Of each struct, those that a deref reads.
    members: FxHashMap<TypeId, Vec<(Symbol, TypeId)>>,
    /// The constant behind each array index that is printed as a number, if one is found.
    literals: FxHashMap<InstrId, ValueId>,
    indexing: FxHashSet<ValueId>,
    textures: FxHashMap<InstrId, TextureShape>,
    float_controls: FloatControls,
}

impl<'a> Writer<'a> {
    fn new(parsed: &'a Parsed) -> Self {
        let shader = &parsed.shader;
        let literals = derefs::literal_constants(shader);
        Writer {
            parsed,
            shader,
            cx: Checker::new(shader, &parsed.text, 0),
            code: String::new(),
            depth: 1,
            helpers: BTreeSet::new(),
            refusals: Vec::new(),
            assumed: Vec::new(),
            variable_numbers: FxHashMap::default(),
            structs: FxHashSet::default(),
            strideless: FxHashSet::default(),
            members: FxHashMap::default(),
            indexing: literals.values().copied().collect(),
            literals,
            float_controls: FloatControls::of(shader),
            textures: backend::texture_shapes(shader),
        }
    }

    fn shader(&mut self, pass: Option<&str>) {
        if self.shader.entrypoint().is_none() {
            self.refusals
                .push((self.parsed.title_span(), "the dump has no function with a body".into()));
        }
        self.header();
        self.struct_types();
        self.variables(None);
        self.functions();
        self.paragraph();
        self.line("nir_validate_shader(b->shader, \"before the pass\");");
        self.paragraph();
        self.comment(&match pass {
            Some(pass) => format!("Run {pass} here, and check what it leaves."),
            None => "Run the pass here, and check what it leaves.".to_owned(),
        });
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.code.extend(std::iter::repeat_n(INDENT, self.depth).chain([line.as_ref(), "\n"]));
    }

    fn paragraph(&mut self) {
        if !(self.code.is_empty() || self.code.ends_with("\n\n") || self.code.ends_with("{\n")) {
            self.code.push('\n');
        }
    }

    fn comment(&mut self, text: &str) {
        c::comment(text).into_iter().for_each(|line| self.line(line));
    }

    fn assume(&mut self, span: Span, assumption: String) {
        self.comment(&format!("Assumed: {assumption}."));
        self.assumed.push((span, assumption));
    }

    /// Notes a failure on its line, and goes on to find the others.
    fn attempt(&mut self, span: Span, write: impl FnOnce(&mut Self) -> Attempt<()>) {
        if let Err(reason) = write(self) {
            self.refusals.push((span, reason));
        }
    }

    /// Gives the name of a helper, which the class is then to have.
    fn helper(&mut self, helper: Helper) -> &'static str {
        self.helpers.insert(helper);
        helper.name()
    }
}

fn ensure_current(name: impl std::fmt::Display, versions: Versions) -> Attempt<()> {
    versions.last.map_or(Ok(()), |_| Err(format!("today's Mesa no longer has `{name}`")))
}
