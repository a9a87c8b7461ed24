//! xlsx and ods workbooks, cell by cell, keeping percentages as percentages.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::sheet::{Content, Row, Sheet};
use crate::input::{LARGEST_FILE, Place, Problem};

type Fallible<T> = Result<T, Box<dyn Error>>;

/// The most cells that an ods file's repeats may fill.
const MOST_CELLS: usize = 4_000_000;
const DATE: Content = Content::Spoilt {
    what: "a date or a time, which the spreadsheet made of what was typed",
    remedy: "format the cell as text, and type its value again",
};
const ERROR: Content = Content::Spoilt { what: "a formula's error", remedy: "mend the formula, or type the value" };
const UNWORKED: Content = Content::Spoilt {
    what: "a formula with no stored result",
    remedy: "open the file in a spreadsheet program, and save it",
};
const MERGED: Content = Content::Spoilt {
    what: "a value that is merged over several rows",
    remedy: "unmerge it, and give each row its own value",
};

pub fn read_xlsx(name: &str, bytes: &[u8]) -> Result<Vec<Sheet>, Problem> {
    check_size(name, bytes)?;
    xlsx_sheets(name, bytes).map_err(|error| unreadable(name, &*error))
}

pub fn read_ods(name: &str, bytes: &[u8]) -> Result<Vec<Sheet>, Problem> {
    check_size(name, bytes)?;
    ods_sheets(name, bytes).map_err(|error| unreadable(name, &*error))
}

fn unreadable(name: &str, error: &dyn Error) -> Problem {
    Problem::at(&Place::Named(name.into()), format!("this workbook cannot be read: {error}"))
        .help("it may be empty, cut short or locked with a password; open it and save it again, or save it as CSV")
}

/// Unpacks everything once, since the sizes that a zip file declares may be false.
fn check_size(name: &str, bytes: &[u8]) -> Result<(), Problem> {
    let unpack = || -> Fallible<u64> {
        let (mut archive, mut size) = (ZipArchive::new(Cursor::new(bytes))?, 0);
        for index in 0..archive.len() {
            size +=
                io::copy(&mut archive.by_index(index)?.take((LARGEST_FILE + 1).saturating_sub(size)), &mut io::sink())?;
        }
        Ok(size)
    };
    if unpack().map_err(|error| unreadable(name, &*error))? > LARGEST_FILE {
        return Err(Problem::at(&Place::Named(name.into()), "this workbook unpacks to more than the limit of 64 MiB")
            .help("keep only the sheet of units"));
    }
    Ok(())
}

/// A number as it was typed, without the noise of binary fractions.
fn number(value: f64, is_percent: bool) -> Option<Content> {
    let scaled = (value * if is_percent { 1e11 } else { 1e9 }).round() / 1e9;
    Content::text(&format!("{scaled}{}", if is_percent { "%" } else { "" }))
}

/// A spreadsheet takes iterative bonuses such as `+6/+1` for a division.
fn typed_bonuses(formula: &str) -> Option<Content> {
    let formula = formula.trim_start_matches("of:").trim_start_matches('=');
    (formula.contains("/+") && formula.chars().all(|letter| letter.is_ascii_digit() || "+-/".contains(letter)))
        .then(|| Content::text(formula))?
}

fn xlsx_sheets(file: &str, bytes: &[u8]) -> Fallible<Vec<Sheet>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let is_shown =
        |sheet: &&calamine::Sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet;
    let names: Vec<String> =
        workbook.sheets_metadata().iter().filter(is_shown).map(|sheet| sheet.name.clone()).collect();
    names
        .iter()
        .map(|name| Ok(Sheet { name: format!("{file}, sheet {name}").into(), rows: xlsx_rows(&mut workbook, name)? }))
        .collect()
}

fn xlsx_rows(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Fallible<Vec<Row>> {
    let merges = workbook.merge_cells_by_sheet_name(name)?.into_iter().filter(|merge| merge.end.0 > merge.start.0);
    let merged: HashSet<(u32, u32)> = merges.map(|merge| merge.start).collect();
    let mut written = HashMap::new();
    let mut formulas = workbook.worksheet_cells_reader(name)?;
    while let Some(cell) = formulas.next_formula()? {
        written.extend((!cell.get_value().is_empty()).then(|| (cell.get_position(), typed_bonuses(cell.get_value()))));
    }
    drop(formulas);
    let (mut reader, mut rows) = (workbook.worksheet_cells_reader(name)?, Vec::<Row>::new());
    // A percent sign in quotes, or after a backslash, is only a label and does not scale the number.
    let scales = |code: &str| code.split('"').step_by(2).any(|part| part.replace("\\%", "").contains('%'));
    let formats: Vec<&str> = reader
        .styles()
        .iter()
        .map(|style| style.number_format.as_ref().map_or("", |format| &format.format_code))
        .collect();
    let percents: Vec<Option<f64>> =
        formats.iter().map(|code| code.contains('%').then(|| if scales(code) { 1.0 } else { 0.01 })).collect();
    while let Some((cell, style)) = reader.next_cell_with_style_id()? {
        let formatted = |value: f64| {
            percents.get(style).copied().flatten().map_or(number(value, false), |scale| number(value * scale, true))
        };
        let formula = written.get(&cell.get_position());
        let content = formula.cloned().flatten().or_else(|| match cell.get_value() {
            DataRef::Int(value) => formatted(*value as f64),
            DataRef::Float(value) => formatted(*value),
            DataRef::String(text) => Content::text(text),
            DataRef::SharedString(text) => Content::text(text),
            DataRef::Bool(flag) => Content::text(&flag.to_string()),
            DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => Some(DATE),
            DataRef::Error(_) => Some(ERROR),
            DataRef::Empty => formula.map(|_| UNWORKED),
        });
        let content = content.map(|content| if merged.contains(&cell.get_position()) { MERGED } else { content });
        let (number, column) = (cell.get_position().0 as usize, cell.get_position().1 as usize);
        match (content, rows.last_mut()) {
            (None, _) => {}
            (Some(content), Some(row)) if row.number == number => row.cells.push((column, content)),
            (Some(content), _) => rows.push(Row { number, cells: vec![(column, content)] }),
        }
    }
    Ok(rows)
}

/// calamine drops the mark that makes an ods cell a percentage, so these sheets are read from their XML.
fn ods_sheets(file: &str, bytes: &[u8]) -> Fallible<Vec<Sheet>> {
    let xml = io::read_to_string(ZipArchive::new(Cursor::new(bytes))?.by_name("content.xml")?)?;
    let mut reader = quick_xml::Reader::from_str(&xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut sheets, mut cells, mut filled) = (Vec::<Sheet>::new(), Vec::new(), 0);
    let (mut row, mut rows_repeated, mut column) = (0usize, 1, 0usize);
    loop {
        match reader.read_event()? {
            Event::Start(tag) => match tag.name().as_ref() {
                "table:table" => {
                    let name = attribute(&tag, "table:name").unwrap_or_default();
                    sheets.push(Sheet { name: format!("{file}, sheet {name}").into(), rows: Vec::new() });
                    row = 0;
                }
                "table:table-row" => (rows_repeated, column) = (repeats(&tag, "table:number-rows-repeated"), 0),
                "table:table-cell" | "table:covered-table-cell" => {
                    let count = repeats(&tag, "table:number-columns-repeated");
                    if let Some(content) = ods_cell(&tag, &mut reader)? {
                        let size = if let Content::Text(text) = &content { 1 + text.len() / 16 } else { 1 };
                        filled += count.saturating_mul(rows_repeated).saturating_mul(size).min(MOST_CELLS + 1);
                        if filled > MOST_CELLS {
                            return Err("its repeated cells unpack to more than the limit of 64 MiB".into());
                        }
                        cells.extend((column..column + count).map(|column| (column, content.clone())));
                    }
                    column += count;
                }
                _ => {}
            },
            Event::End(tag) if tag.name().as_ref() == "table:table-row" => {
                if let Some(sheet) = sheets.last_mut().filter(|_| !cells.is_empty()) {
                    sheet.rows.extend((row..row + rows_repeated).map(|number| Row { number, cells: cells.clone() }));
                }
                cells.clear();
                row += rows_repeated;
            }
            Event::Eof => return Ok(sheets),
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    Some(quick_xml::escape::unescape(&tag.try_get_attribute(name).ok()??.value).ok()?.into_owned())
}

fn repeats(tag: &BytesStart<'_>, name: &str) -> usize {
    attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1).clamp(1, 1 << 20)
}

/// Reads up to the end of a cell.
fn ods_cell(tag: &BytesStart<'_>, reader: &mut quick_xml::Reader<&[u8]>) -> Fallible<Option<Content>> {
    let mut shown = String::new();
    loop {
        match reader.read_event()? {
            Event::Start(inner) if inner.name().as_ref() == "office:annotation" => {
                _ = reader.read_to_end(inner.name())?
            }
            Event::Start(inner) if inner.name().as_ref() != "text:span" => shown.push(' '),
            Event::Text(text) => shown += &text,
            Event::GeneralRef(name) => shown += &quick_xml::escape::unescape(&format!("&{};", &*name))?,
            Event::End(end) if end.name() == tag.name() => break,
            Event::Eof => return Err("it ends in the middle of a cell".into()),
            _ => {}
        }
    }
    let value = attribute(tag, "office:value").and_then(|value| value.parse::<f64>().ok());
    let formula = attribute(tag, "table:formula");
    let content = formula.as_deref().and_then(typed_bonuses).or_else(|| {
        match (attribute(tag, "office:value-type").as_deref(), value) {
            (Some("date" | "time"), _) => Some(DATE),
            (Some("boolean"), _) => Content::text(&attribute(tag, "office:boolean-value")?),
            (Some(kind), Some(value)) if kind != "string" => number(value, kind == "percentage"),
            (None, _) if formula.is_some() && shown.is_empty() => Some(UNWORKED),
            _ => Content::text(&shown),
        }
    });
    Ok(content.map(|content| if repeats(tag, "table:number-rows-spanned") > 1 { MERGED } else { content }))
}
