//! The book's rule of thumb for an even fight.

use super::card::UnitStats;
use super::{D20, LARGEST_UNIT};
use crate::battle::{Contingent, Matchup};
use crate::rules::RuleOfThumb;

/// What the formula needs to know about one army, for a unit of 100.
#[derive(Clone, Copy, Debug, Default)]
struct Force {
    hit_points: f64,
    quality: f64,
    /// What an enemy unit does to it with its first attacks, and with its later iterative ones.
    suffers: (f64, f64),
    speed: f64,
    initiative: f64,
    men: f64,
    is_favoured: bool,
    is_fortified: bool,
}

impl Force {
    /// The rating of one unit.
    fn rating(&self, enemy: &Self) -> f64 {
        let later = if self.speed > enemy.speed {
            0.25
        } else if self.speed < enemy.speed {
            2.0 / 3.0
        } else {
            1.0
        };
        let staying_power = self.hit_points / (self.suffers.0 + later * self.suffers.1);
        let modifiers = [
            (self.speed > enemy.speed, 1.25),
            (self.initiative > enemy.initiative, 1.25),
            (self.is_favoured, 1.25),
            (self.is_fortified, 2.0),
            (self.men > enemy.men, 1.1),
        ];
        let modifier: f64 = modifiers.iter().filter(|(applies, _)| *applies).map(|(_, factor)| factor).product();
        (staying_power + (self.quality + 1.0) * (self.quality + 1.0) / 2.0) * modifier
    }
}

/// One creature's first and later damage against an armor class, with its stronger routine.
fn damage(card: &UnitStats, ac: i32) -> (f64, f64) {
    let attacks = card.arms.usable(card.arms.strongest([0; 2]).0, [0; 2], 1).map(|weapon| weapon.expected(ac, 1));
    attacks.fold((0.0, 0.0), |sum, (first, later)| (sum.0 + f64::from(first), sum.1 + f64::from(later)))
}

impl D20 {
    /// `None` when a side cannot hurt the other, since the formula divides by that.
    pub(super) fn force_rating(&self, matchup: &Matchup) -> Option<RuleOfThumb> {
        let men = |entry: &Contingent| {
            matchup.units[entry.units.clone()].iter().map(|unit| f64::from(unit.count)).sum::<f64>()
        };
        let armies = [0, 1].map(|side| {
            let own = self.cards.iter().zip(&matchup.entries).filter(|(_, entry)| entry.side == side);
            own.map(|(card, entry)| (card, men(entry))).collect::<Vec<(&UnitStats, f64)>>()
        });
        let totals = armies.each_ref().map(|army| army.iter().map(|(_, men)| men).sum::<f64>());
        // Rounded so that armies which are alike compare as equal.
        let mean = |side: usize, of: &dyn Fn(&UnitStats) -> f64| {
            (armies[side].iter().map(|(card, men)| of(card) * men).sum::<f64>() / totals[side] * 1e9).round() / 1e9
        };
        let forces = [0, 1].map(|side| {
            let suffers = |part: fn((f64, f64)) -> f64| {
                let by_ac: std::collections::BTreeSet<i32> = armies[side].iter().map(|(card, _)| card.ac).collect();
                let by_ac: std::collections::BTreeMap<i32, f64> =
                    by_ac.into_iter().map(|ac| (ac, mean(side ^ 1, &|enemy| part(damage(enemy, ac))))).collect();
                f64::from(LARGEST_UNIT) * mean(side, &|card| by_ac[&card.ac])
            };
            Force {
                hit_points: f64::from(LARGEST_UNIT) * mean(side, &|card| card.each.into()),
                quality: mean(side, &|card| f64::from(card.quality) / 10.0),
                suffers: (suffers(|damage| damage.0), suffers(|damage| damage.1)),
                speed: mean(side, &|card| card.speed.into()),
                initiative: mean(side, &|card| f64::from(card.initiative) + f64::from(card.quality) / 10.0),
                men: totals[side],
                is_favoured: self.sides[side].favoured,
                is_fortified: self.sides[side].fortified.unwrap_or_else(|| starts_fortified(matchup, side)),
            }
        });
        let per_unit = [0, 1].map(|side| forces[side].rating(&forces[side ^ 1]));
        per_unit.iter().all(|rating| rating.is_finite()).then(|| RuleOfThumb {
            rating: [0, 1].map(|side| per_unit[side] * totals[side] / f64::from(LARGEST_UNIT)),
            even_fight: [0, 1].map(|side| (totals[side ^ 1] * per_unit[side ^ 1] / per_unit[side]).round() as i64),
            men: totals.map(|men| men as i64),
            per_unit,
        })
    }
}

/// Whether at least half of a side's units start in its fortifications.
fn starts_fortified(matchup: &Matchup, side: usize) -> bool {
    let sheltered = |entry: &Contingent| {
        let cells = entry.site.as_deref().unwrap_or(&[]);
        let forts = cells.iter().filter(|&&pos| matchup.map.terrain_at(pos).fortification[side] > 0).count();
        entry.starters().len().min(cells.len()) as f64 * forts as f64 / cells.len().max(1) as f64
    };
    let own = || matchup.entries.iter().filter(|entry| entry.side == side);
    2.0 * own().map(sheltered).sum::<f64>() >= own().map(|entry| entry.units.len()).sum::<usize>() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_books_example_on_its_figures_as_printed() {
        let first = Force {
            hit_points: 4500.0,
            quality: 1.5,
            suffers: (500.5, 1995.5),
            speed: 30.0,
            men: 2.0,
            ..Force::default()
        };
        let second = Force {
            hit_points: 6900.0,
            quality: 2.5,
            suffers: (783.75, 0.0),
            speed: 20.0,
            initiative: 1.0,
            men: 1.0,
            ..Force::default()
        };
        let [first, second] =
            [first.rating(&second), second.rating(&first)].map(|rating| (rating * 10.0).round() / 10.0);
        assert_eq!((first, second, (250.0 * second / first).round()), (10.5, 18.7, 445.0));
    }
}
