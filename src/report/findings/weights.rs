//! The report of `weights`.

use super::compare::{difference_bar, difference_chart};
use super::{MOST_LISTED, Origin, figure, first_few, header, rests_on, text};
use crate::analysis::{Turn, Weight, Weights};
use crate::report::wording::{self, listed, points, rate_and_interval};
use crate::report::{Block, Findings, Report, Section, Sheet};

const TERMINAL_ROWS: usize = 15;
const CHART_ROWS: usize = 16;

impl Findings for Weights {
    const SHEETS: &'static [&'static str] = &["weights"];
    const CHARTS: &'static [&'static str] = &["weights"];

    fn report(&self, origin: &Origin) -> Report {
        let turns = self.stats.iter().flat_map(|stat| stat.turns().map(move |turn| (stat, turn)));
        let row = |(stat, turn): (&Weight, &Turn)| {
            let change = turn.difference;
            [
                text(&stat.path),
                text(&stat.value),
                text(&turn.value),
                figure(change.mean),
                figure(change.low),
                figure(change.high),
                text(change.real),
            ]
            .into()
        };
        let as_written =
            format!("As written, {} wins {}.", self.basis.armies.attacker, rate_and_interval(&self.outcomes.attacker));
        let mut ranking = section(self, TERMINAL_ROWS);
        ranking.blocks.remove(0);
        Report {
            title: format!("What matters in {}", self.basis.scenario),
            verdict: vec![conclusion(self), as_written],
            sections: vec![ranking, rests_on(&self.basis, origin)],
            warnings: self.basis.warnings.clone(),
            sheets: vec![Sheet {
                name: "weights",
                header: header(&["path", "from", "to", "difference", "low", "high", "real"]),
                rows: turns.map(row).collect(),
            }],
        }
    }
}

fn conclusion(weights: &Weights) -> String {
    let strongest = |stat: &'_ Weight| {
        stat.turns()
            .find(|turn| turn.difference.mean.abs() == stat.size())
            .map(|turn| (turn.value.clone(), turn.difference.mean))
    };
    match weights.stats.first().filter(|stat| stat.real).and_then(|stat| Some((stat, strongest(stat)?))) {
        Some((stat, (value, change))) => {
            format!(
                "{} matters most: going from {} to {value} moves the win rate of {} by {} points.",
                stat.path,
                stat.value,
                weights.basis.armies.attacker,
                points(change)
            )
        }
        None => {
            "No single step of any stat moves the odds beyond the noise. If the fight is one-sided, balance it first."
                .into()
        }
    }
}

/// The conclusion, the tornado chart and the ranking, with so many rows in a terminal.
pub fn section(weights: &Weights, terminal_rows: usize) -> Section {
    let (real, lost): (Vec<&Weight>, Vec<&Weight>) = weights.stats.iter().partition(|stat| stat.real);
    let turn = |turn: &Option<Turn>| {
        turn.as_ref().map_or(String::new(), |turn| format!("{}: {}", turn.value, wording::difference(&turn.difference)))
    };
    let table = |most: usize| {
        let rows = real
            .iter()
            .take(most)
            .map(|stat| vec![stat.path.clone(), stat.value.clone(), turn(&stat.up), turn(&stat.down)]);
        (!real.is_empty()).then(|| Block::table(&["Stat", "Now", "One step up, in points", "One step down"], rows))
    };
    let bars = |stat: &Weight| {
        (
            format!("{} ({})", stat.path, stat.value),
            stat.turns().map(|turn| difference_bar(&turn.difference, &format!("to {}: ", turn.value))).collect(),
        )
    };
    let chart = difference_chart(
        &weights.basis,
        "What one step of each stat does to the odds".into(),
        weights.stats.iter().take(CHART_ROWS).map(bars).collect(),
    );
    let paths: Vec<String> = lost.iter().map(|stat| stat.path.clone()).collect();
    let noise = |most: usize| {
        (!paths.is_empty()).then(|| Block::Text(format!("Lost in the noise: {}.", listed(&first_few(&paths, most)))))
    };
    Section::new("Which stats matter")
        .everywhere([Block::Text(conclusion(weights))])
        .on_pages([Block::Chart("weights", chart)])
        .in_terminal(table(terminal_rows).into_iter().chain(noise(terminal_rows)))
        .on_pages(table(MOST_LISTED).into_iter().chain(noise(MOST_LISTED)))
}
