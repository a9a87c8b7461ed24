//! The visible sheets of an xlsx workbook.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::{DATE, Fallible, MERGED, UNWORKED, meant, number, quotient};
use crate::import::allowance::Allowance;
use crate::import::sheet::{Content, ERROR, Row, Sheet};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn sheets(file: &str, bytes: &[u8]) -> Fallible<Vec<Sheet>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let is_shown =
        |sheet: &&calamine::Sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet;
    let names: Vec<String> =
        workbook.sheets_metadata().iter().filter(is_shown).map(|sheet| sheet.name.clone()).collect();
    let mut allowance = Allowance::new(file);
    names
        .iter()
        .map(|name| {
            Ok(Sheet { name: format!("{file}, sheet {name}").into(), rows: rows(&mut workbook, name, &mut allowance)? })
        })
        .collect()
}

/// Each cell that holds a formula, with its text if it is a [`quotient`].
fn formulas(workbook: &mut Workbook<'_>, sheet: &str) -> Fallible<HashMap<(u32, u32), Option<String>>> {
    let (mut reader, mut formulas) = (workbook.worksheet_cells_reader(sheet)?, HashMap::new());
    while let Some(cell) = reader.next_formula()? {
        if !cell.get_value().is_empty() {
            formulas.insert(cell.get_position(), quotient(cell.get_value()));
        }
    }
    Ok(formulas)
}

/// The share that 1 stands for under a number format, if it shows a percent sign. A sign in quotes, or after a
/// backslash, is only a label and does not scale the number.
fn percent_scale(format: &str) -> Option<f64> {
    let scales = format.split('"').step_by(2).any(|part| part.replace("\\%", "").contains('%'));
    format.contains('%').then_some(if scales { 1.0 } else { 0.01 })
}

fn rows(workbook: &mut Workbook<'_>, name: &str, allowance: &mut Allowance<'_>) -> Fallible<Vec<Row>> {
    let merges = workbook.merge_cells_by_sheet_name(name)?.into_iter().filter(|merge| merge.end.0 > merge.start.0);
    let merged: HashSet<(u32, u32)> = merges.map(|merge| merge.start).collect();
    let formulas = formulas(workbook, name)?;
    let (mut reader, mut rows) = (workbook.worksheet_cells_reader(name)?, Vec::<Row>::new());
    let percents: Vec<Option<f64>> =
        reader.styles().iter().map(|style| percent_scale(&style.number_format.as_ref()?.format_code)).collect();
    while let Some((cell, style)) = reader.next_cell_with_style_id()? {
        let formatted = |value: f64| {
            percents.get(style).copied().flatten().map_or(number(value, false), |scale| number(value * scale, true))
        };
        let formula = formulas.get(&cell.get_position());
        let stored = match cell.get_value() {
            DataRef::Int(value) => formatted(*value as f64),
            DataRef::Float(value) => formatted(*value),
            DataRef::String(text) => Content::text(text),
            DataRef::SharedString(text) => Content::text(text),
            DataRef::Bool(flag) => Content::text(&flag.to_string()),
            DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => Some(DATE),
            DataRef::Error(_) => Some(ERROR),
            DataRef::Empty => formula.map(|_| UNWORKED),
        };
        let content = meant(stored, formula.and_then(Option::as_deref));
        let content = content.map(|content| if merged.contains(&cell.get_position()) { MERGED } else { content });
        content.iter().try_for_each(|content| allowance.spend(content, 1))?;
        let (number, column) = (cell.get_position().0 as usize, cell.get_position().1 as usize);
        match (content, rows.last_mut()) {
            (None, _) => {}
            (Some(content), Some(row)) if row.number == number => row.cells.push((column, content)),
            (Some(content), _) => rows.push(Row { number, cells: vec![(column, content)] }),
        }
    }
    Ok(rows)
}
