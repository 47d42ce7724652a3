//! Rows of cells, as aligned text or as CSV.

use std::fmt::Display;

use super::output;

/// A longer cell pushes the rest of its row to the right, and no other row.
const MAX_COLUMN_WIDTH: usize = 100;

#[derive(Clone)]
pub(super) enum Cell {
    /// It may come from a user's file.
    Text(String),
    /// One of our own, or empty.
    Number(String),
}

impl Cell {
    pub(super) fn text(text: impl ToString) -> Cell {
        Cell::Text(text.to_string())
    }

    pub(super) fn number(number: impl ToString) -> Cell {
        Cell::Number(number.to_string())
    }

    fn shown(&self) -> String {
        let (Cell::Text(text) | Cell::Number(text)) = self;
        output::printable(text).replace(['\n', '\t'], " ")
    }

    /// Text is always quoted, even if it looks like a number. A spreadsheet runs a cell that starts
    /// like a formula in spite of that, unless an apostrophe comes first.
    fn csv(&self) -> String {
        let shown = self.shown();
        if matches!(self, Cell::Number(_)) {
            return shown;
        }
        let guard = if shown.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        format!("\"{guard}{}\"", shown.replace('"', "\"\""))
    }
}

pub(super) struct Table<Name = &'static str> {
    pub(super) heading: Vec<Name>,
    pub(super) rows: Vec<Vec<Cell>>,
}

impl<Name: Display> Table<Name> {
    pub(super) fn aligned(&self) -> String {
        let mut lines = vec![self.heading.iter().map(Name::to_string).collect::<Vec<_>>()];
        lines.extend(self.rows.iter().map(|row| row.iter().map(Cell::shown).collect()));
        let columns = (0..self.heading.len()).map(|column| {
            let width = lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
            let is_number =
                self.rows.first().is_some_and(|row| matches!(row[column], Cell::Number(_)));
            (width.min(MAX_COLUMN_WIDTH), is_number)
        });
        let columns: Vec<_> = columns.collect();
        let pad = |(cell, &(width, is_number)): (&String, &(usize, bool))| match is_number {
            true => format!("{cell:>width$}  "),
            false => format!("{cell:width$}  "),
        };
        let padded =
            lines.iter().map(|line| line.iter().zip(&columns).map(pad).collect::<String>());
        padded.map(|line| line.trim_end().to_owned() + "\n").collect()
    }

    pub(super) fn csv(&self) -> Vec<u8> {
        let heading = self.heading.iter().map(Cell::text).collect();
        let line = |row: &Vec<Cell>| row.iter().map(Cell::csv).collect::<Vec<_>>().join(",") + "\n";
        [&heading].into_iter().chain(&self.rows).map(line).collect::<String>().into_bytes()
    }
}
