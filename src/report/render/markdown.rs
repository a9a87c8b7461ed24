//! The findings for a wiki or a forum. Charts are linked as the PNG files beside it.

use super::{plain, plain_lines};
use crate::report::{Block, Report, Shown};

/// A replay longer than this is left to `evenfield replay`.
const LONGEST_REPLAY: usize = 200;

fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    plain(text).chars().map(escape).collect()
}

fn fenced(code: &str) -> String {
    let longest = code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{}\n{fence}", plain_lines(code))
}

fn bullets(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("- {item}")).collect::<Vec<String>>().join("\n")
}

fn block(block: &Block) -> String {
    let row = |cells: &Vec<String>| {
        format!("| {} |", cells.iter().map(|cell| escaped(cell)).collect::<Vec<String>>().join(" | "))
    };
    match block {
        Block::Text(text) => escaped(text),
        Block::List(items) => bullets(items.iter().map(|item| escaped(item))),
        Block::Table(table) => {
            let rule = format!("|---|{}", "--:|".repeat(table.header.len() - 1));
            [row(&table.header), rule].into_iter().chain(table.rows.iter().map(row)).collect::<Vec<String>>().join("\n")
        }
        Block::Chart(name, chart) => format!("![{}]({name}.png)", escaped(&chart.title)),
        Block::Cards(cards) => bullets(cards.iter().map(|(name, card)| {
            let stats: Vec<String> = card.iter().map(|(label, value)| format!("{label}: {}", escaped(value))).collect();
            format!("**{}**. {}.", escaped(name), stats.join(". "))
        })),
        Block::Code(code) => fenced(code),
        Block::Replay(replay) => {
            let log = crate::report::replay_text(&replay.frames, replay.round, None);
            let shown: Vec<&str> = log.lines().take(LONGEST_REPLAY).collect();
            let rest = if log.lines().count() > shown.len() { "\n…" } else { "" };
            format!("**{}**\n\n{}", escaped(&replay.title), fenced(&(shown.join("\n") + rest)))
        }
    }
}

impl Report {
    pub fn markdown(&self) -> String {
        let mut parts = vec![format!("# {}", escaped(&self.title)), escaped(&self.verdict.join(" "))];
        for (heading, blocks) in self.sections_except(Shown::InTerminal) {
            parts.push(format!("## {}", escaped(heading)));
            parts.extend(blocks.into_iter().map(block));
        }
        parts.join("\n\n") + "\n"
    }
}
