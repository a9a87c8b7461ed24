//! The damage formula.

use super::Warband;
use super::card::{LARGEST_UNIT, UnitStats};
use super::fields::Morale;
use crate::battle::Piece;
use crate::field::Terrain;
use crate::input::Percent;
use std::hint::select_unpredictable;

/// By morale, from routed up: the damage that a unit deals and takes, in percent.
pub const DEALT: [i32; 7] = [100, 100, 80, 90, 100, 100, 120];
pub const TAKEN: [i32; 7] = [200, 150, 110, 100, 100, 90, 80];
const LEAST_TAKEN: i32 = 10;
pub const HOME_BONUS: i32 = 20;
const SWARM_BONUS: i32 = 20;

/// Everything between a roll and the number slain.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    /// In half percent, since a counter halves it.
    pub dealt: i32,
    pub flat: i32,
    pub percent: Percent,
    /// The quarters of its defense that the target keeps: 3 when flanked, 2 when surrounded.
    pub quarters: i32,
    /// In percent.
    pub taken: i32,
    pub cover: Percent,
}

impl Blow {
    /// On open ground, against the whole of the target's defense.
    #[inline(always)]
    pub fn new(striker: &Piece<'_, Warband>, card: &UnitStats, victim: &Piece<'_, Warband>) -> Self {
        let defense = &victim.card.defenses[card.defense_faced()];
        let (dealt, taken) = (2 * DEALT[striker.own.morale as usize], TAKEN[victim.own.morale as usize]);
        Self {
            dealt,
            flat: defense.flat.at(victim.health),
            percent: defense.percent,
            quarters: 4,
            taken,
            cover: Percent(0),
        }
    }

    /// One that is no better than any blow against these cards could be, whatever the morale and the ground.
    pub fn at_worst<'a>(
        cards: impl Iterator<Item = &'a UnitStats>,
        defense: usize,
        terrain: &[Terrain],
        has_homes: bool,
    ) -> Self {
        let (mut flat, mut percent) = (0, Percent(0));
        for card in cards {
            flat = flat.max(card.defenses[defense].flat.at(card.epic_health.unwrap_or(LARGEST_UNIT)));
            percent = percent.max(card.defenses[defense].percent);
        }
        let walls = terrain.iter().flat_map(|kind| kind.fortification).max().unwrap_or(0);
        Self {
            dealt: 2 * DEALT[Morale::Poor as usize],
            flat,
            percent,
            quarters: 4,
            taken: sheltered(TAKEN[Morale::Fanatical as usize], has_homes, walls),
            cover: terrain.iter().map(|kind| kind.cover).max().unwrap_or_default(),
        }
    }

    #[inline(always)]
    pub fn swarmed(self, helpers: i32) -> Self {
        Self { dealt: self.dealt + 2 * SWARM_BONUS * helpers, ..self }
    }

    /// The formula, in whole numbers, rounded once with halves up.
    #[inline(always)]
    pub fn slain(self, roll: i32) -> i32 {
        const SCALE: u64 = 200 * 4 * Percent::WHOLE as u64 * 100;
        let (raw, stopped) = (roll as u64 * self.dealt as u64, self.flat as u64 * 50 * self.quarters as u64);
        let through = select_unpredictable(raw > stopped, raw.wrapping_sub(stopped), 0);
        let scaled =
            through * u64::from(4 * Percent::WHOLE - self.percent.0 * self.quarters as u32) * self.taken as u64;
        if self.cover.0 == 0 {
            return ((scaled + SCALE / 2) / SCALE) as i32;
        }
        let scale = u128::from(SCALE) * u128::from(Percent::WHOLE);
        ((u128::from(scaled) * u128::from(Percent::WHOLE - self.cover.0) + scale / 2) / scale) as i32
    }

    /// About the mean number slain by 1d(`rating`); 0 only if even the highest roll slays nobody.
    #[inline(always)]
    pub fn expected(self, rating: i32) -> f32 {
        let (dealt, rating) = (self.dealt as f32 * 0.005, rating as f32);
        let highest = rating * dealt - self.flat as f32;
        let share = |percent: Percent| 1.0 - percent.0 as f32 * (1.0 / Percent::WHOLE as f32);
        let scale = share(self.percent) * share(self.cover) * self.taken as f32 * 0.01;
        if highest * scale < 0.499 { 0.0 } else { highest * (highest + dealt) / (2.0 * rating * dealt) * scale }
    }
}

/// The damage taken, in percent, once home terrain and fortification are counted.
#[inline(always)]
pub fn sheltered(taken: i32, is_at_home: bool, fortification: i32) -> i32 {
    (taken - HOME_BONUS * i32::from(is_at_home) - 10 * fortification).max(LEAST_TAKEN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_formula_rounds_once_with_halves_up() {
        let plain = Blow { dealt: 200, flat: 0, percent: Percent(0), quarters: 4, taken: 100, cover: Percent(0) };
        for (blow, roll, slain) in [
            (Blow { percent: Percent(5000), ..plain }, 5, 3),
            (Blow { flat: 9, ..plain }, 5, 0),
            (Blow { flat: 4, quarters: 3, dealt: 240, ..plain }, 10, 9),
            (Blow { percent: Percent(2000), quarters: 2, taken: 150, ..plain }, 10, 14),
            (Blow { dealt: 100, cover: Percent(7500), ..plain }, 12, 2),
        ] {
            assert_eq!(blow.slain(roll), slain, "{blow:?}");
        }
    }
}
