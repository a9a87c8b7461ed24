//! One battle as a log, with the map in letters.

use crate::analysis::{Example, Exhibit, Run};
use crate::battle::{Frame, Plan, Token};
use crate::field::{Cell, Facing, Tiling};
use crate::input::column_letters;
use crate::report::chart::MapChart;
use crate::report::wording::capital;
use crate::report::{Replay, plain};

/// A map with more columns or rows than this is not printed in letters.
const LARGEST_PRINTED: i32 = 120;
const MOST_IN_KEY: usize = 60;

pub fn to_step_through(run: &Run, exhibit: Exhibit) -> Replay {
    let title = match exhibit.kind {
        Example::Typical => "A typical battle",
        Example::Upset => "An upset",
        Example::Bloodiest => "The bloodiest battle",
    };
    Replay {
        title: format!("{title} (number {})", exhibit.number),
        round: run.system.round,
        map: MapChart::new(run.game.plan()),
        frames: exhibit.frames,
    }
}

/// The log, and after each round the map if a `plan` is given.
pub fn replay_text(frames: &[Frame], round: &str, plan: Option<&Plan>) -> String {
    let part = |(number, frame): (usize, &Frame)| {
        let heading = if number == 0 { "Deployment".into() } else { format!("{} {number}", capital(round)) };
        let places = frame
            .tokens
            .iter()
            .filter(|_| number == 0 && plan.is_none())
            .map(|token| format!("{} stands at {}.", token.name, cell_of(token)));
        let lines: String =
            frame.lines.iter().cloned().chain(places).map(|line| format!("  {}\n", plain(&line))).collect();
        format!(
            "{heading}\n{lines}{}",
            plan.map_or(String::new(), |plan| format!(
                "\n{}\n",
                textwrap::indent(&map_text(plan, &frame.tokens), "  ")
            ))
        )
    };
    frames.iter().enumerate().map(part).collect::<Vec<String>>().join("\n")
}

fn cell_of(token: &Token) -> Cell {
    Cell { column: token.column, row: token.row }
}

/// The map with `A1`, `A2` … for the attacker's units and `D1` … for the defender's, routed ones in small letters.
pub fn map_text(plan: &Plan, tokens: &[Token]) -> String {
    let (map, attackers) = (&plan.map, plan.units.partition_point(|unit| unit.side == 0));
    if map.columns.max(map.rows) > LARGEST_PRINTED {
        return format!("(At {} × {}, the map is too large to print; the report draws it.)", map.columns, map.rows);
    }
    let is_numbered = plan.units.len() - attackers < 100 && attackers < 100;
    let tag = |token: &Token| {
        let letter = [["A", "a"], ["D", "d"]][token.side][usize::from(token.routed)];
        if is_numbered { format!("{letter}{}", token.unit + 1 - token.side * attackers) } else { letter.into() }
    };
    let width = tokens
        .iter()
        .map(|token| tag(token).len())
        .max()
        .unwrap_or(1)
        .max(column_letters(map.columns as usize - 1).len())
        + 1;
    let width = if map.tiling == Tiling::Hex { width.next_multiple_of(2) } else { width };
    let mut cells: Vec<Vec<String>> = (0..map.rows)
        .map(|row| {
            (0..map.columns)
                .map(|column| map.terrain_at(map.tiling.pos(Cell { column, row })).letter.to_string())
                .collect()
        })
        .collect();
    tokens.iter().for_each(|token| cells[token.row as usize][token.column as usize] = tag(token));
    let line = |label: String, indent: usize, cells: Vec<String>| {
        format!(
            "{label:>3} {:indent$}{}",
            "",
            cells.iter().map(|cell| format!("{:<width$}", plain(cell))).collect::<String>()
        )
        .trim_end()
        .to_owned()
    };
    let mut lines = vec![line(String::new(), 0, (0..map.columns as usize).map(column_letters).collect())];
    lines.extend(cells.into_iter().enumerate().map(|(row, cells)| {
        line((row + 1).to_string(), if map.tiling == Tiling::Hex { row % 2 * width / 2 } else { 0 }, cells)
    }));
    let entry = |token: &Token| {
        let facing = if map.tiling == Tiling::Hex {
            format!(", facing {}", Facing::ALL[token.facing as usize].to_string().to_uppercase())
        } else {
            String::new()
        };
        format!(
            "{} {} ({}{facing}{})",
            tag(token),
            plain(&token.name),
            token.strength,
            if token.routed { ", routed" } else { "" }
        )
        .replace(' ', "\u{a0}")
    };
    let key = if is_numbered && tokens.len() <= MOST_IN_KEY {
        tokens.iter().map(entry).collect::<Vec<String>>().join(", ")
    } else {
        "A is the attacker and D the defender; small letters have routed.".into()
    };
    lines.push(
        textwrap::fill(&key, textwrap::Options::new(92).word_separator(textwrap::WordSeparator::AsciiSpace))
            .replace('\u{a0}', " "),
    );
    lines.join("\n")
}
