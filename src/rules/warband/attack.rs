//! Attacks and counters.

use std::hint::select_unpredictable;

use super::blow::{Blow, HOME_BONUS, sheltered};
use super::card::{Power, UnitStats};
use super::event::{Roll, Shock, StrikeKind};
use super::fields::{Ability, Rating};
use super::{Event, Fight, HOME_TERRAIN, Warband};
use crate::battle::{Observer, Piece, Used};
use crate::field::{Pos, Storage, Tiling};
use crate::input::Percent;

/// More than any unit's health can stand, and little enough that the formula cannot overflow.
const HIGHEST_RATING: i32 = 1 << 22;

/// What adds to an attack, or takes from it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Force {
    /// At an enemy, with no terrain or magic in play.
    Plain,
    /// With so many helpers.
    Swarm(i32),
    Counter,
}

/// The squares of an area, around its centre.
pub fn area_around(centre: Pos, area: i32) -> impl Iterator<Item = Pos> {
    let radius = area - 1;
    (-radius..=radius).flat_map(move |y| (y.abs() - radius..=radius - y.abs()).map(move |x| centre + Pos::new(x, y)))
}

impl<'a, S: Storage, O: Observer<Event>> Fight<'a, S, O> {
    /// A unit's attack, unless it has none or has used it up.
    #[inline(always)]
    pub(super) fn attack_power(&self, id: usize) -> Option<&'a Power> {
        let card = self.card(id);
        card.attack
            .as_ref()
            .filter(|_| card.uses.is_none_or(|uses| i32::from(self.state.pieces[id].own.attacks) < uses))
    }

    #[inline(always)]
    pub(super) fn roll_rating(&mut self, id: usize, power: &Power) -> i32 {
        match power {
            Power::Rating(rating) => rating.at(self.state.pieces[id].health),
            Power::Rolled(dice, halves) => {
                dice.roll(&mut self.dice.attack_rng[self.state.pieces[id].side()]) * halves / 2
            }
        }
        .max(1)
    }

    /// Spends one use of a unit's attack, and gives its rating.
    #[inline(always)]
    fn draw_weapon(&mut self, id: usize) -> Option<i32> {
        let power = self.attack_power(id)?;
        self.own(id).attacks = self.state.pieces[id].own.attacks.wrapping_add(1);
        Some(self.roll_rating(id, power))
    }

    /// What stands between an attack from `distance` and its target, flanking apart.
    #[inline(always)]
    pub(super) fn blow(&self, id: usize, target: usize, distance: i32) -> Blow {
        let blow = Blow::new(&self.state.pieces[id], self.card(id), &self.state.pieces[target]);
        if self.rules.has_terrain { self.on_terrain(blow, id, target, distance) } else { blow }
    }

    #[inline(always)]
    fn on_terrain(&self, blow: Blow, id: usize, target: usize, distance: i32) -> Blow {
        let (victim, terrain) = (&self.state.pieces[target], self.terrain_under(target));
        Blow {
            dealt: blow.dealt + 2 * HOME_BONUS * i32::from(self.is_home_to(id, victim.pos)),
            taken: sheltered(blow.taken, self.is_home_to(target, victim.pos), terrain.fortification[victim.side()]),
            cover: if distance > 1 { terrain.cover } else { Percent(0) },
            ..blow
        }
    }

    #[inline(always)]
    fn is_home_to(&self, id: usize, pos: Pos) -> bool {
        self.card(id).home_terrain >> self.index.cells.kind(pos) & 1 == 1
    }

    /// The quarters of its defense that a target keeps against an attack from a square.
    #[inline(always)]
    pub(super) fn defense_kept(&self, from: Pos, victim: &Piece<'_, Warband>) -> i32 {
        let enemies = self.standing_around(victim.pos, victim.enemy());
        let is_flanked = enemies & Tiling::side_toward(from, victim.pos) != 0;
        // Both are rare, and as a branch they do not hold up the sums that follow.
        if is_flanked | (enemies == 0b1111) {
            std::hint::cold_path();
            return 3 - i32::from(enemies == 0b1111);
        }
        4
    }

    /// The attack of a unit that has nothing special about it.
    #[inline(always)]
    pub(super) fn plain_attack(&mut self, id: usize, card: &UnitStats, rating: &Rating, target: usize) {
        let rating = rating.at(self.state.pieces[id].health).max(1);
        let slain = match self.rules.has_terrain || card.has(Ability::Magical) {
            false => self.strike(id, card, target, rating, Force::Plain),
            true => self.strike_with(id, target, rating, Force::Swarm(0)),
        };
        self.follow_through(id, slain, &[target]);
    }

    /// Any attack, with its heroes' help and its area.
    pub(super) fn attack(&mut self, id: usize, target: usize, helpers: i32) {
        self.tend(id, true);
        let Some(rating) = self.draw_weapon(id) else { return };
        let (card, side) = (self.card(id), self.state.pieces[id].side);
        if card.area == 1 && !self.state.pieces[id].has_heroes {
            let slain = self.strike_with(id, target, rating, Force::Swarm(helpers));
            return self.follow_through(id, slain, &[target]);
        }
        let assists = self.assist(id, target);
        let rating = assists.iter().fold(rating, |rating, assist| (rating + assist.bonus).min(HIGHEST_RATING));
        let mut struck = std::mem::take(&mut self.workspace.own.struck);
        let is_struck = |&other: &usize| other != id && !(card.selective && self.state.pieces[other].side == side);
        struck.clear();
        struck.extend(
            area_around(self.state.pieces[target].pos, card.area)
                .filter_map(|pos| self.piece_at(pos))
                .filter(is_struck),
        );
        self.dice.tie_rng.shuffle(&mut struck);
        let slain = struck.iter().map(|&victim| self.strike_with(id, victim, rating, Force::Swarm(helpers))).sum();
        assists.into_iter().for_each(|assist| self.pay_for_assist(id, assist));
        self.follow_through(id, slain, &struck);
        self.workspace.own.struck = struck;
    }

    /// The morale event of an attack that slew nobody, and the answers of those who were struck.
    #[inline(always)]
    pub(super) fn follow_through(&mut self, id: usize, slain: i32, struck: &[usize]) {
        self.suffer_many(id, u32::from(slain == 0), Shock::SlewNobody);
        for &victim in struck {
            if self.card(victim).answers {
                self.answer(victim, id);
            }
        }
    }

    /// What a unit does to one that has attacked it.
    #[inline(never)]
    fn answer(&mut self, id: usize, attacker: usize) {
        let card = self.card(id);
        if card.is_war_devil && self.state.pieces[id].is_on_field() {
            self.suffer(attacker, Shock::WarDevil);
        }
        if card.has(Ability::Counter) {
            self.counter(id, card, attacker);
        }
    }

    #[inline(always)]
    fn counter(&mut self, id: usize, card: &UnitStats, target: usize) {
        let (piece, attacker) = (&self.state.pieces[id], &self.state.pieces[target]);
        let can_answer = piece.is_standing() && attacker.is_on_field() && piece.side != attacker.side;
        if can_answer
            && self.in_range(piece.pos, attacker.pos, card.reach.range)
            && !self.is_over()
            && let Some(rating) = self.draw_weapon(id)
        {
            self.note_use(id, Ability::Counter.bit());
            self.note_use(id, Used::ACTED);
            self.strike(id, card, target, rating, Force::Counter);
        }
    }

    #[inline(never)]
    fn strike_with(&mut self, id: usize, target: usize, rating: i32, force: Force) -> i32 {
        self.note_use(id, Used::ACTED);
        self.strike(id, self.card(id), target, rating, force)
    }

    /// Rolls against one unit. Gives the number slain.
    #[inline(always)]
    fn strike(&mut self, id: usize, card: &UnitStats, target: usize, rating: i32, force: Force) -> i32 {
        let (striker, victim) = (&self.state.pieces[id], &self.state.pieces[target]);
        let (side, health, is_enemy) =
            (striker.side(), victim.health, force == Force::Plain || victim.side != striker.side);
        let mut blow = Blow { quarters: self.defense_kept(striker.pos, victim), ..Blow::new(striker, card, victim) };
        if force != Force::Plain && (self.rules.has_terrain || card.has(Ability::Magical)) {
            blow = self.in_special_play(blow, id, target);
        }
        match force {
            Force::Plain => {}
            Force::Swarm(helpers) => blow = blow.swarmed(helpers),
            Force::Counter => blow.dealt /= 2,
        }
        let (roll, luck) = self.dice.attack_rng[side].die_and_luck(rating);
        let slain = blow.slain(roll);
        let slain = select_unpredictable(slain < health, slain, health);
        self.emit(|fight| {
            let kind = match force {
                Force::Counter => StrikeKind::Counter,
                _ if !is_enemy => StrikeKind::FriendlyFire,
                _ if fight.distance(id, target) > 1 => StrikeKind::Shot,
                _ => StrikeKind::Melee,
            };
            let (roll, is_epic) = (Roll::new(rating, roll, blow), fight.card(target).epic_health.is_some());
            Event::Struck { unit: id, target, kind, roll, slain, left: health - slain, is_epic }
        });
        self.note_attack(side, (slain > 0) & is_enemy);
        self.suffer_attack(target, slain, luck);
        slain
    }

    /// Applies terrain to a blow, and notes that home terrain or magic has come into play.
    #[inline(always)]
    fn in_special_play(&mut self, blow: Blow, id: usize, target: usize) -> Blow {
        let pos = self.state.pieces[target].pos;
        for unit in [id, target] {
            self.note_use(unit, if self.is_home_to(unit, pos) { HOME_TERRAIN } else { 0 });
        }
        self.note_use(id, self.card(id).abilities & Ability::Magical.bit());
        self.on_terrain(blow, id, target, self.distance(id, target))
    }
}
