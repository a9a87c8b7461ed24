//! One self-contained page. maud escapes everything that is not marked as ready.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::json;

use super::{plain, plain_lines};
use crate::battle::Frame;
use crate::report::chart::{NARROW, WIDE};
use crate::report::{Block, Replay, Report, Section, Shown};

pub const STYLE: &str = include_str!("../../../web/report.css");
const SCRIPT: &str = include_str!("../../../web/replay.js");
/// About the most bytes that one replay's log, and its positions, may take. They keep a report under 2 MB.
const LOG_BYTES: usize = 160_000;
const TOKEN_BYTES: usize = 200_000;
const MOST_FRAMES: usize = 300;

fn block(block: &Block) -> Markup {
    html! {
        @match block {
            Block::Text(text) => p { (plain(text)) },
            Block::List(items) => ul { @for item in items { li { (plain(item)) } } },
            Block::Table(table) => div.scroll tabindex="0" { table {
                thead { tr { @for title in &table.header { th scope="col" { (plain(title)) } } } }
                tbody { @for row in &table.rows { tr { th scope="row" { (plain(&row[0])) } @for cell in &row[1..] { td { (plain(cell)) } } } } }
            } },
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
            Block::Replay(battle) => (replay(battle)),
        }
    }
}

/// The frames as the script wants them, thinned to fit: fewer lines of each round, then fewer rounds.
fn frames_json(replay: &Replay) -> serde_json::Value {
    let (frames, last) = (&replay.frames, replay.frames.len() - 1);
    let tokens: usize = frames.iter().map(|frame| frame.tokens.len()).sum();
    let every = (22 * tokens).div_ceil(TOKEN_BYTES).max(frames.len().div_ceil(MOST_FRAMES));
    let kept: Vec<(usize, &Frame)> =
        frames.iter().enumerate().filter(|(round, _)| round % every == 0 || *round == last).collect();
    let (mut names, share) = (std::collections::BTreeMap::new(), LOG_BYTES / kept.len());
    let frame = |&(round, frame): &(usize, &Frame)| {
        let fitting = frame
            .lines
            .iter()
            .scan(0, |bytes, line| Some(std::mem::replace(bytes, *bytes + line.len())))
            .take_while(|&bytes| bytes < share)
            .count();
        let mut lines: Vec<String> = frame.lines[..fitting].iter().map(|line| plain(line)).collect();
        if let [_, .., closing] | [closing] = &frame.lines[fitting..] {
            lines.extend([
                format!("… {} more lines; `evenfield replay` prints them all.", frame.lines.len() - fitting - 1),
                plain(closing),
            ]);
        }
        let token = |token: &crate::battle::Token| {
            let next = names.len();
            let name = *names
                .entry(if frames[0].tokens.len() > 1_000 { String::new() } else { plain(&token.name) })
                .or_insert(next);
            json!([name, token.side, token.column, token.row, token.facing, token.strength, u8::from(token.routed)])
        };
        json!({ "round": round, "lines": lines, "tokens": frame.tokens.iter().step_by(frame.tokens.len().div_ceil(4_000).max(1)).map(token).collect::<Vec<_>>() })
    };
    let frames: Vec<serde_json::Value> = kept.iter().map(frame).collect();
    let mut names: Vec<(String, usize)> = names.into_iter().collect();
    names.sort_by_key(|(_, index)| *index);
    json!({ "names": names.into_iter().map(|(name, _)| name).collect::<Vec<_>>(), "frames": frames })
}

fn replay(replay: &Replay) -> Markup {
    let ((backdrop, grid), mut data) = (replay.map.backdrop(560.0), frames_json(replay));
    (data["grid"], data["round"]) = (json!(grid), crate::report::wording::capital(replay.round).into());
    html! {
        div.replay {
            h3 { (plain(&replay.title)) }
            div.controls {
                button.back type="button" { "◀ Back" }
                input type="range" min="0" value="0" aria-label="Step through the battle";
                button.next type="button" { "Next ▶" }
                output {}
            }
            div.stage { div.field { (PreEscaped(backdrop)) } pre.log tabindex="0" aria-live="polite" {} }
            // JSON has no `<` outside its strings, where this keeps `</script>` from ending the element.
            script type="application/json" { (PreEscaped(data.to_string().replace('<', "\\u003c"))) }
        }
    }
}

fn section(section: &Section) -> Markup {
    let blocks = section.blocks_except(Shown::InTerminal);
    html! { @if blocks.clone().next().is_some() { section { h2 { (plain(&section.heading)) } @for one in blocks { (block(one)) } } } }
}

impl Report {
    /// The verdict and the sections, to go inside a page.
    pub fn html_fragment(&self) -> String {
        let fragment = html! {
            @if let [lead, rest @ ..] = &self.verdict[..] { p.verdict { strong { (plain(lead)) } " " (plain(&rest.join(" "))) } }
            @for one in &self.sections { (section(one)) }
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
