//! The exact odds of morale rolls.

use super::fields::Morale;
use crate::dice::{Chance, Distribution};

/// No roll asks for more successes than this.
const MOST_NEEDED: usize = 31;

/// A check is no harder for more events than this.
const MOST_EVENTS: usize = 31;

/// The chances of reaching each number of successes on a pool of d20s.
#[derive(Clone, Debug)]
pub struct Successes([Chance; MOST_NEEDED + 1]);

impl Successes {
    /// `difficulty` or more is a success, a 20 is two, and a 1 takes one away.
    pub fn new(dice: i32, difficulty: i32) -> Self {
        let die = Distribution::new(
            -1,
            [1, difficulty - 2, 20 - difficulty, 1].map(|faces| f64::from(faces) / 20.0).to_vec(),
        );
        let pool = die.times(dice);
        Self(std::array::from_fn(|needed| Chance::new(pool.at_least(needed as i32))))
    }

    #[inline(always)]
    pub fn at_least(&self, needed: usize) -> Chance {
        self.0[needed.min(MOST_NEEDED)]
    }
}

/// How a unit stands up to morale events.
#[derive(Debug)]
pub struct Resolve {
    /// By morale: how many events in eight it heeds.
    pub eighths: [u8; 7],
    /// By morale and by the number of events: the chance that it ignores them all, or passes its check for the rest.
    holds: Box<[[Chance; MOST_EVENTS + 1]; 7]>,
}

impl Resolve {
    pub fn new(successes: &Successes, is_frenzied: bool, is_steady: bool) -> Self {
        let eighths = [8, 8, 8, 8, 8, 6, 4].map(|eighths| if is_steady { 0 } else { eighths >> u8::from(is_frenzied) });
        let fails =
            |events: i32| if events == 0 { 0.0 } else { 1.0 - successes.at_least(events as usize + 1).probability() };
        let row = |eighths: u8| {
            let (share, mut heeded) = (f64::from(eighths) / 8.0, Distribution::certain(0));
            let one = Distribution::new(0, vec![1.0 - share, share]);
            std::array::from_fn(|_| {
                let risk: f64 = heeded.outcomes().map(|(events, chance)| chance * fails(events)).sum();
                heeded = heeded.plus(&one);
                Chance::new(1.0 - risk)
            })
        };
        let usual = row(eighths[0]);
        Self { eighths, holds: Box::new(eighths.map(|own| if own == eighths[0] { usual } else { row(own) })) }
    }

    #[inline(always)]
    pub fn holds(&self, morale: Morale, events: u32) -> Chance {
        self.holds[morale as usize][(events as usize).min(MOST_EVENTS)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn success_chances_match_counting_every_roll_of_three_dice() {
        for difficulty in [11, 13, 15] {
            let worth = |face: i32| match face {
                1 => -1,
                20 => 2,
                _ => i32::from(face >= difficulty),
            };
            let totals: Vec<i32> = (0..8000)
                .map(|roll| worth(roll % 20 + 1) + worth(roll / 20 % 20 + 1) + worth(roll / 400 + 1))
                .collect();
            for needed in 1..8 {
                let exact = totals.iter().filter(|&&total| total >= needed).count() as f64 / 8000.0;
                assert!((Successes::new(3, difficulty).at_least(needed as usize).probability() - exact).abs() < 1e-12);
            }
        }
    }

    #[test]
    fn ignoring_events_is_worked_into_the_odds() {
        // Two d20s reach 2 successes in 81 + 2 × 18 + 1 of their 400 rolls, and 3 in 2 × 9 + 1.
        let (two, three) = (118.0 / 400.0, 19.0 / 400.0);
        for (morale, is_frenzied, heeds) in
            [(Morale::Good, false, 1.0), (Morale::Excellent, false, 0.75), (Morale::Fanatical, true, 0.25)]
        {
            let ignores: f64 = 1.0 - heeds;
            let exact = ignores * ignores + 2.0 * heeds * ignores * two + heeds * heeds * three;
            let holds = Resolve::new(&Successes::new(2, 11), is_frenzied, false).holds(morale, 2);
            assert!((holds.probability() - exact).abs() < 1e-12, "{morale}");
        }
    }
}
