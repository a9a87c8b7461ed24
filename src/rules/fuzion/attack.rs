//! Ranged attacks, charges and melee: who may strike whom, and the rolls.

use std::hint::select_unpredictable;

use super::card::Weapon;
use super::damage::{Blow, Effect};
use super::movement::HEXES_PER_SPEAR_DIE;
use super::{Fight, Mode, SET_SPEARS};
use crate::battle::{Log, Status};
use crate::dice::{Dice, Stream};
use crate::field::{Pos, Tiling};
use crate::input::Percent;

/// A unit this large shoots at the area, and not at the men in it.
const AREA_FIRE_COUNT: i32 = 16;
const PENALTY_PER_WAR_HIT: i32 = 2;

/// Every roll of 3d6 in rising order, so that one draw rolls them; and the chance of each total or more.
const THREE_D6: ([u8; 216], [f32; 19]) = {
    const WAYS: [usize; 19] = [0, 0, 0, 1, 3, 6, 10, 15, 21, 25, 27, 27, 25, 21, 15, 10, 6, 3, 1];
    let (mut rolls, mut at_least, mut filled, mut total, mut ways) = ([0; 216], [1.0; 19], 0, 3, 0);
    while filled < 216 {
        if ways == WAYS[total] {
            (total, ways) = (total + 1, 0);
            at_least[total] = (216 - filled) as f32 / 216.0;
        }
        rolls[filled] = total as u8;
        (filled, ways) = (filled + 1, ways + 1);
    }
    (rolls, at_least)
};

/// The chance that 3d6 rolls at least a number, up to 18.
#[inline(always)]
pub fn chance_of(roll: i32) -> f32 {
    THREE_D6.1[roll as usize]
}

#[inline(always)]
pub fn roll_3d6(stream: &mut Stream) -> i32 {
    THREE_D6.0[stream.below(216)].into()
}

/// The roll that hits a difficulty: 17 and 18 always do, and 3 and 4 never.
#[inline(always)]
pub fn roll_needed(difficulty: i32, av: i32) -> i32 {
    (difficulty - av).clamp(5, 17)
}

impl<L: Log> Fight<'_, L> {
    #[inline(always)]
    fn penalty(&self, id: usize) -> i32 {
        PENALTY_PER_WAR_HIT * (self.pieces[id].full - self.pieces[id].health)
    }

    #[inline(always)]
    pub(super) fn av(&self, id: usize) -> i32 {
        self.pieces[id].state.scaled.av + i32::from(self.pieces[id].state.turn.av_bonus) - self.penalty(id)
    }

    /// What 3d6 + AV must reach to hit `target` with a weapon from `distance`.
    #[inline(always)]
    pub(super) fn difficulty(&self, id: usize, target: usize, mode: Mode, weapon: &Weapon, distance: i32) -> i32 {
        let victim = &self.pieces[target];
        let evade = if victim.status == Status::Routed {
            0
        } else {
            self.pieces[target].state.scaled.evade + i32::from(victim.state.turn.evade_bonus) - self.penalty(target)
        };
        let is_area_fire = mode == Mode::Ranged && self.pieces[id].state.scaled.count >= AREA_FIRE_COUNT;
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
        distance > 1 && self.pieces[target].state.last_engaged != (id as u32, self.round - 1)
    }

    #[inline(never)]
    pub(super) fn shoot(&mut self, id: usize) {
        let (from, facing, turn) = (self.pieces[id].pos, self.pieces[id].facing, self.pieces[id].state.turn);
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
        let intended = turn.target.map(|target| target as usize).filter(|&target| self.pieces[target].is_on_field());
        // A unit that has an enemy in front of it keeps its attack for the melee.
        if self.faced_enemy(id).is_some() && self.usable(id, Mode::Melee).is_some() {
            return;
        }
        let target = intended.filter(|&target| is_open(self, target, self.pieces[target].pos)).or_else(|| {
            let rank = |fight: &Self, target: usize, pos: Pos| {
                if is_open(fight, target, pos) { fight.appeal(id, target, Mode::Ranged, weapon) } else { 0 }
            };
            self.best_near(self.pieces[id].enemy(), from, weapon.hexes, rank).map(|(_, target)| target)
        });
        target.inspect(|&target| self.strike(id, target, Mode::Ranged, weapon, 0));
    }

    /// Whether a unit would be charging `target` on reaching it.
    #[inline(always)]
    pub(super) fn could_charge(&self, id: usize, target: usize) -> bool {
        let state = &self.pieces[id].state;
        state.fell_back_in < self.round - 1
            && Tiling::Hex.distance(state.turn.from, self.pieces[target].state.turn.from) > 1
    }

    /// True if the unit charged.
    #[inline(always)]
    pub(super) fn charge(&mut self, id: usize) -> bool {
        let Some(weapon) = self.usable(id, Mode::Charge) else { return false };
        let distance = Tiling::Hex.distance(self.pieces[id].state.turn.from, self.pieces[id].pos);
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
        let charger = &self.pieces[target].state;
        let is_set = self.card(id).keys.spear
            & !self.pieces[id].state.turn.has_moved
            & (charger.last_engaged == (id as u32, self.round));
        let spear_dice = if is_set { i32::from(charger.turn.charge_length) / HEXES_PER_SPEAR_DIE } else { 0 };
        self.strike(id, target, Mode::Melee, weapon, spear_dice);
    }

    /// Rolls one attack, and queues what it does.
    #[inline(never)]
    fn strike(&mut self, id: usize, target: usize, mode: Mode, weapon: &Weapon, spear_dice: i32) {
        if !self.spend_attack(id, mode) {
            return;
        }
        let (side, av) = (self.pieces[id].side(), self.av(id));
        let difficulty = self.difficulty(id, target, mode, weapon, self.distance(id, target));
        let (roll, mut dice) = (roll_3d6(&mut self.blows[side]), weapon.dice.roll(1, &mut self.blows[side]) as i32);
        if spear_dice > 0 {
            dice += Dice::d6(spear_dice).roll(&mut self.nerve);
            self.note_use(id, SET_SPEARS);
        }
        if roll == 18 {
            dice = weapon.dice.dice().most() + 6 * spear_dice;
        }
        self.state(id).loses_next_attack = roll == 3;
        if mode != Mode::Ranged {
            self.state(id).last_engaged = (target as u32, self.round);
        }
        let is_hit = roll >= roll_needed(difficulty, av);
        self.tell(|fight| {
            let verb = ["", "shoots", "charges", if spear_dice > 0 { "meets, with set spears," } else { "attacks" }]
                [mode as usize];
            let result = if roll == 3 {
                "a fumble"
            } else if roll == 18 {
                "a critical hit"
            } else if is_hit {
                "a hit"
            } else {
                "a miss"
            };
            format!(
                "  {} {verb} {}: 3d6 rolls {roll} + AV {av} against {difficulty}, {result}.",
                fight.name(id),
                fight.name(target)
            )
        });
        self.note_attack(side, false);
        if is_hit {
            let cover = if mode == Mode::Ranged { self.terrain_under(target).cover } else { Percent(0) };
            let modifier = if weapon.is_scaled { 0 } else { self.pieces[id].state.scaled.modifier };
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
        let defense = self.pieces[target].state.scaled.defense + self.fortification(target);
        let damage = (if cover.0 > 0 { cover.cut(scaled.into()) as i32 } else { scaled } - defense).max(0);
        self.tell(|fight| {
            let steps = [
                (spear_dice > 0).then(|| format!("+{spear_dice}d6")),
                Some(format!(" rolls {dice}")),
                (weapon.halves > 2).then(|| format!(" × {}", f64::from(weapon.halves) / 2.0)),
                (modifier > 0).then(|| format!(" + {modifier}")),
                (cover.0 > 0).then(|| format!(", less {cover} cover,")),
            ];
            let (steps, hits) =
                (steps.into_iter().flatten().collect::<String>(), fight.pieces[target].state.scaled.hits);
            format!("    {}{steps} − {defense} defense = {damage}, against {hits} scaled hits.", weapon.dice.dice())
        });
        if damage > 0 {
            self.scratch.blows.push(Blow { target: target as u32, effect: Effect::Damage(damage) });
        }
    }
}
