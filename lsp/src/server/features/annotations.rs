//! What editors draw over the text: hovers, hints, lenses and colours.

use analysis::{InlayHint, Token, TokenKind};
use serde::{Deserialize, Serialize};

use super::place::Place;
use super::{passes, sources};
use crate::server::rpc::lsp;
use crate::server::view::{Answer, Failure, View};

const SHOW_MACHINE_CODE: &str = "nir-analyzer.showMachineCode";

pub(in crate::server) fn hover(view: &View, at: &lsp::Position) -> Answer<lsp::Hover> {
    let offset = view.offset(*at);
    let (span, own) = view.snapshot.hover(offset)?.map(|it| (it.span, it.markdown)).unzip();
    let parts: Vec<_> = sources::place(view, offset)?.into_iter().chain(own).collect();
    Ok((!parts.is_empty()).then(|| lsp::Hover {
        contents: lsp::HoverContents::Markup(view.client.hover_markup.content(parts.join("\n\n"))),
        range: span.map(|span| view.range(span)),
    }))
}

pub(in crate::server) fn inlay_hints(
    view: &View,
    range: &lsp::Range,
) -> Answer<Vec<lsp::InlayHint>> {
    let hints = view.snapshot.inlay_hints(view.span(*range))?.into_iter();
    Ok(Some(hints.map(|hint| inlay_hint(view.position(hint.offset), hint)).collect()))
}

pub(super) fn inlay_hint(position: lsp::Position, hint: InlayHint) -> lsp::InlayHint {
    lsp::InlayHint {
        position,
        label: hint.label.into(),
        tooltip: hint.tooltip.map(Into::into),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        data: None,
    }
}

/// What a lens remembers until the client, once it is in sight, asks for its title.
#[derive(Serialize, Deserialize)]
pub(in crate::server) struct LensOrigin {
    pub(in crate::server) uri: lsp::Url,
    version: i32,
    position: lsp::Position,
}

impl LensOrigin {
    pub(in crate::server) fn of(lens: &lsp::CodeLens) -> Result<Self, Failure> {
        let data = lens.data.clone().unwrap_or_default();
        serde_json::from_value(data)
            .map_err(|_| Failure::BadParams("this lens is not one of ours".to_owned()))
    }
}

pub(in crate::server) fn lenses(view: &View, _: &()) -> Answer<Vec<lsp::CodeLens>> {
    if !view.wants_lenses {
        return Ok(Some(Vec::new()));
    }
    let lenses = view.snapshot.lenses()?.into_iter().map(|span| {
        let position = view.position(span.start);
        let origin = LensOrigin { uri: view.uri.clone(), version: view.version, position };
        lsp::CodeLens {
            range: lsp::Range::new(position, position),
            command: None,
            data: serde_json::to_value(origin).ok(),
        }
    });
    Ok(Some(passes::lenses(view)?.into_iter().chain(lenses).collect()))
}

/// `None` if the lens is of an older text.
pub(in crate::server) fn lens_command(view: &View, origin: &LensOrigin) -> Answer<lsp::Command> {
    if origin.version != view.version {
        return Ok(None);
    }
    let title = view.snapshot.lens_title(view.offset(origin.position))?;
    let title = title.unwrap_or_else(|| "No machine code".to_owned());
    Ok(Some(super::command(title, SHOW_MACHINE_CODE, Place::new(view, origin.position))))
}

const TOKEN_TYPES: [(TokenKind, &str); 10] = [
    (TokenKind::Value, "variable"),
    (TokenKind::Register, "parameter"),
    (TokenKind::Variable, "property"),
    (TokenKind::Function, "method"),
    (TokenKind::Block, "namespace"),
    (TokenKind::Opcode, "function"),
    (TokenKind::Intrinsic, "macro"),
    (TokenKind::Keyword, "keyword"),
    (TokenKind::Type, "type"),
    (TokenKind::Index, "enumMember"),
];

type Applies = fn(&Token) -> bool;

const TOKEN_MODIFIERS: [(&str, Applies); 4] = [
    ("declaration", |token| token.definition),
    ("readonly", |token| token.constant),
    ("uniform", |token| token.divergent == Some(false)),
    ("divergent", |token| token.divergent == Some(true)),
];

pub(in crate::server) fn token_legend() -> lsp::SemanticTokensLegend {
    lsp::SemanticTokensLegend {
        token_types: TOKEN_TYPES.map(|(_, name)| name.into()).into(),
        token_modifiers: TOKEN_MODIFIERS.map(|(name, _)| name.into()).into(),
    }
}

/// A large log is coloured by range only, so that the work follows what is in sight.
pub(in crate::server) fn tokens(
    view: &View,
    range: &Option<lsp::Range>,
) -> Answer<lsp::SemanticTokens> {
    if range.is_none() && view.snapshot.is_large() {
        return Ok(None);
    }
    let mut previous = lsp::Position::default();
    let encode = |token: Token| {
        let token_type = TOKEN_TYPES.iter().position(|(kind, _)| *kind == token.kind)? as u32;
        let lsp::Range { start, end } = view.range(token.span);
        let from = std::mem::replace(&mut previous, start);
        let modifiers =
            TOKEN_MODIFIERS.iter().enumerate().map(|(bit, (_, has))| u32::from(has(&token)) << bit);
        Some(lsp::SemanticToken {
            delta_line: start.line - from.line,
            delta_start: start.character - if start.line == from.line { from.character } else { 0 },
            length: end.character.saturating_sub(start.character),
            token_type,
            token_modifiers_bitset: modifiers.sum(),
        })
    };
    let data =
        view.snapshot.tokens(view.span_or_all(*range))?.into_iter().filter_map(encode).collect();
    Ok(Some(lsp::SemanticTokens { result_id: None, data }))
}
