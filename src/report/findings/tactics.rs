//! How much the odds depend on how the table plays.

use super::plots::{blank_cells, decided_share};
use super::win_titles;
use crate::analysis::{Comparison, OutcomeRates, Provenance};
use crate::report::chart::{Body, HeatChart};
use crate::report::wording::{compact, whole_percent};
use crate::report::{Block, Chart, Section, Table};
use crate::scenario::Tactics;
use crate::words::possessive;

/// `None` unless every pairing of tactics was played.
pub fn section(comparison: &Comparison) -> Option<Section> {
    let (grid, basis) = (comparison.by_tactics()?, &comparison.basis);
    let rates = || grid.iter().flatten().map(|outcomes| outcomes.attacker.rate);
    let [least, most] = [rates().fold(1.0, f64::min), rates().fold(0.0, f64::max)].map(whole_percent);
    let summary =
        format!("Depending on how each side is played, {} wins from {least} to {most}.", basis.armies.attacker);
    let [attacker_wins, _] = win_titles(basis);
    let mut table =
        Table::of(Tactics::ALL.iter().zip(&grid)).column(attacker_wins, |(tactics, _)| format!("{tactics} attacker"));
    for (index, tactics) in Tactics::ALL.iter().enumerate() {
        table = table.column(format!("{tactics} defender"), |(_, row)| compact(&row[index].attacker));
    }
    Some(
        Section::new("How the table plays")
            .everywhere([Block::Text(summary)])
            .everywhere(table.block())
            .chart("tactics", chart(basis, &grid)),
    )
}

fn chart(basis: &Provenance, grid: &[Vec<&OutcomeRates>]) -> Chart {
    let ([attackers, defenders], [attacker_wins, defender_wins]) =
        ([0, 1].map(|side| possessive(&basis.armies[side])), win_titles(basis));
    let labels = || Tactics::ALL.iter().map(Tactics::to_string).collect();
    let body = HeatChart {
        row_axis: format!("{attackers} tactics"),
        column_axis: format!("{defenders} tactics"),
        rows: labels(),
        columns: labels(),
        shares: grid.iter().map(|row| row.iter().copied().map(decided_share).collect()).collect(),
        ends: [defender_wins, attacker_wins],
        has_fair_line: false,
    };
    let note = format!("In percent.{}", blank_cells(grid.iter().flatten().copied()));
    Chart::new(format!("{attackers} share of the decided battles, by tactics"), note, Body::Heat(body))
}
