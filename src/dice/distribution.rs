//! Exact distributions over whole numbers. Only `+`, `×` and `÷` are used, which every machine rounds alike.

use super::Dice;

/// Dice with more possible totals than this are rolled one by one instead.
const WIDEST: i32 = 4_096;
/// Tails lighter than this are dropped.
const NEGLIGIBLE: f64 = 1e-15;

#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    least: i32,
    chances: Vec<f64>,
}

impl Distribution {
    /// The chances of `least`, `least + 1` and so on.
    pub fn new(least: i32, chances: Vec<f64>) -> Self {
        let light = |chance: &&f64| **chance < NEGLIGIBLE;
        let (low, high) = (chances.iter().take_while(light).count(), chances.iter().rev().take_while(light).count());
        Self { least: least + low as i32, chances: chances[low..chances.len() - high].to_vec() }
    }

    pub fn certain(value: i32) -> Self {
        Self::new(value, vec![1.0])
    }

    /// The distribution of a roll, unless it is too wide to be worth a table.
    pub fn of(dice: &Dice) -> Option<Self> {
        (dice.most() - dice.least() < WIDEST).then(|| {
            dice.terms.iter().fold(Self::certain(dice.constant), |sum, term| {
                let faces = vec![1.0 / f64::from(term.sides); term.sides as usize];
                sum.plus(&Self::new(if term.count > 0 { 1 } else { -term.sides }, faces).times(term.count.abs()))
            })
        })
    }

    /// The sum of one draw from each.
    #[must_use]
    pub fn plus(&self, other: &Self) -> Self {
        let mut chances = vec![0.0; self.width() + other.width() - 1];
        for (shift, weight) in other.chances.iter().enumerate() {
            chances[shift..].iter_mut().zip(&self.chances).for_each(|(sum, chance)| *sum += chance * weight);
        }
        Self::new(self.least + other.least, chances)
    }

    /// The sum of `count` draws.
    #[must_use]
    pub fn times(&self, count: i32) -> Self {
        (0..count).fold(Self::certain(0), |sum, _| sum.plus(self))
    }

    /// Results outside `least..=most` count as the nearer end.
    #[must_use]
    pub fn clamped(&self, least: i32, most: i32) -> Self {
        let first = self.least.clamp(least, most);
        let mut chances = vec![0.0; self.width()];
        for (value, chance) in self.outcomes() {
            chances[(value.clamp(least, most) - first) as usize] += chance;
        }
        Self::new(first, chances)
    }

    pub fn outcomes(&self) -> impl Iterator<Item = (i32, f64)> + '_ {
        (self.least..).zip(self.chances.iter().copied())
    }

    pub fn least(&self) -> i32 {
        self.least
    }

    pub fn width(&self) -> usize {
        self.chances.len()
    }

    pub fn at_least(&self, value: i32) -> f64 {
        self.outcomes().filter(|(outcome, _)| *outcome >= value).map(|(_, chance)| chance).sum()
    }

    pub fn mean(&self) -> f64 {
        self.outcomes().map(|(value, chance)| f64::from(value) * chance).sum()
    }
}
