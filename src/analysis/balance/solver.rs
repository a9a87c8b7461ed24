//! Plays the battles that a search asks for, and confirms its answer.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Change;
use super::checks::MOST_CHECKS;
use super::curve::Curve;
use super::goal::{Goal, Score};
use super::search::Search;
use crate::Error;
use crate::analysis::axis::{Axis, compile_at};
use crate::analysis::{Options, Provenance, Run, check_each};
use crate::batch::{Merge, Tally};
use crate::battle::{Plan, Purpose, Record};
use crate::planner::Start;
use crate::rules::Game;
use crate::scenario::Scenario;

/// The search plays battles from this number on, so that those which confirm its answer are fresh, and are the very
/// ones that `run` plays with the same seed.
const SEARCH_STARTS_AT: u64 = 1 << 40;
const SECOND_SEARCH: u64 = 1 << 39;
const CHECKS_START_AT: u64 = 1 << 41;
/// Each check of a value beside the answer gets this share of the battles that confirm the answer itself.
const CHECK_SHARE: f64 = 0.08;
/// A range of up to this many values is checked whole before any battle.
const CHECKED_WHOLE: usize = 256;
/// Of a longer one, so many values are checked at its start, and so many evenly spread.
const CHECKED_AT_START: usize = 8;
const CHECKED_ACROSS: usize = 64;
/// The scenario's present value is looked for among at most this many of a range's.
const MOST_LOOKED_THROUGH: usize = 100_000;

/// The plans for the values tried so far, by their places in the range.
pub type Plans = std::cell::RefCell<std::collections::BTreeMap<usize, Plan>>;

pub struct Solver<'a> {
    pub scenario: &'a Scenario,
    pub goal: &'a Goal,
    pub options: &'a Options,
    /// How many battles confirm an answer.
    pub battles: u64,
    /// The plans of the scenario as it stands.
    pub plan: Plan,
    played: AtomicU64,
}

/// How the plans are made for each value that a search tries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Planning {
    /// They are those of the scenario as it stands.
    Unchanged,
    /// They start from those of the nearest value tried so far.
    Quick,
    /// They are those that `run` would make.
    Exact,
}

impl<'a> Solver<'a> {
    pub fn new(scenario: &'a Scenario, goal: &'a Goal, options: &'a Options) -> Result<Self, Error> {
        let (battles, plan) = (options.count()?, options.ready(scenario)?.matchup().plan.clone());
        Ok(Self { scenario, goal, options, battles, plan, played: AtomicU64::new(0) })
    }

    pub fn played(&self) -> u64 {
        self.played.load(Relaxed)
    }

    pub fn battles_to_solve(&self) -> u64 {
        3 * self.battles
    }

    /// The scenario as it stands.
    pub fn confirm_unchanged(&self) -> Result<(Score, Run), Error> {
        self.options.progress.expect(self.battles);
        let mut game = self.scenario.compile()?;
        game.follow(self.plan.clone());
        self.confirm(self.scenario, game)
    }

    fn score(&self, game: &dyn Game, numbers: Range<u64>) -> Result<Score, Error> {
        self.played.fetch_add(numbers.end - numbers.start, Relaxed);
        let add = |score: &mut Score, _, record: &Record| score.merge(self.goal.score(game.matchup(), record));
        Ok(self.options.batch(game).fold(numbers, Purpose::Results, Score::default, add)?)
    }

    pub fn search(&self, axis: &Axis, budget: u64, planning: Planning, plans: &Plans) -> Result<Search, Error> {
        let (len, now) = (axis.values.len(), self.scenario.value(&axis.address));
        let start =
            (0..len).step_by(len.div_ceil(MOST_LOOKED_THROUGH)).find(|&index| Some(axis.values.get(index)) == now);
        Search::run(
            len,
            start,
            self.goal.share,
            budget,
            &mut self.probe(
                axis,
                SEARCH_STARTS_AT + if planning == Planning::Exact { SECOND_SEARCH } else { 0 },
                planning,
                plans,
            ),
        )
    }

    /// Plays a value on battles from number `next` on, never the same twice.
    fn probe(
        &self,
        axis: &Axis,
        mut next: u64,
        planning: Planning,
        plans: &Plans,
    ) -> impl FnMut(usize, u64) -> Result<Score, Error> {
        move |index, battles| {
            let ((varied, game), mut plans) = (compile_at(self.scenario, &[(axis, index)])?, plans.borrow_mut());
            let nearest = plans.iter().min_by_key(|(known, _)| known.abs_diff(index));
            let start = match (planning, nearest) {
                (Planning::Unchanged, _) => Start::Keep(&self.plan),
                (_, Some((&known, plan))) if known == index => Start::Keep(plan),
                (Planning::Quick, nearest) => Start::From(nearest.map_or(&self.plan, |(_, plan)| plan)),
                (Planning::Exact, _) => Start::Afresh,
            };
            let game = self.options.planned(&varied, game, start)?;
            plans.insert(index, game.matchup().plan.clone());
            next += battles;
            self.score(&*game, next - battles..next)
        }
    }

    /// `pick` chooses the answer from the finished search. It comes with what a run at that value rests on.
    pub fn solve(&self, axis: &Axis, pick: impl Fn(&Search) -> usize) -> Result<(Change, Provenance), Error> {
        check_each(values_to_check(axis.values.len()), |index| compile_at(self.scenario, &[(axis, index)]))?;
        let quick = self.solve_with(axis, &pick, Planning::Quick)?;
        // A miss in the middle of the range may come from the quick plans differing from the real ones.
        let is_at_an_end = [0, axis.values.len() - 1].iter().any(|&end| axis.values.get(end) == quick.0.value);
        let has_plans = self.scenario.compile()?.matchup().armies.iter().any(|army| army.plans);
        if quick.0.reached || is_at_an_end || !has_plans {
            Ok(quick)
        } else {
            self.solve_with(axis, &pick, Planning::Exact)
        }
    }

    fn solve_with(
        &self,
        axis: &Axis,
        pick: &impl Fn(&Search) -> usize,
        planning: Planning,
    ) -> Result<(Change, Provenance), Error> {
        let plans = Plans::default();
        let each_check = (self.battles as f64 * CHECK_SHARE) as u64;
        let mut search =
            self.search(axis, self.battles_to_solve() - self.battles - MOST_CHECKS * each_check, planning, &plans)?;
        let best = pick(&search);
        let (at_best, game) = compile_at(self.scenario, &[(axis, best)])?;
        let (score, run) = self.confirm(&at_best, self.options.planned(&at_best, game, Start::Afresh)?)?;
        plans.borrow_mut().insert(best, run.game.matchup().plan.clone());
        search.samples.entry(best).or_default().merge(score);
        let (result, probe) = (score.rate(), &mut self.probe(axis, CHECKS_START_AT, planning, &plans));
        let reached = self.goal.is_met(&result, &run.outcomes);
        let close = if reached {
            Some(search.check_close_enough(best, self.goal.tolerance(), each_check, probe)?)
        } else {
            search.check_either_side(best, each_check, probe)?;
            None
        };
        let curve = Curve { axis, search: &search, goal: self.goal, best, result, close };
        // A few decided battles among many stalemates show no slope.
        let has_shape = !(self.goal.is_evenness() && run.outcomes.is_undecided());
        let change = Change {
            path: axis.path.clone(),
            reached,
            value: axis.values.get(best),
            was: self.scenario.value(&axis.address),
            result,
            outcomes: run.outcomes,
            set: axis.setting(best),
            close_enough: curve.close_enough(),
            per_step: curve.per_step().filter(|_| has_shape),
            cliff: has_shape && curve.is_cliff(),
            jump: curve.jump(),
            either_side: curve.either_side(),
            also_near: curve.also_near(),
            gap_swing: run.gap_swing,
            points: curve.points(),
        };
        Ok((change, run.basis))
    }

    /// The measure on the battles that `run` plays, and that whole run.
    fn confirm(&self, scenario: &Scenario, game: Box<dyn Game>) -> Result<(Score, Run), Error> {
        let totals = || (Score::default(), Tally::new(&*game, Purpose::Results));
        let add = |(score, tally): &mut (Score, Tally), number, record: &Record| {
            score.merge(self.goal.score(game.matchup(), record));
            tally.add(game.matchup(), number, record);
        };
        let (score, tally) = self.options.batch(&*game).fold(1..self.battles + 1, Purpose::Results, totals, add)?;
        self.played.fetch_add(self.battles, Relaxed);
        Ok((score, Run::new(scenario, game, self.options.seed, tally)))
    }
}

fn values_to_check(len: usize) -> BTreeSet<usize> {
    if len <= CHECKED_WHOLE {
        return (0..len).collect();
    }
    let across = (0..=CHECKED_ACROSS).map(|part| (len - 1) / CHECKED_ACROSS * part);
    (0..CHECKED_AT_START).chain(across).chain([len - 1]).collect()
}
