//! One battle as a log.

use super::letter_map::{cell_of, letter_map};
use crate::battle::{Matchup, Record};
use crate::report::wording::capital;
use crate::report::{Scene, plain};
use crate::rules::System;
use crate::words::plural;

/// The line that says which battle it is.
pub fn battle_title(matchup: &Matchup, system: &System, [seed, number]: [u64; 2]) -> String {
    let (name, version, rules) = (plain(&matchup.name), env!("CARGO_PKG_VERSION"), system.name());
    let played = plain(&[0, 1].map(|side| crate::planner::sentence(matchup, side)).join(" ")).to_string();
    format!("{name}: battle {number} of seed {seed} (Evenfield {version}, {rules} rules)\n{played}")
}

pub fn outcome_line(matchup: &Matchup, system: &System, record: &Record) -> String {
    let (outcome, rounds) = (record.outcome, plural(record.rounds, system.round));
    let losses = [0, 1]
        .map(|side| format!("{} {}", plain(&matchup.armies[side].name), losses(matchup, record, side)))
        .join(", ");
    format!("Outcome: {outcome}, after {rounds}. Lost: {losses}.")
}

/// Men, and epic health apart from them.
fn losses(matchup: &Matchup, record: &Record, side: usize) -> String {
    let lost = |is_epic: bool| {
        let rows =
            matchup.units.iter().zip(&record.units).filter(|(unit, _)| (unit.side, unit.is_epic) == (side, is_epic));
        rows.map(|(_, row)| i64::from(row.start - row.left)).sum::<i64>()
    };
    match (lost(false), lost(true)) {
        (men, 0) => men.to_string(),
        (0, health) => format!("{health} epic health"),
        (men, health) => format!("{men} and {health} epic health"),
    }
}

/// The log, and after each round the map if a `matchup` is given.
pub fn replay_text(frames: &[Scene], round: &str, matchup: Option<&Matchup>) -> String {
    let part = |(number, frame): (usize, &Scene)| {
        let mut text = match (number, frame.round) {
            (0, 0) => "Deployment\n".into(),
            (0, played) => format!("After {round} {played}\n"),
            (_, played) => format!("{} {played}\n", capital(round)),
        };
        text.extend(frame.lines.iter().map(|line| format!("  {}\n", plain(line))));
        if let Some(matchup) = matchup {
            text += &format!("\n{}\n", textwrap::indent(&letter_map(matchup, &frame.tokens), "  "));
        } else if number == 0 {
            text.extend(
                frame.tokens.iter().map(|token| format!("  {} stands at {}.\n", plain(&token.name), cell_of(token))),
            );
        }
        text
    };
    frames.iter().enumerate().map(part).collect::<Vec<String>>().join("\n")
}
