//! NIR among other text: quoted in a sentence, a table or a message, in a comment of a program, or
//! in a patch.

use super::error::error;
use super::structure::Step;
use super::{Parser, recovery};
use crate::ir::{InstrId, InstrKind, Span};
use crate::ops::Intrinsic;
use crate::scan::{
    Cursor, Head, Kind, Prefix, classify, closes_at, find_mentioned, find_nir, is_escaped_dump,
    line_range,
};

/// How far a run of comments or of removed lines is followed, to see what comes behind it.
const MAX_LOOKAHEAD: usize = 256;

impl Parser<'_> {
    /// Reads `content`, which is the part of `line` behind the prefix and before any closing quote.
    pub(super) fn content_line(
        &mut self,
        kind: Kind,
        content: Cursor,
        line: Cursor,
        has_new_prefix: bool,
    ) {
        if kind.is_body() && self.repeats_name(kind, content) {
            self.abandon_function();
        }
        if self.prefix.is_plain() || kind == Kind::Blank {
            return self.nir_line(kind, content, has_new_prefix);
        }
        if !self.in_impl() && is_allusion(kind, content, line) {
            return self.abandon_function();
        }
        self.quoted_line(kind, content, has_new_prefix);
        let mut read = content;
        while !self.in_impl()
            && read.text.len() < line.text.len()
            && let Some((kind, next)) =
                find_nir(line.at(read.text.len() + 1), is_certain_instruction)
        {
            if !is_allusion(kind, next, line) {
                self.abandon_function();
                self.quoted_line(kind, next, true);
            }
            read = next;
        }
    }

    fn quoted_line(&mut self, kind: Kind, content: Cursor, has_new_prefix: bool) {
        let next = InstrId(self.shader.instrs.len() as u32);
        self.nir_line(kind, content, has_new_prefix);
        self.mark_quoted();
        // Each such message may be about another shader.
        if self.prefix.is_message && !self.in_impl() {
            if self.prefix.is_refusal
                && self
                    .shader
                    .instrs
                    .get(next.index())
                    .is_some_and(|instr| instr.kind != InstrKind::Broken)
            {
                self.shader.refused.push(next);
            }
            self.abandon_function();
        }
    }

    pub(super) fn mark_quoted(&mut self) {
        if let Some(body) = &self.body {
            self.shader.functions[body.function.index()].is_quoted = true;
        }
    }

    /// Starts to read behind another prefix.
    pub(super) fn prefixed_anew(&mut self, kind: Kind, content: Cursor, line: Cursor) {
        if !self.in_impl() && !self.prefix.opens_comment() {
            self.abandon_function();
        }
        self.prefix = Prefix::before(content).closed_in(line);
        let is_one_off =
            self.prefix.is_empty() && !line.text[..content.pos].trim_ascii().is_empty();
        self.content_line(kind, content, line, true);
        if is_one_off {
            self.mark_quoted();
        }
    }

    /// Whether loose lines start again here with names that they have used, as an "after" behind
    /// its "before".
    pub(super) fn repeats_name(&self, kind: Kind, mut line: Cursor) -> bool {
        let Some(body) = self.body.as_ref().filter(|body| body.impl_indent.is_none()) else {
            return false;
        };
        let is_repeated = match kind {
            Kind::Definition => Head::scan(line).is_some_and(|head| self.is_defined(head.number)),
            Kind::Label => {
                line.divergence();
                let number = line
                    .eat("block")
                    .then(|| line.block_name())
                    .flatten()
                    .map(|(number, _)| number);
                matches!(body.events.first().map(|first| &first.step), Some(Step::Label(Some((first, _)))) if Some(*first) == number)
            }
            _ => false,
        };
        is_repeated && {
            let above = self.shader.instrs[body.first_instr..]
                .last()
                .map_or(body.last_line, |last| last.span);
            let above = if kind == Kind::Label { body.last_line } else { above };
            let between = &self.text[above.end as usize..self.next_line];
            let is_apart = between.trim_ascii_end().matches('\n').nth(1).is_some()
                && !between.contains(['{', '}']);
            is_apart || self.prefix.has_words() || !self.prefix.is_plain()
        }
    }

    /// Reads NIR that a comment holds, unless it is a line that someone has struck out of the NIR
    /// around it.
    pub(super) fn commented_line(&mut self, line: Cursor) -> bool {
        let follows_nir = self.body.is_some()
            || self
                .shader
                .functions
                .last()
                .is_some_and(|last| !last.is_quoted && last.name.is_some());
        if follows_nir
            || self.is_past_dump
            || self.shader.header.span.is_some()
            || self.next_line <= self.struck_until
        {
            return false;
        }
        let Some((kind, content)) = find_mentioned(line) else { return false };
        if !line.rest().contains("/*") || line.rest().contains("*/") {
            let mut lines = self.lines_from(self.next_line);
            while let Some((below, end)) = lines.next() {
                match classify(below) {
                    Kind::Blank | Kind::Comment => {}
                    kind if kind.is_certain(below) => {
                        self.struck_until = end;
                        return false;
                    }
                    _ => break,
                }
                if end > self.next_line + MAX_LOOKAHEAD * 80 {
                    break;
                }
            }
        }
        self.prefixed_anew(kind, content, line);
        true
    }

    /// Reads a line of the present function that someone has put an arrow before, or in bold.
    pub(super) fn marked_line(&mut self, line: Cursor) -> bool {
        let start = line.after_blanks(line.pos);
        let is_marked = !line.byte(start).is_ascii()
            || ["->", "--", "=>", "==", ">>", "**"].iter().any(|mark| line.has(start, mark));
        let found = (is_marked && self.body.is_some())
            .then(|| find_nir(line, is_certain_instruction))
            .flatten();
        let is_behind_signs = |(_, content): &(Kind, Cursor)| {
            !line.text[start..content.pos.max(start)].contains(char::is_alphanumeric)
        };
        let Some((kind, content)) = found.filter(is_behind_signs) else { return false };
        self.nir_line(kind, content, false);
        self.mark_quoted();
        true
    }

    /// Reads a line that a patch adds or removes. The function is what the patch makes of it; a
    /// value that only the old version has is defined, but has nothing to do with the other lines.
    pub(super) fn changed_line(&mut self, line: Cursor) -> bool {
        let sign = line.byte(line.pos);
        if !matches!(sign, b'+' | b'-') {
            return false;
        }
        let content = line.at(line.pos + 1);
        let kind = classify(content);
        let is_nir = kind.is_body() && kind.is_certain(content)
            || self.body.is_some() && kind.is_body() && !recovery::reads_as_prose(content);
        let is_bullet = || {
            sign == b'-'
                && content.after_blanks(content.pos) == content.pos + 1
                && content.byte(content.pos) == b' '
                && !self.is_in_patch()
        };
        if !(self.in_impl() && kind != Kind::Other || is_nir && !is_bullet()) {
            return false;
        }
        if self.body.is_none() {
            self.open_function(None, content);
        }
        self.elision(Span { end: line.rest_span().start, ..line.rest_span() });
        match kind {
            Kind::Definition if sign == b'-' => {
                self.in_isolation(content, |parser| parser.nir_line(kind, content, false))
            }
            _ if sign == b'+'
                && (kind.is_body() || matches!(kind, Kind::Variable | Kind::Comment)) =>
            {
                self.nir_line(kind, content, false);
            }
            _ => self.begin_body_line(Kind::Elision, content),
        }
        self.mark_quoted();
        true
    }

    /// Whether added lines are near, which tells a removed line from an item of a list.
    fn is_in_patch(&self) -> bool {
        let mut below = self.text[self.next_line..].lines().take(MAX_LOOKAHEAD);
        self.body.as_ref().is_some_and(|body| self.shader[body.function].is_quoted)
            || below.find(|line| !line.starts_with('-')).is_some_and(|line| line.starts_with('+'))
    }

    /// Names the cause if the line is a whole dump in a string.
    pub(super) fn escaped_dump(&mut self, line: Cursor) -> bool {
        let is_escaped = is_escaped_dump(line.text);
        if is_escaped {
            let message = "this dump is inside a string, as in JSON or C, with `\\n` for its line ends; \
                print the string, as `jq -r` or `printf` does, and read that";
            self.shader.errors.push(*error(line.at(0).rest_span(), message));
        }
        is_escaped
    }

    /// Notes that the string or comment around loose lines ends behind an instruction, and so do
    /// they.
    #[inline]
    pub(super) fn note_closer(&mut self, rest: Cursor) {
        if closes_at(&rest, rest.token_start()) {
            self.mark_quoted();
            if !self.in_impl() && !rest.has(rest.token_start(), "<br") {
                self.abandon_function();
            }
        }
    }

    /// When looking for the next fragment, stops at a function that is one, or a `main` that
    /// follows one.
    pub(super) fn note_fragment(&mut self, is_loose: bool, line: Cursor) {
        let functions = &self.shader.functions;
        let Some(last) = functions.iter().rfind(|function| !function.body.is_empty()) else {
            return;
        };
        let line_start = line_range(self.text, line.rest_span().start as usize).start;
        let is_main = line.has(line.token_start(), "impl main {") && Kind::Impl.is_certain(line);
        let follows_fragment = || functions.iter().any(|function| function.name.is_none());
        if last.span.end as usize <= line_start && (is_loose || is_main && follows_fragment()) {
            self.next_fragment = Some(line_start);
        }
    }
}

fn is_certain_instruction(kind: Kind, content: Cursor) -> bool {
    matches!(kind, Kind::Definition | Kind::Statement) && kind.is_certain(content)
}

/// Whether a quotation among words is only the short form of some line, like `@store_ssbo (%2, %1)`
/// or `break`.
fn is_allusion(kind: Kind, content: Cursor, line: Cursor) -> bool {
    let is_among_words = content.text.len() < line.text.len()
        && [&line.text[..content.pos], &line.text[content.text.len()..]].iter().any(|text| {
            text.split(' ').any(|word| word.trim_matches('`').starts_with(char::is_alphabetic))
        });
    let mut operation = content;
    let intrinsic =
        (operation.eat("@") || operation.eat_word("intrinsic")).then(|| operation.word());
    is_among_words
        && match (kind, intrinsic) {
            (Kind::Statement, Some(name)) => {
                !content.rest().contains('=') && !content.rest().contains(") (")
                    || Intrinsic::from_name(name).is_some_and(|known| known.info().dest.is_some())
            }
            _ => kind.is_body() && !kind.is_certain(content),
        }
}
