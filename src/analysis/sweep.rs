//! How the odds move as one or two values do.

use std::sync::Mutex;

use rayon::prelude::*;
use serde::Serialize;

use super::axis::{Axis, compile_at};
use super::observed::Observed;
use super::unused::Unused;
use super::{Difficulty, Options, OutcomeRates, Provenance, check_each};
use crate::Error;
use crate::batch::Merge;
use crate::input::{Problem, Problems};
use crate::planner::Start;
use crate::rules::Game;
use crate::scenario::Scenario;

const MOST_POINTS: usize = 10_000;

/// The result of [`sweep`].
#[derive(Debug, Serialize)]
pub struct Sweep {
    #[serde(flatten)]
    pub basis: Provenance,
    pub battles_per_point: u64,
    pub axes: Vec<SweepAxis>,
    /// With two axes, the second changes fastest.
    pub points: Vec<SweepPoint>,
}

/// One `--vary`.
#[derive(Debug, Serialize)]
pub struct SweepAxis {
    pub path: String,
    pub values: Vec<String>,
}

/// The odds at one value of each axis.
#[derive(Debug, Serialize)]
pub struct SweepPoint {
    pub values: Vec<String>,
    pub outcomes: OutcomeRates,
    pub fair: bool,
    /// For the player characters' side, or else the defender.
    pub difficulty: Difficulty,
}

/// Plays every combination of one or two `--vary` ranges, each on the same dice.
pub fn sweep(scenario: &Scenario, vary: &[impl AsRef<str>], options: &Options) -> Result<Sweep, Error> {
    let axes = vary.iter().map(|text| Axis::parse(scenario, text.as_ref())).collect::<Result<Vec<Axis>, Problem>>()?;
    let count = count_points(&axes)?;
    let point = |number: usize| match &axes[..] {
        [first, second] => vec![(first, number / second.values.len()), (second, number % second.values.len())],
        _ => vec![(&axes[0], number)],
    };
    // Points are compiled again when they are played, so that memory does not grow with their number.
    let compile = |number: usize| compile_at(scenario, &point(number));
    check_each(0..count, compile)?;
    let battles = options.count()?;
    let mut basis = basis_of_all(count, compile, options.seed, battles * count as u64)?;
    options.progress.expect(basis.battles);
    // The point in the middle of each range is the nearest to all the others.
    let middle = axes.iter().map(|axis| (axis, axis.values.len() / 2)).collect::<Vec<_>>();
    let middle = options.ready(&compile_at(scenario, &middle)?.0)?;
    let observed = Mutex::new(Observed::default());
    let play = |number: usize| {
        let (varied, game) = compile(number)?;
        let game = options.planned(&varied, game, Start::From(&middle.matchup().plan))?;
        let activity = options.batch(&*game).activity(1..battles + 1)?;
        observed.lock().expect("no thread panics").merge(Observed::new(&*game, &activity));
        let outcomes = OutcomeRates::new(activity.outcomes());
        Ok(SweepPoint {
            values: point(number).iter().map(|(axis, index)| axis.values.get(*index)).collect(),
            outcomes,
            fair: outcomes.is_fair(),
            difficulty: outcomes.difficulty(basis.players_side),
        })
    };
    let points = (0..count).into_par_iter().map(play).collect::<Result<_, Error>>()?;
    basis.warnings.extend(observed.into_inner().expect("no thread panics").warnings());
    let axis = |axis: &Axis| SweepAxis {
        path: axis.path.clone(),
        values: (0..axis.values.len()).map(|index| axis.values.get(index)).collect(),
    };
    Ok(Sweep { basis, battles_per_point: battles, axes: axes.iter().map(axis).collect(), points })
}

/// What `count` points rest on. A value is said to have no effect only if it has none at any of them.
fn basis_of_all(
    count: usize,
    compile: impl Fn(usize) -> Result<(Scenario, Box<dyn Game>), Problems>,
    seed: u64,
    battles: u64,
) -> Result<Provenance, Problems> {
    let (first, game) = compile(0)?;
    let mut unused = Unused::all(&first, &*game);
    for number in (1..count).rev() {
        if unused.is_empty() {
            break;
        }
        let (scenario, game) = compile(number)?;
        Unused::keep_shared(&mut unused, &scenario, &*game);
    }
    let mut basis =
        Provenance::without_warnings(&first, &*game, seed, battles).with_plans_for_each("point", game.matchup());
    basis.warn_of_unused(&unused);
    basis.warn_of_matchup(game.matchup());
    basis.warn_of_matchup(compile(count - 1)?.1.matchup());
    Ok(basis)
}

fn count_points(axes: &[Axis]) -> Result<usize, Problem> {
    let count = match axes {
        [only] => only.values.len(),
        [a, b] if a.address.is(&b.address) => {
            return Err(Problem::new(format!("`{}` is varied twice", a.path)).help("vary two different values"));
        }
        [a, b] => a.values.len().saturating_mul(b.values.len()),
        _ => {
            let help = "give --vary once for a curve, or twice for a heat map";
            return Err(Problem::new("a sweep varies one value or two").help(help));
        }
    };
    if count > MOST_POINTS {
        let help = "the limit is 10,000 points; give a range a step, as in 50..3000:50";
        return Err(Problem::new(format!("this sweep has {count} points")).help(help));
    }
    Ok(count)
}
