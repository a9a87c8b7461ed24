//! Who wins, and whether the book's rule of thumb says the same.

use crate::analysis::Run;
use crate::battle::Outcome;
use crate::report::chart::Tone;
use crate::report::findings::plots::{WHISKERS, rate_bar, rate_bars};
use crate::report::findings::remarks::force_rating;
use crate::report::findings::win_titles;
use crate::report::wording::{self, thousands, whole_rate};
use crate::report::{Block, Chart, Section, Sheet, Table};
use crate::rules::RuleOfThumb;

/// A side is favoured from this share of the decided battles.
const FAVOURED_SHARE: f64 = 0.6;

pub fn section(run: &Run) -> Section {
    let [attacker_wins, defender_wins] = win_titles(&run.basis);
    let (names, rates) = ([&attacker_wins, &defender_wins, "Draw", "Stalemate"], run.outcomes.all());
    let bars = (0..rates.len()).map(|index| (names[index].into(), vec![rate_bar(&rates[index], Tone::of(index))]));
    let chart = Chart::new(
        format!("Who wins: {}", run.basis.scenario),
        format!("{} battles. {WHISKERS}", thousands(run.basis.battles)),
        rate_bars(bars, "Share of battles", Vec::new()),
    );
    let table = Table::of(names.into_iter().zip(&rates))
        .column("Outcome", |(name, _)| name)
        .column("Share", |(_, rate)| wording::rate(rate))
        .column("95% interval", |(_, rate)| wording::interval(rate));
    let rule_of_thumb =
        |rating: &RuleOfThumb| Block::Text(format!("{} {}", force_rating(rating, &run.basis), agreement(rating, run)));
    Section::new("Outcomes")
        .chart("outcomes", chart)
        .everywhere(table.block())
        .everywhere(run.force_rating.as_ref().map(rule_of_thumb))
}

fn agreement(rule: &RuleOfThumb, run: &Run) -> String {
    if run.outcomes.is_undecided() {
        return "The simulation cannot judge that, since most battles have no winner.".into();
    }
    let (armies, by_book) = (&run.basis.armies, rule.favourite());
    let by_play = (0..2).find(|&side| run.outcomes.decided(side).rate > FAVOURED_SHARE);
    let claim = by_book.map_or("are about even".into(), |side| format!("favour {}", armies[side]));
    let judgement = if by_book == by_play { "and the simulation agrees" } else { "but it misleads here" };
    let share = whole_rate(&run.outcomes.decided(0));
    format!(
        "By that rating the present numbers {claim}, {judgement}: {} takes {share} of the decided battles.",
        armies.attacker
    )
}

pub fn sheet(run: &Run) -> Sheet {
    Sheet::of(Outcome::ALL.iter().zip(run.outcomes.all()))
        .text("outcome", |(outcome, _)| outcome)
        .counted_rate(|(_, rate)| rate)
        .named("outcomes")
}
