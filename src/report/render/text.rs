//! The summary for a terminal.

use comfy_table::{CellAlignment, presets};

use super::{plain, plain_lines};
use crate::report::{Block, Report, Shown, Table};

/// A longer name is cut, so that one name cannot push a table off the screen.
const WIDEST_CELL: usize = 34;

fn paragraph(text: &str, width: usize, (first, rest): (&str, &str)) -> String {
    let options = textwrap::Options::new(width)
        .initial_indent(first)
        .subsequent_indent(rest)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&plain(text), options.word_separator(textwrap::WordSeparator::AsciiSpace))
}

fn table(Table { header, rows }: &Table) -> String {
    let cell = |text: &String| {
        if text.chars().count() > WIDEST_CELL + 4 { format!("{:.WIDEST_CELL$}…", plain(text)) } else { plain(text) }
    };
    let mut table = comfy_table::Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(header.iter().map(cell))
        .add_rows(rows.iter().map(|row| row.iter().map(cell)));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0)).set_cell_alignment(if index == 0 {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt()
}

fn block(block: &Block, width: usize) -> Option<String> {
    let lines = |lines: Vec<String>| lines.join("\n");
    Some(match block {
        Block::Text(text) => paragraph(text, width, ("", "")),
        Block::List(items) => lines(items.iter().map(|item| paragraph(item, width, ("  - ", "    "))).collect()),
        Block::Table(rows) => table(rows),
        Block::Code(code) => textwrap::indent(&plain_lines(code), "  "),
        Block::Cards(cards) => lines(
            (cards.iter())
                .map(|(name, card)| {
                    let stats = card
                        .iter()
                        .map(|(label, value)| paragraph(value, width, (&format!("    {label:<14} "), &" ".repeat(19))));
                    format!("  {}\n{}", plain(name), lines(stats.collect()))
                })
                .collect(),
        ),
        Block::Chart(..) | Block::Replay(_) => return None,
    })
}

impl Report {
    /// The verdict and then the main findings, with headings if `headings`.
    pub fn text(&self, width: usize, headings: bool) -> String {
        let mut parts = vec![paragraph(&self.verdict.join(" "), width, ("", ""))];
        for section in &self.sections {
            let blocks: Vec<String> = section
                .blocks_except(Shown::OnPages)
                .filter_map(|one| block(one, width))
                .filter(|text| !text.is_empty())
                .collect();
            let heading = if headings { format!("{}\n", plain(&section.heading)) } else { String::new() };
            parts.extend((!blocks.is_empty()).then(|| heading + &blocks.join("\n")));
        }
        parts.join("\n\n") + "\n"
    }
}
