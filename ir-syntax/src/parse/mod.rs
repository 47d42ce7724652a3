//! Parses one shader's text, a line at a time.
//!
//! This module decides which lines are NIR. Each line is then parsed on its own, so a mistake never
//! reaches past its line; nesting is worked out when a function ends, in `structure`.

mod bare_variables;
mod constant;
mod declaration;
mod deref;
mod embedded;
mod error;
mod evidence;
mod flow;
mod function;
mod glsl;
mod header;
mod index;
mod instr;
mod location;
mod names;
mod operand;
mod paste;
mod plain;
mod recovery;
mod refusals;
mod reread;
mod structure;
mod texture;
mod verbatim;

use crate::ir::{FunctionId, Shader, Span, Symbol, TypeId, VariableId};
use crate::limits;
use crate::scan::{
    Cursor, Head, Kind, Lines, Prefix, classify, find_mentioned, find_nir, has_entity,
};
use error::Parsed;
use function::Body;
use rustc_hash::FxHashMap;

/// Reads the NIR in one section of a log, ignoring the text around it. Spans are relative to the
/// start of `text`.
///
/// Any text gives a shader: what cannot be read is listed in [`Shader::errors`].
pub fn parse(text: &str) -> Shader {
    read(text, None).0
}

/// Also tells where each line of a function's body is.
pub(crate) fn parse_with_lines(text: &str) -> (Shader, Vec<BodyLine>) {
    read(text, Some(Vec::new()))
}

/// Where the line starts that opens the second shader of a text with fragments.
pub(crate) fn next_fragment(text: &str) -> Option<usize> {
    let mut parser = Parser { is_probing: true, ..Parser::new(text, None) };
    parser.read_lines();
    parser.next_fragment
}

/// HTML entities are looked for only in text that has gone wrong, so that they cost a clean dump
/// nothing.
fn read(text: &str, body_lines: Option<Vec<BodyLine>>) -> (Shader, Vec<BodyLine>) {
    let mut parser = Parser::new(text, body_lines);
    parser.read_lines();
    if (parser.lacks_variable || !parser.shader.errors.is_empty()) && has_entity(text) {
        parser =
            Parser { is_html: true, ..Parser::new(text, parser.body_lines.map(|_| Vec::new())) };
        parser.read_lines();
    }
    let (mut shader, lines) = parser.finish();
    // A phi prints a constant before the line that defines it.
    shader.inline_constants.retain(|(value, _)| shader.values[value.index()].def.is_none());
    (shader, lines)
}

pub(crate) struct BodyLine {
    pub(crate) kind: Kind,
    /// The end of the log prefix, before any space.
    pub(crate) margin: u32,
    /// The line without prefix, indentation and trailing spaces.
    pub(crate) span: Span,
}

/// Text of several lines that is being passed over or collected.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Passage {
    None,
    Header,
    Comment,
    Struct,
    ConstantData,
}

struct Parser<'a> {
    text: &'a str,
    /// The offset of the line after the current one.
    next_line: usize,
    shader: Shader,
    prefix: Prefix,
    passage: Passage,
    /// The function that is being read.
    body: Option<Body>,
    /// Set behind the last function of a dump. Instructions there are quoted by a message or a
    /// disassembly.
    is_past_dump: bool,
    /// Whether only blank lines and comments have followed that function.
    is_next_to_dump: bool,
    /// Whether lines were left out before the functions.
    declarations_elided: bool,
    /// What a following `error:` line would be about.
    subject: Option<Span>,
    nir_lines: usize,
    is_over_limit: bool,
    /// Whether to stop at the next fragment, and read no more of a line than it takes to find that.
    is_probing: bool,
    next_fragment: Option<usize>,
    /// Up to here, comments are known to be lines struck out of NIR.
    struck_until: usize,
    is_html: bool,
    /// Whether a deref names a variable that is not declared, as `&amp;colour` does.
    lacks_variable: bool,
    names: names::Names,
    spelling: evidence::Spelling,
    types: FxHashMap<Symbol, TypeId>,
    variables: FxHashMap<Symbol, VariableId>,
    bare_variables: bare_variables::Models,
    /// Variables whose name seems to hold a space, which may as well belong to the type.
    spaced_variables: Vec<VariableId>,
    /// The functions whose name holds a space, once a call has asked.
    spaced_functions: Option<Vec<&'a str>>,
    /// Functions that are declared and have no `impl` yet.
    declared: FxHashMap<Symbol, FunctionId>,
    body_lines: Option<Vec<BodyLine>>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, body_lines: Option<Vec<BodyLine>>) -> Self {
        Parser {
            text,
            next_line: 0,
            shader: Shader::default(),
            prefix: Prefix::default(),
            passage: Passage::None,
            body: None,
            is_past_dump: false,
            is_next_to_dump: false,
            declarations_elided: false,
            subject: None,
            nir_lines: 0,
            is_over_limit: false,
            is_probing: false,
            next_fragment: None,
            struck_until: 0,
            is_html: false,
            lacks_variable: false,
            names: names::Names::new(text.len()),
            spelling: evidence::Spelling::default(),
            types: FxHashMap::default(),
            variables: FxHashMap::default(),
            bare_variables: Default::default(),
            spaced_variables: Vec::new(),
            spaced_functions: None,
            declared: FxHashMap::default(),
            body_lines,
        }
    }

    fn lines_from(&self, offset: usize) -> Lines<'a> {
        Lines::new(self.text, offset).html(self.is_html)
    }

    fn read_lines(&mut self) {
        if self.text.len() > limits::MAX_SHADER_BYTES {
            self.over_limit(
                Span::default(),
                "this shader's text",
                limits::MAX_SHADER_BYTES,
                "bytes",
            );
        }
        let mut lines = self.lines_from(paste::cut_first_line(self.text).unwrap_or(0));
        while !self.is_over_limit
            && self.next_fragment.is_none()
            && let Some((line, next_line)) = lines.next()
        {
            // An instruction may have taken the lines that it runs on in.
            if next_line > self.next_line {
                self.next_line = next_line;
                self.line(line);
            }
        }
        self.abandon_function();
    }

    fn finish(mut self) -> (Shader, Vec<BodyLine>) {
        self.shader.errors.sort_by_key(|error| error.span.start);
        self.explain_wrapping();
        self.settle_dialect();
        self.settle_header();
        refusals::note_refusals_behind(&mut self.shader, self.text);
        let shader = &mut self.shader;
        shader.instrs.shrink_to_fit();
        shader.srcs.shrink_to_fit();
        shader.values.shrink_to_fit();
        shader.indices.shrink_to_fit();
        (self.shader, self.body_lines.unwrap_or_default())
    }

    fn line(&mut self, line: Cursor) {
        let stripped = self.prefix.strip(line);
        if line.text.len() > limits::MAX_LINE_BYTES {
            if self.in_impl()
                || stripped.is_some_and(|content| classify(content).is_certain(content))
            {
                self.over_limit(line.span(0, 0), "this line", limits::MAX_LINE_BYTES, "bytes");
            }
            return;
        }
        if self.passage != Passage::None && self.continue_passage(stripped.unwrap_or(line)) {
            return;
        }
        if self.body.is_some()
            && let Some(content) = stripped
            && self.prefix.is_plain()
            && let Some(head) = Head::scan(content)
            && (self.in_impl()
                || !self.is_defined(head.number)
                || !self.repeats_name(Kind::Definition, content))
        {
            self.begin_body_line(Kind::Definition, content);
            if self.is_probing && self.in_impl() {
                return;
            }
            if !self.plain_alu(&content, &head) {
                self.instruction(content, Some(head), false);
            }
            return;
        }
        // Most of a driver's log is disassembly, which can be told by its first word.
        if self.is_past_dump
            && !self.starts_fragment(stripped.unwrap_or(line))
            && stripped.is_some_and(|content| !may_resume(content))
        {
            return;
        }
        let kind = stripped.map_or(Kind::Other, classify);
        match stripped {
            Some(content)
                if kind == Kind::Comment && content.pos == 0 && self.commented_line(line) => {}
            Some(content) if self.is_nir(kind, content) => {
                self.content_line(kind, content, line, false)
            }
            _ => self.unexpected_line(line, stripped),
        }
    }

    /// Ends the dump's hold on the text at a Markdown fence, or at an instruction that no message
    /// introduces.
    fn starts_fragment(&mut self, line: Cursor) -> bool {
        let mut starts = recovery::is_fence(line);
        if self.is_next_to_dump {
            let kind = classify(line);
            starts |= kind.is_body() && kind.is_certain(line);
            self.is_next_to_dump = matches!(kind, Kind::Blank | Kind::Comment | Kind::Elision);
        }
        self.is_past_dump = !starts;
        starts
    }

    /// Whether a line that begins like NIR is to be read as NIR here.
    fn is_nir(&self, kind: Kind, content: Cursor) -> bool {
        match kind {
            Kind::Other => false,
            Kind::Blank | Kind::Comment | Kind::Elision | Kind::MesaError | Kind::Stage => true,
            Kind::Impl => kind.is_certain(content) || self.expects_impl(content),
            Kind::Variable | Kind::Function => {
                self.in_impl()
                    || self.shader.header.span.is_some() && !self.is_past_dump
                    || kind.is_certain(content)
            }
            _ if self.in_impl() => true,
            _ if self.is_past_dump => false,
            _ if kind.is_certain(content) => true,
            Kind::Loop if self.body.is_none() => {
                content.rest().trim_end().ends_with('{')
                    && self.following_line().is_some_and(|next| next.is_certain)
            }
            _ => self.body.is_some() && !recovery::reads_as_prose(content),
        }
    }

    /// A line that is not NIR behind the present prefix. It may be NIR behind another.
    fn unexpected_line(&mut self, line: Cursor, stripped: Option<Cursor>) {
        let content = stripped.unwrap_or(line);
        if !self.is_past_dump
            && (self.changed_line(content) || self.marked_line(content) || self.escaped_dump(line))
        {
            return;
        }
        if stripped.is_none()
            && self.prefix.is_comment()
            && !self.prefix.opens_comment()
            && !line.text.trim_ascii().is_empty()
        {
            self.abandon_function();
        }
        let is_settled = self.in_impl() && self.body.as_ref().is_some_and(|body| body.has_lines);
        if is_settled {
            let accept = |kind: Kind, content: Cursor| {
                kind == Kind::Stage
                    || stripped.is_none()
                        && (kind.is_body() || content.pos == 0 || kind == Kind::Comment)
            };
            match find_nir(line, accept) {
                Some((Kind::Stage, content)) => {
                    return self.prefixed_anew(Kind::Stage, content, line);
                }
                Some((kind, content)) => {
                    if content.text.len() < line.text.len() {
                        self.mark_quoted();
                    }
                    return self.nir_line(kind, content, false);
                }
                None => {}
            }
        } else if self.is_past_dump {
            if stripped.is_none() && classify(line) == Kind::Comment {
                self.comment(line);
            }
            return;
        } else if self.lone_header_field(content) {
            return;
        } else if let Some((kind, content)) = match self.in_impl() {
            true => find_nir(line, |kind, content| kind.is_certain(content)),
            false => find_mentioned(line),
        } {
            return self.prefixed_anew(kind, content, line);
        }
        self.foreign_line(content, stripped.is_some());
    }

    fn nir_line(&mut self, kind: Kind, line: Cursor, has_new_prefix: bool) {
        if kind.is_body() {
            if self.body.is_none() {
                self.open_function(None, line);
            }
            self.begin_body_line(kind, line);
        } else if self.body.is_some()
            && matches!(kind, Kind::Variable | Kind::Comment | Kind::Elision)
        {
            self.begin_body_line(kind, line);
        }
        let outcome: Parsed<()> = match kind {
            Kind::Blank | Kind::Preamble | Kind::Other => return,
            Kind::Comment => return self.comment(line),
            Kind::Elision => {
                if line.peek() == b'@' {
                    self.mark_quoted();
                }
                return self.elision(line.rest_span());
            }
            Kind::MesaError => return self.mesa_error(line),
            Kind::Stage => return self.stage(line),
            Kind::Definition | Kind::Statement => {
                return self.instruction(line, Head::scan(line), has_new_prefix);
            }
            Kind::Variable => self.variable_like_another(line),
            Kind::Register => self.register_declaration(line),
            Kind::Function => self.function_declaration(line),
            Kind::Impl => self.impl_line(line),
            Kind::Label => self.label(line),
            Kind::If | Kind::Loop => self.opener(kind, line),
            Kind::Else | Kind::ContinueConstruct | Kind::Close => self.closer(kind, line),
        };
        let is_cut = self.body.is_none()
            && !kind.is_body()
            && self.next_line == self.text.len()
            && !self.text.ends_with(['\n', '\r']);
        if let Err(error) = outcome
            && !(is_cut && self.shader.header.span.is_some())
        {
            self.report(*error, line);
        }
    }

    #[inline(always)]
    fn begin_body_line(&mut self, kind: Kind, line: Cursor) {
        let span = line.rest_span();
        if let Some(body) = &mut self.body {
            body.note_line(kind, span);
        }
        self.record_line(kind, line);
        self.nir_lines += 1;
        if self.nir_lines > limits::MAX_LINES {
            self.over_limit(span, "this shader", limits::MAX_LINES, "lines");
        } else if self.shader.values.len() > limits::MAX_VALUES {
            self.over_limit(span, "this shader", limits::MAX_VALUES, "values");
        }
    }

    #[inline(always)]
    fn record_line(&mut self, kind: Kind, line: Cursor) {
        if let Some(lines) = &mut self.body_lines {
            let margin = line.span_from(line.text[..line.pos].trim_ascii_end().len()).start;
            lines.push(BodyLine { kind, margin, span: line.rest_span() });
        }
    }

    /// Whether the line belongs to the passage.
    fn continue_passage(&mut self, line: Cursor) -> bool {
        let (belongs, goes_on) = match self.passage {
            Passage::None => (false, false),
            Passage::Header => {
                let kind = classify(line);
                let is_field = kind == Kind::Other && self.header_field(line);
                (
                    is_field,
                    matches!(kind, Kind::Other | Kind::Blank | Kind::Comment | Kind::Elision),
                )
            }
            Passage::Comment => (true, !line.rest().contains("*/")),
            Passage::Struct => {
                let is_member = line.rest().trim_end().ends_with(';');
                (is_member || line.peek() == b'}', is_member)
            }
            Passage::ConstantData => {
                let is_row = self.constant_data_row(line);
                (is_row, is_row)
            }
        };
        if !goes_on {
            self.passage = Passage::None;
        }
        belongs
    }

    fn in_impl(&self) -> bool {
        self.body.as_ref().is_some_and(|body| body.impl_indent.is_some())
    }

    /// The next line that is neither blank nor a comment, if it is near. A broken line or two are
    /// passed over.
    fn following_line(&self) -> Option<Following> {
        let mut lines = self.lines_from(self.next_line);
        let mut others = 0;
        for _ in 0..32 {
            let line = lines.next()?.0;
            let line = self.prefix.strip(line).unwrap_or(line);
            let kind = classify(line);
            others += usize::from(kind == Kind::Other);
            if others > 2 || !matches!(kind, Kind::Blank | Kind::Comment | Kind::Other) {
                return Some(Following {
                    kind,
                    indent: flow::indent(line),
                    is_certain: others == 0 && kind.is_certain(line),
                    is_plausible: kind.is_certain(line) || !recovery::reads_as_prose(line),
                });
            }
        }
        None
    }
}

/// Whether a line behind a dump could start another function, or be one that belongs to the dump.
fn may_resume(line: Cursor) -> bool {
    let start = line.after_blanks(line.pos);
    ["decl_", "impl", "shader", "error", "/*"].iter().any(|word| line.has(start, word))
}

struct Following {
    kind: Kind,
    indent: u32,
    /// Whether it comes at once, and cannot be anything but NIR.
    is_certain: bool,
    is_plausible: bool,
}
