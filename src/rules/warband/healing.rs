//! Units that heal.

use super::attack::area_around;
use super::blow::Blow;
use super::card::Healing;
use super::event::Roll;
use super::fields::Ability;
use super::{Event, Fight};
use crate::battle::Observer;
use crate::field::{Pos, Storage, Tiling};
use crate::input::Percent;
use crate::tactics::Reach;

impl<'a, S: Storage, O: Observer<Event>> Fight<'a, S, O> {
    /// A unit's healing, unless it has none or has used it up.
    pub(super) fn healing(&self, id: usize) -> Option<&'a Healing> {
        self.card(id)
            .healing
            .as_ref()
            .filter(|healing| healing.uses.is_none_or(|uses| i32::from(self.state.pieces[id].own.healings) < uses))
    }

    /// Healing is resisted by plain defense, and by nothing else.
    fn healing_blow(&self, target: usize) -> Blow {
        let defense = self.card(target).defenses[0];
        Blow {
            dealt: 200,
            flat: defense.flat.at(self.state.pieces[target].health),
            percent: defense.percent,
            quarters: 4,
            taken: 100,
            cover: Percent(0),
        }
    }

    fn patients(&self, id: usize, target: usize, area: i32) -> impl Iterator<Item = usize> {
        let needs_it = move |&other: &usize| {
            self.state.pieces[other].side == self.state.pieces[id].side
                && self.state.pieces[other].health < self.most_health(other)
        };
        area_around(self.state.pieces[target].pos, area).filter_map(|pos| self.piece_at(pos)).filter(needs_it)
    }

    pub(super) fn healing_worth(&self, id: usize, target: usize, healing: &Healing) -> f32 {
        let rating = healing.power.usual(self.state.pieces[id].health);
        let worth = |friend: usize| {
            self.healing_blow(friend)
                .expected(rating)
                .min((self.most_health(friend) - self.state.pieces[friend].health) as f32)
        };
        self.patients(id, target, healing.area).map(worth).sum()
    }

    pub(super) fn heal(&mut self, id: usize, target: usize) {
        let Some(healing) = self.healing(id) else { return };
        let rating = self.roll_rating(id, &healing.power);
        self.own(id).healings = self.state.pieces[id].own.healings.wrapping_add(1);
        self.note_use(id, Ability::Healing.bit());
        for friend in self.patients(id, target, healing.area).collect::<Vec<usize>>() {
            let (roll, blow) = (self.dice.morale_rng.die(rating), self.healing_blow(friend));
            let health = (self.state.pieces[friend].health + blow.slain(roll)).min(self.most_health(friend));
            let restored = health - self.state.pieces[friend].health;
            self.emit(|_| Event::Healed {
                unit: id,
                target: friend,
                roll: Roll::new(rating, roll, blow),
                restored,
                health,
            });
            self.set_health(friend, health, health);
        }
    }

    /// Keeps an unarmed healer near the friend who needs it most, or else near any who fights.
    pub(super) fn follow_the_wounded(&mut self, id: usize, reach: Reach) {
        let (from, side) = (self.state.pieces[id].pos, self.state.pieces[id].side());
        let need = |fight: &Self, friend: usize, pos: Pos| match fight.attack_power(friend) {
            Some(_) => {
                (1 << 20) * u64::from(fight.state.pieces[friend].health < fight.most_health(friend)) + 2_000
                    - Tiling::Square.distance(from, pos) as u64
            }
            None => 0,
        };
        if let Some((_, friend)) = self.best_near(side, from, 12, need).filter(|_| reach.march > 0) {
            self.walk_toward(id, reach, self.state.pieces[friend].pos);
        }
    }
}
