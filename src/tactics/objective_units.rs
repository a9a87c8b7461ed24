//! Going for a unit that decides the battle, past the nearer enemies that would otherwise do.

use super::strike::Choice;
use super::targets::FUTILE;
use super::{Fighting, Reach, Strike};
use crate::battle::{Battle, Observer, Orders};
use crate::field::Storage;

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    fn standing_prizes(&self, id: usize) -> impl Iterator<Item = usize> {
        self.matchup.objective_units[self.state.pieces[id].enemy()]
            .iter()
            .copied()
            .filter(|&prize| self.state.pieces[prize].is_standing())
    }

    /// A strike on a prize that is within reach, if that is worth more than one on the enemies nearby.
    #[inline(never)]
    pub(super) fn strike_prize(&mut self, id: usize, reach: &Reach) -> Option<Strike> {
        let mut noise = self.dice.tie_rng.clone();
        let in_reach = self.standing_prizes(id).filter(|&prize| self.distance(id, prize) <= reach.steps + reach.range);
        let rank_of = |prize| self.rank_target(id, prize, reach, reach.striking_distance(self.distance(id, prize)), 0);
        let best = in_reach.map(|prize| (rank_of(prize), noise.bits(), prize)).max();
        self.dice.tie_rng = noise;
        let (rank, _, target) = best.filter(|&(rank, ..)| rank > FUTILE && reach.range > 0)?;
        let nearest = self.nearest_enemy(id)?;
        if self.favourite(id, reach, nearest).is_some_and(|(rival, _)| rival >= rank) {
            return None;
        }
        let way = self.way_to_strike(id, reach, self.state.pieces[target].pos, nearest.distance)?;
        Some(self.take_up(id, reach, Choice { way, target, is_futile: false }))
    }

    /// Whether a prize of either side is making its escape, so that there is no time to lose.
    pub(super) fn is_a_race(&self) -> bool {
        let mut objective_units = self.matchup.objective_units.iter().flatten().map(|&prize| &self.state.pieces[prize]);
        objective_units.any(|prize| prize.is_standing() && matches!(prize.orders, Orders::Escape(_)))
    }

    /// The nearest prize that is making its escape, and that the unit can hurt, and outrun or head off.
    pub(super) fn escaping_prize(&mut self, id: usize) -> Option<usize> {
        let (mut noise, reach) = (self.dice.tie_rng.clone(), R::reach(self, id));
        let is_worth_chasing = |&prize: &usize| {
            let Orders::Escape(edge) = self.state.pieces[prize].orders else { return false };
            let [own, theirs] = [id, prize].map(|unit| self.matchup.map.depth_from(edge, self.state.pieces[unit].pos));
            (own <= theirs || reach.march > R::reach(self, prize).march) && R::harm(self, id, prize, reach.close) != 0.0
        };
        let objective_units = self.standing_prizes(id).filter(is_worth_chasing);
        let nearest = objective_units.min_by_key(|&prize| (self.distance(id, prize), noise.bits()));
        self.dice.tie_rng = noise;
        nearest
    }
}
