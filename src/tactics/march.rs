//! Setting out for the enemy, when there is nobody to strike.

use super::walk::{Budget, Heights};
use super::{Fighting, Reach, Way};
use crate::battle::{Aim, Battle, Observer};
use crate::field::{Pos, Sighting, Storage, UNREACHABLE};
use crate::scenario::Tactics;

/// Up to this many enemies are all considered; in a larger army, only those near the nearest.
const FEW: usize = 64;

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    /// Spends a whole turn closing with the enemy.
    #[inline(always)]
    pub(super) fn march_on(&mut self, id: usize, reach: &Reach, nearest: Sighting) {
        let piece = &self.state.pieces[id];
        let is_direct = self.takes_any_target(id, reach) && !self.matchup.map.has_walls && !piece.seeks_prize;
        let is_wary = piece.tactics == Tactics::Cunning;
        let quarry = if is_direct { nearest.pos } else { self.quarry(id, nearest) };
        let march = if is_wary { self.wary_march(id, *reach, nearest) } else { reach.march };
        if march > 0 {
            self.march_toward(id, march, quarry, |battle| {
                battle.close_on(id, Budget::WholeMove(march), (quarry, reach.close), nearest.distance)
            });
        }
    }

    /// Where the enemy is that a unit should set out for.
    #[inline(never)]
    pub(super) fn quarry(&mut self, id: usize, nearest: Sighting) -> Pos {
        let (closest, last) = (self.at(nearest.pos).id(), self.state.pieces[id].quarry as usize);
        let prize = if self.state.pieces[id].seeks_prize { self.escaping_prize(id) } else { None };
        let mut quarry = match self.state.pieces[id].aim {
            _ if let Some(prize) = prize => prize,
            Aim::Group(group) => self.nearest_member(id, group).unwrap_or(closest),
            Aim::Best if !R::hurts_anyone(self, id) && R::harm(self, id, closest, 1) == 0.0 => {
                self.nearest_soft_enemy(id, nearest).unwrap_or(closest)
            }
            _ => closest,
        };
        if self.matchup.map.has_walls && !self.state.pieces[id].flies && quarry != last {
            // One that cannot be got at is not remembered, so that the unit goes on looking for one that can.
            let Some(reachable) = self.quarry_behind_walls(id, quarry, nearest) else {
                return self.state.pieces[quarry].pos;
            };
            quarry = reachable;
        }
        self.state.pieces[id].quarry = quarry as u32;
        self.state.pieces[quarry].pos
    }

    /// Behind a wall the nearest may be the longest walk, so a unit changes its mind only for a shorter one. It
    /// thinks again every second round.
    fn quarry_behind_walls(&mut self, id: usize, wanted: usize, nearest: Sighting) -> Option<usize> {
        let (from, last_id) = (self.state.pieces[id].pos, self.state.pieces[id].quarry as usize);
        let walk = |battle: &Self, enemy: usize| {
            let route = battle.route(from, battle.state.pieces[enemy].pos);
            route.map_or(UNREACHABLE, |slope| slope.at(battle.matchup.map.index(from)))
        };
        let last = &self.state.pieces[last_id];
        let is_still_wanted = last.is_standing()
            && last.side != self.state.pieces[id].side
            && (self.state.pieces[wanted].pos == nearest.pos || last.entry == self.state.pieces[wanted].entry);
        if is_still_wanted && self.state.round % 2 == 1 {
            return Some(last_id);
        }
        let length = walk(self, wanted);
        if is_still_wanted && walk(self, last_id) <= length.min(UNREACHABLE - 1) {
            Some(last_id)
        } else if length < UNREACHABLE {
            Some(wanted)
        } else {
            self.nearest_enemy_that(id, nearest, |battle, enemy| walk(battle, enemy) < UNREACHABLE)
        }
    }

    /// The nearest piece of a group that is on the field, other than the unit itself.
    pub(super) fn nearest_member(&mut self, id: usize, group: u16) -> Option<usize> {
        let (units, last) = (&self.matchup.groups[usize::from(group)].units, self.state.pieces[id].quarry as usize);
        let counts = |battle: &Self, other: usize| other != id && battle.state.pieces[other].is_on_field();
        if units.len() > FEW && counts(self, last) && self.is_in(group, last) {
            return Some(last);
        }
        let mut noise = self.dice.tie_rng.clone();
        let splinters = (self.matchup.units.len()..self.state.pieces.len()).filter(|&other| self.is_in(group, other));
        let members = units.iter().copied().chain(splinters).filter(|&other| counts(self, other));
        let nearest = members.min_by_key(|&other| (self.distance(id, other), noise.bits()));
        self.dice.tie_rng = noise;
        nearest
    }

    pub(super) fn nearest_enemy_that(
        &mut self,
        id: usize,
        nearest: Sighting,
        suits: impl Fn(&Self, usize) -> bool,
    ) -> Option<usize> {
        let (from, enemy) = (self.state.pieces[id].pos, self.state.pieces[id].enemy());
        let radius = if self.index.spatial[enemy].len() <= FEW { i32::MAX } else { nearest.distance + 8 };
        let rank = |battle: &Self, other: usize, pos: Pos| {
            if suits(battle, other) { (UNREACHABLE - R::TILING.distance(from, pos)) as u64 } else { 0 }
        };
        self.best_near(enemy, from, radius, rank).map(|(_, other)| other)
    }

    fn nearest_soft_enemy(&mut self, id: usize, nearest: Sighting) -> Option<usize> {
        let close = R::reach(self, id).close;
        self.nearest_enemy_that(id, nearest, |battle, enemy| R::harm(battle, id, enemy, close) != 0.0)
    }

    /// Leaves an enemy that cannot be hurt for one that can. False if there is none, or no way to it.
    #[inline(never)]
    pub(super) fn seek_softer_enemy(&mut self, id: usize, reach: Reach, nearest: Sighting) -> bool {
        self.nearest_soft_enemy(id, nearest)
            .is_some_and(|enemy| self.walk_toward(id, reach, self.state.pieces[enemy].pos))
    }

    /// Spends a whole move on getting next to a cell. True if the unit moved.
    #[inline(never)]
    pub fn walk_toward(&mut self, id: usize, reach: Reach, goal: Pos) -> bool {
        let is_there = R::TILING.distance(self.state.pieces[id].pos, goal) == 1 && !self.at(goal).is_free();
        let best_way = |battle: &mut Self| {
            let direct = battle.close_on(id, Budget::WholeMove(reach.march), (goal, 1), 1);
            let is_cut_short = direct.spent + 1 < reach.march && R::TILING.distance(direct.pos, goal) > 1;
            if is_cut_short {
                battle.lowest_way(id, reach.march, battle.heights_to(id, goal), direct, false)
            } else {
                direct
            }
        };
        !is_there && self.march_toward(id, reach.march, goal, best_way)
    }

    #[inline(always)]
    fn march_toward(&mut self, id: usize, march: i32, goal: Pos, way: impl FnOnce(&mut Self) -> Way) -> bool {
        if self.state.pieces[id].delays.detour == 0 {
            let way = way(self);
            if self.go(id, way) {
                self.face(id, goal, march - way.spent);
                self.state.last_march = self.state.round;
                return true;
            }
        }
        self.work_round(id, march, self.heights_to(id, goal), Some(goal))
    }

    /// Spends a whole move going downhill, or round whatever is in the way. `beside` is a unit that it would do to
    /// get next to. True if the unit moved.
    pub(super) fn head_for(&mut self, id: usize, march: i32, heights: Heights<'_>, beside: Option<Pos>) -> bool {
        if self.state.pieces[id].delays.detour == 0 {
            let way = self.descend(id, Budget::WholeMove(march), heights).rest;
            if self.go(id, way) {
                self.state.last_march = self.state.round;
                return true;
            }
        }
        self.work_round(id, march, heights, beside)
    }
}
