//! calamine drops the mark that makes an ods cell a percentage, so these sheets are read from their XML.

use std::io::{self, Cursor};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{DATE, Fallible, MERGED, UNWORKED, number, typed_bonuses};
use crate::import::sheet::{Content, Row, Sheet};

/// The most cells that an ods file's repeats may fill.
const MOST_CELLS: usize = 4_000_000;

pub fn sheets(file: &str, bytes: &[u8]) -> Fallible<Vec<Sheet>> {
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
                    if let Some(content) = cell(&tag, &mut reader)? {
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
fn cell(tag: &BytesStart<'_>, reader: &mut quick_xml::Reader<&[u8]>) -> Fallible<Option<Content>> {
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
