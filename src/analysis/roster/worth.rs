//! The ratio of numbers at which two types are evenly matched. Ratios are counted in doublings.

use super::arena::{Arena, Fighter, USUAL_COUNT};
use crate::Error;
use crate::analysis::{Interval, Rate};

/// Armies have at least this many a side, so that one more or less is a small change.
const FEWEST: f64 = 10.0;
const SMALLEST_UNIT: f64 = 5.0;
const MOST_EPIC_COPIES: f64 = 2_000.0;
/// Worth is sought between 1 / 2¹⁰ and 2¹⁰ times the reference's.
const WIDEST_DOUBLINGS: f64 = 10.0;
const HALVINGS: usize = 10;
/// How far from the even ratio a clear winner is looked for.
const MARGINS: [f64; 5] = [0.04, 0.1, 0.25, 0.6, 1.5];

impl Arena<'_> {
    /// Halves its way to the ratio of numbers that makes an even fight. The interval runs between the nearest ratios
    /// at which each side wins beyond doubt.
    pub fn worth(&self, fighter: &Fighter, reference: &Fighter, battles: u64) -> Result<Option<Interval>, Error> {
        if std::ptr::eq(fighter, reference) {
            return Ok(Some(Interval { mean: 1.0, low: 1.0, high: 1.0 }));
        }
        // The ratio that whole individuals allow, and the fighter's share of the decided battles there.
        let probe = |doublings: f64, battles: u64| -> Result<(f64, Rate), Error> {
            let [own, other] = armies_in_ratio(fighter, reference, doubled(doublings));
            Ok((other / own, self.duel((fighter, own), (reference, other), battles)?.decided()))
        };
        let (mut low, mut high) = (-WIDEST_DOUBLINGS, WIDEST_DOUBLINGS);
        for _ in 0..HALVINGS {
            // The first few are far from even, and their armies large.
            let battles = if high - low > 2.0 { battles.div_ceil(10) } else { battles };
            let middle = f64::midpoint(low, high);
            let (_, wins) = probe(middle, battles)?;
            (low, high) = if wins.rate > 0.5 { (middle, high) } else { (low, middle) };
        }
        let even = f64::midpoint(low, high);
        let first_ratio = |direction: f64, is_clear: fn(Rate) -> bool| -> Result<Option<f64>, Error> {
            for margin in MARGINS {
                let (ratio, wins) = probe(even + direction * margin, battles)?;
                if is_clear(wins) {
                    return Ok(Some(ratio));
                }
            }
            Ok(None)
        };
        let (winning, losing) = (first_ratio(-1.0, |wins| wins.low > 0.5)?, first_ratio(1.0, |wins| wins.high < 0.5)?);
        Ok(winning.zip(losing).map(|(winning, losing)| {
            let (low, high) = (winning.min(losing), winning.max(losing));
            Interval { mean: doubled(even).clamp(low, high), low, high }
        }))
    }
}

/// 2 to a power, by square roots alone, which every machine rounds alike.
fn doubled(power: f64) -> f64 {
    let (mut result, mut root, mut rest) = (2f64.powi(power.floor() as i32), 2f64, power - power.floor());
    for _ in 0..16 {
        (root, rest) = (root.sqrt(), 2.0 * rest);
        if rest >= 1.0 {
            (result, rest) = (result * root, rest - 1.0);
        }
    }
    result
}

/// Armies of whole individuals in which the second has about `ratio` times as many as the first, and the smaller is
/// at least a usual unit.
pub fn armies_in_ratio(first: &Fighter, second: &Fighter, ratio: f64) -> [f64; 2] {
    let wanted = if ratio >= 1.0 { fewest(first).max(FEWEST / ratio) } else { (fewest(second) / ratio).max(FEWEST) };
    let own = whole(first, wanted);
    [own, whole(second, own * ratio)]
}

fn fewest(fighter: &Fighter) -> f64 {
    if fighter.is_epic { 2.0 * fighter.count } else { fighter.count.clamp(FEWEST, USUAL_COUNT) }
}

fn whole(fighter: &Fighter, individuals: f64) -> f64 {
    if fighter.is_epic {
        (individuals / fighter.count).round().clamp(1.0, MOST_EPIC_COPIES) * fighter.count
    } else {
        individuals.round().max(SMALLEST_UNIT)
    }
}
