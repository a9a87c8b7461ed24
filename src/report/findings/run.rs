//! The report of `run`.

use super::{
    MOST_LISTED, Origin, check, cost, figure, hangs_on, header, rate_bar, rate_cells, rate_header, rests_on, text,
    verdict, win_titles,
};
use crate::analysis::{Exhibit, HeroResult, Run, Study};
use crate::battle::Outcome;
use crate::report::chart::{BarChart, Body, Tone};
use crate::report::wording::{self, thousands};
use crate::report::{Block, Chart, Findings, Report, Section, Sheet};
use crate::rules::RuleOfThumb;

impl Findings for Run {
    const SHEETS: &'static [&'static str] = &["outcomes", "units", "rounds", "heroes", "conditions"];
    const CHARTS: &'static [&'static str] =
        &["outcomes", "casualties", "routs", "strength", "losses", "gap", "tactics", "weights"];

    fn report(&self, origin: &Origin) -> Report {
        run(self, origin, Vec::new(), None)
    }
}

pub fn run(run: &Run, origin: &Origin, exhibits: Vec<Exhibit>, study: Option<&Study>) -> Report {
    let mut sections = vec![outcomes(run), heroes(&run.heroes), cost::section(run), hangs_on::section(run)];
    if let Some(Study { tactics_table, weights, balance }) = study {
        sections.push(super::tactics_table(tactics_table));
        sections.extend([super::weights::section(weights, 5), super::balance::smallest_changes(balance)]);
    }
    let replays = exhibits.into_iter().map(|exhibit| Block::Replay(super::replay::to_step_through(run, exhibit)));
    sections.push(Section::new("Battles to step through").on_pages(replays));
    sections.push(
        Section::new("The units")
            .on_pages([Block::Cards(check::cards(&*run.game).into_iter().take(MOST_LISTED).collect())]),
    );
    sections.push(rests_on(&run.basis, origin));
    Report {
        title: run.basis.scenario.clone(),
        verdict: verdict::verdict(run),
        sections,
        warnings: run.basis.warnings.clone(),
        sheets: vec![
            outcome_sheet(run),
            cost::unit_sheet(run),
            cost::round_sheet(run),
            hero_sheet(&run.heroes),
            hangs_on::sheet(run),
        ],
    }
}

/// What the workbench shows as the GM edits.
pub fn live(run: &Run) -> Report {
    let warnings = Section::new("Warnings").on_pages(
        (!run.basis.warnings.is_empty()).then(|| Block::List(super::first_few(&run.basis.warnings, MOST_LISTED))),
    );
    let left_out = Section::new("Not modelled")
        .on_pages((!run.basis.not_modelled.is_empty()).then(|| Block::List(run.basis.not_modelled.clone())));
    Report {
        verdict: verdict::verdict(run),
        sections: vec![
            outcomes(run),
            heroes(&run.heroes),
            left_out,
            cost::section(run),
            hangs_on::section(run),
            warnings,
        ],
        ..Report::default()
    }
}

fn outcomes(run: &Run) -> Section {
    let [attacker, defender] = win_titles(&run.basis);
    let named: Vec<(String, _)> =
        [attacker, defender, "Draw".into(), "Stalemate".into()].into_iter().zip(run.outcomes.all()).collect();
    let rows = named.iter().map(|(name, rate)| vec![name.clone(), wording::rate(rate), wording::interval(rate)]);
    let bars = named
        .iter()
        .enumerate()
        .map(|(side, (name, rate))| (name.clone(), vec![rate_bar(rate, Tone::of(side))]))
        .collect();
    let body = Body::Bars(BarChart {
        rows: bars,
        axis: "Share of battles".into(),
        unit: "%",
        reach: 100.0,
        legend: Vec::new(),
    });
    let note = format!("{} battles. Whiskers are 95% intervals.", thousands(run.basis.battles));
    let rule_of_thumb = run
        .force_rating
        .as_ref()
        .map(|rating| format!("{} {}", force_rating(rating, &run.basis.armies), agreement(rating, run)));
    Section::new("Outcomes")
        .on_pages([Block::Chart("outcomes", Chart::new(format!("Who wins: {}", run.basis.scenario), note, body))])
        .everywhere([Block::table(&["Outcome", "Share", "95% interval"], rows)])
        .everywhere(rule_of_thumb.map(Block::Text))
}

/// The d20 book's rule of thumb.
pub fn force_rating(rating: &RuleOfThumb, armies: &crate::analysis::Sides<String>) -> String {
    let [attacker, defender] = [0, 1].map(|side| {
        format!(
            "{} {} ({} a unit)",
            armies[side],
            wording::number(rating.rating[side]),
            wording::number(rating.per_unit[side])
        )
    });
    let [needs, against] = [rating.even_fight[0], rating.men[1]].map(thousands);
    let [or_needs, or_against] = [rating.even_fight[1], rating.men[0]].map(thousands);
    format!(
        "The book's force rating is {attacker} against {defender}, so it calls {needs} against {against} an even fight, or {or_against} against {or_needs}."
    )
}

fn agreement(rating: &RuleOfThumb, run: &Run) -> String {
    let (ratio, share) = (rating.rating[0] / rating.rating[1], run.outcomes.decided(0));
    let by_book = (ratio > 1.1).then_some(0).or((ratio < 1.0 / 1.1).then_some(1));
    let by_play = (share.rate > 0.6).then_some(0).or((share.rate < 0.4).then_some(1));
    let found = format!("{} takes {} of the decided battles", run.basis.armies.attacker, wording::whole_rate(&share));
    match by_book {
        _ if share.of == 0 => "No battle was decided.".into(),
        _ if by_book == by_play => format!("The simulation agrees: {found}."),
        Some(side) => format!("That favours {}, but it misleads here: {found}.", run.basis.armies[side]),
        None => format!("That is about even, but it misleads here: {found}."),
    }
}

/// Player characters first.
pub fn heroes(heroes: &[HeroResult]) -> Section {
    let mut ranked: Vec<&HeroResult> = heroes.iter().collect();
    ranked.sort_by_key(|hero| !hero.pc);
    let risk = |rate: &Option<_>| rate.as_ref().map_or("not in these rules".into(), wording::rate_and_interval);
    let table = |most: usize| {
        let rows = ranked.iter().take(most).map(|hero| {
            vec![format!("{}{}", hero.name, if hero.pc { " (PC)" } else { "" }), risk(&hero.down), risk(&hero.overrun)]
        });
        (!heroes.is_empty()).then(|| Block::table(&["Hero", "Down", "Overrun"], rows))
    };
    let meaning = (!heroes.is_empty()).then(|| {
        Block::Text("A hero is down at 0 hit points, and overrun when the unit that they are with is destroyed.".into())
    });
    Section::new("Each hero's risk")
        .in_terminal(table(ranked.iter().filter(|hero| hero.pc).count().clamp(4, 8)))
        .on_pages(table(MOST_LISTED))
        .on_pages(meaning)
}

fn outcome_sheet(run: &Run) -> Sheet {
    let row = |(name, rate): (&&str, _)| {
        let rate: crate::analysis::Rate = rate;
        [text(name), figure(rate.count as f64)].into_iter().chain(rate_cells(&rate)).collect()
    };
    Sheet {
        name: "outcomes",
        header: header(&["outcome", "count", "rate", "low", "high"]),
        rows: Outcome::WORDS.iter().zip(run.outcomes.all()).map(row).collect(),
    }
}

fn hero_sheet(heroes: &[HeroResult]) -> Sheet {
    let row = |hero: &HeroResult| {
        [text(&hero.name), text(hero.side), text(hero.pc)]
            .into_iter()
            .chain(rate_cells(&hero.down))
            .chain(rate_cells(&hero.overrun))
            .collect()
    };
    Sheet {
        name: "heroes",
        header: [header(&["name", "side", "pc"]), rate_header("down").into(), rate_header("overrun").into()].concat(),
        rows: heroes.iter().map(row).collect(),
    }
}
