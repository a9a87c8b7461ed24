//! Leaving the field.

use super::Fighting;
use super::policy::{Decision, Policy};
use super::walk::{Budget, Walk, Way};
use crate::battle::Observer;
use crate::field::{Edge, Pos, Storage, Tiling};

/// A unit gives way once it has found no way on for this many turns.
const GIVES_WAY_AFTER: u16 = 4;

impl<R: Fighting, S: Storage, O: Observer<R::Event>> Policy<'_, '_, R, S, O> {
    /// A move toward an edge, and off it if there is a step to spare. An orderly one looks for a way past the enemy.
    #[inline(never)]
    pub fn way_out(&mut self, edge: Edge, is_orderly: bool) -> Decision {
        let (battle, from, march) = (self.battle, self.piece.pos, self.reach.march);
        let (map, enemy) = (&battle.matchup.map, self.piece.enemy());
        if self.memory.delays.detour == 0 {
            let mut walk = if map.has_obstacles || (R::TILING == Tiling::Hex && !edge.is_upright()) {
                self.descend(Budget::WholeMove(march), self.heights_to_zone(edge as usize))
            } else {
                let outward = if R::TILING == Tiling::Hex { [3, 0, 0, 0] } else { [2, 0, 1, 3] }[edge as usize];
                self.walk_straight(march, [(outward, map.depth_from(edge, from)), (0, 0)], 0)
            };
            let is_off = |way: Way| way.spent < march && map.depth_from(edge, way.pos) == 0;
            let is_in_contact = |way: Way| battle.standing_around(way.pos, enemy) != 0;
            let is_careful = self.weights.is_discerning;
            if is_orderly
                && !is_off(walk.end)
                && (walk.rest.spent + 1 < march || (is_careful && is_in_contact(walk.rest)))
            {
                let way = self.lowest_way(self.heights_to_zone(edge as usize), walk.rest, is_careful);
                walk = Walk { rest: way, end: way };
            }
            if is_off(walk.end) {
                return Decision { leaves_by: Some(edge), ..Decision::to_go(self.stay()) };
            }
            if self.shuns_contact()
                && is_in_contact(walk.rest)
                && let Some(way) = self.slip_past(self.heights_to_zone(edge as usize))
            {
                return Decision::to_go(way);
            }
            if walk.rest.pos != from {
                self.memory.delays.blocked = 0;
                return Decision { is_headway: is_orderly, ..Decision::to_go(walk.rest) };
            }
        }
        let decision = self.head_for(self.heights_to_zone(edge as usize), None);
        let is_stuck = is_orderly && decision.way.pos == from && self.memory.delays.blocked >= GIVES_WAY_AFTER;
        is_stuck.then(|| self.give_way()).flatten().map_or(decision, Decision::to_go)
    }

    /// An unarmed unit that an enemy bars steps out of contact, if a close fighter is waiting behind it.
    fn give_way(&mut self) -> Option<Way> {
        let (battle, piece) = (self.battle, self.piece);
        let is_in_contact = |pos: Pos| battle.standing_around(pos, piece.enemy()) != 0;
        let is_waiting = |pos: Pos| R::reach(battle, battle.at(pos).id()).range == 1 && !is_in_contact(pos);
        let is_in_the_way = R::reach(battle, self.id).range == 0
            && is_in_contact(piece.pos)
            && battle.index.spatial[piece.side()].within(R::TILING, piece.pos, 1).any(is_waiting);
        let mut refuge = None;
        if is_in_the_way {
            self.visit_cells(self.reach.march, |_, way| refuge = refuge.or((!is_in_contact(way.pos)).then_some(way)));
        }
        refuge
    }
}
