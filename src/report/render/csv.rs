//! CSV that a spreadsheet cannot mistake for formulas.

use super::plain;
use crate::battle::{Matchup, Record};
use crate::report::{Datum, Sheet};
use crate::scenario::SIDES;

fn text(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && text.trim_end_matches('%').parse::<f64>().is_err();
    format!("{}{}", if is_formula { "'" } else { "" }, plain(text))
}

fn encode(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row)).expect("every row is as long as its header");
    writer.into_inner().expect("writing to memory cannot fail")
}

impl Sheet {
    pub fn csv(&self) -> Vec<u8> {
        let cell = |datum: &Datum| match datum {
            Datum::Text(words) => text(words),
            Datum::Number(number) => ((number * 1e10).round() / 1e10 + 0.0).to_string(),
            Datum::Blank => String::new(),
        };
        let header = self.header.iter().map(|title| text(title)).collect();
        encode([header].into_iter().chain(self.rows.iter().map(|row| row.iter().map(cell).collect())))
    }
}

/// The first line of `battles.csv`.
pub fn battle_header(matchup: &Matchup) -> Vec<u8> {
    let fixed =
        ["battle", "outcome", "ended_by", "rounds", "first_strike", "attacker_casualties", "defender_casualties"];
    let routed = ["attacker_units_routed", "defender_units_routed"];
    let factors = matchup.factors.iter().map(|factor| text(&factor.name.to_lowercase()));
    encode([fixed.into_iter().chain(routed).map(String::from).chain(factors).collect()])
}

/// One line of `battles.csv`. Nothing in it needs quotes.
pub fn battle_row(matchup: &Matchup, number: u64, record: &Record) -> String {
    let (lost, routed) = (record.casualties(matchup), record.by_side(matchup, |row| row.routed.into()));
    let striker = ["nobody", SIDES[0], SIDES[1], "both"][usize::from(record.first_strike)];
    let factors: String = record.factors.iter().map(|value| format!(",{value}")).collect();
    format!(
        "{number},{},{},{},{striker},{},{},{},{}{factors}\n",
        record.outcome, record.ending, record.rounds, lost[0], lost[1], routed[0], routed[1]
    )
}
