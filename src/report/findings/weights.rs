//! The report of `weights`.

use super::plots::{difference_bar, difference_chart};
use super::{MOST_LISTED, Origin, noise};
use crate::analysis::{Turn, Weight, Weights};
use crate::report::wording::{self, first_few, listed, points, rate_and_interval};
use crate::report::{Block, Chart, Findings, Report, Section, Sheet, Table};

const HEADING: &str = "Which stats matter";
const TERMINAL_ROWS: usize = 15;
const TERMINAL_ROWS_IN_A_RUN: usize = 5;
const CHART_ROWS: usize = 16;

impl Findings for Weights {
    const NAME: &'static str = "weights";

    fn report(&self, origin: &Origin) -> Report {
        let (army, wins) = (&self.basis.armies.attacker, rate_and_interval(&self.outcomes.attacker));
        let verdict = vec![conclusion(self), format!("As written, {army} wins {wins}.")];
        let sections = vec![with_ranking(Section::new(HEADING), self, TERMINAL_ROWS)];
        Report::new(format!("What matters in {}", self.basis.scenario), verdict, sections, vec![sheet(self)])
            .resting_on(&self.basis, origin)
    }
}

/// For the full report of a run.
pub fn section(weights: &Weights) -> Section {
    with_ranking(Section::new(HEADING).everywhere([Block::Text(conclusion(weights))]), weights, TERMINAL_ROWS_IN_A_RUN)
}

fn conclusion(weights: &Weights) -> String {
    let strongest = weights
        .stats
        .first()
        .filter(|stat| stat.real)
        .and_then(|stat| Some((stat, stat.turns().find(|turn| turn.difference.mean.abs() == stat.size())?)));
    let Some((Weight { path, value: from, .. }, Turn { value: to, difference })) = strongest else {
        return "No single step of any stat moves the odds beyond the noise. If the fight is one-sided, balance it first."
            .into();
    };
    let (army, change) = (&weights.basis.armies.attacker, points(difference.mean));
    format!("{path} matters most: going from {from} to {to} moves the win rate of {army} by {change} points.")
}

fn with_ranking(section: Section, weights: &Weights, terminal_rows: usize) -> Section {
    let (real, lost): (Vec<&Weight>, Vec<&Weight>) = weights.stats.iter().partition(|stat| stat.real);
    let effect = |turn: &Option<Turn>| {
        turn.as_ref().map_or(String::new(), |turn| format!("{}: {}", turn.value, wording::difference(&turn.difference)))
    };
    let is_borderline = |stat: &&&Weight| stat.turns().any(|turn| turn.difference.is_borderline());
    let compared = weights.stats.iter().flat_map(Weight::turns).count();
    let borderline = noise::borderline(lost.iter().filter(is_borderline).map(|stat| stat.path.clone()), compared);
    let section = section.chart("weights", tornado(weights)).cut_to_fit([terminal_rows, MOST_LISTED], |most| {
        let table = Table::of(real.iter().take(most))
            .column("Stat", |stat| &stat.path)
            .column("Now", |stat| &stat.value)
            .column("One step up, in points", |stat| effect(&stat.up))
            .column("One step down", |stat| effect(&stat.down));
        let paths = listed(first_few(lost.iter().map(|stat| &stat.path), most));
        table.block().into_iter().chain((!lost.is_empty()).then(|| Block::Text(format!("Lost in the noise: {paths}."))))
    });
    let wrong: Vec<&String> = weights.stats.iter().filter(|stat| stat.wrong_way).map(|stat| &stat.path).collect();
    let wrong_way = (!wrong.is_empty()).then(|| {
        format!(
            "Moving the wrong way: {}. A side wins less when this is stronger, through a rule of the book or the way \
             that it is played, so read a replay before you tune it.",
            listed(first_few(wrong, terminal_rows))
        )
    });
    section.everywhere(wrong_way.into_iter().chain(borderline).map(Block::Text))
}

fn tornado(weights: &Weights) -> Chart {
    let bar = |turn: &Turn| difference_bar(&turn.difference, &format!("to {}: ", turn.value));
    let row = |stat: &Weight| (format!("{} ({})", stat.path, stat.value), stat.turns().map(bar).collect());
    let title = "What one step of each stat does to the odds".into();
    difference_chart(&weights.basis, title, weights.stats.iter().take(CHART_ROWS).map(row))
}

fn sheet(weights: &Weights) -> Sheet {
    Sheet::of(weights.stats.iter().flat_map(|stat| stat.turns().map(move |turn| (stat, turn))))
        .text("path", |(stat, _)| &stat.path)
        .text("from", |(stat, _)| &stat.value)
        .text("to", |(_, turn)| &turn.value)
        .number("difference", |(_, turn)| turn.difference.mean)
        .number("low", |(_, turn)| turn.difference.low)
        .number("high", |(_, turn)| turn.difference.high)
        .text("real", |(_, turn)| turn.difference.real)
        .text("wrong_way", |(stat, _)| stat.wrong_way)
        .named("weights")
}
