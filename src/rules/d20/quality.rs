//! Unit quality, and the hit points that come from it. Quality is kept in tenths.

use crate::battle::Verdict;
use crate::dice::Dice;

/// A unit's quality after one more battle.
pub fn after(quality: i32, base: i32, verdict: Verdict) -> i32 {
    match verdict {
        Verdict::OverwhelmingVictory => quality + 10,
        Verdict::Victory => quality + 5,
        Verdict::Defeat => (quality + base - 10) / 2,
        Verdict::OverwhelmingDefeat => (quality - 20) / 2,
        Verdict::Undecided => quality,
    }
    .clamp(0, 100)
}

#[derive(Clone, Debug)]
pub enum HitPoints {
    Fixed(i32),
    Rolled(Dice),
}

impl HitPoints {
    /// One creature's hit points in a unit of that quality.
    pub fn at(&self, quality: i32) -> i32 {
        match self {
            Self::Fixed(hit_points) => *hit_points,
            Self::Rolled(dice) => {
                let halves: i32 = dice
                    .terms
                    .iter()
                    .map(|term| term.count.signum() * assumed_halves(term.count.abs(), term.sides, quality))
                    .sum();
                (halves.div_euclid(2) + dice.constant).max(1)
            }
        }
    }
}

/// What dice of one kind are assumed to have rolled, in half points.
fn assumed_halves(mut dice: i32, sides: i32, quality: i32) -> i32 {
    let (mut total, mut rate) = (0, 1);
    for face in (1..=sides).rev() {
        // Adding 49 rounds to the nearest, with halves down.
        let given = ((dice * quality * rate + 49) / 100).min(dice);
        (total, dice) = (total + 2 * given * face, dice - given);
        rate = if given == 0 { rate + 1 } else { 1 };
        if dice <= 2 {
            break;
        }
    }
    total + dice * (sides + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_books_hit_points_at_their_corrected_values() {
        for (dice, quality, hit_points) in [
            ("7d10+14", 25, 69),
            ("12d10+24", 25, 117),
            ("12d10+24", 10, 97),
            ("12d10+24", 80, 135),
            ("12d10+48", 25, 141),
            ("12d10+48", 10, 121),
            ("12d10+48", 80, 159),
            ("4d10+12", 15, 41),
            ("2d8+6", 0, 15),
            ("1d4-5", 0, 1),
        ] {
            assert_eq!(HitPoints::Rolled(dice.parse().unwrap()).at(quality), hit_points, "{dice} at {quality}");
        }
    }

    #[test]
    fn the_books_elite_unit_ends_at_one_point_three() {
        use Verdict::{Defeat, OverwhelmingDefeat, OverwhelmingVictory as Great, Victory};
        let history = [Great, Great, Great, Great, Defeat, Victory, Victory, Defeat, Great, OverwhelmingDefeat];
        assert_eq!(history.into_iter().fold(30, |quality, verdict| after(quality, 30, verdict)), 13);
    }
}
