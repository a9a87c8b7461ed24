//! What value makes the fight fair, or meets another goal.

mod checks;
mod curve;
mod goal;
mod search;
mod smallest;
mod solver;

use goal::Goal;
use search::Search;
use serde::Serialize;
use solver::Solver;

use super::axis::Axis;
use super::dials::{Dial, dials};
use super::{Case, Options, OutcomeRates, Provenance, Rate};
use crate::Error;
use crate::input::Problem;
use crate::scenario::Scenario;

/// [`make_fair`] looks this many steps either way.
const WIDE_REACH: i32 = 32;

/// The result of [`balance`].
#[derive(Debug, Serialize)]
pub struct Balance {
    #[serde(flatten)]
    pub basis: Provenance,
    /// What is measured, in words.
    pub measure: String,
    /// The share that it should be.
    pub goal: f64,
    /// How far from the goal still counts as meeting it.
    pub tolerance: f64,
    /// The answer, or with nothing to vary the smallest of the changes.
    #[serde(flatten)]
    pub answer: Change,
    /// With nothing to vary: the measure as the scenario stands.
    pub now: Option<Rate>,
    /// With nothing to vary: the outcomes as it stands, and the gaps that are worst and best for the attacker.
    pub outcomes_now: Option<OutcomeRates>,
    pub gap_swing_now: Option<[Case; 2]>,
    /// With nothing to vary: the smallest single changes that meet the goal.
    pub changes: Vec<Change>,
    #[serde(skip)]
    pub(crate) wants_evenness: bool,
    #[serde(skip)]
    pub(crate) is_met_now: bool,
}

/// The best value of one path.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub path: String,
    pub reached: bool,
    /// As it would be typed.
    pub value: String,
    pub was: Option<String>,
    /// The measure at that value, from fresh battles.
    pub result: Rate,
    pub outcomes: OutcomeRates,
    /// What to give `--set`.
    pub set: String,
    /// About the first and the last value that also meet the goal.
    pub close_enough: Option<[String; 2]>,
    /// If the curve is uneven there: the nearest value that misses the goal.
    pub jump: Option<Point>,
    /// How far one step in the range moves the measure there.
    pub per_step: Option<f64>,
    /// A step or two takes the fight from one side of the goal to the other.
    pub cliff: bool,
    /// If no value meets the goal: those on either side of it, or failing that the ends of the range.
    pub either_side: Vec<Point>,
    /// Other places where the curve crosses the goal.
    pub also_near: Vec<String>,
    pub gap_swing: Option<[Case; 2]>,
    /// Every value that the search tried.
    pub points: Vec<Point>,
}

/// The measure at one value.
#[derive(Clone, Debug, Serialize)]
pub struct Point {
    pub value: String,
    pub result: Rate,
    /// Among all the battles that were played there.
    pub stalemates: Rate,
}

/// Finds the value that meets a goal. `vary` and `goal` are written as on the command line. The answer is confirmed
/// on `options`' number of fresh battles, and the search gets up to twice as many. With no `vary`, it tries each stat.
pub fn balance(
    scenario: &Scenario,
    vary: Option<&str>,
    goal: Option<&str>,
    options: &Options,
) -> Result<Balance, Error> {
    let axis = vary.map(|vary| Axis::parse(scenario, vary)).transpose()?;
    balance_on(scenario, axis, goal, options)
}

/// Finds the value of one path that makes the fight fair, over a wide range about its present one.
pub fn make_fair(scenario: &Scenario, path: &str, options: &Options) -> Result<Balance, Error> {
    let blank = || Problem::new(format!("`{path}` has no value to start from")).help("give it one first");
    let mut dial = Dial::new(scenario, path, 1.0).ok_or_else(blank)?;
    dial.step = dial.now.parse::<f64>().map_or(1.0, |number| (number.abs() / 10.0).round().max(1.0));
    balance_on(scenario, Some(dial.fine_axis(scenario, WIDE_REACH)), None, options)
}

fn balance_on(
    scenario: &Scenario,
    axis: Option<Axis>,
    goal: Option<&str>,
    options: &Options,
) -> Result<Balance, Error> {
    let game = scenario.compile()?;
    let goal = Goal::parse(goal, &*game)?;
    let solver = Solver::new(scenario, &goal, options)?;
    let (answer, basis, unchanged, changes) = if let Some(axis) = axis {
        options.progress.expect(solver.battles_to_solve());
        let (answer, basis) = solver.solve(&axis, Search::best)?;
        (answer, basis, None, Vec::new())
    } else {
        let nothing =
            || Problem::new("this scenario has no stat to vary").help("name a value and its range with --vary");
        let (score, run) = solver.confirm_unchanged()?;
        let mut changes = solver.smallest_changes(&dials(scenario, &*game))?;
        let answer = changes.first().cloned().ok_or_else(nothing)?;
        changes.retain(|change| change.reached);
        (answer, run.basis.clone(), Some((score.rate(), run)), changes)
    };
    Ok(Balance {
        basis: Provenance { battles: solver.played(), ..basis },
        measure: goal.subject.clone(),
        goal: goal.share,
        tolerance: goal.tolerance(),
        wants_evenness: goal.is_evenness(),
        answer,
        is_met_now: unchanged.as_ref().is_some_and(|(now, run)| goal.is_met(now, &run.outcomes)),
        now: unchanged.as_ref().map(|(now, _)| *now),
        outcomes_now: unchanged.as_ref().map(|(_, run)| run.outcomes),
        gap_swing_now: unchanged.and_then(|(_, run)| run.gap_swing),
        changes,
    })
}
