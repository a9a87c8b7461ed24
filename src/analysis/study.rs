//! What `run --full` adds to a run.

use serde::Serialize;

use super::{Balance, Comparison, Options, Variant, Weights, balance, compare, tactics_variants, weights};
use crate::Error;
use crate::scenario::Scenario;

#[derive(Serialize)]
pub struct Study {
    pub tactics_table: Comparison,
    pub plan: super::Advice,
    pub weights: Weights,
    pub balance: Balance,
}

pub fn study(scenario: &Scenario, options: &Options) -> Result<Study, Error> {
    let pairings = [vec![Variant::as_written(scenario)], tactics_variants(scenario)?].concat();
    Ok(Study {
        tactics_table: compare(&pairings, options)?,
        plan: super::plan(scenario, options)?,
        weights: weights(scenario, options)?,
        balance: balance(scenario, None, None, options)?,
    })
}
