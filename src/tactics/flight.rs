//! Leaving the field.

use super::Fighting;
use super::walk::{Budget, Walk, Way};
use crate::battle::{Battle, Observer, SharedEvent, Status};
use crate::field::{Edge, Pos, Storage, Tiling, UNREACHABLE};
use crate::scenario::Tactics;

/// A routed unit that has been cut off for this many turns scatters, so that it blocks nobody for long.
const SCATTERS_AFTER: u16 = 2;

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Battle<'_, R, S, O> {
    /// Runs a routed unit toward its home edge.
    #[inline(never)]
    pub fn flee(&mut self, id: usize, march: i32) {
        let home = self.matchup.armies[self.state.pieces[id].side()].home;
        if !self.run_for(id, march, home, Status::Fled) && self.state.pieces[id].delays.blocked >= SCATTERS_AFTER {
            self.emit(|_| SharedEvent::Scattered { unit: id });
            self.leave(id, Status::Fled);
        }
    }

    /// Moves a unit toward an edge, and off it with that status if it has a step to spare. True if it moved.
    pub fn run_for(&mut self, id: usize, march: i32, edge: Edge, status: Status) -> bool {
        let (map, from) = (&self.matchup.map, self.state.pieces[id].pos);
        if self.state.pieces[id].delays.detour == 0 {
            let mut walk = if map.has_obstacles || (R::TILING == Tiling::Hex && !edge.is_upright()) {
                self.descend(id, Budget::WholeMove(march), self.heights_to_zone(id, edge as usize))
            } else {
                let outward = if R::TILING == Tiling::Hex { [3, 0, 0, 0] } else { [2, 0, 1, 3] }[edge as usize];
                self.walk_straight(id, march, [(outward, map.depth_from(edge, from)), (0, 0)], 0)
            };
            let is_off = |way: Way| way.spent < march && map.depth_from(edge, way.pos) == 0;
            if status != Status::Fled
                && !is_off(walk.end)
                && let Some(way) = self.way_past(id, march, edge, walk.rest)
            {
                walk = Walk { rest: way, end: way };
            }
            if is_off(walk.end) {
                self.emit(|_| SharedEvent::Left { unit: id, status, edge });
                self.leave(id, status);
                return true;
            }
            let is_pinned =
                self.shuns_contact(id) && self.standing_around(walk.rest.pos, self.state.pieces[id].enemy()) != 0;
            if is_pinned && self.slip_past(id, march, self.heights_to_zone(id, edge as usize)) {
                return true;
            }
            if self.go(id, walk.rest) {
                self.state.pieces[id].delays.blocked = 0;
                return true;
            }
        }
        self.head_for(id, march, self.heights_to_zone(id, edge as usize), None)
    }

    /// An unarmed unit that an enemy bars steps out of contact, if a close fighter is waiting behind it.
    pub(super) fn give_way(&mut self, id: usize, march: i32, edge: Edge) {
        let (from, side) = (self.state.pieces[id].pos, self.state.pieces[id].side());
        let is_in_contact = |battle: &Self, pos: Pos| battle.standing_around(pos, side ^ 1) != 0;
        let is_waiting = |pos: Pos| R::reach(self, self.at(pos).id()).range == 1 && !is_in_contact(self, pos);
        let heights = self.heights_to_zone(id, edge as usize);
        let is_stuck = self.state.pieces[id].delays.blocked > 1 && self.is_barred_by_enemy(id, heights);
        if is_stuck && self.index.spatial[side].within(R::TILING, from, 1).any(is_waiting) {
            let refuge = self.best_cell(id, march, |battle, way| {
                (!is_in_contact(battle, way.pos)).then(|| ((UNREACHABLE - battle.height(heights, way.pos)) as u64, ()))
            });
            refuge.inspect(|&(way, ())| _ = self.go(id, way));
        }
    }

    /// A better move for a unit that leaves in good order, if the `direct` one stops short or next to an enemy.
    fn way_past(&mut self, id: usize, march: i32, edge: Edge, direct: Way) -> Option<Way> {
        let (enemy, is_careful) = (self.state.pieces[id].enemy(), self.state.pieces[id].tactics != Tactics::Blunt);
        let is_poor = direct.spent + 1 < march || (is_careful && self.standing_around(direct.pos, enemy) != 0);
        is_poor.then(|| self.lowest_way(id, march, self.heights_to_zone(id, edge as usize), direct, is_careful))
    }
}
