//! CSV and TSV, with whichever separator makes a header row.

use super::allowance::{Allowance, MOST_CELLS};
use super::sheet::{Content, Row, Sheet};
use crate::input::Problem;

/// The header must be among the first this many rows.
const HEADER_WITHIN: usize = 200;

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok)
}

fn row(number: usize, record: &csv::StringRecord) -> Row {
    let filled = record.iter().enumerate().filter_map(|(column, text)| Some((column, Content::text(text)?)));
    Row { number, cells: filled.take(MOST_CELLS + 1).collect() }
}

/// The separator that gives the widest header, and that header's width.
fn separator(text: &str) -> Option<(u8, usize)> {
    let with_width = |separator: u8| {
        let header = records(text, separator).take(HEADER_WITHIN).find(|record| row(0, record).is_header())?;
        Some((separator, header.len()))
    };
    "|\t;,".bytes().filter_map(with_width).max_by_key(|&(_, width)| width)
}

/// The rows from the header on; none if there is no header.
pub fn read(name: &str, text: &str) -> Result<Sheet, Problem> {
    let is_ended = text.ends_with(['\r', '\n']);
    // The added line break ends up inside any cell whose quotes are still open.
    let text = &(text.replace("\r\n", "\n").replace('\r', "\n") + "\n");
    let mut sheet = Sheet { name: name.into(), rows: Vec::new() };
    let Some((separator, headings)) = separator(text) else { return Ok(sheet) };
    let (mut widths, mut allowance) = (Vec::new(), Allowance::new(name));
    for record in records(text, separator) {
        let position = record.position().cloned().unwrap_or_else(csv::Position::new);
        let rest = &text[position.byte() as usize..];
        // The reader puts a record's position before any blank lines that come first.
        let blank_lines = rest.bytes().take_while(|&byte| byte == b'\n').count();
        let row = row(position.line() as usize - 1 + blank_lines, &record);
        row.cells.iter().try_for_each(|(_, content)| allowance.spend(content, 1))?;
        if let Some(column) = record.iter().position(|cell| runs_on(cell, rest)) {
            let help = "close it; if the file was cut short, save it again";
            return Err(Problem::at(&sheet.place(&row, column), "a quotation mark here is never closed").help(help));
        }
        if !row.cells.is_empty() && (row.is_header() || !sheet.rows.is_empty()) {
            widths.push(record.len());
            sheet.rows.push(row);
        }
    }
    let place = |index: usize, column: usize| sheet.place(&sheet.rows[index], column);
    let last = widths.len() - 1;
    let end = place(last, widths[last] - 1);
    if widths[last] < headings && !is_ended && widths[..last].iter().all(|&width| width >= headings) {
        let cells = widths[last];
        let message =
            format!("the last row stops after {cells} of {headings} cells, so the file may have been cut short");
        return Err(Problem::at(&end, message).help("save it again; if the row is whole, end it with a line break"));
    }
    // A separator at the end of every row is harmless, but one row that is longer has had its cells pushed along.
    let usual = widths[1..].iter().copied().min().unwrap_or(0).max(headings);
    if let Some(index) = widths.iter().position(|&width| width > usual) {
        let message = format!("this row has {} cells, but there are {headings} headings", widths[index]);
        let help = "put quotes round a cell that holds the separator, as in \"counter, fear\"";
        return Err(Problem::at(&place(index, headings), message).help(help));
    }
    Ok(sheet)
}

/// Whether a cell has swallowed a line break without being properly quoted in the `text` that starts at its row.
fn runs_on(cell: &str, text: &str) -> bool {
    cell.contains('\n') && !text.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
}
