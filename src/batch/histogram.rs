//! Counts of whole numbers, in memory that does not grow with how many are counted.

use super::Merge;

/// A value and its square, which add up to what a mean and its interval need.
#[inline(always)]
pub fn moments(value: i64) -> [u128; 2] {
    [value as u128, value as u128 * value as u128]
}

#[derive(Clone, Debug)]
pub struct Histogram {
    /// Each bin holds 2^`shift` values.
    shift: u32,
    pub most: i64,
    bins: Vec<u64>,
    /// The exact sum and sum of squares; kept only where the bins are too wide to give them.
    moments: [u128; 2],
}

impl Histogram {
    /// For values from 0 to `most`, in at most `bins` bins.
    pub fn new(most: i64, bins: usize) -> Self {
        let shift = (0..).find(|shift| most >> shift < bins as i64).unwrap_or(0);
        Self { shift, most, bins: vec![0; (most >> shift) as usize + 1], moments: [0; 2] }
    }

    #[inline(always)]
    pub fn add(&mut self, value: i64) {
        self.bins[(value >> self.shift) as usize] += 1;
        if self.shift > 0 {
            self.moments.merge(moments(value));
        }
    }

    /// Each bin's middle value, and its count. The end bins stand for 0 and for `most`, which are the likeliest in them.
    pub fn counts(&self) -> impl Iterator<Item = (i64, u64)> + '_ {
        let value = |bin: usize| match bin {
            0 => 0,
            _ if bin + 1 == self.bins.len() => self.most,
            _ => ((bin as i64) << self.shift) + (1 << self.shift) / 2,
        };
        self.bins.iter().enumerate().map(move |(bin, &count)| (value(bin), count))
    }

    pub fn count(&self) -> u64 {
        self.bins.iter().sum()
    }

    /// The sum of the values, and of their squares.
    pub fn moments(&self) -> [u128; 2] {
        let sum = |power: u32| self.counts().map(|(value, count)| (value as u128).pow(power) * u128::from(count)).sum();
        if self.shift > 0 { self.moments } else { [sum(1), sum(2)] }
    }

    /// The least value that at least `percent` of the counted ones do not exceed.
    pub fn percentile(&self, percent: u64) -> i64 {
        let (wanted, mut seen) = ((self.count() * percent).div_ceil(100).max(1), 0);
        let reaches = |&(_, count): &(i64, u64)| {
            seen += count;
            seen >= wanted
        };
        self.counts().find(reaches).map_or(0, |(value, _)| value)
    }
}

impl Merge for Histogram {
    fn merge(&mut self, other: Self) {
        self.bins.merge(other.bins);
        self.moments.merge(other.moments);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_stay_exact_when_the_bins_are_wide() {
        for (bins, tolerance) in [(2_000, 0), (16, 64)] {
            let mut histogram = Histogram::new(1_000, bins);
            (1..=1_000).for_each(|value| histogram.add(value));
            assert_eq!(histogram.moments(), [500_500, 333_833_500]);
            assert!(
                [5, 50, 95]
                    .iter()
                    .all(|&percent| (histogram.percentile(percent) - 10 * percent as i64).abs() <= tolerance)
            );
        }
    }
}
