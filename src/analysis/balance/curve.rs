//! What a finished search shows of the curve about its answer.

use super::Point;
use super::goal::Goal;
use super::search::{Bracket, Search};
use crate::analysis::Rate;
use crate::analysis::axis::Axis;

/// A step that moves the measure less than this is no cliff, however tight the goal.
const LEAST_CLIFF: f64 = 0.08;
const MOST_OTHER_CROSSINGS: usize = 3;

pub struct Curve<'a> {
    pub axis: &'a Axis,
    pub search: &'a Search,
    pub goal: &'a Goal,
    /// The answer's index, and its measure on the battles that confirmed it.
    pub best: usize,
    pub result: Rate,
    /// The values that meet the goal, if the answer does.
    pub close: Option<Bracket>,
}

impl Curve<'_> {
    /// Every value that had a battle which counts.
    pub fn points(&self) -> Vec<Point> {
        self.search.measured().map(|index| self.point(index)).collect()
    }

    pub fn close_enough(&self) -> Option<[String; 2]> {
        let Bracket { low, high } = self.close?;
        Some([low, high].map(|index| self.axis.values.get(index)))
    }

    /// Where the curve is no straight line: the nearest value that misses the goal, and clearly differs from the answer.
    pub fn jump(&self) -> Option<Point> {
        let (line, tolerance) = (self.close.and(self.search.line())?, self.goal.tolerance());
        let differs = |&index: &usize| {
            let rate = self.sampled(index);
            let is_unforeseen =
                (rate.rate - self.goal.share - line.at(index).miss).abs() > tolerance + rate.half_width();
            (line.is_uneven() || (is_unforeseen && line.at(index).miss.abs() <= tolerance))
                && (rate.rate - self.goal.share).abs() > tolerance
                && (rate.is_clearly_below(&self.result) || self.result.is_clearly_below(&rate))
        };
        let nearest = self.search.measured().filter(differs).min_by_key(|index| index.abs_diff(self.best));
        nearest.map(|index| self.point(index))
    }

    /// The slope of the line through the answer, or else that across the goal.
    pub fn per_step(&self) -> Option<f64> {
        self.close
            .and(self.search.line())
            .filter(|line| !line.is_uneven())
            .map(|line| line.slope)
            .or_else(|| self.slope_across())
    }

    pub fn is_cliff(&self) -> bool {
        self.per_step().is_some_and(|step| step.abs() > LEAST_CLIFF.max(2.0 * self.goal.tolerance()))
    }

    pub fn either_side(&self) -> Vec<Point> {
        if self.close.is_some() {
            return Vec::new();
        }
        match (self.nearest_crossing(), &self.points()[..]) {
            (Some(Bracket { low, high }), _) => vec![self.point(low), self.point(high)],
            (None, [first, .., last]) => vec![first.clone(), last.clone()],
            (None, fewer) => fewer.to_vec(),
        }
    }

    /// The crossings that are answers in their own right, and not noise about this one.
    pub fn also_near(&self) -> Vec<String> {
        let (nearest, close) = (self.nearest_crossing(), self.close.map_or(0, Bracket::width));
        let is_far = |crossing: &Bracket| self.best.abs_diff(crossing.low) > 2 * close;
        let is_apart = |crossing: &Bracket| {
            let between = self.search.samples.range(self.best.min(crossing.high)..=self.best.max(crossing.low));
            between.map(|(&index, _)| index).any(|index| index != self.best && self.clearly_misses(index))
        };
        let others = self.crossings().into_iter().filter(|&crossing| Some(crossing) != nearest);
        let distinct = others.filter(is_far).filter(is_apart).take(MOST_OTHER_CROSSINGS);
        distinct.map(|crossing| self.axis.values.get(crossing.middle())).collect()
    }

    fn point(&self, index: usize) -> Point {
        let result = if index == self.best { self.result } else { self.sampled(index) };
        Point { value: self.axis.values.get(index), result, stalemates: self.search.samples[&index].stalemates() }
    }

    fn sampled(&self, index: usize) -> Rate {
        self.search.samples[&index].rate()
    }

    fn clearly_misses(&self, index: usize) -> bool {
        let (rate, tolerance) = (self.sampled(index), self.goal.tolerance());
        rate.low > self.goal.share + tolerance || rate.high < self.goal.share - tolerance
    }

    /// Noise alone makes small samples cross the goal, so only those count that are clearly on one side of it.
    fn crossings(&self) -> Vec<Bracket> {
        let side = |index: usize| {
            let rate = self.sampled(index);
            (rate.low > self.goal.share || rate.high < self.goal.share).then_some((index, rate.low > self.goal.share))
        };
        let sides: Vec<(usize, bool)> = self.search.measured().filter_map(side).collect();
        let crossing = |&[(low, first), (high, second)]: &[_; 2]| (first != second).then_some(Bracket { low, high });
        sides.array_windows().filter_map(crossing).collect()
    }

    fn nearest_crossing(&self) -> Option<Bracket> {
        Bracket::nearest_to(self.best, self.crossings())
    }

    fn slope_across(&self) -> Option<f64> {
        let crossing = self.nearest_crossing()?;
        Some((self.search.miss(crossing.high)? - self.search.miss(crossing.low)?) / crossing.width() as f64)
    }
}
