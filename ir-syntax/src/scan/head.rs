//! The start of a line that defines a value: `div 32x4 %1` or `vec4 32 div ssa_1`.

use super::Cursor;

/// Positions are within the line.
#[derive(Clone, Copy)]
pub(crate) struct Head {
    pub(crate) ty: PrintedType,
    pub(crate) divergent: Option<bool>,
    pub(crate) number: u32,
    pub(crate) name_start: usize,
    pub(crate) end: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct PrintedType {
    pub(crate) bits: u64,
    /// 0 where Mesa could not spell the count.
    pub(crate) components: u64,
    pub(crate) is_vec: bool,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Head {
    #[inline(always)]
    pub(crate) fn scan(mut line: Cursor) -> Option<Head> {
        line.pos = line.token_start();
        let leading = line.divergence();
        let ty = PrintedType::scan(&mut line)?;
        line.pos = line.token_start();
        let divergent = if leading.is_some() { leading } else { line.divergence() };
        let (number, name_start) = line.value_name()?;
        Some(Head { ty, divergent, number, name_start, end: line.pos })
    }
}

impl PrintedType {
    #[inline(always)]
    pub(crate) fn scan(line: &mut Cursor) -> Option<PrintedType> {
        let start = line.token_start();
        let (bits, components, end) = if let Some((bits, end)) = line.digits(start) {
            let (components, end) = match line.byte(end) {
                b'x' if line.has(end, "x??") => (0, end + 3),
                b'x' => line.digits(end + 1)?,
                _ => (1, end),
            };
            (bits, components, end)
        } else {
            let (components, end) = match line.byte(start) {
                b'v' if line.has(start, "vec") => line.digits(start + 3)?,
                b'e' if line.has(start, "error ") => (0, start + 5),
                _ => return None,
            };
            let (bits, end) = line.digits(line.after_blanks(end))?;
            (bits, components, end)
        };
        line.pos = end;
        Some(PrintedType {
            bits,
            components,
            is_vec: !line.byte(start).is_ascii_digit(),
            start,
            end,
        })
    }

    pub(crate) fn has_known_bit_size(self) -> bool {
        matches!(self.bits, 1 | 8 | 16 | 32 | 64)
    }
}
