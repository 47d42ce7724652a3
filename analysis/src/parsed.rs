//! One parsed shader with its text, and its place in a document.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use backend::Divergent;
use ir_syntax::ir::{BlockId, Function, FunctionId, InstrId, Shader, Span, ValueId};
use ir_syntax::log::{self, AcoListing, DriverListing};

use crate::diagnostics::{self, Diagnostic};
use crate::markdown::{join, printable};
use crate::mentions::{self, Mention};
use crate::text::{Text, line_around, shifted};

/// Offsets and spans are relative to the start of the shader.
#[derive(Debug)]
pub(crate) struct Parsed {
    pub(crate) text: String,
    pub(crate) shader: Shader,
    /// Why the shader is empty, if the parser panicked.
    failure: Option<Box<Diagnostic>>,
    mentions: OnceLock<Vec<Mention>>,
    divergence: OnceLock<Vec<Option<Divergent>>>,
    aco_listings: OnceLock<Vec<AcoListing>>,
    driver_listings: OnceLock<Vec<DriverListing>>,
}

impl Parsed {
    pub(crate) fn new(text: String) -> Self {
        let (shader, failure) = match diagnostics::contained(|| ir_syntax::parse(&text)) {
            Ok(shader) => (shader, None),
            Err(failure) => (Shader::default(), Some(failure)),
        };
        Parsed {
            text,
            shader,
            failure,
            mentions: OnceLock::new(),
            divergence: OnceLock::new(),
            aco_listings: OnceLock::new(),
            driver_listings: OnceLock::new(),
        }
    }

    pub(crate) fn validate(&self, max_advice: usize) -> Vec<Diagnostic> {
        match &self.failure {
            Some(failure) => vec![Diagnostic::clone(failure)],
            None => {
                diagnostics::validate(&self.shader, &self.text, diagnostics::Options { max_advice })
            }
        }
    }

    pub(crate) fn source(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or("")
    }

    /// One line of source without the spaces that align it.
    pub(crate) fn compact(&self, span: Span) -> String {
        printable(&join(self.source(span).split_whitespace(), " "))
    }

    /// In the order of the text.
    pub(crate) fn mentions(&self) -> &[Mention] {
        self.mentions.get_or_init(|| mentions::collect(self))
    }

    pub(crate) fn aco_listings(&self) -> &[AcoListing] {
        self.aco_listings.get_or_init(|| log::aco_listings(&self.text))
    }

    pub(crate) fn driver_listings(&self) -> &[DriverListing] {
        self.driver_listings.get_or_init(|| log::driver_listings(&self.text))
    }

    /// Why a value is divergent, if it is.
    pub(crate) fn divergence(&self, value: ValueId) -> Option<Divergent> {
        self.divergence.get_or_init(|| backend::divergence(&self.shader))[value.index()]
    }

    pub(crate) fn value_name(&self, value: ValueId) -> &str {
        self.source(self.shader[value].span)
    }

    pub(crate) fn block_name(&self, block: BlockId) -> String {
        match self.shader[block].label {
            Some((number, _)) if self.shader.dialect.long_block_names => format!("block_{number}"),
            Some((number, _)) => format!("b{number}"),
            None => "(unnamed)".to_owned(),
        }
    }

    pub(crate) fn function_name(&self, function: &Function) -> &str {
        function.name.map_or("(fragment)", |name| &self.shader[name])
    }

    pub(crate) fn line_around(&self, offset: u32) -> Span {
        line_around(&self.text, offset)
    }

    /// Whether only white space follows on its line.
    pub(crate) fn ends_line(&self, span: Span) -> bool {
        self.source(Span { start: span.end, ..self.line_around(span.end) }).trim().is_empty()
    }

    /// The instruction on the line of `offset`; of several, the last that starts before it.
    pub(crate) fn instr_on_line(&self, offset: u32) -> Option<InstrId> {
        let line = self.line_around(offset);
        let on_line = self.instrs_in(line);
        on_line.clone().rfind(|&instr| self.shader[instr].span.start <= offset).or(on_line.min())
    }

    /// The instructions that start in `span`.
    pub(crate) fn instrs_in(
        &self,
        span: Span,
    ) -> impl DoubleEndedIterator<Item = InstrId> + Clone + use<> {
        let before =
            |offset| self.shader.instrs.partition_point(|instr| instr.span.start < offset) as u32;
        (before(span.start)..before(span.end.saturating_add(1))).map(InstrId)
    }

    /// The function that `offset` is in, or else the last one before it.
    pub(crate) fn function_near(&self, offset: u32) -> Option<FunctionId> {
        let functions = self.shader.functions.iter().zip((0..).map(FunctionId));
        let started = functions
            .filter(|(function, _)| !function.blocks.is_empty() && function.span.start <= offset);
        started.max_by_key(|(function, _)| function.span.start).map(|(_, id)| id)
    }

    /// The line that stands for the whole shader: its `shader:` line, or else its first line of
    /// NIR.
    pub(crate) fn title_span(&self) -> Span {
        self.shader.header.span.unwrap_or_else(|| {
            let start = self.extent().start;
            Span { start, end: self.line_around(start).end }
        })
    }

    /// From the first line of NIR to the last, without the rest of the log around them.
    pub(crate) fn extent(&self) -> Span {
        let shader = &self.shader;
        let header = shader.header.fields.iter().map(|field| field.span).chain(shader.header.span);
        let functions = shader
            .functions
            .iter()
            .flat_map(|function| function.declaration.into_iter().chain([function.span]));
        let parts =
            header.chain(shader.variables.iter().map(|variable| variable.span)).chain(functions);
        parts.filter(|span| !span.is_empty()).reduce(Span::cover).unwrap_or_default()
    }
}

/// A parsed shader that knows where it is in its document.
#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub(crate) parsed: Arc<Parsed>,
    pub(crate) start: u32,
    pub(crate) document: Text,
}

impl Placed {
    pub(crate) fn absolute(&self, span: Span) -> Span {
        shifted(span, self.start)
    }

    /// The nearest offset in the shader's text.
    pub(crate) fn relative(&self, offset: u32) -> u32 {
        let offset = self.text.len().min(offset.saturating_sub(self.start) as usize);
        (0..=offset).rfind(|&offset| self.text.is_char_boundary(offset)).unwrap_or(0) as u32
    }

    pub(crate) fn relative_span(&self, span: Span) -> Span {
        Span { start: self.relative(span.start), end: self.relative(span.end) }
    }

    /// The line of a relative span in the document, counted from 1 as people do.
    pub(crate) fn line_number(&self, span: Span) -> u32 {
        self.document.line(self.start + span.start) + 1
    }

    pub(crate) fn line_of(&self, instr: InstrId) -> u32 {
        self.line_number(self.shader[instr].span)
    }
}

impl Deref for Placed {
    type Target = Parsed;

    fn deref(&self) -> &Parsed {
        &self.parsed
    }
}

/// How many values the text defines, as against those that it only uses.
pub(crate) fn definitions(shader: &Shader) -> usize {
    shader.values.iter().filter(|value| value.def.is_some()).count()
}
