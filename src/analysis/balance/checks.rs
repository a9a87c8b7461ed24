//! Plays the values that a report will name beside its answer, so that none is quoted on a guess or a few battles.

use super::search::{Bracket, Probe, Search};
use crate::Error;

/// Each side of the answer is checked this many times at most.
const TRIES: usize = 3;
pub const MOST_CHECKS: u64 = 2 * TRIES as u64;

impl Search {
    /// The values round `best` that are within `tolerance` too. It plays `each` battles where the line puts the last of
    /// them, and nearer `best` if that one is not.
    pub fn check_close_enough(
        &mut self,
        best: usize,
        tolerance: f64,
        each: u64,
        probe: Probe<'_>,
    ) -> Result<Bracket, Error> {
        let Bracket { low, high } = self.likely_close(best, tolerance);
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
            }
        }
        Ok(Bracket { low: edges[0], high: edges[1] })
    }

    /// The values that the line, and the battles so far, put within `tolerance`; and at least those next to `best`.
    fn likely_close(&self, best: usize, tolerance: f64) -> Bracket {
        let line = self.line();
        let [a, b] = [-tolerance, tolerance].map(|miss| line.map_or(best as f64, |line| line.index_of(miss)));
        let is_off = |&index: &usize| {
            self.seen(index).is_none_or(|seen| seen.miss.abs() > tolerance + 2.0 * seen.variance.sqrt())
        };
        let lowest = self.sampled_below(best).find(is_off).map_or(0, |index| index + 1);
        let highest = self.sampled_above(best).find(is_off).unwrap_or(self.len) - 1;
        Bracket {
            low: (a.min(b).ceil() as usize).min(best.saturating_sub(1)).max(lowest),
            high: (a.max(b).floor() as usize).max(best + 1).min(highest),
        }
    }

    /// With no answer: plays the values either side of the nearest crossing, or else the ends of the range. A crossing
    /// that was only noise then gives way to the next.
    pub fn check_either_side(&mut self, best: usize, each: u64, probe: Probe<'_>) -> Result<(), Error> {
        for _ in 0..TRIES {
            let nearest = Bracket::nearest_to(best, self.crossings());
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
