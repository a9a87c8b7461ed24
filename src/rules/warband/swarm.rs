//! Swarming units, who may join in one attack.

use super::fields::{Ability, Morale};
use super::{Event, Fight};
use crate::battle::{Observer, Orders};
use crate::field::{Storage, Tiling};

impl<S: Storage, O: Observer<Event>> Fight<'_, S, O> {
    /// Has the swarming units that can reach `target` join in one attack, if that does more than attacking one by
    /// one. Gives the strongest of them, who strikes, and the number of helpers.
    pub(super) fn gather_swarm(&mut self, id: usize, target: usize) -> (usize, i32) {
        let (goal, mut swarm) = (self.state.pieces[target].pos, Vec::new());
        let is_alone = self.rules.longest_swarm_range == 1
            && self.standing_around(goal, self.state.pieces[id].side()).is_power_of_two();
        if is_alone || !self.weighs_its_options(id) {
            return (id, 0);
        }
        let rating = |fight: &Self, unit: usize| {
            fight.attack_power(unit).map_or(0, |power| power.usual(fight.state.pieces[unit].health))
        };
        for pos in self.index.spatial[self.state.pieces[id].side()].within(
            Tiling::Square,
            goal,
            self.rules.longest_swarm_range,
        ) {
            let (unit, card) = (self.at(pos).id(), self.card(self.at(pos).id()));
            let is_free = i32::from(self.state.pieces[unit].own.acted_in) != self.state.round
                && self.state.pieces[unit].own.morale != Morale::Miserable
                && !matches!(self.state.pieces[unit].orders, Orders::Escape(_));
            swarm.extend(
                (card.has(Ability::Swarming) && (is_free || unit == id) && self.in_range(pos, goal, card.reach.range))
                    .then_some(unit),
            );
        }
        self.dice.tie_rng.shuffle(&mut swarm);
        let strongest = swarm.iter().copied().max_by_key(|&unit| rating(self, unit)).unwrap_or(id);
        swarm.retain(|&unit| 2 * rating(self, unit) >= rating(self, strongest));
        let expected = |unit: usize, helpers: usize| {
            self.blow(unit, target, self.distance(unit, target)).swarmed(helpers as i32).expected(rating(self, unit))
        };
        // Each separate attack also draws its own counter.
        let counter = if self.card(target).has(Ability::Counter) {
            self.blow(target, id, 1).expected(rating(self, target)) / 2.0
        } else {
            0.0
        };
        let apart: f32 = swarm.iter().map(|&unit| expected(unit, 0) - counter).sum();
        if swarm.len() < 2 || !swarm.contains(&id) || expected(strongest, swarm.len() - 1) - counter <= apart {
            return (id, 0);
        }
        for &unit in &swarm {
            self.own(unit).acted_in = self.state.round as u16;
            self.note_use(unit, Ability::Swarming.bit());
            if unit != strongest {
                self.emit(|_| Event::Swarmed { unit, striker: strongest });
            }
        }
        (strongest, swarm.len() as i32 - 1)
    }
}
