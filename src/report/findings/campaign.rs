//! The report of `campaign`.

use std::collections::HashSet;

use super::plots::{WHISKERS, rate_bar, rate_bars};
use super::{Origin, heroes};
use crate::analysis::{Campaign, HeroResult, Interval, Rate, Stage, Strength};
use crate::report::chart::Tone;
use crate::report::wording::{compact, first_few, listed, mean, rate_and_interval, thousands};
use crate::report::{Block, Chart, Findings, Report, Section, Sheet, Table};
use crate::scenario::{SIDES, side_called};
use crate::words::plural;

impl Findings for Campaign {
    const NAME: &'static str = "campaign";

    fn report(&self, origin: &Origin) -> Report {
        let by_wins = Table::of(self.overall.by_wins.iter().enumerate())
            .column("Battles won", |(wins, _)| plural(wins, "win"))
            .column("Share of campaigns", |(_, share)| rate_and_interval(share));
        let sections = vec![
            stages(self),
            epic_units(self),
            heroes::section("Each hero's risk over the whole campaign", heroes_at_last(self)),
            Section::new("Overall").on_pages(by_wins.block()),
        ];
        Report::new(format!("The campaign of {}", self.army), verdict(self), sections, vec![sheet(self)])
            .resting_on(&self.basis, origin)
    }
}

fn numbered(campaign: &Campaign) -> impl Iterator<Item = (&Stage, u32)> {
    campaign.stages.iter().zip(1..)
}

fn title((stage, number): (&Stage, u32)) -> String {
    format!("{number}. {}", stage.scenario)
}

fn verdict(campaign: &Campaign) -> Vec<String> {
    let Campaign { army, stages, overall, .. } = campaign;
    let mut sentences = vec![
        format!("{army} wins every battle of the campaign: {}.", rate_and_interval(&overall.wins_all)),
        format!("It wins the last: {}.", rate_and_interval(&overall.wins_last)),
    ];
    if let Some(hardest) = stages.iter().min_by_key(|stage| stage.wins.count).filter(|_| stages.len() > 1) {
        sentences.push(format!("The hardest is {}, at {}.", hardest.scenario, compact(&hardest.wins)));
    }
    sentences.extend(
        unfought(campaign, |stage| stage.wiped_out)
            .map(|battles| format!("It has nobody left to fight {battles}; each of those counts as a defeat.")),
    );
    sentences.extend(
        unfought(campaign, |stage| stage.unopposed)
            .map(|battles| format!("Its enemy has nobody left to fight {battles}; each of those counts as a win.")),
    );
    sentences
}

/// The battles that one side sometimes cannot come to, and how often.
fn unfought(campaign: &Campaign, how_often: fn(&Stage) -> Rate) -> Option<String> {
    let affected = numbered(campaign).filter(|(stage, _)| how_often(stage).count > 0);
    let battles = affected.map(|(stage, number)| {
        let rate = how_often(stage);
        let of = if rate.count == rate.of { "" } else { " of" };
        format!("battle {number} in {}{of} campaigns", compact(&rate))
    });
    Some(listed(first_few(battles, 4))).filter(|battles| !battles.is_empty())
}

/// The followed army's.
fn men(stage: &Stage) -> Option<Strength> {
    stage.men[side_called(stage.role)]
}

fn epic_health(stage: &Stage) -> Option<Strength> {
    stage.epic_health[side_called(stage.role)]
}

fn mean_if_any(strength: Option<Interval>, campaign: &Campaign) -> String {
    strength.map_or(String::new(), |strength| mean(strength, campaign.basis.battles))
}

fn epic_units(campaign: &Campaign) -> Section {
    let health = |battle @ (stage, _): (_, u32)| Some((battle, epic_health(stage)?));
    let table = Table::of(numbered(campaign).filter_map(health))
        .column("Battle", |(battle, _)| title(battle))
        .column("Epic health before", |(_, health)| mean(health.start, campaign.basis.battles))
        .column("After", |(_, health)| mean(health.survivors, campaign.basis.battles));
    Section::new("Its epic units").everywhere(table.block())
}

fn stages(campaign: &Campaign) -> Section {
    let is_ever_wiped_out = campaign.stages.iter().any(|stage| stage.wiped_out.count > 0);
    let has_men = campaign.stages.iter().any(|stage| men(stage).is_some());
    let table = Table::of(numbered(campaign))
        .column("Battle", title)
        .column("Wins", |(stage, _)| compact(&stage.wins))
        .column("Unbeaten so far", |(stage, _)| compact(&stage.unbeaten))
        .column_if(is_ever_wiped_out, "Nobody left", |(stage, _)| compact(&stage.wiped_out))
        .column_if(has_men, "Strength before", |(stage, _)| mean_if_any(men(stage).map(|men| men.start), campaign))
        .column_if(has_men, "After", |(stage, _)| mean_if_any(men(stage).map(|men| men.survivors), campaign));
    let carried = numbered(campaign).filter(|(stage, _)| !stage.carried.is_empty()).map(|(stage, number)| {
        format!("{} gets the survivors of {}.", title((stage, number)), listed(first_few(&stage.carried, 10)))
    });
    Section::new("Battle by battle")
        .chart("campaign", chart(campaign))
        .everywhere(table.block())
        .on_pages(Block::list(carried))
}

fn chart(campaign: &Campaign) -> Chart {
    let bars = numbered(campaign).map(|(stage, number)| {
        (title((stage, number)), vec![rate_bar(&stage.wins, Tone::Neutral), rate_bar(&stage.unbeaten, Tone::Defender)])
    });
    let legend =
        vec![(Tone::Neutral, "wins this battle".into()), (Tone::Defender, "has won every battle so far".into())];
    let note = format!("{} campaigns. {WHISKERS}", thousands(campaign.basis.battles));
    Chart::new(format!("{} through the campaign", campaign.army), note, rate_bars(bars, "Share of campaigns", legend))
}

/// Each hero's risk by the end of the last battle that they are in.
fn heroes_at_last(campaign: &Campaign) -> Vec<&HeroResult> {
    let mut seen = HashSet::new();
    let latest_first = campaign.stages.iter().flat_map(|stage| &stage.heroes).rev();
    let mut heroes: Vec<&HeroResult> = latest_first.filter(|hero| seen.insert(&hero.name)).collect();
    heroes.reverse();
    heroes
}

fn sheet(campaign: &Campaign) -> Sheet {
    let mut sheet = Sheet::of(numbered(campaign))
        .number("stage", |(_, number)| f64::from(number))
        .text("scenario", |(stage, _)| &stage.scenario)
        .text("role", |(stage, _)| stage.role)
        .outcomes(|(stage, _)| stage.outcomes)
        .rate("unbeaten", |(stage, _)| stage.unbeaten)
        .number("attacker_start", |(stage, _)| stage.start.attacker.mean)
        .number("attacker_survivors", |(stage, _)| stage.survivors.attacker.mean)
        .number("defender_start", |(stage, _)| stage.start.defender.mean)
        .number("defender_survivors", |(stage, _)| stage.survivors.defender.mean)
        .rate("wiped_out", |(stage, _)| stage.wiped_out)
        .rate("unopposed", |(stage, _)| stage.unopposed);
    for (side, role) in SIDES.iter().enumerate() {
        for (index, name) in ["men", "epic_health"].iter().enumerate() {
            let part = |stage: &Stage| [&stage.men, &stage.epic_health][index][side];
            sheet = sheet
                .number(format!("{role}_{name}_start"), |(stage, _)| part(stage).map(|part| part.start.mean))
                .number(format!("{role}_{name}_survivors"), |(stage, _)| part(stage).map(|part| part.survivors.mean));
        }
    }
    sheet.named("campaign")
}
