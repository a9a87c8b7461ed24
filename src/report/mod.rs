//! Findings, worded once, and their rendering as text, Markdown, HTML, CSV and charts.

mod chart;
mod columns;
mod findings;
mod narration;
mod render;
mod wording;

use chart::Chart;
use columns::{Columns, Datum, Sheet, Table};
pub use findings::{Origin, battle_title, cards, check, field, live, outcome_line, replay_text, run};
pub use narration::{Scene, narrate};
pub use render::{FileName, STYLE, battle_header, battle_row, plain, plain_lines};
pub use wording::shell_word;

use crate::rules::StatBlock;

/// What an analysis found, ready to be rendered in any form.
#[derive(Default)]
pub struct Report {
    title: String,
    /// The conclusion, a sentence at a time.
    pub verdict: Vec<String>,
    sections: Vec<Section>,
    pub warnings: Vec<String>,
    sheets: Vec<Sheet>,
}

/// An analysis's result, as findings.
pub trait Findings: serde::Serialize {
    /// The folder, below the scenario's, that its files usually go in.
    const NAME: &'static str;
    /// The names of its CSV files and of its charts.
    const SHEETS: &'static [&'static str] = &[Self::NAME];
    const CHARTS: &'static [&'static str] = &[Self::NAME];

    fn report(&self, origin: &Origin) -> Report;
}

struct Section {
    heading: String,
    blocks: Vec<(Shown, Block)>,
}

/// Where a block appears. The terminal's summary must fit one screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shown {
    Everywhere,
    OnPages,
    InTerminal,
}

enum Block {
    Text(String),
    List(Vec<String>),
    Table(Table),
    /// With the name of its files.
    Chart(&'static str, Chart),
    Cards(Vec<(String, StatBlock)>),
    /// Text whose spacing matters.
    Code(String),
    Replay(Replay),
}

/// One battle to step through.
struct Replay {
    title: String,
    round: &'static str,
    map: chart::MapChart,
    frames: Vec<Scene>,
}

impl Section {
    fn new(heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), blocks: Vec::new() }
    }

    fn with(mut self, shown: Shown, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.blocks.extend(blocks.into_iter().map(|block| (shown, block)));
        self
    }

    fn everywhere(self, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.with(Shown::Everywhere, blocks)
    }

    fn on_pages(self, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.with(Shown::OnPages, blocks)
    }

    fn in_terminal(self, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.with(Shown::InTerminal, blocks)
    }

    /// The same findings with at most so many rows in a terminal, and so many on a page.
    fn cut_to_fit<B: IntoIterator<Item = Block>>(
        self,
        [terminal, page]: [usize; 2],
        blocks: impl Fn(usize) -> B,
    ) -> Self {
        self.in_terminal(blocks(terminal)).on_pages(blocks(page))
    }

    /// `name` is that of its files.
    fn chart(self, name: &'static str, chart: impl Into<Option<Chart>>) -> Self {
        self.on_pages(chart.into().map(|chart| Block::Chart(name, chart)))
    }

    /// Its blocks, less those meant only for the other kind of reader.
    fn blocks_except(&self, hidden: Shown) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |(shown, _)| *shown != hidden).map(|(_, block)| block)
    }
}

impl Block {
    /// Nothing if there are no items.
    fn list(items: impl IntoIterator<Item = impl Into<String>>) -> Option<Self> {
        let items: Vec<String> = items.into_iter().map(Into::into).collect();
        (!items.is_empty()).then_some(Self::List(items))
    }
}

impl Report {
    fn new(title: String, verdict: Vec<String>, sections: Vec<Section>, sheets: Vec<Sheet>) -> Self {
        Self { title, verdict, sections, warnings: Vec::new(), sheets }
    }

    /// The heading and the blocks of each section that has any for this kind of reader.
    fn sections_except(&self, hidden: Shown) -> impl Iterator<Item = (&str, Vec<&Block>)> {
        let all = self.sections.iter().map(move |section| (&*section.heading, section.blocks_except(hidden).collect()));
        all.filter(|(_, blocks): &(_, Vec<_>)| !blocks.is_empty())
    }

    fn charts(&self) -> impl Iterator<Item = (&'static str, &Chart)> {
        let blocks = self.sections.iter().flat_map(|section| &section.blocks);
        blocks.filter_map(|(_, block)| if let Block::Chart(name, chart) = block { Some((*name, chart)) } else { None })
    }
}
