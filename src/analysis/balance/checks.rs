//! Plays the values that a report will name beside its answer, so that none is quoted on a guess or a few battles.

use super::search::{Bracket, Line, Probe, Search};
use crate::Error;

/// Each side of the answer is checked this many times at most.
const TRIES: usize = 3;
pub const MOST_CHECKS: u64 = 2 * TRIES as u64;
/// A value is a surprise if it is this far from the line, beyond three standard errors.
const SURPRISE: f64 = 0.02;

/// The values round an answer that meet the goal too.
#[derive(Clone, Copy)]
pub struct Margins {
    pub close_enough: Bracket,
    /// A value that the line took to be close enough, and that is nothing like it.
    pub surprise: Option<usize>,
}

impl Search {
    /// Plays `each` battles where the line puts the last value within `tolerance`, and nearer `best` if that one is not.
    pub fn check_margins(
        &mut self,
        best: usize,
        tolerance: f64,
        each: u64,
        probe: Probe<'_>,
    ) -> Result<Margins, Error> {
        let (line, mut surprise) = (self.line(), None);
        let Bracket { low, high } = self.likely_close(best, tolerance, line);
        let mut edges = [best; 2];
        for (edge, guess) in edges.iter_mut().zip([low, high]) {
            let way_out = guess as f64 - best as f64;
            let mut tries = vec![guess];
            tries.extend((1..TRIES).map(|tried| (guess as f64 - way_out * tried as f64 / 4.0).round() as usize));
            tries.dedup();
            for index in tries.into_iter().filter(|&index| index != best) {
                self.sample(index, each, probe)?;
                if self.miss(index).is_some_and(|miss| miss.abs() <= tolerance) {
                    *edge = index;
                    break;
                }
                let is_surprise = self.seen(index).zip(line).is_some_and(|(seen, line)| {
                    (seen.miss - line.at(index).miss).abs() > SURPRISE + 3.0 * seen.variance.sqrt()
                });
                surprise = is_surprise.then_some(index).or(surprise);
            }
        }
        Ok(Margins { close_enough: Bracket { low: edges[0], high: edges[1] }, surprise })
    }

    /// The values that the line, and the battles so far, put within `tolerance`; and at least those next to `best`.
    fn likely_close(&self, best: usize, tolerance: f64, line: Option<Line>) -> Bracket {
        let [a, b] = [-tolerance, tolerance].map(|miss| line.map_or(best as f64, |line| line.index_of(miss)));
        let is_off = |&index: &usize| {
            self.seen(index).is_none_or(|seen| seen.miss.abs() > tolerance + 2.0 * seen.variance.sqrt())
        };
        let lowest = self.sampled_below(best).find(is_off).map_or(0, |index| index + 1);
        let highest = self.sampled_above(best).find(is_off).map_or(self.len, |index| index) - 1;
        Bracket {
            low: (a.min(b).ceil() as usize).min(best.saturating_sub(1)).max(lowest),
            high: (a.max(b).floor() as usize).max(best + 1).min(highest),
        }
    }

    /// With no answer: plays the values either side of the nearest crossing, or else the ends of the range. A crossing
    /// that was only noise then gives way to the next.
    pub fn check_either_side(&mut self, best: usize, each: u64, probe: Probe<'_>) -> Result<(), Error> {
        for _ in 0..TRIES {
            let nearest = self.crossings().into_iter().min_by_key(|crossing| crossing.distance_to(best));
            let Bracket { low, high } = nearest.unwrap_or(Bracket { low: 0, high: self.len - 1 });
            for index in [low, high] {
                if self.samples[&index].battles < each {
                    self.sample(index, each, probe)?;
                }
            }
        }
        Ok(())
    }
}
