//! CSV and TSV, with whichever separator makes a header row.

use super::sheet::{Content, Row, Sheet};
use crate::input::{Place, Problem};

/// The header must be among the first this many rows.
const HEADER_WITHIN: usize = 200;

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok)
}

fn row(number: usize, record: &csv::StringRecord) -> Row {
    Row {
        number,
        cells: record.iter().enumerate().filter_map(|(column, text)| Some((column, Content::text(text)?))).collect(),
    }
}

pub fn read(name: &str, text: &str) -> Result<Sheet, Problem> {
    let text = &text.replace("\r\n", "\n").replace('\r', "\n");
    let header_width = |separator: u8| {
        records(text, separator)
            .take(HEADER_WITHIN)
            .find(|record| row(0, record).is_header())
            .map(|record| record.len())
    };
    let (width, separator) = [b'|', b'\t', b';', b',']
        .into_iter()
        .map(|separator| (header_width(separator), separator))
        .max_by_key(|(width, _)| *width)
        .unwrap_or((None, b','));
    let mut sheet = Sheet { name: name.into(), rows: Vec::new() };
    let Some(width) = width else { return Ok(sheet) };
    let (mut widths, mut last_start) = (Vec::new(), 0);
    for record in records(text, separator) {
        let position = record.position().cloned().unwrap_or_else(csv::Position::new);
        // The reader puts a record's position before any blank lines that come first.
        let blank_lines = text[position.byte() as usize..].bytes().take_while(|&byte| byte == b'\n').count();
        let row = row(position.line() as usize - 1 + blank_lines, &record);
        if !row.cells.is_empty() && (row.is_header() || !sheet.rows.is_empty()) {
            last_start = position.byte() as usize;
            widths.push(record.len());
            sheet.rows.push(row);
        }
    }
    let place =
        |index: usize, column: usize| Place::Cell { file: sheet.name.clone(), row: sheet.rows[index].number, column };
    let last = widths.len() - 1;
    let is_unclosed = |part: &str| {
        part.matches('"').count() % 2 == 1
            && (part.starts_with('"') || part.contains(&format!("{}\"", char::from(separator))))
    };
    if is_unclosed(text[last_start..].trim_start()) {
        return Err(Problem::at(&place(last, widths[last] - 1), "a quotation mark here is never closed")
            .help("close it; if the file was cut short, save it again"));
    }
    if widths[last] < width && !text.ends_with('\n') && widths[..last].iter().all(|&other| other >= width) {
        let message =
            format!("the last row stops after {} of {width} cells, so the file may have been cut short", widths[last]);
        return Err(Problem::at(&place(last, widths[last] - 1), message)
            .help("save it again; if the row is whole, end it with a line break"));
    }
    // A separator at the end of every row is harmless, but one row that is longer has had its cells pushed along.
    let usual = widths[1..].iter().copied().min().unwrap_or(0).max(width);
    if let Some(index) = widths.iter().position(|&other| other > usual) {
        let message = format!("this row has {} cells, but there are {width} headings", widths[index]);
        return Err(Problem::at(&place(index, width), message)
            .help("put quotes round a cell that holds the separator, as in \"counter, fear\""));
    }
    Ok(sheet)
}
