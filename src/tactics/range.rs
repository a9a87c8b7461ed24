//! How shooters keep their distance.

use super::walk::Budget;
use super::{Fighting, Reach};
use crate::battle::{Battle, Log};
use crate::field::Pos;
use crate::scenario::Tactics;

impl<R: Fighting, L: Log> Battle<'_, R, L> {
    /// Backs a shooter away from the nearest enemy, while `must_reach`, if given, stays within its liking.
    #[inline(never)]
    pub fn keep_distance(&mut self, id: usize, reach: Reach, must_reach: Option<usize>) -> bool {
        let Some(threat) = self.nearest_enemy(id) else { return false };
        let enemy = R::reach(self, self.at(threat.pos).id());
        let safe = enemy.march + enemy.steps + 2;
        if enemy.close > 1 || threat.distance >= safe.min(reach.close + 1) {
            return false;
        }
        let is_cunning = self.pieces[id].tactics == Tactics::Cunning;
        let (side, sheltered) = (self.pieces[id].enemy(), self.shelter(id, self.pieces[id].pos));
        let limit = must_reach.map(|target| self.pieces[target].pos);
        let keeps_range =
            |battle: &Self, pos: Pos| limit.is_none_or(|target| battle.in_range(pos, target, reach.close));
        let away = |battle: &Self, pos: Pos| {
            if keeps_range(battle, pos) { safe - R::TILING.distance(pos, threat.pos).min(safe) } else { safe + 1 }
        };
        let way = self.descend_by(id, Budget::Steps(reach.steps), away, |_, _| false).rest;
        let is_safer = self.radars[side]
            .nearest(R::TILING, way.pos, &mut self.whim)
            .is_some_and(|near| near.distance > threat.distance);
        is_safer && (!is_cunning || self.shelter(id, way.pos) >= sheltered) && self.go(id, way)
    }
}
