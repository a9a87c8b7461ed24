//! Finding where a noisy curve meets a goal, with no assumption that the curve only rises or only falls.
//!
//! A coarse scan finds where the curve crosses the goal, or comes nearest. Halving narrows that down. The rest of
//! the battles go to the likeliest values, each judged by its own battles and by a line through its neighbours'.
//! A value is known by its index in the range, and its *miss* is how far above the goal it is.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::goal::Score;
use crate::Error;
use crate::analysis::least_by;
use crate::batch::Merge;

const SCAN_POINTS: usize = 17;
/// The scan's share of the battles, and the most that halving may take.
const SCAN_SHARE: f64 = 0.13;
const HALVING_SHARE: f64 = 0.25;
const REFINEMENTS: u64 = 16;
/// The curve is taken to be straight within this distance of the goal.
const STRAIGHT_WITHIN: f64 = 0.2;
/// Single values are always allowed to stray this far from that line, as rounding in the rules makes them.
const LEAST_ROUGHNESS: f64 = 0.007;
/// If they stray this far, the line's slope says little about the next step.
const UNEVEN: f64 = 0.02;

/// Plays so many fresh battles at a value's index.
pub type Probe<'a> = &'a mut dyn FnMut(usize, u64) -> Result<Score, Error>;

pub struct Search {
    goal: f64,
    pub len: usize,
    start: usize,
    pub samples: BTreeMap<usize, Score>,
    /// The indexes that the answer lies among.
    window: RangeInclusive<usize>,
    spent: u64,
}

/// Two indexes, and those between them.
#[derive(Clone, Copy, PartialEq)]
pub struct Bracket {
    pub low: usize,
    pub high: usize,
}

impl Bracket {
    pub fn width(self) -> usize {
        self.high - self.low
    }

    pub fn middle(self) -> usize {
        self.low.midpoint(self.high)
    }

    pub fn nearest_to(index: usize, brackets: Vec<Self>) -> Option<Self> {
        brackets.into_iter().min_by_key(|bracket| index.abs_diff(index.clamp(bracket.low, bracket.high)))
    }
}

/// What a value's miss is thought to be.
#[derive(Clone, Copy)]
pub struct Belief {
    pub miss: f64,
    pub variance: f64,
}

impl Belief {
    const UNKNOWN: Self = Self { miss: 0.0, variance: 1.0 };
    const HOPELESS: Self = Self { miss: 1.0, variance: 0.0 };

    /// Weighs it with what the line expects, unless it is so far off that the curve must bend here.
    fn tempered_by(self, line: Self) -> Self {
        if (self.miss - line.miss).abs() >= STRAIGHT_WITHIN / 2.0 + 3.0 * self.variance.sqrt() {
            return self;
        }
        let total = self.variance + line.variance;
        Self {
            miss: (self.miss * line.variance + line.miss * self.variance) / total,
            variance: self.variance * line.variance / total,
        }
    }
}

/// The miss as a straight function of the index.
#[derive(Clone, Copy)]
pub struct Line {
    centre: f64,
    miss: f64,
    pub slope: f64,
    /// The variance of single values about it.
    roughness: f64,
    /// It goes through more than two points, so it could have fitted them badly.
    is_tested: bool,
}

impl Line {
    /// Weighted least squares. `None` if the points give no slope.
    fn through(points: &[(usize, Belief)]) -> Option<Self> {
        let weight = |seen: &Belief| 1.0 / (seen.variance + LEAST_ROUGHNESS.powi(2));
        let sum = |of: &dyn Fn(f64, f64) -> f64| {
            points.iter().map(|(index, seen)| weight(seen) * of(*index as f64, seen.miss)).sum::<f64>()
        };
        let total = sum(&|_, _| 1.0);
        let (centre, miss) = (sum(&|x, _| x) / total, sum(&|_, y| y) / total);
        let slope = sum(&|x, y| (x - centre) * (y - miss)) / sum(&|x, _| (x - centre).powi(2));
        let residuals = sum(&|x, y| (y - miss - slope * (x - centre)).powi(2));
        let beyond_noise = (residuals - (points.len() as f64 - 2.0)) / total;
        let is_tested = points.len() > 2;
        let doubt = if is_tested { 1.0 } else { 100.0 };
        let roughness = beyond_noise.max(0.0) + LEAST_ROUGHNESS.powi(2) * doubt;
        (points.len() > 1 && slope.is_normal()).then_some(Self { centre, miss, slope, roughness, is_tested })
    }

    pub fn at(&self, index: usize) -> Belief {
        Belief { miss: self.miss + self.slope * (index as f64 - self.centre), variance: self.roughness }
    }

    pub fn is_uneven(&self) -> bool {
        self.is_tested && self.roughness > UNEVEN.powi(2)
    }

    /// Where the miss is this much.
    pub fn index_of(&self, miss: f64) -> f64 {
        self.centre + (miss - self.miss) / self.slope
    }
}

fn straddle_goal(one_miss: f64, other_miss: f64) -> bool {
    (one_miss <= 0.0) != (other_miss <= 0.0)
}

impl Search {
    /// Searches `len` values with at most about `budget` battles. Of several answers it takes the one nearest `start`.
    pub fn run(len: usize, start: Option<usize>, goal: f64, budget: u64, probe: Probe<'_>) -> Result<Self, Error> {
        let start = start.unwrap_or(len / 2);
        let mut search = Self { goal, len, start, samples: BTreeMap::new(), window: 0..=len - 1, spent: 0 };
        let points = SCAN_POINTS.min(len);
        let (gaps, each) = ((points - 1).max(1), (budget as f64 * SCAN_SHARE / points as f64).ceil() as u64);
        for point in 0..points {
            search.sample(point * (len - 1) / gaps, each, probe)?;
        }

        let (bracket, stride) = (search.bracket(), (len - 1).div_ceil(gaps));
        search.window = bracket.low.saturating_sub(2 * stride)..=(bracket.high + 2 * stride).min(len - 1);
        let limit = (budget as f64 * (SCAN_SHARE + HALVING_SHARE)) as u64;
        search.narrow(bracket, each.max(budget / 100), limit, probe)?;

        let each = budget.saturating_sub(search.spent) / REFINEMENTS;
        if each > 0 {
            for _ in 0..REFINEMENTS {
                search.sample(search.most_promising(), each, probe)?;
            }
        }
        Ok(search)
    }

    pub fn sample(&mut self, index: usize, battles: u64, probe: Probe<'_>) -> Result<(), Error> {
        self.spent += battles;
        self.samples.entry(index).or_default().merge(probe(index, battles)?);
        Ok(())
    }

    /// What a value's own battles say; `None` if it has had none that counts.
    pub fn seen(&self, index: usize) -> Option<Belief> {
        let score = self.samples.get(&index)?;
        let share = score.share()?;
        // A few battles that all went one way still leave some doubt.
        let doubtful = share.clamp(0.02, 0.98);
        Some(Belief { miss: share - self.goal, variance: doubtful * (1.0 - doubtful) / score.battles as f64 })
    }

    fn all_seen(&self) -> impl Iterator<Item = (usize, Belief)> {
        self.samples.keys().filter_map(|&index| Some((index, self.seen(index)?)))
    }

    pub fn miss(&self, index: usize) -> Option<f64> {
        self.seen(index).map(|seen| seen.miss)
    }

    /// The indexes that have a miss.
    pub fn measured(&self) -> impl Iterator<Item = usize> {
        self.all_seen().map(|(index, _)| index)
    }

    pub fn sampled_below(&self, index: usize) -> impl Iterator<Item = usize> {
        self.samples.range(..index).rev().map(|(&index, _)| index)
    }

    pub fn sampled_above(&self, index: usize) -> impl Iterator<Item = usize> {
        self.samples.range(index + 1..).map(|(&index, _)| index)
    }

    /// Each pair of neighbouring samples that lie on either side of the goal.
    pub fn crossings(&self) -> Vec<Bracket> {
        let crossing = |&[(low, first), (high, second)]: &[(usize, Belief); 2]| {
            (straddle_goal(first.miss, second.miss) || first.miss == 0.0).then_some(Bracket { low, high })
        };
        self.all_seen().collect::<Vec<_>>().array_windows().filter_map(crossing).collect()
    }

    /// The crossing nearest the start, or with none, the neighbours of the closest sample.
    fn bracket(&self) -> Bracket {
        if let Some(crossing) = Bracket::nearest_to(self.start, self.crossings()) {
            return crossing;
        }
        let closest = least_by(self.all_seen(), |(_, seen)| seen.miss.abs()).map_or(self.start, |(index, _)| index);
        Bracket {
            low: self.sampled_below(closest).next().unwrap_or(closest),
            high: self.sampled_above(closest).next().unwrap_or(closest),
        }
    }

    /// Halves a bracket until its ends are neighbours, or too close to the goal for a few battles to tell apart.
    fn narrow(&mut self, mut bracket: Bracket, each: u64, limit: u64, probe: Probe<'_>) -> Result<(), Error> {
        while bracket.width() > 1 && self.spent + each <= limit {
            let (Some(at_low), Some(at_high)) = (self.miss(bracket.low), self.miss(bracket.high)) else { break };
            if at_low.abs().max(at_high.abs()) < STRAIGHT_WITHIN / 2.0 {
                break;
            }
            let middle = bracket.middle();
            self.sample(middle, each, probe)?;
            let at_middle = self.miss(middle).unwrap_or(at_low);
            let is_nearer_low = !straddle_goal(at_middle, at_high) && at_low.abs() < at_high.abs();
            if straddle_goal(at_low, at_middle) || is_nearer_low {
                bracket.high = middle;
            } else {
                bracket.low = middle;
            }
        }
        Ok(())
    }

    /// The line through the samples near the goal.
    pub fn line(&self) -> Option<Line> {
        // Near 0% and 100% the curve bends sooner.
        let straight_within = self.goal.min(1.0 - self.goal).clamp(0.02, STRAIGHT_WITHIN);
        let is_near =
            |(index, seen): &(usize, Belief)| self.window.contains(index) && seen.miss.abs() < straight_within;
        Line::through(&self.all_seen().filter(is_near).collect::<Vec<_>>())
    }

    /// From a value's own battles, and from the line.
    fn belief(&self, index: usize, line: Option<Line>) -> Belief {
        let expected = line.filter(|_| self.window.contains(&index)).map(|line| line.at(index));
        match (self.seen(index), expected) {
            (Some(seen), Some(expected)) => seen.tempered_by(expected),
            (Some(seen), None) => seen,
            (None, _) if self.samples.contains_key(&index) => Belief::HOPELESS,
            (None, expected) => expected.unwrap_or(Belief::UNKNOWN),
        }
    }

    /// The value that might be the closest, given the benefit of the doubt.
    fn most_promising(&self) -> usize {
        let line = self.line();
        let suggested = match line {
            Some(line) => {
                let root = line.index_of(0.0).clamp(*self.window.start() as f64, *self.window.end() as f64);
                vec![root.floor() as usize, root.ceil() as usize]
            }
            None => self.crossings().into_iter().map(Bracket::middle).collect(),
        };
        let miss_at_best = |&index: &usize| {
            let belief = self.belief(index, line);
            belief.miss.abs() - belief.variance.sqrt()
        };
        least_by(self.samples.keys().copied().chain(suggested), miss_at_best).unwrap_or(0)
    }

    /// The value that is expected to be closest to the goal.
    pub fn best(&self) -> usize {
        let line = self.line();
        let squared_error = |&index: &usize| {
            let belief = self.belief(index, line);
            belief.miss * belief.miss + belief.variance
        };
        least_by(self.samples.keys().copied(), squared_error).unwrap_or(0)
    }

    /// Of the values that are within `tolerance`, and as good as the best for all that the battles can tell, the one
    /// nearest to where the search started.
    pub fn nearest_as_good(&self, tolerance: f64) -> usize {
        let best = self.best();
        let Some(to_match) = self.seen(best) else { return best };
        let is_as_good = |(_, seen): &(usize, Belief)| {
            let (miss, noise) = (seen.miss.abs(), (seen.variance + to_match.variance).sqrt());
            miss + seen.variance.sqrt() <= tolerance && miss <= to_match.miss.abs() + 2.0 * noise && noise < UNEVEN
        };
        let rivals = self.all_seen().filter(is_as_good).map(|(index, _)| index);
        rivals.chain([best]).min_by_key(|index| index.abs_diff(self.start)).unwrap_or(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_a_plateau_the_nearest_value_is_as_good_as_any() {
        // From the start at 9 down to 6 the share is 20%, and below that it is 48%, with a trifle more at the far end.
        let mut probe = |index: usize, battles: u64| {
            let mut score = Score::default();
            let thousandths = if index >= 6 { 200 } else { 480 + 3 * u64::from(index == 0) };
            (score.part, score.whole, score.battles) = (battles * thousandths / 1000, battles, battles);
            Ok(score)
        };
        let search = Search::run(10, Some(9), 0.5, 100_000, &mut probe).unwrap();
        assert_eq!(search.nearest_as_good(0.05), 5);
    }
}
