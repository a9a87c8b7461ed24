//! The report of `campaign`.

use super::{Origin, figure, header, outcome_cells, outcome_header, rate_bar, rate_cells, rate_header, rests_on, text};
use crate::analysis::{Campaign, Stage};
use crate::battle::plural;
use crate::report::chart::{BarChart, Body, Tone};
use crate::report::wording::{compact, listed, mean, rate_and_interval, thousands};
use crate::report::{Block, Chart, Findings, Report, Section, Sheet};
use crate::scenario::SIDES;

impl Findings for Campaign {
    const SHEETS: &'static [&'static str] = &["campaign"];
    const CHARTS: &'static [&'static str] = &["campaign"];

    fn report(&self, origin: &Origin) -> Report {
        let numbered =
            || self.stages.iter().zip(1..).map(|(stage, number)| (format!("{number}. {}", stage.scenario), stage));
        let row = |(name, stage): (String, &Stage)| {
            vec![
                name,
                compact(&stage.wins),
                compact(&stage.unbeaten),
                mean(stage.start[side(stage)]),
                mean(stage.survivors[side(stage)]),
            ]
        };
        let bars = numbered()
            .map(|(name, stage)| {
                (name, vec![rate_bar(&stage.wins, Tone::Neutral), rate_bar(&stage.unbeaten, Tone::Defender)])
            })
            .collect();
        let legend =
            vec![(Tone::Neutral, "wins this battle".into()), (Tone::Defender, "has won every battle so far".into())];
        let body = BarChart { rows: bars, axis: "Share of campaigns".into(), unit: "%", reach: 100.0, legend };
        let chart = Chart::new(
            format!("{} through the campaign", self.army),
            format!("{} campaigns. Whiskers are 95% intervals.", thousands(self.basis.battles)),
            Body::Bars(body),
        );
        let carried = numbered().filter(|(_, stage)| !stage.carried.is_empty()).map(|(name, stage)| {
            format!("{name} gets the survivors of {}.", listed(&super::first_few(&stage.carried, 10)))
        });
        let stages = Section::new("Battle by battle")
            .on_pages([Block::Chart("campaign", chart)])
            .everywhere([Block::table(
                &["Battle", "Wins", "Unbeaten so far", "Strength before", "After"],
                numbered().map(row),
            )])
            .on_pages([Block::List(carried.collect())]);
        let wins = self
            .overall
            .by_wins
            .iter()
            .enumerate()
            .map(|(wins, rate)| vec![plural(wins, "win"), rate_and_interval(rate)]);
        Report {
            title: format!("The campaign of {}", self.army),
            verdict: verdict(self),
            sections: vec![
                stages,
                heroes(self),
                Section::new("Overall").on_pages([Block::table(&["Battles won", "Share of campaigns"], wins)]),
                rests_on(&self.basis, origin),
            ],
            warnings: self.basis.warnings.clone(),
            sheets: vec![sheet(self)],
        }
    }
}

fn side(stage: &Stage) -> usize {
    usize::from(stage.role != SIDES[0])
}

fn verdict(campaign: &Campaign) -> Vec<String> {
    let overall = &campaign.overall;
    let hardest = campaign.stages.iter().min_by_key(|stage| stage.wins.count).filter(|_| campaign.stages.len() > 1);
    let sentences = [
        format!("{} wins every battle of the campaign: {}.", campaign.army, rate_and_interval(&overall.wins_all)),
        format!("It wins the last: {}.", rate_and_interval(&overall.wins_last)),
    ];
    sentences
        .into_iter()
        .chain(hardest.map(|stage| format!("The hardest is {}, at {}.", stage.scenario, compact(&stage.wins))))
        .collect()
}

/// Each hero's risk by the end of the last battle that they are in.
fn heroes(campaign: &Campaign) -> Section {
    let mut last = Vec::new();
    for hero in campaign.stages.iter().flat_map(|stage| &stage.heroes).rev() {
        last.extend(
            (!last.iter().any(|known: &crate::analysis::HeroResult| known.name == hero.name)).then(|| hero.clone()),
        );
    }
    last.reverse();
    Section { heading: "Each hero's risk over the whole campaign".into(), ..super::run::heroes(&last) }
}

fn sheet(campaign: &Campaign) -> Sheet {
    let row = |(stage, number): (&Stage, u32)| {
        let strengths =
            [stage.start.attacker, stage.survivors.attacker, stage.start.defender, stage.survivors.defender]
                .map(|strength| figure(strength.mean));
        [figure(f64::from(number)), text(&stage.scenario), text(stage.role)]
            .into_iter()
            .chain(outcome_cells(&stage.outcomes))
            .chain(rate_cells(&stage.unbeaten))
            .chain(strengths)
            .collect()
    };
    let strengths = header(&["attacker_start", "attacker_survivors", "defender_start", "defender_survivors"]);
    let header = header(&["stage", "scenario", "role"])
        .into_iter()
        .chain(outcome_header())
        .chain(rate_header("unbeaten"))
        .chain(strengths)
        .collect();
    Sheet { name: "campaign", header, rows: campaign.stages.iter().zip(1..).map(row).collect() }
}
