//! Getting somewhere when there is nobody to strike: round terrain, and round friends.

use super::walk::{Budget, Heights};
use super::{Fighting, Reach};
use crate::battle::{Aim, Battle, Log, Occupant, Visit};
use crate::field::{Pos, Sighting, Tiling, UNREACHABLE};
use crate::scenario::Tactics;

/// A blocked unit looks through this many cells for each turn that it has been blocked. It looks on its 2nd, 4th,
/// 8th … such turn, so a packed rear rank costs little, and yet any way round is found in the end.
const CELLS_PER_BLOCKED_TURN: usize = 10;
/// Up to this many enemies are all considered; in a larger army, only those near the nearest.
const FEW: usize = 64;

impl<R: Fighting, L: Log> Battle<'_, R, L> {
    /// Spends a whole turn closing with the enemy.
    #[inline(always)]
    pub(super) fn march_on(&mut self, id: usize, mut reach: Reach, nearest: Sighting) {
        let piece = &self.pieces[id];
        let is_direct = piece.aim == Aim::Nearest && !self.plan.map.has_obstacles;
        let quarry = if is_direct { nearest.pos } else { self.quarry(id, nearest) };
        if self.pieces[id].tactics == Tactics::Cunning {
            reach.march = self.wary_march(id, reach, nearest);
            if reach.march == 0 {
                return;
            }
        }
        self.head_for(id, reach, self.heights_to(id, quarry), Some(quarry));
    }

    /// Where the enemy is that a unit should set out for.
    #[inline(never)]
    pub(super) fn quarry(&mut self, id: usize, nearest: Sighting) -> Pos {
        let (piece, closest) = (self.pieces[id], self.at(nearest.pos).id());
        let mut quarry = match piece.aim {
            Aim::Group(group) => self.nearest_member(id, group).unwrap_or(closest),
            Aim::Best if R::harm(self, id, closest, 1) == 0.0 => {
                self.nearest_soft_enemy(id, nearest).unwrap_or(closest)
            }
            _ => closest,
        };
        if self.plan.map.has_walls && !piece.flies {
            // Behind a wall the nearest may be the longest walk, so a unit changes its mind only for a shorter one.
            let walk = |battle: &Self, enemy: usize| match battle.heights_to(id, battle.pieces[enemy].pos) {
                Heights::Route(slope) => slope.at(battle.plan.map.index(piece.pos)),
                _ => UNREACHABLE,
            };
            let last = &self.pieces[piece.quarry as usize];
            let is_still_wanted = last.is_standing()
                && last.side != piece.side
                && (quarry == closest || last.entry == self.pieces[quarry].entry);
            if is_still_wanted
                && quarry != piece.quarry as usize
                && walk(self, piece.quarry as usize) <= walk(self, quarry)
            {
                quarry = piece.quarry as usize;
            }
            if walk(self, quarry) == UNREACHABLE {
                quarry = self
                    .nearest_enemy_that(id, nearest, |battle, enemy| walk(battle, enemy) < UNREACHABLE)
                    .unwrap_or(quarry);
            }
        }
        self.pieces[id].quarry = quarry as u32;
        self.pieces[quarry].pos
    }

    /// The nearest piece of a group that is on the field, other than the unit itself.
    pub(super) fn nearest_member(&mut self, id: usize, group: u16) -> Option<usize> {
        let (units, last) = (&self.plan.groups[usize::from(group)].units, self.pieces[id].quarry as usize);
        let counts = |battle: &Self, other: usize| other != id && battle.pieces[other].is_on_field();
        if units.len() > FEW && counts(self, last) && self.is_in(group, last) {
            return Some(last);
        }
        let mut noise = self.whim.clone();
        let splinters = (self.plan.units.len()..self.pieces.len()).filter(|&other| self.is_in(group, other));
        let members = units.iter().copied().chain(splinters).filter(|&other| counts(self, other));
        let nearest = members.min_by_key(|&other| (self.distance(id, other), noise.bits()));
        self.whim = noise;
        nearest
    }

    pub(super) fn nearest_enemy_that(
        &mut self,
        id: usize,
        nearest: Sighting,
        suits: impl Fn(&Self, usize) -> bool,
    ) -> Option<usize> {
        let (from, enemy) = (self.pieces[id].pos, self.pieces[id].enemy());
        let radius = if self.radars[enemy].len() <= FEW { i32::MAX } else { nearest.distance + 8 };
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
        self.nearest_soft_enemy(id, nearest).is_some_and(|enemy| self.walk_toward(id, reach, self.pieces[enemy].pos))
    }

    /// Spends a whole move on getting next to a cell. True if the unit moved.
    #[inline(never)]
    pub fn walk_toward(&mut self, id: usize, reach: Reach, goal: Pos) -> bool {
        let is_there = R::TILING.distance(self.pieces[id].pos, goal) == 1 && !self.at(goal).is_free();
        !is_there && self.head_for(id, Reach { close: 1, ..reach }, self.heights_to(id, goal), Some(goal))
    }

    /// Spends a whole move going downhill, or round whatever is in the way. `beside` is a unit that it would do to
    /// get next to. True if the unit moved.
    #[inline(always)]
    pub(super) fn head_for(&mut self, id: usize, reach: Reach, heights: Heights<'_>, beside: Option<Pos>) -> bool {
        if self.pieces[id].detour == 0 {
            let is_close = |battle: &Self, way: super::Way| {
                reach.close > 1 && beside.is_some_and(|goal| battle.in_range(way.pos, goal, reach.close))
            };
            let way = self.descend(id, Budget::WholeMove(reach.march), heights, is_close).rest;
            if self.go(id, way) {
                beside.inspect(|&goal| self.face(id, goal, reach.march - way.spent));
                return true;
            }
        }
        self.work_round(id, reach.march, heights, beside)
    }

    #[inline(never)]
    fn work_round(&mut self, id: usize, march: i32, heights: Heights<'_>, beside: Option<Pos>) -> bool {
        let piece = &mut self.pieces[id];
        let is_under_way = piece.detour > 0;
        piece.blocked = piece.blocked.saturating_add(u16::from(!is_under_way));
        let (blocked, from) = (usize::from(piece.blocked), piece.pos);
        if !is_under_way && self.turn_downhill(id, march, heights) {
            return false;
        }
        if is_under_way || beside.is_none() || (blocked > 1 && blocked.is_power_of_two()) {
            let level = if is_under_way { self.pieces[id].detour } else { self.height(heights, from) };
            let is_urgent = self.quiet_rounds() >= 2 && blocked.is_power_of_two();
            let cells = if is_urgent || is_under_way {
                usize::MAX
            } else {
                CELLS_PER_BLOCKED_TURN * blocked.clamp(2, 16) * if beside.is_none() { 3 } else { 1 }
            };
            if self.detour(id, march, heights, level, beside.is_some(), cells) {
                return self.pieces[id].pos != from;
            }
        }
        beside.is_some_and(|goal| self.sidestep(id, march, goal))
    }

    /// On hexes, spends the move turning toward a free cell downhill that the unit could not afford to enter.
    fn turn_downhill(&mut self, id: usize, march: i32, heights: Heights<'_>) -> bool {
        if R::TILING != Tiling::Hex {
            return false;
        }
        let (from, before) = (self.pieces[id].pos, self.pieces[id].facing);
        let around = self.shuffled_directions().map(|direction| from + R::TILING.directions()[direction]);
        let downhill =
            around.filter(|&pos| self.at(pos).is_free() && self.height(heights, pos) < self.height(heights, from));
        downhill.min_by_key(|&pos| self.height(heights, pos)).inspect(|&pos| self.face(id, pos, march));
        self.pieces[id].facing != before
    }

    /// Heads for the nearest free cell beside `goal`.
    fn sidestep(&mut self, id: usize, march: i32, goal: Pos) -> bool {
        let from = self.pieces[id].pos;
        if self.neighbours(goal, u32::MAX).count_ones() as usize == R::TILING.directions().len()
            || R::TILING.distance(from, goal) == 1
        {
            return false;
        }
        let posts = self.shuffled_directions().map(|direction| goal + R::TILING.directions()[direction]);
        let Some(post) = posts.filter(|&pos| self.at(pos).is_free()).min_by_key(|&pos| R::TILING.distance(from, pos))
        else {
            return false;
        };
        let way = self.descend(id, Budget::WholeMove(march), self.heights_to(id, post), |_, _| false).rest;
        let moved = self.go(id, way);
        self.face(id, goal, march - way.spent);
        moved
    }

    /// Searches up to `cells` cells for a free one that is below `level`, or when `hunting` next to an enemy, and
    /// sets out for it. False if there is none.
    fn detour(&mut self, id: usize, march: i32, heights: Heights<'_>, level: i32, hunting: bool, cells: usize) -> bool {
        let (legs, start, enemies) = (self.legs(id), self.stay(id), Occupant::standing(self.pieces[id].enemy()));
        let hunting = hunting && self.neighbours(start.pos, enemies) == 0;
        let is_goal = |battle: &Self, pos: Pos| {
            battle.height(heights, pos) < level || (hunting && battle.neighbours(pos, enemies) != 0)
        };
        let directions = self.shuffled_directions();
        self.pieces[id].detour = 0;
        self.search.restart();
        // Here `spent` is the cost since the last free cell: a run of friends must be crossed in one move.
        self.search.offer(self.plan.map.index(start.pos), Visit { pos: start.pos, facing: 0, spent: 0, parent: 0 });
        let mut next = 0;
        let goal = loop {
            let Some(&visit) = self.search.visits.get(next).filter(|_| next < cells) else { return false };
            if next > 0 && visit.spent == 0 && is_goal(self, visit.pos) {
                break visit;
            }
            for pos in directions.clone().map(|direction| visit.pos + R::TILING.directions()[direction]) {
                let (occupant, run) = (self.at(pos), visit.spent + self.entry_cost(legs, pos));
                let is_feasible = if occupant.is_free() { visit.spent == 0 || run <= march } else { run < march };
                if legs.can_pass(occupant) && is_feasible {
                    let spent = if occupant.is_free() { 0 } else { run };
                    self.search.offer(self.plan.map.index(pos), Visit { pos, facing: 0, spent, parent: next as u32 });
                }
            }
            next += 1;
        };
        let mut path = std::mem::take(&mut self.search.found);
        path.clear();
        path.extend(
            std::iter::successors(Some(goal), |visit| {
                (visit.pos != start.pos).then(|| self.search.visits[visit.parent as usize])
            })
            .map(|visit| visit.pos),
        );
        let ahead = &path[path.len().saturating_sub(march as usize + 2)..];
        let along =
            |_: &Self, pos: Pos| ahead.iter().position(|&cell| cell == pos).map_or(UNREACHABLE, |index| index as i32);
        let way = self.descend_by(id, legs, Budget::WholeMove(march), along, |_, _| false).rest;
        if !self.go(id, way) {
            self.face(id, ahead[ahead.len() - 2], march);
        }
        self.pieces[id].detour = if way.pos == goal.pos { 0 } else { level.max(1) };
        self.search.found = path;
        true
    }
}
