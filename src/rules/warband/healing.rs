//! Units that heal.

use super::attack::area_around;
use super::blow::Blow;
use super::card::Healing;
use super::event::Roll;
use super::fields::Ability;
use super::{Event, Fight};
use crate::battle::Observer;
use crate::field::Storage;
use crate::input::Percent;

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

    pub(super) fn expect_healing(&self, id: usize, target: usize, mut each: impl FnMut(usize, f32)) {
        let Some(healing) = self.healing(id) else { return };
        let rating = healing.power.usual(self.state.pieces[id].health);
        for friend in self.patients(id, target, healing.area) {
            let missing = self.most_health(friend) - self.state.pieces[friend].health;
            each(friend, -self.healing_blow(friend).expected(rating).min(missing as f32));
        }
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
}
