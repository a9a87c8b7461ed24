//! Attack damage and defense.

use super::card::Power;
use super::fields::{Ability, Morale};
use super::leaders::Leader;
use super::{Fight, HOME_TERRAIN};
use crate::battle::{Log, Occupant, Used};
use crate::field::Pos;
use crate::input::Percent;

/// By morale, from routed up: the damage that a unit deals and takes, in percent.
pub const DEALT: [i32; 7] = [100, 100, 80, 90, 100, 100, 120];
pub const TAKEN: [i32; 7] = [200, 150, 110, 100, 100, 90, 80];
const LEAST_TAKEN: i32 = 10;
const HOME_BONUS: i32 = 20;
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
    #[inline(always)]
    pub fn swarmed(self, helpers: i32) -> Self {
        Self { dealt: self.dealt + 2 * SWARM_BONUS * helpers, ..self }
    }

    /// The formula, in whole numbers, rounded once with halves up.
    #[inline(always)]
    pub fn slain(self, roll: i32) -> i32 {
        const SCALE: u64 = 200 * 4 * Percent::WHOLE as u64 * 100;
        let through = (i64::from(roll) * i64::from(self.dealt) - i64::from(self.flat) * i64::from(self.quarters) * 50)
            .clamp(0, 1 << 36) as u64;
        let scaled =
            through * u64::from(4 * Percent::WHOLE - self.percent.0 * self.quarters as u32) * self.taken as u64;
        if self.cover.0 == 0 {
            return ((scaled + SCALE / 2) / SCALE) as i32;
        }
        let scale = u128::from(SCALE) * u128::from(Percent::WHOLE);
        ((u128::from(scaled) * u128::from(Percent::WHOLE - self.cover.0) + scale / 2) / scale) as i32
    }
}

/// The squares of an area, around its centre.
pub fn area_around(centre: Pos, area: i32) -> impl Iterator<Item = Pos> {
    let radius = area as i16 - 1;
    (-radius..=radius).flat_map(move |y| (y.abs() - radius..=radius - y.abs()).map(move |x| centre + Pos { x, y }))
}

impl<'a, L: Log> Fight<'a, L> {
    /// A unit's attack, unless it has none or has used it up.
    #[inline(always)]
    pub(super) fn attack_power(&self, id: usize) -> Option<&'a Power> {
        let card = self.card(id);
        card.attack.as_ref().filter(|_| card.uses.is_none_or(|uses| i32::from(self.pieces[id].state.attacks) < uses))
    }

    #[inline(always)]
    pub(super) fn roll_rating(&mut self, id: usize, power: &Power) -> i32 {
        match power {
            Power::Rating(rating) => rating.at(self.pieces[id].health),
            Power::Rolled(dice, halves) => dice.roll(&mut self.blows[self.pieces[id].side()]) * halves / 2,
        }
        .max(1)
    }

    /// Spends one use of a unit's attack, and gives its rating.
    #[inline(always)]
    fn draw_weapon(&mut self, id: usize) -> Option<i32> {
        let power = self.attack_power(id)?;
        self.state(id).attacks = self.pieces[id].state.attacks.wrapping_add(1);
        Some(self.roll_rating(id, power))
    }

    /// What stands between an attack from `distance` and its target, flanking apart.
    #[inline(always)]
    pub(super) fn blow(&self, id: usize, target: usize, distance: i32) -> Blow {
        let (striker, victim, card) = (&self.pieces[id], &self.pieces[target], self.card(id));
        let defense = &self.card(target).defenses[usize::from(card.has(Ability::Magical))];
        let (mut dealt, mut taken, mut cover) =
            (DEALT[striker.state.morale as usize], TAKEN[victim.state.morale as usize], Percent(0));
        if self.plan.map.has_shelter || card.home_terrain | self.card(target).home_terrain != 0 {
            dealt += HOME_BONUS * i32::from(self.is_home_to(id, victim.pos));
            taken =
                (taken - HOME_BONUS * i32::from(self.is_home_to(target, victim.pos)) - 10 * self.fortification(target))
                    .max(LEAST_TAKEN);
            cover = if distance > 1 { self.terrain_under(target).cover } else { cover };
        }
        Blow {
            dealt: 2 * dealt,
            flat: defense.flat.at(victim.health),
            percent: defense.percent,
            quarters: 4,
            taken,
            cover,
        }
    }

    pub(super) fn is_home_to(&self, id: usize, pos: Pos) -> bool {
        self.card(id).home_terrain >> self.plan.map.kind(pos) & 1 == 1
    }

    /// The quarters of its defense that a target keeps against an attack from a square.
    #[inline(always)]
    pub(super) fn defense_kept(&self, from: Pos, target: usize) -> i32 {
        let (pos, enemies) = (self.pieces[target].pos, Occupant::standing(self.pieces[target].enemy()));
        let behind = pos - from;
        let is_melee = behind.x.abs() + behind.y.abs() == 1;
        let is_flanked = is_melee & self.at(if is_melee { pos + behind } else { pos }).is(enemies);
        if self.neighbours(pos, enemies) == 0b1111 { 2 } else { 4 - i32::from(is_flanked) }
    }

    /// One attack, with its heroes' help and any counters.
    #[inline(always)]
    pub(super) fn attack(&mut self, id: usize, target: usize, helpers: i32) {
        let Some(rating) = self.draw_weapon(id) else { return };
        let card = self.card(id);
        self.mark(id, Used::ACTED | (card.abilities & Ability::Magical.bit()));
        if card.area > 1 || self.pieces[id].has_heroes {
            return self.attack_in_force(id, target, rating, helpers);
        }
        let slain = self.strike(id, target, rating, helpers, false);
        self.after_attack(id, slain, &[target]);
    }

    #[inline(never)]
    fn attack_in_force(&mut self, id: usize, target: usize, rating: i32, helpers: i32) {
        let (card, side) = (self.card(id), self.pieces[id].side);
        let assists = self.assist(id, target);
        let rating = rating + assists.iter().map(|assist| assist.bonus).sum::<i32>();
        let is_struck = |&other: &usize| other != id && !(card.selective && self.pieces[other].side == side);
        let mut struck: Vec<usize> = area_around(self.pieces[target].pos, card.area)
            .filter_map(|pos| self.piece_at(pos))
            .filter(is_struck)
            .collect();
        self.whim.shuffle(&mut struck);
        let slain = struck.iter().map(|&victim| self.strike(id, victim, rating, helpers, false)).sum();
        assists.into_iter().for_each(|assist| self.pay_for_assist(id, assist));
        self.after_attack(id, slain, &struck);
    }

    /// The attacker's own morale events, and then the counters.
    #[inline(always)]
    pub(super) fn after_attack(&mut self, id: usize, slain: i32, struck: &[usize]) {
        if slain == 0 {
            self.suffer(id, "it slew nobody");
        }
        for &victim in struck {
            let card = self.card(victim);
            if card.is_war_devil && self.pieces[victim].is_on_field() {
                self.suffer(id, "the war devil still stands");
            }
            if card.has(Ability::Counter) {
                self.counter(victim, id);
            }
        }
    }

    #[inline(never)]
    fn counter(&mut self, id: usize, target: usize) {
        let (piece, attacker) = (&self.pieces[id], &self.pieces[target]);
        let can_answer = piece.is_standing() && attacker.is_on_field() && piece.side != attacker.side;
        if can_answer
            && self.in_range(piece.pos, attacker.pos, self.card(id).reach.range)
            && !self.is_over()
            && let Some(rating) = self.draw_weapon(id)
        {
            self.mark(id, Used::ACTED | Ability::Counter.bit() | (self.card(id).abilities & Ability::Magical.bit()));
            self.strike(id, target, rating, 0, true);
        }
    }

    /// Rolls against one unit, and gives the number slain.
    #[inline(always)]
    fn strike(&mut self, id: usize, target: usize, rating: i32, helpers: i32, is_counter: bool) -> i32 {
        let (side, from, victim) = (self.pieces[id].side(), self.pieces[id].pos, &self.pieces[target]);
        let (roll, luck) = (self.blows[side].die(rating), self.blows[side].bits());
        let (health, is_enemy) = (victim.health, victim.side() != side);
        let mut blow = self.blow(id, target, self.distance(id, target)).swarmed(helpers);
        blow.dealt >>= i32::from(is_counter);
        blow.quarters = self.defense_kept(from, target);
        let slain = blow.slain(roll).min(health);
        self.tell(|fight| fight.strike_line(id, target, (rating, roll), blow, is_counter));
        if self.card(id).home_terrain | self.card(target).home_terrain != 0 {
            let pos = self.pieces[target].pos;
            [id, target]
                .into_iter()
                .for_each(|unit| self.mark(unit, if self.is_home_to(unit, pos) { HOME_TERRAIN } else { 0 }));
        }
        self.note_attack(side, (slain > 0) & is_enemy);
        self.lose(target, slain, true, luck);
        slain
    }

    /// Takes `lost` off a unit's health, with all that follows. `luck` is random bits for what may follow an attack.
    #[inline(always)]
    pub(super) fn lose(&mut self, id: usize, lost: i32, is_attack: bool, luck: u64) {
        let piece = &self.pieces[id];
        let (before, health, full) = (piece.health, piece.health - lost, piece.full);
        self.wound(id, health, health);
        if health == 0 {
            return self.wipe_out(id);
        }
        let quarters = (1..4)
            .map(|quarter| u8::from(4 * (full - health) >= quarter * full))
            .sum::<u8>()
            .max(self.pieces[id].state.quarters_fallen);
        let marks = quarters - std::mem::replace(&mut self.state(id).quarters_fallen, quarters);
        let shocks = if is_attack { u8::from(4 * lost > before) + u8::from(2 * lost > before) } else { 0 };
        let luck = if is_attack { luck } else { self.nerve.bits() };
        self.suffer_many(id, marks + shocks, luck as u32, || super::log::loss_reason(quarters, marks, shocks));
        if self.has_reached_breaking_point(id) {
            self.break_for_good(id);
        }
        if is_attack {
            let is_hit = ((luck >> 32) * before as u64 * u64::from(Percent::WHOLE) >> 32)
                < lost as u64 * u64::from(self.rules.officer_risk.0);
            let state = self.pieces[id].state;
            if is_hit & matches!(state.leader, Leader::Officer | Leader::InjuredOfficer) {
                self.hit_officer(id);
            }
            if matches!(state.morale, Morale::Poor | Morale::Miserable) {
                self.risk_rout(id, luck >> 30 & 3);
            }
        }
    }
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
