//! How should I run this side, and what will clever players do to it?

use rayon::prelude::*;
use serde::Serialize;

use super::observed::Observed;
use super::{Difference, Options, OutcomeRates, Provenance, Sides, blocks};
use crate::batch::{Activity, Merge, merge_fields, share_out};
use crate::battle::{Change, Plan, Purpose};
use crate::rules::Game;
use crate::scenario::{SIDES, Scenario, Tactics};
use crate::{Error, planner};

/// A written order, or better play, is worth a remark from this gain.
const NOTABLE_GAIN: f64 = 0.1;
/// At most so many written orders and targets of a side are put to the test, and so many parts of a plan are priced.
const MOST_TESTED: usize = 8;
/// Better play is checked for a verdict on this share of a run's battles, within these limits.
const REMARK_SHARE: u64 = 16;
const BATTLES_FOR_A_REMARK: [u64; 2] = [20, 600];

/// The result of [`plan`].
#[derive(Debug, Serialize)]
pub struct Advice {
    #[serde(flatten)]
    pub basis: Provenance,
    /// As the scenario stands.
    pub outcomes: OutcomeRates,
    #[serde(flatten)]
    pub sides: Sides<BestPlan>,
    /// When both sides follow their best plans.
    pub outcomes_at_best: OutcomeRates,
}

/// The best that a side was found to be able to do.
#[derive(Debug, Serialize)]
pub struct BestPlan {
    /// As for `--set`.
    pub set: Vec<String>,
    /// In its own win rate, and the outcomes, when it alone follows the plan. The enemy answers as its tactics allow.
    pub gain: Difference,
    pub outcomes: OutcomeRates,
    pub parts: Vec<PlanPart>,
    /// What the GM wrote that costs the side over 10 points.
    pub costly: Vec<CostlyOrder>,
}

/// One choice of a plan, and the wins that the side loses without it.
#[derive(Debug, Serialize)]
pub struct PlanPart {
    pub set: String,
    pub words: String,
    pub worth: Difference,
}

/// A value, and the wins that its side gains if that is left to the plan.
#[derive(Debug, Serialize)]
pub struct CostlyOrder {
    pub path: String,
    pub value: String,
    pub gain: Difference,
}

/// A side that would win over 10 points more if it were played better.
#[derive(Clone, Debug, Serialize)]
pub struct BetterPlay {
    pub side: &'static str,
    pub gain: Difference,
}

/// A game, and the plan to play it by.
type Contender<'a> = (&'a dyn Game, &'a Plan);

fn as_planned(game: &dyn Game) -> Contender<'_> {
    (game, &game.matchup().plan)
}

#[derive(Default)]
struct Paired {
    activity: Activity,
    gained: u64,
    lost: u64,
}

merge_fields!(Paired: activity, gained, lost);

/// What a side gains in the first over the second on the same dice, and what happened in the first.
fn gain(
    side: usize,
    contenders: [Contender<'_>; 2],
    battles: u64,
    options: &Options,
) -> Result<(Difference, Activity), Error> {
    let table = || {
        contenders.map(|(game, plan)| {
            let mut simulator = game.simulator(Purpose::Results);
            simulator.adopt(plan);
            simulator
        })
    };
    options.progress.expect(battles);
    let mut paired = Paired::default();
    for numbers in blocks(battles) {
        let units = contenders[0].0.matchup().units.len();
        paired.merge(share_out(
            numbers,
            units,
            &options.progress,
            (table, Paired::default),
            |simulators, paired, number| {
                let [won, won_before] = simulators
                    .each_mut()
                    .map(|simulator| simulator.play(options.seed, number, None).outcome as usize == side);
                paired.activity.add(simulators[0].record());
                paired.gained += u64::from(won && !won_before);
                paired.lost += u64::from(!won && won_before);
            },
        )?);
    }
    let mut difference = Difference::paired(paired.gained, paired.lost, battles);
    Difference::judge([&mut difference].into_iter());
    Ok((difference, paired.activity))
}

/// Finds each side's best plan, and what it is worth.
pub fn plan(scenario: &Scenario, options: &Options) -> Result<Advice, Error> {
    let (game, battles) = (options.ready(scenario)?, options.count()?);
    options.progress.expect(battles);
    let activity = options.batch(&*game).activity(1..battles + 1)?;
    let [attacker, defender] = [0, 1].map(|side| best_plan(scenario, &*game, side, options));
    let (attacker, defender) = (attacker?, defender?);
    let both = options.ready(&with(scenario, attacker.set.iter().chain(&defender.set))?)?;
    options.progress.expect(battles);
    let mut basis = Provenance::new(scenario, &*game, options.seed, battles);
    basis.warnings.extend(Observed::new(&*game, &activity).warnings());
    Ok(Advice {
        basis,
        outcomes: OutcomeRates::new(activity.outcomes()),
        sides: Sides { attacker, defender },
        outcomes_at_best: OutcomeRates::new(options.batch(&*both).outcomes(1..battles + 1)?),
    })
}

fn with<'a>(scenario: &Scenario, changes: impl IntoIterator<Item = &'a String>) -> Result<Scenario, Error> {
    let mut changed = scenario.clone();
    changes.into_iter().try_for_each(|change| changed.set(change))?;
    Ok(changed)
}

/// The plan that the side would make if it were cunning, or no change if that proves worse than it is played now.
fn best_plan(scenario: &Scenario, game: &dyn Game, side: usize, options: &Options) -> Result<BestPlan, Error> {
    let (battles, name) = (options.count()?, SIDES[side]);
    let searching =
        with(&scenario.without_saved_plan(), &[format!("{name}.tactics=cunning"), format!("{name}.plans=true")])?;
    let cunning = options.ready(&searching)?;
    let (matchup, mut set) = (cunning.matchup(), planner::settings(scenario, cunning.matchup(), side));
    let mut own = matchup.plan.choices().iter().filter(|choice| matchup.side_of(choice) == side);
    let has_own_level = own.any(|choice| matches!(choice.change, Change::Tactics(_)));
    if !has_own_level && game.matchup().armies[side].tactics != Tactics::Cunning {
        set.insert(0, format!("{name}.tactics={}", Tactics::Cunning));
    }
    let followed = options.ready(&with(scenario, &set)?)?;
    let (planned, set, (gain, activity)) =
        match gain(side, [as_planned(&*followed), as_planned(game)], battles, options)? {
            (worse, _) if worse.mean < 0.0 => {
                options.progress.expect(battles);
                (game, Vec::new(), (Difference::none(), options.batch(game).activity(1..battles + 1)?))
            }
            measured => (&*cunning, set, measured),
        };
    let outcomes = OutcomeRates::new(activity.outcomes());
    Ok(BestPlan {
        set,
        gain,
        outcomes,
        parts: parts(scenario, planned, side, options)?,
        costly: costly_orders(scenario, game, side, options)?,
    })
}

fn parts(scenario: &Scenario, game: &dyn Game, side: usize, options: &Options) -> Result<Vec<PlanPart>, Error> {
    let matchup = game.matchup();
    let own = matchup.plan.choices().iter().filter(|choice| matchup.side_of(choice) == side);
    let part = |(choice, set)| {
        let without = matchup.plan.only(|other| other != choice);
        let (worth, _) = gain(side, [as_planned(game), (game, &without)], options.count()?.div_ceil(2), options)?;
        Ok(PlanPart { set, words: planner::in_words(matchup, choice), worth })
    };
    own.zip(planner::settings(scenario, matchup, side)).take(MOST_TESTED).map(part).collect()
}

fn costly_orders(
    scenario: &Scenario,
    game: &dyn Game,
    side: usize,
    options: &Options,
) -> Result<Vec<CostlyOrder>, Error> {
    let test = |(path, value, without): (String, String, Scenario)| {
        let freed = options.ready(&without.without_saved_plan())?;
        let (gain, _) = gain(side, [as_planned(&*freed), as_planned(game)], options.count()?.div_ceil(2), options)?;
        Ok((gain.real && gain.mean > NOTABLE_GAIN).then_some(CostlyOrder { path, value, gain }))
    };
    let written = scenario.without_each_order(side).filter(|(.., without)| without.check().is_ok());
    let tested: Vec<_> =
        written.take(MOST_TESTED).collect::<Vec<_>>().into_par_iter().map(test).collect::<Result<_, Error>>()?;
    Ok(tested.into_iter().flatten().collect())
}

/// The sides that a short search shows to be played well below their best, against the same enemy plan.
pub(super) fn better_play(game: &dyn Game, options: &Options) -> Result<Vec<BetterPlay>, Error> {
    let ([fewest, most], mut found) = (BATTLES_FOR_A_REMARK, Vec::new());
    let battles = (options.count()? / REMARK_SHARE).clamp(fewest, most);
    for (side, name) in SIDES.into_iter().enumerate() {
        let Some(better) = planner::better_play(game, side, &options.progress)? else { continue };
        let (gain, _) = gain(side, [(game, &better), as_planned(game)], battles, options)?;
        found.extend((gain.real && gain.mean > NOTABLE_GAIN).then_some(BetterPlay { side: name, gain }));
    }
    Ok(found)
}
