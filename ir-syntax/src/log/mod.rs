//! Finds shaders, and what surrounds them, in a log.

mod aco_ir;
mod directive;
mod driver_code;
mod marks;
mod split;
mod statistics;
mod title;
mod vendor;

use std::ops::Range;

use crate::scan::{self, Kind, Lines, find_nir};

pub use aco_ir::{
    AcoBlock, AcoBlockName, AcoClass, AcoConstant, AcoInstruction, AcoListing, AcoOperand,
    AcoPlace, AcoRegister, AcoTemporary, aco_listings,
};
pub use directive::{Directive, directive};
pub use driver_code::{
    DriverLine, DriverListing, driver_code, driver_listings, driver_output_start, has_one_listing,
};
pub use marks::{CodeLine, Marks, marks};
pub use split::{Section, Sections, StreamedSection, line_ends, split};
pub use statistics::{Company, Driver, Statistics, statistics};
pub use title::{Title, title};
pub use vendor::Vendor;

/// The line that holds `offset`, without its line end.
pub fn line_range(text: &str, offset: usize) -> Range<usize> {
    scan::line_range(text, offset)
}

/// What a logger put before the NIR in the line that holds `offset`, without the NIR's indentation.
pub fn line_prefix(text: &str, offset: usize) -> &str {
    let range = line_range(text, offset);
    let mut lines = Lines::new(&text[..range.end], range.start);
    let Some((line, _)) = lines.next() else { return "" };
    let content = find_nir(line, |kind, content| kind.is_certain(content))
        .or_else(|| find_nir(line, |kind, _| kind != Kind::Elision));
    match content {
        Some((_, content)) if content.pos > 0 => text
            [range.start..content.span(0, content.pos).end as usize]
            .trim_start_matches('\u{feff}'),
        _ => "",
    }
}

/// How the line that holds `offset` ends; for a last line without an end, how the one before it
/// does.
pub fn line_end(text: &str, offset: usize) -> &'static str {
    let range = line_range(text, offset);
    let is_used = |end: &&str| match &text[range.end..] {
        "" => text[..range.start].ends_with(end),
        rest => rest.starts_with(end),
    };
    ["\r\n", "\r"].into_iter().find(is_used).unwrap_or("\n")
}
