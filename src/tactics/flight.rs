//! Leaving the field.

use super::Fighting;
use super::walk::Budget;
use crate::battle::{Battle, Log, Status};
use crate::field::{Edge, Tiling};

/// A routed unit that has been cut off for this many turns scatters, so that it blocks nobody for long.
const SCATTERS_AFTER: u16 = 2;

impl<R: Fighting, L: Log> Battle<'_, R, L> {
    /// Runs a routed unit toward its home edge.
    #[inline(never)]
    pub fn flee(&mut self, id: usize, march: i32) {
        let home = self.plan.armies[self.pieces[id].side()].home;
        if !self.run_for(id, march, home, Status::Fled) && self.pieces[id].delays.blocked >= SCATTERS_AFTER {
            self.tell(|battle| format!("{} is cut off, and scatters.", battle.name(id)));
            self.leave(id, Status::Fled);
        }
    }

    /// Moves a unit toward an edge, and off it with that status if it has a step to spare. True if it moved.
    pub fn run_for(&mut self, id: usize, march: i32, edge: Edge, status: Status) -> bool {
        let (map, from) = (&self.plan.map, self.pieces[id].pos);
        if self.pieces[id].delays.detour == 0 {
            let walk = if map.has_obstacles || (R::TILING == Tiling::Hex && !edge.is_upright()) {
                self.descend(id, Budget::WholeMove(march), self.heights_to_zone(id, edge as usize))
            } else {
                let outward = if R::TILING == Tiling::Hex { [3, 0, 0, 0] } else { [2, 0, 1, 3] }[edge as usize];
                self.walk_straight(id, march, [(outward, map.depth_from(edge, from)), (0, 0)], 0)
            };
            if walk.end.spent < march && map.depth_from(edge, walk.end.pos) == 0 {
                self.tell(|battle| match status {
                    Status::Fled => format!("{} flees the field.", battle.name(id)),
                    Status::Reserve => format!("{} pulls back into the reserve.", battle.name(id)),
                    _ => format!("{} escapes by the {edge} edge.", battle.name(id)),
                });
                self.leave(id, status);
                return true;
            }
            if self.go(id, walk.rest) {
                self.pieces[id].delays.blocked = 0;
                return true;
            }
        }
        self.head_for(id, march, self.heights_to_zone(id, edge as usize), None)
    }
}
