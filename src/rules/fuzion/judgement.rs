//! What tactics need to know: reach, expected War Hits and danger.

use super::card::Weapon;
use super::rolls::{chance_of, roll_needed};
use super::{Event, Fight, Fuzion, Mode};
use crate::battle::Observer;
use crate::field::{Pos, Storage, Tiling};
use crate::input::Percent;
use crate::scenario::Tactics;
use crate::tactics::{Fighting, Reach};

/// What cunning tactics make of a target that a friend is already next to, and of spears for a charge.
const ENGAGED_WORTH: f32 = 0.3;
const SPEARS_WORTH: f32 = 0.5;

/// What a weapon's dice must roll to do so much damage through cover, or when they are multiplied.
#[cold]
fn dice_needed(damage: i32, weapon: &Weapon, modifier: i32, cover: Percent) -> i32 {
    let before_cover = (damage as f32 / (1.0 - cover.share() as f32)).ceil().min(1e8) as i32;
    (2 * (before_cover - modifier) + weapon.halves - 1).div_euclid(weapon.halves)
}

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// About how many War Hits one hit takes.
    #[inline(always)]
    pub(super) fn expected_loss(&self, target: usize, weapon: &Weapon, modifier: i32, cover: Percent) -> f32 {
        let (victim, scaled) = (&self.state.pieces[target], &self.state.pieces[target].own.scaled);
        let defense = scaled.defense + self.fortification(target);
        let mut needed = [scaled.hits + defense, ((scaled.hits + 1) >> 1) + defense];
        if cover.0 > 0 || weapon.halves != 2 {
            needed = needed.map(|damage| dice_needed(damage, weapon, modifier, cover) + modifier);
        }
        let (destroys, shakes) = (weapon.at_least(needed[0] - modifier), weapon.at_least(needed[1] - modifier));
        let failures = scaled.falters * (1.0 + scaled.falters * f32::from(victim.health > 1));
        destroys * victim.health as f32 + (shakes - destroys) * failures
    }

    /// The War Hits that an attack is expected to take.
    #[inline(always)]
    pub(super) fn worth(&self, id: usize, target: usize, mode: Mode, weapon: &Weapon, distance: i32) -> f32 {
        let modifier = if weapon.is_scaled { 0 } else { self.state.pieces[id].own.scaled.modifier };
        let cover = if mode == Mode::Ranged && self.matchup.map.has_shelter {
            self.terrain_under(target).cover
        } else {
            Percent(0)
        };
        let hits = if mode == Mode::Magic {
            1.0
        } else {
            chance_of(roll_needed(self.difficulty(id, target, mode, weapon, distance), self.av(id)))
        };
        hits * self.expected_loss(target, weapon, modifier, cover)
    }

    #[inline(never)]
    fn harm_by_magic(&self, id: usize, target: usize, distance: i32) -> f32 {
        let has_other_means = self.state.pieces[id].has_heroes || self.card(id).soldier.presence > 0;
        let spell = self.usable(id, Mode::Magic).filter(|spell| distance <= spell.hexes);
        spell.map_or(0.0, |spell| self.worth(id, target, Mode::Magic, spell, distance)).max(if has_other_means {
            0.001
        } else {
            0.0
        })
    }

    /// Ranks a target for an attack that is aimed during its phase.
    pub(super) fn appeal(&self, id: usize, target: usize, mode: Mode, weapon: &Weapon) -> u64 {
        self.rank_by_loss(id, target, self.worth(id, target, mode, weapon, self.distance(id, target)))
    }

    /// A mob takes the nearest; others, the one that it would cost the most.
    pub(super) fn rank_by_loss(&self, id: usize, target: usize, loss: f32) -> u64 {
        match self.state.pieces[id].tactics {
            Tactics::Blunt => (1 << 20) - self.distance(id, target) as u64,
            _ => {
                u64::from((loss / self.state.pieces[target].health as f32 * Fuzion::menace(self, target)).to_bits()) + 1
            }
        }
    }
}

impl Fighting for Fuzion {
    #[inline(always)]
    fn reach<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize) -> Reach {
        let card = fight.card(id);
        if card.is_limited { card.reach_with(fight.state.pieces[id].own.spent) } else { card.reach }
    }

    #[inline(always)]
    fn harm<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize, target: usize, distance: i32) -> f32 {
        let harm = if distance == 1 {
            let charge = fight.usable(id, Mode::Charge).filter(|_| fight.could_charge(id, target));
            let weapon = charge.or(fight.usable(id, Mode::Melee));
            if let Some(weapon) = weapon { fight.worth(id, target, Mode::Melee, weapon, 1) } else { 0.0 }
        } else {
            match fight.usable(id, Mode::Ranged) {
                Some(weapon) if distance <= weapon.hexes && fight.may_shoot_at(id, target, distance) => {
                    fight.worth(id, target, Mode::Ranged, weapon, distance)
                }
                _ => 0.0,
            }
        };
        if fight.rules.has_magic { harm.max(fight.harm_by_magic(id, target, distance)) } else { harm }
    }

    #[inline(always)]
    fn menace<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize) -> f32 {
        // Against an evade of 7, which is middling.
        fight.state.pieces[id].own.scaled.menace * chance_of(roll_needed(17, fight.av(id)))
    }

    /// A unit that is forced back into an enemy is destroyed, and one struck from the side cannot strike back.
    fn vantage<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, from: Pos, target: usize) -> f32 {
        let is_unanswered =
            Tiling::Hex.distance(fight.hex_ahead(target), from) > 0 && fight.faced_enemy(target).is_some();
        1.0 + if from == fight.hex_behind(target) { 0.6 } else { 0.0 } + if is_unanswered { 0.2 } else { 0.0 }
    }

    /// Damage does not add up, so a second blow in one phase is often wasted; and so is a charge on spears.
    #[inline(always)]
    fn focus<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize, target: usize) -> f32 {
        let is_engaged = fight.standing_around(fight.state.pieces[target].pos, fight.state.pieces[id].side()) != 0;
        let meets_spears = fight.card(target).keys.spear && fight.usable(id, Mode::Charge).is_some();
        (if is_engaged { ENGAGED_WORTH } else { 1.0 }) * if meets_spears { SPEARS_WORTH } else { 1.0 }
    }

    /// Melee is simultaneous, so only a charge is a first strike.
    fn gains_by_first_strike<S: Storage, O: Observer<Event>>(
        fight: &Fight<'_, S, O>,
        striker: usize,
        other: usize,
    ) -> bool {
        fight.usable(striker, Mode::Charge).is_some() || fight.usable(other, Mode::Charge).is_some()
    }
}
