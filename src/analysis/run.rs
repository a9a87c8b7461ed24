//! The main job: who wins, at what cost, and who runs away.

use std::collections::BTreeMap;

use serde::Serialize;

use super::observed::{Observed, sets};
use super::{Case, Condition, Difficulty, HeroResult, Length, Options, OutcomeRates, Provenance, Rate, Sides, Spread};
use crate::Error;
use crate::batch::{Batch, Histogram, Merge, RoundTally, Tally, UnitTally};
use crate::battle::{Ending, Purpose, RoutCause};
use crate::rules::{Game, RuleOfThumb, System};
use crate::scenario::{SIDES, Scenario};

/// The result of [`run`].
#[derive(Serialize)]
pub struct Run {
    #[serde(flatten)]
    pub basis: Provenance,
    pub unit_turns: u64,
    pub outcomes: OutcomeRates,
    pub fair: bool,
    /// For the player characters' side, or else the defender.
    pub difficulty: Difficulty,
    pub ended_by: BTreeMap<String, Rate>,
    /// The round in which each kind of ending tends to come.
    pub ended_in: BTreeMap<String, Spread>,
    pub rounds: Spread,
    pub sides: Sides<SideResult>,
    pub units: Vec<UnitResult>,
    pub heroes: Vec<HeroResult>,
    /// The outcomes by who dealt the first damage: an association, not a cause.
    pub first_strike: Condition,
    /// The outcomes by each thing that is drawn before a battle: the gap, surprise, arrivals and gates.
    pub conditions: Vec<Condition>,
    /// The gaps at which the attacker does worst and best, if the odds hang on the gap.
    pub gap_swing: Option<[Case; 2]>,
    pub first_blood_in: Option<Spread>,
    pub first_rout_in: Option<Spread>,
    pub first_rout_causes: BTreeMap<String, Rate>,
    /// Each side that a short search shows could win over 10 points more; `None` until [`Run::look_for_better_play`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub better_play: Option<Vec<super::BetterPlay>>,
    /// The d20 book's rule of thumb.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub force_rating: Option<RuleOfThumb>,
    #[serde(skip)]
    pub(crate) tally: Tally,
    #[serde(skip)]
    pub(crate) game: Box<dyn Game>,
    #[serde(skip)]
    pub(crate) system: &'static System,
}

/// One army's result. Its strength is its men plus the health of its epic units.
#[derive(Clone, Debug, Serialize)]
pub struct SideResult {
    pub name: String,
    pub start: i64,
    pub casualties: Spread,
    /// From a `[now]` position: the part of those casualties that it has had already, and the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost_so_far: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_come: Option<Spread>,
    /// The same for its men alone, and for its epic health alone, where it has any.
    pub men: Option<Losses>,
    pub epic_health: Option<Losses>,
    /// Its casualties in the battles that it won: among its men, unless it has none.
    pub casualties_given_victory: Option<Spread>,
}

/// A side's men, or its epic health.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Losses {
    pub start: i64,
    /// From a `[now]` position: the part of its casualties that it has had already.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost_so_far: Option<i64>,
    pub casualties: Spread,
}

/// One unit's result, with its splinters.
#[derive(Clone, Debug, Serialize)]
pub struct UnitResult {
    pub side: &'static str,
    pub name: String,
    pub start: i32,
    /// Its strength is health, and not men.
    pub epic: bool,
    pub casualties: Spread,
    /// From a `[now]` position: the part of those casualties that it has had already.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost_so_far: Option<i32>,
    pub routed: Rate,
    pub destroyed: Rate,
    pub fled: Rate,
    pub escaped: Rate,
    pub routed_first: Rate,
    /// A mercenary's final wage, in percent of its first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wage_bill: Option<Spread>,
}

/// Plays a scenario, and estimates its odds, casualties and routs.
pub fn run(scenario: &Scenario, options: &Options) -> Result<Run, Error> {
    options.count()?;
    run_game(scenario, options.ready(scenario)?, options, Purpose::Results)
}

/// The same for a game whose plans are made. [`Purpose::Details`] adds what the charts of strength and losses need.
pub fn run_game(scenario: &Scenario, game: Box<dyn Game>, options: &Options, purpose: Purpose) -> Result<Run, Error> {
    let most = options.count()?;
    options.progress.expect(most);
    let batch = options.batch(&*game);
    let tally = match options.length {
        Length::Battles(_) => batch.tally(1..most + 1, purpose)?,
        Length::Precision(half_width) => play_until(batch, half_width, most, purpose)?,
    };
    Ok(Run::new(scenario, game, options.seed, tally))
}

/// Looks at the intervals only at fixed battle counts, so that threads cannot change where it stops.
fn play_until(batch: Batch<'_>, half_width: f64, most: u64, purpose: Purpose) -> Result<Tally, Error> {
    let mut tally = batch.tally(1..(most / 16).max(100) + 1, purpose)?;
    while OutcomeRates::new(tally.outcomes).all().iter().any(|rate| rate.half_width() > half_width) {
        let played = tally.battles();
        let next = if played < most { (played + played / 4).min(most) } else { played + played / 50 + 1 };
        tally.merge(batch.tally(played + 1..next + 1, purpose)?);
    }
    Ok(tally)
}

impl Run {
    /// Fills in [`Run::better_play`].
    pub fn look_for_better_play(&mut self, options: &Options) -> Result<(), Error> {
        self.better_play = Some(super::advice::better_play(&*self.game, options)?);
        Ok(())
    }
    pub(crate) fn new(scenario: &Scenario, game: Box<dyn Game>, seed: u64, tally: Tally) -> Self {
        let (matchup, battles) = (game.matchup(), tally.battles());
        let mut basis = Provenance::new(scenario, &*game, seed, battles);
        basis.warnings.extend(Observed::new(&*game, &tally.activity).warnings());
        let (outcomes, conditions) = (OutcomeRates::new(tally.outcomes), Condition::drawn(matchup, &tally));
        let is_in_play = |ending| ending == Ending::Beaten || matchup.armies.iter().any(|army| sets(army, ending));
        let endings = || {
            let all = Ending::ALL.iter().zip(&tally.endings);
            all.filter(|&(&ending, rounds)| rounds.count() > 0 || is_in_play(ending))
        };
        let mut rounds = tally.endings[0].clone();
        tally.endings[1..].iter().for_each(|ending| rounds.merge(ending.clone()));
        let causes = RoutCause::ALL.iter().zip(&tally.first_rout_causes).filter(|(_, count)| **count > 0);
        Self {
            basis,
            unit_turns: tally.unit_turns,
            better_play: None,
            fair: outcomes.is_fair(),
            difficulty: outcomes.difficulty(matchup.players_side()),
            outcomes,
            ended_by: endings()
                .map(|(ending, rounds)| (ending.to_string(), Rate::new(rounds.count(), battles)))
                .collect(),
            ended_in: endings()
                .filter_map(|(ending, rounds)| Some((ending.to_string(), Spread::if_any(rounds)?)))
                .collect(),
            rounds: Spread::of(&rounds),
            sides: Sides::from_fn(|side| side_result(&*game, &tally, side)),
            units: units(&*game, &tally),
            heroes: HeroResult::all(&*game, &tally.heroes, battles),
            first_strike: Condition::first_strike(matchup, &tally),
            gap_swing: matchup.lines.gap_factor.and_then(|factor| conditions[factor].swing()),
            conditions,
            first_blood_in: Spread::if_any(&tally.first_blood),
            first_rout_in: Spread::if_any(&tally.first_rout),
            first_rout_causes: causes
                .map(|(cause, &count)| (cause.to_string(), Rate::new(count, tally.first_rout.count())))
                .collect(),
            force_rating: game.rule_of_thumb(),
            system: scenario.system(),
            tally,
            game,
        }
    }

    /// Each side's strength after each round, as men and as epic health. A battle that has ended keeps its last.
    pub(crate) fn strength_by_round(&self) -> Vec<[[Spread; 2]; 2]> {
        let mut ended: Vec<Histogram> = Vec::new();
        let after = |round: &RoundTally| {
            ended.merge(round.ended.clone());
            let mut all = round.going_on.clone();
            all.merge(ended.clone());
            [0, 1].map(|side| [0, 1].map(|part| Spread::of(&all[2 * side + part])))
        };
        self.tally.strength.iter().map(after).collect()
    }
}

fn side_result(game: &dyn Game, tally: &Tally, side: usize) -> SideResult {
    let (start, own) = (game.side_strengths()[side], &tally.sides[side]);
    let so_far = game.lost_so_far().map(|lost| {
        let own = game.matchup().units.iter().zip(lost).filter(|(unit, _)| unit.side == side);
        [false, true].map(|is_epic| {
            own.clone().filter(|(unit, _)| unit.is_epic == is_epic).map(|(_, &lost)| i64::from(lost)).sum::<i64>()
        })
    });
    let lost_so_far = so_far.map(|[men, health]| men + health);
    let part = |part: usize| {
        (start[part] > 0).then(|| Losses {
            start: start[part],
            lost_so_far: so_far.map(|lost| lost[part]),
            casualties: Spread::of(own.apart.get(part).unwrap_or(&own.casualties)),
        })
    };
    SideResult {
        name: game.matchup().armies[side].name.clone(),
        start: start[0] + start[1],
        casualties: Spread::of(&own.casualties),
        lost_so_far,
        to_come: lost_so_far.map(|lost| Spread::of(&own.casualties).less(lost)),
        men: part(0),
        epic_health: part(1),
        casualties_given_victory: Spread::if_any(&own.given_victory),
    }
}

fn units(game: &dyn Game, tally: &Tally) -> Vec<UnitResult> {
    let (matchup, battles) = (game.matchup(), tally.battles());
    let result = |(index, own): (usize, &UnitTally)| {
        let unit = &matchup.units[index];
        let [routed, destroyed, fled, escaped] = own.fates.map(|count| Rate::new(count, battles));
        UnitResult {
            side: SIDES[unit.side],
            name: unit.name.clone(),
            start: game.strength(index),
            epic: unit.is_epic,
            casualties: Spread::of(&own.casualties),
            lost_so_far: game.lost_so_far().map(|lost| lost[index]),
            routed,
            destroyed,
            fled,
            escaped,
            routed_first: Rate::new(own.routed_first, battles),
            wage_bill: matchup.paid_units.binary_search(&index).ok().map(|paid| Spread::of(&tally.wages[paid])),
        }
    };
    tally.units.iter().enumerate().map(result).collect()
}
