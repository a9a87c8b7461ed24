//! Units that heal.

use super::Fight;
use super::attack::area_around;
use super::blow::Blow;
use super::card::Healing;
use super::fields::Ability;
use crate::battle::Log;
use crate::field::{Pos, Tiling};
use crate::input::Percent;
use crate::tactics::Reach;

impl<'a, L: Log> Fight<'a, L> {
    /// A unit's healing, unless it has none or has used it up.
    pub(super) fn healing(&self, id: usize) -> Option<&'a Healing> {
        self.card(id)
            .healing
            .as_ref()
            .filter(|healing| healing.uses.is_none_or(|uses| i32::from(self.pieces[id].state.healings) < uses))
    }

    /// Healing is resisted by plain defense, and by nothing else.
    fn healing_blow(&self, target: usize) -> Blow {
        let defense = self.card(target).defenses[0];
        Blow {
            dealt: 200,
            flat: defense.flat.at(self.pieces[target].health),
            percent: defense.percent,
            quarters: 4,
            taken: 100,
            cover: Percent(0),
        }
    }

    fn patients(&self, id: usize, target: usize, area: i32) -> impl Iterator<Item = usize> {
        let needs_it = move |&other: &usize| {
            self.pieces[other].side == self.pieces[id].side && self.pieces[other].health < self.most_health(other)
        };
        area_around(self.pieces[target].pos, area).filter_map(|pos| self.piece_at(pos)).filter(needs_it)
    }

    pub(super) fn healing_worth(&self, id: usize, target: usize, healing: &Healing) -> f32 {
        let rating = healing.power.usual(self.pieces[id].health);
        let worth = |friend: usize| {
            self.healing_blow(friend)
                .expected(rating)
                .min((self.most_health(friend) - self.pieces[friend].health) as f32)
        };
        self.patients(id, target, healing.area).map(worth).sum()
    }

    pub(super) fn heal(&mut self, id: usize, target: usize) {
        let Some(healing) = self.healing(id) else { return };
        let rating = self.roll_rating(id, &healing.power);
        self.state(id).healings = self.pieces[id].state.healings.wrapping_add(1);
        self.note_use(id, Ability::Healing.bit());
        for friend in self.patients(id, target, healing.area).collect::<Vec<usize>>() {
            let (roll, blow) = (self.nerve.die(rating), self.healing_blow(friend));
            let health = (self.pieces[friend].health + blow.slain(roll)).min(self.most_health(friend));
            let restored = health - self.pieces[friend].health;
            self.tell(|fight| {
                format!(
                    "{} heals {}: {}, restoring {restored}, to {health}.",
                    fight.name(id),
                    fight.name(friend),
                    blow.arithmetic(rating, roll)
                )
            });
            self.set_health(friend, health, health);
        }
    }

    /// Keeps an unarmed healer near the friend who needs it most, or else near any who fights.
    pub(super) fn follow_the_wounded(&mut self, id: usize, reach: Reach) {
        let (from, side) = (self.pieces[id].pos, self.pieces[id].side());
        let need = |fight: &Self, friend: usize, pos: Pos| match fight.attack_power(friend) {
            Some(_) => {
                (1 << 20) * u64::from(fight.pieces[friend].health < fight.most_health(friend)) + 2_000
                    - Tiling::Square.distance(from, pos) as u64
            }
            None => 0,
        };
        if let Some((_, friend)) = self.best_near(side, from, 12, need).filter(|_| reach.march > 0) {
            self.walk_toward(id, reach, self.pieces[friend].pos);
        }
    }
}
