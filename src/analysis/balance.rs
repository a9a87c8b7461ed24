//! What value makes the fight fair, or meets another goal.

use rayon::prelude::*;
use serde::Serialize;

use super::axis::{Axis, compile_at};
use super::dials::{Dial, dials};
use super::goal::Score;
use super::run::Case;
use super::search::Search;
use super::{Basis, Goal, Options, OutcomeRates, Rate, Run};
use crate::Error;
use crate::batch::{Merge, Tally};
use crate::battle::Purpose;
use crate::input::Problem;
use crate::scenario::Scenario;

/// The search plays battles from this number on, so that those which confirm its answer are fresh, and are the very
/// ones that `run` plays with the same seed.
const SEARCH_STARTS_AT: u64 = 1 << 40;
/// So many of a long range's values are checked before any battle, evenly spread, and so many at its start.
const VALUES_CHECKED: usize = 64;
const MOST_OFFERED: usize = 3;
/// With nothing to vary, each stat is tried this many steps either way.
const STEPS_TRIED: i32 = 8;

/// The result of [`balance`].
#[derive(Debug, Serialize)]
pub struct Balance {
    #[serde(flatten)]
    pub basis: Basis,
    /// What is measured, in words, and the share that it should be.
    pub measure: String,
    pub goal: f64,
    pub tolerance: f64,
    /// The answer, or with nothing to vary the smallest of the changes.
    #[serde(flatten)]
    pub answer: Change,
    /// With nothing to vary: the measure as the scenario stands, and the smallest single changes that meet the goal.
    pub now: Option<Rate>,
    pub changes: Vec<Change>,
    #[serde(skip)]
    pub wants_evenness: bool,
}

/// The best value of one path.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub path: String,
    pub reached: bool,
    /// As it would be typed.
    pub value: String,
    pub was: Option<String>,
    /// The measure at that value, and the outcomes, from fresh battles.
    pub result: Rate,
    pub outcomes: OutcomeRates,
    /// What to give `--set`.
    pub set: String,
    /// About the first and the last value that also meet the goal.
    pub close_enough: Option<[String; 2]>,
    /// How far one step in the range moves the measure there.
    pub per_step: Option<f64>,
    /// A step or two takes the fight from one side of the goal to the other.
    pub cliff: bool,
    /// If no value meets the goal, those on either side of it; else the ends of the range.
    pub either_side: Vec<Point>,
    /// Other places where the curve crosses the goal.
    pub also_near: Vec<String>,
    pub gap_swing: Option<[Case; 2]>,
    /// Every value that the search tried.
    pub points: Vec<Point>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Point {
    pub value: String,
    pub result: Rate,
    #[serde(skip)]
    pub index: usize,
}

struct Balancer<'a> {
    scenario: &'a Scenario,
    goal: Goal,
    options: &'a Options,
    battles: u64,
}

/// Finds the value that meets a goal. `vary` and `goal` are written as on the command line. The answer is confirmed
/// on `options`' number of fresh battles, and the search gets twice as many. With no `vary`, it tries each stat.
pub fn balance(
    scenario: &Scenario,
    vary: Option<&str>,
    goal: Option<&str>,
    options: &Options,
) -> Result<Balance, Error> {
    balance_on(scenario, vary.map(|vary| Axis::parse(scenario, vary)).transpose()?, goal, options)
}

/// Finds the value of one path that makes the fight fair, over a wide range about its present one.
pub fn make_fair(scenario: &Scenario, path: &str, options: &Options) -> Result<Balance, Error> {
    let blank = || Problem::new(format!("`{path}` has no value to start from")).help("give it one first");
    let mut dial = Dial::new(scenario, path, 1.0).ok_or_else(blank)?;
    dial.step = dial.now.parse::<f64>().map_or(1.0, |number| (number.abs() / 10.0).round().max(1.0));
    balance_on(scenario, Some(dial.fine_axis(scenario, 4 * STEPS_TRIED)), None, options)
}

fn balance_on(
    scenario: &Scenario,
    axis: Option<Axis>,
    goal: Option<&str>,
    options: &Options,
) -> Result<Balance, Error> {
    let game = scenario.compile()?;
    let balancer = Balancer {
        scenario,
        goal: Goal::parse(goal, game.plan(), game.wounds_heroes())?,
        options,
        battles: options.count()?,
    };
    let (changes, now, battles) = match axis {
        Some(axis) => {
            options.progress.plan(3 * balancer.battles);
            let (change, battles) = balancer.solve(&axis)?;
            (vec![change], None, battles)
        }
        None => balancer.smallest_changes(&dials(scenario, &*game))?,
    };
    let nothing = || Problem::new("this scenario has no stat to vary").help("name a value and its range with --vary");
    let Balancer { goal, .. } = balancer;
    Ok(Balance {
        basis: Basis::new(scenario, &*game, options.seed, battles),
        goal: goal.share,
        tolerance: goal.tolerance(),
        wants_evenness: goal.is_evenness(),
        measure: goal.subject,
        answer: changes.first().cloned().ok_or_else(nothing)?,
        changes: changes.into_iter().filter(|change| now.is_some() && change.reached).collect(),
        now,
    })
}

impl Balancer<'_> {
    fn search(&self, axis: &Axis, budget: u64) -> Result<Search, Error> {
        let (len, now) = (axis.values.len(), self.scenario.value(&axis.address));
        let start = (0..len).step_by(len.div_ceil(100_000)).find(|&index| Some(axis.values.get(index)) == now);
        let mut next = SEARCH_STARTS_AT;
        Search::run(len, start, self.goal.share, budget, &mut |index, battles| {
            let (_, game) = compile_at(self.scenario, &[(axis, index)])?;
            next += battles;
            let add = |score: &mut Score, _, record: &_| score.merge(self.goal.score(game.plan(), record));
            Ok(self.options.batch(&*game).fold(next - battles..next, Purpose::Results, Score::default, add)?)
        })
    }

    /// Also gives the battles played.
    fn solve(&self, axis: &Axis) -> Result<(Change, u64), Error> {
        let len = axis.values.len();
        let mut checked: Vec<usize> = (0..len.min(VALUES_CHECKED / 8))
            .chain((0..=VALUES_CHECKED).map(|part| (len - 1) / VALUES_CHECKED * part))
            .chain([len - 1])
            .collect();
        checked.extend(0..if len <= 4 * VALUES_CHECKED { len } else { 0 });
        checked.sort_unstable();
        checked.dedup();
        checked
            .par_iter()
            .find_map_first(|&index| compile_at(self.scenario, &[(axis, index)]).err())
            .map_or(Ok(()), Err)?;

        let search = self.search(axis, 2 * self.battles)?;
        let best = search.best();
        let (scenario, game) = compile_at(self.scenario, &[(axis, best)])?;
        let totals = || (Score::default(), Tally::new(&*game, Purpose::Results));
        let (score, tally) = self.options.batch(&*game).fold(
            1..self.battles + 1,
            Purpose::Results,
            totals,
            |(score, tally), number, record| {
                score.merge(self.goal.score(game.plan(), record));
                tally.add(game.plan(), number, record);
            },
        )?;
        let run = Run::new(&scenario, game, self.options.seed, tally);
        Ok((self.describe(axis, &search, best, score, run), search.spent + self.battles))
    }

    fn describe(&self, axis: &Axis, search: &Search, best: usize, score: Score, run: Run) -> Change {
        let (tolerance, result) = (self.goal.tolerance(), score.rate());
        let reached =
            if self.goal.is_evenness() { run.fair } else { (result.rate - self.goal.share).abs() <= tolerance };
        let sampled = |index: usize| search.samples[&index].rate();
        let point = |index: usize| Point {
            value: axis.values.get(index),
            result: if index == best { result } else { sampled(index) },
            index,
        };
        let points: Vec<Point> =
            search.samples.iter().filter(|(_, score)| score.whole > 0).map(|(&index, _)| point(index)).collect();
        let crossings = search.crossings();
        // Noise alone makes small samples cross the goal.
        let is_crossed = points.iter().any(|point| point.result.low > self.goal.share)
            && points.iter().any(|point| point.result.high < self.goal.share);
        let nearest =
            crossings.iter().filter(|_| is_crossed).min_by_key(|(low, high)| best.abs_diff(best.clamp(*low, *high)));
        let differ = |&&(a, b): &&(usize, usize)| sampled(a).high < sampled(b).low || sampled(b).high < sampled(a).low;
        let (first, last) = search.close_enough(best, tolerance);
        let jump = nearest
            .filter(differ)
            .and_then(|&(low, high)| Some((search.miss(high)? - search.miss(low)?) / (high - low) as f64));
        let per_step = search.line().filter(|_| reached).map(|line| line.slope).or(jump);
        let is_clear = |&index: &usize| {
            sampled(index).low > self.goal.share + tolerance || sampled(index).high < self.goal.share - tolerance
        };
        let is_apart = |(low, high): &&(usize, usize)| {
            search
                .samples
                .range(best.min(*high)..=best.max(*low).max(best.min(*high)))
                .any(|(index, _)| *index != best && is_clear(index))
        };
        Change {
            path: axis.path.clone(),
            reached,
            value: axis.values.get(best),
            was: self.scenario.value(&axis.address),
            result,
            outcomes: run.outcomes,
            set: axis.setting(best),
            close_enough: reached.then(|| [first, last].map(|index| axis.values.get(index))),
            cliff: per_step.is_some_and(|step| step.abs() > 2.0 * tolerance.max(0.04)),
            per_step,
            either_side: match nearest {
                _ if reached => Vec::new(),
                Some(&(low, high)) => vec![point(low), point(high)],
                None => points.first().into_iter().chain(points.last().filter(|_| points.len() > 1)).cloned().collect(),
            },
            also_near: crossings
                .iter()
                .filter(|crossing| {
                    is_crossed && Some(*crossing) != nearest && best.abs_diff(crossing.0) > 2 * (last - first)
                })
                .filter(is_apart)
                .take(3)
                .map(|(low, high)| axis.values.get(low.midpoint(*high)))
                .collect(),
            gap_swing: run.gap_swing,
            points,
        }
    }

    /// Screens every dial with a few battles, and solves those that need the fewest steps.
    fn smallest_changes(&self, dials: &[Dial]) -> Result<(Vec<Change>, Option<Rate>, u64), Error> {
        let (game, screening) = (self.scenario.compile()?, (self.battles / 8).max(self.battles.min(200)));
        self.options.progress.plan(self.battles * (1 + 3 * MOST_OFFERED as u64) + screening * dials.len() as u64);
        let add = |score: &mut Score, _, record: &_| score.merge(self.goal.score(game.plan(), record));
        let now = self.options.batch(&*game).fold(1..self.battles + 1, Purpose::Results, Score::default, add)?.rate();
        let screen = |dial: &Dial| {
            let axis = dial.axis(self.scenario, STEPS_TRIED);
            let search = self.search(&axis, if axis.values.len() > 1 { screening } else { 0 })?;
            let (best, is_fine) = (search.best(), dial.step > dial.finest_step());
            let miss = search.miss(best).map_or(1.0, f64::abs);
            let is_hopeful = miss <= 1.5 * self.goal.tolerance() || (is_fine && !search.crossings().is_empty());
            Ok((if is_hopeful { dial.steps_to(&axis.values.get(best)) + miss } else { 1e3 + miss }, search.spent))
        };
        let screened: Vec<(f64, u64)> = dials.par_iter().map(screen).collect::<Result<_, Error>>()?;
        let mut battles = self.battles + screened.iter().map(|(_, spent)| spent).sum::<u64>();
        let mut ranked: Vec<(f64, &Dial)> = screened.iter().map(|(size, _)| *size).zip(dials).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut changes: Vec<(f64, Change)> = Vec::new();
        for (tried, (size, dial)) in ranked.into_iter().enumerate().take(2 * MOST_OFFERED) {
            if (size >= 1e3 && tried > 0) || changes.iter().filter(|(_, change)| change.reached).count() == MOST_OFFERED
            {
                break;
            }
            let (change, spent) = self.solve(&dial.fine_axis(self.scenario, STEPS_TRIED))?;
            battles += spent;
            changes.push((
                if change.reached {
                    dial.steps_to(&change.value)
                } else {
                    1e3 + (change.result.rate - self.goal.share).abs()
                },
                Change { was: Some(dial.now.clone()), ..change },
            ));
        }
        changes.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok((changes.into_iter().map(|(_, change)| change).collect(), Some(now), battles))
    }
}
