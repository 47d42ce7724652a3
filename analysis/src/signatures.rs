//! The signatures and meanings of operations, in words, for hover, completion and signature help.

use std::ops::Range;

use ir_syntax::ir::Dialect;
use ir_syntax::ops::{
    AluInfo, AluOp, AluType, BitSizes, Components, Intrinsic, IntrinsicInfo, TexOp, Version,
    Versions,
};

use crate::markdown::join;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature {
    /// In ASCII.
    pub label: String,
    /// In Markdown.
    pub documentation: String,
    /// Ranges of the label: the sources, then an intrinsic's indices.
    pub parameters: Vec<Range<usize>>,
    pub active: Option<usize>,
}

impl Signature {
    fn new(
        name: String,
        description: &str,
        properties: &[(bool, &str)],
        versions: Versions,
    ) -> Self {
        let properties =
            properties.iter().filter(|(holds, _)| *holds).map(|(_, sentence)| sentence.to_string());
        let sentences =
            [description.to_owned()].into_iter().chain(properties).chain(availability(versions));
        Signature { label: name, documentation: join(sentences, " "), ..Signature::default() }
    }

    fn add_parameters(
        &mut self,
        open: &str,
        parameters: impl Iterator<Item = String>,
        close: &str,
    ) {
        let before = self.parameters.len();
        for parameter in parameters {
            self.label += if self.parameters.len() == before { open } else { ", " };
            self.parameters.push(self.label.len()..self.label.len() + parameter.len());
            self.label += &parameter;
        }
        if self.parameters.len() > before {
            self.label += close;
        }
    }

    pub(crate) fn of_alu(op: AluOp, dialect: Dialect) -> Self {
        let info = alu_info(op, dialect);
        let properties = [
            (info.commutative, "Its first two operands commute."),
            (info.associative, "Mesa treats it as associative."),
        ];
        let mut signature =
            Signature::new(op.name().to_owned(), op.description(), &properties, op.versions());
        let inputs = info
            .inputs
            .iter()
            .zip('a'..)
            .map(|(input, name)| format!("{name}: {}", vector(input.ty, input.size)));
        signature.add_parameters(" ", inputs, "");
        signature.label += &format!(" -> {}", vector(info.output, info.output_size));
        signature
    }

    pub(crate) fn of_intrinsic(op: Intrinsic, dialect: Dialect) -> Self {
        let info = intrinsic_info(op, dialect);
        let properties = [
            (info.can_eliminate, "It may be removed if unused."),
            (info.can_reorder, "It may be reordered."),
        ];
        let mut signature =
            Signature::new(format!("@{op}"), op.description(), &properties, op.versions());
        let sources = info
            .sources
            .iter()
            .map(|source| format!("{}: {}", source.name, width(source.components)));
        signature.add_parameters(" (", sources, ")");
        signature.add_parameters(
            " (",
            info.indices.iter().map(|index| index.printed_name().to_owned()),
            ")",
        );
        if let Some(dest) = info.dest {
            signature.label +=
                &format!(" -> {}{}", width(dest.components), bit_sizes(dest.bit_sizes, info));
        }
        signature
    }

    pub(crate) fn of_texture(op: TexOp) -> Self {
        Signature::new(
            format!("(type){op} value (role), ..."),
            op.description(),
            &[],
            op.versions(),
        )
    }
}

/// Whether a release that could have printed the text has something.
pub(crate) fn fits(dialect: Dialect, versions: Versions) -> bool {
    dialect.at_most.is_none_or(|newest| versions.first <= newest)
        && dialect.at_least.zip(versions.last).is_none_or(|(oldest, last)| oldest <= last)
}

pub(crate) fn alu_info(op: AluOp, dialect: Dialect) -> &'static AluInfo {
    op.signatures().iter().find(|info| fits(dialect, info.versions)).unwrap_or(op.info())
}

pub(crate) fn intrinsic_info(op: Intrinsic, dialect: Dialect) -> &'static IntrinsicInfo {
    op.signatures().iter().find(|info| fits(dialect, info.versions)).unwrap_or(op.info())
}

/// The tables give outer bounds, so this says only where the operation certainly is not.
fn availability(versions: Versions) -> Option<String> {
    match (versions.first > Version::OLDEST, versions.last) {
        (false, None) => None,
        (true, None) => Some(format!("Not in Mesa before {}.", versions.first)),
        (false, Some(last)) => Some(format!("Not in Mesa after {last}.")),
        (true, Some(last)) => {
            Some(format!("Not in Mesa before {} or after {last}.", versions.first))
        }
    }
}

fn vector(ty: AluType, components: u8) -> String {
    if components > 1 { format!("{ty} x{components}") } else { ty.to_string() }
}

fn width(components: Components) -> String {
    match components {
        Components::Fixed(1) => "scalar".to_owned(),
        Components::Fixed(count) => format!("vec{count}"),
        Components::Variable => "vecN".to_owned(),
        Components::Any => "any".to_owned(),
    }
}

fn bit_sizes(sizes: BitSizes, info: &IntrinsicInfo) -> String {
    match sizes {
        BitSizes::ANY => String::new(),
        BitSizes::Mask(mask) => {
            format!(
                ", {}-bit",
                join([1, 8, 16, 32, 64].into_iter().filter(|bits| mask & bits != 0), "/")
            )
        }
        BitSizes::SameAsSource(source) => info
            .sources
            .get(usize::from(source))
            .map_or(String::new(), |source| format!(", bits as {}", source.name)),
    }
}
