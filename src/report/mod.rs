//! Findings, worded once, and their rendering as text, Markdown, HTML, CSV and charts.

mod chart;
mod findings;
mod render;
mod wording;

pub use chart::Chart;
pub use findings::{Origin, cards, check, field, live, replay_text, run, shell_word};
pub use render::{FileName, battle_header, battle_row, plain, plain_lines};

use crate::battle::Frame;
use crate::rules::Card;

/// What an analysis found, ready to be rendered in any form.
#[derive(Default)]
pub struct Report {
    pub title: String,
    /// The conclusion, a sentence at a time.
    pub verdict: Vec<String>,
    pub sections: Vec<Section>,
    pub warnings: Vec<String>,
    pub sheets: Vec<Sheet>,
}

/// An analysis's result, as findings.
pub trait Findings: serde::Serialize {
    /// The names of its CSV files and of its charts.
    const SHEETS: &'static [&'static str];
    const CHARTS: &'static [&'static str];

    fn report(&self, origin: &Origin) -> Report;
}

pub struct Section {
    pub heading: String,
    pub blocks: Vec<(Shown, Block)>,
}

/// Where a block appears. The terminal's summary must fit one screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    Everywhere,
    OnPages,
    InTerminal,
}

pub enum Block {
    Text(String),
    List(Vec<String>),
    Table(Table),
    /// With the name of its files.
    Chart(&'static str, Chart),
    Cards(Vec<(String, Card)>),
    /// Text whose spacing matters.
    Code(String),
    Replay(Replay),
}

/// The first column is text, and the rest are figures.
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// One battle to step through.
pub struct Replay {
    pub title: String,
    pub round: &'static str,
    pub map: chart::MapChart,
    pub frames: Vec<Frame>,
}

/// A CSV file.
pub struct Sheet {
    pub name: &'static str,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Datum>>,
}

#[derive(Clone, Debug)]
pub enum Datum {
    /// Anything that the GM may have typed.
    Text(String),
    Number(f64),
    Blank,
}

impl Section {
    pub fn new(heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), blocks: Vec::new() }
    }

    #[must_use]
    pub fn with(mut self, shown: Shown, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.blocks.extend(blocks.into_iter().map(|block| (shown, block)));
        self
    }

    #[must_use]
    pub fn everywhere(self, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.with(Shown::Everywhere, blocks)
    }

    #[must_use]
    pub fn on_pages(self, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.with(Shown::OnPages, blocks)
    }

    #[must_use]
    pub fn in_terminal(self, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.with(Shown::InTerminal, blocks)
    }

    /// Its blocks, less those meant only for the other kind of reader.
    fn blocks_except(&self, hidden: Shown) -> impl Iterator<Item = &Block> + Clone {
        self.blocks.iter().filter(move |(shown, _)| *shown != hidden).map(|(_, block)| block)
    }
}

impl Block {
    pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self::Table(Table {
            header: header.iter().map(|&title| title.into()).collect(),
            rows: rows.into_iter().collect(),
        })
    }
}

impl Report {
    pub fn charts(&self) -> impl Iterator<Item = (&'static str, &Chart)> {
        let blocks = self.sections.iter().flat_map(|section| &section.blocks);
        blocks.filter_map(|(_, block)| if let Block::Chart(name, chart) = block { Some((*name, chart)) } else { None })
    }
}
