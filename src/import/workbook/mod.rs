//! xlsx and ods workbooks, cell by cell, keeping percentages as percentages.

mod ods;
mod xlsx;

use std::error::Error;
use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::sheet::{Content, Sheet};
use crate::input::{LARGEST_FILE, Place, Problem};

type Fallible<T> = Result<T, Box<dyn Error>>;

/// A longer chain of divisions is no attack routine.
const MOST_BONUSES: usize = 20;

const DATE: Content = Content::Spoilt {
    what: "a date or a time, which the spreadsheet made of what was typed",
    remedy: "format the cell as text, and type its value again",
};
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
    xlsx::sheets(name, bytes).map_err(|error| unreadable(name, error))
}

pub fn read_ods(name: &str, bytes: &[u8]) -> Result<Vec<Sheet>, Problem> {
    check_size(name, bytes)?;
    ods::sheets(name, bytes).map_err(|error| unreadable(name, error))
}

/// A library's error as a mistake in the file. One of our own is passed on as it is.
fn unreadable(name: &str, error: Box<dyn Error>) -> Problem {
    if let Some(problem) = error.downcast_ref::<Problem>() {
        return problem.clone();
    }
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
    if unpack().map_err(|error| unreadable(name, error))? > LARGEST_FILE {
        return Err(Problem::at(&Place::Named(name.into()), "this workbook unpacks to more than the limit of 64 MiB")
            .help("keep only the sheet of units"));
    }
    Ok(())
}

/// A number as it was typed, without the noise of binary fractions.
fn number(value: f64, is_percent: bool) -> Option<Content> {
    let scaled = (value * if is_percent { 1e11 } else { 1e9 }).round() / 1e9;
    Some(Content::Number { digits: format!("{scaled}{}", if is_percent { "%" } else { "" }), is_quotient: false })
}

/// A formula's text, if it is only whole numbers with slashes between them.
fn quotient(formula: &str) -> Option<String> {
    let typed = formula.trim_start_matches("of:").trim_start_matches('=').replace(' ', "");
    let parts: Vec<&str> = typed.split('/').collect();
    ((2..=MOST_BONUSES).contains(&parts.len()) && parts.iter().all(|part| part.parse::<i32>().is_ok())).then_some(typed)
}

/// What a cell holds, given its stored value and any [`quotient`] behind it. A spreadsheet takes iterative bonuses
/// such as `+4/-1` for a division, and may drop their plus signs.
fn meant(stored: Option<Content>, quotient: Option<&str>) -> Option<Content> {
    match (stored, quotient) {
        (_, Some(typed)) if typed.split('/').skip(1).all(|part| part.starts_with(['+', '-'])) => Content::text(typed),
        (Some(Content::Number { digits, .. }), Some(_)) => Some(Content::Number { digits, is_quotient: true }),
        (stored, _) => stored,
    }
}
