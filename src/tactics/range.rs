//! How shooters keep their distance.

use super::walk::Budget;
use super::{Fighting, Reach};
use crate::battle::{Battle, Observer};
use crate::field::{Pos, Storage};
use crate::scenario::Tactics;

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    /// Backs a shooter away from the nearest enemy, while `must_reach`, if given, stays within its liking.
    #[inline(never)]
    pub fn keep_distance(&mut self, id: usize, reach: Reach, must_reach: Option<usize>) -> bool {
        if reach.steps == 1 && self.free_around(self.state.pieces[id].pos) == 0 {
            return false;
        }
        let Some(threat) = self.nearest_enemy(id) else { return false };
        let enemy = R::reach(self, self.at(threat.pos).id());
        let safe = enemy.march + enemy.steps + 2;
        if enemy.close != 1 || threat.distance >= safe.min(reach.close + 1) {
            return false;
        }
        let (from, side) = (self.state.pieces[id].pos, self.state.pieces[id].enemy());
        let limit = must_reach.map(|target| self.state.pieces[target].pos);
        let keeps_range =
            |battle: &Self, pos: Pos| limit.is_none_or(|target| battle.in_range(pos, target, reach.close));
        let away = |battle: &Self, from: Pos, step: Pos| {
            let pos = from + step;
            if keeps_range(battle, pos) { safe - R::TILING.distance(pos, threat.pos).min(safe) } else { safe + 1 }
        };
        let way = self.descend_by(id, self.stay(id), Budget::Steps(reach.steps), away, |_, _| false).rest;
        let leaves_cover =
            self.state.pieces[id].tactics == Tactics::Cunning && self.shelter(id, way.pos) < self.shelter(id, from);
        if way.pos == from || leaves_cover || self.standing_around(way.pos, side) != 0 {
            return false;
        }
        let is_safer = threat.distance == 1
            || self.index.spatial[side].within(R::TILING, way.pos, threat.distance).next().is_none();
        is_safer && self.go(id, way)
    }
}
