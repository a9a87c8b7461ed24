//! Finding where a noisy curve meets a goal, with no assumption that the curve only rises or only falls.
//!
//! A coarse scan finds where the curve crosses the goal, or comes nearest. Halving narrows that down. The rest of
//! the battles go to the likeliest values, each judged by its own battles and by a line through its neighbours'.

use std::collections::BTreeMap;

use super::goal::Score;
use crate::Error;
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

/// Plays so many fresh battles at a value's index.
pub type Probe<'a> = &'a mut dyn FnMut(usize, u64) -> Result<Score, Error>;

pub struct Search {
    goal: f64,
    len: usize,
    pub samples: BTreeMap<usize, Score>,
    /// The indexes that the answer lies among.
    window: std::ops::RangeInclusive<usize>,
    pub spent: u64,
}

/// The miss as a straight function of the index.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    centre: f64,
    miss: f64,
    pub slope: f64,
    /// The variance of single values about it.
    roughness: f64,
}

impl Line {
    fn at(&self, index: usize) -> f64 {
        self.miss + self.slope * (index as f64 - self.centre)
    }

    /// Where the miss is this much.
    pub fn index_of(&self, miss: f64) -> f64 {
        self.centre + (miss - self.miss) / self.slope
    }
}

impl Search {
    /// Searches `len` values with at most about `budget` battles. Of several answers it takes the one nearest `start`.
    pub fn run(len: usize, start: Option<usize>, goal: f64, budget: u64, probe: Probe<'_>) -> Result<Self, Error> {
        let mut search = Self { goal, len, samples: BTreeMap::new(), window: 0..=len - 1, spent: 0 };
        let points = SCAN_POINTS.min(len);
        let each = (budget as f64 * SCAN_SHARE / points as f64).ceil() as u64;
        for point in 0..points {
            search.sample(point * (len - 1) / (points - 1).max(1), each, probe)?;
        }
        let bracket = search.bracket(start.unwrap_or(len / 2));
        let stride = (len - 1).div_ceil((points - 1).max(1));
        search.window = bracket.0.saturating_sub(2 * stride)..=(bracket.1 + 2 * stride).min(len - 1);
        search.narrow(bracket, each.max(budget / 100), (budget as f64 * (SCAN_SHARE + HALVING_SHARE)) as u64, probe)?;
        let each = budget.saturating_sub(search.spent) / REFINEMENTS;
        for _ in 0..if each > 0 { REFINEMENTS } else { 0 } {
            search.sample(search.most_promising(), each, probe)?;
        }
        Ok(search)
    }

    fn sample(&mut self, index: usize, battles: u64, probe: Probe<'_>) -> Result<(), Error> {
        self.spent += battles;
        self.samples.entry(index).or_default().merge(probe(index, battles)?);
        Ok(())
    }

    /// How far above the goal a value was seen to be; `None` if it has had no battle that counts.
    pub fn miss(&self, index: usize) -> Option<f64> {
        Some(self.samples.get(&index)?.share()? - self.goal)
    }

    fn misses(&self) -> Vec<(usize, f64)> {
        self.samples.keys().filter_map(|&index| Some((index, self.miss(index)?))).collect()
    }

    /// Each pair of neighbouring samples that lie on either side of the goal.
    pub fn crossings(&self) -> Vec<(usize, usize)> {
        self.misses()
            .array_windows()
            .filter(|[a, b]| (a.1 <= 0.0) != (b.1 <= 0.0) || a.1 == 0.0)
            .map(|[a, b]| (a.0, b.0))
            .collect()
    }

    /// The crossing nearest `start`, or with none, the neighbours of the closest sample.
    fn bracket(&self, start: usize) -> (usize, usize) {
        self.crossings().into_iter().min_by_key(|(low, high)| start.abs_diff(start.clamp(*low, *high))).unwrap_or_else(
            || {
                let closest = self
                    .misses()
                    .into_iter()
                    .min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
                    .map_or(start, |(index, _)| index);
                let (below, above) =
                    (self.samples.range(..closest).next_back(), self.samples.range(closest + 1..).next());
                (below.map_or(closest, |(index, _)| *index), above.map_or(closest, |(index, _)| *index))
            },
        )
    }

    /// Halves a bracket until its ends are neighbours, or too close to the goal for a few battles to tell apart.
    fn narrow(
        &mut self,
        (mut low, mut high): (usize, usize),
        each: u64,
        limit: u64,
        probe: Probe<'_>,
    ) -> Result<(), Error> {
        while high - low > 1 && self.spent + each <= limit {
            let (Some(at_low), Some(at_high)) = (self.miss(low), self.miss(high)) else { break };
            if at_low.abs().max(at_high.abs()) < STRAIGHT_WITHIN / 2.0 {
                break;
            }
            let middle = low.midpoint(high);
            self.sample(middle, each, probe)?;
            let at_middle = self.miss(middle).unwrap_or(at_low);
            let crosses = |a: f64, b: f64| (a <= 0.0) != (b <= 0.0);
            let keeps_low =
                crosses(at_low, at_middle) || (!crosses(at_middle, at_high) && at_low.abs() < at_high.abs());
            (low, high) = if keeps_low { (low, middle) } else { (middle, high) };
        }
        Ok(())
    }

    fn variance(&self, index: usize) -> f64 {
        let score = &self.samples[&index];
        let share = (score.part as f64 / score.whole.max(1) as f64).clamp(0.02, 0.98);
        share * (1.0 - share) / score.battles.max(1) as f64
    }

    /// The weighted line through the samples near the goal.
    pub fn line(&self) -> Option<Line> {
        let straight_within = STRAIGHT_WITHIN.min(self.goal.min(1.0 - self.goal).max(0.02));
        let near = self
            .misses()
            .into_iter()
            .filter(|(index, miss)| self.window.contains(index) && miss.abs() < straight_within);
        let points: Vec<(f64, f64, f64)> = near
            .map(|(index, miss)| (index as f64, miss, 1.0 / (self.variance(index) + LEAST_ROUGHNESS.powi(2))))
            .collect();
        let sum = |of: &dyn Fn(f64, f64) -> f64| points.iter().map(|&(x, y, weight)| weight * of(x, y)).sum::<f64>();
        let total = sum(&|_, _| 1.0);
        let (centre, miss) = (sum(&|x, _| x) / total, sum(&|_, y| y) / total);
        let slope = sum(&|x, y| (x - centre) * (y - miss)) / sum(&|x, _| (x - centre).powi(2));
        let excess = (sum(&|x, y| (y - miss - slope * (x - centre)).powi(2)) - (points.len() as f64 - 2.0)) / total;
        let roughness = excess.max(0.0) + LEAST_ROUGHNESS.powi(2) * if points.len() > 2 { 1.0 } else { 100.0 };
        (points.len() > 1 && slope.is_normal()).then_some(Line { centre, miss, slope, roughness })
    }

    /// Each candidate's likely miss and its variance, from its own battles and from the line.
    fn candidates(&self) -> Vec<(usize, f64, f64)> {
        let line = self.line();
        let root = line.map(|line| line.index_of(0.0).clamp(*self.window.start() as f64, *self.window.end() as f64));
        let between = self.crossings().into_iter().map(|(low, high)| low.midpoint(high)).filter(|_| line.is_none());
        let fresh = root.into_iter().flat_map(|root| [root.floor() as usize, root.ceil() as usize]).chain(between);
        let judge = |index: usize| {
            let prior = line.filter(|_| self.window.contains(&index)).map(|line| (line.at(index), line.roughness));
            let (miss, variance) = match (self.miss(index).map(|miss| (miss, self.variance(index))), prior) {
                (Some((own, noise)), Some((expected, roughness)))
                    if (own - expected).abs() < STRAIGHT_WITHIN / 2.0 + 3.0 * noise.sqrt() =>
                {
                    (
                        (own * roughness + expected * noise) / (noise + roughness),
                        noise * roughness / (noise + roughness),
                    )
                }
                (Some(own), _) => own,
                (None, _) if self.samples.contains_key(&index) => (1.0, 0.0),
                (None, prior) => prior.unwrap_or((0.0, 1.0)),
            };
            (index, miss, variance)
        };
        self.samples.keys().copied().chain(fresh).map(judge).collect()
    }

    /// The value that might be the closest, given the benefit of the doubt.
    fn most_promising(&self) -> usize {
        let hope = |&(_, miss, variance): &(usize, f64, f64)| miss.abs() - variance.sqrt();
        self.candidates().into_iter().min_by(|a, b| hope(a).total_cmp(&hope(b))).map_or(0, |(index, ..)| index)
    }

    /// The value that is expected to be closest to the goal.
    pub fn best(&self) -> usize {
        let error = |&(_, miss, variance): &(usize, f64, f64)| miss * miss + variance;
        let played = self.candidates().into_iter().filter(|(index, ..)| self.samples.contains_key(index));
        played.min_by(|a, b| error(a).total_cmp(&error(b))).map_or(0, |(index, ..)| index)
    }

    /// The values around `best` that are within `tolerance` of the goal, by the line and by their own battles.
    pub fn close_enough(&self, best: usize, tolerance: f64) -> (usize, usize) {
        let Some(line) = self.line() else { return (best, best) };
        let [a, b] = [-tolerance, tolerance].map(|miss| line.index_of(miss).clamp(0.0, (self.len - 1) as f64));
        let is_off = |&index: &usize| {
            self.miss(index).is_none_or(|miss| miss.abs() > tolerance + 2.0 * self.variance(index).sqrt())
        };
        let below = self.samples.range(..best).rev().map(|(index, _)| *index).find(is_off).map_or(0, |index| index + 1);
        let above =
            self.samples.range(best + 1..).map(|(index, _)| *index).find(is_off).map_or(self.len, |index| index - 1);
        ((a.min(b).ceil() as usize).clamp(below, best), (a.max(b).floor() as usize).clamp(best, above))
    }
}
