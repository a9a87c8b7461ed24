//! Estimates, each with its 95% interval.

use std::sync::LazyLock;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::batch::{Histogram, Outcomes};
use crate::input::choice;

/// statrs's Student's t drifts at very large samples, and from here on it is the normal distribution anyway.
const LARGE_SAMPLE: u64 = 1_000;
const SIGNIFICANCE: f64 = 0.05;

/// The standard errors that a 95% interval reaches either way.
pub fn z() -> f64 {
    static Z: LazyLock<f64> = LazyLock::new(|| Normal::standard().inverse_cdf(1.0 - SIGNIFICANCE / 2.0));
    *Z
}

/// A share of the battles, from 0 to 1, with its 95% Wilson interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rate {
    pub count: u64,
    pub rate: f64,
    pub low: f64,
    pub high: f64,
    /// What `count` is out of.
    #[serde(skip)]
    pub of: u64,
}

impl Rate {
    /// So many battles out of so many.
    pub fn new(count: u64, of: u64) -> Self {
        if of == 0 {
            return Self { count, rate: 0.0, low: 0.0, high: 1.0, of };
        }
        let (n, rate, z) = (of as f64, count as f64 / of as f64, z());
        let centre = (rate + z * z / (2.0 * n)) / (1.0 + z * z / n);
        let reach = z * (rate * (1.0 - rate) / n + z * z / (4.0 * n * n)).sqrt() / (1.0 + z * z / n);
        Self {
            count,
            rate,
            low: if count == 0 { 0.0 } else { centre - reach },
            high: if count == of { 1.0 } else { centre + reach },
            of,
        }
    }

    /// How far the interval reaches either way.
    pub fn half_width(&self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// `None` if it is a share of no battles.
    pub(crate) fn if_any(self) -> Option<Self> {
        (self.of > 0).then_some(self)
    }

    pub(crate) fn is_clearly_below(&self, other: &Self) -> bool {
        self.high < other.low
    }
}

/// A mean with its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Interval {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// From the sum and the sum of squares of `count` values that lie between 0 and `most`.
    pub(crate) fn of_moments(count: u64, [sum, squares]: [u128; 2], most: f64) -> Self {
        let (n, mean) = (count as f64, sum as f64 / count.max(1) as f64);
        let quantile = match StudentsT::new(0.0, 1.0, n - 1.0) {
            Ok(_) if count > LARGE_SAMPLE => z(),
            Ok(student) => student.inverse_cdf(1.0 - SIGNIFICANCE / 2.0),
            Err(_) => return Self { mean, low: 0.0, high: most },
        };
        let reach = quantile * ((squares as f64 / n - mean * mean).max(0.0) / (n - 1.0)).sqrt();
        Self { mean, low: (mean - reach).max(0.0), high: (mean + reach).min(most) }
    }
}

/// A quantity that differs from battle to battle. `low` and `high` bound its mean; the percentiles say how much
/// single battles differ.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
    pub p5: i64,
    pub p50: i64,
    pub p95: i64,
    /// How many battles it is drawn from.
    #[serde(skip)]
    pub of: u64,
}

impl Spread {
    /// The same, with a constant taken off every battle.
    #[must_use]
    pub(crate) fn less(self, constant: i64) -> Self {
        let [mean, low, high] = [self.mean, self.low, self.high].map(|value| value - constant as f64);
        Self { mean, low, high, p5: self.p5 - constant, p50: self.p50 - constant, p95: self.p95 - constant, ..self }
    }
    pub(crate) fn of(histogram: &Histogram) -> Self {
        let Interval { mean, low, high } =
            Interval::of_moments(histogram.count(), histogram.moments(), histogram.most as f64);
        let [p5, p50, p95] = [5, 50, 95].map(|percent| histogram.percentile(percent));
        Self { mean, low, high, p5, p50, p95, of: histogram.count() }
    }

    /// `None` if nothing was counted.
    pub(crate) fn if_any(histogram: &Histogram) -> Option<Self> {
        (histogram.count() > 0).then(|| Self::of(histogram))
    }
}

/// Something for each side.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sides<T> {
    pub attacker: T,
    pub defender: T,
}

impl<T> Sides<T> {
    pub(crate) fn from_fn(mut make: impl FnMut(usize) -> T) -> Self {
        Self { attacker: make(0), defender: make(1) }
    }
}

impl<T> std::ops::Index<usize> for Sides<T> {
    type Output = T;

    fn index(&self, side: usize) -> &T {
        [&self.attacker, &self.defender][side]
    }
}

choice! {
    /// How hard a fight is for one side.
    pub enum Difficulty as "difficulty" {
        Easy = "easy",
        Moderate = "moderate",
        Hard = "hard",
        Deadly = "deadly",
        Undecided = "undecided",
    }
}

/// How often each of the four outcomes came up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct OutcomeRates {
    pub attacker: Rate,
    pub defender: Rate,
    pub draw: Rate,
    pub stalemate: Rate,
}

impl OutcomeRates {
    pub(crate) fn new(counts: Outcomes) -> Self {
        let [attacker, defender, draw, stalemate] = counts.map(|count| Rate::new(count, counts.iter().sum()));
        Self { attacker, defender, draw, stalemate }
    }

    /// In the order of the fields, so that a side's number gives its wins.
    pub fn all(&self) -> [Rate; 4] {
        [self.attacker, self.defender, self.draw, self.stalemate]
    }

    /// A side's share of the battles that one side or the other won. The attacker is side 0.
    pub fn decided(&self, side: usize) -> Rate {
        Rate::new(self.all()[side].count, self.attacker.count + self.defender.count)
    }

    /// 45% to 55% of the decided battles, with stalemates under 10%.
    pub fn is_fair(&self) -> bool {
        let Rate { count, of, .. } = self.decided(0);
        of > 0 && (45 * of..=55 * of).contains(&(100 * count)) && self.stalemate.rate < 0.1
    }

    /// Most battles are won by neither side, so a share of the decided ones says little.
    pub fn is_undecided(&self) -> bool {
        2 * self.decided(0).of < self.attacker.of
    }

    /// By the side's share of the decided battles, unless most are not decided.
    pub fn difficulty(&self, side: usize) -> Difficulty {
        match self.decided(side).rate {
            _ if self.is_undecided() => Difficulty::Undecided,
            rate if rate > 0.7 => Difficulty::Easy,
            0.45.. => Difficulty::Moderate,
            0.2.. => Difficulty::Hard,
            _ => Difficulty::Deadly,
        }
    }
}

/// The change in the attacker's win rate between two variants that were played on the same dice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Difference {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
    /// It stands out from the noise, after Holm's correction for the number compared.
    pub real: bool,
    #[serde(skip)]
    p_value: f64,
}

impl Difference {
    /// From the battles that only the variant won, and only the base won. The interval is Agresti and Min's, which
    /// keeps some width when the two happen to agree; the test is McNemar's, corrected for continuity.
    pub(crate) fn paired(gained: u64, lost: u64, battles: u64) -> Self {
        let (b, c, n) = (gained as f64 + 0.5, lost as f64 + 0.5, battles as f64 + 2.0);
        let (mean, centre) = ((b - c) / battles as f64, (b - c) / n);
        let reach = z() * (b + c - (b - c) * (b - c) / n).sqrt() / n;
        let score = ((b - c).abs() - 1.0).max(0.0) / (b + c - 1.0).max(1.0).sqrt();
        let p_value = 2.0 * Normal::standard().sf(score);
        Self {
            mean,
            low: (centre - reach).clamp(-1.0, mean),
            high: (centre + reach).clamp(mean, 1.0),
            real: false,
            p_value,
        }
    }

    /// Its interval leaves out 0, but it fails the test, which is stricter.
    pub fn is_borderline(&self) -> bool {
        !self.real && (self.low > 0.0 || self.high < 0.0)
    }

    pub(crate) fn none() -> Self {
        Self { p_value: 1.0, ..Self::default() }
    }

    /// Marks the differences that are real, by Holm's method.
    pub(crate) fn judge<'a>(differences: impl Iterator<Item = &'a mut Self>) {
        let mut ranked: Vec<&mut Self> = differences.collect();
        ranked.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
        let compared = ranked.len();
        for (passed, difference) in ranked.into_iter().enumerate() {
            if difference.p_value * (compared - passed) as f64 > SIGNIFICANCE {
                break;
            }
            difference.real = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_intervals_match_the_published_ones() {
        for (count, of, low, high) in [(0, 100, 0.0, 0.0370), (81, 263, 0.2553, 0.3662), (1, 29, 0.0061, 0.1718)] {
            let rate = Rate::new(count, of);
            assert!((rate.low - low).abs() < 1e-4 && (rate.high - high).abs() < 1e-4, "{rate:?}");
        }
    }

    #[test]
    fn a_mean_of_few_battles_uses_students_t_and_of_many_the_normal() {
        let few = Interval::of_moments(5, [15, 55], 100.0);
        assert!((few.high - (3.0 + 2.7764 * 0.5f64.sqrt())).abs() < 1e-3);
        let many = Interval::of_moments(100_000_000, [50_000_000, 50_000_000], 1.0);
        assert!((many.high - 0.500_098).abs() < 1e-6);
    }

    #[test]
    fn holm_stops_at_the_first_that_fails() {
        let mut all = [0.04, 0.001, 0.03, 0.012].map(|p_value| Difference { p_value, ..Difference::default() });
        Difference::judge(all.iter_mut());
        assert_eq!(all.map(|difference| difference.real), [false, true, false, true]);
    }
}
