//! One self-contained page. maud escapes everything that is not marked as ready.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::stepper::stepper;
use super::{plain, plain_lines};
use crate::report::chart::{NARROW, WIDE};
use crate::report::{Block, Report, Shown, Table};

pub const STYLE: &str = include_str!("../../../web/report.css");
const SCRIPT: &str = include_str!("../../../web/replay.js");
/// A table with more columns than this is too wide for a phone, where each of its rows becomes a small card.
const MOST_COLUMNS_ON_A_PHONE: usize = 4;
/// In such a table, a cell of more characters than this may wrap.
const LONGEST_UNBROKEN: usize = 12;

fn block(block: &Block) -> Markup {
    html! {
        @match block {
            Block::Text(text) => p { (plain(text)) },
            Block::List(items) => ul { @for item in items { li { (plain(item)) } } },
            Block::Table(rows) => (table(rows)),
            // plotters escapes the text in its SVG.
            Block::Chart(_, chart) => figure role="img" aria-label=(plain(&chart.title)) {
                div.wide { (PreEscaped(chart.svg(WIDE))) }
                div.narrow { (PreEscaped(chart.svg(NARROW))) }
            },
            Block::Cards(cards) => div.cards { @for (name, card) in cards { div.card {
                h3 { (plain(name)) }
                dl { @for (label, value) in card { dt { (label) } dd { (plain(value)) } } }
            } } },
            Block::Code(code) => pre tabindex="0" { (plain_lines(code)) },
            Block::Replay(battle) => (stepper(battle)),
        }
    }
}

fn table(Table { header, rows }: &Table) -> Markup {
    html! {
        div.scroll tabindex="0" { table.stacks[header.len() > MOST_COLUMNS_ON_A_PHONE] {
            thead { tr { @for title in header { th scope="col" { (plain(title)) } } } }
            tbody { @for row in rows { tr {
                th scope="row" { (plain(&row[0])) }
                @for (title, cell) in header.iter().zip(row).skip(1) { td.long[cell.chars().count() > LONGEST_UNBROKEN] data-title=(plain(title)) { (plain(cell)) } }
            } } }
        } }
    }
}

impl Report {
    /// The verdict and the sections, to go inside a page.
    pub fn html_fragment(&self) -> String {
        let fragment = html! {
            @if let [lead, rest @ ..] = &self.verdict[..] {
                p.verdict { strong { (plain(lead)) } " " (plain(&rest.join(" "))) }
            }
            @for (heading, blocks) in self.sections_except(Shown::InTerminal) {
                section { h2 { (plain(heading)) } @for one in blocks { (block(one)) } }
            }
        };
        fragment.into_string()
    }

    pub fn html(&self) -> String {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    link rel="icon" href="data:,";
                    title { (plain(&self.title)) }
                    style { (PreEscaped(STYLE)) }
                }
                body { main.report {
                    header { p.brand { "Evenfield balance report" } h1 { (plain(&self.title)) } }
                    (PreEscaped(self.html_fragment()))
                } script { (PreEscaped(SCRIPT)) } }
            }
        }
        .into_string()
    }
}
