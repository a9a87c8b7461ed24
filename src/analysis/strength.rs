//! Each side's strength or losses, with its men and its epic health kept apart, since they are not the same measure.

use super::Interval;
use crate::batch::{Merge, merge_fields, moments};
use crate::battle::{Matchup, Record, UnitRecord};

/// Which of a side's strength is meant.
#[derive(Clone, Copy)]
pub enum Part {
    Men,
    EpicHealth,
    Both,
}

impl Part {
    /// Its share of an amount in men and in epic health.
    pub fn of(self, [men, health]: [i64; 2]) -> i64 {
        [men, health, men + health][self as usize]
    }
}

/// A total over each side's units, in men and in epic health.
#[inline]
pub fn apart(matchup: &Matchup, record: &Record, of: impl Fn(&UnitRecord) -> i32) -> [[i64; 2]; 2] {
    let mut totals = [[0; 2]; 2];
    for (row, unit) in record.units.iter().zip(&matchup.units) {
        totals[unit.side & 1][usize::from(unit.is_epic)] += i64::from(of(row));
    }
    totals
}

/// The sum and the sum of squares of each [`Part`] of each side's amounts.
#[derive(Default)]
pub struct StrengthSums {
    sides: [[[u128; 2]; 3]; 2],
}

merge_fields!(StrengthSums: sides);

impl StrengthSums {
    /// Adds what [`apart`] gives.
    pub fn add(&mut self, amounts: [[i64; 2]; 2]) {
        self.sides.merge(amounts.map(|[men, health]| [men, health, men + health].map(moments)));
    }

    /// The mean of so many amounts, none of which is over `most`.
    pub fn mean(&self, side: usize, part: Part, count: u64, most: i64) -> Interval {
        Interval::of_moments(count, self.sides[side][part as usize], most as f64)
    }
}
