//! The comments with which Mesa says where an instruction came from.

use super::Parser;
use crate::ir::Location;
use crate::scan::Cursor;

impl Parser<'_> {
    /// Reads `// 0xcb4 lights.frag:11:0 nir:7`, in which the second and third parts are optional.
    pub(super) fn location(&mut self, line: Cursor) {
        let Some(rest) = line.rest().trim_ascii().strip_prefix("// 0x") else { return };
        let (digits, rest) = rest.split_at(rest.find(' ').unwrap_or(rest.len()));
        let Ok(spirv_offset) = u32::from_str_radix(digits, 16) else { return };
        let place = match rest.rsplit_once(" nir:") {
            Some((place, number)) if number.parse::<u32>().is_ok() => place,
            _ => rest,
        };
        let source = match place.strip_prefix(' ').map(file_and_line) {
            None | Some(Some(("", _) | (_, 0))) => None,
            Some(Some((file, number))) => Some((self.intern(file), number)),
            // Someone's own remark.
            Some(None) => return,
        };
        self.shader.locations.push(Location { span: line.rest_span(), spirv_offset, source });
    }
}

/// A file's name can hold spaces and colons, so `file:line:column` is read from its end.
fn file_and_line(place: &str) -> Option<(&str, u32)> {
    let (place, column) = place.rsplit_once(':')?;
    let (file, line) = place.rsplit_once(':')?;
    column.parse::<u32>().ok().and(line.parse().ok()).map(|line| (file, line))
}
