//! From tallies to estimates, and the analyses that are built on them. Nothing here knows an output format.

mod advice;
mod axis;
mod balance;
mod campaign;
mod check;
mod compare;
mod conditions;
mod dials;
mod estimate;
mod examples;
mod heroes;
mod observed;
mod provenance;
mod replay;
mod roster;
mod run;
mod strength;
mod study;
mod sweep;
mod unused;
mod variants;
mod weights;

use std::ops::Range;
use std::sync::Arc;

pub use advice::{Advice, BestPlan, BetterPlay, CostlyOrder, PlanPart, plan};
pub use balance::{Balance, Change, Point, balance, make_fair};
pub use campaign::{Campaign, Overall, Stage, Strength, campaign, replay_campaign};
pub use compare::{Comparison, VariantResult, compare};
pub use conditions::{Case, Condition};
pub use estimate::{Difference, Difficulty, Interval, OutcomeRates, Rate, Sides, Spread};
pub use examples::{Example, Exhibit};
pub use heroes::HeroResult;
pub use provenance::{Provenance, target_name};
use rayon::prelude::*;
pub use replay::Replay;
pub use roster::{RosterReport, TypeResult, roster};
pub use run::{Losses, Run, SideResult, UnitResult, run, run_game};
pub use study::{Study, study};
pub use sweep::{Sweep, SweepAxis, SweepPoint, sweep};
pub use variants::{Variant, hero_variants, tactics_variants};
pub use weights::{Turn, Weight, Weights, weights};

use crate::Error;
use crate::batch::{Batch, Progress};
use crate::input::{Problem, Problems};
use crate::planner::{self, Start};
use crate::rules::Game;
use crate::scenario::Scenario;

pub const USUAL_BATTLES: u64 = 10_000;
/// The most battles that one batch may hold. Below it, no tally overflows.
pub const MOST_BATTLES: u64 = 10_000_000_000;

/// How long to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// This many battles.
    Battles(u64),
    /// Until every outcome's 95% interval reaches at most this far either way: 0.005 is half a point.
    Precision(f64),
}

/// What every analysis takes. The threads are those of the rayon pool that it is called in.
#[derive(Clone, Debug)]
pub struct Options {
    /// 10,000 battles by default.
    pub length: Length,
    /// 1 by default.
    pub seed: u64,
    /// Lets another thread watch the work, and stop it.
    pub progress: Arc<Progress>,
}

impl Default for Options {
    fn default() -> Self {
        Self::battles(USUAL_BATTLES)
    }
}

impl Options {
    /// So many battles, on seed 1.
    pub fn battles(battles: u64) -> Self {
        Self { length: Length::Battles(battles), seed: 1, progress: Arc::default() }
    }

    /// The battles to play where the number must be fixed beforehand: for a precision, enough at even odds.
    pub(crate) fn count(&self) -> Result<u64, Problem> {
        let battles = match self.length {
            Length::Battles(battles) => battles,
            Length::Precision(half_width) => (estimate::z() / (2.0 * half_width.max(0.0))).powi(2).ceil() as u64,
        };
        let refusal =
            || Problem::new(format!("cannot play {battles} battles")).help("the limit is from 1 to 10,000,000,000");
        (1..=MOST_BATTLES).contains(&battles).then_some(battles).ok_or_else(refusal)
    }

    /// A scenario's game, with the plans that `run` would make.
    pub(crate) fn ready(&self, scenario: &Scenario) -> Result<Box<dyn Game>, Error> {
        self.planned(scenario, scenario.compile()?, Start::Afresh)
    }

    pub(crate) fn planned(
        &self,
        scenario: &Scenario,
        game: Box<dyn Game>,
        start: Start<'_>,
    ) -> Result<Box<dyn Game>, Error> {
        Ok(planner::plan(scenario, game, start, &self.progress)?)
    }

    pub(crate) fn batch<'a>(&'a self, game: &'a dyn Game) -> Batch<'a> {
        Batch { game, seed: self.seed, progress: &self.progress }
    }
}

/// The battles' numbers, a block at a time, so that what is kept for each battle cannot fill the memory.
pub fn blocks(battles: u64) -> impl Iterator<Item = Range<u64>> {
    const BLOCK: u64 = 1 << 16;
    (1..=battles).step_by(BLOCK as usize).map(move |start| start..(start + BLOCK).min(battles + 1))
}

/// Finds bad input before any battle is played. The failure is that of the first item, whatever the threads do.
fn check_each<I: IntoParallelIterator, T>(
    items: I,
    check: impl Fn(I::Item) -> Result<T, Problems> + Sync,
) -> Result<(), Problems> {
    items.into_par_iter().find_map_first(|item| check(item).err()).map_or(Ok(()), Err)
}

/// The first item of the least size.
pub fn least_by<T>(items: impl IntoIterator<Item = T>, size: impl Fn(&T) -> f64) -> Option<T> {
    items.into_iter().min_by(|a, b| size(a).total_cmp(&size(b)))
}
