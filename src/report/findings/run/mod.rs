//! The report of `run`.

mod casualties;
mod hangs_on;
mod outcomes;
mod timing;
mod units;
mod verdict;

use super::{MOST_LISTED, Origin, balance, check, heroes, tactics, weights};
use crate::analysis::{Example, Exhibit, Run, Study};
use crate::report::chart::MapChart;
use crate::report::wording::first_few;
use crate::report::{Block, Findings, Replay, Report, Section};

impl Findings for Run {
    const NAME: &'static str = "";
    const SHEETS: &'static [&'static str] = &["outcomes", "units", "rounds", "heroes", "conditions"];
    const CHARTS: &'static [&'static str] =
        &["outcomes", "casualties", "routs", "strength", "losses", "gap", "tactics", "weights"];

    fn report(&self, origin: &Origin) -> Report {
        run(self, origin, Vec::new(), None)
    }
}

/// A run's report, with battles to step through and what `--full` adds.
pub fn run(run: &Run, origin: &Origin, exhibits: Vec<Exhibit>, study: Option<&Study>) -> Report {
    let mut sections = vec![outcomes::section(run), hero_risk(run), cost(run), hangs_on::section(run)];
    if let Some(study) = study {
        sections.extend(tactics::section(&study.tactics_table));
        sections.extend(super::advice::sections(&study.plan, true));
        sections.extend([weights::section(&study.weights), balance::section(&study.balance)]);
    }
    let mut cards = check::cards(&*run.game);
    cards.truncate(MOST_LISTED);
    sections.extend([
        Section::new("Battles to step through").on_pages(exhibits.into_iter().map(|exhibit| replay(run, exhibit))),
        Section::new("The units").on_pages([Block::Cards(cards)]),
    ]);
    let sheets = vec![
        outcomes::sheet(run),
        units::sheet(run),
        timing::sheet(run),
        heroes::sheet(&run.heroes),
        hangs_on::sheet(run),
    ];
    Report::new(run.basis.scenario.clone(), verdict::verdict(run), sections, sheets).resting_on(&run.basis, origin)
}

/// What the workbench shows as the GM edits.
pub fn live(run: &Run) -> Report {
    let sections = vec![
        outcomes::section(run),
        hero_risk(run),
        Section::new("How the sides are played").on_pages([Block::Text(super::rests_on::played(&run.basis))]),
        Section::new("Not modelled").on_pages(Block::list(&run.basis.not_modelled)),
        cost(run),
        hangs_on::section(run),
        Section::new("Warnings").on_pages(Block::list(first_few(&run.basis.warnings, MOST_LISTED))),
    ];
    Report { verdict: verdict::verdict(run), sections, ..Report::default() }
}

fn hero_risk(run: &Run) -> Section {
    heroes::section("Each hero's risk", &run.heroes)
}

fn cost(run: &Run) -> Section {
    Section::new("What it costs")
        .on_pages(casualties::table(run))
        .chart("casualties", casualties::chart(run))
        .in_terminal(units::short_table(run))
        .on_pages(units::full_table(run))
        .everywhere(units::wage_bill(run).map(Block::Text))
        .chart("routs", units::rout_chart(run))
        .on_pages(units::first_routs(run).map(Block::Text))
        .chart("strength", timing::strength_chart(run))
        .in_terminal([Block::Text(format!("{} {}", casualties::summary(run), timing::summary(run)))])
        .on_pages(timing::table(run))
        .chart("losses", casualties::map(run))
}

fn replay(run: &Run, exhibit: Exhibit) -> Block {
    let title = match exhibit.kind {
        Example::Typical => "A typical battle",
        Example::Upset => "An upset",
        Example::Bloodiest => "The bloodiest battle",
    };
    Block::Replay(Replay {
        title: format!("{title} (number {})", exhibit.number),
        round: run.system.round,
        map: MapChart::new(run.game.matchup(), Vec::new()),
        frames: crate::report::narrate(run.game.matchup(), &exhibit.transcript),
    })
}
