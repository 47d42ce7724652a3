//! Rows of cells, as aligned text or as CSV.

use anyhow::Result;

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

    /// A spreadsheet runs a cell that starts like a formula, even in quotes. An apostrophe keeps it text.
    fn for_spreadsheet(&self) -> String {
        let shown = self.shown();
        let is_formula =
            matches!(self, Cell::Text(_)) && shown.trim_start().starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{shown}") } else { shown }
    }
}

pub(super) struct Table {
    pub(super) heading: Vec<&'static str>,
    pub(super) rows: Vec<Vec<Cell>>,
}

impl Table {
    pub(super) fn aligned(&self) -> String {
        let mut lines = vec![self.heading.iter().map(|&name| name.to_owned()).collect::<Vec<_>>()];
        lines.extend(self.rows.iter().map(|row| row.iter().map(Cell::shown).collect()));
        let columns = (0..self.heading.len()).map(|column| {
            let width = lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
            let is_number = self.rows.first().is_some_and(|row| matches!(row[column], Cell::Number(_)));
            (width.min(MAX_COLUMN_WIDTH), is_number)
        });
        let columns: Vec<_> = columns.collect();
        let pad = |(cell, &(width, is_number)): (&String, &(usize, bool))| match is_number {
            true => format!("{cell:>width$}  "),
            false => format!("{cell:width$}  "),
        };
        let padded = lines.iter().map(|line| line.iter().zip(&columns).map(pad).collect::<String>());
        padded.map(|line| line.trim_end().to_owned() + "\n").collect()
    }

    /// Text is always quoted, so that no other separator that a spreadsheet knows can split it.
    pub(super) fn csv(&self) -> Result<Vec<u8>> {
        let mut writer =
            csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
        writer.write_record(&self.heading)?;
        for row in &self.rows {
            writer.write_record(row.iter().map(Cell::for_spreadsheet))?;
        }
        Ok(writer.into_inner()?)
    }
}
