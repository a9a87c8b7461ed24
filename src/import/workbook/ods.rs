//! calamine drops the mark that makes an ods cell a percentage, so these sheets are read from their XML.

use std::collections::HashSet;
use std::io::{self, Cursor};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{DATE, Fallible, MERGED, UNWORKED, meant, number, quotient};
use crate::import::allowance::Allowance;
use crate::import::sheet::{Content, ERROR, Row, Sheet};

/// The sheets that are not hidden.
pub fn sheets(file: &str, bytes: &[u8]) -> Fallible<Vec<Sheet>> {
    let xml = io::read_to_string(ZipArchive::new(Cursor::new(bytes))?.by_name("content.xml")?)?;
    let mut reader = quick_xml::Reader::from_str(&xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut sheets, mut cells, mut allowance) = (Vec::<Sheet>::new(), Vec::new(), Allowance::new(file));
    let (mut style, mut hidden_styles) = (None, HashSet::new());
    let (mut row, mut rows_repeated, mut column) = (0usize, 1, 0usize);
    loop {
        match reader.read_event()? {
            Event::Start(tag) => match tag.name().as_ref() {
                // It is a sheet's style that hides it.
                "style:style" => style = attribute(&tag, "style:name"),
                "style:table-properties" if attribute(&tag, "table:display").as_deref() == Some("false") => {
                    hidden_styles.extend(style.take());
                }
                "table:table"
                    if attribute(&tag, "table:style-name").is_some_and(|own| hidden_styles.contains(&own)) =>
                {
                    reader.read_to_end(tag.name())?;
                }
                "table:table" => {
                    let name = attribute(&tag, "table:name").unwrap_or_default();
                    sheets.push(Sheet { name: format!("{file}, sheet {name}").into(), rows: Vec::new() });
                    row = 0;
                }
                "table:table-row" => (rows_repeated, column) = (repeats(&tag, "table:number-rows-repeated"), 0),
                "table:table-cell" | "table:covered-table-cell" => {
                    let count = repeats(&tag, "table:number-columns-repeated");
                    if let Some(content) = cell(&tag, &mut reader)? {
                        allowance.spend(&content, count.saturating_mul(rows_repeated))?;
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
    let stored = match (attribute(tag, "office:value-type").as_deref(), value) {
        // LibreOffice calls an error a string, and marks it apart.
        _ if attribute(tag, "calcext:value-type").as_deref() == Some("error") => Some(ERROR),
        (Some("error"), _) => Some(ERROR),
        (Some("date" | "time"), _) => Some(DATE),
        (Some("boolean"), _) => attribute(tag, "office:boolean-value").and_then(|flag| Content::text(&flag)),
        (Some(kind), Some(value)) if kind != "string" => number(value, kind == "percentage"),
        (None, _) if formula.is_some() && shown.is_empty() => Some(UNWORKED),
        _ => Content::text(&shown),
    };
    let content = meant(stored, formula.as_deref().and_then(quotient).as_deref());
    Ok(content.map(|content| if repeats(tag, "table:number-rows-spanned") > 1 { MERGED } else { content }))
}
