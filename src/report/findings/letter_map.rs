//! The map in letters, for a terminal.

use crate::battle::{Matchup, Token};
use crate::field::{Cell, Facing, Tiling};
use crate::input::column_letters;
use crate::report::plain;

/// A map with more columns or rows than this is not printed.
const LARGEST_PRINTED: i32 = 120;
/// Units are numbered while two digits are enough.
const MOST_NUMBERED: usize = 99;
const MOST_IN_KEY: usize = 60;
const KEY_WIDTH: usize = 92;
const NO_BREAK_SPACE: &str = "\u{a0}";

pub fn cell_of(token: &Token) -> Cell {
    Cell { column: token.column, row: token.row }
}

/// `A1`, `A2` … are the attacker's units and `D1` … the defender's, routed ones in small letters.
pub fn letter_map(matchup: &Matchup, tokens: &[Token]) -> String {
    let (map, attackers) = (&matchup.map, matchup.units.partition_point(|unit| unit.side == 0));
    if map.columns.max(map.rows) > LARGEST_PRINTED {
        return format!("(At {} × {}, the map is too large to print; the report draws it.)", map.columns, map.rows);
    }
    let is_numbered = attackers.max(matchup.units.len() - attackers) <= MOST_NUMBERED;
    let tag = |token: &Token| {
        let letter = [["A", "a"], ["D", "d"]][token.side][usize::from(token.routed)];
        if is_numbered { format!("{letter}{}", token.unit + 1 - token.side * attackers) } else { letter.into() }
    };
    let tagged: Vec<(String, &Token)> = tokens.iter().map(|token| (tag(token), token)).collect();
    let key = if is_numbered && tokens.len() <= MOST_IN_KEY {
        key(&tagged, map.tiling)
    } else {
        "A is the attacker and D the defender; small letters have routed.".into()
    };
    format!("{}\n{key}", grid(matchup, &tagged))
}

fn grid(matchup: &Matchup, tagged: &[(String, &Token)]) -> String {
    let (map, is_hex) = (&matchup.map, matchup.map.tiling == Tiling::Hex);
    let letter = |column, row| plain(&map.terrain_at(map.tiling.pos(Cell { column, row })).letter.to_string());
    let mut rows: Vec<Vec<String>> =
        (0..map.rows).map(|row| (0..map.columns).map(|column| letter(column, row)).collect()).collect();
    for (tag, token) in tagged {
        rows[token.row as usize][token.column as usize].clone_from(tag);
    }
    let headings: Vec<String> = (0..map.columns as usize).map(column_letters).collect();
    let widest = tagged.iter().map(|(tag, _)| tag).chain(&headings).map(String::len).max().unwrap_or(1);
    // Every other row of hexes is set in by half a cell.
    let width = (widest + 1).next_multiple_of(if is_hex { 2 } else { 1 });
    let line = |label: &str, indent: usize, cells: &[String]| {
        let cells: String = cells.iter().map(|cell| format!("{cell:<width$}")).collect();
        format!("{label:>3} {:indent$}{cells}", "").trim_end().to_owned()
    };
    let mut lines = vec![line("", 0, &headings)];
    for (row, cells) in rows.iter().enumerate() {
        lines.push(line(&(row + 1).to_string(), if is_hex { row % 2 * width / 2 } else { 0 }, cells));
    }
    lines.join("\n")
}

/// Who each tag is. A line breaks only between two of them.
fn key(tagged: &[(String, &Token)], tiling: Tiling) -> String {
    let entry = |(tag, token): &(String, &Token)| {
        let mut facts = vec![token.strength.to_string()];
        if tiling == Tiling::Hex {
            facts.push(format!("facing {}", Facing::ALL[token.facing as usize].to_string().to_uppercase()));
        }
        if token.routed {
            facts.push("routed".into());
        }
        format!("{tag} {} ({})", plain(&token.name), facts.join(", ")).replace(' ', NO_BREAK_SPACE)
    };
    let options = textwrap::Options::new(KEY_WIDTH).word_separator(textwrap::WordSeparator::AsciiSpace);
    textwrap::fill(&tagged.iter().map(entry).collect::<Vec<_>>().join(", "), options).replace(NO_BREAK_SPACE, " ")
}
