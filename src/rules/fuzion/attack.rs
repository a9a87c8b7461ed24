//! Ranged attacks, charges and melee: who may strike whom, and the rolls.

use std::hint::select_unpredictable;

use super::card::Weapon;
use super::damage::{Blow, Effect};
use super::event::ToHit;
use super::rolls::{roll_3d6, roll_needed};
use super::{Event, Fight, Mode, SET_SPEARS};
use crate::battle::{Observer, Status};
use crate::dice::Dice;
use crate::field::{Pos, Storage, Tiling};
use crate::input::Percent;

/// A unit this large shoots at the area, and not at the men in it.
const AREA_FIRE_COUNT: i32 = 16;
/// A charge from this far gives set spears another die.
pub const HEXES_PER_SPEAR_DIE: i32 = 5;
const PENALTY_PER_WAR_HIT: i32 = 2;

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    #[inline(always)]
    fn penalty(&self, id: usize) -> i32 {
        PENALTY_PER_WAR_HIT * (self.state.pieces[id].full - self.state.pieces[id].health)
    }

    #[inline(always)]
    pub(super) fn av(&self, id: usize) -> i32 {
        self.state.pieces[id].own.scaled.av + i32::from(self.state.pieces[id].own.turn.av_bonus) - self.penalty(id)
    }

    /// What 3d6 + AV must reach to hit `target` with a weapon from `distance`.
    #[inline(always)]
    pub(super) fn difficulty(&self, id: usize, target: usize, mode: Mode, weapon: &Weapon, distance: i32) -> i32 {
        let victim = &self.state.pieces[target];
        let evade = if victim.status == Status::Routed {
            0
        } else {
            self.state.pieces[target].own.scaled.evade + i32::from(victim.own.turn.evade_bonus) - self.penalty(target)
        };
        let is_area_fire = mode == Mode::Ranged && self.state.pieces[id].own.scaled.count >= AREA_FIRE_COUNT;
        self.fortification(target) + if is_area_fire { self.range_difficulty(weapon, distance) } else { evade + 10 }
    }

    #[inline(always)]
    fn range_difficulty(&self, weapon: &Weapon, distance: i32) -> i32 {
        let metres = distance * self.rules.house.hex;
        if self.rules.house.range_shorthand {
            return 12 + 2 * (distance / 3);
        }
        let bands = 1 + i32::from(metres >= 4) + i32::from(metres >= 10) + i32::from(metres >= 50);
        let beyond = ((metres - weapon.metres).max(0) as u32).div_ceil(50) as i32;
        select_unpredictable(beyond > 0, 16 + 2 * beyond, 4 * bands)
    }

    /// Whether a missile may be aimed at `target`: not next to it, and not at one that fought it last turn.
    #[inline(always)]
    pub(super) fn may_shoot_at(&self, id: usize, target: usize, distance: i32) -> bool {
        distance > 1 && self.state.pieces[target].own.last_engaged != (id as u32, self.state.round - 1)
    }

    #[inline(never)]
    pub(super) fn shoot(&mut self, id: usize) {
        let (from, facing, turn) =
            (self.state.pieces[id].pos, self.state.pieces[id].facing, self.state.pieces[id].own.turn);
        let Some(weapon) = self.usable(id, Mode::Ranged).filter(|weapon| !(weapon.is_crossbow && turn.has_moved))
        else {
            return;
        };
        let is_open = |fight: &Self, target: usize, pos: Pos| {
            let is_in_arc = Tiling::Hex.bearing(from, pos) >> facing & 1 == 1;
            is_in_arc
                && fight.may_shoot_at(id, target, Tiling::Hex.distance(from, pos))
                && fight.in_range(from, pos, weapon.hexes)
        };
        let intended =
            turn.strike.map(|strike| strike.target()).filter(|&target| self.state.pieces[target].is_on_field());
        // A unit that has an enemy in front of it keeps its attack for the melee.
        if self.faced_enemy(id).is_some() && self.usable(id, Mode::Melee).is_some() {
            return;
        }
        let target = intended.filter(|&target| is_open(self, target, self.state.pieces[target].pos)).or_else(|| {
            self.aim_anew(id, weapon.hexes, |fight, target, pos| {
                is_open(fight, target, pos)
                    .then(|| fight.worth(id, target, Mode::Ranged, weapon, fight.distance(id, target)))
            })
        });
        target.inspect(|&target| self.strike(id, target, Mode::Ranged, weapon, 0));
    }

    /// Whether a unit would be charging `target` on reaching it.
    #[inline(always)]
    pub(super) fn could_charge(&self, id: usize, target: usize) -> bool {
        let state = &self.state.pieces[id].own;
        state.fell_back_in < self.state.round - 1
            && Tiling::Hex.distance(state.turn.from, self.state.pieces[target].own.turn.from) > 1
    }

    /// True if the unit charged.
    #[inline(always)]
    pub(super) fn charge(&mut self, id: usize) -> bool {
        let Some(weapon) = self.usable(id, Mode::Charge) else { return false };
        let distance = Tiling::Hex.distance(self.state.pieces[id].own.turn.from, self.state.pieces[id].pos);
        let Some(target) = self.faced_enemy(id).filter(|&target| distance > 0 && self.could_charge(id, target)) else {
            return false;
        };
        self.turn(id).charge_length = distance as i16;
        self.strike(id, target, Mode::Charge, weapon, 0);
        true
    }

    #[inline(always)]
    pub(super) fn melee(&mut self, id: usize) {
        let Some((target, weapon)) = self.faced_enemy(id).zip(self.usable(id, Mode::Melee)) else { return };
        let charger = &self.state.pieces[target].own;
        let is_set = self.card(id).keys.spear
            & !self.state.pieces[id].own.turn.has_moved
            & (charger.last_engaged == (id as u32, self.state.round));
        let spear_dice = if is_set { i32::from(charger.turn.charge_length) / HEXES_PER_SPEAR_DIE } else { 0 };
        self.strike(id, target, Mode::Melee, weapon, spear_dice);
    }

    /// Rolls one attack, and queues what it does.
    #[inline(never)]
    fn strike(&mut self, id: usize, target: usize, mode: Mode, weapon: &Weapon, spear_dice: i32) {
        if !self.spend_attack(id, mode) {
            return;
        }
        let (side, av) = (self.state.pieces[id].side(), self.av(id));
        let difficulty = self.difficulty(id, target, mode, weapon, self.distance(id, target));
        let (roll, mut dice) =
            (roll_3d6(&mut self.dice.attack_rng[side]), weapon.dice.roll(1, &mut self.dice.attack_rng[side]) as i32);
        if spear_dice > 0 {
            dice += Dice::d6(spear_dice).roll(&mut self.dice.morale_rng);
            self.note_use(id, SET_SPEARS);
        }
        if roll == 18 {
            dice = weapon.dice.dice().most() + 6 * spear_dice;
        }
        self.own(id).loses_next_attack = roll == 3;
        if mode != Mode::Ranged {
            self.own(id).last_engaged = (target as u32, self.state.round);
        }
        let is_hit = roll >= roll_needed(difficulty, av);
        self.emit(|_| Event::Attacked {
            unit: id,
            target,
            mode,
            spear_dice,
            to_hit: ToHit { roll, av, difficulty, is_hit },
        });
        self.note_attack(side, false);
        if is_hit {
            let cover = if mode == Mode::Ranged { self.terrain_under(target).cover } else { Percent(0) };
            let modifier = if weapon.is_scaled { 0 } else { self.state.pieces[id].own.scaled.modifier };
            self.land(target, weapon, (dice, spear_dice), modifier, cover);
        }
    }

    /// Works out the damage of a hit whose dice, with any for set spears, rolled `dice`.
    #[inline(always)]
    pub(super) fn land(
        &mut self,
        target: usize,
        weapon: &Weapon,
        (dice, spear_dice): (i32, i32),
        modifier: i32,
        cover: Percent,
    ) {
        let scaled = (dice * weapon.halves).div_euclid(2) + modifier;
        let defense = self.state.pieces[target].own.scaled.defense + self.fortification(target);
        let damage = (if cover.0 > 0 { cover.cut(scaled.into()) as i32 } else { scaled } - defense).max(0);
        self.emit(|fight| Event::RolledDamage {
            target,
            dice: weapon.dice.dice().clone(),
            spear_dice,
            roll: dice,
            multiplier: f64::from(weapon.halves) / 2.0,
            modifier,
            cover,
            defense,
            damage,
            hits: fight.state.pieces[target].own.scaled.hits,
        });
        if damage > 0 {
            self.workspace.own.blows.push(Blow { target: target as u32, effect: Effect::Damage(damage) });
        }
    }
}
