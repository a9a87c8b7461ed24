//! From tallies to estimates, and the analyses that are built on them. Nothing here knows an output format.

mod axis;
mod balance;
mod basis;
mod campaign;
mod compare;
mod dials;
mod estimate;
mod examples;
mod goal;
mod idle;
mod roster;
mod run;
mod search;
mod sweep;
mod weights;

use std::sync::Arc;

pub use balance::{Balance, Change, Point, balance, make_fair};
pub use basis::Basis;
pub use campaign::{Campaign, Overall, Stage, campaign};
pub use compare::{Comparison, Variant, VariantResult, compare, hero_variants, tactics_variants};
pub use estimate::{Difference, Difficulty, Interval, OutcomeRates, Rate, Sides, Spread};
pub use examples::{Example, find_example};
pub use goal::Goal;
pub use roster::{RosterReport, TypeResult, roster};
pub use run::{Case, Condition, HeroResult, Losses, Run, SideResult, UnitResult, run, run_with_details};
pub use sweep::{Sweep, SweepAxis, SweepPoint, sweep};
pub use weights::{Turn, Weight, Weights, weights};

use crate::batch::{Batch, Progress};
use crate::input::Problem;
use crate::rules::Game;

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
        Self::battles(10_000)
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

    pub(crate) fn batch<'a>(&'a self, game: &'a dyn Game) -> Batch<'a> {
        Batch { game, seed: self.seed, progress: &self.progress }
    }
}
