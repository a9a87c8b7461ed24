//! Evenfield tells a game master whether a tabletop mass battle is fair, why, and what to change.
//!
//! Load a [`Scenario`], and hand it to one of the analyses: [`run`], [`balance`], [`sweep`], [`compare`],
//! [`weights`], [`plan`], [`roster`] or [`campaign`]. Each plays seeded battles on the current rayon pool, gives the same
//! result on any number of threads, and serializes to the JSON that the command prints.
//!
//! ```
//! use evenfield::{Options, Scenario};
//!
//! let mut scenario = Scenario::parse("ford.toml", r#"
//!     rules = "warband"
//!     attacker.units = [{ name = "Orcs", count = 200 }]
//!     defender.units = [{ name = "Pikes", count = 100, abilities = ["counter"] }]
//! "#)?;
//! let options = Options::battles(4_000);
//! assert!(evenfield::run(&scenario, &options)?.outcomes.attacker.low > 0.7);
//!
//! let answer = evenfield::balance(&scenario, Some("Orcs.count=50..200"), None, &options)?.answer;
//! scenario.set(&answer.set)?;
//! assert!(evenfield::run(&scenario, &options)?.fair);
//! # Ok::<(), evenfield::Error>(())
//! ```

mod analysis;
mod batch;
mod battle;
mod cli;
mod dice;
mod encounter;
mod error;
mod field;
mod import;
mod input;
mod open;
mod planner;
mod report;
mod rules;
mod scenario;
mod serve;
mod tactics;
mod words;

pub use analysis::{
    Length, Options, Variant, balance, campaign, compare, hero_variants, plan, roster, run, sweep, tactics_variants,
    weights,
};
pub use batch::Progress;
#[doc(hidden)]
pub use cli::command_line;
pub use encounter::{Encounter, Position};
pub use error::Error;
pub use input::{Problem, Problems};
pub use scenario::Scenario;

/// What the analyses return.
pub mod results {
    pub use crate::analysis::{
        Advice, Balance, BestPlan, BetterPlay, Campaign, Case, Change, Comparison, Condition, CostlyOrder, Difference,
        Difficulty, HeroResult, Interval, Losses, OutcomeRates, Overall, PlanPart, Point, Provenance as Basis, Rate,
        RosterReport, Run, SideResult, Sides, Spread, Stage, Strength, Sweep, SweepAxis, SweepPoint, Turn, TypeResult,
        UnitResult, VariantResult, Weight, Weights,
    };
    pub use crate::battle::Outcome;
    pub use crate::encounter::Finish;
    pub use crate::rules::RuleOfThumb;
}

/// The log of one battle, as `evenfield replay` prints it. The first battle is number 1.
pub fn replay(scenario: &Scenario, seed: u64, battle: u64) -> Result<String, Problems> {
    let game = encounter::planned(scenario)?;
    let scenes = report::narrate(game.matchup(), &game.transcript(seed, battle, None));
    Ok(report::replay_text(&scenes, scenario.system().round, None))
}

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
