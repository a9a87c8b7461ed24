//! The outcomes, split by what differs from battle to battle.

use serde::Serialize;

use super::OutcomeRates;
use super::estimate::z;
use crate::batch::{Outcomes, Tally};
use crate::battle::{Factor, Matchup};

/// The odds hang on the gap if they differ by more than this, and by more standard errors than the best and
/// the worst of a dozen equal gaps would.
const GAP_MATTERS: f64 = 0.15;
const BEYOND_NOISE: f64 = 3.5;

/// The outcomes, split by something that differs from battle to battle.
#[derive(Clone, Debug, Serialize)]
pub struct Condition {
    pub name: String,
    pub cases: Vec<Case>,
}

/// The battles in which a [`Condition`] had one value.
#[derive(Clone, Debug, Serialize)]
pub struct Case {
    pub value: String,
    pub battles: u64,
    pub outcomes: OutcomeRates,
}

impl Condition {
    fn new(name: &str, cases: impl IntoIterator<Item = (String, Outcomes)>) -> Self {
        let case = |(value, counts): (String, Outcomes)| Case {
            value,
            battles: counts.iter().sum(),
            outcomes: OutcomeRates::new(counts),
        };
        Self { name: name.into(), cases: cases.into_iter().map(case).filter(|case| case.battles > 0).collect() }
    }

    pub(crate) fn first_strike(matchup: &Matchup, tally: &Tally) -> Self {
        let [by_nobody, by_attacker, by_defender, by_both] = tally.by_first_strike;
        let cases = [
            (matchup.armies[0].name.clone(), by_attacker),
            (matchup.armies[1].name.clone(), by_defender),
            ("both at once".into(), by_both),
            ("nobody".into(), by_nobody),
        ];
        Self::new("First damage dealt by", cases)
    }

    /// One for each thing that is drawn before a battle.
    pub(crate) fn drawn(matchup: &Matchup, tally: &Tally) -> Vec<Self> {
        let condition = |(index, (factor, counts)): (usize, (&Factor, &Vec<Outcomes>))| {
            let is_round = matchup.lines.gap_factor != Some(index);
            let label = |value: i32| match value {
                _ if factor.is_flag => ["no", "yes"][value as usize].into(),
                _ if is_round && value > matchup.max_rounds => "too late".into(),
                _ => value.to_string(),
            };
            Self::new(&factor.name, factor.values.clone().map(label).zip(counts.iter().copied()))
        };
        matchup.factors.iter().zip(&tally.by_factor).enumerate().map(condition).collect()
    }

    /// The cases that are worst and best for the attacker, if they differ by a lot and beyond noise.
    pub(crate) fn swing(&self) -> Option<[Case; 2]> {
        let worst = self.cases.iter().min_by(|a, b| a.outcomes.attacker.high.total_cmp(&b.outcomes.attacker.high))?;
        let best = self.cases.iter().max_by(|a, b| a.outcomes.attacker.low.total_cmp(&b.outcomes.attacker.low))?;
        let (low, high) = (worst.outcomes.attacker, best.outcomes.attacker);
        let standard_error = low.half_width().hypot(high.half_width()) / z();
        let is_large = high.rate - low.rate > GAP_MATTERS.max(BEYOND_NOISE * standard_error);
        (is_large && low.is_clearly_below(&high)).then(|| [worst.clone(), best.clone()])
    }
}
