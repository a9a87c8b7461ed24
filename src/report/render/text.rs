//! The summary for a terminal.

use comfy_table::{CellAlignment, presets};

use super::{plain, plain_lines};
use crate::report::{Block, Report, Shown, Table};
use crate::rules::StatBlock;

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
        let alignment = if index == 0 { CellAlignment::Left } else { CellAlignment::Right };
        column.set_padding((2, 0)).set_cell_alignment(alignment);
    }
    table.trim_fmt()
}

fn card(name: &str, card: &StatBlock, width: usize) -> String {
    let hanging = " ".repeat(19);
    let stats = card.iter().map(|(label, value)| paragraph(value, width, (&format!("    {label:<14} "), &hanging)));
    format!("  {}\n{}", plain(name), lines(stats))
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<String>>().join("\n")
}

fn block(block: &Block, width: usize) -> Option<String> {
    Some(match block {
        Block::Text(text) => paragraph(text, width, ("", "")),
        Block::List(items) => lines(items.iter().map(|item| paragraph(item, width, ("  - ", "    ")))),
        Block::Table(rows) => table(rows),
        Block::Code(code) => textwrap::indent(&plain_lines(code), "  "),
        Block::Cards(cards) => lines(cards.iter().map(|(name, stats)| card(name, stats, width))),
        Block::Chart(..) | Block::Replay(_) => return None,
    })
}

impl Report {
    /// The verdict and then the main findings, with headings if `headings`.
    pub fn text(&self, width: usize, headings: bool) -> String {
        let mut parts = vec![paragraph(&self.verdict.join(" "), width, ("", ""))];
        for (heading, blocks) in self.sections_except(Shown::OnPages) {
            let blocks = blocks.into_iter().filter_map(|one| block(one, width));
            parts.push(lines(headings.then(|| plain(heading)).into_iter().chain(blocks)));
        }
        parts.join("\n\n") + "\n"
    }
}
