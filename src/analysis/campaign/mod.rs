//! Battles in a chain, with survivors and experience carried from each to the next.

mod chain;
mod company;
mod war;

use chain::{Chain, Link};
use serde::Serialize;
use war::{Counts, StageCounts, War};

use super::observed::Observed;
use super::strength::{Part, StrengthSums};
use super::{HeroResult, Interval, Options, OutcomeRates, Provenance, Rate, Replay, Sides};
use crate::Error;
use crate::batch::share_out;
use crate::input::Problem;
use crate::rules::Game;
use crate::scenario::{SIDES, Scenario};

/// The result of [`campaign`].
#[derive(Debug, Serialize)]
pub struct Campaign {
    #[serde(flatten)]
    pub basis: Provenance,
    /// The army that the campaign follows: the player characters', or else the first defender.
    pub army: String,
    pub stages: Vec<Stage>,
    pub overall: Overall,
}

/// One battle of a campaign.
#[derive(Debug, Serialize)]
pub struct Stage {
    pub scenario: String,
    /// The followed army's role here.
    pub role: &'static str,
    pub wins: Rate,
    /// How often it has won this battle and every one before.
    pub unbeaten: Rate,
    /// How often it has nobody left to bring, which counts as a defeat.
    pub wiped_out: Rate,
    /// How often only its enemy has nobody left, which counts as a win.
    pub unopposed: Rate,
    pub outcomes: OutcomeRates,
    pub armies: Sides<String>,
    /// How each side is played here.
    pub played: Sides<String>,
    /// Each side's mean strength going in and coming out, in men and epic health together.
    pub start: Sides<Interval>,
    pub survivors: Sides<Interval>,
    /// The same for each side's men alone, and for its epic health alone, where it has any.
    pub men: Sides<Option<Strength>>,
    pub epic_health: Sides<Option<Strength>>,
    /// The units that bring their survivors from an earlier battle.
    pub carried: Vec<String>,
    /// Each hero's risk of being lost by the end of this battle.
    pub heroes: Vec<HeroResult>,
}

/// A side's mean men, or epic health, before and after a battle.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Strength {
    pub start: Interval,
    pub survivors: Interval,
}

/// How the followed army does over the whole campaign.
#[derive(Debug, Serialize)]
pub struct Overall {
    pub wins_all: Rate,
    pub wins_last: Rate,
    /// How often the army wins none of its battles, exactly one, and so on.
    pub by_wins: Vec<Rate>,
}

/// Plays the scenarios in order, on through defeats. A hero whose name appears again is the same hero. So is a unit
/// with its own `name` and the same numbers; any other that recurs must say whether it `returns`.
pub fn campaign(scenarios: &[Scenario], options: &Options) -> Result<Campaign, Error> {
    check_rules(scenarios)?;
    let (wars, chain) = (options.count()?, Chain::planned(scenarios, options)?);
    options.progress.expect(wars);
    let makers = (|| War::new(&chain, options.seed), || Counts::new(&chain));
    let counts = share_out(1..wars + 1, chain.units, &options.progress, makers, War::play)?;

    // No side ever has more than everyone in the campaign.
    let most = chain.links.iter().flat_map(|link| link.game.side_strengths()).flatten().sum::<i64>();
    let stages: Vec<Stage> =
        chain.links.iter().zip(&counts.stages).map(|(link, counts)| Stage::new(link, counts, wars, most)).collect();
    let last = &stages[stages.len() - 1];
    let overall = Overall {
        wins_all: last.unbeaten,
        wins_last: last.wins,
        by_wins: counts.by_wins.iter().map(|&count| Rate::new(count, wars)).collect(),
    };
    let basis_of = |stage: usize| {
        let link = &chain.links[stage];
        let mut basis = Provenance::new(&scenarios[stage], &*link.game, options.seed, wars);
        basis.warnings.extend(Observed::new(&*link.game, &counts.stages[stage].activity).warnings());
        basis.warnings.extend(link.strangers.iter().map(|name| {
            format!("{name} has `returns = true`, but no earlier battle has that unit, so it comes fresh.")
        }));
        if stage > 0 && link.carried.is_empty() {
            basis.warnings.push("No unit carries over: give one the same `name` as in an earlier battle.".into());
        }
        basis.about(&format!("battle {}", stage + 1))
    };
    let mut basis = basis_of(0).with_plans_for_each("battle, at full strength", chain.links[0].game.matchup());
    (1..stages.len()).for_each(|stage| basis.absorb(basis_of(stage)));
    Ok(Campaign { army: basis.armies[chain.links[0].followed].clone(), basis, stages, overall })
}

type Games = Vec<Box<dyn Game>>;

/// Each battle of one of the campaigns that [`campaign`] plays. The first is number 1.
pub fn replay_campaign(scenarios: &[Scenario], number: u64, options: &Options) -> Result<(Games, Vec<Replay>), Error> {
    check_rules(scenarios)?;
    let chain = Chain::planned(scenarios, options)?;
    let replays = War::new(&chain, options.seed).replay(number);
    Ok((chain.links.into_iter().map(|link| link.game).collect(), replays))
}

fn check_rules(scenarios: &[Scenario]) -> Result<(), Problem> {
    let Some(first) = scenarios.first() else {
        return Err(Problem::new("a campaign needs a scenario").help("name its battles in order"));
    };
    let Some(other) = scenarios.iter().find(|scenario| scenario.rules() != first.rules()) else { return Ok(()) };
    let message =
        format!("{} uses the {} rules, but {} uses {}", other.name(), other.rules(), first.name(), first.rules());
    Err(Problem::new(message).help("survivors can be carried only within one rule system"))
}

impl Stage {
    fn new(link: &Link, counts: &StageCounts, wars: u64, most: i64) -> Self {
        let (matchup, outcomes) = (link.game.matchup(), OutcomeRates::new(counts.activity.outcomes()));
        let mean = |sums: &StrengthSums| Sides::from_fn(|side| sums.mean(side, Part::Both, wars, most));
        let strength = |part: Part| {
            Sides::from_fn(|side| {
                let [start, survivors] =
                    [&counts.start, &counts.survivors].map(|sums| sums.mean(side, part, wars, most));
                (part.of(link.game.side_strengths()[side]) > 0).then_some(Strength { start, survivors })
            })
        };
        Self {
            scenario: matchup.name.clone(),
            role: SIDES[link.followed],
            wins: outcomes.all()[link.followed],
            unbeaten: Rate::new(counts.unbeaten, wars),
            wiped_out: Rate::new(counts.wiped_out, wars),
            unopposed: Rate::new(counts.unopposed, wars),
            outcomes,
            armies: Sides::from_fn(|side| matchup.armies[side].name.clone()),
            played: Sides::from_fn(|side| crate::planner::sentence(matchup, side)),
            start: mean(&counts.start),
            survivors: mean(&counts.survivors),
            men: strength(Part::Men),
            epic_health: strength(Part::EpicHealth),
            carried: link.carried.clone(),
            heroes: HeroResult::all(&*link.game, &counts.heroes, wars),
        }
    }
}
