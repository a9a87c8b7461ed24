//! A report as bytes. Nothing here decides what is said.

mod csv;
mod html;
mod markdown;
mod stepper;
mod text;

use rayon::prelude::*;

pub use self::csv::{battle_header, battle_row};
pub use self::html::STYLE;
use super::chart::WIDE;
use super::{Chart, Findings, Report};
use crate::input::{is_direction_mark, is_hidden};

pub type FileName = String;

/// The GM's text with nothing in it that could steer a terminal or break a file.
pub fn plain(text: &str) -> String {
    let shown = |letter: char| match letter {
        '\n' | '\t' | '\r' => ' ',
        _ if is_hidden(letter) => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().filter(|&letter| !is_direction_mark(letter)).map(shown).collect()
}

/// The same, keeping the line breaks.
pub fn plain_lines(text: &str) -> String {
    text.lines().map(plain).collect::<Vec<String>>().join("\n")
}

impl Report {
    /// Every name that [`Report::files`] may give for this kind of result.
    pub fn file_names<F: Findings>(markdown: bool) -> Vec<FileName> {
        let charts = F::CHARTS.iter().flat_map(|name| [format!("{name}.svg"), format!("{name}.png")]);
        let pages = ["report.html", "report.md"].into_iter().take(1 + usize::from(markdown)).map(String::from);
        F::SHEETS.iter().map(|name| format!("{name}.csv")).chain(charts).chain(pages).collect()
    }

    /// The CSV files, the charts and the pages.
    pub fn files(&self, markdown: bool) -> Vec<(FileName, Vec<u8>)> {
        let charts: Vec<_> = self.charts().collect();
        let draw = |&(name, chart): &(&str, &Chart)| {
            [(format!("{name}.svg"), chart.svg(WIDE).into_bytes()), (format!("{name}.png"), chart.png())]
        };
        let pictures = || charts.par_iter().flat_map_iter(draw).collect();
        let (mut files, page): (Vec<(FileName, Vec<u8>)>, String) = rayon::join(pictures, || self.html());
        files.extend(self.sheets.iter().map(|sheet| (format!("{}.csv", sheet.name), sheet.csv())));
        files.push(("report.html".into(), page.into_bytes()));
        files.extend(markdown.then(|| ("report.md".into(), self.markdown().into_bytes())));
        files
    }
}
