//! What tactics need to know: reach, expected War Hits and danger.

use super::attack::HEXES_PER_SPEAR_DIE;
use super::card::{FEAR_RANGE, Weapon};
use super::rolls::{chance_of, roll_needed};
use super::{Event, Fight, Fuzion, Mode};
use crate::battle::Observer;
use crate::field::{Pos, Storage, Tiling};
use crate::input::Percent;
use crate::tactics::{Action, Actions, Deed, Fighting, Reach, Stance};

/// What is left of the worth of a target that a friend is already next to, and of spears for a charge.
const ENGAGED_WORTH: f32 = 0.3;
const SPEARS_WORTH: f32 = 0.5;
/// What a blow with set spears is worth, against one made on the move.
const SET_SPEARS_WORTH: f32 = 1.5;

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

    #[inline(always)]
    fn harm_by(&self, deed: Deed, id: usize, target: usize, distance: i32) -> f32 {
        let (mode, weapon) = match deed {
            Deed::Magic => (Mode::Magic, self.usable(id, Mode::Magic)),
            Deed::Ranged => {
                (Mode::Ranged, self.usable(id, Mode::Ranged).filter(|_| self.may_shoot_at(id, target, distance)))
            }
            _ => (
                Mode::Melee,
                self.usable(id, Mode::Charge)
                    .filter(|_| self.could_charge(id, target))
                    .or(self.usable(id, Mode::Melee)),
            ),
        };
        let Some(weapon) = weapon.filter(|weapon| distance <= weapon.hexes) else { return 0.0 };
        // Its characters' spells and its presence may hurt what its weapon cannot.
        let has_other_means =
            self.rules.has_magic && (self.state.pieces[id].has_heroes || self.card(id).soldier.presence > 0);
        self.worth(id, target, mode, weapon, distance).max(if has_other_means { 0.001 } else { 0.0 })
    }

    /// Whether an enemy can charge a unit in its next move, and has none of the unit's friends nearer.
    fn is_about_to_charge(&self, enemy: usize, id: usize) -> bool {
        let (distance, friends) = (self.distance(id, enemy), &self.index.spatial[self.state.pieces[id].side()]);
        self.usable(enemy, Mode::Charge).is_some()
            && distance <= self.card(enemy).reach.steps + 1
            && friends.within(Tiling::Hex, self.state.pieces[enemy].pos, distance - 1).next().is_none()
    }
}

impl Fighting for Fuzion {
    #[inline(always)]
    fn actions<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize) -> Actions {
        let (card, piece, mut actions) = (fight.card(id), &fight.state.pieces[id], Actions::new());
        actions.extend(fight.usable(id, Mode::Melee).or(fight.usable(id, Mode::Charge)).map(|_| Action::MELEE));
        if let Some(bow) = fight.usable(id, Mode::Ranged) {
            actions.push(Action {
                best: bow.best_range(Mode::Ranged),
                is_still: bow.is_crossbow,
                ..Action::new(Deed::Ranged, 2, bow.hexes)
            });
        }
        actions.extend(fight.usable(id, Mode::Magic).map(|spell| Action::new(Deed::Magic, 1, spell.hexes)));
        if actions.is_empty() && card.soldier.presence > 0 {
            actions.push(Action::new(Deed::Fear, 1, FEAR_RANGE));
        }
        let longest_charge = fight.rules.longest_charge[piece.enemy()];
        if card.keys.spear
            && longest_charge >= HEXES_PER_SPEAR_DIE
            && fight.standing_around(piece.pos, piece.enemy()) == 0
        {
            actions.push(Action { is_still: true, ..Action::new(Deed::Brace, 2, longest_charge + 1) });
        }
        actions
    }

    #[inline(always)]
    fn expect<S: Storage, O: Observer<Event>>(
        fight: &Fight<'_, S, O>,
        id: usize,
        deed: Deed,
        target: usize,
        stance: Stance,
        mut each: impl FnMut(usize, f32),
    ) {
        match deed {
            Deed::Fear => each(target, fight.fear_worth(target)),
            Deed::Brace if fight.is_about_to_charge(target, id) => {
                each(target, SET_SPEARS_WORTH * fight.harm_by(Deed::Melee, id, target, 1))
            }
            Deed::Brace => {}
            _ => each(target, fight.harm_by(deed, id, target, stance.distance)),
        }
    }
    #[inline(always)]
    fn reach<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize) -> Reach {
        let card = fight.card(id);
        if card.is_limited { card.reach_with(fight.state.pieces[id].own.spent) } else { card.reach }
    }

    #[inline(always)]
    fn harm<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize, target: usize, distance: i32) -> f32 {
        let harm = fight.harm_by(if distance == 1 { Deed::Melee } else { Deed::Ranged }, id, target, distance);
        if fight.rules.has_magic { harm.max(fight.harm_by(Deed::Magic, id, target, distance)) } else { harm }
    }

    #[inline(always)]
    fn menace<S: Storage, O: Observer<Event>>(fight: &Fight<'_, S, O>, id: usize) -> f32 {
        // Against an evade of 7, which is middling.
        fight.state.pieces[id].own.scaled.menace * chance_of(roll_needed(17, fight.av(id))) + 0.01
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
